//! A step with every name resolved and every index sorted. Both engines start from this.

use std::rc::Rc;

use bayeswork_core::Rational;
use bayeswork_kernel::{Index, Signs, Sort, Variable};

#[derive(Clone, Debug, PartialEq)]
pub enum Real {
    Number(Rational),
    Size(Sort),
    /// An unknown, such as λ or θ_jlk.
    Entry(Entry),
    /// N_k or, with a value, N_jlk.
    Count(Index, Option<Index>),
    Indicator(Event),
    /// An event of X and Y, and what is given.
    Probability(Outcome, Event, Option<Event>),
    Expectation(Outcome, Box<Real>),
    Add(Vec<Real>),
    Multiply(Vec<Real>),
    Inverse(Box<Real>),
    Power(Box<Real>, Box<Real>),
    Log(Box<Real>),
    Exp(Box<Real>),
    Sum(Range, Box<Real>),
    Product(Range, Box<Real>),
    Max(Range, Box<Real>),
    Derivative(Box<Real>, Entry, Vec<Dependent>),
    /// Over the simplex of this family, which has an entry for each element of the sort.
    Integral(Sort, Rc<str>, Box<Real>),
    /// A positive function of which nothing else is known, such as Γ or a density.
    Opaque(Rc<str>, Vec<Real>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub family: Rc<str>,
    pub indices: Vec<Index>,
}

/// An entry that is a function of the others of its family, as θ_K = 1 − Σ_{k<K} θ_k is.
#[derive(Clone, Debug, PartialEq)]
pub struct Dependent {
    pub entry: Entry,
    pub value: Real,
}

/// The variables that stand for X and Y.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub input: Variable,
    pub class: Variable,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Equal(Index, Index),
    Not(Box<Event>),
    And(Vec<Event>),
    All(Box<Range>, Box<Event>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    pub variable: Variable,
    /// {1, …, K−1} is a guard and not a sort, as it may be empty.
    pub guard: Option<Event>,
    /// A bound that is not the sort's own size. Such a range can be evaluated, but never proved about.
    pub stray_bound: Option<Box<Real>>,
}

/// It holds for all values of its free variables that meet the guards.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub variables: Vec<Variable>,
    pub guards: Vec<Event>,
    pub claim: Claim,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// The first less the second has one of these signs.
    Compare(Real, Signs, Real),
    /// The two are greatest at the same values of the variable.
    SameMaxima(Variable, Real, Real),
    /// The function is greatest at this index.
    Maximises(Index, Variable, Real),
    /// The two sides, and the same at another value of this letter, have one positive ratio.
    Proportional(String, Box<[Real; 4]>),
}

pub const CLASS_OF: &str = "y";
pub const INPUT_OF: &str = "x";
pub const COMPONENT: &str = "^";
/// Ends the name of the classifier that stands for a general event.
pub const EVENT: &str = "#event";
/// The family of the priors, and of the conditionals.
pub const PROBABILITY: &str = "P";
/// Is in the name of each family that no line declared.
pub const GUESSED: char = '?';
/// The family of the numbers that inputs, values and labels stand for.
pub const NUMBER: &str = "#?number";
/// Starts the name of a constant that a page leaves unsaid, as beside a ∝.
pub const CONSTANT: &str = "const#";
/// The opaque functions whose values are known at whole numbers.
pub const SPECIAL: [&str; 2] = ["Γ", "binom"];

pub fn component(input: Index, feature: Index) -> Index {
    Index::Apply(COMPONENT.into(), [input, feature.clone()].into(), Sort::Value(feature.into()))
}

pub fn feature_of(value: &Index) -> Option<&Index> {
    if let Sort::Value(feature) = value.sort()? { Some(feature) } else { None }
}

impl Event {
    /// The equations that it is made of.
    pub fn atoms(&self) -> Vec<(&Index, &Index)> {
        match self {
            Self::Equal(a, b) => vec![(a, b)],
            Self::Not(inner) | Self::All(_, inner) => inner.atoms(),
            Self::And(events) => events.iter().flat_map(Self::atoms).collect(),
        }
    }

    /// Whether it has an event such as the A of P(A|B).
    pub fn is_general(&self) -> bool {
        self.atoms()
            .iter()
            .any(|(a, _)| matches!(a, Index::Apply(name, ..) if name.ends_with(EVENT)))
    }

    pub fn replace(&self, pairs: &[(Index, Index)]) -> Self {
        match self {
            Self::Equal(a, b) => Self::Equal(a.replace(pairs), b.replace(pairs)),
            Self::Not(inner) => Self::Not(inner.replace(pairs).into()),
            Self::And(events) => Self::And(events.iter().map(|own| own.replace(pairs)).collect()),
            Self::All(range, inner) => Self::All(range.clone(), inner.replace(pairs).into()),
        }
    }
}

impl Range {
    pub fn whole(variable: Variable) -> Self {
        Self { variable, guard: None, stray_bound: None }
    }
}

impl Entry {
    /// Its class and its value, if those and the value's feature are all its indices.
    pub fn place(&self) -> Option<(&Index, Option<&Index>)> {
        let class = self.indices.iter().find(|index| index.sort() == Some(&Sort::Class))?;
        let value = self.indices.iter().find(|index| feature_of(index).is_some());
        (self.indices.len() == if value.is_some() { 3 } else { 1 }).then_some((class, value))
    }
}

impl Outcome {
    /// The class and the value that make it a prior or an entry of a conditional table.
    pub fn role(&self, event: &Event, given: Option<&Event>) -> Option<Entry> {
        let is_fixed = |index: &Index| {
            !index.any(&mut |inner| {
                [&self.input, &self.class].iter().any(|own| *inner == Index::Free((*own).clone()))
            })
        };
        let class = |event: &Event| match event {
            Event::Equal(Index::Free(own), class) if *own == self.class && is_fixed(class) => {
                Some(class.clone())
            }
            _ => None,
        };
        let indices = match (event, given) {
            (_, None) => vec![class(event)?],
            (Event::Equal(own, value), Some(given))
                if is_fixed(value)
                    && *own
                        == component(
                            Index::Free(self.input.clone()),
                            feature_of(value)?.clone(),
                        ) =>
            {
                vec![feature_of(value)?.clone(), value.clone(), class(given)?]
            }
            _ => return None,
        };
        Some(Entry { family: PROBABILITY.into(), indices })
    }
}

impl Real {
    pub fn whole(number: i64) -> Self {
        Self::Number(bayeswork_core::number::whole(number))
    }

    pub fn lambda() -> Self {
        Self::Entry(Entry { family: "λ".into(), indices: Vec::new() })
    }

    /// The Bayesian estimate, (4.10) and (4.11), of the prior of a class or of a value within it.
    pub fn estimate(class: &Index, value: Option<&Index>, lambda: Self) -> Option<Self> {
        let (total, outcomes) = match value {
            Some(value) => (Self::Count(class.clone(), None), value.sort()?.clone()),
            None => (Self::Size(Sort::Sample), Sort::Class),
        };
        let total = Self::Add(vec![total, Self::Size(outcomes).times(lambda.clone())]);
        let count = Self::Count(class.clone(), value.cloned());
        Some(Self::Add(vec![count, lambda]).times(Self::Inverse(total.into())))
    }

    /// The t of 1 − t.
    pub fn complemented(&self) -> Option<&Self> {
        let Self::Add(terms) = self else { return None };
        let [one, Self::Multiply(negated)] = &terms[..] else { return None };
        let [minus, rest] = &negated[..] else { return None };
        (*one == Self::whole(1) && *minus == Self::whole(-1)).then_some(rest)
    }

    pub fn is_random(&self) -> bool {
        matches!(self, Self::Probability(..) | Self::Expectation(..))
    }

    pub fn times(self, other: Self) -> Self {
        Self::Multiply(vec![self, other])
    }

    pub fn minus(self, other: Self) -> Self {
        Self::Add(vec![self, other.negated()])
    }

    pub fn negated(self) -> Self {
        Self::whole(-1).times(self)
    }

    /// The unknown that it is, counting priors and conditionals as such.
    pub fn entry(&self) -> Option<Entry> {
        match self {
            Self::Entry(entry) => Some(entry.clone()),
            Self::Probability(outcome, event, given) => outcome.role(event, given.as_ref()),
            _ => None,
        }
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let (items, last): (&[Self], _) = match self {
            Self::Add(items) | Self::Multiply(items) | Self::Opaque(_, items) => (items, None),
            Self::Power(base, exponent) => (std::slice::from_ref(base), Some(exponent)),
            Self::Inverse(inner)
            | Self::Log(inner)
            | Self::Exp(inner)
            | Self::Expectation(_, inner)
            | Self::Derivative(inner, ..)
            | Self::Integral(.., inner) => (&[], Some(inner)),
            Self::Sum(_, body) | Self::Product(_, body) | Self::Max(_, body) => (&[], Some(body)),
            _ => (&[], None),
        };
        items.iter().chain(last.map(|last| &**last))
    }

    /// The same with each child changed.
    pub fn map(&self, change: &mut dyn FnMut(&Self) -> Option<Self>) -> Option<Self> {
        let mut new = self.clone();
        let children = match &mut new {
            Self::Add(items) | Self::Multiply(items) | Self::Opaque(_, items) => {
                items.iter_mut().collect()
            }
            Self::Power(base, exponent) => vec![&mut **base, exponent],
            Self::Inverse(inner)
            | Self::Log(inner)
            | Self::Exp(inner)
            | Self::Expectation(_, inner)
            | Self::Derivative(inner, ..)
            | Self::Integral(.., inner)
            | Self::Sum(_, inner)
            | Self::Product(_, inner)
            | Self::Max(_, inner) => vec![&mut **inner],
            _ => Vec::new(),
        };
        for (child, old) in children.into_iter().zip(self.children()) {
            *child = change(old)?;
        }
        Some(new)
    }

    /// The same with this in place of each part for which it has an answer.
    pub fn replaced(&self, new: &dyn Fn(&Self) -> Option<Self>) -> Self {
        new(self)
            .or_else(|| self.map(&mut |child| Some(child.replaced(new))))
            .unwrap_or_else(|| self.clone())
    }

    pub fn renamed(&self, old: &str, family: &Rc<str>) -> Self {
        self.replaced(&|part| match part {
            Self::Entry(own) if *own.family == *old => {
                Some(Self::Entry(Entry { family: family.clone(), ..own.clone() }))
            }
            _ => None,
        })
    }

    pub fn any(&self, is_it: &dyn Fn(&Self) -> bool) -> bool {
        is_it(self) || self.children().any(|child| child.any(is_it))
    }

    /// It and all its parts.
    pub fn parts(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children().flat_map(Self::parts)).collect()
    }

    pub fn has_log(&self) -> bool {
        matches!(self, Self::Log(_)) || self.children().any(Self::has_log)
    }

    pub fn has_family(&self, family: &str) -> bool {
        self.any(&|real| matches!(real, Self::Entry(entry) if *entry.family == *family))
    }
}

impl Statement {
    pub fn reals(&self) -> Vec<&Real> {
        match &self.claim {
            Claim::Compare(left, _, right) | Claim::SameMaxima(_, left, right) => vec![left, right],
            Claim::Maximises(.., function) => vec![function],
            Claim::Proportional(_, sides) => sides.iter().collect(),
        }
    }

    pub fn any(&self, is_it: &dyn Fn(&Real) -> bool) -> bool {
        self.reals().into_iter().any(|real| real.any(is_it))
    }

    /// Its sides, if it is an equation between numbers.
    pub fn equation(&self) -> Option<(&Real, &Real)> {
        if let Claim::Compare(left, Signs::ZERO, right) = &self.claim {
            Some((left, right))
        } else {
            None
        }
    }
}

/// Ends the name of the family that such a term stands for.
pub const UNREAD: &str = "#term";
