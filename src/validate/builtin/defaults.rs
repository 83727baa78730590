//! Makes a tree what the server's rules see: no nulls, unknown fields or disabled features, and every default.

use super::schema::{Shape, Struct};
use crate::object::Value::{self, Bool, Int, Map, Str};
use crate::object::{Node, NodeId, Tree};
use crate::validate::rules::{Seen, is_among};

pub(super) fn fill(tree: &mut Tree, root: &'static Struct) {
    if let Some(id) = tree.root().id() {
        fill_value(tree, id, Shape::Object(root));
    }
}

fn fill_value(tree: &mut Tree, id: NodeId, shape: Shape) {
    if !tree.node(id).is_set() {
        tree.set(id, zero_of(shape));
    }
    match (shape, tree.node(id).value()) {
        (Shape::Object(fields), Map) => fill_struct(tree, id, fields),
        (Shape::List(&inner), Value::List) | (Shape::Map(&inner), Map) => {
            tree.edit_children(id, |tree, child| fill_value(tree, child, inner));
        }
        _ => {}
    }
}

fn fill_struct(tree: &mut Tree, id: NodeId, fields: &Struct) {
    let disabled = disabled_fields(fields.name);
    let is_kept =
        |member: Node<'_>| member.is_set() && fields.field(member.key()).is_some() && !is_among(member.key(), disabled);
    if !tree.node(id).members().all(is_kept) {
        tree.retain(id, is_kept);
    }
    let mut edit = Edit { tree, id };
    for field in fields.fields {
        match field.unwritten {
            Some(&value @ Str(_)) => edit.if_zero(field.key, value),
            Some(&value) if field.key != "status" => edit.if_absent(field.key, value),
            _ => {}
        }
    }
    default_pods(fields.name, &mut edit);
    default_workloads(fields.name, &mut edit);
    default_others(fields.name, &mut edit);
    tree.edit_children(id, |tree, member| {
        if let Some(field) = fields.field(tree.node(member).key()) {
            fill_value(tree, member, field.shape);
        }
    });
}

fn zero_of(shape: Shape) -> Value<'static> {
    match shape {
        Shape::Object(_) | Shape::Map(_) => Map,
        Shape::List(_) => Value::List,
        Shape::Int32 | Shape::Int64 | Shape::Number | Shape::Quantity | Shape::IntOrString => Int(0),
        Shape::Flag => Bool(false),
        _ => Str(""),
    }
}

/// Fields behind a feature gate that is off by default. The server drops them unread.
fn disabled_fields(owner: &str) -> &'static str {
    match owner {
        "PodSpec" => "hostnameOverride",
        "Container" | "EphemeralContainer" => "restartPolicyRules",
        "Lifecycle" => "stopSignal",
        "EnvVarSource" => "fileKeyRef",
        "VolumeProjection" => "clusterTrustBundle|podCertificate",
        "HPAScalingRules" => "tolerance",
        "DeviceClassSpec" => "extendedResourceName",
        "ExactDeviceRequest" | "DeviceSubRequest" => "tolerations|capacity",

        "ResourceSliceSpec" => "perDeviceNodeSelection|sharedCounters",
        _ => "",
    }
}

/// A struct that is being defaulted.
struct Edit<'t> {
    tree: &'t mut Tree,
    id: NodeId,
}

impl Edit<'_> {
    fn get<'a>(&'a self, keys: &'a str) -> Node<'a> {
        self.tree.node(self.id).at(keys)
    }

    /// For a pointer, whose zero value is a choice.
    fn if_absent(&mut self, key: &str, value: Value<'_>) {
        if self.tree.node(self.id).is_map() && !self.tree.node(self.id).get(key).is_set() {
            self.tree.insert(self.id, key, value);
        }
    }

    fn if_zero(&mut self, key: &str, value: Value<'_>) {
        let node = self.tree.node(self.id).get(key);
        match (node.id(), node.value(), value) {
            (Some(id), Str(""), Str(_)) | (Some(id), Int(0), Int(_)) => self.tree.set(id, value),
            _ => self.if_absent(key, value),
        }
    }

    /// The map at `key`, which is made if it is absent.
    fn child(&mut self, key: &str) -> Edit<'_> {
        self.if_absent(key, Map);
        let id = self.get(key).id().unwrap_or(self.id);
        Edit { tree: self.tree, id }
    }

    fn each(&mut self, keys: &str, mut edit: impl FnMut(&mut Edit<'_>)) {
        if let Some(list) = self.get(keys).id() {
            self.tree.edit_children(list, |tree, id| edit(&mut Edit { tree, id }));
        }
    }

    /// Gives the map at `key` each member of the map `source` that it lacks.
    fn inherit(&mut self, key: &str, source: Option<NodeId>) {
        let Some(source) = source.filter(|&source| !self.tree.node(source).is_empty()) else { return };
        let target = self.child(key).id;
        let present: Seen<_> = self.tree.node(target).members().map(Node::key).collect();
        let lacking = self.tree.node(source).members().filter(|member| !present.contains(&member.key()));
        for member in lacking.filter_map(Node::id).collect::<Vec<_>>() {
            self.tree.copy_member(member, target);
        }
    }
}

fn default_pods(name: &str, edit: &mut Edit<'_>) {
    match name {
        "Pod" => default_pod(&mut edit.child("spec")),
        "PodSpec" => {
            edit.if_zero("dnsPolicy", Str("ClusterFirst"));
            edit.if_zero("restartPolicy", Str("Always"));
            edit.if_zero("schedulerName", Str("default-scheduler"));
            edit.if_absent("terminationGracePeriodSeconds", Int(30));
            if edit.get("serviceAccount").is_given() {
                let alias = edit.get("serviceAccount").text().to_owned();
                edit.if_zero("serviceAccountName", Str(&alias));
                edit.tree.retain(edit.id, |member| member.key() != "serviceAccount");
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
        // Without the gate for sources in other namespaces, a reference to one is dropped whole.
        "PersistentVolumeClaim" if edit.get("spec.dataSourceRef.namespace").is_given() => {
            let spec = edit.child("spec").id;
            edit.tree.retain(spec, |member| member.key() != "dataSourceRef");
        }
        // The server names it with a new UUID.
        "LimitRange" if !edit.get("metadata.generateName").is_given() => {
            edit.child("metadata").if_zero("name", Str("generated"))
        }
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
                edit.if_zero("targetPort", Int(port));
            }
        }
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
