use std::fmt;

use crate::number::{MAX_DIGITS, MAX_LITERAL};

/// Why a model cannot be built, or an instance classified.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// No class has a sample.
    NoSamples,
    /// A λ, an m, a loss, a variance or a prior is below zero.
    Negative,
    /// A table of counts or losses does not have one entry for each class.
    Shape,
    /// The instance gives a feature twice, or a feature or value that the model lacks.
    Instance,
    /// A conditional that a score needs is 0/0, or a variance is 0.
    #[non_exhaustive]
    Undefined {
        /// The feature that the class has no estimate for.
        feature: usize,
        /// The class whose score needs it.
        class: usize,
    },
    /// Text is not a number, or is too long for one.
    Number,
    /// The counts overflow, or a result would have too many digits.
    TooLarge,
    /// A measurement is so far from a mean that the exponent of its density passes 10^15.
    TooFar,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSamples => f.write_str("there are no samples"),
            Self::Negative => f.write_str("λ, m, losses, variances and priors cannot be negative"),
            Self::Shape => f.write_str("a table does not have one entry for each class"),
            Self::Instance => f.write_str("the instance does not fit the model"),
            Self::Undefined { feature, class } => {
                write!(f, "feature {feature} has no estimate in class {class}")
            }
            Self::Number => write!(f, "this is not a number of up to {MAX_LITERAL} digits"),
            Self::TooFar => f.write_str("the exponent of a density passes the limit of 10^15"),
            Self::TooLarge => {
                write!(f, "the numbers pass the limit of {MAX_DIGITS} digits, or 2^64 samples")
            }
        }
    }
}

impl std::error::Error for Error {}
