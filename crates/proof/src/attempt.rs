//! Asks the search for a proof of one step, and checks that it is of that step and rests only on what is allowed.

use std::rc::Rc;

use bayeswork_kernel::{Fact, Index, Signs, Sort, Term, Theorem, Variable};

use crate::assumption::Assumption;
use crate::conditions::{Condition, conditions};
use crate::lower::Lowering;
use crate::read::Unreadable;
use crate::search::{Effort, Prover};
use crate::step::{Context, Grounds, Proof, Reason};
use crate::tree::{Claim, Real, Statement};

pub fn prove(
    statement: &Statement,
    conditions: &[Condition],
    context: &mut Context,
    effort: Effort,
) -> Result<Proof, Reason> {
    let unsupported =
        || Reason::Unreadable(Unreadable::Unsupported("this range, derivative or integral"));
    let mut lowering = Lowering::default();
    let lowered = conditions
        .iter()
        .map(|condition| Some((condition, Rc::new(condition.fact(&mut lowering)?))));
    let (presumptions, obligations): (Vec<_>, Vec<_>) = lowered
        .collect::<Option<Vec<_>>>()
        .ok_or_else(unsupported)?
        .into_iter()
        .partition(|(condition, _)| condition.presumed);
    let sides = statement
        .reals()
        .into_iter()
        .map(|real| lowering.real(real))
        .collect::<Option<Vec<_>>>()
        .ok_or_else(unsupported)?;
    let goal = lowering.fact(statement);

    // What holds by the meaning of the symbols: λ ≥ 0, each maximum is one, and K classes are all there are.
    let class = Index::Free(Variable { id: 'k'.into(), sort: Sort::Class });
    let cover = context.classes.map(|classes| {
        Term::Add(
            (1..=classes).map(|n| Term::Equal(class.clone(), Index::Nth(n, Sort::Class))).collect(),
        )
        .minus(&Term::whole(1))
    });
    let cover = cover.map(|term| Rc::new(Fact { term, signs: Signs::ZERO }));
    let lambda = Fact { term: Term::Symbol("λ".into(), Vec::new()), signs: Signs::NON_NEGATIVE };
    let meanings: Vec<_> = lowering.choices.drain(..).chain([lambda]).map(Rc::new).collect();
    let assumed = context.assumptions.iter().flat_map(|assumption| &assumption.facts);
    let allowed: Vec<_> = meanings
        .iter()
        .chain(assumed)
        .chain(presumptions.iter().map(|(_, fact)| fact))
        .cloned()
        .collect();
    let is_allowed =
        |hypothesis: &Rc<Fact>| allowed.contains(hypothesis) || cover.as_ref() == Some(hypothesis);

    let fuel = effort.fuel.min(*context.budget);
    let mut given: Vec<_> = allowed.iter().cloned().map(Theorem::assume).collect();
    let new = |given: &[Theorem], fuel| {
        Prover::new(given.to_vec(), cover.clone().map(Theorem::assume), Effort { fuel, ..effort })
    };
    let mut prover = new(&given, fuel);
    let attempt = |prover: &mut Prover| {
        let mut used = Vec::new();
        for (condition, fact) in &obligations {
            used.push(defined(prover, condition, fact).ok_or_else(|| {
                Reason::Undefined(condition.real.clone().into(), condition.signs)
            })?);
        }
        for Fact { term, signs } in sides.iter().flat_map(Fact::elements_of) {
            used.push(prover.prove(&term, signs).ok_or(Reason::OutOfRange)?);
        }
        let theorem = match (&statement.claim, &goal) {
            (Claim::SameMaxima(variable, ..), _) => prover
                .same_maxima(variable, &sides[0], &sides[1])
                .filter(|same| same.about().0 == variable && same.about().1[..] == sides[..])
                .map(|same| same.grounds()),
            (_, Some(goal)) => prover.prove(&goal.term, goal.signs).filter(|theorem| {
                theorem.fact().term == goal.term && theorem.fact().signs.within(goal.signs)
            }),
            _ => None,
        };
        used.push(theorem.ok_or(if prover.fuel == 0 {
            Reason::Budget
        } else {
            Reason::NoProof
        })?);
        Ok(used)
    };
    let set_up = fuel - prover.fuel;
    // Most steps need no earlier one, and are proved sooner without them.
    prover.fuel = prover.fuel.min(if context.theorems.is_empty() { fuel } else { fuel / 8 });
    let start = prover.fuel;
    let mut found = attempt(&mut prover);
    let mut spent = set_up + start - prover.fuel;
    if found.is_err() && !context.theorems.is_empty() {
        // An earlier step counts only if what it presumed holds here too.
        prover.fuel = fuel / 8;
        for theorem in context.theorems.iter().rev().take(12) {
            given.extend(discharged(&mut prover, theorem, is_allowed));
        }
        prover = new(&given, fuel);
        found = attempt(&mut prover);
        spent += fuel - prover.fuel;
    }
    *context.budget = context.budget.saturating_sub(spent);
    let mut used = found?;
    for theorem in &mut used {
        *theorem = discharged(&mut prover, theorem, is_allowed).ok_or(Reason::OutOfRange)?;
    }
    if !used.iter().flat_map(Theorem::hypotheses).all(is_allowed) {
        return Err(Reason::Internal);
    }
    let grounds = grounds(statement, &used, context.assumptions, &presumptions, cover.as_ref())?;
    Ok((grounds, used.pop().filter(|_| goal.is_some())))
}

/// The assumptions and presumptions behind some theorems.
fn grounds(
    statement: &Statement,
    used: &[Theorem],
    assumptions: &[Assumption],
    presumptions: &[(&Condition, Rc<Fact>)],
    cover: Option<&Rc<Fact>>,
) -> Result<Grounds, Reason> {
    let hypotheses: Vec<_> = used.iter().flat_map(Theorem::hypotheses).cloned().collect();
    let uses_cover = cover.is_some_and(|cover| hypotheses.contains(cover));
    let is_used = |assumption: &&Assumption| {
        assumption.facts.iter().any(|fact| {
            hypotheses.contains(fact) && !presumptions.iter().any(|(_, own)| own == fact)
        }) || uses_cover
            && matches!(assumption.statement.claim, Claim::Compare(Real::Size(Sort::Class), ..))
    };
    let assumptions: Vec<_> = assumptions.iter().filter(is_used).cloned().collect();
    // That the row before divides by a probability does not prove that it is positive.
    let is_only_defined = |assumption: &Assumption| {
        assumption.is_premise
            && !hypotheses.iter().any(|fact| assumption.claim.as_ref() == Some(fact))
    };
    if matches!(statement.claim, Claim::Compare(_, signs, _) if !Signs::ZERO.within(signs))
        && assumptions.iter().any(is_only_defined)
    {
        return Err(Reason::NoProof);
    }
    let inherited = assumptions
        .iter()
        .flat_map(|assumption| conditions(&assumption.statement))
        .filter(|condition| condition.presumed);
    let presumptions = presumptions
        .iter()
        .map(|(condition, _)| condition.real.clone())
        .chain(inherited.map(|condition| condition.real))
        .collect();
    let dirichlet = used.iter().any(Theorem::uses_dirichlet);
    Ok(Grounds { assumptions, presumptions, dirichlet, is_cramped: false })
}

/// The theorem, with a proof in place of each hypothesis that is not allowed.
fn discharged(
    prover: &mut Prover,
    theorem: &Theorem,
    is_allowed: impl Fn(&Rc<Fact>) -> bool,
) -> Option<Theorem> {
    let mut foreign = theorem.hypotheses().iter().filter(|fact| !is_allowed(fact));
    foreign.try_fold(theorem.clone(), |theorem, fact| {
        Some(theorem.discharge(&prover.prove(&fact.term, fact.signs)?))
    })
}

/// Proves a condition for being defined, or that it can only fail where a factor beside it is 0.
fn defined(prover: &mut Prover, condition: &Condition, fact: &Fact) -> Option<Theorem> {
    let is_own_excuse = |prover: &mut Prover| {
        let mut excuses =
            condition.excuses.iter().filter_map(|excuse| Lowering::default().real(excuse));
        excuses.find_map(|excuse| {
            // The excuse is this term times something, so it is 0 if this is.
            let (_, normal) = prover.normal(&fact.term)?;
            let (equation, multiple) = prover.normal(&excuse)?;
            let atom = normal.term();
            (excuse == fact.term || multiple.0.keys().all(|atoms| atoms.contains(&atom)))
                .then_some(equation)
        })
    };
    let exactly = |prover: &mut Prover, signs| {
        prover.prove(&fact.term, signs).filter(|theorem| {
            theorem.fact().term == fact.term && theorem.fact().signs.within(signs)
        })
    };
    exactly(prover, fact.signs).or_else(|| {
        let excuse = is_own_excuse(prover).filter(|_| fact.signs != Signs::ZERO)?;
        let own = prover.normal(&fact.term)?.0;
        Some(exactly(prover, Signs::NON_NEGATIVE)?.plus(&excuse).plus(&own))
    })
}
