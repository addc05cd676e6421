//! Terms, and what they mean. Every function is total: 1/0 = 0, log 0 = 0 and 0^0 = 1.

use std::rc::Rc;

use crate::Rational;

/// A finite set that is not empty, numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Sort {
    Sample,
    Class,
    Feature,
    /// The values of this feature.
    Value(Rc<Index>),
    /// Vectors with a value for each feature.
    Input,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable {
    pub id: u64,
    pub sort: Sort,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Index {
    /// It may be out of range, so a rule that needs it in range makes that a hypothesis.
    Nth(u32, Sort),
    Last(Sort),
    Free(Variable),
    /// Counts binders outward from 0.
    Bound(u32),
    /// An arbitrary function into a sort: y_i, x_i, x^(j), f(x).
    Apply(Rc<str>, Rc<[Index]>, Sort),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Term {
    Number(Rational),
    Size(Sort),
    /// An arbitrary real function of indices.
    Symbol(Rc<str>, Rc<[Index]>),
    /// P(X=x, Y=c): never negative, and 1 in all.
    Joint(Index, Index),
    /// 1 if the two have the same number, else 0.
    Equal(Index, Index),
    Add(Rc<[Term]>),
    Multiply(Rc<[Term]>),
    Inverse(Rc<Term>),
    /// log |t|.
    Log(Rc<Term>),
    /// |base| to any power.
    Power(Rc<Term>, Rc<Term>),
    /// e^t, or 0 if t holds a multiple of `Ln` 0 that is not zero.
    Exp(Rc<Term>),
    /// log |t| within `Exp`, where it is −∞ at 0. It turns products and powers into sums.
    Ln(Rc<Term>),
    Sum(Sort, Rc<Term>),
    Product(Sort, Rc<Term>),
    /// ∫ ∏_m θ_m^(α_m − 1) dθ over the simplex, where the term is α_m; 0 if that diverges.
    Dirichlet(Sort, Rc<Term>),
}

/// The signs that a value may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Signs(u8);

impl Signs {
    pub const NEGATIVE: Self = Self(1);
    pub const ZERO: Self = Self(2);
    pub const POSITIVE: Self = Self(4);
    pub const NON_ZERO: Self = Self(5);
    pub const NON_NEGATIVE: Self = Self(6);
    pub const ANY: Self = Self(7);

    pub fn of(number: &Rational) -> Self {
        Self(1 << (number.cmp(&Rational::ZERO) as i8 + 1))
    }

    pub fn within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    fn combine(self, other: Self, rule: impl Fn(i8, i8) -> u8) -> Self {
        let each = |signs: Self| (-1..=1).filter(move |sign| signs.0 & (1 << (sign + 1)) != 0);
        Self(
            each(self)
                .flat_map(|a| each(other).map(move |b| (a, b)))
                .fold(0, |all, (a, b)| all | rule(a, b)),
        )
    }

    pub fn plus(self, other: Self) -> Self {
        self.combine(other, |a, b| if a * b < 0 { 7 } else { 1 << ((a + b).signum() + 1) })
    }

    /// The signs of a sum of one or more such values.
    pub(crate) fn summed(self) -> Self {
        self.plus(self)
    }

    pub fn times(self, other: Self) -> Self {
        self.combine(other, |a, b| 1 << (a * b + 1))
    }
}

/// Replaces an index that stands under so many binders, or leaves it.
type Change<'a> = &'a dyn Fn(&Index, u32) -> Option<Index>;

impl Sort {
    fn map(&self, depth: u32, change: Change) -> Self {
        match self {
            Self::Value(feature) => Self::Value(feature.map(depth, change).into()),
            _ => self.clone(),
        }
    }
}

impl Index {
    fn map(&self, depth: u32, change: Change) -> Self {
        change(self, depth).unwrap_or_else(|| match self {
            Self::Nth(n, sort) => Self::Nth(*n, sort.map(depth, change)),
            Self::Last(sort) => Self::Last(sort.map(depth, change)),
            Self::Free(Variable { id, sort }) => {
                Self::Free(Variable { id: *id, sort: sort.map(depth, change) })
            }
            Self::Bound(_) => self.clone(),
            Self::Apply(name, arguments, sort) => Self::Apply(
                name.clone(),
                arguments.iter().map(|a| a.map(depth, change)).collect(),
                sort.map(depth, change),
            ),
        })
    }

    pub fn sort(&self) -> Option<&Sort> {
        match self {
            Self::Nth(_, sort)
            | Self::Last(sort)
            | Self::Apply(.., sort)
            | Self::Free(Variable { sort, .. }) => Some(sort),
            Self::Bound(_) => None,
        }
    }

    /// Whether it, or any index in it or in its sort, is such.
    pub fn any(&self, is_it: &mut dyn FnMut(&Self) -> bool) -> bool {
        is_it(self)
            || matches!(self, Self::Apply(_, arguments, _) if arguments.iter().any(|argument| argument.any(is_it)))
            || matches!(self.sort(), Some(Sort::Value(feature)) if feature.any(is_it))
    }

    pub fn replace(&self, pairs: &[(Self, Self)]) -> Self {
        self.map(0, &|index, _| {
            pairs.iter().find(|(old, _)| old == index).map(|(_, new)| new.clone())
        })
    }
}

impl Term {
    pub fn whole(number: i64) -> Self {
        Self::Number(Rational::from(number))
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::Add([self.clone(), other.clone()].into())
    }

    pub fn times(&self, other: &Self) -> Self {
        Self::Multiply([self.clone(), other.clone()].into())
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&Self::whole(-1).times(other))
    }

    pub fn inverse(&self) -> Self {
        Self::Inverse(self.clone().into())
    }

    pub fn log(&self) -> Self {
        Self::Log(self.clone().into())
    }

    pub fn sum(&self, variable: &Variable) -> Self {
        Self::Sum(variable.sort.clone(), self.close(variable).into())
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let (items, last): (&[Self], _) = match self {
            Self::Add(items) | Self::Multiply(items) => (items, None),
            Self::Power(base, exponent) => (std::slice::from_ref(base), Some(exponent)),
            Self::Inverse(inner) | Self::Log(inner) | Self::Exp(inner) | Self::Ln(inner) => {
                (&[], Some(inner))
            }
            Self::Sum(_, body) | Self::Product(_, body) | Self::Dirichlet(_, body) => {
                (&[], Some(body))
            }
            _ => (&[], None),
        };
        items.iter().chain(last.map(|last| &**last))
    }

    /// The same kind of term, with each child changed.
    pub(crate) fn rebuilt(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Add(items) => Self::Add(items.iter().map(change).collect()),
            Self::Multiply(items) => Self::Multiply(items.iter().map(change).collect()),
            Self::Power(base, exponent) => {
                Self::Power(change(base).into(), change(exponent).into())
            }
            Self::Inverse(inner) => Self::Inverse(change(inner).into()),
            Self::Log(inner) => Self::Log(change(inner).into()),
            Self::Exp(inner) => Self::Exp(change(inner).into()),
            Self::Ln(inner) => Self::Ln(change(inner).into()),
            Self::Sum(sort, body) => Self::Sum(sort.clone(), change(body).into()),
            Self::Product(sort, body) => Self::Product(sort.clone(), change(body).into()),
            Self::Dirichlet(sort, body) => Self::Dirichlet(sort.clone(), change(body).into()),
            _ => self.clone(),
        }
    }

    fn map(&self, depth: u32, change: Change) -> Self {
        let index = |index: &Index| index.map(depth, change);
        let body = |body: &Self| Rc::new(body.map(depth + 1, change));
        match self {
            Self::Size(sort) => Self::Size(sort.map(depth, change)),
            Self::Symbol(name, indices) => {
                Self::Symbol(name.clone(), indices.iter().map(index).collect())
            }
            Self::Joint(input, class) => Self::Joint(index(input), index(class)),
            Self::Equal(a, b) => Self::Equal(index(a), index(b)),
            Self::Sum(sort, inner) => Self::Sum(sort.map(depth, change), body(inner)),
            Self::Product(sort, inner) => Self::Product(sort.map(depth, change), body(inner)),
            Self::Dirichlet(sort, inner) => Self::Dirichlet(sort.map(depth, change), body(inner)),
            _ => self.rebuilt(|child| child.map(depth, change)),
        }
    }

    /// Replaces all of these indices at once.
    pub fn replace(&self, pairs: &[(Index, Index)]) -> Self {
        self.map(0, &|index, _| {
            pairs.iter().find(|(old, _)| old == index).map(|(_, new)| new.clone())
        })
    }

    /// Makes it the body of a binder of this variable.
    pub fn close(&self, variable: &Variable) -> Self {
        self.map(0, &|index, depth| {
            matches!(index, Index::Free(free) if free == variable).then_some(Index::Bound(depth))
        })
    }

    /// A binder's body at this index.
    pub fn at(&self, index: &Index) -> Self {
        self.map(0, &|bound, depth| (*bound == Index::Bound(depth)).then(|| index.clone()))
    }

    /// For a binder: a variable with an id above this one and all of its own, and its body there.
    pub fn open(&self, above: u64) -> Option<(Variable, Self)> {
        let (Self::Sum(sort, body) | Self::Product(sort, body) | Self::Dirichlet(sort, body)) =
            self
        else {
            return None;
        };
        let variable = Variable { id: above.max(self.last_id()) + 1, sort: sort.clone() };
        Some((variable.clone(), body.at(&Index::Free(variable))))
    }

    pub fn any_index(&self, is_it: &mut dyn FnMut(&Index) -> bool) -> bool {
        let own = match self {
            Self::Symbol(_, indices) => indices.iter().any(|index| index.any(is_it)),
            Self::Joint(a, b) | Self::Equal(a, b) => a.any(is_it) || b.any(is_it),
            Self::Size(sort)
            | Self::Sum(sort, _)
            | Self::Product(sort, _)
            | Self::Dirichlet(sort, _) => {
                matches!(sort, Sort::Value(feature) if feature.any(is_it))
            }
            _ => false,
        };
        own || self.children().any(|child| child.any_index(is_it))
    }

    pub fn mentions(&self, variable: &Variable) -> bool {
        self.any_index(&mut |index| matches!(index, Index::Free(free) if free == variable))
    }

    /// Its free variables, each after any that its sort names.
    pub fn variables(&self) -> Vec<Variable> {
        let mut all = Vec::new();
        self.any_index(&mut |index| {
            all.extend(if let Index::Free(variable) = index {
                Some(variable.clone())
            } else {
                None
            });
            false
        });
        all.sort_by_key(|variable| (matches!(variable.sort, Sort::Value(_)), variable.clone()));
        all.dedup();
        all
    }

    pub fn last_id(&self) -> u64 {
        let mut last = 0;
        self.any_index(&mut |index| {
            last = last.max(if let Index::Free(variable) = index { variable.id } else { 0 });
            false
        });
        last
    }

    /// Whether a variable can be bound: no other free variable may range over its values.
    pub(crate) fn can_bind(&self, variable: &Variable) -> bool {
        self.variables()
            .iter()
            .all(|other| other == variable || !Self::Size(other.sort.clone()).mentions(variable))
    }

    pub fn any(&self, is_it: &dyn Fn(&Self) -> bool) -> bool {
        is_it(self) || self.children().any(|child| child.any(is_it))
    }

    pub fn has_log(&self) -> bool {
        self.any(&|term| matches!(term, Self::Log(_)))
    }

    /// Whether it has an `Ln` that no `Exp` encloses, and so may not be a real number.
    pub fn is_infinite(&self) -> bool {
        matches!(self, Self::Ln(_))
            || !matches!(self, Self::Exp(_)) && self.children().any(Self::is_infinite)
    }
}
