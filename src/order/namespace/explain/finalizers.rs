//! Objects that only their finalizers keep.

use std::collections::BTreeMap;

use super::MOMENT_SECONDS;
use super::chain::{Hold, Root};
use super::gates::Match;
use super::leftover::{Leftover, after_its_cause};
use super::operators::Operator;
use super::suspicion::Horizon;
use crate::object::Node;
use crate::object::wording::{a_few, quoted};
use crate::order::explanation::Remedy;
use crate::order::namespace::contents::Contents;
use crate::order::namespace::sweep::{may_be_running, survives_sweep};

pub(super) const CLAIM_PROTECTION: &str = "kubernetes.io/pvc-protection";

/// The Pods that use each claim. One that has finished still counts, and one that was never scheduled does not.
pub(super) fn mounts<'a>(contents: &Contents<'a>) -> BTreeMap<String, Vec<&'a str>> {
    let mut mounts = BTreeMap::<_, Vec<_>>::new();
    for pod in contents.pods().filter(|pod| !pod.at("spec.nodeName").text().is_empty()) {
        for volume in pod.at("spec.volumes").items() {
            let own = || volume.get("ephemeral").is_set().then(|| [pod.name(), volume.get("name").text()].join("-"));
            if let Some(claim) = volume.at("persistentVolumeClaim.claimName").str().map(str::to_owned).or_else(own) {
                mounts.entry(claim).or_default().push(pod.name());
            }
        }
    }
    mounts
}

/// Says that a finalizer holds an object, and who added it, as far as `managedFields` tell.
pub(super) fn holds_it(object: Node<'_>, finalizer: &str) -> String {
    let key = format!("v:{}", serde_json::Value::from(finalizer));
    let owns =
        |entry: &Node<'_>| entry.at("fieldsV1.f:metadata.f:finalizers").members().any(|field| field.key() == key);
    let manager = object.at("metadata.managedFields").items().find(owns).and_then(|entry| entry.get("manager").str());
    let added_by = manager.map(|manager| format!(", which {} added,", quoted(manager))).unwrap_or_default();
    format!("The finalizer {}{added_by} holds it.", quoted(finalizer))
}

/// Names the finalizers after the first, each of which takes a command of its own.
pub(super) fn others_follow<'a>(others: impl Iterator<Item = &'a str>) -> Option<String> {
    let others = Vec::from_iter(others.map(quoted));
    (!others.is_empty()).then(|| format!("It is also held by {}: ask again for the next step.", a_few(&others)))
}

impl<'a> Leftover<'_, 'a> {
    /// Those that the controller's delete leaves on the object.
    pub(super) fn finalizers(self) -> impl Iterator<Item = &'a str> {
        self.object.at("metadata.finalizers").items().map(Node::text).filter(|name| survives_sweep(name))
    }

    pub(super) fn held_by_finalizers(self) -> Hold<'a> {
        let foreign = self.finalizers().find(|&name| name != CLAIM_PROTECTION);
        let Some(first) = foreign.or_else(|| self.finalizers().next()) else {
            let evidence = vec!["It has no finalizer that outlasts the controller's next delete.".to_owned()];
            return Hold::passing(self.blocker("being-deleted", evidence, Remedy::harmless("Wait.")));
        };
        let pods = self.users();
        let has_waited = self.diagnosis.scene.seconds_deleted(self.object) > MOMENT_SECONDS;
        let mut gates = self.updates.matches(self.object, |certainty| certainty.convicts(Horizon::Now));
        if gates.is_empty() && foreign.is_none() && pods.is_empty() && has_waited {
            // Kubernetes releases an unused claim at once, so whatever could refuse that is the best explanation.
            gates = self.updates.matches(self.object, |_| true);
        }
        let mut evidence = vec![holds_it(self.object, first)];
        evidence.extend(others_follow(self.finalizers().filter(|&name| name != first)));
        if !pods.is_empty() {
            evidence
                .push(format!("It is mounted by Pod {}.", a_few(&Vec::from_iter(pods.iter().map(|pod| quoted(pod))))));
        }
        let is_stuck = foreign.is_some() || !gates.is_empty() || pods.is_empty() && has_waited;
        let (cause, remedy) = if let Some(refusal) = self.refusal(&gates) {
            evidence.push(refusal);
            ("finalizer-removal-refused", after_its_cause())
        } else if !pods.is_empty() {
            (
                "claim-in-use",
                Remedy::harmless("Resolve the Pod, not the claim, which is kept for the sake of its data."),
            )
        } else if foreign.is_none() {
            evidence.push("No scheduled Pod in the snapshot mounts it.".to_owned());
            ("claim-not-released", self.unused_claim_remedy())
        } else if self.resource.is_pods() {
            ("pod-finalizer", self.pod_remedy(first))
        } else if let Some(operator) = self.operator(first) {
            evidence
                .push(format!("{} So its controller probably ran here, and went with the Pods.", operator.evidence));
            (
                "operator-ran-here",
                self.removal(first, "Run the operator from another namespace until it has cleaned up."),
            )
        } else {
            ("finalizer-not-served", self.removal(first, "Restore the controller that serves the finalizer."))
        };
        Hold { blocker: self.blocker(cause, evidence, remedy), is_stuck, roots: roots(gates), pods }
    }

    /// What will keep its finalizers from being removed.
    pub(super) fn finalizers_ahead(self) -> Option<Hold<'a>> {
        let first = self.finalizers().next()?;
        let gates = self.updates.matches(self.object, |certainty| certainty.convicts(Horizon::Ahead));
        if let Some(refusal) = self.refusal(&gates) {
            let evidence = vec![refusal, holds_it(self.object, first)];
            return Some(Hold::stuck(
                self.blocker("finalizer-removal-refused", evidence, after_its_cause()),
                roots(gates),
            ));
        }
        let (finalizer, operator) = self.finalizers().find_map(|name| Some((name, self.operator(name)?)))?;
        operator.is_sole_and_running.then(|| {
            let fault = "Its operator seems to run in this namespace, whose Pods are deleted before it is.";
            let evidence = vec![fault.to_owned(), holds_it(self.object, finalizer), operator.evidence.clone()];
            let remedy = Remedy::new(
                "Delete it while its operator still runs, and wait until it is gone.",
                self.target().command("delete", &[]),
                "The operator removes what the object stands for, data included.",
            );
            Hold::stuck(self.blocker("operator-runs-here", evidence, remedy), Vec::new())
        })
    }

    fn users(self) -> &'a [&'a str] {
        let is_protected =
            self.object.is("", "PersistentVolumeClaim") && self.finalizers().any(|name| name == CLAIM_PROTECTION);
        self.diagnosis.mounts.get(self.object.name()).filter(|_| is_protected).map_or(&[], Vec::as_slice)
    }

    /// Kubernetes' own finalizers are served by no operator.
    fn operator(self, finalizer: &str) -> Option<&'a Operator> {
        let domain = finalizer.split('/').next().unwrap_or_default();
        let is_built_in = domain == "kubernetes.io" || domain.ends_with(".kubernetes.io");
        self.diagnosis.operators.of(self.resource).filter(|_| !is_built_in)
    }

    fn refusal(self, gates: &[Match]) -> Option<String> {
        let titles = self.diagnosis.titles(gates)?;
        Some(format!("Removing a finalizer, even by hand, is an update that has to pass the {titles}."))
    }

    fn removal(self, finalizer: &str, first_choice: &str) -> Remedy {
        Remedy::new(
            format!("{first_choice} Failing that, do its clean-up by hand, and then remove this one finalizer."),
            self.target().remove_finalizer(self.object, finalizer),
            "The clean-up never runs: what the object stands for outside the cluster stays, and may go on costing.",
        )
    }

    fn pod_remedy(self, finalizer: &str) -> Remedy {
        let advice = "Restore the controller that serves the finalizer; if it waits for another object in this \
            namespace, delete that object yourself. Failing that, remove this one finalizer.";
        let risk = if may_be_running(self.object) {
            "The controller's work on this Pod is skipped. The Pod is not known to have stopped, and once it is gone its \
             NetworkPolicies are deleted."
        } else {
            "Low, as the Pod has finished: the controller only misses its outcome."
        };
        Remedy::new(advice, self.target().remove_finalizer(self.object, finalizer), risk)
    }

    fn unused_claim_remedy(self) -> Remedy {
        let scene = &self.diagnosis.scene;
        if !scene.would_show("", "Pod", scene.namespace.name()) {
            return Remedy::harmless("The Pods could not be read: find out whether one of them mounts it.");
        }
        Remedy::new(
            "Check that kube-controller-manager runs, as it releases an unused claim within seconds. Failing that, \
             remove the finalizer.",
            self.target().remove_finalizer(self.object, CLAIM_PROTECTION),
            "The volume may be deleted, even under a Pod that was force-deleted and still runs.",
        )
    }
}

pub(super) fn roots<'a>(gates: Vec<Match>) -> Vec<Root<'a>> {
    gates.into_iter().map(Root::Gate).collect()
}
