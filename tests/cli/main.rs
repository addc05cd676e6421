//! The `bayeswork` command, run as its users run it.

mod book;
mod errors;
mod formats;
mod harness;
mod keys;
mod manual;
mod properties;
mod situations;
mod tables;
