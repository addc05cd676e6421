//! What the kernel's terms mean, written out from their definitions.

use std::cell::Cell;

use bayeswork_core::Rational;
use bayeswork_core::number::whole;
use bayeswork_kernel::{Fact, Term, Variable};

use crate::refute::{Evaluator, Model, Value};

/// The answer at each value of the variables.
pub fn everywhere<T>(
    model: &Model,
    variables: &[Variable],
    work: &mut dyn FnMut(&mut Evaluator) -> T,
) -> Vec<T> {
    fn each<T>(
        at: &mut Evaluator,
        variables: &[Variable],
        work: &mut dyn FnMut(&mut Evaluator) -> T,
    ) -> Vec<T> {
        let [first, rest @ ..] = variables else { return vec![work(at)] };
        (0..at.size(&first.sort).unwrap())
            .flat_map(|n| at.with(first, n, |at| each(at, rest, work)))
            .collect()
    }
    each(&mut Evaluator::new(model, &Cell::new(usize::MAX)), variables, work)
}

/// `None` where a value is not exact here, as 2^(1/2) is not.
pub fn holds(fact: &Fact, model: &Model) -> Option<bool> {
    let each = everywhere(model, &fact.term.variables(), &mut |at| {
        Some(value(&fact.term, at)?.sign()?.within(fact.signs))
    });
    if each.contains(&Some(false)) {
        Some(false)
    } else {
        each.into_iter().try_fold(true, |_, holds| holds)
    }
}

pub fn value(term: &Term, at: &mut Evaluator) -> Option<Value> {
    extended(term, at).map(|(finite, _)| finite)
}

/// A value and a multiple of ln 0.
type Extended = (Value, Value);

fn extended(term: &Term, at: &mut Evaluator) -> Option<Extended> {
    let number = |term: &Term, at: &mut Evaluator| value(term, at)?.rational();
    let parts = |at: &mut Evaluator| -> Option<Vec<Extended>> {
        match term.open(at.bound.iter().map(|(id, _)| *id).max().unwrap_or(0)) {
            Some((variable, body)) => (0..at.size(&variable.sort).ok()?)
                .map(|n| at.with(&variable, n, |at| extended(&body, at)))
                .collect(),
            None => term.children().map(|child| extended(child, at)).collect(),
        }
    };
    let plain: Rational = match term {
        Term::Number(number) => number.clone(),
        Term::Size(sort) => whole(at.size(sort).ok()?),
        Term::Symbol(name, indices) => {
            let places =
                indices.iter().map(|index| at.index(index).ok()).collect::<Option<Vec<_>>>()?;
            at.model.entry(
                &crate::tree::Entry { family: name.clone(), indices: indices.to_vec() },
                places.into(),
            )
        }
        Term::Joint(input, class) => {
            whole(at.model.joint()[at.index(input).ok()?][at.index(class).ok()?])
                / whole(at.model.total())
        }
        Term::Equal(a, b) => whole(u8::from(at.index(a).ok()? == at.index(b).ok()?)),
        Term::Add(_) | Term::Sum(..) => {
            return Some(parts(at)?.into_iter().fold(Extended::default(), |mut sum, part| {
                sum.0.add(part.0);
                sum.1.add(part.1);
                sum
            }));
        }
        Term::Multiply(_) | Term::Product(..) => {
            return Some(parts(at)?.into_iter().fold(
                (whole(1).into(), Value::default()),
                |(a, b): Extended, (c, d)| {
                    let mut infinite = a.clone().times(&d);
                    infinite.add(b.times(&c));
                    (a.clone().times(&c), infinite)
                },
            ));
        }
        Term::Inverse(inner) => {
            Some(number(inner, at)?).filter(|n| !n.is_zero()).map(|n| n.recip()).unwrap_or_default()
        }
        Term::Log(inner) | Term::Ln(inner) => {
            let size = number(inner, at)?.abs();
            let is_infinite = size.is_zero() && matches!(term, Term::Ln(_));
            return Some((
                if size.is_zero() { Value::default() } else { Value::log(&size) },
                whole(u8::from(is_infinite)).into(),
            ));
        }
        Term::Power(base, exponent) => {
            let (size, times) = (number(base, at)?.abs(), number(exponent, at)?);
            let times = times.integer::<i32>().filter(|n| n.abs() < 30)?;
            if size.is_zero() && times != 0 { size } else { size.pow(times) }
        }
        Term::Exp(exponent) => match extended(exponent, at)? {
            (finite, infinite) if infinite.is_zero() => finite.exp()?,
            _ => whole(0),
        },
        Term::Dirichlet(..) => {
            let alphas =
                parts(at)?.into_iter().map(|(alpha, _)| alpha.rational()?.integer::<i64>());
            let alphas = alphas.collect::<Option<Vec<_>>>()?;
            let gamma = |n: i64| (1..n).map(whole).product::<Rational>();
            let converges = alphas.iter().all(|&alpha| alpha > 0);
            if converges {
                alphas.iter().map(|&alpha| gamma(alpha)).product::<Rational>()
                    / gamma(alphas.iter().sum())
            } else {
                whole(0)
            }
        }
    };
    Some((plain.into(), Value::default()))
}
