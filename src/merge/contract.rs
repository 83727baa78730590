//! What `merge` takes and gives.

use kubeverdict_macros::contract;
use serde::{Deserialize, Serialize};

use crate::object::{Finding, Source};
use crate::status::{ClusterHealth, Health, HealthGroup, Member, PlacementFailure};
use crate::systems::kubefed::StatusObject;

/// An object, and what its clusters say about it.
#[contract]
#[derive(Default, Deserialize)]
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
    /// KubeFed's own objects, which then decide the placement and what is collected.
    #[serde(default)]
    pub context: Vec<Source>,
    /// Rule files for health and folding, which outrank everything built in.
    #[serde(default)]
    pub rules: Vec<Source>,
    /// The time, in RFC 3339.
    pub now: String,
}

/// How to merge.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct MergeOptions {
    /// How many clusters must be healthy: `all` (the default), a count such as `3`, or a share such as `90%`.
    pub policy: Option<String>,
    /// Whether to copy each cluster's status into `remoteStatus`. The default is yes, unless the context says otherwise.
    pub collect: Option<bool>,
    /// The fields to collect, in kubectl's JSONPath; none for all. Health and folding always see the whole status.
    pub fields: Vec<String>,
    /// The most that the federated status may take, as JSON. The default is 1 MiB.
    pub max_bytes: Option<u32>,
    /// More keys whose time may move without a write.
    pub heartbeat_fields: Vec<String>,
    /// The generation that the reports are about, if the template has been read again since.
    pub applied_generation: Option<i64>,
    /// Why propagation could not start.
    pub failure: Option<PlacementFailure>,
}

/// One answer for all the clusters.
#[contract]
pub struct Merged {
    /// `Healthy` if the policy is met, and otherwise the worst cluster's health.
    pub health: Health,
    /// One line, such as `997 healthy; 3 degraded: ProgressDeadlineExceeded (eu-1, eu-4, eu-7)`.
    pub summary: String,
    /// The clusters that are not healthy, grouped by cause, the worst first.
    pub groups: Vec<HealthGroup>,
    /// Every cluster that should have the object, sorted by name.
    pub clusters: Vec<ClusterHealth>,
    /// The members' statuses folded into one of their own kind, if that kind has a rule.
    #[json]
    pub status: Option<String>,
    /// The status in KubeFed's shape: `observedGeneration`, the `Propagation` condition and `clusters`.
    #[json]
    pub federated: String,
    /// KubeFed's separate status object, where the context says to collect that way.
    pub status_object: Option<StatusObject>,
    /// Whether `Propagation` is True. That means applied everywhere, not healthy.
    pub propagated: bool,
    /// Whether the template's status must be replaced: by `status` in a plain object whose kind folds, and otherwise
    /// by `federated`.
    pub write: bool,
    /// Whether a cluster failed in a way that trying again, with back-off, may mend.
    pub retry: bool,
    /// What is wrong with the placement, what was left out, and what could not be checked.
    pub findings: Vec<Finding>,
}
