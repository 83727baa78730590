//! One thing that an answer has to say about its input.

use kubeverdict_macros::contract;

/// How much a finding matters.
#[contract]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It decides the answer.
    Error,
    /// It deserves a look, or says what could not be checked.
    Warning,
}

/// A fault, with its place and the way out. Lines and columns count from 1.
#[contract]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// A stable name for the rule, such as `duplicate-key`. More will be added.
    pub code: String,
    /// The field's path as the API server writes it, which is not always a path into the object.
    pub field: Option<String>,
    /// The API server's cause type, such as `FieldValueRequired`, where it has one.
    #[serde(rename = "type")]
    pub cause_type: Option<String>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The name of the source that the position is in.
    pub file: Option<String>,
    /// The line on which the text at fault starts.
    pub line: Option<u32>,
    /// The column at which it starts.
    pub column: Option<u32>,
    /// The line on which it ends.
    pub end_line: Option<u32>,
    /// The column just after it.
    pub end_column: Option<u32>,
}

impl Finding {
    /// A finding that has no place yet.
    pub(crate) fn new(severity: Severity, code: &str, message: impl Into<String>) -> Self {
        Self {
            severity,
            code: code.to_owned(),
            field: None,
            cause_type: None,
            message: message.into(),
            help: None,
            file: None,
            line: None,
            column: None,
            end_line: None,
            end_column: None,
        }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(crate) fn at(self, locator: &super::Locator<'_>, place: super::Span) -> Self {
        let (start, end) = (locator.position(place.start), locator.position(place.end));
        Self {
            file: Some(locator.source().name.clone()),
            line: Some(start.line),
            column: Some(start.column),
            end_line: Some(end.line),
            end_column: Some(end.column),
            ..self
        }
    }
}
