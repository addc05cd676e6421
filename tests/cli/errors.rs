//! Each refusal names the place, the fault and the next move.

use insta::assert_snapshot;

use crate::harness::{Desk, LI_HANG};

/// Writes each file in turn, and gathers what `solve` says about it.
fn refusals(name: &str, contents: &[&str]) -> String {
    let desk = Desk::new();
    let refusal = |content: &&str| {
        format!("{content}\n→ {}", desk.write(name, content).refused(&format!("solve {name}")))
    };
    contents.iter().map(refusal).collect::<Vec<_>>().join("\n")
}

#[test]
fn flags() {
    let desk = Desk::new();
    let cases = [
        "--query 2,XS",
        "--query X3=2",
        "--query 2",
        "--query X1=2,S",
        "--query Y=1",
        "--query X1=1,X1=2",
        "--query '\"2,S'",
        "--lambda -1",
        "--lambda one",
        "--lambda 1e999999999",
        "--class y2",
        "--values S,M",
        "--values X2=S,S",
        "--class Y --ignore Y",
        "--count X2",
        "--lang fr",
        "--encoding klingon",
        "--delimiter ab",
        "-o out.pdf",
        "-o li-hang.csv --format text",
        "-o no/folder.md",
        "--query 2,S --values Y=1,-1,0 --prior-lambda 1",
        "--detail question --format json",
    ];
    let said = cases
        .map(|flags| format!("{flags}\n→ {}", desk.refused(&format!("solve li-hang.csv {flags}"))));
    assert_snapshot!(said.join("\n"));
    assert_eq!(desk.read("li-hang.csv"), LI_HANG);
}

#[test]
fn problem_files() {
    let said = refusals(
        "p.toml",
        &[
            "query = '2,S'",
            "data = 'absent.csv'",
            "data = 'li-hang.csv'\nlamda = 1",
            "data = 'li-hang.csv'\nlambda = 1/3",
            "data = 'li-hang.csv'\nquery = { 色泽 = '青绿' }",
            "data = 'li-hang.csv'\n[loss.+]\n- = 1",
            "data = “li-hang.csv”",
            "data = 'li-hang.csv'\n[values]\nY = [1, -1]\nlambda = 1",
            "data = 'li-hang.csv'\n[query]\nX1 = 2\nX2 = 'SS'",
            "data = 'li-hang.csv'\n[[part]]\nsheet = 2",
            "data = 'li-hang.csv'\n[[part]]\nname = 'a'\n[[part]]\nname = 'a'",
            "data = 'li-hang.csv'\nask = 'posterior'",
            "data = 'li-hang.csv'\nask = 'posteriors'",
            "data = 'li-hang.csv'\nask = 'P(XL|1)'",
            "title = 't'\ntable = '''\na,b,y\n1,2,3\n4,5\n6,7,8\n'''",
        ],
    );
    assert_snapshot!(said);
}

#[test]
fn tables() {
    let said = refusals(
        "t.csv",
        &[
            "",
            "a,y",
            "a,a,y\n1,2,3",
            "a,b,y\n1,2,3\n4,5,6,7\n8,9,0",
            "a,b,y\n1,2,3\n4,5,\"6\n7,8,9",
            "1,S,-1\n1,M,-1\n2,S,1",
            "@relation t\n@attribute a {x,y}\n@attribute c {p}\n@data\nz,p",
            "@relation t\n@attribute a {x,y\n@data",
            "@relation t\n@attribute a {x,y}\n@attribute c {p}\n@data\n{7 x}",
        ],
    );
    assert_snapshot!(said);
}

#[test]
fn lines_are_counted_alike_with_any_ending() {
    for ending in ["\n", "\r\n", "\r"] {
        let table = ["a,b,y", "", "1,\"two", "lines\",3", "", "4,5,6,7", "8,9,0"].join(ending);
        assert!(
            Desk::new().write("t.csv", table).refused("solve t.csv").starts_with("error: t.csv:6:")
        );
    }
}

#[test]
fn bytes_past_the_sample_are_never_misread() {
    let mut table = format!("a,y\n{}", "b,p\n".repeat(20_000)).into_bytes();
    table.extend(b"\xca\xc7,p\n");
    let desk = Desk::new();
    assert!(desk.write("t.csv", table).refused("solve t.csv").contains("t.csv:20002:"));
    assert_eq!(desk.solve("t.csv --encoding gbk")["conditionals"]["a"]["是"]["p"], "1/20001");
}
