mod gcd;
mod long;
mod operators;

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use num_integer::Integer;
use num_rational::{BigRational, Ratio};
use num_traits::{Signed, ToPrimitive, Zero};

use crate::Error;
use crate::number::{self, Decimal, Whole};
use Value::{Long, Short};

/// An exact fraction of any size, always in lowest terms. Dividing by 0 panics.
///
/// ```
/// use bayeswork_core::Rational;
///
/// let third = Rational::from(2) / Rational::from(6);
/// let tenth: Rational = "0.1".parse()?;
/// assert_eq!((&third + &tenth).to_string(), "13/30");
/// assert!(tenth < third);
/// # Ok::<(), bayeswork_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Rational(Value);

/// A number has one form: `Short` if neither of its terms is past `i64::MAX` in size.
/// That leaves out `i64::MIN`, so a change of sign never overflows.
#[derive(Clone)]
enum Value {
    Short(Ratio<i64>),
    Long(Arc<BigRational>),
}

fn short(term: &Whole) -> Option<i64> {
    term.to_i64().filter(|&term| term != i64::MIN)
}

impl Rational {
    fn from_short(value: Ratio<i64>) -> Self {
        match value.into_raw() {
            (i64::MIN, below) => Self::from_long(Ratio::new_raw(i64::MIN.into(), below.into())),
            _ => Self(Short(value)),
        }
    }

    fn from_long(value: BigRational) -> Self {
        match (short(value.numer()), short(value.denom())) {
            (Some(above), Some(below)) => Self(Short(Ratio::new_raw(above, below))),
            _ => Self(Long(value.into())),
        }
    }

    fn long(&self) -> Cow<'_, BigRational> {
        match &self.0 {
            Short(_) => Cow::Owned(Ratio::new_raw(self.numer(), self.denom())),
            Long(value) => Cow::Borrowed(value),
        }
    }
}

// Shared with the other Bayeswork crates; no part of the stable API.
#[doc(hidden)]
impl Rational {
    pub const ZERO: Self = Self(Short(Ratio::new_raw(0, 1)));
    pub const ONE: Self = Self(Short(Ratio::new_raw(1, 1)));

    pub fn new(numerator: impl Into<Whole>, denominator: impl Into<Whole>) -> Self {
        let (above, below) = (numerator.into(), denominator.into());
        assert!(!below.is_zero(), "division by 0");
        match (short(&above), short(&below)) {
            (Some(above), Some(below)) => Self(Short(Ratio::new(above, below))),
            _ => Self::from_long(long::reduced(&above, &below)),
        }
    }

    pub(crate) fn whole(number: Whole) -> Self {
        match short(&number) {
            Some(short) => Self(Short(short.into())),
            None => Self::from_long(number.into()),
        }
    }

    pub fn numer(&self) -> Whole {
        match &self.0 {
            Short(value) => (*value.numer()).into(),
            Long(value) => value.numer().clone(),
        }
    }

    pub fn denom(&self) -> Whole {
        match &self.0 {
            Short(value) => (*value.denom()).into(),
            Long(value) => value.denom().clone(),
        }
    }

    /// Its numerator and denominator, which unlike a `Whole` take no memory while they are short.
    pub(crate) fn terms(&self) -> (Self, Self) {
        match &self.0 {
            Short(value) => ((*value.numer()).into(), (*value.denom()).into()),
            Long(_) => (Self::whole(self.numer()), Self::whole(self.denom())),
        }
    }

    /// The binary digits of its numerator and denominator together.
    pub fn bits(&self) -> u64 {
        let bits = |term: &i64| u64::from(i64::BITS - term.unsigned_abs().leading_zeros());
        match &self.0 {
            Short(value) => bits(value.numer()) + bits(value.denom()),
            Long(value) => value.numer().bits() + value.denom().bits(),
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(&self.0, Short(value) if *value.numer() == 0)
    }

    pub fn is_one(&self) -> bool {
        matches!(&self.0, Short(value) if value.numer() == value.denom())
    }

    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Short(value) => value.is_integer(),
            Long(value) => value.is_integer(),
        }
    }

    pub fn is_positive(&self) -> bool {
        !self.is_zero() && !self.is_negative()
    }

    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Short(value) => value.is_negative(),
            Long(value) => value.is_negative(),
        }
    }

    /// Its value, if that is whole and fits.
    pub fn integer<T: TryFrom<i128>>(&self) -> Option<T> {
        let above = match &self.0 {
            Short(value) => (*value.numer()).into(),
            Long(value) => value.numer().to_i128()?,
        };
        T::try_from(above).ok().filter(|_| self.is_integer())
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    pub fn recip(&self) -> Self {
        Self(match &self.0 {
            Short(value) => Short(value.recip()),
            Long(value) => Long(value.recip().into()),
        })
    }

    pub fn pow(&self, exponent: i32) -> Self {
        let times = exponent.unsigned_abs();
        let base = if exponent < 0 { self.recip() } else { self.clone() };
        if let Short(value) = base.0
            && let Some(above) = value.numer().checked_pow(times)
            && let Some(below) = value.denom().checked_pow(times)
        {
            return Self::from_short(Ratio::new_raw(above, below));
        }
        Self::from_long(Ratio::new_raw(base.numer().pow(times), base.denom().pow(times)))
    }

    pub fn floor(&self) -> Self {
        Self::whole(self.numer().div_floor(&self.denom()))
    }

    pub fn ceil(&self) -> Self {
        -(-self).floor()
    }

    /// Half away from zero.
    pub fn round(&self) -> Self {
        Decimal::round_at(self, 0).value()
    }

    /// Towards zero.
    pub fn trunc(&self) -> Self {
        Self::whole(self.long().to_integer())
    }
}

impl Default for Rational {
    fn default() -> Self {
        Self::ZERO
    }
}

// `Ratio` allows for terms that are not lowest, so its own equality and hash must divide.
impl PartialEq for Rational {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Short(a), Short(b)) => a.into_raw() == b.into_raw(),
            (Long(a), Long(b)) => (a.numer(), a.denom()) == (b.numer(), b.denom()),
            _ => false,
        }
    }
}

impl Eq for Rational {}

impl Hash for Rational {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Short(value) => value.into_raw().hash(state),
            Long(value) => (value.numer(), value.denom()).hash(state),
        }
    }
}

/// `3`, or `-1/45`.
impl fmt::Display for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            _ if f.width().is_some() => {
                f.pad_integral(!self.is_negative(), "", &self.abs().to_string())
            }
            // `Ratio` prints by way of a string, and a wide table has very many fractions.
            Short(value) if value.is_integer() => write!(f, "{}", value.numer()),
            Short(value) => write!(f, "{}/{}", value.numer(), value.denom()),
            Long(value) => write!(f, "{value}"),
        }
    }
}

impl fmt::Debug for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Reads `3`, `0.1`, `5e-3` or `1/3` exactly, with up to 10,000 digits on each side of the stroke.
impl FromStr for Rational {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        number::parse(text).map_err(|_| Error::Number)
    }
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Rational {
            fn from(number: $integer) -> Self {
                let long = |_| Self::whole(number.into());
                i64::try_from(number).map_or_else(long, |short| Self::from_short(short.into()))
            }
        }
    )*};
}

from_integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
