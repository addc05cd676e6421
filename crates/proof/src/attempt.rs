//! Asks the search for a proof of one step, and checks that it is of that step and rests only on what is allowed.

use std::rc::Rc;

use bayeswork_kernel::{Fact, Index, Signs, Sort, Term, Theorem, Variable};
use bayeswork_notation::derivation::Formula;

use crate::assumption::{Assumption, Source};
use crate::conditions::{Condition, conditions};
use crate::lower::Lowering;
use crate::read::{Feature, Scope, Unreadable};
use crate::search::{Effort, Prover};
use crate::tree::{Claim, Statement};
use crate::verdict::{Context, Grounds, Proof, QUICK, Reason};

pub fn prove(
    statement: &Statement,
    conditions: &[Condition],
    context: &mut Context,
    effort: Effort,
) -> Result<Proof, Reason> {
    let unsupported = || Reason::Unreadable(Unreadable::Unsupported(Feature::Lowering));
    let reduced = crate::gamma::reduced(statement);
    let (statement, mut lowering) = (reduced.as_ref().unwrap_or(statement), Lowering::default());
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

    // What holds by the meaning of the symbols: λ ≥ 0, each maximum is one, and a fixed size has no further elements.
    let covers: Vec<_> = context.assumptions.iter().filter_map(cover).collect();
    let lambda =
        Fact { term: Term::Symbol("λ".into(), Rc::default()), signs: Signs::NON_NEGATIVE };
    let meanings: Vec<_> = lowering.choices.drain(..).chain([lambda]).map(Rc::new).collect();
    let assumed = context.assumptions.iter().flat_map(|assumption| &assumption.facts);
    let allowed: Vec<_> = meanings
        .iter()
        .chain(assumed)
        .chain(presumptions.iter().map(|(_, fact)| fact))
        .cloned()
        .collect();
    let tables = TABLES.with(Clone::clone);
    let is_allowed = |hypothesis: &Rc<Fact>| {
        allowed.contains(hypothesis) || covers.contains(hypothesis) || tables.contains(hypothesis)
    };

    let fuel = effort.fuel.min(*context.budget);
    let mut given: Vec<_> = allowed.iter().cloned().map(Theorem::assume).collect();
    let new = |given: &[Theorem], fuel| {
        let (covers, effort) =
            (covers.iter().cloned().map(Theorem::assume).collect(), Effort { fuel, ..effort });
        match effort.is_recast {
            true => Prover::recasting(
                given.to_vec(),
                covers,
                tables.clone().map(Theorem::assume),
                effort,
            ),
            false => Prover::new(given.to_vec(), covers, effort),
        }
    };
    let mut prover = new(&given, fuel);
    let attempt = |prover: &mut Prover| {
        // That a step is defined is shown soon or not at all, so most of the work is kept for the step itself.
        let kept = prover.fuel.saturating_sub(QUICK.fuel * obligations.len());
        prover.fuel -= kept;
        let used = obligations.iter().map(|(condition, fact)| {
            defined(prover, condition, fact)
                .ok_or_else(|| Reason::Undefined(condition.real.clone().into(), condition.signs))
        });
        let used = used.collect::<Result<Vec<_>, _>>();
        prover.fuel += kept;
        let mut used = used?;
        for Fact { term, signs } in sides.iter().flat_map(Fact::elements_of) {
            // A value of a bound feature must be there for every feature.
            let any = Index::Free(Variable { id: 'j'.into(), sort: Sort::Feature });
            let bound: Vec<_> = (0..8).map(|depth| (Index::Bound(depth), any.clone())).collect();
            let term = term.replace(&bound);
            used.push(prover.establish(&term, signs).ok_or(Reason::OutOfRange)?);
        }
        let theorem = match (&statement.claim, &goal) {
            (Claim::SameMaxima(variable, ..), _) => prover
                .same_maxima(variable, &sides[0], &sides[1])
                .filter(|same| same.about().0 == variable && same.about().1[..] == sides[..])
                .map(|same| same.grounds()),
            (_, Some(goal)) => prover.establish(&goal.term, goal.signs).filter(|theorem| {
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
    let mut earlier = Vec::new();
    if found.is_err() && !context.theorems.is_empty() {
        // An earlier step counts only if what it presumed holds here too.
        prover.fuel = fuel / 8;
        for (line, theorem) in context.theorems.iter().rev().take(12) {
            earlier.extend(
                discharged(&mut prover, theorem, is_allowed).map(|theorem| (*line, theorem)),
            );
        }
        // Each is assumed at first, so that the proof shows which it used.
        given.extend(
            earlier.iter().map(|(_, theorem)| Theorem::assume(theorem.fact().clone().into())),
        );
        prover = new(&given, fuel);
        found = attempt(&mut prover);
        spent += fuel - prover.fuel;
    }
    *context.budget = context.budget.saturating_sub(spent);
    let mut used = found?;
    earlier.retain(|(_, own)| {
        let is_it = |fact: &Rc<Fact>| **fact == *own.fact() && !is_allowed(fact);
        used.iter().flat_map(Theorem::hypotheses).any(is_it)
    });
    let own = grounds(statement, &used, context.assumptions, &presumptions)?.assumptions;
    let direct = own.iter().map(|assumption| assumption.line).collect();
    for theorem in &mut used {
        let whole = earlier.iter().fold(theorem.clone(), |whole, (_, own)| whole.discharge(own));
        *theorem = discharged(&mut prover, &whole, is_allowed).ok_or(Reason::OutOfRange)?;
    }
    if !used.iter().flat_map(Theorem::hypotheses).all(is_allowed) {
        return Err(Reason::Internal);
    }
    let grounds = grounds(statement, &used, context.assumptions, &presumptions)?;
    let steps = earlier.iter().rev().map(|(line, _)| *line).collect();
    Ok((Grounds { steps, direct, ..grounds }, used.pop().filter(|_| goal.is_some())))
}

thread_local! {
    /// Short names for a prior and a conditional. No page can write them, so to define them assumes nothing.
    static TABLES: [Rc<Fact>; 2] = ["P(Y=c_k)", "P(X^{(j)}=a_{jl}|Y=c_k)"].map(|text| {
        let scope = Scope::default();
        let real = scope.parse(&Formula::new(text)).and_then(|node| scope.meaning(&node)).ok().map(|own| own.real);
        let named = real.and_then(|real| Some(Lowering::default().real(&real)?.minus(&Term::Symbol("P#table".into(), real.entry()?.indices.into()))));
        Rc::new(Fact { term: named.unwrap_or(Term::whole(0)), signs: Signs::ZERO })
    });
}

/// With K or every S_j fixed: that each element is one of the first so many.
fn cover(assumption: &Assumption) -> Option<Rc<Fact>> {
    let (sort, size) = assumption.fixes()?;
    let is_general = matches!(sort, Sort::Value(feature) if matches!(**feature, Index::Free(_)));
    let own = Index::Free(Variable { id: 1 << 40, sort: sort.clone() });
    let each = Term::Add(
        (1..=size).map(|n| Term::Equal(own.clone(), Index::Nth(n, sort.clone()))).collect(),
    );
    (*sort == Sort::Class || is_general)
        .then(|| Fact { term: each.minus(&Term::whole(1)), signs: Signs::ZERO }.into())
}

/// The assumptions and presumptions behind some theorems.
fn grounds(
    statement: &Statement,
    used: &[Theorem],
    assumptions: &[Assumption],
    presumptions: &[(&Condition, Rc<Fact>)],
) -> Result<Grounds, Reason> {
    let hypotheses: Vec<_> = used.iter().flat_map(Theorem::hypotheses).cloned().collect();
    let is_used = |assumption: &&Assumption| {
        assumption.facts.iter().any(|fact| {
            hypotheses.contains(fact) && !presumptions.iter().any(|(_, own)| own == fact)
        }) || cover(assumption).is_some_and(|cover| hypotheses.contains(&cover))
    };
    let assumptions: Vec<_> = assumptions.iter().filter(is_used).cloned().collect();
    // That the row before divides by a probability does not prove that it is positive.
    let is_only_defined = |assumption: &Assumption| {
        matches!(assumption.source, Source::Premise | Source::Stationary(_))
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
    // What was used only for a probability that it presumes positive shows among the presumptions.
    let is_stated = |assumption: &Assumption| {
        let own = conditions(&assumption.statement).into_iter().filter(|own| own.presumed);
        let presumed: Vec<_> = own.filter_map(|own| own.fact(&mut Lowering::default())).collect();
        assumption.fixes().is_some()
            || assumption
                .facts
                .iter()
                .any(|fact| hypotheses.contains(fact) && !presumed.contains(fact))
    };
    let assumptions =
        assumptions.iter().filter(|own| own.is_premise() || is_stated(own)).cloned().collect();
    let dirichlet = used.iter().any(Theorem::uses_dirichlet);
    Ok(Grounds { assumptions, presumptions, dirichlet, ..Grounds::default() })
}

/// The theorem, with a proof in place of each hypothesis that is not allowed.
fn discharged(
    prover: &mut Prover,
    theorem: &Theorem,
    is_allowed: impl Fn(&Rc<Fact>) -> bool,
) -> Option<Theorem> {
    let mut foreign = theorem.hypotheses().iter().filter(|fact| !is_allowed(fact));
    foreign.try_fold(theorem.clone(), |theorem, fact| {
        Some(theorem.discharge(&prover.establish(&fact.term, fact.signs)?))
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
        prover.establish(&fact.term, signs).filter(|theorem| {
            theorem.fact().term == fact.term && theorem.fact().signs.within(signs)
        })
    };
    exactly(prover, fact.signs).or_else(|| {
        let excuse = is_own_excuse(prover).filter(|_| fact.signs != Signs::ZERO)?;
        let own = prover.normal(&fact.term)?.0;
        Some(exactly(prover, Signs::NON_NEGATIVE)?.plus(&excuse).plus(&own))
    })
}
