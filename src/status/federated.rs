//! The status of a federated object, in KubeFed's shape, and whether it needs writing.

use serde::Serialize;

use super::budget::{self, Omitted};
use super::compare::Comparison;
use super::{Health, PlacementFailure, target};
use crate::object::{InputError, Node, Timestamp, own_json};

pub(super) const KUBEFED_TYPES: &str = "types.kubefed.io";
const PROPAGATION: &str = "Propagation";

/// Whether the object's own `.status` is the place for the federated status.
pub(crate) fn is_stored_in(template: Node<'_>) -> bool {
    target::is_wrapper(template) || template.condition(PROPAGATION).is_some()
}

/// One cluster in the status. KubeFed has the first three fields; the rest appear only where they are needed.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Entry<'a> {
    pub(crate) name: &'a str,
    /// The outcome's word.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub(crate) status: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) remote_status: Option<Node<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) last_known_status: Option<Node<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) last_known_time: Option<String>,
    /// Stands in for the status of an unwell cluster when that is left out.
    #[serde(flatten)]
    pub(crate) shown_diagnosis: Option<Diagnosis<'a>>,
    #[serde(skip)]
    pub(crate) diagnosis: Diagnosis<'a>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Diagnosis<'a> {
    pub(crate) health: Health,
    pub(crate) cause: &'a str,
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
    pub(crate) propagated: bool,
    pub(crate) omitted: Option<Omitted>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Status<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    observed_generation: Option<i64>,
    conditions: Vec<AnyCondition<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted: Option<Omitted>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    clusters: &'a [Entry<'a>],
}

#[derive(Serialize)]
#[serde(untagged)]
enum AnyCondition<'a> {
    Propagation(Propagation<'a>),
    Foreign(Node<'a>),
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase", tag = "type")]
struct Propagation<'a> {
    status: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    last_update_time: &'a str,
    last_transition_time: &'a str,
}

/// The federated status that the template has now, if it has one.
pub(crate) struct Stored<'a> {
    status: Node<'a>,
    propagation: Node<'a>,
    /// Sorted by name.
    clusters: Vec<Node<'a>>,
    /// KubeFed's own CRDs drop the fields that KubeFed does not have, so writing those again would never end.
    drops_extensions: bool,
}

impl<'a> Stored<'a> {
    pub(crate) fn of(template: Node<'a>) -> Self {
        let status = if is_stored_in(template) { template.get("status") } else { Node::absent() };
        let mut clusters: Vec<_> = status.get("clusters").items().collect();
        clusters.sort_by_key(|entry| entry.get("name").text());
        let propagation = template.condition(PROPAGATION).unwrap_or_else(Node::absent);
        Self { status, propagation, clusters, drops_extensions: template.group() == KUBEFED_TYPES }
    }

    /// The last status stored for a cluster, and a time at which it is known to have held.
    pub(crate) fn last_status(&self, cluster: &str) -> Option<(Node<'a>, Option<Timestamp>)> {
        let entry =
            self.clusters.get(self.clusters.binary_search_by_key(&cluster, |entry| entry.get("name").text()).ok()?)?;
        let current = (entry.get("remoteStatus"), self.propagation.get("lastUpdateTime"));
        let remembered = (entry.get("lastKnownStatus"), entry.get("lastKnownTime"));
        [current, remembered]
            .into_iter()
            .find(|(status, _)| status.is_map())
            .map(|(status, time)| (status, time.timestamp()))
    }

    /// The status after `pass`, in at most `max_bytes` of JSON.
    pub(crate) fn merge(
        &self,
        pass: Pass<'_>,
        max_bytes: usize,
        comparison: Comparison<'_>,
    ) -> Result<Federated, InputError> {
        // A cluster without a remote status has not failed: many kinds have no status.
        let unpropagated = pass.clusters.iter().any(|entry| !entry.status.is_empty());
        let reason = pass.failure.map(PlacementFailure::reason).or(unpropagated.then_some("CheckClusters"));
        let status = if reason.is_some() { "False" } else { "True" };
        let old = |key| self.propagation.get(key).text();
        let transition = old("status") != status || old("reason") != reason.unwrap_or_default();

        let now = pass.now.to_string();
        let time = |moves: bool, key| {
            if moves { None } else { self.propagation.get(key).timestamp() }.unwrap_or(pass.now).to_string()
        };
        let observed_generation = Some(pass.generation).filter(|&generation| generation != 0);
        let render = |propagation, omitted, clusters: &[Entry<'_>]| {
            let status =
                Status { observed_generation, conditions: self.conditions_with(propagation), omitted, clusters };
            serde_json::to_string(&status).unwrap_or_default()
        };
        // Every time is written at the same length, so the frame can be measured before the times are known.
        let undated = Propagation { status, reason, last_update_time: &now, last_transition_time: &now };
        let updated = pass.updated && !pass.clusters.is_empty();
        let (clusters, omitted) = budget::fit(pass.clusters, render(undated, None, &[]).len(), max_bytes)?;

        let changed = transition || !self.has_clusters(&clusters, omitted, comparison);
        let last_update_time = &time(changed || updated, "lastUpdateTime");
        let last_transition_time = &time(transition, "lastTransitionTime");
        let generation_changed = self.status.get("observedGeneration").int().unwrap_or(0) != pass.generation;
        Ok(Federated {
            json: render(Propagation { last_update_time, last_transition_time, ..undated }, omitted, &clusters),
            changed: changed || generation_changed || updated && old("lastUpdateTime") != now,
            propagated: reason.is_none(),
            omitted,
        })
    }

    /// The stored conditions, with the first `Propagation` replaced, or else with one appended.
    fn conditions_with<'s>(&'s self, propagation: Propagation<'s>) -> Vec<AnyCondition<'s>> {
        let ours = || AnyCondition::Propagation(propagation);
        let stored = self.status.get("conditions").items();
        let kept = stored
            .map(|stored| if stored.id() == self.propagation.id() { ours() } else { AnyCondition::Foreign(stored) });
        kept.chain((!self.propagation.exists()).then(ours)).collect()
    }

    /// Compares entry by entry and by value, whatever the stored order.
    fn has_clusters(&self, entries: &[Entry<'_>], omitted: Option<Omitted>, comparison: Comparison<'_>) -> bool {
        let same = |ours: Option<Node<'_>>, stored: Node<'_>| comparison.same(ours.unwrap_or(Node::absent()), stored);
        let is_dropped = |stored: Node<'_>| self.drops_extensions && !stored.exists();
        let same_text = |ours: &str, stored: Node<'_>| is_dropped(stored) || ours == stored.text();
        let same_entry = |(entry, stored): (&Entry<'_>, &Node<'_>)| {
            let (health, cause) =
                entry.shown_diagnosis.map(|shown| (format!("{:?}", shown.health), shown.cause)).unwrap_or_default();
            entry.name == stored.get("name").text()
                && entry.status == stored.get("status").text()
                && same(entry.remote_status, stored.get("remoteStatus"))
                && (is_dropped(stored.get("lastKnownStatus"))
                    || same(entry.last_known_status, stored.get("lastKnownStatus")))
                && same_text(&health, stored.get("health"))
                && same_text(cause, stored.get("cause"))
        };
        let omitted = own_json(&serde_json::to_string(&omitted).unwrap_or_default()).unwrap_or_default();
        entries.len() == self.clusters.len()
            && (is_dropped(self.status.get("omitted")) || same(Some(omitted.root()), self.status.get("omitted")))
            && entries.iter().zip(&self.clusters).all(same_entry)
    }
}
