use serde_json::{Value as Json, json};

use super::*;
use crate::object::testing::source;

const NAMESPACE: &str = "{apiVersion: v1, kind: Namespace, metadata: {name: shop, uid: ns}}";
const DELETED: &str = "deletionTimestamp: '2026-01-01T10:00:30Z'";

fn object(api_version: &str, kind: &str, metadata: &str, rest: &str) -> String {
    format!(
        "{{apiVersion: {api_version}, kind: {kind}, metadata: {{namespace: shop, uid: u, name: {metadata}}}, {rest}}}"
    )
}

fn pod(metadata: &str, account: &str) -> String {
    object(
        "v1",
        "Pod",
        metadata,
        &format!("spec: {{nodeName: a, serviceAccountName: {account}, containers: [{{name: a}}]}}"),
    )
}

fn policy(metadata: &str) -> String {
    object("networking.k8s.io/v1", "NetworkPolicy", metadata, "spec: {podSelector: {}}")
}

fn step_at(seconds: u32, objects: &[&str], options: Json) -> TeardownStep {
    let (snapshot, now) = (vec![source(objects.join("\n---\n"))], format!("2026-01-01T10:00:{seconds:02}Z"));
    let request = NamespaceRequest { namespace: "shop".to_owned(), snapshot, now, rules: Vec::new() };
    next_teardown_step(&request, &serde_json::from_value(options).unwrap()).unwrap()
}

fn step(objects: &[&str]) -> TeardownStep {
    step_at(0, objects, json!({}))
}

/// The names in each wave, with `|` between waves.
fn order(step: &TeardownStep) -> String {
    let names = |wave: &Vec<crate::ObjectId>| Vec::from_iter(wave.iter().map(|object| object.name.as_str())).join(" ");
    Vec::from_iter(step.waves.iter().map(names)).join(" | ")
}

fn outcome(step: &TeardownStep) -> String {
    Vec::from_iter([step.stage.as_str()].into_iter().chain(step.findings.iter().map(|finding| finding.code.as_str())))
        .join(" ")
}

#[test]
fn bands_order_what_the_edges_leave_free() {
    let step = step(&[
        NAMESPACE,
        &policy("deny"),
        &object("v1", "Secret", "key", ""),
        &object("example.com/v1", "Bucket", "photos, finalizers: [example.com/empty]", ""),
        &pod("web", "default"),
        &object("apps/v1", "Deployment", "api", "spec: {template: {spec: {containers: []}}}"),
        &object("v1", "ServiceAccount", "default", ""),
        &object("v1", "Event", "happened", ""),
        "{apiVersion: v1, kind: Service, metadata: {name: other, namespace: lab}}",
    ]);
    assert_eq!(order(&step), "api | web | photos | key | deny | shop");
    let object = json!({"apiVersion": "apps/v1", "kind": "Deployment", "namespace": "shop", "name": "api"});
    assert_eq!(json!(step.delete), json!([{"object": object, "resource": "deployments.apps", "uid": "u"}]));
}

#[test]
fn an_operator_outlives_its_custom_resources() {
    let role = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: db}, \
        rules: [{apiGroups: [example.com], resources: [databases], verbs: [update]}]}";
    let binding = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: db}, \
        roleRef: {kind: ClusterRole, name: db}, subjects: [{kind: ServiceAccount, name: manager, namespace: shop}]}";
    let database = |metadata: &str| {
        object("example.com/v1", "Database", &format!("orders, finalizers: [example.com/drop], {metadata}"), "")
    };
    let (operator, deny) = (pod("operator", "manager"), policy("deny"));
    assert_eq!(
        order(&step(&[NAMESPACE, role, binding, &operator, &deny, &database("")])),
        "orders | operator | deny | shop"
    );
    let waiting = step(&[NAMESPACE, role, binding, &operator, &deny, &database(DELETED)]);
    assert_eq!((outcome(&waiting), waiting.delete.len(), waiting.wait_for.len()), ("wait".to_owned(), 0, 1));
}

#[test]
fn no_annotation_takes_a_policy_from_a_pod_or_keeps_an_object() {
    let first = policy("deny, annotations: {argocd.argoproj.io/sync-wave: '9'}");
    let kept = pod("web, annotations: {helm.sh/resource-policy: keep}", "default");
    let step = step(&[NAMESPACE, &first, &kept]);
    assert_eq!((order(&step).as_str(), outcome(&step).as_str()), ("web | deny | shop", "delete not-kept"));
}

#[test]
fn the_namespace_goes_last_and_alone() {
    let step = step(&[NAMESPACE, &object("v1", "ConfigMap", "kube-root-ca.crt", "")]);
    assert_eq!((step.stage.as_str(), step.delete.len()), ("namespace", 1));
    assert_eq!((step.delete[0].resource.as_str(), step.delete[0].uid.as_str()), ("namespaces", "ns"));
}

#[test]
fn system_and_terminating_namespaces_are_refused() {
    assert_eq!(outcome(&step(&[&NAMESPACE.replace("uid: ns", DELETED)])), "refused");
    for name in SYSTEM_NAMESPACES {
        let snapshot = vec![source(NAMESPACE.replace("shop", name))];
        let request = NamespaceRequest {
            namespace: name.to_owned(),
            snapshot,
            now: "2026-01-01T10:00:00Z".to_owned(),
            rules: Vec::new(),
        };
        let step = next_teardown_step(&request, &TeardownOptions::default()).unwrap();
        assert_eq!((step.stage.as_str(), step.delete.len()), ("refused", 0));
    }
}

#[test]
fn it_stops_where_going_on_would_be_blind() {
    let note = |members: &str| format!("{{apiVersion: kubeverdict/v1, kind: SnapshotInfo, {members}}}");
    let with = |members: &str, object: &str| outcome(&step(&[NAMESPACE, &note(members), object]));
    let (deny, finalized) = (policy("deny"), object("example.com/v1", "Bucket", "a, finalizers: [example.com/a]", ""));
    let no_rights = "unread: {clusterroles.rbac.authorization.k8s.io: forbidden, nodes: forbidden}";
    assert_eq!(with("unread: {pods: forbidden}", &deny), "stopped unchecked");
    assert_eq!(with("undiscoveredGroups: {example.com/v1: down}", &deny), "stopped unchecked");
    assert_eq!(
        (with(no_rights, &deny).as_str(), with(no_rights, &finalized).as_str()),
        ("delete", "stopped unchecked unchecked")
    );
    let denied = step_at(0, &[NAMESPACE, &deny, &pod("web", "default")], json!({"deleteErrors": {"pods": "denied"}}));
    assert_eq!((outcome(&denied).as_str(), denied.delete.len()), ("stopped delete-failed", 0));
}

#[test]
fn a_stall_stops_it_unless_a_grace_period_is_running() {
    let going = pod(&format!("web, {DELETED}, deletionGracePeriodSeconds: 30"), "default");
    let stalled = |seconds| outcome(&step_at(seconds, &[NAMESPACE, &going, &policy("deny")], json!({"stalled": true})));
    assert_eq!([stalled(29), stalled(31)], ["wait", "stopped stalled"]);
}

#[test]
fn what_keeps_coming_back_is_left_unless_it_can_run() {
    let after = |times, object: &str| {
        let once = step(&[NAMESPACE, object]).delete.remove(0);
        outcome(&step_at(0, &[NAMESPACE, object], json!({"deleted": vec![once; times]})))
    };
    let (config, web) = (object("v1", "ConfigMap", "mesh-ca", ""), pod("web", "default"));
    assert_eq!(
        [after(2, &config), after(3, &config), after(2, &web), after(3, &web)],
        ["delete", "namespace", "delete", "stopped recreated"]
    );
}
