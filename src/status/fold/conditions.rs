//! Merges the members' conditions into one of each type, where the worse wins.

use serde_json::Value as Json;

use super::rule::words;
use super::{Contribution, Fold, Map, generation, message, put, text_in};
use crate::object::{InputError, Node, RulePart};
use crate::status::health::Health;

/// The reason of a condition that speaks for members whose own conditions cannot.
pub(super) const MEMBER_NOT_HEALTHY: &str = "MemberNotHealthy";
pub(super) const TRANSITION_TIME: &str = "lastTransitionTime";

const MAX_TYPES: usize = 32;

/// Parts of the types that report trouble when True.
const TROUBLE: &str = "Degraded Error Fail InProgress Invalid NotReady Outdated Paused Pending Pressure Reconciling \
    Stalled Suspend Terminating Unavailable Unhealthy";

/// The types that usually speak for the whole object.
const OVERALL: [&str; 4] = ["Ready", "Available", "Complete", "Succeeded"];

#[derive(Debug)]
pub(super) struct Merge {
    worse_when_true: Vec<String>,
    /// The types that every member must vouch for, each with its status when one cannot.
    if_unknown: Vec<(String, &'static str)>,
}

/// One member's condition.
#[derive(Debug, Clone, Copy)]
struct Said<'a> {
    member: &'a Contribution<'a>,
    node: Node<'a>,
    status: &'a str,
    reason: &'a str,
    message: Option<&'a str>,
}

impl Merge {
    pub(super) fn read(part: RulePart<'_>) -> Result<Self, InputError> {
        part.allow_keys(&["worseWhenTrue", "ifUnknown"])?;
        let entry = |entry: RulePart<'_>| {
            Ok((entry.node.key().to_owned(), entry.choice(&[("Unknown", "Unknown"), ("False", "False")])?))
        };
        let if_unknown = part.get("ifUnknown").optional(|types| types.members()?.map(entry).collect())?;
        Ok(Self {
            worse_when_true: words(part.get("worseWhenTrue"))?,
            if_unknown: if_unknown.unwrap_or_else(|| OVERALL.map(|name| (name.to_owned(), "Unknown")).into()),
        })
    }

    pub(super) fn apply(&self, fold: Fold<'_>) -> Vec<Json> {
        by_type(fold.members).iter().filter_map(|(name, said)| self.merge(fold, name, said)).collect()
    }

    /// Takes back what the overall conditions claim, on account of `members`.
    pub(super) fn retract(&self, fold: Fold<'_>, conditions: &mut [Json], members: &[&Contribution<'_>]) {
        for condition in conditions.iter_mut().filter(|condition| text_in(condition, "status") == "True") {
            let name = text_in(condition, "type").to_owned();
            if let Some((status, condition)) = self.status_if_unknown(&name).zip(condition.as_object_mut()) {
                overrule(fold, condition, &name, status, members);
            }
        }
    }

    fn merge(&self, fold: Fold<'_>, name: &str, said: &[Said<'_>]) -> Option<Json> {
        let is_trouble = self.worse_when_true.iter().any(|listed| listed == name)
            || TROUBLE.split(' ').any(|part| name.contains(part));
        let badness = |status| if status == "Unknown" { 1 } else { 2 * u8::from((status == "True") == is_trouble) };
        let worst = said.iter().rev().max_by_key(|it| (badness(it.status), it.member.severity()))?;

        let mut condition = well_typed(worst.node);
        generation::translate(fold, worst.member, &mut condition);
        let alike = said.iter().filter(|it| it.status == worst.status && it.reason == worst.reason);
        let messages = message::by_cluster(alike.filter_map(|it| Some((it.member.cluster, it.message?))));
        if !messages.is_empty() {
            put(&mut condition, "message", messages);
        }

        // A known failure is better evidence than another member's silence.
        let is_outweighed = |stand_in| {
            worst.status == "False" && (stand_in == "Unknown" || worst.member.severity() == Health::Degraded)
        };
        if let Some(status) = self.status_if_unknown(name).filter(|&status| !is_outweighed(status)) {
            let silent = not_vouching(fold.members, said);
            if !silent.is_empty() {
                overrule(fold, &mut condition, name, status, &silent);
            }
        }
        Some(condition.into())
    }

    fn status_if_unknown(&self, name: &str) -> Option<&'static str> {
        self.if_unknown.iter().find(|(listed, _)| listed == name).map(|&(_, status)| status)
    }
}

/// The conditions of each type, with the types in the order in which they first appear.
fn by_type<'a>(members: &'a [Contribution<'a>]) -> Vec<(&'a str, Vec<Said<'a>>)> {
    let mut types: Vec<(_, Vec<_>)> = Vec::new();
    for member in members {
        for node in member.conditions() {
            let (name, status) = (node.get("type").text(), node.get("status").text());
            if name.is_empty() || !matches!(status, "True" | "False" | "Unknown") {
                continue;
            }
            let said =
                Said { member, node, status, reason: node.get("reason").text(), message: node.get("message").str() };
            if let Some((_, alike)) = types.iter_mut().find(|(known, _)| *known == name) {
                alike.push(said);
            } else if types.len() < MAX_TYPES {
                types.push((name, vec![said]));
            }
        }
    }
    types
}

/// The members that are unknown, and those that are not healthy and lack this condition.
fn not_vouching<'a>(members: &'a [Contribution<'a>], said: &[Said<'_>]) -> Vec<&'a Contribution<'a>> {
    let mut said = said.iter().peekable();
    let is_silent = |member: &&Contribution<'_>| {
        let spoken = std::iter::from_fn(|| said.next_if(|it| it.member.cluster == member.cluster)).count();
        member.is_unknown() || spoken == 0 && member.health != Health::Healthy
    };
    members.iter().filter(is_silent).collect()
}

fn overrule(fold: Fold<'_>, condition: &mut Map, name: &str, status: &str, members: &[&Contribution<'_>]) {
    put(condition, "status", status);
    put(condition, "reason", MEMBER_NOT_HEALTHY);
    put(condition, "message", message::troubles(members.iter().copied()));
    put(condition, TRANSITION_TIME, fold.time_of(name, status, TRANSITION_TIME));
}

/// A copy without the usual keys whose values a server would refuse.
fn well_typed(condition: Node<'_>) -> Map {
    let fits = |node: &Node<'_>| match node.key() {
        "reason" | "message" => node.str().is_some(),
        generation::KEY => node.int().is_some_and(|observed| observed >= 0),
        key => !key.ends_with("Time") || !node.is_set() || node.timestamp().is_some(),
    };
    condition.members().filter(fits).map(|node| (node.key().to_owned(), node.to_json())).collect()
}
