//! Argo CD sorts by phase, wave, kind and name, and waits for each wave to be healthy.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::helm::INSTALL_ORDER;
use super::runs;
use crate::order::plan::Direction;
use crate::order::plan::annotations::hooks::{sync_phase, sync_wave};
use crate::order::plan::graph::Graph;
use crate::order::plan::inventory::Inventory;
use crate::order::plan::kinds::position;
use crate::order::plan::timeline::Wave;

pub(super) fn waves<'a>(graph: &Graph<'a>) -> Vec<Wave<'a>> {
    match graph.direction {
        Direction::Apply => sync(graph.inventory),
        Direction::Delete => delete(graph.inventory),
    }
}

fn sync<'a>(inventory: &'a Inventory<'a>) -> Vec<Wave<'a>> {
    let mut sorted =
        Vec::from_iter(inventory.planned().map(|object| ((sync_phase(object.node), sync_wave(object.node)), object)));
    sorted.sort_by_cached_key(|&(stage, object)| (stage, kind_order(object.key.kind), object.key.name));

    // A Namespace or a CRD that is still to come is taken just before its first user.
    let mut pending = BTreeMap::from_iter(sorted.iter().map(|&(_, object)| (object.id, object)));
    let mut tasks = Vec::new();
    for (stage, object) in sorted {
        let due = inventory.containers(object).chain([object]);
        tasks.extend(due.filter_map(|due| pending.remove(&due.id)).map(|due| (stage, due)));
    }
    runs(&tasks).into_iter().map(|(_, objects)| Wave { objects, is_sequential: true, is_awaited: true }).collect()
}

fn delete<'a>(inventory: &'a Inventory<'a>) -> Vec<Wave<'a>> {
    let mut sorted = Vec::from_iter(inventory.planned().map(|object| (sync_wave(object.node), object)));
    sorted.sort_by_key(|&(wave, _)| Reverse(wave));
    runs(&sorted).into_iter().map(|(_, objects)| Wave { objects, is_sequential: false, is_awaited: true }).collect()
}

/// An older copy of Helm's list. Unlisted kinds tie, last.
fn kind_order(kind: &str) -> usize {
    let is_newer = kind == "PriorityClass" || kind.ends_with("WebhookConfiguration");
    position(INSTALL_ORDER, kind).filter(|_| !is_newer).unwrap_or(usize::MAX)
}
