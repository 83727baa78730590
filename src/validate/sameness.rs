//! Whether an update changes a value, as Go's semantic equality sees it.

use super::misfit::subject;
use super::rules::{Rules, is_among};
use crate::object::{Cause, Node, Quantity, Value};

/// A zero value equals an absent one, and quantities are compared by amount.
pub(super) fn same(new: Node<'_>, old: Node<'_>) -> bool {
    difference(new, old, "").is_none()
}

/// The first place in `new` that differs from `old`, leaving out members named in `ignored` at any depth.
pub(super) fn difference<'a>(new: Node<'a>, old: Node<'a>, ignored: &str) -> Option<Node<'a>> {
    if new.is_map() || old.is_map() {
        let (ours, theirs) = (new.sorted_members(), old.sorted_members());
        let among = |members: &[Node<'a>], key: &str| {
            members.get(members.binary_search_by_key(&key, |member| member.key()).ok()?).copied()
        };
        let counts = |member: &&Node<'a>| ignored.is_empty() || !is_among(member.key(), ignored);
        let changed = ours
            .iter()
            .filter(counts)
            .find_map(|&member| difference(member, among(&theirs, member.key()).unwrap_or(Node::absent()), ignored));
        let is_removed = |member: &&Node<'a>| {
            among(&ours, member.key()).is_none() && difference(Node::absent(), **member, ignored).is_some()
        };
        return changed.or_else(|| theirs.iter().filter(counts).find(is_removed).map(|member| new.get(member.key())));
    }
    if new.len() != old.len() {
        return Some(new);
    }
    if new.is_list() {
        return new.items().zip(old.items()).find_map(|(new, old)| difference(new, old, ignored));
    }
    let is_same = new.value() == old.value()
        || !new.is_given() && !old.is_given()
        || (holds_quantity(new) || holds_quantity(old)) && amount(new).is_some() && amount(new) == amount(old);
    (!is_same).then_some(new)
}

fn holds_quantity(node: Node<'_>) -> bool {
    is_among(node.key(), "divisor|sizeLimit") || is_among(node.parent().key(), "limits|requests|capacity|overhead")
}

fn amount(node: Node<'_>) -> Option<Quantity> {
    if node.value() == Value::Absent { Some(Quantity::ZERO) } else { node.quantity().map(Quantity::to_thousandths) }
}

impl Rules<'_> {
    pub(super) fn immutable(&mut self, new: Node<'_>, old: Node<'_>) {
        self.frozen(new, old, "", Cause::Invalid);
    }

    pub(super) fn immutable_all(&mut self, new: Node<'_>, old: Node<'_>, keys: &str, cause: Cause) {
        keys.split('|').for_each(|key| self.frozen(new.get(key), old.get(key), "", cause));
    }

    /// Nothing in `new` may change, other than members named in `ignored`.
    pub(super) fn frozen(&mut self, new: Node<'_>, old: Node<'_>, ignored: &str, cause: Cause) {
        if let Some(changed) = difference(new, old, ignored) {
            self.changed(new, changed, cause);
        }
    }

    /// Refuses `field` because of `changed`, which is the field or a part of it.
    pub(super) fn changed(&mut self, field: Node<'_>, changed: Node<'_>, cause: Cause) {
        let part = Some(changed.path()).filter(|path| !path.is_empty()).unwrap_or_else(|| subject(field));
        self.reject(field, cause, "immutable", format!("{} cannot change once the object exists", part.escape_debug()))
            .place(if changed.parent().exists() { changed.place() } else { field.place() })
            .help("keep the stored value, or delete the object and create it again");
    }
}
