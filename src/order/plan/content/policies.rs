//! An admission policy and its binding need the parameters: without them they may deny everything.

use std::collections::{BTreeMap, BTreeSet};

use crate::object::wording::quoted;
use crate::order::plan::cause::Cause;
use crate::order::plan::graph::Graph;
use crate::order::plan::inventory::{Key, Object};
use crate::order::plan::kinds::ADMISSION;
use crate::order::plan::labels::{self, LabelIndex};

pub(super) fn add_edges<'a>(graph: &mut Graph<'a>) {
    let inventory = graph.inventory;
    let policies = || {
        inventory.objects().iter().filter(|object| object.key.group == ADMISSION && object.key.kind.ends_with("Policy"))
    };
    for policy in policies() {
        let (group, kind) = parameter_kind(policy);
        let relation =
            Cause::Parameters.says("takes parameters defined by").at(policy, policy.node.at("spec.paramKind"));
        graph.needs(policy, relation, inventory.definition(group, kind));
    }

    // Without a namespace, a binding finds its parameters in that of each request: so in any.
    let parameter_kinds = BTreeSet::from_iter(policies().map(parameter_kind));
    let (mut by_labels, mut by_name) = (BTreeMap::<_, LabelIndex<'_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for object in inventory.planned().filter(|object| parameter_kinds.contains(&(object.key.group, object.key.kind))) {
        for namespace in BTreeSet::from(["", object.key.namespace]) {
            let key = Key { namespace, ..object.key };
            by_labels.entry(Key { name: "", ..key }).or_default().insert(object, object.node.at("metadata.labels"));
            by_name.entry(key).or_default().push(object);
        }
    }

    let mut known = BTreeMap::new();
    for binding in inventory.objects().iter().filter(|object| object.key.group == ADMISSION) {
        let Some(kind) = binding.key.kind.strip_suffix("Binding") else { continue };
        let (field, reference) = (binding.node.at("spec.policyName"), binding.node.at("spec.paramRef"));
        let Some(policy) = inventory.find(Key { kind, name: field.text(), ..binding.key }) else { continue };
        graph.needs(binding, Cause::Policy.says("puts into force").at(binding, field), policy);
        if !reference.is_set() {
            continue;
        }
        let (group, kind) = parameter_kind(policy);
        let key = Key { namespace: reference.get("namespace").text(), group, kind, name: reference.get("name").text() };
        let selector = labels::selector(reference.at("selector.matchLabels"));
        let parameters = *known.entry((key, selector)).or_insert_with_key(|(_, selector)| {
            let selected = by_labels.get(&key).map(|index| index.matching(selector));
            let members = selected.as_ref().or(by_name.get(&key))?;
            graph.group(members, || format!("each parameter object of kind {}", quoted(kind)))
        });
        for user in [policy, binding] {
            graph.needs(user, Cause::Parameters.says("takes its parameters from").at(binding, reference), parameters);
        }
    }
}

fn parameter_kind<'a>(policy: &Object<'a>) -> (&'a str, &'a str) {
    let kind = policy.node.at("spec.paramKind");
    (kind.group(), kind.kind())
}
