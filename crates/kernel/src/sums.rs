//! Normal forms under a binder: finite sums, finite products, and the Dirichlet integral.

use crate::theorem::Session;
use crate::{Index, Polynomial, Rational, Signs, Sort, Term, Variable};

/// The most indices of one irreducible sum; each of their orders is tried.
const MAX_INDICES: usize = 5;

fn product(atoms: &[Term]) -> Term {
    Term::Multiply(atoms.into())
}

/// A variable's sort may name another, whose binder must then stand outside.
fn summed(variables: &[Variable], body: Term) -> Term {
    let (inner, outer): (Vec<_>, Vec<_>) =
        variables.iter().partition(|variable| matches!(variable.sort, Sort::Value(_)));
    outer.into_iter().chain(inner).rev().fold(body, |body, variable| body.sum(variable))
}

fn ranges_over(variable: &Variable, other: &Variable) -> bool {
    Term::Size(variable.sort.clone()).mentions(other)
}

impl Session<'_> {
    pub fn open(&self, binder: &Term) -> Option<(Variable, Term)> {
        binder.open(self.last_id())
    }

    /// Σ is linear.
    pub fn sum(&mut self, variables: Vec<Variable>, body: &Term) -> Option<Polynomial> {
        let mut total = Polynomial::default();
        for (atoms, coefficient) in self.normal(body)?.0 {
            total.add(self.sum_of_atoms(variables.clone(), atoms)?, &coefficient);
        }
        Some(total)
    }

    fn sum_of_atoms(
        &mut self,
        mut variables: Vec<Variable>,
        mut atoms: Vec<Term>,
    ) -> Option<Polynomial> {
        // A sum within a sum joins it.
        let outer = variables.len();
        while let Some(index) = atoms.iter().position(|atom| {
            matches!(atom, Term::Sum(..))
                && variables.iter().any(|variable| atom.mentions(variable))
        }) {
            let last = variables
                .iter()
                .map(|variable| variable.id)
                .fold(self.last_id().max(product(&atoms).last_id()), u64::max);
            let (variable, body) = atoms.remove(index).open(last)?;
            variables.push(variable);
            atoms.extend(if let Term::Multiply(items) = &body {
                items.to_vec()
            } else {
                vec![body]
            });
        }
        // Σ_k I(k = t) f(k) = f(t), if t is in k's range and does not depend on k.
        for (index, atom) in atoms.iter().enumerate() {
            let Term::Equal(a, b) = atom else { continue };
            for (bound, value) in [(a, b), (b, a)].into_iter().filter(|(bound, value)| {
                bound.sort() == value.sort() && !value.any(&mut |inner| inner == *bound)
            }) {
                let Some(gone) =
                    variables.iter().position(|variable| Index::Free(variable.clone()) == *bound)
                else {
                    continue;
                };
                self.names(value);
                let pairs = [(bound.clone(), value.clone())];
                let renamed =
                    |variable: &Variable| match Index::Free(variable.clone()).replace(&pairs) {
                        Index::Free(variable) => Some(variable),
                        _ => None,
                    };
                let rest: Option<Vec<_>> = [&variables[..gone], &variables[gone + 1..]]
                    .concat()
                    .iter()
                    .map(renamed)
                    .collect();
                return self.normal(&summed(
                    &rest?,
                    product(&[&atoms[..index], &atoms[index + 1..]].concat()).replace(&pairs),
                ));
            }
        }
        // A constant summand gives the size of the range.
        let is_idle = |variable: &Variable| {
            !product(&atoms).mentions(variable)
                && !variables.iter().any(|other| ranges_over(other, variable))
        };
        if let Some(idle) = variables.iter().position(is_idle) {
            atoms.push(Term::Size(variables.remove(idle).sort));
            return self.normal(&summed(&variables, product(&atoms)));
        }
        // What shares no index factors out.
        let mut result = Polynomial::one();
        let is_joined = variables.len() > outer;
        while let Some(first) = variables.pop() {
            let mut group = vec![first];
            let is_linked = |group: &[Variable], other: &Variable| {
                group.iter().any(|own| {
                    ranges_over(own, other)
                        || ranges_over(other, own)
                        || atoms.iter().any(|atom| atom.mentions(own) && atom.mentions(other))
                })
            };
            while let Some(next) = variables.iter().position(|other| is_linked(&group, other)) {
                group.push(variables.remove(next));
            }
            let own: Vec<_> = atoms
                .extract_if(.., |atom| group.iter().any(|variable| atom.mentions(variable)))
                .collect();
            let sum = self.irreducible(group, own, is_joined)?;
            result = self.multiply(&result, &sum)?;
        }
        self.normal(&product(&atoms)).and_then(|rest| self.multiply(&result, &rest))
    }

    /// Sums may be taken in any order, so the order that gives the least term names the sum.
    fn irreducible(
        &mut self,
        group: Vec<Variable>,
        atoms: Vec<Term>,
        is_joined: bool,
    ) -> Option<Polynomial> {
        (group.len() <= MAX_INDICES).then_some(())?;
        let is_bound =
            |index: &Index| matches!(index, Index::Free(variable) if group.contains(variable));
        let runs_over = |index: &Index, sort| is_bound(index) && index.sort() == Some(&sort);
        if let [Term::Joint(input, class)] = &atoms[..]
            && runs_over(input, Sort::Input)
            && runs_over(class, Sort::Class)
            && group.len() == 2
        {
            return Some(Polynomial::one());
        } else if !is_joined {
            return Some(Polynomial::atom(summed(
                &group,
                Polynomial::monomial(Rational::ONE, atoms).term(),
            )));
        }
        let body = product(&atoms);
        let first =
            self.last_id().max(body.last_id()).max(group.iter().map(|variable| variable.id).max()?)
                + 1;
        let mut best: Option<Term> = None;
        for order in orders(&group).into_iter().filter(|order| {
            order.is_sorted_by_key(|variable| matches!(variable.sort, Sort::Value(_)))
        }) {
            let (mut pairs, mut renamed) = (Vec::new(), Vec::new());
            for (variable, id) in order.iter().zip(first..) {
                let sort = Index::Last(variable.sort.clone()).replace(&pairs).sort()?.clone();
                renamed.push(Variable { id, sort });
                pairs.push((Index::Free(variable.clone()), Index::Free(renamed.last()?.clone())));
            }
            let candidate = summed(&renamed, self.normal(&body.replace(&pairs))?.term());
            best = best.into_iter().chain([candidate]).min();
        }
        best.map(Polynomial::atom)
    }

    /// ∏ f = e^(Σ log f), for f ≥ 0.
    pub fn big_product(&mut self, term: &Term) -> Option<Polynomial> {
        let (variable, body) = self.open(term)?;
        let normal = self.finite(&body)?.term();
        if !self.holds(&body, Signs::NON_NEGATIVE) && !self.holds(&normal, Signs::NON_NEGATIVE) {
            return Some(Polynomial::atom(Term::Product(
                variable.sort.clone(),
                normal.close(&variable).into(),
            )));
        }
        self.sum(vec![variable], &Term::Ln(normal.into())).and_then(|exponent| self.exp(exponent))
    }

    /// The Dirichlet axiom: for α > 0, one more factor θ_t multiplies the integral by α_t / Σα.
    pub fn dirichlet(&mut self, term: &Term) -> Option<Polynomial> {
        let (variable, body) = self.open(term)?;
        let alpha = self.finite(&body)?;
        let integral =
            |alpha: &Term| Term::Dirichlet(variable.sort.clone(), alpha.close(&variable).into());
        for (atoms, _) in alpha.0.iter().filter(|(_, times)| times.is_positive()) {
            let [shift @ Term::Equal(Index::Free(own), at)] = &atoms[..] else { continue };
            let less = self.normal(&alpha.term().minus(shift))?.term();
            if *own == variable
                && at.sort() == Some(&variable.sort)
                && !Term::Equal(at.clone(), at.clone()).mentions(own)
                && self.holds(&less, Signs::POSITIVE)
            {
                self.dirichlet = true;
                self.names(at);
                let mean = less.close(own).at(at).times(&less.sum(own).inverse());
                return self.normal(&mean.times(&integral(&less)));
            }
        }
        Some(Polynomial::atom(integral(&alpha.term())))
    }
}

fn orders(variables: &[Variable]) -> Vec<Vec<Variable>> {
    let starting_with = |first: usize| {
        let rest = orders(&[&variables[..first], &variables[first + 1..]].concat());
        rest.into_iter().map(move |rest| [&variables[first..=first], &rest].concat())
    };
    if variables.is_empty() {
        vec![Vec::new()]
    } else {
        (0..variables.len()).flat_map(starting_with).collect()
    }
}
