//! Answers to the questions of `ask`, as students write them.

use serde_json::Value;

use crate::harness::{Desk, files_under, repository};

fn desk() -> Desk {
    let desk = Desk::new();
    desk.copy_folder("book/problems", ".");
    desk
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

fn mark(desk: &Desk, problem: &str, script: &str) -> Value {
    let outcome = desk.pipe(&format!("check {problem} - --format json"), script.as_bytes());
    outcome.out.parse().expect(&outcome.err)
}

/// A script's folder names its problem, and its name starts with `right`, `slip` or `short`.
#[test]
fn each_labelled_script_is_marked_fairly_or_flagged() {
    let (desk, mut alone) = (desk(), 0);
    desk.copy_folder("tests/corpus/answers", "scripts");
    for file in files_under(&repository("tests/corpus/answers")) {
        let (problem, name) = file.rsplit_once('/').unwrap();
        let json: Value = desk
            .run(&format!("check {problem}.toml scripts/{file} --format json"))
            .out
            .parse()
            .unwrap();
        let has = |verdict: &str| list(&json["claims"]).any(|claim| claim["verdict"] == verdict);
        let is_full =
            list(&json["parts"]).all(|own| own["manual"] == true || own["score"] == own["out_of"]);
        let is_right = name.starts_with("right");
        assert!(has("unread") || is_full == is_right, "{file}");
        assert!(name.starts_with("slip") || !has("wrong"), "a false alarm in {file}");
        alone += usize::from(is_right && !has("unread"));
    }
    assert!(alone >= 64, "only {alone} right scripts needed no person");
}

#[test]
fn typical_wrong_answers_are_named() {
    let desk = desk();
    for (problem, script, cause) in [
        ("phones.toml --part c", "We need 7 parameters.", "joint-for-naive"),
        ("phones.toml --part c", "2 + 4 + 4 = 10", "sum-to-one-ignored"),
        ("phones.toml --part b", "16/15", "classes-swapped"),
        ("odds.toml --part c", "log(35/432) = -2.513", "log-base"),
        ("errors.toml --part a", "The error rate is $\\frac{4}{5}$.", "accuracy-for-error"),
        ("errors.toml --part b", "error = 0.2", "training-for-held-out"),
        ("boundary.toml --part b", "The boundary is at 35.", "midpoint"),
        ("independence.toml --part a", "ripe: 8/9\ngreen: 1/9", "naive-for-joint"),
        ("map.toml", "P(yes) = (6+3)/(10+6) = 9/16", "mean-for-mode"),
    ] {
        let json = mark(&desk, &format!("questions/{problem}"), script);
        assert!(
            list(&json["claims"]).any(|own| own["misconceptions"][0] == cause),
            "{script}: {json}"
        );
    }
}

#[test]
fn a_complement_in_words_of_its_own_is_flagged_and_not_called_wrong() {
    let desk = desk();
    // The training error is 2/10.
    for (script, verdict) in [("80% correct", "unread"), ("80%", "wrong")] {
        let json = mark(&desk, "questions/errors.toml --part a", script);
        assert_eq!(json["claims"][0]["verdict"], verdict, "{script}");
    }
}

#[test]
fn odds_of_one_s_own_wrong_scores_earn_their_mark() {
    let script = "(a)\nP(x, yes) = 6/10 × 1/6 × 4/6 = 1/15\nP(x, no) = 4/10 × 2/4 × 1/4 = 1/20\n(b)\n(1/15)/(1/20) = 4/3";
    let json = mark(&desk(), "questions/odds.toml", script);
    let odds = list(&json["claims"]).find(|own| own["part"] == "b").unwrap();
    assert!(odds["verdict"] == "follow-through" && json["parts"][1]["score"] == "1", "{json}");
}

#[test]
fn a_choice_is_told_from_the_list_and_a_hedge_is_flagged() {
    let desk = desk();
    for (script, verdict) in [
        ("(A) Zero\n(B) One over\n(C) The estimate\n(D) The prior\nMy answer: B", "correct"),
        ("C", "wrong"),
        ("B or C", "unread"),
        ("- [x] Zero\n- [ ] One over the number of values", "unread"),
    ] {
        let json = mark(&desk, "questions/own.toml --part b", script);
        assert_eq!(json["claims"][0]["verdict"], verdict, "{script}");
    }
}

#[test]
fn the_best_lambda_is_the_one_that_is_chosen() {
    let desk = desk();
    for (script, verdict) in [
        ("λ=1: 2/7, λ=4: 3/7, λ=20: 4/7\nThe best is λ = 1.", "correct"),
        ("λ=1 时错 2 个，λ=4 时错 3 个，所以 λ=1 最好。", "correct"),
        ("The best is $\\lambda = 4$.", "wrong"),
        ("The best is λ = 1 or 4.", "unread"),
        ("λ = 4 is worse than the best.", "unread"),
    ] {
        let json = mark(&desk, "questions/testing.toml --part c", script);
        assert_eq!(list(&json["claims"]).last().unwrap()["verdict"], verdict, "{script}");
    }
}

#[test]
fn a_whole_number_after_its_name_is_read() {
    let desk = desk();
    for (problem, script, score) in [
        ("phones.toml --part c", "parameters = 5, with λ = 0", "1"),
        (
            "testing.toml --part b",
            "TP = 3, FN = 0, FP = 2, TN = 2\naccuracy=5/7, precision=3/5, recall=1",
            "7/2",
        ),
    ] {
        assert_eq!(
            mark(&desk, &format!("questions/{problem}"), script)["score"],
            score,
            "{script}"
        );
    }
}

#[test]
fn a_conditional_whose_class_is_only_in_words_is_not_called_wrong() {
    for (script, verdict) in
        [("For repair, P(cracked) = 3/4", "unread"), ("P(cracked) = 2/9", "wrong")]
    {
        let json = mark(&desk(), "questions/phones.toml --part a", script);
        assert_eq!(json["claims"][0]["verdict"], verdict, "{script}");
    }
}
