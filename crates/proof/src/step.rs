//! The verdict on one step. Both engines always run, and trusted code checks what a proof rests on.

use std::rc::Rc;

use bayeswork_kernel::{Fact, Index, Signs, Sort, Term, Theorem, Variable};

use crate::conditions::{Condition, conditions};
use crate::lower::Lowering;
use crate::read::Unreadable;
use crate::refute::{self, Counterexample};
use crate::search::Prover;
use crate::tree::{Claim, Real, Statement};

/// Units of work for one step: in the kernel, and in the evaluator.
const PROOF_BUDGET: usize = 1_500_000;
const MODEL_BUDGET: usize = 3_000_000;

/// An assumption, or the statement that a row starting with ⇒ follows from.
#[derive(Clone)]
pub struct Assumption {
    pub statement: Statement,
    pub line: usize,
    pub is_premise: bool,
    /// What it says, and that it is defined.
    facts: Vec<Rc<Fact>>,
    /// What it says, alone.
    claim: Option<Fact>,
}

#[derive(Clone)]
pub enum Verdict {
    Proved(Grounds),
    Refuted(Box<Counterexample>),
    NotDecided(Reason),
}

#[derive(Clone, Default)]
pub struct Grounds {
    pub assumptions: Vec<Assumption>,
    /// The probabilities that are taken to be positive.
    pub presumptions: Vec<Real>,
    pub dirichlet: bool,
    /// Whether the assumptions force some size to be 1.
    pub is_cramped: bool,
}

#[derive(Clone)]
pub enum Reason {
    Unreadable(Unreadable),
    NoProof,
    Budget,
    /// It may hold, but this condition for being defined was not proved.
    Undefined(Box<Real>, Signs),
    /// It names an element, such as c_2, that was not proved to be there.
    OutOfRange,
    /// No model of the assumptions was found.
    Vacuous,
    /// A declaration on this line could not be read, so no counterexample is sure.
    UnreadDeclaration(usize),
    /// The kernel and the evaluator disagree, which is a fault in Bayeswork.
    Internal,
}

pub struct Context<'a> {
    pub assumptions: &'a [Assumption],
    /// Earlier steps that were proved.
    pub theorems: &'a [Theorem],
    pub classes: Option<u32>,
    pub unread_declaration: Option<usize>,
    /// The work that the rest of the file may take, in both engines together.
    pub budget: &'a mut usize,
}

impl Condition {
    /// Its variables are all universal. The joint probability is positive if the conditional is.
    fn fact(&self, lowering: &mut Lowering) -> Option<Fact> {
        let term = match &self.real {
            Real::Probability(outcome, event, Some(given)) if self.presumed => {
                lowering.real(&Real::Probability(
                    outcome.clone(),
                    crate::tree::Event::And(vec![event.clone(), given.clone()]),
                    None,
                ))?
            }
            real => lowering.real(real)?,
        };
        Some(Fact { term, signs: self.signs })
    }

    fn statement(&self) -> Option<Statement> {
        let variables = Lowering::default().real(&self.real)?.variables();
        Some(Statement {
            variables,
            guards: Vec::new(),
            claim: Claim::Compare(self.real.clone(), self.signs, Real::whole(0)),
        })
    }
}

impl Assumption {
    pub fn new(statement: Statement, line: usize, is_premise: bool) -> Self {
        let mut lowering = Lowering::default();
        // A divisor in an assumption is not 0, but only if nothing in the assumption can excuse it.
        let is_sure = |condition: &Condition| {
            condition.presumed
                || condition.excuses.is_empty()
                    && statement.guards.is_empty()
                    && condition.signs == Signs::NON_ZERO
                    && !statement.reals().iter().any(|real| real.any(&is_guarded))
        };
        let mut facts: Vec<_> = conditions(&statement)
            .iter()
            .filter(|condition| is_sure(condition))
            .filter_map(|condition| condition.fact(&mut lowering))
            .collect();
        let claim = lowering.fact(&statement);
        facts.extend(claim.clone());
        // To assume something of c_2 is to assume that there is one.
        let mut named: Vec<_> =
            facts.iter().flat_map(|fact| Fact::elements_of(&fact.term)).collect();
        if let Claim::Compare(Real::Size(sort), Signs::ZERO, size) = &statement.claim
            && statement.guards.is_empty()
        {
            let present =
                (2..=4).position(|n| *size == Real::whole(n)).map_or(0..0, |at| 2..at as u32 + 3);
            named.extend(present.flat_map(|n| {
                Fact::elements_of(&Term::Symbol("".into(), vec![Index::Nth(n, sort.clone())]))
            }));
        }
        facts.extend(named);
        Self {
            facts: facts.into_iter().chain(lowering.choices).map(Rc::new).collect(),
            claim,
            statement,
            line,
            is_premise,
        }
    }
}

fn is_guarded(real: &Real) -> bool {
    matches!(real, Real::Sum(range, _) | Real::Product(range, _) if range.guard.is_some())
        || matches!(real, Real::Expectation(..))
}

/// The verdict, and the theorem for later steps to use.
pub fn judge(statement: &Statement, context: &mut Context) -> (Verdict, Option<Theorem>) {
    let own = conditions(statement);
    let inherited =
        context.assumptions.iter().flat_map(|assumption| conditions(&assumption.statement));
    let presumed: Vec<_> = inherited
        .chain(own.iter().cloned())
        .filter(|condition| condition.presumed)
        .filter_map(|condition| condition.statement())
        .collect();
    let required: Vec<_> = presumed
        .iter()
        .chain(context.assumptions.iter().map(|assumption| &assumption.statement))
        .collect();
    // A quick look spares a false step the long search for a proof, and a proved one the long search for a model.
    let quick = (MODEL_BUDGET / 30).min(*context.budget);
    *context.budget -= quick / 20;
    let mut search = refute::search(statement, &required, 1, quick);
    let fuel = if search.counterexample.is_some() { PROOF_BUDGET / 50 } else { PROOF_BUDGET };
    let proof = prove(statement, &own, context, fuel);
    let is_settled = proof.is_ok() && search.is_roomy
        || search
            .counterexample
            .as_ref()
            .is_some_and(|found| !matches!(found.failure, refute::Failure::Undefined(_)));
    if !is_settled {
        let budget =
            (if proof.is_ok() { MODEL_BUDGET / 6 } else { MODEL_BUDGET }).min(*context.budget);
        *context.budget -= budget / 2;
        let long = refute::search(statement, &required, if proof.is_ok() { 3 } else { 14 }, budget);
        search = refute::Search {
            counterexample: long.counterexample.or(search.counterexample),
            is_possible: search.is_possible || long.is_possible,
            is_roomy: search.is_roomy || long.is_roomy,
        };
    }
    let verdict = match (proof, search.counterexample, context.unread_declaration) {
        (Ok(_), Some(_), _) => Verdict::NotDecided(Reason::Internal),
        (Ok(_), None, _) if !search.is_possible => {
            Verdict::NotDecided(if *context.budget < MODEL_BUDGET / 30 {
                Reason::Budget
            } else {
                Reason::Vacuous
            })
        }
        (Ok((grounds, theorem)), ..) => {
            return (Verdict::Proved(Grounds { is_cramped: !search.is_roomy, ..grounds }), theorem);
        }
        (Err(_), _, Some(line)) => Verdict::NotDecided(Reason::UnreadDeclaration(line)),
        (Err(_), Some(found), None) => Verdict::Refuted(found.into()),
        (Err(reason), None, None) => Verdict::NotDecided(reason),
    };
    (verdict, None)
}

fn prove(
    statement: &Statement,
    conditions: &[Condition],
    context: &mut Context,
    fuel: usize,
) -> Result<(Grounds, Option<Theorem>), Reason> {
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

    let fuel = fuel.min(*context.budget);
    let mut given: Vec<_> = allowed.iter().cloned().map(Theorem::assume).collect();
    let new = |given: &[Theorem], fuel| {
        Prover::new(given.to_vec(), cover.clone().map(Theorem::assume), fuel)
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
    // Most steps need no earlier one, and are proved sooner without them.
    prover.fuel = prover.fuel.min(if context.theorems.is_empty() { fuel } else { fuel / 8 });
    let start = prover.fuel;
    let mut found = attempt(&mut prover);
    let mut spent = start - prover.fuel;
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
    let hypotheses: Vec<_> = used.iter().flat_map(Theorem::hypotheses).cloned().collect();
    if !hypotheses.iter().all(is_allowed) {
        return Err(Reason::Internal);
    }
    let uses_cover = cover.as_ref().is_some_and(|cover| hypotheses.contains(cover));
    let is_used = |assumption: &&Assumption| {
        assumption.facts.iter().any(|fact| {
            hypotheses.contains(fact) && !presumptions.iter().any(|(_, own)| own == fact)
        }) || uses_cover
            && matches!(assumption.statement.claim, Claim::Compare(Real::Size(Sort::Class), ..))
    };
    let assumptions: Vec<_> = context.assumptions.iter().filter(is_used).cloned().collect();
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
        .flat_map(|assumption| self::conditions(&assumption.statement))
        .filter(|condition| condition.presumed);
    let presumptions = presumptions
        .iter()
        .map(|(condition, _)| condition.real.clone())
        .chain(inherited.map(|condition| condition.real))
        .collect();
    let dirichlet = used.iter().any(Theorem::uses_dirichlet);
    Ok((
        Grounds { assumptions, presumptions, dirichlet, is_cramped: false },
        used.pop().filter(|_| goal.is_some()),
    ))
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
