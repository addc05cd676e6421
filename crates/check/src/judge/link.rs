//! Judges one formula as the value of one quantity.

use bayeswork_core::number::whole;
use bayeswork_core::{Estimate, Rational, formula};
use bayeswork_notation::working::{Expr, Form};
use bayeswork_problem::{Kind, Misconception, Quantity};

use super::Judge;
use crate::claim::{Fault, FaultKind};
use crate::known::{Known, Taint};
use crate::misconceptions::{by_model, joint, marginal, marginals, wrong_products};
use crate::miscounts::estimates;
use crate::read::Meaning;

/// What one formula amounts to.
#[derive(Clone)]
pub struct Finding {
    pub known: Known,
    pub faults: Vec<Fault>,
    /// The quantities within it, and the formula of each.
    pub inner: Vec<(Quantity, Known, Expr)>,
}

impl Finding {
    pub fn sound(known: Known) -> Self {
        Self { known, faults: Vec::new(), inner: Vec::new() }
    }

    pub fn wrong(
        quantity: Option<Quantity>,
        expr: &Expr,
        value: &Known,
        kind: FaultKind,
        causes: Vec<Misconception>,
    ) -> Self {
        Self {
            faults: vec![Fault::new(quantity, &expr.span, kind, causes)],
            ..Self::sound(Known::mistaken(value.written.clone()))
        }
    }

    /// How poor an account of the formula this is. A fault with a known cause explains more.
    pub fn cost(&self) -> usize {
        let cost = |fault: &Fault| match (
            fault.causes.is_empty(),
            fault.quantity.is_some_and(Quantity::is_estimate),
        ) {
            (false, _) => 2,
            (true, true) => 3,
            (true, false) => 5,
        };
        self.faults.iter().map(cost).sum()
    }

    /// Takes in the finding for a quantity within it, and returns that quantity's value.
    pub fn include(&mut self, quantity: Quantity, expr: &Expr, mut part: Self) -> Known {
        self.faults.append(&mut part.faults);
        self.inner.append(&mut part.inner);
        self.inner.push((quantity, part.known.clone(), expr.clone()));
        part.known
    }
}

/// The causes whose values the formula agrees with.
fn matching(
    counted: &[(Misconception, Estimate)],
    values: Vec<(Misconception, Rational)>,
    expr: &Expr,
    value: &Known,
    slack: bool,
) -> Vec<Misconception> {
    let agrees =
        |(_, wrong): &(_, Rational)| Known::exact(wrong.clone()).admits(expr, value, slack);
    let mut found: Vec<_> = values.into_iter().filter(agrees).collect();
    // A rule that gives the very denominator that was written, or its very shape, comes first.
    let total =
        if let Form::Fraction(_, below) = &expr.form { Known::arithmetic(below) } else { None };
    let is_written = |below| total.as_ref().is_some_and(|total| total.exact == whole(below));
    let is_alike = |cause, wrong: &Rational| match &expr.form {
        Form::Product(_) => cause == Misconception::EvidenceFromMarginals,
        _ if counted.is_empty() => is_written(wrong.denom()),
        // As counted, so that 4/8 can be told from 3/6.
        _ => counted.iter().any(|(its, estimate)| {
            *its == cause
                && estimate.value().as_ref() == Some(wrong)
                && is_written(estimate.counted().1.numer())
        }),
    };
    found.sort_by_key(|(cause, wrong)| (!is_alike(*cause, wrong), *cause));
    let mut seen = foldhash::HashSet::default();
    found.into_iter().map(|(cause, _)| cause).filter(|cause| seen.insert(*cause)).collect()
}

impl Judge<'_> {
    /// `order` lists a product's factors as the writer named them. `None` means that it cannot be judged.
    pub(super) fn link(
        &self,
        target: &Meaning,
        expr: &Expr,
        order: &[Quantity],
    ) -> Option<Finding> {
        let value = self.value(expr)?;
        let among = |values: Vec<Rational>| {
            values.into_iter().map(Known::exact).find(|known| known.admits(expr, &value, true))
        };
        match target {
            Meaning::Quantity(quantity) => self.quantity(*quantity, expr, order),
            Meaning::Partial(_, factors) => self.product(None, factors, expr, &value, order),
            // Counting and the model can differ on these, so a mismatch proves nothing unless they agree.
            Meaning::Marginal(values) | Meaning::Reversed(_, values) => {
                let ways = self.side_values(target, values);
                // "For spam, P(free) = 3/4" leaves its condition to the words.
                let conditionals = |&(feature, value): &(usize, usize)| {
                    let classes =
                        self.part.classes().filter(|_| matches!(target, Meaning::Marginal(_)));
                    classes
                        .filter_map(|class| {
                            self.part.value(Quantity::Conditional { feature, value, class })
                        })
                        .collect()
                };
                let is_sure = values.len() == 1
                    && among(conditionals(&values[0])).is_none()
                    && matches!(self.part.data.features[values[0].0].kind, Kind::Categories)
                    && ways.iter().all(|way| *way == ways[0])
                    && !ways.is_empty();
                let found = among(ways).map(|known| Finding::sound(known.written_as(&value)));
                found.or_else(|| {
                    is_sure
                        .then(|| Finding::wrong(None, expr, &value, FaultKind::Value, Vec::new()))
                })
            }
            Meaning::Unknown(_) if value.exact == Rational::ZERO => Some(Finding::sound(value)),
            Meaning::Ratio(of) => self.ratio(*of, expr, &value),
            Meaning::Unknown(class) => Some(Finding::wrong(
                Some(Quantity::Score(*class)),
                expr,
                &value,
                FaultKind::Value,
                vec![Misconception::UnknownWordKept],
            )),
            Meaning::General => None,
        }
    }

    /// P(a, …) or P(c | a, …), by the model and by counting.
    pub(super) fn side_values(&self, target: &Meaning, values: &[(usize, usize)]) -> Vec<Rational> {
        let (joint, total) = (|class| joint(self.part, values, class), by_model(self.part, values));
        match (target, values) {
            (Meaning::Reversed(class, _), &[(feature, value)]) => {
                let counts: Vec<Rational> = self.part.data.features[feature].counts[value]
                    .iter()
                    .map(|count| whole(count.samples))
                    .collect();
                formula::posterior(&joint(*class), &total)
                    .into_iter()
                    .chain(formula::posterior(&counts[*class], &formula::sum(&counts)))
                    .collect()
            }
            (Meaning::Reversed(class, _), _) => {
                formula::posterior(&joint(*class), &total).into_iter().collect()
            }
            (_, &[(feature, value)]) => [vec![total], marginal(self.part, feature, value)].concat(),
            _ => vec![total],
        }
    }

    pub(super) fn quantity(
        &self,
        quantity: Quantity,
        expr: &Expr,
        order: &[Quantity],
    ) -> Option<Finding> {
        let value = self.value(expr)?;
        self.truth(quantity).or_else(|| self.derived(quantity).pop())?;
        let structured = match (quantity, &expr.form) {
            (Quantity::Score(_) | Quantity::Likelihood(_), _) => {
                return self.product(
                    Some(quantity),
                    &self.part.factors(quantity),
                    expr,
                    &value,
                    order,
                );
            }
            (Quantity::Evidence, Form::Sum(terms)) => self.evidence(terms),
            (Quantity::Posterior(class), Form::Fraction(above, below))
                if !(above.is_integer() && below.is_integer()) =>
            {
                self.posterior(class, above, below)
            }
            _ => None,
        };
        let whole = self.whole(quantity, expr, &value);
        // Scores that were scaled or cancelled fit no pattern, but give the right value.
        let stands = |found: &Finding| {
            let is_explained = found.faults.iter().all(|fault| !fault.causes.is_empty());
            match whole.faults.is_empty() {
                true => found
                    .faults
                    .iter()
                    .all(|fault| fault.causes.contains(&Misconception::EvidenceFromMarginals)),
                false => is_explained || found.cost() <= whole.cost(),
            }
        };
        Some(structured.filter(stands).unwrap_or(whole))
    }

    /// Judges a formula by its value alone.
    pub(super) fn whole(&self, quantity: Quantity, expr: &Expr, value: &Known) -> Finding {
        if let Some(known) = self.recall(quantity, expr, value) {
            return Finding::sound(known);
        }
        let mut wrong = [self.wrong_values(quantity), self.misused_moments(quantity)].concat();
        let own = |quantity| self.current(quantity).map(|known| known.written);
        match quantity {
            Quantity::Score(_) | Quantity::Likelihood(_) => {
                for pick in [|known: Known| known.exact, |known: Known| known.written] {
                    let factors: Option<Vec<_>> = self
                        .part
                        .factors(quantity)
                        .into_iter()
                        .map(|factor| self.current(factor).map(pick))
                        .collect();
                    wrong.extend(wrong_products(self.part, quantity, &factors.unwrap_or_default()));
                }
            }
            Quantity::Posterior(class) => {
                let quotients = marginals(self.part).into_iter().filter_map(|evidence| {
                    formula::posterior(&own(Quantity::Score(class))?, &evidence)
                });
                wrong.extend(
                    quotients.map(|quotient| (Misconception::EvidenceFromMarginals, quotient)),
                );
            }
            _ => {}
        }
        let counted =
            self.part.estimate(quantity).map(|right| estimates(self.part, quantity, &right));
        let causes = matching(
            &counted.unwrap_or_default(),
            wrong,
            expr,
            value,
            !quantity.is_estimate() || self.is_measured(quantity),
        );
        Finding::wrong(Some(quantity), expr, value, FaultKind::Value, causes)
    }

    /// A sum with a score for each class, in any order. A score of 0 may be left out.
    fn evidence(&self, terms: &[Expr]) -> Option<Finding> {
        let mut classes: Vec<_> = self.part.classes().collect();
        (terms.len() <= classes.len() && classes.len() <= 30).then_some(())?;
        let (mut found, mut scores) = (Finding::sound(Known::exact(Rational::ZERO)), Vec::new());
        for term in terms {
            let readings = classes.iter().enumerate().filter_map(|(index, &class)| {
                Some((index, self.quantity(Quantity::Score(class), term, &[])?))
            });
            let (index, finding) = readings.min_by_key(|(_, finding)| finding.cost())?;
            scores.push(found.include(Quantity::Score(classes.remove(index)), term, finding));
        }
        let is_zero = |&class: &usize| {
            self.current(Quantity::Score(class)).is_some_and(|score| score.exact == Rational::ZERO)
        };
        classes.iter().all(is_zero).then_some(())?;
        Some(Finding { known: Known::sum(&scores)?, ..found })
    }

    fn posterior(&self, class: usize, above: &Expr, below: &Expr) -> Option<Finding> {
        let mut found = Finding::sound(Known::exact(Rational::ZERO));
        let score = found.include(
            Quantity::Score(class),
            above,
            self.quantity(Quantity::Score(class), above, &[])?,
        );
        let evidence = found.include(
            Quantity::Evidence,
            below,
            self.quantity(Quantity::Evidence, below, &[])?,
        );
        // A wrong rule is wrong each time that it is spelt out.
        let is_new = found.faults.is_empty()
            && !self.claims.iter().any(|claim| claim.subject == Some(Quantity::Evidence));
        if is_new && matches!(below.form, Form::Product(_)) && evidence.taint != Taint::Sound {
            let causes = matching(
                &[],
                self.wrong_values(Quantity::Evidence),
                below,
                &self.value(below)?,
                true,
            );
            found.faults.extend((!causes.is_empty()).then(|| {
                Fault::new(Some(Quantity::Evidence), &below.span, FaultKind::Value, causes)
            }));
        }
        // Dividing by the wrong thing, or miscopying a score, is the posterior's own mistake.
        let is_own = |fault: &&mut Fault| match fault.quantity {
            Some(score @ Quantity::Score(_)) => self.ledger.has(score),
            other => other == Some(Quantity::Evidence),
        };
        found
            .faults
            .iter_mut()
            .filter(is_own)
            .for_each(|fault| fault.quantity = Some(Quantity::Posterior(class)));
        Some(Finding { known: score.over(&evidence)?, ..found })
    }
}
