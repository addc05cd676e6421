//! Proposes what a script's lines say, with every name resolved against one part of the problem.
//! Only [`aliases`] looks at a true value.

mod aliases;
mod asides;
mod base;
mod closing;
mod company;
mod conclusion;
mod definitions;
mod heads;
mod hints;
mod lists;
mod logs;
mod lookup;
mod meaning;
mod measures;
mod mentions;
mod proposal;
mod prose;
mod recanting;
mod shown;
mod statement;
mod statements;
mod tables;
mod vocabulary;

pub use asides::says_smoothed;
pub use base::Base;
pub use conclusion::{Conclusion, Says, Strength};
pub use logs::without_logs;
pub use proposal::{Proposal, Standing};
pub use statement::{Basis, Formula, Setting, Statement};
pub use statements::statements;
pub use vocabulary::{Meaning, Vocabulary, key};
