//! Which lines of a script answer which part.

use std::cmp::Reverse;
use std::ops::Range;

use bayeswork_core::number::plain;
use bayeswork_notation::working::Line;
use bayeswork_problem::{Part, Problem, Quantity};

use crate::budget::BUDGET;
use crate::claim::{Claim, Verdict};
use crate::headings::opens;
use crate::judge::{Ledger, judge};
use crate::read::{Vocabulary, key};

/// The most places at which the start of a part is tried.
const MAX_CUTS: usize = 24;
/// The most text that is judged for one of them.
const TRIAL_BYTES: usize = 30_000;
/// Prose is work too: this much counts as one number.
const BYTES_A_UNIT: usize = 3;
/// The work of trying them, for all the parts that lack a heading.
const MAX_SEARCH: usize = 3 * BUDGET;

/// Each part's lines, and those that it would take too long to place.
/// A table with a column for each part gives each its own column.
pub fn divide(
    problem: &Problem,
    mut lines: Vec<Line>,
    vocabularies: &[Vocabulary],
) -> (Vec<Vec<Line>>, Vec<Line>) {
    if problem.parts.len() == 1 {
        return (vec![lines], Vec::new());
    }
    let mut shared = vec![Vec::new(); problem.parts.len()];
    for table in lines
        .chunk_by_mut(|a, b| a.cells.len() > 1 && b.cells.len() > 1)
        .filter(|table| table.len() > 1)
    {
        let owners: Vec<_> = table[0].cells.iter().map(|cell| owner(problem, &cell.text)).collect();
        if owners.iter().flatten().min() == owners.iter().flatten().max() {
            continue;
        }
        for line in table {
            for (part, lines) in shared.iter_mut().enumerate() {
                let is_its = |column: usize| {
                    owners.get(column).is_none_or(|owner| owner.is_none_or(|owner| owner == part))
                };
                let cells = line
                    .cells
                    .iter()
                    .enumerate()
                    .filter(|(column, _)| is_its(*column))
                    .map(|(_, cell)| cell.clone());
                lines.push(Line { cells: cells.collect(), ..line.clone() });
            }
            line.cells.clear();
        }
    }
    let mut ranges = headed(problem, &lines);
    let unplaced = place_unheaded(&mut ranges, &lines, vocabularies);
    let parts =
        ranges.into_iter().map(Option::unwrap_or_default).zip(shared).map(|(range, mut shared)| {
            let at = shared.first().map_or(0, |first| {
                lines[range.clone()]
                    .iter()
                    .rposition(|line| !line.cells.is_empty() && line.span.start < first.span.start)
                    .map_or(0, |last| last + 1)
            });
            let blank = Line { span: 0..0, heading: None, cells: Vec::new(), columns: Vec::new() };
            shared.insert(0, blank.clone());
            [
                &lines[range.start..range.start + at],
                &shared,
                &[blank],
                &lines[range.start + at..range.end],
            ]
            .concat()
        });
    (parts.collect(), unplaced)
}

/// The part that a column's head names, by its name or by its λ.
fn owner(problem: &Problem, head: &str) -> Option<usize> {
    let (parts, name) = (&problem.parts, key(head));
    let by_lambda = |part: &Part| {
        let words: &[&str] = match &*plain(&part.method.lambda) {
            "0" => &["mle", "likelihood", "unsmoothed", "极大似然", "最大似然"],
            _ => &["laplace", "bayesian", "拉普拉斯", "贝叶斯估计"],
        };
        name.ends_with(&format!("λ={}", plain(&part.method.lambda)))
            || words.iter().any(|word| name.contains(word))
    };
    let mut fitting = (0..parts.len()).filter(|&index| by_lambda(&parts[index]));
    let named = (0..parts.len()).find(|&index| opens(head, false, &parts[index], index));
    named.or_else(|| fitting.next().filter(|_| fitting.next().is_none()))
}

/// The lines under each part's heading. The first part needs none.
fn headed(problem: &Problem, lines: &[Line]) -> Vec<Option<Range<usize>>> {
    let count = problem.parts.len();
    let texts: Vec<_> = lines.iter().map(Line::text).collect();
    let has_working = |range: Range<usize>| {
        lines[range].iter().flat_map(|line| &line.cells).any(|cell| {
            cell.chains().any(|chain| {
                chain.links.iter().any(|link| link.expr.has_number() && !link.expr.is_integer())
            })
        })
    };
    let marks: Vec<_> = (0..lines.len())
        .filter_map(|line| {
            let part = (0..count).find(|&index| {
                lines[line].cells.len() == 1
                    && opens(
                        &texts[line],
                        lines[line].heading.is_some(),
                        &problem.parts[index],
                        index,
                    )
            })?;
            Some((line, part))
        })
        .collect();
    // A copy of the question also has the headings, but no working under them.
    let mut ranges: Vec<Option<Range<usize>>> = vec![None; count];
    let mut runs = marks.chunk_by(|a, b| a.1 == b.1).map(|run| run[0]).peekable();
    while let Some((start, part)) = runs.next() {
        let range = start..runs.peek().map_or(lines.len(), |next| next.0);
        if ranges[part].clone().is_none_or(|old| !has_working(old)) {
            ranges[part] = Some(range);
        } else if let Some(last) = ranges
            .iter_mut()
            .flatten()
            .find(|other| other.end == start && has_working(start..range.end))
        {
            // Steps lettered a, b, c within a later part.
            last.end = range.end;
        }
    }
    let first = ranges.iter().flatten().map(|range| range.start).min().unwrap_or(lines.len());
    match &mut ranges[0] {
        Some(range) if range.start == first => range.start = 0,
        None => ranges[0] = Some(0..first),
        _ => {}
    }
    ranges
}

/// Gives each part with no heading the end of the part before it. Returns the lines left unplaced.
fn place_unheaded(
    ranges: &mut [Option<Range<usize>>],
    lines: &[Line],
    vocabularies: &[Vocabulary],
) -> Vec<Line> {
    let (mut ledger, mut searched, mut unplaced) = (Ledger::default(), 0, Vec::new());
    for part in 0..ranges.len() - 1 {
        let range = ranges[part].clone().unwrap_or_default();
        if ranges[part + 1].is_none() {
            let cut = if vocabularies[part + 1].part.manual.is_some() {
                range.end
            } else if searched > MAX_SEARCH {
                unplaced.extend_from_slice(&lines[range]);
                ranges[part] = None;
                continue;
            } else {
                let lines = &lines[range.clone()];
                range.start + best_cut(lines, &vocabularies[part..], &ledger, &mut searched)
            };
            (ranges[part], ranges[part + 1]) = (Some(range.start..cut), Some(cut..range.end));
        }
        if ranges.iter().any(Option::is_none) {
            let lines = &lines[ranges[part].clone().unwrap_or_default()];
            ledger = judge(lines, &vocabularies[part], &ledger).1;
        }
    }
    unplaced
}

/// Where the first of these parts ends: at the place that leaves most right and least wrong.
fn best_cut(
    all: &[Line],
    vocabularies: &[Vocabulary],
    earlier: &Ledger,
    searched: &mut usize,
) -> usize {
    let lines = &all[..Line::within(all, TRIAL_BYTES)];
    let line_of = |claim: &Claim| {
        lines.iter().position(|line| line.span.end >= claim.span.end).unwrap_or(lines.len())
    };
    let (claims, ledger) = judge(lines, &vocabularies[0], earlier);
    let mut seen = std::collections::HashSet::new();
    let mut cuts = vec![0];
    for claim in claims.iter().take(2000) {
        let restated = claim.subject.is_some_and(|subject| !seen.insert(subject));
        if restated
            || claim.verdict == Verdict::Wrong
            || claim.subject.is_some_and(|subject| subject.is_estimate())
                && seen.iter().any(|other| !other.is_estimate())
        {
            cuts.push(line_of(claim));
        }
    }
    // What the first part takes for a what-if may be the next part's working.
    let (next, _) = judge(lines, &vocabularies[1], earlier);
    let only_next = |claim: &&Claim| {
        claim.verdict == Verdict::Correct
            && claims.iter().take(2000).all(|first| first.span != claim.span)
    };
    cuts.extend(next.iter().take(2000).find(only_next).map(line_of));
    cuts.sort_unstable();
    cuts.dedup();
    let bytes = lines.iter().map(Line::length).sum::<usize>();
    let work = ledger.budget.since(earlier.budget).max(bytes / BYTES_A_UNIT);
    cuts.truncate(MAX_CUTS.min(BUDGET / work));
    *searched = searched.saturating_add(work.saturating_mul(cuts.len() + 3));
    if cuts.is_empty() {
        return all.len();
    }
    cuts.push(lines.len());
    let is_last = vocabularies[2..].iter().all(|later| later.part.manual.is_some());
    let total = |&cut: &usize| {
        let (mut first, ledger) = judge(&lines[..cut], &vocabularies[0], earlier);
        // Estimates after its decision add nothing to a part, and are more likely the next one's.
        let after = first.iter_mut().skip_while(|claim| claim.subject != Some(Quantity::Decision));
        let late = after
            .filter(|claim| claim.subject.is_some_and(Quantity::is_estimate))
            .map(|claim| claim.states.clear())
            .count();
        let (second, _) = judge(&lines[cut..], &vocabularies[1], &ledger);
        // With more parts to come, the next may end anywhere.
        let next = if is_last { merits(&second).last() } else { merits(&second).max() };
        let [first, next] = [merits(&first).last(), next].map(Option::unwrap_or_default);
        (first.0 + next.0, first.1 + next.1, Reverse(late))
    };
    cuts.into_iter().max_by_key(total).filter(|&cut| cut < lines.len()).unwrap_or(all.len())
}

/// After each claim: the quantities stated so far less the faults and, to break ties, how few the faults are.
fn merits(claims: &[Claim]) -> impl Iterator<Item = (isize, isize)> {
    let (mut stated, mut faults) = (std::collections::HashSet::<Quantity>::new(), 0);
    std::iter::once((0, 0)).chain(claims.iter().map(move |claim| {
        stated.extend(claim.states.iter().map(|(quantity, _)| *quantity));
        faults += claim.faults.len();
        (stated.len() as isize - faults as isize, -(faults as isize))
    }))
}
