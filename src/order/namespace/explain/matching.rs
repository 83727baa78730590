//! Which requests a webhook, a policy or a binding is asked about, as the API server decides it.

use std::collections::BTreeSet;

use crate::object::{Node, Selector};
use crate::order::resources::Resource;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Operation {
    /// The controller's delete of a whole collection, in which admission is not told the objects' names.
    Delete,
    /// The write that removes a finalizer.
    Update,
    /// The same for an entry of a Namespace's `spec.finalizers`.
    Finalize,
}

/// A request, without what differs from one object of its resource to the next.
#[derive(Debug, Clone, Copy)]
pub(super) struct Request<'a> {
    pub(super) operation: Operation,
    pub(super) resource: &'a Resource<'a>,
    pub(super) version: &'a str,
    /// The resource's CRD, if it has one in the snapshot.
    pub(super) definition: Option<Node<'a>>,
}

impl Request<'_> {
    fn is_covered_by(self, rule: Node<'_>, exact_version: bool) -> bool {
        let lists = |key, wanted: &str| rule.get(key).items().any(|item| item.text() == "*" || item.text() == wanted);
        let verb = if self.operation == Operation::Delete { "DELETE" } else { "UPDATE" };
        let subresource = if self.operation == Operation::Finalize { "finalize" } else { "" };
        let is_resource = |pattern: Node<'_>| {
            let (plural, sub) = pattern.text().split_once('/').unwrap_or((pattern.text(), ""));
            (plural == "*" || plural == self.resource.plural) && (sub == "*" || sub == subresource)
        };
        let is_namespace = self.resource.group.is_empty() && self.resource.plural == "namespaces";
        let other_scope = if is_namespace { "Namespaced" } else { "Cluster" };
        lists("operations", verb)
            && lists("apiGroups", self.resource.group)
            && rule.get("resources").items().any(is_resource)
            && rule.get("scope").text() != other_scope
            && (lists("apiVersions", self.version)
                || !exact_version && rule.get("apiVersions").items().any(|version| self.is_served_as(version.text())))
    }

    /// Without a CRD to ask: the core group has one version, and other built-in groups drop those that are not stable.
    fn is_served_as(self, version: &str) -> bool {
        match self.definition {
            Some(crd) => served_versions(crd).any(|served| served == version),
            None => !self.resource.group.is_empty() && !version.contains("alpha") && !version.contains("beta"),
        }
    }
}

pub(super) fn served_versions(crd: Node<'_>) -> impl Iterator<Item = &str> {
    let served = crd.at("spec.versions").items().filter(|version| version.get("served").bool() != Some(false));
    served.map(|version| version.get("name").text())
}

/// The criteria of a webhook, of a policy's `matchConstraints` or of a binding's `matchResources`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Criteria<'a> {
    /// None for a binding that leaves the resources to its policy.
    rules: Option<Node<'a>>,
    excluded: Node<'a>,
    exact_version: bool,
    objects: Option<Selector<'a>>,
}

impl<'a> Criteria<'a> {
    /// None if they pass over the namespace.
    pub(super) fn read(criteria: Node<'a>, rules: Option<Node<'a>>, namespace: Node<'_>) -> Option<Self> {
        let selector =
            |key| Some(criteria.get(key)).filter(|node| node.is_set()).and_then(|node| Selector::read(node).ok());
        selector("namespaceSelector").is_none_or(|selector| selector.matches(namespace.at("metadata.labels"))).then(
            || Self {
                rules,
                excluded: criteria.get("excludeResourceRules"),
                exact_version: criteria.get("matchPolicy").text() == "Exact",
                objects: selector("objectSelector"),
            },
        )
    }

    /// The plurals that the rules name, or `*`.
    pub(super) fn plurals(self) -> impl Iterator<Item = &'a str> {
        let patterns = self.rules.into_iter().flat_map(Node::items).flat_map(|rule| rule.get("resources").items());
        patterns.filter_map(|pattern| pattern.text().split('/').next())
    }

    /// What is left to ask of each object; none if no such request matches.
    pub(super) fn narrow(self, request: Request<'_>) -> Option<Filter<'a>> {
        let names = |rules: Node<'a>| {
            let mut names = BTreeSet::new();
            for rule in rules.items().filter(|&rule| request.is_covered_by(rule, self.exact_version)) {
                match rule.get("resourceNames") {
                    listed if listed.is_empty() => return Names::All,
                    listed if request.operation != Operation::Delete => names.extend(listed.items().map(Node::text)),
                    _ => {}
                }
            }
            Names::Only(names)
        };
        match (self.rules.map_or(Names::All, names), names(self.excluded)) {
            (_, Names::All) => None,
            (Names::Only(included), _) if included.is_empty() => None,
            (included, Names::Only(excluded)) => Some(Filter { included, excluded, objects: self.objects }),
        }
    }
}

#[derive(Debug)]
enum Names<'a> {
    All,
    Only(BTreeSet<&'a str>),
}

/// The part of [`Criteria`] that depends on the object.
#[derive(Debug)]
pub(super) struct Filter<'a> {
    included: Names<'a>,
    excluded: BTreeSet<&'a str>,
    objects: Option<Selector<'a>>,
}

impl Filter<'_> {
    pub(super) fn matches(&self, object: Node<'_>) -> bool {
        let is_included = match &self.included {
            Names::All => true,
            Names::Only(names) => names.contains(object.name()),
        };
        is_included
            && !self.excluded.contains(object.name())
            && self.objects.is_none_or(|selector| selector.matches(object.at("metadata.labels")))
    }
}
