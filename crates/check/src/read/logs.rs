//! Working in logarithms, as the working that it stands for: a sum of logs is a product.

use std::borrow::Cow;

use bayeswork_core::number::Decimal;
use bayeswork_notation::Span;
use bayeswork_notation::lexicon::Cue;
use bayeswork_notation::working::{Chain, Expr, Form, Line, Link, Piece};

use super::base::Base;
use crate::budget::Budget;
use crate::known::Known;

/// The chains that were in logarithms, and whether any left its base unsaid.
#[derive(Default)]
pub struct Logs {
    chains: Vec<(Span, Base)>,
    pub is_guessed: bool,
    budget: Budget,
}

impl Logs {
    pub fn base_of(&self, claim: &Span) -> Option<Base> {
        let at = self.chains.partition_point(|(span, _)| span.end < claim.end);
        self.chains.get(at).filter(|(span, _)| span.start < claim.end).map(|(_, base)| *base)
    }
}

fn is_log(name: &str) -> bool {
    name.starts_with('l')
}

/// The logarithm that is a term of this, if one is.
fn log_in(expr: &Expr) -> Option<&'static str> {
    match &expr.form {
        Form::Function(name, _) => Some(*name).filter(|name| is_log(name)),
        Form::Sum(_) | Form::Product(_) | Form::Negative(_) | Form::Power(..) => {
            expr.operands().find_map(log_in)
        }
        _ => None,
    }
}

fn ends_below_zero(chain: &Chain, budget: &mut Budget) -> bool {
    let has_minus = |link: &&Link| link.expr.any(&|form| matches!(form, Form::Negative(_)));
    let last = chain.links.last().filter(|link| has_minus(link) && budget.afford(chain));
    last.and_then(|link| Known::arithmetic(&link.expr))
        .is_some_and(|known| known.exact.is_negative())
}

/// Rewrites each chain of logarithms, taking a bare `log` to have this base.
pub fn without_logs(lines: &[Line], guess: Base) -> (Cow<'_, [Line]>, Logs) {
    let (mut logs, mut is_topic, mut heads) = (Logs::default(), false, Vec::new());
    // Every logarithm is negative, or is named.
    let may_have_logs = |chain: &Chain| {
        chain.links.iter().any(|link| {
            link.expr.any(&|form| matches!(form, Form::Negative(_) | Form::Function(..)))
        })
    };
    if !lines.iter().flat_map(|line| &line.cells).flat_map(|cell| cell.chains()).any(may_have_logs)
    {
        return (lines.into(), logs);
    }
    let mut lines = lines.to_vec();
    for line in &mut lines {
        let says: Vec<_> = line.cells.iter().map(|cell| Cue::Log.is_in(&cell.text)).collect();
        is_topic = says.contains(&true) || is_topic && line.heading.is_none();
        heads.resize(if says.len() > 1 { says.len() } else { 0 }, false);
        heads.iter_mut().zip(&says).for_each(|(head, says)| *head |= says);
        let cells = line.cells.iter_mut().enumerate().map(|(column, cell)| {
            (cell, heads.get(column).map_or(is_topic, |&head| head || says[0]))
        });
        for (cell, is_expected) in cells.chain(line.columns.iter_mut().map(|cell| (cell, is_topic)))
        {
            for piece in &mut cell.pieces {
                if let Piece::Chain(chain) = piece
                    && chain.statistic().is_none()
                {
                    rewrite(chain, is_expected, guess, &mut logs);
                }
            }
        }
    }
    logs.chains.sort_by_key(|(span, _)| span.end);
    (lines.into(), logs)
}

/// Whether each term is minus a logarithm, as in a cost that is to be least.
fn is_cost(expr: &Expr) -> bool {
    match &expr.form {
        Form::Sum(terms) => terms.iter().all(is_cost),
        Form::Negative(log) => log_in(log).is_some(),
        _ => false,
    }
}

fn negated(expr: &Expr) -> Expr {
    let form = match &expr.form {
        Form::Negative(inner) => inner.form.clone(),
        Form::Sum(terms) => Form::Sum(terms.iter().map(negated).collect()),
        // The cost's name is not that of the score.
        Form::Name(_) => Form::Opaque,
        _ => Form::Negative(expr.clone().into()),
    };
    Expr { form, span: expr.span.clone() }
}

fn rewrite(chain: &mut Chain, is_expected: bool, guess: Base, logs: &mut Logs) {
    let names: Vec<_> = chain.links.iter().filter_map(|link| log_in(&link.expr)).collect();
    if names.is_empty() && !(is_expected && ends_below_zero(chain, &mut logs.budget)) {
        return;
    }
    let named = Base::all().find(|base| names.contains(&base.log()));
    let base = named.unwrap_or(guess);
    logs.is_guessed |= named.is_none();
    logs.chains.push((chain.span.clone(), base));
    if chain.links.iter().any(|link| is_cost(&link.expr)) {
        chain.links.iter_mut().for_each(|link| link.expr = negated(&link.expr));
        chain.links[0].relation = None;
    }
    for link in &mut chain.links {
        name_base(&mut link.expr, base);
        link.expr = raised(&link.expr, base);
    }
}

fn name_base(expr: &mut Expr, base: Base) {
    match &mut expr.form {
        Form::Function(name, inner) if *name == "log" => {
            *name = base.log();
            name_base(inner, base);
        }
        Form::Function(_, inner) | Form::Negative(inner) => name_base(inner, base),
        Form::Fraction(a, b) | Form::Power(a, b) => {
            [a, b].into_iter().for_each(|side| name_base(side, base))
        }
        Form::Product(items) | Form::Sum(items) => {
            items.iter_mut().for_each(|item| name_base(item, base))
        }
        _ => {}
    }
}

/// The base to this power.
fn raised(expr: &Expr, base: Base) -> Expr {
    let with = |form| Expr { form, span: expr.span.clone() };
    let is_times = |factor: &Expr| factor.is_integer() && !factor.is(0);
    with(match &expr.form {
        Form::Function(name, inner) if is_log(name) => inner.form.clone(),
        Form::Sum(terms) => Form::Product(terms.iter().map(|term| raised(term, base)).collect()),
        // log(a)^3 means the log of the power.
        Form::Power(log, times) if log_in(log).is_some() => {
            Form::Power(raised(log, base).into(), times.clone())
        }
        Form::Product(factors)
            if let [times, term] = &factors[..]
                && is_times(times) =>
        {
            Form::Power(raised(term, base).into(), times.clone().into())
        }
        Form::Product(factors)
            if let [term, times] = &factors[..]
                && is_times(times) =>
        {
            Form::Power(raised(term, base).into(), times.clone().into())
        }
        Form::Negative(inner) if inner.has_probability() => Form::Fraction(
            with(Form::Number(Decimal::new(1.into(), 0))).into(),
            raised(inner, base).into(),
        ),
        Form::Negative(inner)
            if let Form::Product(factors) = &inner.form
                && let [times, term] = &factors[..]
                && is_times(times)
                && term.number().is_some() =>
        {
            Form::Power(
                raised(&with(Form::Negative(term.clone().into())), base).into(),
                times.clone().into(),
            )
        }
        _ if !expr.has_number() => expr.form.clone(),
        _ => Form::Function(base.power(), expr.clone().into()),
    })
}
