//! The kinds that Kubernetes itself serves. As the server does, we decode, default, and only then apply rules.

mod access;
mod admission;
mod cluster;
mod config;
mod decode;
mod defaults;
mod devices;
mod flow_control;
mod kinds;
mod network;
mod pod;
mod resources;
mod schema;
mod storage;
#[cfg(test)]
mod tests;
mod workloads;

pub(crate) use kinds::{Release, is_reserved};

use super::rules::{Rules, is_among};
use super::{Request, custom, metadata, names};
use crate::object::{Node, NodeId, Report, Tree};

/// A defaulted object, and on an update the defaulted object that it replaces.
#[derive(Clone, Copy)]
pub(crate) struct Change<'a> {
    new: Node<'a>,
    old: Option<Node<'a>>,
}

impl<'a> Change<'a> {
    fn spec(self) -> Node<'a> {
        self.new.get("spec")
    }

    fn old_spec(self) -> Option<Node<'a>> {
        self.old.map(|old| old.get("spec"))
    }
}

/// Judges an object for which [`is_reserved`] holds.
pub(crate) fn check(request: Request<'_>, release: Release, report: &mut Report) {
    let Some(kind) = kinds::find(request.object, release, report) else { return };
    let mut new = Tree::copy_of(request.object);
    let misfits = decode::fit(new.root(), kind.root, release, report);
    let mut old = request.old.map(Tree::copy_of);
    old.iter_mut().chain([&mut new]).for_each(|tree| defaults::fill(tree, kind.root));
    let change = Change { new: new.root(), old: old.as_ref().map(Tree::root) };
    let rules = &mut Rules::new(report, misfits);
    let (check_name, check_kind) = rules_of(kind.name);
    if let Some(check_name) = check_name {
        metadata::check_object(change.new, change.old, kind.scope, check_name, rules);
        if has_standard_finalizers(change.new) {
            change
                .new
                .metadata()
                .get("finalizers")
                .items()
                .for_each(|it| metadata::check_standard_finalizer(it, rules));
        }
        if change.old.is_none() && !counts_generations(change.new) {
            rules.at_least(change.new.metadata(), "generation", 0);
        }
    }
    check_kind(change, rules);
}

/// Decodes an `ObjectMeta` strictly, and returns its values of the wrong type.
pub(super) fn fit_metadata(metadata: Node<'_>, report: &mut Report) -> Vec<NodeId> {
    decode::fit(metadata, schema::OBJECT_META, Release::default(), report)
}

/// Decodes a `batch/v1` Job that is inside another object, and applies no rules.
pub(crate) fn fit_job(job: Node<'_>, report: &mut Report) {
    decode::fit(job, schema::JOB, Release::default(), report);
}

/// These kinds are validated by libraries that know no finalizer names.
fn has_standard_finalizers(object: Node<'_>) -> bool {
    let groups =
        "admissionregistration.k8s.io|apiextensions.k8s.io|apiregistration.k8s.io|coordination.k8s.io|node.k8s.io";
    !is_among(object.group(), groups) && !matches!(object.kind(), "Event" | "PodDisruptionBudget")
}

/// Whether the server sets `metadata.generation` itself, whatever the object says.
fn counts_generations(object: Node<'_>) -> bool {
    let groups = "apps|batch|policy|admissionregistration.k8s.io|apiextensions.k8s.io|discovery.k8s.io|\
                  flowcontrol.apiserver.k8s.io|scheduling.k8s.io";
    let kinds = "Pod|PodTemplate|ReplicationController|Ingress|IngressClass|NetworkPolicy|DeviceClass|ResourceSlice";
    is_among(object.group(), groups) && object.kind() != "ControllerRevision" || is_among(object.kind(), kinds)
}

/// The syntax of a kind's name, and its rules. A kind that is never stored has no name.
fn rules_of(kind: &str) -> (Option<names::Check>, fn(Change<'_>, &mut Rules<'_>)) {
    let subdomain: Option<names::Check> = Some(names::dns_subdomain);
    let segment: Option<names::Check> = Some(names::path_segment);
    match kind {
        "Pod" => (subdomain, pod::check_pod),
        "PodTemplate" => (subdomain, |change, rules| pod::check_template(change.new.get("template"), rules)),
        "Deployment" => (subdomain, workloads::check_deployment),
        "DaemonSet" => (subdomain, workloads::check_daemon_set),
        "ReplicaSet" => (subdomain, workloads::check_replica_set),
        "StatefulSet" => (Some(names::dns_label), workloads::check_stateful_set),
        "ReplicationController" => (subdomain, workloads::check_replication_controller),
        "ControllerRevision" => (subdomain, workloads::check_revision),
        "Job" => (subdomain, workloads::check_job),
        "CronJob" => (subdomain, workloads::check_cron_job),
        "HorizontalPodAutoscaler" => (subdomain, workloads::check_autoscaler),
        "PodDisruptionBudget" => (segment, workloads::check_disruption_budget),
        "Service" => (Some(names::letter_label), network::check_service),
        "Endpoints" => (subdomain, network::check_endpoints),
        "EndpointSlice" => (subdomain, network::check_endpoint_slice),
        "Ingress" => (subdomain, network::check_ingress),
        "IngressClass" => (subdomain, network::check_ingress_class),
        "NetworkPolicy" => (subdomain, network::check_policy),
        "IPAddress" => (Some(network::canonical_ip), network::check_ip_address),
        "ServiceCIDR" => (subdomain, network::check_service_cidr),
        "ConfigMap" => (subdomain, config::check_config_map),
        "Secret" => (subdomain, config::check_secret),
        "LimitRange" => (subdomain, resources::check_limit_range),
        "ResourceQuota" => (subdomain, resources::check_quota),
        "Role" | "ClusterRole" => (segment, access::check_role),
        "RoleBinding" | "ClusterRoleBinding" => (segment, access::check_binding),
        "CertificateSigningRequest" => (segment, access::check_signing_request),
        "SubjectAccessReview" | "SelfSubjectAccessReview" | "LocalSubjectAccessReview" => (None, access::check_review),
        "TokenReview" => (None, |change, rules| rules.require_all(change.spec(), "token")),
        "SelfSubjectRulesReview" => (None, |change, rules| rules.require_all(change.spec(), "namespace")),
        "SelfSubjectReview" => (None, |_, _| {}),
        "PersistentVolume" => (subdomain, storage::check_volume),
        "PersistentVolumeClaim" => (subdomain, storage::check_claim),
        "StorageClass" => (subdomain, storage::check_class),
        "VolumeAttributesClass" => (subdomain, storage::check_attributes_class),
        "VolumeAttachment" => (subdomain, storage::check_attachment),
        "CSIDriver" => (subdomain, storage::check_driver),
        "CSINode" => (subdomain, storage::check_node),
        "CSIStorageCapacity" => (subdomain, storage::check_capacity),
        "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration" => (subdomain, admission::check_webhooks),
        "ValidatingAdmissionPolicy" => (subdomain, admission::check_policy),
        "ValidatingAdmissionPolicyBinding" => (subdomain, admission::check_binding),
        "FlowSchema" => (subdomain, flow_control::check_schema),
        "PriorityLevelConfiguration" => (subdomain, flow_control::check_level),
        "DeviceClass" => (subdomain, devices::check_class),
        "ResourceClaim" => (subdomain, devices::check_claim),
        "ResourceClaimTemplate" => (subdomain, devices::check_claim_template),
        "ResourceSlice" => (subdomain, devices::check_slice),
        "Namespace" => (Some(names::dns_label), cluster::check_namespace),
        "Node" => (subdomain, cluster::check_node),
        "Binding" => (None, cluster::check_binding),
        "Event" => (segment, cluster::check_event),
        "Lease" => (subdomain, cluster::check_lease),
        "PriorityClass" => (subdomain, cluster::check_priority_class),
        "RuntimeClass" => (subdomain, cluster::check_runtime_class),
        "CustomResourceDefinition" => {
            (subdomain, |change, rules| custom::check_definition(change.new, change.old, rules))
        }
        "APIService" => (segment, cluster::check_api_service),
        _ => (subdomain, |_, _| {}),
    }
}
