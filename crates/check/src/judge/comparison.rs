//! Judges `a > b` between values, or between the names of values.

use bayeswork_notation::working::{Link, Relation};
use bayeswork_problem::Quantity;

use super::Judge;
use crate::claim::{Claim, Fault, FaultKind, Verdict};
use crate::known::{Known, Taint};
use crate::read::{Formula, Meaning};

impl Judge<'_> {
    pub(super) fn comparison(
        &self,
        formula: &Formula,
        segments: &[&[Link]],
        values: Vec<Option<Known>>,
    ) -> Option<Claim> {
        // Between names, P(yes|x) > P(no|x) compares the writer's scores, whatever it calls them.
        let standing = |links: &[Link]| match self
            .vocabulary
            .meanings(&links[0].expr, Default::default())
            .first()?
        {
            Meaning::Quantity(
                Quantity::Posterior(class)
                | Quantity::Score(class)
                | Quantity::Prior(class)
                | Quantity::Likelihood(class),
            ) => self.ledger.own(Quantity::Score(*class)).last().cloned(),
            _ => None,
        };
        let by_score: Option<Vec<_>> = segments
            .iter()
            .map(|links| {
                (links.len() == 1 && !links[0].expr.has_number()).then(|| standing(links))?
            })
            .collect();
        let written: Option<Vec<_>> = values.into_iter().collect();
        let holds = |values: &&Vec<Known>| {
            values.windows(2).zip(&segments[1..]).all(|(pair, links)| {
                let (greater, lesser) = if links[0].relation == Some(Relation::Greater) {
                    (&pair[0], &pair[1])
                } else {
                    (&pair[1], &pair[0])
                };
                greater.range.1 >= lesser.range.0
            })
        };
        let readings: Vec<_> = by_score.iter().chain(&written).collect();
        let mut claim = Claim::new(
            formula.chain.span.clone(),
            Verdict::Correct,
            self.reading(None, &formula.chain.links),
        );
        match readings.iter().copied().find(holds) {
            Some(values) if values.iter().any(|known| known.taint != Taint::Sound) => {
                claim.verdict = Verdict::FollowThrough
            }
            Some(_) => {}
            None => {
                readings.first()?;
                claim.verdict = Verdict::Wrong;
                claim.faults.push(Fault::new(None, &claim.span, FaultKind::Comparison, Vec::new()));
            }
        }
        Some(claim)
    }
}
