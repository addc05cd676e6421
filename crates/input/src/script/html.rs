//! A web page as Markdown, with its formulas as TeX. Each block or table row is one line.

use bayeswork_problem::{Place, Result};
use ego_tree::NodeRef;
use scraper::{Html, Node};

const MAX_DEPTH: usize = 400;

/// The text, and whether there are pictures.
pub fn text(html: &str, place: &Place) -> Result<(String, bool)> {
    // The parser's work grows with the square of the nesting.
    let open = |name: &str| {
        html.matches(&format!("<{name}"))
            .count()
            .saturating_sub(html.matches(&format!("</{name}")).count())
    };
    let too_deep = || place.says(format!("this page nests deeper than the limit of {MAX_DEPTH}"));
    if ["div", "span", "ul", "ol", "table", "blockquote", "section", "b>", "i>"]
        .into_iter()
        .any(|name| open(name) > MAX_DEPTH)
    {
        return Err(too_deep());
    }
    let page = Html::parse_document(html);
    let mut writer = Writer::default();
    writer.write(page.tree.root(), 0).ok_or_else(too_deep)?;
    Ok((
        writer.text.lines().map(str::trim).collect::<Vec<_>>().join("\n").trim().into(),
        writer.has_pictures,
    ))
}

#[derive(Default)]
struct Writer {
    text: String,
    has_pictures: bool,
    in_cell: bool,
    in_pre: bool,
}

fn raw_text(node: NodeRef<Node>) -> String {
    node.descendants().filter_map(|node| node.value().as_text()).map(|text| &**text).collect()
}

impl Writer {
    fn line_end(&mut self) {
        if !self.text.trim_end_matches(' ').ends_with('\n') {
            self.text.push(if self.in_cell { ' ' } else { '\n' });
        }
    }

    fn children(&mut self, node: NodeRef<Node>, depth: usize) -> Option<()> {
        node.children().try_for_each(|child| self.write(child, depth + 1))
    }

    /// Writes each child element after its own opening, and closes it with a brace.
    fn arguments(&mut self, node: NodeRef<Node>, depth: usize, openings: &[&str]) -> Option<()> {
        for (child, opening) in
            node.children().filter(|child| child.value().is_element()).zip(openings)
        {
            self.text += opening;
            self.write(child, depth + 1)?;
            self.text += if opening.ends_with('{') { "}" } else { "" };
        }
        Some(())
    }

    fn within(
        &mut self,
        node: NodeRef<Node>,
        depth: usize,
        before: &str,
        after: &str,
    ) -> Option<()> {
        self.text += before;
        self.children(node, depth)?;
        self.text += after;
        Some(())
    }

    fn write(&mut self, node: NodeRef<Node>, depth: usize) -> Option<()> {
        (depth < MAX_DEPTH).then_some(())?;
        let element = match node.value() {
            Node::Element(element) => element,
            Node::Text(text) => {
                self.text +=
                    &if self.in_pre { text.to_string() } else { text.replace(['\n', '\t'], " ") };
                return Some(());
            }
            _ => return self.children(node, depth),
        };
        let is_tex = |node: &NodeRef<Node>| {
            node.value()
                .as_element()
                .is_some_and(|element| element.attr("encoding") == Some("application/x-tex"))
        };
        match element.name() {
            _ if element.attr("aria-hidden") == Some("true")
                || element.attr("hidden").is_some() => {}
            "script" if element.attr("type").is_some_and(|kind| kind.starts_with("math/tex")) => {
                self.text += &format!("${}$", raw_text(node))
            }
            "script" | "style" | "head" | "svg" | "del" | "s" | "strike" => {}
            // Canvas keeps an equation's TeX on its picture.
            "img" => match element.attr("data-equation-content") {
                Some(tex) => self.text += &format!("${tex}$"),
                None => self.has_pictures = true,
            },
            "math" => match node.descendants().find(is_tex) {
                Some(tex) => self.text += &format!("${}$", raw_text(tex).replace('\n', " ")),
                None => self.within(node, depth, "$", "$")?,
            },
            "mfrac" => self.arguments(node, depth, &[r"\frac{", "{"])?,
            "msup" => self.arguments(node, depth, &["", "^{"])?,
            "msub" => self.arguments(node, depth, &["", "_{"])?,
            "msubsup" => self.arguments(node, depth, &["", "_{", "^{"])?,
            "msqrt" => self.within(node, depth, r"\sqrt{", "}")?,
            "mtr" => self.within(node, depth, "", r" \\ ")?,
            "sup" => self.within(node, depth, "^{", "}")?,
            "sub" => self.within(node, depth, "_{", "}")?,
            "br" => self.text.push(if self.in_cell { ' ' } else { '\n' }),
            "td" | "th" => {
                self.in_cell = true;
                self.within(node, depth, " ", " |")?;
                self.in_cell = false;
            }
            name @ ("p" | "div" | "li" | "tr" | "pre" | "table" | "section" | "summary"
            | "blockquote" | "figcaption" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6") => {
                let level = name.strip_prefix('h').and_then(|level| level.parse().ok());
                let opening = level.map_or_else(
                    || if name == "tr" { "|" } else { "" }.into(),
                    |level| "#".repeat(level) + " ",
                );
                self.line_end();
                self.in_pre |= name == "pre";
                self.within(node, depth, &opening, if name == "table" { "\n" } else { "" })?;
                self.in_pre &= name != "pre";
                self.line_end();
            }
            _ => self.children(node, depth)?,
        }
        Some(())
    }
}
