//! One lexer for Markdown, LaTeX and plain text, since people mix all three.
//!
//! It drops styling, sets comments and program code aside, and gives each sign one spelling. Wide and
//! look-alike characters are mapped one by one, so every token keeps its true span.

mod code;
mod macros;
mod markup;
mod number;
mod signs;
mod symbols;
mod tex;

pub use macros::Macros;
pub use signs::{named, narrow};
pub use symbols::WORDS;

use crate::Span;
use crate::token::{Gap, Kind, Token};

/// Only in a LaTeX file does `%` start a comment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Flavour {
    #[default]
    Text,
    Latex,
}

/// Why some of the text gave no tokens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Skip {
    Code,
    Comment,
    Struck,
    Picture,
    Address,
}

#[derive(Default)]
struct Lexer<'a> {
    text: &'a str,
    at: usize,
    flavour: Flavour,
    tokens: Vec<Token>,
    gap: Gap,
    /// Within `$…$`, which ends with its paragraph.
    inline_math: bool,
    display_math: bool,
    environments: Vec<tex::Environment>,
    /// For each open brace, the index of its token, or `None` if it only held styling.
    braces: Vec<Option<usize>>,
    /// Where the marks that close open emphasis stand.
    closers: Vec<usize>,
    fence: Option<code::Fence>,
    /// Whether the line above was in a Markdown quotation.
    in_quotation: bool,
    /// Whether the line above began with a sign that went on with a formula.
    goes_on: bool,
    /// The further columns that the open cell of a table spans.
    spanned: usize,
    skipped: Vec<(Span, Skip)>,
    /// Whether the text is the comments of a program, whose `#` starts no heading.
    is_commented: bool,
    /// Whether this text writes 0,25 anywhere.
    decimal_commas: bool,
    /// Among symbols, `'` is a prime, `&` is kept, and the comma of (0,1) is no decimal point.
    symbolic: bool,
    macros: Option<&'a Macros<'a>>,
    /// How many macros are being expanded around this text.
    depth: usize,
}

/// The tokens of a whole file of working, and what was skipped.
pub fn lex(text: &str, flavour: Flavour) -> (Vec<Token>, Vec<(Span, Skip)>) {
    let body = text.find(r"\begin{document}");
    let mut lexer = Lexer {
        text,
        at: body.unwrap_or(0),
        flavour: if body.is_some() { Flavour::Latex } else { flavour },
        decimal_commas: number::has_decimal_commas(text),
        is_commented: code::is_all_comments(text),
        ..Lexer::default()
    };
    lexer.line_start();
    (lexer.all(), lexer.skipped)
}

/// The tokens of one piece of math in a derivation.
pub fn lex_symbols(text: &str, span: Span, macros: &Macros) -> Vec<Token> {
    Lexer::symbols(&text[..span.end], span.start, macros, 0).all()
}

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}')
}

fn is_greek(c: char) -> bool {
    matches!(c, 'Α'..='ϵ' | 'ℓ')
}

impl<'a> Lexer<'a> {
    fn symbols(text: &'a str, at: usize, macros: &'a Macros, depth: usize) -> Self {
        Self {
            text,
            at,
            flavour: Flavour::Latex,
            display_math: true,
            symbolic: true,
            macros: Some(macros),
            depth,
            ..Self::default()
        }
    }

    fn all(&mut self) -> Vec<Token> {
        while let Some(c) = self.peek(0) {
            self.token(c);
        }
        std::mem::take(&mut self.tokens)
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn peek(&self, ahead: usize) -> Option<char> {
        self.rest().chars().nth(ahead).map(narrow)
    }

    fn advance(&mut self, characters: usize) {
        self.at += self.rest().chars().take(characters).map(char::len_utf8).sum::<usize>();
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let mut rest = self.rest().chars();
        let found = prefix.chars().all(|wanted| rest.next().map(narrow) == Some(wanted));
        if found {
            self.at = self.text.len() - rest.as_str().len();
        }
        found
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> String {
        let taken: String = self.rest().chars().map(narrow).take_while(|&c| wanted(c)).collect();
        self.advance(taken.chars().count());
        taken
    }

    /// Moves past the next occurrence of `end`, or to the end of the text.
    fn skip_past(&mut self, end: &str) {
        self.at += self.rest().find(end).map_or(self.rest().len(), |at| at + end.len());
    }

    /// The same, for text that began at `start` and may hold working.
    fn set_aside(&mut self, start: usize, end: &str, why: Skip) {
        self.skip_past(end);
        self.skipped.push((start..self.at, why));
    }

    fn line(&self) -> &'a str {
        self.rest().split('\n').next().unwrap_or_default()
    }

    fn in_math(&self) -> bool {
        self.inline_math || self.display_math
    }

    fn push(&mut self, kind: Kind, start: usize) {
        let (gap, math) = (std::mem::take(&mut self.gap), self.in_math());
        if matches!(kind, Kind::Cell | Kind::Row) {
            let blank = Token { kind: Kind::Cell, span: start..start, gap, math };
            self.tokens.extend(std::iter::repeat_n(blank, std::mem::take(&mut self.spanned)));
        }
        self.tokens.push(Token { kind, span: start..self.at, gap, math });
    }

    fn space(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    fn token(&mut self, c: char) {
        let start = self.at;
        if self.symbolic && self.leak(c) || self.markup(c) {
            return;
        }
        match c {
            '\n' => {
                self.advance(1);
                self.push(Kind::Newline, start);
                self.line_start();
            }
            _ if c.is_whitespace() => {
                let spaces = self.take_while(|c| c.is_whitespace() && c != '\n');
                let wide = spaces != " " || self.text[start..].starts_with('\u{3000}');
                self.space(if wide && !self.in_math() { Gap::Wide } else { Gap::Space });
            }
            '\\' => self.backslash(),
            '{' | '〖' => self.brace('{'),
            '}' | '〗' => self.brace('}'),
            // Turkish writes %36.
            '%' if self.follows("=≈") && self.peek(1).is_some_and(|c| c.is_ascii_digit()) => {
                self.advance(1);
                self.number();
                self.push(Kind::Sign('%'), start);
            }
            '0'..='9' => self.number(),
            '.' if self.peek(1).is_some_and(|c| c.is_ascii_digit()) && !self.follows_text() => {
                self.number()
            }
            _ if is_han(c) => {
                let word = self.take_while(is_han);
                self.push(if self.symbolic { Kind::Remark(word) } else { Kind::Word(word) }, start);
            }
            // Some editors close a superscript: 10^-2^.
            '^' if self.closes_a_power() => self.advance(1),
            _ if self.script() || self.vulgar_fraction(c) => {}
            _ if is_greek(c) && !"ΣΠ".contains(c) => {
                self.advance(1);
                self.push(Kind::Word(c.into()), start);
            }
            _ if c.is_alphabetic() && !is_greek(c) => self.word(),
            _ => self.sign(c),
        }
    }

    fn closes_a_power(&self) -> bool {
        let before = &self.text[self.text.floor_char_boundary(self.at.saturating_sub(6))..self.at];
        let opened = before.trim_end_matches(|c: char| c.is_ascii_digit() || "-−".contains(c));
        opened.len() < before.len()
            && opened.ends_with('^')
            && !self.peek(1).is_some_and(|c| c.is_ascii_alphanumeric() || "{(-".contains(c))
    }

    fn follows_text(&self) -> bool {
        let previous = self.text[..self.at].chars().next_back();
        // `0.2x.4` multiplies, and `\cdot.4` too.
        let is_times = self
            .tokens
            .last()
            .is_some_and(|token| token.word() == Some("x") || token.is_any("×=≈"));
        previous.is_some_and(|c| c.is_alphanumeric() || ".)".contains(c)) && !is_times
    }

    fn word(&mut self) {
        let start = self.at;
        let is_letter =
            |c: char| c.is_alphabetic() && !is_han(c) && !is_greek(c) && signs::script(c).is_none();
        let mut word = self.take_while(is_letter);
        if self.peek(0) == Some('\'')
            && self.peek(1).is_some_and(is_letter)
            && word.len() > 1
            && !self.symbolic
        {
            self.advance(1);
            word = format!("{word}'{}", self.take_while(is_letter));
        }
        if word.is_empty() {
            self.advance(1);
        } else if let Some(before @ ("x" | "X" | "log" | "ln" | "lg")) =
            word.strip_suffix(['P', 'p'])
            && self.peek(0) == Some('(')
            && !self.symbolic
        {
            self.push(
                if before.len() == 1 { Kind::Sign('×') } else { Kind::Word(before.into()) },
                start,
            );
            self.push(Kind::Word("P".into()), start);
        } else if word.starts_with("http") && self.rest().starts_with("://") {
            self.take_while(|c| c.is_ascii_graphic() && !")]}>\"".contains(c));
            self.skipped.push((start..self.at, Skip::Address));
        } else {
            self.push(Kind::Word(word), start);
        }
    }

    /// `10⁻⁴` as `10^{-4}`, and `X₁` as `X_{1}`.
    fn script(&mut self) -> bool {
        let start = self.at;
        let Some((mark, _)) = self.peek(0).and_then(signs::script) else { return false };
        let run = self.take_while(|c| signs::script(c).is_some_and(|(other, _)| other == mark));
        let plain: String = run.chars().filter_map(signs::script).map(|(_, c)| c).collect();
        self.push(Kind::Sign(mark), start);
        self.push(Kind::Open, start);
        lex(&plain.replace('-', "−"), Flavour::Text)
            .0
            .into_iter()
            .for_each(|token| self.push(token.kind, start));
        self.push(Kind::Close, start);
        true
    }

    fn vulgar_fraction(&mut self, c: char) -> bool {
        let start = self.at;
        let Some((above, below)) = signs::fraction(c) else { return false };
        self.advance(1);
        for kind in
            [Kind::Number(above.to_string()), Kind::Sign('/'), Kind::Number(below.to_string())]
        {
            self.push(kind, start);
        }
        true
    }

    fn canonical(&self, c: char) -> Option<char> {
        match c {
            '\'' if self.symbolic => Some('′'),
            '≪' | '≫' if self.symbolic => Some(c),
            '∩' if self.symbolic => Some('∧'),
            '∪' if self.symbolic => Some('∨'),
            '⟺' if self.symbolic => Some('⇔'),
            '≜' | '≔' | '≡' if self.symbolic => Some('='),
            // LibreOffice shows the bar of a Word equation as ∨.
            '∨' | '∥' | '‖' if !self.symbolic => Some('|'),
            _ => signs::canonical(c),
        }
    }

    fn sign(&mut self, c: char) {
        let start = self.at;
        if !self.symbolic && (self.rest().starts_with("---") || self.rest().starts_with("──")) {
            self.take_while(|c| "-─".contains(c));
            let kind = if self.eat(">") { Kind::Sign('→') } else { Kind::Bar };
            return self.push(kind, start);
        }
        let is_exact = self.symbolic;
        let mut digraphs = signs::DIGRAPHS.iter().filter(|(text, _)| {
            text.starts_with([c]) && !(is_exact && ["//", "<<", ">>"].contains(text))
        });
        let sign = digraphs.find(|(text, _)| self.eat(text)).map(|(_, sign)| *sign);
        let sign = sign.or_else(|| {
            self.advance(1);
            self.canonical(c)
        });
        match sign {
            Some('&') if self.symbolic => self.push(Kind::Sign('&'), start),
            Some('&') if self.environments.last().is_some_and(|open| open.is_table) => {
                self.push(Kind::Cell, start)
            }
            // Away from a relation, it parts two columns of equations.
            Some('&') if self.in_math() => {
                let next = self.rest().trim_start();
                let is_name = [r"\hat", r"\theta", r"\Pr", r"\text", r"\math"]
                    .iter()
                    .any(|name| next.starts_with(name));
                let is_aligning =
                    self.follows("=≈∝×") || next.starts_with(['=', '\\', '(']) && !is_name;
                self.space(if is_aligning { Gap::Space } else { Gap::Wide })
            }
            Some('—')
                if self.follows("=≈^(") && self.peek(0).is_some_and(|c| c.is_ascii_digit()) =>
            {
                self.push(Kind::Sign('-'), start)
            }
            Some('~')
                if self.gap != Gap::None
                    && self.rest().starts_with(' ')
                    && self.peek(1).is_some_and(|c| c.is_ascii_digit() || c == '.')
                    && !self.symbolic =>
            {
                self.push(Kind::Sign('≈'), start)
            }
            Some('~') if self.in_math() || self.flavour == Flavour::Latex => self.space(Gap::Space),
            Some(sign) => self.push(Kind::Sign(sign), start),
            None => {}
        }
    }
}
