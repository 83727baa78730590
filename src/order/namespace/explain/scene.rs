//! The snapshot, indexed for the questions that a diagnosis asks of it.

use std::collections::BTreeMap;

use super::reported::Reported;
use crate::object::{InputError, Node, Snapshot, Timestamp};
use crate::order::namespace::contents::{CONTROLLER_FINALIZER, Contents};
use crate::order::resources::Resource;

/// How far the deletion has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    NotTerminating,
    /// Deleted, with no sign yet of the controller.
    NotStarted,
    /// Pods remain, and nothing else is touched.
    Pods,
    Content,
    /// The controller has let go.
    OtherFinalizers,
}

impl Stage {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::NotTerminating => "not-terminating",
            Self::NotStarted => "not-started",
            Self::Pods => "pods",
            Self::Content => "content",
            Self::OtherFinalizers => "other-finalizers",
        }
    }
}

/// A namespace, which is empty for a cluster-scoped object, and a name.
type Place<'a> = (&'a str, &'a str);

pub(super) struct Scene<'a> {
    pub(super) contents: Contents<'a>,
    pub(super) namespace: Node<'a>,
    pub(super) reported: Reported<'a>,
    pub(super) stage: Stage,
    pub(super) now: Timestamp,
    /// What is not in the namespace, by group and kind.
    outside: BTreeMap<(&'a str, &'a str), BTreeMap<Place<'a>, Node<'a>>>,
    /// The CRD of each group and kind.
    definitions: BTreeMap<(&'a str, &'a str), Node<'a>>,
    /// Whether each Service that has EndpointSlices has a ready endpoint.
    endpoints: BTreeMap<Place<'a>, bool>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(name: &str, snapshot: &'a Snapshot<'_>, now: Timestamp) -> Result<Self, InputError> {
        let contents = Contents::of(name, snapshot)?;
        let namespace = contents.namespace.object;
        let (mut outside, mut definitions, mut endpoints) =
            (BTreeMap::<_, BTreeMap<_, _>>::new(), BTreeMap::new(), BTreeMap::new());
        for object in snapshot.objects().map(|located| located.object) {
            let (group, kind, place) = (object.group(), object.kind(), (object.namespace(), object.name()));
            if place.0 != name {
                outside.entry((group, kind)).or_default().insert(place, object);
            }
            if (group, kind) == ("apiextensions.k8s.io", "CustomResourceDefinition") {
                definitions.insert((object.at("spec.group").text(), object.at("spec.names.kind").text()), object);
            } else if (group, kind) == ("discovery.k8s.io", "EndpointSlice") {
                let is_ready = |endpoint: Node<'_>| endpoint.at("conditions.ready").bool() != Some(false);
                let service = (place.0, object.label("kubernetes.io/service-name").text());
                *endpoints.entry(service).or_default() |= object.get("endpoints").items().any(is_ready);
            }
        }
        let reported = Reported::read(namespace);
        let stage = stage(&contents, &reported)?;
        // A saved snapshot says nothing of later times: a Pod that was in its grace period then is not overdue now.
        let now = contents.info.taken_at.map_or(now, |taken_at| taken_at.min(now));
        Ok(Self { contents, namespace, reported, stage, now, outside, definitions, endpoints })
    }

    /// The objects of a kind in one namespace, or with an empty one those that are cluster-scoped.
    pub(super) fn all(&self, group: &'a str, kind: &'a str, namespace: &'a str) -> Vec<Node<'a>> {
        if namespace == self.namespace.name() {
            return self.contents.objects_of(&self.resource(group, kind));
        }
        let from = self.outside.get(&(group, kind)).into_iter().flat_map(|objects| objects.range((namespace, "")..));
        from.take_while(|(place, _)| place.0 == namespace).map(|(_, &object)| object).collect()
    }

    pub(super) fn find(&self, group: &'a str, kind: &'a str, (namespace, name): Place<'a>) -> Option<Node<'a>> {
        if namespace == self.namespace.name() {
            return self.contents.by_resource.get(&self.resource(group, kind))?.get(name).copied();
        }
        self.outside.get(&(group, kind))?.get(&(namespace, name)).copied()
    }

    /// Whether an object that [`find`](Self::find) misses does not exist. Without a note to say what was read, that
    /// holds only for the namespace's own content.
    pub(super) fn would_show(&self, group: &'a str, kind: &'a str, namespace: &str) -> bool {
        let info = &self.contents.info;
        if info.is_present { info.has_all(group, kind) } else { namespace == self.namespace.name() }
    }

    /// Whether the snapshot is known to hold all of the namespace's content.
    pub(super) fn is_complete(&self) -> bool {
        let info = &self.contents.info;
        info.has_all("", "Pod") && info.unread.keys().all(Resource::is_context)
    }

    pub(super) fn resource(&self, group: &'a str, kind: &str) -> Resource<'a> {
        Resource { group, plural: self.contents.resources.plural(group, kind) }
    }

    pub(super) fn definition(&self, group: &'a str, kind: &'a str) -> Option<Node<'a>> {
        self.definitions.get(&(group, kind)).copied()
    }

    /// None if the snapshot has no EndpointSlice of the Service.
    pub(super) fn has_ready_endpoint(&self, service: Place<'a>) -> Option<bool> {
        self.endpoints.get(&service).copied()
    }

    /// How long ago an object's `deletionTimestamp` was; 0 if it has none.
    pub(super) fn seconds_deleted(&self, object: Node<'_>) -> i64 {
        object.at("metadata.deletionTimestamp").timestamp().map_or(0, |deleted| self.now.seconds_since(deleted))
    }
}

fn stage(contents: &Contents<'_>, reported: &Reported<'_>) -> Result<Stage, InputError> {
    let Some(deleted) = contents.deleted()? else { return Ok(Stage::NotTerminating) };
    let namespace = contents.namespace.object;
    let mut objects = contents.by_resource.values().flat_map(BTreeMap::values);
    let has_started = !namespace.at("status.conditions").is_empty()
        || objects.any(|object| object.deletion_requested().is_some_and(|asked| asked >= deleted));
    Ok(if namespace.at("spec.finalizers").items().all(|entry| entry.text() != CONTROLLER_FINALIZER) {
        Stage::OtherFinalizers
    } else if !has_started {
        Stage::NotStarted
    } else if contents.pods().next().is_some() && !reported.went_past_pods() {
        Stage::Pods
    } else {
        Stage::Content
    })
}
