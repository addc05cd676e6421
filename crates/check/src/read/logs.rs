//! Working in logarithms, as the working that it stands for: a sum of logs is a product.

use std::sync::LazyLock;

use bayeswork_core::number::{Decimal, whole};
use bayeswork_core::{Rational, real};
use bayeswork_notation::Span;
use bayeswork_notation::working::{Chain, Expr, Form, Line, Link, Piece};

use crate::budget::Budget;
use crate::known::Known;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    E,
    Ten,
    Two,
}

impl Base {
    pub const ALL: [Self; 3] = [Self::E, Self::Ten, Self::Two];

    /// The name of its logarithm in a formula.
    pub fn log(self) -> &'static str {
        ["ln", "lg", "log2"][self as usize]
    }

    /// The name of the inverse. The first is not `exp`, which marks a density.
    pub fn power(self) -> &'static str {
        ["e^", "10^", "2^"][self as usize]
    }

    pub fn ln(self) -> Option<Rational> {
        static LOGS: LazyLock<[Option<Rational>; 3]> =
            LazyLock::new(|| [Some(whole(1)), real::ln(&whole(10)), real::ln(&whole(2))]);
        LOGS[self as usize].clone()
    }
}

/// The chains that were in logarithms, and whether any left its base unsaid.
#[derive(Default)]
pub struct Logs {
    pub chains: Vec<(Span, Base)>,
    pub is_guessed: bool,
    budget: Budget,
}

fn is_log(name: &str) -> bool {
    name.starts_with('l')
}

fn mentions_logs(text: &str) -> bool {
    text.contains("对数")
        || text.split(|c: char| !c.is_ascii_alphabetic()).any(|word| {
            ["log", "logs", "ln", "lg", "logarithm", "logarithms"].contains(&&*word.to_lowercase())
        })
}

/// The logarithm that is a term of this, if one is.
fn log_in(expr: &Expr) -> Option<&'static str> {
    match &expr.form {
        Form::Function(name, _) => Some(*name).filter(|name| is_log(name)),
        Form::Sum(_) | Form::Product(_) | Form::Negative(_) | Form::Power(..) => {
            expr.children().into_iter().find_map(log_in)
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
pub fn without_logs(lines: &mut [Line], guess: Base) -> Logs {
    let (mut logs, mut is_topic, mut heads) = (Logs::default(), false, Vec::new());
    for line in lines {
        let says: Vec<_> = line.cells.iter().map(|cell| mentions_logs(&cell.text)).collect();
        is_topic = says.contains(&true) || is_topic && line.heading.is_none();
        heads.resize(if says.len() > 1 { says.len() } else { 0 }, false);
        heads.iter_mut().zip(&says).for_each(|(head, says)| *head |= says);
        for (column, cell) in line.cells.iter_mut().enumerate() {
            let is_expected = heads.get(column).map_or(is_topic, |&head| head || says[0]);
            for piece in &mut cell.pieces {
                if let Piece::Chain(chain) = piece
                    && chain.statistic().is_none()
                {
                    rewrite(chain, is_expected, guess, &mut logs);
                }
            }
        }
    }
    logs
}

fn rewrite(chain: &mut Chain, is_expected: bool, guess: Base, logs: &mut Logs) {
    let names: Vec<_> = chain.links.iter().filter_map(|link| log_in(&link.expr)).collect();
    if names.is_empty() && !(is_expected && ends_below_zero(chain, &mut logs.budget)) {
        return;
    }
    let named = Base::ALL.into_iter().find(|base| names.contains(&base.log()));
    let base = named.unwrap_or(guess);
    logs.is_guessed |= named.is_none();
    logs.chains.push((chain.span.clone(), base));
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
