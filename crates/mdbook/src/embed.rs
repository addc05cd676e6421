//! Makes HTML safe to stand in Markdown.

use bayeswork_render::{Math, html};

/// One line of HTML in which neither Markdown nor another preprocessor sees any markup.
pub fn inert(html: &str) -> String {
    let mut safe = String::new();
    let mut in_tag = false;
    for c in searchable(html).chars() {
        in_tag = c == '<' || (in_tag && c != '>');
        match c {
            '\n' => safe.push(' '),
            '{' | '|' => safe += &format!("&#{};", u32::from(c)),
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '$' | '\'' | '"' | '-' | '.' if !in_tag => {
                safe += &format!("&#{};", u32::from(c));
            }
            _ => safe.push(c),
        }
    }
    safe
}

/// Puts each formula's plain text before it, between marks that the search script knows.
fn searchable(html: &str) -> String {
    let mut marked = String::new();
    let mut rest = html;
    while let Some(start) = rest.find(r#"<span class="katex">"#) {
        let (before, formula) = rest.split_at(start);
        let mut depth = 0;
        let close = formula.match_indices("span").find(|(at, _)| {
            depth += i32::from(formula[..*at].ends_with('<'))
                - i32::from(formula[..*at].ends_with("</"));
            depth == 0
        });
        let (formula, after) =
            formula.split_at(close.map_or(formula.len(), |(at, _)| at + "span>".len()));
        let tex = formula
            .split_once(r#"x-tex">"#)
            .and_then(|(_, tex)| tex.split_once('<'))
            .unwrap_or_default()
            .0;
        let entities =
            [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#x27;", "'"), ("&amp;", "&")];
        let tex =
            entities.iter().fold(tex.to_owned(), |tex, (entity, text)| tex.replace(entity, text));
        let plain = html::escape(&Math::Authored(tex).plain());
        marked += &format!(
            "{before}<span hidden>\u{e000}{plain}\u{e001}</span>{formula}<span hidden>\u{e002}</span>"
        );
        rest = after;
    }
    marked + rest
}
