use std::fmt;

use crate::Rational;

/// A result of steps (2) and (3): a likelihood, score, evidence, posterior or risk.
///
/// It is opaque because a result that involves a density is not a fraction.
/// A fraction displays in lowest terms, as `1/45` or `0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Score(pub(crate) Rational);

impl Score {
    /// The exact value. Every result of categorical features has one.
    pub fn exact(&self) -> Option<&Rational> {
        Some(&self.0)
    }

    // A fraction to round for display.
    #[doc(hidden)]
    pub fn value(&self) -> &Rational {
        &self.0
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
