//! A Word file as Markdown, with its equations as TeX. Each paragraph or table row is one line.

use std::io::Cursor;

use bayeswork_problem::{Lang, Place, Result};
use roxmltree::{Document, Node};

use super::{MAX_MARKUP, not_text};
use crate::archive::Archive;

const MAX_DEPTH: usize = 200;

/// The text, and whether there are pictures.
pub fn text(bytes: &[u8], place: &Place) -> Result<(String, bool)> {
    let mut archive = Archive::open(Cursor::new(bytes), place)?;
    let files = archive.files(Lang::En)?;
    let (index, _) = files
        .iter()
        .find(|(_, name)| name == "word/document.xml")
        .ok_or_else(|| not_text(place, "an archive or a spreadsheet"))?;
    let xml = archive.read(*index)?;
    let xml = String::from_utf8_lossy(&xml);
    if xml.len() as u64 > MAX_MARKUP << 20 || depth(&xml) > MAX_DEPTH {
        return Err(place.says(format!(
            "this passes the limit of {MAX_MARKUP} MiB of markup, nested {MAX_DEPTH} deep"
        )));
    }
    let document = Document::parse(&xml).map_err(|error| {
        place.says(format!("this Word file is damaged: {error}")).help("save it again")
    })?;
    let has_pictures = document
        .descendants()
        .any(|node| matches!(node.tag_name().name(), "blip" | "imagedata" | "object"));
    Ok((write(document.root(), false), has_pictures))
}

/// The parser and our walk both recurse on elements.
fn depth(xml: &str) -> usize {
    let depths = xml.split('<').skip(1).scan(0_usize, |depth, tag| {
        let is_empty = tag.starts_with(['?', '!'])
            || tag.split('>').next().is_some_and(|tag| tag.ends_with('/'));
        *depth = if tag.starts_with('/') {
            depth.saturating_sub(1)
        } else {
            *depth + usize::from(!is_empty)
        };
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

fn child<'a>(node: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    node.children().find(|child| child.tag_name().name() == name)
}

/// A property of a run, a paragraph or a piece of an equation. One with no value is "true".
fn property<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    let properties = node.children().filter(|child| child.tag_name().name().ends_with("Pr"));
    let found = properties.filter_map(|properties| child(properties, name)).next()?;
    Some(
        found
            .attributes()
            .find(|attribute| attribute.name() == "val")
            .map_or("true", |attribute| attribute.value()),
    )
}

fn write(node: Node, in_cell: bool) -> String {
    let all = |node: Node, name: Option<&str>, separator: &str| {
        let children =
            node.children().filter(|child| name.is_none_or(|name| child.tag_name().name() == name));
        children
            .map(|child| write(child, in_cell || name == Some("tc")))
            .collect::<Vec<_>>()
            .join(separator)
    };
    let inner = || all(node, None, "");
    let part = |name| all(node, Some(name), "");
    let script = |mark, name| {
        Some(part(name))
            .filter(|text| !text.is_empty())
            .map_or_else(String::new, |text| format!("{mark}{{{text}}}"))
    };
    let line_end = if in_cell { " " } else { "\n" };
    match node.tag_name().name() {
        "t" => node.text().unwrap_or_default().replace('$', r"\$"),
        "tab" => "\t".into(),
        "br" | "cr" => line_end.into(),
        "noBreakHyphen" => "-".into(),
        "sym" => symbol(node).into(),
        "del" | "moveFrom" | "Fallback" => String::new(),
        name if name.ends_with("Pr") => String::new(),
        "p" => {
            let level = property(node, "pStyle")
                .and_then(|style| style.strip_prefix("Heading")?.parse().ok())
                .filter(|level| *level <= 6);
            format!(
                "{}{}{line_end}",
                level.map_or_else(String::new, |level| "#".repeat(level) + " "),
                inner()
            )
        }
        "r" if property(node, "strike").is_some_and(|on| !matches!(on, "0" | "false")) => {
            String::new()
        }
        "r" => match property(node, "vertAlign") {
            Some("superscript") => format!("^{{{}}}", inner()),
            Some("subscript") => format!("_{{{}}}", inner()),
            _ => inner(),
        },
        "tr" => format!("| {} |\n", all(node, Some("tc"), "| ")),
        "oMathPara" => all(node, Some("oMath"), line_end),
        "oMath" => format!("${}$", inner().trim()).replace("$$", ""),
        "f" => format!(r"\frac{{{}}}{{{}}}", part("num"), part("den")),
        "sSup" | "sSub" | "sSubSup" => part("e") + &script('_', "sub") + &script('^', "sup"),
        "nary" => format!(
            "{}{}{} {}",
            property(node, "chr").unwrap_or("∫"),
            script('_', "sub"),
            script('^', "sup"),
            part("e")
        ),
        "limLow" => part("e") + &script('_', "lim"),
        "d" => {
            let sign = |name, usual| {
                property(node, name).unwrap_or(usual).replace('{', r"\{").replace('}', r"\}")
            };
            sign("begChr", "(") + &all(node, Some("e"), &sign("sepChr", "|")) + &sign("endChr", ")")
        }
        "rad" => format!(r"\sqrt{{{}}}", part("e")),
        "acc" if property(node, "chr").is_none_or(|mark| !"\u{304}\u{305}¯‾".contains(mark)) => {
            format!(r"\hat{{{}}}", part("e"))
        }
        "acc" | "bar" => format!(r"\overline{{{}}}", part("e")),
        "eqArr" => all(node, Some("e"), r" \\ "),
        "m" => all(node, Some("mr"), r" \\ "),
        _ => inner(),
    }
}

/// The Symbol font keeps its signs at codes of its own.
fn symbol(node: Node) -> &'static str {
    match node
        .attributes()
        .find(|attribute| attribute.name() == "char")
        .map(|code| code.value().to_uppercase())
        .as_deref()
    {
        Some("F0B4" | "F0D7") => "×",
        Some("F0BB") => "≈",
        Some("F0B5") => "∝",
        Some("F0B8") => "÷",
        Some("F06C") => "λ",
        Some("F0DE" | "F0E0" | "F0E8" | "F0AE") => "⇒",
        _ => "\u{fffd}",
    }
}
