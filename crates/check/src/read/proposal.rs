//! What a chain may be saying, and how surely, before any value is looked at.

use std::sync::Arc;

use bayeswork_notation::Span;
use bayeswork_notation::working::{Expr, Form, Link, Relation};
use bayeswork_problem::Quantity;
use bayeswork_render::Math;

use super::conclusion::{Conclusion, Says, Strength};
use super::statement::{Basis, Formula, Setting};
use super::vocabulary::{Meaning, StandIns, Vocabulary};
use crate::outcome::{Reason, Resolution, Why};

/// Links that are all equal. A chain has several of these only if it compares.
pub struct Proposal<'a> {
    pub links: &'a [Link],
    pub span: Span,
    /// Whether it is the whole chain.
    pub is_alone: bool,
    /// The readings of each thing that it names: P(a|c) = P(b|c) = 1/5 makes two claims.
    pub names: Vec<Vec<Meaning>>,
    /// A product's factors as the writer named them.
    pub order: Vec<Quantity>,
    pub standing: Standing,
    pub reading: Arc<Math>,
}

/// What says what a proposal is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// A `P(…)` of its own, or in its table's margin.
    Named,
    /// The words around it.
    Implied,
    /// A `P(…)` with a name that the problem lacks.
    UnknownName,
    /// A formula with general letters.
    General,
    /// Only its shape.
    Bare,
}

fn is_named(meanings: &[Meaning]) -> bool {
    !matches!(meanings, [] | [Meaning::General])
}

/// Whether two names in one chain are two claims, and not two ways to say one.
fn is_another(first: &Meaning, other: &Meaning) -> bool {
    let (Meaning::Quantity(a), Meaning::Quantity(b)) = (first, other) else { return false };
    a.class().zip(b.class()).is_some_and(|(a, b)| a != b) || a.is_estimate() && b.is_estimate()
}

impl Proposal<'_> {
    /// Whether it ends in numbers that should have a value, unlike a general formula.
    pub fn has_shares(&self) -> bool {
        let is_general = |form: &Form| {
            matches!(form, Form::Name(_) | Form::Opaque | Form::Probability(_) | Form::Risk(_))
        };
        let is_share =
            |form: &Form| matches!(form, Form::Fraction(a, b) if a.is_integer() && b.is_integer());
        let last = &self.links[self.links.len() - 1].expr;
        last.has_number() && (!last.any(&is_general) || last.any(&is_share))
    }
}

impl Vocabulary<'_> {
    fn symbolic(&self, expr: &Expr) -> Vec<Meaning> {
        self.meanings(expr, StandIns::default())
    }

    pub fn propose<'a>(&self, formula: &Formula<'a>) -> Vec<Proposal<'a>> {
        let is_equal =
            |next: &Link| !matches!(next.relation, Some(Relation::Less | Relation::Greater));
        let links = &formula.chain.links;
        let runs = links.chunk_by(|_, next| is_equal(next));
        runs.map(|run| self.proposal(formula, run, run.len() == links.len())).collect()
    }

    fn proposal<'a>(&self, formula: &Formula, links: &'a [Link], is_alone: bool) -> Proposal<'a> {
        let exprs = links.iter().map(|link| &link.expr);
        let symbolic: Vec<_> =
            exprs.filter(|expr| expr.has_probability() && !expr.has_number()).collect();
        let labels: Vec<_> = symbolic.iter().map(|expr| self.symbolic(expr)).collect();
        let from_table =
            Some(&formula.label).filter(|_| formula.basis == Basis::Symbol && is_alone);
        let mut named = labels
            .iter()
            .chain(from_table.filter(|_| !labels.iter().any(|label| is_named(label))))
            .filter(|label| is_named(label));
        let mut names = Vec::from_iter(named.next().cloned());
        let first = names.first().map(|first| first[0].clone());
        names.extend(
            named
                .filter(|other| first.as_ref().is_some_and(|first| is_another(first, &other[0])))
                .cloned(),
        );
        let hinted = formula
            .label
            .first()
            .filter(|_| symbolic.is_empty() && is_alone && formula.basis != Basis::Loose);
        let standing = match () {
            () if !names.is_empty() => Standing::Named,
            () if labels.iter().any(Vec::is_empty) => Standing::UnknownName,
            () if !labels.is_empty() || links[0].expr.form == Form::Opaque => Standing::General,
            () if hinted.is_some() => Standing::Implied,
            () => Standing::Bare,
        };
        let order =
            symbolic.iter().rev().find_map(|expr| self.named_factors(expr, StandIns::default()));
        let own = links[0].expr.span.start..links[links.len() - 1].expr.span.end;
        Proposal {
            links,
            span: if is_alone { formula.span.clone() } else { own },
            is_alone,
            names,
            order: order.unwrap_or_default().1,
            standing,
            reading: self.reading(hinted, links).into(),
        }
    }

    /// How a chain ends that cannot be followed, or is not ours to follow.
    pub fn dead_end<T>(&self, formula: &Formula, reason: Reason) -> Resolution<T> {
        let links = &formula.chain.links;
        let names_a_quantity = |expr: &Expr| {
            expr.has_probability()
                && matches!(self.symbolic(expr).first(), Some(Meaning::Quantity(_)))
        };
        let is_working = links.is_empty()
            || links.iter().any(|link| link.expr.has_number() || names_a_quantity(&link.expr));
        let is_general = links.first().is_some_and(|link| {
            !link.expr.has_number() && self.symbolic(&link.expr) == [Meaning::General]
        });
        if is_working && !is_general {
            Resolution::Unread(reason)
        } else {
            Resolution::Ignored(Why::Unplaced)
        }
    }

    /// How a formula is read, as far as that can be said with no value known.
    pub fn outlook(&self, formula: &Formula) -> Vec<(Span, Resolution<Math>)> {
        let (chain, span) = (formula.chain, formula.span.clone());
        if chain.broken {
            return vec![(span, self.dead_end(formula, Reason::Broken))];
        }
        let proposals = self.propose(formula);
        let [proposal] = &proposals[..] else {
            return vec![(span, Resolution::Sure(self.reading(None, &chain.links)))];
        };
        let reading = Math::clone(&proposal.reading);
        let resolution = match proposal.standing {
            _ if !proposal.has_shares() => return Vec::new(),
            _ if formula.setting == Setting::OtherInstance => {
                Resolution::Ignored(Why::OtherInstance)
            }
            _ if chain.ragged => Resolution::Unread(Reason::CutOff),
            Standing::Named | Standing::Implied => Resolution::Sure(reading),
            Standing::UnknownName => Resolution::Unread(Reason::UnknownName),
            _ if formula.label.is_empty() && matches!(formula.setting, Setting::Cell(_)) => {
                Resolution::Unread(Reason::Table)
            }
            _ if formula.label.is_empty() && !chain.has_share() => return Vec::new(),
            Standing::General | Standing::Bare => Resolution::IfRight(reading),
        };
        vec![(span, resolution)]
    }

    /// The same for a conclusion, which before any working is one only if it is headed so.
    pub fn said(
        &self,
        conclusion: &Conclusion,
        follows_working: bool,
    ) -> Option<(Span, Resolution<Math>)> {
        let math = self.decision(conclusion.says);
        let resolution = match conclusion.strength {
            _ if matches!(conclusion.says, Says::Unknown | Says::Otherwise)
                || !(follows_working || conclusion.is_headed) =>
            {
                return None;
            }
            Strength::Firm => Resolution::Sure(math),
            Strength::Loose => Resolution::IfRight(math),
            Strength::Mention | Strength::Passing => return None,
        };
        Some((conclusion.span.clone(), resolution))
    }
}
