//! Judges the conclusion against the writer's own scores.

use bayeswork_core::formula::{greatest, least};
use bayeswork_core::{Decision, Rational};
use bayeswork_notation::working::{Expr, Form};
use bayeswork_problem::{Misconception, Quantity, Step};

use bayeswork_render::Math;

use super::Judge;
use super::product::omission;
use crate::claim::{Claim, Fault, FaultKind, Verdict};
use crate::known::{Known, Taint};
use crate::read::{Conclusion, Says};

fn agrees(says: Says, decision: &Decision) -> bool {
    match says {
        Says::Class(class) => decision.classes().contains(&class),
        Says::Tie | Says::NoDecision => decision.classes().len() != 1,
        Says::Unknown => false,
    }
}

impl Judge<'_> {
    pub(super) fn decide(&mut self) {
        let Some(truth) = self.part.result.as_ref().map(|result| result.decision()) else { return };
        let is_result =
            |claim: &Claim| claim.states.iter().any(|(quantity, _)| !quantity.is_estimate());
        let is_partial =
            |index: usize| self.ledger.partials.iter().any(|(.., claim)| *claim == index);
        let results: Vec<_> = (0..self.claims.len())
            .filter(|&index| is_result(&self.claims[index]) || is_partial(index))
            .collect();
        // Before the scores, only an announced answer is one.
        let is_timely = |&(before, conclusion): &(usize, &Conclusion)| match results.first() {
            Some(&first) if before > first => {
                conclusion.announced
                    || results.get(1).is_none_or(|&second| before > second)
                    || self.part.classes().len() == 1
            }
            _ => {
                conclusion.firm && conclusion.headed
                    || conclusion.firm && results.is_empty() && before == self.claims.len()
            }
        };
        let conclusions: Vec<_> = self
            .conclusions
            .iter()
            .copied()
            .filter(is_timely)
            .map(|(_, conclusion)| conclusion)
            .collect();
        let meant = conclusions.iter().filter(|conclusion| conclusion.firm || !conclusion.aside);
        if meant.clone().next().is_some() && !self.is_spent() {
            self.promote_partial_products();
        }
        let (favoured, taint) = self.favoured();
        if self.is_spent() {
            self.claims.extend(meant.map(|conclusion| Claim::unread(conclusion.span.clone())));
            return;
        }
        let is_favoured = |conclusion: &&&Conclusion| {
            favoured.iter().any(|decision| agrees(conclusion.says, decision))
        };
        let firm: Vec<_> = conclusions.iter().filter(|conclusion| conclusion.firm).collect();
        let (right, wrong): (Vec<_>, Vec<_>) = firm.iter().copied().partition(is_favoured);
        let last_loose = |wanted: &dyn Fn(&&&Conclusion) -> bool| {
            conclusions.iter().rfind(|conclusion| wanted(conclusion))
        };
        let verdicts: Vec<_> = match (&right[..], &wrong[..]) {
            ([], []) => match (
                last_loose(&|c| is_favoured(c)),
                last_loose(&|c| {
                    !c.aside && !is_favoured(c) && (c.says != Says::Unknown || !results.is_empty())
                }),
            ) {
                (Some(right), off)
                    if off.is_none_or(|off| {
                        off.says == Says::Unknown || off.span.start < right.span.start
                    }) =>
                {
                    vec![(right, Verdict::Correct)]
                }
                (_, off) => off.map(|off| (off, Verdict::Unread)).into_iter().collect(),
            },
            // With scores that could not be read, what they favour is unknown.
            ([], _)
                if self.claims.iter().any(|claim| claim.verdict == Verdict::Unread)
                    && !self.has_scores() =>
            {
                wrong.iter().map(|&c| (c, Verdict::Unread)).collect()
            }
            ([], _) => wrong.iter().map(|&conclusion| (conclusion, Verdict::Wrong)).collect(),
            // Under a loss matrix, a writer may first say what the posterior alone would choose.
            _ => {
                let doubtful = wrong
                    .iter()
                    .filter(|_| self.part.loss.is_none())
                    .map(|&conclusion| (conclusion, Verdict::Unread));
                right
                    .iter()
                    .map(|&conclusion| (conclusion, Verdict::Correct))
                    .chain(doubtful)
                    .collect()
            }
        };
        for (conclusion, verdict) in verdicts {
            let mut claim =
                Claim::new(conclusion.span.clone(), verdict, self.said(conclusion.says));
            claim.subject = Some(Quantity::Decision);
            claim.incidental = !conclusion.firm && verdict == Verdict::Correct;
            if verdict == Verdict::Wrong {
                let kind = FaultKind::Decision(favoured[0].classes().to_vec());
                claim.faults.push(Fault::new(
                    claim.subject,
                    &claim.span,
                    kind,
                    vec![Misconception::WrongDecision],
                ));
            } else if verdict == Verdict::Correct {
                // Picking one of a true tie, because of a slip, is still the slip's doing.
                let is_true = agrees(conclusion.says, truth)
                    && (truth.classes().len() == 1 || favoured.contains(truth));
                claim.verdict = if is_true { Verdict::Correct } else { Verdict::FollowThrough };
                claim.states.extend(self.has_scores().then_some((
                    Quantity::Decision,
                    if is_true { Taint::Sound } else { taint.max(Taint::Carried) },
                )));
            }
            self.claims.push(claim);
        }
    }

    fn said(&self, says: Says) -> Math {
        let (class, lang) = (&self.part.data.class, self.part.lang);
        match says {
            Says::Class(chosen) => {
                Math::join([&class.name, &class.values[chosen]].map(Math::label), "=")
            }
            Says::Tie => Math::label(lang.pick("a tie", "平局")),
            Says::NoDecision | Says::Unknown => Math::label(lang.pick("no decision", "无法判定")),
        }
    }

    /// A decision earns marks only beside a score for each class.
    fn has_scores(&self) -> bool {
        self.part.classes().all(|class| self.is_scored(class))
    }

    fn is_scored(&self, class: usize) -> bool {
        let is_empty = self.part.value(Quantity::Prior(class)) == Some(Rational::ZERO);
        is_empty
            || [Quantity::Score, Quantity::Posterior, Quantity::Risk]
                .iter()
                .any(|kind| self.ledger.has(kind(class)))
    }

    /// So it is once a posterior is worked out from it.
    pub(super) fn note_numerator(&mut self, class: usize, quotient: &Expr) {
        let Form::Fraction(above, _) = &quotient.form else { return };
        let Some(value) =
            self.value(above).filter(|_| !self.is_scored(class) && above.number().is_some())
        else {
            return;
        };
        let is_it = |known: &Known| known.admits(above, &value, false);
        let is_partial = self.ledger.partials.iter().any(|(factors, known, _)| {
            factors.first().and_then(|factor| factor.class()) == Some(class) && is_it(known)
        });
        let is_whole = || self.current(Quantity::Score(class)).is_some_and(|score| is_it(&score));
        if is_partial && !is_whole() && !self.is_spent() {
            self.promote_partial_products();
        }
    }

    /// A product that lacks the prior or a feature is wrong once the decision rests on it.
    fn promote_partial_products(&mut self) {
        let wants_scores = self
            .part
            .required()
            .iter()
            .any(|required| matches!(required.step, Step::Scores | Step::Decision));
        let priors: Vec<_> =
            self.part.classes().map(|class| self.part.value(Quantity::Prior(class))).collect();
        for class in self
            .part
            .classes()
            .filter(|&class| wants_scores && !self.is_scored(class))
            .collect::<Vec<_>>()
        {
            let own = self.ledger.partials.iter().rfind(|(factors, ..)| {
                factors.first().and_then(|factor| factor.class()) == Some(class)
            });
            let Some((factors, known, index)) =
                own.cloned().filter(|(.., index)| *index < self.claims.len())
            else {
                continue;
            };
            let score = Quantity::Score(class);
            let mut lacking = self.part.factors(score);
            // Equal priors change no comparison.
            lacking.retain(|factor| {
                !factors.contains(factor)
                    && (*factor != Quantity::Prior(class)
                        || priors.iter().any(|prior| *prior != priors[0]))
            });
            if lacking.is_empty() {
                self.claims[index].states.push((score, known.taint));
                self.ledger.record(score, known);
            } else if self.claims.iter().all(|claim| claim.verdict != Verdict::Unread) {
                let claim = &mut self.claims[index];
                claim.faults.push(omission(self.part, Some(score), &claim.span, lacking));
                (claim.verdict, claim.subject, claim.expected) =
                    (Verdict::Wrong, Some(score), self.part.value(score));
                self.ledger.record(score, Known { taint: Taint::Carried, ..known });
            }
        }
    }

    /// What the writer's numbers favour, by each kind of number that they gave, and how tainted those are.
    fn favoured(&self) -> (Vec<Decision>, Taint) {
        let all = |kind: fn(usize) -> Quantity| {
            self.part.classes().map(|class| self.current(kind(class))).collect::<Option<Vec<_>>>()
        };
        let gave = |kind: fn(usize) -> Quantity| {
            self.part.classes().any(|class| self.ledger.has(kind(class)))
        };
        let by_risk = self.part.loss.is_some();
        let kinds: Vec<fn(usize) -> Quantity> = if by_risk {
            vec![Quantity::Risk]
        } else {
            [Quantity::Score as fn(_) -> _]
                .into_iter()
                .chain(gave(Quantity::Posterior).then_some(Quantity::Posterior as fn(_) -> _))
                .collect()
        };
        let (mut decisions, mut taint) = (Vec::new(), Taint::Sound);
        for values in kinds.into_iter().filter_map(all) {
            taint = values.iter().map(|known| known.taint).fold(taint, Taint::max);
            // Rounding alone can make or break a tie, so the exact values and the written ones both count.
            let is_sound = values.iter().all(|known| known.taint == Taint::Sound);
            for pick in [|known: &Known| known.exact.clone(), |known: &Known| known.written.clone()]
                .into_iter()
                .take(
                    if is_sound && values.windows(2).all(|pair| pair[0].written != pair[1].written)
                    {
                        1
                    } else {
                        2
                    },
                )
            {
                let values: Vec<_> = values.iter().map(pick).collect();
                decisions.push(if by_risk { least(&values) } else { greatest(&values) });
            }
        }
        // Densities can be too small, or too close, for the values here to order them.
        if taint == Taint::Sound && self.part.is_density(Quantity::Evidence) {
            decisions.splice(0..0, self.part.result.iter().map(|result| result.decision().clone()));
        }
        if decisions.is_empty() {
            decisions.push(Decision::Undefined);
        }
        (decisions, taint)
    }
}
