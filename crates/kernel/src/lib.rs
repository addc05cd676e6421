//! The rules that make a theorem. Nothing else can.
//!
//! `term` says what a statement means, `theorem` has the rules of inference, and `normal` and `sums`
//! are the one rule that computes. Search lives outside, where a bug can only lose a proof.
//! This crate is internal to Bayeswork: its API may change in any release.

mod normal;
mod polynomial;
mod sums;
mod term;
mod theorem;

pub use polynomial::Polynomial;
pub use term::{Index, Signs, Sort, Term, Variable};
pub use theorem::{Fact, Lemmas, NormalForm, SameMaxima, Theorem};

use bayeswork_core::Rational;
