//! What an exercise is: its settings, its counted table, and its parts.
//!
//! A [`Plan`] holds the settings as they were typed. [`Counting`] takes the table one row at a time
//! and ends in a [`Problem`], in which every name is resolved. Nothing here touches a file.
//! This crate is internal to Bayeswork: its API may change in any release.

mod counting;
mod dataset;
mod diagnostic;
pub mod fields;
mod marks;
pub mod names;
mod part;
mod quantity;
mod roles;
mod settings;
mod tally;

pub use bayeswork_render::Lang;
pub use counting::Counting;
pub use dataset::{Count, Dataset, Feature, Variable};
pub use diagnostic::{At, Diagnostic, Place, Result, quoted};
pub use marks::{Marks, Misconception, Required, Step};
pub use part::{Part, Problem};
pub use quantity::{Quantity, STEPS};
pub use roles::Column;
pub use settings::{Plan, Query, Settings};
pub use tally::{KEPT_ROWS, MAX_CELL_BYTES};
