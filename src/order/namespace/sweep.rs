//! Deleting all the objects of one resource: what the API server removes at once, and what stays.

use kubeverdict_macros::contract;

use crate::object::{Node, ObjectId, Timestamp};
use crate::order::resources::Resource;

/// The controller's guess at how long a finalizer takes.
const FINALIZER_SECONDS: i64 = 15;
const DEFAULT_GRACE_SECONDS: i64 = 30;

/// An object that outlasts this pass.
#[contract]
pub struct Wait {
    /// Which one.
    pub object: ObjectId,
    /// Why it stays: `grace-period`, `overdue`, `finalizers`, `delete-failed` or, in the strict pass, `earlier-band`.
    /// More may be added.
    pub cause: String,
    /// The finalizers that hold it.
    pub finalizers: Vec<String>,
    /// When a Pod's grace period ends, in RFC 3339.
    pub until: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Clock {
    pub(super) now: Timestamp,
    pub(super) namespace_deleted: Timestamp,
}

#[derive(Debug)]
pub(super) struct Sweep<'a> {
    pub(super) resource: Resource<'a>,
    pub(super) delete: Vec<ObjectId>,
    pub(super) waits: Vec<Wait>,
    pub(super) estimate_seconds: i64,
    pub(super) error: Option<String>,
    failed: bool,
}

impl<'a> Sweep<'a> {
    /// `failure` is what the server says to the delete or the list, if it refuses.
    pub(super) fn run(objects: &[Node<'_>], resource: Resource<'a>, failure: Option<&str>, clock: Clock) -> Self {
        let undeleted = objects.iter().filter(|object| !object.is_being_deleted());
        let waits: Vec<_> =
            objects.iter().filter_map(|&object| wait_for(object, failure.is_some(), clock.now)).collect();
        let grace = if resource.is_pods() { grace_estimate(objects, clock) } else { 0 };
        let (estimate_seconds, error) = match (failure, waits.first()) {
            (Some(message), _) => (grace, Some(message.to_owned())),
            (None, None) => (0, None),
            _ if grace > 0 => (grace, None),
            _ if waits.iter().any(|wait| !wait.finalizers.is_empty()) => (FINALIZER_SECONDS, None),
            (None, Some(first)) => (0, Some(unexpected_items(&resource, &first.object))),
        };
        let delete = undeleted.map(|object| object.object_id()).collect();
        Self { resource, delete, waits, estimate_seconds, error, failed: failure.is_some() }
    }

    /// For a resource whose turn has not come: nothing is deleted, and everything stays.
    pub(super) fn deferred(objects: &[Node<'_>], resource: Resource<'a>, failure: Option<&str>) -> Self {
        let wait = |object: &Node<'_>| Wait {
            object: object.object_id(),
            cause: "earlier-band".to_owned(),
            finalizers: object.at("metadata.finalizers").items().map(|name| name.text().to_owned()).collect(),
            until: None,
        };
        let waits = objects.iter().map(wait).collect();
        Self {
            resource,
            delete: Vec::new(),
            waits,
            estimate_seconds: 0,
            error: failure.map(str::to_owned),
            failed: false,
        }
    }

    /// What the controller counts as remaining. After a failure that is nothing, whatever is really there.
    pub(super) fn counted(&self) -> &[Wait] {
        if self.failed { &[] } else { &self.waits }
    }
}

pub(super) fn wait_for(object: Node<'_>, delete_fails: bool, now: Timestamp) -> Option<Wait> {
    let finalizers: Vec<_> = (object.metadata().get("finalizers").items().map(Node::text))
        .filter(|&finalizer| delete_fails || survives_sweep(finalizer))
        .map(str::to_owned)
        .collect();
    let (cause, until) = match grace_deadline(object, now) {
        _ if delete_fails && !object.is_being_deleted() => ("delete-failed", None),
        Some(deadline) if deadline > now => ("grace-period", Some(deadline)),
        Some(deadline) => ("overdue", Some(deadline)),
        None if !finalizers.is_empty() => ("finalizers", None),
        None => return None,
    };
    let until = until.map(|deadline| deadline.to_string());
    Some(Wait { object: object.object_id(), cause: cause.to_owned(), finalizers, until })
}

/// A background delete strips the garbage collector's two finalizers.
pub(super) fn survives_sweep(finalizer: &str) -> bool {
    !matches!(finalizer, "foregroundDeletion" | "orphan")
}

/// When a Pod's grace ends. Until its kubelet confirms, it stays even past that time.
pub(super) fn grace_deadline(object: Node<'_>, now: Timestamp) -> Option<Timestamp> {
    if !object.is("", "Pod") {
        return None;
    }
    let metadata = object.metadata();
    if let Some(deadline) = metadata.get("deletionTimestamp").timestamp() {
        return metadata.get("deletionGracePeriodSeconds").int().is_some_and(|grace| grace > 0).then_some(deadline);
    }
    let may_run = !object.at("spec.nodeName").text().is_empty() && may_be_running(object);
    (may_run && grace_seconds(object) > 0).then(|| now.after(grace_seconds(object)))
}

/// The longest grace among unfinished Pods, whole, until the namespace has been terminating for that long.
fn grace_estimate(pods: &[Node<'_>], clock: Clock) -> i64 {
    let longest = pods.iter().filter(|&&pod| may_be_running(pod)).map(|&pod| grace_seconds(pod)).max().unwrap_or(0);
    if clock.now.seconds_since(clock.namespace_deleted) < longest { longest } else { 0 }
}

fn grace_seconds(pod: Node<'_>) -> i64 {
    match pod.at("spec.terminationGracePeriodSeconds").int() {
        None => DEFAULT_GRACE_SECONDS,
        // As the API server defaults it.
        Some(..0) => 1,
        Some(seconds) => seconds,
    }
}

pub(super) fn may_be_running(pod: Node<'_>) -> bool {
    !matches!(pod.at("status.phase").text(), "Succeeded" | "Failed")
}

fn unexpected_items(Resource { group, plural }: &Resource<'_>, example: &ObjectId) -> String {
    let namespace = example.namespace.as_deref().unwrap_or_default();
    let version = example.api_version.rsplit('/').next().unwrap_or_default();
    format!("unexpected items still remain in namespace: {namespace} for gvr: {group}/{version}, Resource={plural}")
}
