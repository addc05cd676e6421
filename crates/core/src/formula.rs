//! The formulas of steps (2) and (3), on plain numbers.
//!
//! A model runs them on its estimates; marking runs them on a student's own values.

use crate::number::{Whole, whole};

use crate::{Decision, Estimate, Rational};

/// ∏ of the factors.
pub fn product<'a>(factors: impl IntoIterator<Item = &'a Rational>) -> Rational {
    multiplied(&factors.into_iter().collect::<Vec<_>>())
}

/// By halves, so that factors cancel while the numbers are short, and long multiplications are few.
fn multiplied(factors: &[&Rational]) -> Rational {
    match factors {
        [] => Rational::ONE,
        [only] => (*only).clone(),
        // For a long run of small factors, one gcd costs less than two at each step.
        _ if (32..=512).contains(&factors.len()) && factors.iter().all(|f| f.bits() <= 128) => {
            let terms = |term: fn(&Rational) -> Whole| factors.iter().map(move |f| term(f));
            Rational::new(
                terms(Rational::numer).product::<Whole>(),
                terms(Rational::denom).product::<Whole>(),
            )
        }
        _ => {
            let (left, right) = factors.split_at(factors.len() / 2);
            multiplied(left) * multiplied(right)
        }
    }
}

/// Σ of the terms. The evidence P(X=x) is the sum of the scores.
pub fn sum<'a>(terms: impl IntoIterator<Item = &'a Rational>) -> Rational {
    added(&terms.into_iter().collect::<Vec<_>>())
}

/// By halves, so that only the last few sums are long.
fn added(terms: &[&Rational]) -> Rational {
    match terms {
        [] => Rational::ZERO,
        [only] => (*only).clone(),
        _ => {
            let (left, right) = terms.split_at(terms.len() / 2);
            added(left) + added(right)
        }
    }
}

/// P(Y=c | X=x): a score over the evidence, unless that is 0.
pub fn posterior(score: &Rational, evidence: &Rational) -> Option<Rational> {
    (!evidence.is_zero()).then(|| score / evidence)
}

/// R(decided | x) = Σ_k L(c_k, decided) P(Y=c_k | X=x), with `loss[true class][decided]`.
pub fn risk(loss: &[Vec<Rational>], decided: usize, posteriors: &[Rational]) -> Rational {
    loss.iter().zip(posteriors).map(|(row, p)| &row[decided] * p).sum()
}

/// L(truth, decided), where every mistake costs 1.
pub fn zero_one_loss(truth: usize, decided: usize) -> Rational {
    u8::from(truth != decided).into()
}

/// The risk of a decision under 0-1 loss: 1 − its posterior.
pub fn zero_one_risk(posterior: &Rational) -> Rational {
    Rational::ONE - posterior
}

/// The classes with the greatest score.
pub fn greatest(scores: &[Rational]) -> Decision {
    match scores.iter().max() {
        Some(best) if !best.is_zero() => those_with(scores, best),
        _ => Decision::Undefined,
    }
}

/// The classes with the least risk.
pub fn least(risks: &[Rational]) -> Decision {
    let best = risks.iter().min();
    best.map_or(Decision::Undefined, |best| those_with(risks, best))
}

fn those_with(values: &[Rational], best: &Rational) -> Decision {
    Decision::among((0..values.len()).filter(|&k| values[k] == *best).collect())
}

/// The free parameters of P(X, Y) with no assumption: K ∏ S_j − 1.
pub fn joint_parameters(classes: usize, sizes: &[usize]) -> Rational {
    whole(sizes.iter().fold(Whole::from(classes), |product, &size| product * size) - 1)
}

/// The free parameters under conditional independence: (K − 1) + K Σ_j F_j.
///
/// F_j is S_j − 1 for a feature that is counted, and 2 for a normal curve.
pub fn naive_parameters(classes: usize, free: impl IntoIterator<Item = usize>) -> Rational {
    whole(Whole::from(classes) * (free.into_iter().sum::<usize>() + 1) - 1)
}

/// ∏ of the estimates, reduced only once. `None` if one is 0/0.
pub fn estimated_product(factors: impl IntoIterator<Item = Estimate>) -> Option<Rational> {
    let (counts, totals): (Vec<_>, Vec<_>) = factors.into_iter().map(|own| own.counted()).unzip();
    let below = product(&totals);
    (!below.is_zero()).then(|| product(&counts) / below)
}

/// What each count gains in the mode of the posterior, under a Dirichlet prior with this parameter.
pub fn mode_gain(lambda: &Rational) -> Rational {
    lambda - Rational::ONE
}
