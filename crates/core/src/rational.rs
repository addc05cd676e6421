use std::iter::{Product, Sum};
use std::str::FromStr;
use std::{fmt, ops};

use dashu_ratio::RBig;

use crate::number::{self, Whole};
use crate::{Error, formula};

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
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rational(RBig);

// Shared with the other Bayeswork crates; no part of the stable API.
#[doc(hidden)]
impl Rational {
    pub const ZERO: Self = Self(RBig::ZERO);
    pub const ONE: Self = Self(RBig::ONE);

    pub fn new(numerator: impl Into<Whole>, denominator: impl Into<Whole>) -> Self {
        Self(RBig::from_parts_signed(numerator.into(), denominator.into()))
    }

    pub(crate) fn whole(number: Whole) -> Self {
        Self(number.into())
    }

    pub fn numer(&self) -> &Whole {
        self.0.numerator()
    }

    pub fn denom(&self) -> &Whole {
        self.0.denominator().as_ibig()
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    pub fn is_one(&self) -> bool {
        self.0.is_one()
    }

    pub fn is_integer(&self) -> bool {
        self.0.is_int()
    }

    pub fn is_positive(&self) -> bool {
        *self.numer() > Whole::ZERO
    }

    pub fn is_negative(&self) -> bool {
        *self.numer() < Whole::ZERO
    }

    /// Its value, if that is whole and fits.
    pub fn integer<T: for<'a> TryFrom<&'a Whole>>(&self) -> Option<T> {
        T::try_from(self.numer()).ok().filter(|_| self.is_integer())
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    pub fn recip(&self) -> Self {
        Self::ONE / self
    }

    pub fn pow(&self, exponent: i32) -> Self {
        Self(self.0.pow(exponent as isize))
    }

    pub fn floor(&self) -> Self {
        Self::whole(self.0.floor())
    }

    pub fn ceil(&self) -> Self {
        Self::whole(self.0.ceil())
    }

    /// Half away from zero.
    pub fn round(&self) -> Self {
        Self::whole(self.0.round())
    }

    /// Towards zero.
    pub fn trunc(&self) -> Self {
        Self::whole(self.0.trunc())
    }
}

/// `3`, or `-1/45`.
impl fmt::Display for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (i64::try_from(self.numer()), u64::try_from(self.denom())) {
            _ if f.width().is_some() => {
                f.pad_integral(!self.is_negative(), "", &self.abs().to_string())
            }
            (_, Ok(1)) => write!(f, "{}", self.numer()),
            // Machine integers print several times as fast, and a wide table has very many.
            (Ok(above), Ok(below)) => write!(f, "{above}/{below}"),
            _ => write!(f, "{}/{}", self.numer(), self.denom()),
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
                Self(number.into())
            }
        }
    )*};
}

from_integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// Each operator takes values and references alike.
macro_rules! operators {
    ($($name:ident::$method:ident, $assign:ident::$assigning:ident;)*) => {$(
        operators!(@one $name::$method, Rational, Rational);
        operators!(@one $name::$method, Rational, &Rational);
        operators!(@one $name::$method, &Rational, Rational);
        operators!(@one $name::$method, &Rational, &Rational);
        operators!(@assign $assign::$assigning, Rational);
        operators!(@assign $assign::$assigning, &Rational);
    )*};
    (@one $name:ident::$method:ident, $left:ty, $right:ty) => {
        impl ops::$name<$right> for $left {
            type Output = Rational;

            fn $method(self, other: $right) -> Rational {
                Rational(ops::$name::$method(&self.0, &other.0))
            }
        }
    };
    (@assign $name:ident::$method:ident, $right:ty) => {
        impl ops::$name<$right> for Rational {
            fn $method(&mut self, other: $right) {
                ops::$name::$method(&mut self.0, &other.0)
            }
        }
    };
}

operators! {
    Add::add, AddAssign::add_assign;
    Sub::sub, SubAssign::sub_assign;
    Mul::mul, MulAssign::mul_assign;
    Div::div, DivAssign::div_assign;
}

impl ops::Neg for Rational {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl ops::Neg for &Rational {
    type Output = Rational;

    fn neg(self) -> Rational {
        -self.clone()
    }
}

impl<T: std::borrow::Borrow<Self>> Sum<T> for Rational {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        formula::sum(terms.collect::<Vec<_>>().iter().map(T::borrow))
    }
}

impl<T: std::borrow::Borrow<Self>> Product<T> for Rational {
    fn product<I: Iterator<Item = T>>(factors: I) -> Self {
        formula::product(factors.collect::<Vec<_>>().iter().map(T::borrow))
    }
}
