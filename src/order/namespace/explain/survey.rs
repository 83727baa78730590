//! One walk over the namespace, which sorts what is in the way now from what will be.

use std::collections::{BTreeMap, BTreeSet};

use super::chain::{Chain, Hold, Root};
use super::finalizers::CLAIM_PROTECTION;
use super::gates::Match;
use super::leftover::Leftover;
use super::matching::Operation;
use super::scene::Stage;
use super::suspicion::Horizon;
use super::{Diagnosis, PATIENCE_SECONDS, cluster, own};
use crate::object::Node;
use crate::order::resources::Resource;

#[derive(Default)]
pub(super) struct Survey<'a> {
    /// What is in the way; for a namespace that is not being deleted, what would be.
    pub(super) blockers: Chain<'a>,
    /// What a terminating namespace will run into next.
    pub(super) next: Chain<'a>,
    /// Every gate that the rest of the deletion passes.
    pub(super) gates: BTreeSet<Match>,
    /// The finalizers whose turn has not come, and of which nothing is known: how many objects have each, and one.
    pub(super) finalizers: BTreeMap<&'a str, (usize, Node<'a>)>,
    /// How many Pods the controller cannot delete.
    pub(super) refused_pods: usize,
}

impl<'a> Survey<'a> {
    pub(super) fn new(diagnosis: &'a Diagnosis<'a>) -> Self {
        let Diagnosis { scene, conversions, .. } = diagnosis;
        let mut survey = Self::default();
        if scene.stage == Stage::OtherFinalizers {
            own::finalizers(diagnosis).into_iter().for_each(|hold| survey.blockers.add(hold));
            return survey;
        }
        let api_services =
            |horizon| cluster::api_services(scene, horizon).into_iter().map(|one| Hold::stuck(one, Vec::new()));
        survey.blockers.general.extend((scene.stage == Stage::NotStarted).then(|| own::not_started(scene)));
        survey.blockers.general.extend(api_services(Horizon::Now));
        survey.ahead(scene.stage).general.extend(api_services(Horizon::Ahead));
        for (group, kind) in conversions.failing(Horizon::Ahead) {
            let is_met = conversions.fails((group, kind), Horizon::Now);
            let chain = if is_met { &mut survey.blockers } else { survey.ahead(scene.stage) };
            chain.roots.insert(Root::Conversion(group, kind));
        }

        let (pods, others): (Vec<_>, Vec<_>) = scene.contents.by_resource.iter().partition(|(one, _)| one.is_pods());
        for (resource, objects) in pods.into_iter().chain(others) {
            survey.walk(diagnosis, resource, objects);
        }
        for (gate, _) in diagnosis.gates.all.iter().enumerate().filter(|(_, gate)| gate.is_named) {
            let found = Match { gate, operation: Operation::Delete };
            if survey.gates.contains(&found) || !scene.is_complete() {
                survey.blockers.roots.insert(Root::Gate(found));
            }
        }

        survey.gates.extend(own::gates(diagnosis, Operation::Finalize, |_| true));
        if scene.stage != Stage::NotTerminating && survey.blockers.is_empty() {
            survey.blockers.add(own::unexplained(diagnosis));
        }
        let is_news = |hold: &Hold<'a>| !hold.roots.iter().all(|root| survey.blockers.roots.contains(root));
        if let Some(hold) = own::ahead(diagnosis).filter(is_news) {
            survey.ahead(scene.stage).add(hold);
        }
        survey
    }

    fn ahead(&mut self, stage: Stage) -> &mut Chain<'a> {
        if stage == Stage::NotTerminating { &mut self.blockers } else { &mut self.next }
    }

    fn walk(
        &mut self,
        diagnosis: &'a Diagnosis<'a>,
        resource: &'a Resource<'a>,
        objects: &BTreeMap<&'a str, Node<'a>>,
    ) {
        let Diagnosis { scene, gates, .. } = diagnosis;
        let Some(&example) = objects.values().next() else { return };
        let [deletes, updates] =
            &[Operation::Delete, Operation::Update].map(|operation| gates.before(operation, resource, example, scene));
        let is_swept = scene.stage == Stage::Content || scene.stage == Stage::Pods && resource.is_pods();
        // The first object whose delete is refused, and why. The server goes through a collection by name.
        let mut refused: Option<(&str, Vec<Root<'a>>)> = None;
        for (&name, &object) in objects {
            let leftover = Leftover { diagnosis, object, resource, deletes, updates };
            self.gates.extend(leftover.gates());
            let hold = if object.is_being_deleted() {
                // In a live namespace, objects come and go all the time.
                let has_stalled = |hold: &Hold<'_>| hold.is_stuck && scene.seconds_deleted(object) > PATIENCE_SECONDS;
                Some(leftover.lingering()).filter(|hold| scene.stage != Stage::NotTerminating || has_stalled(hold))
            } else if is_swept {
                let own = leftover.undeletable(Horizon::Now);
                refused = refused.or_else(|| own.as_ref().map(|hold| (name, hold.roots.clone())));
                let hold = own
                    .or_else(|| refused.as_ref().map(|(first, roots)| leftover.behind_refusal(first, roots)))
                    .or_else(|| diagnosis.unexplained_failure().map(|failure| leftover.survived(failure)));
                self.refused_pods += usize::from(resource.is_pods() && hold.is_some());
                hold
            } else {
                None
            };
            let is_explained = object.is_being_deleted() && hold.as_ref().is_some_and(|hold| hold.is_stuck);
            let later = match &hold {
                _ if is_explained => None,
                Some(hold) if hold.is_stuck => leftover.finalizers_ahead(),
                _ => leftover.ahead(),
            };
            if !is_explained && later.is_none() {
                for finalizer in leftover.finalizers().filter(|&name| name != CLAIM_PROTECTION) {
                    self.finalizers.entry(finalizer).or_insert((0, object)).0 += 1;
                }
            }
            hold.into_iter().for_each(|hold| self.blockers.add(hold));
            later.into_iter().for_each(|hold| self.ahead(scene.stage).add(hold));
        }
    }
}
