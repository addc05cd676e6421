//! One chain of a display, and how it is brought in.

use super::formula::Formula;

/// One chain, which may run over several rows of a display.
pub struct Row {
    /// Whether it starts with ⇒ or ⇔.
    pub follows: bool,
    pub is_equivalent: bool,
    /// Whether it stands after "s.t." or the like.
    pub is_constraint: bool,
    /// Whether it stands after "where" or the like.
    pub is_meaning: bool,
    pub doubt: Option<Doubt>,
    pub formula: Formula,
}

/// Why a row may not claim what it seems to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    /// Words stand on both sides of it, so it may be a condition.
    InSentence,
    /// Two lines with a relation each have no row break between them.
    RunsOn,
    /// Words beside it may be a condition on it.
    Remark,
}
