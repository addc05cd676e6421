use bayeswork_core::gaussian::Moment;
use bayeswork_core::number::Decimal;

use crate::Span;

/// The name of each logarithm with a whole base.
pub const LOGARITHMS: [(&str, u32); 9] = [
    ("lg", 10),
    ("log2", 2),
    ("log3", 3),
    ("log4", 4),
    ("log5", 5),
    ("log6", 6),
    ("log7", 7),
    ("log8", 8),
    ("log9", 9),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub form: Form,
    pub span: Span,
}

/// Brackets leave no trace. Sums and products are flat, however long.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// With its digits as written: `41%` is 0.41, and `6.8×10^-5` is 0.000068.
    Number(Decimal),
    Fraction(Box<Expr>, Box<Expr>),
    Product(Vec<Expr>),
    Sum(Vec<Expr>),
    Negative(Box<Expr>),
    Power(Box<Expr>, Box<Expr>),
    /// What stands in the brackets of `P(…)`. Only the problem can say what it means.
    Probability(String),
    /// Likewise for `R(…)`.
    Risk(String),
    /// `exp`, `sqrt`, `ln`, `log`, or one of [`LOGARITHMS`]. A `log` has whatever base the writer meant.
    Function(&'static str, Box<Expr>),
    /// A mean, a variance or a standard deviation, with the words that name it.
    Statistic(Moment, String),
    Name(String),
    /// Something with no value of its own, such as a Σ or a phrase.
    Opaque,
}

impl Expr {
    pub fn operands(&self) -> impl Iterator<Item = &Self> {
        let (items, last): (&[Self], _) = match &self.form {
            Form::Fraction(a, b) | Form::Power(a, b) => (std::slice::from_ref(a), Some(b)),
            Form::Product(items) | Form::Sum(items) => (items, None),
            Form::Negative(inner) | Form::Function(_, inner) => (&[], Some(inner)),
            _ => (&[], None),
        };
        items.iter().chain(last.map(|last| &**last))
    }

    pub fn children(&self) -> Vec<&Self> {
        self.operands().collect()
    }

    /// Whether it, or anything in it, has such a form.
    pub fn any(&self, is_it: &impl Fn(&Form) -> bool) -> bool {
        is_it(&self.form) || self.operands().any(|child| child.any(is_it))
    }

    pub fn has_number(&self) -> bool {
        self.any(&|form| matches!(form, Form::Number(_)))
    }

    pub fn has_probability(&self) -> bool {
        self.any(&|form| matches!(form, Form::Probability(_) | Form::Risk(_)))
    }

    /// Whether it holds `exp(…)` or a power of e.
    pub fn has_exponential(&self) -> bool {
        self.any(&|form| match form {
            Form::Power(base, _) => matches!(&base.form, Form::Name(name) if name == "e"),
            _ => matches!(form, Form::Function("exp", _)),
        })
    }

    pub fn number(&self) -> Option<&Decimal> {
        match &self.form {
            Form::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn is_integer(&self) -> bool {
        self.number().is_some_and(|number| number.place() >= 0)
    }

    /// Whether it is this whole number, written plainly.
    pub fn is(&self, whole: u32) -> bool {
        self.is_integer()
            && self.number().is_some_and(|n| n.equals(&bayeswork_core::number::whole(whole)))
    }
}
