//! What should be in place around Pods for as long as they run: NetworkPolicies, limits and Services.

use std::collections::BTreeMap;

use crate::object::wording::quoted;
use crate::order::plan::cause::Cause;
use crate::order::plan::graph::{End, Graph};
use crate::order::plan::kinds::NETWORKING;
use crate::order::plan::labels::{self, LabelIndex, Labels};
use crate::order::plan::workload::Workload;

/// The workloads that each Service selects, by the Service's id.
pub(super) type BehindServices = BTreeMap<usize, End>;

pub(super) fn add_edges<'a>(graph: &mut Graph<'a>, workloads: &[Workload<'a>]) -> BehindServices {
    let mut selections = Selections::default();
    for workload in workloads {
        let index = selections.namespaces.entry(workload.object.key.namespace).or_default();
        index.insert(workload.object, workload.pod_labels);
    }
    let mut behind_services = BehindServices::new();
    for object in graph.inventory.objects() {
        let (namespace, spec) = (object.key.namespace, object.node.get("spec"));
        match (object.key.group, object.key.kind) {
            (NETWORKING, "NetworkPolicy") => {
                // Leaving out `matchExpressions` can only add workloads, which is the safe side, and keeps to the index.
                let selected = selections.of(graph, namespace, labels::selector(spec.at("podSelector.matchLabels")));
                let is_exact = spec.at("podSelector.matchExpressions").is_empty();
                let verb = if is_exact { "is protected by" } else { "may be protected by" };
                graph.needs(selected, Cause::NetworkPolicy.says(verb), object);
                let all = selections.of(graph, namespace, Labels::new());
                if all != selected {
                    graph.needs(all, Cause::NetworkPeer.says("may need traffic that is allowed by"), object);
                }
            }
            ("", "LimitRange" | "ResourceQuota") => {
                let all = selections.of(graph, namespace, Labels::new());
                graph.needs(all, Cause::Limits.says("is limited by"), object);
            }
            ("", "Service") if !spec.get("selector").is_empty() => {
                let selected = selections.of(graph, namespace, labels::selector(spec.get("selector")));
                graph.needs(
                    selected,
                    Cause::Service.says("is reached through").at(object, spec.get("selector")),
                    object,
                );
                behind_services.extend(selected.map(|selected| (object.id, selected)));
            }
            _ => {}
        }
    }
    behind_services
}

/// One group for each selector, however many objects use it.
#[derive(Default)]
struct Selections<'a> {
    namespaces: BTreeMap<&'a str, LabelIndex<'a>>,
    known: BTreeMap<(&'a str, Labels<'a>), Option<End>>,
}

impl<'a> Selections<'a> {
    fn of(&mut self, graph: &mut Graph<'a>, namespace: &'a str, selector: Labels<'a>) -> Option<End> {
        let index = self.namespaces.get(namespace)?;
        *self.known.entry((namespace, selector)).or_insert_with_key(|(_, selector)| {
            graph.group(&index.matching(selector), || {
                let labels = Vec::from_iter(selector.iter().map(|(key, value)| format!("{key}={value}"))).join(",");
                let with = if labels.is_empty() { labels } else { format!(" with {}", quoted(&labels)) };
                format!("each workload{with} in namespace {}", quoted(namespace))
            })
        })
    }
}
