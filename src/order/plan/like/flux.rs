//! Flux applies definitions, then classes, then the rest, and deletes everything in one go.

use super::runs;
use crate::order::plan::Direction;
use crate::order::plan::graph::Graph;
use crate::order::plan::inventory::Object;
use crate::order::plan::kinds::{RBAC, position};
use crate::order::plan::timeline::Wave;

const FIRST: &str = "CustomResourceDefinition Namespace ClusterRole ClusterClass RuntimeClass PriorityClass \
    StorageClass VolumeSnapshotClass IngressClass GatewayClass ClusterRoleBinding ResourceQuota ServiceAccount Role \
    RoleBinding ConfigMap Secret Service LimitRange Deployment StatefulSet CronJob PodDisruptionBudget";
const LAST: &str = "MutatingWebhookConfiguration ValidatingWebhookConfiguration";

pub(super) fn waves<'a>(graph: &Graph<'a>) -> Vec<Wave<'a>> {
    let is_apply = graph.direction == Direction::Apply;
    let mut sorted = Vec::from_iter(graph.inventory.planned().map(|object| (is_apply.then(|| stage(object)), object)));
    sorted.sort_by_cached_key(|&(stage, &Object { key, .. })| {
        let rank = (position(LAST, key.kind), position(FIRST, key.kind).unwrap_or(usize::MAX));
        (stage, rank, key.group, key.kind, key.namespace, key.name)
    });
    if !is_apply {
        sorted.reverse();
    }
    runs(&sorted).into_iter().map(|(_, objects)| Wave { objects, is_sequential: true, is_awaited: true }).collect()
}

fn stage(object: &Object<'_>) -> u8 {
    if object.is_crd() || object.is("", "Namespace") || object.is(RBAC, "ClusterRole") {
        0
    } else if object.key.kind.ends_with("Class") {
        1
    } else {
        2
    }
}
