//! The two annotations of cli-utils that name other objects.

use std::collections::BTreeSet;

use super::items;
use crate::object::wording::quoted;
use crate::object::{Node, Severity, documents};
use crate::order::plan::cause::Cause;
use crate::order::plan::graph::Graph;
use crate::order::plan::inventory::{Key, Object};
use crate::order::plan::notes::Notes;

#[derive(Clone, Copy)]
pub(super) struct Severities {
    pub(super) malformed: Severity,
    /// For a reference that adds no edge: a repeated one, or one to an object that is not here.
    pub(super) needless: Severity,
}

pub(super) fn add_edges<'a>(graph: &mut Graph<'a>, severities: Severities, notes: &mut Notes<'a>) {
    let inventory = graph.inventory;
    let mut rules = Rules { graph, severities, notes };
    for object in inventory.planned() {
        rules.depends_on(object, object.node.annotation("config.kubernetes.io/depends-on"));
        rules.mutations(object, object.node.annotation("config.kubernetes.io/apply-time-mutation"));
    }
}

struct Rules<'r, 'a> {
    graph: &'r mut Graph<'a>,
    severities: Severities,
    notes: &'r mut Notes<'a>,
}

impl<'a> Rules<'_, 'a> {
    fn depends_on(&mut self, object: &'a Object<'a>, annotation: Node<'a>) {
        let mut seen = BTreeSet::new();
        for reference in items(annotation) {
            match parse(reference) {
                None => {
                    let message = format!("{} does not name an object", quoted(reference));
                    let help = "write GROUP/KIND/NAME or GROUP/namespaces/NAMESPACE/KIND/NAME; the core group is empty";
                    self.notes.add(
                        self.severities.malformed,
                        object.site(annotation),
                        "invalid-annotation",
                        message,
                        help,
                    );
                }
                Some(key) if seen.insert(key) => self.link(object, annotation, key, Cause::DependsOn, "depends on"),
                Some(key) => {
                    let message = format!("{object} names {key} twice");
                    let site = object.site(annotation);
                    self.notes.add(self.severities.needless, site, "duplicate-dependency", message, "remove one");
                }
            }
        }
    }

    fn mutations(&mut self, object: &'a Object<'a>, annotation: Node<'a>) {
        let Some(list) = annotation.str().and_then(|text| documents(text).next()) else { return };
        let list = list.as_ref().ok().map(|document| document.tree.root()).filter(|list| list.is_list());
        let sources = list.and_then(|list| list.items().map(|item| source(item, object)).collect::<Option<Vec<_>>>());
        let Some(sources) = sources else {
            let message = format!("the apply-time-mutation of {object} cannot be read");
            let help = "write a YAML list in which each item has a sourceRef with a kind and a name";
            return self.notes.add(
                self.severities.malformed,
                object.site(annotation),
                "invalid-annotation",
                message,
                help,
            );
        };
        for key in sources {
            self.link(object, annotation, key, Cause::ApplyTimeMutation, "copies a value from");
        }
    }

    fn link(&mut self, object: &'a Object<'a>, annotation: Node<'a>, key: Key<'_>, cause: Cause, verb: &'static str) {
        let needed = self.graph.inventory.find_in_any_scope(key);
        if needed.is_none() {
            let message = format!("{object} {verb} {key}, which is not among these objects");
            let help = "add it or correct the reference; cli-utils refuses this even if the cluster has it";
            self.notes.add(self.severities.needless, object.site(annotation), "external-dependency", message, help);
        }
        self.graph.needs(object, cause.says(verb).at(object, annotation), needed);
    }
}

fn parse(reference: &str) -> Option<Key<'_>> {
    match *Vec::from_iter(reference.split('/')).as_slice() {
        [group, kind, name] => Some(Key { namespace: "", group, kind, name }),
        [group, "namespaces", namespace, kind, name] => Some(Key { namespace, group, kind, name }),
        _ => None,
    }
}

fn source<'a>(mutation: Node<'a>, target: &Object<'a>) -> Option<Key<'a>> {
    let source = mutation.get("sourceRef");
    let field = |key| source.get(key).str().filter(|text| !text.is_empty());
    Some(Key {
        namespace: field("namespace").unwrap_or(target.key.namespace),
        group: field("group").unwrap_or(source.group()),
        kind: field("kind")?,
        name: field("name")?,
    })
}
