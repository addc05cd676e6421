//! Labels the chains in a line of prose, by the words around each.

use bayeswork_notation::lexicon::{Cue, Words};
use bayeswork_notation::working::{Cell, Chain, Form, Line, Piece};
use bayeswork_problem::Quantity;

use super::asides::{Aside, says_smoothed};
use super::hints::{Hints, Topic};
use super::lists::list_at;
use super::statement::{Basis, Formula, Setting, Statement};
use super::statements::{Reader, has_number};
use super::vocabulary::key;

/// The most bytes of a line, or of the words before a chain, that are searched for cues.
const MAX_CUED: usize = 600;

fn first_clause(text: &str) -> &str {
    let clause = text.split([',', ';', ')', '.', '→', '⇒', '—']).next().unwrap_or_default();
    clause.split(" and").next().unwrap_or_default()
}

fn ends_sentence(words: &str) -> bool {
    words.ends_with(['。', '!', '?']) || words.ends_with('.') && words.len() > 4
}

/// A chain, and the words on each side of it.
struct Place<'a> {
    chain: &'a Chain,
    /// Within its sentence.
    lead: &'a str,
    lead_start: Option<usize>,
    trail: &'a str,
    /// Whether it comes straight after another, as a note in brackets does.
    is_gloss: bool,
    /// For one of a list, the words that say what it is.
    in_turn: Option<String>,
}

impl<'a> Place<'a> {
    fn new(chain: &'a Chain, pieces: &'a [Piece], index: usize) -> Self {
        let before = index.checked_sub(1).map(|at| &pieces[at]);
        let lead = match before {
            Some(Piece::Words(words, span)) if !ends_sentence(words) => {
                Some((words.as_str(), span.start))
            }
            _ => None,
        };
        let trail = match pieces.get(index + 1) {
            Some(Piece::Words(words, _)) => words.as_str(),
            _ => "",
        };
        let (lead, lead_start) = lead.map_or(("", None), |(words, start)| (words, Some(start)));
        let is_gloss = matches!(before, Some(Piece::Chain(_)))
            || index > 1 && lead.starts_with('(') && !lead.contains([')', ':']);
        Self { chain, lead, lead_start, trail, is_gloss, in_turn: None }
    }

    fn is_in_sentence(&self) -> bool {
        self.lead.split(' ').count() > 4
            || self.lead.chars().filter(|c| *c >= '\u{2e80}').count() > 8
            || [" of", " to", " by", "与", "和", "比"].iter().any(|end| self.lead.ends_with(end))
    }

    /// The writer's own name for it: a first link such as `s1`, or the last word before its `=`.
    fn name(&self) -> Option<&'a str> {
        let first = self.chain.links.first()?;
        match &first.expr.form {
            Form::Name(name) => Some(name),
            _ => self.lead.rsplit([' ', ',', ';', ':']).next().filter(|_| first.relation.is_some()),
        }
    }
}

impl<'a> Reader<'a, '_> {
    pub(super) fn prose(&mut self, line: &'a Line, cell: &'a Cell) {
        let text = &cell.text[..cell.text.floor_char_boundary(MAX_CUED)];
        let words = Words::of(text);
        let is_own_method =
            says_smoothed(text, &words) == Some(self.vocabulary.part.method.is_smoothed());
        if is_own_method || words.has(Cue::Retracts) {
            self.statements.push(Statement::Restart);
        }
        self.aside = self.aside.filter(|_| !is_own_method && line.heading.is_none());
        let has_working = cell.chains().any(|chain| {
            chain.broken || chain.has_share() || chain.has_probability() && has_number(cell)
        });
        self.note_head(line, has_working);
        let (mut first, mut sentence) = (None, String::new());
        for (index, piece) in cell.pieces.iter().enumerate() {
            let is_measure = self.measure(piece, cell.pieces.get(index + 1));
            match piece {
                Piece::Words(words, _) if ends_sentence(words) || sentence.len() > MAX_CUED => {
                    sentence.clear()
                }
                Piece::Words(words, _) => {
                    sentence += &format!(
                        "{} ",
                        &words[words.ceil_char_boundary(words.len().saturating_sub(MAX_CUED))..]
                    )
                }
                Piece::Chain(chain) if is_measure || self.vocabulary.is_name(chain) => {}
                Piece::Chain(chain) => {
                    let own = Place::new(chain, &cell.pieces, index);
                    let place = Place { in_turn: self.in_turn(&cell.pieces, index), ..own };
                    let mut formula = self.labelled(&place, cell, &mut first);
                    let around = format!(
                        "{sentence}{}",
                        first_clause(&place.trail[..place.trail.floor_char_boundary(60)])
                    );
                    formula.aside = Aside::of(&around, self.vocabulary.part).or(self.aside);
                    self.statements.push(Statement::Formula(formula));
                }
            }
        }
        self.follow_context(line, text, has_working);
        let runs_on = !has_working && line.heading.is_none() && !ends_sentence(text);
        self.running = if runs_on { text } else { "" };
    }

    /// A heading or a lead-in says what the lines below it are about.
    fn follow_context(&mut self, line: &Line, text: &str, has_working: bool) {
        let leads_in = line.heading.is_some() || text.ends_with(':');
        if has_working && !leads_in {
            let names_other = |class| self.vocabulary.classes_in(text).any(|other| other != class);
            self.context.class = self.context.class.filter(|&class| !names_other(class));
            return;
        }
        let hints = self.vocabulary.hints(text, Hints::default());
        self.context = match (leads_in || hints.stray <= 2) && hints.stray < 6 {
            true => hints,
            false => Hints { topic: hints.topic, stray: hints.stray, ..Hints::default() },
        };
        self.caption = match self.vocabulary.features_in(text)[..] {
            [only] => Some(only),
            [] => self.caption.filter(|_| line.heading.is_none()),
            _ => None,
        };
        let part = self.vocabulary.part;
        let own = Aside::of(text, part)
            .filter(|_| Aside::of(&format!("{} {text}", self.running), part).is_some());
        let lasting = self.aside.filter(|aside| *aside == Aside::OtherMethod);
        self.aside = own.filter(|aside| *aside == Aside::OtherMethod || leads_in).or(lasting);
    }

    /// `first` holds the hints of the line's first number, which the later ones share.
    fn labelled(&self, place: &Place<'a>, cell: &Cell, first: &mut Option<Hints>) -> Formula<'a> {
        let (vocabulary, chain) = (self.vocabulary, place.chain);
        let mut formula = self.formula(chain);
        formula.setting = if place.is_in_sentence() { Setting::Sentence } else { Setting::Line };
        if chain.links.first().is_none_or(|link| link.expr.has_probability()) {
            return formula;
        }
        let own = self.own_hints(place, *first);
        let line = own.or(*first.get_or_insert(own));
        let mut hints = line.or(Hints { value: None, feature: None, ..self.context });
        hints.feature = hints
            .feature
            .or(self.subject.feature().filter(|_| hints.topic == Some(Topic::Density)));
        // "14 rows in total" above it does not make it a count.
        if hints.value.is_some() || hints.topic == Some(Topic::Other) && line.topic.is_none() {
            hints.topic = own.topic;
        }
        let is_worked = chain
            .links
            .iter()
            .any(|link| matches!(link.expr.form, Form::Product(_) | Form::Sum(_)));
        if vocabulary.part.loss.is_some()
            && is_worked
            && Cue::Loss.is_in(place.name().unwrap_or(place.lead))
        {
            hints.topic = Some(Topic::Risk);
        }
        let stray = own.stray.max(first.map_or(0, |first| first.stray));
        let is_terse =
            stray <= 1 && !place.lead.is_empty() && !place.is_gloss && cell.text.len() < 400;
        let is_whole = matches!(&chain.links[..], [only] if only.expr.is_integer());
        // A count of 0 is no probability.
        let is_share = !is_whole
            || is_terse
                && match hints.value {
                    Some(_) => cell.chains().any(Chain::has_share),
                    None => own.topic.is_some_and(|topic| topic != Topic::Prior),
                };
        if is_share {
            formula.label = vocabulary.hinted(hints);
        }
        if is_terse && !is_whole && self.is_firm(hints, line) {
            formula.basis = Basis::Firm;
        }
        if let Some(start) =
            place.lead_start.filter(|_| is_terse && !place.lead.starts_with([',', ';']))
        {
            formula.span.start = start;
        }
        let names_class =
            own.class.is_some() && (is_terse || self.class_after(place, true) == own.class);
        Formula { class: hints.class, names_class, name: place.name().map(key), ..formula }
    }

    fn own_hints(&self, place: &Place, first: Option<Hints>) -> Hints {
        let named = place.chain.links.first().and_then(|link| match &link.expr.form {
            Form::Name(name) => Some(name.as_str()),
            _ => None,
        });
        let known = Hints {
            feature: first.and_then(|first| first.feature).or(self.caption),
            ..Hints::default()
        };
        let own =
            self.vocabulary.hints(named.or(place.in_turn.as_deref()).unwrap_or(place.lead), known);
        Hints { class: self.class_after(place, own.class.is_none()).or(own.class), ..own }
    }

    /// For one of a list, the words before the list, or those after it too, with only its own name left in them.
    fn in_turn(&self, pieces: &'a [Piece], index: usize) -> Option<String> {
        let (first, last) = list_at(pieces, index)?;
        let place = |at: usize| match &pieces[at] {
            Piece::Chain(chain) => Some(Place::new(chain, pieces, at)),
            Piece::Words(..) => None,
        };
        let (lead, trail) = (place(first)?.lead, place(last)?.trail);
        let trail = trail.strip_prefix("for ").and_then(|own| own.split([',', ';', '.']).next());
        let both = trail.map(|trail| format!("{lead} {trail}"));
        let mut words =
            [lead].into_iter().chain(both.as_deref()).filter(|own| own.len() <= MAX_CUED);
        words.find_map(|own| {
            self.vocabulary.in_turn(own, (index - first) / 2, (last - first) / 2 + 1)
        })
    }

    /// The class of "2/9 for yes and 3/5 for no" and, if it `may_be_bare`, of "77% yes, 23% no".
    fn class_after(&self, place: &Place, may_be_bare: bool) -> Option<usize> {
        let trail = place.in_turn.is_none().then_some(place.trail)?;
        let after = ["for ", "given ", "("].iter().find_map(|word| trail.strip_prefix(word));
        let is_bare = may_be_bare
            && place.chain.text.ends_with('%')
            && first_clause(trail).len() < trail.len();
        let hints = self
            .vocabulary
            .hints(first_clause(after.or(is_bare.then_some(trail))?), Hints::default());
        hints.class.filter(|_| hints.stray == 0)
    }

    /// `line` is what of these hints the line itself gives.
    fn is_firm(&self, hints: Hints, line: Hints) -> bool {
        let is_under_priors = self.context.topic == Some(Topic::Prior) && self.context.stray <= 1;
        let asks_only_estimates = self.vocabulary.part.query.is_none() && line.class.is_some();
        match hints.topic {
            _ if hints.is_ambiguous || hints.class.is_none() && hints.value.is_some() => false,
            // Without its feature, it may be any of the class's conditionals.
            Some(Topic::Density | Topic::Conditional) => {
                hints.feature.is_some() || hints.value.is_some()
            }
            _ => {
                hints.value.is_some()
                    || line.topic.is_some()
                    || is_under_priors && line.class.is_some()
                    || asks_only_estimates
            }
        }
    }

    /// Follows the subject through the words, and takes the piece if it gives a moment.
    fn measure(&mut self, piece: &'a Piece, next: Option<&Piece>) -> bool {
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
                let (label, basis) = vocabulary.moments(moment, own, self.subject);
                self.subject = own.or(self.subject);
                let setting = if own.is_doubtful() { Setting::Sentence } else { Setting::Line };
                self.statements.push(Statement::Formula(Formula {
                    label,
                    basis,
                    setting,
                    ..self.formula(chain)
                }));
                return true;
            }
            Piece::Chain(_) => {}
        }
        false
    }
}
