//! kapp's change groups and rules. A rule holds for one direction: deleting is not applying in reverse.

use std::collections::BTreeSet;

use crate::object::wording::quoted;
use crate::object::{Node, Severity};
use crate::order::plan::Direction;
use crate::order::plan::cause::Cause;
use crate::order::plan::graph::Graph;
use crate::order::plan::inventory::Object;
use crate::order::plan::kinds;
use crate::order::plan::notes::Notes;

struct Rule {
    /// None for a rule between an upsert and a delete, which no one plan has both of.
    direction: Option<Direction>,
    goes_first: bool,
    group: String,
}

pub(super) fn add_edges<'a>(graph: &mut Graph<'a>, severity: Severity, notes: &mut Notes<'a>) {
    let inventory = graph.inventory;
    let mut refuse = |object: &Object<'a>, annotation: Node<'a>, help| {
        let message = format!("kapp cannot read {}", quoted(annotation.text()));
        notes.add(severity, object.site(annotation), "invalid-annotation", message, help);
    };
    let (mut rules, mut members) = (Vec::new(), Vec::new());
    for object in inventory.planned() {
        for annotation in annotations(object, "kapp.k14s.io/change-rule") {
            match parse(annotation.text(), object) {
                Ok(rule) if rule.direction == Some(graph.direction) => rules.push((object, annotation, rule)),
                Ok(_) => {}
                Err(help) => refuse(object, annotation, help),
            }
        }
        for annotation in annotations(object, "kapp.k14s.io/change-group") {
            match expand(annotation.text(), object) {
                Ok(group) => members.push((group, object)),
                Err(help) => refuse(object, annotation, help),
            }
        }
    }
    let named = BTreeSet::from_iter(rules.iter().map(|(.., rule)| rule.group.as_str()));
    if named.iter().any(|group| group.starts_with(DEFAULT_PREFIX)) {
        members.extend(inventory.planned().flat_map(|object| default_groups(object).map(move |group| (group, object))));
    }
    members.retain(|(group, _)| named.contains(group.as_str()));
    let groups = graph.groups(members, |group| format!("each member of {}", quoted(group)));
    for (object, annotation, rule) in rules {
        let verb = format!("has a change rule to go {}", if rule.goes_first { "before" } else { "after" });
        let relation = Cause::ChangeRule.says(verb).at(object, annotation);
        graph.order(object, rule.goes_first, relation, groups.get(&rule.group).copied());
    }
}

/// Those named `key` or `key.SUFFIX`.
fn annotations<'a>(object: &Object<'a>, key: &str) -> impl Iterator<Item = Node<'a>> {
    object.node.at("metadata.annotations").members().filter(move |annotation| {
        annotation.key().strip_prefix(key).is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('.'))
    })
}

fn parse(text: &str, object: &Object<'_>) -> Result<Rule, &'static str> {
    let words = Vec::from_iter(text.split(' '));
    let [own @ ("upsert" | "delete"), when @ ("before" | "after"), theirs @ ("upserting" | "deleting"), group] = *words
    else {
        return Err("write four words: upsert or delete, before or after, upserting or deleting, and a group");
    };
    let direction = match (own, theirs) {
        ("upsert", "upserting") => Some(Direction::Apply),
        ("delete", "deleting") => Some(Direction::Delete),
        _ => None,
    };
    Ok(Rule { direction, goes_first: when == "before", group: expand(group, object)? })
}

fn expand(name: &str, object: &Object<'_>) -> Result<String, &'static str> {
    let (mut expanded, mut rest) = (String::new(), name);
    while let Some((text, (placeholder, after))) =
        rest.split_once('{').and_then(|(text, open)| Some((text, open.split_once('}')?)))
    {
        let value = match placeholder {
            "api-group" => object.key.group,
            "kind" => object.key.kind,
            "name" => object.key.name,
            "namespace" => object.key.namespace,
            "crd-group" if object.is_crd() => object.node.at("spec.group").text(),
            "crd-kind" if object.is_crd() => object.node.at("spec.names.kind").text(),
            _ => "",
        };
        if value.is_empty() {
            return Err(
                "use one that this object has of {api-group}, {kind}, {name}, {namespace}, {crd-group}, {crd-kind}",
            );
        }
        expanded.extend([text, value]);
        rest = after;
    }
    Ok(expanded + rest)
}

const DEFAULT_PREFIX: &str = "change-groups.kapp.k14s.io/";

/// The groups that kapp puts an object in by itself, which rules may name.
fn default_groups(object: &Object<'_>) -> impl Iterator<Item = String> {
    let names: &[&str] = match (object.key.group, object.key.kind) {
        ("kappctrl.k14s.io", "App") => &["kapp-controller-app"],
        ("packaging.carvel.dev", "PackageInstall") => &["kapp-controller-packageinstall"],
        (group, _) if kinds::is_custom(group) => &[],
        (_, "CustomResourceDefinition") => &["crds", "crds-{crd-group}-{crd-kind}"],
        (_, "Namespace") => &["namespaces", "namespaces-{name}"],
        (_, "StorageClass") => &["storage-class"],
        (_, "PersistentVolume" | "PersistentVolumeClaim") => &["storage"],
        (_, "Role" | "ClusterRole") => &["rbac-roles", "rbac"],
        (_, "RoleBinding" | "ClusterRoleBinding") => &["rbac-role-bindings", "rbac"],
        (_, "ServiceAccount") => &["serviceaccount", "pod-related"],
        (_, "NetworkPolicy" | "ResourceQuota" | "LimitRange" | "PodSecurityPolicy" | "PodDisruptionBudget")
        | (_, "PriorityClass" | "RuntimeClass" | "Secret" | "ConfigMap") => &["pod-related"],
        _ => &[],
    };
    names.iter().filter_map(|name| expand(&[DEFAULT_PREFIX, name].concat(), object).ok())
}
