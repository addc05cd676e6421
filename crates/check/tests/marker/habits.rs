//! How people write. A script is worth 10: priors 2, conditionals 4, scores 3 and the decision 1.

use crate::bench::{ESTIMATES, SCORES, SMOOTHED, all_marked, ferry, marked, problem};

const AFTER_TABLES: &str =
    "P(yes) = 5/8, P(no) = 3/8\n\n…\n\nP(x, yes) = 0.2\nP(x, no) = 0.0833\nSo yes.";

#[test]
fn tables() {
    let tables = [
        "Sky\n\n| | yes | no |\n|-|-|-|\n| fog | 2/5 | 2/3 |\n\nSea\n\n| | yes | no |\n|-|-|-|\n| calm | 4/5 | 1/3 |",
        "| feature | value | class | P |\n|-|-|-|-|\n| sky | fog | yes | 2/5 |\n| | | no | 2/3 |\n| sea | calm | yes | 4/5 |\n| | | no | 1/3 |",
        "sky    yes  no      sea    yes  no\nfog    2/5  2/3     calm   4/5  1/3\nclear  3/5  1/3     rough  1/5  2/3",
        "| sails | fog | calm |\n|-|-|-|\n| yes | 2/5 | 4/5 |\n| no | 2/3 | 1/3 |",
        "| | P(Y) | P(N) |\n|-|-|-|\n| fog | 2/5 | 2/3 |\n| calm | 4/5 | 1/3 |",
        "Sky\n\n| | P(· \\| yes) | P(· \\| no) |\n|-|-|-|\n| fog | 2/5 | 2/3 |\n\nSea\n\n| | $P(\\cdot \\mid yes)$ | P(* \\| no) |\n|-|-|-|\n| calm | 4/5 | 1/3 |",
        "| | P(. \\| yes) | P( \\| no) |\n|-|-|-|\n| fog | 2/5 | 2/3 |\n| calm | 4/5 | 1/3 |",
        "| | P(… \\| yes) | P(_ \\| no) |\n|-|-|-|\n| fog | 2/5 | 2/3 |\n| calm | 4/5 | 1/3 |",
        "| | yes | no | P(yes) | P(no) |\n|-|-|-|-|-|\n| fog | 2 | 2 | 2/5 | 2/3 |\n| calm | 4 | 1 | 4/5 | 1/3 |\n| rough | 1 | 2 | 1/5 | 2/3 |",
        "| sails | sky | sky | sea | sea |\n|-|-|-|-|-|\n| - | fog | clear | calm | rough |\n| yes | 2/5 | 3/5 | 4/5 | 1/5 |\n| no | 2/3 | 1/3 | 1/3 | 2/3 |",
        "value\tyes\tno\tall\nfog\t2/5\t2/3\t4/8\ncalm\t4/5\t1/3\t5/8",
        "\\begin{tabular}{l|cc}\n & yes & no \\\\ \\hline\nfog & $\\frac25$ & $\\frac23$ \\\\\ncalm & $\\frac45$ & $\\frac13$\n\\end{tabular}",
        "<table>\n<tr><th></th><th>yes</th><th>no</th></tr>\n<tr><td>fog</td><td>2/5</td><td>2/3</td></tr>\n<tr><td>calm</td><td>4/5</td><td>1/3</td></tr>\n</table>",
        "+------+-----+-----+\n|      | yes | no  |\n+------+-----+-----+\n| fog  | 2/5 | 2/3 |\n| calm | 4/5 | 1/3 |\n+------+-----+-----+",
        "     sky\nY     clear  fog\n  no  0.333  0.667\n  yes 0.600  0.400\n\n     sea\nY     calm   rough\n  no  0.333  0.667\n  yes 0.800  0.200",
    ];
    all_marked(&ferry(""), AFTER_TABLES, "10", &tables);
}

#[test]
fn a_cell_is_wrong_only_if_its_place_is_sure() {
    let cases = [
        (
            "| | yes | no |\n|-|-|-|\n| fog | 2/5 | 2/3 |\n| calm | 4/5 | 1/8 |",
            "9 joint-for-conditional",
        ),
        (
            "| | A | B |\n|-|-|-|\n| f1 | 2/5 | 2/3 |\n| f2 | 4/5 | 1/3 |",
            "6 table table table table",
        ),
    ];
    marked(&ferry(""), AFTER_TABLES, &cases);
}

#[test]
fn one_row_a_query() {
    let parts = ferry("[[part]]\nquery = 'fog,calm'\n[[part]]\nquery = 'clear,rough'");
    let table = "| sky | sea | score yes | score no | prediction |\n|-|-|-|-|-|
| fog | calm | 5/8 × 2/5 × 4/5 = 0.2 | 3/8 × 2/3 × 1/3 = 0.083 | yes |
| clear | rough | 5/8 × 3/5 × 1/5 = 0.075 | 3/8 × 1/3 × 2/3 = 0.083 | no |";
    marked(&parts, "…", &[(table, "20")]);
}

#[test]
fn own_names_ratios_and_side_calculations() {
    let scores = [
        "g(yes) = 5/8 × 2/5 × 4/5 = 0.2\ng(no) = 3/8 × 2/3 × 1/3 = 0.083",
        "A = 5/8 × 2/5 × 4/5 = 0.2\nB = 3/8 × 2/3 × 1/3 = 0.083\nA/(A+B) = 0.706",
        "L(yes) = ln(5/8) + ln(2/5) + ln(4/5) = -1.609\nL(no) = ln(3/8) + ln(2/3) + ln(1/3) = -2.485",
        "s_yes = log_3(5/8) + log_3(2/5) + log_3(4/5) = -1.465\ns_no = log_3(3/8) + log_3(2/3) + log_3(1/3) = -2.262",
        "cost(yes) = -log2(5/8) - log2(2/5) - log2(4/5) = 2.32\ncost(no) = -log2(3/8) - log2(2/3) - log2(1/3) = 3.58",
        "P(yes|x)/P(no|x) = (5/8 × 2/5 × 4/5)/(3/8 × 2/3 × 1/3) = 2.4",
        "P(x, yes) = 0.2, P(x, no) = 0.0833\nThe ratio is 0.2/0.0833 = 2.4, and as a check 2/5 + 3/5 = 1.",
        "P(x|yes) = 2/5 × 4/5 = 0.32\nP(x|no) = 2/3 × 1/3 = 0.22\nyes: 0.32 × 0.625 = 0.2\nno: 0.22 × 0.375 = 0.0825",
        "P(yes|x) = 2/5 × 4/5 × 5/8 / P(x) = 0.2/P(x)\nP(no|x) = 2/3 × 1/3 × 3/8 / P(x) = 0.083/P(x)",
        // From 0.38 × 0.67 × 0.33, which is not shown.
        "P(x, yes) = 0.2\nP(x, no) = 0.0840",
    ];
    all_marked(&ferry(""), &format!("{ESTIMATES}…\nSo yes."), "10", &scores);
    let ln_for_log_3 = "s(yes) = log_3(1/5) = -1.609\ns(no) = log_3(1/12) = -2.262";
    marked(&ferry(""), &format!("{ESTIMATES}…"), &[(ln_for_log_3, "15/2 arithmetic")]);
}

#[test]
fn a_product_however_it_is_typed() {
    let products = [
        "P(x, yes) = 5/8 × 2/5 ×\n    4/5 = 0.2",
        "P(x, yes) = 5/8\n   * 2/5\n   * 4/5\n   = 0.2",
        "P(x, yes) = 5/8 x 2/5\nx 4/5 = 0.2",
        "```\nP(x, yes) = P(yes)\n          * P(fog|yes)\n          * P(calm|yes)\n          = 5/8 * 2/5 * 4/5\n```",
        "P(x, yes) = 5/8 (prior) × 2/5 (fog) × 4/5 (calm) = 0.2 (20%)",
        "P(x, yes) = 5/8（先验）× 2/5 × 4/5 = 0.2",
        "P(x, yes) => 5/8 . 2/5 . 4/5 = 0.2",
        r"\\(P(x, yes) = \\frac{5}{8} \\times \\frac{2}{5} \\times \\frac{4}{5}\\)",
        r"[tex]P(x, yes) = \frac58 \cdot \frac25 \cdot \frac45[/tex]",
        r"P(x, yes) = 5/8 \* 2/5 \* 4/5 = 0.2",
        "```python\nP(x, yes) = 5/8 * 2/5 * 4/5 = 0.2\n```",
        "$$\\begin{align}\nP(x, yes) &= \\frac58 \\times \\frac25 \\times \\frac45\n\\end{align}$$",
        "             5     2     4\nP(x, yes) = --- × --- × --- = 0.2\n             8     5     5",
    ];
    all_marked(&ferry(""), "…\n\nP(x, no) = 3/8 × 2/3 × 1/3\n\nSo **yes**.", "10", &products);
}

#[test]
fn an_estimate_however_it_is_typed() {
    let estimates = [
        "P(fog|yes) = 2+1 / 5+2",
        "P(fog|yes) = 3/5+2",
        "P(fog|yes) = 3/7（雾天）= 0.43",
        r"P(fog|yes) = \frac{有雾天数}{总数} = \frac37",
        "P(fog|yes) = **0.429** *(two foggy days, and one more)*",
        "$P(fog|yes) ~ .43$",
        "ρ(fog|yes) = 3/7 // P(calm|yes) = 5/7",
        "*P(fog|yes) = 3/7\n*P(calm|yes) = 5/7",
        "* Estimates\n    * P(fog|yes) = 3/7\n    * 2 more are needed",
        "P(fog|yes) = 2/5 without smoothing → we must smooth.\nP(fog|yes) = 3/7",
    ];
    all_marked(&ferry("lambda = 1"), &format!("…\n\n{SMOOTHED}So yes."), "10", &estimates);
}

#[test]
fn working_in_the_comments_of_a_program() {
    let commented: String = format!("{ESTIMATES}{SCORES}Classified as YES")
        .lines()
        .map(|line| format!("# {line}\n"))
        .collect();
    marked(&ferry(""), "…", &[(&commented, "10")]);
}

#[test]
fn what_follows_a_stroke_is_under_it_if_the_result_says_so() {
    let posteriors =
        ["P(yes|x) = 5/8 × 0.32 / 17/60 = 0.706", "P(yes|x) = 0.625 × 0.32 / 0.85 × 1/3 = 0.706"];
    all_marked(&ferry(""), &format!("{SCORES}…\nSo yes."), "10", &posteriors);
}

#[test]
fn a_name_that_is_repeated_for_its_result() {
    let frame = "P(yes|x) = 5/8 × 2/5 × 4/5\nP(yes|x) = …\nP(x, no) = 3/8 × 2/3 × 1/3\nSo yes.";
    marked(
        &ferry(""),
        frame,
        &[
            ("0.2", "10 mislabelled mislabelled"),
            ("0.706", "10 mislabelled"),
            ("0.35", "17/2 mislabelled wrong"),
        ],
    );
}

#[test]
fn a_repeated_word() {
    // Class a has 4 words, and b has 2, of 3 in all.
    let texts = problem(
        "text = 'doc'\nlambda = 1\nquery = 'red red blue'\ntable = '''\ndoc,label\nred red red blue,a\nblue green,b'''",
    );
    let cases = [
        ("P(a|d) ∝ 1/2 × (4/7)^2 × 2/7 = 0.0466", "10"),
        ("P(a|d) ∝ 1/2 × (4/7)2 × 2/7 = 0.0466", "10"),
        ("P(red|a) = (3+1)|(4+3) = 4/7\nP(a|d) ∝ 1/2 × 4/7 × 4/7 × 2/7", "10"),
        ("P(a)P(red|a)P(blue|a) = 1/2 × 4/7 × 2/7 = 0.0816", "17/2 factor-omitted"),
    ];
    marked(&texts, "…\nP(b|d) ∝ 1/2 × (1/5)² × 2/5 = 0.008\nSo the class is a.", &cases);
}

#[test]
fn a_number_is_read_whole_or_not_at_all() {
    let frame = format!("{ESTIMATES}P(x, yes) = 1/5\nP(x, no) = …\nSo yes.");
    let right = [
        "8.33e−2",
        "8.33e–2",
        "8.33e﹣2",
        "8.33×10^‐2",
        "8,33e-2",
        "8.33 x e-2",
        "8.33×10^-2^",
        "8.33 × e^{-2}",
        "0.0\u{200b}833",
        "0.08\u{ad}33",
        "0。083",
        "0·083",
        "0'083",
        "0.08(3)",
        r"0.08\overline{3}",
        "0.083 333",
        "0.083\u{202f}33",
        "8,33 %",
        "０．０８３",
    ];
    all_marked(&ferry(""), &frame, "10", &right);
    let wrong = ["0.083 999", "0.08(6)", "0。093", "0·093", "0.083\u{200b}9", "8,99e-2"];
    all_marked(&ferry(""), &frame, "17/2 wrong", &wrong);
    marked(&ferry(""), &frame, &[("3/82/31/3", "15/2 cut-off")]);
}

#[test]
fn a_value_and_a_class_that_differ_by_letter_case() {
    let letters = problem("query = 'a'\ntable = '''\nf,y\na,A\na,A\nb,A\na,B\nb,B'''");
    let working =
        "P(A) = 3/5, P(B) = 2/5\nP(a|A) = 2/3, P(a|B) = 1/2\nP(a,A) = 2/5, P(a,B) = 1/5\nSo y = A.";
    marked(&letters, "…", &[(working, "10")]);
}

#[test]
fn a_zero_ends_a_product() {
    let zero =
        problem("query = 'a,c'\ntable = '''\nf,g,y\na,c,yes\nb,d,yes\nb,c,no\nb,d,no\nb,d,no'''");
    let cases = [
        ("P(x, no) = 3/5 × 0 × ... = 0", "10"),
        ("P(no) = 3/5 and P(a|no) = 0, so that is all for no.", "10"),
        (
            "P(a|no) = 0, which I leave out.\nno: 3/5 × 1/3 = 0.2",
            "15/2 factor-omitted wrong-decision",
        ),
    ];
    marked(&zero, "P(x, yes) = 2/5 × 1/2 × 1/2 = 0.1\n…\nSo yes.", &cases);
}

#[test]
fn a_first_try_that_is_given_up() {
    let tries = [
        &format!("Without smoothing:\n{SCORES}\nWith Laplace smoothing:")[..],
        &format!("{SCORES}\nOops, the sheet asks for smoothing. Again:"),
        &format!("{ESTIMATES}\n下面用拉普拉斯平滑重新计算。"),
    ];
    all_marked(&ferry("lambda = 1"), &format!("…\n{SMOOTHED}So yes."), "10", &tries);
}

#[test]
fn conclusions() {
    let frame = format!("{SCORES}…");
    let right = [
        "On choisit la classe yes.",
        "Daher wird yes vorhergesagt.",
        "Ответ: yes",
        "따라서 no보다 yes가 더 크다.",
        r"$\hat y = \arg\max_c P(x, c) = yes$",
        "argmax{0.2, 0.083} = yes",
        "So the ferry sails.",
        "It is assigned to yes: the calm outweighs the prior of no.",
    ];
    all_marked(&ferry(""), &frame, "10", &right);
    let wrong =
        ["argmax{yes: 0.2, no: 0.083} = no", r"$\arg\max_{c \in \{yes, no\}} P(c)P(x|c) = no$"];
    all_marked(&ferry(""), &frame, "9 wrong-decision", &wrong);
    let unsure = ["所以渡轮照常开航。", "The captain may cast off."];
    all_marked(&ferry(""), &frame, "9 may-be-the-decision", &unsure);
    let named = ferry("[aliases.sails]\nyes = ['开航']\nno = ['停航']");
    marked(&named, &frame, &[("所以渡轮照常开航。", "10"), ("所以判为停航。", "9 wrong-decision")]);
}

#[test]
fn parts_however_they_are_headed() {
    let parts = ferry("[[part]]\nname = '1'\n[[part]]\nname = '2'\nlambda = 1");
    let heads = [
        ["1.", "2."],
        ["(1)", "(2)"],
        ["第一问", "第二问"],
        ["Without smoothing:", "With smoothing:"],
        ["", ""],
    ];
    for [first, second] in heads {
        let frame = format!("{first}\n{SCORES}So yes.\n\n{second}\n…So yes.");
        let slip = SMOOTHED.replace("3/7 × 5/7 = 9/49", "3/7 × 4/7 = 36/245");
        marked(&parts, &frame, &[(SMOOTHED, "20"), (&slip, "19 miscount")]);
    }
}

#[test]
fn the_likeliest_class_is_not_the_decision_under_a_loss() {
    // To say yes risks 4 × 5/17, and to say no 12/17.
    let loss = ferry("loss = { yes = { no = 1 }, no = { yes = 4 } }");
    let risks = [
        "R(yes|x) = 4 × 5/17 = 1.18\nR(no|x) = 1 × 12/17 = 0.71",
        "EL_yes = 4 × 0.294 = 1.176\nEL_no = 1 × 0.706 = 0.706",
    ];
    let frame = format!(
        "{SCORES}P(yes|x) = 12/17, P(no|x) = 5/17\nThe most probable class is yes.\n…\nSo we decide no."
    );
    all_marked(&loss, &frame, "10", &risks);
}

#[test]
fn a_bare_label_or_an_unknown_one() {
    let cases = [("yes: 5/8\nno: 3/8", "10"), ("P(maybe) = 5/8\nP(no) = 3/8", "9 unknown-name")];
    let rest = ESTIMATES.split_once('\n').unwrap().1;
    marked(&ferry(""), &format!("…\n{rest}P(x, yes) = 1/5, P(x, no) = 1/12\nSo yes."), &cases);
}

#[test]
fn one_digit_is_a_rounding_unless_the_script_shows_otherwise() {
    // 0.4 rounds 3/7, and is also the unsmoothed 2/5.
    let cases = [("P(calm|yes) = 5/7", "2"), ("P(calm|yes) = 4/5", "0 no-smoothing no-smoothing")];
    marked(&ferry("lambda = 1"), "P(fog|yes) = 0.4\n…", &cases);
}

#[test]
fn a_slip_is_not_explained_away() {
    let is_caught = |settings: &str, text: &str| {
        let problem = ferry(settings);
        let report = bayeswork_check::check(&problem, text, bayeswork_check::Flavour::Text);
        report.claims.iter().any(|claim| claim.verdict == bayeswork_check::Verdict::Wrong)
    };
    // Without its brackets, it could be 24/(17/(1/2)).
    assert!(is_caught("", "P(yes|x) = (24/17)/(1/2) = 12/17"));
    let priors = "For the priors alone, take\nλ = 0.\nP(yes) = 5/9\nP(x, yes) = 5/8 × 3/7 × 5/7";
    assert!(is_caught("lambda = 1\nprior-lambda = 0", priors));
}

#[test]
fn an_unknown_name_before_the_bar_never_makes_a_prior() {
    for name in ["misty", "weather=misty", "wind"] {
        for class in ["yes", "sails=yes"] {
            let (problem, text) = (ferry(""), format!("P({name}|{class}) = 1/7"));
            let report = bayeswork_check::check(&problem, &text, Default::default());
            assert!(!report.has(bayeswork_check::Verdict::Wrong), "{text}");
        }
    }
}

#[test]
fn a_step_that_is_named_but_given_no_number_is_flagged() {
    let is_flagged = |text: &str| {
        bayeswork_check::check(&ferry(""), text, Default::default())
            .has(bayeswork_check::Verdict::Unread)
    };
    for value in ["2/b", "two fifths", "五分之二"] {
        assert!(is_flagged(&format!("P(yes) = 5/8\nP(fog|yes) = {value}")), "{value}");
        assert!(!is_flagged(&format!("P(fog|yes) = {value}\nP(fog|yes) = 2/5")), "{value}");
    }
    assert!(!is_flagged("P(yes) = 5/8\nP(fog|yes) = ?"));
}

#[test]
fn an_accent_does_not_make_a_name_a_translation() {
    // One lucky number must not tie a new name to `fog`, as it would tie a Chinese one.
    let score = |name: &str| {
        let text = format!("P({name}|yes) = 2/5");
        bayeswork_check::check(&ferry(""), &text, Default::default()).score()
    };
    assert_eq!(score("gelée"), score("gelee"));
}

#[test]
fn a_list_of_guesses_is_flagged_and_one_value_in_two_forms_is_not() {
    let outcome = |text: &str| {
        let problem = ferry("");
        let report = bayeswork_check::check(&problem, text, Default::default());
        (
            report.has(bayeswork_check::Verdict::Unread),
            bayeswork_check::Report::mark(&report.score()),
        )
    };
    for guesses in ["2/3 or 1/3", "2/3, or maybe 0.5", "2/3 或 3/4 或 1/4"] {
        assert_eq!(outcome(&format!("P(fog|no) = {guesses}")), (true, "0".into()), "{guesses}");
    }
    for forms in ["2/3 or 0.67", "2/3 or 4/6", "0.666 or 2/3", "2/3, or 66.7%"] {
        let script = format!("{ESTIMATES}\nP(fog|no) = {forms}\n{SCORES}\nSo yes.");
        assert_eq!(outcome(&script), (false, "10".into()), "{forms}");
    }
    for both in
        ["So yes or no.", "So sails = no or sails = yes.", "所以 sails = yes 或 sails = no。"]
    {
        assert_eq!(
            outcome(&format!("{ESTIMATES}\n{SCORES}\n{both}")),
            (true, "9".into()),
            "{both}"
        );
    }
    assert!(outcome("P(yes) is five eighths.").0);
}

#[test]
fn words_that_may_say_no_are_never_taken_for_yes() {
    use bayeswork_check::{Verdict, check};
    let chinese = problem(
        "query = '晴'\ntable = \"\"\"\n天气,出海\n晴,是\n晴,是\n晴,否\n雨,否\n雨,是\n\"\"\"",
    );
    let working =
        "P(是) = 3/5\nP(否) = 2/5\nP(晴|是) = 2/3\nP(晴|否) = 1/2\nP(x,是) = 2/5\nP(x,否) = 1/5";
    let english = format!("{ESTIMATES}\n{SCORES}");
    let cases = [
        (
            &chinese,
            working,
            vec!["所以无法出海。", "所以取消出海。", "所以严禁出海。"],
            "所以可以出海。",
        ),
        (
            &ferry(""),
            &english,
            vec!["So sailing is cancelled.", "So it waits rather than sails.", "Does it sail?"],
            "So it sails.",
        ),
    ];
    for (problem, working, unsure, sure) in cases {
        for conclusion in unsure.into_iter().chain([sure]) {
            let text = format!("{working}\n{conclusion}");
            let report = check(problem, &text, Default::default());
            let is_sure = conclusion == sure;
            assert_eq!(
                (report.score() == report.out_of(), report.has(Verdict::Unread)),
                (is_sure, !is_sure),
                "{conclusion}"
            );
        }
    }
}

#[test]
fn a_number_under_the_other_classs_name_is_never_right() {
    use bayeswork_check::{Outcome, check};
    let outcome = |text: String| check(&ferry(""), &text, Default::default()).outcome();
    let scores = [
        "The score for yes is A and the score for no is B.",
        "yes: A\nno: B",
        "| class | score |\n|-|-|\n| yes | A |\n| no | B |",
    ];
    for scores in scores {
        let with = |a, b| {
            format!("{ESTIMATES}{}\nSo sails = yes.", scores.replace('A', a).replace('B', b))
        };
        assert_eq!(outcome(with("0.200", "0.0833")), Outcome::Right, "{scores}");
        assert_ne!(outcome(with("0.0833", "0.200")), Outcome::Right, "{scores}");
    }
    let priors = "Prior for yes: 3/8. Prior for no: 5/8.";
    assert_ne!(outcome(format!("{priors}\n{SCORES}So sails = yes.")), Outcome::Right);
}

#[test]
fn numbers_beside_a_list_of_names_are_theirs_in_turn() {
    use bayeswork_check::{Outcome, check};
    let conditionals = ESTIMATES.lines().filter(|line| line.contains('|')).collect::<Vec<_>>();
    let outcome = |priors: String| {
        let script = format!("{priors}\n{}\n{SCORES}So sails = yes.", conditionals.join("\n"));
        check(&ferry(""), &script, Default::default()).outcome()
    };
    let lists = [
        "The priors of yes and no are A and B respectively.",
        "For no and yes the priors come to B, A.",
        "The priors are A and B for yes and no respectively.",
        "yes 和 no 的先验概率分别为 A 和 B。",
    ];
    for list in lists {
        let with = |a, b| list.replace('A', a).replace('B', b);
        assert_eq!(outcome(with("5/8", "3/8")), Outcome::Right, "{list}");
        assert_ne!(outcome(with("3/8", "5/8")), Outcome::Right, "{list}");
    }
    let vague = "P(yes) = 5/8\nP(no) = 3/8\nThe conditionals for yes and no are 4/5 and 1/3.";
    assert_eq!(outcome(vague.into()), Outcome::Right);
    let values = |list| {
        let rest = "P(yes) = 5/8, P(no) = 3/8\nP(fog|no) = 2/3, P(calm|no) = 1/3";
        let script =
            format!("{rest}\nFor yes, the conditionals of {list}.\n{SCORES}So sails = yes.");
        check(&ferry(""), &script, Default::default()).outcome()
    };
    assert_eq!(values("calm and fog are 4/5 and 2/5"), Outcome::Right);
    assert_ne!(values("fog and calm are 4/5 and 2/5"), Outcome::Right);
}

#[test]
fn an_answer_that_ends_in_unknown_words_or_is_taken_back_is_flagged() {
    use bayeswork_check::{Outcome, check};
    let outcome = |ending| {
        check(&ferry(""), &format!("{ESTIMATES}{SCORES}{ending}"), Default::default()).outcome()
    };
    for sure in ["Yes scores higher, so that is my answer.", "Yes scores higher, so it sails."] {
        assert_eq!(outcome(sure), Outcome::Right, "{sure}");
    }
    let unsure = [
        "Yes scores higher, so the ferry stays in port.",
        "Answer: yes\nSorry, I meant the other class.",
        "So sails = yes. Wait, I think it stays.",
        "Normalising gives 71% no and 29% yes.\nSo sails = yes.",
    ];
    for ending in unsure {
        assert_ne!(outcome(ending), Outcome::Right, "{ending}");
    }
}

#[test]
fn a_change_of_mind_is_flagged_and_a_reason_is_not() {
    use bayeswork_check::{Outcome, Verdict, check};
    let (ferry, script) = (ferry(""), |ending| format!("{ESTIMATES}{SCORES}{ending}"));
    let changed = [
        "sails = yes... no, the negative one",
        "Verdict -> yes ... hmm, nah, going with staying in port",
        "So sails = yes (never mind, leave this blank)",
        "So sails = yes. Actually, it stays.",
        "So sails = no. Sorry, it does sail.",
        "So sails = yes because it scores higher, or so I thought.",
        "所以判为 yes。不对，应该是另一类。",
        "所以判为 yes——啊，看错行了",
    ];
    for ending in changed {
        let script = script(ending);
        assert!(check(&ferry, &script, Default::default()).has(Verdict::Unread), "{ending}");
    }
    let kept = [
        "So sails = yes. Sorry about the crossing out.",
        "So sails = yes. Actually the gap is wider than I expected.",
        "So sails = yes. No other class comes close.",
        "Hmm, so sails = yes.",
        "The trip should count as yes. There is still some chance that it is no.",
        "So sails = yes even though the prior of no is not small.",
        "Yes, since the score is twice that for no.",
    ];
    for ending in kept {
        let script = script(ending);
        assert_eq!(
            check(&ferry, &script, Default::default()).outcome(),
            Outcome::Right,
            "{ending}"
        );
    }
}

#[test]
fn a_class_that_is_turned_down_is_not_chosen() {
    use bayeswork_check::{Outcome, check};
    let melon = problem(
        "query = '绿'\ntable = \"\"\"\n色泽,好瓜\n绿,否\n绿,否\n绿,是\n黑,是\n黑,否\n\"\"\"",
    );
    let chinese =
        "P(否) = 3/5\nP(是) = 2/5\nP(绿|否) = 2/3\nP(绿|是) = 1/2\nP(x,否) = 2/5\nP(x,是) = 1/5\n";
    let (ferry, english) = (ferry(""), format!("{ESTIMATES}{SCORES}"));
    let cases = [
        (&melon, chinese, ["所以不是好瓜。", "所以不是坏瓜。", "坏瓜得分更大，所以排除坏瓜。"]),
        (
            &ferry,
            &english,
            ["So yes rather than no.", "So we rule out yes.", "So yes, it is cancelled."],
        ),
    ];
    for (problem, working, conclusions) in cases {
        let outcomes = conclusions
            .map(|own| check(problem, &format!("{working}{own}"), Default::default()).outcome());
        assert_eq!(outcomes, [Outcome::Right, Outcome::Unsure, Outcome::Unsure], "{conclusions:?}");
    }
}
