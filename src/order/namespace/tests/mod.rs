mod strict;

use super::*;
use crate::object::testing::source;

const NAMESPACE: &str = "{apiVersion: v1, kind: Namespace, metadata: {name: shop, deletionTimestamp: '2026-01-01T10:00:00Z'}, \
    spec: {finalizers: [kubernetes]}}";
const POLICY: &str = "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: deny, namespace: shop}}";

fn object(api_version: &str, kind: &str, metadata: &str, rest: &str) -> String {
    format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{namespace: shop, {metadata}}}, {rest}}}")
}

fn running_pod(metadata: &str, grace: i64) -> String {
    let rest = format!("spec: {{nodeName: a, terminationGracePeriodSeconds: {grace}}}, status: {{phase: Running}}");
    object("v1", "Pod", metadata, &rest)
}

fn request(objects: &[&str], seconds: u32) -> NamespaceRequest {
    NamespaceRequest {
        namespace: "shop".to_owned(),
        snapshot: vec![source(objects.join("\n---\n"))],
        now: format!("2026-01-01T10:00:{seconds:02}Z"),
        rules: Vec::new(),
    }
}

fn pass_with(objects: &[&str], options: &str) -> NamespacePass {
    next_namespace_pass(&request(objects, 5), &crate::options_from_json(options).unwrap()).unwrap()
}

fn pass(objects: &[&str]) -> NamespacePass {
    pass_with(objects, "")
}

fn deleted(pass: &NamespacePass) -> Vec<&str> {
    pass.delete.iter().map(|object| object.name.as_str()).collect()
}

fn waits(pass: &NamespacePass) -> Vec<(&str, &str)> {
    pass.wait_for.iter().map(|wait| (wait.object.name.as_str(), wait.cause.as_str())).collect()
}

fn faults(pass: &NamespacePass) -> Vec<&str> {
    assert_eq!(pass.conditions.len(), 5);
    pass.conditions
        .iter()
        .filter(|condition| condition.status == "True")
        .map(|condition| condition.message.as_str())
        .collect()
}

fn codes(pass: &NamespacePass) -> Vec<&str> {
    pass.findings.iter().map(|finding| finding.code.as_str()).collect()
}

#[test]
fn a_running_pod_holds_back_everything_else() {
    let pass = pass(&[NAMESPACE, POLICY, &running_pod("name: web", 45)]);
    assert_eq!((pass.stage.as_str(), pass.held), ("pods", true));
    assert_eq!((deleted(&pass), waits(&pass)), (vec!["web"], vec![("web", "grace-period")]));
    assert_eq!(pass.wait_for[0].until.as_deref(), Some("2026-01-01T10:00:50Z"));
    assert_eq!(pass.retry_after_ms, Some(23_000));
    assert_eq!((faults(&pass), codes(&pass)), (vec![], vec!["misleading-conditions"]));
}

#[test]
fn pods_that_cannot_be_running_go_at_once_and_first() {
    let unscheduled = object("v1", "Pod", "name: pending", "spec: {}");
    let finished = object("v1", "Pod", "name: done", "spec: {nodeName: a}, status: {phase: Failed}");
    let config = object("v1", "ConfigMap", "name: settings", "");
    let elsewhere = "{apiVersion: v1, kind: Secret, metadata: {name: other, namespace: lab}}";
    let pass = pass(&[NAMESPACE, &config, POLICY, &unscheduled, &finished, &running_pod("name: quick", 0), elsewhere]);
    assert_eq!(deleted(&pass), ["done", "pending", "quick", "settings", "deny"]);
    assert_eq!(
        (pass.stage.as_str(), pass.held, pass.finalizers, pass.retry_after_ms),
        ("gone", false, Some(vec![]), None)
    );
}

#[test]
fn an_overdue_pod_is_an_error_unless_another_has_a_finalizer() {
    let overdue =
        running_pod("name: lost, deletionTimestamp: '2026-01-01T10:00:03Z', deletionGracePeriodSeconds: 3", 3);
    let alone = pass(&[NAMESPACE, POLICY, &overdue]);
    assert_eq!((deleted(&alone), waits(&alone), alone.retry_after_ms), (vec![], vec![("lost", "overdue")], Some(5)));
    assert_eq!(
        faults(&alone),
        ["Failed to delete all resource types, 1 remaining: \
          unexpected items still remain in namespace: shop for gvr: /v1, Resource=pods"]
    );
    let hidden = pass(&[NAMESPACE, &overdue, &running_pod("name: held, finalizers: [example.com/audit]", 0)]);
    assert_eq!((faults(&hidden), hidden.retry_after_ms), (vec![], Some(8000)));
}

#[test]
fn the_grace_estimate_does_not_count_down() {
    let pod = running_pod("name: web, deletionTimestamp: '2026-01-01T10:00:45Z', deletionGracePeriodSeconds: 40", 40);
    let retry = |seconds| {
        next_namespace_pass(&request(&[NAMESPACE, &pod], seconds), &Default::default()).unwrap().retry_after_ms
    };
    assert_eq!([6, 39, 40].map(retry), [Some(21_000), Some(21_000), Some(5)]);
}

#[test]
fn finalizers_are_counted_across_resources() {
    let crd = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: mice.example.com}, \
        spec: {group: example.com, names: {kind: Mouse, plural: mice}}}";
    let mouse = object("example.com/v1", "Mouse", "name: a, finalizers: [example.com/b, example.com/a]", "");
    let config = object("v1", "ConfigMap", "name: b, finalizers: [example.com/b, foregroundDeletion]", "");
    let collected = object("apps/v1", "Deployment", "name: c, finalizers: [foregroundDeletion]", "");
    let known = pass(&[NAMESPACE, crd, &mouse, &config, &config, &collected]);
    assert_eq!(
        faults(&known),
        [
            "Some resources are remaining: configmaps. has 1 resource instances, mice.example.com has 1 resource instances",
            "Some content in the namespace has finalizers remaining: \
             example.com/a in 1 resource instances, example.com/b in 2 resource instances"
        ]
    );
    assert_eq!((known.stage.as_str(), known.retry_after_ms, codes(&known)), ("content", Some(8000), vec![]));
    assert_eq!(codes(&pass(&[NAMESPACE, &mouse])), ["unchecked"]);
}

#[test]
fn the_order_fails_open_when_deleting_pods_errors() {
    let options = r#"{"deleteErrors": {"pods": "z denied", "jobs.batch": "a timeout"}, "failedPasses": 3}"#;
    let pass = pass_with(&[NAMESPACE, POLICY, &running_pod("name: web", 30)], options);
    assert_eq!((deleted(&pass), waits(&pass)), (vec!["web", "deny"], vec![("web", "delete-failed")]));
    assert_eq!(faults(&pass), ["Failed to delete all resource types, 2 remaining: a timeout, z denied"]);
    assert_eq!((codes(&pass), pass.retry_after_ms), (vec!["order-fails-open"], Some(40)));
}

#[test]
fn errors_behind_held_pods_are_not_met() {
    let pass = pass_with(&[NAMESPACE, &running_pod("name: web", 30)], r#"{"deleteErrors": {"secrets": "denied"}}"#);
    assert_eq!((faults(&pass), pass.retry_after_ms), (vec![], Some(16_000)));
}

#[test]
fn discovery_errors_hold_even_an_empty_namespace() {
    let service = "{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.b.example.com}, \
        status: {conditions: [{type: Available, status: 'False'}]}}";
    let options =
        r#"{"undiscoveredGroups": {"a.example.com/v2": "timeout"}, "parsingError": "bad", "failedPasses": 99}"#;
    let pass = pass_with(&[NAMESPACE, POLICY, service], options);
    assert_eq!(
        faults(&pass),
        [
            "Discovery failed for some groups, 2 failing: unable to retrieve the complete list of server APIs: \
             a.example.com/v2: timeout, b.example.com/v1: stale GroupVersion discovery: b.example.com/v1",
            "bad"
        ]
    );
    assert_eq!((deleted(&pass), &pass.finalizers, pass.retry_after_ms), (vec!["deny"], &None, Some(60_000)));
    assert_eq!(faults(&pass_with(&[NAMESPACE], r#"{"discoveryError": "refused"}"#)), ["refused"]);
}

#[test]
fn a_time_moves_only_with_its_status() {
    let held = object("v1", "ConfigMap", "name: b, finalizers: [example.com/b]", "");
    let first = pass(&[NAMESPACE, &held]);
    let stored =
        NAMESPACE.replace("spec:", &format!("status: {{conditions: {}}}, spec:", serde_json::json!(first.conditions)));
    let later = |objects: &[&str]| next_namespace_pass(&request(objects, 30), &Default::default()).unwrap();
    assert!(first.write && !later(&[&stored, &held]).write);
    let released = later(&[&stored]);
    let seconds: Vec<_> =
        released.conditions.iter().map(|condition| condition.last_transition_time.split_at(17).1).collect();
    assert_eq!((released.write, seconds), (true, vec!["05Z", "05Z", "05Z", "30Z", "30Z"]));
}

#[test]
fn other_finalizers_outlast_the_controller() {
    let shared = pass(&[&NAMESPACE.replace("[kubernetes]", "[z.example/b, kubernetes, a.example/a, z.example/b]")]);
    assert_eq!(shared.finalizers, Some(vec!["a.example/a".to_owned(), "z.example/b".to_owned()]));
    assert_eq!((shared.stage.as_str(), shared.held), ("other-finalizers", true));
    let stopped = pass(&[
        &NAMESPACE.replace("[kubernetes]", "[]").replace("name: shop", "name: shop, finalizers: [a/b]"),
        POLICY,
    ]);
    assert_eq!((stopped.stage.as_str(), deleted(&stopped), stopped.write), ("other-finalizers", vec![], false));
}

#[test]
fn nothing_happens_before_the_namespace_is_deleted() {
    let pass = pass(&["{apiVersion: v1, kind: Namespace, metadata: {name: shop}}", POLICY]);
    assert_eq!(
        (pass.stage.as_str(), deleted(&pass), pass.held, pass.conditions.len()),
        ("not-terminating", vec![], false, 0)
    );
}

#[test]
fn an_earlier_failure_that_was_not_supplied_is_unchecked() {
    let status = "status: {conditions: [{type: NamespaceDeletionContentFailure, status: 'True'}]}, spec:";
    assert_eq!(codes(&pass(&[&NAMESPACE.replace("spec:", status), POLICY])), ["unchecked"]);
}

#[test]
fn unusable_input_is_an_error_with_its_place() {
    let error =
        |objects: &[&str]| next_namespace_pass(&request(objects, 0), &Default::default()).unwrap_err().to_string();
    assert_eq!(
        error(&[&NAMESPACE.replace("shop", "shops")]),
        r#"the input has no Namespace "shop"; did you mean "shops"?"#
    );
    assert!(error(&[NAMESPACE, "a: ["]).starts_with("test.yaml:3:4: invalid YAML"));
    assert!(error(&[&NAMESPACE.replace("T10:00:00Z", "")]).starts_with("test.yaml:1:77: deletionTimestamp"));
}
