//! What a chain costs to judge, so that no script takes long. Work is counted, never timed.

use bayeswork_notation::working::{Chain, Expr, Form};
use bayeswork_problem::{Part, Quantity};

use crate::known::Known;

/// The work that one script may take, in numbers read. What lies beyond it is unread.
pub const BUDGET: usize = 60_000;
/// Reducing a fraction takes time as the square of its digits; this many count as one number.
const DIGITS_A_UNIT: usize = 200;
/// The problem's own values that one script may draw on. In a large problem, one short claim needs many.
const LOOKUPS: usize = 4_000_000;
/// A density is as slow as this many look-ups.
pub const DENSITY: usize = 400;

#[derive(Clone, Copy, Default)]
pub struct Budget {
    spent: usize,
    /// The digits of the longest value of the writer's own, which any later claim may draw on.
    held: usize,
    /// How many more times each chain is judged, under other bases.
    pub retries: usize,
    pub lookups: Lookups,
}

#[derive(Clone, Copy, Default)]
pub struct Lookups(usize);

impl Lookups {
    pub fn and(self, more: usize) -> Self {
        Self(self.0.saturating_add(more))
    }

    pub fn are_spent(self) -> bool {
        self.0 > LOOKUPS
    }

    /// What it costs to work with a value of this length.
    pub fn of_bits(bits: u64) -> usize {
        1 + (bits as usize / 400).saturating_pow(2)
    }

    /// What it costs to solve the part again by wrong rules, unless that would starve the claims.
    pub fn of_wrong_rules(part: &Part) -> Option<usize> {
        let classes = part.classes().len();
        let factors = part.given().count() + DENSITY * part.numeric_features().count();
        let losses = if part.loss.is_some() { classes } else { 0 };
        let evidence = part.value(Quantity::Evidence).map_or(0, |value| value.bits());
        let each = (part.data.values() / 8 + factors)
            .saturating_add(Self::of_bits(evidence).saturating_mul(1 + losses));
        Some(each.saturating_mul(3 * classes)).filter(|&cost| cost <= LOOKUPS / 8)
    }
}

impl Budget {
    /// Spends the chain's cost, unless it cannot be afforded.
    pub fn afford(&mut self, chain: &Chain) -> bool {
        let exprs = || chain.links.iter().map(|link| &link.expr);
        let reducing = |digits: usize| (digits / DIGITS_A_UNIT).saturating_pow(2);
        let cost = exprs().map(size).sum::<usize>() + reducing(self.held);
        self.spent = self.spent.saturating_add(cost * (1 + self.retries));
        if self.spent > BUDGET {
            return false;
        }
        // One vast power is refused alone, and leaves the budget to the other claims.
        let total = exprs().map(digits).map(reducing).fold(self.spent, usize::saturating_add);
        if total <= BUDGET {
            self.spent = total;
        }
        total <= BUDGET
    }

    /// The work since then, on the scale of `BUDGET`.
    pub fn since(self, earlier: Self) -> usize {
        let lookups = (self.lookups.0 - earlier.lookups.0) / (LOOKUPS / BUDGET);
        lookups.max(self.spent - earlier.spent).max(1)
    }

    pub fn hold(&mut self, value: &Known) {
        self.held = self.held.max(value.bits() as usize * 3 / 10);
    }
}

fn size(expr: &Expr) -> usize {
    // A function costs as much as many operations on fractions, and a density is tried under many wrong rules.
    let own = match expr.form {
        Form::Function(name, _) if name == "exp" || name.ends_with('^') => 80,
        Form::Function(..) | Form::Power(..) => 20,
        _ => 1,
    };
    own + expr.operands().map(size).sum::<usize>()
}

/// About the most digits that its value can have.
fn digits(expr: &Expr) -> usize {
    match &expr.form {
        Form::Number(number) => number.significant() + number.place().unsigned_abs() as usize,
        Form::Power(base, exponent) => {
            let length = digits(exponent);
            let times = (length < 1_000).then(|| Known::arithmetic(exponent)).flatten();
            let times = times.map_or(1, |times| {
                times.exact.abs().trunc().integer::<usize>().unwrap_or(usize::MAX).max(1)
            });
            digits(base).saturating_mul(times).saturating_add(length)
        }
        _ => expr.operands().map(digits).fold(0, usize::saturating_add),
    }
}
