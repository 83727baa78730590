//! One pass of Kubernetes' namespace controller.

use std::collections::{BTreeMap, BTreeSet};

use kubeverdict_macros::contract;
use serde::{Deserialize, Serialize};

use super::conditions::{self, Condition, Observations};
use super::contents::{Contents, NamespaceRequest};
use super::sweep::{Clock, Sweep, Wait};
use crate::object::wording::counted;
use crate::object::{Finding, InputError, Node, ObjectId, Severity, Snapshot, Timestamp};
use crate::order::resources::Resource;

/// The controller's own entry in `spec.finalizers`.
const CONTROLLER_FINALIZER: &str = "kubernetes";

/// What the API server will say during the pass, which no snapshot shows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(hashmap_as_object))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct NamespacePassOptions {
    /// The server's message for each resource (`pods`, `jobs.batch`) that cannot be deleted or listed.
    pub delete_errors: BTreeMap<String, String>,
    /// The server's message for each `GROUP/VERSION` that discovery cannot reach; empty for the usual one.
    /// An APIService in the snapshot that is not available counts without being named here.
    pub undiscovered_groups: BTreeMap<String, String>,
    /// Any other error from discovery.
    pub discovery_error: Option<String>,
    /// An error from parsing the group versions that discovery gave.
    pub parsing_error: Option<String>,
    /// How many passes in a row have failed before this one, for the back-off.
    pub failed_passes: u32,
}

/// What the namespace controller does next, and what it finds once its deletes have returned.
#[contract]
pub struct NamespacePass {
    /// Where the pass ends: `not-terminating`, `pods`, `content`, `other-finalizers` or `gone`. More may be added.
    pub stage: String,
    /// The same, as a sentence.
    pub summary: String,
    /// Whether the Namespace is still terminating afterwards.
    pub held: bool,
    /// What to delete now, Pods first.
    pub delete: Vec<ObjectId>,
    /// What is then still there.
    pub wait_for: Vec<Wait>,
    /// The five conditions; or the stored ones, where the controller stops before it looks at the content.
    pub conditions: Vec<Condition>,
    /// Whether `conditions` differ from the stored ones.
    pub write: bool,
    /// What `spec.finalizers` becomes once every delete has succeeded, if the controller is done.
    pub finalizers: Option<Vec<String>>,
    /// When the next pass is due, if the controller is not done.
    pub retry_after_ms: Option<u64>,
    /// Where the conditions mislead, or the pass rests on an assumption.
    pub findings: Vec<Finding>,
}

/// The next pass of a namespace's deletion, as Kubernetes 1.34 makes it. Pods go before everything else.
///
/// The snapshot is taken to be the namespace's whole content, and deletes to succeed unless `options` say otherwise.
///
/// # Errors
/// If the snapshot cannot be read or lacks the Namespace, or `now` is not a time.
pub fn next_namespace_pass(
    request: &NamespaceRequest,
    options: &NamespacePassOptions,
) -> Result<NamespacePass, InputError> {
    let now = Timestamp::argument("now", &request.now)?;
    let snapshot = Snapshot::read(&request.snapshot)?;
    let contents = Contents::of(&request.namespace, &snapshot)?;
    let namespace = contents.namespace.object;
    let stored = conditions::stored(namespace);

    let deleted = namespace.metadata().get("deletionTimestamp");
    if !deleted.is_set() {
        return Ok(NamespacePass::idle("not-terminating", "The namespace is not being deleted.".to_owned(), stored));
    }
    let namespace_deleted = (deleted.timestamp()).ok_or_else(|| {
        contents.namespace.error(deleted, "invalid-time", "deletionTimestamp is not an RFC 3339 time")
    })?;
    if namespace.at("spec.finalizers").is_empty() {
        return Ok(NamespacePass::finished(namespace, stored));
    }

    let resources = resources_in_order(&contents, options);
    let sweeps = sweep_in_order(&resources, &contents, options, Clock { now, namespace_deleted });
    let held_by_pods = sweeps.first().is_some_and(holds_everything_else);
    let observed = Observations {
        discovery_error: discovery_error(&snapshot, options),
        parsing_error: options.parsing_error.clone(),
        delete_errors: sweeps.iter().filter_map(|sweep| sweep.error.clone()).collect(),
        totals: if held_by_pods { &[] } else { &sweeps },
    };
    let failed =
        observed.discovery_error.is_some() || observed.parsing_error.is_some() || !observed.delete_errors.is_empty();
    let conditions = conditions::after(observed, &stored, now);
    let write = conditions.iter().any(|condition| !stored.contains(condition));
    let findings = warnings(&contents, &sweeps, options);
    let estimate = sweeps.iter().map(|sweep| sweep.estimate_seconds.unsigned_abs()).max().unwrap_or(0);
    let (delete, wait_for): (Vec<_>, Vec<_>) = sweeps.into_iter().map(|sweep| (sweep.delete, sweep.waits)).unzip();
    let (delete, wait_for) = (delete.concat(), wait_for.concat());

    let outcome = if failed || estimate > 0 {
        let (stage, summary) = unfinished(held_by_pods, failed, wait_for.len());
        let retry_after_ms = if failed { back_off_ms(options.failed_passes) } else { requeue_ms(estimate) };
        NamespacePass {
            held: true,
            retry_after_ms: Some(retry_after_ms),
            ..NamespacePass::idle(stage, summary, conditions)
        }
    } else {
        let finalizers = other_spec_finalizers(namespace).into_iter().map(str::to_owned).collect();
        NamespacePass { finalizers: Some(finalizers), ..NamespacePass::finished(namespace, conditions) }
    };
    Ok(NamespacePass { delete, wait_for, write, findings, ..outcome })
}

impl NamespacePass {
    fn idle(stage: &str, summary: String, conditions: Vec<Condition>) -> Self {
        Self {
            stage: stage.to_owned(),
            summary,
            held: false,
            delete: Vec::new(),
            wait_for: Vec::new(),
            conditions,
            write: false,
            finalizers: None,
            retry_after_ms: None,
            findings: Vec::new(),
        }
    }

    /// The controller has nothing more to do, which removes the Namespace only if nobody else holds it.
    fn finished(namespace: Node<'_>, conditions: Vec<Condition>) -> Self {
        let mut others = other_spec_finalizers(namespace);
        others.extend(namespace.metadata().get("finalizers").items().map(Node::text));
        if others.is_empty() {
            return Self::idle(
                "gone",
                "Nothing is left after this pass, and the namespace goes.".to_owned(),
                conditions,
            );
        }
        let others = Vec::from_iter(others).join(", ");
        let summary = format!("The controller is done, but the Namespace's own finalizers hold it: {others}.");
        Self { held: true, ..Self::idle("other-finalizers", summary, conditions) }
    }
}

fn unfinished(held_by_pods: bool, failed: bool, remaining: usize) -> (&'static str, String) {
    if held_by_pods {
        ("pods", format!("Nothing else is deleted while Pods remain: {} left.", counted(remaining, "Pod")))
    } else if failed {
        ("content", "The pass fails, and is tried again with back-off.".to_owned())
    } else {
        ("content", format!("The namespace waits for finalizers on {}.", counted(remaining, "object")))
    }
}

/// Every resource that has objects or an error, Pods first.
fn resources_in_order<'a>(contents: &Contents<'a>, options: &'a NamespacePassOptions) -> Vec<Resource<'a>> {
    let failing = options.delete_errors.keys().map(|name| Resource::parse(name));
    let mut resources = Vec::from_iter(contents.by_resource.keys().cloned().chain(failing).collect::<BTreeSet<_>>());
    resources.sort_by_key(|resource| !resource.is_pods());
    resources
}

fn sweep_in_order<'a>(
    resources: &'a [Resource<'a>],
    contents: &Contents<'a>,
    options: &NamespacePassOptions,
    clock: Clock,
) -> Vec<Sweep<'a>> {
    let failures: BTreeMap<_, _> =
        options.delete_errors.iter().map(|(name, message)| (Resource::parse(name), message.as_str())).collect();
    let mut sweeps = Vec::new();
    for resource in resources {
        let objects: Vec<_> =
            contents.by_resource.get(resource).into_iter().flat_map(BTreeMap::values).copied().collect();
        let sweep = sweeps.push_mut(Sweep::run(resource, &objects, failures.get(resource).copied(), clock));
        if holds_everything_else(sweep) {
            break;
        }
    }
    sweeps
}

fn holds_everything_else(sweep: &Sweep<'_>) -> bool {
    sweep.resource.is_pods() && !sweep.counted().is_empty()
}

fn discovery_error(snapshot: &Snapshot<'_>, options: &NamespacePassOptions) -> Option<String> {
    let mut groups: BTreeMap<_, _> = snapshot
        .objects()
        .map(|located| located.object)
        .filter(|object| object.is("apiregistration.k8s.io", "APIService"))
        .filter(|service| {
            service.condition("Available").is_some_and(|available| available.get("status").text() == "False")
        })
        .filter_map(|service| service.name().split_once('.'))
        .map(|(version, group)| (format!("{group}/{version}"), String::new()))
        .collect();
    groups.extend(options.undiscovered_groups.clone());
    options.discovery_error.clone().or_else(|| conditions::undiscovered(&groups))
}

fn other_spec_finalizers(namespace: Node<'_>) -> BTreeSet<&str> {
    namespace.at("spec.finalizers").items().map(Node::text).filter(|&name| name != CONTROLLER_FINALIZER).collect()
}

/// 5 ms, doubling up to a minute.
fn back_off_ms(failed_passes: u32) -> u64 {
    (5 << failed_passes.min(16)).min(60_000)
}

fn requeue_ms(estimate_seconds: u64) -> u64 {
    (estimate_seconds.min(u32::MAX.into()) / 2 + 1) * 1000
}

fn warnings(contents: &Contents<'_>, sweeps: &[Sweep<'_>], options: &NamespacePassOptions) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut warn = |code, message: String, help: &str| {
        findings.push(Finding::new(Severity::Warning, code, message).with_help(help));
    };
    if let Some(pods) = sweeps.first().filter(|sweep| sweep.resource.is_pods() && !sweep.waits.is_empty()) {
        let pods_left = counted(pods.waits.len(), "Pod");
        if holds_everything_else(pods) {
            let message = format!("the conditions say that all content is removed, with {pods_left} still there");
            warn(
                "misleading-conditions",
                message,
                "Kubernetes leaves Pods out of its totals: read the Pods themselves",
            );
        } else {
            let message = format!("deleting Pods fails, so Kubernetes deletes everything else around {pods_left}");
            warn("order-fails-open", message, "NetworkPolicies go too: lift what refuses the delete, or stop the Pods");
        }
    }
    let last_failure = contents.namespace.object.condition(conditions::CONTENT_FAILURE);
    if last_failure.is_some_and(|condition| condition.get("status").text() == "True")
        && options.delete_errors.is_empty()
        && sweeps.iter().all(|sweep| sweep.error.is_none())
    {
        let message = "unchecked: deleting failed in the last pass, and this answer assumes that it now succeeds";
        warn("unchecked", message.to_owned(), "if it still fails, give the error as a delete error for that resource");
    }
    for sweep in sweeps.iter().filter(|sweep| !sweep.counted().is_empty()) {
        let example = contents.by_resource.get(sweep.resource).and_then(|objects| objects.values().next());
        if let Some(object) = example.filter(|&&object| contents.resources.is_assumed(object)) {
            let message = format!("unchecked: the resource of {} is assumed to be {}", object.kind(), sweep.resource);
            warn("unchecked", message, "add its CustomResourceDefinition to the snapshot");
        }
    }
    findings
}
