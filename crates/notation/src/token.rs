use crate::Span;
use crate::lexicon::Cue;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// As it was typed, with any decimal comma, thousands separator or exponent.
    Number(String),
    /// A run of letters, a run of Chinese characters, or one Greek letter.
    Word(String),
    /// One sign, under one spelling: `×` for `*` and `\cdot`, `|` for `\mid`, and so on.
    Sign(char),
    /// A TeX command that is neither a sign nor mere styling.
    Command(String),
    /// TeX's braces.
    Open,
    Close,
    /// The end of a source line.
    Newline,
    /// TeX's `\\`.
    Row,
    /// The border between two cells of a LaTeX or HTML table.
    Cell,
    /// A run of dashes, which may be the bar of a fraction that is typed on three lines.
    Bar,
    /// The start of a heading of this level.
    Heading(u8),
    /// Marks a side of a step that a note beside it qualifies.
    Narrowed,
    /// Words among symbols, such as those of `\text{…}`.
    Remark(String),
}

/// What stands between a token and the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    Space,
    /// Several spaces, a tab, or `\quad`.
    Wide,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    pub gap: Gap,
    /// Whether it is within math delimiters.
    pub math: bool,
}

impl Token {
    pub fn is(&self, sign: char) -> bool {
        matches!(self.kind, Kind::Sign(own) if own == sign)
    }

    pub fn is_any(&self, signs: &str) -> bool {
        matches!(self.kind, Kind::Sign(sign) if signs.chars().any(|own| own == sign))
    }

    pub fn word(&self) -> Option<&str> {
        match &self.kind {
            Kind::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Number(_))
    }

    pub fn is_decimal(&self) -> bool {
        matches!(&self.kind, Kind::Number(text) if text.contains(['.', ',', 'e']))
    }

    pub fn is_cue(&self, cue: Cue) -> bool {
        self.word().is_some_and(|word| cue.is(word))
    }

    pub fn is_command(&self, name: &str) -> bool {
        matches!(&self.kind, Kind::Command(command) if command == name)
    }

    /// How far it goes into brackets, or out of them.
    pub fn nesting(&self) -> isize {
        match self.kind {
            Kind::Open | Kind::Sign('(' | '[' | '{') => 1,
            Kind::Close | Kind::Sign(')' | ']' | '}') => -1,
            _ => 0,
        }
    }
}

/// The tokens as plain text, with no markup.
pub fn flatten(tokens: &[Token]) -> String {
    let mut text = String::with_capacity(2 * tokens.len());
    for token in tokens {
        if token.gap != Gap::None && !text.is_empty() && !text.ends_with(' ') {
            text.push(' ');
        }
        match &token.kind {
            Kind::Number(piece) | Kind::Word(piece) | Kind::Remark(piece) => text += piece,
            Kind::Sign(sign) => text.push(*sign),
            Kind::Bar => text.push('—'),
            Kind::Open if text.ends_with("max") || text.ends_with("min") => text.push(' '),
            Kind::Command(name) if name == "overline" => text.push('¬'),
            _ => {}
        }
    }
    text.trim_end().into()
}

pub fn span_of(tokens: &[Token]) -> Span {
    tokens
        .first()
        .zip(tokens.last())
        .map_or(0..0, |(first, last)| first.span.start..last.span.end.max(first.span.start))
}
