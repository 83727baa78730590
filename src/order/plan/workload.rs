//! Objects that are Pods, or make them.

use super::inventory::{Inventory, Key, Object};
use crate::object::Node;

/// The `metadata` and `spec` of an object's Pods. A custom resource counts if it is laid out like a Deployment.
pub(crate) fn pod_template(object: Node<'_>) -> Option<Node<'_>> {
    match (object.group(), object.kind()) {
        ("", "Pod") => Some(object),
        ("batch", "CronJob") => Some(object.at("spec.jobTemplate.spec.template")),
        ("", "ReplicationController")
        | ("batch", "Job")
        | ("apps" | "extensions", "DaemonSet" | "Deployment" | "ReplicaSet" | "StatefulSet") => {
            Some(object.at("spec.template"))
        }
        _ => Some(object.at("spec.template")).filter(|template| template.at("spec.containers").is_list()),
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Workload<'a> {
    pub(crate) object: &'a Object<'a>,
    pub(crate) pod_spec: Node<'a>,
    pub(crate) pod_labels: Node<'a>,
}

impl<'a> Workload<'a> {
    pub(crate) fn all(inventory: &'a Inventory<'a>) -> Vec<Self> {
        let of = |object: &'a Object<'a>| {
            let template = pod_template(object.node)?;
            Some(Self { object, pod_spec: template.get("spec"), pod_labels: template.at("metadata.labels") })
        };
        inventory.objects().iter().filter_map(of).collect()
    }

    /// The ServiceAccount that it runs as, and the field that says so.
    pub(crate) fn account(self) -> (Key<'a>, Node<'a>) {
        let fields = ["serviceAccountName", "serviceAccount"].map(|field| self.pod_spec.get(field));
        let field = fields.into_iter().find(|field| !field.text().is_empty());
        let name = field.map_or("default", Node::text);
        (Key { group: "", kind: "ServiceAccount", name, ..self.object.key }, field.unwrap_or(self.pod_spec))
    }

    /// Whether it is a Job, makes Jobs, or is a Job's Pod.
    pub(crate) fn runs_to_completion(self) -> bool {
        let mut owners = self.object.node.at("metadata.ownerReferences").items();
        self.object.key.group == "batch" || owners.any(|owner| owner.is("batch", "Job"))
    }
}
