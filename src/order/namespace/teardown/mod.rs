//! Takes a namespace down from the inside, before the Namespace itself is deleted.
//!
//! Each step is worked out from a fresh snapshot, so a teardown can stop anywhere and start again.

mod contract;
#[cfg(test)]
mod tests;
mod waves;

use std::collections::{BTreeMap, BTreeSet};

pub use contract::{Deletion, TeardownOptions, TeardownStep};

use self::waves::Waves;
use super::contents::{Contents, NamespaceRequest};
use super::sweep::{Wait, wait_for};
use crate::object::wording::{a_few, counted, quoted, quoted_up_to};
use crate::object::{Finding, InputError, Node, Severity, Snapshot, Timestamp};
use crate::order::bands::{Band, Bands};
use crate::order::resources::Resource;

const SYSTEM_NAMESPACES: [&str; 4] = ["default", "kube-node-lease", "kube-public", "kube-system"];

/// A controller may put an object back once or twice before it learns that its owner has gone.
const ATTEMPTS: usize = 3;

/// Cluster-wide lists that only help to explain. Any other gap in a snapshot may hide something that must go first.
const BACKGROUND: [&str; 3] = ["admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io"];

/// What to delete next, so that operators outlive their custom resources and NetworkPolicies outlive every Pod.
///
/// Only objects in the namespace are named, and at last the Namespace. No finalizer is ever to be removed.
///
/// # Errors
/// If the snapshot or a rule file cannot be read, the snapshot lacks the Namespace, or `now` is not a time.
pub fn next_teardown_step(request: &NamespaceRequest, options: &TeardownOptions) -> Result<TeardownStep, InputError> {
    let now = Timestamp::argument("now", &request.now)?;
    let (snapshot, bands) = (Snapshot::read(&request.snapshot)?, Bands::read(&request.rules)?);
    let contents = Contents::of(&request.namespace, &snapshot)?;
    let namespace = contents.namespace.object;
    if let Some(summary) = refusal(namespace) {
        return Ok(TeardownStep::new("refused", summary));
    }

    let returning = Returning::new(&options.deleted);
    let is_left =
        |object| is_ambient(object) || returning.keeps_coming_back(object) && bands.rank(object) > Band::Workloads;
    let Waves { waves, mut findings } = Waves::of(&contents, &snapshot, &bands, is_left);
    let next = waves.first().map_or(&[][..], Vec::as_slice);
    let (going, to_delete): (Vec<_>, Vec<_>) = next.iter().partition(|object| object.is_being_deleted());
    let waits = Vec::from_iter(going.iter().filter_map(|&object| wait_for(object, false, now)));
    let left: usize = waves.iter().map(Vec::len).sum();

    findings.extend(gaps(&contents));
    findings.extend(options.delete_errors.iter().map(|(resource, error)| refused_delete(resource, error)));
    findings.extend(
        to_delete.iter().filter(|&&object| returning.keeps_coming_back(object)).map(|&object| put_back(object)),
    );
    findings.extend(options.stalled.then(|| stall(next, &waits)).flatten());
    findings.sort_by_key(|finding| finding.severity);

    let deletion = |object: Node<'_>| Deletion {
        object: object.object_id(),
        resource: contents.resources.of(object).to_string(),
        uid: object.at("metadata.uid").text().to_owned(),
    };
    let step = if findings.iter().any(|finding| finding.severity == Severity::Error) {
        let summary = format!("It is not safe to go on. The Namespace stays, with {} in it.", counted(left, "object"));
        TeardownStep::new("stopped", summary)
    } else if next.is_empty() {
        let summary = "Nothing that needs an order is left: deleting the Namespace.".to_owned();
        TeardownStep { delete: vec![deletion(namespace)], ..TeardownStep::new("namespace", summary) }
    } else if to_delete.is_empty() {
        TeardownStep::new("wait", format!("Waiting for {}; {left} to go.", named(next)))
    } else {
        let summary = format!("Deleting {}; {left} to go.", named(&to_delete));
        TeardownStep { delete: to_delete.into_iter().map(deletion).collect(), ..TeardownStep::new("delete", summary) }
    };
    let waves = waves.into_iter().chain([vec![namespace]]).map(|wave| wave.into_iter().map(Node::object_id).collect());
    Ok(TeardownStep { waves: waves.collect(), wait_for: waits, findings, ..step })
}

fn refusal(namespace: Node<'_>) -> Option<String> {
    let name = quoted(namespace.name());
    if SYSTEM_NAMESPACES.contains(&namespace.name()) {
        return Some(format!("{name} is a system namespace, which the cluster needs."));
    }
    let too_late = || format!("{name} is already terminating, so Kubernetes decides the order: explain it instead.");
    namespace.is_being_deleted().then(too_late)
}

/// What Kubernetes puts in every namespace, and would put back. It goes with the Namespace.
fn is_ambient(object: Node<'_>) -> bool {
    object.at("metadata.finalizers").is_empty()
        && matches!(
            (object.group(), object.kind(), object.name()),
            ("" | "events.k8s.io", "Event", _)
                | ("", "ServiceAccount", "default")
                | ("", "ConfigMap", "kube-root-ca.crt")
        )
}

/// How often each name has been deleted.
struct Returning<'a>(BTreeMap<(&'a str, &'a str, &'a str), usize>);

impl<'a> Returning<'a> {
    fn new(deleted: &'a [Deletion]) -> Self {
        let mut times = BTreeMap::new();
        for Deletion { object, .. } in deleted {
            *times.entry((object.api_version.as_str(), object.kind.as_str(), object.name.as_str())).or_default() += 1;
        }
        Self(times)
    }

    fn keeps_coming_back(&self, object: Node<'_>) -> bool {
        let times = self.0.get(&(object.api_version(), object.kind(), object.name()));
        !object.is_being_deleted() && times.is_some_and(|&times| times >= ATTEMPTS)
    }
}

/// What could not be read is an error where it could hide a Pod, a custom resource, or the operator of one.
fn gaps(contents: &Contents<'_>) -> Vec<Finding> {
    let has_finalized_resources = || contents.objects().any(waves::needs_its_operator);
    let matters = |resource: &Resource<'_>| match resource.plural.as_str() {
        "clusterroles" | "clusterrolebindings" => has_finalized_resources(),
        plural => !BACKGROUND.contains(&resource.group) && (resource.group, plural) != ("", "nodes"),
    };
    let is_fatal = !contents.info.undiscovered.is_empty() || contents.info.unread.keys().any(matters);
    let gaps = contents.info.gaps().into_iter().filter(|_| is_fatal);
    gaps.map(|gap| Finding { severity: Severity::Error, ..gap }).collect()
}

fn refused_delete(resource: &str, error: &str) -> Finding {
    Finding::new(Severity::Error, "delete-failed", format!("deleting {resource} failed: {}", quoted_up_to(400, error)))
        .with_help("lift what refuses it, and run the teardown again")
}

fn put_back(workload: Node<'_>) -> Finding {
    let message = format!("{} has been deleted {ATTEMPTS} times, and something keeps creating it", named(&[workload]));
    Finding::new(Severity::Error, "recreated", message)
        .with_help("stop what manages it from outside, such as a GitOps tool")
}

/// None while a Pod is still within its grace period, which ends by itself.
fn stall(next: &[Node<'_>], waits: &[Wait]) -> Option<Finding> {
    let finding = || {
        let finalizers = BTreeSet::from_iter(waits.iter().flat_map(|wait| &wait.finalizers).map(|name| quoted(name)));
        let held = if finalizers.is_empty() {
            String::new()
        } else {
            format!(", held by {}", a_few(&Vec::from_iter(finalizers)))
        };
        Finding::new(
            Severity::Error,
            "stalled",
            format!("nothing is going: the teardown waits for {}{held}", named(next)),
        )
        .with_help("what must outlast them has been kept; resolve them, and run the teardown again")
    };
    (!next.is_empty() && waits.iter().all(|wait| wait.cause != "grace-period")).then(finding)
}

fn named(objects: &[Node<'_>]) -> String {
    a_few(&Vec::from_iter(objects.iter().map(|object| format!("{}/{}", object.kind(), object.name()))))
}
