//! A webhook configuration or a policy binding as a blocker, and the patch that takes one namespace out of its reach.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::gates::{Gate, Gates, Match};
use super::matching::Operation;
use super::reported::controller_says;
use super::scene::Scene;
use crate::order::explanation::{Blocker, Remedy};
use crate::order::kubectl::{Target, test};

/// The blocker for `matches`, which are all of one owner.
pub(super) fn blocker<'a>(scene: &Scene<'a>, gates: &Gates<'a>, matches: &[Match]) -> Option<Blocker> {
    let mut by_gate = BTreeMap::<_, Vec<_>>::new();
    for found in matches {
        by_gate.entry(found.gate).or_default().push(match found.operation {
            Operation::Delete => "deletes",
            Operation::Update => "the updates that remove finalizers",
            Operation::Finalize => "the last step of the deletion, an update of the Namespace's finalize subresource",
        });
    }
    let blamed = Vec::from_iter(by_gate.iter().filter_map(|(&place, asked)| Some((gates.all.get(place)?, asked))));
    let &(first, _) = blamed.first()?;
    let describe = |(gate, asked): &(&Gate<'_>, &Vec<&str>)| {
        format!("The {} intercepts {}. {}", gate.title(), asked.join(" and "), gate.suspicion.evidence)
    };
    let mut evidence = Vec::from_iter(blamed.iter().map(describe));
    if blamed.iter().any(|(gate, _)| gate.is_named) {
        evidence.extend(scene.reported.failure.map(controller_says));
    }
    let advice = match first.cause {
        "webhook-down" => "Restore the webhook's server. If that cannot be done, exempt this namespace from it.",
        "webhook-runs-here" => "Exempt this namespace from the webhook, or move its server, before the Pods go.",
        "policy-parameter-gone" => {
            "Exempt this namespace from the binding: nothing can be created in a namespace that is being deleted."
        }
        "policy-parameter-here" => "Exempt this namespace from the binding before the parameter goes.",
        _ => "Ask its owner whether it is meant to stop this. If not, exempt this namespace from it.",
    };
    let resource = scene.contents.resources.of(first.owner);
    let operations = blamed.iter().flat_map(|(gate, _)| exempt(gate, scene.namespace.name())).collect();
    let risk = "Nothing in a namespace of this name is checked by it any more, even in one that is made later: undo the \
        patch once the namespace is gone. A tool that manages the object may undo it sooner.";
    let remedy = Remedy::new(advice, Target::new(&resource, first.owner).patch(operations), risk);
    Some(Blocker::new(first.owner.object_id(), first.cause, evidence, remedy))
}

/// Adds a requirement to the gate's `namespaceSelector`, with whatever is missing on the way to it.
fn exempt(gate: &Gate<'_>, namespace: &str) -> Vec<Json> {
    const KEYS: [&str; 3] = ["matchResources", "namespaceSelector", "matchExpressions"];
    let (mut node, mut path, identity, skipped) = match gate.webhook {
        Some((place, webhook)) => (webhook, format!("/webhooks/{place}"), "name", 1),
        None => (gate.owner.get("spec"), "/spec".to_owned(), "policyName", 0),
    };
    let same_gate = test(&format!("{path}/{identity}"), node.get(identity).to_json());
    let requirement = json!({"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": [namespace]});
    let mut keys = KEYS.into_iter().skip(skipped);
    while let Some(key) = keys.next() {
        let inner = node.get(key);
        if !inner.is_set() {
            // `add` replaces, so the parent must still lack what the snapshot shows it to lack.
            let value = keys.rev().fold(json!([requirement]), |value, key| json!({key: value}));
            let unchanged = test(&path, node.to_json());
            let add = json!({"op": "add", "path": format!("{path}/{key}"), "value": value});
            return vec![same_gate, unchanged, add];
        }
        (node, path) = (inner, format!("{path}/{key}"));
    }
    vec![same_gate, json!({"op": "add", "path": format!("{path}/-"), "value": requirement})]
}
