//! A whole script, checked.

use std::collections::{BTreeSet, HashMap};

use bayeswork_core::Rational;
use bayeswork_notation::working::Line;
use bayeswork_notation::{Flavour, Lines, working};
use bayeswork_problem::{Misconception, Problem, Quantity};

use crate::claim::{Claim, Verdict};
use crate::judge::{Ledger, judge};
use crate::known::Taint;
use crate::marks::{PartMarks, marks};
use crate::read::vocabularies;
use crate::{headings, parts};

/// Lines of a script that are read, and bytes of them without markup. Working after them is unread.
const MAX_LINES: usize = 20_000;
const MAX_BYTES: usize = 200_000;

pub struct Report<'a> {
    pub problem: &'a Problem,
    pub text: &'a str,
    pub lines: Lines<'a>,
    pub claims: Vec<Claim>,
    /// For each part.
    pub marks: Vec<PartMarks>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// Everything is right and complete.
    Right,
    /// Something is wrong, or is absent while nothing was unread.
    Wrong,
    /// A person must look.
    Unsure,
}

pub fn check<'a>(problem: &'a Problem, text: &'a str, flavour: Flavour) -> Report<'a> {
    let is_numeric = problem.parts.iter().any(|part| part.numeric_features().next().is_some());
    let mut lines = working::read(
        text,
        flavour,
        if is_numeric { working::Numbers::Statistics } else { working::Numbers::Shares },
    );
    let mut beyond = lines.split_off(lines.len().min(MAX_LINES));
    let section = problem.heading.as_ref().map(|heading| headings::section(&lines, heading));
    let mut lines: Vec<_> =
        lines.drain(section.clone().flatten().unwrap_or(0..lines.len())).collect();
    beyond.splice(..0, lines.split_off(Line::within(&lines, MAX_BYTES)));
    let vocabularies = vocabularies(&problem.parts, &lines);
    let (mut ledger, mut judged) = (Ledger::default(), Vec::new());
    let (divided, unplaced) = parts::divide(problem, lines, &vocabularies);
    for (index, lines) in divided.into_iter().enumerate() {
        let mut claims = Vec::new();
        if problem.parts[index].manual.is_none() {
            (claims, ledger) = judge(&lines, &vocabularies[index], &ledger);
        }
        for claim in &mut claims {
            claim.part = index;
            // Without its heading, a line may answer some other question.
            if section == Some(None) && claim.verdict == Verdict::Wrong {
                *claim = Claim { part: index, ..Claim::unread(claim.span.clone()) };
            }
        }
        judged.push((claims, ledger.inherited.clone()));
    }
    rank_causes(&mut judged);
    let mut charged = BTreeSet::new();
    let marks = problem
        .parts
        .iter()
        .zip(&judged)
        .map(|(part, (claims, inherited))| marks(part, claims, inherited, &mut charged))
        .collect();
    let mut claims: Vec<_> = judged.into_iter().flat_map(|(claims, _)| claims).collect();
    let unreached = [&unplaced, &beyond]
        .into_iter()
        .filter_map(|lines| lines.iter().find(|line| !line.cells.is_empty()));
    claims.extend(unreached.map(|line| Claim::unread(line.span.clone())));
    Report { problem, text, lines: Lines::new(text), claims, marks }
}

/// Puts first the cause that explains most of the script, and a miscount last.
fn rank_causes<T>(judged: &mut [(Vec<Claim>, T)]) {
    let mut explained: HashMap<Misconception, usize> = HashMap::new();
    let mut faults: Vec<_> = judged
        .iter_mut()
        .flat_map(|(claims, _)| claims)
        .flat_map(|claim| &mut claim.faults)
        .collect();
    faults
        .iter()
        .flat_map(|fault| &fault.causes)
        .for_each(|&cause| *explained.entry(cause).or_default() += 1);
    for fault in &mut faults {
        fault.causes.sort_by_key(|&cause| {
            (
                cause == Misconception::Miscount,
                std::cmp::Reverse(explained[&cause]),
                cause != Misconception::PriorSmoothing,
            )
        });
    }
}

impl Report<'_> {
    pub fn score(&self) -> Rational {
        self.marks.iter().map(PartMarks::score).sum()
    }

    pub fn out_of(&self) -> Rational {
        self.marks.iter().map(PartMarks::out_of).sum()
    }

    /// How many of the required numbers it gives rightly and with no mistake behind them, and how many there are.
    pub fn right_numbers(&self) -> (usize, usize) {
        let required = self.problem.parts.iter().enumerate().flat_map(|(index, part)| {
            part.required()
                .into_iter()
                .flat_map(|required| required.quantities)
                .map(move |quantity| (index, quantity))
        });
        let required: Vec<_> =
            required.filter(|(_, quantity)| *quantity != Quantity::Decision).collect();
        let is_right = |&&(part, quantity): &&(usize, Quantity)| {
            self.claims
                .iter()
                .any(|claim| claim.part == part && claim.states.contains(&(quantity, Taint::Sound)))
        };
        (required.iter().filter(is_right).count(), required.len())
    }

    pub fn has(&self, verdict: Verdict) -> bool {
        self.claims.iter().any(|claim| claim.verdict == verdict)
    }

    pub fn outcome(&self) -> Outcome {
        let is_absent =
            self.marks.iter().flat_map(|marks| &marks.steps).any(|step| !step.absent.is_empty());
        let is_manual = self.marks.iter().any(|marks| marks.manual.is_some());
        match (self.has(Verdict::Wrong), self.has(Verdict::Unread)) {
            (true, _) => Outcome::Wrong,
            (_, true) => Outcome::Unsure,
            _ if is_absent || self.claims.is_empty() && !is_manual => Outcome::Wrong,
            _ if is_manual => Outcome::Unsure,
            _ => Outcome::Right,
        }
    }

    /// The outcome of only reading: whether there is working, and all of it was read.
    pub fn reading_outcome(&self) -> Outcome {
        match self.has(Verdict::Unread) {
            true => Outcome::Unsure,
            false if self.claims.is_empty() => Outcome::Wrong,
            false => Outcome::Right,
        }
    }

    pub fn source(&self, claim: &Claim) -> &str {
        &self.text[claim.span.clone()]
    }
}
