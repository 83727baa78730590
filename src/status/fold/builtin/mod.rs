//! What rules cannot say about Kubernetes' own kinds. This runs after the bundled rule, never after a user's.

mod job;
mod load_balancer;
mod pod;

use super::{Fold, Map};
use crate::object::Node;

/// Whether the stored status stands, whatever the members say.
pub(super) fn is_left_alone(template: Node<'_>) -> bool {
    match (template.group(), template.kind()) {
        ("batch", "Job") => job::has_finished(template),
        ("", "Service") => template.at("spec.type").text() != "LoadBalancer",
        _ => false,
    }
}

pub(super) fn finish(fold: Fold<'_>, status: &mut Map) {
    match (fold.template.group(), fold.template.kind()) {
        ("batch", "Job") => job::finish(fold, status),
        ("", "Pod") => pod::finish(fold, status),
        ("", "Service") | ("networking.k8s.io", "Ingress") => load_balancer::finish(fold, status),
        _ => {}
    }
}
