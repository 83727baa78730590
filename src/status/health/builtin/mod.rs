//! The kinds that Kubernetes itself defines.

mod batch;
mod cluster;
mod pod;
mod workload;

use super::reading::{Reading, message_in, shown};
use super::{Health, Subject, malformed};

const COUNTERS: &[&str] = &[
    "observedGeneration",
    "replicas",
    "updatedReplicas",
    "readyReplicas",
    "availableReplicas",
    "unavailableReplicas",
    "currentReplicas",
    "desiredReplicas",
    "fullyLabeledReplicas",
    "desiredNumberScheduled",
    "currentNumberScheduled",
    "updatedNumberScheduled",
    "numberAvailable",
    "numberUnavailable",
    "numberReady",
    "active",
    "succeeded",
    "failed",
    "currentHealthy",
    "desiredHealthy",
    "disruptionsAllowed",
    "expectedPods",
];

type Judge = fn(Subject<'_>) -> Reading;

const V1: &[&str] = &["v1"];
const ANY_VERSION: &[&str] = &[];

/// None for a kind that is not built in.
pub(super) fn judge(subject: Subject<'_>) -> Option<Reading> {
    let Subject { object, status, .. } = subject;
    let (judge, versions) = find(object.group(), object.kind())?;
    if !versions.is_empty() && !versions.contains(&object.version()) {
        let (version, kind) = (shown(object.version()), object.kind());
        let reason =
            format!("{version} is not a version of {kind} that Kubernetes serves: use {}", versions.join(" or "));
        return Some(Reading::new(Health::Unknown, "UnsupportedVersion", reason));
    }
    // A CronJob has no counters: its `active` is a list.
    let counters = if object.kind() == "CronJob" { &[] } else { COUNTERS };
    let fault = malformed::counters(status, "status", counters)
        .or_else(|| malformed::condition_fields(status))
        .or_else(|| malformed::counters(subject.spec(), "spec", &["replicas"]));
    Some(fault.unwrap_or_else(|| judge(subject)))
}

fn find(group: &str, kind: &str) -> Option<(Judge, &'static [&'static str])> {
    Some(match (group, kind) {
        ("apps", "Deployment") => (workload::deployment, V1),
        ("apps", "StatefulSet") => (workload::stateful_set, V1),
        ("apps", "DaemonSet") => (workload::daemon_set, V1),
        ("apps", "ReplicaSet") | ("", "ReplicationController") => (workload::replica_set, V1),
        ("autoscaling", "HorizontalPodAutoscaler") => (workload::autoscaler, &["v1", "v2"]),
        ("policy", "PodDisruptionBudget") => (workload::disruption_budget, ANY_VERSION),
        ("", "Pod") => (pod::judge, V1),
        ("batch", "Job") => (batch::job, V1),
        ("batch", "CronJob") => (batch::cron_job, ANY_VERSION),
        ("", "Service") => (cluster::service, V1),
        ("networking.k8s.io" | "extensions", "Ingress") => (cluster::load_balancer, ANY_VERSION),
        ("", "PersistentVolumeClaim") => (cluster::claim, V1),
        ("", "PersistentVolume") => (cluster::volume, V1),
        ("", "Namespace") => (cluster::namespace, V1),
        ("", "Node") => (cluster::node, V1),
        ("apiregistration.k8s.io", "APIService") => (cluster::api_service, &["v1", "v1beta1"]),
        ("apiextensions.k8s.io", "CustomResourceDefinition") => (cluster::definition, ANY_VERSION),
        ("certificates.k8s.io", "CertificateSigningRequest") => (cluster::signing_request, ANY_VERSION),
        ("storage.k8s.io", "VolumeAttachment") => (cluster::attachment, ANY_VERSION),
        _ if is_inert(group, kind) => (inert, ANY_VERSION),
        _ => return None,
    })
}

/// Kinds that do their job by existing.
fn is_inert(group: &str, kind: &str) -> bool {
    match group {
        "" => matches!(
            kind,
            "ConfigMap"
                | "Secret"
                | "ServiceAccount"
                | "Endpoints"
                | "Event"
                | "LimitRange"
                | "ResourceQuota"
                | "PodTemplate"
        ),
        "apps" => kind == "ControllerRevision",
        "certificates.k8s.io" => kind == "ClusterTrustBundle",
        "networking.k8s.io" => matches!(kind, "NetworkPolicy" | "IngressClass" | "IPAddress"),
        "policy" => kind == "PodSecurityPolicy",
        "resource.k8s.io" => matches!(kind, "DeviceClass" | "ResourceClaimTemplate" | "ResourceSlice"),
        _ => matches!(
            group.strip_suffix(".k8s.io"),
            Some(
                "admissionregistration"
                    | "coordination"
                    | "discovery"
                    | "events"
                    | "flowcontrol.apiserver"
                    | "node"
                    | "rbac.authorization"
                    | "scheduling"
                    | "storage"
            )
        ),
    }
}

fn inert(subject: Subject<'_>) -> Reading {
    Reading::new(Health::Healthy, "Exists", format!("this {} only has to exist", shown(subject.object.kind())))
}

/// Looks the phase up. One that is not listed is Unknown.
fn by_phase(subject: Subject<'_>, phases: &[(&str, Health)]) -> Reading {
    let phase = subject.phase();
    match phases.iter().find(|(known, _)| *known == phase) {
        Some(&(_, health)) => Reading::new(health, phase, format!("the phase is {phase}")),
        None if phase.is_empty() => Reading::new(Health::Unknown, "NoPhase", "the status has no phase"),
        None => Reading::new(Health::Unknown, "UnknownPhase", format!("the phase is {}", shown(phase))),
    }
    .saying(message_in(subject.status))
}

fn awaiting(condition: &str) -> Reading {
    Reading::new(Health::Progressing, format!("Not{condition}"), format!("there is no {condition} condition yet"))
}
