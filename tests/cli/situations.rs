//! The awkward cases. Each number is the book's, or is worked out beside it.

use serde_json::json;

use crate::harness::Desk;

#[test]
fn the_books_numbers() {
    let desk = Desk::new();
    let (a, b) = (desk.solve("li-hang.toml"), desk.solve("li-hang.toml --part b"));
    assert_eq!(a["scores"], json!({"1": "1/45", "-1": "1/15"}));
    assert_eq!(b["scores"], json!({"1": "5/153", "-1": "28/459"}));
    assert_eq!([&a["decision"], &b["decision"]], [&json!(["-1"]); 2]);
}

#[test]
fn a_flag_beats_a_part_which_beats_the_file() {
    let desk = Desk::new();
    desk.write(
        "p.toml",
        "data = 'li-hang.csv'\nlambda = 5\n[[part]]\nlambda = 0.1\nquery = [2, 'S']",
    );
    assert_eq!(desk.solve("p.toml")["priors"]["1"], "91/152"); // 9.1/15.2
    assert_eq!(desk.solve("p.toml --lambda 1/3")["priors"]["1"], "28/47"); // (27+1)/(45+2)
    assert_eq!(desk.solve("p.toml --query 1,M")["priors"]["1"], "14/25"); // (9+5)/(15+10)
    assert!(desk.ok("solve li-hang.csv --query 1,M --query X2=L").contains("Part (b)"));
}

#[test]
fn a_part_may_have_its_own_class_and_values() {
    let desk = Desk::new();
    let parts =
        "[[part]]\nclass = 'X2'\n[[part]]\nlambda = 1\nvalues = { X2 = ['S', 'M', 'L', 'XL'] }";
    desk.write("p.toml", format!("data = 'li-hang.csv'\n{parts}"));
    let json: serde_json::Value = desk.ok("solve p.toml --format json").parse().unwrap();
    assert_eq!(json["parts"][0]["priors"]["S"], "4/15");
    assert_eq!(json["parts"][1]["conditionals"]["X2"]["XL"], json!({"-1": "1/10", "1": "1/13"}));
    assert!(json["parts"][0].get("scores").is_none());
}

#[test]
fn ties_and_all_zero_scores() {
    let desk = Desk::new();
    desk.write("t.csv", "u,v,y\na,p,A\nb,q,B\n");
    let zero = desk.solve("t.csv --query a,q");
    assert_eq!((&zero["decision"], &zero["posteriors"]), (&json!([]), &json!(null)));
    let text = desk.ok("solve t.csv --query a,q");
    assert!(text.contains("P(v=q|y=A) and P(u=a|y=B)") && text.contains("no decision"), "{text}");
    assert_eq!(desk.solve("t.csv --query a,q --lambda 1")["decision"], json!(["A", "B"]));
    assert!(desk.ok("solve t.csv --query a,q --lambda 1").contains("tie between y=A and y=B"));
}

#[test]
fn a_declared_class_with_no_rows_scores_zero() {
    let desk = Desk::new();
    let part = desk.solve("li-hang.csv --query 2,S --values Y=1,-1,0");
    assert_eq!([&part["scores"]["0"], &part["likelihoods"]["0"]], [&json!("0"), &json!(null)]);
    assert_eq!(desk.solve("li-hang.csv --values Y=1,-1,0 --lambda 1")["priors"]["0"], "1/18");
}

#[test]
fn missing_cells_and_classes() {
    let desk = Desk::new();
    desk.write("t.csv", "u,v,y\na,NA,A\n?,0,A\nb,None,A\na,,B\nb,NA,B\na,NA,\n");
    let part = desk.solve("t.csv");
    assert_eq!(part["priors"], json!({"A": "3/5", "B": "2/5"}));
    assert_eq!(part["conditionals"]["u"]["a"], json!({"A": "1/2", "B": "1/2"}));
    assert_eq!(part["conditionals"]["v"]["NA"], json!({"A": "1/3", "B": "1"}));
    assert_eq!(
        desk.run("solve t.csv").err,
        "warning: t.csv:7: this row has no class, and is left out\n"
    );
    let part = desk.solve("t.csv --missing NA");
    assert_eq!(part["conditionals"]["v"]["0"], json!({"A": "1/2", "B": null}));
    assert_eq!(part["conditionals"]["u"]["?"]["A"], "1/3");
}

#[test]
fn letter_case_merges_values_unless_they_are_declared_apart() {
    let desk = Desk::new();
    desk.write("t.csv", "size,y\nM,p\nm,p\nL,p\n");
    assert_eq!(desk.solve("t.csv")["conditionals"]["size"]["M"]["p"], "2/3");
    assert!(
        desk.run("solve t.csv").err.contains("t.csv:3: `m` in column `size` is counted as `M`")
    );
    assert_eq!(desk.solve("t.csv --values size=m,M,L")["conditionals"]["size"]["M"]["p"], "1/3");
}

#[test]
fn a_column_that_the_query_omits_stays_out_however_many_values_it_has() {
    let rows: String = (0..100_001).map(|id| format!("{id},a,p\n")).collect();
    let desk = Desk::new();
    desk.write("t.csv", format!("id,u,y\n{rows}"));
    assert!(desk.ok("solve t.csv --query u=a").contains("neither counted nor multiplied: id."));
    assert!(desk.refused("solve t.csv").contains("`id` has more than the limit of 100000 values"));
    assert!(desk.refused("solve t.csv --class id").contains("limit of 1000 classes"));
}

#[test]
fn a_query_may_hold_signs_and_commas() {
    let desk = Desk::new();
    desk.write("t.csv", "age,city,y\n<=30,\"Rome, Italy\",p\n>40,Oslo,q\n");
    for query in [
        r#"<=30,"Rome, Italy""#,
        r#"city="Rome, Italy",AGE=<=30"#,
        r#""city=Rome, Italy""#,
        "<=30,?",
    ] {
        assert_eq!(
            desk.solve(&format!("t.csv --query '{query}'"))["decision"],
            json!(["p"]),
            "{query}"
        );
    }
}

#[test]
fn a_loss_matrix_takes_the_least_risk() {
    let desk = Desk::new();
    desk.write("p.toml", "data = 'li-hang.csv'\nquery = '2,S'\n[loss.1]\n-1 = 4");
    // The posteriors are 1/4 and 3/4; the other mistake keeps its loss of 1.
    assert_eq!(desk.solve("p.toml")["risks"], json!({"-1": "1", "1": "3/4"}));
    insta::assert_snapshot!(desk.ok("solve p.toml").split_once("(3)").unwrap().1);
}

#[test]
fn values_that_look_alike_are_pointed_out() {
    let desk = Desk::new();
    let warnings = desk.write("t.csv", "n,wind,y\n1,weak,p\n1.0,weak.,q\n").run("solve t.csv").err;
    assert!(
        warnings.contains("`1.0` and `1`") && warnings.contains("`weak.` and `weak`"),
        "{warnings}"
    );
}
