//! Plans to apply or delete a set of objects.
//!
//! The [`inventory`] names each object once. [`content`] and [`annotations`] add edges to a [`graph`], which
//! [`schedule`] cuts into waves; or [`like`] gives another tool's waves, and holds them against the same graph.

mod annotations;
mod answer;
mod cause;
mod chart;
mod content;
mod contract;
mod graph;
pub(crate) mod inventory;
mod kinds;
mod labels;
mod like;
pub(crate) mod notes;
pub(crate) mod rights;
mod schedule;
#[cfg(test)]
mod tests;
mod timeline;
pub(crate) mod workload;

pub use contract::{Direction, Edge, Group, Manifest, Plan, PlanOptions, PlanRequest, PlannedObject, Skipped, Tool};
pub(crate) use kinds::is_custom;

use self::graph::Graph;
use self::inventory::{Input, Inventory, Skip};
use self::notes::Notes;
use crate::object::{InputError, Snapshot};

/// The waves in which to apply or delete the objects, and the reason for each constraint on them.
///
/// A cycle is an error finding, and its objects are still in the waves.
///
/// # Errors
/// If a source cannot be read, or the sources hold no object.
pub fn plan(request: &PlanRequest, options: &PlanOptions) -> Result<Plan, InputError> {
    let snapshot = Snapshot::read(&request.sources)?;
    let inputs = snapshot.objects().zip(snapshot.texts());
    let inputs = inputs.map(|(located, written)| Input { located, written, is_context: false, rank: 0 });
    let inputs = Vec::from_iter(inputs);
    let mut notes = Notes::default();
    let mut inventory = Inventory::new(&inputs, options.namespace.as_deref(), &mut notes);
    inventory.skip(|object| annotations::skip(object, request.direction, options.like));
    Ok(arrange(&inventory, request.direction, options, notes))
}

/// A plan to delete objects whose namespace is going, so that no annotation can keep them.
pub(crate) fn plan_everything_deleted(inputs: &[Input<'_>]) -> Plan {
    let mut notes = Notes::default();
    let inventory = Inventory::new(inputs, None, &mut notes);
    for object in inventory.planned() {
        if let Some(Skip { cause: "kept", reason }) = annotations::skip(object, Direction::Delete, None) {
            let message = format!("{reason}, but {object} goes with its namespace");
            notes.warn(object.name_site(), "not-kept", message, "copy it to another namespace first");
        }
    }
    arrange(&inventory, Direction::Delete, &PlanOptions::default(), notes)
}

fn arrange<'a>(
    inventory: &'a Inventory<'a>,
    direction: Direction,
    options: &PlanOptions,
    mut notes: Notes<'a>,
) -> Plan {
    let mut graph = Graph::new(inventory, direction);
    content::add_edges(&mut graph, &mut notes);
    annotations::add_edges(&mut graph, options.like, &mut notes);

    let timeline = match options.like {
        None => schedule::safest(&graph, &mut notes),
        Some(tool) => like::audit(tool, &graph, &mut notes),
    };
    answer::write(&graph, timeline, notes.finish(), options.manifests)
}
