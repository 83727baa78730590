//! An object exists only while its Namespace and its CRD do.

use crate::object::wording::quoted;
use crate::order::plan::Direction;
use crate::order::plan::cause::Cause;
use crate::order::plan::graph::Graph;
use crate::order::plan::notes::Notes;

pub(super) fn add_edges<'a>(graph: &mut Graph<'a>, notes: &mut Notes<'a>) {
    let inventory = graph.inventory;
    let mut contents = Vec::new();
    for object in inventory.objects() {
        for container in inventory.containers(object).filter(|container| container.is_planned()) {
            contents.push((container.id, object));
            if graph.direction == Direction::Delete && object.skip.as_ref().is_some_and(|skip| skip.cause == "kept") {
                let message = format!("{object} is marked to be kept, but deleting {container} deletes it too");
                notes.warn(object.name_site(), "not-kept", message, "mark both to be kept");
            }
        }
    }
    let label = |&id: &usize| match inventory.get(id) {
        Some(crd) if crd.is_crd() => format!("each object of kind {}", quoted(crd.node.at("spec.names.kind").text())),
        namespace => format!("each object in namespace {}", quoted(namespace.map_or("", |found| found.key.name))),
    };
    for (id, contents) in graph.groups(contents, label) {
        let container = inventory.get(id);
        let is_crd = container.is_some_and(|container| container.is_crd());
        let relation = if is_crd { Cause::Crd.says("is defined by") } else { Cause::Namespace.says("lives in") };
        graph.needs(contents, relation, container);
    }
}
