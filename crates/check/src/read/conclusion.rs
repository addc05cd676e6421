//! Finds the sentences in which a writer names the class.
//!
//! Class names are common words (no, 是, a, 1), so a mention counts only in the right company.
//! Only a firm conclusion can be called wrong.

use std::ops::Range;

use bayeswork_notation::Span;
use bayeswork_notation::lexicon::{Cue, Words};
use bayeswork_notation::working::{Chain, Line, Piece};

use super::mentions::Mention;
use super::vocabulary::Vocabulary;

/// Stands for a formula within a sentence.
pub(super) const FORMULA: char = '§';

#[derive(Clone, Debug)]
pub struct Conclusion {
    pub span: Span,
    pub says: Says,
    pub strength: Strength,
    pub is_announced: bool,
    /// Whether it is headed as the answer, and so may come before the working.
    pub is_headed: bool,
    /// Whether it speaks of the most probable class, which under a loss is not the decision.
    pub is_of_probability: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Says {
    Class(usize),
    Tie,
    NoDecision,
    /// It announces an answer that cannot be read.
    Unknown,
    /// It may take back the answer before it.
    Otherwise,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// A what-if, or a remark that proves nothing when it is off.
    Passing,
    /// It names a class, in words that we do not know.
    Mention,
    /// It is surely a conclusion, but may not be of this class.
    Loose,
    Firm,
}

impl Conclusion {
    pub fn new(span: Span, says: Says, strength: Strength) -> Self {
        Self {
            span,
            says,
            strength,
            is_announced: false,
            is_headed: false,
            is_of_probability: false,
        }
    }
}

/// A sentence in lower case, after any unfinished words of the line above.
pub(super) struct Sentence {
    pub whole: String,
    /// Where its own words start.
    pub start: usize,
    pub words: Words,
    /// Whether it is a heading or a table's row.
    pub is_label: bool,
}

impl Sentence {
    fn new(whole: String, start: usize, is_label: bool, mentions: &[Mention]) -> Self {
        let mut words = Words::of(&whole);
        // A value such as `no` or 不好 denies nothing.
        let is_value = |word: &Range<usize>| {
            mentions.iter().any(|name| {
                name.class().is_none()
                    && name.events[0].value().is_some()
                    && word.start.checked_sub(start).is_some_and(|at| name.range.contains(&at))
            })
        };
        words.withdraw(Cue::Denial, is_value);
        Self { whole, start, words, is_label }
    }

    pub fn text(&self) -> &str {
        &self.whole[self.start..]
    }

    /// Where the last word that announces or infers something ends.
    pub fn cue(&self) -> Option<usize> {
        self.words.last(Cue::Announces).max(self.words.last(Cue::Follows))
    }

    /// Whether the name that stands here only says whose a number is: `y=1: 3/5 × …`, or `0.02 (no)`.
    pub fn labels_a_number(&self, name: &Range<usize>) -> bool {
        let before = self.whole[..name.start].strip_suffix('(').map(str::trim_end);
        if before.is_some_and(|before| before.ends_with(FORMULA)) && self.cue().is_none() {
            return true;
        }
        let Some((between, _)) = self.whole[name.end..].split_once(FORMULA) else { return false };
        let is_cued = self
            .words
            .ranges(&[Cue::Announces, Cue::Follows, Cue::Greater])
            .any(|cue| self.start <= cue.start && cue.end <= name.start);
        let between = between.trim();
        let rates = [Cue::Wins, Cue::Greater].iter().any(|cue| cue.is_in(between));
        between.chars().count() <= 12
            && !rates
            && (!is_cued || between.ends_with(['=', ':']))
            && between != "("
    }

    /// "It is the most probable" is, but "…, so I decide on it" goes further.
    fn is_of_probability(&self) -> bool {
        let last = |cue| self.words.last(cue);
        let decides = last(Cue::Follows).filter(|&so| last(Cue::Announces) > Some(so));
        last(Cue::Likeliest) > last(Cue::Risk).max(last(Cue::Turn)).max(decides)
    }

    /// What stands before "because" or "although", if nothing is concluded after that.
    fn main_clause(&self) -> Option<&str> {
        let at = self.words.ranges(&[Cue::Qualifies]).find(|word| word.start > self.start)?.start;
        let mut concluding = self.words.ranges(&[Cue::Follows, Cue::Announces, Cue::Turn]);
        let main = self.whole[self.start..at].trim_end_matches([' ', ',', '(', '—']);
        concluding.all(|word| word.start < at).then_some(main)
    }

    fn has_own(&self, cue: Cue) -> bool {
        self.words.last(cue) > Some(self.start)
    }

    /// "Although …, but y = 1" means its last clause, and so does "Even though …, we choose".
    fn is_what_if(&self) -> bool {
        // What the priors favour is no answer, but an answer may go on to speak of them.
        let priors = self
            .words
            .last(Cue::Prior)
            .filter(|&at| self.words.last(Cue::Announces).is_none_or(|cue| cue > at));
        let Some(doubt) = self.words.last(Cue::Doubts).max(priors) else {
            return self.whole.ends_with('?');
        };
        let turn = self.words.last(Cue::Turn).filter(|&turn| self.cue() > Some(turn));
        // Nor does a remark in brackets take back what was said.
        let is_remark = self.whole[..doubt]
            .rfind('(')
            .is_some_and(|open| self.cue() < Some(open) && self.cue().is_some());
        Some(doubt) > turn && !is_remark || self.whole.ends_with('?')
    }
}

/// 不是 may name the class 否, but straight before another name it only denies that.
fn without_denials(text: &str, mentions: &mut Vec<Mention>) {
    let starts: Vec<_> =
        mentions.iter().filter(|own| own.class().is_some()).map(|own| own.range.start).collect();
    mentions.retain(|own| {
        !(Cue::Denial.is(&text[own.range.clone()]) && starts.contains(&own.range.end))
    });
}

fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

impl Vocabulary<'_> {
    /// `before` holds the unfinished words of the line above, such as "Answer:".
    pub(super) fn conclusions(
        &self,
        line: &Line,
        is_row: bool,
        before: &mut String,
        next: Option<&Line>,
    ) -> Vec<Conclusion> {
        let (sentences, is_open) = self.sentences(line);
        // Prose that is wrapped goes on in lower case.
        let runs_on = is_open
            && line.length() > 60
            && next.is_some_and(|next| next.text().starts_with(|c: char| c.is_ascii_lowercase()));
        let mut found = Vec::new();
        for (index, (text, span)) in sentences.iter().enumerate() {
            if !text.contains(char::is_alphanumeric) {
                continue;
            }
            // Words above a table introduce it, not a class in its margin.
            let prefix = if index == 0 && !is_row { before.as_str() } else { "" };
            let is_label = is_row || line.heading.is_some() && line.length() < 60;
            let (sentence, mentions) = self.sentence(prefix, tail(text, 500), is_label);
            let said = self.meant(&sentence, &mentions);
            if let Some(at) = sentence.recants(said.map(|(says, _)| says), &mentions) {
                found.push(Conclusion::new(span.clone(), Says::Otherwise, Strength::Passing));
                // What it says after that word is its new answer.
                if said.is_none_or(|(says, _)| sentence.answers_at(says, &mentions) < at) {
                    continue;
                }
            }
            let is_cut_short = runs_on && index + 1 == sentences.len();
            let most = if is_cut_short { Strength::Loose } else { Strength::Firm };
            found.extend(said.map(|(says, strength)| Conclusion {
                is_announced: sentence.words.has(Cue::Announces),
                is_headed: sentence.words.has(Cue::Answer),
                is_of_probability: sentence.is_of_probability(),
                ..Conclusion::new(span.clone(), says, strength.min(most))
            }));
        }
        if let Some((last, _)) = sentences.last() {
            let is_spent =
                !is_open || found.iter().any(|conclusion| conclusion.says != Says::Unknown);
            let unfinished = tail(last.rsplit(FORMULA).next().unwrap_or_default(), 60);
            *before = if is_spent || unfinished.is_empty() {
                String::new()
            } else {
                format!("{unfinished} ")
            };
        }
        found
    }

    fn sentence(&self, prefix: &str, text: &str, is_label: bool) -> (Sentence, Vec<Mention>) {
        let mut mentions = self.mentions(text);
        without_denials(text, &mut mentions);
        (Sentence::new([prefix, text].concat(), prefix.len(), is_label, &mentions), mentions)
    }

    /// What a sentence concludes. A reason or a concession after the answer changes nothing of it.
    fn meant(&self, sentence: &Sentence, mentions: &[Mention]) -> Option<(Says, Strength)> {
        let main = sentence.main_clause().and_then(|text| {
            let (main, mentions) =
                self.sentence(&sentence.whole[..sentence.start], text, sentence.is_label);
            let said = self.meant(&main, &mentions);
            said.filter(|said| matches!(said, (Says::Class(_), sure) if *sure > Strength::Passing))
        });
        main.or_else(|| match self.conclusion(sentence, mentions.to_vec())? {
            (Says::Class(class), strength)
                if self.may_be_averted(class, sentence, mentions)
                    || strength < Strength::Firm && self.ends_unread(class, sentence, mentions) =>
            {
                Some((Says::Unknown, Strength::Passing))
            }
            said => Some(said),
        })
    }

    /// A chain as a sentence has it. `argmax P(c|x) = yes` keeps its last link.
    fn in_words(&self, chain: &Chain, sentence: &str) -> String {
        let last = chain.text.rsplit('=').next().unwrap_or_default().trim();
        if self.is_name(chain) || matches!(&chain.links[..], [only] if only.expr.is_integer()) {
            chain.text.to_ascii_lowercase()
        } else if Cue::Extremum.is_in(tail(sentence, 200)) && self.is_class_value(last) {
            format!("{FORMULA} = {}", last.to_ascii_lowercase())
        } else {
            FORMULA.into()
        }
    }

    /// Also says whether the last is unfinished.
    fn sentences(&self, line: &Line) -> (Vec<(String, Span)>, bool) {
        let (mut sentences, mut is_open) = (Vec::<(String, Span)>::new(), false);
        for piece in line.cells.iter().flat_map(|cell| &cell.pieces) {
            let open = sentences.last_mut().filter(|_| is_open);
            let (text, span) = match piece {
                Piece::Words(words, span) => (words.to_ascii_lowercase(), span),
                Piece::Chain(chain) => {
                    (self.in_words(chain, open.as_ref().map_or("", |open| &open.0)), &chain.span)
                }
            };
            is_open = !text.ends_with(['.', '。', '!', '?']);
            let Some((sentence, whole)) = open else {
                sentences.push((text, span.clone()));
                continue;
            };
            // What follows a formula is quoted without it.
            let stands_alone = text.len() > 3
                && sentence.ends_with(FORMULA)
                && !self.mentions(&text[..text.floor_char_boundary(200)]).is_empty();
            *whole = if stands_alone { span.clone() } else { whole.start..span.end };
            *sentence += &format!(" {text}");
        }
        (sentences, is_open)
    }

    fn conclusion(
        &self,
        sentence: &Sentence,
        mut mentions: Vec<Mention>,
    ) -> Option<(Says, Strength)> {
        let is_what_if = sentence.is_what_if();
        let unless_what_if =
            |(says, strength)| (says, if is_what_if { Strength::Passing } else { strength });
        if sentence.has_own(Cue::Tie) && !sentence.has_own(Cue::Nearly) {
            let is_firm = !sentence.is_label && sentence.cue().is_some();
            return Some(unless_what_if((
                Says::Tie,
                if is_firm { Strength::Firm } else { Strength::Passing },
            )));
        }
        let text = sentence.text();
        let is_past_turn = |name: &Mention| {
            Some(sentence.start + name.range.start) >= sentence.words.last(Cue::Turn)
        };
        if sentence.words.has(Cue::Doubts)
            && mentions.iter().any(|name| name.class().is_some() && is_past_turn(name))
        {
            mentions.retain(is_past_turn);
        }
        // Names and nothing else are a legend.
        if mentions.len() > 1
            && mentions.iter().map(|mention| mention.range.len() + 1).sum::<usize>() > text.len()
        {
            return None;
        }
        // "y = 1 or y = -1" is right only for a tie.
        let mut classes = mentions.iter().rev().filter(|name| name.class().is_some());
        if let (Some(last), Some(before)) = (classes.next(), classes.next())
            && last.class() != before.class()
            && text
                .get(before.range.end..last.range.start)
                .is_some_and(|own| Cue::Or.is(own.trim_matches([' ', ',', '，'])))
            && !text[last.range.end..].contains(char::is_alphanumeric)
        {
            return Some((Says::Tie, Strength::Passing));
        }
        let class = |(class, strength)| unless_what_if((Says::Class(class), strength));
        if let Some(found) = self.put_forward(sentence, &mentions) {
            return Some(class(found));
        } else if sentence.has_own(Cue::Undecided) && self.story(sentence).is_none() {
            return Some((Says::NoDecision, Strength::Passing));
        } else if sentence.has_own(Cue::Equal)
            && self.closing(sentence, &mentions).is_none_or(|_| sentence.cue().is_none())
        {
            return Some((Says::Tie, Strength::Passing));
        }
        (!sentence.is_label && !text.ends_with(':')).then_some(())?;
        let is_unknown = sentence.has_own(Cue::Announces) && !text.contains(FORMULA) && !is_what_if;
        let found = self.closing(sentence, &mentions).or_else(|| self.story(sentence));
        found.map(class).or(is_unknown.then_some((Says::Unknown, Strength::Passing)))
    }
}
