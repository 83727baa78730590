//! Signs in conditions.

use super::{Sign, Weight, heaviest};
use crate::object::Node;
use crate::status::health::Subject;
use crate::status::health::condition::{Condition, conditions};
use crate::status::health::staleness::parts;
use crate::status::health::vocabulary::{Tone, ends_with_any, is_in, polarity, tone};

/// Types that speak for the whole object. Beside one of them, conditions about single aspects are only detail.
const OVERALL: &str = "Ready Available";

/// Types that matter even beside an overall one.
const ESSENTIAL: &str =
    "Accepted Admitted Established Healthy Programmed Reconciled ResolvedRefs Succeeded Synced Valid";

/// Last words of types that are False in the ordinary course of things, until the work is done.
const MILESTONES: &str = "Complete Completed Done Finished Programmed";

pub(super) fn own(subject: Subject<'_>) -> Option<Sign> {
    strongest(subject.status, subject.generation)
}

/// Conditions kept for each listener, parent or other part, where no `Ready` condition sums them up.
pub(super) fn nested(subject: Subject<'_>) -> Option<Sign> {
    if subject.condition("Ready").is_some() {
        return None;
    }
    let is_old = |part| conditions(part, subject.generation).any(|condition| condition.lag().is_some());
    // A route keeps the last report of a parent that it has since left.
    let has_current_parent = parts(subject.status).any(|(key, part)| key == "parents" && !is_old(part));
    let parts = parts(subject.status).filter(|&(key, part)| !(key == "parents" && has_current_parent && is_old(part)));
    let signs = parts.filter_map(|(_, part)| strongest(part, subject.generation));
    // One part that is being worked on does not excuse another that is wrong.
    heaviest(signs.map(|(weight, reading)| (if weight == Weight::Busy { Weight::NotYet } else { weight }, reading)))
}

fn strongest(holder: Node<'_>, generation: Option<i64>) -> Option<Sign> {
    let conditions = conditions(holder, generation);
    let overall = conditions.clone().find(|condition| is_in(OVERALL, condition.name));
    let signs = conditions.filter_map(|condition| {
        let weight = weigh(condition, overall)?;
        match condition.lag() {
            Some(_) if weight == Weight::Hint => None,
            Some(_) if weight != Weight::Paused => Some((Weight::NotYet, condition)),
            _ => Some((weight, condition)),
        }
    });
    let (weight, condition) = heaviest(signs)?;
    // Of several conditions that say the same, the overall one says it best.
    let condition = overall.filter(|&it| it.lag().is_none() && weigh(it, overall) == Some(weight)).unwrap_or(condition);
    Some((weight, condition.means(weight.health())))
}

fn weigh(condition: Condition<'_>, overall: Option<Condition<'_>>) -> Option<Weight> {
    let Condition { name, reason, .. } = condition;
    if is_in(OVERALL, name) || is_in(ESSENTIAL, name) {
        return Some(if condition.is_true() { fulfilled(condition, Weight::Good) } else { unfulfilled(condition) });
    }
    let has_failed = condition.is_false() && tone(reason) == Tone::Failed;
    match (polarity(name), condition.is_true()) {
        (Tone::Failed, true) => Some(Weight::Failed),
        (Tone::Paused, true) => Some(Weight::Paused),
        (Tone::Lacking, true) => Some(explained(condition).unwrap_or(Weight::Unready)),
        // As on a Deployment, Progressing may stay True after the rollout, with a reason such as NewReplicaSetAvailable.
        (Tone::Busy, true) if tone(reason) == Tone::Good => None,
        // Another attempt does not excuse the failure before it.
        (Tone::Busy, true) if ends_with_any(reason, "retry retrying") => Some(Weight::NotYet),
        (Tone::Busy, true) => Some(Weight::Busy),
        (Tone::Busy, false) if has_failed && name == "Progressing" => Some(Weight::Failed),
        // Running is said both of what works and of what has not finished.
        (Tone::Good, true) if overall.is_none() && name != "Running" => Some(fulfilled(condition, Weight::Hint)),
        (Tone::Good, false) if overall.is_none() && !condition.is_false() => Some(Weight::Inconclusive),
        (Tone::Good, false) if overall.is_none() => Some(unfulfilled(condition)),
        (Tone::Good | Tone::Neutral, false) if has_failed && !overall.is_some_and(Condition::is_true) => {
            Some(Weight::Failed)
        }
        _ => None,
    }
}

/// A good condition that is True. Work can be complete and yet have failed.
fn fulfilled(condition: Condition<'_>, weight: Weight) -> Weight {
    let has_failed = ends_with_any(condition.name, MILESTONES) && tone(condition.reason) == Tone::Failed;
    if has_failed { Weight::Failed } else { weight }
}

/// A good condition that is not True.
fn unfulfilled(condition: Condition<'_>) -> Weight {
    if !condition.is_false() {
        return Weight::NotYet;
    }
    let unexplained = if ends_with_any(condition.name, MILESTONES) { Weight::NotYet } else { Weight::Unready };
    explained(condition).unwrap_or(unexplained)
}

/// What a condition's severity or reason, or else its message, says about why it is not met.
fn explained(condition: Condition<'_>) -> Option<Weight> {
    let explanation = if condition.reason.is_empty() { condition.message() } else { condition.reason };
    match (condition.node.get("severity").text(), tone(explanation)) {
        (_, Tone::Paused) => Some(Weight::Paused),
        ("Info", _) => Some(Weight::NotYet),
        ("Error", _) | (_, Tone::Failed) => Some(Weight::Failed),
        (_, Tone::Busy) => Some(Weight::Busy),
        _ => None,
    }
}
