//! Assumptions and conditions for being defined, as the kernel's facts.

use std::rc::Rc;

use bayeswork_kernel::{Fact, Index, Signs, Sort, Term};

use crate::conditions::{Condition, conditions};
use crate::lower::{Lowering, identity};
use crate::tree::{Claim, Real, Statement};

/// Why a statement may be used.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// `Let`, `Assume` or `--assume`.
    Declared,
    /// A row that starts with ⇒ follows from it.
    Premise,
    /// Its form, or the words before it, make it a hypothesis.
    Stated,
    /// The derivative by this is 0.
    Stationary(String),
    /// A logarithm or a divisor needs it of a letter that nobody declared.
    Defined,
    /// The page has two classes, or features of two values.
    Convention,
}

/// An assumption, or the statement that a row starting with ⇒ follows from.
#[derive(Clone)]
pub struct Assumption {
    pub statement: Statement,
    pub line: usize,
    pub source: Source,
    /// What it says, and that it is defined.
    pub facts: Vec<Rc<Fact>>,
    /// What it says, alone.
    pub claim: Option<Fact>,
}

impl Condition {
    /// Its variables are all universal. The joint probability is positive if the conditional is.
    pub fn fact(&self, lowering: &mut Lowering) -> Option<Fact> {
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

    pub fn statement(&self) -> Option<Statement> {
        let variables = Lowering::default().real(&self.real)?.variables();
        Some(Statement {
            variables,
            guards: Vec::new(),
            claim: Claim::Compare(self.real.clone(), self.signs, Real::whole(0)),
        })
    }
}

impl Assumption {
    pub fn new(statement: Statement, line: usize, source: Source) -> Self {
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
                Fact::elements_of(&Term::Symbol("".into(), [Index::Nth(n, sort.clone())].into()))
            }));
        }
        facts.extend(named);
        Self {
            facts: facts.into_iter().chain(lowering.choices).map(Rc::new).collect(),
            claim,
            statement,
            line,
            source,
        }
    }

    /// Whether the two say the same, whatever their letters.
    pub fn is_like(&self, other: &Self) -> bool {
        let key = |own: &Self| own.claim.as_ref().map(|fact| (identity(&fact.term).0, fact.signs));
        key(self) == key(other)
    }

    pub fn is_premise(&self) -> bool {
        self.source == Source::Premise
    }

    /// The sort whose size it fixes at 2, 3 or 4, and that size.
    pub fn fixes(&self) -> Option<(&Sort, u32)> {
        let (Real::Size(sort), size) =
            self.statement.equation().filter(|_| self.statement.guards.is_empty())?
        else {
            return None;
        };
        Some((sort, (2..=4).find(|&n| *size == Real::whole(n.into()))?))
    }
}

fn is_guarded(real: &Real) -> bool {
    matches!(real, Real::Sum(range, _) | Real::Product(range, _) if range.guard.is_some())
        || matches!(real, Real::Expectation(..))
}
