//! Each misconception is a wrong rule. It is run through `core`, and named if it gives what was written.

use bayeswork_core::number::whole;
use bayeswork_core::{Estimate, Rational, formula};
use bayeswork_problem::Misconception::{self, *};
use bayeswork_problem::{Part, Quantity};
use num_traits::Zero;

/// What each wrong rule makes of a quantity, where that is not its true value.
pub fn wrong_values(part: &Part, quantity: Quantity) -> Vec<(Misconception, Rational)> {
    let mut values = match part.estimate(quantity) {
        Some(estimate) => {
            let rules = estimates(part, quantity, &estimate).into_iter();
            // As counted, so that 4/8 can be told from 3/6.
            let counted = rules
                .map(|(cause, estimate)| (cause, estimate.counted()))
                .filter(|(_, (_, total))| !total.is_zero());
            counted
                .map(|(cause, (count, total))| (cause, Rational::new_raw(count, total)))
                .collect()
        }
        None => results(part, quantity),
    };
    let truth = part.value(quantity);
    values.retain(|(_, value)| Some(value) != truth.as_ref());
    values
}

fn estimates(part: &Part, quantity: Quantity, right: &Estimate) -> Vec<(Misconception, Estimate)> {
    let (count, total, outcomes, lambda) =
        (right.count(), right.total(), right.outcomes(), right.lambda());
    let (zero, one, classes) = (whole(0), whole(1), part.classes().len());
    let mut rules = Vec::new();
    let mut add = |cause, count, total, outcomes, lambda: &Rational| {
        rules.push((cause, Estimate::new(count, total, outcomes, lambda.clone())))
    };
    let is_prior = matches!(quantity, Quantity::Prior(_));
    let mut sizes: Vec<_> = part
        .features
        .iter()
        .map(|&j| part.data.features[j].counts.len())
        .chain([0, 1, classes])
        .collect();
    sizes.sort_unstable();
    sizes.dedup();
    if !lambda.is_zero() {
        add(NoSmoothing, count, total, outcomes, &zero);
        sizes.iter().for_each(|&size| add(SmoothingDenominator, count, total, size, lambda));
    } else if !is_prior || part.lambda.is_zero() {
        [outcomes, classes, 1]
            .into_iter()
            .for_each(|size| add(UnwantedSmoothing, count, total, size, &one));
    }
    if is_prior && !part.lambda.is_zero() {
        [&zero, &part.lambda]
            .into_iter()
            .for_each(|lambda| add(PriorSmoothing, count, total, outcomes, lambda));
    }
    let others = part.classes().take(20).filter(|&other| Some(other) != quantity.class());
    for other in others.filter_map(|other| part.estimate(quantity.for_class(other))) {
        for (count, total) in
            [(other.count(), total), (count, other.total()), (other.count(), other.total())]
        {
            add(OtherClass, count, total, outcomes, lambda);
        }
    }
    if let Quantity::Conditional { feature, value, .. } = quantity {
        let with_value =
            part.data.features[feature].counts[value].iter().map(|count| count.samples).sum();
        for lambda in [lambda, &zero] {
            for samples in [part.data.samples(), part.data.samples() - part.data.missing(feature)] {
                add(JointForConditional, count, samples, outcomes, lambda);
            }
            [classes, outcomes]
                .into_iter()
                .for_each(|size| add(ReversedConditional, count, with_value, size, lambda));
        }
    }
    for (more, among) in [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1)] {
        if let (Some(count), Some(total)) =
            (count.checked_add_signed(more), total.checked_add_signed(among))
        {
            add(Miscount, count, total, outcomes, lambda);
        }
    }
    rules
}

/// Wrong rules for the later steps, on the true estimates or under other smoothing.
fn results(part: &Part, quantity: Quantity) -> Vec<(Misconception, Rational)> {
    let (zero, one) = (whole(0), whole(1));
    let smoothings = match (part.lambda.is_zero(), part.prior_lambda.is_zero()) {
        (true, _) => [(UnwantedSmoothing, &one, &one), (UnwantedSmoothing, &one, &zero)],
        (false, true) => {
            [(NoSmoothing, &zero, &zero), (PriorSmoothing, &part.lambda, &part.lambda)]
        }
        (false, false) => [(NoSmoothing, &zero, &zero), (PriorSmoothing, &part.lambda, &zero)],
    };
    let mut values: Vec<_> = smoothings
        .into_iter()
        .filter_map(|(cause, lambda, prior_lambda)| {
            Some((cause, quantity.in_result(&part.classify_with(lambda, prior_lambda)?)?))
        })
        .collect();
    let likelihood = |class| part.value(Quantity::Likelihood(class));
    match quantity {
        Quantity::Evidence => {
            values.extend(marginals(part).into_iter().map(|value| (EvidenceFromMarginals, value)))
        }
        Quantity::Posterior(class) => {
            let score = part.value(Quantity::Score(class)).unwrap_or_default();
            values.extend(marginals(part).iter().filter_map(|evidence| {
                Some((EvidenceFromMarginals, formula::posterior(&score, evidence)?))
            }));
            let total = formula::sum(&part.classes().filter_map(likelihood).collect::<Vec<_>>());
            values.extend(
                likelihood(class)
                    .and_then(|own| formula::posterior(&own, &total))
                    .map(|value| (PriorOmitted, value)),
            );
        }
        _ => {}
    }
    values
}

/// Wrong ways to combine a score's factors, the prior first if there is one.
pub fn wrong_products(factors: &[Rational], has_prior: bool) -> Vec<(Misconception, Rational)> {
    let without = |left_out: usize| {
        formula::product(
            factors
                .iter()
                .enumerate()
                .filter(|(index, _)| *index != left_out)
                .map(|(_, factor)| factor),
        )
    };
    let omissions = (0..factors.len().min(50)).map(|index| {
        (if has_prior && index == 0 { PriorOmitted } else { FactorOmitted }, without(index))
    });
    let mut values: Vec<_> = omissions.chain([(SumForProduct, formula::sum(factors))]).collect();
    if let (true, [prior, conditionals @ ..]) = (has_prior, factors) {
        values.push((SumForProduct, formula::product([prior, &formula::sum(conditionals)])));
    }
    values
}

/// P(a) for one value, in each way that a writer might count it.
pub fn marginal(part: &Part, feature: usize, value: usize) -> Vec<Rational> {
    let counts = &part.data.features[feature].counts;
    let count = counts[value].iter().map(|count| count.samples).sum();
    let (all, present) = (part.data.samples(), part.data.samples() - part.data.missing(feature));
    let ways = [(present, whole(0)), (all, whole(0)), (present, part.lambda.clone())];
    ways.into_iter()
        .map(|(total, lambda)| {
            Estimate::new(count, total, counts.len(), lambda).value().unwrap_or_default()
        })
        .collect()
}

/// ∏_j P(x^(j)), in each of those ways.
pub fn marginals(part: &Part) -> Vec<Rational> {
    let each: Vec<_> =
        part.given().map(|(feature, value)| marginal(part, feature, value)).collect();
    (0..3).map(|way| formula::product(each.iter().map(|ways| &ways[way]))).collect()
}
