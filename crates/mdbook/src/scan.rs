//! Finds the directives and the math in a page, outside its code and comments.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

pub const OPENING: &str = "{{#bayeswork";

#[derive(Debug, PartialEq)]
pub enum Kind {
    Directive,
    Math {
        display: bool,
    },
    /// A directive that has no `}}`, or a `$$` that has no partner.
    Unclosed(&'static str),
}

/// A range of the page, with its delimiters.
#[derive(Debug, PartialEq)]
pub struct Span {
    pub range: Range<usize>,
    pub kind: Kind,
}

/// The spans in order of their starts. A directive may lie within math.
pub fn scan(page: &str) -> Vec<Span> {
    let literal = literal_ranges(page);
    let is_literal = |at: usize| literal.iter().any(|range| range.contains(&at));
    let mut spans = Vec::new();
    // What has been found is blanked out, so that Markdown's parser cannot trip on it.
    let mut rest = page.as_bytes().to_vec();
    for (start, _) in page.match_indices(OPENING).filter(|(at, _)| !is_literal(*at)) {
        if rest[start] != b'{' {
            continue;
        }
        let span = match directive_end(&page[start..]) {
            Some(length) => Span { range: start..start + length, kind: Kind::Directive },
            None => Span { range: start..start + OPENING.len(), kind: Kind::Unclosed("}}") },
        };
        rest[span.range.clone()].fill(b'x');
        spans.push(span);
    }
    // Markdown would take a display's `=` or `-` line for a heading or a list.
    let mut open = None;
    for (at, _) in
        page.match_indices("$$").filter(|(at, _)| !is_literal(*at) && !page[..*at].ends_with('\\'))
    {
        match open.take() {
            _ if rest[at] != b'$' => {}
            Some(start) => {
                spans.push(Span { range: start..at + 2, kind: Kind::Math { display: true } });
                rest[start..at + 2].fill(b'x');
            }
            None => open = Some(at),
        }
    }
    spans.extend(open.map(|at| Span { range: at..at + 2, kind: Kind::Unclosed("$$") }));
    let rest = String::from_utf8_lossy(&rest);
    let events =
        Parser::new_ext(&rest, Options::ENABLE_MATH | Options::ENABLE_FOOTNOTES).into_offset_iter();
    // As in Pandoc, `$5 to$6` is money: no digit may follow the closing sign.
    let inline = events.filter(|(event, range)| {
        matches!(event, Event::InlineMath(_))
            && !rest[range.end..].starts_with(|c: char| c.is_ascii_digit())
    });
    spans.extend(inline.map(|(_, range)| Span { range, kind: Kind::Math { display: false } }));
    spans.sort_by_key(|span| span.range.start);
    spans
}

fn literal_ranges(page: &str) -> Vec<Range<usize>> {
    let events = Parser::new_ext(page, Options::ENABLE_FOOTNOTES).into_offset_iter();
    let ranges = events.filter_map(|(event, range)| match event {
        Event::Start(Tag::CodeBlock(_)) | Event::Code(_) => Some(range),
        Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
            let html = page[range.clone()].trim_start();
            ["<!--", "<pre", "<script", "<style"]
                .iter()
                .any(|tag| html.starts_with(tag))
                .then_some(range)
        }
        _ => None,
    });
    ranges.collect()
}

/// The length up to the first `}}` that is outside quotes, within the paragraph.
fn directive_end(text: &str) -> Option<usize> {
    let mut quote = None;
    for (at, c) in text.char_indices() {
        match (c, quote) {
            ('\n', _)
                if text[at + 1..].lines().next().is_none_or(|line| line.trim().is_empty()) =>
            {
                break;
            }
            ('"' | '\'', None) => quote = Some(c),
            (_, Some(open)) if c == open => quote = None,
            ('}', None) if text[at..].starts_with("}}") => return Some(at + 2),
            _ => {}
        }
    }
    None
}
