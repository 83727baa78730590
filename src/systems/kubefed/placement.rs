//! Which clusters a federated object goes to.

use std::collections::{BTreeMap, BTreeSet};

use kubeverdict_macros::contract;
use serde::Deserialize;

use super::Hub;
use crate::object::wording::{a_few, quoted};
use crate::object::{Finding, InputError, Node, Selector, Severity, Snapshot, Source};
use crate::status::reports::ClusterReport;
use crate::status::{Outcome, PlacementFailure};
use crate::validate::names;

const FEDERATED_NAMESPACE: &str = "FederatedNamespace";

/// A federated object, and the hub that it is in.
#[contract]
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlacementRequest {
    /// An object with a `spec.placement`.
    pub object: Source,
    /// Every KubeFedCluster, the KubeFedConfig, and the FederatedNamespace of the object's namespace.
    pub context: Vec<Source>,
}

/// How to place. There are no options yet.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PlacementOptions {}

/// Where an object goes.
#[contract]
pub struct Placement {
    /// The clusters' names, sorted. Whether a cluster is ready plays no part.
    pub clusters: Vec<String>,
    /// Why there are none, in KubeFed's words: `ComputePlacementFailed` or `NamespaceNotFederated`.
    pub failure: Option<String>,
    /// What is wrong with the placement, and the clusters that KubeFed drops from it without a word.
    pub findings: Vec<Finding>,
}

/// Works out a federated object's clusters, as KubeFed does.
///
/// # Errors
/// If a source cannot be read, or `object` is not one object. A malformed placement is an answer.
pub fn place(request: &PlacementRequest, _options: &PlacementOptions) -> Result<Placement, InputError> {
    let (objects, context) =
        (Snapshot::read(std::slice::from_ref(&request.object))?, Snapshot::read(&request.context)?);
    let mut findings = Vec::new();
    let Placed { clusters, failure } =
        Placed::of(objects.only("the object")?.object, &Hub::new(&context), &mut findings);
    let failure = failure.map(|failure| failure.reason().to_owned());
    Ok(Placement { clusters: clusters.into_iter().map(str::to_owned).collect(), failure, findings })
}

pub(crate) struct Placed<'a> {
    clusters: BTreeSet<&'a str>,
    pub(crate) failure: Option<PlacementFailure>,
}

impl<'a> Placed<'a> {
    pub(crate) fn of(object: Node<'_>, hub: &Hub<'a>, findings: &mut Vec<Finding>) -> Self {
        match within_namespace(object, hub, findings) {
            Ok(clusters) => Self { clusters, failure: None },
            Err(failed) => {
                let (failure, finding) = *failed;
                findings.push(finding);
                Self { clusters: BTreeSet::new(), failure: Some(failure) }
            }
        }
    }

    /// One report for each cluster that KubeFed would list: those that the object is placed in, and those that it has
    /// yet to leave.
    pub(crate) fn select(
        &self,
        reports: &[ClusterReport<'a>],
        hub: &Hub<'a>,
        findings: &mut Vec<Finding>,
    ) -> Vec<ClusterReport<'a>> {
        let by_cluster: BTreeMap<_, _> = reports.iter().map(|report| (report.cluster.as_ref(), report)).collect();
        let strangers = by_cluster.keys().copied().filter(|cluster| !hub.clusters.contains_key(cluster));
        findings.extend(warning(
            "unregistered-cluster",
            "reports are ignored from clusters that are not registered",
            strangers,
        ));
        let entry = |&cluster: &&'a str| {
            let silent = || ClusterReport::silent(cluster, Outcome::UNREADABLE, "it gave no report");
            let with = |outcome, report: &ClusterReport<'a>| ClusterReport { outcome, ..report.clone() };
            match (self.clusters.contains(cluster), hub.is_ready(cluster), by_cluster.get(cluster).copied()) {
                (true, false, None) => Some(ClusterReport::silent(cluster, Outcome::NOT_READY, "")),
                (true, false, Some(report)) => Some(with(Outcome::NOT_READY, report)),
                (true, true, report) => Some(report.cloned().unwrap_or_else(silent)),
                (false, true, Some(report)) if report.outcome.is_ok() => {
                    Some(with(Outcome::WAITING_FOR_REMOVAL, report))
                }
                (false, true, Some(report)) if ![Outcome::NOT_FOUND, Outcome::NOT_READY].contains(&report.outcome) => {
                    Some(with(Outcome { is_removal: true, ..report.outcome }, report))
                }
                (false, ..) => None,
            }
        };
        hub.clusters.keys().filter_map(entry).collect()
    }
}

type Failed = Box<(PlacementFailure, Finding)>;

/// A namespaced object goes only where its namespace does.
fn within_namespace<'a>(
    object: Node<'_>,
    hub: &Hub<'a>,
    findings: &mut Vec<Finding>,
) -> Result<BTreeSet<&'a str>, Failed> {
    let own = selected(object, hub)?;
    let listed = object.at("spec.placement.clusters").items().map(|cluster| cluster.get("name").text());
    let unregistered = listed.filter(|cluster| !hub.clusters.contains_key(cluster));
    findings.extend(warning(
        "unregistered-cluster",
        "the placement names clusters that are not registered",
        unregistered,
    ));

    let namespace = object.namespace();
    let not_federated = |message: String, help| {
        let finding = Finding::new(Severity::Error, "namespace-not-federated", message).with_help(help);
        Box::new((PlacementFailure::NamespaceNotFederated, finding))
    };
    if object.kind() == FEDERATED_NAMESPACE && !is_honoured(object, hub) {
        let message = format!("KubeFed ignores the FederatedNamespace {}", quoted(object.name()));
        return Err(not_federated(
            message,
            "it must live in the namespace that it is named after, and not in a system one",
        ));
    }
    if namespace.is_empty() || object.kind() == FEDERATED_NAMESPACE {
        return Ok(own);
    }
    let federated = hub.find(|it| it.kind() == FEDERATED_NAMESPACE && it.name() == namespace && is_honoured(it, hub));
    match (federated, hub.config.map(|config| config.at("spec.scope").text())) {
        (Some(federated), _) => {
            let allowed = selected(federated, hub)?;
            let lost = own.difference(&allowed).copied();
            findings.extend(warning("outside-namespace", "the object is not placed where its namespace is not", lost));
            Ok(own.intersection(&allowed).copied().collect())
        }
        (None, Some("Namespaced")) => Ok(own),
        (None, Some(_)) => {
            let message = format!("nothing is placed, because the namespace {} is not federated", quoted(namespace));
            Err(not_federated(message, "create a FederatedNamespace in it, with the same name"))
        }
        (None, None) => {
            let message = format!("unchecked: which clusters the namespace {} goes to", quoted(namespace));
            let help = "supply its FederatedNamespace, or the KubeFedConfig";
            findings.push(Finding::new(Severity::Warning, "unchecked", message).with_help(help));
            Ok(own)
        }
    }
}

fn is_honoured(federated_namespace: Node<'_>, hub: &Hub<'_>) -> bool {
    let name = federated_namespace.name();
    name == federated_namespace.namespace()
        && !["kube-system", "kube-public", "default", hub.own_namespace()].contains(&name)
}

/// A list of clusters wins even when it is empty, and the selector is then not read.
fn selected<'a>(object: Node<'_>, hub: &Hub<'a>) -> Result<BTreeSet<&'a str>, Failed> {
    let malformed = |node: Node<'_>, fault: String| {
        let message = format!("the placement of {} is malformed at {}: {fault}", object.object_id(), node.path());
        let finding =
            Finding { field: Some(node.path()), ..Finding::new(Severity::Error, "invalid-placement", message) };
        Box::new((PlacementFailure::ComputePlacementFailed, finding))
    };
    let placement = object.at("spec.placement");
    if placement.is_set() && !placement.is_map() {
        return Err(malformed(placement, "expected a map".to_owned()));
    }
    let list = placement.get("clusters");
    if list.is_set() {
        if !list.is_list() || list.items().any(|cluster| cluster.get("name").str().is_none()) {
            return Err(malformed(list, "expected a list of {name: CLUSTER}".to_owned()));
        }
        let registered =
            |cluster: Node<'_>| hub.clusters.get_key_value(cluster.get("name").text()).map(|(&name, _)| name);
        return Ok(list.items().filter_map(registered).collect());
    }
    let selector = Selector::read(placement.get("clusterSelector")).map_err(|(node, fault)| malformed(node, fault))?;
    for (term, key, value) in selector.terms() {
        names::qualified_name(key).map_err(|fault| malformed(term, format!("the key {} {fault}", quoted(key))))?;
        names::label_value(value.text())
            .map_err(|fault| malformed(value, format!("{} {fault}", quoted(value.text()))))?;
    }
    let is_selected = |(_, cluster): &(&&str, &Node<'_>)| selector.matches(cluster.metadata().get("labels"));
    Ok(hub.clusters.iter().filter(is_selected).map(|(&name, _)| name).collect())
}

/// None for no clusters.
fn warning<'n>(code: &str, what: &str, clusters: impl Iterator<Item = &'n str>) -> Option<Finding> {
    let clusters: Vec<_> = clusters.collect();
    (!clusters.is_empty()).then(|| Finding::new(Severity::Warning, code, format!("{what}: {}", a_few(&clusters))))
}
