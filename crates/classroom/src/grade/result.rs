//! One student's marks: the marker's, then a person's over them.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bayeswork_check::{PartMarks, Report, Verdict, check};
use bayeswork_core::Rational;
use bayeswork_problem::{Misconception, Problem};
use bayeswork_render::{Block, shorten};

use super::class::{Class, Student};
use super::likeness::Likeness;
use super::overrides::{NO_SUBMISSION, Override, Scope};

#[derive(Clone)]
pub struct Graded {
    pub student: String,
    /// The marker's marks for each part; none if no working could be read.
    pub parts: Option<Vec<PartMarks>>,
    pub flags: Vec<Flag>,
    pub overrides: Vec<Override>,
    pub misconceptions: BTreeSet<Misconception>,
    /// That its numbers fit another variant, for the teacher alone.
    pub fit: Option<String>,
}

/// Something that a person must look at.
#[derive(Clone)]
pub struct Flag {
    pub scope: Scope,
    pub reason: String,
    pub line: Option<usize>,
    pub text: String,
    pub at_stake: Rational,
}

impl Flag {
    fn whole(reason: &str, text: String, at_stake: Rational) -> Self {
        Self { scope: Scope::Whole, reason: reason.into(), line: None, text, at_stake }
    }
}

impl Graded {
    /// The result, and the verdicts for its feedback page.
    pub fn new(
        class: &Class,
        student: &Student,
        rows: &[Override],
        likeness: &Likeness,
    ) -> (Self, Vec<Block>) {
        let overrides = rows.iter().filter(|row| {
            row.student == student.label && (row.mark.is_some() || !row.comment.is_empty())
        });
        let mut graded = Self {
            student: student.label.clone(),
            parts: None,
            flags: Vec::new(),
            overrides: overrides.cloned().collect(),
            misconceptions: BTreeSet::new(),
            fit: None,
        };
        let out_of = Scope::Whole.out_of(&class.problems[0]);
        let (Some(problem), Some(submission)) =
            (student.problem.map(|index| &class.problems[index]), student.submission)
        else {
            let reason = if student.submission.is_none() {
                NO_SUBMISSION
            } else {
                "no variant is this student's"
            };
            graded.flags.push(Flag::whole(reason, String::new(), out_of));
            return (graded, Vec::new());
        };
        let ((text, flavour), scripts) = (submission.text(), submission.scripts().count());
        // Whatever one script does to the marker, the rest of the class is still marked.
        let checked = catch_unwind(AssertUnwindSafe(|| {
            let report = check(problem, &text, flavour);
            (likeness.better_fit(&report, flavour), report)
        }));
        let (fit, report) = checked.ok().filter(|(_, report)| !report.claims.is_empty()).unzip();
        let at_stake = &out_of - report.as_ref().map(Report::score).unwrap_or_default();
        graded.fit = fit.flatten().map(|(variant, [fit, own, all])| {
            format!(
                "{fit} of its {all} numbers fit the variant of {}; {own} fit its own",
                class.people[variant].id()
            )
        });
        graded.flags.extend(
            graded.fit.as_ref().map(|fit| Flag::whole(fit, String::new(), at_stake.clone())),
        );
        let mut flag =
            |reason: &str, text| graded.flags.push(Flag::whole(reason, text, at_stake.clone()));
        for (name, script) in &submission.files {
            match script {
                Err(reason) => flag(reason, name.clone()),
                Ok(script) if script.has_pictures && at_stake != Rational::ZERO => {
                    flag("it has pictures, which may hold working", name.clone())
                }
                Ok(_) => {}
            }
        }
        let names = || {
            submission.files.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ")
        };
        if report.is_none() && scripts > 0 {
            flag("no working was found", names());
        } else if scripts > 1 && at_stake != Rational::ZERO {
            flag("several files were marked as one, and may be drafts of each other", names());
        }
        let Some(report) = report else { return (graded, Vec::new()) };
        graded.take(problem, &report);
        (graded, report.verdicts())
    }

    fn take(&mut self, problem: &Problem, report: &Report) {
        let scope = |part| if problem.parts.len() == 1 { Scope::Whole } else { Scope::Part(part) };
        for claim in report.claims.iter().filter(|claim| claim.verdict == Verdict::Unread).take(100)
        {
            let marks = &report.marks[claim.part];
            self.flags.push(Flag {
                scope: scope(claim.part),
                reason: "unread".into(),
                line: Some(report.lines.line(claim.span.start)),
                text: shorten(&report.source(claim).replace('\n', " "), 300).into(),
                at_stake: marks.out_of() - marks.score(),
            });
        }
        let manual = report
            .marks
            .iter()
            .enumerate()
            .filter_map(|(part, marks)| Some((part, marks.manual.clone()?)));
        self.flags.extend(manual.map(|(part, at_stake)| Flag {
            scope: scope(part),
            reason: "a person marks this part".into(),
            line: None,
            text: String::new(),
            at_stake,
        }));
        self.misconceptions =
            report.claims.iter().flat_map(|claim| claim.leading_causes()).collect();
        self.parts = Some(report.marks.clone());
    }

    /// The latest mark that a person gave for exactly this.
    pub fn given(&self, scope: Scope) -> Option<Rational> {
        self.overrides
            .iter()
            .rev()
            .filter(|row| row.scope == scope)
            .find_map(|row| row.mark.clone())
    }

    /// What is within a scope: the parts of the whole, or the steps of a part.
    fn within(problem: &Problem, scope: Scope) -> Vec<Scope> {
        match scope {
            Scope::Whole => (0..problem.parts.len()).map(Scope::Part).collect(),
            Scope::Part(part) => problem.parts[part]
                .required()
                .iter()
                .map(|required| Scope::Step(part, required.step))
                .collect(),
            Scope::Step(..) => Vec::new(),
        }
    }

    /// `None` where neither the marker nor a person has given any mark.
    pub fn score(&self, problem: &Problem, scope: Scope) -> Option<Rational> {
        self.given(scope).or_else(|| match scope {
            Scope::Step(part, step) => Some(
                self.parts.as_ref()?[part]
                    .steps
                    .iter()
                    .find(|marks| marks.step == step)?
                    .score
                    .clone(),
            ),
            _ => Self::within(problem, scope)
                .into_iter()
                .filter_map(|inner| self.score(problem, inner))
                .reduce(|a, b| a + b),
        })
    }

    /// Whether a person has marked this, or everything in it that has marks at stake.
    fn is_settled(&self, problem: &Problem, scope: Scope) -> bool {
        let within = Self::within(problem, scope);
        let is_full = |inner| self.score(problem, inner) == Some(inner.out_of(problem));
        self.given(scope).is_some()
            || within.iter().any(|&inner| self.is_settled(problem, inner))
                && within.iter().all(|&inner| is_full(inner) || self.is_settled(problem, inner))
    }

    /// Drops the flags that a person's marks have dealt with.
    pub fn settle(&mut self, problem: &Problem) {
        let open = self.flags.iter().filter(|flag| {
            self.given(Scope::Whole).is_none() && !self.is_settled(problem, flag.scope)
        });
        self.flags = open.cloned().collect();
    }

    pub fn needs_review(&self) -> bool {
        !self.flags.is_empty()
    }
}
