//! HTML that needs no script and no network.

use crate::{Block, Document, Inline, Math, Table, Text, katex, tex, visible};

/// The style of a [`fragment`].
pub const STYLE: &str = include_str!("../assets/document.css");
const PAGE_STYLE: &str = include_str!("../assets/page.css");

/// A whole page, with its styles and fonts inside it.
pub fn page(document: &Document) -> String {
    page_with(document, katex::embedded_style)
}

/// The same, with the style of its math made from its body by this function.
pub fn page_with(document: &Document, math_style: impl FnOnce(&str) -> String) -> String {
    whole(document, Engine::Katex, math_style)
}

/// A page whose math is left to the browser, so that it needs no fonts and is a tenth of the size.
pub fn light_page(document: &Document) -> String {
    whole(document, Engine::MathMl, |_| String::new())
}

fn whole(document: &Document, engine: Engine, math_style: impl FnOnce(&str) -> String) -> String {
    let title = Some(engine.text(&document.title))
        .filter(|title| !title.is_empty())
        .map(|title| format!("<h1>{title}</h1>\n"));
    let body = title.unwrap_or_default() + &engine.blocks(&document.blocks, 2);
    let head = format!(
        "<!DOCTYPE html>\n<html lang=\"{}\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n",
        document.lang.tag(),
        escape(&document.title.plain()),
    );
    let (math, between) = (math_style(&body), "</style>\n</head>\n<body class=\"bw\">\n");
    // Unlike `format!`, this takes no more memory than it fills, and a class has many pages.
    [&head, PAGE_STYLE, STYLE, &math, between, &body, "</body>\n</html>\n"].concat()
}

/// Blocks to put in another page, with headings from this level down. No line of it is blank.
pub fn fragment(content: &[Block], level: usize) -> String {
    format!("<div class=\"bw\">\n{}</div>", Engine::Katex.blocks(content, level))
}

pub fn text(text: &Text) -> String {
    Engine::Katex.text(text)
}

/// What sets the math: KaTeX here and now, or the MathJax of the site that will show the HTML.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Engine {
    Katex,
    /// KaTeX writes only the MathML, and the browser lays it out.
    MathMl,
    MathJax,
    /// Only an author's TeX goes to MathJax, so that a question can be read where that is off.
    Plain,
}

impl Engine {
    /// Whether the page is ours, and not a learning platform's.
    fn is_ours(self) -> bool {
        matches!(self, Self::Katex | Self::MathMl)
    }

    pub(crate) fn blocks(self, content: &[Block], level: usize) -> String {
        content.iter().map(|item| self.block(item, level.min(6)) + "\n").collect()
    }

    pub(crate) fn block(self, block: &Block, level: usize) -> String {
        match block {
            Block::Section(title, content) => format!(
                "<section><h{level}>{}</h{level}>\n{}</section>",
                self.text(title),
                self.blocks(content, level + 1)
            ),
            Block::Fold(title, content) => format!(
                "<details><summary>{}</summary>\n{}</details>",
                self.text(title),
                self.blocks(content, level + 1)
            ),
            Block::Paragraph(content) => format!("<p>{}</p>", self.text(content)),
            Block::Note(content) => format!("<p class=\"bw-note\">{}</p>", self.text(content)),
            Block::Answer(content) => format!("<p class=\"bw-answer\">{}</p>", self.text(content)),
            Block::Chains(chains) => {
                let lines = chains.iter().map(|chain| {
                    format!(
                        "<div class=\"bw-chain\">{}</div>",
                        self.math(&chain.clone().into(), true)
                    )
                });
                lines.collect::<Vec<_>>().join("\n")
            }
            Block::Table(content) => self.table(content),
            Block::List(start, items) => {
                let items: String =
                    items.iter().map(|item| format!("<li>{}</li>", self.text(item))).collect();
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
                let source = match &excerpt.typeset {
                    Some(formula) => self.math(formula, true),
                    None => match excerpt.pieces().map(|piece| escape(&piece)) {
                        [before, marked, after] if marked.is_empty() => {
                            format!("<code>{before}{after}</code>")
                        }
                        [before, marked, after] => {
                            format!("<code>{before}<mark>{marked}</mark>{after}</code>")
                        }
                    },
                };
                format!(
                    "<div class=\"bw-excerpt bw-{}\" data-verdict=\"{}\"><div><b>{} {}</b> <small>{}</small> {source}</div>{}</div>",
                    excerpt.tone.name(),
                    excerpt.id,
                    excerpt.tone.sign(),
                    self.text(&excerpt.verdict),
                    self.text(&excerpt.place),
                    self.blocks(&excerpt.notes, level),
                )
            }
            Block::Figure(_) if !self.is_ours() => String::new(),
            Block::Figure(figure) => figure.html(),
            Block::PageBreak => r#"<hr class="bw-break">"#.into(),
        }
    }

    pub(crate) fn table(self, table: &Table) -> String {
        let rows = table.draw("▸", |cell| self.inlines(cell, true));
        let style = match self.is_ours() {
            true => format!(r#"style="--columns:{}""#, rows[0].len()),
            false => r#"border="1" cellpadding="4""#.into(),
        };
        let mut html = format!("<div class=\"bw-scroll\"><table {style}><thead>");
        for (index, cells) in rows.iter().enumerate() {
            let tag = if index == 0 { "th" } else { "td" };
            let has_marker = !table.marked.is_empty();
            html += if has_marker && !cells[0].is_empty() {
                "<tr class=\"bw-marked\">"
            } else {
                "<tr>"
            };
            for (column, cell) in cells.iter().enumerate() {
                let class = if has_marker && column == 0 { " class=\"bw-marker\"" } else { "" };
                html += &format!("<{tag}{class}>{cell}</{tag}>");
            }
            html += if index == 0 { "</tr></thead><tbody>\n" } else { "</tr>\n" };
        }
        html + "</tbody></table></div>"
    }

    pub(crate) fn text(self, text: &Text) -> String {
        self.inlines(text, false)
    }

    pub(crate) fn inlines(self, text: &Text, large: bool) -> String {
        let pieces = text.0.iter().map(|inline| match inline {
            Inline::Words(words) => self.words(words),
            Inline::Code(code) => format!("<code>{}</code>", self.words(code)),
            Inline::Math(formula) => self.math(formula, large),
            Inline::Strong(inner) => format!("<strong>{}</strong>", self.inlines(inner, large)),
            Inline::Link(inner, address) => {
                format!("<a href=\"{}\">{}</a>", escape(address), self.inlines(inner, large))
            }
            Inline::Emphasis(inner) => format!("<em>{}</em>", self.inlines(inner, large)),
        });
        pieces.collect()
    }

    /// A word joiner keeps MathJax from taking a user's `\(` or `$$` for its own.
    pub(crate) fn words(self, words: &str) -> String {
        match self {
            Self::Katex | Self::MathMl => escape(words),
            _ => escape(words).replace('\\', "\\\u{2060}").replace('$', "$\u{2060}"),
        }
    }

    /// Display math cannot wrap, so long lines are inline math in the display style.
    fn math(self, math: &Math, large: bool) -> String {
        let style = if large { r"\displaystyle " } else { "" };
        let is_authored = |math: &Math| matches!(math, Math::Authored(_));
        if self == Self::Plain
            && !is_authored(math)
            && !matches!(math, Math::Row(items) if items.iter().any(is_authored))
        {
            return self.words(&math.plain());
        } else if !self.is_ours() {
            return format!(r"\({style}{}\)", escape(&tex::formula(math, tex::Dialect::Github)));
        }
        let tex = katex::source(math);
        let typeset = if self == Self::MathMl { katex::mathml } else { katex::typeset };
        typeset(&format!("{style}{tex}"), false)
            // An author's environment, such as `align`, may insist on a display.
            .or_else(|_| typeset(&tex, true))
            .unwrap_or_else(|_| escape(&math.plain()))
    }
}

/// Text for an element or a quoted attribute.
pub fn escape(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    for c in visible(text).chars() {
        match c {
            '&' => html += "&amp;",
            '<' => html += "&lt;",
            '>' => html += "&gt;",
            '"' => html += "&quot;",
            _ => html.push(c),
        }
    }
    html
}
