//! Why one object in the namespace stays, or would.

use super::chain::{Hold, Root};
use super::cluster::is_ready;
use super::gates::{Checkpoint, Match};
use super::reported::controller_says;
use super::suspicion::{Certainty, Horizon};
use super::{Diagnosis, MOMENT_SECONDS, own};
use crate::object::wording::quoted;
use crate::object::{Node, Timestamp};
use crate::order::explanation::{Blocker, Remedy};
use crate::order::kubectl::Target;
use crate::order::namespace::sweep::grace_deadline;
use crate::order::resources::Resource;

/// An object, with what was worked out once for its whole resource.
#[derive(Clone, Copy)]
pub(super) struct Leftover<'l, 'a> {
    pub(super) diagnosis: &'a Diagnosis<'a>,
    pub(super) object: Node<'a>,
    pub(super) resource: &'a Resource<'a>,
    pub(super) deletes: &'l Checkpoint<'a>,
    pub(super) updates: &'l Checkpoint<'a>,
}

impl<'a> Leftover<'_, 'a> {
    /// What keeps an object that has a `deletionTimestamp`.
    pub(super) fn lingering(self) -> Hold<'a> {
        let now = self.diagnosis.scene.now;
        match grace_deadline(self.object, now) {
            Some(deadline) if deadline > now => {
                let evidence = vec![format!("It has until {deadline} to stop.")];
                let remedy = Remedy::harmless("Wait: it goes when its containers stop, and at the latest then.");
                Hold::passing(self.blocker("pod-in-grace", evidence, remedy))
            }
            Some(deadline) => self.overdue(deadline),
            None => self.held_by_finalizers(),
        }
    }

    /// What refuses, or will refuse, the object's delete.
    pub(super) fn undeletable(self, horizon: Horizon) -> Option<Hold<'a>> {
        let Diagnosis { scene, conversions, .. } = self.diagnosis;
        let has_symptom = horizon == Horizon::Ahead || scene.reported.failure.is_some();
        let counts =
            |certainty: Certainty| certainty == Certainty::Certain || has_symptom && certainty.convicts(horizon);
        let gates = self.deletes.matches(self.object, counts);
        let (group, kind) = (self.object.group(), self.object.kind());
        let (cause, fault, conversion) = if conversions.fails((group, kind), horizon) {
            let fault = "It cannot be deleted while its kind cannot be converted.".to_owned();
            ("cannot-be-converted", fault, Some(Root::Conversion(group, kind)))
        } else {
            ("delete-refused", format!("Its delete has to pass the {}.", self.diagnosis.titles(&gates)?), None)
        };
        let roots = gates.into_iter().map(Root::Gate).chain(conversion).collect();
        Some(Hold::stuck(self.blocker(cause, vec![fault], after_its_cause()), roots))
    }

    /// For an object that nothing refuses, in a collection whose delete stops at an earlier one.
    pub(super) fn behind_refusal(self, refused: &str, roots: &[Root<'a>]) -> Hold<'a> {
        let fault = format!("The delete of its collection stops at {}, which is refused.", quoted(refused));
        Hold::stuck(self.blocker("behind-refused-delete", vec![fault], after_its_cause()), roots.to_vec())
    }

    /// For an object that outlived a failed pass, when nothing in the snapshot is to blame.
    pub(super) fn survived(self, failure: &str) -> Hold<'a> {
        let evidence = vec!["The controller could not delete it.".to_owned(), controller_says(failure)];
        let advice = "Mend what the controller's error names. The command then starts a pass at once.";
        Hold::stuck(self.blocker("delete-failed", evidence, own::start_pass(&self.diagnosis.scene, advice)), Vec::new())
    }

    /// What will keep the object once the controller gets to it.
    pub(super) fn ahead(self) -> Option<Hold<'a>> {
        let has_grace = grace_deadline(self.object, self.diagnosis.scene.now).is_some();
        // A kubelet ends a Pod's grace with a delete of its own.
        let refused = (has_grace || !self.object.is_being_deleted()).then(|| self.undeletable(Horizon::Ahead));
        let stranded = || {
            let node = self.node().filter(|&node| has_grace && !is_ready(node))?;
            let fault = format!("It will outstay its grace period, as its Node {} is not ready.", quoted(node.name()));
            Some(Hold::stuck(
                self.blocker("pod-stranded", vec![fault], after_its_cause()),
                vec![Root::Node(node.name())],
            ))
        };
        refused.flatten().or_else(stranded).or_else(|| self.finalizers_ahead())
    }

    fn overdue(self, deadline: Timestamp) -> Hold<'a> {
        let scene = &self.diagnosis.scene;
        let gates = self.deletes.matches(self.object, |certainty| certainty == Certainty::Certain);
        let name = quoted(self.object.at("spec.nodeName").text());
        let down = self.node().filter(|&node| !is_ready(node));
        let mut evidence = vec![
            format!("Its grace period ended at {deadline}, and no kubelet has confirmed that it stopped."),
            match self.node() {
                _ if down.is_some() => format!("Its Node {name} is not ready."),
                Some(_) => format!("Its Node {name} is ready, so look at that kubelet's log."),
                None if scene.would_show("", "Node", "") => format!("Its Node {name} no longer exists."),
                None => format!("Its Node {name} is not in the snapshot."),
            },
        ];
        let titles = self.diagnosis.titles(&gates);
        evidence.extend(titles.map(|titles| format!("The kubelet's own delete has to pass the {titles}.")));
        evidence.extend(self.finalizers().map(|name| format!("After that, the finalizer {} holds it.", quoted(name))));
        let remedy = Remedy::new(
            "Let its kubelet finish. Force the delete only once you know that the machine is off.",
            self.target().command("delete", &["--grace-period=0", "--force", "--wait=false"]),
            "If the machine is still on, the containers run on unseen, without their NetworkPolicies, and may go on \
             writing to volumes that are given to another Pod.",
        );
        let roots = gates.into_iter().map(Root::Gate).chain(down.map(|node| Root::Node(node.name())));
        let hold = Hold::stuck(self.blocker("pod-overdue", evidence, remedy), roots.collect());
        Hold { is_stuck: !hold.roots.is_empty() || scene.now.seconds_since(deadline) > MOMENT_SECONDS, ..hold }
    }

    /// Every gate that the rest of the object's deletion passes.
    pub(super) fn gates(self) -> Vec<Match> {
        let mut gates = self.deletes.matches(self.object, |_| true);
        if self.finalizers().next().is_some() {
            gates.extend(self.updates.matches(self.object, |_| true));
        }
        gates
    }

    fn node(self) -> Option<Node<'a>> {
        self.diagnosis.scene.find("", "Node", ("", self.object.at("spec.nodeName").text()))
    }

    pub(super) fn target(self) -> Target<'a> {
        Target::new(self.resource, self.object)
    }

    pub(super) fn blocker(self, cause: &str, evidence: Vec<String>, remedy: Remedy) -> Blocker {
        Blocker::new(self.object.object_id(), cause, evidence, remedy)
    }
}

pub(super) fn after_its_cause() -> Remedy {
    Remedy::harmless("Resolve what causes this, and leave the object itself alone.")
}
