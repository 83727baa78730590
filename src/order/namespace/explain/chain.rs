//! From what holds each object to one list, in which every cause comes before its effects.

use std::collections::{BTreeMap, BTreeSet};

use super::gates::Match;
use super::{Diagnosis, cluster, exemption};
use crate::order::explanation::Blocker;

/// A cluster-scoped cause, which many objects may share.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Root<'a> {
    Gate(Match),
    /// The conversion webhook of a group and kind.
    Conversion(&'a str, &'a str),
    Node(&'a str),
}

/// Why one object stays.
pub(super) struct Hold<'a> {
    pub(super) blocker: Blocker,
    /// Whether it stays even when its causes are gone and time has passed, or has a cause that does not pass.
    pub(super) is_stuck: bool,
    pub(super) roots: Vec<Root<'a>>,
    /// The Pods that it waits for.
    pub(super) pods: &'a [&'a str],
}

impl<'a> Hold<'a> {
    pub(super) fn stuck(blocker: Blocker, roots: Vec<Root<'a>>) -> Self {
        Self { blocker, is_stuck: true, roots, pods: &[] }
    }

    pub(super) fn passing(blocker: Blocker) -> Self {
        Self { blocker, is_stuck: false, roots: Vec::new(), pods: &[] }
    }
}

#[derive(Default)]
pub(super) struct Chain<'a> {
    /// What holds the namespace as a whole, and no object in particular.
    pub(super) general: Vec<Hold<'a>>,
    /// Causes that the controller has run into, whether or not an object in the snapshot shows it.
    pub(super) roots: BTreeSet<Root<'a>>,
    /// Pods come before the objects that wait for them.
    pub(super) holds: Vec<Hold<'a>>,
}

impl<'a> Chain<'a> {
    pub(super) fn add(&mut self, hold: Hold<'a>) {
        self.roots.extend(&hold.roots);
        self.holds.push(hold);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.general.is_empty() && self.roots.is_empty() && self.holds.is_empty()
    }

    pub(super) fn is_stuck(&self) -> bool {
        !self.roots.is_empty() || self.general.iter().chain(&self.holds).any(|hold| hold.is_stuck)
    }

    pub(super) fn into_blockers(self, diagnosis: &Diagnosis<'a>) -> Vec<Blocker> {
        let Diagnosis { scene, gates, conversions, .. } = diagnosis;
        let mut blockers = Vec::from_iter(self.general.into_iter().map(|hold| hold.blocker));
        let owner = |root: &Root<'_>| match root {
            Root::Gate(found) => gates.all.get(found.gate).map(|gate| (gate.owner.kind(), gate.owner.name())),
            _ => None,
        };
        let (roots, mut places) = (Vec::from_iter(self.roots), BTreeMap::new());
        for same in roots.chunk_by(|first, second| owner(first).is_some() && owner(first) == owner(second)) {
            let blocker = match *same {
                [Root::Conversion(group, kind)] => conversions.blocker(scene, (group, kind)),
                [Root::Node(name)] => cluster::node_blocker(scene, name),
                _ => exemption::blocker(scene, gates, &Vec::from_iter(same.iter().filter_map(Root::gate))),
            };
            if let Some(blocker) = blocker {
                places.extend(same.iter().map(|&root| (root, blockers.len() as u32)));
                blockers.push(blocker);
            }
        }
        let awaited = BTreeSet::from_iter(self.holds.iter().flat_map(|hold| hold.pods).copied());
        let mut pods = BTreeMap::new();
        blockers.reserve(self.holds.len());
        for Hold { blocker, roots, pods: waits_for, .. } in self.holds {
            if blocker.kind == "Pod" && blocker.api_version == "v1" {
                pods.extend(awaited.get(blocker.name.as_str()).map(|&name| (name, blockers.len() as u32)));
            }
            let causes = roots.iter().filter_map(|root| places.get(root));
            let causes = BTreeSet::from_iter(causes.chain(waits_for.iter().filter_map(|name| pods.get(name))).copied());
            blockers.push(Blocker { caused_by: Vec::from_iter(causes), ..blocker });
        }
        blockers
    }
}

impl Root<'_> {
    pub(super) fn gate(&self) -> Option<Match> {
        if let Self::Gate(found) = self { Some(*found) } else { None }
    }
}
