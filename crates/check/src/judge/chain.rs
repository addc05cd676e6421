//! Judges a chain: what it is about, whether its first formula is right, and whether each link follows.

use bayeswork_core::number::whole;
use bayeswork_notation::working::{Expr, Form, Link, Relation};
use bayeswork_problem::{Misconception, Quantity};

use super::link::Finding;
use super::targets::Target;
use super::{Judge, budget};
use crate::claim::{Claim, Fault, FaultKind, Verdict};
use crate::known::{Known, Taint};
use crate::read::{Formula, Meaning};

/// A link that has a value.
struct Numeric {
    expr: Expr,
    value: Known,
    roughly: bool,
}

/// A chain, judged as one target.
struct Account {
    target: Option<Target>,
    finding: Finding,
    /// The value after each link.
    values: Vec<Known>,
}

fn is_comparison(link: &Link) -> bool {
    matches!(link.relation, Some(Relation::Less | Relation::Greater))
}

impl Judge<'_> {
    /// Judges a chain. If it is an aside, its wrong claims are returned and leave no trace.
    pub(super) fn chain(&mut self, formula: &Formula, aside: bool) -> Vec<Claim> {
        let chain = formula.chain;
        if !budget::afford(chain, &mut self.ledger.spent) || chain.broken {
            let is_working = chain.links.is_empty()
                || chain
                    .links
                    .iter()
                    .any(|link| link.expr.has_number() || self.names_a_quantity(&link.expr));
            let is_general = chain.links.first().is_some_and(|link| {
                self.vocabulary.meanings(&link.expr, Default::default()) == [Meaning::General]
                    && !link.expr.has_number()
            });
            if is_working && !is_general {
                self.claims.push(Claim::unread(chain.span.clone()));
            }
            return Vec::new();
        }
        let segments: Vec<_> = chain.links.chunk_by(|_, next| !is_comparison(next)).collect();
        let mut held = Vec::new();
        let values: Vec<_> = segments
            .iter()
            .map(|links| self.segment(formula, links, segments.len() == 1, aside, &mut held))
            .collect();
        if segments.len() > 1 {
            let claim = self.comparison(formula, &segments, values);
            self.claims
                .extend(claim.filter(|claim| !(formula.aside && claim.verdict == Verdict::Wrong)));
        }
        held
    }

    fn names_a_quantity(&self, expr: &Expr) -> bool {
        expr.has_probability()
            && matches!(
                self.vocabulary.meanings(expr, Default::default()).first(),
                Some(Meaning::Quantity(_))
            )
    }

    /// Judges links that are all equal, and returns their value.
    fn segment(
        &mut self,
        formula: &Formula,
        links: &[Link],
        alone: bool,
        aside: bool,
        held: &mut Vec<Claim>,
    ) -> Option<Known> {
        let span = links[0].expr.span.start..links[links.len() - 1].expr.span.end;
        let span = if alone { formula.span.clone() } else { span };
        let symbolic: Vec<_> = links
            .iter()
            .map(|link| &link.expr)
            .filter(|expr| expr.has_probability() && !expr.has_number())
            .collect();
        let labels: Vec<_> = symbolic
            .iter()
            .map(|expr| self.vocabulary.meanings(expr, Default::default()))
            .collect();
        let is_named = |meanings: &&Vec<Meaning>| !matches!(meanings[..], [] | [Meaning::General]);
        let from_table = Some(&formula.label).filter(|_| formula.symbolic && alone);
        let label = labels.iter().chain(from_table).find(is_named);
        let (numeric, proportional) = self.numeric(links);
        let hinted = formula.label.first().filter(|_| symbolic.is_empty() && alone && formula.firm);
        let reading = self.reading(hinted, links);
        let unread = Claim::unread(span.clone());
        let Some(first) = numeric.first() else {
            // A quantity with numbers that cannot be worked out, unlike a general formula.
            let is_general = |form: &Form| {
                matches!(form, Form::Name(_) | Form::Opaque | Form::Probability(_) | Form::Risk(_))
            };
            let is_undefined = matches!(label.map(|meanings| &meanings[0]), Some(Meaning::Quantity(quantity)) if self.truth(*quantity).is_none());
            let has_shares = |expr: &Expr| {
                expr.has_number() && (!expr.any(&is_general) || expr.any(&|form| matches!(form, Form::Fraction(a, b) if a.is_integer() && b.is_integer())))
            };
            if (label.is_some() || hinted.is_some() && formula.chain.statistic().is_none())
                && !is_undefined
                && links.last().is_some_and(|link| has_shares(&link.expr))
            {
                self.claims.push(unread);
            }
            return links.last().and_then(|link| self.value(&link.expr));
        };
        if let (Some(Meaning::Quantity(Quantity::Posterior(class))), false) =
            (label.and_then(|label| label.first()), aside)
        {
            self.note_numerator(*class, &first.expr);
        }
        let order = symbolic
            .iter()
            .rev()
            .find_map(|expr| self.vocabulary.named_factors(expr, Default::default()))
            .unwrap_or_default()
            .1;
        let has_general_name = !labels.is_empty() || links[0].expr.form == Form::Opaque;
        let mut groups = match label {
            Some(label) => vec![self.labelled(label, &first.expr, proportional)],
            // A sum under a general name, such as Σ P(a|c), is a check and not a score.
            None if alone && (!has_general_name || !matches!(first.expr.form, Form::Sum(_))) => {
                vec![self.unlabelled(formula, &first.expr)]
            }
            None => vec![Vec::new()],
        };
        // P(a|c) = P(b|c) = 1/5 makes two claims.
        for other in labels.iter().filter(is_named).skip(1) {
            if let (Some(Meaning::Quantity(a)), Meaning::Quantity(b)) =
                (label.and_then(|label| label.first()), &other[0])
                && (a.class().zip(b.class()).is_some_and(|(a, b)| a != b)
                    || a.is_estimate() && b.is_estimate())
            {
                groups.push(self.labelled(other, &first.expr, proportional));
            }
        }
        let is_said = links.iter().any(|link| link.relation == Some(Relation::Said));
        let has_unknown_name = label.is_none() && labels.iter().any(Vec::is_empty);
        let mut claim = Claim::new(span, Verdict::Correct, reading);
        let before = aside.then(|| self.ledger.clone());
        let mut result = None;
        for targets in groups {
            let is_bound = targets.iter().any(|target| target.binding) || label.is_some();
            let account = self.best(&targets, &numeric, &order, label.is_none());
            let account = account.or_else(|| {
                (!is_bound && !has_unknown_name && numeric.len() > 1)
                    .then(|| self.follow(None, self.unnamed(first), &numeric))
            });
            // No probability is above 1, so a whole number there is a count or the start of a phrase.
            let is_count = first.expr.is_integer()
                && first.value.exact > whole(1)
                && !targets
                    .iter()
                    .filter_map(Target::quantity)
                    .any(|quantity| self.is_measured(quantity));
            let is_sure = |account: &Account| {
                account.finding.faults.is_empty() || !(is_count || is_said && formula.in_prose)
            };
            let Some(account) = account.filter(is_sure) else {
                let is_undefined = !targets.is_empty()
                    && targets
                        .iter()
                        .all(|target| target.quantity().is_some_and(|q| self.truth(q).is_none()));
                let is_working = is_bound
                    || has_unknown_name
                    || formula.in_table && alone
                    || formula.chain.statistic().is_some() && !formula.in_prose;
                let is_remark = aside || is_said && formula.in_prose;
                if is_working && !is_undefined && !is_remark {
                    self.claims.push(unread);
                }
                return Some(self.unnamed(first).known);
            };
            claim.incidental = label.is_none() && numeric.len() == 1 && !formula.firm;
            result = account.values.last().cloned();
            self.enter(account, &numeric, &mut claim);
        }
        if let Some(before) = before.filter(|_| claim.verdict == Verdict::Wrong) {
            self.ledger = before;
            held.push(claim);
            return result;
        }
        self.ledger.names.extend(formula.name.clone().filter(|_| alone).zip(result.clone()));
        self.claims.push(claim);
        result
    }

    /// The links that have values, and whether the first leaves the evidence out.
    fn numeric(&self, links: &[Link]) -> (Vec<Numeric>, bool) {
        let (mut numeric, mut proportional) = (Vec::new(), false);
        for link in links {
            proportional |= numeric.is_empty() && link.relation == Some(Relation::Proportional);
            let is_formula = link.expr.has_number()
                || !link.expr.has_probability() && !matches!(link.expr.form, Form::Name(_));
            let stripped = self
                .value(&link.expr)
                .is_none()
                .then(|| {
                    self.without_evidence(&link.expr)
                        .filter(|_| !matches!(links[0].expr.form, Form::Statistic(..)))
                })
                .flatten();
            proportional |= numeric.is_empty() && stripped.is_some() && is_formula;
            let expr = stripped.unwrap_or_else(|| link.expr.clone());
            if let Some(value) = self
                .value(&expr)
                .filter(|_| is_formula && (expr.has_number() || !expr.has_probability()))
            {
                numeric.push(Numeric {
                    expr,
                    value,
                    roughly: link.relation == Some(Relation::About),
                });
            }
        }
        (numeric, proportional)
    }

    /// `α · 9/250` or `0.005/P(x)` without its constant.
    fn without_evidence(&self, expr: &Expr) -> Option<Expr> {
        let is_constant = |expr: &Expr| match &expr.form {
            Form::Name(name) => name.chars().count() <= 5 && !name.contains('_') && name != "N",
            _ => {
                self.vocabulary.meanings(expr, Default::default())
                    == [Meaning::Quantity(Quantity::Evidence)]
            }
        };
        match &expr.form {
            Form::Fraction(above, below)
                if is_constant(below) && !above.is_integer()
                    || is_constant(below) && above.is(0) =>
            {
                Some((**above).clone())
            }
            Form::Product(items) => {
                let is_scale = |item: &Expr| {
                    is_constant(item) && self.value(item).is_none()
                        || matches!(&item.form, Form::Fraction(one, below) if one.is(1) && is_constant(below))
                };
                let mut rest: Vec<_> =
                    items.iter().filter(|item| !is_scale(item)).cloned().collect();
                (rest.len() + 1 == items.len()).then(|| {
                    if rest.len() == 1 {
                        rest.remove(0)
                    } else {
                        Expr { form: Form::Product(rest), span: expr.span.clone() }
                    }
                })
            }
            _ => None,
        }
    }

    /// The first target that the chain is right as, or else the binding one that explains it best.
    fn best(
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
    fn unnamed(&self, link: &Numeric) -> Finding {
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
    fn follow(&self, target: Option<Target>, mut finding: Finding, numeric: &[Numeric]) -> Account {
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
    fn enter(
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

    fn comparison(
        &self,
        formula: &Formula,
        segments: &[&[Link]],
        values: Vec<Option<Known>>,
    ) -> Option<Claim> {
        // Between names, P(yes|x) > P(no|x) compares the writer's scores, whatever it calls them.
        let standing = |links: &[Link]| match self
            .vocabulary
            .meanings(&links[0].expr, Default::default())
            .first()?
        {
            Meaning::Quantity(
                Quantity::Posterior(class)
                | Quantity::Score(class)
                | Quantity::Prior(class)
                | Quantity::Likelihood(class),
            ) => self.ledger.own(Quantity::Score(*class)).last().cloned(),
            _ => None,
        };
        let by_score: Option<Vec<_>> = segments
            .iter()
            .map(|links| {
                (links.len() == 1 && !links[0].expr.has_number()).then(|| standing(links))?
            })
            .collect();
        let written: Option<Vec<_>> = values.into_iter().collect();
        let holds = |values: &&Vec<Known>| {
            values.windows(2).zip(&segments[1..]).all(|(pair, links)| {
                let (greater, lesser) = if links[0].relation == Some(Relation::Greater) {
                    (&pair[0], &pair[1])
                } else {
                    (&pair[1], &pair[0])
                };
                greater.range.1 >= lesser.range.0
            })
        };
        let readings: Vec<_> = by_score.iter().chain(&written).collect();
        let mut claim = Claim::new(
            formula.chain.span.clone(),
            Verdict::Correct,
            self.reading(None, &formula.chain.links),
        );
        match readings.iter().copied().find(holds) {
            Some(values) if values.iter().any(|known| known.taint != Taint::Sound) => {
                claim.verdict = Verdict::FollowThrough
            }
            Some(_) => {}
            None => {
                readings.first()?;
                claim.verdict = Verdict::Wrong;
                claim.faults.push(Fault::new(None, &claim.span, FaultKind::Comparison, Vec::new()));
            }
        }
        Some(claim)
    }
}
