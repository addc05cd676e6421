//! A value as a writer may hold it, and whether a written number agrees with it.

use std::borrow::Cow;

use bayeswork_core::formula;
use bayeswork_core::number::{Decimal, MAX_BITS, power_of_ten, whole};
use bayeswork_core::{Rational, real};
use bayeswork_notation::working::{Expr, Form};

use crate::read::Base;

/// How a value stands to the writer's earlier mistakes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Taint {
    #[default]
    Sound,
    /// It comes from a wrong value.
    Carried,
    /// It comes from a wrong 0 or 1, which leaves nothing to work out.
    Trivial,
}

/// A writer may go on from a fraction, from their own rounding of it, or from a mixture.
#[derive(Clone, Debug, PartialEq)]
pub struct Known {
    pub exact: Rational,
    /// What the numbers as last written give.
    pub written: Rational,
    /// The least and the greatest that any mixture gives.
    pub range: (Rational, Rational),
    pub taint: Taint,
}

/// One form of a value, and that form of each of several.
type Pick = fn(&Known) -> &Rational;
type Values<'a> = std::iter::Map<std::slice::Iter<'a, Known>, Pick>;

fn least<'a>(values: impl IntoIterator<Item = &'a Rational>) -> Rational {
    values.into_iter().min().cloned().unwrap_or_default()
}

fn greatest<'a>(values: impl IntoIterator<Item = &'a Rational>) -> Rational {
    values.into_iter().max().cloned().unwrap_or_default()
}

impl Known {
    pub fn exact(value: Rational) -> Self {
        Self {
            range: (value.clone(), value.clone()),
            written: value.clone(),
            exact: value,
            taint: Taint::Sound,
        }
    }

    /// A value at which a mistake entered.
    pub fn mistaken(value: Rational) -> Self {
        let taint = if value.is_zero() || value.is_one() { Taint::Trivial } else { Taint::Carried };
        Self { taint, ..Self::exact(value) }
    }

    /// The same value, now that the writer has put it so.
    pub fn written_as(&self, written: &Self) -> Self {
        let range =
            (least([&self.range.0, &written.written]), greatest([&self.range.1, &written.written]));
        Self {
            exact: self.exact.clone(),
            written: written.written.clone(),
            range,
            taint: self.taint.max(written.taint),
        }
    }

    fn is_point(&self) -> bool {
        self.range.0 == self.range.1
    }

    pub fn bits(&self) -> u64 {
        [&self.exact, &self.range.0, &self.range.1].iter().map(|v| v.bits()).max().unwrap_or(0)
    }

    /// Applies a formula that only rises, or only falls, with its arguments.
    fn each(items: &[Self], formula: impl Fn(Values) -> Rational) -> Option<Self> {
        (items.iter().map(Self::bits).sum::<u64>() <= MAX_BITS).then_some(())?;
        let apply = |pick: Pick| formula(items.iter().map(pick));
        let (exact, taint) = (
            apply(|item| &item.exact),
            items.iter().map(|item| item.taint).max().unwrap_or_default(),
        );
        if items.iter().all(Self::is_point) {
            return Some(Self { taint, ..Self::exact(exact) });
        }
        let (written, low, high) =
            (apply(|item| &item.written), apply(|item| &item.range.0), apply(|item| &item.range.1));
        let all = [&exact, &written, &low, &high];
        Some(Self { range: (least(all), greatest(all)), exact, written, taint })
    }

    pub fn product(items: &[Self]) -> Option<Self> {
        // Over positive factors the product only rises, so the signs are taken out.
        let is_negative = |item: &&Self| item.exact.is_negative();
        let (negatives, mut sizes) = (items.iter().filter(is_negative).count(), Cow::from(items));
        if negatives > 0 {
            let size = |item| if is_negative(&item) { item.negated() } else { item.clone() };
            sizes = items.iter().map(size).collect();
        }
        let mut size = Self::each(&sizes, |values| formula::product(values))?;
        // A wrong 1 among other factors still leaves them to be multiplied.
        if !size.exact.is_zero() && !size.exact.is_one() {
            size.taint = size.taint.min(Taint::Carried);
        }
        Some(if negatives % 2 == 1 { size.negated() } else { size })
    }

    /// A function of some values, over every mixture of their exact and written forms.
    pub fn mixing<const N: usize>(
        items: [&Self; N],
        function: impl Fn([&Rational; N]) -> Option<Rational>,
    ) -> Option<Self> {
        let mixture = |mask: usize| {
            function(std::array::from_fn(|at| {
                if mask >> at & 1 == 0 { &items[at].exact } else { &items[at].written }
            }))
        };
        let values = (0..1 << N).map(mixture).collect::<Option<Vec<_>>>()?;
        let taint =
            items.iter().map(|item| item.taint.min(Taint::Carried)).max().unwrap_or_default();
        Some(Self {
            range: (least(&values), greatest(&values)),
            exact: values[0].clone(),
            written: values[values.len() - 1].clone(),
            taint,
        })
    }

    /// A rising function that has no exact values. The range allows for the digits that it drops.
    pub fn through(&self, function: impl Fn(&Rational) -> Option<Rational>) -> Option<Self> {
        (self.bits() <= 40_000).then_some(())?;
        let exact = function(&self.exact)?;
        let at = |value: &Rational| {
            if *value == self.exact {
                exact.clone()
            } else {
                function(value).unwrap_or_else(|| exact.clone())
            }
        };
        let (written, noise) = (at(&self.written), exact.abs() * power_of_ten(-40));
        // Short bounds keep a long product quick.
        let bound = |value: Rational| Decimal::round(&value, 45).value();
        Some(Self {
            range: (bound(at(&self.range.0) - &noise), bound(at(&self.range.1) + noise)),
            exact,
            written,
            taint: self.taint,
        })
    }

    fn function(name: &str, inner: &Expr, value: Self) -> Option<Self> {
        if let Some(base) = Base::all().find(|base| base.power() == name || name == "exp") {
            // A logarithm is rounded, even to one digit.
            let rounded = signed_number(inner).filter(|(_, number)| number.place() < 0).map(
                |(is_negative, number)| {
                    let known = Self { range: sources(number), ..Self::exact(number.value()) };
                    if is_negative { known.negated() } else { known }
                },
            );
            let ln = base.ln()?;
            return rounded
                .unwrap_or(value)
                .through(|exponent| real::exp(&formula::product([exponent, &ln])));
        }
        match Base::all().find(|base| base.log() == name || name == "log") {
            Some(base) => value.through(|value| Some(real::ln(value)? / base.ln()?)),
            None => value.through(real::sqrt),
        }
    }

    pub fn sum(items: &[Self]) -> Option<Self> {
        Self::each(items, |values| formula::sum(values))
    }

    pub fn negated(&self) -> Self {
        Self {
            exact: -&self.exact,
            written: -&self.written,
            range: (-&self.range.1, -&self.range.0),
            taint: self.taint,
        }
    }

    pub fn over(&self, below: &Self) -> Option<Self> {
        (below.range.0.is_positive() || below.range.1.is_negative()).then_some(())?;
        let is_plain = |own: &Self| own.is_point() && own.taint == Taint::Sound;
        if is_plain(self) && is_plain(below) && self.bits() + below.bits() <= MAX_BITS {
            return Some(Self::exact(&self.exact / &below.exact));
        }
        let range = (below.range.1.recip(), below.range.0.recip());
        Self::product(&[
            self.clone(),
            Self {
                exact: below.exact.recip(),
                written: below.written.recip(),
                range,
                taint: below.taint,
            },
        ])
    }

    /// The value of a formula of numbers alone.
    pub fn arithmetic(expr: &Expr) -> Option<Self> {
        Self::of(expr, &|_| None)
    }

    /// The value of a formula, given those of its names. Each decimal's range is what it may
    /// have been rounded from.
    pub fn of(expr: &Expr, lookup: &dyn Fn(&Expr) -> Option<Self>) -> Option<Self> {
        let all = |items: &[Expr]| {
            items.iter().map(|item| Self::of(item, lookup)).collect::<Option<Vec<_>>>()
        };
        match &expr.form {
            Form::Number(number) => {
                let known = Self::exact(number.value());
                // 0.5 is more likely a half than a rounding.
                Some(if number.place() < 0 && number.significant() > 1 {
                    Self { range: sources(number), ..known }
                } else {
                    known
                })
            }
            Form::Fraction(above, below) => {
                Self::of(above, lookup)?.over(&Self::of(below, lookup)?)
            }
            Form::Product(items) => Self::product(&all(items)?),
            Form::Sum(items) => Self::sum(&all(items)?),
            Form::Negative(inner) => Some(Self::of(inner, lookup)?.negated()),
            Form::Name(name) if matches!(&**name, "π" | "pi") => {
                Self::exact(whole(1)).through(|_| Some(real::pi()))
            }
            Form::Function(name, inner) => Self::function(name, inner, Self::of(inner, lookup)?),
            Form::Power(base, exponent) if matches!(&base.form, Form::Name(name) if name == "e") => {
                Self::function("exp", exponent, Self::of(exponent, lookup)?)
            }
            Form::Power(base, power) => {
                let (base, exponent) = (Self::of(base, lookup)?, Self::of(power, lookup)?);
                if !exponent.exact.is_integer() {
                    let ln = base.through(real::ln)?;
                    return Self::product(&[ln, exponent])?.through(real::exp);
                }
                let exponent = exponent.exact.integer::<i32>()?;
                (base.bits() * u64::from(exponent.unsigned_abs()) <= MAX_BITS).then_some(())?;
                let base = if exponent < 0 { Self::exact(whole(1)).over(&base)? } else { base };
                Self::each(&[base], |base| formula::product(base).pow(exponent.saturating_abs()))
            }
            _ => lookup(expr),
        }
    }

    /// Whether a written formula, with its value, can stand for this. A fraction must be exact.
    /// With `slack`, the decimals within a longer formula may be rounded ones.
    pub fn admits(&self, expr: &Expr, value: &Self, slack: bool) -> bool {
        let equals = |point: &Rational| *point == value.written || *point == value.exact;
        if equals(&self.exact) || equals(&self.written) {
            return true;
        }
        match &expr.form {
            Form::Negative(inner) => self.negated().admits(inner, &value.negated(), slack),
            Form::Number(number)
                if !value.written.is_zero()
                    && (number.place() < 0
                        || number.significant() > 1
                        || value.written.is_one()) =>
            {
                let (low, high) = sources(number);
                self.range.1 >= low && self.range.0 < high
            }
            Form::Number(_) => false,
            _ => {
                let is_log = matches!(&expr.form, Form::Function(name, _) if name.ends_with('^'));
                (slack || is_log)
                    && !value.is_point()
                    && self.range.1 >= value.range.0
                    && self.range.0 <= value.range.1
            }
        }
    }
}

fn signed_number(expr: &Expr) -> Option<(bool, &Decimal)> {
    match &expr.form {
        Form::Negative(inner) => Some((true, inner.number()?)),
        _ => Some((false, expr.number()?)),
    }
}

/// The values that a decimal can stand for: those that round to it at their first significant
/// place or finer and, from two significant digits, those that are cut off to it.
fn sources(number: &Decimal) -> (Rational, Rational) {
    let (value, unit) = (number.value(), power_of_ten(number.place()));
    if number.place() >= 0 && number.significant() < 2 {
        // "≈ 1" is a fair way to write 0.999.
        return (&value * whole(19) / whole(20), value);
    }
    if number.significant() > 14 {
        // A calculator's last digits are noise.
        let noise = power_of_ten(number.magnitude() - 12);
        return (&value - &noise, value + noise);
    }
    let half = &unit / whole(2);
    let high = &value + if number.significant() > 1 { &unit } else { &half };
    (greatest([&(value - half), &unit]), high)
}
