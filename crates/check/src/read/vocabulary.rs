//! The names that a writer may use for the table's classes, features and values.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use bayeswork_core::number::plain;
use bayeswork_problem::names::narrow;
use bayeswork_problem::{ABSENT, Kind, PRESENT, Part, Variable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    Class(usize),
    /// A feature and its value.
    Value(usize, usize),
    /// A feature alone, which stands for the query's value.
    Feature(usize),
    /// The whole of x.
    Instance,
    /// A word of the query's document that the vocabulary lacks.
    Unknown,
    /// A letter of a general formula, such as c_k.
    General,
}

/// The class column, or a feature.
pub(super) type Column = Option<usize>;

#[rustfmt::skip]
pub(super) const CLASS_NAMES: &[&str] = &["y", "c", "class", "label", "target", "yˆ", "ŷ", "y×", "ynb", "ymap", "cmap", "vnb", "类", "类别", "分类", "标签", "类标记"];
pub(super) const YES: [&str; 10] =
    ["present", "yes", "y", "true", "t", "是", "有", "真", "positive", "pos"];
pub(super) const NO: [&str; 10] =
    ["absent", "no", "n", "false", "f", "否", "无", "假", "negative", "neg"];

/// A name without its letter case, spaces and markup, so that `X^{(1)}`, `X_1` and `x1` are one.
pub fn key(text: &str) -> String {
    spelling(text).to_lowercase()
}

pub(super) fn spelling(text: &str) -> String {
    let mut kept = String::new();
    let mut characters = text.chars().map(narrow).peekable();
    while let Some(c) = characters.next() {
        let joins_words = kept.ends_with(char::is_alphabetic)
            && characters.peek().is_some_and(|c| c.is_alphabetic());
        match c {
            '≤' => kept += "<=",
            '≥' => kept += ">=",
            '…' => kept += "...",
            '—' => kept += "--",
            '*' | '·' => kept.push('×'),
            '+' if kept.is_empty() && characters.peek().is_some_and(char::is_ascii_digit) => {}
            '-' if joins_words => {}
            _ if c.is_whitespace() || "_^(){}[]\"'`$\\".contains(c) => {}
            _ => kept.push(c),
        }
    }
    kept
}

#[derive(Clone)]
pub struct Vocabulary<'a> {
    pub part: &'a Part,
    pub(super) values: HashMap<String, Vec<Event>>,
    pub(super) columns: HashMap<String, Vec<Column>>,
    /// The writer's own names.
    pub aliases: HashMap<String, Event>,
    /// Characters in the longest name.
    pub longest: usize,
    /// How many values the features in use have.
    pub(super) labels: usize,
    /// The query's value of each feature.
    query: HashMap<usize, usize>,
    asked: HashSet<(usize, usize)>,
    /// The columns, and the values, that each unknown name resembles. Learning asks again and again.
    pub(super) like_columns: RefCell<HashMap<String, Vec<Column>>>,
    pub(super) like_values: RefCell<HashMap<String, Vec<Event>>>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(part: &'a Part) -> Self {
        let (values, columns, aliases) = (HashMap::new(), HashMap::new(), HashMap::new());
        let query = part
            .given()
            .filter(|&(j, _)| !matches!(part.data.features[j].kind, Kind::Tokens))
            .collect();
        let mut known = Self {
            part,
            values,
            columns,
            aliases,
            longest: 0,
            labels: part
                .features
                .iter()
                .map(|&j| part.data.features[j].variable.values.len())
                .sum(),
            query,
            asked: part.given().collect(),
            like_columns: RefCell::default(),
            like_values: RefCell::default(),
        };
        for column in known.all_columns() {
            let variable = known.variable(column);
            known.columns.entry(key(&variable.name)).or_default().push(column);
            let is_word = column.is_some_and(|feature| part.data.features[feature].is_word());
            let labels =
                if is_word { std::slice::from_ref(&variable.name) } else { &variable.values };
            for (value, label) in (PRESENT..).zip(labels) {
                // 0.460 is also written 0.46, and 66 as 66.0.
                let number = column
                    .and_then(|feature| part.measurement(feature, value))
                    .map(|number| plain(&number));
                let padded = number.iter().flat_map(|number| {
                    ["", "0", "00"].map(|zeros| {
                        format!(
                            "{number}{}{zeros}",
                            if number.contains('.') || zeros.is_empty() { "" } else { "." }
                        )
                    })
                });
                for name in padded.chain([key(label)]).collect::<HashSet<_>>() {
                    known.values.entry(name).or_default().push(event(column, value));
                }
            }
        }
        for (signs, names) in
            [(["+", "1"], ["positive", "pos", "正类"]), (["-", "-1"], ["negative", "neg", "负类"])]
        {
            let classes = &part.data.class.values;
            let class =
                classes.iter().position(|class| signs.contains(&&*key(class))).filter(|_| {
                    classes.len() == 2 && classes.iter().any(|class| class.starts_with('-'))
                });
            class.into_iter().for_each(|class| {
                names.into_iter().for_each(|name| {
                    known.values.entry(name.into()).or_default().push(Event::Class(class))
                })
            });
        }
        for word in part.query.iter().flat_map(|x| &x.unknown) {
            known.values.entry(key(word)).or_insert_with(|| vec![Event::Unknown]);
        }
        known.longest = known
            .values
            .keys()
            .chain(known.columns.keys())
            .map(|name| name.chars().count())
            .max()
            .unwrap_or(0)
            .min(80);
        for name in CLASS_NAMES {
            known.columns.entry((*name).into()).or_insert_with(|| vec![None]);
        }
        known
    }

    pub(super) fn all_columns(&self) -> impl Iterator<Item = Column> + use<> {
        [None].into_iter().chain((0..self.part.data.features.len()).map(Some))
    }

    pub(super) fn variable(&self, column: Column) -> &'a Variable {
        column.map_or(&self.part.data.class, |feature| &self.part.data.features[feature].variable)
    }

    pub fn query_value(&self, feature: usize) -> Option<usize> {
        self.query.get(&feature).copied()
    }

    pub fn is_asked(&self, feature: usize, value: usize) -> bool {
        self.asked.contains(&(feature, value))
    }

    /// Whether these are the whole of x. A document is named by the words that it has.
    pub fn is_whole_query(&self, values: &[(usize, usize)]) -> bool {
        let is_absence =
            |&(j, l): &(usize, usize)| l == ABSENT && self.part.data.features[j].is_word();
        let [named, wanted] = [
            values.iter().filter(|pair| !is_absence(pair)).count(),
            self.part.given().filter(|pair| !is_absence(pair)).count(),
        ];
        let is_one_word = named == 1 && self.part.data.corpus.is_some() && self.asked.len() > 1;
        self.part.query.is_some()
            && named == wanted
            && !is_one_word
            && values.iter().all(|pair| self.asked.contains(pair))
    }

    /// The yes, or the no, of a column that has just those.
    pub(super) fn truth(&self, column: Column, truth: bool) -> Option<usize> {
        let [first, second] = &self.variable(column).values[..] else { return None };
        let is =
            |yes: &str, no: &str| YES.contains(&yes) && NO.contains(&no) || (yes, no) == ("1", "0");
        let (first, second) = (key(first), key(second));
        [is(&first, &second), is(&second, &first)]
            .iter()
            .position(|&found| found)
            .map(|yes| if truth { yes } else { 1 - yes })
    }

    /// The classes yes and no, if those are the classes.
    pub fn class_for(&self, truth: bool) -> Option<usize> {
        self.truth(None, truth)
    }

    pub fn opposite(&self, of: Event) -> Option<Event> {
        let (Event::Class(value) | Event::Value(_, value)) = of else { return None };
        (self.variable(column_of(of)).values.len() == 2
            && column_of(of).is_none_or(|j| {
                !matches!(self.part.data.features[j].kind, Kind::Tokens | Kind::Numbers(_))
            }))
        .then(|| event(column_of(of), 1 - value))
    }

    pub fn label(&self, event: Event) -> Option<&'a str> {
        let (Event::Class(value) | Event::Value(_, value)) = event else { return None };
        Some(&self.variable(column_of(event)).values[value])
    }
}

pub(super) fn event(column: Column, value: usize) -> Event {
    column.map_or(Event::Class(value), |feature| Event::Value(feature, value))
}

pub(super) fn column_of(event: Event) -> Column {
    match event {
        Event::Value(feature, _) | Event::Feature(feature) => Some(feature),
        _ => None,
    }
}
