//! Bundles are written one object a line: `Kind namespace/name`, then any annotations and other fields.

mod annotations;
mod content;
mod like;
mod properties;

use super::*;
use crate::object::testing::source;
use Direction::{Apply, Delete};

/// `Kind namespace/name | annotations; other metadata | other fields`, each the inside of a flow map.
fn manifest(line: &str) -> String {
    let mut parts = line.split('|').map(str::trim);
    let (kind, name) = parts.next().unwrap().split_once(' ').unwrap();
    let (namespace, name) = name.split_once('/').unwrap_or(("", name));
    let version = match kind {
        "Deployment" | "ReplicaSet" => "apps/v1",
        "Job" => "batch/v1",
        "Widget" | "Gadget" => "example.com/v1",
        "Certificate" | "Issuer" => "cert-manager.io/v1",
        "CustomResourceDefinition" => "apiextensions.k8s.io/v1",
        "APIService" => "apiregistration.k8s.io/v1",
        "NetworkPolicy" => "networking.k8s.io/v1",
        "StorageClass" => "storage.k8s.io/v1",
        "PriorityClass" => "scheduling.k8s.io/v1",
        _ if kind.contains("Role") => "rbac.authorization.k8s.io/v1",
        _ if kind.contains("ating") => "admissionregistration.k8s.io/v1",
        _ => "v1",
    };
    let annotations = (parts.next().unwrap_or_default())
        .replace("wave:", "argocd.argoproj.io/sync-wave:")
        .replace("after:", "config.kubernetes.io/depends-on:");
    let (annotations, metadata) = annotations.split_once(';').unwrap_or((&annotations, ""));
    let metadata = format!("name: '{name}', namespace: '{namespace}', annotations: {{{annotations}}}, {metadata}");
    format!(
        "---\n{{apiVersion: {version}, kind: {kind}, metadata: {{{metadata}}}, {}}}\n",
        parts.next().unwrap_or_default()
    )
}

fn bundle(lines: &str) -> String {
    lines.lines().filter(|line| !line.trim().is_empty()).map(manifest).collect()
}

fn plan_text(text: &str, direction: Direction, options: &PlanOptions) -> Plan {
    plan(&PlanRequest { sources: vec![source(text)], direction }, options).unwrap()
}

fn planned(direction: Direction, lines: &str) -> Plan {
    plan_text(&bundle(lines), direction, &PlanOptions::default())
}

/// Names, with `<` between waves.
fn order(plan: &Plan) -> String {
    let names = |wave: &Vec<PlannedObject>| Vec::from_iter(wave.iter().map(|object| object.name.as_str())).join(" ");
    Vec::from_iter(plan.waves.iter().map(names)).join(" < ")
}

/// Codes, with `!` after that of an error.
fn codes(plan: &Plan) -> String {
    let code = |finding: &crate::Finding| {
        format!("{}{}", finding.code, if finding.severity == crate::Severity::Error { "!" } else { "" })
    };
    Vec::from_iter(plan.findings.iter().map(code)).join(" ")
}

#[track_caller]
fn assert_plan(plan: &Plan, expected_order: &str, expected_codes: &str) {
    assert_eq!((order(plan).as_str(), codes(plan).as_str()), (expected_order, expected_codes), "{:#?}", plan.findings);
}

const CRD: &str = "CustomResourceDefinition crd | | spec: {group: example.com, names: {kind: Widget, plural: widgets}}";

/// An operator that is known by its rights.
const OPERATOR: &str = "
    Deployment ops/operator | | spec: {template: {metadata: {labels: {app: op}}, spec: {serviceAccountName: account}}}
    ServiceAccount ops/account
    ClusterRole role | | rules: [{apiGroups: [example.com], resources: [widgets/finalizers], verbs: [update]}]
    ClusterRoleBinding binding | | roleRef: {kind: ClusterRole, name: role}, \
        subjects: [{kind: ServiceAccount, name: account, namespace: ops}]
    Widget shop/widget";

const WEBHOOK: &str = "
    Service ops/service | | spec: {selector: {app: op}}
    MutatingWebhookConfiguration webhook | | webhooks: [{clientConfig: {service: {namespace: ops, name: service}}, \
        rules: [{apiGroups: [example.com], resources: ['*']}]}]";

#[test]
fn an_object_is_named_once_whatever_is_wrong_with_it() {
    let text =
        bundle("Secret a\nSecret default/a | | type: last\nNamespace stray/default") + "---\nkind: Kustomization\n";
    let plan = plan_text(&text, Apply, &PlanOptions { manifests: true, ..Default::default() });
    assert_plan(&plan, "default < a", "not-an-object! duplicate-object");
    assert_eq!(Vec::from_iter(plan.findings.iter().map(|finding| finding.line)), [Some(8), Some(2)]);
    assert_eq!(plan.waves[0][0].namespace, None);
    assert!(plan.manifests[plan.waves[1][0].id as usize].text.as_ref().unwrap().contains("type: last"));

    let generated = "---\n{apiVersion: batch/v1, kind: Job, metadata: {generateName: run-}}\n".repeat(2);
    assert_plan(&plan_text(&generated, Apply, &PlanOptions::default()), "run- run-", "");
}

#[test]
fn manifests_come_back_as_written_and_only_on_request() {
    let written = "# why\napiVersion: v1\nkind: Secret\nmetadata: {name: a}\n";
    let listed = r#"{"apiVersion":"v1","kind":"Secret","metadata":{"name":"b\u0085"}}"#;
    let text = format!("{written}...\n---\nitems: [{listed}]");
    let texts = |manifests| {
        let plan = plan_text(&text, Apply, &PlanOptions { manifests, ..Default::default() });
        Vec::from_iter(plan.manifests.into_iter().map(|manifest| (manifest.line, manifest.text)))
    };
    assert_eq!(texts(true), [(2, Some(written.to_owned())), (7, Some(format!("{listed}\n")))]);
    assert_eq!(texts(false), [(2, None), (7, None)]);
}

#[test]
fn context_is_evidence_and_edges_outrank_ranks() {
    let sources = [source(bundle(&format!("{OPERATOR}\nDeployment ops/other\nConfigMap ops/last")))];
    let snapshot = Snapshot::read(&sources).unwrap();
    let inputs = Vec::from_iter(snapshot.objects().map(|located| {
        let rank = ["Deployment", "Widget", "ServiceAccount", "ConfigMap"]
            .iter()
            .position(|&kind| kind == located.object.kind());
        Input { located, written: None, is_context: rank.is_none(), rank: rank.unwrap_or(0) as i32 }
    }));
    let plan = plan_everything_deleted(&inputs);
    assert_plan(&plan, "other < widget < operator < account < last", "");
    assert_eq!((plan.manifests.len(), plan.skipped.len()), (5, 0));
}
