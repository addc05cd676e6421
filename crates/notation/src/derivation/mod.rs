//! Derivations: Markdown whose displays are chains of symbolic steps, with `Let` and `Assume` between.

mod blocks;
mod node;
mod notes;
mod parser;
mod prose;

pub use blocks::{Block, Formula, Row, blocks};
pub use node::{Big, Fault, Node, Range, Relation, Symbol};
pub use prose::assumes;
