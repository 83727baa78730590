//! The `merge` call: from the reports of member clusters to one status.

#[cfg(test)]
mod tests;

use kubeverdict_macros::contract;
use serde::{Deserialize, Serialize};

use crate::object::{Finding, InputError, Severity, Snapshot, Source, Timestamp, Tree};
use crate::status::federated::{self, Entry, Pass};
use crate::status::reports::{ClusterReport, Reports};
use crate::status::{Member, PlacementFailure};

/// An object, and what its clusters say about it.
#[contract]
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MergeRequest {
    /// The object as the hub stores it, with its present status: a federated object, or a plain one.
    pub template: Source,
    /// Each cluster's copy of the object.
    #[serde(default)]
    pub members: Vec<Member>,
    /// A list of reports, like Karmada's `status.aggregatedStatus`. It may be given beside `members`.
    #[serde(default)]
    pub reports: Option<Source>,
    /// The time, in RFC 3339.
    pub now: String,
}

/// How to merge.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct MergeOptions {
    /// Whether to copy each cluster's status into `remoteStatus`. The default is yes.
    pub collect: Option<bool>,
    /// The generation that the reports are about, if the template has been read again since.
    pub applied_generation: Option<i64>,
    /// Why propagation could not start.
    pub failure: Option<PlacementFailure>,
}

/// One status for all the clusters.
#[contract]
pub struct Merged {
    /// The status in KubeFed's shape: `observedGeneration`, the `Propagation` condition and `clusters`.
    #[json]
    pub federated: String,
    /// Whether `Propagation` is True. That means applied everywhere, not healthy.
    pub propagated: bool,
    /// Whether the template's status must be replaced.
    pub write: bool,
    /// Whether a cluster failed in a way that trying again, with back-off, may mend.
    pub retry: bool,
    /// What was wrong with single reports.
    pub findings: Vec<Finding>,
}

/// Merges the reports of member clusters. The order of the reports does not matter.
///
/// # Errors
/// If the template or the list of reports cannot be read, a cluster reports twice, or `now` is not a time.
pub fn merge(request: &MergeRequest, options: &MergeOptions) -> Result<Merged, InputError> {
    let now = Timestamp::argument("now", &request.now)?;
    let templates = Snapshot::read(std::slice::from_ref(&request.template))?;
    let template = templates.only("the template")?.object;
    let inputs = Reports::read(request.reports.as_ref(), &request.members, template)?;
    let mut reports = inputs.sorted()?;
    if options.failure.is_some_and(PlacementFailure::clears_clusters) {
        reports.clear();
    }

    let collect = options.collect.unwrap_or(true);
    let clusters = reports.iter().map(|report| Entry {
        name: &report.cluster,
        status: report.outcome.word,
        remote_status: Some(report.status()).filter(|status| collect && report.outcome.sees_object && status.is_map()),
    });
    let pass = Pass {
        clusters: clusters.collect(),
        failure: options.failure,
        generation: options.applied_generation.or(template.generation()).unwrap_or(0),
        updated: reports.iter().any(ClusterReport::updated),
        now,
    };
    let nothing = Tree::default();
    let stored = if federated::is_stored_in(template) { template.get("status") } else { nothing.root() };
    let federated = federated::merge(&pass, stored);
    Ok(Merged {
        federated: federated.json,
        propagated: federated.reason.is_none(),
        write: federated.changed && !template.is_being_deleted(),
        retry: options.failure.is_none() && reports.iter().any(|report| report.outcome.retries),
        findings: reports.iter().filter_map(complaint).collect(),
    })
}

fn complaint(report: &ClusterReport<'_>) -> Option<Finding> {
    let status = report.status();
    let fault = match report.message {
        _ if status.is_set() && !status.is_map() => format!("its status is {}, not a map", status.value().describe()),
        message if !message.is_empty() && !report.outcome.is_ok() => message.to_owned(),
        _ => return None,
    };
    Some(Finding::new(Severity::Warning, "cluster", format!("{}: {fault}", report.cluster)))
}
