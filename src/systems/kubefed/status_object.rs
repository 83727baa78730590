//! KubeFed's older way to collect status: a separate object, such as a FederatedServiceStatus.

use std::collections::BTreeMap;

use kubeverdict_macros::contract;
use serde_json::json;

use super::Hub;
use super::hub::api_version;
use crate::object::{Node, own_json};
use crate::status::compare::Comparison;
use crate::status::reports::ClusterReport;

/// The separate object that holds each cluster's status, where KubeFed is set to collect it that way.
#[contract]
pub struct StatusObject {
    /// The whole object.
    #[json]
    pub object: String,
    /// Whether the stored one is missing from the context, or differs.
    pub write: bool,
}

/// It lists every ready cluster, whether or not the object is placed there.
pub(crate) fn build(
    federated: Node<'_>,
    status_type: Node<'_>,
    reports: &[ClusterReport<'_>],
    hub: &Hub<'_>,
    comparison: Comparison<'_>,
) -> StatusObject {
    let mut statuses: BTreeMap<_, _> = hub.clusters.keys().map(|&cluster| (cluster, None)).collect();
    let answering = reports.iter().filter(|report| hub.lists_clusters() || !report.outcome.is_unreachable());
    statuses.extend(
        answering.map(|report| (report.cluster.as_ref(), report.remote_status().filter(|status| !status.is_empty()))),
    );
    statuses.retain(|cluster, _| !hub.lists_clusters() || hub.is_ready(cluster));
    let entry = |(cluster, status)| match status {
        Some(status) => json!({"clusterName": cluster, "status": status}),
        None => json!({"clusterName": cluster}),
    };

    let kind = status_type.get("kind").text();
    let owner = json!({
        "apiVersion": federated.api_version(),
        "kind": federated.kind(),
        "name": federated.name(),
        "uid": federated.metadata().get("uid").text(),
    });
    let object = json!({
        "apiVersion": api_version(status_type),
        "kind": kind,
        "metadata": {"name": federated.name(), "namespace": federated.namespace(), "ownerReferences": [owner]},
        "clusterStatus": statuses.into_iter().map(entry).collect::<Vec<_>>(),
    })
    .to_string();

    let stored = hub.find(|it| {
        it.is(status_type.get("group").text(), kind)
            && it.name() == federated.name()
            && it.namespace() == federated.namespace()
    });
    let ours = own_json(&object).unwrap_or_default();
    let is_current = |stored: Node<'_>| {
        let (ours, stored) = (ours.root().get("clusterStatus"), stored.get("clusterStatus"));
        ours.is_empty() && stored.is_empty() || comparison.same(ours, stored)
    };
    StatusObject { write: !federated.is_being_deleted() && !stored.is_some_and(is_current), object }
}
