//! How a script is read, before any value is looked at. So it cannot tell a student what is right.

use bayeswork_messages::words;
use bayeswork_notation::{Flavour, Lines, Span};
use bayeswork_origin::{SourceMap, overlaps};
use bayeswork_problem::Problem;
use bayeswork_render::{Block, Document, Excerpt, Math, Table, Tone, say, shorten};
use serde_json::{Value, json};

use crate::answers::Answers;
use crate::feedback::{MAX_SHOWN, part_title, title};
use crate::json::{ignored_json, placed};
use crate::outcome::{Ignored, Reason, Resolution};
use crate::parts::Divided;
use crate::places::Places;
use crate::read::{Statement, Vocabulary, statements};
use crate::report::Outcome;
use crate::script::Script;
use crate::{gaps, parts};

pub struct Reading<'a> {
    problem: &'a Problem,
    text: &'a str,
    lines: Lines<'a>,
    map: &'a SourceMap,
    /// Each with its part. None is ignored.
    items: Vec<(usize, Span, Resolution<Math>)>,
    ignored: Vec<Ignored>,
}

pub fn reading<'a>(problem: &'a Problem, text: &'a str, flavour: Flavour) -> Reading<'a> {
    reading_mapped(problem, text, flavour, SourceMap::EMPTY)
}

/// The same for a text that was extracted from a file.
pub fn reading_mapped<'a>(
    problem: &'a Problem,
    text: &'a str,
    flavour: Flavour,
    map: &'a SourceMap,
) -> Reading<'a> {
    let mut script = Script::new(problem, text, flavour);
    let vocabularies = Vocabulary::as_defined(&problem.parts, &script.lines);
    let (mut items, mut ignored) = (Vec::new(), Vec::new());
    let divided = parts::by_headings(problem, std::mem::take(&mut script.lines), &vocabularies);
    for (part, lines) in
        divided.iter().enumerate().filter(|(part, _)| problem.parts[*part].manual.is_none())
    {
        let (vocabulary, mut has_working) = (&vocabularies[part], false);
        for statement in statements(lines, vocabulary) {
            let found = match &statement {
                Statement::Formula(formula) => vocabulary.outlook(formula),
                Statement::Conclusion(conclusion) => {
                    Vec::from_iter(vocabulary.said(conclusion, has_working))
                }
                Statement::Restart => Vec::new(),
            };
            for (span, resolution) in found {
                match resolution {
                    Resolution::Ignored(why) => ignored.push(Ignored { span, why }),
                    _ => {
                        let doubt = gaps::reason_at(map, &span);
                        items.push((part, span, doubt.map_or(resolution, Resolution::Unread)))
                    }
                }
            }
            has_working |= matches!(statement, Statement::Formula(_));
        }
    }
    let divided = Divided {
        is_headed: divided.iter().map(|lines| !lines.is_empty()).collect(),
        lines: divided,
        unplaced: None,
    };
    for (part, span, math) in Answers::new(problem, text, flavour, &divided).outlook() {
        items.retain(|(_, own, read)| matches!(read, Resolution::Sure(_)) || !overlaps(own, &span));
        if items.iter().all(|(_, own, _)| !overlaps(own, &span)) {
            items.push((part, span, Resolution::Sure(math)));
        }
    }
    items.sort_by_key(|(part, ..)| *part);
    items.extend(script.beyond.clone().map(|span| (0, span, Resolution::Unread(Reason::Limit))));
    let unread = items.iter().filter(|(.., read)| matches!(read, Resolution::Unread(_)));
    let gaps = gaps::unshown(text, map, true, &unread.map(|(_, span, _)| span).collect::<Vec<_>>());
    items.extend(gaps.into_iter().map(|(span, reason)| (0, span, Resolution::Unread(reason))));
    let ignored =
        script.left_over(items.iter().map(|(_, span, _)| span.clone()).collect(), ignored);
    Reading { problem, text, lines: Lines::new(text), map, items, ignored }
}

impl Reading<'_> {
    fn places(&self) -> Places<'_> {
        Places { text: self.text, lines: &self.lines, map: self.map }
    }

    /// Whether there is working, and all of it was read.
    pub fn outcome(&self) -> Outcome {
        match self.items.iter().any(|(.., read)| matches!(read, Resolution::Unread(_))) {
            true => Outcome::Unsure,
            false if self.items.is_empty() => Outcome::Wrong,
            false => Outcome::Right,
        }
    }

    pub fn json(&self) -> Value {
        let claims = self.items.iter().map(|(part, span, read)| {
            let (math, reason) = match read {
                Resolution::Sure(math) | Resolution::IfRight(math) => (Some(math), None),
                Resolution::Unread(reason) => (None, Some(*reason)),
                Resolution::Ignored(_) => (None, None),
            };
            let mut json = placed(&self.problem.parts[*part], self.places(), span, math, reason);
            json["sure"] = matches!(read, Resolution::Sure(_)).into();
            json
        });
        let ignored = ignored_json(self.text, &self.lines, &self.ignored);
        json!({ "schema": 1, "claims": claims.collect::<Vec<_>>(), "ignored": ignored })
    }

    fn excerpt(&self, span: &Span, read: &Resolution<Math>) -> Block {
        let lang = self.problem.lang;
        let (id, verdict, tone) = match read {
            Resolution::Unread(_) => ("unread", words!(lang, check::unread), Tone::Unknown),
            _ => ("read", words!(lang, check::read_as), Tone::Neutral),
        };
        let (typeset, note) = match read {
            Resolution::Sure(math) => (Some(math.clone()), None),
            Resolution::IfRight(math) => {
                (Some(math.clone()), Some(say!(lang, check::nothing_says_sure_what)))
            }
            Resolution::Unread(reason) => (None, Some(reason.words(lang))),
            Resolution::Ignored(_) => (None, None),
        };
        Block::Excerpt(Excerpt {
            id,
            verdict: verdict.into(),
            tone,
            place: self.places().words(lang, span),
            source: typeset.as_ref().map_or_else(|| self.text[span.clone()].into(), Math::plain),
            span: span.clone(),
            mark: 0..0,
            typeset: typeset.map(Into::into),
            notes: note.into_iter().map(Block::Paragraph).collect(),
        })
    }

    pub fn document(&self) -> Document {
        let lang = self.problem.lang;
        let mut blocks =
            Vec::from_iter(self.items.is_empty().then(|| crate::feedback::no_working(lang)));
        for index in 0..self.problem.parts.len() {
            let items = self.items.iter().filter(|(part, ..)| *part == index).take(MAX_SHOWN);
            let body: Vec<_> = items.map(|(_, span, read)| self.excerpt(span, read)).collect();
            match part_title(self.problem, index).filter(|_| !body.is_empty()) {
                Some(title) => blocks.push(Block::Section(title, body)),
                None => blocks.extend(body),
            }
        }
        if !self.ignored.is_empty() {
            let mut table = Table::new([
                words!(lang, check::reading_where),
                words!(lang, check::text),
                words!(lang, check::taken_for),
            ]);
            for Ignored { span, why } in self.ignored.iter().take(MAX_SHOWN) {
                let text = shorten(self.text[span.clone()].lines().next().unwrap_or_default(), 40);
                table.push([
                    self.places().words(lang, span),
                    (&*text).into(),
                    why.words(lang).into(),
                ]);
            }
            blocks.push(Block::Section(
                say!(lang, check::numbers_not_marked),
                vec![Block::Table(table)],
            ));
        }
        Document { lang, title: title(self.problem, say!(lang, check::how_working_read)), blocks }
    }
}
