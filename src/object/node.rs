//! A cursor into a [`Tree`].

use std::fmt::Write;

use super::tree::{Children, Data, Entry};
use super::{NodeId, Span, Tree};

/// What a [`Node`] holds. A float is finite, and is never a whole number that fits an `i64`: kubectl sends `1.0` as `1`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Value<'a> {
    Absent,
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(&'a str),
    List,
    Map,
}

impl Value<'_> {
    /// The type, as a message names it.
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Absent => "missing",
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Int(_) | Self::Float(_) => "a number",
            Self::Str(_) => "a string",
            Self::List => "a list",
            Self::Map => "a map",
        }
    }
}

/// A value, or the place where one is missing. Looking into what is not there never fails: it gives an absent node,
/// which remembers the nearest value that exists and the first key that did not.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Node<'a> {
    tree: &'a Tree,
    id: NodeId,
    missing: Option<&'a str>,
}

impl<'a> Node<'a> {
    pub(super) fn new(tree: &'a Tree, id: NodeId) -> Self {
        Self { tree, id, missing: None }
    }

    /// A node that is in no document.
    pub(crate) fn absent() -> Self {
        static EMPTY: Tree = Tree::EMPTY;
        EMPTY.root()
    }

    #[inline]
    pub(super) fn entry(self) -> Option<&'a Entry> {
        if self.missing.is_some() { None } else { self.tree.entry(self.id) }
    }

    /// The handle with which to edit this value; none if it is absent.
    pub(crate) fn id(self) -> Option<NodeId> {
        self.entry().map(|_| self.id)
    }

    #[inline]
    pub(crate) fn value(self) -> Value<'a> {
        match self.entry().map(|entry| entry.data) {
            None => Value::Absent,
            Some(Data::Null) => Value::Null,
            Some(Data::Bool(value)) => Value::Bool(value),
            Some(Data::Int(value)) => Value::Int(value),
            Some(Data::Float(value)) => Value::Float(value),
            Some(Data::Str(span)) => Value::Str(self.tree.text(span)),
            Some(Data::List(_)) => Value::List,
            Some(Data::Map(_)) => Value::Map,
        }
    }

    /// Whether the key is there at all, even with `null`.
    pub(crate) fn exists(self) -> bool {
        self.entry().is_some()
    }

    /// Whether there is a value other than `null`.
    pub(crate) fn is_set(self) -> bool {
        self.entry().is_some_and(|entry| !matches!(entry.data, Data::Null))
    }

    pub(crate) fn is_map(self) -> bool {
        matches!(self.entry(), Some(Entry { data: Data::Map(_), .. }))
    }

    pub(crate) fn is_list(self) -> bool {
        matches!(self.entry(), Some(Entry { data: Data::List(_), .. }))
    }

    pub(crate) fn is_str(self) -> bool {
        matches!(self.entry(), Some(Entry { data: Data::Str(_), .. }))
    }

    pub(crate) fn str(self) -> Option<&'a str> {
        if let Value::Str(value) = self.value() { Some(value) } else { None }
    }

    /// The string, or `""` for anything else, as a Go field reads.
    pub(crate) fn text(self) -> &'a str {
        self.str().unwrap_or_default()
    }

    pub(crate) fn bool(self) -> Option<bool> {
        if let Value::Bool(value) = self.value() { Some(value) } else { None }
    }

    pub(crate) fn int(self) -> Option<i64> {
        if let Data::Int(value) = self.entry()?.data { Some(value) } else { None }
    }

    pub(crate) fn number(self) -> Option<f64> {
        match self.value() {
            Value::Int(value) => Some(value as f64),
            Value::Float(value) => Some(value),
            _ => None,
        }
    }

    /// The member `key` of a map.
    pub(crate) fn get(self, key: &'a str) -> Self {
        if let Some(Entry { data: Data::Map(children), .. }) = self.entry() {
            let mut id = children.first;
            while let Some(member) = self.tree.entry(id) {
                if self.tree.text_is(member.key.text, key) {
                    return Self { id, ..self };
                }
                id = member.next;
            }
        }
        self.lacking(key)
    }

    /// Follows keys separated by dots: `at("spec.template.spec")`.
    pub(crate) fn at(self, keys: &'a str) -> Self {
        keys.split('.').fold(self, Self::get)
    }

    /// The item of a list at `index`.
    pub(crate) fn item(self, index: usize) -> Self {
        self.items().nth(index).unwrap_or(self.lacking(""))
    }

    /// The map or list that holds this value, or the nearest value that exists if this one is absent.
    pub(crate) fn parent(self) -> Self {
        Self::new(self.tree, self.entry().map_or(self.id, |entry| entry.parent))
    }

    /// The items of a list; nothing for any other value.
    pub(crate) fn items(self) -> Siblings<'a> {
        if self.is_list() { self.children() } else { Siblings { tree: self.tree, rest: Children::EMPTY } }
    }

    /// The members of a map in the source's order, each with its [`key`](Self::key); nothing for any other value.
    pub(crate) fn members(self) -> Siblings<'a> {
        if self.is_map() { self.children() } else { Siblings { tree: self.tree, rest: Children::EMPTY } }
    }

    /// The items or members of a container.
    pub(crate) fn children(self) -> Siblings<'a> {
        let rest = match self.entry().map(|entry| entry.data) {
            Some(Data::List(children) | Data::Map(children)) => children,
            _ => Children::EMPTY,
        };
        Siblings { tree: self.tree, rest }
    }

    /// How many items or members there are.
    pub(crate) fn len(self) -> usize {
        self.children().len()
    }

    /// Whether there are no items or members, which holds for every scalar.
    pub(crate) fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The key under which a map holds this value.
    pub(crate) fn key(self) -> &'a str {
        self.entry().map_or(self.missing.unwrap_or_default(), |entry| self.tree.text(entry.key.text))
    }

    /// What to underline: a scalar itself, a container's key, and for an absent node the nearest value that exists.
    pub(crate) fn place(self) -> Span {
        let Some(entry) = self.tree.entry(self.id) else { return Span::default() };
        let is_written = entry.place.start < entry.place.end;
        match entry.data {
            Data::List(_) | Data::Map(_) if entry.key.place != Span::default() => entry.key.place,
            Data::Map(children) if children.len > 0 => Self::new(self.tree, children.first).key_place(),
            _ if !is_written && entry.key.place != Span::default() => entry.key.place,
            _ => entry.place,
        }
    }

    /// Where this value's key is written.
    pub(crate) fn key_place(self) -> Span {
        self.entry().map_or_else(|| self.place(), |entry| entry.key.place)
    }

    /// The path from the top of the document, as the API server writes it: `spec.containers[0].name`.
    pub(crate) fn path(self) -> String {
        self.path_from(self.tree.root())
    }

    /// The path from `ancestor`, such as the item of a `List` that holds this value.
    pub(crate) fn path_from(self, ancestor: Node<'_>) -> String {
        let mut path = String::new();
        self.write_path(ancestor.id, &mut path);
        path
    }

    fn write_path(self, ancestor: NodeId, path: &mut String) {
        let parent = match self.tree.entry(self.id) {
            Some(_) if self.missing.is_some() => Self::new(self.tree, self.id),
            Some(entry) if self.id != ancestor && entry.parent != NodeId::NONE => Self::new(self.tree, entry.parent),
            _ => return,
        };
        parent.write_path(ancestor, path);
        if let Some(item) = self.entry().filter(|_| parent.is_list()) {
            let _ = write!(path, "[{}]", item.key.text.start);
        } else if !self.key().is_empty() {
            path.extend([if path.is_empty() { "" } else { "." }, self.key()]);
        }
    }

    pub(crate) fn sorted_members(self) -> Vec<Self> {
        let mut members: Vec<_> = self.members().collect();
        members.sort_by_key(|member| member.key());
        members
    }

    /// Like [`get`](Self::get) for many keys, in less than linear time each if the map is large.
    pub(crate) fn lookup(self) -> impl Fn(&'a str) -> Self {
        let sorted = if self.len() > 16 { self.sorted_members() } else { Vec::new() };
        move |key| match sorted.binary_search_by_key(&key, |member| member.key()) {
            _ if sorted.is_empty() => self.get(key),
            found => found.ok().and_then(|index| sorted.get(index).copied()).unwrap_or(self.lacking(key)),
        }
    }

    fn lacking(self, key: &'a str) -> Self {
        Self { missing: self.missing.or(Some(key)), ..self }
    }
}

/// The items of a list or the members of a map.
#[derive(Debug, Clone)]
pub(crate) struct Siblings<'a> {
    tree: &'a Tree,
    rest: Children,
}

impl<'a> Iterator for Siblings<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        let id = self.rest.first;
        self.rest.first = self.tree.entry(id)?.next;
        self.rest.len -= 1;
        Some(Node::new(self.tree, id))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.rest.len as usize, Some(self.rest.len as usize))
    }
}

impl ExactSizeIterator for Siblings<'_> {}

#[cfg(test)]
mod tests {
    use crate::object::testing::tree;

    #[test]
    fn paths_are_the_servers() {
        let tree = tree("spec: {containers: [{}, {name: a}]}");
        let containers = tree.root().at("spec.containers");
        assert_eq!(containers.item(1).get("name").path(), "spec.containers[1].name");
        assert_eq!(containers.item(0).get("image").path(), "spec.containers[0].image");
        assert_eq!(containers.item(1).get("name").path_from(containers.item(1)), "name");
        assert_eq!(tree.root().at("status.phase").path(), "status");
    }

    #[test]
    fn a_place_is_what_a_reader_would_underline() {
        let text = "spec:\n  name: \"a\"\n  empty:\n  list:\n  - first: 1\n";
        let tree = tree(text);
        let spec = tree.root().get("spec");
        let underlined = [spec, spec.get("name"), spec.get("empty"), spec.get("absent"), spec.get("list").item(0)];
        assert_eq!(underlined.map(|node| node.place().of(text)), ["spec", "\"a\"", "empty", "spec", "first"]);
    }
}
