//! Marks a student's written working, line by line, from the problem alone.
//!
//! `read` resolves what each line says, `judge` gives each claim its verdict, `marks` adds them up,
//! and `feedback` explains them. A false alarm is the worst fault, so what is unsure is `unread`.
//! This crate is internal to Bayeswork: its API may change in any release.

mod advice;
mod budget;
mod causes;
mod claim;
mod feedback;
mod headings;
mod hints;
mod json;
mod judge;
mod known;
mod marks;
mod misconceptions;
mod numbers;
mod parts;
mod read;
mod report;

pub use bayeswork_notation::Flavour;
pub use causes::{explanation, misconception_name};
pub use claim::{Claim, Verdict};
pub use feedback::step_name;
pub use marks::{PartMarks, StepMarks};
pub use misconceptions::mistaken_values;
pub use numbers::written_numbers;
pub use report::{Outcome, Report, check};
