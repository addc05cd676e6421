//! The mark scheme: what each step is worth, and what a misconception costs.

use bayeswork_core::Rational;
use bayeswork_core::number::whole;
use bayeswork_messages::words;

use crate::question::same_text;
use crate::{At, Lang, Part, Quantity, Question};

macro_rules! named {
    ($(#[$doc:meta])* $kind:ident { $($variant:ident = $id:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $kind { $($variant),* }

        impl $kind {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            pub const IDS: &[&str] = &[$($id),*];

            pub fn id(self) -> &'static str {
                Self::IDS[self as usize]
            }

            pub fn named(id: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|item| item.id() == id)
            }
        }
    };
}

named! {
    /// What marks are given for.
    Step {
        Priors = "priors",
        Conditionals = "conditionals",
        Scores = "scores",
        Decision = "decision",
        Posteriors = "posteriors",
    }
}

named! {
    /// A wrong rule that students follow.
    Misconception {
        NoSmoothing = "no-smoothing",
        UnwantedSmoothing = "unwanted-smoothing",
        PriorSmoothing = "prior-smoothing",
        SmoothingDenominator = "smoothing-denominator",
        JointForConditional = "joint-for-conditional",
        ReversedConditional = "reversed-conditional",
        OtherClass = "other-class",
        VarianceConvention = "variance-convention",
        DeviationForVariance = "deviation-for-variance",
        TokensForDocuments = "tokens-for-documents",
        DocumentsForTokens = "documents-for-tokens",
        AbsentWordsOmitted = "absent-words-omitted",
        UnknownWordKept = "unknown-word-kept",
        PriorOmitted = "prior-omitted",
        FactorOmitted = "factor-omitted",
        SumForProduct = "sum-for-product",
        EvidenceFromMarginals = "evidence-from-marginals",
        Arithmetic = "arithmetic",
        WrongDecision = "wrong-decision",
        Miscount = "miscount",
        MeanForMode = "mean-for-mode",
        JointForNaive = "joint-for-naive",
        NaiveForJoint = "naive-for-joint",
        SumToOneIgnored = "sum-to-one-ignored",
        ClassesSwapped = "classes-swapped",
        LogBase = "log-base",
        AccuracyForError = "accuracy-for-error",
        TrainingForHeldOut = "training-for-held-out",
        PrecisionForRecall = "precision-for-recall",
        Midpoint = "midpoint",
        MissingCounted = "missing-counted",
        FrequenciesIgnored = "frequencies-ignored",
    }
}

/// `[marks]` as it was typed. Of two entries for the same thing, the later holds.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    pub steps: Vec<(Step, Rational)>,
    /// By their text in `ask`.
    pub answers: Vec<(At<String>, Rational)>,
    pub follow_through: Option<Rational>,
    pub digits: Option<usize>,
    pub costs: Vec<(Misconception, Rational)>,
    pub mislabelled: Option<Rational>,
}

/// A step, with the marks that its quantities share equally.
#[derive(Clone, Debug)]
pub struct Required {
    pub step: Step,
    pub marks: Rational,
    pub quantities: Vec<Quantity>,
}

/// A row of the mark scheme.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Step(Step),
    /// By its place among its part's questions.
    Question(usize),
}

impl Unit {
    pub fn id(self, part: &Part) -> &str {
        match self {
            Self::Step(step) => step.id(),
            Self::Question(at) => &part.questions[at].id,
        }
    }

    pub fn name(self, part: &Part, lang: Lang) -> &str {
        match self {
            Self::Step(step) => step.name(lang),
            Self::Question(at) => &part.questions[at].name,
        }
    }
}

impl Marks {
    pub(crate) fn over(self, beneath: Self) -> Self {
        Self {
            steps: [beneath.steps, self.steps].concat(),
            answers: [beneath.answers, self.answers].concat(),
            follow_through: self.follow_through.or(beneath.follow_through),
            digits: self.digits.or(beneath.digits),
            costs: [beneath.costs, self.costs].concat(),
            mislabelled: self.mislabelled.or(beneath.mislabelled),
        }
    }

    pub fn cost(&self, misconception: Misconception) -> Option<&Rational> {
        self.costs.iter().rfind(|(priced, _)| *priced == misconception).map(|(_, cost)| cost)
    }
}

impl Step {
    pub fn name(self, lang: Lang) -> &'static str {
        match self {
            Self::Priors => words!(lang, problem::priors),
            Self::Conditionals => words!(lang, problem::conditionals),
            Self::Scores => words!(lang, problem::scores),
            Self::Decision => words!(lang, problem::decision),
            Self::Posteriors => words!(lang, problem::posteriors),
        }
    }

    pub fn of(quantity: Quantity) -> Self {
        match quantity {
            Quantity::Prior(_) => Self::Priors,
            Quantity::Conditional { .. } | Quantity::Moment(..) => Self::Conditionals,
            Quantity::Likelihood(_) | Quantity::Score(_) => Self::Scores,
            Quantity::Evidence | Quantity::Posterior(_) => Self::Posteriors,
            Quantity::Risk(_) | Quantity::Decision => Self::Decision,
        }
    }
}

impl Part {
    /// The significant digits that tell its answers apart: a quiz asks for them, and variants differ in them.
    pub fn digits(&self) -> usize {
        self.marks.digits.unwrap_or(0).max(3)
    }

    /// Each question whose own answers earn marks, with its place and those marks.
    pub fn answered(&self) -> impl Iterator<Item = (usize, &Question, Rational)> {
        let own = self.questions.iter().enumerate();
        own.filter(|(_, question)| self.manual.is_none() && question.required().next().is_some())
            .map(|(at, question)| {
                let mut prices = self.marks.answers.iter();
                let price = prices.rfind(|(text, _)| same_text(&text.value, &question.id));
                (at, question, price.map_or_else(|| whole(1), |(_, marks)| marks.clone()))
            })
            .filter(|(.., marks)| !marks.is_zero())
    }

    /// The steps and then the questions, each with its marks.
    pub fn units(&self) -> Vec<(Unit, Rational)> {
        let steps = self.required().into_iter().map(|own| (Unit::Step(own.step), own.marks));
        steps.chain(self.answered().map(|(at, _, marks)| (Unit::Question(at), marks))).collect()
    }

    pub fn out_of(&self) -> Rational {
        self.units().into_iter().map(|(_, marks)| marks).chain(self.manual.clone()).sum()
    }

    /// The steps that a student must give. A part that a person judges requires nothing of the marker.
    pub fn required(&self) -> Vec<Required> {
        let steps = Step::ALL.iter().filter(|_| self.manual.is_none()).map(|&step| {
            let mut quantities = match &self.ask {
                Some(ask) => {
                    ask.iter().copied().filter(|&quantity| Step::of(quantity) == step).collect()
                }
                None => self.step(step.id()).unwrap_or_default(),
            };
            quantities.retain(|&q| {
                if q == Quantity::Decision {
                    self.result.is_some()
                } else {
                    self.estimate(q).map_or_else(|| self.score(q).is_some(), |own| own.is_defined())
                }
            });
            let usual = match step {
                Step::Priors => 2,
                Step::Conditionals => 4,
                Step::Scores => 3,
                Step::Decision => 1,
                // Worth nothing unless the teacher asks for them.
                Step::Posteriors => 2 * u8::from(self.ask.is_some()),
            };
            let given = self.marks.steps.iter().rfind(|(priced, _)| *priced == step);
            Required {
                step,
                marks: given.map_or_else(|| whole(usual), |(_, marks)| marks.clone()),
                quantities,
            }
        });
        steps
            .filter(|required| required.marks != whole(0) && !required.quantities.is_empty())
            .collect()
    }
}
