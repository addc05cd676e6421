//! The headings, paragraphs and displays of a derivation.

use super::formula::Page;
use super::inline::Paragraph;
use super::prose;
use super::row::{Doubt, Row};
use crate::Span;
use crate::lexer::Macros;

const FENCES: [(&str, &str); 3] = [(r"\[", r"\]"), ("```calc", "```"), ("```math", "```")];
const ENVIRONMENTS: [&str; 8] =
    ["align", "aligned", "equation", "gather", "eqnarray", "multline", "flalign", "displaymath"];

pub enum Block {
    Heading(usize, Span),
    Prose(Paragraph),
    Display(Vec<Row>),
}

impl Block {
    /// Where it starts in the source.
    pub fn start(&self) -> usize {
        match self {
            Self::Heading(_, span) | Self::Prose(Paragraph { span, .. }) => span.start,
            Self::Display(rows) => rows.first().map_or(0, |row| row.formula.span().start),
        }
    }

    pub fn rows(&self) -> Vec<&Row> {
        match self {
            Self::Heading(..) => Vec::new(),
            Self::Prose(paragraph) => paragraph.inlines.iter().flat_map(|own| &own.rows).collect(),
            Self::Display(rows) => rows.iter().collect(),
        }
    }

    /// About how many headings, declared things or steps it holds.
    pub fn items(&self) -> usize {
        let links = self.rows().into_iter().map(|row| row.formula.chain().1.len());
        match self {
            Self::Heading(..) => 1,
            Self::Prose(paragraph) => links.sum::<usize>().max(paragraph.opening.is_some().into()),
            Self::Display(_) => links.map(|links| links.max(1)).sum(),
        }
    }
}

/// Where the first `$$` stands that opens a display. Some sites write inline formulas so too, within a sentence.
fn double_dollars(line: &str) -> Option<usize> {
    let mut marks = line.match_indices("$$").map(|(at, _)| at);
    let has_words =
        |text: &str| text.split('$').step_by(2).any(|words| words.contains(char::is_alphabetic));
    loop {
        let (start, Some(end)) = (marks.next()?, marks.next()) else { return line.rfind("$$") };
        let (before, tex, after) =
            (line[..start].trim_end(), &line[start + 2..end], &line[end + 2..]);
        let is_led_in = before.ends_with(|c: char| {
            c.is_alphabetic() && !before.ends_with("<br") || ",，(（、".contains(c)
        });
        let is_followed = has_words(after.split("$$").next().unwrap_or_default());
        let is_name =
            !tex.contains(['=', '<', '>']) && tex.len() < 40 && (is_led_in || is_followed);
        if !(is_name || is_led_in && is_followed && !tex.contains(r"\begin")) {
            return Some(start);
        }
    }
}

/// Where the first display of a line starts, its opening mark, and its closing one.
fn display(line: &str) -> Option<(usize, &str, String)> {
    let fences =
        FENCES.iter().filter_map(|(open, close)| Some((line.find(open)?, *open, (*close).into())));
    let fences = fences.chain(double_dollars(line).map(|start| (start, "$$", "$$".into())));
    let environment = line.find(r"\begin{").and_then(|start| {
        let open = line[start..].split_inclusive('}').next()?;
        let name = open[7..].strip_suffix('}')?;
        let is_outside =
            line[..start].matches('$').count().is_multiple_of(2) && !line[..start].contains(r"\(");
        (is_outside && ENVIRONMENTS.contains(&name.trim_end_matches('*')))
            .then(|| (start, open, format!(r"\end{{{name}}}")))
    });
    fences.chain(environment).min()
}

/// The level of a heading, and where its words start.
fn heading(line: &str) -> Option<(usize, usize)> {
    let hashes = line.bytes().take_while(|&byte| byte == b'#').count();
    let command = line.strip_prefix('\\').map(|rest| rest.trim_start_matches("sub"));
    match command.filter(|rest| rest.starts_with("section")) {
        Some(rest) => Some((1 + (line.len() - rest.len()) / 3, 0)),
        None => (1..=6).contains(&hashes).then_some((hashes, hashes)),
    }
}

pub fn blocks(text: &str) -> Vec<Block> {
    // Dollar signs that were typed in a word processor come escaped. No byte changes its place.
    let text = &text.replace(r"\$\$", " $$ ").replace(r"\$", " $");
    let has_marks = ["$", r"\(", r"\[", r"\begin{", "```calc", "```math"]
        .iter()
        .any(|mark| text.contains(mark));
    let page = Page { text, macros: Macros::of(text), has_marks };
    let body = text.find(r"\begin{document}");
    let (mut blocks, mut at) = (Vec::new(), body.unwrap_or(0));
    while at < text.len() {
        let mut line = text[at..].split('\n').next().unwrap_or_default();
        let (bare, mut next) = (line.trim_start(), at + line.len() + 1);
        if body.is_some() {
            let comment = line.match_indices('%').find(|(at, _)| !line[..*at].ends_with('\\'));
            line = &line[..comment.map_or(line.len(), |(at, _)| at)];
        }
        let (mut end, indent) = (at + line.len(), at + line.len() - line.trim_start().len());
        let display = display(line).map(|(start, open, close)| (at + start, open, close));
        let skip_to = |from: usize, end: &str| {
            let found = text[from..].find(end);
            found.map_or((text.len(), text.len()), |found| (from + found, from + found + end.len()))
        };
        if let Some((start, open, close)) = display
            .as_ref()
            .filter(|(start, ..)| text[at..*start].trim_matches([' ', '>', '\t']).is_empty())
        {
            (end, next) = skip_to(start + open.len(), close);
            let after = text[next..].trim_start_matches([' ', ',', '，']);
            let is_in_sentence = next <= at + line.len()
                && after.starts_with(char::is_alphabetic)
                && text[..*start].trim_end_matches([' ', ',', '，']).ends_with(char::is_alphabetic);
            let doubt = is_in_sentence.then_some(Doubt::InSentence);
            blocks.push(Block::Display(page.rows(
                start + open.len()..end,
                *open == "```calc",
                doubt,
            )));
        } else if bare.starts_with("```") || bare.starts_with("<!--") {
            next = skip_to(indent + 3, if bare.starts_with('<') { "-->" } else { "```" }).1;
        } else if let Some((level, marks)) = heading(line.trim_start()) {
            blocks.push(Block::Heading(level, indent + marks..end));
        } else {
            if let Some((start, ..)) = display {
                (end, next) = (start, start);
            }
            let underline = text
                .get(next..)
                .and_then(|rest| rest.split('\n').next())
                .unwrap_or_default()
                .trim();
            let is_ruled =
                |rule: &u8| underline.len() > 2 && underline.bytes().all(|byte| byte == *rule);
            let level = b"=-".iter().position(is_ruled);
            blocks.push(
                match level.filter(|_| !bare.is_empty() && prose::opening(bare).is_none()) {
                    Some(level) => {
                        next = skip_to(next, "\n").1;
                        Block::Heading(level + 1, at..end)
                    }
                    None => Block::Prose(page.paragraph(at..end)),
                },
            );
        }
        at = next;
    }
    blocks
}
