//! Planning and explaining a large namespace through wasmtime.

use anyhow::{Result, ensure};
use kubeverdict::{Direction, NamespaceRequest, PlanRequest, Source};
use serde_json::{Value, json};

use crate::measure::{Bench, compare};

const NOW: &str = "2026-01-01T10:10:00Z";

pub(crate) fn run(bench: &Bench) -> Result<()> {
    for (name, direction) in [("apply", Direction::Apply), ("delete", Direction::Delete)] {
        let [small, large] =
            [10_000, 100_000].map(|count| PlanRequest { sources: vec![objects(count, false)], direction });
        let plan = |request| bench.module.plan(request, &Default::default());
        ensure!(plan(&large)?.waves.iter().map(Vec::len).sum::<usize>() == 100_001, "the plan leaves out an object");
        compare(&format!("plan to {name}: 100,000 objects against 10,000"), 12.0, || plan(&large), || plan(&small));
    }
    let [small, large] = [10_000, 100_000].map(|count| NamespaceRequest {
        namespace: "shop".to_owned(),
        snapshot: vec![objects(count, true)],
        now: NOW.to_owned(),
        rules: Vec::new(),
    });
    let explain = |request| bench.module.explain_namespace(request, &Default::default());
    ensure!(explain(&large)?.blockers.len() == 10_000, "each Pod should be a blocker");
    compare("explain: 100,000 objects against 10,000", 12.0, || explain(&large), || explain(&small));
    Ok(())
}

/// A Namespace, and applications of ten objects that refer to each other. In a stuck one, each Pod has a finalizer.
fn objects(count: usize, is_stuck: bool) -> Source {
    let deleted = is_stuck.then_some("2026-01-01T10:00:00Z");
    let namespace = json!({
        "apiVersion": "v1", "kind": "Namespace",
        "metadata": {"name": "shop", "deletionTimestamp": deleted}, "spec": {"finalizers": ["kubernetes"]},
    });
    let objects = (0..count / 10).flat_map(|index| application(&format!("app-{index}"), deleted));
    Source::new(
        "objects",
        String::from_iter([namespace].into_iter().chain(objects).map(|object| format!("{object}\n"))),
    )
}

fn application(name: &str, deleted: Option<&str>) -> [Value; 10] {
    let labels = json!({"app": name});
    let object = |api_version: &str, kind: &str, mut body: Value| {
        (body["apiVersion"], body["kind"]) = (json!(api_version), json!(kind));
        body["metadata"] = json!({"name": name, "namespace": "shop", "labels": labels});
        body
    };
    let pod_spec = json!({
        "serviceAccountName": name,
        "containers": [{"name": "main", "image": "main:1", "envFrom": [{"configMapRef": {"name": name}}]}],
        "volumes": [{"name": "key", "secret": {"secretName": name}}],
    });
    let mut pod = object("v1", "Pod", json!({"spec": pod_spec}));
    pod["metadata"]["deletionTimestamp"] = json!(deleted);
    pod["metadata"]["finalizers"] = json!(["example.com/audit"]);
    let rbac = "rbac.authorization.k8s.io/v1";
    [
        pod,
        object(
            "apps/v1",
            "Deployment",
            json!({"spec": {"template": {"metadata": {"labels": labels}, "spec": pod_spec}}}),
        ),
        object("v1", "ConfigMap", json!({})),
        object("v1", "Secret", json!({})),
        object("v1", "ServiceAccount", json!({})),
        object("v1", "Service", json!({"spec": {"selector": labels}})),
        object("networking.k8s.io/v1", "NetworkPolicy", json!({"spec": {"podSelector": {"matchLabels": labels}}})),
        object(
            rbac,
            "Role",
            json!({"rules": [{"apiGroups": ["example.com"], "resources": ["widgets"], "verbs": ["update"]}]}),
        ),
        object(
            rbac,
            "RoleBinding",
            json!({"roleRef": {"kind": "Role", "name": name}, "subjects": [{"kind": "ServiceAccount", "name": name}]}),
        ),
        object("example.com/v1", "Widget", json!({})),
    ]
}
