//! A derivation with the verdict on each step, for people.

use bayeswork_messages::words;
use bayeswork_notation::Span;
use bayeswork_render::{Block, Excerpt, Lang, Math, Text, Tone, from_markdown, katex, say};

use crate::because::because;
use crate::derivation::{Content, Derivation, Fault, Inferred, Item, Outcome, Role, Stated, Step};
use crate::read::Slot;
use crate::reasons::{lacks, reason, unreadable};
use crate::story::story;
use crate::verdict::{Grounds, Verdict};
use crate::{show, typeset};

impl Grounds {
    fn notes(&self, lang: Lang, brief: bool) -> Vec<Text> {
        let list = |items: Vec<Text>| Text::join(items, words!(lang, language::semicolon));
        let own: Vec<_> = self
            .assumptions
            .iter()
            .filter(|own| !own.is_premise())
            .map(|own| typeset::statement(&own.statement))
            .collect();
        let mut seen = std::collections::HashSet::new();
        let presumed = self.presumptions.iter().filter(|real| seen.insert(show::real(real)));
        let presumed: Vec<_> = presumed
            .map(|real| Text::join([typeset::value(real), Math::notation("> 0").into()], " "))
            .collect();
        [
            (!own.is_empty() && !brief).then(|| say!(lang, proof::assumes_own, own = list(own))),
            (!presumed.is_empty())
                .then(|| say!(lang, proof::presumes_all_indices, presumed = list(presumed))),
            self.dirichlet.then(|| say!(lang, proof::uses_dirichlet_axiom)),
            self.is_cramped.then(|| say!(lang, proof::warning_no_model_assumptions)),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

impl Inferred {
    pub(crate) fn sentence(&self, lang: Lang) -> Text {
        match self {
            Self::Size(letter, slot) => {
                let what = match slot {
                    Slot::Class => say!(lang, proof::classes_k),
                    Slot::Feature => say!(lang, proof::features_n),
                    Slot::Value => say!(lang, proof::feature_values),
                    _ => say!(lang, proof::samples_n),
                };
                say!(lang, proof::letter_number_what, letter = Math::notation(letter), what)
            }
            Self::TwoClasses(label) => {
                say!(lang, proof::there_are_two_classes_c_is, label = label.to_string())
            }
            Self::TwoValues => say!(lang, proof::each_feature_two_values),
            Self::Classes(name) => {
                say!(lang, proof::class_exactly_one_them, name = Math::notation(name))
            }
            Self::Features(letter) => {
                say!(lang, proof::feature_input, name = Math::notation(format!("{letter}_j")))
            }
            Self::Classifier(name) => {
                say!(lang, proof::any_classifier, name = Math::notation(name))
            }
            Self::Unknown(real) => say!(lang, proof::unknown_number, name = typeset::value(real)),
            Self::Multiplier(real) => {
                say!(lang, proof::multiplier_any_sign, name = typeset::value(real))
            }
            Self::Definition(name, real) => {
                say!(lang, proof::own, own = typeset::definition(name, real))
            }
            Self::Assumed(statement) => {
                say!(lang, proof::own, own = typeset::statement(statement))
            }
        }
    }
}

impl Stated {
    pub(crate) fn id(&self) -> &'static str {
        ["definition", "hypothesis", "goal"][self.role as usize]
    }

    fn notes(&self, lang: Lang) -> Vec<Block> {
        let treatment = match (self.role, self.is_reached) {
            (Role::Definition, _) => {
                say!(lang, proof::name_stands_from)
            }
            (Role::Hypothesis, _) => say!(lang, proof::not_checked_later_steps),
            (Role::Goal, true) => say!(lang, proof::later_step_reaches),
            (Role::Goal, false) => say!(lang, proof::no_step_may_use),
        };
        let read = match &self.content {
            Content::Statement(statement) => Some(typeset::statement(statement)),
            Content::Name(name, value) => {
                value.as_ref().map(|value| typeset::definition(name, value))
            }
        };
        read.map(|read| reading(lang, read))
            .into_iter()
            .chain([treatment])
            .map(Block::Note)
            .collect()
    }
}

fn reading(lang: Lang, read: Text) -> Text {
    say!(lang, proof::read_as_read, read)
}

impl Step {
    pub(crate) fn because(&self, lang: Lang, has_lines: bool) -> Vec<Text> {
        let (Verdict::Proved(grounds), Some(statement)) = (&self.verdict, &self.statement) else {
            return Vec::new();
        };
        because(statement, grounds, &self.definitions)
            .into_iter()
            .map(|own| own.phrase(lang, has_lines))
            .collect()
    }

    pub(crate) fn notes(&self, lang: Lang, brief: bool) -> Vec<Block> {
        let follows = self.follows.map(|line| {
            if self.fault == Fault::Recovers {
                return say!(lang, proof::right_side_correct_slip, line);
            }
            say!(lang, proof::follows_from_line_not_proved, line)
        });
        match (&self.verdict, &self.statement) {
            (Verdict::Proved(grounds), Some(statement)) => {
                let read = (!brief).then(|| reading(lang, typeset::statement(statement)));
                let why = say!(
                    lang,
                    proof::because_why,
                    why = Text::join(self.because(lang, !brief), words!(lang, language::semicolon))
                );
                let lines =
                    Text::join(self.definitions.iter().copied(), words!(lang, language::comma));
                let defined = (!brief && !self.definitions.is_empty())
                    .then(|| say!(lang, proof::uses_what_defined_line, lines));
                let notes: Vec<_> = [why]
                    .into_iter()
                    .chain(follows)
                    .chain(defined)
                    .chain(grounds.notes(lang, brief))
                    .collect();
                read.into_iter().chain([Text::sentences(lang, notes)]).map(Block::Note).collect()
            }
            (Verdict::Refuted(found), Some(statement)) => {
                let needs = lacks(lang, &self.fault).map(|needs| match &self.fault {
                    Fault::Undefined(own) if own.is_empty() => {
                        say!(lang, proof::no_model_found_defined)
                    }
                    _ => say!(lang, proof::needs_say_line_starts, needs),
                });
                let read = Block::Paragraph(reading(lang, typeset::statement(statement)));
                [read]
                    .into_iter()
                    .chain(story(lang, statement, found))
                    .chain(needs.or(follows).map(Block::Paragraph))
                    .collect()
            }
            (Verdict::NotDecided(why), _) => vec![Block::Paragraph(reason(lang, why))],
            _ => Vec::new(),
        }
    }

    fn is_false(&self) -> bool {
        self.outcome() == Outcome::Refuted && self.fault == Fault::False
    }
}

impl Derivation<'_> {
    fn excerpt(&self, step: &Step, lang: Lang, for_book: bool) -> Block {
        let (verdict, tone) = match (step.outcome(), lacks(lang, &step.fault)) {
            (Outcome::Proved, _) => (say!(lang, proof::proved), Tone::Good),
            (Outcome::NotDecided, _) => (say!(lang, proof::not_decided), Tone::Unknown),
            _ if step.is_false() => (say!(lang, proof::refuted), Tone::Bad),
            _ if step.fault == Fault::Undefined(Vec::new()) => {
                (say!(lang, proof::undefined), Tone::Middling)
            }
            (_, Some(needs)) => (say!(lang, proof::needs_needs, needs), Tone::Middling),
            (_, None) => (say!(lang, proof::follows), Tone::Middling),
        };
        Block::Excerpt(Excerpt {
            id: step.outcome().id(),
            verdict,
            tone,
            notes: step.notes(lang, for_book),
            ..self.quoted(step.line, &step.span, lang, for_book)
        })
    }

    fn stated(&self, stated: &Stated, lang: Lang, for_book: bool) -> Block {
        Block::Excerpt(Excerpt {
            id: stated.id(),
            verdict: [
                words!(lang, proof::definition),
                words!(lang, proof::hypothesis),
                words!(lang, proof::goal),
            ][stated.role as usize]
                .into(),
            tone: Tone::Neutral,
            notes: stated.notes(lang),
            ..self.quoted(stated.line, &stated.span, lang, for_book)
        })
    }

    /// The source and its place, with no verdict yet.
    pub(crate) fn quoted(&self, line: usize, span: &Span, lang: Lang, for_book: bool) -> Excerpt {
        let source = self.text.get(span.clone()).unwrap_or_default();
        // A span ends with its last token, before any braces that only styled it.
        let mut tex = source.replace('&', " ").replace(r"\\", " ");
        let before = &self.text[..span.start.min(self.text.len())];
        if let Some(opening) = [r"\left", r"\mathop{", r"\operatorname*{", r"\mathbb{"]
            .into_iter()
            .find(|opening| before.ends_with(opening))
        {
            tex.insert_str(0, opening);
        }
        tex +=
            &"}".repeat(tex.matches('{').count().saturating_sub(tex.matches('}').count()).min(8));
        let typeset = (source.len() < 2000 && katex::typeset(&tex, false).is_ok())
            .then_some(Math::Authored(tex));
        let place = if for_book { Text::default() } else { say!(lang, proof::line_line, line) };
        Excerpt {
            id: "",
            verdict: Default::default(),
            tone: Tone::Unknown,
            place,
            source: source.into(),
            span: span.clone(),
            mark: 0..0,
            typeset: typeset.map(Into::into),
            notes: Vec::new(),
        }
    }

    /// The verdicts and their tally or, for a book, the verdicts within the author's own text.
    pub fn blocks(&self, lang: Lang, for_book: bool) -> Vec<Block> {
        let (mut blocks, mut prose) = (Vec::new(), String::new());
        // A book shows an inline formula once, in its sentence.
        let is_shown = |item: &&Item| match item {
            Item::Step(step) => !(for_book && step.is_inline),
            Item::Stated(stated) => !(for_book && stated.is_inline),
            Item::Aside(_) | Item::Inferred(..) => !for_book,
            _ => true,
        };
        let mut items = self.items.iter().filter(is_shown).peekable();
        while let Some(item) = items.next() {
            if !matches!(item, Item::Prose(_)) {
                blocks.extend(from_markdown(&std::mem::take(&mut prose)));
            }
            match item {
                Item::Prose(span) if for_book => {
                    prose += &format!("{}\n", &self.text[span.clone()])
                }
                // The page has its own title.
                Item::Heading(2.., span) if for_book => {
                    prose += &format!("## {}\n\n", &self.text[span.clone()])
                }
                Item::Unread(line, why) => {
                    let place = if *line == 0 {
                        Text::code("--assume")
                    } else {
                        say!(lang, proof::report_line_line, line = *line)
                    };
                    blocks.push(Block::Note(Text::join(
                        [place, unreadable(lang, why)],
                        words!(lang, language::colon),
                    )));
                }
                Item::Inferred(line, first) => {
                    let mut all = vec![first.sentence(lang)];
                    while let Some(Item::Inferred(_, own)) =
                        items.next_if(|next| matches!(next, Item::Inferred(its, _) if its == line))
                    {
                        all.push(own.sentence(lang));
                    }
                    blocks.push(Block::Note(match *line {
                        0 => {
                            say!(lang, proof::inferred_all, all = Text::sentences(lang, all))
                        }
                        line => say!(
                            lang,
                            proof::inferred_from_line,
                            line,
                            all = Text::sentences(lang, all)
                        ),
                    }));
                }
                Item::Step(step) | Item::Aside(step) => {
                    blocks.push(self.excerpt(step, lang, for_book))
                }
                Item::Stated(stated) => blocks.push(self.stated(stated, lang, for_book)),
                _ => {}
            }
        }
        blocks.extend(from_markdown(&prose));
        blocks.extend((!for_book).then(|| Block::Answer(self.tally(lang))));
        blocks
    }

    fn tally(&self, lang: Lang) -> Text {
        let count = |outcome| self.steps().filter(|step| step.outcome() == outcome).count();
        let refuted = self.steps().filter(|step| step.is_false()).count();
        let lesser = count(Outcome::Refuted) - refuted;
        let asides = self.items.iter().filter(|item| matches!(item, Item::Aside(_))).count();
        if self.steps().count() + asides == 0 {
            return say!(
                lang,
                proof::no_step_checked_write,
                example = Text::code(r"$$ \sum_k N_k = N $$")
            );
        }
        Text::sentences(
            lang,
            [
                Some(say!(lang, proof::proved_refuted, proved = count(Outcome::Proved), refuted)),
                (lesser > 0).then(|| say!(lang, proof::need_more, lesser)),
                Some(say!(
                    lang,
                    proof::not_decided_inline_formulas,
                    open = count(Outcome::NotDecided),
                    unchecked = self.unchecked
                )),
                (asides > 0).then(|| say!(lang, proof::claims_within_sentence_not, asides)),
            ]
            .into_iter()
            .flatten(),
        )
    }
}
