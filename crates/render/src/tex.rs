//! Formulas as TeX, for the three programs that read it.

use std::iter::Peekable;
use std::slice::from_ref;
use std::str::Chars;

use crate::{Math, visible};

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Latex,
    Katex,
    /// MathJax inside GitHub's Markdown, which has few text commands and misreads `<`, `|` and `$`.
    Github,
}

#[rustfmt::skip]
const SYMBOLS: &[(char, &str)] = &[
    ('×', "times"), ('·', "cdot"), ('≈', "approx"), ('≠', "ne"), ('≤', "le"), ('≥', "ge"),
    ('∈', "in"), ('∝', "propto"), ('∏', "prod"), ('Σ', "sum"), ('∞', "infty"), ('∂', "partial"), ('±', "pm"),
    ('÷', "div"), ('→', "to"), ('⇒', "Rightarrow"), ('¬', "neg"), ('√', "surd"), ('✓', "surd"),
    ('⋯', "cdots"), ('α', "alpha"), ('β', "beta"), ('γ', "gamma"), ('δ', "delta"),
    ('ε', "varepsilon"), ('ζ', "zeta"), ('η', "eta"), ('θ', "theta"), ('ι', "iota"),
    ('κ', "kappa"), ('λ', "lambda"), ('μ', "mu"), ('ν', "nu"), ('ξ', "xi"), ('π', "pi"),
    ('ρ', "rho"), ('σ', "sigma"), ('τ', "tau"), ('υ', "upsilon"), ('φ', "varphi"), ('χ', "chi"),
    ('ψ', "psi"), ('ω', "omega"), ('Δ', "Delta"), ('Λ', "Lambda"), ('Ω', "Omega"),
    ('Γ', "Gamma"), ('Θ', "Theta"), ('Φ', "Phi"), ('Ψ', "Psi"), ('ℓ', "ell"), ('∀', "forall"), ('∫', "int"),
    ('⟨', "langle"), ('⟩', "rangle"),
];

fn command(symbol: char) -> Option<&'static str> {
    (!symbol.is_ascii()).then_some(())?;
    SYMBOLS.iter().find(|(known, _)| *known == symbol).map(|(_, name)| *name)
}

pub fn formula(math: &Math, dialect: Dialect) -> String {
    let mut tex = String::with_capacity(256);
    write(&mut tex, math, dialect);
    tex
}

fn write(tex: &mut String, math: &Math, dialect: Dialect) {
    let mut within = |open: &str, items: &[Math], close: &str| {
        *tex += open;
        items.iter().for_each(|item| write(tex, item, dialect));
        *tex += close;
    };
    match math {
        Math::Notation(text) => *tex += &notation(text, dialect),
        Math::Label(text) => *tex += &label(text, dialect),
        Math::Operator(operator @ ("" | ",")) => tex
            .extend([*operator, if dialect == Dialect::Github { " " } else { r"\,\allowbreak " }]),
        Math::Operator(operator) => tex.extend([" ", notation(operator, dialect).trim_end(), " "]),
        Math::Unit(items) if dialect != Dialect::Github => within("{", items, "}"),
        Math::Row(items) | Math::Unit(items) => within("", items, ""),
        Math::Fraction(above, below) => {
            for (open, part) in [(r"\frac{", above), ("{", below)] {
                match &**part {
                    // A fraction stacked on a fraction is too small to read.
                    Math::Fraction(..) => within(open, &[Math::Notation(part.plain())], "}"),
                    _ => within(open, from_ref(part), "}"),
                }
            }
        }
        Math::Root(inner) => within(r"\sqrt{", from_ref(inner), "}"),
        Math::Bracketed(inner) => within(r"\left(", from_ref(inner), r"\right)"),
        Math::Power(base, exponent) => {
            match base.operand() == base.plain() {
                true => within("{", from_ref(base), "}"),
                false => within(r"{\left(", from_ref(base), r"\right)}"),
            }
            within("^{", from_ref(exponent), "}")
        }
        Math::Authored(own) => *tex += &own.split_whitespace().collect::<Vec<_>>().join(" "),
    }
}

fn notation(text: &str, dialect: Dialect) -> String {
    let mut tex = String::new();
    let (mut rest, mut last_script) = (text, None);
    while let Some(c) = rest.chars().next() {
        if c.is_ascii_lowercase()
            && let Some(word) =
                ["arg", "max", "min", "log", "ln", "exp"].into_iter().find(|w| rest.starts_with(w))
        {
            tex += &format!(r"\{word}");
            rest = &rest[word.len()..];
            continue;
        }
        rest = &rest[c.len_utf8()..];
        let accents = [('\u{302}', "hat"), ('\u{303}', "tilde"), ('\u{304}', "bar")];
        if let Some((mark, name)) = accents.iter().find(|(mark, _)| rest.starts_with(*mark)) {
            tex += &format!(r"\{name}{{{}}}", notation(&c.to_string(), dialect));
            rest = &rest[mark.len_utf8()..];
            continue;
        }
        match c {
            '_' | '^' => {
                let mut depth = 0;
                let end = match rest.starts_with('(') {
                    true => rest
                        .bytes()
                        .position(|byte| {
                            depth += i32::from(byte == b'(') - i32::from(byte == b')');
                            depth == 0
                        })
                        .map(|close| close + 1),
                    false => rest.find(|c: char| !c.is_alphanumeric() && !"-′".contains(c)),
                };
                let (script, after) = rest.split_at(end.unwrap_or(rest.len()));
                // Below, brackets only hold a subscript together.
                let inner = script
                    .strip_prefix('(')
                    .and_then(|own| own.strip_suffix(')'))
                    .filter(|_| c == '_');
                // A second script of one kind needs a base of its own.
                let is_doubled = tex.ends_with('}') && last_script == Some((c, tex.len()));
                tex = format!(
                    "{}{}{c}{{{}}}",
                    tex.trim_end(),
                    if is_doubled { "{}" } else { "" },
                    notation(inner.unwrap_or(script), dialect)
                );
                (rest, last_script) = (after, Some((c, tex.len())));
            }
            '′' => tex += "{}'",
            '𝓐'..='𝓩' => {
                tex += &format!(r"\mathcal{{{}}}", char::from(b'A' + (c as u32 - '𝓐' as u32) as u8))
            }
            '|' => tex += r"\mid ",
            '{' => tex += r"\lbrace ",
            '}' => tex += r"\rbrace ",
            '…' => tex += r"\dots ",
            '−' => tex.push('-'),
            '<' if dialect == Dialect::Github => tex += r"\lt ",
            '>' if dialect == Dialect::Github => tex += r"\gt ",
            _ if let Some(name) = command(c) => tex.extend([r"\", name, " "]),
            _ => tex.push(c),
        }
    }
    tex
}

fn label(text: &str, dialect: Dialect) -> String {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit()) {
        return text.into();
    }
    if !text.is_empty() && text.bytes().all(|b| b.is_ascii_alphanumeric()) {
        return [r"\text{", text, "}"].concat();
    }
    format!(r"\text{{{}}}", escape(text, dialect)).replace(r"\text{}", "")
}

/// Text for TeX's text mode. Outside LaTeX it must stand inside `\text{…}`.
pub fn escape(text: &str, dialect: Dialect) -> String {
    let text = visible(text);
    let mut tex = String::new();
    let mut characters = text.chars().peekable();
    while let Some(c) = characters.next() {
        let (in_text, in_math) = match c {
            '\\' => ("textbackslash", r"\backslash"),
            '~' => ("textasciitilde", r"\sim"),
            '^' => ("textasciicircum", r"\wedge"),
            '|' => ("textbar", r"\vert"),
            '<' => ("textless", r"\lt"),
            '>' => ("textgreater", r"\gt"),
            '$' => ("textdollar", r"\$"),
            '_' => ("textunderscore", r"\_"),
            '{' => ("textbraceleft", r"\lbrace"),
            '}' => ("textbraceright", r"\rbrace"),
            _ => ("", ""),
        };
        tex += &match (c, dialect, command(c)) {
            (_, Dialect::Github, _) if !in_math.is_empty() => format!(r"}}{{{in_math}}}\text{{"),
            ('%' | '&' | '#', Dialect::Github, _) => format!(r"}}\{c}\text{{"),
            ('`', Dialect::Github, _) => "‘".into(),
            ('%' | '&' | '#' | '_' | '$' | '{' | '}', ..) => format!(r"\{c}"),
            _ if !in_text.is_empty() => format!(r"\{in_text}{{}}"),
            // After `\\` or `\item`, LaTeX would take these for arguments.
            ('[' | '*', Dialect::Latex, _) => format!("{{{c}}}"),
            ('"', Dialect::Latex, _) => r"\textquotedbl{}".into(),
            ('`', Dialect::Latex, _) => r"\textasciigrave{}".into(),
            ('−', Dialect::Latex, _) => r"\ensuremath{-}".into(),
            (_, Dialect::Latex, Some(name)) => format!(r"\ensuremath{{\{name}}}"),
            // Two of these in a row would turn into a dash or a quotation mark.
            ('-' | '\'' | ',', Dialect::Latex | Dialect::Katex, _)
                if characters.peek() == Some(&c) =>
            {
                format!("{c}{{}}")
            }
            _ => c.into(),
        };
    }
    tex
}

/// TeX as plain text: common commands become their symbols, and the rest stays.
pub fn to_plain(tex: &str) -> String {
    fn group(characters: &mut Peekable<Chars>, depth: usize) -> String {
        let mut plain = String::new();
        while characters.peek().is_some_and(|&c| c != '}') {
            plain += &item(characters, depth);
        }
        characters.next();
        plain
    }
    fn item(characters: &mut Peekable<Chars>, depth: usize) -> String {
        match characters.next() {
            Some('{') if depth < 64 => return group(characters, depth + 1),
            Some('\\') if depth < 64 => {}
            other => return other.filter(|&c| c != '&').into_iter().collect(),
        }
        let name: String =
            std::iter::from_fn(|| characters.next_if(char::is_ascii_alphabetic)).collect();
        let mut argument = || Math::notation(item(characters, depth + 1));
        match &*name {
            "" => argument().plain().replace([',', ';', '\\', '!'], " "),
            "frac" | "dfrac" | "tfrac" => Math::fraction(argument(), argument()).plain(),
            "sqrt" => Math::Root(argument().into()).plain(),
            "begin" | "end" => {
                argument();
                String::new()
            }
            "text" | "mathrm" | "displaystyle" | "left" | "right" | "allowbreak" | "quad" => {
                String::new()
            }
            "mid" => "|".into(),
            "lbrace" => "{".into(),
            "rbrace" => "}".into(),
            "dots" | "ldots" => "…".into(),
            "arg" | "max" | "min" | "log" | "ln" | "exp" => name,
            _ => SYMBOLS
                .iter()
                .find(|(_, known)| *known == name)
                .map_or(format!(r"\{name} "), |(symbol, _)| symbol.to_string()),
        }
    }
    let (mut characters, mut plain) = (tex.chars().peekable(), String::new());
    while characters.peek().is_some() {
        plain += &group(&mut characters, 0);
    }
    visible(&plain.split_whitespace().collect::<Vec<_>>().join(" ")).into()
}
