//! What should go before what. An edge may end at a group, so "every X before every Y" costs X plus Y.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use super::Direction;
use super::cause::Cause;
use super::inventory::{Inventory, Object};
use super::notes::Site;
use crate::object::Node;

/// One end of an edge: an object, or a group of them, that is in the plan. Groups are numbered after the objects.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct End(pub(super) usize);

/// What a rule may name as an end. It may turn out to hold nothing that is planned, and then there is no edge.
pub(super) trait ToEnd: Copy {
    fn end(self) -> Option<End>;
}

impl ToEnd for End {
    fn end(self) -> Option<End> {
        Some(self)
    }
}

impl ToEnd for &Object<'_> {
    fn end(self) -> Option<End> {
        self.is_planned().then_some(End(self.id))
    }
}

impl<T: ToEnd> ToEnd for Option<T> {
    fn end(self) -> Option<End> {
        self?.end()
    }
}

pub(super) struct Set {
    /// Singular, to fit any verb: `each workload in namespace "shop"`.
    pub(super) label: String,
    pub(super) members: Vec<usize>,
}

/// How the subject of an edge's sentence stands to its other end.
pub(super) struct Relation<'a> {
    pub(super) cause: Cause,
    verb: Cow<'static, str>,
    /// The value that the edge was read from, and its object.
    pub(super) evidence: Option<(&'a Object<'a>, Node<'a>)>,
}

impl Cause {
    pub(super) fn says<'a>(self, verb: impl Into<Cow<'static, str>>) -> Relation<'a> {
        Relation { cause: self, verb: verb.into(), evidence: None }
    }
}

impl<'a> Relation<'a> {
    pub(super) fn at(self, object: &'a Object<'a>, node: Node<'a>) -> Self {
        Self { evidence: Some((object, node)), ..self }
    }
}

pub(super) struct Link<'a> {
    pub(super) before: End,
    pub(super) after: End,
    pub(super) relation: Relation<'a>,
    subject_goes_first: bool,
}

impl<'a> Link<'a> {
    pub(super) fn cause(&self) -> Cause {
        self.relation.cause
    }

    /// The sentence, about the two ends or one member of each.
    pub(super) fn reason(&self, before: &dyn Display, after: &dyn Display) -> String {
        let (subject, other) = if self.subject_goes_first { (before, after) } else { (after, before) };
        format!("{subject} {} {other}", self.relation.verb)
    }

    /// Where a finding about these two members belongs.
    pub(super) fn site(&self, before: &Object<'a>, after: &Object<'a>) -> Site<'a> {
        match self.relation.evidence {
            Some((object, node)) => object.site(node),
            None if self.subject_goes_first => before.name_site(),
            None => after.name_site(),
        }
    }
}

pub(super) struct Graph<'a> {
    pub(super) inventory: &'a Inventory<'a>,
    pub(super) direction: Direction,
    pub(super) sets: Vec<Set>,
    pub(super) links: Vec<Link<'a>>,
    seen: BTreeSet<(End, End, Cause)>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(inventory: &'a Inventory<'a>, direction: Direction) -> Self {
        Self { inventory, direction, sets: Vec::new(), links: Vec::new(), seen: BTreeSet::new() }
    }

    /// The planned ones of `members`. One alone stands for itself.
    pub(super) fn group(&mut self, members: &[&Object<'_>], label: impl FnOnce() -> String) -> Option<End> {
        let mut members = Vec::from_iter(members.iter().filter(|member| member.is_planned()).map(|member| member.id));
        members.dedup();
        if members.len() < 2 {
            return members.pop().map(End);
        }
        self.sets.push(Set { label: label(), members });
        Some(End(self.inventory.objects().len() + self.sets.len() - 1))
    }

    /// A group for each key.
    pub(super) fn groups<'o, Key: Ord>(
        &mut self,
        members: impl IntoIterator<Item = (Key, &'o Object<'o>)>,
        label: impl Fn(&Key) -> String,
    ) -> BTreeMap<Key, End> {
        let mut by_key = BTreeMap::<_, Vec<_>>::new();
        members.into_iter().for_each(|(key, member)| by_key.entry(key).or_default().push(member));
        by_key
            .into_iter()
            .filter_map(|(key, members)| self.group(&members, || label(&key)).map(|end| (key, end)))
            .collect()
    }

    /// `subject` is applied after `needed`, and deleted before it.
    pub(super) fn needs(&mut self, subject: impl ToEnd, relation: Relation<'a>, needed: impl ToEnd) {
        self.order(subject, self.direction == Direction::Delete, relation, needed);
    }

    /// For an edge that holds in this plan's direction only.
    pub(super) fn order(&mut self, subject: impl ToEnd, goes_first: bool, relation: Relation<'a>, other: impl ToEnd) {
        let Some((subject, other)) = subject.end().zip(other.end()) else { return };
        let (before, after) = if goes_first { (subject, other) } else { (other, subject) };
        if self.seen.insert((before, after, relation.cause)) {
            self.links.push(Link { before, after, relation, subject_goes_first: goes_first });
        }
    }

    /// None if `end` is an object.
    pub(super) fn set(&self, End(end): End) -> Option<&Set> {
        self.sets.get(end.checked_sub(self.inventory.objects().len())?)
    }
}
