//! A system of equations that is written as its first row, dots, and its last.

use super::formula::Formula;
use super::row::Row;
use crate::token::{Kind, Token};

/// The index that runs up to each size.
const INDICES: [(&str, &str); 6] =
    [("K", "k"), ("C", "k"), ("N", "i"), ("m", "i"), ("n", "j"), ("d", "j")];

fn is_dots(row: &Row) -> bool {
    row.formula.0.iter().all(|token| token.is_any("…⋮") || token.is_command("vdots"))
}

/// The index of the size that stands first here, and how many tokens that size has.
fn index_of(tokens: &[Token]) -> Option<(&'static str, usize)> {
    match tokens {
        [open, inner @ ..] if open.kind == Kind::Open => index_of(inner)
            .filter(|(_, length)| inner.get(*length).is_some_and(|own| own.kind == Kind::Close))
            .map(|(index, length)| (index, length + 2)),
        [size, mark, feature, ..]
            if size.word() == Some("S") && mark.is('_') && feature.word() == Some("j") =>
        {
            Some(("l", 3))
        }
        _ => INDICES
            .iter()
            .find(|(size, _)| tokens.first().and_then(Token::word) == Some(size))
            .map(|(_, index)| (*index, 1)),
    }
}

/// The last row with an index wherever the other has this number, if they differ in nothing else.
fn general(row: &Formula, number: usize, last: &Formula) -> Option<Vec<Token>> {
    let (mut rest, mut tokens, mut indices) = (&last.0[..], Vec::new(), Vec::new());
    for token in &row.0 {
        let own = rest.first()?;
        let (kind, length) = match index_of(rest) {
            _ if own.kind == token.kind => (own.kind.clone(), 1),
            Some((index, length)) if token.kind == Kind::Number(number.to_string()) => {
                indices.push(index);
                (Kind::Word(index.into()), length)
            }
            _ => return None,
        };
        tokens.push(Token { kind, span: own.span.start..rest[length - 1].span.end, ..own.clone() });
        rest = &rest[length..];
    }
    indices.dedup();
    let is_new = |index: &str| last.0.iter().all(|token| token.word() != Some(index));
    (rest.is_empty() && matches!(indices[..], [index] if is_new(index))).then_some(tokens)
}

/// Makes each such system one row, which holds for every index.
pub(super) fn generalised(mut rows: Vec<Row>) -> Vec<Row> {
    let mut at = 1;
    while at + 1 < rows.len() {
        let last = &rows[at + 1].formula;
        let found = (1..=at.min(3)).filter(|_| is_dots(&rows[at])).find_map(|count| {
            let each = rows[at - count..at]
                .iter()
                .zip(1..)
                .map(|(row, number)| general(&row.formula, number, last));
            let all: Vec<_> = each.collect::<Option<_>>()?;
            let is_like = |other: &Vec<Token>| {
                other.iter().map(|own| &own.kind).eq(all[0].iter().map(|own| &own.kind))
            };
            all.iter().all(is_like).then(|| (at - count, all[0].clone()))
        });
        if let Some((first, tokens)) = found {
            rows[first].formula = Formula(tokens);
            rows.drain(first + 1..at + 2);
            at = first;
        }
        at += 1;
    }
    rows
}
