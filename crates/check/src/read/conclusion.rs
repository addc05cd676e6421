//! Finds the sentences in which a writer names the class.
//!
//! Class names are common words (no, 是, a, 1), so a mention counts only in the right company.
//! Only a firm conclusion can be called wrong.

use bayeswork_notation::Span;
use bayeswork_notation::working::{Line, Piece};

use super::cues::{
    ACTS, ANNOUNCES, DENIALS, EQUAL, FOLLOWS, FORMULA, GREATER, LESSER, TIE, UNDECIDED, WHAT_IF,
    has_word, last_of,
};
use super::vocabulary::{Event, Vocabulary, key};

#[derive(Clone, Debug)]
pub struct Conclusion {
    pub span: Span,
    pub says: Says,
    pub firm: bool,
    pub announced: bool,
    /// Whether it is headed as the answer, and so may come before the working.
    pub headed: bool,
    /// Whether it is a what-if, or a remark that proves nothing when it is off.
    pub aside: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Says {
    Class(usize),
    Tie,
    NoDecision,
    /// It announces an answer that cannot be read.
    Unknown,
}

impl Vocabulary<'_> {
    /// `before` holds the unfinished words of the line above, such as "Answer:".
    pub(super) fn conclusions(
        &self,
        line: &Line,
        before: &mut String,
        next: Option<&Line>,
    ) -> Vec<Conclusion> {
        let mut sentences: Vec<(String, Span)> = Vec::new();
        let mut open = false;
        for piece in line.cells.iter().flat_map(|cell| &cell.pieces) {
            let (text, span) = match piece {
                Piece::Words(words, span) => (words.to_ascii_lowercase(), span),
                Piece::Chain(chain)
                    if self.is_name(chain)
                        || matches!(&chain.links[..], [only] if only.expr.is_integer()) =>
                {
                    (chain.text.to_ascii_lowercase(), &chain.span)
                }
                Piece::Chain(chain) => (FORMULA.to_string(), &chain.span),
            };
            match sentences.last_mut().filter(|_| open) {
                Some((sentence, whole)) => {
                    *sentence += &format!(" {text}");
                    // What follows a formula is quoted without it.
                    let follows_formula = text.len() > 3
                        && sentence[..sentence.len() - text.len()].trim_end().ends_with(FORMULA);
                    *whole = if follows_formula
                        && !self.mentions(&text[..text.floor_char_boundary(200)]).is_empty()
                    {
                        span.clone()
                    } else {
                        whole.start..span.end
                    };
                }
                None => sentences.push((text.clone(), span.clone())),
            }
            open = !text.ends_with(['.', '。', '!', '?']);
        }
        // Prose that is wrapped goes on in lower case.
        let runs_on = open
            && line.text().len() > 60
            && next.is_some_and(|next| next.text().starts_with(|c: char| c.is_ascii_lowercase()));
        let count = sentences.len();
        let found = sentences.iter().enumerate().filter_map(|(index, (text, span))| {
            // Words above a table introduce it, not a class in its margin.
            let prefix = if index == 0 && line.cells.len() == 1 { before.as_str() } else { "" };
            let text = &text[text.ceil_char_boundary(text.len().saturating_sub(500))..];
            let mut conclusion = self.conclusion(
                prefix,
                text,
                span.clone(),
                line.cells.len() > 1 || line.heading.is_some(),
            )?;
            conclusion.firm &= !(runs_on && index + 1 == count);
            Some(conclusion)
        });
        let found: Vec<_> = found.collect();
        if let Some((last, _)) = sentences.last() {
            let tail = last.rsplit(FORMULA).next().unwrap_or_default();
            let is_spent = !open || found.iter().any(|conclusion| conclusion.says != Says::Unknown);
            *before = if is_spent {
                String::new()
            } else {
                format!("{} ", &tail[tail.ceil_char_boundary(tail.len().saturating_sub(60))..])
            };
        }
        found
    }

    fn conclusion(
        &self,
        prefix: &str,
        text: &str,
        span: Span,
        is_label: bool,
    ) -> Option<Conclusion> {
        let whole = format!("{prefix}{text}");
        let announced = last_of(&whole, ANNOUNCES).is_some();
        let follows = last_of(&whole, FOLLOWS).is_some();
        let headed = last_of(
            &whole,
            &["answer", "conclusion", "result", "prediction", "答案", "答:", "结论", "结果"],
        )
        .is_some();
        let make = |says, firm, aside| {
            Some(Conclusion { span: span.clone(), says, firm, announced, headed, aside })
        };
        // "Although …, but y = 1" means its last clause.
        let turn = last_of(&whole, &["but ", "however", "但", "不过", "然而"])
            .filter(|&turn| last_of(&whole, ANNOUNCES).max(last_of(&whole, FOLLOWS)) > Some(turn));
        let what_if = last_of(&whole, WHAT_IF) > turn || text.ends_with('?');
        if has_word(text, TIE) {
            let denied = last_of(
                text,
                &[
                    "no tie",
                    "not a tie",
                    "not tie",
                    "almost",
                    "near",
                    "不是",
                    "没有",
                    "几乎",
                    "接近",
                    "不存在",
                ],
            )
            .is_some();
            if !denied {
                return make(Says::Tie, !what_if && !is_label && (announced || follows), true);
            }
        }
        let mentions = self.mentions(text);
        let named: usize = mentions.iter().map(|mention| mention.range.len()).sum();
        // Names and nothing else are a legend.
        if mentions.len() > 1 && named + mentions.len() > text.len() {
            return None;
        }
        let mut found: Vec<_> = mentions
            .iter()
            .filter_map(|mention| self.mentioned(prefix, text, mention, is_label))
            .collect();
        if found.iter().any(|(_, firm)| *firm) {
            found.retain(|(_, firm)| *firm);
        }
        match found.last() {
            Some(&(class, firm)) if found.iter().all(|(other, _)| *other == class) => {
                return make(
                    Says::Class(class),
                    firm && !what_if,
                    what_if || !(announced || follows),
                );
            }
            // "It is not yes, so it is no": the last word stands, but not firmly.
            Some(&(class, _)) if !has_word(text, EQUAL) => {
                return make(
                    Says::Class(class),
                    false,
                    what_if || last_of(text, ANNOUNCES).or(last_of(text, FOLLOWS)).is_none(),
                );
            }
            _ => {}
        }
        if has_word(text, UNDECIDED)
            && !(self.class_for(true).is_some() && last_of(text, ACTS).is_some())
        {
            return make(Says::NoDecision, false, true);
        } else if has_word(text, EQUAL) {
            return make(Says::Tie, false, true);
        }
        let cue = last_of(&whole, ANNOUNCES)
            .max(last_of(&whole, FOLLOWS))
            .filter(|_| !is_label && !text.ends_with(':'))?;
        let (tail, clause) = (
            &whole[cue..],
            whole.rsplit([',', ';', FORMULA]).find(|clause| clause.len() > 2).unwrap_or_default(),
        );
        let stem: String = key(&self.part.data.class.name).chars().take(3).collect();
        let acts = last_of(tail, ACTS).is_some() || stem.len() >= 3 && tail.contains(&stem);
        match self
            .class_for(last_of(tail, DENIALS).or(last_of(clause, DENIALS)).is_none())
            .filter(|_| acts)
        {
            Some(class) => make(
                Says::Class(class),
                !what_if && !tail.contains(FORMULA) && tail.len() < 60,
                what_if,
            ),
            None if last_of(text, ANNOUNCES).is_some() && !text.contains(FORMULA) && !what_if => {
                make(Says::Unknown, false, false)
            }
            None => None,
        }
    }

    /// A script that ends by naming one class means it, in whatever words: "The ticket goes to tech."
    pub(super) fn last_word(&self, line: &Line) -> Option<Conclusion> {
        let [cell] = &line.cells[..] else { return None };
        let Some(Piece::Words(words, span)) = cell.pieces.last().filter(|_| cell.text.len() < 300)
        else {
            return None;
        };
        let text = words.to_ascii_lowercase();
        let class_of =
            |event: &Event| if let Event::Class(class) = *event { Some(class) } else { None };
        let named = self.mentions(&text).into_iter().filter(|mention| {
            let name = &text[mention.range.clone()];
            name.len() > 1 && name.parse::<i64>().is_err()
        });
        let mut classes: Vec<_> =
            named.filter_map(|mention| mention.events.iter().find_map(class_of)).collect();
        classes.dedup();
        let worse = if self.part.loss.is_some() { GREATER } else { LESSER };
        ([WHAT_IF, worse].iter().all(|words| last_of(&text, words).is_none())
            && !text.ends_with(['?', ':']))
        .then_some(())?;
        let affirms = last_of(&text, DENIALS).is_none();
        let class = match self.class_for(affirms) {
            // Yes and no are too common to go by, but "We don't play" is plain.
            Some(class) => {
                Some(class).filter(|_| last_of(&text, ACTS).is_some() && text.len() < 40)?
            }
            None => classes.pop().filter(|_| classes.is_empty() && affirms)?,
        };
        Some(Conclusion {
            span: span.clone(),
            says: Says::Class(class),
            firm: false,
            announced: false,
            headed: false,
            aside: false,
        })
    }
}
