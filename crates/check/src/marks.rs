//! From verdicts to marks. Each step's marks are shared equally among its quantities.

use std::collections::{BTreeSet, HashMap, HashSet};

use bayeswork_core::Rational;
use bayeswork_core::number::whole;
use bayeswork_problem::{Misconception, Moment, Part, Quantity, Step};

use crate::claim::{Claim, Fault, Verdict};
use crate::known::Taint;

#[derive(Clone, Debug)]
pub struct PartMarks {
    pub steps: Vec<StepMarks>,
    /// What `[marks.cost]` charged: for a misconception, or else for a wrong label.
    pub charges: Vec<(Option<Misconception>, Rational)>,
    /// The marks that a person has yet to give.
    pub manual: Option<Rational>,
}

#[derive(Clone, Debug)]
pub struct StepMarks {
    pub step: Step,
    /// After any charge.
    pub score: Rational,
    pub out_of: Rational,
    pub absent: Vec<Quantity>,
}

impl PartMarks {
    pub fn score(&self) -> Rational {
        self.steps.iter().map(|step| &step.score).sum()
    }

    pub fn out_of(&self) -> Rational {
        self.steps.iter().map(|step| &step.out_of).chain(&self.manual).sum()
    }
}

/// `charged` holds what earlier parts have paid for already.
pub fn marks(
    part: &Part,
    claims: &[Claim],
    inherited: &[(Quantity, Taint)],
    charged: &mut BTreeSet<Option<Misconception>>,
) -> PartMarks {
    let in_order: Vec<_> =
        part.required().into_iter().flat_map(|required| required.quantities).collect();
    let asked: HashSet<_> = in_order.iter().collect();
    // A word's absence counts as its presence, and σ as σ².
    let twin = |quantity: Quantity| match quantity {
        _ if asked.contains(&quantity) => quantity,
        Quantity::Moment(Moment::Deviation, feature, class) => {
            Quantity::Moment(Moment::Variance, feature, class)
        }
        _ => part.opposite(quantity).unwrap_or(quantity),
    };
    // A wrong moment that earns no marks of its own costs those of its density.
    let payer = |quantity: Quantity| match twin(quantity) {
        moment @ Quantity::Moment(_, feature, class) if !asked.contains(&moment) => part
            .given()
            .find(|&(given, _)| given == feature)
            .map_or(moment, |(_, value)| Quantity::Conditional { feature, value, class }),
        other => other,
    };
    let mut stated: HashMap<Quantity, Taint> = HashMap::new();
    for &(quantity, taint) in claims.iter().flat_map(|claim| &claim.states).chain(inherited) {
        stated.entry(twin(quantity)).and_modify(|best| *best = taint.min(*best)).or_insert(taint);
    }
    // So does any other mistake cost the first required number that it alone spoils.
    let mistaken = claims.iter().flat_map(|claim| &claim.faults).filter_map(|fault| fault.quantity);
    let paid: HashSet<_> = mistaken.map(payer).filter(|own| asked.contains(own)).collect();
    let carried =
        in_order.iter().copied().filter(|later| stated.get(later) == Some(&Taint::Carried));
    let spoilt: Vec<_> = carried
        .take(100)
        .filter(|&later| !paid.iter().any(|&own| rests_on(part, later, own)))
        .collect();
    let payer = |quantity: Quantity| match payer(quantity) {
        own if asked.contains(&own) => own,
        own => {
            let later = spoilt.iter().copied().filter(|&later| rests_on(part, later, own));
            later
                .min_by_key(|later| {
                    (Step::of(*later) == Step::Decision, later.class() != own.class())
                })
                .unwrap_or(own)
        }
    };
    let mut faults: HashMap<Quantity, Vec<&Fault>> = HashMap::new();
    for fault in claims.iter().flat_map(|claim| &claim.faults) {
        fault
            .quantity
            .into_iter()
            .for_each(|quantity| faults.entry(payer(quantity)).or_default().push(fault));
    }
    let price = |fault: &&Fault| {
        fault.causes.first().copied().filter(|&cause| part.marks.cost(cause).is_some())
    };
    let mut due = Vec::new();
    let mut steps: Vec<_> = part
        .required()
        .into_iter()
        .map(|required| {
            let mut earned = whole(0);
            for quantity in &required.quantities {
                earned += match (faults.get(quantity), stated.get(quantity)) {
                    (Some(faults), _) => {
                        let priced: Option<Vec<_>> = faults.iter().map(price).collect();
                        due.extend(
                            priced.iter().flatten().map(|&cause| (Some(cause), required.step)),
                        );
                        whole(u8::from(priced.is_some()))
                    }
                    (None, Some(Taint::Sound)) => whole(1),
                    (None, Some(Taint::Carried)) => {
                        part.marks.follow_through.clone().unwrap_or_else(|| whole(1))
                    }
                    (None, _) => whole(0),
                };
            }
            let absent = required
                .quantities
                .iter()
                .copied()
                .filter(|q| !stated.contains_key(q) && !faults.contains_key(q))
                .collect();
            StepMarks {
                step: required.step,
                score: earned * &required.marks / whole(required.quantities.len()),
                out_of: required.marks,
                absent,
            }
        })
        .collect();
    let mislabelled =
        claims.iter().find(|claim| claim.called.is_some() && claim.verdict != Verdict::Wrong);
    due.extend(
        mislabelled.and_then(|claim| claim.subject).map(|subject| (None, Step::of(subject))),
    );
    let mut charges = Vec::new();
    for (cause, step) in due {
        let cost = cause.map_or(part.marks.mislabelled.as_ref(), |cause| part.marks.cost(cause));
        let Some(cost) = cost.filter(|_| charged.insert(cause)) else { continue };
        charges.push((cause, cost.clone()));
        // It comes off the step where it arose, and then off the others.
        let (mut owed, first) = (cost.clone(), steps.iter().position(|marks| marks.step == step));
        for index in first.into_iter().chain(0..steps.len()) {
            let paid = owed.clone().min(steps[index].score.clone());
            steps[index].score -= &paid;
            owed -= paid;
        }
    }
    PartMarks { steps, charges, manual: part.manual.clone() }
}

/// Whether the algorithm works one quantity out from the other.
fn rests_on(part: &Part, later: Quantity, earlier: Quantity) -> bool {
    use Quantity::{Decision, Evidence, Likelihood, Posterior, Risk, Score};
    match (later, earlier) {
        (Score(class), Likelihood(of)) => class == of,
        (Score(_) | Likelihood(_), _) => part.factors(later).contains(&earlier),
        (Evidence | Posterior(_) | Risk(_) | Decision, Score(_))
        | (Posterior(_) | Risk(_) | Decision, Evidence)
        | (Risk(_) | Decision, Posterior(_))
        | (Decision, Risk(_)) => true,
        (Evidence | Posterior(_) | Risk(_) | Decision, _) => {
            earlier.class().is_some_and(|class| rests_on(part, Score(class), earlier))
        }
        _ => false,
    }
}
