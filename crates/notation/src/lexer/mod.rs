//! One lexer for Markdown, LaTeX and plain text, since people mix all three.
//!
//! It drops styling, comments and program code, and gives each sign one spelling. Wide and
//! look-alike characters are mapped one by one, so every token keeps its true span.

mod markup;
mod signs;
mod tex;

pub use signs::narrow;

use crate::Span;
use crate::token::{Gap, Kind, Token};

/// Only in a LaTeX file does `%` start a comment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Flavour {
    #[default]
    Text,
    Latex,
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
    /// The open environments; `true` for a table.
    environments: Vec<bool>,
    /// For each open brace, the index of its token, or `None` if it only held styling.
    braces: Vec<Option<usize>>,
    /// Where the marks that close open emphasis stand.
    closers: Vec<usize>,
    in_fence: bool,
    /// Whether this text writes 0,25 anywhere.
    decimal_commas: bool,
    /// Among symbols, `'` is a prime, `&` is kept, and the comma of (0,1) is no decimal point.
    symbolic: bool,
}

/// The tokens of a whole file of working.
pub fn lex(text: &str, flavour: Flavour) -> Vec<Token> {
    let body = text.find(r"\begin{document}");
    let decimal_comma = |(at, _): (usize, &str)| {
        text[..at].trim_end().ends_with(['=', '≈'])
            && text[at + 2..].starts_with(|c: char| c.is_ascii_digit())
    };
    let mut lexer = Lexer {
        text,
        at: body.unwrap_or(0),
        flavour: if body.is_some() { Flavour::Latex } else { flavour },
        decimal_commas: text.match_indices("0,").any(decimal_comma),
        ..Lexer::default()
    };
    lexer.line_start();
    lexer.all()
}

/// The tokens of one piece of math in a derivation.
pub fn lex_symbols(text: &str, span: Span) -> Vec<Token> {
    let (text, at) = (&text[..span.end], span.start);
    Lexer {
        text,
        at,
        flavour: Flavour::Latex,
        display_math: true,
        symbolic: true,
        ..Lexer::default()
    }
    .all()
}

fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}')
}

fn is_greek(c: char) -> bool {
    matches!(c, 'Α'..='ϵ' | 'ℓ')
}

impl<'a> Lexer<'a> {
    fn all(mut self) -> Vec<Token> {
        while let Some(c) = self.peek(0) {
            self.token(c);
        }
        self.tokens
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
        let found = prefix.chars().enumerate().all(|(index, c)| self.peek(index) == Some(c));
        self.advance(if found { prefix.chars().count() } else { 0 });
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

    fn in_math(&self) -> bool {
        self.inline_math || self.display_math
    }

    fn push(&mut self, kind: Kind, start: usize) {
        let (gap, math) = (std::mem::take(&mut self.gap), self.in_math());
        self.tokens.push(Token { kind, span: start..self.at, gap, math });
    }

    fn space(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    fn token(&mut self, c: char) {
        let start = self.at;
        if self.markup(c) {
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
            '{' | '}' => self.brace(c),
            '0'..='9' => self.number(),
            '.' if self.peek(1).is_some_and(|c| c.is_ascii_digit()) && !self.follows_text() => {
                self.number()
            }
            _ if is_han(c) => {
                let word = self.take_while(is_han);
                self.push(Kind::Word(word), start);
            }
            _ if self.script() || self.vulgar_fraction(c) => {}
            _ if is_greek(c) && !"ΣΠ".contains(c) => {
                self.advance(1);
                self.push(Kind::Word(c.into()), start);
            }
            _ if c.is_alphabetic() && !is_greek(c) => self.word(),
            _ => self.sign(c),
        }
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
        } else if word == "xP" && self.peek(0) == Some('(') {
            self.push(Kind::Sign('×'), start);
            self.push(Kind::Word("P".into()), start);
        } else {
            self.push(Kind::Word(word), start);
        }
    }

    fn number(&mut self) {
        let start = self.at;
        let digits = |lexer: &mut Self| lexer.take_while(|c| c.is_ascii_digit());
        let digit_at = |lexer: &Self, ahead| lexer.peek(ahead).is_some_and(|c| c.is_ascii_digit());
        let mut text = digits(self);
        loop {
            let mark = [".", "{,}", ",", r"\,"].into_iter().find(|mark| {
                // A full-width comma always ends a clause.
                (self.rest().starts_with(mark) || (*mark == "." && self.peek(0) == Some('.')))
                    && digit_at(self, mark.len())
            });
            let (Some(mark), false) = (mark, text.contains(['.', ','])) else { break };
            let before = self.at;
            self.advance(mark.len());
            let more = digits(self);
            let in_list = matches!(self.peek(0), Some('.' | '/')) && digit_at(self, 1);
            let is_decimal = (text == "0"
                || mark == "{,}" && more.len() != 3
                || self.peek(0) == Some('%')
                || self.decimal_commas)
                && !(self.symbolic && mark == ",");
            match mark {
                "." => text = format!("{text}.{more}"),
                "," | "{,}" if is_decimal && !in_list => text = format!("{text},{more}"),
                _ if more.len() == 3
                    && !text.starts_with('0')
                    && (!in_list
                        || mark != ","
                        || self.tokens.last().is_none_or(|t| !t.is('/'))) =>
                {
                    text += &more
                }
                _ => {
                    self.at = before;
                    break;
                }
            }
        }
        if matches!(self.peek(0), Some('e' | 'E')) {
            let sign = self.peek(1).filter(|c| "+-".contains(*c));
            if digit_at(self, 1 + usize::from(sign.is_some())) {
                self.advance(1 + usize::from(sign.is_some()));
                text = format!("{text}e{}{}", String::from_iter(sign), digits(self));
            }
        }
        self.push(Kind::Number(text), start);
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
        if self.symbolic && c == '\'' { Some('′') } else { signs::canonical(c) }
    }

    fn sign(&mut self, c: char) {
        let start = self.at;
        let sign = signs::DIGRAPHS.iter().find(|(text, _)| self.eat(text)).map(|(_, sign)| *sign);
        let sign = sign.or_else(|| {
            self.advance(1);
            self.canonical(c)
        });
        match sign {
            Some('&') if self.symbolic => self.push(Kind::Sign('&'), start),
            Some('&') if self.environments.last() == Some(&true) => self.push(Kind::Cell, start),
            Some('&') if self.in_math() => self.space(Gap::Space),
            Some('~') if self.in_math() || self.flavour == Flavour::Latex => self.space(Gap::Space),
            Some(sign) => self.push(Kind::Sign(sign), start),
            None => {}
        }
    }
}
