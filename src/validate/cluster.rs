//! The other objects that a rule may look up.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::object::{InputError, Node, Source, Tree, manifests};

/// Objects by name. Of two with the same identity, the later wins.
#[derive(Debug, Default)]
pub(crate) struct ObjectIndex {
    by_name: BTreeMap<String, Vec<Tree>>,
}

impl ObjectIndex {
    pub(crate) fn read(sources: &[Source]) -> Result<Self, InputError> {
        let mut index = Self::default();
        for source in sources {
            for manifest in manifests(&source.text) {
                index.add(manifest.map_err(|fault| fault.into_error(source))?.tree);
            }
        }
        Ok(index)
    }

    /// Removes the objects that are `wanted`. Those of one name keep their order.
    pub(crate) fn take(&mut self, wanted: fn(Node<'_>) -> bool) -> impl Iterator<Item = Tree> {
        self.by_name.values_mut().flat_map(move |named| named.extract_if(.., move |tree| wanted(tree.root())))
    }

    /// An object that names no namespace is taken to be in `default_namespace`, unless one matches exactly.
    pub(crate) fn find(&self, wanted: Wanted<'_>, default_namespace: &str) -> Option<Node<'_>> {
        let named = self.by_name.get(wanted.name)?;
        let candidates = || named.iter().rev().map(Tree::root).filter(|object| object.is(wanted.group, wanted.kind));
        let is_default = |namespace: &str| namespace.is_empty() || namespace == default_namespace;
        candidates()
            .find(|object| object.namespace() == wanted.namespace)
            .or_else(|| candidates().find(|object| is_default(object.namespace()) && is_default(wanted.namespace)))
    }

    fn add(&mut self, tree: Tree) {
        if !tree.root().name().is_empty() {
            self.by_name.entry(tree.root().name().to_owned()).or_default().push(tree);
        }
    }
}

/// An object's identity. The namespace is empty for a cluster-scoped kind.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub(crate) group: &'a str,
    pub(crate) kind: &'a str,
    pub(crate) namespace: &'a str,
    pub(crate) name: &'a str,
}

impl<'a> Wanted<'a> {
    pub(crate) fn like(object: Node<'a>) -> Self {
        Self { group: object.group(), kind: object.kind(), namespace: object.namespace(), name: object.name() }
    }
}

/// What is known of the cluster: the source being checked, then the caller's context. It is never complete, so an
/// object that is not found is unchecked, not absent.
pub(crate) struct Cluster<'a> {
    context: &'a ObjectIndex,
    default_namespace: &'a str,
    source: &'a Source,
    /// Read only if a rule asks, so that most sources are checked a document at a time.
    siblings: OnceCell<ObjectIndex>,
}

impl<'a> Cluster<'a> {
    pub(crate) fn new(context: &'a ObjectIndex, default_namespace: &'a str, source: &'a Source) -> Self {
        Self { context, default_namespace, source, siblings: OnceCell::new() }
    }

    pub(crate) fn find(&self, wanted: Wanted<'_>) -> Option<Node<'_>> {
        let siblings = self.siblings.get_or_init(|| {
            let mut index = ObjectIndex::default();
            manifests(&self.source.text).flatten().for_each(|manifest| index.add(manifest.tree));
            index
        });
        [siblings, self.context].into_iter().find_map(|index| index.find(wanted, self.default_namespace))
    }
}
