//! Reads YAML and JSON exactly as kubectl does, keeping each value's position.

mod builder;
mod dialect;
mod fault;
mod json;
mod manifest;
mod scalar;
mod stream;
#[cfg(test)]
mod tests;
mod yaml;

pub(crate) use fault::Fault;
pub(crate) use json::own_json;
pub(crate) use manifest::manifests;
pub(crate) use stream::documents;

use super::{Finding, Severity, Span, Tree};

/// One YAML document or JSON value.
#[derive(Debug)]
pub(crate) struct Document {
    pub(crate) tree: Tree,
    /// What kubectl drops from it without a word.
    pub(crate) losses: Vec<Loss>,
    /// Its text, comments included, if it is a YAML document of its own.
    pub(crate) written: Option<Span>,
}

/// Text that has no effect, though its author surely meant it to.
#[derive(Debug)]
pub(crate) struct Loss {
    pub(crate) kind: LossKind,
    pub(crate) place: Span,
}

#[derive(Debug, PartialEq)]
pub(crate) enum LossKind {
    DuplicateKey(String),
    OverriddenByMerge(String),
    TextAfterEnd,
}

impl Loss {
    pub(crate) fn finding(&self, locator: &super::Locator<'_>) -> Finding {
        use super::wording::quoted;
        let (code, message, help) = match &self.kind {
            LossKind::DuplicateKey(key) => (
                "duplicate-key",
                format!("{} appears again in this map, and kubectl silently keeps only the last", quoted(key)),
                "remove one of the two, or join their values",
            ),
            LossKind::OverriddenByMerge(key) => (
                "duplicate-key",
                format!("{} is silently overridden by the << below it", quoted(key)),
                "move << to the top of the map",
            ),
            LossKind::TextAfterEnd => (
                "ignored-text",
                "the document has ended, and kubectl silently ignores this text".to_owned(),
                "start the next document with a line that holds only ---",
            ),
        };
        Finding::new(Severity::Warning, code, message).with_help(help).at(locator, self.place)
    }
}
