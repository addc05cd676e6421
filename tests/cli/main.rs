//! The `bayeswork` command, run as its users run it.

mod errors;
mod formats;
mod harness;
mod properties;
mod situations;
mod tables;
