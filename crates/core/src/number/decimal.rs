use std::fmt;

use num_traits::{Signed, ToPrimitive, Zero};

use super::{MAX_LITERAL, NumberError, Whole, power_of_ten, whole};
use crate::Rational;

/// digits × 10^place. It keeps its trailing zeros: 0.0610 says more than 0.061.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal {
    digits: Whole,
    place: i64,
}

impl Decimal {
    pub fn new(digits: Whole, place: i64) -> Self {
        Self { digits, place }
    }

    /// Reads `-12`, `.5` or `6.1e-2`.
    pub fn parse(text: &str) -> Result<Self, NumberError> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let all_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
        let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let digits = unsigned(mantissa).replacen('.', "", 1);
        if !all_digits(&digits) || !all_digits(unsigned(exponent)) {
            return Err(NumberError::Malformed);
        }
        let exponent: i64 = exponent.parse().map_err(|_| NumberError::TooLong)?;
        if digits.len() > MAX_LITERAL || exponent.unsigned_abs() > MAX_LITERAL as u64 {
            return Err(NumberError::TooLong);
        }
        let digits: Whole = digits.parse().map_err(|_| NumberError::Malformed)?;
        let digits = if mantissa.starts_with('-') { -digits } else { digits };
        Ok(Self { digits, place: exponent - places as i64 })
    }

    /// Rounds to so many significant digits, half away from zero.
    pub fn round(value: &Rational, significant: usize) -> Self {
        if value.is_zero() {
            return Self { digits: Whole::ZERO, place: 0 };
        }
        let rounded = Self::round_at(value, magnitude(value) + 1 - significant as i64);
        // Rounding 0.9996 up gains a digit.
        if rounded.significant() > significant {
            return Self { digits: rounded.digits / 10, place: rounded.place + 1 };
        }
        rounded
    }

    /// Rounds to a multiple of 10^place, half away from zero.
    pub fn round_at(value: &Rational, place: i64) -> Self {
        let unit = power_of_ten(place);
        let (above, below) = (value.numer().abs() * unit.denom(), value.denom() * unit.numer());
        Self { digits: (above * 2 + &below) / (below * 2) * value.numer().signum(), place }
    }

    /// The shortest decimal equal to the value, if it has at most so many significant digits.
    pub fn exact(value: &Rational, significant: usize) -> Option<Self> {
        let mut decimal = Self::round(value, significant);
        while decimal.place < 0 && (&decimal.digits % Whole::from(10)).is_zero() {
            decimal = Self { digits: decimal.digits / 10, place: decimal.place + 1 };
        }
        decimal.equals(value).then_some(decimal)
    }

    pub fn value(&self) -> Rational {
        let digits = self.digits.to_i64().map_or_else(|| whole(self.digits.clone()), Into::into);
        if self.place == 0 { digits } else { digits * power_of_ten(self.place) }
    }

    pub fn equals(&self, value: &Rational) -> bool {
        self.value() == *value
    }

    /// The same number to so many significant digits, however large its exponent.
    pub fn rounded(&self, significant: usize) -> Self {
        Self::round(&whole(self.digits.clone()), significant).shifted(self.place)
    }

    /// Exactly so many significant digits, with the rest cut off.
    pub(crate) fn truncated(&self, significant: usize) -> Self {
        let spare = self.significant() as i64 - significant as i64;
        let unit = power_of_ten(spare);
        Self { digits: &self.digits * unit.denom() / unit.numer(), place: self.place + spare }
    }

    pub fn digits(&self) -> &Whole {
        &self.digits
    }

    /// The power of ten of the last digit.
    pub fn place(&self) -> i64 {
        self.place
    }

    /// The number of digits from the first that is not 0.
    pub fn significant(&self) -> usize {
        match self.digits.magnitude().to_u64() {
            Some(short) => short.checked_ilog10().map_or(0, |log| log as usize + 1),
            None => self.digits.magnitude().to_string().len(),
        }
    }

    /// The power of ten of the first significant digit.
    pub fn magnitude(&self) -> i64 {
        self.place + self.significant().max(1) as i64 - 1
    }

    /// The same digits, times 10^exponent.
    pub fn shifted(&self, exponent: i64) -> Self {
        Self { digits: self.digits.clone(), place: self.place + exponent }
    }
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

/// ⌊log10 |value|⌋, for a value that is not 0.
fn magnitude(value: &Rational) -> i64 {
    let bits = value.numer().bits() as i64 - value.denom().bits() as i64;
    // log10(2) is 0.30103, so this starts a little too low.
    let mut exponent = (bits * 30_103).div_euclid(100_000) - 2;
    let size = value.abs();
    while power_of_ten(exponent + 1) <= size {
        exponent += 1;
    }
    exponent
}

/// Positional notation, such as `0.0610`.
impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.digits.is_negative() { "-" } else { "" };
        let size = self.digits.magnitude();
        let digits = size.to_u64().map_or_else(|| size.to_string(), |short| short.to_string());
        let zeros = self.place.unsigned_abs() as usize;
        if self.place >= 0 {
            return write!(f, "{sign}{digits}{}", "0".repeat(zeros));
        }
        let padded = "0".repeat((zeros + 1).saturating_sub(digits.len())) + &digits;
        let (whole, fraction) = padded.split_at(padded.len() - zeros);
        write!(f, "{sign}{whole}.{fraction}")
    }
}
