//! Derivations: Markdown whose displays are chains of symbolic steps, with prose and declarations between.

mod atoms;
mod binders;
mod blocks;
mod display;
mod events;
mod formula;
mod inline;
mod node;
mod notes;
mod parser;
mod prose;
mod remarks;
mod row;
mod systems;

pub use atoms::SIDES;
pub use blocks::{Block, blocks};
pub use formula::Formula;
pub use inline::{Inline, Paragraph};
pub use node::{Big, Fault, Node, Place, Range, Relation, Symbol};
pub use parser::{Reach, Usage};
pub use prose::{Grant, Opening};
pub use row::{Doubt, Row};
