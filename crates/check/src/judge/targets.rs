//! What a chain may be about. Its label is tried first, and then what writers mean by that label.

use bayeswork_notation::working::{Expr, Form};
use bayeswork_problem::Quantity::{self, *};

use super::Judge;
use super::product::factors;
use crate::read::{Formula, Meaning};

#[derive(Clone)]
pub struct Target {
    pub meaning: Meaning,
    /// The label, if it is the wrong name for this.
    pub called: Option<Quantity>,
    /// Whether a number can be wrong as this, and not merely fail to be it.
    pub binding: bool,
}

impl Target {
    pub fn new(quantity: Quantity, binding: bool) -> Self {
        Self { meaning: Meaning::Quantity(quantity), called: None, binding }
    }

    pub fn quantity(&self) -> Option<Quantity> {
        match self.meaning {
            Meaning::Quantity(quantity) => Some(quantity),
            _ => None,
        }
    }
}

impl Judge<'_> {
    /// The targets of a `P(…)`. `proportional` says that the chain leaves out the evidence.
    pub(super) fn labelled(
        &self,
        meanings: &[Meaning],
        first: &Expr,
        proportional: bool,
    ) -> Vec<Target> {
        let is_product = matches!(first.form, Form::Product(_) | Form::Power(..));
        let is_quotient = match &first.form {
            Form::Fraction(above, _) => !above.is_integer() && !matches!(above.form, Form::Sum(_)),
            _ => false,
        };
        let misnamed = |quantity, called, binding| Target {
            called: Some(called),
            ..Target::new(quantity, binding)
        };
        let targets = meanings.iter().flat_map(|meaning| {
            let plain = Target { meaning: meaning.clone(), called: None, binding: true };
            match *meaning {
                Meaning::Quantity(Posterior(class) | Prior(class) | Score(class))
                    if proportional =>
                {
                    vec![Target::new(Score(class), true), Target::new(Posterior(class), false)]
                }
                Meaning::Quantity(label @ Posterior(class)) if is_product => {
                    vec![misnamed(Score(class), label, true), Target { binding: false, ..plain }]
                }
                Meaning::Quantity(label @ Posterior(class)) => vec![
                    plain,
                    misnamed(Score(class), label, !is_quotient),
                    misnamed(Likelihood(class), label, false),
                ],
                // In f(x|c), x may be one feature's value.
                Meaning::Quantity(label @ Likelihood(class)) => {
                    let is_one = first.has_exponential() && factors(first).len() == 1;
                    let densities = self
                        .densities(Some(class))
                        .into_iter()
                        .map(|density| Target::new(density, is_one));
                    densities
                        .chain(
                            [plain, misnamed(Score(class), label, true)]
                                .into_iter()
                                .filter(|_| !is_one),
                        )
                        .collect()
                }
                Meaning::Marginal(ref values)
                    if let &[(feature, value)] = &values[..]
                        && self.part.data.features[feature].is_numeric() =>
                {
                    self.part
                        .classes()
                        .map(|class| Target::new(Conditional { feature, value, class }, false))
                        .collect()
                }
                Meaning::Quantity(label @ Score(class)) => {
                    vec![plain, misnamed(Posterior(class), label, false)]
                }
                // After the scores, some writers mean the posterior by P(yes), and some the score.
                Meaning::Quantity(label @ Prior(class)) => {
                    let is_late = self.ledger.has(Score(class));
                    let early = Some(plain).filter(|_| !is_product);
                    let late = (is_late || is_quotient)
                        .then(|| Target::new(Posterior(class), is_quotient));
                    let score = (is_product || self.ledger.has(label))
                        .then(|| misnamed(Score(class), label, is_product));
                    early.into_iter().chain(late).chain(score).collect()
                }
                Meaning::Partial(class, _) => vec![
                    plain,
                    Target::new(Score(class), false),
                    Target::new(Likelihood(class), false),
                ],
                Meaning::Reversed(class, ref values) if let &[(feature, value)] = &values[..] => {
                    let swapped = Target {
                        called: Some(Posterior(class)),
                        ..Target::new(Conditional { feature, value, class }, false)
                    };
                    vec![plain, swapped]
                }
                Meaning::Reversed(class, _) => vec![
                    plain,
                    misnamed(Score(class), Posterior(class), is_product),
                    Target::new(Posterior(class), false),
                ],
                _ => vec![plain],
            }
        });
        let mut targets: Vec<_> = targets.collect();
        // A bare value that fits several features stands for each in turn.
        if meanings.len() > 1 && matches!(meanings[0], Meaning::Quantity(Conditional { .. })) {
            let is_asked = |target: &Target| match target.quantity() {
                Some(Conditional { feature, value, .. }) => {
                    self.vocabulary.is_asked(feature, value)
                }
                _ => false,
            };
            targets.sort_by_key(|target| {
                target.quantity().is_some_and(|quantity| self.ledger.has(quantity))
            });
            let asked = targets.iter().filter(|target| is_asked(target)).count();
            targets.iter_mut().for_each(|target| target.binding &= asked == 1 && is_asked(target));
        }
        targets
    }

    /// The targets of a chain that has only words, or nothing, to name it.
    pub(super) fn unlabelled(&self, formula: &Formula, first: &Expr) -> Vec<Target> {
        let hinted = formula.label.iter().filter_map(|meaning| {
            if let Meaning::Quantity(quantity) = meaning { Some(*quantity) } else { None }
        });
        let is_density = first.has_exponential() && factors(first).len() == 1;
        if let Some(Meaning::Quantity(Moment(..))) = formula.label.first() {
            return hinted
                .enumerate()
                .map(|(index, moment)| Target::new(moment, formula.firm && index == 0))
                .collect();
        } else if is_density && self.part.is_density(Evidence) {
            let named = hinted
                .filter(|&quantity| self.is_measured(quantity))
                .map(|density| Target::new(density, formula.firm));
            return named
                .chain(self.densities(None).into_iter().map(|density| Target::new(density, false)))
                .collect();
        }
        let is_product = matches!(first.form, Form::Product(_) | Form::Power(..));
        let factors = first.children().len();
        let mut targets: Vec<_> = hinted
            .enumerate()
            .map(|(index, quantity)| {
                let fits_shape = if is_product {
                    matches!(quantity, Score(_) | Likelihood(_) | Risk(_))
                } else {
                    index == 0
                };
                Target::new(quantity, formula.firm && fits_shape)
            })
            .collect();
        // "Likelihood" and "density" may each mean one feature's.
        if let Some(Likelihood(class)) = targets
            .iter()
            .filter_map(Target::quantity)
            .find(|quantity| matches!(quantity, Likelihood(_)))
        {
            targets.extend(
                self.densities(Some(class)).into_iter().map(|density| Target::new(density, false)),
            );
        }
        let mut classes: Vec<_> = self.part.classes().take(30).collect();
        classes.sort_by_key(|&class| (Some(class) != formula.class, self.ledger.has(Score(class))));
        let kinds: &[fn(usize) -> Quantity] = match &first.form {
            Form::Product(_)
                if factors == 2
                    && first
                        .children()
                        .iter()
                        .any(|factor| factor.is_integer() && !factor.is(0)) =>
            {
                &[Risk]
            }
            Form::Product(_) => &[Score, Likelihood],
            Form::Fraction(above, below)
                if !above.is_integer() && !matches!(above.form, Form::Sum(_))
                    || matches!(below.form, Form::Product(_)) =>
            {
                &[Posterior, Score]
            }
            Form::Sum(_) => &[|_| Evidence, Score, Risk, Posterior],
            // "Multiplying these gives 1/45."
            Form::Fraction(..) | Form::Number(_)
                if !formula.in_table
                    && first.number().is_none_or(|number| number.significant() > 1) =>
            {
                classes.retain(|&class| {
                    !self.ledger.has(Score(class))
                        && self
                            .part
                            .factors(Score(class))
                            .iter()
                            .all(|&factor| self.ledger.has(factor))
                });
                &[Score]
            }
            _ => &[],
        };
        let guesses = kinds.iter().flat_map(|kind| classes.iter().map(move |&class| kind(class)));
        targets.extend(
            guesses
                .filter(|_| self.part.query.is_some())
                .map(|quantity| Target::new(quantity, false)),
        );
        targets
    }
}
