//! Changes a model's unknowns until they meet the assumptions. It is not trusted: they are all checked afterwards.

use std::cell::Cell;

use bayeswork_core::Rational;
use bayeswork_core::number::whole;

use super::model::Place;
use super::{Evaluator, Model, all, judge};
use crate::tree::{Claim, Real, Statement};

/// Whether it is an equation with an unknown in it, or with both probabilities and data.
pub fn needs_fitting(assumption: &Statement) -> bool {
    let has_data = || assumption.any(&|real| matches!(real, Real::Count(..) | Real::Indicator(_)));
    assumption.equation().is_some()
        && (assumption.any(&|real| matches!(real, Real::Entry(_)) && *real != Real::lambda())
            || assumption.any(&Real::is_random) && has_data())
}

/// The model, if it can be made to meet the assumptions. Each unmet instance is solved for one unknown,
/// which then stays.
pub fn solved(model: Model, assumptions: &[Statement], fuel: &Cell<usize>) -> Option<Model> {
    let mut fixed: Vec<Place> = Vec::new();
    let (equations, others): (Vec<_>, Vec<_>) =
        assumptions.iter().partition(|own| own.equation().is_some());
    loop {
        let before = fixed.len();
        for assumption in equations.iter().chain(&others) {
            let mut mend = |evaluator: &mut Evaluator| {
                let trial = Trial { model: &model, assumption, bound: &evaluator.bound, fuel };
                Ok(trial.holds() || trial.solve(&fixed).map(|place| fixed.push(place)).is_some())
            };
            let is_met = all(&mut Evaluator::new(&model, fuel), &assumption.variables, &mut mend);
            (is_met == Ok(true)).then_some(())?;
        }
        // To mend one instance may have spoilt an earlier one.
        if fixed.len() == before {
            return Some(model);
        }
    }
}

/// One instance of an assumption.
struct Trial<'a> {
    model: &'a Model,
    assumption: &'a Statement,
    bound: &'a [(u64, usize)],
    fuel: &'a Cell<usize>,
}

impl<'a> Trial<'a> {
    fn evaluator(&self) -> Evaluator<'a> {
        let mut evaluator = Evaluator::new(self.model, self.fuel);
        evaluator.bound.extend(self.bound);
        evaluator
    }

    fn holds(&self) -> bool {
        matches!(judge(&mut self.evaluator(), self.assumption), Ok(None))
    }

    /// Makes it hold by changing one unknown that is not fixed, and says which.
    fn solve(&self, fixed: &[Place]) -> Option<Place> {
        self.model.asked.replace(Some(Vec::new()));
        self.holds();
        let mut unknowns = self.model.asked.take().unwrap_or_default();
        unknowns.retain(|place| !fixed.contains(place));
        // A multiplier has fewer subscripts than the parameters, which are likely to be right already.
        unknowns.sort_by(|a, b| (a.1.len(), b).cmp(&(b.1.len(), a)));
        unknowns.dedup();
        unknowns.into_iter().take(4).find(|place| self.solve_for(place))
    }

    fn solve_for(&self, place: &Place) -> bool {
        let set = |value: Rational| self.model.entries.borrow_mut().insert(place.clone(), value);
        let Claim::Compare(left, _, right) = &self.assumption.claim else { return false };
        let gap = |value: Rational| {
            set(value);
            let mut evaluator = self.evaluator();
            evaluator.value(left).ok()?.minus(&evaluator.value(right).ok()?).rational()
        };
        let before = self.model.entries.borrow().get(place).cloned().unwrap_or_default();
        // The root, if the gap is linear in the unknown or in its inverse.
        let root = |of: fn(Rational) -> Rational| {
            let (first, second) = (gap(of(whole(2)))?, gap(of(whole(3)))?);
            let root = (first != second).then(|| whole(2) + &first / (&first - second))?;
            (!root.is_zero()).then(|| of(root))
        };
        let samples = self.model.samples.len();
        let shares = (1..samples).map(|count| whole(count) / whole(samples));
        let forms: [fn(Rational) -> Rational; 2] = [|own| own, |own| own.recip()];
        let mut candidates = forms.into_iter().filter_map(root).chain(shares);
        let is_solved = candidates.any(|value| set(value).is_some() && self.holds());
        if !is_solved {
            set(before);
        }
        is_solved
    }
}
