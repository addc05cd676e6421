//! A report for people. A student's own text is only ever quoted; what is typeset is our reading of it.

use bayeswork_core::number::Decimal;
use bayeswork_core::{Decision, Rational};
use bayeswork_derive::internal as derive;
use bayeswork_messages::words;
use bayeswork_notation::Span;
use bayeswork_problem::{Lang, Misconception, Part, Problem, Quantity};
use bayeswork_render::{Block, Chain, Document, Excerpt, Math, Table, Text, Tone, say};
use foldhash::HashMap;

use crate::advice::{correction, relabelling, right_chain};
use crate::causes::{explanation, misconception_name};
use crate::known::Taint;
use crate::{Claim, PartMarks, Report, Verdict};

/// Claims that one report shows.
pub const MAX_SHOWN: usize = 500;

/// What has been explained already, and on which line.
type Explained = HashMap<Option<Misconception>, Span>;

impl Report<'_> {
    /// A mark to at most two decimal places, as gradebooks keep it.
    pub fn mark(value: &Rational) -> String {
        if value.is_integer() {
            return value.to_string();
        }
        Decimal::round_at(value, -2).to_string().trim_end_matches('0').trim_end_matches('.').into()
    }

    pub fn document(&self) -> Document {
        let lang = self.problem.lang;
        let mut blocks = self.verdicts();
        blocks.extend(self.summary());
        Document { lang, title: title(self.problem, say!(lang, check::working_line_line)), blocks }
    }

    /// Each claim with its verdict, and what is absent.
    pub fn verdicts(&self) -> Vec<Block> {
        self.verdicts_with(|_, excerpt| excerpt, all_remarks)
    }

    /// The same for the parts that the marker judges, with each claim typeset as it was read.
    /// A wrong one is quoted too, so that it can be found.
    pub fn typeset_verdicts(&self) -> Vec<Block> {
        let typeset = |claim: &Claim, mut excerpt: Excerpt| {
            match claim.reading.clone() {
                Some(read) if claim.verdict == Verdict::Wrong => {
                    excerpt.notes.insert(0, Block::Chains(vec![Chain::new(Math::clone(&read))]))
                }
                read => excerpt.typeset = read,
            }
            excerpt
        };
        let mut blocks = self.verdicts_with(typeset, remarks);
        blocks.retain(|block| !matches!(block, Block::Section(_, inner) if inner.is_empty()));
        blocks
    }

    /// The verdicts and marks beside the working itself, so each claim shows as it was read.
    pub fn beside_working(&self) -> Vec<Block> {
        let typeset =
            |claim: &Claim, excerpt| Excerpt { typeset: claim.reading.clone(), ..excerpt };
        let lang = self.problem.lang;
        let mut blocks = self.verdicts_with(typeset, own_remarks);
        blocks.push(self.marks_table(words!(lang, check::not_marked)));
        let manual: Rational = self.marks.iter().filter_map(|marks| marks.manual.as_ref()).sum();
        blocks.push(standing(
            lang,
            &self.score(),
            &(self.out_of() - manual),
            self.has(Verdict::Unread),
        ));
        blocks
    }

    fn verdicts_with(
        &self,
        shown: impl Fn(&Claim, Excerpt) -> Excerpt,
        remarks: fn(&Part, &PartMarks) -> Vec<Block>,
    ) -> Vec<Block> {
        let mut explained = Explained::default();
        self.by_part(|part, marks, claims| {
            let excerpts = claims.into_iter().map(|claim| {
                Block::Excerpt(shown(claim, self.verdict(part, claim, &mut explained)))
            });
            excerpts.collect::<Vec<_>>().into_iter().chain(remarks(part, marks)).collect()
        })
    }

    fn by_part(
        &self,
        mut draw: impl FnMut(&Part, &PartMarks, Vec<&Claim>) -> Vec<Block>,
    ) -> Vec<Block> {
        let lang = self.problem.lang;
        let is_marked = self.marks.iter().any(|marks| !marks.steps.is_empty());
        let mut blocks =
            Vec::from_iter((self.claims.is_empty() && is_marked).then(|| no_working(lang)));
        for (index, (part, marks)) in self.problem.parts.iter().zip(&self.marks).enumerate() {
            let mut claims: Vec<_> =
                self.claims.iter().filter(|claim| claim.part == index).collect();
            let hidden = claims.split_off(claims.len().min(MAX_SHOWN)).len();
            let mut body = draw(part, marks, claims);
            body.extend(
                (hidden > 0).then(|| Block::Note(say!(lang, check::more_claim_not_shown, hidden))),
            );
            match part_title(self.problem, index) {
                Some(title) => blocks.push(Block::Section(title, body)),
                None => blocks.extend(body),
            }
        }
        blocks
    }

    fn excerpt(
        &self,
        lang: Lang,
        claim: &Claim,
        id: &'static str,
        verdict: &str,
        tone: Tone,
    ) -> Excerpt {
        let pointed = claim.faults.first().map(|fault| &fault.span).filter(|span| {
            **span != claim.span && span.start >= claim.span.start && span.end <= claim.span.end
        });
        let mark =
            pointed.map_or(0..0, |span| span.start - claim.span.start..span.end - claim.span.start);
        Excerpt {
            id,
            verdict: verdict.into(),
            tone,
            place: self.places().words(lang, &claim.span),
            source: self.source(claim).into(),
            span: claim.span.clone(),
            mark,
            typeset: None,
            notes: Vec::new(),
        }
    }

    fn verdict(&self, part: &Part, claim: &Claim, explained: &mut Explained) -> Excerpt {
        let (lang, line) = (part.lang, self.lines.line(claim.span.start));
        let (label, tone) = claim.verdict.label(lang);
        let mut once = |topic, why: Text| match explained
            .entry(topic)
            .or_insert_with(|| claim.span.clone())
            .start
        {
            first if self.lines.line(first) == line => why,
            first => say!(
                lang,
                check::cause_same,
                first = self.places().words(lang, &(first..first + 1))
            ),
        };
        let mut notes: Vec<Text> = Vec::new();
        for fault in claim.faults.iter().take(6) {
            let why = fault
                .causes
                .first()
                .map(|&cause| once(Some(cause), explanation(part, cause, fault.quantity)));
            let why =
                why.filter(|why| !notes.iter().any(|note| note.plain().contains(&why.plain())));
            notes.push(Text::sentences(
                lang,
                [correction(part, claim, fault)].into_iter().chain(why),
            ));
        }
        notes.extend((claim.verdict == Verdict::FollowThrough).then(|| following(part, claim)));
        notes.extend(tie(part).filter(|_| {
            claim.subject == Some(Quantity::Decision) && claim.verdict == Verdict::Correct
        }));
        let neither = || say!(lang, check::counts_neither_way);
        notes.extend(
            claim.reason.map(|reason| Text::sentences(lang, [reason.words(lang), neither()])),
        );
        notes.extend(
            claim
                .called
                .zip(claim.subject)
                .map(|(called, subject)| once(None, relabelling(part, called, subject))),
        );
        let excerpt = self.excerpt(lang, claim, claim.verdict.id(), label, tone);
        Excerpt { notes: notes.into_iter().map(Block::Paragraph).collect(), ..excerpt }
    }

    /// The marks of each step, and their sum.
    pub fn summary(&self) -> Vec<Block> {
        let lang = self.problem.lang;
        let is_open =
            self.has(Verdict::Unread) || self.marks.iter().any(|marks| marks.manual.is_some());
        let table = self.marks_table(words!(lang, check::person_mark));
        vec![table, total(lang, &self.score(), &self.out_of(), is_open)]
    }

    /// `by_hand` labels a part that the marker does not judge.
    fn marks_table(&self, by_hand: &str) -> Block {
        let lang = self.problem.lang;
        let mut table = Table::new([
            words!(lang, check::step),
            words!(lang, check::marks),
            words!(lang, check::out_of),
        ]);
        for (index, marks) in self.marks.iter().enumerate() {
            let label = |step: &str| {
                Text::join(part_title(self.problem, index).into_iter().chain([step.into()]), " ")
            };
            for step in &marks.steps {
                table.push([
                    label(step.unit.name(&self.problem.parts[index], lang)),
                    Self::mark(&step.score).into(),
                    Self::mark(&step.out_of).into(),
                ]);
            }
            if let Some(manual) = &marks.manual {
                table.push([label(by_hand), "?".into(), Self::mark(manual).into()]);
            }
        }
        Block::Table(table)
    }
}

impl Verdict {
    pub fn label(self, lang: Lang) -> (&'static str, Tone) {
        match self {
            Self::Correct => (words!(lang, check::correct), Tone::Good),
            Self::Mislabelled => (words!(lang, check::mislabelled), Tone::Middling),
            Self::FollowThrough => (words!(lang, check::follow_through), Tone::Middling),
            Self::Unread => (words!(lang, check::unread), Tone::Unknown),
            Self::Wrong => (words!(lang, check::wrong), Tone::Bad),
        }
    }
}

pub fn total(lang: Lang, score: &Rational, out_of: &Rational, is_open: bool) -> Block {
    let (score, out_of) = (Report::mark(score), Report::mark(out_of));
    Block::Answer(match is_open {
        true => say!(lang, check::far_person_must_look, score, out_of),
        false => say!(lang, check::total_score_of_out, score, out_of),
    })
}

/// The total in a practice box, where no one but the student will look at an unread line.
pub fn standing(lang: Lang, score: &Rational, out_of: &Rational, has_unread: bool) -> Block {
    if !has_unread {
        return total(lang, score, out_of, false);
    }
    Block::Answer(say!(
        lang,
        check::far_rewrite_each_unread,
        score = Report::mark(score),
        out_of = Report::mark(out_of)
    ))
}

pub fn title(problem: &Problem, what: Text) -> Text {
    Text::join(
        problem.title.iter().map(Text::from).chain([what]),
        words!(problem.lang, language::colon),
    )
}

pub fn part_title(problem: &Problem, index: usize) -> Option<Text> {
    let name = problem.parts[index].name.clone().unwrap_or_else(|| (index + 1).to_string());
    (problem.parts.len() > 1).then(|| say!(problem.lang, check::part_name, name))
}

pub fn no_working(lang: Lang) -> Block {
    Block::Note(say!(lang, check::no_working_found_write))
}

/// Either class earns the marks of a tie, so a writer who names one may not have seen it.
pub fn tie(part: &Part) -> Option<Text> {
    let Decision::Tie(classes) = part.result.as_ref()?.decision() else { return None };
    Some(say!(
        part.lang,
        check::exact_tie_between_full,
        classes =
            Text::list(part.lang, classes.iter().map(|&class| &part.data.class.values[class]))
    ))
}

/// That a claim follows from the writer's own numbers, and what the right ones give.
fn following(part: &Part, claim: &Claim) -> Text {
    let lang = part.lang;
    let truth =
        match (claim.subject, part.result.as_ref().map(|result| result.decision().classes())) {
            (Some(Quantity::Decision), Some(classes @ [_, ..])) => {
                Some(Text::list(lang, classes.iter().map(|&class| &part.data.class.values[class])))
            }
            _ if let Some(answer) = claim.answered(part) => Some(answer.stated(lang)),
            (subject, _) => subject.and_then(|subject| right_chain(part, subject)).map(Text::from),
        };
    let truth = truth.map(|truth| say!(lang, check::right_ones_lead, truth));
    let follows = say!(lang, check::follows_from_own_numbers);
    let is_trivial = claim
        .states
        .iter()
        .any(|&(own, taint)| Some(own) == claim.subject && taint == Taint::Trivial);
    let trivial = is_trivial.then(|| say!(lang, check::nothing_left_to_work_out));
    let pays = claim.is_first_spoilt.then(|| say!(lang, check::earlier_mistake_costs_answer));
    Text::sentences(lang, [follows].into_iter().chain(truth).chain(pays).chain(trivial))
}

/// What a part lacks, and what it was charged.
fn remarks(part: &Part, marks: &PartMarks) -> Vec<Block> {
    let lang = part.lang;
    let absent: Vec<_> = marks.steps.iter().flat_map(|step| &step.absent).collect();
    let names = absent.iter().take(16).map(|&&quantity| match quantity {
        Quantity::Decision => words!(lang, check::decision_beside_score_every).into(),
        _ => Text::from(derive::quantity(part, quantity)),
    });
    let unanswered =
        marks.steps.iter().flat_map(|step| &step.unanswered).take(16).cloned().map(Text::from);
    let names =
        Text::list(lang, names.chain((absent.len() > 16).then(|| "…".into())).chain(unanswered));
    let absent = marks
        .steps
        .iter()
        .any(|step| step.lacking() > 0)
        .then(|| say!(lang, check::not_found, names));
    let charges = marks.charges.iter().map(|(cause, cost)| {
        let what = cause.map_or(words!(lang, check::wrong_name_number), |cause| {
            misconception_name(lang, cause)
        });
        say!(lang, check::charged_once, what, cost = Report::mark(cost))
    });
    absent.into_iter().chain(charges).map(Block::Note).collect()
}

/// The same, or that a person marks it.
fn all_remarks(part: &Part, marks: &PartMarks) -> Vec<Block> {
    match marks.manual {
        Some(_) => {
            vec![Block::Note(say!(part.lang, check::person_marks_part))]
        }
        None => remarks(part, marks),
    }
}

/// The same, or that the student marks it.
fn own_remarks(part: &Part, marks: &PartMarks) -> Vec<Block> {
    match marks.manual {
        Some(_) => vec![Block::Note(say!(part.lang, check::part_not_marked_compare))],
        None => remarks(part, marks),
    }
}
