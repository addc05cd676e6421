//! A person's marks: rows of `student`, `part`, `step`, `mark` and `comment`.

use std::path::Path;

use bayeswork_core::{Rational, number};
use bayeswork_input::records;
use bayeswork_input::source::Source;
use bayeswork_problem::names::{self, fold};
use bayeswork_problem::{Diagnostic, Lang, Part, Place, Problem, Result, Step, quoted};

use super::class::Student;
use crate::files::unguarded;

pub const NO_SUBMISSION: &str = "no submission";
pub const COLUMNS: [&str; 5] = ["student", "part", "step", "mark", "comment"];

/// What a mark is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Whole,
    Part(usize),
    Step(usize, Step),
}

#[derive(Clone, Debug)]
pub struct Override {
    pub student: String,
    pub scope: Scope,
    pub mark: Option<Rational>,
    pub comment: String,
    /// Whether it stands in a review file that stays in the output folder.
    pub kept: bool,
}

pub fn part_name(problem: &Problem, index: usize) -> String {
    problem.parts[index].name.clone().unwrap_or_else(|| {
        if problem.parts.len() > 1 { (index + 1).to_string() } else { String::new() }
    })
}

impl Scope {
    /// The marks that it is out of.
    pub fn out_of(self, problem: &Problem) -> Rational {
        let total = |part: &Part| {
            part.required()
                .into_iter()
                .map(|required| required.marks)
                .chain(part.manual.clone())
                .sum::<Rational>()
        };
        match self {
            Self::Whole => problem.parts.iter().map(total).sum(),
            Self::Part(part) => total(&problem.parts[part]),
            Self::Step(part, step) => problem.parts[part]
                .required()
                .into_iter()
                .filter(|required| required.step == step)
                .map(|required| required.marks)
                .sum(),
        }
    }

    /// Its cells under `part` and `step`.
    pub fn cells(self, problem: &Problem) -> [String; 2] {
        match self {
            Self::Whole => Default::default(),
            Self::Part(part) => [part_name(problem, part), String::new()],
            Self::Step(part, step) => [part_name(problem, part), step.id().into()],
        }
    }

    fn named(problem: &Problem, part: &str, step: &str, place: &Place) -> Result<Self> {
        let parts: Vec<_> =
            (0..problem.parts.len()).map(|index| part_name(problem, index)).collect();
        let index = match (part, step) {
            ("", "") => return Ok(Self::Whole),
            ("", _) if parts.len() == 1 => 0,
            _ => names::find(&parts, part.trim_matches(['(', ')']))
                .or_else(|| names::find(&parts, part))
                .ok_or_else(|| {
                    place
                        .says(format!("the problem has no part {}", quoted(part)))
                        .help(names::suggest(&parts, part))
                })?,
        };
        let steps: Vec<_> =
            problem.parts[index].required().iter().map(|required| required.step.id()).collect();
        match names::find(&steps, step).and_then(|found| Step::named(steps[found])) {
            Some(step) => Ok(Self::Step(index, step)),
            None if step.is_empty() || fold(step) == "manual" && steps.is_empty() => {
                Ok(if parts.len() == 1 { Self::Whole } else { Self::Part(index) })
            }
            None => Err(place
                .says(format!("no marks are given for a step {}", quoted(step)))
                .help(names::suggest(&steps, step))),
        }
    }
}

/// With `warnings`, a student who is not among the submissions is no error: the row is an old one.
pub fn read(
    file: &Path,
    problem: &Problem,
    students: &[Student],
    kept: bool,
    mut warnings: Option<&mut Vec<Diagnostic>>,
) -> Result<Vec<Override>> {
    let source = Source::open(file)?;
    let place = source.place.clone();
    let mut records = records(source, Lang::Zh)?.into_iter();
    let columns = records.find_map(|(_, cells)| {
        Some((COLUMNS.map(|name| names::find(&cells, name)), names::find(&cells, "reason")))
            .filter(|(found, _)| found[0].is_some() && found[3].is_some())
    });
    let (columns, reason) = columns.ok_or_else(|| {
        place
            .says("there is no header with `student` and `mark`")
            .help(format!("the columns are {}, as in review.csv", COLUMNS.join(", ")))
    })?;
    let labels: Vec<_> = students.iter().map(|student| student.label.as_str()).collect();
    let by_alias = |name: &str| {
        let mut found = (0..students.len()).filter(|&at| {
            !name.is_empty() && students[at].aliases.iter().any(|alias| fold(alias) == fold(name))
        });
        found.next().filter(|_| found.next().is_none())
    };
    let mut rows: Vec<Override> = Vec::new();
    for (line, cells) in records {
        let place = place.line(line);
        let cell = |column: Option<usize>| {
            column.and_then(|column| cells.get(column)).map_or("", |cell| unguarded(cell))
        };
        let [student, part, step, mark, comment] = columns.map(cell);
        let is_blank = mark.is_empty() && comment.is_empty();
        let student =
            match (names::find(&labels, student).or_else(|| by_alias(student)), &mut warnings) {
                (Some(found), _) => labels[found],
                _ if is_blank => continue,
                (None, Some(warnings)) => {
                    warnings.push(place.says(format!(
                        "{} has no submission; this row is kept, but not used",
                        quoted(student)
                    )));
                    student
                }
                (None, None) => {
                    return Err(place
                        .says(format!("{} has no submission", quoted(student)))
                        .help(names::suggest(&labels, student)));
                }
            };
        if cell(reason) == NO_SUBMISSION
            && students.iter().any(|known| known.label == student && known.submission.is_some())
        {
            let warning = place
                .says(format!("{} has now submitted, so this row is not used", quoted(student)));
            warnings.iter_mut().filter(|_| !is_blank).for_each(|warnings| {
                warnings.push(warning.clone().help("to keep the mark, clear the row's `reason`"))
            });
            continue;
        }
        let scope = Scope::named(problem, part, step, &place)?;
        let mark = (!mark.is_empty())
            .then(|| parse_mark(mark, &scope.out_of(problem), &place))
            .transpose()?;
        if mark.is_some()
            && rows.iter().any(|row| {
                row.student == student
                    && row.scope == scope
                    && row.mark.is_some()
                    && row.mark != mark
            })
        {
            return Err(place
                .says(format!(
                    "an earlier row gives {} another mark for the same thing",
                    quoted(student)
                ))
                .help("keep one; a row sets the mark of its whole part or step"));
        }
        rows.push(Override { student: student.into(), scope, mark, comment: comment.into(), kept });
    }
    Ok(rows)
}

fn parse_mark(text: &str, out_of: &Rational, place: &Place) -> Result<Rational> {
    // `7/10` is more likely seven marks than seven tenths of one.
    let folded = fold(text).replace(',', ".");
    let is_out_of = folded
        .split_once('/')
        .is_some_and(|(_, below)| number::parse(below).as_ref() == Ok(out_of));
    let mark = number::parse(&folded)
        .ok()
        .filter(|mark| !is_out_of && *mark >= Rational::ZERO && mark <= out_of);
    mark.ok_or_else(|| {
        place
            .says(format!("{} is not a mark from 0 to {}", quoted(text), number::plain(out_of)))
            .help("write one number, such as 7.5")
    })
}
