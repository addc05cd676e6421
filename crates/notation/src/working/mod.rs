//! Written working: prose with chains of formulas in it, and tables of them.

mod chains;
mod expr;
mod layout;
mod lists;
mod names;
mod parser;
mod statistic;

pub use expr::{Expr, Form};
pub use statistic::moment_in;

use bayeswork_core::gaussian::Moment;

use crate::{Flavour, Span};

/// A line, with any lines that continue it. A blank line has no cells.
#[derive(Clone, Debug)]
pub struct Line {
    pub span: Span,
    pub heading: Option<u8>,
    /// One, unless the line is a row of a table.
    pub cells: Vec<Cell>,
    /// The text between wide gaps, which may head the columns of an aligned table.
    pub columns: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Cell {
    /// All of it, without markup.
    pub text: String,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug)]
pub enum Piece {
    /// Prose up to the end of a sentence, without markup.
    Words(String, Span),
    Chain(Chain),
}

/// Formulas joined by relations. The first link has a relation if prose leads up to it.
#[derive(Clone, Debug)]
pub struct Chain {
    pub links: Vec<Link>,
    /// All of it, without markup.
    pub text: String,
    pub span: Span,
    /// Whether it goes on with something that looks like working but cannot be read.
    pub broken: bool,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub relation: Option<Relation>,
    pub expr: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Equal,
    About,
    Proportional,
    /// A word such as "is" or 为, a colon, or an arrow.
    Said,
    Less,
    Greater,
}

/// Which numbers can be working.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    /// Fractions and decimals, as probabilities are.
    Shares,
    /// Also any number that is called a mean or a variance.
    Statistics,
}

pub fn read(text: &str, flavour: Flavour, numbers: Numbers) -> Vec<Line> {
    layout::lines(crate::lexer::lex(text, flavour), numbers)
}

impl Line {
    /// The bytes of its text.
    pub fn length(&self) -> usize {
        self.cells.iter().map(|cell| cell.text.len() + 1).sum()
    }

    /// How many of the first lines fit in so many bytes.
    pub fn within(lines: &[Self], mut bytes: usize) -> usize {
        lines
            .iter()
            .take_while(|line| bytes.checked_sub(line.length()).map(|left| bytes = left).is_some())
            .count()
    }

    pub fn text(&self) -> String {
        self.cells.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

impl Chain {
    /// The moment that it gives, and the words that name it.
    pub fn statistic(&self) -> Option<(Moment, &str)> {
        if let Form::Statistic(moment, words) = &self.links.first()?.expr.form {
            Some((*moment, words))
        } else {
            None
        }
    }
}

impl Cell {
    pub fn chains(&self) -> impl Iterator<Item = &Chain> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Chain(chain) => Some(chain),
            Piece::Words(..) => None,
        })
    }
}
