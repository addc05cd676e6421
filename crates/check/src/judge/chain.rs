//! Turns a chain into claims: which of its links have values, and what they are said to be.

use bayeswork_core::number::whole;
use bayeswork_notation::working::{Expr, Form, Link, Relation};
use bayeswork_problem::Quantity;

use super::Judge;
use super::account::{Account, Numeric};
use super::targets::Target;
use crate::claim::{Claim, Verdict};
use crate::known::Known;
use crate::read::{Formula, Meaning};

fn is_comparison(link: &Link) -> bool {
    matches!(link.relation, Some(Relation::Less | Relation::Greater))
}

impl Judge<'_> {
    /// Judges a chain. If it is an aside, its wrong claims are returned and leave no trace.
    pub(super) fn chain(&mut self, formula: &Formula, aside: bool) -> Vec<Claim> {
        let chain = formula.chain;
        if !self.ledger.budget.afford(chain) || chain.broken || self.is_spent() {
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
        let (mut held, before) = (Vec::new(), self.claims.len());
        let values: Vec<_> = segments
            .iter()
            .map(|links| self.segment(formula, links, segments.len() == 1, aside, &mut held))
            .collect();
        if segments.len() > 1 {
            let claim = self.comparison(formula, &segments, values);
            self.claims
                .extend(claim.filter(|claim| !(formula.aside && claim.verdict == Verdict::Wrong)));
        }
        if self.is_spent() {
            self.claims.splice(before.., [Claim::unread(chain.span.clone())]);
            held.clear();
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
            let is_undefined = match label.map(|meanings| &meanings[0]) {
                Some(Meaning::Quantity(quantity)) => self.truth(*quantity).is_none(),
                _ => false,
            };
            let has_shares = |expr: &Expr| {
                let is_share = |form: &Form| matches!(form, Form::Fraction(a, b) if a.is_integer() && b.is_integer());
                expr.has_number() && (!expr.any(&is_general) || expr.any(&is_share))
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
        if let (true, Some(name), Some(known)) = (alone, &formula.name, &result) {
            self.ledger.name(name.clone(), known.clone());
        }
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
}
