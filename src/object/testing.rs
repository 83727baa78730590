//! Support for unit tests.

use super::{Source, Tree, documents};

/// The first document of `text`.
pub(crate) fn tree(text: &str) -> Tree {
    documents(text).next().unwrap().unwrap().tree
}

pub(crate) fn source(text: impl Into<String>) -> Source {
    Source::new("test.yaml", text)
}
