//! Looks for a small model that meets the assumptions and makes a step false or undefined.
//! Sizes are tried from the least up, so the first that is found needs no shrinking.

mod dual;
mod evaluate;
mod memory;
mod model;
mod repair;
mod sizes;
mod value;

use std::cell::{Cell, LazyCell};
use std::rc::Rc;

use bayeswork_kernel::{Signs, Variable};

use crate::tree::{Claim, Real, Statement};
pub use evaluate::Evaluator;
use evaluate::{Stop, maximisers};
use memory::Memory;
use model::Fit;
pub use model::Model;
pub use value::Value;

/// The element that each variable stands for.
type Instance = Vec<(Variable, usize)>;

#[derive(Clone)]
pub struct Counterexample {
    pub model: Model,
    pub at: Instance,
    pub failure: Failure,
}

#[derive(Clone)]
pub enum Failure {
    Sides(Value, Value),
    /// The ratio of the sides of a ∝, at two values.
    Ratios(Value, Value),
    /// The elements that each side picks.
    Sets(Vec<usize>, Vec<usize>),
    Undefined(Box<Real>),
}

#[derive(Default)]
pub struct Search {
    pub counterexample: Option<Counterexample>,
    /// Whether any model met the assumptions, and whether one with no size 1 did.
    pub is_possible: bool,
    pub is_roomy: bool,
}

impl Search {
    /// Whether it found the step false, and not merely undefined.
    pub fn is_false(&self) -> bool {
        self.counterexample
            .as_ref()
            .is_some_and(|found| !matches!(found.failure, Failure::Undefined(_)))
    }
}

/// What is wrong with a statement in a model, and where. `Err` if the model cannot tell.
fn failure<'a>(
    evaluator: &mut Evaluator<'a>,
    statement: &'a Statement,
) -> Result<Option<(Instance, Failure)>, Stop<'a>> {
    let instance = |at: &Evaluator| {
        statement.variables.iter().cloned().zip(at.bound.iter().map(|(_, at)| *at)).collect()
    };
    let mut found = None;
    all(evaluator, &statement.variables, &mut |at| {
        let undefined = match judge(at, statement) {
            Ok(None) => return Ok(true),
            Ok(Some(failure)) => {
                found = Some((instance(at), failure));
                return Ok(false);
            }
            Err(Stop::Unknown) => return Err(Stop::Unknown),
            Err(_) if found.is_some() => return Ok(true),
            Err(Stop::Undefined(part)) => part.clone(),
            Err(Stop::OutOfRange(sort)) => Real::Size(sort.clone()),
        };
        // A false instance may yet come.
        found = Some((instance(at), Failure::Undefined(undefined.into())));
        Ok(true)
    })?;
    Ok(found)
}

/// Whether a statement is defined and true in a model.
fn is_met(model: &Model, statement: &Statement, fuel: &Cell<usize>) -> bool {
    let mut evaluator = Evaluator::new(model, fuel);
    all(&mut evaluator, &statement.variables, &mut |at| Ok(judge(at, statement)?.is_none()))
        == Ok(true)
}

/// Whether a test passes at all values of these variables. It stops at the first that fails.
fn all<'a>(
    evaluator: &mut Evaluator<'a>,
    variables: &'a [Variable],
    test: &mut impl FnMut(&mut Evaluator<'a>) -> Result<bool, Stop<'a>>,
) -> Result<bool, Stop<'a>> {
    let [variable, rest @ ..] = variables else { return test(evaluator) };
    for at in 0..evaluator.size(&variable.sort)? {
        if !evaluator.with(variable, at, |evaluator| all(evaluator, rest, test))? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// What is wrong with a statement at the values that its variables have now.
fn judge<'a>(
    evaluator: &mut Evaluator<'a>,
    statement: &'a Statement,
) -> Result<Option<Failure>, Stop<'a>> {
    for guard in &statement.guards {
        if !evaluator.holds(guard)? {
            return Ok(None);
        }
    }
    let mut best = |variable: &'a Variable, function: &'a Real| {
        let values = (0..evaluator.size(&variable.sort)?)
            .map(|at| evaluator.with(variable, at, |evaluator| evaluator.value(function)));
        maximisers(&values.collect::<Result<Vec<_>, _>>()?)
    };
    Ok(match &statement.claim {
        Claim::SameMaxima(variable, f, g) => Some((best(variable, f)?, best(variable, g)?))
            .filter(|(a, b)| a != b)
            .map(|(a, b)| Failure::Sets(a, b)),
        Claim::Maximises(chosen, variable, function) => {
            let (best, chosen) = (best(variable, function)?, evaluator.index(chosen)?);
            (!best.contains(&chosen)).then(|| Failure::Sets(vec![chosen], best))
        }
        Claim::Proportional(_, sides) => {
            let mut ratio = |above: &'a Real, below: &'a Real| {
                let (above, divisor) = (
                    evaluator.value(above)?,
                    evaluator.value(below)?.rational().ok_or(Stop::Unknown)?,
                );
                if divisor.is_zero() {
                    Err(Stop::Undefined(below))
                } else {
                    Ok(above.times(&divisor.recip().into()))
                }
            };
            let (first, second) = (ratio(&sides[0], &sides[1])?, ratio(&sides[2], &sides[3])?);
            (first != second).then_some(Failure::Ratios(first, second))
        }
        Claim::Compare(left, signs, right) => {
            let (left, right) = (evaluator.value(left)?, evaluator.value(right)?);
            let sign =
                if left == right { Some(Signs::ZERO) } else { left.clone().minus(&right).sign() };
            let sign = sign.ok_or(Stop::Unknown)?;
            (!sign.within(*signs)).then_some(Failure::Sides(left, right))
        }
    })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    /// A counterexample, among so many models of each size.
    Refute(u64),
    /// One model with no size 1, for a step that is proved.
    Room,
}

/// Tries models within a budget. A false instance beats an undefined one.
pub fn search(statement: &Statement, assumptions: &[Statement], aim: Aim, budget: usize) -> Search {
    let tries = if let Aim::Refute(tries) = aim { tries } else { 3 };
    // Luck seldom meets an equation between unknowns and data.
    let is_bound = assumptions.iter().any(repair::needs_fitting);
    let mut sizes = sizes::to_try(assumptions, is_bound);
    sizes.sort_by_key(|sizes| aim == Aim::Room && !sizes.is_roomy());
    let (mut search, fuel) = (Search::default(), Cell::new(budget));
    let mut order: Vec<_> = assumptions.chunks(1).map(|one| (&one[0], Memory::of(one))).collect();
    let together = LazyCell::new(|| Memory::of(assumptions));
    let fits = [Some(Fit::Likelihood), Some(Fit::Smoothed)].into_iter().filter(|_| is_bound);
    for sizes in sizes {
        // Most models fail an assumption cheaply, so only those that meet them all count as tries.
        let (mut left, mut name) = (tries, (sizes.clone(), sizes.first_seed()));
        for fit in fits.clone().chain((0..tries * 12).map(|_| None)) {
            name.1 += u64::from(fit.is_none());
            let seed = name.1;
            let draw = || Model::fitted(sizes.samples, sizes.classes, &sizes.features, seed, fit);
            let fitted = fit.map(|fit| {
                let solve = || repair::solved(draw(), assumptions, &fuel);
                together.solved.to(&(sizes.clone(), fit), &fuel, solve)
            });
            fuel.set(fuel.get().saturating_sub(sizes.cost()));
            if fuel.get() == 0 && sizes.cost() > 0 {
                break;
            } else if let Some(None) = fitted {
                continue;
            }
            let model = LazyCell::new(|| fitted.flatten().unwrap_or_else(draw));
            let is_met = |assumption, fuel| is_met(&model, assumption, fuel);
            let is_unmet = |(own, memory): &(_, Rc<Memory>)| {
                fit.is_none() && !memory.meets.to(&name, &fuel, || is_met(*own, &fuel))
            };
            if let Some(unmet) = order.iter().position(is_unmet) {
                order[..=unmet].rotate_right(1);
                continue;
            }
            search.is_possible = true;
            search.is_roomy |= sizes.is_roomy();
            // A counterexample rests on no memory, and shows the unknowns of the assumptions too.
            let spare = Cell::new(budget);
            if let Ok(Some((at, failure))) = failure(&mut Evaluator::new(&model, &fuel), statement)
                && assumptions.iter().all(|own| is_met(own, &spare))
            {
                let is_false = !matches!(failure, Failure::Undefined(_));
                if is_false || search.counterexample.is_none() {
                    search.counterexample =
                        Some(Counterexample { model: Model::clone(&model), at, failure });
                }
                if is_false {
                    return search;
                }
            }
            if aim == Aim::Room {
                return search;
            }
            left -= u64::from(fit.is_none());
            if left == 0 {
                break;
            }
        }
        if fuel.get() == 0 {
            break;
        }
    }
    search
}
