//! Theorems about where a function is greatest.

use super::{Grounds, Theorem};
use crate::{Signs, Sort, Term, Variable};

/// Two functions of one variable are greatest at the same places.
#[derive(Clone, Debug)]
pub struct SameMaxima {
    variable: Variable,
    functions: [Term; 2],
    grounds: Grounds,
}

impl SameMaxima {
    pub fn about(&self) -> (&Variable, &[Term; 2]) {
        (&self.variable, &self.functions)
    }

    /// A theorem that says nothing, but has the same hypotheses.
    pub fn grounds(&self) -> Theorem {
        self.grounds.clone().prove(Term::whole(0), Signs::ZERO)
    }

    /// f = a g + b, where a > 0, and neither a nor b depends on the variable.
    pub fn affine(
        variable: &Variable,
        g: &Term,
        a: &Theorem,
        b: &Term,
        equation: &Theorem,
    ) -> Option<Self> {
        let (f, right) = equation.sides()?;
        let is_constant = !a.fact.term.mentions(variable)
            && !b.mentions(variable)
            && variable.sort != Sort::Feature;
        (is_constant
            && a.fact.signs.within(Signs::POSITIVE)
            && *right == a.fact.term.times(g).plus(b))
        .then(|| Self {
            variable: variable.clone(),
            functions: [f.clone(), g.clone()],
            grounds: equation.grounds.clone().with(&a.grounds),
        })
    }

    /// c f and c log f, for f > 0 and any number c.
    pub fn log(variable: &Variable, c: i64, f: &Theorem) -> Option<Self> {
        let functions = [f.fact.term.clone(), f.fact.term.log()]
            .map(|function| Term::whole(c).times(&function));
        f.fact.signs.within(Signs::POSITIVE).then(|| Self {
            variable: variable.clone(),
            functions,
            grounds: f.grounds.clone(),
        })
    }

    pub fn reversed(mut self) -> Self {
        self.functions.reverse();
        self
    }

    pub fn then(self, next: Self) -> Option<Self> {
        let ([first, middle], [resumed, last]) = (self.functions, next.functions);
        (self.variable == next.variable && middle == resumed).then(|| Self {
            variable: self.variable,
            functions: [first, last],
            grounds: self.grounds.with(&next.grounds),
        })
    }
}
