//! One use of a rule that has side conditions: the laws of signs, and the lemmas that they ask for.

use super::{Grounds, Lemmas, Theorem};
use crate::{Index, Polynomial, Signs, Term};

/// That a term has a normal form. Like a theorem it can be kept and shown again, but not made.
#[derive(Debug)]
pub struct NormalForm {
    term: Term,
    polynomial: Polynomial,
    grounds: Grounds,
}

impl NormalForm {
    pub fn term(&self) -> &Term {
        &self.term
    }
}

/// One use of a rule that has side conditions.
pub(crate) struct Session<'a> {
    pub lemmas: &'a mut dyn Lemmas,
    /// Factors that multiply what is being worked on, which matters only where they are not 0.
    pub non_zero: Vec<Term>,
    pub dirichlet: bool,
    pub depth: usize,
    grounds: Grounds,
}

impl<'a> Session<'a> {
    pub(super) fn new(lemmas: &'a mut dyn Lemmas) -> Self {
        Self {
            lemmas,
            non_zero: Vec::new(),
            dirichlet: false,
            depth: 0,
            grounds: Grounds::default(),
        }
    }

    pub(super) fn prove(self, term: Term, signs: Signs) -> Theorem {
        self.grounds
            .with(&Grounds { hypotheses: Vec::new(), dirichlet: self.dirichlet })
            .prove(term, signs)
    }

    fn take_grounds(&mut self) -> Grounds {
        let grounds = std::mem::take(&mut self.grounds);
        Grounds { dirichlet: std::mem::take(&mut self.dirichlet) || grounds.dirichlet, ..grounds }
    }

    /// Works a normal form out only once. One found beside a non-zero factor may not hold elsewhere.
    pub fn once(
        &mut self,
        term: &Term,
        work: fn(&mut Self, &Term) -> Option<Polynomial>,
    ) -> Option<Polynomial> {
        if !self.non_zero.is_empty() {
            return work(self, term);
        } else if let Some(kept) = self.lemmas.kept(term).filter(|kept| kept.term == *term) {
            self.grounds = std::mem::take(&mut self.grounds).with(&kept.grounds);
            return Some(kept.polynomial.clone());
        }
        let outer = self.take_grounds();
        let polynomial = work(self, term);
        let grounds = self.take_grounds();
        self.dirichlet = outer.dirichlet || grounds.dirichlet;
        self.grounds = outer.with(&grounds);
        self.lemmas.keep(NormalForm {
            term: term.clone(),
            polynomial: polynomial.clone()?,
            grounds,
        });
        polynomial
    }

    pub fn names(&mut self, index: &Index) {
        self.grounds = std::mem::take(&mut self.grounds).naming(index);
    }

    pub fn last_id(&self) -> u64 {
        self.non_zero.iter().map(Term::last_id).max().unwrap_or(0)
    }

    pub fn holds(&mut self, term: &Term, wanted: Signs) -> bool {
        let before = self.grounds.clone();
        let holds = !term.is_infinite() && self.signs(term, wanted).within(wanted);
        if !holds {
            self.grounds = before;
        }
        holds
    }

    /// The laws of signs, with lemmas for what they leave open.
    pub(super) fn signs(&mut self, term: &Term, wanted: Signs) -> Signs {
        let open = |session: &mut Self, wanted| {
            session.open(term).map_or(Signs::ANY, |(_, body)| session.signs(&body, wanted))
        };
        let of_parts = if wanted == Signs::NON_ZERO { Signs::POSITIVE } else { wanted };
        let mut signs = match term {
            Term::Number(number) => Signs::of(number),
            Term::Size(_) => Signs::POSITIVE,
            Term::Joint(..) | Term::Equal(..) => Signs::NON_NEGATIVE,
            Term::Add(items) => {
                items.iter().fold(Signs::ZERO, |sum, item| sum.plus(self.signs(item, of_parts)))
            }
            Term::Multiply(items) => items
                .iter()
                .fold(Signs::POSITIVE, |product, item| product.times(self.signs(item, wanted))),
            Term::Inverse(inner) => self.signs(inner, wanted),
            Term::Sum(..) => open(self, of_parts).summed(),
            Term::Product(..) => Some(open(self, wanted))
                .filter(|each| each.times(*each).within(*each))
                .unwrap_or(Signs::ANY),
            Term::Power(base, _)
                if wanted != Signs::NON_NEGATIVE && self.holds(base, Signs::NON_ZERO) =>
            {
                Signs::POSITIVE
            }
            Term::Exp(exponent) if wanted != Signs::NON_NEGATIVE && self.is_finite(exponent) => {
                Signs::POSITIVE
            }
            Term::Dirichlet(..) if open(self, Signs::POSITIVE) == Signs::POSITIVE => {
                self.dirichlet = true;
                Signs::POSITIVE
            }
            Term::Power(..) | Term::Exp(_) | Term::Dirichlet(..) => Signs::NON_NEGATIVE,
            Term::Symbol(..) | Term::Log(_) | Term::Ln(_) => Signs::ANY,
        };
        if self.non_zero.contains(term) {
            signs = signs.and(Signs::NON_ZERO);
        }
        if let Some(lemma) = (!signs.within(wanted))
            .then(|| self.lemmas.find(term, wanted))
            .flatten()
            .filter(|lemma| lemma.fact.term == *term)
        {
            self.grounds = std::mem::take(&mut self.grounds).with(&lemma.grounds);
            signs = signs.and(lemma.fact.signs);
        }
        signs
    }

    fn is_finite(&mut self, exponent: &Term) -> bool {
        match exponent {
            _ if !exponent.is_infinite() => true,
            Term::Ln(inner) => self.holds(inner, Signs::NON_ZERO),
            Term::Sum(..) => self.open(exponent).is_some_and(|(_, body)| self.is_finite(&body)),
            Term::Add(items) | Term::Multiply(items) => {
                items.iter().all(|item| self.is_finite(item))
            }
            _ => false,
        }
    }
}
