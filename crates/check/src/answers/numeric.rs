//! Which number is an answer, and whether it is right. It is called wrong only if nothing else could be meant.

use bayeswork_core::number::{Decimal, whole};
use bayeswork_core::{Rational, real};
use bayeswork_origin::{Span, overlaps};
use bayeswork_problem::question::{Answer, Leaf, Term, Value, squeezed};
use bayeswork_problem::{Misconception, Quantity, Question};
use bayeswork_render::Math;
use foldhash::HashMap;

use super::written::{Written, mention};
use super::{Field, Found, names};
use crate::claim::{Claim, Fault, FaultKind, Verdict};
use crate::judge::{Ledger, held};
use crate::known::{Known, Taint};
use crate::read::Vocabulary;

const DECIDED: [&str; 5] = ["pred", "decid", "预测", "判", "output"];
const TRUE: [&str; 4] = ["actual", "true", "真实", "实际"];

/// The writer's own values by the end of some part, and whether a mistake in them has cost nothing yet.
type Held = (HashMap<Quantity, Known>, bool);

pub struct Numeric<'a> {
    field: &'a Field<'a>,
    question: &'a Question,
    steps: &'a [Claim],
    held: Vec<Held>,
    /// What the writer gave the question's earlier answers.
    earlier: HashMap<usize, Known>,
    taken: Vec<usize>,
}

fn worked(term: &Term, leaf: &dyn Fn(&Leaf) -> Option<Known>) -> Option<Known> {
    let each =
        |terms: &[Term]| terms.iter().map(|own| worked(own, leaf)).collect::<Option<Vec<_>>>();
    match term {
        Term::Number(number) => Some(Known::exact(number.clone())),
        Term::Leaf(own) => leaf(own),
        Term::Sum(terms) => Known::sum(&each(terms)?),
        Term::Product(factors) => Known::product(&each(factors)?),
        Term::Negative(inner) => Some(worked(inner, leaf)?.negated()),
        Term::Over(above, below) => worked(above, leaf)?.over(&worked(below, leaf)?),
        Term::Log(base, inner) => {
            let unit = base.map_or(Some(whole(1)), |base| real::ln(&whole(base)))?;
            worked(inner, leaf)?.through(|value| Some(real::ln(value)? / &unit))
        }
        Term::Root(inner) => worked(inner, leaf)?.through(real::sqrt),
    }
}

fn fits(value: &Known, number: &Written) -> bool {
    let (expr, own) = number.last();
    // A whole number is never a rounding: 17 parameters are not 17.4, and 1 error is not 97%.
    let is_whole = expr.is_integer()
        || expr.children().first().is_some_and(|inner| {
            inner.is_integer() && expr.children().len() == 1 && own.exact.is_integer()
        });
    let is_near = || (&value.exact - &own.exact).abs() * whole(10).pow(30) <= value.exact.abs();
    is_near() || !is_whole && value.admits(expr, own, true)
}

impl<'a> Numeric<'a> {
    pub fn new(
        field: &'a Field,
        question: &'a Question,
        steps: &'a [Claim],
        vocabularies: &[Vocabulary],
        ledgers: &[Ledger],
    ) -> Self {
        let rules = question.required().flat_map(|(_, answer)| &answer.rule);
        let leaves = rules
            .flat_map(Term::leaves)
            .filter_map(|own| if let Leaf::Quantity(own) = own { Some(*own) } else { None });
        let needs: Vec<_> = leaves.take(200).collect();
        let like = (0..ledgers.len())
            .filter(|&at| !needs.is_empty() && vocabularies[at].part.is_like(field.part));
        let is_unpaid = |at: usize| {
            let is_faulty = steps.iter().any(|own| own.part == at && own.verdict == Verdict::Wrong);
            at == field.index && is_faulty && field.part.required().is_empty()
        };
        let held =
            like.take(20).map(|at| (held(&vocabularies[at], &ledgers[at], &needs), is_unpaid(at)));
        Self {
            field,
            question,
            steps,
            held: held.collect(),
            earlier: HashMap::default(),
            taken: Vec::new(),
        }
    }

    /// Whether the steps' reader knows it for a quantity of the algorithm, and no word says otherwise.
    fn is_step(&self, number: &Written) -> bool {
        let is_its = |own: &&Claim| {
            overlaps(&own.span, &number.span)
                && own.subject.is_some_and(|own| own != Quantity::Decision)
        };
        let is_sure = |own: &Claim| own.verdict == Verdict::Correct || !self.question.reuses_names;
        self.steps.iter().filter(is_its).any(is_sure)
            && number.beside(&self.question.cues.own, false).is_none()
    }

    /// The verdict if it is the true value, or follows from the writer's own, and whether it pays for those.
    fn verdict(&self, answer: &Answer, number: &Written) -> Option<(Verdict, bool)> {
        if fits(&Known::exact(answer.score()?.value()), number) {
            return Some((Verdict::Correct, false));
        }
        let none = [Held::default()];
        // A slip in this very number is no earlier one to follow.
        let is_the_slip = self.steps.iter().any(|own| {
            own.verdict == Verdict::Wrong
                && overlaps(&own.span, &number.last().0.span)
                && own.faults.iter().any(|fault| overlaps(&fault.span, &number.last().0.span))
        });
        self.held.iter().filter(|_| !is_the_slip).chain(&none).find_map(|(values, is_unpaid)| {
            let own =
                worked(answer.rule.as_ref()?, &|leaf| match leaf {
                    Leaf::Quantity(own) => values.get(own).cloned(),
                    Leaf::Answer(at) => self.earlier.get(at).cloned().or_else(|| {
                        Some(Known::exact(self.question.answers[*at].score()?.value()))
                    }),
                })?;
            let verdict =
                if own.taint == Taint::Sound { Verdict::Correct } else { Verdict::FollowThrough };
            fits(&own, number).then_some((verdict, *is_unpaid))
        })
    }

    fn causes(answer: &Answer, number: &Written) -> Vec<Misconception> {
        let typical =
            answer.wrong.iter().filter(|(_, value)| fits(&Known::exact(value.clone()), number));
        let mut causes: Vec<_> = typical.map(|(cause, _)| *cause).collect();
        causes.dedup();
        causes
    }

    /// Whether its words, or the heads of its table, name this answer among the question's others.
    fn is_labelled(&self, answer: &Answer, number: &Written) -> bool {
        let has = |words: &[&str], head: &str| words.iter().any(|word| head.contains(word));
        if let (Some([truth, decided]), Some([row, column])) = (&answer.label.cell, &number.heads) {
            let is_turned = has(&DECIDED, row) || has(&TRUE, column) && !has(&DECIDED, column);
            let pair = if is_turned { [column, row] } else { [row, column] };
            if pair
                .iter()
                .zip([truth, decided])
                .all(|(head, class)| mention(std::slice::from_ref(class), head, true).is_some())
            {
                return true;
            }
        }
        // Precision(no) is not Precision(yes).
        let is_named = |own: &Answer| {
            own.path.len() == 2
                && mention(&[squeezed(&own.path[1])], &number.before, true).is_some()
        };
        let mut siblings =
            self.question.answers.iter().filter(|own| own.path.first() == answer.path.first());
        if !is_named(answer) && siblings.any(is_named) {
            return false;
        }
        let nearness = |own: &Answer| {
            number.beside(&own.label.words, own.label.words.len() <= 2 && own.label.cell.is_none())
        };
        let best = self.question.required().filter_map(|(_, own)| nearness(own)).max();
        best.is_some() && nearness(answer) == best
    }

    pub fn find(&mut self, index: usize, answer: &Answer) -> Found {
        let (field, question) = (self.field, self.question);
        let is_only = question.required().count() == 1;
        let free = || field.numbers.iter().filter(|own| !self.taken.contains(&own.span.start));
        let is_its = |own: &&Written| {
            (is_only || self.is_labelled(answer, own))
                && (field.is_about(question, own) || !is_only && answer.label.cell.is_some())
        };
        let is_offered =
            |own: &&Written| own.is_set_out || own.concludes() || names(question, own) || !is_only;
        let offered = || free().filter(is_its).filter(is_offered);
        let last = offered().rfind(|own| !self.is_step(own)).or_else(|| {
            let is_typical = |own| !Self::causes(answer, own).is_empty();
            offered()
                .next_back()
                .filter(|own| field.is_solo() && (question.reuses_names || is_typical(own)))
        });
        let right = |own: &'a Written| Some((own, self.verdict(answer, own)?));
        // Small whole numbers are everywhere, so one counts only in its own place.
        let is_telling = |own: &&Written| {
            is_its(own)
                || !own.last().0.is_integer()
                    && !question
                        .required()
                        .any(|(_, other)| !is_only && self.is_labelled(other, own))
        };
        let elsewhere = free().filter(is_telling).rev().find_map(right);
        let is_named = |own: &Written| names(question, own) || !is_only;
        let (number, (verdict, is_first_spoilt)) = match (last.and_then(right), last, elsewhere) {
            (Some((own, _)), ..) if self.is_hedged(answer, own) => {
                return Found::Doubt(own.span.clone());
            }
            (Some(found), ..) | (_, None, Some(found)) => found,
            // What follows a named answer in passing, such as a check, does not withdraw it.
            (_, Some(last), Some(found))
                if is_named(found.0)
                    && !is_named(last)
                    && !last.concludes()
                    && Self::causes(answer, last).is_empty()
                    && found.0.line == last.line =>
            {
                found
            }
            (_, Some(last), None) if self.is_surely_meant(answer, last, is_only) => {
                (last, (Verdict::Wrong, false))
            }
            (_, Some(last), _) => return Found::Doubt(last.span.clone()),
            (_, None, None) => return field.last_words(self.steps),
        };
        self.take(index, answer, number, (verdict, is_first_spoilt))
    }

    /// The verdict on an answer whose place is known.
    pub fn at(&mut self, span: &Span, index: usize, answer: &Answer) -> Found {
        let mut numbers = self.field.numbers.iter().filter(|own| overlaps(&own.span, span));
        match (numbers.next(), numbers.next()) {
            (Some(own), None) if !own.is_ragged => self.take(
                index,
                answer,
                own,
                self.verdict(answer, own).unwrap_or((Verdict::Wrong, false)),
            ),
            _ => Found::Doubt(span.clone()),
        }
    }

    fn take(
        &mut self,
        index: usize,
        answer: &Answer,
        number: &Written,
        (verdict, is_first_spoilt): (Verdict, bool),
    ) -> Found {
        self.taken.push(number.span.start);
        let own = &number.last().1;
        let known = if verdict == Verdict::Correct {
            Known::exact(own.exact.clone())
        } else {
            Known { taint: Taint::Carried, ..own.clone() }
        };
        self.earlier.insert(index, known);
        Found::Claim(Claim { is_first_spoilt, ..self.claim(answer, number, verdict) }.into())
    }

    /// "5 or 7" is no answer, unless there are two.
    fn is_hedged(&self, answer: &Answer, number: &Written) -> bool {
        let other = self
            .field
            .numbers
            .iter()
            .rfind(|own| own.span.start < number.span.start && own.line == number.line);
        ["or", "或", "或者"].contains(&&*number.before)
            && self.question.required().count() == 1
            && other.is_some_and(|own| self.verdict(answer, own).is_none())
    }

    fn is_surely_meant(&self, answer: &Answer, number: &Written, is_only: bool) -> bool {
        let (expr, value) = number.last();
        let truth = answer.score().map(|own| own.value()).unwrap_or_default();
        let is_count =
            expr.is_integer() && value.exact > whole(1) && !truth.is_integer() && truth < whole(1);
        let is_percentage = fits(&Known::exact(&truth * whole(100)), number);
        // "80% correct" may be another way to give an error rate of 20%.
        let is_complement = fits(&Known::exact(Rational::ONE - &truth), number)
            && !names(self.question, number)
            && number.after.contains(char::is_alphabetic);
        let is_rounding = match &answer.value {
            Value::Typed(typed, place) => Decimal::round_at(&value.exact, *place).equals(typed),
            // Digits that were rounded on the way cannot be told from a slip.
            _ => !expr.is_integer() && expr.any(&|form| matches!(form, bayeswork_notation::working::Form::Number(own) if own.place() < 0))
                && (&value.exact - &truth).abs() * whole(50) < truth.abs(),
        };
        let is_turned = answer.label.cell.as_ref().zip(number.heads.as_ref()).is_some_and(
            |([truth, decided], heads)| {
                let is_said = heads
                    .iter()
                    .any(|head| DECIDED.iter().chain(&TRUE).any(|word| head.contains(word)));
                let mut others = self
                    .question
                    .answers
                    .iter()
                    .filter(|own| own.label.cell == Some([decided.clone(), truth.clone()]));
                !is_said && others.any(|own| self.verdict(own, number).is_some())
            },
        );
        let mut later = self.field.lines.iter().filter(|(span, _)| span.start > number.line);
        let is_final = self.field.is_solo()
            && later.next().is_none()
            && self.field.numbers.last().is_some_and(|own| own.span == number.span)
            && self.field.lines.last().is_some_and(|(span, _)| span.end <= number.span.end + 40);
        let is_typical = !Self::causes(answer, number).is_empty();
        let may_follow = answer.rule.is_some()
            && self
                .steps
                .iter()
                .any(|own| own.verdict == Verdict::Unread && own.span.end <= number.span.start);
        let is_restated = is_count || is_percentage || is_complement || is_rounding || is_turned;
        !(number.is_ragged || may_follow || is_restated)
            && (is_typical
                || is_final
                || !is_only
                || names(self.question, number) && !expr.is_integer()
                || names(self.question, number)
                    && self
                        .field
                        .numbers
                        .iter()
                        .rfind(|own| self.field.is_about(self.question, own))
                        .is_some_and(|own| own.span == number.span))
    }

    fn claim(&self, answer: &Answer, number: &Written, verdict: Verdict) -> Claim {
        let (expr, value) = number.last();
        let shown = expr.number().map_or_else(|| shown(&value.written), Math::notation);
        let mut claim =
            Claim::new(number.span.clone(), verdict, Math::join([answer.name.clone(), shown], "="));
        let truth = answer.score().map(|own| own.value());
        let least = self.field.part.marks.digits.filter(|&digits| {
            expr.number().is_some_and(|own| own.significant() < digits)
                && Some(&value.written) != truth.as_ref()
                && verdict == Verdict::Correct
        });
        let before =
            number.links.iter().rev().nth(1).map(|(_, own)| own).filter(|own| !fits(own, number));
        let (kind, causes) = match (least, before, Self::causes(answer, number)) {
            (Some(digits), ..) => (FaultKind::Digits(digits), Vec::new()),
            _ if verdict != Verdict::Wrong => return claim,
            (_, Some(before), _) if Some(&before.exact) == truth.as_ref() => {
                (FaultKind::Link(before.exact.clone()), vec![Misconception::Arithmetic])
            }
            (.., causes) => (FaultKind::Value, causes),
        };
        claim.verdict = Verdict::Wrong;
        claim.faults.push(Fault::new(None, &expr.span, kind, causes));
        claim
    }
}

fn shown(value: &Rational) -> Math {
    let value = value.clone().into();
    bayeswork_problem::numbers::readable(&value)
        .unwrap_or_else(|| bayeswork_problem::numbers::rounded(&value).1)
}
