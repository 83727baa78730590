//! What the member clusters say, read from either of the two forms that a caller may give.

use std::borrow::Cow;

use kubeverdict_macros::contract;
use serde::Deserialize;

use super::Outcome;
use crate::object::wording::{closest, quoted};
use crate::object::{Fault, InputError, Node, Source, Tree, Value, documents, manifests};

/// One member cluster's copy of the object.
#[contract]
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    /// The cluster's name.
    pub cluster: String,
    /// The object as that cluster holds it. If this cannot be read, only that cluster's answer suffers.
    pub object: Source,
}

/// What one cluster says.
#[derive(Debug, Clone)]
pub(crate) struct ClusterReport<'a> {
    pub(crate) cluster: Cow<'a, str>,
    pub(crate) outcome: Outcome,
    /// Why the outcome is not a success, if the reporter said.
    pub(crate) message: &'a str,
    /// The report itself, which may be the member's whole object.
    pub(crate) body: Node<'a>,
    // The rest is read from `body` once, in the input's order: coming back for it in the clusters' order would miss the
    // processor's cache on every report of a large fleet.
    pub(crate) status: Node<'a>,
    /// The status, if it is a map.
    pub(crate) usable_status: Option<Node<'a>>,
    pub(crate) spec: Node<'a>,
    /// `status.replicas`.
    pub(crate) replicas: Option<i64>,
    /// The member object's own generation.
    pub(crate) generation: Option<i64>,
    /// The generation of the template that this member was given, if Karmada recorded it.
    pub(crate) template_generation: Option<i64>,
    /// Whether an update call to an existing object succeeded in this pass.
    pub(crate) updated: bool,
    pub(crate) says_unhealthy: bool,
}

impl<'a> ClusterReport<'a> {
    fn new(cluster: Cow<'a, str>, outcome: Outcome, message: &'a str, body: Node<'a>) -> Self {
        // Karmada copies both generations into the status that it collects.
        let status = body.get("status");
        let annotated = body.annotation("resourcetemplate.karmada.io/generation").text().parse().ok();
        Self {
            cluster,
            outcome,
            message,
            body,
            status,
            usable_status: status.is_map().then_some(status),
            spec: body.get("spec"),
            replicas: status.get("replicas").int(),
            generation: body.generation().or_else(|| status.get("generation").int()),
            template_generation: annotated.or_else(|| status.get("resourceTemplateGeneration").int()),
            updated: body.get("updated").bool() == Some(true),
            says_unhealthy: body.get("health").text() == "Unhealthy",
        }
    }

    /// For a cluster that said nothing.
    pub(crate) fn silent(cluster: &'a str, outcome: Outcome, message: &'a str) -> Self {
        Self::new(cluster.into(), outcome, message, Node::absent())
    }

    /// The status, if it is current.
    pub(crate) fn remote_status(&self) -> Option<Node<'a>> {
        self.usable_status.filter(|_| self.outcome.sees_object)
    }
}

/// The parsed inputs that reports borrow from.
pub(crate) struct Reports<'a> {
    listed: Option<(&'a Source, Vec<Tree>)>,
    members: Vec<(&'a Member, Result<Tree, String>)>,
}

impl<'a> Reports<'a> {
    pub(crate) fn read(
        listed: Option<&'a Source>,
        members: &'a [Member],
        template: Node<'_>,
    ) -> Result<Self, InputError> {
        let listed = listed.map(|source| Ok((source, read_list(source)?))).transpose()?;
        let members = members.iter().map(|member| (member, read_member(&member.object, template))).collect();
        Ok(Self { listed, members })
    }

    /// Every report, sorted by cluster.
    pub(crate) fn sorted(&self) -> Result<Vec<ClusterReport<'_>>, InputError> {
        let mut reports = Vec::new();
        if let Some((source, trees)) = &self.listed {
            let items: Vec<_> = trees.iter().flat_map(|tree| items_of(tree.root())).collect();
            let digits = items.len().to_string().len();
            for (index, item) in items.into_iter().enumerate() {
                reports.push(listed_report(item, source, || format!("#{:0digits$}", index + 1))?);
            }
        }
        reports.extend(self.members.iter().map(|(member, object)| match object {
            Ok(tree) => ClusterReport::new(Cow::Borrowed(&member.cluster), Outcome::OK, "", tree.root()),
            Err(message) => ClusterReport::silent(&member.cluster, Outcome::UNREADABLE, message),
        }));
        reports.sort_by_cached_key(|report| report.cluster.clone());
        match reports.array_windows().find(|[a, b]| a.cluster == b.cluster) {
            Some([twice, _]) => {
                let message = format!("cluster {} reports twice; give each cluster once", quoted(&twice.cluster));
                let error = InputError::new("duplicate-cluster", message);
                let name = twice.body.get("clusterName");
                Err(match &self.listed {
                    Some((source, _)) if name.is_set() => error.at(source, name.place()),
                    _ => error,
                })
            }
            None => Ok(reports),
        }
    }
}

fn read_list(source: &Source) -> Result<Vec<Tree>, InputError> {
    let trees: Result<Vec<_>, _> = documents(&source.text).map(|document| document.map(|read| read.tree)).collect();
    match trees {
        // Go writes a list that was never filled as `null`.
        Ok(trees) if trees.is_empty() && source.text.trim() != "null" => Err(Fault::empty().into_error(source)),
        trees => trees.map_err(|fault| fault.into_error(source)),
    }
}

/// A list of reports, Karmada's binding that holds one, a `List`, or a single report.
fn items_of(document: Node<'_>) -> Vec<Node<'_>> {
    let lists = [document, document.at("status.aggregatedStatus"), document.get("items")];
    lists.into_iter().find(|list| list.is_list()).map_or_else(|| vec![document], |list| list.items().collect())
}

fn listed_report<'a>(
    body: Node<'a>,
    source: &Source,
    unnamed: impl FnOnce() -> String,
) -> Result<ClusterReport<'a>, InputError> {
    let invalid = |node: Node<'_>, message: String| InputError::new("invalid-report", message).at(source, node.place());
    if !body.is_map() {
        return Err(invalid(body, format!("a report must be a map, not {}", body.value().describe())));
    }
    let name = body.get("clusterName");
    let cluster = match name.value() {
        Value::Absent | Value::Null | Value::Str("") => Cow::Owned(unnamed()),
        Value::Str(name) => Cow::Borrowed(name),
        other => {
            return Err(invalid(name, format!("clusterName must be a string, not {}; quote it", other.describe())));
        }
    };
    let message = [body.get("message"), body.get("appliedMessage")].into_iter().find_map(Node::str).unwrap_or_default();
    // Karmada leaves `applied` out when it is false.
    let applied =
        body.get("applied").bool().unwrap_or(body.get("status").is_set() || !body.get("appliedMessage").is_set());
    let word = body.get("outcome");
    let outcome = match word.str().and_then(Outcome::parse) {
        Some(outcome) => outcome,
        None if !word.is_set() => {
            if applied {
                Outcome::OK
            } else {
                Outcome::NOT_APPLIED
            }
        }
        None => {
            let hint = closest(word.text(), Outcome::words()).map(|near| format!("; did you mean {near}?"));
            return Err(invalid(
                word,
                format!("{} is not an outcome{}", quoted(word.text()), hint.unwrap_or_default()),
            ));
        }
    };
    Ok(ClusterReport::new(cluster, outcome, message, body))
}

/// The member's copy of `template`: the only object of `source`, or else the one with its kind and name.
fn read_member(source: &Source, template: Node<'_>) -> Result<Tree, String> {
    let objects: Result<Vec<_>, _> = manifests(&source.text).map(|manifest| manifest.map(|read| read.tree)).collect();
    let mut objects = objects.map_err(|fault| fault.into_error(source).to_string())?;
    if objects.is_empty() {
        return Err(Fault::empty().into_error(source).to_string());
    }
    let kind = super::target::kind(template);
    let agrees = |theirs: &str, ours: &str| theirs.is_empty() || ours.is_empty() || theirs == ours;
    let is_alone = objects.len() == 1;
    objects
        .retain(|tree| agrees(tree.root().kind(), kind) && (is_alone || agrees(tree.root().name(), template.name())));
    match (objects.pop(), objects.len()) {
        (Some(object), 0) => Ok(object),
        (_, others) => {
            let how_many = if others == 0 { "no" } else { "more than one" };
            Err(format!("{}: it holds {how_many} {kind} {}", source.name, quoted(template.name())))
        }
    }
}
