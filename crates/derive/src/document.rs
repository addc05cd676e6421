//! A whole solution: the question, the table, and each part at the wanted detail.

use bayeswork_problem::{Lang, Part, Problem};
use bayeswork_render::{Block, Document, Text, from_markdown, say};

use crate::table::data_table;
use crate::working::Working;

/// How much of a solution to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// The exercise with its table, and no answer.
    Question,
    /// The answer alone.
    Brief,
    /// Steps (1)-(3).
    #[default]
    Normal,
    /// Steps (1)-(3), with the rows behind each count, the checks and the theory.
    Full,
}

/// What a document is to hold.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How much to write.
    pub detail: Detail,
    /// Whether the format can draw them; the curve costs a classification for each point.
    pub pictures: bool,
}

/// The solution, or the question, of every part.
pub fn document(problem: &Problem, options: Options) -> Document {
    let lang = problem.lang;
    let title = problem.title.as_ref().map(Text::from).unwrap_or_else(|| match options.detail {
        Detail::Question => say!(lang, "Naive Bayes: exercise", "朴素贝叶斯法：习题"),
        Detail::Brief => say!(lang, "Naive Bayes: answer", "朴素贝叶斯法：答案"),
        _ => say!(lang, "Naive Bayes: worked solution", "朴素贝叶斯法：解答"),
    });
    let mut blocks = Vec::new();
    if options.detail != Detail::Brief {
        blocks.extend(problem.question.iter().flat_map(|question| from_markdown(question)));
        blocks.extend(data_table(problem, options.detail == Detail::Question));
    }
    for (index, part) in problem.parts.iter().enumerate() {
        let body = body(&Working::new(part, options), options.detail);
        match heading(problem.lang, part, index, problem.parts.len()) {
            Some(heading) => blocks.push(Block::Section(heading, body)),
            None => blocks.extend(body),
        }
    }
    Document { lang, title, blocks }
}

fn heading(lang: Lang, part: &Part, index: usize, parts: usize) -> Option<Text> {
    let name = part.name.clone().or((parts > 1).then(|| (index + 1).to_string()));
    let name = name.map(|name| match name.chars().count() {
        ..=3 if name.chars().all(|c| c.is_ascii_alphanumeric()) => {
            say!(lang, "Part ({name})", "第 ({name}) 问", name)
        }
        _ => name.into(),
    });
    let pieces: Vec<_> = name.into_iter().chain(part.title.as_ref().map(Text::from)).collect();
    (!pieces.is_empty()).then(|| Text::join(pieces, lang.pick(": ", "：")))
}

fn body(working: &Working, detail: Detail) -> Vec<Block> {
    if detail == Detail::Brief {
        return working.brief();
    }
    let mut blocks: Vec<_> =
        working.part.question.iter().flat_map(|words| from_markdown(words)).collect();
    if detail == Detail::Question {
        blocks.extend(working.question());
    } else {
        blocks.extend(working.setting());
        blocks.extend(working.steps().into_iter().map(|(title, step)| Block::Section(title, step)));
    }
    blocks
}
