//! Each operation stays in machine integers unless they overflow.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::iter::{Product, Sum};
use std::ops;

use num_integer::Integer;
use num_rational::Ratio;

use super::Value::{Long, Short};
use super::{Rational, long};
use crate::formula;

/// Most numbers are counts, which have no common divisor to look for.
fn short(
    a: &Rational,
    b: &Rational,
    of_wholes: impl Fn(i64, i64) -> Option<i64>,
    of_fractions: impl Fn(&Ratio<i64>, &Ratio<i64>) -> Option<Ratio<i64>>,
) -> Option<Rational> {
    let (Short(a), Short(b)) = (&a.0, &b.0) else { return None };
    Some(Rational::from_short(match a.is_integer() && b.is_integer() {
        true => of_wholes(*a.numer(), *b.numer())?.into(),
        false => of_fractions(a, b)?,
    }))
}

/// `Ratio`'s own operators cancel first too, and then look for a divisor of the result all the same.
fn sum(a: &Ratio<i64>, b: &Ratio<i64>) -> Option<Ratio<i64>> {
    let (only_a, only_b, shared) = cancelled(*a.denom(), *b.denom());
    let above = a.numer().checked_mul(only_b)?.checked_add(b.numer().checked_mul(only_a)?)?;
    let (above, shared, _) = cancelled(above, shared);
    Some(Ratio::new_raw(above, (only_a * shared).checked_mul(only_b)?))
}

fn product(a: &Ratio<i64>, b: &Ratio<i64>) -> Option<Ratio<i64>> {
    let (one, other) = (cancelled(*a.numer(), *b.denom()), cancelled(*b.numer(), *a.denom()));
    Some(Ratio::new_raw(one.0.checked_mul(other.0)?, one.1.checked_mul(other.1)?))
}

/// Both numbers over their greatest common divisor, and that. The second is positive.
fn cancelled(a: i64, b: i64) -> (i64, i64, i64) {
    match if a == 1 || b == 1 { 1 } else { a.gcd(&b) } {
        1 => (a, b, 1),
        common => (a / common, b / common, common),
    }
}

fn add(a: &Rational, b: &Rational) -> Rational {
    short(a, b, i64::checked_add, sum)
        .unwrap_or_else(|| Rational::from_long(long::sum(&a.long(), &b.long())))
}

fn sub(a: &Rational, b: &Rational) -> Rational {
    add(a, &-b)
}

fn mul(a: &Rational, b: &Rational) -> Rational {
    short(a, b, i64::checked_mul, product)
        .unwrap_or_else(|| Rational::from_long(long::product(&a.long(), &b.long())))
}

fn div(a: &Rational, b: &Rational) -> Rational {
    mul(a, &b.recip())
}

impl Ord for Rational {
    fn cmp(&self, other: &Self) -> Ordering {
        let times = |a: &i64, b: &i64| i128::from(*a) * i128::from(*b);
        match (&self.0, &other.0) {
            (Short(a), Short(b)) => times(a.numer(), b.denom()).cmp(&times(b.numer(), a.denom())),
            _ => long::order(&self.long(), &other.long()),
        }
    }
}

impl PartialOrd for Rational {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Each operator takes values and references alike.
macro_rules! operators {
    ($($name:ident::$method:ident, $assign:ident::$assigning:ident;)*) => {$(
        operators!(@one $name::$method, Rational, Rational);
        operators!(@one $name::$method, Rational, &Rational);
        operators!(@one $name::$method, &Rational, Rational);
        operators!(@one $name::$method, &Rational, &Rational);
        operators!(@assign $assign::$assigning, $method, Rational);
        operators!(@assign $assign::$assigning, $method, &Rational);
    )*};
    (@one $name:ident::$method:ident, $left:ty, $right:ty) => {
        impl ops::$name<$right> for $left {
            type Output = Rational;

            fn $method(self, other: $right) -> Rational {
                $method(self.borrow(), other.borrow())
            }
        }
    };
    (@assign $name:ident::$method:ident, $plain:ident, $right:ty) => {
        impl ops::$name<$right> for Rational {
            fn $method(&mut self, other: $right) {
                *self = $plain(self, other.borrow());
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
        -&self
    }
}

impl ops::Neg for &Rational {
    type Output = Rational;

    fn neg(self) -> Rational {
        Rational(match &self.0 {
            Short(value) => Short(-value),
            Long(value) => Long((-&**value).into()),
        })
    }
}

impl<T: Borrow<Self>> Sum<T> for Rational {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        formula::sum(terms.collect::<Vec<_>>().iter().map(T::borrow))
    }
}

impl<T: Borrow<Self>> Product<T> for Rational {
    fn product<I: Iterator<Item = T>>(factors: I) -> Self {
        formula::product(factors.collect::<Vec<_>>().iter().map(T::borrow))
    }
}
