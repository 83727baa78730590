//! One pass of a namespace controller: Kubernetes' own, or a strict one.

use std::collections::{BTreeMap, BTreeSet};

use kubeverdict_macros::contract;
use serde::{Deserialize, Serialize};

use super::conditions::{self, Condition, Observations};
use super::contents::{Contents, NamespaceRequest, other_spec_finalizers};
use super::sweep::{Clock, Sweep, Wait};
use super::{mirror, strict};
use crate::object::wording::counted;
use crate::object::{Finding, InputError, Node, ObjectId, Severity, Snapshot, Timestamp};
use crate::order::bands::{Band, Bands};
use crate::order::resources::Resource;

/// Which pass to make, and what the API server will say during it, which no snapshot shows.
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
    /// Delete band by band, never move on while a Pod may be running, and count all that remains in the conditions.
    pub strict: bool,
    /// How long the strict pass waits for a band before it starts the next as well. This gives up its guarantee:
    /// a Pod that outlasts the timeout runs on without its policies.
    pub band_timeout_seconds: Option<u32>,
}

impl NamespacePassOptions {
    pub(super) fn failures(&self) -> BTreeMap<Resource<'_>, &str> {
        self.delete_errors.iter().map(|(name, message)| (Resource::parse(name), message.as_str())).collect()
    }
}

/// How far the deletes of a pass get.
#[derive(Default)]
pub(super) struct Progress<'a> {
    pub(super) sweeps: Vec<Sweep<'a>>,
    /// The band that everything after it waits for.
    pub(super) held_by: Option<Band>,
    /// How soon that band times out.
    pub(super) timeout_in_seconds: Option<u64>,
    pub(super) findings: Vec<Finding>,
}

/// What the namespace controller does next, and what it finds once its deletes have returned.
#[contract]
pub struct NamespacePass {
    /// Where the pass ends: `not-terminating`, `workload-controllers` (if it is strict), `pods`, `content`,
    /// `other-finalizers` or `gone`. More may be added.
    pub stage: String,
    /// The same, as a sentence.
    pub summary: String,
    /// Whether the Namespace is still terminating afterwards.
    pub held: bool,
    /// What to delete now, in order.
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

/// The next pass of a namespace's deletion, as Kubernetes 1.34 makes it, with Pods before everything else; or the
/// [`strict`](NamespacePassOptions::strict) one.
///
/// The snapshot is taken to be the namespace's whole content, and deletes to succeed unless `options` say otherwise.
///
/// # Errors
/// If the snapshot cannot be read or lacks the Namespace, `now` is not a time, a rule file is at fault,
/// or a band timeout is given for a pass that is not strict.
pub fn next_namespace_pass(
    request: &NamespaceRequest,
    options: &NamespacePassOptions,
) -> Result<NamespacePass, InputError> {
    if options.band_timeout_seconds.is_some() && !options.strict {
        return Err(InputError::new("invalid-options", "only the strict pass has bands to time out: ask for it too"));
    }
    let bands = options.strict.then(|| Bands::read(&request.rules)).transpose()?;
    let now = Timestamp::argument("now", &request.now)?;
    let snapshot = Snapshot::read(&request.snapshot)?;
    let contents = Contents::of(&request.namespace, &snapshot)?;
    let namespace = contents.namespace.object;
    let stored = conditions::stored(namespace);

    let Some(namespace_deleted) = contents.deleted()? else {
        return Ok(NamespacePass::idle("not-terminating", "The namespace is not being deleted.".to_owned(), stored));
    };
    if namespace.at("spec.finalizers").is_empty() {
        return Ok(NamespacePass::finished(namespace, stored));
    }

    let clock = Clock { now, namespace_deleted };
    let Progress { sweeps, held_by, timeout_in_seconds, mut findings } = match &bands {
        Some(bands) => strict::sweep(&contents, bands, options, clock),
        None => mirror::sweep(&contents, options, clock),
    };
    let totals = sweeps.iter().map(|sweep| match held_by {
        _ if options.strict => (&sweep.resource, sweep.waits.as_slice()),
        Some(_) => (&sweep.resource, [].as_slice()),
        None => (&sweep.resource, sweep.counted()),
    });
    let observed = Observations {
        discovery_error: discovery_error(&snapshot, &contents, options),
        parsing_error: options.parsing_error.clone(),
        delete_errors: sweeps.iter().filter_map(|sweep| sweep.error.clone()).collect(),
        totals: totals.collect(),
    };
    let failed =
        observed.discovery_error.is_some() || observed.parsing_error.is_some() || !observed.delete_errors.is_empty();
    let conditions = conditions::after(observed, &stored, now);
    let write = conditions.iter().any(|condition| !stored.contains(condition));
    findings.extend(assumptions(&contents, &sweeps, options));
    let estimate = sweeps.iter().map(|sweep| sweep.estimate_seconds.unsigned_abs()).max().unwrap_or(0);
    let (delete, wait_for): (Vec<_>, Vec<_>) = sweeps.into_iter().map(|sweep| (sweep.delete, sweep.waits)).unzip();
    let (delete, wait_for) = (delete.concat(), wait_for.concat());

    let outcome = if failed || estimate > 0 || held_by.is_some() {
        let (stage, summary) = unfinished(held_by, options.strict, failed, wait_for.len());
        let retry_after_ms = if failed { back_off_ms(options.failed_passes) } else { requeue_ms(estimate) };
        let retry_after_ms = timeout_in_seconds.map_or(retry_after_ms, |left| retry_after_ms.min(left.max(1) * 1000));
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

fn unfinished(held_by: Option<Band>, strict: bool, failed: bool, remaining: usize) -> (&'static str, String) {
    match held_by {
        Some(Band::WorkloadControllers) => {
            ("workload-controllers", "Nothing else is deleted until what makes Pods is seen to be gone.".to_owned())
        }
        Some(Band::Workloads) if strict => ("pods", "Nothing else is deleted while a Pod may be running.".to_owned()),
        Some(Band::Workloads) => {
            ("pods", format!("Nothing else is deleted while Pods remain: {} left.", counted(remaining, "Pod")))
        }
        _ if failed => ("content", "The pass fails, and is tried again with back-off.".to_owned()),
        Some(_) => ("content", "Policies are not deleted until everything else is seen to be gone.".to_owned()),
        None => ("content", format!("The namespace waits for finalizers on {}.", counted(remaining, "object"))),
    }
}

/// Every resource that has objects or an error, Pods first.
pub(super) fn resources_in_order<'a>(
    contents: &Contents<'a>,
    failures: &BTreeMap<Resource<'a>, &str>,
) -> Vec<Resource<'a>> {
    let mut resources =
        Vec::from_iter(BTreeSet::from_iter(contents.by_resource.keys().chain(failures.keys()).cloned()));
    resources.sort_by_key(|resource| !resource.is_pods());
    resources
}

fn discovery_error(snapshot: &Snapshot<'_>, contents: &Contents<'_>, options: &NamespacePassOptions) -> Option<String> {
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
    for (&group, &error) in &contents.info.undiscovered {
        groups.entry(group.to_owned()).or_insert_with(|| error.to_owned());
    }
    groups.extend(options.undiscovered_groups.clone());
    options.discovery_error.clone().or_else(|| conditions::undiscovered(&groups))
}

/// 5 ms, doubling up to a minute.
fn back_off_ms(failed_passes: u32) -> u64 {
    (5 << failed_passes.min(16)).min(60_000)
}

fn requeue_ms(estimate_seconds: u64) -> u64 {
    (estimate_seconds.min(u32::MAX.into()) / 2 + 1) * 1000
}

fn assumptions(contents: &Contents<'_>, sweeps: &[Sweep<'_>], options: &NamespacePassOptions) -> Vec<Finding> {
    let mut findings = contents.info.gaps();
    let last_failure = contents.namespace.object.condition(conditions::CONTENT_FAILURE);
    if last_failure.is_some_and(|condition| condition.get("status").text() == "True")
        && options.delete_errors.is_empty()
        && sweeps.iter().all(|sweep| sweep.error.is_none())
    {
        let message = "unchecked: deleting failed in the last pass, and this answer assumes that it now succeeds";
        let help = "if it still fails, give the error as a delete error for that resource";
        findings.push(Finding::new(Severity::Warning, "unchecked", message).with_help(help));
    }
    let counted = sweeps.iter().filter(|sweep| !sweep.counted().is_empty());
    findings.extend(counted.filter_map(|sweep| contents.assumed_name(&sweep.resource)));
    findings
}
