//! Gives each claim of one part its verdict, in the order in which they were written.

mod account;
mod chain;
mod comparison;
mod decision;
mod ledger;
mod link;
mod measures;
mod product;
mod reading;
mod targets;

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

use bayeswork_core::Rational;
use bayeswork_notation::working::Line;
use bayeswork_problem::{Misconception, Part, Quantity};

use crate::budget::Lookups;
use crate::claim::{Claim, Verdict};
use crate::known::{Known, Taint};
use crate::read::{Base, Conclusion, Statement, Vocabulary, statements, without_logs};
pub use ledger::Ledger;

struct Judge<'a> {
    part: &'a Part,
    vocabulary: &'a Vocabulary<'a>,
    ledger: Ledger,
    claims: Vec<Claim>,
    /// Each with the number of claims before it.
    conclusions: Vec<(usize, &'a Conclusion)>,
    /// Densities and wrong rules are slow to work out, and are asked for again and again.
    truths: RefCell<HashMap<Quantity, Option<Known>>>,
    wrong: RefCell<HashMap<Quantity, Vec<(Misconception, Rational)>>>,
    /// Once these are spent no value is found, so whatever was being judged must be left unread.
    lookups: Cell<Lookups>,
}

/// Judges a part's lines, starting from what the writer found in earlier parts.
pub fn judge(lines: &[Line], vocabulary: &Vocabulary, earlier: &Ledger) -> (Vec<Claim>, Ledger) {
    let mut readings = Vec::new();
    // A bare `log` has the base under which most is right.
    for base in Base::ALL {
        let mut lines = lines.to_vec();
        let logs = without_logs(&mut lines, base);
        let mut start = earlier.for_part(vocabulary.part);
        start.budget.retries = if logs.is_guessed { Base::ALL.len() - 1 } else { 0 };
        let (mut claims, ledger) = judge_products(&lines, vocabulary, &start);
        for claim in &mut claims {
            let at = logs.chains.partition_point(|(span, _)| span.end < claim.span.end);
            claim.base = logs
                .chains
                .get(at)
                .filter(|(span, _)| span.start < claim.span.end)
                .map(|(_, base)| *base);
        }
        readings.push((claims, ledger));
        if !logs.is_guessed {
            break;
        }
    }
    let merit = |claim: &Claim| {
        claim.states.iter().filter(|(_, taint)| *taint == Taint::Sound).count() as isize
            - 2 * claim.faults.len() as isize
    };
    readings
        .into_iter()
        .min_by_key(|(claims, _)| -claims.iter().map(merit).sum::<isize>())
        .unwrap_or_default()
}

fn judge_products(lines: &[Line], vocabulary: &Vocabulary, start: &Ledger) -> (Vec<Claim>, Ledger) {
    let statements = statements(lines, vocabulary);
    // A wrong value in a what-if is no claim, provided that the real one is given elsewhere.
    let mut meant = HashSet::new();
    loop {
        let part = vocabulary.part;
        let mut judge = Judge {
            part,
            vocabulary,
            ledger: start.clone(),
            claims: Vec::new(),
            conclusions: Vec::new(),
            truths: RefCell::default(),
            wrong: RefCell::default(),
            lookups: start.budget.lookups.into(),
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
            judge.claims.sort_by_key(|claim| (claim.span.end, claim.span.start));
            judge.ledger.budget.lookups = judge.lookups.get();
            return (judge.claims, judge.ledger);
        }
        // If one is meant then so is its context, and a second round settles it.
        meant.extend(0..statements.len());
    }
}
