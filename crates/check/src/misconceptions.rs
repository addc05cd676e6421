//! Each misconception is a wrong rule. It is run through `core`, and named if it gives what was written.

use bayeswork_core::number::whole;
use bayeswork_core::{Estimate, Rational, formula, gaussian, real};
use bayeswork_problem::Misconception::{self, *};
use bayeswork_problem::{Kind, Method, Moment, PRESENT, Part, Quantity, TextModel};

/// What each wrong rule makes of a quantity, where that is not its true value.
pub fn wrong_values(part: &Part, quantity: Quantity) -> Vec<(Misconception, Rational)> {
    let (mut values, truth) = (rule_values(part, quantity), part.value(quantity));
    values.retain(|(_, value)| Some(value) != truth.as_ref());
    values
}

/// The same for a writer whose earlier steps are right, with the values that happen to be true.
pub fn mistaken_values(part: &Part, quantity: Quantity) -> Vec<(Misconception, Rational)> {
    let mut values = rule_values(part, quantity);
    if let Quantity::Score(_) | Quantity::Likelihood(_) = quantity {
        let factors: Option<Vec<_>> =
            part.factors(quantity).into_iter().map(|factor| part.value(factor)).collect();
        values.extend(
            factors
                .filter(|factors| factors.len() > 1)
                .iter()
                .flat_map(|factors| wrong_products(part, quantity, factors)),
        );
    }
    // One count off is a slip, not a rule.
    values.retain(|(cause, _)| {
        *cause != Miscount && (*cause != UnknownWordKept || unknown_words(part).0 > 0)
    });
    values
}

fn rule_values(part: &Part, quantity: Quantity) -> Vec<(Misconception, Rational)> {
    match part.estimate(quantity) {
        Some(estimate) => {
            let rules = estimates(part, quantity, &estimate).into_iter();
            rules.filter_map(|(cause, estimate)| Some((cause, estimate.value()?))).collect()
        }
        None if quantity.is_estimate() => uncounted(part, quantity),
        None => results(part, quantity),
    }
}

/// What each wrong rule counts for a prior or a conditional.
pub fn estimates(
    part: &Part,
    quantity: Quantity,
    right: &Estimate,
) -> Vec<(Misconception, Estimate)> {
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
        .take(200)
        .map(|&j| part.data.features[j].counts.len())
        .chain([0, 1, classes])
        .collect();
    sizes.sort_unstable();
    sizes.dedup();
    if !lambda.is_zero() {
        add(NoSmoothing, count, total, outcomes, &zero);
        sizes.iter().for_each(|&size| add(SmoothingDenominator, count, total, size, lambda));
        if let Some(m) = &part.method.m {
            // The wrong p, or m added whole.
            sizes.iter().filter(|&&size| size > 0).for_each(|&size| {
                add(SmoothingDenominator, count, total, size, &(m / whole(size)))
            });
        }
    } else if !is_prior || !part.method.is_smoothed() {
        [outcomes, classes, 1]
            .into_iter()
            .for_each(|size| add(UnwantedSmoothing, count, total, size, &one));
    }
    if is_prior && part.method.is_smoothed() {
        let spread = part
            .method
            .m
            .as_ref()
            .map_or_else(|| part.method.lambda.clone(), |m| m / whole(classes));
        [&zero, &spread]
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
    if let (Some(corpus), Quantity::Conditional { feature, value, class }) =
        (&part.data.corpus, quantity)
    {
        let word = match part.data.features[feature].kind {
            Kind::Tokens => Some(value),
            Kind::Word(word) => Some(word).filter(|_| value == PRESENT),
            _ => None,
        };
        if let Some((tokens, documents)) = word.map(|word| corpus.counts(word, class)) {
            let ((all_tokens, _), size, words) =
                (corpus.totals(class), part.data.class_counts[class].samples, corpus.words.len());
            let (cause, other) = if corpus.model == TextModel::Multinomial {
                (DocumentsForTokens, (documents, size, 2))
            } else {
                (TokensForDocuments, (tokens, all_tokens, words))
            };
            for (count, total, outcomes) in [
                (other.0, total, outcomes),
                (count, other.1, outcomes),
                (other.0, other.1, outcomes),
                other,
            ] {
                add(cause, count, total, outcomes, lambda);
            }
            // The whole vocabulary, or only the class's own words.
            let own = (0..words).filter(|&word| corpus.counts(word, class).0 > 0).count();
            [words, own]
                .into_iter()
                .for_each(|size| add(SmoothingDenominator, count, total, size, lambda));
            add(
                UnknownWordKept,
                count,
                total,
                outcomes + if outcomes == words { unknown_words(part).1 } else { 0 },
                lambda,
            );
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

/// How many tokens of the query are unknown, and how many different words those are.
fn unknown_words(part: &Part) -> (usize, usize) {
    let unknown = part.query.iter().flat_map(|x| &x.unknown);
    (unknown.clone().count(), unknown.collect::<std::collections::HashSet<_>>().len())
}

/// Wrong rules for a moment, a density, or a probability that the exercise states.
fn uncounted(part: &Part, quantity: Quantity) -> Vec<(Misconception, Rational)> {
    let others = part
        .classes()
        .take(20)
        .filter_map(|other| Some((OtherClass, part.value(quantity.for_class(other))?)));
    let measured = || {
        let (Quantity::Moment(_, feature, class) | Quantity::Conditional { feature, class, .. }) =
            quantity
        else {
            return None;
        };
        let moments = &part.sample(feature, class)?.moments;
        let (variance, other) = (
            moments.variance(part.method.variance)?,
            moments.variance(part.method.variance.other())?,
        );
        let (mean, deviation) = (moments.mean()?, real::sqrt(&variance)?);
        Some(match quantity {
            Quantity::Moment(Moment::Variance, ..) => {
                vec![(VarianceConvention, other), (DeviationForVariance, deviation)]
            }
            Quantity::Moment(Moment::Deviation, ..) => {
                vec![(VarianceConvention, real::sqrt(&other)?), (DeviationForVariance, variance)]
            }
            Quantity::Conditional { value, .. } => {
                let x = part.measurement(feature, value)?;
                let convention = gaussian::density(&x, &mean, &other)
                    .map(|density| (VarianceConvention, density.value()));
                convention
                    .into_iter()
                    .chain(misused_spread(&x, &mean, &variance, &deviation))
                    .collect()
            }
            _ => Vec::new(),
        })
    };
    measured().into_iter().flatten().chain(others).collect()
}

/// The density with σ for σ², or σ² for σ: in the factor before the exponential, in the exponent, or in both.
pub fn misused_spread(
    x: &Rational,
    mean: &Rational,
    variance: &Rational,
    deviation: &Rational,
) -> Vec<(Misconception, Rational)> {
    let squared = variance * variance;
    let density = |x, variance| Some(gaussian::density(x, mean, variance)?.value());
    let ways = [deviation, &squared]
        .into_iter()
        .flat_map(|wrong| [(wrong, wrong), (wrong, variance), (variance, wrong)]);
    // The density at the mean is that factor alone.
    let value = |(before, within)| {
        Some(
            density(mean, before)?
                * formula::posterior(&density(x, within)?, &density(mean, within)?)?,
        )
    };
    ways.filter_map(value).map(|value| (DeviationForVariance, value)).collect()
}

/// Wrong rules for the later steps, on the true estimates or under another method.
fn results(part: &Part, quantity: Quantity) -> Vec<(Misconception, Rational)> {
    let (zero, one, method) = (whole(0), whole(1), &part.method);
    let smoothings = match (method.is_smoothed(), method.prior_lambda.is_zero()) {
        (false, _) => [(UnwantedSmoothing, &one, &one), (UnwantedSmoothing, &one, &zero)],
        (true, true) => {
            [(NoSmoothing, &zero, &zero), (PriorSmoothing, &method.lambda, &method.lambda)]
        }
        (true, false) => [(NoSmoothing, &zero, &zero), (PriorSmoothing, &method.lambda, &zero)],
    };
    let methods = smoothings
        .into_iter()
        .map(|(cause, lambda, prior_lambda)| (cause, method.smoothed(lambda, prior_lambda)));
    let convention = part.is_density(Quantity::Evidence).then(|| {
        (VarianceConvention, Method { variance: method.variance.other(), ..method.clone() })
    });
    let mut values: Vec<_> = methods
        .chain(convention)
        .filter_map(|(cause, method)| {
            Some((cause, quantity.in_result(&part.classify_with(&method)?)?.value()))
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

/// Wrong ways to combine these values of a score's or a likelihood's factors.
pub fn wrong_products(
    part: &Part,
    product: Quantity,
    factors: &[Rational],
) -> Vec<(Misconception, Rational)> {
    let (has_prior, slots) = (matches!(product, Quantity::Score(_)), part.factors(product));
    let without = |left_out: usize| {
        formula::product(
            factors
                .iter()
                .enumerate()
                .filter(|(index, _)| *index != left_out)
                .map(|(_, factor)| factor),
        )
    };
    let omissions = (0..if factors.len() > 500 { 1 } else { factors.len().min(50) }).map(|index| {
        (if has_prior && index == 0 { PriorOmitted } else { FactorOmitted }, without(index))
    });
    let mut values: Vec<_> = omissions
        .chain((factors.len() <= 500).then(|| (SumForProduct, formula::sum(factors))))
        .collect();
    let kept = |keeps: &dyn Fn(usize) -> bool| {
        formula::product(
            factors.iter().enumerate().filter(|(at, _)| keeps(*at)).map(|(_, factor)| factor),
        )
    };
    if let Some(corpus) = &part.data.corpus {
        values.push(match corpus.model {
            TextModel::Bernoulli => (AbsentWordsOmitted, kept(&|at| !part.is_absence(slots[at]))),
            _ => (DocumentsForTokens, kept(&|at| at == 0 || slots[at] != slots[at - 1])),
        });
        let ((tokens, words), all) = (unknown_words(part), kept(&|_| true));
        let known = slots.iter().rev().find_map(|&slot| part.estimate(slot).filter(|_| tokens > 0));
        let unseen = known.iter().flat_map(|known| {
            [0, words].map(|more| {
                Estimate::new(0, known.total(), known.outcomes() + more, known.lambda().clone())
            })
        });
        values.extend(unseen.filter_map(|unseen| {
            Some((UnknownWordKept, &all * unseen.value()?.pow(tokens.min(200) as i32)))
        }));
    }
    if let (true, [prior, conditionals @ ..]) = (has_prior && factors.len() <= 500, factors) {
        values.push((SumForProduct, formula::product([prior, &formula::sum(conditionals)])));
    }
    values
}

/// P(a, …, c), by the model.
pub fn joint(part: &Part, values: &[(usize, usize)], class: usize) -> Rational {
    let conditionals =
        values.iter().map(|&(feature, value)| Quantity::Conditional { feature, value, class });
    conditionals
        .chain([Quantity::Prior(class)])
        .map(|factor| part.value(factor))
        .product::<Option<_>>()
        .unwrap_or_default()
}

/// P(a, …), by the model.
pub fn by_model(part: &Part, values: &[(usize, usize)]) -> Rational {
    part.classes().map(|class| joint(part, values, class)).sum()
}

/// P(a) for one value, in each way that a writer might count it.
pub fn marginal(part: &Part, feature: usize, value: usize) -> Vec<Rational> {
    let counts = &part.data.features[feature].counts;
    // With only probabilities stated, there is nothing to count.
    if part.data.samples() == 0 {
        return vec![by_model(part, &[(feature, value)]); 3];
    }
    let count = counts[value].iter().map(|count| count.samples).sum();
    let (all, present) = (part.data.samples(), part.data.samples() - part.data.missing(feature));
    let ways = [(present, whole(0)), (all, whole(0)), (present, part.method.lambda.clone())];
    ways.into_iter()
        .map(|(total, lambda)| {
            Estimate::new(count, total, counts.len(), lambda).value().unwrap_or_default()
        })
        .collect()
}

/// ∏_j P(x^(j)), in each of those ways.
pub fn marginals(part: &Part) -> Vec<Rational> {
    if part.given().any(|(feature, _)| {
        !matches!(part.data.features[feature].kind, Kind::Categories | Kind::Stated { .. })
    }) {
        return Vec::new();
    }
    let each: Vec<_> =
        part.given().map(|(feature, value)| marginal(part, feature, value)).collect();
    (0..3).map(|way| formula::product(each.iter().map(|ways| &ways[way]))).collect()
}
