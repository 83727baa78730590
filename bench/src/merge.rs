//! Merging a large fleet's Deployment reports through wasmtime.

use anyhow::{Result, ensure};
use kubeverdict::{MergeOptions, MergeRequest, Source};
use serde_json::{Value, json};

use crate::measure::{Bench, compare, print_row};

const NOW: &str = "2026-01-01T10:00:00Z";

pub(crate) fn run(bench: &Bench) -> Result<()> {
    let (small, large, options) = (request(1000, 1), request(10_000, 1), MergeOptions::default());
    // 7919 is prime, so this too visits every cluster.
    let shuffled = request(10_000, 7919);
    let merged = bench.module.merge(&large, &options)?;
    let federated: Value = serde_json::from_str(&merged.federated)?;
    let listed = |cluster: usize| {
        federated["clusters"].as_array().into_iter().flatten().any(|entry| entry["name"] == name(cluster))
    };
    ensure!((0..10_000).filter(|&cluster| fails(cluster)).all(listed), "the status leaves out a failing cluster");

    let merge = |request| bench.module.merge(request, &options);
    let text = large.reports.as_ref().map_or("", |reports| &reports.text);
    compare("merge: 10,000 reports against 1,000", 12.0, || merge(&large), || merge(&small));
    compare(
        "merge: 10,000 reports against serde_json parsing them natively",
        3.0,
        || merge(&large),
        || serde_json::from_str::<Value>(text),
    );
    compare(
        "merge: the same, with the reports in no order",
        3.0,
        || merge(&shuffled),
        || serde_json::from_str::<Value>(text),
    );
    let mebibytes = bench.memory_needed(|module| module.merge(&large, &options))?;
    print_row("merge: the module's memory for 10,000 reports", &format!("{mebibytes} MiB"), 128.0, mebibytes as f64);
    let bytes = merged.federated.len();
    print_row(
        "merge: the status, naming every failing cluster",
        &format!("{bytes} bytes"),
        f64::from(1 << 20),
        bytes as f64,
    );
    Ok(())
}

/// With a `stride` of 1 the reports are sorted by name, as Karmada stores them.
fn request(clusters: usize, stride: usize) -> MergeRequest {
    let template = json!({
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": "web", "generation": 7},
        "spec": {"replicas": 3},
    });
    MergeRequest {
        template: Source::new("template", template.to_string()),
        reports: Some(Source::new(
            "reports",
            Value::from_iter((0..clusters).map(|index| report(index * stride % clusters))).to_string(),
        )),
        now: NOW.to_owned(),
        ..MergeRequest::default()
    }
}

fn name(cluster: usize) -> String {
    format!("cluster-{cluster:05}")
}

fn fails(cluster: usize) -> bool {
    cluster % 100 == 37
}

fn report(cluster: usize) -> Value {
    let condition = |kind: &str, reason: &str, message: &str| {
        let status = if fails(cluster) { "False" } else { "True" };
        json!({"type": kind, "status": status, "reason": reason, "message": message, "lastUpdateTime": NOW, "lastTransitionTime": NOW})
    };
    let (ready, conditions) = if fails(cluster) {
        let available =
            condition("Available", "MinimumReplicasUnavailable", "Deployment does not have minimum availability.");
        (
            0,
            [
                available,
                condition(
                    "Progressing",
                    "ProgressDeadlineExceeded",
                    "ReplicaSet \"web-6d4f8b7c9\" has timed out progressing.",
                ),
            ],
        )
    } else {
        let available = condition("Available", "MinimumReplicasAvailable", "Deployment has minimum availability.");
        (
            3,
            [
                available,
                condition(
                    "Progressing",
                    "NewReplicaSetAvailable",
                    "ReplicaSet \"web-6d4f8b7c9\" has successfully progressed.",
                ),
            ],
        )
    };
    let status = json!({
        "observedGeneration": 7, "replicas": 3, "updatedReplicas": 3, "readyReplicas": ready, "availableReplicas": ready,
        "conditions": conditions,
    });
    json!({"clusterName": name(cluster), "applied": true, "status": status})
}
