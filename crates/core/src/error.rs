use std::fmt;

use crate::number::MAX_DIGITS;

/// Why a model cannot be built, or an instance classified.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// No class has a sample.
    NoSamples,
    /// A λ or a loss is below zero.
    Negative,
    /// A table of counts or losses does not have one entry for each class.
    Shape,
    /// The instance gives a feature twice, or a feature or value that the model lacks.
    Instance,
    /// A conditional that a score needs is 0/0.
    #[non_exhaustive]
    Undefined {
        /// The feature that no sample of the class has.
        feature: usize,
        /// The class whose score needs it.
        class: usize,
    },
    /// The counts overflow, or a result would have too many digits.
    TooLarge,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSamples => f.write_str("there are no samples"),
            Self::Negative => f.write_str("λ and losses cannot be negative"),
            Self::Shape => f.write_str("a table does not have one entry for each class"),
            Self::Instance => f.write_str("the instance does not fit the model"),
            Self::Undefined { feature, class } => {
                write!(f, "the conditionals of feature {feature} in class {class} are 0/0")
            }
            Self::TooLarge => {
                write!(f, "the numbers pass the limit of {MAX_DIGITS} digits, or 2^64 samples")
            }
        }
    }
}

impl std::error::Error for Error {}
