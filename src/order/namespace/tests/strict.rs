use super::*;

const STRICT: &str = r#"{"strict": true}"#;
const DELETED: &str = "deletionTimestamp: '2026-01-01T10:00:05Z', deletionGracePeriodSeconds: 0";

fn config() -> String {
    object("v1", "ConfigMap", "name: settings", "")
}

fn held_pod() -> String {
    running_pod(&format!("name: web, finalizers: [example.com/audit], {DELETED}"), 0)
}

fn pass_at(objects: &[&str], seconds: u32, options: &str) -> NamespacePass {
    next_namespace_pass(&request(objects, seconds), &crate::options_from_json(options).unwrap()).unwrap()
}

#[test]
fn each_pass_deletes_one_band() {
    let (deployment, pod, config) =
        (object("apps/v1", "Deployment", "name: app", ""), running_pod("name: web", 0), config());
    let mut objects = vec![NAMESPACE, POLICY, &config, &pod, &deployment];
    for (stage, name) in [("workload-controllers", "app"), ("pods", "web"), ("content", "settings"), ("gone", "deny")] {
        let pass = pass_with(&objects, STRICT);
        assert_eq!((pass.stage.as_str(), deleted(&pass)), (stage, vec![name]));
        assert_eq!(pass.finalizers.is_some(), stage == "gone");
        objects.pop();
    }
}

#[test]
fn a_pod_that_may_run_has_to_be_seen_gone() {
    let pass = pass_with(&[NAMESPACE, &object("v1", "Pod", "name: web", "")], STRICT);
    assert_eq!((pass.held, pass.finalizers, pass.retry_after_ms), (true, None, Some(1000)));
}

#[test]
fn a_finished_pod_holds_the_namespace_but_not_the_next_band() {
    let pass = pass_with(&[NAMESPACE, POLICY, &held_pod().replace("Running", "Failed")], STRICT);
    assert_eq!((deleted(&pass), waits(&pass), pass.held), (vec!["deny"], vec![("web", "finalizers")], true));
}

#[test]
fn the_conditions_count_all_that_remains() {
    let pass = pass_with(&[NAMESPACE, POLICY, &held_pod()], STRICT);
    assert_eq!((waits(&pass), codes(&pass)), (vec![("web", "finalizers"), ("deny", "earlier-band")], vec![]));
    assert_eq!(
        faults(&pass),
        [
            "Some resources are remaining: networkpolicies.networking.k8s.io has 1 resource instances, \
             pods. has 1 resource instances",
            "Some content in the namespace has finalizers remaining: example.com/audit in 1 resource instances"
        ]
    );
}

#[test]
fn pods_that_cannot_be_deleted_or_listed_count_as_running() {
    let denied = r#"{"strict": true, "deleteErrors": {"pods": "denied"}}"#;
    let refused = pass_with(&[NAMESPACE, POLICY, &running_pod("name: web", 0)], denied);
    assert_eq!(deleted(&refused), ["web"]);
    assert!(faults(&refused)[1].contains("pods. has 1"));

    let note = |members: &str| format!("{{apiVersion: kubeverdict/v1, kind: SnapshotInfo, {members}}}");
    for pass in [
        pass_with(&[NAMESPACE, POLICY], denied),
        pass_with(&[NAMESPACE, POLICY], r#"{"strict": true, "discoveryError": "refused"}"#),
        pass_with(&[NAMESPACE, POLICY, &note("unread: {pods: forbidden}")], STRICT),
        pass_with(&[NAMESPACE, POLICY, &note("listed: []")], STRICT),
    ] {
        assert_eq!((pass.stage.as_str(), deleted(&pass)), ("pods", vec![]));
    }
    assert_eq!(pass_with(&[NAMESPACE, &object("batch/v1", "Job", "name: a", "")], denied).finalizers, None);
}

#[test]
fn a_failing_resource_holds_its_own_band_even_with_no_object_at_hand() {
    let stage = |resource: &str| {
        let options = format!(r#"{{"strict": true, "deleteErrors": {{"{resource}": "denied"}}}}"#);
        let pass = pass_with(&[NAMESPACE, POLICY, &config()], &options);
        (pass.stage, pass.delete.len())
    };
    assert_eq!(stage("cronjobs.batch"), ("workload-controllers".to_owned(), 0));
    assert_eq!(stage("secrets"), ("content".to_owned(), 1));
}

#[test]
fn users_place_their_own_kinds() {
    let oven = object("example.com/v1", "Oven", "name: oven", "");
    let mut request = request(&[NAMESPACE, &oven, &running_pod("name: web", 30)], 5);
    request.rules = vec![source("formatVersion: 1\nbands: [{band: workload-controllers, group: example.com}]")];
    let pass = next_namespace_pass(&request, &crate::options_from_json(STRICT).unwrap()).unwrap();
    assert_eq!(deleted(&pass), ["oven"]);
}

#[test]
fn only_a_timeout_moves_past_a_running_pod_and_only_by_one_band() {
    let (objects, options) =
        ([NAMESPACE, POLICY, &config(), &held_pod()], r#"{"strict": true, "bandTimeoutSeconds": 20}"#);
    assert_eq!(deleted(&pass_at(&objects, 59, STRICT)), [""; 0]);
    let (before, after) = (pass_at(&objects, 24, options), pass_at(&objects, 59, options));
    assert_eq!((deleted(&before), before.retry_after_ms), (vec![], Some(1000)));
    assert_eq!((deleted(&after), codes(&after), after.held), (vec!["settings"], vec!["band-timed-out"], true));
}

#[test]
fn a_timeout_does_not_run_before_the_delete() {
    let objects = [NAMESPACE, POLICY, &running_pod("name: web", 30)];
    assert_eq!(deleted(&pass_at(&objects, 59, r#"{"strict": true, "bandTimeoutSeconds": 0}"#)), ["web"]);
}

#[test]
fn a_timeout_needs_the_strict_pass() {
    let options = crate::options_from_json(r#"{"bandTimeoutSeconds": 20}"#).unwrap();
    assert_eq!(next_namespace_pass(&request(&[NAMESPACE], 5), &options).unwrap_err().code, "invalid-options");
}
