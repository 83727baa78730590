//! The defaults that no schema states, as far as a rule or an update can tell that they are there.

use super::Edit;
use crate::object::Value::{self, Bool, Int, Map, Str};

/// `name` is that of the Go type.
pub(super) fn apply(name: &str, edit: &mut Edit<'_>) {
    default_pods(name, edit);
    default_workloads(name, edit);
    default_others(name, edit);
}

fn default_pods(name: &str, edit: &mut Edit<'_>) {
    match name {
        "Pod" => default_pod(&mut edit.child("spec")),
        "PodSpec" => {
            edit.if_zero("dnsPolicy", Str("ClusterFirst"));
            edit.if_zero("restartPolicy", Str("Always"));
            edit.if_zero("schedulerName", Str("default-scheduler"));
            edit.if_absent("terminationGracePeriodSeconds", Int(30));
            // Without the gate for restart rules, the only policy of a container's own is a sidecar's.
            for (list, kept) in [("containers", None), ("initContainers", Some("Always"))] {
                edit.each(list, |container| {
                    let policy = container.get("restartPolicy");
                    if policy.is_str() && policy.str() != kept {
                        container.remove("restartPolicy");
                    }
                });
            }
            if edit.get("serviceAccount").is_given() {
                let alias = edit.get("serviceAccount").text().to_owned();
                edit.if_zero("serviceAccountName", Str(&alias));
                edit.remove("serviceAccount");
            }
        }
        "Container" | "EphemeralContainer" => {
            let policy = pull_policy(edit.get("image").text());
            edit.if_zero("imagePullPolicy", Str(policy));
            edit.if_zero("terminationMessagePath", Str("/dev/termination-log"));
            edit.if_zero("terminationMessagePolicy", Str("File"));
        }
        "Probe" => {
            let defaults =
                [("timeoutSeconds", 1), ("periodSeconds", 10), ("successThreshold", 1), ("failureThreshold", 3)];
            defaults.into_iter().for_each(|(key, value)| edit.if_zero(key, Int(value)));
        }
        "HTTPGetAction" => {
            edit.if_zero("path", Str("/"));
            edit.if_zero("scheme", Str("HTTP"));
            edit.if_absent("port", Int(0));
        }
        "TCPSocketAction" => edit.if_absent("port", Int(0)),
        "ObjectFieldSelector" => edit.if_zero("apiVersion", Str("v1")),
        "Volume" if edit.tree.node(edit.id).members().all(|member| member.key() == "name") => {
            edit.if_absent("emptyDir", Map);
        }
        "SecretVolumeSource" | "ConfigMapVolumeSource" | "DownwardAPIVolumeSource" | "ProjectedVolumeSource" => {
            edit.if_absent("defaultMode", Int(0o644));
        }
        "ServiceAccountTokenProjection" => edit.if_absent("expirationSeconds", Int(3600)),
        _ => {}
    }
}

/// What a Pod gets and a template does not.
fn default_pod(spec: &mut Edit<'_>) {
    spec.if_absent("enableServiceLinks", Bool(true));
    let is_on_host = spec.get("hostNetwork").is_given();
    for list in ["containers", "initContainers"] {
        spec.each(list, |container| {
            let limits = container.get("resources.limits").id();
            container.child("resources").inherit("requests", limits);
            container.each("ports", |port| {
                if let Some(number) = port.get("containerPort").int().filter(|_| is_on_host) {
                    port.if_zero("hostPort", Int(number));
                }
            });
        });
    }
}

fn pull_policy(image: &str) -> &'static str {
    let (name, digest) = image.split_once('@').unwrap_or((image, ""));
    match name.rsplit('/').next().and_then(|last| last.split_once(':')) {
        Some((_, "latest")) => "Always",
        None if digest.is_empty() && !image.is_empty() => "Always",
        _ => "IfNotPresent",
    }
}

fn default_workloads(name: &str, edit: &mut Edit<'_>) {
    if matches!(name, "Job" | "ReplicationController") && edit.get("metadata.labels").is_empty() {
        let labels = edit.get("spec.template.metadata.labels").id();
        edit.child("metadata").inherit("labels", labels);
    }
    match name {
        "DeploymentSpec" => edit.if_absent("progressDeadlineSeconds", Int(600)),
        "DeploymentStrategy" => default_rollout(edit, Str("25%"), Str("25%")),
        "DaemonSetUpdateStrategy" => default_rollout(edit, Int(1), Int(0)),
        "StatefulSetSpec" => edit.if_zero("podManagementPolicy", Str("OrderedReady")),
        "StatefulSetUpdateStrategy" => edit.if_zero("type", Str("RollingUpdate")),
        "ReplicationControllerSpec" if edit.get("selector").is_empty() => {
            edit.inherit("selector", edit.get("template.metadata.labels").id());
        }
        "Job" => {
            let spec = &mut edit.child("spec");
            if !spec.get("parallelism").is_set() {
                spec.if_absent("completions", Int(1));
            }
            spec.if_absent("parallelism", Int(1));
            spec.if_absent("completionMode", Str("NonIndexed"));
        }
        "PodFailurePolicyOnPodConditionsPattern" => edit.if_zero("status", Str("True")),
        _ => {}
    }
}

fn default_rollout(strategy: &mut Edit<'_>, unavailable: Value<'_>, surge: Value<'_>) {
    strategy.if_zero("type", Str("RollingUpdate"));
    if strategy.get("type").text() == "RollingUpdate" {
        let mut rollout = strategy.child("rollingUpdate");
        rollout.if_absent("maxUnavailable", unavailable);
        rollout.if_absent("maxSurge", surge);
    }
}

fn default_others(name: &str, edit: &mut Edit<'_>) {
    match name {
        "PersistentVolumeClaimSpec" | "PersistentVolumeSpec" => edit.if_absent("volumeMode", Str("Filesystem")),
        "PersistentVolumeClaim" => default_data_source(&mut edit.child("spec")),
        // The server names it with a new UUID.
        "LimitRange" if !edit.get("metadata.generateName").is_given() => {
            edit.child("metadata").if_zero("name", Str("generated"))
        }
        // The server sets this label to the name.
        "Namespace" => edit.child("metadata").child("labels").remove("kubernetes.io/metadata.name"),
        "StorageClass" => {
            edit.if_absent("reclaimPolicy", Str("Delete"));
            edit.if_absent("volumeBindingMode", Str("Immediate"));
        }
        "CSIDriverSpec" => {
            edit.if_absent("attachRequired", Bool(true));
            edit.if_absent("fsGroupPolicy", Str("ReadWriteOnceWithFSType"));
            if edit.get("volumeLifecycleModes").is_empty() {
                let modes = edit.tree.insert(edit.id, "volumeLifecycleModes", Value::List);
                edit.tree.push(modes, Str("Persistent"));
            }
        }
        "Secret" => edit.if_zero("type", Str("Opaque")),
        "ServiceSpec" => edit.if_zero("type", Str("ClusterIP")),
        "ServicePort" => {
            if let Some(port) = edit.get("port").int().filter(|_| !edit.get("targetPort").is_given()) {
                edit.tree.insert(edit.id, "targetPort", Int(port));
            }
        }
        "EndpointSubset" => edit.each("ports", |port| port.if_zero("protocol", Str("TCP"))),
        "RoleRef" => edit.if_zero("apiGroup", Str("rbac.authorization.k8s.io")),
        "PriorityClass" => edit.if_absent("preemptionPolicy", Str("PreemptLowerPriority")),
        "LimitRangeItem" if edit.get("type").text() == "Container" => {
            for (key, source) in [("default", "max"), ("defaultRequest", "default"), ("defaultRequest", "min")] {
                edit.inherit(key, edit.get(source).id());
            }
        }
        "ExactDeviceRequest" | "DeviceSubRequest" => {
            edit.if_zero("allocationMode", Str("ExactCount"));
            if edit.get("allocationMode").text() == "ExactCount" {
                edit.if_zero("count", Int(1));
            }
        }
        _ => {}
    }
}

fn default_data_source(spec: &mut Edit<'_>) {
    // Without the gate for sources in other namespaces, a reference to one is dropped whole.
    if spec.get("dataSourceRef.namespace").is_given() {
        spec.remove("dataSourceRef");
    }
    let (source, reference) = (spec.get("dataSource"), spec.get("dataSourceRef"));
    let is_known = matches!(
        (source.get("apiGroup").text(), source.kind()),
        ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot")
    );
    if !source.is_set() {
        spec.inherit("dataSource", reference.id());
    } else if !is_known && !reference.is_set() {
        spec.remove("dataSource");
    }
}
