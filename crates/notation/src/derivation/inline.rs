//! A line of prose, and the formulas in it.

use super::formula::{Formula, Page};
use super::notes;
use super::prose::{self, Grant, Opening};
use super::row::Row;
use crate::Span;
use crate::lexer::{WORDS, is_han};
use crate::token::{Kind, Token};

pub struct Paragraph {
    pub span: Span,
    pub opening: Option<Opening>,
    pub inlines: Vec<Inline>,
}

pub struct Inline {
    /// With its delimiters.
    pub span: Span,
    pub formula: Formula,
    pub rows: Vec<Row>,
    pub grant: Option<Grant>,
}

/// The formulas between delimiters, each without and with them.
fn delimited(line: &str) -> Vec<(Span, Span)> {
    let (mut spans, mut at) = (Vec::new(), 0);
    let mut marks = vec![("$$", "$$"), ("$", "$"), (r"\(", r"\)")];
    loop {
        marks.retain(|(open, _)| line[at..].contains(open));
        let starts = marks
            .iter()
            .filter_map(|(open, close)| Some((at + line[at..].find(open)?, open, close)));
        let Some((start, open, close)) = starts.min_by_key(|(start, ..)| *start) else {
            return spans;
        };
        let Some(length) = line[start + open.len()..].find(close) else { return spans };
        at = start + open.len() + length + close.len();
        spans.push((start + open.len()..at - close.len(), start..at));
    }
}

/// In a text with no delimiters, the stretches between words that hold a relation.
fn undelimited(line: &str) -> Vec<(Span, Span)> {
    let is_break = |c: char| is_han(c) || "，。：；、".contains(c);
    let is_word = |piece: &str| {
        let letters = piece.trim_matches(|c| ".,:;*()".contains(c));
        let is_short_word =
            ["so", "is", "if", "of", "to", "we", "by", "as", "at", "in", "on", "it", "or", "be"];
        letters.chars().all(|c| c.is_ascii_alphabetic() || "'-.".contains(c))
            && (letters.len() > 2 && !WORDS[..8].contains(&letters)
                || is_short_word.contains(&&*letters.to_lowercase()))
    };
    let (mut spans, mut run, mut at) = (Vec::new(), None::<Span>, 0);
    for piece in line.split_inclusive(|c: char| c == ' ' || is_break(c)) {
        let own = piece.trim_end_matches(|c: char| c == ' ' || is_break(c));
        let is_marker = run.is_none()
            && own.trim_end_matches(['.', ')']).parse::<u8>().is_ok()
            && own.ends_with(['.', ')']);
        if !own.is_empty() && !is_word(own) && !is_marker {
            run = Some(run.map_or(at, |run| run.start)..at + own.len());
        }
        if is_word(own)
            || piece.ends_with(is_break)
            || own.ends_with(':') && !own.contains(['(', '{'])
            || own.ends_with('.') && !own.ends_with("..")
        {
            spans.extend(run.take());
        }
        at += piece.len();
    }
    let is_formula = |span: &Span| {
        let text = &line[span.clone()];
        text.contains(['=', '<', '>', '≤', '≥', '∝', '∈', 'Σ', '∑', '∏'])
            && text.contains(char::is_alphanumeric)
    };
    spans.into_iter().chain(run).filter(is_formula).map(|span| (span.clone(), span)).collect()
}

impl Page<'_> {
    pub(super) fn paragraph(&self, span: Span) -> Paragraph {
        let line = &self.text[span.clone()];
        let moved = |own: Span| span.start + own.start..span.start + own.end;
        let found = if self.has_marks { delimited(line) } else { undelimited(line) };
        let (inner, outer): (Vec<_>, Vec<_>) =
            found.into_iter().map(|(inner, outer)| (moved(inner), moved(outer))).unzip();
        let mut opening = prose::opening(line);
        let grants = opening.map(|_| prose::grants(self.text, span.clone(), &outer));
        let is_hedged = grants == Some(None);
        let mut grants = grants.flatten().into_iter().flatten();
        let inlines: Vec<_> = inner
            .into_iter()
            .zip(outer)
            .map(|(inner, span)| Inline {
                formula: Formula(self.tokens(inner.clone(), !self.has_marks)).trimmed(),
                rows: led_by_side(
                    &self.text[..span.start],
                    self.rows(inner, !self.has_marks, None),
                ),
                grant: grants.next().flatten(),
                span,
            })
            .collect();
        // A note in one formula may be meant for any on the line.
        if is_hedged
            || inlines.iter().any(|own| own.grant.is_some() && notes::is_narrowed(&own.formula.0))
        {
            opening = Some(Opening::Hedged);
        }
        Paragraph { span, opening, inlines }
    }
}

/// In `LHS $= …$` the formula goes on from the word, and not from the formula before it.
fn led_by_side(before: &str, mut rows: Vec<Row>) -> Vec<Row> {
    let word = before.trim_end().rsplit(|c: char| !c.is_alphabetic()).next();
    let tokens = rows.first_mut().map(|row| &mut row.formula.0);
    if let Some((side, tokens)) = word.and_then(super::atoms::side_called).zip(tokens)
        && let Some(sign) = tokens.first().filter(|sign| sign.is('='))
    {
        tokens.insert(0, Token { kind: Kind::Word(side.into()), ..sign.clone() });
    }
    rows
}
