//! A health word with its evidence.

use super::Health;
use crate::object::Node;
use crate::object::wording::{quoted, quoted_up_to};

/// Fields in which controllers explain themselves when they have no condition to do it in.
const MESSAGE_KEYS: &[&str] = &["message", "errorMessage", "error", "failureMessage", "reason", "description"];

#[derive(Debug)]
pub(crate) struct Reading {
    pub(crate) health: Health,
    pub(crate) cause: String,
    pub(crate) reason: String,
}

impl Reading {
    pub(super) fn new(health: Health, cause: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { health, cause: cause.into(), reason: reason.into() }
    }

    pub(super) fn no_status() -> Self {
        Self::new(Health::Progressing, "NoStatus", "no controller has reported a status yet")
    }

    /// `2 of 3 replicas are ready`, if that is fewer than wanted.
    pub(super) fn shortfall(found: i64, wanted: i64, cause: &str, what: &str) -> Option<Self> {
        (found < wanted).then(|| Self::new(Health::Progressing, cause, format!("{found} of {wanted} {what}")))
    }

    /// Adds the controller's own message, if it gave one.
    pub(super) fn saying(mut self, message: &str) -> Self {
        if !message.trim().is_empty() {
            self.reason = format!("{}: {}", self.reason, quoted_up_to(240, message.trim()));
        }
        self
    }
}

/// The controller's message in a status or a part of one; empty if there is none.
pub(super) fn message_in(holder: Node<'_>) -> &str {
    MESSAGE_KEYS.iter().map(|key| holder.get(key).text()).find(|text| !text.is_empty()).unwrap_or_default()
}

/// A controller's word in a sentence: bare if it is one plain word, and otherwise quoted.
pub(super) fn shown(word: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._-/".contains(&byte);
    if (1..=64).contains(&word.len()) && word.bytes().all(is_plain) { word.to_owned() } else { quoted(word) }
}
