use serde_json::{Value as Json, json};

use crate::object::testing::source;
use crate::{MergeRequest, PlacementRequest};

/// Clusters a and b are ready, and c is not.
const CLUSTERS: &str = "
apiVersion: core.kubefed.io/v1beta1
kind: KubeFedClusterList
items:
- {metadata: {name: a, namespace: hub, labels: {zone: east}}, status: {conditions: [{type: Ready, status: 'True'}]}}
- metadata: {name: b, namespace: hub, labels: {zone: west}}
  status: {conditions: [{type: Offline, status: 'False'}, {type: Ready, status: 'True'}]}
- {metadata: {name: c, namespace: hub, labels: {zone: west}}}
";

fn federated(kind: &str, namespace: &str, name: &str, placement: &str) -> String {
    format!(
        "{{apiVersion: types.kubefed.io/v1beta1, kind: Federated{kind}, \
         metadata: {{name: {name}, namespace: '{namespace}', uid: u1}}, spec: {{placement: {placement}}}}}"
    )
}

fn config(scope: &str, gate: &str) -> String {
    format!(
        "{{apiVersion: core.kubefed.io/v1beta1, kind: KubeFedConfig, metadata: {{namespace: hub}}, \
         spec: {{scope: {scope}, featureGates: [{{name: RawResourceStatusCollection, configuration: {gate}}}]}}}}"
    )
}

fn type_config(name: &str, collection: &str) -> String {
    format!(
        "{{apiVersion: core.kubefed.io/v1beta1, kind: FederatedTypeConfig, metadata: {{name: {name}}}, spec: {{\
         targetType: {{version: v1, kind: Service}}, federatedType: {{group: types.kubefed.io, kind: FederatedService}}, \
         statusType: {{group: core.kubefed.io, version: v1alpha1, kind: FederatedServiceStatus}}, \
         statusCollection: {collection}}}}}"
    )
}

/// The clusters, the failure and the findings' codes, as words.
fn place(object: &str, context: &[&str]) -> String {
    let context = [CLUSTERS].iter().chain(context).copied().map(source).collect();
    let placement = super::place(&PlacementRequest { object: source(object), context }, &Default::default()).unwrap();
    let codes = placement.findings.into_iter().map(|finding| finding.code);
    placement.clusters.into_iter().chain(placement.failure).chain(codes).collect::<Vec<_>>().join(" ")
}

fn merge(placement: &str, reports: &str, context: &[&str]) -> Json {
    let request = MergeRequest {
        template: source(federated("Service", "shop", "web", placement)),
        reports: Some(source(reports)),
        context: [CLUSTERS].iter().chain(context).copied().map(source).collect(),
        now: "2026-01-01T00:00:00Z".to_owned(),
        members: Vec::new(),
        rules: Vec::new(),
    };
    json!(crate::merge(&request, &Default::default()).unwrap())
}

#[test]
fn a_list_wins_over_the_selector() {
    let placed = |placement| place(&federated("ClusterRole", "", "reader", placement), &[]);
    assert_eq!(placed("{clusters: [{name: c}, {name: a}, {name: a}], clusterSelector: {}}"), "a c");
    assert_eq!(placed("{clusters: [], clusterSelector: 1}"), "");
    assert_eq!(placed("{clusters: null, clusterSelector: {}}"), "a b c");
    assert_eq!(placed("{clusterSelector: {matchLabels: {zone: west}}}"), "b c");
    assert_eq!(placed("{}"), "");
    for malformed in [
        "[]",
        "{clusters: [a]}",
        "{clusterSelector: {matchLabels: {'a b': c}}}",
        "{clusterSelector: {matchExpressions: [{key: a}]}}",
    ] {
        assert_eq!(placed(malformed), "ComputePlacementFailed invalid-placement", "{malformed}");
    }
}

#[test]
fn an_object_goes_only_where_its_namespace_does() {
    let object = federated("Deployment", "shop", "web", "{clusters: [{name: a}, {name: b}, {name: x}]}");
    let west = federated("Namespace", "shop", "shop", "{clusterSelector: {matchLabels: {zone: west}}}");
    assert_eq!(place(&object, &[&west]), "b unregistered-cluster outside-namespace");
    assert_eq!(place(&west, &[]), "b c");
}

#[test]
fn a_missing_namespace_matters_only_to_a_cluster_scoped_hub() {
    let everywhere = |kind, namespace, name| federated(kind, namespace, name, "{clusterSelector: {}}");
    let (object, cluster_scoped) = (everywhere("Deployment", "shop", "web"), config("Cluster", "Enabled"));
    let nowhere = "NamespaceNotFederated namespace-not-federated";
    assert_eq!(place(&object, &[&config("Namespaced", "Enabled")]), "a b c");
    assert_eq!(place(&object, &[]), "a b c unchecked");
    assert_eq!(place(&object, &[&cluster_scoped, &everywhere("Namespace", "elsewhere", "shop")]), nowhere);
    for system in ["default", "hub"] {
        let ignored = everywhere("Namespace", system, system);
        assert_eq!(place(&everywhere("Deployment", system, "web"), &[&cluster_scoped, &ignored]), nowhere);
        assert_eq!(place(&ignored, &[]), nowhere);
    }
}

#[test]
fn placement_and_readiness_decide_each_entry() {
    let reports = "[{clusterName: b, status: {}}, {clusterName: x}]";
    let merged = merge("{clusters: [{name: a}, {name: c}]}", reports, &[&config("Namespaced", "Enabled")]);
    assert_eq!(
        merged["federated"]["clusters"],
        json!([
            {"name": "a", "status": "CachedRetrievalFailed"},
            {"name": "b", "status": "WaitingForRemoval", "remoteStatus": {}},
            {"name": "c", "status": "ClusterNotReady"},
        ])
    );
    assert_eq!(merged["summary"], "0 healthy; 1 unknown: CachedRetrievalFailed (a); 1 unknown: ClusterNotReady (c)");
    assert_eq!(merged["findings"][0]["code"], "unregistered-cluster");

    let unfederated = merge("{clusterSelector: {}}", reports, &[&config("Cluster", "Enabled")]);
    assert_eq!(unfederated["federated"]["conditions"][0]["reason"], "NamespaceNotFederated");
    assert_eq!(unfederated["federated"]["clusters"][0]["status"], "WaitingForRemoval");
}

#[test]
fn the_type_and_the_gate_decide_what_is_collected() {
    let collected = |name, collection, gate| {
        let context = [&type_config(name, collection), &config("Namespaced", gate)].map(String::clone);
        let merged =
            merge("{clusters: [{name: a}]}", "[{clusterName: a, status: {x: 1}}]", &[&context[0], &context[1]]);
        let inline = merged["federated"]["clusters"][0]["remoteStatus"].is_object();
        (inline, merged["statusObject"].is_object(), merged["findings"][0]["code"] == "kubefed-collects-nothing")
    };
    assert_eq!(collected("services", "Disabled", "Enabled"), (false, false, false));
    assert_eq!(collected("services", "Enabled", "Enabled"), (true, false, false));
    assert_eq!(collected("services", "Enabled", "Disabled"), (false, true, false));
    assert_eq!(collected("other", "Enabled", "Disabled"), (false, false, true));
}

#[test]
fn the_separate_object_lists_every_ready_cluster_and_settles() {
    let (type_config, config) = (type_config("services", "Enabled"), config("Namespaced", "Disabled"));
    let status_object = |reports, stored: &[&str]| {
        merge("{clusters: [{name: a}]}", reports, &[&[type_config.as_str(), &config], stored].concat())["statusObject"]
            .take()
    };
    let reports = "[{clusterName: a, status: {x: 1}}, {clusterName: b, status: {}}, {clusterName: c, status: {x: 3}}]";
    let first = status_object(reports, &[]);
    let owner =
        json!({"apiVersion": "types.kubefed.io/v1beta1", "kind": "FederatedService", "name": "web", "uid": "u1"});
    let object = json!({
        "apiVersion": "core.kubefed.io/v1alpha1",
        "kind": "FederatedServiceStatus",
        "metadata": {"name": "web", "namespace": "shop", "ownerReferences": [owner]},
        "clusterStatus": [{"clusterName": "a", "status": {"x": 1}}, {"clusterName": "b"}],
    });
    assert_eq!(first, json!({"object": object, "write": true}));
    assert_eq!(status_object(reports, &[&object.to_string()])["write"], false);
    assert_eq!(status_object("[{clusterName: a, status: {x: 2}}]", &[&object.to_string()])["write"], true);
}
