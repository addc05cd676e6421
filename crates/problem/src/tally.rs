//! Counts rows as they stream past. Memory grows with the distinct values, not with the rows.

use bayeswork_core::number;
use foldhash::HashMap;
use num_traits::ToPrimitive;

use crate::names::{self, fold, trim};
use crate::roles::Scheme;
use crate::{Column, Count, Dataset, Diagnostic, Feature, Place, Result, Variable, quoted};

/// Rows kept for display.
pub const KEPT_ROWS: usize = 200;
pub const MAX_CELL_BYTES: usize = 1 << 20;
const KEPT_ROW_NUMBERS: usize = 20;
const MAX_CLASSES: usize = 1_000;
const MAX_VALUES: usize = 100_000;
const MAX_COUNT_CELLS: usize = 10_000_000;
/// Warnings of one kind for one column, after which they would only repeat themselves.
const MAX_WARNINGS: usize = 5;

/// The values of one column, and their counts in each class.
#[derive(Default)]
struct Values {
    name: String,
    labels: Vec<String>,
    /// Each spelling seen so far; `None` is a missing cell.
    spellings: HashMap<Box<str>, Option<usize>>,
    /// `None` where declared values fold alike, so that only their exact spellings count.
    folded: HashMap<String, Option<usize>>,
    declared: bool,
    /// Whether an undeclared value is an error.
    closed: bool,
    /// Whether a part needs this column. Others are counted, while they stay small, because a
    /// student or an `ask` may still mention them.
    needed: bool,
    counts: Vec<Vec<Count>>,
    warnings: Vec<Diagnostic>,
}

impl Values {
    fn new(column: &Column, declared: Option<&Vec<String>>, needed: bool) -> Self {
        let labels = declared.or(column.declared.as_ref());
        let mut values = Self {
            name: column.name.clone(),
            declared: labels.is_some(),
            closed: declared.is_none() && labels.is_some(),
            needed,
            ..Self::default()
        };
        labels.into_iter().flatten().for_each(|label| values.add(label));
        values
    }

    fn add(&mut self, label: &str) {
        let index = Some(self.labels.len());
        self.spellings.insert(label.into(), index);
        self.folded.entry(fold(label)).and_modify(|clash| *clash = None).or_insert(index);
        self.labels.push(label.into());
        self.counts.push(Vec::new());
    }

    #[inline]
    fn index(
        &mut self,
        cell: &str,
        missing: &[String],
        table: &Place,
        line: u64,
    ) -> Result<Option<usize>> {
        match self.spellings.get(cell) {
            Some(index) => Ok(*index),
            None => self.learn(cell, missing, &table.line(line)),
        }
    }

    #[cold]
    fn learn(&mut self, cell: &str, missing: &[String], place: &Place) -> Result<Option<usize>> {
        let label = clean(cell, place)?;
        let folded = fold(label);
        let (shown, name) = (quoted(label), quoted(&self.name));
        let index = match (self.spellings.get(label), self.folded.get(&folded)) {
            (Some(index), _) => *index,
            _ if missing.contains(&folded) => None,
            (_, Some(&Some(index))) => {
                let first = quoted(&self.labels[index]);
                let warning = place.says(format!("{shown} in column {name} is counted as {first}"));
                self.warn(warning.help("if they are different values, declare both in `values`"));
                Some(index)
            }
            (_, Some(None)) => {
                let error =
                    place.says(format!("{shown} could be more than one declared value of {name}"));
                return Err(error.help("spell it as one of them, or declare it too"));
            }
            _ if self.closed => {
                let error = place.says(format!("{shown} is not a declared value of {name}"));
                return Err(error.help(names::suggest(&self.labels, label)));
            }
            _ => {
                if self.declared {
                    let warning = place.says(format!(
                        "{shown} is not declared for {name}; it counts as one more value"
                    ));
                    self.warn(warning.help("mend the cell, or add it to `values`"));
                } else if let Some(twin) = self.twin(label) {
                    let warning = place.says(format!(
                        "{shown} and {} in column {name} are counted as two values",
                        quoted(twin)
                    ));
                    self.warn(warning.help("if they are one value, spell them alike"));
                }
                self.add(label);
                Some(self.labels.len() - 1)
            }
        };
        // Padding can make every cell's spelling new; remembering them all would grow with the rows.
        if self.spellings.len() < 4 * MAX_VALUES {
            self.spellings.insert(label.into(), index);
            self.spellings.insert(cell.into(), index);
        }
        Ok(index)
    }

    /// `1.0` beside `1`, or `no.` beside `no`, is likely one value. But `1.10` beside `1.1` may not
    /// be, so we only warn.
    fn twin(&self, label: &str) -> Option<&String> {
        fn bare(label: &str) -> &str {
            label.trim_end_matches(['.', '。', '*']).trim_start_matches('*')
        }
        let labels = self.labels.iter().map(|label| bare(label));
        let labels: Vec<_> = (self.labels.len() < 50).then(|| labels.collect())?;
        names::find(&labels, bare(label)).map(|twin| &self.labels[twin])
    }

    fn warn(&mut self, warning: Diagnostic) {
        if self.needed && self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning);
        }
    }

    #[inline]
    fn count(&mut self, value: usize, class: usize, samples: u64, row: u64) {
        let counts = &mut self.counts[value];
        if counts.len() <= class {
            counts.resize_with(class + 1, Count::default);
        }
        let count = &mut counts[class];
        count.samples += samples;
        if count.rows.len() == KEPT_ROW_NUMBERS {
            count.more |= samples > 0;
        } else if samples > 0 {
            count.rows.push(row);
        }
    }
}

/// A cell without its padding, and without quotes that a space kept the CSV reader from seeing.
fn clean<'a>(cell: &'a str, place: &Place) -> Result<&'a str> {
    if cell.len() > MAX_CELL_BYTES {
        let error = place.says("a cell is longer than the limit of 1 MiB");
        return Err(error.help("look for a quotation mark that is never closed"));
    } else if cell.contains(['\u{fffd}', '\0']) {
        let error = place
            .says(format!("{} has bytes that are not text in the file's encoding", quoted(cell)));
        return Err(
            error.help("save the file as UTF-8, or name its encoding, as in `--encoding gbk`")
        );
    }
    let unquoted = trim(cell).strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
    Ok(trim(unquoted.filter(|inner| !inner.contains('"')).unwrap_or(cell)))
}

pub struct Tally {
    scheme: Scheme,
    header: Vec<String>,
    table: Place,
    /// Its counts have one entry for each class.
    classes: Values,
    /// By column.
    features: Vec<Option<Values>>,
    rows: Vec<Vec<Option<String>>>,
    row_count: u64,
    samples: u64,
    /// How many rows have no class, and the line of the first.
    classless: (u64, u64),
    /// K, and Σ S_j.
    size: (usize, usize),
}

impl Tally {
    pub fn new(scheme: Scheme, columns: &[Column], needed: &[bool], table: &Place) -> Result<Self> {
        let numeric = |c: usize| columns[c].numeric && scheme.declared[c].is_none();
        if let Some(column) = (0..columns.len()).find(|&c| needed[c] && numeric(c)) {
            let error =
                table.says(format!("{} is declared numeric", quoted(&columns[column].name)));
            return Err(error.help(
                "leave it out with `ignore`, or list its `values` to count it as categories",
            ));
        }
        let values =
            |c: usize, needed| Values::new(&columns[c], scheme.declared[c].as_ref(), needed);
        let features = (0..columns.len()).map(|c| {
            let other = c == scheme.class || Some(c) == scheme.count || columns[c].name.is_empty();
            (!other && !numeric(c)).then(|| values(c, needed[c]))
        });
        Ok(Self {
            header: columns.iter().map(|column| column.name.clone()).collect(),
            table: table.clone(),
            classes: values(scheme.class, true),
            features: features.collect(),
            rows: Vec::new(),
            row_count: 0,
            samples: 0,
            classless: (0, 0),
            size: (0, 0),
            scheme,
        })
    }

    /// Counts a row that has a cell for each column.
    pub fn push(&mut self, cells: &[&str], line: u64) -> Result<()> {
        self.row_count += 1;
        if self.rows.len() < KEPT_ROWS {
            let shown = |cell: &&str| {
                let cell = trim(cell);
                (!self.scheme.missing.contains(&fold(cell))).then(|| cell.to_owned())
            };
            self.rows.push(cells.iter().map(shown).collect());
        }
        let class = self.classes.index(
            cells[self.scheme.class],
            &self.scheme.missing,
            &self.table,
            line,
        )?;
        let Some(class) = class else {
            self.classless =
                (self.classless.0 + 1, if self.classless.0 == 0 { line } else { self.classless.1 });
            return Ok(());
        };
        let samples = match self.scheme.count {
            Some(column) => self.frequency(cells[column], line)?,
            None => 1,
        };
        self.samples = self.samples.checked_add(samples).ok_or_else(|| {
            self.table.line(line).says("the frequencies add up to more than 2^64")
        })?;
        self.classes.count(class, 0, samples, self.row_count);
        let mut size = (self.classes.labels.len(), 0);
        for (slot, cell) in self.features.iter_mut().zip(cells) {
            let Some(values) = slot else { continue };
            match values.index(cell, &self.scheme.missing, &self.table, line) {
                Ok(Some(value)) => values.count(value, class, samples, self.row_count),
                Ok(None) => {}
                Err(error) if values.needed => return Err(error),
                Err(_) => *slot = None,
            }
            slot.take_if(|values| !values.needed && values.labels.len() > KEPT_ROWS);
            size.1 += slot.as_ref().map_or(0, |values| values.labels.len());
        }
        if std::mem::replace(&mut self.size, size) != size {
            self.check_limits(&self.table.line(line))?;
        }
        Ok(())
    }

    fn frequency(&self, cell: &str, line: u64) -> Result<u64> {
        let place = || self.table.line(line);
        if let Ok(samples) = cell.parse() {
            return Ok(samples);
        }
        let text = fold(clean(cell, &place())?);
        // `1.000` is a thousand in half of the world, so a fraction part of three digits is refused.
        let grouped = text.split_once('.').is_some_and(|(_, fraction)| fraction.len() == 3);
        let whole = number::parse(&text).ok().filter(|n| n.is_integer() && !grouped);
        whole.and_then(|n| n.numer().to_u64()).ok_or_else(|| {
            let error = place()
                .says(format!("the frequency {} is not a whole number from 0 up", quoted(cell)));
            error.help("write digits only, with no thousands separator")
        })
    }

    fn check_limits(&self, place: &Place) -> Result<()> {
        let (classes, values) = self.size;
        let crowded =
            self.features.iter().flatten().find(|values| values.labels.len() > MAX_VALUES);
        if classes > MAX_CLASSES {
            let error = place.says(format!(
                "{} has more than the limit of {MAX_CLASSES} classes",
                quoted(&self.classes.name)
            ));
            Err(error.help("name the class column with `class`; the default is the last"))
        } else if let Some(values) = crowded {
            let error = place.says(format!(
                "{} has more than the limit of {MAX_VALUES} values",
                quoted(&values.name)
            ));
            Err(error.help("if it is an ID, leave it out with `ignore`"))
        } else if classes * values > MAX_COUNT_CELLS {
            let error = place
                .says(format!("the table needs more than the limit of {MAX_COUNT_CELLS} counts"));
            Err(error.help("leave out columns that have many values with `ignore`"))
        } else {
            Ok(())
        }
    }

    pub fn finish(self, warnings: &mut Vec<Diagnostic>) -> Result<Dataset> {
        let Self { scheme, mut classes, table, classless: (classless_rows, first), .. } = self;
        if self.samples == 0 {
            let error =
                table.says(format!("no sample has a class in column {}", quoted(&classes.name)));
            return Err(error.help(
                "the table needs a header and rows under it; `class` names the class column",
            ));
        } else if classless_rows > 0 {
            warnings.push(table.line(first).says(match classless_rows {
                1 => "this row has no class, and is left out".into(),
                rows => format!("this row has no class; {rows} such rows are left out"),
            }));
        }
        if classes.labels.len() == 1 {
            let warning =
                table.says(format!("column {} has only one class", quoted(&classes.name)));
            warnings
                .push(warning.help("name the class column with `class`; the default is the last"));
        }
        warnings.append(&mut classes.warnings);
        let features = self.features.into_iter().enumerate().filter_map(|(column, values)| {
            let Values { name, labels, mut counts, warnings: own, .. } = values?;
            warnings.extend(own);
            counts.iter_mut().for_each(|row| row.resize_with(classes.labels.len(), Count::default));
            Some(Feature { variable: Variable { name, column, values: labels }, counts })
        });
        Ok(Dataset {
            features: features.collect(),
            header: self.header,
            rows: self.rows,
            row_count: self.row_count,
            classless_rows,
            count_column: scheme.count,
            class_counts: classes
                .counts
                .into_iter()
                .map(|mut one| one.pop().unwrap_or_default())
                .collect(),
            class: Variable { name: classes.name, column: scheme.class, values: classes.labels },
        })
    }
}
