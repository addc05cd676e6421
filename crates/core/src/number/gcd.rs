//! Lowest terms for long fractions.
//!
//! num-bigint finds a gcd one bit at a time, which takes seconds at 100,000 digits. Lehmer's method
//! (Knuth, volume 2, algorithm 4.5.2 L) does about sixty bits in each pass over the numbers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::Rational;

/// The fraction in lowest terms. The denominator must not be 0.
pub fn reduce(numerator: BigInt, denominator: BigInt) -> Rational {
    let divisor = gcd(numerator.abs(), denominator.abs()) * denominator.signum();
    Rational::new_raw(numerator / &divisor, denominator / divisor)
}

fn gcd(mut u: BigInt, mut v: BigInt) -> BigInt {
    if u < v {
        std::mem::swap(&mut u, &mut v);
    }
    while !v.is_zero() {
        if let (Some(u), Some(v)) = (u.to_u128(), v.to_u128()) {
            return u.gcd(&v).into();
        }
        let shift = u.bits() - 120;
        let lead = |number: &BigInt| (number >> shift).to_i128().expect("120 bits fit");
        let (mut x, mut y) = (lead(&u), lead(&v));
        let (mut a, mut b, mut c, mut d) = (1_i128, 0_i128, 0_i128, 1_i128);
        // Euclid on the leading bits, while they determine the quotients of the whole numbers.
        while y + c != 0 && y + d != 0 {
            let quotient = (x + a) / (y + c);
            if quotient != (x + b) / (y + d) {
                break;
            }
            (a, c) = (c, a - quotient * c);
            (b, d) = (d, b - quotient * d);
            (x, y) = (y, x - quotient * y);
        }
        (u, v) = if b == 0 {
            let remainder = &u % &v;
            (v, remainder)
        } else {
            (&u * a + &v * b, &u * c + &v * d)
        };
    }
    u
}
