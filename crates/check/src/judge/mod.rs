//! Gives each claim of one part its verdict, in the order in which they were written.

mod chain;
mod decision;
mod ledger;
mod link;
mod product;
mod reading;
mod targets;

use std::collections::HashSet;

use bayeswork_notation::working::Line;
use bayeswork_problem::Part;

use crate::claim::{Claim, Verdict};
use crate::read::{Conclusion, Statement, Vocabulary, statements};
pub use ledger::Ledger;

/// The work that one script may take, in numbers read. What lies beyond it is unread.
pub const BUDGET: usize = 60_000;

struct Judge<'a> {
    part: &'a Part,
    vocabulary: &'a Vocabulary<'a>,
    ledger: Ledger,
    claims: Vec<Claim>,
    /// Each with the number of claims before it.
    conclusions: Vec<(usize, &'a Conclusion)>,
}

/// Judges a part's lines, starting from what the writer found in earlier parts.
pub fn judge(lines: &[Line], vocabulary: &Vocabulary, earlier: &Ledger) -> (Vec<Claim>, Ledger) {
    let statements = statements(lines, vocabulary);
    // A wrong value in a what-if is no claim, provided that the real one is given elsewhere.
    let mut meant = HashSet::new();
    loop {
        let part = vocabulary.part;
        let mut judge = Judge {
            part,
            vocabulary,
            ledger: earlier.for_part(part),
            claims: Vec::new(),
            conclusions: Vec::new(),
        };
        let mut asides = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            match statement {
                Statement::Conclusion(conclusion) => {
                    judge.conclusions.push((judge.claims.len(), conclusion))
                }
                Statement::Formula(formula) => {
                    let held = judge.chain(formula, formula.aside && !meant.contains(&index));
                    asides.extend(held.into_iter().map(|claim| (index, claim)));
                }
            }
        }
        let sound = judge
            .claims
            .iter()
            .filter(|claim| claim.verdict != Verdict::Wrong)
            .flat_map(|claim| &claim.states);
        let sound: HashSet<_> = sound.map(|(quantity, _)| *quantity).collect();
        let required: HashSet<_> =
            part.required().into_iter().flat_map(|required| required.quantities).collect();
        let is_meant = |claim: &Claim| {
            claim
                .faults
                .iter()
                .filter_map(|fault| fault.quantity)
                .any(|q| required.contains(&q) && !sound.contains(&q))
        };
        if !asides.iter().any(|(_, claim)| is_meant(claim)) {
            judge.decide();
            return (judge.claims, judge.ledger);
        }
        // If one is meant then so is its context, and a second round settles it.
        meant.extend(0..statements.len());
    }
}
