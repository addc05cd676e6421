//! From a plan and a stream of rows to a problem, in one pass.

use std::sync::Arc;

use crate::roles::{Roles, Scheme};
use crate::tally::Tally;
use crate::{Column, Diagnostic, Part, Place, Plan, Problem, Result};

pub struct Counting {
    plan: Plan,
    table: Place,
    /// For each part, its roles and the tally that counts for it.
    parts: Vec<(Roles, usize)>,
    tallies: Vec<Tally>,
}

impl Counting {
    pub fn start(plan: Plan, columns: &[Column], table: &Place) -> Result<Self> {
        let mut schemes: Vec<(Scheme, Vec<bool>)> = Vec::new();
        let mut parts = Vec::new();
        for settings in &plan.parts {
            let roles = Roles::assign(settings, columns, table)?;
            let shared = schemes.iter().position(|(scheme, _)| *scheme == roles.scheme);
            let index = shared.unwrap_or_else(|| {
                schemes.push((roles.scheme.clone(), vec![false; columns.len()]));
                schemes.len() - 1
            });
            roles.features.iter().for_each(|&column| schemes[index].1[column] = true);
            parts.push((roles, index));
        }
        let tallies =
            schemes.into_iter().map(|(scheme, needed)| Tally::new(scheme, columns, &needed, table));
        Ok(Self { tallies: tallies.collect::<Result<_>>()?, plan, parts, table: table.clone() })
    }

    /// Counts a row that has a cell for each column.
    pub fn push(&mut self, cells: &[&str], line: u64) -> Result<()> {
        self.tallies.iter_mut().try_for_each(|tally| tally.push(cells, line))
    }

    pub fn finish(self, warnings: &mut Vec<Diagnostic>) -> Result<Problem> {
        let datasets = self.tallies.into_iter().map(|tally| tally.finish(warnings).map(Arc::new));
        let datasets = datasets.collect::<Result<Vec<_>>>()?;
        let Plan { title, question, heading, lang, parts } = self.plan;
        let parts = parts.into_iter().zip(self.parts).map(|(settings, (roles, tally))| {
            Part::new(settings, roles, Arc::clone(&datasets[tally]), &self.table)
        });
        Ok(Problem { title, question, heading, lang, parts: parts.collect::<Result<_>>()? })
    }
}
