//! Theorems, and the rules of inference. A rule that does not apply gives `None`.

mod maxima;
mod session;

use std::rc::Rc;

pub use maxima::SameMaxima;
pub use session::NormalForm;
pub(crate) use session::Session;

use crate::{Index, Polynomial, Signs, Term, Variable};

/// For all sizes, and all values of its free variables, the term has one of these signs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fact {
    pub term: Term,
    pub signs: Signs,
}

/// What a theorem rests on.
#[derive(Clone, Debug, Default)]
struct Grounds {
    hypotheses: Vec<Rc<Fact>>,
    dirichlet: bool,
}

/// A fact that follows from its hypotheses. Only this module's rules can make one.
#[derive(Clone, Debug)]
pub struct Theorem {
    fact: Rc<Fact>,
    grounds: Grounds,
}

/// Where rules look for their side conditions. It is not trusted: it can only offer theorems.
pub trait Lemmas {
    /// A theorem about exactly this term, if possible one that keeps it within these signs.
    fn find(&mut self, term: &Term, wanted: Signs) -> Option<Theorem>;

    /// Offers a normal form to be kept.
    fn keep(&mut self, _: NormalForm) {}

    /// One that was kept for this term.
    fn kept(&self, _: &Term) -> Option<Rc<NormalForm>> {
        None
    }

    /// Takes one unit of work, if any is left.
    fn spend(&mut self) -> bool;
}

impl Fact {
    /// That each second or later element which a term names is there.
    pub fn elements_of(term: &Term) -> Vec<Self> {
        let mut found = Vec::new();
        term.any_index(&mut |index| {
            if let Index::Nth(n @ 2.., sort) = index {
                let term = Term::Size(sort.clone()).minus(&Term::whole((*n).into()));
                let fact = Self { term, signs: Signs::NON_NEGATIVE };
                found.extend((!found.contains(&fact)).then_some(fact));
            }
            false
        });
        found
    }
}

impl Grounds {
    /// An index can stand for a variable only if it is in range.
    fn naming(self, index: &Index) -> Self {
        let facts = Fact::elements_of(&Term::Equal(index.clone(), index.clone()));
        self.with(&Self { hypotheses: facts.into_iter().map(Rc::new).collect(), dirichlet: false })
    }

    fn with(mut self, other: &Self) -> Self {
        let new: Vec<_> =
            other.hypotheses.iter().filter(|new| !self.hypotheses.contains(new)).cloned().collect();
        self.hypotheses.extend(new);
        Self { dirichlet: self.dirichlet || other.dirichlet, ..self }
    }

    /// Puts equals for equals, under binders too, without looking again at what was put in.
    fn rewrite(
        &mut self,
        term: &Term,
        above: u64,
        equation: &mut dyn FnMut(&Term) -> Option<Theorem>,
    ) -> Term {
        let found = (!term.is_infinite()).then(|| equation(term)).flatten();
        if let Some(found) = &found
            && let Some((_, new)) =
                found.sides().filter(|(old, new)| *old == term && !new.is_infinite())
        {
            *self = std::mem::take(self).with(&found.grounds);
            return new.clone();
        }
        match term.open(above) {
            Some((variable, body)) => {
                let new = self.rewrite(&body, variable.id, equation);
                if new.can_bind(&variable) {
                    term.rebuilt(|_| new.close(&variable))
                } else {
                    term.clone()
                }
            }
            None => term.rebuilt(|child| self.rewrite(child, above, equation)),
        }
    }

    fn prove(self, term: Term, signs: Signs) -> Theorem {
        Theorem { fact: Fact { term, signs }.into(), grounds: self }
    }
}

impl Theorem {
    pub fn fact(&self) -> &Fact {
        &self.fact
    }

    pub fn hypotheses(&self) -> &[Rc<Fact>] {
        &self.grounds.hypotheses
    }

    pub fn uses_dirichlet(&self) -> bool {
        self.grounds.dirichlet
    }

    /// The a and b of a − b = 0.
    pub fn sides(&self) -> Option<(&Term, &Term)> {
        let (Term::Add(items), Signs::ZERO) = (&self.fact.term, self.fact.signs) else {
            return None;
        };
        let [left, Term::Multiply(negated)] = &items[..] else { return None };
        let [minus, right] = &negated[..] else { return None };
        (*minus == Term::whole(-1)).then_some((left, right))
    }

    /// A fact follows from itself.
    pub fn assume(fact: Rc<Fact>) -> Self {
        Self { grounds: Grounds { hypotheses: vec![fact.clone()], dirichlet: false }, fact }
    }

    /// A hypothesis that has been proved is needed no more.
    pub fn discharge(&self, proof: &Self) -> Self {
        let mut grounds = self.grounds.clone();
        grounds
            .hypotheses
            .retain(|fact| fact.term != proof.fact.term || !proof.fact.signs.within(fact.signs));
        Self { fact: self.fact.clone(), grounds: grounds.with(&proof.grounds) }
    }

    /// Puts indices of the right sorts for free variables.
    pub fn instantiate(&self, values: &[(Variable, Index)]) -> Option<Self> {
        let pairs: Vec<_> = values
            .iter()
            .map(|(variable, value)| (Index::Free(variable.clone()), value.clone()))
            .collect();
        let is_closed = |value: &Index| !value.any(&mut |inner| matches!(inner, Index::Bound(_)));
        let fits = |(variable, value): &(Variable, Index)| {
            is_closed(value)
                && Index::Last(variable.sort.clone()).replace(&pairs).sort() == value.sort()
        };
        let grounds =
            values.iter().fold(self.grounds.clone(), |grounds, (_, value)| grounds.naming(value));
        values
            .iter()
            .all(fits)
            .then(|| grounds.prove(self.fact.term.replace(&pairs), self.fact.signs))
    }

    /// What the laws of signs say of a term.
    pub fn signs(term: &Term, wanted: Signs, lemmas: &mut dyn Lemmas) -> Self {
        let mut session = Session::new(lemmas);
        let signs = if term.is_infinite() { Signs::ANY } else { session.signs(term, wanted) };
        session.prove(term.clone(), signs)
    }

    pub fn square(term: &Term) -> Self {
        Grounds::default().prove(term.times(term), Signs::NON_NEGATIVE)
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.grounds
            .clone()
            .with(&other.grounds)
            .prove(self.fact.term.plus(&other.fact.term), self.fact.signs.plus(other.fact.signs))
    }

    pub fn times(&self, other: &Self) -> Self {
        self.grounds
            .clone()
            .with(&other.grounds)
            .prove(self.fact.term.times(&other.fact.term), self.fact.signs.times(other.fact.signs))
    }

    /// From a theorem about a × b, and one that b is not 0, a theorem about a.
    pub fn cancel(&self, divisor: &Self) -> Option<Self> {
        let Term::Multiply(items) = &self.fact.term else { return None };
        let [a, b] = &items[..] else { return None };
        (*b == divisor.fact.term && divisor.fact.signs.within(Signs::NON_ZERO)).then(|| {
            self.grounds
                .clone()
                .with(&divisor.grounds)
                .prove(a.clone(), self.fact.signs.times(divisor.fact.signs))
        })
    }

    /// Two theorems about one term both hold.
    pub fn and(&self, other: &Self) -> Option<Self> {
        (self.fact.term == other.fact.term).then(|| {
            self.grounds
                .clone()
                .with(&other.grounds)
                .prove(self.fact.term.clone(), self.fact.signs.and(other.fact.signs))
        })
    }

    /// Adds up over a variable. No range is empty, so a strict sign stays strict.
    pub fn summed(&self, variable: &Variable) -> Option<Self> {
        let Fact { term, signs } = &*self.fact;
        term.can_bind(variable)
            .then(|| self.grounds.clone().prove(term.sum(variable), signs.summed()))
    }

    /// If no summand is negative, a sum is at least any one of them.
    pub fn summand(&self, variable: &Variable) -> Option<Self> {
        let Fact { term, signs } = &*self.fact;
        (signs.within(Signs::NON_NEGATIVE) && term.can_bind(variable)).then(|| {
            self.grounds.clone().prove(term.sum(variable).minus(term), Signs::NON_NEGATIVE)
        })
    }

    /// A term equals its normal form.
    pub fn normalise(term: &Term, lemmas: &mut dyn Lemmas) -> Option<(Self, Polynomial)> {
        let mut session = Session::new(lemmas);
        let normal = session.finite(term)?;
        Some((session.prove(term.minus(&normal.term()), Signs::ZERO), normal))
    }

    /// A term equals what it becomes when equations are applied within it.
    pub fn rewrite(term: &Term, equation: &mut dyn FnMut(&Term) -> Option<Self>) -> Self {
        let mut grounds = Grounds::default();
        let new = grounds.rewrite(term, term.last_id(), equation);
        grounds.prove(term.minus(&new), Signs::ZERO)
    }

    /// Carries a theorem from one side of an equation to the other.
    pub fn across(&self, equation: &Self) -> Option<Self> {
        let (left, right) = equation.sides()?;
        let other =
            [(left, right), (right, left)].into_iter().find(|(own, _)| **own == self.fact.term)?.1;
        Some(self.grounds.clone().with(&equation.grounds).prove(other.clone(), self.fact.signs))
    }

    /// For a ≥ 0 and b > 0: a log b − a log a ≤ b − a. With a = 1 this is log b ≤ b − 1.
    pub fn log_bound(a: &Self, b: &Self) -> Option<Self> {
        let (x, y) = (&a.fact.term, &b.fact.term);
        let gap = y.minus(x).minus(&x.times(&y.log().minus(&x.log())));
        (a.fact.signs.within(Signs::NON_NEGATIVE) && b.fact.signs.within(Signs::POSITIVE))
            .then(|| a.grounds.clone().with(&b.grounds).prove(gap, Signs::NON_NEGATIVE))
    }

    /// For a, b > 0: log a − log b has the sign of a − b.
    pub fn log_order(a: &Self, b: &Self, difference: &Self) -> Option<Self> {
        let (x, y) = (&a.fact.term, &b.fact.term);
        let applies = a.fact.signs.within(Signs::POSITIVE)
            && b.fact.signs.within(Signs::POSITIVE)
            && difference.fact.term == x.minus(y);
        applies.then(|| {
            difference
                .grounds
                .clone()
                .with(&a.grounds)
                .with(&b.grounds)
                .prove(x.log().minus(&y.log()), difference.fact.signs)
        })
    }
}
