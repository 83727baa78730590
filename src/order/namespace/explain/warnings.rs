//! What an explanation says beside its blockers: what comes next, and what could not be checked.

use std::collections::{BTreeMap, BTreeSet};

use super::Diagnosis;
use super::chain::Root;
use super::gates::ADMISSION;
use super::scene::{Scene, Stage};
use super::survey::Survey;
use crate::object::wording::{a_few, counted, quoted};
use crate::object::{Finding, Node, Severity};
use crate::order::explanation::Blocker;
use crate::order::namespace::contents::other_spec_finalizers;
use crate::order::namespace::mirror::{misleading_conditions, order_fails_open};

/// One finding for each cause that the deletion has yet to meet. Those that differ only in their object are counted.
pub(super) fn next_problems(blockers: &[Blocker]) -> Vec<Finding> {
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for blocker in blockers.iter().filter(|blocker| blocker.caused_by.is_empty()) {
        let name = if blocker.namespace.is_some() { "" } else { blocker.name.as_str() };
        alike.entry((&blocker.cause, &blocker.kind, name)).or_default().push(blocker);
    }
    let finding = |alike: &Vec<&Blocker>| {
        let Blocker { kind, cause, evidence, remedy, .. } = alike.first()?;
        let names = Vec::from_iter(alike.iter().map(|blocker| quoted(&blocker.name)));
        let message = format!("next in the way: {} {}. {}", kind.escape_debug(), a_few(&names), evidence.join(" "));
        let command = remedy.command.as_ref().map(|command| format!(" Risk: {} Command: {command}", remedy.risk));
        Some(warning(cause, message, &(remedy.advice.clone() + &command.unwrap_or_default())))
    };
    alike.values().filter_map(finding).collect()
}

/// What is known, and is no blocker.
pub(super) fn remarks(scene: &Scene<'_>, survey: &Survey<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let contents = &scene.contents;
    if matches!(scene.namespace.name(), "default" | "kube-public" | "kube-system") {
        let message = "the API server refuses to delete this namespace".to_owned();
        findings.push(warning("protected-namespace", message, "delete the objects in it instead"));
    }
    if survey.refused_pods > 0 {
        findings.push(order_fails_open(survey.refused_pods));
    }
    if scene.stage == Stage::Pods && scene.reported.remaining.is_empty() {
        findings.push(misleading_conditions(contents.pods().count()));
    }
    if scene.stage == Stage::OtherFinalizers {
        let left: usize = contents.by_resource.values().map(BTreeMap::len).sum();
        if left > 0 {
            let message = format!("the controller has let go of the namespace with {} in it", counted(left, "object"));
            let help = "delete them before the Namespace goes, or they stay in storage and return with its name";
            findings.push(warning("content-left-behind", message, help));
        }
        return findings;
    }
    let help = "make sure that its controller runs, and not in this namespace";
    for (finalizer, &(count, example)) in &survey.finalizers {
        let (objects, example) = (counted(count, "object"), quoted(&format!("{} {}", example.kind(), example.name())));
        let message =
            format!("the finalizer {} has yet to be removed from {objects}, such as {example}", quoted(finalizer));
        findings.push(warning("finalizer-ahead", message, help));
    }
    let in_metadata = scene.namespace.at("metadata.finalizers").items().map(Node::text);
    for finalizer in other_spec_finalizers(scene.namespace).into_iter().chain(in_metadata) {
        let message = format!("the finalizer {} has yet to be removed from the Namespace itself", quoted(finalizer));
        findings.push(warning("finalizer-ahead", message, help));
    }
    findings
}

pub(super) fn unchecked(diagnosis: &Diagnosis<'_>, survey: &Survey<'_>) -> Vec<Finding> {
    let Diagnosis { scene, gates, conversions, .. } = diagnosis;
    let mut findings = scene.contents.info.gaps();
    let mut add = |what: String, help: &str| findings.push(warning("unchecked", format!("unchecked: {what}"), help));
    for what in unseen(scene) {
        add(format!("the controller counts {what}"), "add them to the snapshot");
    }
    let blamed = survey.blockers.roots.iter().chain(&survey.next.roots).filter_map(Root::gate);
    let blamed = BTreeSet::from_iter(blamed.map(|found| found.gate));
    let passed = BTreeSet::from_iter(survey.gates.iter().map(|found| found.gate));
    for gate in passed.difference(&blamed).filter_map(|&place| gates.all.get(place)) {
        let what = format!("the {} could refuse a step of the deletion. {}", gate.title(), gate.suspicion.evidence);
        add(what, "try the delete or the patch with kubectl's --dry-run=server");
    }
    for (kind, evidence) in conversions.unverified() {
        let what = format!("deleting any {} needs its conversion webhook. {evidence}", quoted(kind));
        add(what, "list them with kubectl: if that works, so does the webhook");
    }
    let context = unsupplied(scene);
    if !context.is_empty() && scene.stage != Stage::OtherFinalizers {
        add(format!("the snapshot does not show all {}", context.join(", ")), "read the namespace from its cluster");
    }
    findings.extend(scene.contents.by_resource.keys().filter_map(|resource| scene.contents.assumed_name(resource)));
    findings
}

/// What the conditions count and the snapshot lacks, unless it is known to have gone since.
pub(super) fn unseen(scene: &Scene<'_>) -> impl Iterator<Item = String> {
    let info = &scene.contents.info;
    let read = info.listed.keys().filter(|(group, kind)| info.has_all(group, kind));
    let read = BTreeSet::from_iter(read.map(|&(group, kind)| scene.resource(group, kind)));
    scene.reported.remaining.iter().filter_map(move |(resource, count)| {
        let held = scene.contents.by_resource.get(resource).map_or(0, BTreeMap::len);
        let is_short = held < count.parse().unwrap_or(1) && !read.contains(resource);
        let resource = quoted(&resource.to_string());
        is_short.then(|| format!("{} of {resource}, and the snapshot holds {held}", count.escape_debug()))
    })
}

/// The kinds outside the namespace that can hang it, and of which nothing says that they were read.
fn unsupplied(scene: &Scene<'_>) -> Vec<String> {
    let info = &scene.contents.info;
    let kinds = [
        ("apiregistration.k8s.io", "APIService"),
        (ADMISSION, "MutatingWebhookConfiguration"),
        (ADMISSION, "ValidatingWebhookConfiguration"),
        (ADMISSION, "ValidatingAdmissionPolicyBinding"),
    ];
    let nodes = scene
        .contents
        .pods()
        .any(|pod| pod.at("spec.nodeName").str().is_some_and(|name| scene.find("", "Node", ("", name)).is_none()));
    let kinds = kinds.into_iter().chain(nodes.then_some(("", "Node"))).chain(info.is_present.then_some(("", "Pod")));
    let unlisted =
        kinds.filter(|kind| !info.listed.contains_key(kind)).map(|(group, kind)| scene.resource(group, kind));
    unlisted.filter(|resource| !info.unread.contains_key(resource)).map(|resource| resource.plural).collect()
}

fn warning(code: &str, message: String, help: &str) -> Finding {
    Finding::new(Severity::Warning, code, message).with_help(help)
}
