//! Statements as the kernel's terms. Probability needs no rules of its own: P(A) is the sum of the
//! joint distribution over A, and conditioning is division.

use std::hash::{DefaultHasher, Hash, Hasher};

use bayeswork_kernel::{Fact, Index, Signs, Sort, Term, Variable};

use crate::calculus::{derivative, monomials};
use crate::conditions::simplex_index;
use crate::tree::{
    CLASS_OF, Claim, Event, INPUT_OF, Outcome, Range, Real, Statement, component, feature_of,
};

/// `None` is a statement that the kernel has no terms for.
#[derive(Default)]
pub struct Lowering {
    /// Each maximum is the value at some index; these say that no other index does better.
    pub choices: Vec<Fact>,
}

impl Lowering {
    pub fn real(&mut self, real: &Real) -> Option<Term> {
        let mut all =
            |items: &[Real]| items.iter().map(|item| self.real(item)).collect::<Option<_>>();
        Some(match real {
            Real::Number(number) => Term::Number(number.clone()),
            Real::Size(sort) => Term::Size(sort.clone()),
            Real::Entry(entry) => {
                Term::Symbol(entry.family.clone(), entry.indices.as_slice().into())
            }
            Real::Count(class, value) => {
                let sample = Variable { id: 1 << 61, sort: Sort::Sample };
                let of = |name: &str, sort| {
                    Index::Apply(name.into(), [Index::Free(sample.clone())].into(), sort)
                };
                let in_class = Term::Equal(of(CLASS_OF, Sort::Class), class.clone());
                match value {
                    Some(value) => in_class.times(&Term::Equal(
                        component(of(INPUT_OF, Sort::Input), feature_of(value)?.clone()),
                        value.clone(),
                    )),
                    None => in_class,
                }
                .sum(&sample)
            }
            Real::Indicator(event) => self.event(event)?,
            Real::Probability(outcome, event, None) => expected(outcome, &self.event(event)?),
            Real::Probability(outcome, event, Some(given)) => {
                let given = self.event(given)?;
                expected(outcome, &self.event(event)?.times(&given))
                    .times(&expected(outcome, &given).inverse())
            }
            Real::Expectation(outcome, body) => expected(outcome, &self.real(body)?),
            Real::Add(items) => Term::Add(all(items)?),
            Real::Multiply(items) => Term::Multiply(all(items)?),
            Real::Inverse(inner) => self.real(inner)?.inverse(),
            Real::Power(base, exponent) => {
                Term::Power(self.real(base)?.into(), self.real(exponent)?.into())
            }
            Real::Log(inner) => self.real(inner)?.log(),
            Real::Exp(inner) => Term::Exp(self.real(inner)?.into()),
            Real::Sum(range, body) => {
                let body = self.real(body)?;
                self.guard(range)?
                    .map_or_else(|| body.clone(), |guard| guard.times(&body))
                    .sum(&range.variable)
            }
            Real::Product(range, body) => {
                self.real(body).and_then(|body| self.product(range, body))?
            }
            Real::Max(range, body) => self.maximum(range, body)?,
            Real::Derivative(body, by, dependents) => {
                self.real(&derivative(body, by, dependents)?)?
            }
            Real::Opaque(name, arguments) => {
                // The order of a sum's terms is no part of an argument.
                let sorted = |term: Term| match term {
                    Term::Add(items) => {
                        let mut items = items.to_vec();
                        items.sort();
                        Term::Add(items.into())
                    }
                    other => other,
                };
                let arguments: std::rc::Rc<[Term]> = all(arguments)?;
                let (hash, others) =
                    identity(&Term::Multiply(arguments.iter().cloned().map(sorted).collect()));
                Term::Exp(Term::Symbol(format!("{name}#{hash}").into(), others.into()).into())
            }
            Real::Integral(sort, family, body) => {
                let at = simplex_index(sort);
                let terms = monomials(body, family, &Index::Free(at.clone()))?.into_iter().map(
                    |(constant, exponent)| {
                        let alpha = self.real(&exponent)?.plus(&Term::whole(1));
                        Some(
                            self.real(&constant)?
                                .times(&Term::Dirichlet(sort.clone(), alpha.close(&at).into())),
                        )
                    },
                );
                Term::Add(terms.collect::<Option<_>>()?)
            }
        })
    }

    fn guard(&mut self, range: &Range) -> Option<Option<Term>> {
        range.stray_bound.is_none().then_some(())?;
        range.guard.as_ref().map_or(Some(None), |guard| self.event(guard).map(Some))
    }

    fn product(&mut self, range: &Range, body: Term) -> Option<Term> {
        let body = self
            .guard(range)?
            .map_or_else(|| body.clone(), |guard| Term::Power(body.clone().into(), guard.into()));
        Some(Term::Product(range.variable.sort.clone(), body.close(&range.variable).into()))
    }

    fn maximum(&mut self, range: &Range, body: &Real) -> Option<Term> {
        self.guard(range)?.is_none().then_some(())?;
        let (variable, body) = (&range.variable, self.real(body)?);
        // Like functions share their choice, whatever their variables are called.
        let (hash, others) = identity(&body.sum(variable));
        let best = Index::Apply(format!("max#{hash}").into(), others.into(), variable.sort.clone());
        let greatest = body.close(variable).at(&best);
        self.choices.push(Fact { term: greatest.minus(&body), signs: Signs::NON_NEGATIVE });
        Some(greatest)
    }

    pub fn event(&mut self, event: &Event) -> Option<Term> {
        Some(match event {
            Event::Equal(a, b) => Term::Equal(a.clone(), b.clone()),
            Event::Not(inner) => Term::whole(1).minus(&self.event(inner)?),
            Event::And(events) => {
                Term::Multiply(events.iter().map(|event| self.event(event)).collect::<Option<_>>()?)
            }
            Event::All(range, inner) => {
                self.event(inner).and_then(|inner| self.product(range, inner))?
            }
        })
    }

    /// A comparison, as a term that is 0, not 0, positive or not negative.
    pub fn fact(&mut self, statement: &Statement) -> Option<Fact> {
        let (term, signs) = match &statement.claim {
            Claim::Compare(left, signs, right)
                if signs.within(Signs::NON_NEGATIVE) || *signs == Signs::NON_ZERO =>
            {
                (self.real(left)?.minus(&self.real(right)?), *signs)
            }
            Claim::Compare(left, signs, right) => {
                (self.real(right)?.minus(&self.real(left)?), signs.times(Signs::NEGATIVE))
            }
            Claim::Maximises(best, variable, function) => {
                let function = self.real(function)?;
                (function.close(variable).at(best).minus(&function), Signs::NON_NEGATIVE)
            }
            Claim::Proportional(_, sides) => {
                let [a, b, c, d] = sides.each_ref().map(|side| self.real(side));
                (a?.times(&b?.inverse()).minus(&c?.times(&d?.inverse())), Signs::ZERO)
            }
            Claim::SameMaxima(..) => return None,
        };
        if statement.guards.is_empty() {
            return Some(Fact { term, signs });
        }
        // Where a guard fails, the term becomes 0, or 1 if it must not be 0.
        let guard = self.event(&Event::And(statement.guards.clone()))?;
        let term = guard.times(&term);
        Some(Fact {
            term: if Signs::ZERO.within(signs) {
                term
            } else {
                term.plus(&Term::whole(1).minus(&guard))
            },
            signs,
        })
    }
}

fn expected(outcome: &Outcome, body: &Term) -> Term {
    let weight =
        Term::Joint(Index::Free(outcome.input.clone()), Index::Free(outcome.class.clone()));
    weight.times(body).sum(&outcome.class).sum(&outcome.input)
}

/// What tells a term from all others, whatever its free variables are called; and those.
pub fn identity(term: &Term) -> (u64, Vec<Index>) {
    let (others, mut hasher) = (term.variables(), DefaultHasher::new());
    others.iter().rev().fold(term.clone(), |closed, other| closed.sum(other)).hash(&mut hasher);
    (hasher.finish(), others.into_iter().map(Index::Free).collect())
}
