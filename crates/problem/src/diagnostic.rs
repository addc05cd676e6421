//! Errors and warnings: where, what, and the next move.

use std::fmt;

use bayeswork_messages::tell;
use bayeswork_render::{shorten, visible};

pub type Result<T> = std::result::Result<T, Diagnostic>;

/// A file, a line of one, or a flag.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub source: String,
    pub line: Option<u64>,
}

impl Place {
    pub fn new(source: impl ToString) -> Self {
        Self { source: source.to_string(), line: None }
    }

    pub fn line(&self, line: u64) -> Self {
        Self { source: self.source.clone(), line: Some(line) }
    }

    pub fn at<T>(&self, value: T) -> At<T> {
        At { value, place: self.clone() }
    }

    pub fn says(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { place: self.clone(), message: message.into(), help: None, lacks_file: false }
    }
}

/// A setting, and where it was typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct At<T> {
    pub value: T,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub place: Place,
    pub message: String,
    pub help: Option<String>,
    /// Whether a file that a problem names could not be opened. The desk has its own advice for that.
    pub lacks_file: bool,
}

impl Diagnostic {
    /// The same complaint, as the cause of a fault at another place.
    pub fn within(self, place: &Place) -> Self {
        let cause = Self { help: None, ..self.clone() };
        Self { place: place.clone(), message: cause.to_string(), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (visible(&self.place.source), self.place.line) {
            (source, _) if source.is_empty() => {}
            (source, Some(line)) => write!(f, "{source}:{line}: ")?,
            (source, None) => write!(f, "{source}: ")?,
        }
        f.write_str(&visible(&self.message))?;
        self.help
            .iter()
            .try_for_each(|help| write!(f, "\n  {}", tell!(language::help, help = visible(help))))
    }
}

impl std::error::Error for Diagnostic {}

/// A user's text inside a message.
pub fn quoted(text: &str) -> String {
    format!("`{}`", shorten(text, 60))
}
