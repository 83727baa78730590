//! Fields that name another object.

use std::collections::BTreeMap;

use crate::object::Node;
use crate::order::plan::Direction;
use crate::order::plan::cause::Cause;
use crate::order::plan::graph::Graph;
use crate::order::plan::inventory::{Key, Object};
use crate::order::plan::kinds::{CERT_MANAGER, NETWORKING, STORAGE};
use crate::order::plan::workload::Workload;

/// The group and kind that a field refers to, and what that means for the order.
type Target = (&'static str, &'static str, Cause);

/// A path to the name, which passes through every item of a list.
type Field = (&'static str, Target);

const CONFIG_MAP: Target = ("", "ConfigMap", Cause::ConfigMap);
const SECRET: Target = ("", "Secret", Cause::Secret);
const STORAGE_CLASS: Target = (STORAGE, "StorageClass", Cause::Class);
const LATER_SECRET: Target = ("", "Secret", Cause::Reference);
const LATER_SERVICE: Target = ("", "Service", Cause::Reference);

const IN_POD: &[Field] = &[
    ("imagePullSecrets.name", SECRET),
    ("priorityClassName", ("scheduling.k8s.io", "PriorityClass", Cause::Class)),
    ("runtimeClassName", ("node.k8s.io", "RuntimeClass", Cause::Class)),
    ("resourceClaims.resourceClaimName", ("resource.k8s.io", "ResourceClaim", Cause::Claim)),
    ("resourceClaims.resourceClaimTemplateName", ("resource.k8s.io", "ResourceClaimTemplate", Cause::Claim)),
    ("volumes.configMap.name", CONFIG_MAP),
    ("volumes.secret.secretName", SECRET),
    ("volumes.projected.sources.configMap.name", CONFIG_MAP),
    ("volumes.projected.sources.secret.name", SECRET),
    ("volumes.csi.nodePublishSecretRef.name", SECRET),
    ("volumes.persistentVolumeClaim.claimName", ("", "PersistentVolumeClaim", Cause::Claim)),
    ("volumes.ephemeral.volumeClaimTemplate.spec.storageClassName", STORAGE_CLASS),
];

const IN_CONTAINER: &[Field] = &[
    ("env.valueFrom.configMapKeyRef.name", CONFIG_MAP),
    ("env.valueFrom.secretKeyRef.name", SECRET),
    ("envFrom.configMapRef.name", CONFIG_MAP),
    ("envFrom.secretRef.name", SECRET),
];

fn fields_of(key: Key<'_>) -> &'static [Field] {
    const GATEWAY: &str = "gateway.networking.k8s.io";
    const SNAPSHOT: &str = "snapshot.storage.k8s.io";
    match (key.group, key.kind) {
        ("", "ServiceAccount") => &[("imagePullSecrets.name", LATER_SECRET)],
        ("", "PersistentVolume") => &[("spec.storageClassName", (STORAGE, "StorageClass", Cause::Reference))],
        ("", "PersistentVolumeClaim") => &[
            ("spec.storageClassName", STORAGE_CLASS),
            ("spec.volumeAttributesClassName", (STORAGE, "VolumeAttributesClass", Cause::Class)),
            ("spec.volumeName", ("", "PersistentVolume", Cause::Volume)),
        ],
        ("apps", "StatefulSet") => {
            &[("spec.volumeClaimTemplates.spec.storageClassName", STORAGE_CLASS), ("spec.serviceName", LATER_SERVICE)]
        }
        (NETWORKING, "Ingress") => &[
            ("spec.ingressClassName", (NETWORKING, "IngressClass", Cause::Class)),
            ("spec.tls.secretName", LATER_SECRET),
            ("spec.defaultBackend.service.name", LATER_SERVICE),
            ("spec.rules.http.paths.backend.service.name", LATER_SERVICE),
        ],
        (GATEWAY, "Gateway") => &[("spec.gatewayClassName", (GATEWAY, "GatewayClass", Cause::Class))],
        (SNAPSHOT, "VolumeSnapshot") => {
            &[("spec.volumeSnapshotClassName", (SNAPSHOT, "VolumeSnapshotClass", Cause::Class))]
        }
        (CERT_MANAGER, "Certificate") => &[
            ("spec.issuerRef.name", (CERT_MANAGER, "Issuer", Cause::Reference)),
            ("spec.issuerRef.name", (CERT_MANAGER, "ClusterIssuer", Cause::Reference)),
        ],
        _ => &[],
    }
}

pub(super) fn add_edges<'a>(graph: &mut Graph<'a>, workloads: &[Workload<'a>]) {
    let inventory = graph.inventory;
    let certificates = inventory.planned().filter(|object| object.is(CERT_MANAGER, "Certificate"));
    let issued = certificates.map(|object| ((object.key.namespace, object.node.at("spec.secretName").text()), object));
    let default_class = inventory.planned().find(|object| {
        object.is(STORAGE, "StorageClass")
            && object.node.annotation("storageclass.kubernetes.io/is-default-class").text() == "true"
    });
    let mut rules = Rules { graph, issued: issued.collect(), default_class };
    for &Workload { object, pod_spec, .. } in workloads {
        rules.follow(object, pod_spec, IN_POD);
        for list in ["initContainers", "containers", "ephemeralContainers"] {
            rules.follow(object, pod_spec.get(list), IN_CONTAINER);
        }
    }
    for object in inventory.objects() {
        rules.follow(object, object.node, fields_of(object.key));
        rules.irregular(object);
        rules.owners(object);
    }
}

struct Rules<'g, 'a> {
    graph: &'g mut Graph<'a>,
    /// The Certificate that makes each Secret, by namespace and name.
    issued: BTreeMap<(&'a str, &'a str), &'a Object<'a>>,
    default_class: Option<&'a Object<'a>>,
}

impl<'a> Rules<'_, 'a> {
    fn follow(&mut self, object: &'a Object<'a>, from: Node<'a>, fields: &[Field]) {
        fields.iter().for_each(|&field| self.walk(object, from, field));
    }

    fn walk(&mut self, object: &'a Object<'a>, holder: Node<'a>, (path, target): Field) {
        if holder.is_list() {
            holder.items().for_each(|item| self.walk(object, item, (path, target)));
        } else if holder.is_map() {
            match path.split_once('.') {
                Some((key, rest)) => self.walk(object, holder.get(key), (rest, target)),
                None => self.refer(object, holder.get(path), target, holder.get("optional").bool() == Some(true)),
            }
        }
    }

    fn refer(&mut self, object: &'a Object<'a>, field: Node<'a>, (group, kind, cause): Target, is_optional: bool) {
        let Some(name) = field.str() else { return };
        let (namespace, cause) = (object.key.namespace, if is_optional { Cause::Reference } else { cause });
        let target = self.graph.inventory.find_in_any_scope(Key { namespace, group, kind, name });
        self.graph.needs(object, cause.says("uses").at(object, field), target);
        // The Secret outlives its Certificate, so deleting needs no order.
        if kind == "Secret" && self.graph.direction == Direction::Apply {
            let certificate = self.issued.get(&(namespace, name)).copied();
            self.graph.needs(object, cause.says("uses the Secret of").at(object, field), certificate);
        }
    }

    fn irregular(&mut self, object: &'a Object<'a>) {
        let (inventory, spec) = (self.graph.inventory, object.node.get("spec"));
        match (object.key.group, object.key.kind) {
            ("", "Secret") => {
                // The token controller deletes a token whose account does not exist.
                let account = object.node.annotation("kubernetes.io/service-account.name");
                let key = Key { kind: "ServiceAccount", name: account.text(), ..object.key };
                self.graph.needs(
                    object,
                    Cause::ServiceAccount.says("is a token of").at(object, account),
                    inventory.find(key),
                );
            }
            ("", "PersistentVolume") => {
                let (claim, field) = (spec.get("claimRef"), spec.at("claimRef.name"));
                let namespace = claim.get("namespace").text();
                let claim =
                    inventory.find(Key { namespace, group: "", kind: "PersistentVolumeClaim", name: field.text() });
                self.graph.needs(claim, Cause::Volume.says("is to bind").at(object, field), object);
            }
            ("", "PersistentVolumeClaim") if !spec.get("storageClassName").is_set() => {
                self.graph.needs(object, Cause::Class.says("takes the default,"), self.default_class);
            }
            ("autoscaling", "HorizontalPodAutoscaler") => {
                let target = spec.get("scaleTargetRef");
                let scaled = inventory.find(key_of(target, object));
                self.graph.needs(object, Cause::Reference.says("scales").at(object, target), scaled);
            }
            _ => {}
        }
    }

    fn owners(&mut self, object: &'a Object<'a>) {
        if self.graph.direction == Direction::Delete {
            for reference in object.node.at("metadata.ownerReferences").items() {
                let owner = self.graph.inventory.find_in_any_scope(key_of(reference, object));
                let owner = owner.filter(|owner| owner.id != object.id);
                self.graph.needs(owner, Cause::Owner.says("owns, and could recreate,").at(object, reference), object);
            }
        }
    }
}

/// For a reference with `apiVersion`, `kind` and `name`.
fn key_of<'a>(reference: Node<'a>, holder: &Object<'a>) -> Key<'a> {
    Key { group: reference.group(), kind: reference.kind(), name: reference.get("name").text(), ..holder.key }
}
