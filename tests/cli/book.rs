//! Books: ours, and a teacher's own.

use insta::assert_snapshot;

use crate::harness::{Desk, files_under, readable, repository};

/// A new course whose only page is this text, beside the chapter's problem.
fn course(page: &str) -> Desk {
    let desk = Desk::new();
    desk.ok("book new b");
    desk.write("b/src/exercise.md", page);
    desk.write("b/src/li-hang.toml", desk.read("li-hang.toml"))
        .write("b/src/li-hang.csv", desk.read("li-hang.csv"));
    desk
}

/// A built page's own content, with each formula as its TeX.
fn content(desk: &Desk, page: &str) -> String {
    let html = desk.read(page);
    let main = html.split_once("<main>").unwrap().1.split_once("</main>").unwrap().0;
    let text = readable(main.rsplit_once("</script>").unwrap().1);
    let pieces = text.split("<span hidden=\"\">").enumerate();
    let pieces =
        pieces.map(
            |(index, piece)| {
                if index == 0 { piece } else { piece.split_once("</span>").unwrap().1 }
            },
        );
    pieces.collect::<String>().trim().into()
}

fn built(page: &str) -> String {
    let desk = course(page);
    desk.ok("book build b");
    content(&desk, "b/site/exercise.html")
}

#[test]
fn our_book_builds_without_a_warning() {
    let desk = Desk::new();
    let outcome =
        desk.run(&format!("book build '{}' --dest-dir site", repository("book").display()));
    assert_eq!((outcome.code, &*outcome.err), (0, ""));
    assert_eq!(desk.read("site/print.html").matches("<script class=\"bw-asset").count(), 2);
    assert!(!desk.read("site/en/algorithm.html").contains("base64"));
    for lang in ["en", "zh"] {
        let page = content(&desk, &format!("site/{lang}/scikit-learn.html"));
        assert!(page.contains(r"\frac{16}{25}") && page.contains(r"\frac{28}{43}"));
        assert!(content(&desk, &format!("site/{lang}/exercises.html")).matches("<h2").count() >= 8);
        assert_snapshot!(
            format!("algorithm-{lang}"),
            content(&desk, &format!("site/{lang}/algorithm.html"))
        );
    }
}

#[test]
fn every_problem_in_our_book_has_a_verified_key() {
    let problems = files_under(&repository("book/problems"))
        .iter()
        .filter(|file| file.ends_with(".toml"))
        .count();
    let said = Desk::new().ok(&format!("keys verify '{}'", repository("book/problems").display()));
    assert_eq!(said, format!("Keys up to date: {problems} of {problems}.\n"));
}

#[test]
fn a_new_course_builds_and_is_never_written_over() {
    let desk = Desk::new();
    desk.ok("book new b");
    desk.ok("book build b");
    assert_snapshot!(content(&desk, "b/site/exercise.html"));
    assert!(desk.refused("book new b").contains("not empty"));
}

#[test]
fn a_new_course_is_in_the_teacher_s_language() {
    let desk = Desk::new();
    desk.ok("book new b --lang zh");
    desk.ok("book build b");
    // 晚点 has (4+1)/(9+2) × (3+1)/(4+2) × (1+1)/(4+2).
    let page = content(&desk, "b/site/exercise.html");
    assert!(page.contains("公交车") && page.contains(r"\frac{10}{99}"), "{page}");
}

#[test]
fn a_link_that_leads_nowhere_is_named_with_its_line() {
    let sound = "[a](exercise.md#top) [b](#top) [c](https://example.org/x.md) <x@example.org> \
        [d](./) $f[x](y)$ `[e](code.md)` [f](my%20notes.txt)";
    let desk = course(&format!(
        "{sound}\n\n[g](unlisted.md)\n\n![h](absent.png)\n[i](../book.toml)\n![j](C:/a.png)\n"
    ));
    desk.write("b/src/unlisted.md", "# Unlisted").write("b/src/my notes.txt", "");
    let outcome = desk.run("book build b");
    let warnings: Vec<_> = outcome.err.lines().filter(|line| line.contains("links to")).collect();
    assert_eq!((outcome.code, warnings.len()), (0, 4), "{}", outcome.err);
    assert!(warnings[0].contains("exercise.md:3: this links to `unlisted.md`"));
    assert!(warnings[1].contains("exercise.md:5: this links to `absent.png`"));
}

#[test]
fn values_in_text_tables_and_math() {
    let value = |arguments: &str| format!("{{{{#bayeswork value li-hang.toml {arguments}}}}}");
    let cases = [
        (value("'P(Y=1)' --part a"), r"⟦\frac{3}{5}⟧"),
        (value("'P(Y=1)' --part a --as counted"), r"⟦\frac{9}{15}⟧"),
        (value("'P(-1|x)' --part b --digits 4"), "⟦0.6512⟧"),
        (value("'P(-1|x)' --part b --as percent"), r"⟦{65.1\text{\%}}⟧"),
        (value("'P(S|-1)' --as count"), "⟦3⟧"),
        (value("joint-parameters"), "⟦17⟧"), // 2 × 3 × 3 − 1
        (value("parameters"), "⟦9⟧"),        // 1 + 2 × (2 + 2)
        (format!("$y = {}$", value("decision")), "⟦y = {-1}⟧"),
        (format!("| a |\n|---|\n| {} |", value("\"P(S|1)\" --part a")), r"<td>⟦\frac{1}{9}⟧</td>"),
    ];
    let page = built(&cases.iter().map(|(text, _)| format!("{text}\n\n")).collect::<String>());
    cases.iter().for_each(|(text, shown)| assert!(page.contains(shown), "{text}\n{page}"));
}

#[test]
fn code_money_and_comments_are_left_alone_and_math_survives_markdown() {
    assert_snapshot!(built(
        r"`{{#bayeswork nope}}` costs $5 or $6, and \{{#bayeswork nope}} is escaped. $a_1 * b_2 * c$

```
{{#bayeswork nope}} $$
```

<!-- {{#bayeswork nope}} -->

$$
\begin{aligned} a \\
- b \end{aligned}
=
c
$$

> $$
> x_1
> $$

1. In a list:

   {{#bayeswork solve li-hang.toml --part a --detail brief}}
   *After.*
"
    ));
}

#[test]
fn labels_stay_text_and_are_never_taken_for_directives() {
    let desk = course("{{#bayeswork exercise hostile.toml}}\n\n{{#bayeswork table trap.csv}}\n");
    desk.write("b/src/hostile.toml", include_str!("../fixtures/hostile.toml"));
    desk.write("b/src/trap.csv", "a,y\n{{#include ../book.toml}},p\n{{#bayeswork nope}},q\n");
    assert_eq!(desk.run("book build b").err, "");
    let page = content(&desk, "b/site/exercise.html");
    assert!(
        page.contains("{{#include ../book.toml}}")
            && page.contains("{#1} ~ ^ &amp; *b*")
            && !page.contains("<script")
    );
}

#[test]
fn a_bad_directive_names_its_line_and_leaves_the_last_site_whole() {
    let desk = course("Fine.");
    desk.ok("book build b");
    desk.write("b/src/long.md", "1\n2\n3\n")
        .write("b/src/outside.toml", "data = '../../li-hang.csv'");
    let before = desk.read("b/site/index.html");
    let faults = [
        "{{#bayeswork slove li-hang.toml}}",
        "{{#bayeswork solve absent.toml}}",
        "{{#bayeswork solve li-hang.toml --lamda 1}}",
        "{{#bayeswork solve li-hang.toml --query 2,XL}}",
        "{{#bayeswork solve li-hang.toml",
        "See {{#bayeswork table li-hang.toml}}",
        "{{#bayeswork value li-hang.toml 'P(Y=1)'}}",
        "{{#bayeswork value li-hang.toml priors}}",
        "{{#bayeswork table ../../li-hang.csv}}",
        "{{#bayeswork table outside.toml}}",
        "{{#bayeswork solution}}",
        r"$\fraq{1}{2}$",
        "$$ x",
    ];
    let said = faults.map(|fault| {
        desk.write("b/src/exercise.md", format!("{{{{#include long.md}}}}\n\n{fault}\n"));
        format!("{fault}\n→ {}", desk.refused("book build b"))
    });
    assert_snapshot!(said.join("\n"));
    assert_eq!(desk.read("b/site/index.html"), before);
    assert!(!files_under(&desk.path("b")).iter().any(|file| file.starts_with(".bayeswork")));
}

#[test]
fn a_destination_with_other_files_is_refused() {
    let desk = course("Fine.");
    desk.write("mine/thesis.txt", "years of work");
    assert!(desk.refused("book build b --dest-dir mine").contains("`thesis.txt`"));
    desk.ok("book build b --dest-dir out");
    desk.ok("book build b --dest-dir out");
    desk.write("out/CNAME", "example.org");
    assert!(desk.refused("book build b --dest-dir out").contains("`CNAME`"));
    for destination in ["b", "b/src", "b/src/site", ".", "li-hang.csv"] {
        desk.refused(&format!("book build b --dest-dir {destination}"));
    }
    assert_eq!(
        [desk.read("mine/thesis.txt"), desk.read("out/CNAME")],
        ["years of work", "example.org"]
    );
}

#[test]
fn no_solutions_leaves_no_answer_in_any_file() {
    let desk = course(
        "# Sheet\n\n{{#bayeswork exercise li-hang.toml}}\n\n{{#bayeswork solution}}\nA telltale remark.\n{{#bayeswork end}}\n",
    );
    desk.ok("keys update b");
    let telling = |flags: &str| {
        desk.ok(&format!("book build b {flags}"));
        let files = files_under(&desk.path("b/site")).into_iter().filter(|file| {
            let text =
                String::from_utf8_lossy(&std::fs::read(desk.path("b/site").join(file)).unwrap())
                    .into_owned();
            ["28/459", "{28}{459}", "telltale"].iter().any(|answer| text.contains(answer))
        });
        files.collect::<Vec<_>>()
    };
    let with_solutions = telling("");
    for name in ["exercise.html", "print.html", "searchindex", "li-hang.key.json"] {
        assert!(with_solutions.iter().any(|file| file.starts_with(name)), "{name}");
    }
    assert_eq!(telling("--no-solutions"), [""; 0]);
    assert!(content(&desk, "b/site/exercise.html").contains("Decide the class"));

    desk.write(
        "b/src/exercise.md",
        "{{#bayeswork exercise li-hang.toml}}\n\n{{#bayeswork value li-hang.toml decision}}",
    );
    assert!(
        desk.run("book build b --no-solutions").err.contains("exercise.md:3: this shows answers")
    );
}

#[test]
fn a_bundle_must_be_of_this_version_and_only_pages_with_a_box_load_it() {
    let desk = Desk::new();
    desk.ok("book new course");
    desk.write("course/src/SUMMARY.md", "- [A](exercise.md)\n- [B](plain.md)")
        .write("course/src/plain.md", "# B");
    let build = "book build course --practice bundle";
    assert!(desk.refused(build).contains("no practice bundle"));
    desk.write("bundle/practice.js", "")
        .write("bundle/files.js", "")
        .write("bundle/module.js", "")
        .write("bundle/derivations.js", "")
        .write("bundle/version", "0.0.1\n");
    assert!(desk.refused(build).contains("of version 0.0.1"));
    desk.write("bundle/version", env!("CARGO_PKG_VERSION")).ok(build);
    let has = |page: &str, text| desk.read(&format!("course/site/{page}.html")).contains(text);
    let scripts = |page| desk.read(&format!("course/site/{page}.html")).matches("<script").count();
    assert!(has("exercise", "<textarea") && scripts("exercise") == scripts("plain") + 1);
    desk.ok("book build course");
    assert!(has("exercise", "<details") && !has("exercise", "<textarea"));
}

/// The box gets its problem as a file that needs no other.
#[test]
fn every_problem_of_the_book_can_stand_alone() {
    use bayeswork_derive::internal::json;
    use bayeswork_input::{Flags, from_text, load, standalone};
    let files = crate::harness::files_under(&crate::harness::repository("book/problems"))
        .into_iter()
        .map(|file| format!("book/problems/{file}"));
    for file in files
        .filter(|file| file.ends_with(".toml") && !file.contains("derivations/"))
        .filter(|file| !file.ends_with("/assignment.toml"))
        .chain(["tests/fixtures/hostile.toml".into()])
    {
        let problem = load(&crate::harness::repository(&file), &Flags::default()).unwrap().problem;
        let copy =
            from_text(&standalone(&problem).unwrap(), true, &Default::default(), &Flags::default())
                .unwrap()
                .problem;
        assert_eq!(json(&copy), json(&problem), "{file}");
    }
}

#[test]
fn a_declared_marker_stays_a_value_when_a_problem_stands_alone() {
    use bayeswork_input::{Flags, from_text, standalone};
    let load =
        |text: &str| from_text(text, true, &Default::default(), &Flags::default()).unwrap().problem;
    let problem = load("table = \"u,y\\na,p\\n?,p\\n?,p\"\nvalues = { u = ['a', '?'] }");
    let answers: serde_json::Value =
        bayeswork_derive::internal::json(&load(&standalone(&problem).unwrap())).parse().unwrap();
    assert_eq!(answers["parts"][0]["conditionals"]["u"]["?"]["p"], "2/3");
}
