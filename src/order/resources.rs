//! From a kind to the name of its resource, which objects do not carry.

use std::collections::BTreeMap;
use std::fmt;

use crate::object::{Node, Snapshot};

/// A resource, such as `deployments` in `apps`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Resource<'a> {
    pub(crate) group: &'a str,
    pub(crate) plural: String,
}

impl<'a> Resource<'a> {
    pub(crate) fn parse(name: &'a str) -> Self {
        let (plural, group) = name.split_once('.').unwrap_or((name, ""));
        Self { group, plural: plural.to_lowercase() }
    }

    pub(crate) fn is_pods(&self) -> bool {
        self.group.is_empty() && self.plural == "pods"
    }

    /// Whether it is one of the cluster-scoped resources that a namespace's snapshot holds only as evidence.
    pub(crate) fn is_context(&self) -> bool {
        matches!(self.group, "admissionregistration.k8s.io" | "apiextensions.k8s.io" | "apiregistration.k8s.io")
            || matches!(
                (self.group, self.plural.as_str()),
                ("", "nodes") | ("rbac.authorization.k8s.io", "clusterroles" | "clusterrolebindings")
            )
    }
}

/// As kubectl takes it: `pods`, `deployments.apps`.
impl fmt::Display for Resource<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dot = if self.group.is_empty() { "" } else { "." };
        write!(formatter, "{}{dot}{}", self.plural, self.group)
    }
}

/// The plurals that a snapshot's CRDs declare.
pub(crate) struct Resources<'a> {
    declared: BTreeMap<(&'a str, &'a str), &'a str>,
}

impl<'a> Resources<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot<'_>) -> Self {
        Self::declared_by(snapshot.objects().map(|located| located.object))
    }

    pub(crate) fn declared_by(objects: impl Iterator<Item = Node<'a>>) -> Self {
        let declared = objects
            .filter(|object| object.is("apiextensions.k8s.io", "CustomResourceDefinition"))
            .map(|crd| crd.get("spec"))
            .map(|spec| ((spec.get("group").text(), spec.at("names.kind").text()), spec.at("names.plural").text()))
            .filter(|(_, plural)| !plural.is_empty())
            .collect();
        Self { declared }
    }

    pub(crate) fn of(&self, object: Node<'a>) -> Resource<'a> {
        Resource { group: object.group(), plural: self.plural(object.group(), object.kind()) }
    }

    pub(crate) fn plural(&self, group: &str, kind: &str) -> String {
        self.declared.get(&(group, kind)).map_or_else(|| conventional_plural(kind), |&plural| plural.to_owned())
    }

    /// Adds the plural that discovery gave for each group and kind.
    pub(crate) fn with_discovered(mut self, plurals: &BTreeMap<(&'a str, &'a str), &'a str>) -> Self {
        self.declared.extend(plurals);
        self
    }

    /// Whether the name rests on convention alone, which a CRD is free to break.
    pub(crate) fn is_assumed(&self, object: Node<'_>) -> bool {
        let group = object.group();
        let is_built_in = !group.contains('.') || group.ends_with(".k8s.io");
        !is_built_in && !self.declared.contains_key(&(group, object.kind()))
    }
}

/// Right for every built-in kind.
fn conventional_plural(kind: &str) -> String {
    let singular = kind.to_lowercase();
    match singular.strip_suffix('y') {
        _ if singular == "endpoints" => singular,
        Some(stem) if !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "x", "z", "ch", "sh"].iter().any(|ending| singular.ends_with(ending)) => format!("{singular}es"),
        _ => format!("{singular}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::conventional_plural;

    #[test]
    fn plurals_follow_english() {
        assert_eq!(
            ["Pod", "NetworkPolicy", "Gateway", "Ingress", "Endpoints", "Sandbox"].map(conventional_plural),
            ["pods", "networkpolicies", "gateways", "ingresses", "endpoints", "sandboxes"]
        );
    }
}
