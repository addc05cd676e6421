//! Judges links that are all equal as one quantity: the first by its value, and each later one by those before it.

use bayeswork_core::number::whole;
use bayeswork_notation::working::{Expr, Form};
use bayeswork_problem::{Misconception, Quantity};

use super::Judge;
use super::link::Finding;
use super::targets::Target;
use crate::claim::{Claim, Fault, FaultKind, Verdict};
use crate::known::{Known, Taint};
use crate::read::Meaning;

/// A link that has a value.
pub(super) struct Numeric {
    pub expr: Expr,
    pub value: Known,
    pub roughly: bool,
}

/// A chain, judged as one target.
pub(super) struct Account {
    target: Option<Target>,
    pub finding: Finding,
    /// The value after each link.
    pub values: Vec<Known>,
}

impl Judge<'_> {
    /// The first target that the chain is right as, or else the binding one that explains it best.
    pub(super) fn best(
        &self,
        targets: &[Target],
        numeric: &[Numeric],
        order: &[Quantity],
        guessing: bool,
    ) -> Option<Account> {
        let first = &numeric[0].expr;
        let mut faulty: Vec<(&Target, Finding)> = Vec::new();
        for target in targets {
            let Some(finding) = self.link(&target.meaning, first, order) else { continue };
            if finding.faults.is_empty() {
                return Some(self.follow(Some(target.clone()), finding, numeric));
            }
            faulty.push((target, finding));
        }
        faulty.sort_by_key(|(_, finding)| finding.cost());
        // With no name, a product is known by its factors, if most of them are one class's.
        let is_recognised = |target: &Target, finding: &Finding| {
            let right = finding.inner.len().saturating_sub(finding.faults.len());
            let rivals = faulty.iter().filter(|(other, its)| {
                its.cost() == finding.cost()
                    && other.quantity().and_then(Quantity::class)
                        != target.quantity().and_then(Quantity::class)
            });
            guessing
                && finding.cost() <= 4
                && (right >= 2 || right == 1 && finding.cost() == 2)
                && (rivals.count() == 0
                    || targets[0].quantity().and_then(Quantity::class)
                        == target.quantity().and_then(Quantity::class))
        };
        let (target, finding) = faulty
            .iter()
            .find(|(target, finding)| target.binding || is_recognised(target, finding))?
            .clone();
        // An unnamed product of some of the factors may be a step on the way.
        if let (false, [Fault { kind: FaultKind::Lacks(_), .. }], Some(class)) =
            (target.binding, &finding.faults[..], target.quantity().and_then(Quantity::class))
        {
            let partial =
                Meaning::Partial(class, finding.inner.iter().map(|(factor, ..)| *factor).collect());
            let finding = self.link(&partial, first, order)?;
            return Some(self.follow(
                Some(Target { meaning: partial, called: None, binding: true }),
                finding,
                numeric,
            ));
        }
        Some(self.follow(Some(target.clone()), finding, numeric))
    }

    /// A formula that is no known quantity is tainted if it uses a wrong value.
    pub(super) fn unnamed(&self, link: &Numeric) -> Finding {
        let kinds = [Quantity::Score, Quantity::Posterior, Quantity::Risk, Quantity::Likelihood];
        let quantities: Vec<_> =
            self.part.classes().take(30).flat_map(|class| kinds.map(|kind| kind(class))).collect();
        let operands = if link.expr.children().iter().all(|child| child.is_integer())
            || matches!(link.expr.form, Form::Function(..))
        {
            vec![&link.expr]
        } else {
            link.expr.children()
        };
        let taints = operands
            .into_iter()
            .filter(|operand| !operand.is_integer() || operand.is(0))
            .filter_map(|operand| {
                let value = self.value(operand)?;
                let own = quantities.iter().flat_map(|&quantity| self.ledger.own(quantity));
                own.filter(|own| own.admits(operand, &value, false)).map(|own| own.taint).min()
            });
        Finding::sound(Known {
            taint: taints.max().unwrap_or_default().max(link.value.taint),
            ..link.value.clone()
        })
    }

    /// Checks each later link against the ones before it.
    pub(super) fn follow(
        &self,
        target: Option<Target>,
        mut finding: Finding,
        numeric: &[Numeric],
    ) -> Account {
        let quantity = target.as_ref().and_then(Target::quantity);
        let mut values = vec![finding.known.clone()];
        for (index, Numeric { expr, value, roughly }) in numeric.iter().enumerate().skip(1) {
            let previous = &values[index - 1];
            let is_near = |known: &&Known| {
                *roughly
                    && expr.number().is_none()
                    && ((&known.exact - &value.exact) * whole(50)).pow(2) <= known.exact.pow(2)
            };
            let earlier = values
                .iter()
                .rev()
                .take(4)
                .find(|known| known.admits(expr, value, true) || is_near(known));
            let true_value =
                || self.truth(quantity?).filter(|truth| truth.admits(expr, value, false));
            if let Some(known) = earlier.cloned().or_else(true_value) {
                let next = known.written_as(value);
                // A later formula's own decimals may be roundings too.
                let widened = [&value.range.0, &value.range.1]
                    .into_iter()
                    .filter(|_| expr.number().is_none() && quantity.is_none())
                    .fold(next.clone(), |known, end| known.written_as(&Known::exact(end.clone())));
                values.push(Known { written: next.written, ..widened });
                continue;
            }
            // A chain may go on from a score to its posterior.
            let normalised = quantity.and_then(|q| {
                if let Quantity::Score(class) = q { Some(Quantity::Posterior(class)) } else { None }
            });
            if let Some((posterior, found)) = normalised
                .and_then(|q| Some((q, self.quantity(q, expr, &[])?)))
                .filter(|(_, found)| found.faults.is_empty())
            {
                let rest =
                    self.follow(Some(Target::new(posterior, true)), found, &numeric[index..]);
                let known = rest.values[rest.values.len() - 1].clone();
                finding.include(posterior, expr, Finding { known, ..rest.finding });
                break;
            }
            finding.faults.push(Fault::new(
                quantity,
                &expr.span,
                FaultKind::Link(previous.written.clone()),
                vec![Misconception::Arithmetic],
            ));
            values.push(Known::mistaken(value.written.clone()));
        }
        Account { target, finding, values }
    }

    /// Puts an account into its claim, and its values into the ledger.
    pub(super) fn enter(
        &mut self,
        Account { target, mut finding, values }: Account,
        numeric: &[Numeric],
        claim: &mut Claim,
    ) {
        let quantity = target.as_ref().and_then(Target::quantity);
        let last = values[values.len() - 1].clone();
        finding.faults.extend(
            quantity
                .and_then(|quantity| self.too_few_digits(quantity, numeric, &last))
                .filter(|_| finding.faults.is_empty()),
        );
        let taint = values.iter().map(|known| known.taint).max().unwrap_or_default();
        let own = quantity.into_iter().flat_map(|q| {
            values
                .iter()
                .zip(numeric)
                .map(move |(known, link)| (q, known.clone(), link.expr.clone()))
        });
        // A posterior or a likelihood of 0 says that the score is 0.
        let implied = quantity.filter(|q| {
            matches!(q, Quantity::Likelihood(_) | Quantity::Posterior(_))
                && last.exact.is_zero()
                && finding.faults.is_empty()
        });
        let implied = implied
            .and_then(Quantity::class)
            .map(|class| (Quantity::Score(class), last.clone(), numeric[0].expr.clone()));
        for (stated, known, expr) in finding.inner.into_iter().chain(own).chain(implied) {
            let is_faulty = finding.faults.iter().any(|fault| fault.quantity == Some(stated));
            if let Some(right) = self.part.estimate(stated).filter(|_| {
                is_faulty
                    && known.taint != Taint::Sound
                    && expr.span
                        == finding
                            .faults
                            .iter()
                            .find(|f| f.quantity == Some(stated))
                            .map_or(0..0, |f| f.span.clone())
            }) {
                self.ledger.record_counts(stated, &expr, &right);
            }
            claim.states.push((stated, known.taint));
            self.ledger.record(stated, known);
        }
        match target.as_ref().map(|target| &target.meaning) {
            Some(Meaning::Partial(_, factors)) => {
                self.ledger.partials.push((factors.clone(), last.clone(), self.claims.len()))
            }
            Some(&Meaning::Quantity(whole @ Quantity::Likelihood(_))) => self
                .ledger
                .partials
                .push((self.part.factors(whole), last.clone(), self.claims.len())),
            Some(side @ (Meaning::Marginal(values) | Meaning::Reversed(_, values))) => {
                claim.expected = self.side_values(side, values).pop()
            }
            _ => {}
        }
        let called = target
            .and_then(|target| target.called)
            .filter(|&called| self.truth(called).is_none_or(|truth| truth.exact != last.exact));
        let verdict = match () {
            () if !finding.faults.is_empty() => Verdict::Wrong,
            () if taint != Taint::Sound => Verdict::FollowThrough,
            () if called.is_some() => Verdict::Mislabelled,
            () => Verdict::Correct,
        };
        if quantity.is_some() && (claim.subject.is_none() || verdict > claim.verdict) {
            (claim.subject, claim.expected) =
                (quantity, quantity.and_then(|q| self.truth(q)).map(|truth| truth.exact));
        }
        claim.verdict = claim.verdict.max(verdict);
        claim.called = claim.called.or(called);
        claim.faults.append(&mut finding.faults);
    }

    fn too_few_digits(
        &self,
        quantity: Quantity,
        numeric: &[Numeric],
        known: &Known,
    ) -> Option<Fault> {
        let digits = self.part.marks.digits?;
        let last = &numeric.last()?.expr;
        let is_enough = |link: &Numeric| match link.expr.number() {
            Some(number) => number.significant() >= digits || number.equals(&known.exact),
            None => matches!(link.expr.form, Form::Fraction(..)) && link.value.exact == known.exact,
        };
        (last.number().is_some() && !numeric.iter().any(is_enough))
            .then(|| Fault::new(Some(quantity), &last.span, FaultKind::Digits(digits), Vec::new()))
    }
}
