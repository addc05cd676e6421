//! Weka's ARFF, streamed.
//!
//! ```text
//! file      = "@relation" name {"@attribute" name type} "@data" {row}
//! type      = "{" value {"," value} "}" | "numeric" | "real" | "integer" | "string" | "date" …
//! row       = value {"," value} | "{" [index value {"," index value}] "}"
//! ```
//! Keywords have any letter case, `%` starts a comment, and `?` is a missing cell.

use bayeswork_problem::fields::Syntax;
use bayeswork_problem::names::trim;
use bayeswork_problem::{Column, Counting, Diagnostic, Place, Plan, Problem, Result, quoted};

use super::body::wrong_width;
use super::delimited::{each_line, unclosed};
use crate::source::Source;

const COMMAS: Syntax =
    Syntax { separators: &[','], quotes: &['\'', '"'], backslash: true, comments: true };
const SPACES: Syntax = Syntax { separators: &[' ', '\t'], ..COMMAS };

fn is_content(line: &&str) -> bool {
    !line.is_empty() && !line.starts_with('%')
}

fn after<'a>(keyword: &str, line: &'a str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then(|| trim(rest))
}

pub fn is_arff(sample: &str) -> bool {
    let first = sample.lines().map(trim).find(is_content);
    first.is_some_and(|line| after("@relation", line).or(after("@attribute", line)).is_some())
}

pub fn read(
    source: Source,
    first_line: u64,
    plan: Plan,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Problem> {
    let file = source.place.clone();
    let mut columns: Vec<Column> = Vec::new();
    let (mut plan, mut counting) = (Some(plan), None::<Counting>);
    // A list of values may run over several lines.
    let mut open = String::new();
    each_line(source, first_line, |text, line| {
        let Some(text) = Some(trim(text)).filter(is_content) else { return Ok(()) };
        let place = || file.line(line);
        if let Some(counting) = &mut counting {
            let cells = row(text, &columns, &place)?;
            return counting.push(&cells.iter().collect(), line);
        }
        if !open.is_empty() && !text.starts_with('@')
            || after("@attribute", text).is_some() && open.is_empty()
        {
            open += after("@attribute", text).unwrap_or(text);
            if !open.contains('{') || text.contains('}') {
                let column = attribute(&std::mem::take(&mut open), &place())?;
                if columns.iter().any(|other| other.name == column.name) {
                    return Err(place()
                        .says(format!("two attributes are named {}", quoted(&column.name)))
                        .help("rename one"));
                }
                columns.push(column);
            }
        } else if !open.is_empty() {
            return Err(place()
                .says("the list of values above this line is not closed")
                .help("end it with }"));
        } else if let Some(plan) =
            plan.take_if(|_| after("@data", text).is_some() && !columns.is_empty())
        {
            counting = Some(Counting::start(plan, &columns, &file)?);
        } else if after("@relation", text).is_none() {
            return Err(place().says(format!("{} is out of place", quoted(text))).help(ORDER));
        }
        Ok(())
    })?;
    counting.ok_or_else(|| file.says("there is no @data line").help(ORDER))?.finish(warnings)
}

const ORDER: &str =
    "an ARFF file has @relation, then an @attribute line for each column, then @data and the rows";

fn attribute(text: &str, place: &Place) -> Result<Column> {
    // A quoted name may itself hold a brace.
    let name_end =
        text.strip_prefix(['\'', '"']).and_then(|rest| rest.find(&text[..1])).unwrap_or(0);
    let brace = text.get(name_end..).and_then(|rest| rest.find('{')).map(|at| at + name_end);
    let words =
        SPACES.split(&text[..brace.unwrap_or(text.len())]).ok_or_else(|| unclosed(place))?;
    let mut column = Column { name: words[0].clone(), ..Column::default() };
    let list = brace.zip(text.rfind('}')).and_then(|(open, close)| text.get(open + 1..close));
    match (list, words.get(1).map(|kind| kind.to_lowercase()).as_deref()) {
        (Some(list), None) => {
            let mut values = COMMAS.split(list).ok_or_else(|| unclosed(place))?;
            let mut seen = std::collections::HashSet::new();
            values.retain(|value| !value.is_empty() && seen.insert(value.clone()));
            column.declared = Some(values);
        }
        (_, Some("numeric" | "real" | "integer")) => column.numeric = true,
        (_, Some("string" | "date")) => {}
        _ => {
            let error = place
                .says(format!("attribute {} has no type that can be read", quoted(&column.name)));
            return Err(
                error.help("give {a, b}, numeric or string, and quote a name that has spaces")
            );
        }
    }
    Ok(column)
}

fn row(text: &str, columns: &[Column], place: &impl Fn() -> Place) -> Result<Vec<String>> {
    let split = |syntax: Syntax, text| syntax.split(text).ok_or_else(|| unclosed(&place()));
    let Some(sparse) = text.strip_prefix('{') else {
        let mut cells = split(if text.contains(',') { COMMAS } else { SPACES }, text)?;
        if cells.len() == columns.len() + 1 && cells.last().is_some_and(String::is_empty) {
            cells.pop();
        }
        if cells.len() != columns.len() {
            return Err(wrong_width(&place(), cells.len(), columns.len()));
        }
        return Ok(cells.into_iter().map(known).collect());
    };
    let malformed = || {
        place()
            .says("this sparse row cannot be read")
            .help("write {INDEX VALUE, …}, counting attributes from 0, with no weight")
    };
    // What a sparse row leaves out is 0: for a nominal attribute, its first value.
    let zero =
        |column: &Column| column.declared.iter().flatten().next().cloned().unwrap_or("0".into());
    let mut cells: Vec<_> = columns.iter().map(zero).collect();
    let inner =
        sparse.strip_suffix('}').filter(|inner| !inner.contains('{')).ok_or_else(malformed)?;
    let words = split(Syntax { separators: &[',', ' ', '\t'], ..COMMAS }, inner)?;
    for pair in words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().chunks(2) {
        let cell = pair[0].parse().ok().and_then(|index: usize| cells.get_mut(index));
        *cell.ok_or_else(malformed)? = known(pair.get(1).ok_or_else(malformed)?.clone());
    }
    Ok(cells)
}

/// `?` is missing in ARFF, whatever `missing` says.
fn known(cell: String) -> String {
    if cell == "?" { String::new() } else { cell }
}
