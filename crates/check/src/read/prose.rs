//! Labels the chains in a line of prose, by the words around each.

use bayeswork_notation::working::{Cell, Chain, Form, Line, Piece};
use bayeswork_problem::Quantity;

use super::hints::{Hints, Topic};
use super::meaning::Meaning;
use super::statements::{Formula, Reader, Statement, has_number, has_share};
use super::vocabulary::key;

fn first_clause(text: &str) -> &str {
    let clause = text.split([',', ';', ')', '.']).next().unwrap_or_default();
    clause.split(" and").next().unwrap_or_default()
}

fn is_bare(chain: &Chain) -> bool {
    chain.links.first().is_some_and(|link| !link.expr.has_probability() && link.expr.has_number())
}

impl<'a> Reader<'a, '_> {
    pub(super) fn prose(&mut self, line: &'a Line, cell: &'a Cell) {
        let vocabulary = self.vocabulary;
        self.header = &[];
        if !has_number(cell) {
            let hints = vocabulary.hints(&cell.text, Hints::default());
            let is_lead_in = line.heading.is_some() || cell.text.ends_with(':') || hints.stray <= 2;
            self.context = if is_lead_in && hints.stray < 6 {
                hints
            } else {
                Hints { topic: hints.topic, ..Hints::default() }
            };
            self.context_is_aside =
                self.is_aside(&cell.text, false) || self.context_is_aside && line.heading.is_none();
            self.columns = if line.columns.len() > 1 {
                line.columns.clone()
            } else {
                cell.text.split(' ').take(40).map(String::from).collect()
            };
        }
        let bare = cell.chains().filter(|chain| is_bare(chain)).count();
        let aside = self.context_is_aside || self.is_aside(&cell.text, true);
        let (mut line_hints, mut column) = (None, 0);
        for (index, piece) in cell.pieces.iter().enumerate() {
            if self.measure(piece, cell.pieces.get(index + 1), aside) {
                continue;
            }
            let Piece::Chain(chain) = piece else { continue };
            if vocabulary.is_name(chain) {
                continue;
            }
            let words = |index: Option<usize>| match index.and_then(|index| cell.pieces.get(index))
            {
                Some(Piece::Words(words, _))
                    if !(words.ends_with(['。', '!', '?'])
                        || words.ends_with('.') && words.len() > 4) =>
                {
                    words.as_str()
                }
                _ => "",
            };
            let (lead, trail) = (
                words(index.checked_sub(1)),
                match cell.pieces.get(index + 1) {
                    Some(Piece::Words(words, _)) => words.as_str(),
                    _ => "",
                },
            );
            let mut formula = self.formula(chain, aside);
            formula.in_prose = lead.split(' ').count() > 4
                || lead.chars().filter(|c| !c.is_ascii()).count() > 8
                || [" of", " to", " by", "与", "和", "比"].iter().any(|end| lead.ends_with(end));
            if !is_bare(chain)
                && chain.links.first().is_some_and(|link| link.expr.has_probability())
            {
                self.statements.push(Statement::Formula(formula));
                continue;
            }
            // In a row of an aligned table, the line of words above heads the columns.
            let is_aligned =
                bare > 1 && self.columns.len() >= bare && (column == 0 || lead.len() <= 1);
            let head =
                is_aligned.then(|| self.columns.len() - bare + column.min(bare - 1)).map(|at| {
                    match vocabulary.initials(self.columns.iter().map(String::as_str)).get(at) {
                        Some(&class @ Some(_)) => Hints { class, ..Hints::default() },
                        _ => vocabulary.hints(&self.columns[at], Hints::default()),
                    }
                });
            let head = head.filter(|hints| {
                hints.stray <= 1 && *hints != Hints { stray: hints.stray, ..Hints::default() }
            });
            let head_hints = head.unwrap_or_default();
            let named = chain.links.first().and_then(|link| {
                if let Form::Name(name) = &link.expr.form { Some(name.as_str()) } else { None }
            });
            let mut own = vocabulary.hints(
                named.unwrap_or(lead),
                Hints { feature: line_hints.and_then(|hints: Hints| hints.feature), ..head_hints },
            );
            // "2/9 for yes and 3/5 for no"
            if let Some(after) =
                ["for ", "given ", "("].iter().find_map(|word| trail.strip_prefix(word))
            {
                let class = vocabulary.hints(first_clause(after), Hints::default());
                own.class = class.class.filter(|_| class.stray == 0).or(own.class);
            }
            let first = *line_hints.get_or_insert(own);
            let hints = own.or(head_hints).or(first).or(Hints {
                value: None,
                feature: None,
                ..self.context
            });
            let feature = hints
                .feature
                .or(self.subject.feature().filter(|_| hints.topic == Some(Topic::Density)));
            let hints = Hints { feature, ..hints };
            let zero = matches!(&chain.links[..], [only] if only.expr.is_integer());
            let is_terse =
                own.stray.max(first.stray) <= 1 && !lead.is_empty() && cell.text.len() < 400;
            formula.firm = (is_terse || head.is_some() && first.stray <= 1)
                && !zero
                && (hints.topic != Some(Topic::Density)
                    || feature.or(hints.value.map(|(j, _)| j)).is_some())
                && (hints.value.is_some()
                    || own.or(head_hints).or(first).topic.is_some()
                    || head.is_some() && hints.feature.is_some());
            // A count of 0 is no probability.
            if !zero
                || is_terse
                    && (hints.value.is_some() && cell.chains().count() > 1 && has_share(cell)
                        || hints.value.is_none()
                            && own.topic.is_some_and(|topic| topic != Topic::Prior))
            {
                let hints =
                    if hints.value.is_some() { Hints { topic: own.topic, ..hints } } else { hints };
                formula.label =
                    vocabulary.hinted(hints).into_iter().map(Meaning::Quantity).collect();
            }
            if let (true, Some(Piece::Words(_, lead))) =
                (is_terse && !lead.starts_with([',', ';']), cell.pieces.get(index.wrapping_sub(1)))
            {
                formula.span.start = lead.start;
            }
            formula.class = hints.class;
            formula.name = named
                .or_else(|| {
                    lead.rsplit([' ', ',', ';', ':'])
                        .next()
                        .filter(|_| chain.links.first().is_some_and(|link| link.relation.is_some()))
                })
                .map(key);
            column += 1;
            self.statements.push(Statement::Formula(formula));
        }
    }

    /// Follows the subject through the words, and takes the piece if it gives a moment.
    fn measure(&mut self, piece: &'a Piece, next: Option<&Piece>, aside: bool) -> bool {
        let vocabulary = self.vocabulary;
        match piece {
            _ if !vocabulary.part.is_density(Quantity::Evidence) => {}
            Piece::Words(words, _) => self.subject = vocabulary.subject(words).or(self.subject),
            Piece::Chain(chain) if let Some((moment, words)) = chain.statistic() => {
                let mut own = vocabulary.subject(words);
                // "73 for yes and 74.6 for no"
                if let Some(Piece::Words(trail, _)) = next
                    && (trail.starts_with("for ") || trail.starts_with('('))
                {
                    own = own.or(vocabulary.subject(first_clause(trail)));
                }
                let (label, firm) = vocabulary.moments(moment, own, self.subject);
                self.subject = own.or(self.subject);
                let in_prose = own.is_doubtful();
                self.statements.push(Statement::Formula(Formula {
                    label,
                    firm,
                    in_prose,
                    ..self.formula(chain, aside)
                }));
                return true;
            }
            Piece::Chain(_) => {}
        }
        false
    }
}
