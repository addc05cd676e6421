//! A claim, and the verdict on it.

use std::sync::Arc;

use bayeswork_core::Rational;
use bayeswork_notation::Span;
use bayeswork_problem::question::Answer;
use bayeswork_problem::{Misconception, Part, Quantity};
use bayeswork_render::Math;

use crate::known::{Known, Taint};
use crate::outcome::Reason;

/// In order of gravity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Correct,
    /// The right number under the wrong name.
    Mislabelled,
    /// Right, given the writer's own earlier wrong values.
    FollowThrough,
    /// It looks like working, but has no sure reading.
    Unread,
    /// Where a mistake enters.
    Wrong,
}

impl Verdict {
    pub fn id(self) -> &'static str {
        ["correct", "mislabelled", "follow-through", "unread", "wrong"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub part: usize,
    pub span: Span,
    pub verdict: Verdict,
    /// Why it is unread, if it is.
    pub reason: Option<Reason>,
    /// The question that it answers, and which of its answers it gives.
    pub answer: Option<(usize, usize)>,
    /// Whether that answer pays for an earlier mistake, which had no marks of its own to lose.
    pub(crate) is_first_spoilt: bool,
    /// What it is about, if that is a step of the algorithm.
    pub(crate) subject: Option<Quantity>,
    /// The true value of that.
    pub(crate) expected: Option<Rational>,
    /// What the writer called it, if that is another thing.
    pub(crate) called: Option<Quantity>,
    pub(crate) faults: Vec<Fault>,
    /// Every quantity that it states, factors included.
    pub(crate) states: Vec<(Quantity, Taint)>,
    /// How it was understood, if it was.
    pub(crate) reading: Option<Arc<Math>>,
    /// Whether it is only arithmetic, of no quantity that we know.
    pub(crate) is_nameless: bool,
    /// The numbers within it that were not taken for any quantity.
    pub(crate) spare: Vec<(Span, Known)>,
    /// Its place among its part's statements, if it is a formula's.
    pub(crate) statement: Option<usize>,
    /// The base, if it was written in logarithms.
    pub(crate) base: Option<crate::read::Base>,
}

#[derive(Clone, Debug)]
pub struct Fault {
    /// The quantity that loses its marks.
    pub quantity: Option<Quantity>,
    pub span: Span,
    pub kind: FaultKind,
    pub causes: Vec<Misconception>,
}

#[derive(Clone, Debug)]
pub enum FaultKind {
    /// The value is not the quantity's.
    Value,
    /// It does not follow from the link before it, which has this value.
    Link(Rational),
    /// A product lacks these factors.
    Lacks(Vec<Quantity>),
    /// It has fewer significant digits than this.
    Digits(usize),
    Comparison,
    /// The writer's own numbers favour these classes.
    Decision(Vec<usize>),
}

impl Claim {
    pub(crate) fn new(span: Span, verdict: Verdict, reading: impl Into<Arc<Math>>) -> Self {
        Self {
            verdict,
            reason: None,
            reading: Some(reading.into()),
            ..Self::unread(span, Reason::Broken)
        }
    }

    pub(crate) fn unread(span: Span, reason: Reason) -> Self {
        Self {
            part: 0,
            span,
            verdict: Verdict::Unread,
            reason: Some(reason),
            answer: None,
            is_first_spoilt: false,
            subject: None,
            expected: None,
            called: None,
            faults: Vec::new(),
            states: Vec::new(),
            reading: None,
            is_nameless: false,
            spare: Vec::new(),
            statement: None,
            base: None,
        }
    }

    pub(crate) fn answered<'a>(&self, part: &'a Part) -> Option<&'a Answer> {
        self.answer.map(|(question, answer)| &part.questions[question].answers[answer])
    }

    /// Our reading of it, as plain text.
    pub fn as_read(&self) -> Option<String> {
        self.reading.as_deref().map(Math::plain)
    }

    /// The likely causes, the likeliest first.
    pub fn misconceptions(&self) -> Vec<Misconception> {
        let mut all = Vec::new();
        for cause in self.faults.iter().flat_map(|fault| &fault.causes) {
            if !all.contains(cause) {
                all.push(*cause);
            }
        }
        all
    }

    /// The likeliest cause of each fault.
    pub fn leading_causes(&self) -> impl Iterator<Item = Misconception> {
        self.faults.iter().filter_map(|fault| fault.causes.first().copied())
    }
}

impl Fault {
    pub fn new(
        quantity: Option<Quantity>,
        span: &Span,
        kind: FaultKind,
        causes: Vec<Misconception>,
    ) -> Self {
        Self { quantity, span: span.clone(), kind, causes }
    }
}
