//! A display, cut into chains.

use super::formula::{Formula, Page};
use super::notes;
use super::parser::relation_of;
use super::remarks::{self, Remarked, Side};
use super::row::{Doubt, Row};
use crate::Span;
use crate::token::{Kind, Token};

fn runs_on(tokens: &[Token]) -> bool {
    let is_whole = |line: &[Token]| {
        let (sides, relations) = Formula(line.to_vec()).trimmed().chain();
        !relations.is_empty() && sides.last().is_some_and(|side| !side.is_empty())
    };
    tokens.split(|token| token.kind == Kind::Row).any(|row| {
        let lines: Vec<_> = row
            .split(|token| token.kind == Kind::Newline)
            .filter(|line| !line.is_empty())
            .collect();
        lines.windows(2).any(|pair| {
            let is_joined = pair[0][pair[0].len() - 1].is_any(",;+-×⇒⇔")
                || pair[1][0].is_any("+-×≈∝⇒⇔")
                || relation_of(&pair[1][0]).is_some();
            !is_joined && pair.iter().all(|line| is_whole(line))
        })
    })
}

/// Whether a line goes on with the chain before it.
fn continues(last: &[Token], line: &[Token]) -> bool {
    let is_open = last.iter().map(Token::nesting).sum::<isize>() > 0
        || last.last().is_some_and(|end| relation_of(end).is_some() || end.is_any("+-×⇒"));
    let first = &line[0];
    relation_of(first).is_some()
        || first.is_any("≈∝+×")
        || is_open
        || first.is('-') && Formula(line.to_vec()).chain().1.is_empty()
}

/// A single arrow before or between equations is ⇒.
fn with_arrows(mut tokens: Vec<Token>) -> Vec<Token> {
    let (mut depth, mut is_after_relation) = (0, false);
    let last_relation = tokens.iter().rposition(|token| token.is('='));
    for (at, token) in tokens.iter_mut().enumerate() {
        depth += token.nesting();
        is_after_relation |= depth == 0 && token.is('=');
        if depth == 0 && token.is('→') && (at == 0 || is_after_relation) && Some(at) < last_relation
        {
            token.kind = Kind::Sign('⇒');
        }
    }
    tokens
}

/// Without braces around the whole.
fn ungrouped(mut tokens: Vec<Token>) -> Vec<Token> {
    let is_content = |token: &Token| token.kind != Kind::Newline;
    if let (Some(first), Some(last)) =
        (tokens.iter().position(is_content), tokens.iter().rposition(is_content))
        && tokens[first].kind == Kind::Open
    {
        let mut depth = 0;
        let end = tokens.iter().skip(first).position(|token| {
            depth += token.nesting();
            depth == 0
        });
        if end == Some(last - first) {
            tokens.truncate(last);
            tokens.remove(first);
        }
    }
    tokens
}

fn is_closed(tokens: &[Token]) -> bool {
    tokens.iter().map(Token::nesting).sum::<isize>() == 0
}

/// A chain with a bracket that has no partner, cut where its rows began, so that only one of them is lost.
fn around_unclosed(chain: Remarked) -> Vec<Remarked> {
    let mut cuts = chain
        .rows
        .iter()
        .copied()
        .filter(|&at| !is_closed(&chain.tokens) && relation_of(&chain.tokens[at]).is_some())
        .collect::<Vec<_>>();
    cuts.push(chain.tokens.len());
    let starts = [0].into_iter().chain(cuts.clone());
    starts
        .zip(cuts)
        .map(|(start, end)| Remarked {
            tokens: chain.tokens[start..end].to_vec(),
            rows: Vec::new(),
            ..chain
        })
        .collect()
}

impl Page<'_> {
    pub(super) fn rows(&self, span: Span, is_calc: bool, doubt: Option<Doubt>) -> Vec<Row> {
        let tokens = ungrouped(self.tokens(span, is_calc));
        let doubt = doubt.or((!is_calc && runs_on(&tokens)).then_some(Doubt::RunsOn));
        let mut chains: Vec<Remarked> = Vec::new();
        for line in
            tokens.split(|token| token.kind == Kind::Row || is_calc && token.kind == Kind::Newline)
        {
            let line = ungrouped(
                line.iter().filter(|token| token.kind != Kind::Newline).cloned().collect(),
            );
            for mut piece in remarks::cut(line) {
                piece.tokens = Formula(with_arrows(piece.tokens)).trimmed().0;
                // A chain goes on past the reason that is given beside one of its rows.
                match chains
                    .iter_mut()
                    .rfind(|own| own.side.is_none())
                    .filter(|_| piece.side.is_none())
                {
                    Some(last) if piece.tokens.is_empty() && !piece.is_constraint => {
                        last.is_conditional |= piece.is_conditional
                    }
                    Some(last)
                        if last.tokens.is_empty()
                            || !piece.tokens.is_empty()
                                && continues(&last.tokens, &piece.tokens) =>
                    {
                        last.rows.extend((!last.tokens.is_empty()).then_some(last.tokens.len()));
                        last.tokens.extend(piece.tokens);
                        last.is_conditional |= piece.is_conditional;
                    }
                    // What a letter stands for is needed before the chain that uses it.
                    _ if piece.side == Some(Side::Meaning) => chains.insert(
                        chains.iter().rposition(|own| own.side.is_none()).unwrap_or(0),
                        piece,
                    ),
                    _ => chains.push(piece),
                }
            }
        }
        let mut rows = Vec::new();
        for Remarked { mut tokens, is_constraint, is_conditional, side, .. } in
            chains.into_iter().flat_map(around_unclosed)
        {
            if notes::is_narrowed(&tokens) || notes::ends_in_condition(&tokens) {
                tokens = notes::narrowed(tokens);
            }
            let doubt = doubt.or((is_conditional || side.is_some()).then_some(Doubt::Remark));
            for (outer, part) in Formula(tokens).split("⇔").into_iter().enumerate() {
                for (inner, part) in part.split("⇒").into_iter().enumerate() {
                    let (follows, is_equivalent) = (outer + inner > 0, outer > 0 && inner == 0);
                    let formulas =
                        part.split(",;").into_iter().filter(|formula| !formula.is_empty());
                    rows.extend(formulas.map(|formula| Row {
                        follows,
                        is_equivalent,
                        is_constraint,
                        is_meaning: side == Some(Side::Meaning),
                        doubt,
                        formula,
                    }));
                }
            }
        }
        super::systems::generalised(rows)
    }
}
