//! A namespace and what is in it, picked out of a snapshot.

use std::collections::{BTreeMap, BTreeSet};

use kubeverdict_macros::contract;
use serde::Deserialize;

use crate::object::wording::{closest, quoted};
use crate::object::{Finding, InputError, Located, Node, Severity, Snapshot, Source, Timestamp};
use crate::order::resources::{Resource, Resources};
use crate::order::snapshot_info::SnapshotInfo;

/// The namespace controller's own entry in `spec.finalizers`.
pub(super) const CONTROLLER_FINALIZER: &str = "kubernetes";

/// A question about one namespace.
#[contract]
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NamespaceRequest {
    /// The namespace's name.
    pub namespace: String,
    /// The Namespace, everything in it, and any cluster-scoped objects that bear on it, such as CRDs and APIServices.
    pub snapshot: Vec<Source>,
    /// The time, in RFC 3339.
    pub now: String,
    /// Rule files, whose `bands` the strict pass puts in front of the bundled ones.
    #[serde(default)]
    pub rules: Vec<Source>,
}

pub(super) struct Contents<'a> {
    pub(super) namespace: Located<'a>,
    pub(super) info: SnapshotInfo<'a>,
    pub(super) resources: Resources<'a>,
    /// Each resource's objects by name. Of two copies of one object, the later wins.
    pub(super) by_resource: BTreeMap<Resource<'a>, BTreeMap<&'a str, Node<'a>>>,
}

impl<'a> Contents<'a> {
    pub(super) fn of(name: &str, snapshot: &'a Snapshot<'_>) -> Result<Self, InputError> {
        let namespaces = || snapshot.objects().filter(|located| located.object.is("", "Namespace"));
        let Some(namespace) = namespaces().filter(|located| located.object.name() == name).last() else {
            let hint = match closest(name, namespaces().map(|located| located.object.name())) {
                Some(near) => format!("did you mean {}?", quoted(near)),
                None => "include the output of kubectl get namespace NAME -o yaml".to_owned(),
            };
            return Err(InputError::new("not-found", format!("the input has no Namespace {}; {hint}", quoted(name))));
        };
        let info = SnapshotInfo::read(snapshot)?;
        let resources = Resources::new(snapshot).with_discovered(&info.listed);
        let mut by_resource = BTreeMap::<_, BTreeMap<_, _>>::new();
        for located @ Located { object, .. } in snapshot.objects() {
            if object.namespace() != name || object.is("", "Namespace") {
                continue;
            }
            if object.kind().is_empty() || object.name().is_empty() {
                return Err(located.error(
                    object,
                    "not-an-object",
                    "an object in the namespace lacks a kind or a name",
                ));
            }
            by_resource.entry(resources.of(object)).or_default().insert(object.name(), object);
        }
        Ok(Self { namespace, info, resources, by_resource })
    }

    /// When the Namespace was deleted, if it was.
    pub(super) fn deleted(&self) -> Result<Option<Timestamp>, InputError> {
        let deleted = self.namespace.object.at("metadata.deletionTimestamp");
        let error = || self.namespace.error(deleted, "invalid-time", "deletionTimestamp is not an RFC 3339 time");
        deleted.is_set().then(|| deleted.timestamp().ok_or_else(error)).transpose()
    }

    pub(super) fn objects(&self) -> impl Iterator<Item = Node<'a>> {
        self.by_resource.values().flat_map(BTreeMap::values).copied()
    }

    pub(super) fn objects_of(&self, resource: &Resource<'a>) -> Vec<Node<'a>> {
        self.by_resource.get(resource).into_iter().flat_map(BTreeMap::values).copied().collect()
    }

    /// The warning for a resource whose name rests on convention alone.
    pub(super) fn assumed_name(&self, resource: &Resource<'a>) -> Option<Finding> {
        let object = self.by_resource.get(resource)?.values().next().filter(|&&one| self.resources.is_assumed(one))?;
        let message = format!("unchecked: the resource of {} is assumed to be {resource}", object.kind());
        let help = "add its CustomResourceDefinition to the snapshot";
        Some(Finding::new(Severity::Warning, "unchecked", message).with_help(help))
    }

    pub(super) fn pods(&self) -> impl Iterator<Item = Node<'a>> {
        self.by_resource.get(&Resource::parse("pods")).into_iter().flat_map(BTreeMap::values).copied()
    }
}

pub(super) fn other_spec_finalizers(namespace: Node<'_>) -> BTreeSet<&str> {
    namespace.at("spec.finalizers").items().map(Node::text).filter(|&name| name != CONTROLLER_FINALIZER).collect()
}
