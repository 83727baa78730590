//! The five conditions of a terminating Namespace. Tools read these texts, so they are Kubernetes' own.

use std::collections::BTreeMap;

use kubeverdict_macros::contract;

use super::sweep::Wait;
use crate::object::{Node, Timestamp};
use crate::order::resources::Resource;

/// A condition of a Namespace. `True` is bad.
#[contract]
pub struct Condition {
    /// Which one, such as `NamespaceContentRemaining`.
    #[serde(rename = "type")]
    pub condition_type: String,
    /// `True` or `False`.
    pub status: String,
    /// The cause, in one word.
    pub reason: String,
    /// The cause, in full.
    pub message: String,
    /// When `status` last changed, in RFC 3339.
    pub last_transition_time: String,
}

/// What a pass met, as the conditions tell it.
pub(super) struct Observations<'a> {
    pub(super) discovery_error: Option<String>,
    pub(super) parsing_error: Option<String>,
    pub(super) delete_errors: Vec<String>,
    pub(super) totals: Vec<Total<'a>>,
}

/// A resource, and those of its objects that count as remaining.
pub(super) type Total<'a> = (&'a Resource<'a>, &'a [Wait]);

struct Wording {
    condition_type: &'static str,
    good_reason: &'static str,
    good_message: &'static str,
    bad_reason: &'static str,
}

const WORDING: [Wording; 5] = [
    Wording {
        condition_type: DISCOVERY_FAILURE,
        good_reason: "ResourcesDiscovered",
        good_message: "All resources successfully discovered",
        bad_reason: "DiscoveryFailed",
    },
    Wording {
        condition_type: "NamespaceDeletionGroupVersionParsingFailure",
        good_reason: "ParsedGroupVersions",
        good_message: "All legacy kube types successfully parsed",
        bad_reason: "GroupVersionParsingFailed",
    },
    Wording {
        condition_type: CONTENT_FAILURE,
        good_reason: "ContentDeleted",
        good_message: "All content successfully deleted, may be waiting on finalization",
        bad_reason: "ContentDeletionFailed",
    },
    Wording {
        condition_type: CONTENT_REMAINING,
        good_reason: "ContentRemoved",
        good_message: "All content successfully removed",
        bad_reason: "SomeResourcesRemain",
    },
    Wording {
        condition_type: "NamespaceFinalizersRemaining",
        good_reason: "ContentHasNoFinalizers",
        good_message: "All content-preserving finalizers finished",
        bad_reason: "SomeFinalizersRemain",
    },
];

pub(super) const DISCOVERY_FAILURE: &str = "NamespaceDeletionDiscoveryFailure";
pub(super) const CONTENT_FAILURE: &str = "NamespaceDeletionContentFailure";
pub(super) const CONTENT_REMAINING: &str = "NamespaceContentRemaining";

pub(super) fn stored(namespace: Node<'_>) -> Vec<Condition> {
    let read = |condition: Node<'_>| {
        let [condition_type, status, reason, message, last_transition_time] =
            ["type", "status", "reason", "message", "lastTransitionTime"]
                .map(|key| condition.get(key).text().to_owned());
        Condition { condition_type, status, reason, message, last_transition_time }
    };
    namespace.at("status.conditions").items().map(read).collect()
}

pub(super) fn after(observed: Observations<'_>, stored: &[Condition], now: Timestamp) -> Vec<Condition> {
    let failures = format!("Failed to delete all resource types, {} remaining", observed.delete_errors.len());
    let faults = [
        observed.discovery_error,
        observed.parsing_error,
        listed(&failures, observed.delete_errors),
        listed("Some resources are remaining", remaining_resources(&observed.totals)),
        listed("Some content in the namespace has finalizers remaining", remaining_finalizers(&observed.totals)),
    ];
    let condition = |(wording, fault): (&Wording, Option<String>)| {
        let (status, reason) =
            if fault.is_some() { ("True", wording.bad_reason) } else { ("False", wording.good_reason) };
        let unchanged = stored.iter().find(|old| old.condition_type == wording.condition_type && old.status == status);
        Condition {
            condition_type: wording.condition_type.to_owned(),
            status: status.to_owned(),
            reason: reason.to_owned(),
            message: fault.unwrap_or_else(|| wording.good_message.to_owned()),
            last_transition_time: (unchanged.map(|old| old.last_transition_time.clone()))
                .filter(|time| !time.is_empty())
                .unwrap_or_else(|| now.to_string()),
        }
    };
    WORDING.iter().zip(faults).map(condition).collect()
}

/// The message for groups that discovery could not reach, each with the server's words or the usual ones.
pub(super) fn undiscovered(groups: &BTreeMap<String, String>) -> Option<String> {
    let item = |(group, error): (&String, &String)| match error.as_str() {
        "" => format!("{group}: stale GroupVersion discovery: {group}"),
        error => format!("{group}: {error}"),
    };
    let count = groups.len();
    let heading = format!(
        "Discovery failed for some groups, {count} failing: unable to retrieve the complete list of server APIs"
    );
    listed(&heading, groups.iter().map(item).collect())
}

fn remaining_resources(totals: &[Total<'_>]) -> Vec<String> {
    let item = |(Resource { plural, group }, waits): &Total<'_>| {
        format!("{plural}.{group} has {} resource instances", waits.len())
    };
    totals.iter().filter(|(_, waits)| !waits.is_empty()).map(item).collect()
}

fn remaining_finalizers(totals: &[Total<'_>]) -> Vec<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for finalizer in totals.iter().flat_map(|&(_, waits)| waits).flat_map(|wait| &wait.finalizers) {
        *counts.entry(finalizer).or_default() += 1;
    }
    counts.into_iter().map(|(finalizer, count)| format!("{finalizer} in {count} resource instances")).collect()
}

fn listed(heading: &str, mut items: Vec<String>) -> Option<String> {
    items.sort();
    (!items.is_empty()).then(|| format!("{heading}: {}", items.join(", ")))
}
