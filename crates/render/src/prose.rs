//! An author's Markdown as blocks, so that every format can draw it.
//!
//! Raw HTML, and TeX that KaTeX rejects, stay text. Nested lists and quotations are flattened.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::{Block, Chain, Inline, Math, Table, Text, katex};

/// Deeper styles are dropped, because drawing recurses on them.
const MAX_STYLES: usize = 8;

pub fn from_markdown(markdown: &str) -> Vec<Block> {
    let mut reader = Reader::default();
    Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES)
        .for_each(|event| reader.read(event));
    reader.flush();
    reader.blocks
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    text: Text,
    /// The text before each open style.
    styles: Vec<Text>,
    links: Vec<String>,
    lists: usize,
    row: Vec<Text>,
    in_code: bool,
}

impl Reader {
    fn read(&mut self, event: Event) {
        match event {
            Event::Text(code) if self.in_code => {
                if let Some(Block::Code(block)) = self.blocks.last_mut() {
                    block.push_str(&code);
                }
            }
            Event::Text(words) | Event::Html(words) | Event::InlineHtml(words) => {
                self.words(&words)
            }
            Event::SoftBreak | Event::HardBreak => self.words(" "),
            Event::Code(code) => self.text.0.push(Inline::Code(code.to_string())),
            Event::DisplayMath(tex) if self.lists == 0 && katex::typeset(&tex, true).is_ok() => {
                self.flush();
                self.blocks.push(Block::Chains(vec![Chain::new(Math::Authored(tex.to_string()))]));
            }
            Event::InlineMath(tex) | Event::DisplayMath(tex) => match katex::typeset(&tex, false) {
                Ok(_) => self.text.0.push(Inline::Math(Math::Authored(tex.to_string()))),
                Err(_) => self.words(&format!("${tex}$")),
            },
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Strong | Tag::Emphasis | Tag::Heading { .. } => {
                self.styles.push(std::mem::take(&mut self.text));
            }
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                self.links.push(dest_url.to_string())
            }
            Tag::List(start) => {
                self.flush();
                if self.lists == 0 {
                    self.blocks.push(Block::List(start, Vec::new()));
                }
                self.lists += 1;
            }
            Tag::CodeBlock(_) if self.lists == 0 => {
                self.in_code = true;
                self.blocks.push(Block::Code(String::new()));
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong => self.style(Inline::Strong),
            TagEnd::Emphasis => self.style(Inline::Emphasis),
            TagEnd::Heading(_) => {
                self.style(Inline::Strong);
                self.flush();
            }
            TagEnd::Link | TagEnd::Image => {
                let address = self.links.pop().unwrap_or_default();
                self.words(&format!(" ({address})"));
            }
            TagEnd::TableCell => self.row.push(std::mem::take(&mut self.text)),
            TagEnd::TableHead => self.blocks.push(Block::Table(Table::new(self.row.drain(..)))),
            TagEnd::TableRow => {
                if let Some(Block::Table(table)) = self.blocks.last_mut() {
                    table.push(self.row.drain(..));
                }
            }
            TagEnd::List(_) => self.lists -= 1,
            TagEnd::CodeBlock if self.in_code => self.in_code = false,
            TagEnd::Paragraph if self.lists > 0 => self.words(" "),
            _ => self.flush(),
        }
    }

    fn words(&mut self, words: &str) {
        self.text.0.push(Inline::Words(words.replace('\n', " ")));
    }

    fn style(&mut self, style: fn(Text) -> Inline) {
        let inner = std::mem::replace(&mut self.text, self.styles.pop().unwrap_or_default());
        if self.styles.len() < MAX_STYLES {
            self.text.0.push(style(inner));
        } else {
            self.text.0.extend(inner.0);
        }
    }

    fn flush(&mut self) {
        let text = std::mem::take(&mut self.text);
        match self.blocks.last_mut() {
            _ if text.plain().trim().is_empty() => {}
            Some(Block::List(_, items)) if self.lists > 0 => items.push(text),
            _ => self.blocks.push(Block::Paragraph(text)),
        }
    }
}
