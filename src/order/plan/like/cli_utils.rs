//! cli-utils layers a graph of Namespaces, CRDs and its own annotations, and waits for each layer.

use crate::order::plan::Direction;
use crate::order::plan::cause::Cause;
use crate::order::plan::graph::Graph;
use crate::order::plan::inventory::Object;
use crate::order::plan::kinds::{self, ADMISSION, position};
use crate::order::plan::notes::Notes;
use crate::order::plan::schedule::{self, Layers};
use crate::order::plan::timeline::Wave;

const FIRST: &str = "Namespace ResourceQuota StorageClass CustomResourceDefinition MutatingWebhookConfiguration \
    ServiceAccount PodSecurityPolicy Role ClusterRole RoleBinding ClusterRoleBinding ConfigMap Secret Service \
    LimitRange PriorityClass Deployment StatefulSet CronJob PodDisruptionBudget";

/// The waves, and the links of each cycle.
pub(super) fn waves<'a>(graph: &Graph<'a>, notes: &mut Notes<'a>) -> (Vec<Wave<'a>>, Vec<Vec<usize>>) {
    let counts = |cause| matches!(cause, Cause::Namespace | Cause::Crd | Cause::DependsOn | Cause::ApplyTimeMutation);
    let Layers { mut layers, cycles } = schedule::layers(graph, Direction::Apply, counts, notes);
    for layer in &mut layers {
        layer.sort_by_cached_key(|&object @ &Object { key, .. }| {
            let is_last = object.is(ADMISSION, "ValidatingWebhookConfiguration");
            let listed = position(FIRST, key.kind).filter(|_| !kinds::is_custom(key.group));
            let is_older_twin = listed.is_some() && key.group == "extensions";
            (is_last, listed.unwrap_or(usize::MAX), !is_older_twin, key.group, key.kind, key.namespace, key.name)
        });
    }
    if graph.direction == Direction::Delete {
        layers.reverse();
        layers.iter_mut().for_each(|layer| layer.reverse());
    }
    (layers.into_iter().map(|objects| Wave { objects, is_sequential: true, is_awaited: true }).collect(), cycles)
}
