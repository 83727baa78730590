//! Edges that follow from what the objects say.

mod access;
mod containers;
mod operators;
mod pods;
mod policies;
mod references;

use super::graph::Graph;
use super::inventory::{Inventory, Key, Object};
use super::notes::{Notes, Site};
use super::workload::Workload;
use crate::object::wording::quoted;

pub(super) fn add_edges<'a>(graph: &mut Graph<'a>, notes: &mut Notes<'a>) {
    let workloads = Workload::all(graph.inventory);
    containers::add_edges(graph, notes);
    references::add_edges(graph, &workloads);
    access::add_edges(graph, &workloads, notes);
    let behind_services = pods::add_edges(graph, &workloads);
    operators::add_edges(graph, &workloads, &behind_services, notes);
    policies::add_edges(graph);
}

/// Follows a reference that names a namespace. Charts often name it there, and leave it off the target.
fn find_across_namespaces<'a>(
    inventory: &'a Inventory<'a>,
    key: Key<'a>,
    site: Site<'a>,
    notes: &mut Notes<'a>,
) -> Option<&'a Object<'a>> {
    let found = inventory.find(key);
    if found.is_none()
        && let Some(unplaced) = inventory.find_unplaced(key).filter(|object| object.namespace_is_assumed)
    {
        let message = format!("unchecked: this refers to {key}, and {unplaced} names no namespace");
        let help = format!("if they are the same, plan for the namespace {} (-n)", quoted(key.namespace));
        notes.warn(site, "unchecked", message, &help);
    }
    found
}
