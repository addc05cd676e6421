//! Matches the factors of a written product with the estimates that belong in it.

use bayeswork_core::Rational;
use bayeswork_notation::Span;
use bayeswork_notation::working::{Expr, Form};
use bayeswork_problem::{Misconception, Part, Quantity};

use super::Judge;
use super::link::Finding;
use crate::claim::{Fault, FaultKind};
use crate::known::{Known, Taint};

/// Longer products are matched only in the order of the columns.
const MAX_SHUFFLED: usize = 40;

struct Factor {
    expr: Expr,
    value: Known,
}

/// For each factor, the slot that it is meant for, and its value if it is right there.
type Fit = Vec<Option<(usize, Option<Known>)>>;

/// The factors as written, with powers spelt out and (a×b)/(c×d) as a/c × b/d.
pub fn factors(expr: &Expr) -> Vec<Expr> {
    match &expr.form {
        Form::Product(items) => {
            // 1/√(2πσ²) and the exponential after it are one density.
            let has_pi = |item: &Expr| {
                item.any(&|form| matches!(form, Form::Name(name) if name == "π" || name == "pi"))
            };
            let runs = items.chunk_by(|scale, next| {
                has_pi(scale) && !scale.has_exponential() && next.has_exponential() && !has_pi(next)
            });
            runs.flat_map(|run| match run {
                [one] => factors(one),
                _ => vec![Expr {
                    form: Form::Product(run.to_vec()),
                    span: run[0].span.start..run[run.len() - 1].span.end,
                }],
            })
            .collect()
        }
        Form::Power(base, exponent)
            if let Some(times @ 1..=200) = exponent
                .number()
                .filter(|_| exponent.is_integer())
                .and_then(|n| n.value().integer::<usize>()) =>
        {
            std::iter::repeat_n(factors(base), times).flatten().take(2000).collect()
        }
        Form::Fraction(above, below) => match (&above.form, &below.form) {
            (Form::Product(counts), Form::Product(totals))
                if counts.len() == totals.len()
                    && counts.iter().all(|count| !matches!(count.form, Form::Fraction(..))) =>
            {
                let pair = |(count, total): (&Expr, &Expr)| Expr {
                    form: Form::Fraction(count.clone().into(), total.clone().into()),
                    span: count.span.clone(),
                };
                counts.iter().zip(totals).map(pair).collect()
            }
            _ => vec![expr.clone()],
        },
        _ => vec![expr.clone()],
    }
}

impl Judge<'_> {
    /// Judges a formula as the product of these estimates, which is `whole` if it has a name.
    pub(super) fn product(
        &self,
        whole: Option<Quantity>,
        slots: &[Quantity],
        expr: &Expr,
        value: &Known,
        order: &[Quantity],
    ) -> Option<Finding> {
        let by_value = || match whole {
            Some(quantity) => Some(self.whole(quantity, expr, value)),
            None => {
                let own = Known::product(
                    &slots.iter().map(|&slot| self.current(slot)).collect::<Option<Vec<_>>>()?,
                )?;
                let truth = Known::product(
                    &slots.iter().map(|&slot| self.truth(slot)).collect::<Option<Vec<_>>>()?,
                )?;
                let found = [truth, own].into_iter().find(|known| known.admits(expr, value, true));
                found.map(|known| Finding::sound(known.written_as(value)))
            }
        };
        let is_sum = matches!(expr.form, Form::Sum(_));
        let mut written =
            if is_sum { expr.children().into_iter().cloned().collect() } else { factors(expr) };
        // The prior times the sum of the conditionals.
        let is_share = |term: &Expr| !term.is_integer() || term.is(0);
        let inner_sum = written.iter().position(
            |factor| matches!(&factor.form, Form::Sum(terms) if terms.iter().all(is_share)),
        );
        if let Some(index) = inner_sum.filter(|_| !is_sum) {
            let sum = written.remove(index);
            written.extend(sum.children().into_iter().cloned());
        }
        if written.len() == 1 {
            return by_value();
        }
        let written: Vec<_> = written
            .into_iter()
            .map(|expr| Some(Factor { value: self.value(&expr)?, expr }))
            .collect::<Option<_>>()?;
        let (mut found, left_over, lacking) = self.assign(&written, slots, order)?;
        let is_complete = left_over == 0 && (lacking.is_empty() || found.known.exact.is_zero());
        if is_sum || inner_sum.is_some() {
            let whole_value = by_value().filter(|by_value| {
                by_value.faults.is_empty() || left_over > 0 || found.faults.len() > 1
            });
            found.faults.push(Fault::new(
                whole,
                &expr.span,
                FaultKind::Value,
                vec![Misconception::SumForProduct],
            ));
            return whole_value.or(Some(Finding {
                known: Known { taint: Taint::Carried, ..value.clone() },
                ..found
            }));
        } else if is_complete && found.faults.is_empty() {
            return Some(found);
        }
        // Factors that were cancelled or merged fit no slot, but give the right value.
        let by_value = by_value();
        let merged = |by_value: &&Finding| {
            let exactly = by_value.known.exact == value.exact
                && !value.exact.is_zero()
                && by_value.known.taint == Taint::Sound;
            by_value.faults.is_empty() && (exactly || left_over > 0)
        };
        if let Some(by_value) = by_value.as_ref().filter(merged) {
            found.inner.retain(|(quantity, ..)| {
                found.faults.iter().all(|fault| fault.quantity != Some(*quantity))
            });
            return Some(Finding { inner: found.inner, ..by_value.clone() });
        } else if left_over > 0 {
            return by_value.map(|by_value| Finding { inner: found.inner, ..by_value });
        } else if !is_complete {
            found.faults.push(omission(self.part, whole, &expr.span, lacking));
            found.known.taint = found.known.taint.max(Taint::Carried);
        }
        Some(found)
    }

    /// The product with its wrong factors, how many factors have no slot, and the slots with no factor.
    fn assign(
        &self,
        written: &[Factor],
        slots: &[Quantity],
        order: &[Quantity],
    ) -> Option<(Finding, usize, Vec<Quantity>)> {
        let mut found = Finding::sound(Known::exact(Rational::ONE));
        let (mut written, mut slots): (Vec<_>, Vec<_>) = (written.iter().collect(), slots.to_vec());
        let mut values = Vec::new();
        let mut fit = self.fit(&written, &slots, order);
        // With too few factors, one may be a product that the writer found before.
        while written.len() < slots.len() {
            let fits_alone = |index: usize| matches!(fit[index], Some((_, Some(_))));
            let candidates = (0..written.len()).filter_map(|index| {
                Some((index, self.subproduct(written[index], &slots, written.len())?))
            });
            let Some((index, (covered, known))) =
                candidates.min_by_key(|(index, _)| fits_alone(*index))
            else {
                break;
            };
            // An estimate may look like that product by chance, and then the other factors fit no more.
            let others = [&written[..index], &written[index + 1..]].concat();
            let rest: Vec<_> =
                slots.iter().copied().filter(|slot| !covered.contains(slot)).collect();
            let next = self.fit(&others, &rest, order);
            if (0..written.len()).all(fits_alone)
                && !next.iter().all(|fit| matches!(fit, Some((_, Some(_)))))
            {
                break;
            }
            let factor = written.remove(index);
            let likelihood = covered[0]
                .class()
                .map(Quantity::Likelihood)
                .filter(|&whole| self.part.factors(whole) == covered);
            found.inner.extend(
                likelihood.map(|likelihood| (likelihood, known.clone(), factor.expr.clone())),
            );
            values.push(known);
            (slots, fit) = (rest, next);
        }
        let is_free = |slot: &usize| !fit.iter().flatten().any(|(taken, _)| taken == slot);
        let lacking = (0..slots.len())
            .filter(is_free)
            .map(|slot| slots[slot])
            .filter(|&slot| !self.is_one(slot))
            .collect();
        let mut left_over = 0;
        for (factor, fit) in written.iter().zip(fit) {
            values.push(match fit {
                Some((slot, known)) => {
                    let finding = known.map_or_else(
                        || self.whole(slots[slot], &factor.expr, &factor.value),
                        Finding::sound,
                    );
                    found.include(slots[slot], &factor.expr, finding)
                }
                None => {
                    left_over += usize::from(!factor.value.exact.is_one());
                    factor.value.clone()
                }
            });
        }
        Some((Finding { known: Known::product(&values)?, ..found }, left_over, lacking))
    }

    /// A factor of 1 may go unwritten.
    fn is_one(&self, slot: Quantity) -> bool {
        self.current(slot).is_some_and(|known| known.exact.is_one())
    }

    fn subproduct(
        &self,
        factor: &Factor,
        slots: &[Quantity],
        factors: usize,
    ) -> Option<(Vec<Quantity>, Known)> {
        let has_room = |covered: &[Quantity]| {
            covered.len() > 1
                && covered.len() + factors <= slots.len() + 1
                && covered.iter().all(|slot| slots.contains(slot))
        };
        let likelihood = Quantity::Likelihood(slots.first()?.class()?);
        let all = Some(self.part.factors(likelihood)).filter(|all| has_room(all));
        all.and_then(|all| Some((all, self.recall(likelihood, &factor.expr, &factor.value)?)))
            .or_else(|| {
                let mut partials = self.ledger.partials.iter().rev().take(20);
                let (covered, known, _) = partials.find(|(covered, known, _)| {
                    has_room(covered) && known.admits(&factor.expr, &factor.value, false)
                })?;
                Some((covered.clone(), known.written_as(&factor.value)))
            })
    }

    /// Matches in the usual orders, which settle where a wrong factor belongs, or else in any order.
    fn fit(&self, written: &[&Factor], slots: &[Quantity], order: &[Quantity]) -> Fit {
        let recall = |factor: usize, slot: usize| {
            self.recall(slots[slot], &written[factor].expr, &written[factor].value)
        };
        let misfits =
            |fit: &Fit| fit.iter().filter(|fit| !matches!(fit, Some((_, Some(_))))).count();
        // A repeated word has a slot for each time.
        let mut open: Vec<_> = slots.iter().map(Some).collect();
        let take = |named| {
            open.iter().position(|slot| *slot == Some(named)).inspect(|&at| open[at] = None)
        };
        let named: Option<Vec<_>> = order.iter().map(take).collect();
        let prior_last = (1..slots.len()).chain([0]).collect();
        let orders = [named.unwrap_or_default(), (0..slots.len()).collect(), prior_last];
        let mut best: Option<Fit> = None;
        for order in orders
            .into_iter()
            .filter(|order| order.len() == written.len() && order.len() == slots.len())
        {
            let fit = order
                .into_iter()
                .enumerate()
                .map(|(factor, slot)| Some((slot, recall(factor, slot))))
                .collect();
            match misfits(&fit) {
                0 => return fit,
                count if best.as_ref().is_none_or(|best| count < misfits(best)) => best = Some(fit),
                _ => {}
            }
        }
        if written.len().max(slots.len()) > MAX_SHUFFLED {
            return best.unwrap_or_else(|| vec![None; written.len()]);
        }
        let table: Vec<Vec<_>> = (0..written.len())
            .map(|factor| (0..slots.len()).map(|slot| recall(factor, slot)).collect())
            .collect();
        let mut owners = vec![None; slots.len()];
        for factor in 0..written.len() {
            seat(factor, &table, &mut owners, &mut vec![false; slots.len()]);
        }
        let slot_of = |factor| owners.iter().position(|owner| *owner == Some(factor));
        let mut fit: Fit = (0..written.len())
            .map(|factor| slot_of(factor).map(|slot| (slot, table[factor][slot].clone())))
            .collect();
        if let Some(best) = best.filter(|best| misfits(best) <= misfits(&fit)) {
            return best;
        }
        let mut free: Vec<_> = (0..slots.len()).filter(|&slot| owners[slot].is_none()).collect();
        if free.len() > misfits(&fit) {
            free.retain(|&slot| !self.is_one(slots[slot]));
        }
        // Wrong factors take the free slots, where a wrong rule explains them if one does.
        let as_many = free.len() == misfits(&fit);
        for (factor, fit) in
            written.iter().zip(&mut fit).filter(|(_, fit)| as_many && fit.is_none())
        {
            let explained = free
                .iter()
                .position(|&slot| self.whole(slots[slot], &factor.expr, &factor.value).cost() <= 2);
            *fit = Some((free.remove(explained.unwrap_or(0)), None));
        }
        fit
    }
}

/// Gives a factor a slot that it fits, moving others along if need be.
fn seat(
    factor: usize,
    table: &[Vec<Option<Known>>],
    owners: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    let mut slots: Vec<_> =
        (0..owners.len()).filter(|&slot| table[factor][slot].is_some()).collect();
    slots.sort_by_key(|&slot| {
        (
            owners[slot].is_some(),
            table[factor][slot].as_ref().map(|known| (known.exact != known.written, known.taint)),
        )
    });
    for slot in slots {
        if !std::mem::replace(&mut tried[slot], true)
            && owners[slot].is_none_or(|owner| seat(owner, table, owners, tried))
        {
            owners[slot] = Some(factor);
            return true;
        }
    }
    false
}

pub fn omission(
    part: &Part,
    whole: Option<Quantity>,
    span: &Span,
    lacking: Vec<Quantity>,
) -> Fault {
    let cause = |slot: &Quantity| {
        if matches!(slot, Quantity::Prior(_)) {
            Misconception::PriorOmitted
        } else if part.is_absence(*slot) {
            Misconception::AbsentWordsOmitted
        } else {
            Misconception::FactorOmitted
        }
    };
    let mut causes: Vec<_> = lacking.iter().map(cause).collect();
    causes.dedup();
    Fault::new(whole, span, FaultKind::Lacks(lacking), causes)
}
