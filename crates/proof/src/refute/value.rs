//! Exact values: rational polynomials in the logarithms of whole numbers.

use std::collections::BTreeMap;

use bayeswork_core::Rational;
use bayeswork_core::number::{Decimal, plain, whole};
use bayeswork_kernel::Signs;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// Bits after the point in the bounds on a logarithm.
const PRECISION: u64 = 160;

/// Each key lists the numbers whose logarithms are multiplied. Those are primes as far as is cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value(BTreeMap<Vec<BigInt>, Rational>);

impl From<Rational> for Value {
    fn from(number: Rational) -> Self {
        Self((!number.is_zero()).then(|| (Vec::new(), number)).into_iter().collect())
    }
}

impl Value {
    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn bits(&self) -> u64 {
        self.0.values().map(|times| times.numer().bits() + times.denom().bits() + 64).sum()
    }

    pub fn rational(&self) -> Option<Rational> {
        self.0
            .keys()
            .all(Vec::is_empty)
            .then(|| self.0.values().next().cloned().unwrap_or_default())
    }

    pub fn add(&mut self, other: Self) {
        for (logs, times) in other.0 {
            let sum = match self.0.remove(&logs) {
                Some(own) => own + times,
                None => times,
            };
            self.0.extend((!sum.is_zero()).then_some((logs, sum)));
        }
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut product = Self::default();
        for ((a, x), (b, y)) in
            self.0.iter().flat_map(|own| other.0.iter().map(move |its| (own, its)))
        {
            let mut logs = [&a[..], b].concat();
            logs.sort();
            product.add(Self([(logs, x * y)].into()));
        }
        product
    }

    pub fn minus(mut self, other: &Self) -> Self {
        self.add(other.times(&whole(-1).into()));
        self
    }

    /// The logarithm of a positive number.
    pub fn log(number: &Rational) -> Self {
        let mut log = Self::default();
        for (part, sign) in [(number.numer(), 1), (number.denom(), -1)] {
            let mut rest = part.clone();
            for prime in [2_u32].into_iter().chain((3..2000).step_by(2)) {
                if rest.to_u64().is_some_and(|rest| rest < u64::from(prime * prime)) {
                    break;
                }
                while (&rest % prime).is_zero() {
                    rest /= prime;
                    log.add(Self([(vec![prime.into()], whole(sign))].into()));
                }
            }
            log.add(Self(
                (!rest.is_one()).then(|| (vec![rest], whole(sign))).into_iter().collect(),
            ));
        }
        log
    }

    /// e to this, where that is a fraction.
    pub fn exp(&self) -> Option<Rational> {
        self.0.iter().try_fold(whole(1), |product, (logs, times)| {
            let ([base], Some(power)) = (
                &logs[..],
                times.to_integer().to_i32().filter(|power| times.is_integer() && power.abs() < 500),
            ) else {
                return None;
            };
            Some(product * whole(base.clone()).pow(power))
        })
    }

    fn bounds(&self) -> (Rational, Rational) {
        self.0.iter().fold(
            Default::default(),
            |(low, high): (Rational, Rational), (logs, times)| {
                // Every logarithm here is positive.
                let (below, above) = logs
                    .iter()
                    .map(log_bounds)
                    .fold((whole(1), whole(1)), |(a, b), (c, d)| (a * c, b * d));
                if times.is_positive() {
                    (low + below * times, high + above * times)
                } else {
                    (low + above * times, high + below * times)
                }
            },
        )
    }

    /// `None` if the bounds cannot tell.
    pub fn sign(&self) -> Option<Signs> {
        let (low, high) =
            self.rational().map_or_else(|| self.bounds(), |number| (number.clone(), number));
        Some(Signs::of(&low)).filter(|&sign| sign == Signs::of(&high))
    }

    pub fn shown(&self) -> String {
        self.rational().map_or_else(
            || format!("≈ {}", Decimal::round(&self.bounds().0, 5)),
            |number| if number.is_integer() { plain(&number) } else { number.to_string() },
        )
    }
}

/// Bounds on log n, from n = 2^e m and log m = 2 atanh((m − 1)/(m + 1)).
fn log_bounds(number: &BigInt) -> (Rational, Rational) {
    let twice_atanh = |above: BigInt, below: BigInt| {
        let (mut power, mut sum) = ((&above << PRECISION).div_floor(&below), BigInt::zero());
        for odd in (1..PRECISION).step_by(2) {
            sum += &power / odd;
            power = power * &above * &above / (&below * &below);
        }
        sum * 2
    };
    let exponent = number.bits() - 1;
    let base = BigInt::one() << exponent;
    let low: BigInt =
        twice_atanh(1.into(), 3.into()) * exponent + twice_atanh(number - &base, number + &base);
    // Each series is cut off, and each of its terms rounded down, by less than this in all.
    let high = &low + 8 * PRECISION * (exponent + 1);
    let unit = BigInt::one() << PRECISION;
    (Rational::new_raw(low, unit.clone()), Rational::new_raw(high, unit))
}
