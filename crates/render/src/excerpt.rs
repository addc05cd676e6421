//! A piece of someone's text, quoted with a verdict on it.

use std::ops::Range;
use std::sync::Arc;

use crate::{Block, Math, Text, shorten, visible};

/// Characters that are quoted on each side of the marked piece, and within it.
const CONTEXT: usize = 160;

#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    /// The verdict for programs.
    pub id: &'static str,
    pub verdict: Text,
    pub tone: Tone,
    pub place: Text,
    /// Quoted as text, whatever markup it holds.
    pub source: String,
    /// Where the source stands in its text.
    pub span: Range<usize>,
    /// The bytes of the source to point at; it may be empty.
    pub mark: Range<usize>,
    /// What HTML shows in place of the source.
    pub typeset: Option<Arc<Math>>,
    pub notes: Vec<Block>,
}

/// Each has a sign too, so that nothing rests on colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Good,
    Bad,
    Middling,
    Unknown,
    Neutral,
}

impl Tone {
    pub fn name(self) -> &'static str {
        ["good", "bad", "middling", "unknown", "neutral"][self as usize]
    }

    pub fn sign(self) -> &'static str {
        ["✓", "✗", "→", "?", "•"][self as usize]
    }
}

impl Excerpt {
    /// Those among some blocks and their sections, in order.
    pub fn all_in(blocks: &[Block]) -> Vec<&Self> {
        let each = blocks.iter().flat_map(|block| match block {
            Block::Excerpt(own) => vec![own],
            Block::Section(_, inner) => Self::all_in(inner),
            _ => Vec::new(),
        });
        each.collect()
    }

    /// The source on one line: before the mark, within it, and after it.
    pub(crate) fn pieces(&self) -> [String; 3] {
        let mark = self.source.get(self.mark.clone()).map_or(0..0, |_| self.mark.clone());
        let one_line = |text: &str| {
            let mut line = text.replace(['\n', '\t', '\r'], " ");
            let mut last = 'x';
            line.retain(|c| std::mem::replace(&mut last, c) != ' ' || c != ' ');
            visible(&line).into_owned()
        };
        let before = one_line(&self.source[..mark.start]);
        let cut =
            before.char_indices().rev().nth(CONTEXT).map(|(at, _)| format!("…{}", &before[at..]));
        let rest = |text: &str| {
            shorten(&one_line(text), if mark.is_empty() { 2 * CONTEXT } else { CONTEXT })
                .into_owned()
        };
        [cut.unwrap_or(before), rest(&self.source[mark.clone()]), rest(&self.source[mark.end..])]
    }

    /// For formats that have no layout of their own for it.
    pub(crate) fn as_blocks(&self) -> Vec<Block> {
        let head = Text::join(
            [self.verdict.clone().strong(), self.place.clone(), Text::code(self.pieces().concat())],
            " · ",
        );
        [Block::Paragraph(head)].into_iter().chain(self.notes.iter().cloned()).collect()
    }
}
