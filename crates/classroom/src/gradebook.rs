//! The sheet of marks that Moodle or Canvas exports, and takes back.

use bayeswork_core::{Rational, number};
use bayeswork_input::Sheet;
use bayeswork_problem::names::{self, fold, trim};
use bayeswork_problem::{Result, quoted};

use crate::roster::Person;

/// Moodle heads its columns in the teacher's language.
const GRADE: [&str; 9] =
    ["Grade", "成绩", "评分", "成績", "Bewertung", "Note", "Calificación", "Nota", "Valutazione"];
const NAME: [&str; 7] =
    ["Full name", "Name", "全名", "姓名", "Vollständiger Name", "Nom complet", "Nombre completo"];
const ID_NUMBER: [&str; 4] = ["ID number", "学号", "學號", "ID-Nummer"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Platform {
    Moodle,
    Canvas,
}

pub struct Gradebook {
    sheet: Sheet,
    platform: Platform,
    header: usize,
    /// Each with the index of their row.
    pub people: Vec<(usize, Person)>,
}

/// The number in `Participant 4821`, in any language.
fn participant(cell: &str) -> Option<&str> {
    let word = trim(cell).trim_end_matches(|c: char| c.is_ascii_digit());
    let is_word =
        trim(word).chars().count() > 2 && word.chars().all(|c| !c.is_ascii_digit() && c != '@');
    Some(&trim(cell)[word.len()..]).filter(|number| !number.is_empty() && is_word)
}

impl Gradebook {
    /// `None` if the sheet is neither platform's.
    pub fn recognise(sheet: Sheet) -> Option<Self> {
        let rows = &sheet.rows;
        let is_canvas = |cells: &[String]| {
            matches!(&*fold(&cells[0]), "student" | "lastname")
                && names::find(cells, "ID").is_some()
                && names::find(cells, "Section").is_some()
        };
        let is_moodle = |at: usize| {
            let cells = &rows[at].1;
            let is_named = fold(&cells[0]) == "identifier"
                || cells.len() > 5 && participant(&cells[0]).is_none() && !cells[1].is_empty();
            let mut below = rows[at + 1..]
                .iter()
                .filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()))
                .peekable();
            is_named
                && below.peek().is_some()
                && below.all(|(_, cells)| participant(&cells[0]).is_some())
        };
        let (header, platform) = (0..rows.len().min(10)).find_map(|at| {
            is_canvas(&rows[at].1)
                .then_some((at, Platform::Canvas))
                .or_else(|| is_moodle(at).then_some((at, Platform::Moodle)))
        })?;
        let mut book = Self { sheet, platform, header, people: Vec::new() };
        book.people = (header + 1..book.sheet.rows.len())
            .filter_map(|row| Some((row, book.person(row)?)))
            .collect();
        Some(book)
    }

    fn header(&self) -> &[String] {
        &self.sheet.rows[self.header].1
    }

    fn column(&self, heads: &[&str]) -> Option<usize> {
        heads.iter().find_map(|head| names::find(self.header(), head))
    }

    fn cell(&self, row: usize, column: Option<usize>) -> Option<&str> {
        Some(trim(self.sheet.rows[row].1.get(column?)?)).filter(|cell| !cell.is_empty())
    }

    fn person(&self, row: usize) -> Option<Person> {
        let cell = |heads: &[&str]| self.cell(row, self.column(heads));
        let (number, name, aliases) = match self.platform {
            Platform::Canvas => {
                let name = [self.cell(row, Some(0)), cell(&["FirstName"])]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(", ");
                let id = cell(&["ID"])?;
                (id, name, vec![Some(id), cell(&["SIS User ID"]), cell(&["SIS Login ID"])])
            }
            Platform::Moodle => {
                let cells = self.sheet.rows[row].1.iter().take(8).map(|cell| trim(cell));
                let email =
                    cells.into_iter().find(|cell| cell.contains('@') && !cell.contains(' '));
                let name =
                    cell(&NAME).or_else(|| self.cell(row, Some(1)).filter(|_| email.is_some()));
                // The participant's number changes with each assignment, so it comes last.
                let number = participant(self.cell(row, Some(0))?)?;
                (
                    number,
                    name.unwrap_or_default().into(),
                    vec![cell(&ID_NUMBER), email, cell(&["Username"]), name, Some(number)],
                )
            }
        };
        let ids: Vec<String> = aliases.into_iter().flatten().map(String::from).collect();
        Some(Person {
            ids,
            name,
            number: number.into(),
            group: cell(&["Group", "小组"]).unwrap_or_default().into(),
            line: self.sheet.rows[row].0,
        })
    }

    /// The column that takes the marks: the one named, or the only one, or the one with the problem's title.
    pub fn mark_column(&self, named: Option<&str>, title: Option<&str>) -> Result<usize> {
        let header = self.header();
        let titles: Vec<_> = header
            .iter()
            .map(|head| {
                head.strip_suffix(')')
                    .and_then(|head| head.rsplit_once(" ("))
                    .filter(|(_, id)| id.parse::<u64>().is_ok())
            })
            .collect();
        let titles: Vec<_> =
            titles.into_iter().map(|split| split.map_or("", |(title, _)| title)).collect();
        let assignments: Vec<_> =
            (0..header.len()).filter(|&column| !titles[column].is_empty()).collect();
        let found = match (named, self.platform, &assignments[..]) {
            (Some(name), ..) => names::find(header, name).or_else(|| names::find(&titles, name)),
            (None, Platform::Moodle, _) => self.column(&GRADE),
            (None, Platform::Canvas, &[only]) => Some(only),
            (None, Platform::Canvas, []) => Some(header.len() - 1)
                .filter(|last| self.column(&["Section"]) == last.checked_sub(1)),
            (None, Platform::Canvas, _) => title.and_then(|title| names::find(&titles, title)),
        };
        let place = self.sheet.place.line(self.sheet.rows[self.header].0);
        let choices: Vec<_> = (0..header.len())
            .filter(|column| assignments.is_empty() || assignments.contains(column))
            .map(|column| &header[column])
            .collect();
        match found {
            _ if self.platform == Platform::Moodle && self.column(&["Scale"]).is_some() => {
                Err(place
                    .says("this assignment is marked on a scale, not in points")
                    .help("set its grade type to points, and download the sheet again"))
            }
            Some(column) => Ok(column),
            None => {
                let error = named
                    .map_or("it is not clear which column takes the marks".into(), |name| {
                        format!("there is no column {}", quoted(name))
                    });
                Err(place
                    .says(error)
                    .help(format!("name one with `--column`, of {}", names::list(&choices))))
            }
        }
    }

    /// The marks that the platform has the assignment out of, as it writes them.
    fn maximum(&self, column: usize) -> Option<&str> {
        match self.platform {
            Platform::Moodle => self
                .cell(self.people.first()?.0, self.column(&["Maximum grade"]).or(Some(column + 1))),
            Platform::Canvas => {
                let mut above = self.header + 1..self.people.first()?.0;
                above
                    .rfind(|&row| self.cell(row, Some(0)).is_some())
                    .and_then(|row| self.cell(row, Some(column)))
            }
        }
    }

    pub fn out_of(&self, column: usize) -> Option<Rational> {
        let maximum = fold(self.maximum(column)?);
        number::parse(&maximum.replace(',', if maximum.contains('.') { "" } else { "." }))
            .ok()
            .filter(|maximum| *maximum > Rational::ZERO)
    }

    /// Sets a mark, or blanks it. A student who is excused stays so.
    pub fn set(&mut self, row: usize, column: usize, mark: Option<String>) {
        let has_commas = self
            .maximum(column)
            .is_some_and(|maximum| maximum.contains(',') && !maximum.contains('.'));
        if self.cell(row, Some(column)).is_none_or(|old| fold(old) != "ex") {
            let cells = &mut self.sheet.rows[row].1;
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] =
                mark.unwrap_or_default().replace('.', if has_commas { "," } else { "." });
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.sheet.bytes()
    }
}
