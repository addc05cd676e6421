//! A feedback page for each student, and a summary for the teacher.

use std::collections::BTreeMap;

use bayeswork_check::{Report, misconception_name, step_name};
use bayeswork_core::Rational;
use bayeswork_core::number::whole;
use bayeswork_problem::Problem;
use bayeswork_render::{Bar, Block, Document, FULL_SCALE, Figure, Table, Text, say};

use super::overrides::{Scope, part_name};
use super::result::Graded;
use super::sheets::steps;

fn label(problem: &Problem, scope: Scope) -> String {
    let lang = problem.lang;
    let (part, step) = match scope {
        Scope::Whole => return lang.pick("Overall", "总评").into(),
        Scope::Part(part) => (part, lang.pick("Marked by a person", "教师评阅")),
        Scope::Step(part, step) => (part, step_name(lang, step)),
    };
    if problem.parts.len() > 1 {
        format!("({}) {step}", part_name(problem, part))
    } else {
        step.into()
    }
}

fn title(problem: &Problem, what: Text) -> Text {
    Text::join(problem.title.iter().map(Text::from).chain([what]), problem.lang.pick(": ", "："))
}

pub fn feedback(problem: &Problem, graded: &Graded, verdicts: Vec<Block>) -> Document {
    let lang = problem.lang;
    let out_of = Report::mark(&Scope::Whole.out_of(problem));
    let total = match graded.score(problem, Scope::Whole).as_ref().map(Report::mark) {
        None => say!(
            lang,
            "This could not be marked automatically. A person will mark it.",
            "这份作业无法自动批改，将由教师评阅。"
        ),
        Some(score) if graded.needs_review() => say!(
            lang,
            "{score} of {out_of} so far; a person will look at the rest.",
            "暂得 {score} 分（满分 {out_of} 分），其余部分将由教师评阅。",
            score,
            out_of
        ),
        Some(score) => say!(
            lang,
            "Total: {score} of {out_of}.",
            "共得 {score} 分（满分 {out_of} 分）。",
            score,
            out_of
        ),
    };
    let mut blocks = vec![Block::Answer(total)];
    for row in &graded.overrides {
        let mark = row.mark.as_ref().filter(|&mark| graded.given(row.scope).as_ref() == Some(mark));
        let mark = mark.map(|mark| {
            say!(lang, "Your teacher gave {mark}.", "教师给分：{mark}。", mark = Report::mark(mark))
        });
        let words = lang.sentences(
            mark.into_iter().chain((!row.comment.is_empty()).then(|| Text::from(&row.comment))),
        );
        let note = Block::Note(Text::join(
            [Text::from(label(problem, row.scope)).strong(), words.clone()],
            lang.pick(": ", "："),
        ));
        if words != Text::default() && !blocks.contains(&note) {
            blocks.push(note);
        }
    }
    if graded.parts.is_some() {
        let mut table = Table::new([
            lang.pick("Step", "步骤"),
            lang.pick("Marks", "评分"),
            lang.pick("Out of", "满分"),
        ]);
        for scope in steps(problem) {
            let score =
                graded.score(problem, scope).as_ref().map_or_else(|| "?".into(), Report::mark);
            table.push([label(problem, scope), score, Report::mark(&scope.out_of(problem))]);
        }
        blocks.push(Block::Table(table));
    }
    blocks.extend(verdicts);
    Document { lang, title: title(problem, (&graded.student).into()), blocks }
}

fn counts(rows: Vec<(String, usize)>) -> Vec<Bar> {
    let most = rows.iter().map(|(_, count)| *count).max().unwrap_or(0).max(1);
    let bar = |(label, count): (String, usize)| Bar {
        label,
        length: (count * FULL_SCALE as usize / most) as u32,
        value: count.to_string(),
    };
    rows.into_iter().map(bar).collect()
}

pub fn summary(problem: &Problem, graded: &[Graded]) -> Document {
    let (lang, out_of) = (problem.lang, Scope::Whole.out_of(problem));
    let (flagged, settled): (Vec<_>, Vec<_>) =
        graded.iter().partition(|graded| graded.needs_review());
    let scores = |scope| {
        settled.iter().filter_map(|graded| graded.score(problem, scope)).collect::<Vec<_>>()
    };
    let mean = |scope| {
        Some(scores(scope))
            .filter(|all| !all.is_empty())
            .map(|all| all.iter().sum::<Rational>() / whole(all.len()))
    };
    let mut blocks = vec![Block::Paragraph(say!(
        lang,
        "Scripts: {all}. Marked: {settled}. Waiting for a person, and left out of the marks below: {flagged}.",
        "共 {all} 份作业，已批改 {settled} 份，待人工评阅 {flagged} 份（不计入下面的分数统计）。",
        all = graded.len(),
        settled = settled.len(),
        flagged = flagged.len(),
    ))];
    if !settled.is_empty() && out_of != Rational::ZERO {
        // Ten bands, and full marks apart.
        let (totals, edge) =
            (scores(Scope::Whole), |band: usize| &out_of * whole(band) / whole(10));
        let bands = (0..=10).rev().map(|band| {
            let within = totals
                .iter()
                .filter(|score| **score >= edge(band) && **score < edge(band + 1))
                .count();
            let (low, high) = (Report::mark(&edge(band)), Report::mark(&edge(band + 1)));
            (if band == 10 { low } else { format!("[{low}, {high})") }, within)
        });
        blocks.push(Block::Figure(Figure::Bars(
            say!(lang, "Students by mark", "各分数段的人数"),
            counts(bands.collect()),
        )));
        let mut table = Table::new([
            lang.pick("Step", "步骤"),
            lang.pick("Mean", "平均分"),
            lang.pick("Out of", "满分"),
        ]);
        for scope in steps(problem).into_iter().chain([Scope::Whole]) {
            table.push([
                label(problem, scope),
                mean(scope).as_ref().map(Report::mark).unwrap_or_default(),
                Report::mark(&scope.out_of(problem)),
            ]);
        }
        blocks.push(Block::Table(table));
    }
    let mut holders = BTreeMap::new();
    graded
        .iter()
        .flat_map(|graded| &graded.misconceptions)
        .for_each(|&cause| *holders.entry(cause).or_insert(0) += 1);
    let mut holders: Vec<_> = holders
        .into_iter()
        .map(|(cause, count)| {
            (format!("{} ({})", misconception_name(lang, cause), cause.id()), count)
        })
        .collect();
    holders.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    blocks.push(match holders.is_empty() {
        true => Block::Paragraph(say!(lang, "No misconception was found.", "没有发现典型错误。")),
        false => Block::Figure(Figure::Bars(
            say!(lang, "Students with each misconception", "各类典型错误的人数"),
            counts(holders),
        )),
    });
    if !flagged.is_empty() {
        let mut table = Table::new([lang.pick("Student", "学生"), lang.pick("Why", "原因")]);
        flagged.iter().for_each(|graded| table.push([&graded.student, &graded.flags[0].reason]));
        blocks.push(Block::Section(
            say!(lang, "For a person to see", "待人工评阅"),
            vec![Block::Table(table)],
        ));
    }
    let fits: Vec<_> = graded
        .iter()
        .filter_map(|graded| Some(format!("{}: {}", graded.student, graded.fit.as_ref()?).into()))
        .collect();
    if !fits.is_empty() {
        let caution = say!(
            lang,
            "This says nothing of why: a sheet may have gone to the wrong student.",
            "这并不说明原因：也可能是发错了题目。"
        );
        blocks.push(Block::Section(
            say!(lang, "Scripts that fit another variant", "与他人题目吻合的作业"),
            vec![Block::List(None, fits), Block::Note(caution)],
        ));
    }
    Document {
        lang,
        title: title(problem, say!(lang, "The class's marks", "全班成绩概况")),
        blocks,
    }
}
