//! What is judged.

use super::condition::{Condition, conditions};
use crate::object::Node;

/// An object, and a status that need not be its own: a member cluster often reports only a status, which is judged
/// against the template's spec. So nothing here reads the status or the generation from `object`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) object: Node<'a>,
    pub(crate) status: Node<'a>,
    /// The generation that the status should describe. Without one, no status is stale.
    pub(crate) generation: Option<i64>,
}

impl<'a> Subject<'a> {
    pub(crate) fn of(object: Node<'a>) -> Self {
        Self { object, status: object.get("status"), generation: object.generation() }
    }

    pub(super) fn spec(self) -> Node<'a> {
        self.object.get("spec")
    }

    pub(super) fn phase(self) -> &'a str {
        self.status.get("phase").text()
    }

    /// A counter of the status. Controllers leave out those that are 0.
    pub(super) fn count(self, key: &'a str) -> i64 {
        self.status.get(key).int().unwrap_or(0)
    }

    pub(super) fn conditions(self) -> impl Iterator<Item = Condition<'a>> + Clone {
        conditions(self.status, self.generation)
    }

    /// The first condition of this type.
    pub(super) fn condition(self, name: &str) -> Option<Condition<'a>> {
        self.conditions_of_type(name).next()
    }

    /// The first condition of this type that is True.
    pub(super) fn holding(self, name: &str) -> Option<Condition<'a>> {
        self.conditions_of_type(name).find(|condition| condition.is_true())
    }

    fn conditions_of_type(self, name: &str) -> impl Iterator<Item = Condition<'a>> {
        let of_type = self.status.get("conditions").items().filter(move |node| node.get("type").text() == name);
        of_type.map(move |node| Condition::new(node, self.generation))
    }
}
