//! Polynomials whose unknowns are terms that cannot be taken further apart.

use std::collections::btree_map::{BTreeMap, Entry};

use crate::{Rational, Term};

/// Each monomial is a sorted list of atoms, with repeats. No coefficient is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Polynomial(pub BTreeMap<Vec<Term>, Rational>);

impl Polynomial {
    pub fn monomial(coefficient: Rational, mut atoms: Vec<Term>) -> Self {
        atoms.sort();
        let mut monomial = Self::default();
        monomial.add_monomial(coefficient, atoms);
        monomial
    }

    pub(crate) fn one() -> Self {
        Self::monomial(Rational::ONE, Vec::new())
    }

    pub(crate) fn atom(atom: Term) -> Self {
        Self::monomial(Rational::ONE, vec![atom])
    }

    pub(crate) fn add(&mut self, other: Self, factor: &Rational) {
        for (atoms, coefficient) in other.0 {
            self.add_monomial(coefficient * factor, atoms);
        }
    }

    /// The atoms must be sorted.
    pub(crate) fn add_monomial(&mut self, coefficient: Rational, atoms: Vec<Term>) {
        match self.0.entry(atoms) {
            Entry::Vacant(_) if coefficient.is_zero() => {}
            Entry::Vacant(new) => drop(new.insert(coefficient)),
            Entry::Occupied(own) if *own.get() == -&coefficient => drop(own.remove()),
            Entry::Occupied(own) => *own.into_mut() += coefficient,
        }
    }

    pub fn term(&self) -> Term {
        let one = |mut items: Vec<Term>, many: fn(std::rc::Rc<[Term]>) -> Term| {
            if items.len() == 1 { items.remove(0) } else { many(items.into()) }
        };
        let terms = self.0.iter().map(|(atoms, coefficient)| {
            let number = (!coefficient.is_one() || atoms.is_empty())
                .then(|| Term::Number(coefficient.clone()));
            one(number.into_iter().chain(atoms.iter().cloned()).collect(), Term::Multiply)
        });
        one(terms.collect(), Term::Add)
    }

    /// The atoms that are left when these are taken out, if all of them are there.
    pub fn without(atoms: &[Term], taken: &[Term]) -> Option<Vec<Term>> {
        taken.iter().try_fold(atoms.to_vec(), |mut rest, atom| {
            rest.remove(rest.iter().position(|other| other == atom)?);
            Some(rest)
        })
    }

    /// The greatest monomial, first by degree, so that dividing by it comes to an end.
    pub fn lead(&self) -> Option<(&Vec<Term>, &Rational)> {
        self.0.iter().max_by_key(|(atoms, _)| (atoms.len(), *atoms))
    }
}
