//! What a plan is asked with, and what it answers.

use kubeverdict_macros::contract;
use serde::{Deserialize, Serialize};

use crate::object::{Finding, Source};

/// What is to be done with the objects.
#[contract]
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Create or update them.
    Apply,
    /// Delete them.
    Delete,
}

impl Direction {
    /// wit-bindgen reads an enum argument through a function of this name. The runtime has checked the range.
    #[doc(hidden)]
    pub fn _lift(case: u8) -> Self {
        if case == Self::Apply as u8 { Self::Apply } else { Self::Delete }
    }
}

/// The objects to plan for.
#[contract]
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlanRequest {
    /// The manifests, in any order.
    pub sources: Vec<Source>,
    /// What is to be done with them.
    pub direction: Direction,
}

/// A tool whose order can be audited.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Tool {
    /// Helm 4: `install` and `uninstall`.
    Helm,
    /// Argo CD: a sync, and the deletion of an Application.
    ArgoCd,
    /// Flux: one Kustomization.
    Flux,
    /// cli-utils, which is behind `kpt live` and Config Sync.
    CliUtils,
}

/// How to plan.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct PlanOptions {
    /// Give this tool's order, and say where it would fail, hang or leave a workload unprotected.
    pub like: Option<Tool>,
    /// Where objects that name no namespace go. Without it they are taken to be in `default`.
    pub namespace: Option<String>,
    /// Whether to return each object's text, which for a Secret holds its data.
    pub manifests: bool,
}

/// An order, with the graph behind it. Objects and groups share one series of ids.
#[contract]
pub struct Plan {
    /// Each wave is to be ready, or gone, before the next starts. With `like` they are that tool's batches, in its order.
    pub waves: Vec<Vec<PlannedObject>>,
    /// The objects that are in no wave.
    pub skipped: Vec<Skipped>,
    /// The sets of objects that edges start or end at.
    pub groups: Vec<Group>,
    /// What should go before what.
    pub edges: Vec<Edge>,
    /// For each `cycle` finding, the positions in `edges` of its edges, in order.
    pub cycles: Vec<Vec<u32>>,
    /// Where each object came from. An object's id is its position here.
    pub manifests: Vec<Manifest>,
    /// Errors first.
    pub findings: Vec<Finding>,
}

/// An object in a plan.
#[contract]
pub struct PlannedObject {
    /// What edges and groups call it. It does not depend on the order of the input.
    pub id: u32,
    /// The group and version, such as `apps/v1`.
    pub api_version: String,
    /// The kind, such as `Deployment`.
    pub kind: String,
    /// Its own namespace, or else the one in the options; none if it is cluster-scoped.
    pub namespace: Option<String>,
    /// Its name, or else its `generateName`.
    pub name: String,
}

/// An object that is left alone.
#[contract]
pub struct Skipped {
    /// The object.
    pub object: PlannedObject,
    /// `kept`, `hook` or `local`. More may be added.
    pub cause: String,
    /// The same, as a sentence.
    pub reason: String,
}

/// Several objects at one end of an edge, which then holds for each of them.
#[contract]
pub struct Group {
    /// What edges call it.
    pub id: u32,
    /// What its members have in common, such as `each workload in namespace "shop"`.
    pub label: String,
    /// The ids of two or more objects.
    pub members: Vec<u32>,
}

/// One object or group should be applied, or deleted, before another.
#[contract]
pub struct Edge {
    /// The id of what goes first.
    pub before: u32,
    /// The id of what waits for it.
    pub after: u32,
    /// A stable word, such as `crd` or `network-policy`. More will be added.
    pub cause: String,
    /// The same, as a sentence.
    pub reason: String,
    /// `required` by the API server, `declared` by an annotation, or `preferred`, which gives way to those two.
    pub strength: String,
    /// Whether the waves follow it, for every member of a group.
    pub respected: bool,
}

/// Where an object is written.
#[contract]
pub struct Manifest {
    /// The name of its source.
    pub file: String,
    /// The line of its first key, from 1.
    pub line: u32,
    /// If the options ask for it, one YAML document: as written, or as JSON for a JSON value or an item of a `List`.
    pub text: Option<String>,
}
