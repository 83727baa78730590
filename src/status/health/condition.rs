//! One entry of a list of conditions.

use super::Health;
use super::reading::{Reading, shown};
use super::staleness::Lag;
use super::vocabulary::{as_cause, camel_case};
use crate::object::{Node, Value};

#[derive(Debug, Clone, Copy)]
pub(super) struct Condition<'a> {
    /// Its `type`.
    pub(super) name: &'a str,
    pub(super) status: &'a str,
    pub(super) reason: &'a str,
    pub(super) node: Node<'a>,
    generation: Option<i64>,
}

/// The conditions of a status or a part of one, which should describe `generation`.
pub(super) fn conditions(holder: Node<'_>, generation: Option<i64>) -> impl Iterator<Item = Condition<'_>> + Clone {
    holder.get("conditions").items().map(move |node| Condition::new(node, generation))
}

impl<'a> Condition<'a> {
    pub(super) fn new(node: Node<'a>, generation: Option<i64>) -> Self {
        let status = match node.get("status").value() {
            Value::Str(status) if !status.is_empty() => status,
            Value::Bool(true) => "True",
            Value::Bool(false) => "False",
            _ => "Unknown",
        };
        Self { name: node.get("type").text(), status, reason: node.get("reason").text(), node, generation }
    }

    pub(super) fn is_true(self) -> bool {
        self.status.eq_ignore_ascii_case("True")
    }

    pub(super) fn is_false(self) -> bool {
        self.status.eq_ignore_ascii_case("False")
    }

    pub(super) fn message(self) -> &'a str {
        self.node.get("message").text()
    }

    pub(super) fn lag(self) -> Option<Lag> {
        Lag::of(self.node, self.generation)
    }

    /// The reading that rests on this condition, unless it describes an older generation.
    pub(super) fn means(self, health: Health) -> Reading {
        match self.lag() {
            Some(lag) if health != Health::Suspended => lag.reading(&format!("the {} condition", shown(self.name))),
            _ => Reading::new(health, self.cause(), self.describe()).saying(self.message()),
        }
    }

    pub(super) fn describe(self) -> String {
        let state = format!("{} is {}", shown(self.name), shown(self.status));
        if self.reason.is_empty() || self.reason == self.name {
            state
        } else {
            format!("{state} ({})", shown(self.reason))
        }
    }

    pub(super) fn cause(self) -> String {
        // Some controllers repeat the type as the reason, whatever the status.
        as_cause(self.reason).filter(|_| self.reason != self.name).unwrap_or_else(|| {
            let name = self.name.rsplit('/').next().map(camel_case).unwrap_or_default();
            match (self.is_true(), self.is_false()) {
                (true, _) if !name.is_empty() => name,
                (_, true) => format!("Not{name}"),
                _ => format!("{name}Unknown"),
            }
        })
    }
}
