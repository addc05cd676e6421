//! Numbers that are no fractions: roots, exponentials, logarithms and π.
//!
//! Each operation is correctly rounded, and a result is a product, quotient or sum of
//! positive terms. So working to `GUARD` more digits than are claimed encloses the true value.

use std::sync::OnceLock;

use dashu_float::DBig;

use crate::Rational;
use crate::number::{Decimal, whole};

/// The significant digits that a result keeps.
pub const DIGITS: usize = 60;
/// An exponent up to [`MAX_EXPONENT`] costs 15 of these, and a billion operations cost 9.
const GUARD: usize = 30;
/// The greatest |x| in e^x.
pub const MAX_EXPONENT: u64 = 1_000_000_000_000_000;

type Binary = dashu_float::FBig<dashu_float::round::mode::HalfAway, 2>;

/// Arithmetic whose results are right to so many significant digits.
#[derive(Clone, Copy)]
pub(crate) struct Precision(pub usize);

impl Precision {
    pub fn of(self, value: &Rational) -> DBig {
        self.of_decimal(&Decimal::round(value, self.0 + GUARD))
    }

    fn of_decimal(self, value: &Decimal) -> DBig {
        DBig::from_parts(value.digits().clone(), value.place() as isize)
            .with_precision(self.0 + GUARD)
            .value()
    }

    pub fn pi(self) -> DBig {
        static PI: [OnceLock<DBig>; 3] = [const { OnceLock::new() }; 3];
        PI[self.rank()].get_or_init(|| DBig::pi(self.0 + GUARD)).clone()
    }

    fn ln_ten(self) -> &'static DBig {
        static LN_TEN: [OnceLock<DBig>; 3] = [const { OnceLock::new() }; 3];
        LN_TEN[self.rank()].get_or_init(|| self.in_binary(self.of(&whole(10)), Binary::ln))
    }

    fn rank(self) -> usize {
        PRECISIONS.partition_point(|other| other.0 < self.0)
    }

    /// Series run far faster in binary. The value must be of modest size, for it is scaled to a whole number.
    fn in_binary(self, value: DBig, function: fn(&Binary) -> Binary) -> DBig {
        let bits = (self.0 + GUARD) * 10 / 3 + 16;
        let unit = DBig::from(crate::number::Whole::ONE << bits);
        let scaled = Binary::from_parts((value * &unit).to_int().value(), -(bits as isize));
        let result = function(&scaled.with_precision(bits).value()) << bits as isize;
        DBig::from(result.to_int().value()).with_precision(self.0 + GUARD).value()
            / unit.with_precision(self.0 + GUARD).value()
    }

    /// The power of ten is split off first, so that a huge exponent costs no more than a small one.
    pub fn exp(self, exponent: &Rational) -> DBig {
        let exponent = self.of(exponent);
        let tens =
            isize::try_from((&exponent / self.ln_ten()).trunc().to_int().value()).unwrap_or(0);
        self.in_binary(exponent - self.ln_ten() * DBig::from(tens), Binary::exp) << tens
    }

    pub fn ln(self, value: &Decimal) -> DBig {
        let tens = if value.magnitude().abs() > 3 { value.magnitude() } else { 0 };
        self.in_binary(self.of_decimal(&value.shifted(-tens)), Binary::ln)
            + self.ln_ten() * DBig::from(tens)
    }

    /// Bounds on the number for which a computed value stands, the one nearer to 0 first.
    pub fn enclose(self, value: &DBig) -> (DBig, DBig) {
        let error = value.clone() >> self.0 as isize;
        (value - &error, value + error)
    }

    /// The first [`DIGITS`] digits, and whether both bounds have them.
    pub fn digits(self, value: &DBig) -> (Decimal, bool) {
        let (inner, outer) = self.enclose(value);
        let [inner, outer] = [inner, outer].map(|bound| {
            Decimal::new(bound.repr().significand().clone(), bound.repr().exponent() as i64)
                .truncated(DIGITS)
        });
        let is_certain = inner == outer;
        (outer, is_certain)
    }
}

/// Each is tried in turn, until the digits are certain.
pub(crate) const PRECISIONS: [Precision; 3] = [Precision(70), Precision(250), Precision(1000)];

pub(crate) fn certain(compute: impl Fn(Precision) -> DBig) -> Decimal {
    let mut found = Decimal::new(0.into(), 0);
    for precision in PRECISIONS {
        let is_certain;
        (found, is_certain) = precision.digits(&compute(precision));
        if is_certain {
            break;
        }
    }
    found
}

/// A function of a student's own numbers, to [`DIGITS`] digits.
fn roughly(compute: impl FnOnce(Precision) -> DBig) -> Rational {
    PRECISIONS[0].digits(&compute(PRECISIONS[0])).0.value()
}

pub fn pi() -> Rational {
    roughly(Precision::pi)
}

pub fn sqrt(value: &Rational) -> Option<Rational> {
    (!value.is_negative()).then(|| roughly(|precision| precision.of(value).sqrt()))
}

/// `None` where the result would be longer than a number can be typed.
pub fn exp(exponent: &Rational) -> Option<Rational> {
    (exponent.abs() < 23_000.into()).then(|| roughly(|precision| precision.exp(exponent)))
}

pub fn ln(value: &Rational) -> Option<Rational> {
    let is_defined = !value.is_zero() && !value.is_negative();
    is_defined.then(|| roughly(|precision| precision.ln(&Decimal::round(value, 2 * DIGITS))))
}
