//! How numbers are shown: estimates as counted, results reduced, and long fractions rounded.

use bayeswork_core::number::{self, Decimal};
use bayeswork_core::{Estimate, Rational, Score};
use bayeswork_render::{Chain, Math};

/// Significant digits of a decimal.
pub const DIGITS: usize = 3;
/// About 15 digits.
const READABLE_BITS: u64 = 50;

pub fn is_readable(value: &Rational) -> bool {
    value.numer().bits().max(value.denom().bits()) <= READABLE_BITS
}

/// The fraction, if it is one and can be read.
pub fn readable(value: &Score) -> Option<Math> {
    value.exact().filter(|exact| is_readable(exact)).map(fraction)
}

pub fn ratio(above: impl ToString, below: impl ToString) -> Math {
    Math::fraction(Math::notation(above), Math::notation(below))
}

/// A fraction in the terms it is in.
pub fn fraction(value: &Rational) -> Math {
    if value.is_integer() {
        Math::notation(value.numer())
    } else if value.is_negative() {
        Math::Unit(vec![Math::notation("-"), fraction(&-value)])
    } else {
        ratio(value.numer(), value.denom())
    }
}

/// A setting such as λ, as a teacher would type it.
pub fn setting(value: &Rational) -> Math {
    match number::plain(value) {
        _ if !is_readable(value) => {
            decimal(&Decimal::exact(value, 15).unwrap_or_else(|| Decimal::round(value, 15)))
        }
        plain if plain.contains('/') => fraction(value),
        plain => Math::notation(plain),
    }
}

pub fn decimal(decimal: &Decimal) -> Math {
    match decimal.magnitude() {
        -3..=5 => Math::notation(decimal),
        power => {
            Math::Unit(vec![Math::notation(format!("{}×10^{power}", decimal.shifted(-power)))])
        }
    }
}

/// The value as a short decimal, and `=` or `≈` as befits it.
pub fn rounded(value: &Score) -> (&'static str, Math) {
    if let Some(exact) = value.exact().and_then(|exact| Decimal::exact(exact, DIGITS + 1)) {
        return ("=", decimal(&exact));
    }
    // 0.99997 must not look like certainty.
    let mut digits = (DIGITS..=9).map(|digits| value.rounded(digits));
    let apart = digits.find(|rounded| rounded.magnitude() != 0 || !rounded.value().is_one());
    ("≈", decimal(&apart.unwrap_or_else(|| value.rounded(DIGITS))))
}

/// Ends a chain with its result: the reduced fraction if it can be read, and the decimal.
pub fn with_result(chain: Chain, value: &Score) -> Chain {
    let (relation, decimal) = rounded(value);
    readable(value).into_iter().fold(chain, Chain::equals).link(relation, decimal)
}

/// The estimate as counted, such as 4/12, if that can be read.
pub fn counted(estimate: &Estimate) -> Option<Math> {
    let (above, below) = estimate.counted();
    let (above, below) = (above.numer(), below.numer());
    (below.bits() <= READABLE_BITS).then(|| ratio(above, below))
}

/// The counts put into the formula, and what they come to: (3+1)/(9+3×1) = 4/12.
pub fn substituted(estimate: &Estimate, m: Option<&Rational>) -> Chain {
    let (count, total) = (estimate.count(), estimate.total());
    if *estimate.lambda() == Rational::ZERO {
        return Chain::new(ratio(count, total));
    }
    let (text, outcomes) = (Math::notation, estimate.outcomes());
    let (above, below) = match m.map(setting) {
        Some(m) => (vec![m.clone(), text(format!("×1/{outcomes}"))], vec![m]),
        None => (
            vec![setting(estimate.lambda())],
            vec![text(format!("{outcomes}×")), setting(estimate.lambda())],
        ),
    };
    let plus = |number: u64, added: Vec<Math>| {
        Math::Unit([vec![text(format!("{number}+"))], added].concat())
    };
    let chain = Chain::new(Math::fraction(plus(count, above), plus(total, below)));
    match (counted(estimate), estimate.value()) {
        (Some(counted), _) => chain.equals(counted),
        (None, Some(value)) => with_result(chain, &value.into()),
        (None, None) => chain,
    }
}

/// `name = …`, for a chain that has no name yet.
pub fn named(name: Math, chain: Chain) -> Chain {
    Chain { first: name, links: [("=", chain.first)].into_iter().chain(chain.links).collect() }
}

/// Values that are in order, as `a > b = c`: over a common denominator if that is short, or else
/// as decimals with enough digits to differ.
pub fn ranking(values: &[Score], sign: &'static str) -> Option<Chain> {
    let common = values.iter().try_fold(Rational::ONE, |common, value| {
        let value = value.exact().filter(|exact| is_readable(exact))?;
        Some(&common * number::whole((value * &common).denom())).filter(|c| c.numer().bits() <= 17)
    });
    let shown: Vec<_> = match common {
        Some(common) if !common.is_one() => {
            values.iter().map(|v| ratio((v.value() * &common).numer(), common.numer())).collect()
        }
        _ => (DIGITS..30).find_map(|digits| {
            let rounded: Vec<_> = values.iter().map(|value| value.rounded(digits)).collect();
            let apart = |k: usize| {
                rounded[k - 1] != rounded[k]
                    || values[k - 1].exact().is_some() && values[k - 1].compare(&values[k]).is_eq()
            };
            (1..values.len()).all(apart).then(|| rounded.iter().map(decimal).collect())
        })?,
    };
    let links =
        shown.windows(2).map(|pair| (if pair[0] == pair[1] { "=" } else { sign }, pair[1].clone()));
    Some(Chain { first: shown.first()?.clone(), links: links.collect() })
}
