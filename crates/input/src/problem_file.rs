//! The keys of a problem file.

use bayeswork_core::Rational;
use bayeswork_core::number::{self, MAX_LITERAL, NumberError};
use bayeswork_problem::{
    At, Lang, Marks, Misconception, Place, Query, Result, Settings, Step, names, quoted,
};

use crate::table::Layout;
use crate::toml_value::{Entry, Toml};

/// Keys that say where the table is and how to read it. A part cannot change them.
const DATA_KEYS: &[&str] =
    &["data", "table", "sheet", "encoding", "delimiter", "no-header", "transposed"];
const PART_KEYS: &[&str] = &[
    "title",
    "question",
    "lang",
    "class",
    "count",
    "ignore",
    "missing",
    "values",
    "query",
    "lambda",
    "prior-lambda",
    "loss",
    "ask",
    "heading",
    "manual",
    "answer",
    "marks",
];

#[derive(Default)]
pub struct ProblemFile {
    pub data: Option<Data>,
    pub layout: Layout,
    pub settings: Settings,
    pub parts: Vec<Settings>,
}

pub enum Data {
    File(At<String>),
    /// The text, and the line of the problem file on which it starts.
    Inline(String, u64),
}

impl ProblemFile {
    /// Whether this is sound TOML with no key that marks a problem.
    pub fn is_foreign(text: &str) -> bool {
        let is_ours =
            |entry: &Entry| ["data", "table", "query", "part", "lambda"].contains(&entry.key);
        Toml::parse(text, &Place::default()).is_ok_and(|toml| {
            toml.root().entries().is_ok_and(|entries| !entries.iter().any(is_ours))
        })
    }

    pub fn parse(text: &str, place: &Place) -> Result<Self> {
        let toml = Toml::parse(text, place)?;
        let mut file = Self::default();
        for entry in toml.root().entries()? {
            match entry.key {
                "data" | "table" if file.data.is_some() => {
                    return Err(entry
                        .place()
                        .says("there are both `data` and `table`")
                        .help("keep one of them"));
                }
                "data" => file.data = Some(Data::File(entry.text()?)),
                "table" => file.data = Some(Data::Inline(entry.text()?.value, entry.first_line())),
                "sheet" => file.layout.sheet = Some(entry.text()?),
                "encoding" => file.layout.encoding = Some(entry.text()?),
                "delimiter" => file.layout.delimiter = Some(entry.text()?),
                "no-header" => file.layout.no_header = Some(entry.truth()?),
                "transposed" => file.layout.transposed = entry.truth()?,
                "part" => file.parts = parts(entry)?,
                key if PART_KEYS.contains(&key) => set(&mut file.settings, entry)?,
                _ => return Err(entry.unknown(&[DATA_KEYS, PART_KEYS, &["part"]].concat())),
            }
        }
        Ok(file)
    }
}

fn parts(list: Entry) -> Result<Vec<Settings>> {
    let mut parts: Vec<Settings> = Vec::new();
    for table in list.items() {
        let mut part = Settings::default();
        for entry in table.entries()? {
            match entry.key {
                "name" => part.name = Some(entry.text()?.value),
                key if DATA_KEYS.contains(&key) => {
                    let error = entry.place().says(format!("a part cannot have its own `{key}`"));
                    return Err(error.help("move it above the first [[part]]"));
                }
                _ => set(&mut part, entry)?,
            }
        }
        if let Some(name) = part.name.as_ref().filter(|_| parts.iter().any(|p| p.name == part.name))
        {
            return Err(table
                .place()
                .says(format!("two parts are named {}", quoted(name)))
                .help("rename one"));
        }
        parts.push(part);
    }
    Ok(parts)
}

fn set(settings: &mut Settings, entry: Entry) -> Result<()> {
    match entry.key {
        "title" => settings.title = Some(entry.text()?.value),
        "question" => settings.question = Some(entry.text()?.value),
        "lang" => settings.lang = Some(language(&entry.text()?)?),
        "class" => settings.class = Some(entry.text()?),
        "count" => settings.count = Some(entry.text()?),
        "ignore" => settings.ignore = Some(entry.texts()?),
        "missing" => settings.missing = Some(entry.texts()?.value),
        "lambda" => settings.lambda = Some(non_negative(&entry.text()?)?),
        "prior-lambda" => settings.prior_lambda = Some(non_negative(&entry.text()?)?),
        "ask" => settings.ask = Some(entry.texts()?),
        "heading" => settings.heading = Some(entry.text()?.value),
        "manual" => settings.manual = Some(non_negative(&entry.text()?)?),
        "answer" => settings.answer = Some(entry.text()?.value),
        "marks" => settings.marks = marks(entry)?,
        "query" => settings.query = Some(entry.place().at(query(entry)?)),
        "values" => {
            for column in entry.entries()? {
                if !column.is_array() {
                    return Err(column.expected("a list of values").help(MISPLACED));
                }
                let values =
                    column.texts()?.value.iter().map(|value| names::trim(value).into()).collect();
                settings.values.push((column.name(), values));
            }
        }
        "loss" => {
            let mut losses = Vec::new();
            for truth in entry.entries()? {
                for decided in truth.entries()? {
                    losses.push((truth.name(), decided.name(), non_negative(&decided.text()?)?));
                }
            }
            settings.loss = Some(losses);
        }
        _ => return Err(entry.unknown(&[PART_KEYS, &["name"]].concat())),
    }
    Ok(())
}

fn marks(table: Entry) -> Result<Marks> {
    let mut marks = Marks::default();
    let number = |entry: Entry| non_negative(&entry.text()?);
    for entry in table.entries()? {
        match (entry.key, Step::named(entry.key)) {
            (_, Some(step)) => marks.steps.push((step, number(entry)?)),
            ("follow-through", _) => {
                let share = Some(number(entry)?).filter(|share| *share <= number::whole(1));
                marks.follow_through =
                    Some(share.ok_or_else(|| entry.expected("a share from 0 to 1"))?);
            }
            ("digits", _) => {
                let digits =
                    entry.text()?.value.parse().ok().filter(|digits| (1..=15).contains(digits));
                marks.digits =
                    Some(digits.ok_or_else(|| entry.expected("a whole number from 1 to 15"))?);
            }
            ("cost", _) => {
                for cost in entry.entries()? {
                    match Misconception::named(cost.key) {
                        Some(misconception) => marks.costs.push((misconception, number(cost)?)),
                        None if cost.key == "mislabelled" => {
                            marks.mislabelled = Some(number(cost)?)
                        }
                        None => {
                            return Err(
                                cost.unknown(&[Misconception::IDS, &["mislabelled"]].concat())
                            );
                        }
                    }
                }
            }
            (key, _) if PART_KEYS.contains(&key) => {
                return Err(entry.unknown(Step::IDS).help(MISPLACED));
            }
            _ => {
                return Err(
                    entry.unknown(&[Step::IDS, &["follow-through", "digits", "cost"]].concat())
                );
            }
        }
    }
    Ok(marks)
}

const MISPLACED: &str =
    "a key under a [table] line belongs to that table; settings go above the first one";

fn query(entry: Entry) -> Result<Query> {
    Ok(if entry.is_table() {
        let pairs = entry.entries()?.into_iter().map(|pair| Ok((pair.name(), pair.text()?.value)));
        Query::Named(pairs.collect::<Result<_>>()?)
    } else if entry.is_array() {
        Query::Listed(entry.texts()?.value)
    } else {
        Query::Typed(entry.text()?.value)
    })
}

pub fn language(text: &At<String>) -> Result<Lang> {
    match text.value.to_lowercase().split(['-', '_']).next() {
        Some("en") => Ok(Lang::En),
        Some("zh") => Ok(Lang::Zh),
        _ => Err(text
            .place
            .says(format!("{} is not a language of Bayeswork", quoted(&text.value)))
            .help("choose `en` or `zh`")),
    }
}

pub fn non_negative(text: &At<String>) -> Result<Rational> {
    let error = |problem: &str| text.place.says(format!("{} {problem}", quoted(&text.value)));
    match number::parse(&names::fold(&text.value)) {
        Ok(value) if value >= Rational::default() => Ok(value),
        Ok(_) => Err(error("is negative").help("give a number from 0 up")),
        Err(NumberError::Malformed) => {
            Err(error("is not a number").help("write it as 1, 0.5 or \"1/3\""))
        }
        Err(NumberError::TooLong) => Err(error(&format!(
            "passes the limit of {MAX_LITERAL} for a number's digits and exponent"
        ))),
    }
}
