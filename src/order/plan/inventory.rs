//! The objects of a plan: each once, in an order that does not depend on the input's.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::hash::{BuildHasherDefault, DefaultHasher};

use super::chart::ChartPaths;
use super::kinds::{self, EXTENSIONS};
use super::notes::{Notes, Site};
use crate::object::wording::quoted;
use crate::object::{Located, Node, Severity};

/// An object that is given to the planner.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) located: Located<'a>,
    /// Its text, if it is a YAML document of its own.
    pub(crate) written: Option<&'a str>,
    /// Whether it is only evidence about the others, and no part of the plan.
    pub(crate) is_context: bool,
    /// Of the objects that the edges leave free to go, those of the lowest rank go first.
    pub(crate) rank: i32,
}

/// What makes two manifests the same object. The namespace is empty for a cluster-scoped one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key<'a> {
    pub(crate) namespace: &'a str,
    pub(crate) group: &'a str,
    pub(crate) kind: &'a str,
    pub(crate) name: &'a str,
}

/// Why an object is in no wave.
pub(super) struct Skip {
    pub(super) cause: &'static str,
    pub(super) reason: String,
}

pub(crate) struct Object<'a> {
    /// Its place in the inventory.
    pub(crate) id: usize,
    pub(crate) key: Key<'a>,
    pub(crate) node: Node<'a>,
    pub(super) input: &'a Input<'a>,
    /// Its place in the input.
    pub(super) position: usize,
    /// Whether neither it nor the options say which namespace it goes to.
    pub(super) namespace_is_assumed: bool,
    pub(super) is_in_crds_folder: bool,
    pub(super) skip: Option<Skip>,
}

impl<'a> Object<'a> {
    pub(super) fn is(&self, group: &str, kind: &str) -> bool {
        self.key.kind == kind && self.key.group == group
    }

    pub(super) fn is_crd(&self) -> bool {
        self.is(EXTENSIONS, "CustomResourceDefinition")
    }

    pub(super) fn is_planned(&self) -> bool {
        !self.input.is_context && self.skip.is_none()
    }

    pub(super) fn site(&self, node: Node<'a>) -> Site<'a> {
        Site { source: self.input.located.source, position: self.position, node }
    }

    pub(super) fn name_site(&self) -> Site<'a> {
        self.site(self.node.at("metadata.name"))
    }

    /// The server makes up such an object's name, so it is never the same as another.
    fn is_generated(&self) -> bool {
        self.node.name().is_empty()
    }
}

/// As messages name it: `Deployment "shop/web"`.
impl fmt::Display for Object<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let namespace = if self.namespace_is_assumed { "" } else { self.key.namespace };
        Key { namespace, ..self.key }.fmt(formatter)
    }
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = self.kind.len() < 64 && self.kind.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let kind = if is_plain { self.kind } else { &quoted(self.kind) };
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        write!(formatter, "{kind} {}", quoted(&[self.namespace, slash, self.name].concat()))
    }
}

/// For look-ups only, so its order never shows. Unlike a tree it stays as fast when it grows.
type Table<K, V> = HashMap<K, V, BuildHasherDefault<DefaultHasher>>;

pub(crate) struct Inventory<'a> {
    /// Sorted by key, with the context last.
    objects: Vec<Object<'a>>,
    ids: Table<Key<'a>, usize>,
    /// The id of the CRD of each group and kind.
    definitions: BTreeMap<(&'a str, &'a str), usize>,
    default_namespace: &'a str,
}

impl<'a> Inventory<'a> {
    pub(crate) fn new(inputs: &'a [Input<'a>], namespace: Option<&'a str>, notes: &mut Notes<'a>) -> Self {
        let namespace = namespace.filter(|namespace| !namespace.is_empty());
        let mut objects = identify(inputs, namespace, notes);
        // Of two copies the later comes first, and stays; a copy to plan for outranks one that is context.
        objects.sort_by(|ours, theirs| {
            let tie = |object: &Object<'_>| {
                let content = object.is_generated().then(|| object.node.to_json().to_string());
                (content, object.input.is_context, usize::MAX - object.position)
            };
            ours.key.cmp(&theirs.key).then_with(|| tie(ours).cmp(&tie(theirs)))
        });
        objects.dedup_by(|dropped, kept| {
            let is_repeat = dropped.key == kept.key && !dropped.is_generated() && !kept.is_generated();
            if is_repeat && !dropped.input.is_context {
                let how = if dropped.node.to_json() == kept.node.to_json() { "the same" } else { "different" };
                let message = format!("{kept} appears again with {how} content, and the plan holds only the last copy");
                notes.warn(dropped.name_site(), "duplicate-object", message, "remove or rename one of them");
            }
            is_repeat
        });
        objects.sort_by_key(|object| object.input.is_context);

        let (mut ids, mut definitions) = (Table::default(), BTreeMap::new());
        ids.reserve(objects.len());
        for (id, object) in objects.iter_mut().enumerate() {
            object.id = id;
            ids.entry(object.key).or_insert(id);
            if object.is_crd() {
                definitions.extend(defined_kind(object.node).map(|kind| (kind, id)));
            }
        }
        Self { objects, ids, definitions, default_namespace: namespace.unwrap_or(DEFAULT_NAMESPACE) }
    }

    pub(super) fn skip(&mut self, reason: impl Fn(&Object<'a>) -> Option<Skip>) {
        for object in self.objects.iter_mut().filter(|object| !object.input.is_context) {
            object.skip = reason(object);
        }
    }

    pub(crate) fn objects(&self) -> &[Object<'a>] {
        &self.objects
    }

    pub(super) fn planned(&self) -> impl Iterator<Item = &Object<'a>> {
        self.objects.iter().filter(|object| object.is_planned())
    }

    pub(super) fn get(&self, id: usize) -> Option<&Object<'a>> {
        self.objects.get(id)
    }

    pub(super) fn find(&self, key: Key<'_>) -> Option<&Object<'a>> {
        self.get(*self.ids.get(&key)?)
    }

    /// The object that `key` would name, had it not left its namespace unsaid.
    pub(super) fn find_unplaced(&self, key: Key<'_>) -> Option<&Object<'a>> {
        self.find(Key { namespace: self.default_namespace, ..key }).filter(|object| object.node.namespace().is_empty())
    }

    /// For a reference that does not say whether its target is namespaced.
    pub(super) fn find_in_any_scope(&self, key: Key<'_>) -> Option<&Object<'a>> {
        let unplaced = || self.find_unplaced(key).filter(|_| key.namespace.is_empty());
        self.find(key).or_else(|| self.find(Key { namespace: "", ..key })).or_else(unplaced)
    }

    pub(super) fn definition(&self, group: &str, kind: &str) -> Option<&Object<'a>> {
        self.get(*self.definitions.get(&(group, kind))?)
    }

    /// The Namespace and the CRD without which `object` cannot exist, as far as they are here.
    pub(super) fn containers(&self, object: &Object<'_>) -> impl Iterator<Item = &Object<'a>> {
        let namespace = self.find(Key { namespace: "", group: "", kind: "Namespace", name: object.key.namespace });
        namespace.into_iter().chain(self.definition(object.key.group, object.key.kind))
    }
}

const DEFAULT_NAMESPACE: &str = "default";

fn defined_kind(object: Node<'_>) -> Option<(&str, &str)> {
    let spec = object.is(EXTENSIONS, "CustomResourceDefinition").then(|| object.get("spec"))?;
    Some((spec.get("group").text(), spec.at("names.kind").text())).filter(|(group, _)| kinds::is_custom(group))
}

fn identify<'a>(inputs: &'a [Input<'a>], default: Option<&'a str>, notes: &mut Notes<'a>) -> Vec<Object<'a>> {
    let nodes = inputs.iter().map(|input| input.located.object);
    let cluster_scoped: BTreeSet<_> =
        nodes.filter_map(|node| defined_kind(node).filter(|_| node.at("spec.scope").text() == "Cluster")).collect();
    let mut objects = Vec::with_capacity(inputs.len());
    // Keys are compared again and again. With one copy of each repeated word, that stays in the processor's cache.
    let mut words = Table::default();
    let mut shared = |word: &'a str| *words.entry(word).or_insert(word);
    let mut chart = ChartPaths::default();
    for (position, input) in inputs.iter().enumerate() {
        let Located { source, object: node } = input.located;
        let name = if node.name().is_empty() { node.at("metadata.generateName").text() } else { node.name() };
        let (group, kind) = (shared(node.group()), shared(node.kind()));
        let parts = [("apiVersion", node.api_version()), ("kind", kind), ("metadata.name", name)];
        if let Some((lacking, _)) = parts.into_iter().find(|(_, text)| text.is_empty()) {
            let message = format!("this document has no {lacking}, so it is not in the plan");
            let help = format!("give it {lacking} as a string, or leave it out if it is not a Kubernetes object");
            notes.add(Severity::Error, Site { source, position, node }, "not-an-object", message, &help);
            continue;
        }
        let is_cluster_scoped = if kinds::is_custom(group) {
            cluster_scoped.contains(&(group, kind))
        } else {
            kinds::is_cluster_scoped(kind)
        };
        let namespace =
            if is_cluster_scoped { Some("") } else { Some(node.namespace()).filter(|own| !own.is_empty()).or(default) };
        let key = Key { namespace: shared(namespace.unwrap_or(DEFAULT_NAMESPACE)), group, kind, name };
        objects.push(Object {
            id: 0,
            key,
            node,
            input,
            position,
            namespace_is_assumed: namespace.is_none(),
            is_in_crds_folder: node.is(EXTENSIONS, "CustomResourceDefinition")
                && chart.is_in_crds_folder(input.located),
            skip: None,
        });
    }
    objects
}
