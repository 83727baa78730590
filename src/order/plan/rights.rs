//! Which ServiceAccounts may change which resources, as far as the roles and bindings at hand show.

use std::collections::{BTreeMap, BTreeSet};

use super::inventory::{Inventory, Key, Object};
use super::kinds::RBAC;
use super::labels::{self, LabelIndex};
use crate::object::Node;

/// An API group and a resource in it. Either may be `*`.
pub(crate) type Target<'a> = (&'a str, &'a str);

/// An account may update or patch a resource, which is what removing a finalizer takes.
pub(crate) struct Right<'a> {
    pub(crate) account: Key<'a>,
    pub(crate) target: Target<'a>,
    /// Empty for the whole cluster.
    pub(crate) namespace: &'a str,
    pub(crate) binding: &'a Object<'a>,
}

/// Every right on a target that `is_wanted`.
pub(crate) fn write_rights<'a>(inventory: &'a Inventory<'a>, is_wanted: impl Fn(Target<'a>) -> bool) -> Vec<Right<'a>> {
    let mut cluster_roles = LabelIndex::default();
    for role in inventory.objects().iter().filter(|object| object.is(RBAC, "ClusterRole")) {
        cluster_roles.insert(role, role.node.at("metadata.labels"));
    }
    let (mut by_role, mut rights) = (BTreeMap::new(), Vec::new());
    for binding in bindings(inventory) {
        let role = role_of(binding);
        let targets = by_role.entry(role).or_insert_with(|| {
            let mut targets = match inventory.find(role) {
                Some(role) => writable(role, &cluster_roles),
                None if (role.kind, role.name) == ("ClusterRole", "cluster-admin") => BTreeSet::from([("*", "*")]),
                None => BTreeSet::new(),
            };
            targets.retain(|&target| is_wanted(target));
            targets
        });
        for (account, _) in accounts(binding) {
            let namespace = binding.key.namespace;
            rights.extend(targets.iter().map(|&target| Right { account, target, namespace, binding }));
        }
    }
    rights
}

pub(super) fn bindings<'a>(inventory: &'a Inventory<'a>) -> impl Iterator<Item = &'a Object<'a>> {
    inventory.objects().iter().filter(|object| object.is(RBAC, "RoleBinding") || object.is(RBAC, "ClusterRoleBinding"))
}

pub(super) fn role_of<'a>(binding: &Object<'a>) -> Key<'a> {
    let role = binding.node.get("roleRef");
    let namespace = if role.kind() == "Role" { binding.key.namespace } else { "" };
    Key { namespace, group: RBAC, kind: role.kind(), name: role.get("name").text() }
}

/// The ServiceAccounts among a binding's subjects, each with the field that names it.
pub(super) fn accounts<'a>(binding: &Object<'a>) -> impl Iterator<Item = (Key<'a>, Node<'a>)> {
    let own_namespace = binding.key.namespace;
    binding.node.get("subjects").items().filter_map(move |subject| {
        let field = subject.get("name");
        let (namespace, name) = match (subject.kind(), subject.get("namespace").text()) {
            ("ServiceAccount", "") => (own_namespace, field.text()),
            ("ServiceAccount", namespace) => (namespace, field.text()),
            ("User", _) => field.text().strip_prefix("system:serviceaccount:")?.split_once(':')?,
            _ => return None,
        };
        Some((Key { namespace, group: "", kind: "ServiceAccount", name }, field))
    })
}

/// What a rule of a role or a webhook is about. A subresource counts as its resource.
pub(super) fn targets(rule: Node<'_>) -> impl Iterator<Item = Target<'_>> {
    rule.get("apiGroups").items().flat_map(move |group| {
        let resources = rule.get("resources").items();
        resources.map(move |resource| (group.text(), resource.text().split('/').next().unwrap_or_default()))
    })
}

fn writable<'a>(role: &'a Object<'a>, cluster_roles: &LabelIndex<'a>) -> BTreeSet<Target<'a>> {
    let selectors = role.node.at("aggregationRule.clusterRoleSelectors").items();
    let selectors = selectors.map(|selector| labels::selector(selector.get("matchLabels")));
    let aggregated = selectors.filter(|labels| !labels.is_empty()).flat_map(|labels| cluster_roles.matching(&labels));
    let rules = aggregated.chain([role]).flat_map(|role| role.node.get("rules").items());
    let writes =
        |rule: &Node<'_>| rule.get("verbs").items().any(|verb| matches!(verb.text(), "update" | "patch" | "*"));
    rules.filter(writes).flat_map(targets).collect()
}
