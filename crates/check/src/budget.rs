//! What a chain costs to judge, so that no script takes long. Work is counted, never timed.

use bayeswork_notation::working::{Chain, Expr, Form};

use crate::known::Known;

/// The work that one script may take, in numbers read. What lies beyond it is unread.
const BUDGET: usize = 60_000;
/// Reducing a fraction takes time as the square of its digits; this many count as one number.
const DIGITS_A_UNIT: usize = 200;

/// Adds the chain's cost to `spent`, unless it cannot be afforded.
pub fn afford(chain: &Chain, spent: &mut usize) -> bool {
    let exprs = || chain.links.iter().map(|link| &link.expr);
    *spent += exprs().map(size).sum::<usize>();
    if *spent > BUDGET {
        return false;
    }
    // One vast power is refused alone, and leaves the budget to the other claims.
    let length = exprs().map(|expr| (digits(expr) / DIGITS_A_UNIT).saturating_pow(2));
    let total = length.fold(*spent, usize::saturating_add);
    if total <= BUDGET {
        *spent = total;
    }
    total <= BUDGET
}

fn size(expr: &Expr) -> usize {
    // A function costs as much as many operations on fractions.
    let own = if matches!(expr.form, Form::Function(..) | Form::Power(..)) { 20 } else { 1 };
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
