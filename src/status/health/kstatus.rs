//! Whether the controller has finished, exactly as the kstatus library of cli-utils decides it.

use super::Kstatus::{self, Current, Failed, InProgress, Terminating, Unknown};
use super::{Subject, malformed};
use crate::object::Timestamp;

/// How long a Pod may be unschedulable before that counts as a failure.
const SCHEDULING_SECONDS: i64 = 15;

pub(super) fn judge(subject: Subject<'_>, now: Timestamp) -> Kstatus {
    if subject.object.is_being_deleted() {
        return Terminating;
    }
    let observed = subject.status.get("observedGeneration");
    if subject.generation.is_some() && observed.exists() && observed.int() != subject.generation {
        return if observed.int().is_some() { InProgress } else { Unknown };
    }
    if malformed::outline(subject.status).or_else(|| malformed::condition_fields(subject.status)).is_some() {
        return Unknown;
    }
    let standard = scan(subject, |name, status, _| match (name, status) {
        ("Reconciling", "True") => Some(InProgress),
        ("Stalled", "True") => Some(Failed),
        _ => None,
    });
    standard.unwrap_or_else(|| by_kind(subject, now))
}

fn by_kind(subject: Subject<'_>, now: Timestamp) -> Kstatus {
    let spec = subject.spec();
    match (subject.object.group(), subject.object.kind()) {
        ("apps" | "extensions", "Deployment") => deployment(subject),
        ("apps", "StatefulSet") => stateful_set(subject),
        ("apps" | "extensions", "DaemonSet") => daemon_set(subject),
        ("apps" | "extensions", "ReplicaSet") => replica_set(subject),
        ("", "Pod") => pod(subject, now),
        ("batch", "Job") => job(subject),
        ("apiextensions.k8s.io", "CustomResourceDefinition") => definition(subject),
        ("", "Service") => {
            done_if(spec.get("type").text() != "LoadBalancer" || !spec.get("clusterIP").text().is_empty())
        }
        ("", "PersistentVolumeClaim") => done_if(subject.phase() == "Bound"),
        ("", "ConfigMap" | "Secret") | ("batch", "CronJob") | ("policy", "PodDisruptionBudget") => Current,
        _ => {
            let ready = scan(subject, |name, status, _| match (name, status) {
                ("Ready", "True") => Some(Current),
                ("Ready", "False" | "Unknown") => Some(InProgress),
                _ => None,
            });
            ready.unwrap_or(Current)
        }
    }
}

fn deployment(subject: Subject<'_>) -> Kstatus {
    let progress = || subject.conditions().filter(|condition| condition.name == "Progressing");
    if progress().any(|condition| condition.reason == "ProgressDeadlineExceeded") {
        return Failed;
    }
    let deadline = subject.spec().get("progressDeadlineSeconds").int();
    let has_deadline = deadline.is_some_and(|seconds| seconds != i64::from(i32::MAX));
    done_if(
        has_replicas(subject, &["updatedReplicas", "readyReplicas"])
            && subject.count("availableReplicas") >= subject.count("updatedReplicas")
            && (!has_deadline || progress().any(|it| it.is_true() && it.reason == "NewReplicaSetAvailable"))
            && subject.holding("Available").is_some(),
    )
}

fn stateful_set(subject: Subject<'_>) -> Kstatus {
    let strategy = subject.spec().get("updateStrategy");
    if strategy.get("type").text() == "OnDelete" {
        return Current;
    }
    let is_updated = match strategy.at("rollingUpdate.partition").int() {
        Some(partition) => subject.count("updatedReplicas") >= wanted(subject).saturating_sub(partition),
        None => {
            subject.count("currentReplicas") >= wanted(subject)
                && subject.status.get("currentRevision").text() == subject.status.get("updateRevision").text()
        }
    };
    done_if(has_replicas(subject, &["readyReplicas"]) && is_updated)
}

fn daemon_set(subject: Subject<'_>) -> Kstatus {
    let counters = ["currentNumberScheduled", "updatedNumberScheduled", "numberAvailable", "numberReady"];
    let desired = subject.status.get("desiredNumberScheduled").int();
    done_if(
        subject.generation.is_some()
            && subject.status.get("observedGeneration").exists()
            && desired.is_some_and(|desired| counters.iter().all(|key| subject.count(key) >= desired)),
    )
}

fn replica_set(subject: Subject<'_>) -> Kstatus {
    let counters = ["fullyLabeledReplicas", "availableReplicas", "readyReplicas"];
    done_if(
        subject.holding("ReplicaFailure").is_none()
            && counters.iter().all(|key| subject.count(key) >= wanted(subject))
            && subject.count("replicas") <= wanted(subject),
    )
}

fn pod(subject: Subject<'_>, now: Timestamp) -> Kstatus {
    let is_crash_looping = || {
        subject.status.get("containerStatuses").items().any(|container| {
            container.get("name").exists() && container.at("state.waiting.reason").text() == "CrashLoopBackOff"
        })
    };
    let is_unschedulable = || {
        let created = subject.object.metadata().get("creationTimestamp").timestamp();
        let unscheduled = subject.conditions().find(|it| it.name == "PodScheduled" && it.is_false());
        unscheduled.is_some_and(|condition| condition.reason == "Unschedulable")
            && created.is_none_or(|created| now.seconds_since(created) >= SCHEDULING_SECONDS)
    };
    match subject.phase() {
        "Succeeded" | "Failed" => Current,
        "Running" if subject.holding("Ready").is_some() => Current,
        "Running" if is_crash_looping() => Failed,
        "Pending" if is_unschedulable() => Failed,
        "Running" | "Pending" | "" => InProgress,
        _ => Unknown,
    }
}

fn job(subject: Subject<'_>) -> Kstatus {
    let outcome = scan(subject, |name, status, _| match (name, status) {
        ("Complete", "True") => Some(Current),
        ("Failed", "True") => Some(Failed),
        ("Suspended", "True") if subject.spec().get("suspend").bool() == Some(true) => Some(Current),
        _ => None,
    });
    outcome.unwrap_or(done_if(!subject.status.get("startTime").text().is_empty()))
}

fn definition(subject: Subject<'_>) -> Kstatus {
    let outcome = scan(subject, |name, status, reason| match (name, status) {
        ("NamesAccepted", "False") => Some(Failed),
        ("Established", "False") if reason != "Installing" => Some(Failed),
        ("Established", "True") => Some(Current),
        _ => None,
    });
    outcome.unwrap_or(InProgress)
}

/// The first word that `decide` gives for a condition's type, status and reason.
fn scan(subject: Subject<'_>, decide: impl Fn(&str, &str, &str) -> Option<Kstatus>) -> Option<Kstatus> {
    subject
        .conditions()
        .find_map(|condition| decide(condition.name, condition.node.get("status").text(), condition.reason))
}

fn wanted(subject: Subject<'_>) -> i64 {
    subject.spec().get("replicas").int().unwrap_or(1)
}

/// Whether there are just as many replicas as wanted, and these counters have reached that number.
fn has_replicas(subject: Subject<'_>, counters: &[&str]) -> bool {
    subject.count("replicas") == wanted(subject) && counters.iter().all(|key| subject.count(key) >= wanted(subject))
}

fn done_if(is_done: bool) -> Kstatus {
    if is_done { Current } else { InProgress }
}
