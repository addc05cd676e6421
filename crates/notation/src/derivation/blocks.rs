//! The headings, declarations and displays of a derivation.

use super::node::{Fault, Node, Relation};
use super::notes;
use super::parser::{Parser, relation_of};
use super::prose::{self, Role};
use crate::Span;
use crate::lexer::{Flavour, lex};
use crate::token::{Kind, Token, span_of};

/// The most tokens in one formula.
const MAX_TOKENS: usize = 5000;
/// Stand-ins for signs that the lexer, which is made for numeric working, would read otherwise.
const PRIME: char = '\u{1}';
const COMMA: char = '\u{3}';
const COLUMN: char = '\u{4}';
#[rustfmt::skip]
const WORDS: [&str; 12] = ["argmax", "argmin", "arg", "max", "min", "log", "ln", "exp", "Pr", "const", "and", "for"];
const DISPLAYS: [(&str, &str); 9] = [
    ("$$", "$$"),
    (r"\[", r"\]"),
    ("```calc", "```"),
    ("```math", "```"),
    (r"\begin{align}", r"\end{align}"),
    (r"\begin{align*}", r"\end{align*}"),
    (r"\begin{equation}", r"\end{equation}"),
    (r"\begin{equation*}", r"\end{equation*}"),
    (r"\begin{gather*}", r"\end{gather*}"),
];

pub enum Block {
    Heading(usize, Span),
    /// A line of prose, and how many inline formulas in it go unchecked.
    Prose(Span, usize),
    /// A `Let` or `Assume` line: its formulas, each with whether it comes after `Let`.
    /// There are none to give if its words or notes qualify them.
    Declare {
        span: Span,
        formulas: Option<Vec<(Formula, bool)>>,
    },
    Display(Vec<Row>),
}

/// One chain, which may run over several rows of a display.
pub struct Row {
    /// Whether it starts with ⇒.
    pub follows: bool,
    pub formula: Formula,
}

/// Tokens that are parsed only when it is known which names are functions.
#[derive(Clone)]
pub struct Formula(Vec<Token>);

impl Formula {
    pub fn new(text: &str) -> Self {
        Self(tokens(text, 0..text.len(), false)).trimmed()
    }

    pub fn span(&self) -> Span {
        span_of(&self.0)
    }

    pub fn parse(&self, is_function: &dyn Fn(&str) -> bool) -> Result<Node, Fault> {
        if notes::is_narrowed(&self.0) {
            Err(Fault::Narrowed)
        } else if self.0.len() > MAX_TOKENS {
            Err(Fault::TooLarge)
        } else {
            Parser::whole(&self.0, is_function)
        }
    }

    /// The places of such tokens outside all brackets.
    fn outer(&self, wanted: impl Fn(&Token) -> bool) -> Vec<usize> {
        let mut depth = 0;
        let found = self.0.iter().enumerate().filter(|(_, token)| {
            depth += token.nesting();
            depth == 0 && wanted(token)
        });
        found.map(|(index, _)| index).collect()
    }

    fn cut(&self, places: &[usize]) -> Vec<Self> {
        let starts = [0].into_iter().chain(places.iter().map(|place| place + 1));
        starts
            .zip(places.iter().copied().chain([self.0.len()]))
            .map(|(start, end)| Self(self.0[start..end].to_vec()).trimmed())
            .collect()
    }

    /// Cuts at each of these signs.
    pub fn split(&self, signs: &str) -> Vec<Self> {
        self.cut(&self.outer(|token| token.is_any(signs)))
    }

    /// Its sides, and each relation between two of them with its place in the source.
    /// A relation that has no meaning here, such as ≈, is `None`.
    pub fn chain(&self) -> (Vec<Self>, Vec<(Option<Relation>, usize)>) {
        let places = self.outer(|token| relation_of(token).is_some() || token.is_any("≈∝"));
        (
            self.cut(&places),
            places
                .iter()
                .map(|&place| (relation_of(&self.0[place]), self.0[place].span.start))
                .collect(),
        )
    }

    /// The items of `{1, …, K}`.
    pub fn set(&self) -> Option<Vec<Self>> {
        match &self.0[..] {
            [open, inner @ .., close] if open.nesting() > 0 && close.nesting() < 0 => {
                Some(Self(inner.to_vec()).split(","))
            }
            _ => None,
        }
    }

    /// For `(0, 1]` and the like: whether each end is closed.
    pub fn interval(&self) -> Option<[bool; 2]> {
        let (first, last) = (self.0.first()?, self.0.last()?);
        (first.is_any("([") && last.is_any(")]")).then(|| [first.is('['), last.is(']')])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Without closing punctuation, an equation number, or a note such as `∀k`.
    fn trimmed(mut self) -> Self {
        self.0 = notes::without_note(self.0);
        loop {
            match &self.0[..] {
                [.., last]
                    if last.is_any(".,;。") || matches!(last.kind, Kind::Row | Kind::Newline) =>
                {
                    self.0.truncate(self.0.len() - 1)
                }
                [.., before, open, Token { kind: Kind::Number(_), .. }, close]
                    if open.is('(')
                        && close.is(')')
                        && open.span.start > before.span.end
                        && relation_of(before).is_none()
                        && !before.is_any("+-×/^") =>
                {
                    self.0.truncate(self.0.len() - 3);
                }
                _ => return self,
            }
        }
    }
}

/// The tokens of a piece of math, one letter to a token. In a `calc` fence, `N_jlk` needs no braces.
fn tokens(text: &str, span: Span, is_calc: bool) -> Vec<Token> {
    // A prime is no quotation mark, and the comma of (0,1) no decimal point.
    let masked = text[span.clone()].char_indices().map(|(at, c)| match c {
        '\'' => PRIME,
        '&' => COLUMN,
        ',' if text[..span.start + at].ends_with(|c: char| c.is_ascii_digit())
            && text[span.start + at + 1..].bytes().take_while(u8::is_ascii_digit).count() != 3 =>
        {
            COMMA
        }
        _ => c,
    });
    let lexed = lex(&format!("$${}", masked.collect::<String>()), Flavour::Latex);
    let mut tokens: Vec<Token> = Vec::new();
    let joins = |token: &Token| {
        relation_of(token).is_some()
            || token.is_any("+-×⇒⇔≈∝")
            || matches!(token.kind, Kind::Row | Kind::Newline)
    };
    for (at, token) in lexed.iter().cloned().enumerate() {
        let start = token.span.start.saturating_sub(2) + span.start;
        let token = Token { span: start..token.span.end.saturating_sub(2) + span.start, ..token };
        let with = |kind| Token { kind, ..token.clone() };
        match &token.kind {
            Kind::Sign(PRIME) => tokens.push(with(Kind::Sign('′'))),
            Kind::Sign(COMMA) => tokens.push(with(Kind::Sign(','))),
            // Between operands, && or an & with another aligned relation after it starts a column.
            Kind::Sign(COLUMN) => {
                let row = lexed[at + 1..]
                    .split(|token| token.kind == Kind::Row)
                    .next()
                    .unwrap_or_default();
                let row = &row[..row.len().min(200)];
                let is_column = row.first().is_some_and(|next| next.is(COLUMN))
                    || row
                        .windows(2)
                        .any(|pair| pair[0].is(COLUMN) && relation_of(&pair[1]).is_some());
                let after = row.iter().find(|token| !token.is(COLUMN));
                if is_column
                    && [tokens.last(), after]
                        .iter()
                        .all(|side| side.is_some_and(|token| !joins(token)))
                {
                    tokens.push(with(Kind::Sign(',')));
                }
            }
            Kind::Word(word) if word.is_ascii() && word.len() > 1 => {
                let is_script = is_calc && tokens.last().is_some_and(|last| last.is('_'));
                tokens.extend(is_script.then(|| with(Kind::Open)));
                let mut rest = word.as_str();
                while !rest.is_empty() {
                    let length = WORDS
                        .iter()
                        .find(|known| !is_script && rest.starts_with(**known))
                        .map_or(1, |known| known.len());
                    tokens.push(with(Kind::Word(rest[..length].into())));
                    rest = &rest[length..];
                }
                tokens.extend(is_script.then(|| with(Kind::Close)));
            }
            _ => tokens.push(token),
        }
    }
    tokens
}

fn paragraph(text: &str, span: Span) -> Block {
    let spans = inline(&text[span.clone()], span.start);
    if !prose::declares(&text[span.clone()]) {
        return Block::Prose(span, spans.len());
    }
    let formulas = prose::roles(text, span.clone(), &spans).map(|roles| {
        let declared = spans.into_iter().zip(roles).filter(|(_, role)| *role != Role::Remark);
        declared
            .map(|(span, role)| (Formula(tokens(text, span, false)).trimmed(), role == Role::Let))
            .collect::<Vec<_>>()
    });
    // A note in one formula may be meant for any on the line.
    let formulas =
        formulas.filter(|all| !all.iter().any(|(formula, _)| notes::is_narrowed(&formula.0)));
    Block::Declare { span, formulas }
}

fn rows(text: &str, span: Span, is_calc: bool) -> Vec<Row> {
    let tokens = tokens(text, span, is_calc);
    let mut rows: Vec<Vec<Token>> = Vec::new();
    for line in
        tokens.split(|token| token.kind == Kind::Row || is_calc && token.kind == Kind::Newline)
    {
        let line =
            Formula(line.iter().filter(|token| token.kind != Kind::Newline).cloned().collect())
                .trimmed()
                .0;
        let Some(first) = line.first() else { continue };
        let continues = |last: &Vec<Token>| {
            let is_open = last.iter().map(Token::nesting).sum::<isize>() > 0
                || last.last().is_some_and(|end| relation_of(end).is_some() || end.is_any("+-×⇒"));
            relation_of(first).is_some()
                || first.is_any("≈∝+×")
                || is_open
                || first.is('-') && Formula(line.clone()).chain().1.is_empty()
        };
        match rows.last_mut().filter(|last| continues(last)) {
            Some(last) => last.extend(line),
            None => rows.push(line),
        }
    }
    let rows = rows.into_iter().map(|row| {
        if notes::is_narrowed(&row) || notes::ends_in_condition(&row) {
            notes::narrowed(row)
        } else {
            row
        }
    });
    let rows = rows.flat_map(|row| Formula(row).split("⇒⇔").into_iter().enumerate());
    let rows = rows.flat_map(|(index, formula)| {
        formula.split(",;").into_iter().map(move |formula| Row { follows: index > 0, formula })
    });
    rows.filter(|row| !row.formula.is_empty()).collect()
}

/// The inline formulas of a line that starts at this offset.
fn inline(line: &str, offset: usize) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut at = 0;
    while let Some((start, open, close)) = [("$", "$"), (r"\(", r"\)")]
        .into_iter()
        .filter_map(|(open, close)| Some((at + line[at..].find(open)?, open, close)))
        .min()
    {
        let Some(length) = line[start + open.len()..].find(close) else { break };
        at = start + open.len() + length + close.len();
        spans.push(offset + start + open.len()..offset + at - close.len());
    }
    spans
}

pub fn blocks(text: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let line = text[at..].split('\n').next().unwrap_or_default();
        let bare = line.trim_start();
        let display = DISPLAYS
            .iter()
            .filter_map(|(open, close)| Some((at + line.find(open)?, open, close)))
            .min();
        let skip_to = |from: usize, end: &str| {
            text[from..]
                .find(end)
                .map_or((text.len(), text.len()), |found| (from + found, from + found + end.len()))
        };
        let (mut end, mut next) = (at + line.len(), at + line.len() + 1);
        if let Some((start, open, close)) =
            display.filter(|(start, ..)| text[at..*start].trim_matches([' ', '>', '\t']).is_empty())
        {
            (end, next) = skip_to(start + open.len(), close);
            blocks.push(Block::Display(rows(text, start + open.len()..end, *open == "```calc")));
        } else if bare.starts_with("```") || bare.starts_with("<!--") {
            next =
                skip_to(end - bare.len() + 3, if bare.starts_with('<') { "-->" } else { "```" }).1;
        } else if let hashes @ 1..=6 = bare.bytes().take_while(|&b| b == b'#').count() {
            blocks.push(Block::Heading(hashes, end - bare.len() + hashes..end));
        } else {
            if let Some((start, ..)) = display {
                (end, next) = (start, start);
            }
            let underline =
                text.get(next..).and_then(|rest| rest.lines().next()).unwrap_or_default().trim();
            let is_ruled =
                |rule: &u8| underline.len() > 2 && underline.bytes().all(|byte| byte == *rule);
            blocks.push(
                match b"=-"
                    .iter()
                    .position(is_ruled)
                    .filter(|_| !bare.is_empty() && !prose::declares(bare))
                {
                    Some(level) => {
                        next = skip_to(next, "\n").1;
                        Block::Heading(level + 1, at..end)
                    }
                    None => paragraph(text, at..end),
                },
            );
        }
        at = next;
    }
    blocks
}
