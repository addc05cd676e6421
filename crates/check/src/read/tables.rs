//! Labels the chains in a table's row, by its margin and the heads of its columns.

use bayeswork_notation::working::{Cell, Expr, Line};
use bayeswork_problem::Quantity;

use super::hints::{Hints, Topic};
use super::meaning::{Meaning, Setting};
use super::measures::{Subject, moment_of};
use super::statements::{Formula, Reader, Statement, has_number, has_share};

/// The `P(…)` that a cell holds, if that is all it holds.
fn symbol(cell: &Cell) -> Option<&Expr> {
    let chain = cell.chains().next().filter(|_| !has_number(cell))?;
    chain.links.first().map(|link| &link.expr).filter(|expr| expr.has_probability())
}

impl<'a> Reader<'a, '_> {
    pub(super) fn row(&mut self, line: &'a Line) {
        let (vocabulary, cells) = (self.vocabulary, &line.cells);
        let taken = self.measure_row(cells);
        // A label such as `50%` or `Y=0` is no number.
        let is_name = |cell: &Cell| {
            cell.text.len() < 200
                && !vocabulary
                    .exactly(cell.text.split(['(', '（']).next().unwrap_or_default().trim())
                    .is_empty()
                && cell.text.parse::<u64>().is_err()
        };
        let only_names =
            |cell: &Cell| is_name(cell) || cell.chains().all(|chain| vocabulary.is_name(chain));
        let has_share = |cell: &Cell| has_share(cell) && !only_names(cell);
        let has_number = |cell: &Cell| has_number(cell) && !only_names(cell);
        if !cells.iter().any(has_share) {
            let classes = || {
                cells
                    .iter()
                    .filter(|cell| {
                        vocabulary.hints(&cell.text, Hints::default()).class.is_some()
                            && !has_number(cell)
                    })
                    .count()
            };
            // A second row of words heads the columns only if it is the one that names the classes.
            if self.header.is_empty()
                || self.margin.is_empty()
                    && cells.len() < 40
                    && classes() > 1
                    && !cells.iter().any(|cell| cell.text.parse::<u64>().is_ok())
                    && cells[0].text.is_empty()
            {
                (self.header, self.margin) = (cells, Vec::new());
                return;
            } else if self.margin.is_empty()
                && !cells.iter().any(|cell| symbol(cell).is_some())
                && !self.header.iter().any(|cell| symbol(cell).is_some())
            {
                // A copy of the data, or a table of counts.
                return;
            }
        }
        self.margin.resize(cells.len(), None);
        let mut heads: Vec<_> = (0..cells.len())
            .map(|column| {
                self.header.get(column).map_or(Hints::default(), |cell| self.head_hints(cell))
            })
            .collect();
        let initials = vocabulary.initials(self.header.iter().map(|cell| &*cell.text));
        heads.iter_mut().zip(initials).for_each(|(head, class)| head.class = class.or(head.class));
        let is_number_column = |column: usize| {
            heads[column].class.is_some()
                || self.header.get(column).is_some_and(|cell| symbol(cell).is_some())
        };
        let by_class = heads.iter().find(|head| head.class.is_some()).copied().unwrap_or_default();
        let (mut row, mut row_symbol, mut labels_seen) = (Hints::default(), None, false);
        let mut formulas = Vec::new();
        for (column, cell) in cells.iter().enumerate().filter(|(column, _)| !taken[*column]) {
            if !(has_share(cell)
                || has_number(cell)
                    && (is_number_column(column)
                        || labels_seen && row.class.is_some()
                        || row_symbol.is_some()))
            {
                // A blank cell in the margin repeats the one above it.
                let label = if cell.text.is_empty() {
                    self.margin[column].filter(|_| !labels_seen)
                } else {
                    Some(cell)
                };
                let Some(label) = label.filter(|label| {
                    !is_number_column(column) || label.text.parse::<u64>().is_err()
                }) else {
                    continue;
                };
                let known = Hints {
                    feature: heads[column].feature.or(row.feature),
                    class: by_class.class.or(row.class),
                    ..Hints::default()
                };
                let hints = if symbol(label).is_some() {
                    Hints::default()
                } else {
                    vocabulary.hints(&label.text, known)
                };
                if hints.value.is_none() && symbol(label).is_none() || cell.text.is_empty() {
                    self.margin[column] = Some(label).filter(|_| {
                        hints.feature.is_some()
                            || hints.class.is_some()
                            || hints.topic == Some(Topic::Conditional)
                    });
                }
                // Counts between the margin and the shares are no labels.
                if !(label.text.parse::<u64>().is_ok() && row.value.is_some()) {
                    row = hints.or(if hints.feature.is_some() {
                        Hints { value: None, ..row }
                    } else {
                        row
                    });
                    row_symbol = symbol(label).or(row_symbol);
                }
                labels_seen |= !cell.text.is_empty();
                continue;
            }
            let head = self.header.get(column);
            let hints =
                heads[column].or(row).or(Hints { value: None, feature: None, ..self.context });
            let value = hints
                .value
                .or_else(|| Some((hints.feature?, vocabulary.query_value(hints.feature?)?)));
            let setting = Setting {
                class: heads[column]
                    .class
                    .or(row.class)
                    .or(self.context.class.filter(|_| row_symbol.is_none())),
                value,
            };
            let symbol = head
                .and_then(symbol)
                .filter(|_| {
                    row.topic
                        .is_none_or(|topic| matches!(topic, Topic::Conditional | Topic::Density))
                        && row_symbol.is_none()
                })
                .or(row_symbol);
            let label = match symbol {
                Some(expr) if heads[column].topic != Some(Topic::Other) => {
                    vocabulary.meanings(expr, setting)
                }
                _ => {
                    let topic = if value.is_some() {
                        heads[column].topic.or(row.topic)
                    } else {
                        row.topic.or(hints.topic)
                    };
                    vocabulary
                        .hinted(Hints { topic, ..hints })
                        .into_iter()
                        .map(Meaning::Quantity)
                        .collect()
                }
            };
            let aside = self.context_is_aside
                || head.is_some_and(|head| self.is_aside(&head.text, true))
                || self.is_aside(&cells[0].text, true);
            let is_other = hints.topic == Some(Topic::Other) || row.topic == Some(Topic::Other);
            for chain in cell.chains() {
                let firm = symbol.is_some()
                    || value.is_some()
                    || row.topic.or(heads[column].topic).is_some();
                let in_table = !is_other && has_share(cell) && cell.pieces.len() == 1;
                formulas.push(Formula {
                    label: label.clone(),
                    firm,
                    symbolic: symbol.is_some(),
                    class: hints.class,
                    in_table,
                    ..self.formula(chain, aside)
                });
            }
        }
        // A whole number beside a share with the same label is the count behind it.
        let is_whole = |formula: &Formula| matches!(&formula.chain.links[..], [only] if only.expr.is_integer());
        let shares: Vec<_> = formulas
            .iter()
            .filter(|formula| !is_whole(formula))
            .take(100)
            .map(|formula| formula.label.clone())
            .collect();
        formulas.retain(|formula| !(is_whole(formula) && shares.contains(&formula.label)));
        self.statements.extend(formulas.into_iter().map(Statement::Formula));
    }

    /// Takes the cells of a row that hold moments, and says which they were.
    fn measure_row(&mut self, cells: &'a [Cell]) -> Vec<bool> {
        let vocabulary = self.vocabulary;
        if !vocabulary.part.is_density(Quantity::Evidence) || self.header.is_empty() {
            return vec![false; cells.len()];
        }
        let labels: Vec<_> = cells
            .iter()
            .take_while(|cell| {
                !has_number(cell) || vocabulary.part.data.class.values.contains(&cell.text)
            })
            .collect();
        let row = labels
            .iter()
            .fold(Subject::default(), |row, label| row.or(vocabulary.subject(&label.text)));
        let row_moment = labels.iter().find_map(|label| moment_of(label));
        self.subject = row.or(self.subject);
        let corner = vocabulary.subject(&self.header[0].text);
        let taken = cells.iter().enumerate().map(|(column, cell)| {
            let head = self.header.get(column).filter(|_| column >= labels.len());
            let moment = head.and_then(|head| moment_of(head).or(row_moment));
            let own = head.map(|head| row.or(vocabulary.subject(&head.text))).unwrap_or_default();
            let moments = cell.chains().filter_map(|chain| {
                Some((chain, chain.statistic().map(|(moment, _)| moment).or(moment)?))
            });
            let formulas: Vec<_> = moments
                .map(|(chain, moment)| {
                    let (label, firm) = vocabulary.moments(moment, own, corner.or(self.subject));
                    Statement::Formula(Formula {
                        label,
                        firm,
                        ..self.formula(chain, self.context_is_aside)
                    })
                })
                .collect();
            // Other numbers beside moments, such as sums and sizes, are steps on the way.
            let is_step = head.is_some_and(|head| {
                symbol(head).is_none()
                    && vocabulary
                        .hints(&head.text, Hints::default())
                        .topic
                        .is_none_or(|topic| topic == Topic::Other)
            }) && self.header.iter().any(|head| moment_of(head).is_some());
            let is_taken = !formulas.is_empty() || is_step;
            self.statements.extend(formulas);
            is_taken
        });
        taken.collect()
    }

    /// A head such as P(value|yes) gives its column a class.
    fn head_hints(&self, cell: &Cell) -> Hints {
        let hints = self.vocabulary.hints(&cell.text, Hints::default());
        match symbol(cell) {
            Some(_) => Hints {
                class: hints.class.filter(|&class| {
                    cell.text
                        .to_lowercase()
                        .contains(&self.vocabulary.part.data.class.values[class].to_lowercase())
                }),
                ..Hints::default()
            },
            None => hints,
        }
    }
}
