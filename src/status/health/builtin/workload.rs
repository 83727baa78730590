//! Kinds that keep a number of Pods running, and those that watch over them.

use super::awaiting;
use crate::object::{Tree, documents};
use crate::status::health::Health::{Degraded, Healthy, Progressing, Suspended, Unknown};
use crate::status::health::Subject;
use crate::status::health::condition::Condition;
use crate::status::health::reading::{Reading, shown};
use crate::status::health::staleness::Lag;

/// Where autoscaling/v1, which has no field for them, keeps its conditions.
const CONDITIONS_ANNOTATION: &str = "autoscaling.alpha.kubernetes.io/conditions";

pub(super) fn deployment(subject: Subject<'_>) -> Reading {
    if subject.spec().get("paused").bool() == Some(true) {
        return Reading::new(Suspended, "Paused", "the rollout is paused: spec.paused is true");
    }
    let [replicas, updated, available] =
        ["replicas", "updatedReplicas", "availableReplicas"].map(|key| subject.count(key));
    let overdue = subject.condition("Progressing").filter(|condition| condition.reason == "ProgressDeadlineExceeded");
    let unfinished = || {
        let reading = Reading::shortfall(updated, wanted(subject), "LessUpdated", "replicas are updated")
            .or_else(|| {
                let reason = || {
                    format!("{} of {replicas} replicas are old and have yet to stop", replicas.saturating_sub(updated))
                };
                (replicas > updated).then(|| Reading::new(Progressing, "ExtraPods", reason()))
            })
            .or_else(|| Reading::shortfall(available, updated, "LessAvailable", "updated replicas are available"))?;
        Some(reading.saying(subject.holding("ReplicaFailure").map_or("", Condition::message)))
    };
    unobserved(subject)
        .or_else(|| {
            let reason =
                || format!("the rollout missed its deadline, with {updated} updated and {available} available");
            overdue.map(|condition| Reading::new(Degraded, condition.reason, reason()).saying(condition.message()))
        })
        .or_else(unfinished)
        .unwrap_or_else(|| all(available, replicas, "replicas are available"))
}

pub(super) fn stateful_set(subject: Subject<'_>) -> Reading {
    let (strategy, ready) = (subject.spec().get("updateStrategy"), subject.count("readyReplicas"));
    let [current, update] = ["currentRevision", "updateRevision"].map(|key| subject.status.get(key).text());
    let rollout = || match strategy.get("type").text() {
        "RollingUpdate" if strategy.get("rollingUpdate").is_set() => {
            let due = wanted(subject).saturating_sub(strategy.at("rollingUpdate.partition").int()?);
            Reading::shortfall(
                subject.count("updatedReplicas"),
                due,
                "LessUpdated",
                "replicas due for update are updated",
            )
        }
        "OnDelete" => None,
        _ => (current != update).then(|| {
            let reason = format!("replicas are moving from revision {} to {}", shown(current), shown(update));
            Reading::new(Progressing, "RevisionMismatch", reason)
        }),
    };
    unobserved(subject)
        .or_else(|| (subject.count("observedGeneration") == 0).then(never_observed))
        .or_else(|| Reading::shortfall(ready, wanted(subject), "LessReady", "replicas are ready"))
        .or_else(rollout)
        .unwrap_or_else(|| all(ready, subject.count("replicas"), "replicas are ready"))
}

pub(super) fn daemon_set(subject: Subject<'_>) -> Reading {
    let [desired, updated, available] =
        ["desiredNumberScheduled", "updatedNumberScheduled", "numberAvailable"].map(|key| subject.count(key));
    let rollout = || {
        Reading::shortfall(updated, desired, "LessUpdated", "Pods are updated")
            .or_else(|| Reading::shortfall(available, desired, "LessAvailable", "Pods are available"))
    };
    unobserved(subject)
        .or_else(|| (subject.spec().at("updateStrategy.type").text() != "OnDelete").then(rollout)?)
        .unwrap_or_else(|| all(available, desired, "Pods are available"))
}

pub(super) fn replica_set(subject: Subject<'_>) -> Reading {
    let available = subject.count("availableReplicas");
    let failure = subject.condition("ReplicaFailure").filter(|condition| condition.is_true());
    unobserved(subject)
        .or_else(|| failure.map(|condition| condition.means(Degraded)))
        .or_else(|| Reading::shortfall(available, wanted(subject), "LessAvailable", "replicas are available"))
        .unwrap_or_else(|| all(available, subject.count("replicas"), "replicas are available"))
}

pub(super) fn autoscaler(subject: Subject<'_>) -> Reading {
    let annotation =
        subject.object.annotation(CONDITIONS_ANNOTATION).str().filter(|_| subject.object.version() == "v1");
    let annotated: Option<Tree> = annotation
        .map(|text| documents(text).next().and_then(Result::ok).map(|document| document.tree).unwrap_or_default());
    let list = annotated.as_ref().map_or(subject.status.get("conditions"), Tree::root);
    if annotated.is_some() && !(list.is_list() && list.items().all(|item| item.is_map())) {
        let reason = format!("the annotation {CONDITIONS_ANNOTATION} must hold a JSON list of conditions");
        return Reading::new(Unknown, "MalformedStatus", reason);
    }
    let conditions = || list.items().map(|node| Condition::new(node, subject.generation));
    let is_able = |it: &Condition<'_>| matches!(it.name, "AbleToScale" | "ScalingLimited") && it.is_true();
    (conditions().find(|&condition| stops_scaling(condition)).map(|condition| condition.means(Degraded)))
        .or_else(|| conditions().find(is_able).map(|condition| condition.means(Healthy)))
        .or_else(|| conditions().find(|it| it.name == "AbleToScale").map(|condition| condition.means(Progressing)))
        .unwrap_or_else(|| awaiting("AbleToScale"))
}

fn stops_scaling(condition: Condition<'_>) -> bool {
    matches!(
        (condition.name, condition.reason),
        ("AbleToScale", "FailedGetScale" | "FailedUpdateScale")
            | (
                "ScalingActive",
                "FailedGetResourceMetric"
                    | "FailedGetContainerResourceMetric"
                    | "FailedGetObjectMetric"
                    | "FailedGetPodsMetric"
                    | "FailedGetExternalMetric"
                    | "FailedComputeMetricsReplicas"
                    | "InvalidSelector"
            )
    )
}

pub(super) fn disruption_budget(subject: Subject<'_>) -> Reading {
    // A budget that allows no disruption is doing its job.
    match subject.conditions().find(|condition| condition.is_false() && condition.reason != "InsufficientPods") {
        Some(failure) => failure.means(Degraded),
        None if subject.conditions().next().is_none() => awaiting("DisruptionAllowed"),
        None => {
            let [healthy, desired] = ["currentHealthy", "desiredHealthy"].map(|key| subject.count(key));
            Reading::new(Healthy, "Enforced", format!("healthy Pods number {healthy}, and the budget needs {desired}"))
        }
    }
}

/// These controllers always say what they observed, so silence means that they have observed nothing.
fn unobserved(subject: Subject<'_>) -> Option<Reading> {
    if subject.status.is_empty() {
        return Some(Reading::no_status());
    }
    match subject.status.get("observedGeneration").int() {
        Some(observed) => Lag::between(observed, subject.generation).map(|lag| lag.reading("the status")),
        None => Lag::between(0, subject.generation).map(|_| never_observed()),
    }
}

fn never_observed() -> Reading {
    Reading::new(Progressing, "LatestGenerationNotObserved", "the controller has not observed any generation yet")
}

/// Without `spec.replicas`, as when an autoscaler owns the number, nothing can fall short of it.
fn wanted(subject: Subject<'_>) -> i64 {
    subject.spec().get("replicas").int().unwrap_or(0)
}

fn all(found: i64, total: i64, what: &str) -> Reading {
    Reading::new(Healthy, "Available", format!("{found} of {} {what}", total.max(found)))
}
