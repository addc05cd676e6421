//! Exact values: rational polynomials in the logarithms of whole numbers.

use std::cell::RefCell;
use std::collections::BTreeMap;

use bayeswork_core::number::Whole;
use bayeswork_core::number::{Decimal, plain, power_of_ten, whole};
use bayeswork_core::{Rational, real};
use bayeswork_kernel::Signs;

/// The most decimal places to which a logarithm is bounded.
const DIGITS: i64 = 30;

/// A fraction, and multiples of logarithms, in order. Each entry lists the numbers whose logarithms are
/// multiplied; those are primes as far as is cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value {
    fraction: Rational,
    logs: Vec<(Vec<Whole>, Rational)>,
}

impl From<Rational> for Value {
    fn from(fraction: Rational) -> Self {
        Self { fraction, logs: Vec::new() }
    }
}

impl Value {
    pub fn is_zero(&self) -> bool {
        self.fraction.is_zero() && self.logs.is_empty()
    }

    pub fn bits(&self) -> u64 {
        self.logs.iter().fold(self.fraction.bits(), |sum, (_, times)| sum + times.bits() + 64)
    }

    pub fn rational(&self) -> Option<Rational> {
        self.logs.is_empty().then(|| self.fraction.clone())
    }

    pub fn add(&mut self, other: Self) {
        if self.fraction.is_zero() {
            self.fraction = other.fraction;
        } else if !other.fraction.is_zero() {
            self.fraction = &self.fraction + &other.fraction;
        }
        for (logs, times) in other.logs {
            self.add_logs(logs, times);
        }
    }

    fn add_logs(&mut self, logs: Vec<Whole>, times: Rational) {
        match self.logs.binary_search_by(|(own, _)| own.cmp(&logs)) {
            Ok(at) => {
                self.logs[at].1 = &self.logs[at].1 + &times;
                self.logs.retain(|(_, times)| !times.is_zero());
            }
            Err(at) if !times.is_zero() => self.logs.insert(at, (logs, times)),
            Err(_) => {}
        }
    }

    pub fn times(mut self, other: &Self) -> Self {
        self.multiply(other);
        self
    }

    pub fn multiply(&mut self, other: &Self) {
        if self.is_zero() || other.is_zero() {
            *self = Self::default();
        } else if other.logs.is_empty() {
            let multiples = self.logs.iter_mut().map(|(_, times)| times);
            multiples.chain([&mut self.fraction]).for_each(|own| *own *= &other.fraction);
        } else {
            *self = self.multiplied_out(other);
        }
    }

    fn multiplied_out(&self, other: &Self) -> Self {
        let mut product = Self::from(&self.fraction * &other.fraction);
        for (one, another) in [(self, other), (other, self)] {
            one.logs.iter().for_each(|(logs, times)| {
                product.add_logs(logs.clone(), times * &another.fraction)
            });
        }
        for ((a, x), (b, y)) in
            self.logs.iter().flat_map(|own| other.logs.iter().map(move |its| (own, its)))
        {
            let mut logs = [&a[..], b].concat();
            logs.sort();
            product.add_logs(logs, x * y);
        }
        product
    }

    pub fn minus(mut self, other: &Self) -> Self {
        let logs = other.logs.iter().map(|(logs, times)| (logs.clone(), -times));
        self.add(Self { fraction: -&other.fraction, logs: logs.collect() });
        self
    }

    /// The logarithm of a positive number.
    pub fn log(number: &Rational) -> Self {
        let mut log = Self::default();
        for (mut rest, sign) in [(number.numer(), 1), (number.denom(), -1)] {
            for prime in [2_u32].into_iter().chain((3..2000).step_by(2)) {
                if u64::try_from(&rest).is_ok_and(|rest| rest < u64::from(prime * prime)) {
                    break;
                }
                while &rest % prime == Whole::ZERO {
                    rest /= prime;
                    log.add_logs(vec![prime.into()], whole(sign));
                }
            }
            if rest != Whole::ONE {
                log.add_logs(vec![rest], whole(sign));
            }
        }
        log
    }

    /// e to this, where that is a fraction.
    pub fn exp(&self) -> Option<Rational> {
        self.fraction.is_zero().then_some(())?;
        self.logs.iter().try_fold(whole(1), |product, (logs, times)| {
            let ([base], Some(power)) =
                (&logs[..], times.integer::<i32>().filter(|power| power.abs() < 500))
            else {
                return None;
            };
            Some(product * whole(base.clone()).pow(power))
        })
    }

    fn bounds(&self, digits: i64) -> (Rational, Rational) {
        self.logs.iter().fold(
            (self.fraction.clone(), self.fraction.clone()),
            |(low, high): (Rational, Rational), (logs, times)| {
                // Every logarithm here is positive.
                let (below, above) = logs
                    .iter()
                    .map(|number| log_bounds(number, digits))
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
        if self.logs.is_empty() {
            return Some(Signs::of(&self.fraction));
        }
        // Few digits nearly always tell, and keep the fractions short.
        [6, DIGITS].into_iter().find_map(|digits| {
            let (low, high) = self.bounds(digits);
            Some(Signs::of(&low)).filter(|&sign| sign == Signs::of(&high))
        })
    }

    pub fn shown(&self) -> String {
        self.rational().map_or_else(
            || format!("≈ {}", Decimal::round(&self.bounds(DIGITS).0, 5)),
            |number| if number.is_integer() { plain(&number) } else { number.to_string() },
        )
    }
}

fn log_bounds(number: &Whole, digits: i64) -> (Rational, Rational) {
    type Known = BTreeMap<(Whole, i64), (Rational, Rational)>;
    thread_local!(static KNOWN: RefCell<Known> = RefCell::default());
    let bounds = || {
        let log = real::ln(&whole(number.clone())).unwrap_or_default();
        let (log, unit) = (Decimal::round_at(&log, -digits).value(), power_of_ten(-digits));
        (&log - &unit, log + unit)
    };
    KNOWN.with_borrow_mut(|known| {
        known.entry((number.clone(), digits)).or_insert_with(bounds).clone()
    })
}
