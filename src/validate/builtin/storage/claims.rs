//! PersistentVolumes and the claims on them.

use super::super::{Change, pod};
use super::sources;
use crate::object::{Cause, Node, Quantity};
use crate::validate::rules::{Rules, is_among};
use crate::validate::sameness::{difference, same};
use crate::validate::{labels, names};

const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";
const ATTRIBUTES_CLASS: &str = "volumeAttributesClassName";

pub(crate) fn check_claim(change: Change<'_>, rules: &mut Rules<'_>) {
    check_claim_spec(change.spec(), rules);
    if let Some(old) = change.old {
        check_claim_update(change.new, old, rules);
    }
}

pub(crate) fn check_claim_spec(spec: Node<'_>, rules: &mut Rules<'_>) {
    check_shared(spec, rules);
    labels::check_selector(spec.get("selector"), rules);
    rules.optional(spec.get(ATTRIBUTES_CLASS), names::dns_subdomain);
    let storage = spec.at("resources.requests.storage");
    if !storage.is_set() {
        rules
            .reject(storage, Cause::Required, "required", "resources.requests.storage is required")
            .under(spec, ".resources[storage]");
    }
    rules.as_field(storage, spec, ".resources[storage]", |rules| check_size(storage, rules));
    let (source, reference) = (spec.get("dataSource"), spec.get("dataSourceRef"));
    for origin in [source, reference].into_iter().filter(|origin| origin.is_set()) {
        rules.require_all(origin, "name|kind");
        rules.optional(origin.get("apiGroup"), names::dns_subdomain);
        if !origin.get("apiGroup").is_given() && origin.kind() != "PersistentVolumeClaim" {
            rules.invalid(origin, "needs an apiGroup, unless its kind is PersistentVolumeClaim");
        }
    }
    if source.is_set() && reference.is_set() && identity(source) != identity(reference) {
        rules.invalid(source, "must match dataSourceRef").under(spec, "");
    }
}

fn identity(origin: Node<'_>) -> [&str; 3] {
    ["apiGroup", "kind", "name"].map(|key| origin.get(key).text())
}

fn check_size(size: Node<'_>, rules: &mut Rules<'_>) {
    if size.quantity().is_some_and(|size| size <= Quantity::ZERO) {
        rules.invalid(size, "must be above zero");
    }
}

/// What volumes and claims have in common.
fn check_shared(spec: Node<'_>, rules: &mut Rules<'_>) {
    let modes = spec.get("accessModes");
    let known = "ReadWriteOnce|ReadOnlyMany|ReadWriteMany|ReadWriteOncePod";
    rules.require(modes);
    for mode in modes.items() {
        rules.as_field(mode, modes, "", |rules| rules.choice(mode, known));
    }
    if modes.has_item("ReadWriteOncePod")
        && modes.items().any(|it| it.is_one_of(known) && it.text() != "ReadWriteOncePod")
    {
        rules.forbidden(modes, "cannot have another mode beside ReadWriteOncePod");
    }
    rules.optional(spec.get("storageClassName"), names::dns_subdomain);
    rules.choice(spec.get("volumeMode"), "Filesystem|Block");
}

fn check_claim_update(claim: Node<'_>, stored: Node<'_>, rules: &mut Rules<'_>) {
    let (spec, old, status) = (claim.get("spec"), stored.get("spec"), stored.get("status"));
    let (class, annotation, old_annotation) =
        (spec.get("storageClassName"), claim.annotation(CLASS_ANNOTATION), stored.annotation(CLASS_ANNOTATION));
    let is_bound = status.get("phase").text() == "Bound";
    // A class may be named once, if it agrees with the annotation that named it before.
    let names_class = class.is_set()
        && !old.get("storageClassName").is_set()
        && (!old_annotation.exists() || old_annotation.text() == class.text());
    if !(names_class && old_annotation.exists() && !annotation.exists()) {
        rules.immutable(annotation, old_annotation);
    }
    let may_change = |key: &str| match key {
        "volumeName" => !old.get(key).is_given(),
        "storageClassName" => names_class,
        "resources" | ATTRIBUTES_CLASS => is_bound,
        // It must match dataSource, which is compared.
        "dataSourceRef" => true,
        _ => false,
    };
    let changed = spec.members().chain(old.members()).map(Node::key).filter(|key| !may_change(key)).find_map(|key| {
        let (new, old) = (spec.get(key), old.get(key));
        difference(new, old, "").or((new.is_str() != old.is_str() && key.ends_with("ClassName")).then_some(new))
    });
    if let Some(changed) = changed.or_else(|| difference(spec.get("resources"), old.get("resources"), "storage")) {
        rules.changed(spec, changed, Cause::Forbidden);
    }
    let size = spec.at("resources.requests.storage");
    let amount = |node: Node<'_>| node.quantity().unwrap_or_default();
    if amount(size) < amount(old.at("resources.requests.storage"))
        && amount(size) <= amount(status.at("capacity.storage"))
    {
        rules
            .forbidden(size, "can shrink only to more than the volume's present capacity")
            .under(spec, ".resources.requests.storage");
    }
    rules.as_field(spec.get("volumeMode"), claim, ".volumeMode", |rules| {
        rules.immutable(spec.get("volumeMode"), old.get("volumeMode"));
    });
    let attributes = spec.get(ATTRIBUTES_CLASS);
    if !attributes.is_given()
        && attributes.str() != old.get(ATTRIBUTES_CLASS).str()
        && status.get("currentVolumeAttributesClassName").is_set()
    {
        rules.forbidden(attributes, "cannot be cleared once a class has been applied");
    }
}

pub(crate) fn check_volume(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    let [capacity, policy, affinity, attributes] =
        ["capacity", "persistentVolumeReclaimPolicy", "nodeAffinity", ATTRIBUTES_CLASS].map(|key| spec.get(key));
    check_shared(spec, rules);
    if capacity.len() != 1 || !capacity.get("storage").is_set() {
        let cause = if capacity.is_empty() { Cause::Required } else { Cause::NotSupported };
        rules.refuse(capacity, cause, "must have storage, and nothing else");
    }
    capacity.members().for_each(|size| rules.as_key(size, |rules| check_size(size, rules)));
    rules.choice(policy, "|Delete|Recycle|Retain");
    if policy.text() == "Recycle"
        && spec.at("hostPath.path").str().is_some_and(|path| path.starts_with('/') && path.trim_matches('/').is_empty())
    {
        rules.forbidden(policy, "cannot be Recycle for the host's root folder");
    }
    rules.require_all(affinity, "required");
    pod::check_node_selector(affinity.get("required"), rules);
    if spec.get("local").is_set() && !affinity.is_set() {
        rules.missing(affinity, "is required for a local volume");
    }
    sources::check(spec, sources::OF_VOLUMES, check_source, rules);
    if attributes.is_set() {
        rules.required(attributes, names::dns_subdomain);
        if !spec.get("csi").is_set() {
            rules.missing(spec.get("csi"), "is required with a volumeAttributesClassName");
        }
    }
    if let Some(old) = change.old_spec() {
        check_volume_update(spec, old, rules);
    }
}

fn check_source(source: Node<'_>, rules: &mut Rules<'_>) {
    if source.key() == "csi" {
        rules.require(source.get("volumeHandle"));
        // The server never looks at the Secret for staging.
        let is_checked = |key: &str| key.ends_with("SecretRef") && key != "nodeStageSecretRef";
        for secret in source.members().filter(|member| is_checked(member.key())) {
            rules.required(secret.get("name"), names::dns_subdomain);
            rules.required(secret.get("namespace"), names::dns_label);
        }
    } else if matches!(source.key(), "storageos" | "cinder") {
        rules.require_all(source.get("secretRef"), "namespace");
    }
}

fn check_volume_update(spec: Node<'_>, old: Node<'_>, rules: &mut Rules<'_>) {
    let mut keys = spec.members().chain(old.members()).map(Node::key).filter(|key| is_among(key, sources::OF_VOLUMES));
    let settable = if old.at("csi.controllerExpandSecretRef").is_set() { "" } else { "controllerExpandSecretRef" };
    if let Some(changed) = keys.find_map(|key| difference(spec.get(key), old.get(key), settable)) {
        rules.as_field(spec, spec, ".persistentvolumesource", |rules| rules.changed(spec, changed, Cause::Forbidden));
    }
    for key in ["volumeMode", "nodeAffinity"].into_iter().filter(|key| old.get(key).is_set()) {
        if !same(spec.get(key), old.get(key)) {
            rules.renamed(spec.get(key), || key.to_owned(), |rules| rules.immutable(spec.get(key), old.get(key)));
        }
    }
    if old.get(ATTRIBUTES_CLASS).is_set() && !spec.get(ATTRIBUTES_CLASS).is_set() {
        rules.forbidden(spec.get(ATTRIBUTES_CLASS), "cannot be removed");
    }
}
