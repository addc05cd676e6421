//! A teacher's chores around a course.
//!
//! This crate is internal to Bayeswork: its API may change in any release.

pub mod grade;
pub mod keys;
