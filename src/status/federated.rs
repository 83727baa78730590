//! The status of a federated object, in KubeFed's shape, and whether it needs writing.

use serde::Serialize;

use super::PlacementFailure;
use crate::object::{Node, Timestamp};

const PROPAGATION: &str = "Propagation";

/// Whether `object` wraps the object that clusters get, as a FederatedDeployment wraps a Deployment.
pub(crate) fn is_wrapper(object: Node<'_>) -> bool {
    let spec = object.get("spec");
    object.kind().starts_with("Federated")
        && (object.group() == "types.kubefed.io" || spec.get("template").is_set() || spec.get("placement").is_set())
}

/// The kind of the object in the member clusters.
pub(crate) fn target_kind(object: Node<'_>) -> &str {
    object.kind().strip_prefix("Federated").filter(|_| is_wrapper(object)).unwrap_or(object.kind())
}

/// Whether the object's own `.status` is the place for the federated status.
pub(crate) fn is_stored_in(object: Node<'_>) -> bool {
    is_wrapper(object) || object.condition(PROPAGATION).is_some()
}

/// One cluster in the status.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Entry<'a> {
    pub(crate) name: &'a str,
    /// The outcome's word.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub(crate) status: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) remote_status: Option<Node<'a>>,
}

/// What one pass over the clusters found.
pub(crate) struct Pass<'a> {
    /// Sorted by name.
    pub(crate) clusters: Vec<Entry<'a>>,
    pub(crate) failure: Option<PlacementFailure>,
    /// The generation that was applied, which may be older than the object's.
    pub(crate) generation: i64,
    /// Whether an existing member object was updated.
    pub(crate) updated: bool,
    pub(crate) now: Timestamp,
}

pub(crate) struct Federated {
    pub(crate) json: String,
    pub(crate) changed: bool,
    /// Why `Propagation` is False.
    pub(crate) reason: Option<&'static str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Status<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    observed_generation: Option<i64>,
    conditions: Vec<AnyCondition<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    clusters: &'a [Entry<'a>],
}

#[derive(Serialize)]
#[serde(untagged)]
enum AnyCondition<'a> {
    Propagation(Propagation<'a>),
    Foreign(Node<'a>),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase", tag = "type")]
struct Propagation<'a> {
    status: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    last_update_time: &'a str,
    last_transition_time: &'a str,
}

/// The status after `pass`, given the one that is `stored`.
pub(crate) fn merge(pass: &Pass<'_>, stored: Node<'_>) -> Federated {
    // A cluster without a remote status has not failed: many kinds have no status.
    let unpropagated = pass.clusters.iter().any(|entry| !entry.status.is_empty());
    let reason = pass.failure.map(PlacementFailure::reason).or(unpropagated.then_some("CheckClusters"));
    let status = if reason.is_some() { "False" } else { "True" };

    let stored_conditions = || stored.get("conditions").items();
    let position = stored_conditions().position(|condition| condition.get("type").text() == PROPAGATION);
    let old = |key| stored.get("conditions").item(position.unwrap_or(usize::MAX)).get(key).text();
    let transition = old("status") != status || old("reason") != reason.unwrap_or_default();
    let changed = transition || !same_clusters(&pass.clusters, stored.get("clusters"));

    let now = pass.now.to_string();
    let time = |moves: bool, key| if moves || old(key).is_empty() { now.as_str() } else { old(key) };
    let last_update_time = time(changed || pass.updated && !pass.clusters.is_empty(), "lastUpdateTime");
    let last_transition_time = time(transition, "lastTransitionTime");
    let propagation = AnyCondition::Propagation(Propagation { status, reason, last_update_time, last_transition_time });
    let mut conditions: Vec<_> = stored_conditions().map(AnyCondition::Foreign).collect();
    match position.and_then(|position| conditions.get_mut(position)) {
        Some(slot) => *slot = propagation,
        None => conditions.push(propagation),
    }

    let observed_generation = Some(pass.generation).filter(|&generation| generation != 0);
    let generation_changed = stored.get("observedGeneration").int().unwrap_or(0) != pass.generation;
    Federated {
        json: serde_json::to_string(&Status { observed_generation, conditions, clusters: &pass.clusters })
            .unwrap_or_default(),
        changed: changed || generation_changed || pass.updated && last_update_time != old("lastUpdateTime"),
        reason,
    }
}

/// Compares entry by entry and by value, whatever the stored order.
fn same_clusters(entries: &[Entry<'_>], stored: Node<'_>) -> bool {
    if entries.len() != stored.items().len() {
        return false;
    }
    let mut stored: Vec<_> = stored.items().collect();
    stored.sort_by_key(|entry| entry.get("name").text());
    entries.iter().zip(stored).all(|(entry, stored)| {
        let remote = stored.get("remoteStatus");
        entry.name == stored.get("name").text()
            && entry.status == stored.get("status").text()
            && entry.remote_status.map_or(!remote.is_set(), |ours| ours.same_as(remote))
    })
}
