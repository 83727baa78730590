//! From documents to objects: a `List` is replaced by its items.

use super::fault::{Fault, Problem};
use super::{Document, documents};
use crate::object::{Node, NodeId, Tree, Value};

/// The objects of `text`, each the root of its own tree. They may lack `apiVersion`, `kind` and `metadata`.
pub(crate) fn manifests(text: &str) -> impl Iterator<Item = Result<Document, Fault>> {
    let mut documents = documents(text);
    let mut list: Option<Unpacking> = None;
    std::iter::from_fn(move || {
        loop {
            if let Some(item) = list.as_mut().and_then(Unpacking::next_item) {
                return Some(item);
            }
            let document = match documents.next()? {
                Ok(document) => document,
                Err(fault) => return Some(Err(fault)),
            };
            let root = document.tree.root();
            let items = root.get("items");
            match items.value() {
                Value::Absent => return Some(require_map(root).map(|()| document)),
                Value::Null | Value::List => list = Some(Unpacking::new(document)),
                _ => return Some(Err(Problem::Items.at(items.place()))),
            }
        }
    })
}

fn require_map(node: Node<'_>) -> Result<(), Fault> {
    if node.is_map() { Ok(()) } else { Err(Problem::NotAnObject(node.value().describe()).at(node.place())) }
}

/// A list whose items are being handed out.
struct Unpacking {
    list: Tree,
    items: std::iter::Peekable<std::vec::IntoIter<NodeId>>,
    losses: std::iter::Peekable<std::vec::IntoIter<super::Loss>>,
}

impl Unpacking {
    fn new(Document { tree, losses, .. }: Document) -> Self {
        let items: Vec<_> = tree.root().get("items").items().filter_map(Node::id).collect();
        Self { list: tree, items: items.into_iter().peekable(), losses: losses.into_iter().peekable() }
    }

    fn next_item(&mut self) -> Option<Result<Document, Fault>> {
        let item = self.list.node(self.items.next()?);
        let next_start =
            self.items.peek().and_then(|&next| self.list.entry(next)).map_or(u32::MAX, |next| next.place.start);
        let losses = std::iter::from_fn(|| self.losses.next_if(|loss| loss.place.start < next_start)).collect();
        Some(self.unpack(item).map(|tree| Document { tree, losses, written: None }))
    }

    fn unpack(&self, item: Node<'_>) -> Result<Tree, Fault> {
        require_map(item)?;
        if item.get("items").is_list() {
            return Err(Problem::NestedList.at(item.get("items").place()));
        }
        let mut tree = Tree::copy_of(item);
        // The API server leaves the type off the items of a typed list.
        if let Some(root) = tree.root().id()
            && item.kind().is_empty()
            && item.api_version().is_empty()
        {
            let list = self.list.root();
            tree.insert(root, "apiVersion", Value::Str(list.api_version()));
            tree.insert(root, "kind", Value::Str(list.kind().strip_suffix("List").unwrap_or(list.kind())));
        }
        Ok(tree)
    }
}
