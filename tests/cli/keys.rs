//! Answer keys.

use serde_json::Value;

use crate::harness::{Desk, LI_HANG};

fn keyed() -> Desk {
    let desk = Desk::new();
    desk.write("book.toml", "[book]\ntitle = 'Not a problem'").ok("keys update .");
    desk
}

#[test]
fn a_key_is_the_json_of_solve() {
    let desk = keyed();
    assert_eq!(desk.read("li-hang.key.json"), desk.ok("solve li-hang.toml --format json"));
    assert_eq!(desk.ok("keys verify . ./li-hang.toml"), "Keys up to date: 1 of 1.\n");
}

#[test]
fn a_changed_cell_names_what_moved() {
    let desk = keyed();
    // Row 4 is the only S of class 1, so its conditional falls from 1/9 to 0, or from 2/12 to 1/12.
    desk.write("li-hang.csv", LI_HANG.replace("1,S,1", "1,M,1"));
    let outcome = desk.run("keys verify li-hang.toml");
    assert_eq!(outcome.code, 1);
    assert!(outcome.out.contains("part a: conditional P(X2=S|1) was 1/9, is now 0"));
    assert!(outcome.out.contains("part b: conditional P(X2=S|1) was 1/6, is now 1/12"));
    insta::assert_snapshot!(outcome.out);
    assert!(desk.ok("keys update .").contains("was 1/45, is now 0"));
    desk.ok("keys verify .");
}

#[test]
fn a_changed_question_is_noticed() {
    let desk = keyed();
    let problem = desk.read("li-hang.toml");
    for (changed, said) in [
        (problem.replace("lambda = 1", "lambda = 2"), "part b: prior P(1) was 10/17, is now 11/19"),
        (problem.replace("X2 = \"S\"", "X2 = \"L\""), "part a: decision was -1, is now 1"),
        (problem.clone() + "[[part]]\nname = 'c'", "part c is new"),
        (problem.replace("\"b\"", "\"c\""), "part b is gone"),
        (problem.clone() + "[part.loss.1]\n-1 = 1", "part b: risk R(1|x) was absent, is now 28/43"),
    ] {
        let outcome = desk.write("li-hang.toml", changed).run("keys verify .");
        assert!(outcome.code == 1 && outcome.out.contains(said), "{said}\n{}", outcome.out);
    }
}

#[test]
fn values_are_compared_and_not_bytes() {
    let desk = keyed();
    let mut key: Value =
        desk.read("li-hang.key.json").replace("\"3/5\"", "\"9/15\"").parse().unwrap();
    key["parts"][0].as_object_mut().unwrap().remove("likelihoods");
    key["parts"][0]["note"] = "checked".into();
    let mut rows: Vec<_> = LI_HANG.lines().collect();
    rows[1..].reverse();
    desk.write("li-hang.key.json", format!("\u{feff}{key}\r\n"))
        .write("li-hang.csv", rows.join("\n"))
        .ok("keys verify .");
}

#[test]
fn missing_orphaned_and_damaged_keys() {
    let desk = keyed();
    std::fs::rename(desk.path("li-hang.toml"), desk.path("renamed.toml")).unwrap();
    let outcome = desk.run("keys verify .");
    assert!(
        outcome.code == 1
            && outcome.out.contains("orphaned  ./li-hang.key.json")
            && outcome.out.contains("missing   ./renamed.key.json")
    );
    assert!(
        desk.ok("keys update .").contains("orphaned") && desk.path("li-hang.key.json").exists()
    );
    for damaged in ["{", "{}", r#"{"schema": 2, "parts": [{"priors": {}}]}"#] {
        assert_eq!(desk.write("renamed.key.json", damaged).run("keys verify renamed.toml").code, 2);
    }
    assert!(
        desk.write("empty/notes.txt", "").refused("keys verify empty").contains("no problem file")
    );
}
