//! Which stored value each value of an update replaces, and whether it changes.

use std::collections::BTreeMap;

use super::schema::Schema;
use crate::object::Node;
use crate::validate::cel::Identity;

/// A value with its schema, and the stored value that it replaces.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) new: Node<'a>,
    /// Absent on a create, for what is added, and in a list whose items have no keys.
    pub(super) old: Node<'a>,
    pub(super) schema: &'a Schema,
    /// The server forgives the faults of a value that an update leaves alone.
    pub(super) is_unchanged: bool,
}

impl<'a> Place<'a> {
    /// An object as a whole always counts as changed, because no schema declares all of its metadata.
    pub(super) fn root(new: Node<'a>, old: Node<'a>, schema: &'a Schema) -> Self {
        Self { new, old, schema, is_unchanged: false }
    }

    /// The members or items that have a schema which is `wanted`.
    pub(super) fn children(self, wanted: impl Fn(&Schema) -> bool) -> impl Iterator<Item = Self> {
        let stored = Stored::new(self.old, Some(self.schema));
        self.new.children().filter_map(move |new| {
            let schema = inner(self.new, new, Some(self.schema)).filter(|schema| wanted(schema))?;
            let old = stored.counterpart(new);
            let is_unchanged = self.is_unchanged || is_same(new, old, Some(schema));
            Some(Self { new, old, schema, is_unchanged })
        })
    }
}

pub(super) fn inner<'s>(parent: Node<'_>, child: Node<'_>, schema: Option<&'s Schema>) -> Option<&'s Schema> {
    if parent.is_map() { schema?.member(child.key()) } else { schema?.items.as_deref() }
}

/// Deep equality, in which a schema lets the items of keyed lists come in any order, and makes a field that it
/// does not declare count as changed.
pub(super) fn is_same(new: Node<'_>, old: Node<'_>, schema: Option<&Schema>) -> bool {
    if new.value() != old.value() || new.len() != old.len() {
        return false;
    }
    if new.is_list() && list_keys(schema).is_none() {
        return new.items().zip(old.items()).all(|(new, old)| is_same(new, old, None));
    }
    let stored = Stored::new(old, schema);
    new.children().all(|child| {
        let inner = inner(new, child, schema);
        inner.is_some() == schema.is_some() && is_same(child, stored.counterpart(child), inner)
    })
}

/// Text that is equal for equal values.
pub(super) fn fingerprint(node: Node<'_>) -> String {
    node.to_json().to_string()
}

fn list_keys(schema: Option<&Schema>) -> Option<&[String]> {
    if let Identity::Keys(keys) = &schema?.identity { Some(keys) } else { None }
}

/// The children of a stored value.
struct Stored<'a> {
    members: Vec<Node<'a>>,
    keys: &'a [String],
    items: BTreeMap<Vec<String>, Node<'a>>,
}

impl<'a> Stored<'a> {
    fn new(old: Node<'a>, schema: Option<&'a Schema>) -> Self {
        let keys = list_keys(schema).unwrap_or_default();
        let mut stored = Self { members: old.sorted_members(), keys, items: BTreeMap::new() };
        for item in old.items().filter(|_| !keys.is_empty()) {
            if let Some(identity) = stored.identify(item) {
                stored.items.entry(identity).or_insert(item);
            }
        }
        stored
    }

    fn counterpart(&self, child: Node<'_>) -> Node<'a> {
        let found = if self.items.is_empty() {
            let at = self.members.binary_search_by_key(&child.key(), |member| member.key());
            at.ok().and_then(|at| self.members.get(at))
        } else {
            self.identify(child).and_then(|identity| self.items.get(&identity))
        };
        found.copied().unwrap_or(Node::absent())
    }

    fn identify(&self, item: Node<'_>) -> Option<Vec<String>> {
        self.keys.iter().map(|key| Some(item.get(key)).filter(|value| value.is_set()).map(fingerprint)).collect()
    }
}
