//! The Namespace itself as a blocker.

use super::chain::Hold;
use super::finalizers::{holds_it, others_follow, roots};
use super::gates::Match;
use super::leftover::after_its_cause;
use super::matching::Operation;
use super::reported::controller_says;
use super::scene::Scene;
use super::suspicion::{Certainty, Horizon};
use super::{Diagnosis, PATIENCE_SECONDS, warnings};
use crate::object::Node;
use crate::object::wording::quoted;
use crate::order::explanation::{Blocker, Remedy};
use crate::order::kubectl::Target;
use crate::order::namespace::contents::other_spec_finalizers;

/// The controller looks at every namespace this often, and takes a few seconds to start.
const RESYNC_SECONDS: i64 = 310;

pub(super) fn not_started<'a>(scene: &Scene<'a>) -> Hold<'a> {
    let seconds = scene.seconds_deleted(scene.namespace).max(0);
    let evidence =
        vec![format!("It was deleted {seconds} s ago, and the namespace controller has written no condition.")];
    if seconds <= PATIENCE_SECONDS {
        let remedy = Remedy::harmless("Wait: the first pass starts 5 seconds after the delete.");
        return Hold::passing(blocker(scene, "not-started", evidence, remedy));
    }
    let advice = "Check that kube-controller-manager runs, holds its lease and has its namespace controller on.";
    Hold::stuck(blocker(scene, "controller-not-running", evidence, Remedy::harmless(advice)), Vec::new())
}

/// The Namespace's own finalizers, once the controller has let go.
pub(super) fn finalizers<'a>(diagnosis: &Diagnosis<'a>) -> Option<Hold<'a>> {
    let scene = &diagnosis.scene;
    let mut in_spec = other_spec_finalizers(scene.namespace).into_iter();
    let mut in_metadata = scene.namespace.at("metadata.finalizers").items().map(Node::text);
    let (cause, operation, fault, remedy) = if let Some(finalizer) = in_spec.next() {
        let fault = format!("The namespace controller is done, but {} is still in spec.finalizers.", quoted(finalizer));
        let advice = "Restore the controller that added the entry: it takes it out once it has cleaned up.";
        ("namespace-spec-finalizer", Operation::Finalize, fault, Remedy::harmless(advice))
    } else {
        let finalizer = in_metadata.next()?;
        let resource = scene.resource("", "Namespace");
        let remedy = Remedy::new(
            "Restore the controller that serves the finalizer. Failing that, remove this one finalizer.",
            Target::new(&resource, scene.namespace).remove_finalizer(scene.namespace, finalizer),
            "The controller's clean-up never runs: what it keeps for this namespace elsewhere stays.",
        );
        ("namespace-finalizer", Operation::Update, holds_it(scene.namespace, finalizer), remedy)
    };
    let gates = gates(diagnosis, operation, |certainty| certainty.convicts(Horizon::Now));
    let refusal = diagnosis.titles(&gates).map(|titles| format!("Removing it has to pass the {titles}."));
    let evidence = [fault].into_iter().chain(others_follow(in_spec.chain(in_metadata))).chain(refusal).collect();
    Some(Hold::stuck(blocker(scene, cause, evidence, remedy), roots(gates)))
}

/// What will refuse the controller's last write, or the removal of another finalizer after it.
pub(super) fn ahead<'a>(diagnosis: &Diagnosis<'a>) -> Option<Hold<'a>> {
    let convicts = |certainty: Certainty| certainty.convicts(Horizon::Ahead);
    let mut found = gates(diagnosis, Operation::Finalize, convicts);
    if !diagnosis.scene.namespace.at("metadata.finalizers").is_empty() {
        found.extend(gates(diagnosis, Operation::Update, convicts));
    }
    refused(diagnosis, found)
}

/// Why the controller has not let go, when no object is in its way.
pub(super) fn unexplained<'a>(diagnosis: &Diagnosis<'a>) -> Hold<'a> {
    let scene = &diagnosis.scene;
    let stuck = |cause, evidence, remedy| Hold::stuck(blocker(scene, cause, evidence, remedy), Vec::new());
    let unseen = Vec::from_iter(warnings::unseen(scene).map(|what| format!("The controller counts {what}.")));
    let is_overdue = scene.seconds_deleted(scene.namespace) > RESYNC_SECONDS;
    if !unseen.is_empty() || scene.contents.info.is_present && !scene.is_complete() {
        let fault = "Nothing that could be read holds it, but not everything could be read.".to_owned();
        let remedy =
            Remedy::harmless("Ask again with all of the namespace's content: the findings say what is missing.");
        return stuck("content-not-seen", [fault].into_iter().chain(unseen).collect(), remedy);
    }
    if let Some(error) = diagnosis.unexplained_failure().or_else(|| unexplained_discovery(scene)) {
        let evidence = vec!["The controller's last pass failed.".to_owned(), controller_says(error)];
        return stuck("pass-failed", evidence, start_pass(scene, "Mend what the error names, and then start a pass."));
    }
    let has_faults = scene.namespace.at("status.conditions").items().any(|found| found.get("status").text() == "True");
    if scene.contents.by_resource.is_empty() && !has_faults {
        let mut found = gates(diagnosis, Operation::Finalize, |certainty| certainty.convicts(Horizon::Now));
        if found.is_empty() {
            // A healthy webhook that sees every request is no suspect until the next pass must have come.
            let is_policy =
                |found: &Match| diagnosis.gates.all.get(found.gate).is_some_and(|gate| gate.webhook.is_none());
            found = gates(diagnosis, Operation::Finalize, |_| true);
            found.retain(|found| is_overdue || is_policy(found));
        }
        if let Some(hold) = refused(diagnosis, found) {
            return hold;
        }
    }
    let fault = "Nothing holds it but the controller's next pass, which can be 5 minutes after the last.";
    let advice = "Wait, or start a pass now. If that changes nothing, check that kube-controller-manager runs.";
    let blocker = blocker(scene, "awaiting-pass", vec![fault.to_owned()], start_pass(scene, advice));
    Hold { is_stuck: is_overdue && !has_faults, ..Hold::passing(blocker) }
}

/// Any change to the Namespace starts a pass, so the value is one that it has not had.
pub(super) fn start_pass(scene: &Scene<'_>, advice: &str) -> Remedy {
    let annotation = format!("kubeverdict/retry={}", scene.now);
    let command = Target::new(&scene.resource("", "Namespace"), scene.namespace)
        .command("annotate", &["--overwrite", &annotation]);
    Remedy::new(advice, command, "None: the annotation only wakes the controller.")
}

pub(super) fn gates(diagnosis: &Diagnosis<'_>, operation: Operation, counts: impl Fn(Certainty) -> bool) -> Vec<Match> {
    let scene = &diagnosis.scene;
    let checkpoint = diagnosis.gates.before(operation, &scene.resource("", "Namespace"), scene.namespace, scene);
    checkpoint.matches(scene.namespace, counts)
}

fn refused<'a>(diagnosis: &Diagnosis<'a>, gates: Vec<Match>) -> Option<Hold<'a>> {
    let fault = format!("Removing its own finalizers has to pass the {}.", diagnosis.titles(&gates)?);
    Some(Hold::stuck(blocker(&diagnosis.scene, "finalize-refused", vec![fault], after_its_cause()), roots(gates)))
}

/// An error that names its APIs has been put down to them, or found to be out of date.
fn unexplained_discovery<'a>(scene: &Scene<'a>) -> Option<&'a str> {
    scene.reported.discovery.filter(|_| scene.reported.undiscovered.is_empty())
}

fn blocker(scene: &Scene<'_>, cause: &str, evidence: Vec<String>, remedy: Remedy) -> Blocker {
    Blocker::new(scene.namespace.object_id(), cause, evidence, remedy)
}
