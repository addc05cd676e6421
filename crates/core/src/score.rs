use std::cmp::Ordering;
use std::fmt;

use crate::number::{Decimal, MAX_LITERAL, power_of_ten};
use crate::{Rational, real};

/// A result of steps (2) and (3): a likelihood, score, evidence, posterior or risk.
///
/// It is opaque because a result that involves a density is not a fraction. A fraction displays
/// in lowest terms, as `1/45` or `0`, and anything else to 17 correct digits, as
/// `3.5787083828017953e-5`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Score(Value);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Value {
    Exact(Rational),
    /// Its first digits, cut off and not rounded, so that any shorter rounding is right.
    Near(Decimal),
}

impl Score {
    /// The exact value. Every result that involves no density has one.
    pub fn exact(&self) -> Option<&Rational> {
        match &self.0 {
            Value::Exact(value) => Some(value),
            Value::Near(_) => None,
        }
    }

    pub(crate) fn near(digits: Decimal) -> Self {
        if digits.significant() == 0 { Rational::ZERO.into() } else { Self(Value::Near(digits)) }
    }
}

// Shared with the other Bayeswork crates; no part of the stable API.
#[doc(hidden)]
impl Score {
    /// A fraction to compare with typed numbers. One too small to be typed is raised to just below them.
    pub fn value(&self) -> Rational {
        let least = -2 * MAX_LITERAL as i64 - 1;
        match &self.0 {
            Value::Exact(value) => value.clone(),
            Value::Near(digits) if digits.magnitude() < least => power_of_ten(least),
            Value::Near(digits) => digits.value(),
        }
    }

    pub fn rounded(&self, significant: usize) -> Decimal {
        match &self.0 {
            Value::Exact(value) => Decimal::round(value, significant),
            Value::Near(digits) => digits.rounded(significant),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.exact().is_some_and(Rational::is_zero)
    }

    /// The natural logarithm, unless this is 0.
    pub fn ln(&self) -> Option<Self> {
        let digits = Some(self.rounded(4 * real::DIGITS)).filter(|_| !self.is_zero())?;
        Some(Self::near(real::certain(|precision| precision.ln(&digits))))
    }

    /// The order of two scores, neither of them negative.
    pub fn compare(&self, other: &Self) -> Ordering {
        if let (Some(a), Some(b)) = (self.exact(), other.exact()) {
            return a.cmp(b);
        }
        let key = |score: &Self| {
            let digits = score.rounded(real::DIGITS);
            (!score.is_zero(), digits.magnitude(), digits.digits().clone())
        };
        key(self).cmp(&key(other))
    }
}

impl From<Rational> for Score {
    fn from(value: Rational) -> Self {
        Self(Value::Exact(value))
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exact() {
            Some(value) => value.fmt(f),
            None => {
                let digits = self.rounded(17);
                write!(f, "{}e{}", digits.shifted(-digits.magnitude()), digits.magnitude())
            }
        }
    }
}
