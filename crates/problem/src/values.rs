//! The labels of one column, as people spell them.

use bayeswork_core::number::Decimal;
use bayeswork_messages::tell;
use bayeswork_notation::is_han;
use foldhash::HashMap;

use crate::names::{self, fold, trim};
use crate::row::Key;
use crate::{Column, Count, Diagnostic, Feature, Kind, Place, Result, Row, Variable, quoted};

pub const MAX_CELL_BYTES: usize = 1 << 20;
pub const MAX_VALUES: usize = 100_000;
/// Warnings of one kind for one column, after which they would only repeat themselves.
const MAX_WARNINGS: usize = 5;

/// The values of one column, and their counts in each class.
#[derive(Default)]
pub struct Values {
    pub name: String,
    pub column: usize,
    pub labels: Vec<String>,
    /// Spellings that were declared or seen, unless `short` has them. `None` is a missing cell.
    spellings: HashMap<Box<str>, Option<usize>>,
    /// `None` where declared values fold alike, so that only their exact spellings count.
    folded: HashMap<String, Option<usize>>,
    short: HashMap<Key, usize>,
    declared: bool,
    /// The declared values that are percentages, with their places.
    percentages: Vec<(Decimal, usize)>,
    /// Whether an undeclared value is an error.
    closed: bool,
    /// Whether a part needs this column. Others are counted, while they stay small, because a
    /// student or an `ask` may still mention them.
    pub needed: bool,
    pub counts: Vec<Vec<Count>>,
    pub warnings: Vec<Diagnostic>,
}

impl Values {
    pub fn new(
        index: usize,
        column: &Column,
        declared: Option<&Vec<String>>,
        needed: bool,
    ) -> Self {
        let labels = declared.or(column.declared.as_ref());
        let mut values = Self {
            name: column.name.clone(),
            column: index,
            declared: labels.is_some(),
            closed: declared.is_none() && labels.is_some(),
            percentages: declared
                .into_iter()
                .flatten()
                .zip(0..)
                .filter_map(|(label, index)| Some((names::percentage(label)?, index)))
                .collect(),
            needed,
            ..Self::default()
        };
        labels.into_iter().flatten().for_each(|label| values.add(label));
        values
    }

    fn add(&mut self, label: &str) {
        let index = Some(self.labels.len());
        if self.declared {
            self.spellings.insert(label.into(), index);
        }
        self.folded.entry(fold(label)).and_modify(|clash| *clash = None).or_insert(index);
        self.labels.push(label.into());
        // Most tables have two classes.
        self.counts.push(Vec::with_capacity(2));
    }

    /// The value of a short cell that has been seen.
    #[inline(always)]
    pub fn known(&self, row: &Row) -> Option<usize> {
        self.short.get(&row.key(self.column)?).copied()
    }

    /// The value in any row, unless its cell is missing.
    #[inline]
    pub fn index(
        &mut self,
        row: &Row,
        missing: &[String],
        table: &Place,
        line: u64,
    ) -> Result<Option<usize>> {
        match self.known(row) {
            None => self.by_spelling(row, missing, table, line),
            known => Ok(known),
        }
    }

    #[inline(never)]
    fn by_spelling(
        &mut self,
        row: &Row,
        missing: &[String],
        table: &Place,
        line: u64,
    ) -> Result<Option<usize>> {
        let key = row.key(self.column);
        let cell = &row[self.column];
        if let Some(&index) = self.spellings.get(cell)
            && key.zip(index).is_none()
        {
            return Ok(index);
        }
        let index = self.learn(cell, missing, &table.line(line))?;
        if self.has_room() {
            match key.zip(index) {
                Some((key, value)) => drop(self.short.insert(key, value)),
                None => drop(self.spellings.insert(cell.into(), index)),
            }
        }
        Ok(index)
    }

    /// Padding can make every cell's spelling new; remembering them all would grow with the rows.
    fn has_room(&self) -> bool {
        self.spellings.len() + self.short.len() < 4 * MAX_VALUES
    }

    #[cold]
    fn learn(&mut self, cell: &str, missing: &[String], place: &Place) -> Result<Option<usize>> {
        let label = clean(cell, place)?;
        let folded = fold(label);
        let names = || (quoted(label), quoted(&self.name));
        let index = match (self.spellings.get(label), self.folded.get(&folded)) {
            (Some(index), _) => *index,
            _ if missing.contains(&folded) => None,
            (_, Some(&Some(index))) if self.labels[index] == label => Some(index),
            (_, Some(&Some(index))) => {
                let ((shown, name), first) = (names(), quoted(&self.labels[index]));
                let warning = place.says(tell!(problem::column_counted, shown, name, first));
                self.warn(warning.help(tell!(problem::they_different_values_declare)));
                if self.has_room() {
                    self.spellings.insert(label.into(), Some(index));
                }
                Some(index)
            }
            (_, Some(None)) => {
                let (shown, name) = names();
                let error = place.says(tell!(problem::could_more_than_one, shown, name));
                return Err(error.help(tell!(problem::spell_one_them_declare)));
            }
            _ if self.closed => {
                let (shown, name) = names();
                let error = place.says(tell!(problem::not_declared_value, shown, name));
                return Err(error.help(names::suggest(&self.labels, label)));
            }
            _ if let Some(index) = self.declared_percentage(label) => Some(index),
            _ => {
                if self.declared {
                    let (shown, name) = names();
                    let warning = place.says(tell!(problem::not_declared_counts_one, shown, name));
                    self.warn(warning.help(tell!(problem::mend_cell_add_values)));
                } else if let Some(twin) = self.twin(label).or_else(|| self.mistyped(label)) {
                    let (shown, name) = names();
                    let warning = place.says(tell!(
                        problem::column_counted_two_values,
                        shown,
                        twin = quoted(twin),
                        name
                    ));
                    self.warn(warning.help(tell!(problem::they_one_value_spell)));
                }
                self.add(label);
                Some(self.labels.len() - 1)
            }
        };
        Ok(index)
    }

    /// A workbook holds 0.1 where it shows the declared `10%`.
    fn declared_percentage(&self, label: &str) -> Option<usize> {
        let is_it =
            |share: &Decimal| Decimal::parse(label).is_ok_and(|own| own.equals(&share.value()));
        self.percentages.iter().find(|(share, _)| is_it(share)).map(|&(_, index)| index)
    }

    /// `1.0` beside `1`, or `no.` beside `no`, is likely one value. But `1.10` beside `1.1` may not
    /// be, so we only warn.
    fn twin(&self, label: &str) -> Option<&String> {
        fn bare(label: &str) -> &str {
            label.trim_end_matches(['.', '。', '*']).trim_start_matches('*')
        }
        let is_suspect =
            |label: &str| bare(label).len() < label.len() || label.contains(char::is_numeric);
        let labels = self.labels.iter().map(|label| bare(label));
        let has_suspect = || is_suspect(label) || self.labels.iter().any(|label| is_suspect(label));
        let labels: Vec<_> = (self.labels.len() < 50 && has_suspect()).then(|| labels.collect())?;
        names::find(&labels, bare(label)).map(|twin| &self.labels[twin])
    }

    /// The label of which this may be a slip of the keys, as `Suny` is of `Sunny` and 黑乌 of 乌黑.
    fn mistyped(&self, label: &str) -> Option<&String> {
        let letters =
            |label: &str| fold(label).replace(' ', "").chars().take(60).collect::<Vec<_>>();
        let own = (self.labels.len() < 50 && !label.contains(char::is_numeric))
            .then(|| letters(label))?;
        // Only Chinese is looked at back to front, and a wide table has many labels to compare.
        let is_apart = |other: &&String| match (own.first(), other.chars().next()) {
            (Some(own), Some(its)) => {
                own.is_ascii() && its.is_ascii_graphic() && !own.eq_ignore_ascii_case(&its)
            }
            _ => false,
        };
        self.labels.iter().filter(|other| !is_apart(other)).find(|other| {
            let its = letters(other);
            // `Type A` and `Type B`, or `light` and `night`, differ at an end.
            let is_near = own.len().max(its.len()) > 4
                && (own.first(), own.last()) == (its.first(), its.last())
                && own.iter().all(char::is_ascii)
                && strsim::osa_distance(&String::from_iter(&own), &String::from_iter(&its)) == 1;
            is_near
                || own == its && own.len() < 60
                || label.starts_with(is_han) && own.iter().rev().eq(&its)
        })
    }

    fn warn(&mut self, warning: Diagnostic) {
        if self.needed && self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning);
        }
    }

    #[inline(always)]
    pub fn count(&mut self, value: usize, class: usize, samples: u64, row: u64) -> &Count {
        let count = by_class(&mut self.counts[value], class);
        count.add(samples, row);
        count
    }

    pub fn finish(
        self,
        classes: usize,
        rows: u64,
        table: &Place,
        warnings: &mut Vec<Diagnostic>,
    ) -> Feature {
        if self.needed && self.look_continuous(rows) {
            let (name, numbers) = (quoted(&self.name), self.labels.len());
            let warning = table.says(tell!(problem::continuous_but_each_numbers, name, numbers));
            warnings.push(warning.help(tell!(problem::list_numeric_fit_normal)));
        }
        let Self { name, column, labels, mut counts, warnings: own, .. } = self;
        warnings.extend(own);
        counts.iter_mut().for_each(|row| row.resize_with(classes, Count::default));
        Feature {
            variable: Variable { name, column, values: labels },
            counts,
            kind: Kind::Categories,
        }
    }

    /// Whether these seem to be measurements: all numbers, and either fractional or many.
    fn look_continuous(&self, rows: u64) -> bool {
        let numbers: Option<Vec<_>> =
            self.labels.iter().map(|label| Decimal::parse(label).ok()).collect();
        let (distinct, rows) = (self.labels.len(), rows as usize);
        let is_fractional = numbers.iter().flatten().any(|number| number.place() < 0);
        numbers.is_some()
            && !self.declared
            && (distinct > 50
                || distinct * 2 > rows && distinct > if is_fractional { 4 } else { 7 })
    }
}

/// A class's entry, in a list that grows as classes are met.
#[inline(always)]
pub fn by_class<T: Default>(entries: &mut Vec<T>, class: usize) -> &mut T {
    #[cold]
    fn grow<T: Default>(entries: &mut Vec<T>, class: usize) {
        entries.resize_with(class + 1, T::default);
    }
    if entries.len() <= class {
        grow(entries, class);
    }
    &mut entries[class]
}

/// A cell without its padding, and without quotes that a space kept the CSV reader from seeing.
pub fn clean<'a>(cell: &'a str, place: &Place) -> Result<&'a str> {
    if cell.len() > MAX_CELL_BYTES {
        let error = place.says(tell!(problem::cell_longer_than_limit));
        return Err(error.help(tell!(problem::look_quotation_mark_never)));
    } else if cell.contains(['\u{fffd}', '\0']) {
        let error = place.says(tell!(problem::bytes_not_text_file, cell = quoted(cell)));
        return Err(error.help(tell!(problem::save_file_utf_name)));
    }
    let unquoted = trim(cell).strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
    Ok(trim(unquoted.filter(|inner| !inner.contains('"')).unwrap_or(cell)))
}
