//! `explain` and `teardown`, against the real namespace controller.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::support::{ControlPlane, Kubernetes, Program, eventually};

const CONTROLLERS: &str = "namespace,garbagecollector,pvc-protection";

const NETWORK_POLICY: &str =
    "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: deny}, spec: {podSelector: {}}}";

const DATABASES: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: databases.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Database, plural: databases}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]";

const DATABASE: &str =
    "{apiVersion: example.com/v1, kind: Database, metadata: {name: orders, finalizers: [example.com/drop]}}";

/// With no grace it goes at once, as if it had a kubelet.
fn pod(name: &str, finalizers: &str, grace: u32) -> String {
    format!(
        "{{apiVersion: v1, kind: Pod, metadata: {{name: {name}, finalizers: [{finalizers}]}}, spec: {{nodeName: lost, \
         serviceAccountName: {name}, terminationGracePeriodSeconds: {grace}, containers: [{{name: a, image: a}}]}}}}"
    )
}

fn config_map(metadata: &str) -> String {
    format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {metadata}}}}}")
}

fn fill(plane: &ControlPlane, namespace: &str, objects: &[&str]) {
    plane.kubectl(&format!("create namespace {namespace}"), "");
    plane.kubectl(&format!("create -n {namespace} -f -"), &format!("---\n{}", objects.join("\n---\n")));
}

fn exists(plane: &ControlPlane, words: &str) -> bool {
    !plane.kubectl(&format!("get --ignore-not-found -oname {words}"), "").is_empty()
}

/// Deletes the namespaces as kubectl does, and waits for the controller's first pass over each.
fn delete_and_wait_for_a_pass(plane: &ControlPlane, namespaces: &[&str]) {
    plane.kubectl(&format!("delete namespace --wait=false {}", namespaces.join(" ")), "");
    for namespace in namespaces {
        eventually("a pass", || plane.get(&format!("namespace {namespace}"))["status"].get("conditions").map(drop));
    }
}

fn add_databases(plane: &ControlPlane) {
    plane.kubectl("create -f -", DATABASES);
    eventually("the CRD", || plane.try_kubectl("get databases", "").ok());
}

/// `namespaces` must have a Pod called `web`, by which the policy is seen to be in force.
fn deny_pod_deletion(plane: &ControlPlane, namespaces: &[&str]) {
    let selector =
        json!({"matchExpressions": [{"key": "kubernetes.io/metadata.name", "operator": "In", "values": namespaces}]});
    let policy = format!(
        "---\n{{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {{name: keep-pods}}, spec: {{\
         matchConstraints: {{resourceRules: [{{apiGroups: [''], apiVersions: [v1], operations: [DELETE], resources: [pods]}}]}}, \
         validations: [{{expression: 'false', message: Pods stay}}]}}}}\n---\n\
         {{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {{name: keep-pods}}, \
         spec: {{policyName: keep-pods, validationActions: [Deny], matchResources: {{namespaceSelector: {selector}}}}}}}"
    );
    plane.kubectl("create -f -", &policy);
    eventually("the policy", || {
        plane.try_kubectl(&format!("delete pod web --dry-run=server -n {}", namespaces[0]), "").err()
    });
}

fn explain(plane: &ControlPlane, namespace: &str) -> Json {
    plane.program(&format!("explain namespace {namespace}")).json()
}

/// Runs the root cause's remedy, as a user would paste it.
fn follow_remedy(plane: &ControlPlane, namespace: &str, root_cause: &str) {
    let blocker = eventually(&format!("{root_cause} in {namespace}"), || {
        let blocker = explain(plane, namespace)["blockers"][0].take();
        let found = ["kind", "name", "cause"].map(|key| blocker[key].as_str().unwrap_or_default()).join(" ");
        eprintln!("{namespace}: {found}");
        (found == root_cause).then_some(blocker)
    });
    plane.shell(blocker["remedy"]["command"].as_str().unwrap());
}

fn wait_until_gone(plane: &ControlPlane, namespace: &str) {
    eventually(&format!("{namespace} to go"), || {
        // Any change brings the next pass forward.
        let _gone_already = plane.try_kubectl(&format!("annotate namespace {namespace} poked=yes"), "");
        (!exists(plane, &format!("namespace {namespace}"))).then_some(())
    });
}

#[test]
fn explain_names_the_root_cause_and_its_remedy_releases_the_namespace() {
    let Some(kubernetes) = Kubernetes::find() else { return };
    let plane = kubernetes.start(CONTROLLERS);
    fill(&plane, "pod-finalizer", &[NETWORK_POLICY, &pod("web", "example.com/audit", 0)]);
    fill(&plane, "overdue", &[&pod("web", "", 1)]);
    fill(&plane, "unserved", &[&config_map("held, finalizers: [example.com/gone]")]);
    fill(&plane, "denied", &[&pod("web", "", 0)]);
    fill(&plane, "webhook", &[&config_map("guarded")]);
    fill(&plane, "own", &[&config_map("any")]);
    plane.kubectl(r#"patch namespace own -p {"metadata":{"finalizers":["example.com/project"]}}"#, "");
    deny_pod_deletion(&plane, &["denied"]);
    let webhook = "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: guard}, \
        webhooks: [{name: guard.example.com, sideEffects: None, admissionReviewVersions: [v1], \
        clientConfig: {service: {namespace: default, name: absent}}, \
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: webhook}}, \
        rules: [{apiGroups: [''], apiVersions: [v1], operations: [DELETE], resources: [configmaps]}]}]}";
    plane.kubectl("create -f -", &format!("---\n{webhook}"));
    eventually("the webhook", || plane.try_kubectl("delete configmap guarded --dry-run=server -n webhook", "").err());
    let foreseen = explain(&plane, "webhook");
    assert_eq!(json!([foreseen["stuck"], foreseen["blockers"][0]["name"]]), json!([true, "guard"]));

    let causes = [
        ("pod-finalizer", "Pod web pod-finalizer"),
        ("overdue", "Pod web pod-overdue"),
        ("unserved", "ConfigMap held finalizer-not-served"),
        ("denied", "ValidatingAdmissionPolicyBinding keep-pods policy-denies"),
        ("webhook", "ValidatingWebhookConfiguration guard webhook-down"),
        ("own", "Namespace own namespace-finalizer"),
    ];
    delete_and_wait_for_a_pass(&plane, &causes.map(|(namespace, _)| namespace));
    causes.iter().for_each(|(namespace, root_cause)| follow_remedy(&plane, namespace, root_cause));
    causes.iter().for_each(|(namespace, _)| wait_until_gone(&plane, namespace));

    // This one holds every namespace, so it comes alone.
    let api = "{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.dead.example.com}, spec: {\
        group: dead.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {namespace: default, name: absent}}}";
    plane.kubectl("create -f -", &format!("---\n{api}"));
    fill(&plane, "api", &[&config_map("any")]);
    eventually("discovery to fail", || {
        explain(&plane, "api").to_string().contains("could not be discovered").then_some(())
    });
    assert_eq!(plane.program("teardown api --yes").json()["stage"], "stopped");
    delete_and_wait_for_a_pass(&plane, &["api"]);
    follow_remedy(&plane, "api", "APIService v1.dead.example.com api-service-down");
    wait_until_gone(&plane, "api");
}

#[test]
fn a_snapshot_is_whole_holds_no_secret_and_says_what_it_lacks() {
    let Some(kubernetes) = Kubernetes::find() else { return };
    let plane = kubernetes.start("");
    let many = Vec::from_iter((0..520).map(|index| {
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": format!("c{index}")}}).to_string()
    }));
    plane.kubectl("create namespace shop", "");
    plane.kubectl("create -n shop --validate=false -f -", &many.concat());
    let secret =
        "{apiVersion: v1, kind: Secret, metadata: {name: key, finalizers: [example.com/a]}, stringData: {k: hunter2}}";
    let pod = pod("web", "", 0).replace("image: a", "image: a, env: [{name: PASSWORD, value: hunter2}]");
    plane.kubectl("apply -n shop -f -", &format!("---\n{secret}\n---\n{pod}"));

    let file = tempfile::NamedTempFile::new().unwrap();
    let live = plane.program("explain namespace shop").at_fixed_time().arg("--save").arg(file.path()).json();
    let saved = fs::read_to_string(&file).unwrap();
    assert_eq!(saved.matches(r#""kind":"ConfigMap","metadata""#).count(), 520);
    assert!(saved.contains(r#""name":"key""#) && !saved.contains("hunter2") && !saved.contains("aHVudGVyMg"));
    assert_eq!(
        Program::new("explain namespace shop -f").arg(file.path()).at_fixed_time().through_module().json(),
        live
    );

    plane.kubectl("create clusterrole viewer --verb=get,list --resource=namespaces,configmaps", "");
    plane.kubectl("create clusterrolebinding viewer --clusterrole=viewer --user=viewer", "");
    let partial = eventually("the binding", || {
        let outcome = plane.program_as("viewer", "explain namespace shop").run();
        (outcome.code != 2).then_some(outcome.stdout)
    });
    assert!(partial.contains("unchecked") && partial.contains("pods") && partial.contains("forbidden"), "{partial}");
    assert_eq!(plane.program_as("viewer", "teardown shop --yes").json()["deleted"], json!([]));

    let missing = plane.program("explain namespace absent").run();
    assert_eq!((missing.code, missing.stderr.as_str()), (2, "error: the cluster has no namespace \"absent\"\n"));
}

#[test]
fn teardown_finishes_where_an_operator_inside_hangs_kubectl() {
    let Some(kubernetes) = Kubernetes::find() else { return };
    let plane = kubernetes.start(CONTROLLERS);
    add_databases(&plane);
    plane.kubectl("create clusterrole operator --verb=* --resource=databases.example.com", "");
    for namespace in ["by-kubectl", "by-teardown"] {
        fill(&plane, namespace, &[NETWORK_POLICY, DATABASE, &pod("operator", "", 0), &config_map("settings")]);
        plane.kubectl(
            &format!(
                "create clusterrolebinding {namespace} --clusterrole=operator --serviceaccount={namespace}:operator"
            ),
            "",
        );
    }

    // It reads the Database before its own Pod, so it never acts on a deletion that came after its death.
    let operate = |namespace: &str| {
        let deleted = plane
            .try_kubectl(&format!("get database orders -n {namespace} -ojsonpath={{.metadata.deletionTimestamp}}"), "");
        if deleted.is_ok_and(|time| !time.is_empty()) && exists(&plane, &format!("pod operator -n {namespace}")) {
            plane.kubectl(
                &format!(
                    r#"patch database orders -n {namespace} --type=merge -p {{"metadata":{{"finalizers":null}}}}"#
                ),
                "",
            );
        }
    };
    let done = AtomicBool::new(false);
    let outcome = thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Ordering::Relaxed) {
                ["by-kubectl", "by-teardown"].into_iter().for_each(operate);
                thread::sleep(Duration::from_millis(500));
            }
        });
        let steps = scope.spawn(|| {
            let plan = plane.program("teardown by-teardown").run();
            assert!(plan.code == 0 && plan.stdout.contains("1      Database/orders"), "{plan:?}");
            assert_eq!(plane.get("database orders -n by-teardown")["metadata"].get("deletionTimestamp"), None);
            delete_and_wait_for_a_pass(&plane, &["by-kubectl"]);
            plane.program("teardown by-teardown --yes --wait-timeout 2m").through_module().json()
        });
        let outcome = steps.join();
        done.store(true, Ordering::Relaxed);
        outcome.unwrap()
    });
    let deleted =
        Vec::from_iter(outcome["deleted"].as_array().unwrap().iter().map(|deletion| &deletion["object"]["name"]));
    assert_eq!(
        (&outcome["gone"], json!(deleted)),
        (&json!(true), json!(["orders", "operator", "settings", "deny", "by-teardown"]))
    );
    assert!(!exists(&plane, "namespace by-teardown") && exists(&plane, "clusterrolebinding by-teardown"));
    assert!(exists(&plane, "database orders -n by-kubectl") && !exists(&plane, "pod operator -n by-kubectl"));
    assert_eq!(explain(&plane, "by-kubectl")["blockers"][0]["cause"], "operator-ran-here");
    for refused in ["by-kubectl", "kube-system"] {
        assert_eq!(plane.program(&format!("teardown {refused} --yes")).json()["stage"], "refused");
    }
}

#[test]
fn teardown_keeps_the_network_policy_that_kubectl_loses() {
    let Some(kubernetes) = Kubernetes::find() else { return };
    let plane = kubernetes.start(CONTROLLERS);
    for namespace in ["by-kubectl", "by-teardown"] {
        fill(&plane, namespace, &[NETWORK_POLICY, &pod("web", "", 0)]);
    }
    deny_pod_deletion(&plane, &["by-kubectl", "by-teardown"]);
    delete_and_wait_for_a_pass(&plane, &["by-kubectl"]);
    assert!(exists(&plane, "pod web -n by-kubectl") && !exists(&plane, "networkpolicy deny -n by-kubectl"));

    let stopped = plane.program("teardown by-teardown --yes").run();
    assert!(stopped.code == 1 && stopped.stdout.contains("Pods stay"), "{stopped:?}");
    assert!(exists(&plane, "networkpolicy deny -n by-teardown"));
    assert_eq!(plane.get("namespace by-teardown")["status"]["phase"], "Active");
}

#[test]
fn teardown_sees_a_late_pod_leaves_finalizers_and_can_be_run_again() {
    let Some(kubernetes) = Kubernetes::find() else { return };
    let plane = kubernetes.start(CONTROLLERS);
    fill(&plane, "shop", &[NETWORK_POLICY, &config_map("slow, finalizers: [example.com/slow]")]);
    let release =
        |words: &str| plane.kubectl(&format!(r#"patch {words} -n shop -p {{"metadata":{{"finalizers":null}}}}"#), "");

    let mut running = plane.program("teardown shop --yes").spawn();
    while !running.next_progress().starts_with("Waiting for ConfigMap/slow") {}
    plane.kubectl("create -n shop -f -", &format!("---\n{}", pod("late", "example.com/audit", 0)));
    release("configmap slow");
    while !running.next_progress().starts_with("Waiting for Pod/late") {}
    drop(running);

    let stalled = plane.program("teardown shop --yes --wait-timeout 1s").json();
    let reason = stalled["findings"][0]["message"].as_str().unwrap();
    assert_eq!(reason, r#"nothing is going: the teardown waits for Pod/late, held by "example.com/audit""#);
    assert!(exists(&plane, "networkpolicy deny -n shop") && exists(&plane, "pod late -n shop"));
    release("pod late");
    assert_eq!(plane.program("teardown shop --yes").run().stdout, "The namespace is gone.\n");
}
