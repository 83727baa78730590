//! The order of a teardown: the plan's edges first, and bands for whatever they leave free.

use std::collections::BTreeMap;

use crate::object::{Finding, Node, Severity, Snapshot};
use crate::order::bands::{Band, Bands};
use crate::order::namespace::contents::Contents;
use crate::order::plan::inventory::Input;
use crate::order::plan::{Plan, PlannedObject, is_custom, plan_everything_deleted};

pub(super) struct Waves<'a> {
    pub(super) waves: Vec<Vec<Node<'a>>>,
    pub(super) findings: Vec<Finding>,
}

impl<'a> Waves<'a> {
    /// `is_left` picks the objects that go with the Namespace.
    pub(super) fn of(
        contents: &Contents<'a>,
        snapshot: &'a Snapshot<'_>,
        bands: &Bands,
        is_left: impl Fn(Node<'a>) -> bool,
    ) -> Self {
        let key = |object: Node<'a>| (object.api_version(), object.kind(), object.name());
        let planned = BTreeMap::from_iter(
            contents.objects().filter(|&object| !is_left(object)).map(|object| (key(object), object)),
        );
        let name = contents.namespace.object.name();
        let inputs = snapshot.objects().filter(|located| !located.object.name().is_empty()).map(|located| Input {
            located,
            written: None,
            is_context: located.object.namespace() != name || !planned.contains_key(&key(located.object)),
            rank: rank(located.object, bands),
        });
        let Plan { waves, mut findings, .. } = plan_everything_deleted(&Vec::from_iter(inputs));
        // The rest are about how manifests are written, and these objects are already stored.
        findings.retain(|finding| finding.severity == Severity::Error || finding.code == "not-kept");
        let waves = waves.iter().map(|wave| {
            let find = |it: &PlannedObject| {
                planned.get(&(it.api_version.as_str(), it.kind.as_str(), it.name.as_str())).copied()
            };
            wave.iter().filter_map(find).collect()
        });
        Self { waves: network_policies_after_workloads(waves.collect(), bands), findings }
    }
}

/// Whether some controller has to clean up after it.
pub(super) fn needs_its_operator(object: Node<'_>) -> bool {
    is_custom(object.group()) && !object.at("metadata.finalizers").is_empty()
}

fn rank(object: Node<'_>, bands: &Bands) -> i32 {
    // An operator elsewhere may need these for its clean-up, and no edge can show it.
    let is_supporting = || {
        matches!(
            (object.group(), object.kind()),
            ("", "ConfigMap" | "Secret" | "Service" | "ServiceAccount") | ("rbac.authorization.k8s.io", _)
        ) && object.at("metadata.finalizers").is_empty()
    };
    match bands.rank(object) {
        Band::WorkloadControllers => 0,
        Band::Workloads => 1,
        Band::Default if !is_supporting() => 2,
        Band::Default => 3,
        Band::Policies => 4,
    }
}

/// Not even an annotation or an owner may take a NetworkPolicy from a Pod.
fn network_policies_after_workloads<'a>(mut waves: Vec<Vec<Node<'a>>>, bands: &Bands) -> Vec<Vec<Node<'a>>> {
    let has_workloads = |wave: &Vec<Node<'_>>| wave.iter().any(|&object| bands.rank(object) <= Band::Workloads);
    if let Some(last) = waves.iter().rposition(has_workloads) {
        let is_policy = |object: &mut Node<'_>| object.is("networking.k8s.io", "NetworkPolicy");
        let early =
            waves.iter_mut().take(last + 1).flat_map(|wave| Vec::from_iter(wave.extract_if(.., is_policy))).collect();
        waves.insert(last + 1, early);
        waves.retain(|wave| !wave.is_empty());
    }
    waves
}
