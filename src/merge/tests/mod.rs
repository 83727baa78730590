mod fleet;
mod propagation;
mod properties;
mod size;

use serde_json::{Value as Json, json};

use super::*;
use crate::Member;
use crate::object::testing::source;

const BEFORE: &str = "2026-01-01T10:00:00Z";
const NOW: &str = "2026-01-01T10:05:00Z";

fn federated_object(generation: i64, status: &Json) -> Json {
    json!({
        "apiVersion": "types.kubefed.io/v1beta1",
        "kind": "FederatedDeployment",
        "metadata": {"name": "web", "generation": generation},
        "status": status,
    })
}

fn request(template: &Json, reports: &Json, now: &str) -> MergeRequest {
    MergeRequest {
        template: source(template.to_string()),
        reports: Some(source(reports.to_string())),
        now: now.to_owned(),
        ..MergeRequest::default()
    }
}

fn run(request: &MergeRequest, options: &Json) -> Json {
    json!(merge(request, &serde_json::from_value(options.clone()).unwrap()).unwrap())
}

fn first(reports: Json, options: Json) -> Json {
    run(&request(&federated_object(1, &Json::Null), &reports, BEFORE), &options)
}

/// The pass after `earlier`, five minutes on.
fn next(earlier: &Json, generation: i64, reports: Json, options: Json) -> Json {
    run(&request(&federated_object(generation, &earlier["federated"]), &reports, NOW), &options)
}

/// Whether a write is needed, and whether `lastUpdateTime` and `lastTransitionTime` moved.
fn effects(merged: &Json) -> (bool, bool, bool) {
    let condition = &merged["federated"]["conditions"][0];
    (merged["write"] == true, condition["lastUpdateTime"] == NOW, condition["lastTransitionTime"] == NOW)
}

fn ready(cluster: &str, replicas: impl Into<Json>) -> Json {
    json!({"clusterName": cluster, "status": {"readyReplicas": replicas.into()}})
}

fn outcome(cluster: &str, outcome: &str) -> Json {
    json!({"clusterName": cluster, "outcome": outcome})
}

/// A Deployment of three replicas, of which this many are up.
fn up(cluster: &str, available: i64) -> Json {
    let status = json!({
        "observedGeneration": 1, "replicas": 3, "updatedReplicas": 3, "readyReplicas": available, "availableReplicas": available,
    });
    json!({"clusterName": cluster, "status": status})
}

fn stalled(cluster: &str) -> Json {
    let mut report = up(cluster, 0);
    report["status"]["conditions"] =
        json!([{"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}]);
    report
}

fn deployment(replicas: i64, status: &Json) -> Json {
    json!({
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": "web", "generation": 1},
        "spec": {"replicas": replicas},
        "status": status,
    })
}
