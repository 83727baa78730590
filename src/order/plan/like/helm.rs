//! Helm sorts by kind alone, and waits only for hooks and for a chart's `crds` folder.

use super::runs;
use crate::order::plan::Direction;
use crate::order::plan::annotations::hooks::{self, Phase};
use crate::order::plan::graph::Graph;
use crate::order::plan::inventory::Object;
use crate::order::plan::kinds::position;
use crate::order::plan::timeline::Wave;

pub(super) const INSTALL_ORDER: &str = "PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange \
    PodSecurityPolicy PodDisruptionBudget ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume \
    PersistentVolumeClaim CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding \
    ClusterRoleBindingList Role RoleList RoleBinding RoleBindingList Service DaemonSet Pod ReplicationController \
    ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService \
    MutatingWebhookConfiguration ValidatingWebhookConfiguration";

/// The objects that are sent at once, in the order in which they are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Batch<'a> {
    Crds,
    Before(Hook<'a>),
    Kind(KindOrder<'a>),
    After(Hook<'a>),
}

/// Weight, name and kind; and the id, because each hook runs alone.
type Hook<'a> = (i64, &'a str, KindOrder<'a>, usize);

type KindOrder<'a> = (isize, &'a str);

pub(super) fn waves<'a>(graph: &Graph<'a>) -> Vec<Wave<'a>> {
    let mut objects = Vec::from_iter(graph.inventory.planned().map(|object| (batch(object, graph.direction), object)));
    objects.sort_by_key(|&(batch, object)| (batch, &object.input.located.source.name, object.position));
    let wave = |(batch, objects)| Wave { objects, is_sequential: false, is_awaited: !matches!(batch, Batch::Kind(_)) };
    runs(&objects).into_iter().map(wave).collect()
}

fn batch<'a>(object: &Object<'a>, direction: Direction) -> Batch<'a> {
    let kind = kind_order(object.key.kind, direction);
    let hook = (hooks::hook_weight(object.node), object.key.name, kind, object.id);
    match hooks::install_phase(object.node) {
        _ if object.is_in_crds_folder => Batch::Crds,
        Some(Phase::Before) => Batch::Before(hook),
        Some(Phase::After) => Batch::After(hook),
        Some(Phase::Main) | None => Batch::Kind(kind),
    }
}

/// Unlisted kinds come last in both directions.
fn kind_order(kind: &str, direction: Direction) -> KindOrder<'_> {
    let place = |kind| position(INSTALL_ORDER, kind).map(|place| 2 * place as isize);
    let rank = match direction {
        Direction::Apply => place(kind),
        // Services go before the workloads, to stop the traffic.
        Direction::Delete if kind == "Service" => place("CronJob").map(|place| -place - 1),
        Direction::Delete => place(kind).map(|place| -place),
    };
    (rank.unwrap_or(isize::MAX), kind)
}
