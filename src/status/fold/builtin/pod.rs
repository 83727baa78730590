//! The statuses of a Pod's containers.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use crate::object::Node;
use crate::status::fold::{Fold, MAX_ENTRIES, Map, put, to_map};

pub(super) fn finish(fold: Fold<'_>, status: &mut Map) {
    for key in ["containerStatuses", "initContainerStatuses"] {
        let stored = fold.stored().get(key).items();
        let ended: BTreeMap<_, _> =
            stored.filter(|&it| has_ended_for_good(fold.template, it)).map(|it| (it.get("name").text(), it)).collect();
        let containers = fold.members.iter().flat_map(|member| {
            let containers = member.status.into_iter().flat_map(|status| status.get(key).items());
            containers.filter(|container| container.is_map()).map(|container| (member.cluster, container))
        });
        let fold_one = |(cluster, container): (&str, Node<'_>)| {
            // A server follows each container's state by name, so no two may share one.
            let name = format!("{cluster}/{}", container.get("name").text());
            let stored = ended.get(name.as_str()).filter(|_| !container.at("state.terminated").is_map());
            summary(&name, stored.copied().unwrap_or(container))
        };
        let containers: Vec<_> = containers.take(MAX_ENTRIES).map(fold_one).collect();
        if !containers.is_empty() {
            put(status, key, containers);
        }
    }
}

/// Whether a server refuses to see this container run again, as it would if a member's Pod were made anew.
fn has_ended_for_good(pod: Node<'_>, container: Node<'_>) -> bool {
    let (end, name) = (container.at("state.terminated"), container.get("name").text().rsplit('/').next());
    let is_sidecar = |spec: Node<'_>| spec.get("name").str() == name && spec.get("restartPolicy").text() == "Always";
    let may_restart = match pod.at("spec.restartPolicy").text() {
        "Never" => false,
        "OnFailure" => end.get("exitCode").int().unwrap_or(0) != 0,
        _ => true,
    };
    end.is_map() && !may_restart && !pod.at("spec.initContainers").items().any(is_sidecar)
}

fn summary(name: &str, container: Node<'_>) -> Json {
    let restarts = container.get("restartCount").int().unwrap_or(0).clamp(0, i32::MAX.into());
    json!({
        "name": name,
        "ready": container.get("ready").bool().unwrap_or(false),
        "state": to_map(container.get("state")),
        "lastState": to_map(container.get("lastState")),
        "restartCount": restarts,
        "image": container.get("image").text(),
        "imageID": container.get("imageID").text(),
    })
}
