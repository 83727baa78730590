mod admission;
mod causes;
mod snapshot;

use super::*;
use crate::object::testing::source;

/// Five seconds after the namespace, and five minutes before `now`.
const DELETED: &str = "deletionTimestamp: '2026-01-01T10:00:05Z', deletionGracePeriodSeconds: 0";
const ACTIVE: &str =
    "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: a}}, spec: {finalizers: [kubernetes]}}";
const MOUNT: &str = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]";

/// A terminating Namespace with these conditions true.
fn terminating(faults: &[(&str, &str)]) -> String {
    let faults =
        faults.iter().map(|(name, message)| serde_json::json!({"type": name, "status": "True", "message": message}));
    let conditions =
        serde_json::Value::from_iter(faults.chain([serde_json::json!({"type": "Other", "status": "False"})]));
    (ACTIVE.replace("name: shop", "name: shop, deletionTimestamp: '2026-01-01T10:00:00Z'"))
        .replace("spec:", &format!("status: {{conditions: {conditions}}}, spec:"))
}

fn quiet() -> String {
    terminating(&[])
}

fn failing(error: &str) -> String {
    terminating(&[(
        "NamespaceDeletionContentFailure",
        &format!("Failed to delete all resource types, 1 remaining: {error}"),
    )])
}

fn object(api_version: &str, kind: &str, metadata: &str, rest: &str) -> String {
    format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{namespace: shop, {metadata}}}, {rest}}}")
}

fn global(api_version: &str, kind: &str, name: &str, rest: &str) -> String {
    format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: {name}}}, {rest}}}")
}

fn config(metadata: &str) -> String {
    object("v1", "ConfigMap", metadata, "")
}

fn pod(metadata: &str, spec: &str) -> String {
    object("v1", "Pod", metadata, &format!("spec: {{nodeName: n1, {spec}}}, status: {{phase: Running}}"))
}

fn pod_until(time: &str, spec: &str) -> String {
    pod(&format!("name: web, deletionTimestamp: '2026-01-01T{time}Z', deletionGracePeriodSeconds: 30"), spec)
}

fn claim() -> String {
    object(
        "v1",
        "PersistentVolumeClaim",
        &format!("name: data, finalizers: [kubernetes.io/pvc-protection], {DELETED}"),
        "",
    )
}

fn node(ready: &str) -> String {
    global("v1", "Node", "n1", &format!("status: {{conditions: [{{type: Ready, status: '{ready}'}}]}}"))
}

/// The note of a snapshot in which all the usual kinds were read.
fn note(members: &str) -> String {
    let listed = [
        ("", "Pod", "pods"),
        ("", "ConfigMap", "configmaps"),
        ("", "Node", "nodes"),
        ("", "Service", "services"),
        ("discovery.k8s.io", "EndpointSlice", "endpointslices"),
        ("apiregistration.k8s.io", "APIService", "apiservices"),
        (ADMISSION, "MutatingWebhookConfiguration", "mutatingwebhookconfigurations"),
        (ADMISSION, "ValidatingWebhookConfiguration", "validatingwebhookconfigurations"),
        (ADMISSION, "ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings"),
    ];
    let listed = listed
        .map(|(group, kind, plural)| format!("{{group: '{group}', version: v1, kind: {kind}, plural: {plural}}}"));
    format!("{{apiVersion: kubeverdict/v1, kind: SnapshotInfo, listed: [{}], {members}}}", listed.join(", "))
}

fn try_at(objects: &[&str], time: &str) -> Result<Explanation, InputError> {
    let (snapshot, now) = (vec![source(objects.join("\n---\n"))], format!("2026-01-01T{time}Z"));
    let request = NamespaceRequest { namespace: "shop".to_owned(), snapshot, now, rules: Vec::new() };
    explain_namespace(&request, &ExplainOptions::default())
}

/// Also checks what holds for every explanation.
fn explain(objects: &[&str]) -> Explanation {
    let explanation = try_at(objects, "10:05:05").unwrap();
    for (place, blocker) in explanation.blockers.iter().enumerate() {
        assert!(blocker.caused_by.iter().all(|&cause| (cause as usize) < place));
        assert!(!blocker.evidence.is_empty() && !blocker.remedy.risk.is_empty());
        assert!(!blocker.remedy.command.as_deref().unwrap_or_default().contains("--raw"));
    }
    explanation
}

/// Each blocker as `NAME CAUSE`, followed by the places of its causes.
fn chain(explanation: &Explanation) -> Vec<String> {
    let line = |blocker: &Blocker| {
        blocker
            .caused_by
            .iter()
            .fold(format!("{} {}", blocker.name, blocker.cause), |line, cause| format!("{line} {cause}"))
    };
    explanation.blockers.iter().map(line).collect()
}

/// The codes of the findings other than `unchecked`.
fn remarks(explanation: &Explanation) -> Vec<&str> {
    explanation.findings.iter().map(|finding| finding.code.as_str()).filter(|&code| code != "unchecked").collect()
}

fn is_unchecked(explanation: &Explanation, what: &str) -> bool {
    explanation.findings.iter().any(|finding| finding.code == "unchecked" && finding.message.contains(what))
}

fn command(explanation: &Explanation, place: usize) -> &str {
    explanation.blockers[place].remedy.command.as_deref().unwrap()
}

fn evidence(explanation: &Explanation, place: usize) -> String {
    explanation.blockers[place].evidence.join(" ")
}
