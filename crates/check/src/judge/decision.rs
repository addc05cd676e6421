//! Judges the conclusion against the writer's own scores.

use bayeswork_core::Decision;
use bayeswork_core::formula::{greatest, least};
use bayeswork_problem::{Misconception, Quantity, Step};
use foldhash::HashSet;

use super::Judge;
use crate::claim::{Claim, Fault, FaultKind, Verdict};
use crate::known::{Known, Taint};
use crate::outcome::{Reason, Resolution};
use crate::read::{Conclusion, Says, Strength};

/// What the writer's numbers favour, by each kind of number that they gave.
struct Favoured {
    decisions: Vec<Decision>,
    taint: Taint,
}

fn agrees(says: Says, decision: &Decision) -> bool {
    match says {
        Says::Class(class) => decision.classes().contains(&class),
        Says::Tie | Says::NoDecision => decision.classes().len() != 1,
        Says::Unknown | Says::Otherwise => false,
    }
}

impl Favoured {
    fn has(&self, conclusion: &Conclusion) -> bool {
        self.decisions.iter().any(|decision| agrees(conclusion.says, decision))
    }
}

/// Weighs a script's conclusions.
fn resolve<'c>(
    conclusions: &'c [Conclusion],
    favoured: &Favoured,
    is_grounded: bool,
) -> Vec<(&'c Conclusion, Resolution<()>)> {
    let of = |strength| {
        conclusions.iter().filter(move |one| one.strength == strength && one.says != Says::Unknown)
    };
    let (right, off): (Vec<_>, Vec<_>) = of(Strength::Firm).partition(|one| favoured.has(one));
    if !right.is_empty() || !off.is_empty() {
        let is_outdone = |one: &Conclusion| {
            of(Strength::Loose)
                .any(|later| later.span.start >= one.span.start && favoured.has(later))
        };
        let judged = |one: &Conclusion| match () {
            () if !right.is_empty() || is_outdone(one) => {
                Resolution::Unread(Reason::TwoConclusions)
            }
            () if !is_grounded => Resolution::Unread(Reason::RestsOnUnread),
            () => Resolution::Sure(()),
        };
        let off = off.iter().map(|&one| (one, judged(one)));
        return right.iter().map(|&one| (one, Resolution::Sure(()))).chain(off).collect();
    }
    // Of loose ones the last word stands, and mere mentions must all agree.
    let mentioned = || {
        of(Strength::Mention).rfind(|one| !favoured.has(one)).or(of(Strength::Mention).next_back())
    };
    let unknown = || conclusions.iter().rfind(|one| one.says == Says::Unknown);
    let found = of(Strength::Loose)
        .next_back()
        .or_else(mentioned)
        .or_else(|| {
            of(Strength::Passing).rfind(|one| favoured.has(one)).filter(|_| unknown().is_none())
        })
        .or_else(unknown);
    let judged = |one| {
        if favoured.has(one) {
            Resolution::IfRight(())
        } else {
            Resolution::Unread(Reason::Conclusion)
        }
    };
    found.map(|one| (one, judged(one))).into_iter().collect()
}

impl Judge<'_> {
    pub(super) fn first_favoured(&self) -> Decision {
        self.favoured(self.part.loss.is_some()).decisions.swap_remove(0)
    }

    pub(super) fn decide(&mut self) {
        let Some(truth) = self.part.result.as_ref().map(|result| result.decision()) else { return };
        let mut conclusions = self.timely();
        let mut meant = conclusions
            .iter()
            .filter(|one| one.strength > Strength::Passing || one.says == Says::Unknown)
            .peekable();
        if meant.peek().is_some() && !self.is_spent() {
            self.promote_partial_products();
        }
        let favoured = self.favoured(self.part.loss.is_some());
        if self.is_spent() {
            return self
                .claims
                .extend(meant.map(|one| Claim::unread(one.span.clone(), Reason::Limit)));
        }
        if self.part.loss.is_some() {
            self.set_likeliest_apart(&mut conclusions, &favoured);
        }
        // With scores that could not be read, what they favour is unknown.
        let is_grounded = self.has_scores()
            || self.unplaced.is_empty()
                && self.claims.iter().all(|claim| claim.verdict != Verdict::Unread);
        let is_asked = self.part.required().iter().any(|asked| asked.step == Step::Decision);
        let mut resolved = resolve(&conclusions, &favoured, is_grounded);
        let last = resolved.iter().map(|(one, _)| one.span.end).max().unwrap_or(0);
        let recanted =
            conclusions.iter().find(|one| one.says == Says::Otherwise && one.span.start >= last);
        resolved.extend(recanted.map(|one| (one, Resolution::Unread(Reason::TwoConclusions))));
        for (conclusion, resolution) in resolved {
            let claim = match resolution {
                Resolution::Unread(_) if !is_asked => continue,
                Resolution::Unread(reason) => Claim::unread(conclusion.span.clone(), reason),
                _ => self.decision(conclusion, &favoured, truth),
            };
            self.claims.push(Claim { subject: Some(Quantity::Decision), ..claim });
        }
    }

    fn decision(&self, conclusion: &Conclusion, favoured: &Favoured, truth: &Decision) -> Claim {
        let claim = |verdict| {
            Claim::new(conclusion.span.clone(), verdict, self.vocabulary.decision(conclusion.says))
        };
        if !favoured.has(conclusion) {
            let kind = FaultKind::Decision(favoured.decisions[0].classes().to_vec());
            let fault = Fault::new(
                Some(Quantity::Decision),
                &conclusion.span,
                kind,
                vec![Misconception::WrongDecision],
            );
            return Claim { faults: vec![fault], ..claim(Verdict::Wrong) };
        }
        // Picking one of a true tie, because of a slip, is still the slip's doing.
        let is_true = agrees(conclusion.says, truth)
            && (truth.classes().len() == 1 || favoured.decisions.contains(truth));
        let (verdict, taint) = match is_true {
            true => (Verdict::Correct, Taint::Sound),
            false => (Verdict::FollowThrough, favoured.taint.max(Taint::Carried)),
        };
        Claim {
            states: Vec::from_iter(self.has_scores().then_some((Quantity::Decision, taint))),
            ..claim(verdict)
        }
    }

    /// The conclusions that come late enough to be ones.
    fn timely(&self) -> Vec<Conclusion> {
        let class_of = |index: usize| {
            let partial = self
                .ledger
                .partials
                .iter()
                .find(|(.., claim)| *claim == index)
                .and_then(|(factors, ..)| factors.first());
            let mut results = self.claims[index]
                .states
                .iter()
                .map(|(quantity, _)| quantity)
                .filter(|quantity| !quantity.is_estimate());
            results.next().or(partial).map(|quantity| quantity.class())
        };
        let results: Vec<_> = (0..self.claims.len())
            .filter_map(|index| Some((index, class_of(index)?)))
            .take(2000)
            .collect();
        let mut scored = HashSet::default();
        let scores = self.claims.iter().enumerate().filter(|(_, claim)| {
            let states =
                claim.states.iter().filter(|(quantity, _)| matches!(quantity, Quantity::Score(_)));
            states.filter(|(quantity, _)| scored.insert(*quantity)).count() > 0
        });
        let last_score =
            scores.map(|(index, _)| index).max().or(results.last().map(|(index, _)| *index));
        let is_timely = |(before, one): &&(usize, Conclusion)| match results.first() {
            // Between the scores, a class is named to say whose comes next.
            Some(_) if one.strength == Strength::Mention => {
                results.last().is_some_and(|(last, _)| before > last)
            }
            Some(_) if one.strength == Strength::Passing => Some(*before) > last_score,
            Some((first, _)) if before > first => {
                one.is_announced
                    || results.get(1).is_none_or(|(second, _)| before > second)
                    || Some(*before) > last_score
            }
            // Before them, only an announced answer is one.
            _ => {
                one.strength == Strength::Firm
                    && (one.is_headed || results.is_empty() && *before == self.claims.len())
            }
        };
        self.conclusions.iter().filter(is_timely).map(|(_, one)| one.clone()).collect()
    }

    /// Under a loss, a writer may also say what the posterior alone would choose.
    fn set_likeliest_apart(&self, conclusions: &mut Vec<Conclusion>, by_risk: &Favoured) {
        let by_score = self.favoured(false);
        let has_risks = self.part.classes().any(|class| self.ledger.has(Quantity::Risk(class)));
        let has_decision = conclusions.iter().any(|one| by_risk.has(one));
        let first_risk =
            self.claims.iter().find(|claim| matches!(claim.subject, Some(Quantity::Risk(_))));
        let is_likeliest = |one: &Conclusion| {
            let is_early = first_risk.is_some_and(|risk| one.span.end <= risk.span.start);
            by_score.has(one)
                && !by_risk.has(one)
                && (has_decision || has_risks && (one.is_of_probability || is_early))
        };
        // What it says last is its answer, unless that says that it is only the likeliest.
        let last = conclusions
            .iter()
            .rfind(|one| one.strength == Strength::Firm)
            .filter(|one| !one.is_of_probability && has_decision)
            .map(|one| one.span.clone());
        conclusions.retain(|one| {
            !is_likeliest(one)
                || Some(&one.span) == last.as_ref()
                    && first_risk.is_some_and(|risk| one.span.start > risk.span.start)
        });
    }

    fn favoured(&self, by_risk: bool) -> Favoured {
        let all = |kind: fn(usize) -> Quantity| {
            self.part.classes().map(|class| self.current(kind(class))).collect::<Option<Vec<_>>>()
        };
        let has_posterior =
            self.part.classes().any(|class| self.ledger.has(Quantity::Posterior(class)));
        let kinds: &[fn(usize) -> Quantity] = match by_risk {
            true => &[Quantity::Risk],
            false if has_posterior => &[Quantity::Score, Quantity::Posterior],
            false => &[Quantity::Score],
        };
        let (mut decisions, mut taint) = (Vec::new(), Taint::Sound);
        for values in kinds.iter().copied().filter_map(all) {
            taint = values.iter().map(|known| known.taint).fold(taint, Taint::max);
            // Rounding alone can make or break a tie, so the exact values and the written ones both count.
            let is_plain = values.iter().all(|known| known.taint == Taint::Sound)
                && values.windows(2).all(|pair| pair[0].written != pair[1].written);
            let picks =
                [|known: &Known| known.exact.clone(), |known: &Known| known.written.clone()];
            for pick in &picks[..if is_plain { 1 } else { 2 }] {
                let values: Vec<_> = values.iter().map(pick).collect();
                decisions.push(if by_risk { least(&values) } else { greatest(&values) });
            }
        }
        // Densities can be too small, or too close, for the values here to order them.
        if taint == Taint::Sound
            && self.part.is_density(Quantity::Evidence)
            && by_risk == self.part.loss.is_some()
        {
            decisions.splice(0..0, self.part.result.iter().map(|result| result.decision().clone()));
        }
        if decisions.is_empty() {
            decisions.push(Decision::Undefined);
        }
        Favoured { decisions, taint }
    }
}
