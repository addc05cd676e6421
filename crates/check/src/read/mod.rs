//! What a script's lines say, with every name resolved against one part of the problem.

mod aliases;
mod company;
mod conclusion;
mod cues;
mod hints;
mod logs;
mod lookup;
mod meaning;
mod measures;
mod prose;
mod statements;
mod tables;
mod vocabulary;

pub use aliases::vocabularies;
pub use conclusion::{Conclusion, Says};
pub use logs::{Base, without_logs};
pub use meaning::Meaning;
pub use statements::{Formula, Statement, statements};
pub use vocabulary::{Vocabulary, key};
