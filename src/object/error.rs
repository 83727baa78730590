//! The one error of every call.

use std::fmt;

use kubeverdict_macros::contract;

use super::{Locator, Source, Span};

/// A call that cannot be made sense of. An invalid object is not one of these: it is an answer.
#[contract]
#[derive(thiserror::Error)]
pub struct InputError {
    /// A stable name for the cause, such as `syntax` or `not-found`. More will be added.
    pub code: String,
    /// What is wrong, without the place.
    pub message: String,
    /// The name of the source at fault.
    pub file: Option<String>,
    /// The line, from 1.
    pub line: Option<u32>,
    /// The column, from 1.
    pub column: Option<u32>,
}

impl InputError {
    pub(crate) fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.to_owned(), message: message.into(), file: None, line: None, column: None }
    }

    pub(crate) fn at(self, source: &Source, place: Span) -> Self {
        let position = Locator::new(source).position(place.start);
        Self { file: Some(source.name.clone()), line: Some(position.line), column: Some(position.column), ..self }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line.zip(self.column)) {
            (Some(file), Some((line, column))) => write!(formatter, "{file}:{line}:{column}: {}", self.message),
            (Some(file), None) => write!(formatter, "{file}: {}", self.message),
            (None, _) => formatter.write_str(&self.message),
        }
    }
}
