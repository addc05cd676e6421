//! The mdBook preprocessor: directives become computed content, and math is typeset.
//!
//! This crate is internal to Bayeswork: its API may change in any release.

mod assets;
mod directive;
mod embed;
mod links;
mod page;
mod practice;
mod preprocessor;
mod scan;
mod site;

pub use preprocessor::preprocess;
pub use site::{build, create};
