//! What a chain costs to judge, so that no script takes long. Work is counted, never timed.

use bayeswork_notation::working::{Chain, Expr, Form};

use crate::known::Known;

/// The work that one script may take, in numbers read. What lies beyond it is unread.
const BUDGET: usize = 60_000;
/// Reducing a fraction takes time as the square of its digits; this many count as one number.
const DIGITS_A_UNIT: usize = 200;

#[derive(Clone, Copy, Default)]
pub struct Budget {
    spent: usize,
    /// The digits of the longest value of the writer's own, which any later claim may draw on.
    held: usize,
    /// How many more times each chain is judged, under other bases.
    pub retries: usize,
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

    /// How many times over the work since then could be afforded.
    pub fn times_since(self, earlier: Self) -> usize {
        BUDGET / (self.spent - earlier.spent).max(1)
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
    own + expr.children().into_iter().map(size).sum::<usize>()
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
        _ => expr.children().into_iter().map(digits).fold(0, usize::saturating_add),
    }
}
