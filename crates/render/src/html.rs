//! HTML that needs no script and no network.

use crate::{Block, Document, Inline, Math, Table, Text, katex, visible};

/// The style of a [`fragment`].
pub const STYLE: &str = include_str!("../assets/document.css");
const PAGE_STYLE: &str = include_str!("../assets/page.css");

/// A whole page, with its styles and fonts inside it.
pub fn page(document: &Document) -> String {
    let body = format!("<h1>{}</h1>\n{}", text(&document.title), blocks(&document.blocks, 2));
    format!(
        "<!DOCTYPE html>\n<html lang=\"{}\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{PAGE_STYLE}{STYLE}{}</style>\n</head>\n\
         <body class=\"bw\">\n{body}</body>\n</html>\n",
        document.lang.pick("en", "zh-Hans"),
        escape(&document.title.plain()),
        katex::embedded_style(&body),
    )
}

/// Blocks to put in another page, with headings from this level down. No line of it is blank.
pub fn fragment(content: &[Block], level: usize) -> String {
    format!("<div class=\"bw\">\n{}</div>", blocks(content, level))
}

fn blocks(content: &[Block], level: usize) -> String {
    content.iter().map(|item| block(item, level.min(6)) + "\n").collect()
}

fn block(block: &Block, level: usize) -> String {
    match block {
        Block::Section(title, content) => format!(
            "<section><h{level}>{}</h{level}>\n{}</section>",
            text(title),
            blocks(content, level + 1)
        ),
        Block::Fold(title, content) => format!(
            "<details><summary>{}</summary>\n{}</details>",
            text(title),
            blocks(content, level + 1)
        ),
        Block::Paragraph(content) => format!("<p>{}</p>", text(content)),
        Block::Note(content) => format!("<p class=\"bw-note\">{}</p>", text(content)),
        Block::Answer(content) => format!("<p class=\"bw-answer\">{}</p>", text(content)),
        Block::Chains(chains) => {
            let lines = chains.iter().map(|chain| {
                format!("<div class=\"bw-chain\">{}</div>", math(&chain.clone().into(), true))
            });
            lines.collect::<Vec<_>>().join("\n")
        }
        Block::Table(content) => table(content),
        Block::List(start, items) => {
            let items: String =
                items.iter().map(|item| format!("<li>{}</li>", text(item))).collect();
            match start {
                Some(start) => format!("<ol start=\"{start}\">{items}</ol>"),
                None => format!("<ul>{items}</ul>"),
            }
        }
        Block::Code(code) => {
            let lines: Vec<_> = code.lines().map(escape).collect();
            format!("<pre><code>{}</code></pre>", lines.join("&#10;"))
        }
        Block::Excerpt(excerpt) => {
            let [before, marked, after] = excerpt.pieces().map(|piece| escape(&piece));
            let marked = if marked.is_empty() { marked } else { format!("<mark>{marked}</mark>") };
            let source = match excerpt.typeset.clone() {
                Some(formula) => math(&formula, true),
                None => format!("<code>{before}{marked}{after}</code>"),
            };
            format!(
                "<div class=\"bw-excerpt bw-{}\" data-verdict=\"{}\"><div><b>{} {}</b> <small>{}</small> {source}</div>{}</div>",
                excerpt.tone.name(),
                excerpt.id,
                excerpt.tone.sign(),
                text(&excerpt.verdict),
                text(&excerpt.place),
                blocks(&excerpt.notes, level),
            )
        }
        Block::Figure(figure) => figure.html(),
    }
}

fn table(table: &Table) -> String {
    let mut html = String::from("<div class=\"bw-scroll\"><table><thead>");
    for (index, cells) in table.draw("▸", |cell| inlines(cell, true)).iter().enumerate() {
        let tag = if index == 0 { "th" } else { "td" };
        let has_marker = !table.marked.is_empty();
        html +=
            if has_marker && !cells[0].is_empty() { "<tr class=\"bw-marked\">" } else { "<tr>" };
        for (column, cell) in cells.iter().enumerate() {
            let class = if has_marker && column == 0 { " class=\"bw-marker\"" } else { "" };
            html += &format!("<{tag}{class}>{cell}</{tag}>");
        }
        html += if index == 0 { "</tr></thead><tbody>\n" } else { "</tr>\n" };
    }
    html + "</tbody></table></div>"
}

pub fn text(text: &Text) -> String {
    inlines(text, false)
}

fn inlines(text: &Text, large: bool) -> String {
    let pieces = text.0.iter().map(|inline| match inline {
        Inline::Words(words) => escape(words),
        Inline::Code(code) => format!("<code>{}</code>", escape(code)),
        Inline::Math(formula) => math(formula, large),
        Inline::Strong(inner) => format!("<strong>{}</strong>", inlines(inner, large)),
        Inline::Emphasis(inner) => format!("<em>{}</em>", inlines(inner, large)),
    });
    pieces.collect()
}

/// Display math cannot wrap, so long lines are inline math in the display style.
fn math(math: &Math, large: bool) -> String {
    let tex = katex::source(math);
    katex::typeset(&if large { format!(r"\displaystyle {tex}") } else { tex.clone() }, false)
        // An author's environment, such as `align`, may insist on a display.
        .or_else(|_| katex::typeset(&tex, true))
        .unwrap_or_else(|_| escape(&math.plain()))
}

/// Text for an element or a quoted attribute.
pub fn escape(text: &str) -> String {
    visible(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
