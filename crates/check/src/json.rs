//! A report for programs.

use bayeswork_derive::internal::quantity;
use bayeswork_notation::{Lines, Span};
use bayeswork_problem::{Part, Quantity};
use bayeswork_render::{Math, shorten};
use serde_json::{Value, json};

use crate::places::Places;
use crate::{Ignored, Reason, Report};

/// The fields that a claim has with or without its verdict.
pub(crate) fn placed(
    part: &Part,
    places: Places,
    span: &Span,
    reading: Option<&Math>,
    reason: Option<Reason>,
) -> Value {
    let reason = reason.map(|reason| (reason.id(), reason.words(part.lang).plain()));
    places.claim(part.name.as_deref(), span, reading.map(Math::plain), reason)
}

pub(crate) fn ignored_json(text: &str, lines: &Lines, ignored: &[Ignored]) -> Value {
    let each = ignored.iter().map(|Ignored { span, why }| {
        json!({
            "line": lines.line(span.start),
            "end_line": lines.last_line(span),
            "text": shorten(&text[span.clone()], 200),
            "why": why.id(),
        })
    });
    each.collect()
}

impl Report<'_> {
    pub fn json(&self) -> Value {
        let claims = self.claims.iter().map(|claim| {
            let part = &self.problem.parts[claim.part];
            let mut json =
                placed(part, self.places(), &claim.span, claim.reading.as_deref(), claim.reason);
            json["verdict"] = claim.verdict.id().into();
            json["expected"] = match (claim.subject, &part.result) {
                _ if let Some((question, answer)) = claim.answer => {
                    part.questions[question].answers[answer].text().into()
                }
                (Some(Quantity::Decision), Some(result)) => {
                    let names: Vec<_> = result
                        .decision()
                        .classes()
                        .iter()
                        .map(|&k| part.data.class.values[k].as_str())
                        .collect();
                    (!names.is_empty()).then(|| names.join(", ")).into()
                }
                (Some(subject), _) if let Some(score) = part.score(subject) => {
                    score.to_string().into()
                }
                _ => claim.expected.as_ref().map(ToString::to_string).into(),
            };
            json["misconceptions"] =
                claim.misconceptions().iter().map(|cause| cause.id()).collect();
            json
        });
        let parts = self.problem.parts.iter().zip(&self.marks).map(|(part, marks)| {
            let steps = marks.steps.iter().map(|step| json!({
                "step": step.unit.id(part),
                "score": step.score.to_string(),
                "out_of": step.out_of.to_string(),
                "absent": step.absent.iter().map(|&absent| quantity(part, absent)).chain(step.unanswered.clone()).map(|name| name.plain()).collect::<Vec<_>>(),
            }));
            json!({
                "name": part.name,
                "score": marks.score().to_string(),
                "out_of": marks.out_of().to_string(),
                "manual": marks.manual.is_some(),
                "steps": steps.collect::<Vec<_>>(),
            })
        });
        json!({
            "schema": 1,
            "score": self.score().to_string(),
            "out_of": self.out_of().to_string(),
            "claims": claims.collect::<Vec<_>>(),
            "parts": parts.collect::<Vec<_>>(),
            "ignored": ignored_json(self.text, &self.lines, &self.ignored),
        })
    }
}
