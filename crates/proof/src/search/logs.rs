//! Bounds on the logarithms of a goal. They are found in the goal as it was written, because its
//! normal form has scattered the terms that belong together.

use bayeswork_kernel::{Index, Polynomial, Signs, Term, Theorem, Variable};

use super::Prover;

/// Σ over the variables of weight × log argument.
#[derive(Clone)]
struct Logarithm {
    variables: Vec<Variable>,
    weight: Term,
    argument: Term,
}

/// Like sums get like variables, so that their terms can be paired.
fn next_variable(binder: &Term, within: &[Variable], first: u64) -> Option<(Variable, Term)> {
    let (Term::Sum(sort, body) | Term::Product(sort, body)) = binder else { return None };
    let variable = (first..)
        .map(|id| Variable { id, sort: sort.clone() })
        .find(|variable| !within.contains(variable))?;
    Some((variable.clone(), body.at(&Index::Free(variable))))
}

/// With `is_argument`, the term is what a log is taken of.
fn gather(
    term: &Term,
    is_argument: bool,
    weight: &Term,
    variables: &[Variable],
    first: u64,
    found: &mut Vec<Logarithm>,
) {
    let is_compound =
        |term: &Term| term.any(&|inner| matches!(inner, Term::Product(..) | Term::Power(..)));
    match (term, is_argument) {
        (Term::Add(items), false) => {
            items.iter().for_each(|item| gather(item, false, weight, variables, first, found))
        }
        (Term::Multiply(items), false) => {
            let (logs, plain): (Vec<_>, Vec<_>) = items.iter().cloned().partition(Term::has_log);
            if let [log] = &logs[..] {
                gather(
                    log,
                    false,
                    &weight.times(&Term::Multiply(plain.into())),
                    variables,
                    first,
                    found,
                );
            }
        }
        (Term::Log(argument), false) => gather(argument, true, weight, variables, first, found),
        (Term::Sum(..), false) | (Term::Product(..), true) => {
            if let Some((variable, body)) = next_variable(term, variables, first) {
                gather(
                    &body,
                    is_argument,
                    weight,
                    &[variables, &[variable]].concat(),
                    first,
                    found,
                );
            }
        }
        (Term::Multiply(items), true) if is_compound(term) => {
            items.iter().for_each(|item| gather(item, true, weight, variables, first, found))
        }
        (Term::Inverse(inner), true) if is_compound(term) => {
            gather(inner, true, &Term::whole(-1).times(weight), variables, first, found)
        }
        (Term::Power(base, exponent), true) => {
            gather(base, true, &weight.times(exponent), variables, first, found)
        }
        (_, true) => found.push(Logarithm {
            variables: variables.to_vec(),
            weight: weight.clone(),
            argument: term.clone(),
        }),
        _ => {}
    }
}

impl Prover {
    /// Theorems that may account for the logarithms in a term that should not be negative.
    pub(super) fn log_bounds(&mut self, term: &Term) -> Vec<Theorem> {
        let mut logs = Vec::new();
        gather(term, false, &Term::whole(1), &[], term.last_id() + 1, &mut logs);
        logs.truncate(24);
        let by_argument = self.merged(logs.clone(), false);
        let mut bounds = Vec::new();
        for logs in [by_argument, logs] {
            let groups = self.merged(logs, true);
            let groups = self.merged(groups, false);
            for bound in [Self::tangent, Self::monotone] {
                let each: Vec<_> = groups
                    .iter()
                    .filter_map(|log| {
                        log.variables
                            .iter()
                            .rev()
                            .try_fold(bound(self, log)?, |theorem, variable| {
                                theorem.summed(variable)
                            })
                    })
                    .collect();
                bounds.extend(
                    each.iter().cloned().reduce(|a, b| a.plus(&b)).filter(|_| each.len() > 1),
                );
                bounds.extend(each);
            }
        }
        bounds
    }

    /// Joins logarithms of equal or opposite weight, or else those of one argument.
    fn merged(&mut self, logs: Vec<Logarithm>, by_weight: bool) -> Vec<Logarithm> {
        let mut groups: Vec<Logarithm> = Vec::new();
        for log in logs {
            let mut is_zero =
                |term: Term| self.normal(&term).is_some_and(|(_, rest)| rest.0.is_empty());
            let joined = groups
                .iter_mut()
                .filter(|group| {
                    group.variables.len() == log.variables.len()
                        && group.variables.iter().all(|own| log.variables.contains(own))
                })
                .any(|group| {
                    match by_weight {
                        true if is_zero(group.weight.minus(&log.weight)) => {
                            group.argument = group.argument.times(&log.argument)
                        }
                        true if is_zero(group.weight.plus(&log.weight)) => {
                            group.argument = group.argument.times(&log.argument.inverse())
                        }
                        false if is_zero(group.argument.minus(&log.argument)) => {
                            group.weight = group.weight.plus(&log.weight)
                        }
                        false if is_zero(group.argument.minus(&log.argument.inverse())) => {
                            group.weight = group.weight.minus(&log.weight)
                        }
                        _ => return false,
                    }
                    true
                });
            groups.extend((!joined).then_some(log));
        }
        groups
    }

    /// The weight and argument of −a log u, with a ≥ 0.
    fn oriented(&mut self, log: &Logarithm) -> Option<(Theorem, Term)> {
        [
            (Term::whole(-1).times(&log.weight), log.argument.clone()),
            (log.weight.clone(), log.argument.inverse()),
        ]
        .into_iter()
        .find_map(|(weight, argument)| {
            let weight = self.normal(&weight)?.1.term();
            Some((self.signs(&weight, Signs::NON_NEGATIVE)?, argument))
        })
    }

    /// a log u ≤ a u − a. Where a cancels in a u, this holds even if a is 0.
    fn tangent(&mut self, log: &Logarithm) -> Option<Theorem> {
        let (weight, argument) = self.oriented(log)?;
        let (_, mut product) = self.normal(&weight.fact().term.times(&argument))?;
        if let Some((mut atoms, times)) = product.0.pop_first().filter(|_| product.0.is_empty()) {
            while let Some(rest) = atoms
                .iter()
                .find_map(|atom| Polynomial::without(&atoms, &[atom.clone(), atom.inverse()]))
            {
                atoms = rest;
            }
            if let Some(cancelled) =
                self.signs(&Polynomial::monomial(times, atoms).term(), Signs::POSITIVE)
            {
                return Theorem::log_bound(&weight, &cancelled);
            }
        }
        let one = self.signs(&Term::whole(1), Signs::POSITIVE)?;
        Some(weight.times(&Theorem::log_bound(&one, &self.signs(&argument, Signs::POSITIVE)?)?))
    }

    /// −a log u ≥ 0 where u ≤ 1.
    fn monotone(&mut self, log: &Logarithm) -> Option<Theorem> {
        let (weight, argument) = self.oriented(log)?;
        let (one, positive) = (
            self.signs(&Term::whole(1), Signs::POSITIVE)?,
            self.signs(&argument, Signs::POSITIVE)?,
        );
        let gap = Term::whole(1).minus(&argument);
        let gap =
            self.signs(&gap, Signs::POSITIVE).or_else(|| self.signs(&gap, Signs::NON_NEGATIVE))?;
        let strict = self.signs(&weight.fact().term, Signs::POSITIVE);
        Some(strict.unwrap_or(weight).times(&Theorem::log_order(&one, &positive, &gap)?))
    }
}
