//! One document as a flat arena: two allocations, however many values it holds.

use super::{Node, Span, Value};

/// A value's place in its [`Tree`]. It stays valid while the tree is edited.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeId(u32);

impl NodeId {
    pub(super) const NONE: Self = Self(u32::MAX);
    const ROOT: Self = Self(0);
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Children {
    pub(super) first: NodeId,
    last: NodeId,
    pub(super) len: u32,
}

impl Children {
    pub(super) const EMPTY: Self = Self { first: NodeId::NONE, last: NodeId::NONE, len: 0 };
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Data {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(Span),
    List(Children),
    Map(Children),
}

/// A map key: its text in the tree, and where the source has it. A list item's key is empty text that starts at the
/// item's index, so that a path is found without counting.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Key {
    pub(super) text: Span,
    pub(super) place: Span,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Entry {
    pub(super) data: Data,
    pub(super) key: Key,
    pub(super) place: Span,
    pub(super) parent: NodeId,
    pub(super) next: NodeId,
}

/// A JSON value whose parts remember where they stood in the source.
///
/// Siblings are linked, so defaults can be added and fields dropped in place, and every other value keeps its position.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tree {
    entries: Vec<Entry>,
    strings: String,
}

impl Tree {
    pub(super) const EMPTY: Self = Self { entries: Vec::new(), strings: String::new() };

    /// The document's top value; absent in an empty tree.
    pub(crate) fn root(&self) -> Node<'_> {
        self.node(NodeId::ROOT)
    }

    pub(crate) fn node(&self, id: NodeId) -> Node<'_> {
        Node::new(self, id)
    }

    /// A tree that holds a copy of `node`, with its positions.
    pub(crate) fn copy_of(node: Node<'_>) -> Self {
        let mut tree = Self::default();
        tree.graft(NodeId::NONE, node);
        tree
    }

    /// Sets `key` in a map to a scalar or an empty container. The new value takes its parent's position.
    pub(crate) fn insert(&mut self, map: NodeId, key: &str, value: Value<'_>) -> NodeId {
        if let Some(old) = self.node(map).get(key).id() {
            self.retain(map, |child| child.id() != Some(old));
        }
        let place = self.node(map).place();
        let key = Key { text: self.store(key), place };
        self.add(map, key, value, place)
    }

    /// Appends a scalar or an empty container to a list. The new value takes its parent's position.
    pub(crate) fn push(&mut self, list: NodeId, value: Value<'_>) -> NodeId {
        let place = self.node(list).place();
        self.add(list, Key::default(), value, place)
    }

    /// Replaces a value with a scalar or an empty container, which keeps its key and its position.
    pub(crate) fn set(&mut self, id: NodeId, value: Value<'_>) {
        let data = self.data(value);
        if let Some(entry) = self.entry_mut(id) {
            entry.data = data;
        }
    }

    /// Like [`set`](Self::set), with a copy of another tree's `node`.
    pub(crate) fn overwrite(&mut self, id: NodeId, node: Node<'_>) {
        let place = self.node(id).place();
        self.set(id, node.value());
        for child in node.children() {
            let key = Key { text: self.store(child.key()), place };
            let copy = self.add(id, key, Value::Null, place);
            self.overwrite(copy, child);
        }
    }

    /// Lets `edit` change each member or item of `parent`.
    pub(crate) fn edit_children(&mut self, parent: NodeId, mut edit: impl FnMut(&mut Self, NodeId)) {
        let mut child = self.children_mut(parent).map_or(NodeId::NONE, |children| children.first);
        while let Some(&Entry { next, .. }) = self.entry(child) {
            edit(self, child);
            child = next;
        }
    }

    /// Appends a copy of one of this tree's own members to `map`, which must not have its key yet.
    pub(crate) fn copy_member(&mut self, member: NodeId, map: NodeId) {
        if let Some(&Entry { key, .. }) = self.entry(member) {
            self.duplicate(member, map, key);
        }
    }

    /// Drops the members or items of `parent` that `keep` refuses.
    pub(crate) fn retain(&mut self, parent: NodeId, mut keep: impl FnMut(Node<'_>) -> bool) {
        let Some(children) = self.children_mut(parent) else { return };
        let mut child = std::mem::replace(children, Children::EMPTY).first;
        while let Some(entry) = self.entry_mut(child) {
            let next = std::mem::replace(&mut entry.next, NodeId::NONE);
            if keep(self.node(child)) {
                self.link(parent, child);
            }
            child = next;
        }
    }

    pub(super) fn with_capacity_for(source_bytes: usize) -> Self {
        // Manifests average a value per 20 bytes. The cap keeps a huge input from reserving what it may never use.
        let bytes = source_bytes.min(1 << 20);
        Self { entries: Vec::with_capacity(bytes / 16), strings: String::with_capacity(bytes) }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(super) fn entry(&self, id: NodeId) -> Option<&Entry> {
        self.entries.get(id.0 as usize)
    }

    #[inline]
    pub(super) fn text(&self, span: Span) -> &str {
        span.of(&self.strings)
    }

    #[inline]
    pub(super) fn text_is(&self, span: Span, text: &str) -> bool {
        (span.end - span.start) as usize == text.len()
            && self
                .strings
                .as_bytes()
                .get(span.start as usize..span.end as usize)
                .is_some_and(|ours| same_bytes(ours, text.as_bytes()))
    }

    pub(super) fn store(&mut self, text: &str) -> Span {
        let start = self.strings.len();
        self.strings.push_str(text);
        Span::new(start, self.strings.len())
    }

    /// Appends a value to `parent`. With [`NodeId::NONE`] as the parent it stands alone.
    pub(super) fn add(&mut self, parent: NodeId, key: Key, value: Value<'_>, place: Span) -> NodeId {
        let data = self.data(value);
        self.add_entry(Entry { data, key, place, parent, next: NodeId::NONE })
    }

    fn data(&mut self, value: Value<'_>) -> Data {
        match value {
            Value::Absent | Value::Null => Data::Null,
            Value::Bool(value) => Data::Bool(value),
            Value::Int(value) => Data::Int(value),
            Value::Float(value) => Data::Float(value),
            Value::Str(value) => Data::Str(self.store(value)),
            Value::List => Data::List(Children::EMPTY),
            Value::Map => Data::Map(Children::EMPTY),
        }
    }

    /// Appends a copy of one of this tree's own values to `parent`, under `key`. Strings are shared.
    pub(super) fn duplicate(&mut self, original: NodeId, parent: NodeId, key: Key) -> NodeId {
        let Some(&entry) = self.entry(original) else { return NodeId::NONE };
        let (data, mut child) = match entry.data {
            Data::List(children) => (Data::List(Children::EMPTY), children.first),
            Data::Map(children) => (Data::Map(Children::EMPTY), children.first),
            scalar => (scalar, NodeId::NONE),
        };
        let copy = self.add_entry(Entry { data, key, parent, next: NodeId::NONE, ..entry });
        while let Some(&Entry { key, next, .. }) = self.entry(child) {
            self.duplicate(child, copy, key);
            child = next;
        }
        copy
    }

    fn graft(&mut self, parent: NodeId, node: Node<'_>) {
        let Some(entry) = node.entry() else { return };
        let key = Key { text: self.store(node.key()), ..entry.key };
        let copy = self.add(parent, key, node.value(), entry.place);
        node.children().for_each(|child| self.graft(copy, child));
    }

    fn add_entry(&mut self, entry: Entry) -> NodeId {
        let id = NodeId(self.entries.len() as u32);
        self.entries.push(entry);
        self.link(entry.parent, id);
        id
    }

    fn link(&mut self, parent: NodeId, child: NodeId) {
        let Some(children) = self.children_mut(parent) else { return };
        let previous = std::mem::replace(&mut children.last, child);
        let index = children.len;
        children.len += 1;
        if previous == NodeId::NONE {
            children.first = child;
        } else if let Some(previous) = self.entry_mut(previous) {
            previous.next = child;
        }
        if self.node(parent).is_list()
            && let Some(item) = self.entry_mut(child)
        {
            item.key.text = Span { start: index, end: index };
        }
    }

    fn entry_mut(&mut self, id: NodeId) -> Option<&mut Entry> {
        self.entries.get_mut(id.0 as usize)
    }

    fn children_mut(&mut self, id: NodeId) -> Option<&mut Children> {
        match &mut self.entry_mut(id)?.data {
            Data::List(children) | Data::Map(children) => Some(children),
            _ => None,
        }
    }
}

/// For slices of one length. In wasm, `==` calls a `memcmp` that takes a byte at a time.
#[inline]
fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    match a.len() {
        4..8 => same_ends::<4>(a, b),
        8..=16 => same_ends::<8>(a, b),
        17..=24 => {
            same_ends::<8>(a, b)
                && a.get(8..).and_then(<[u8]>::first_chunk::<8>) == b.get(8..).and_then(<[u8]>::first_chunk)
        }
        _ => a == b,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::object::testing::tree;

    #[test]
    fn edits_keep_the_other_values_and_their_places() {
        let mut tree = tree("{a: 1, b: [x], c: 3}");
        let (root, list) = (tree.root().id().unwrap(), tree.root().get("b").id().unwrap());
        tree.insert(root, "a", Value::Str("new"));
        tree.push(list, Value::Bool(true));
        tree.retain(root, |member| member.key() != "c");
        assert_eq!(tree.root().to_json_text(), r#"{"b":["x",true],"a":"new"}"#);
        assert_eq!(tree.root().get("b").item(0).place(), Span::new(11, 12));
    }

    #[test]
    fn a_copy_is_a_root_with_the_same_places() {
        let original = tree("items: [{a: {b: 1}}]");
        let copy = Tree::copy_of(original.root().get("items").item(0));
        let b = copy.root().get("a").get("b");
        assert_eq!((b.path(), b.place()), ("a.b".to_owned(), Span::new(16, 17)));
    }

    #[test]
    fn keys_of_every_length_differ_in_any_byte() {
        for len in 0..30 {
            let key = vec![b'a'; len];
            assert!(same_bytes(&key, &key));
            for at in 0..len {
                let mut other = key.clone();
                other[at] = b'b';
                assert!(!same_bytes(&key, &other), "{len} {at}");
            }
        }
    }

    #[test]
    fn a_value_takes_48_bytes() {
        assert_eq!(size_of::<Entry>(), 48);
    }
}
