//! Hook phases and sync waves, which put every object in a stage.

use std::collections::BTreeMap;

use super::hooks::{self, Phase, SYNC_WAVE};
use super::items;
use crate::order::plan::Direction;
use crate::order::plan::cause::Cause;
use crate::order::plan::graph::Graph;
use crate::order::plan::inventory::Object;
use crate::order::plan::notes::Notes;

/// In the order of applying.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    PrunedLast,
    Sync(Phase, i64),
}

impl Stage {
    fn of(object: &Object<'_>, direction: Direction) -> Self {
        let mut options = items(object.node.annotation("argocd.argoproj.io/sync-options"));
        if direction == Direction::Delete && options.any(|option| option == "PruneLast=true") {
            return Self::PrunedLast;
        }
        Self::Sync(hooks::sync_phase(object.node).unwrap_or(Phase::Main), hooks::sync_wave(object.node))
    }

    fn describe(self) -> String {
        match self {
            Self::PrunedLast => "the PruneLast wave".to_owned(),
            Self::Sync(Phase::Before, wave) => format!("pre-hook wave {wave}"),
            Self::Sync(Phase::Main, wave) => format!("sync wave {wave}"),
            Self::Sync(Phase::After, wave) => format!("post-hook wave {wave}"),
        }
    }
}

pub(super) fn add_edges<'a>(graph: &mut Graph<'a>, notes: &mut Notes<'a>) {
    let (inventory, direction) = (graph.inventory, graph.direction);
    inventory.objects().iter().filter(|object| !object.input.is_context).for_each(|object| hooks::check(object, notes));
    let mut staged = Vec::from_iter(inventory.planned().map(|object| (Stage::of(object, direction), object)));
    if staged.array_windows().all(|[(ours, _), (theirs, _)]| ours == theirs) {
        return;
    }

    // As in Argo CD, a Namespace or a CRD moves up to its first user.
    let mut first_users = BTreeMap::new();
    for &(stage, user) in &staged {
        for container in inventory.containers(user) {
            let first = first_users.entry(container.id).or_insert((stage, user));
            *first = if stage < first.0 { (stage, user) } else { *first };
        }
    }
    for (stage, container) in &mut staged {
        let Some(&(earlier, user)) = first_users.get(&container.id).filter(|(first, _)| first < stage) else {
            continue;
        };
        let annotation = container.node.annotation(SYNC_WAVE);
        if annotation.is_set() {
            let (own, needed) = (stage.describe(), earlier.describe());
            let message = format!("{container} moves from {own} to {needed}, because {user} cannot exist without it");
            notes.warn(
                container.site(annotation),
                "overridden",
                message,
                "give it a wave no later than its first user's",
            );
        }
        *stage = earlier;
    }

    let stages = Vec::from_iter(graph.groups(staged, |stage| format!("each object of {}", stage.describe())));
    for &[(earlier, needed), (later, subject)] in stages.array_windows() {
        let changes_phase =
            matches!((earlier, later), (Stage::Sync(ours, _), Stage::Sync(theirs, _)) if ours != theirs);
        let cause = if changes_phase { Cause::Hook } else { Cause::SyncWave };
        let own =
            if graph.set(subject).is_some() { String::new() } else { format!("is in {}, and so ", later.describe()) };
        graph.needs(subject, cause.says(format!("{own}is applied after")), needed);
    }
}
