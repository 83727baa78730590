//! Signs in plain fields: phases, flags, errors and counters.

use super::{Sign, Weight, heaviest};
use crate::object::{Node, Value};
use crate::status::health::reading::{Reading, message_in, shown};
use crate::status::health::vocabulary::{Tone, as_cause, camel_case, ends_with_any, is_in, tone, words};
use crate::status::health::{Health, Subject};

const PHASE_KEYS: &str = "phase state status health";

/// First words of keys that tell of the past or of a wish.
const NOT_PRESENT: &str = "desired initial last previous requested target";

/// Last words of kinds that are meant to finish, so that `Running` is not their goal.
const TASKS: &str = "Backup Build Job Migration Restore Run Snapshot Task Workflow";

/// Counters of the status that should reach the wanted number of replicas.
const REPLICA_COUNTERS: [(&str, &str, &str); 3] = [
    ("readyReplicas", "LessReady", "replicas are ready"),
    ("availableReplicas", "LessAvailable", "replicas are available"),
    ("updatedReplicas", "LessUpdated", "replicas are updated"),
];

pub(super) fn pause(subject: Subject<'_>) -> Option<Sign> {
    let is_pause = |flag: &Node<'_>| is_in("pause paused suspend suspended", flag.key()) && flag.bool() == Some(true);
    let flag = subject.spec().members().find(is_pause)?;
    Some((Weight::Paused, Reading::new(Health::Suspended, "Paused", format!("spec.{} is true", flag.key()))))
}

/// Reads `phase` and its like. Only if there is none does it read `updateStatus`, `applicationState.state` and theirs.
pub(super) fn phase(subject: Subject<'_>) -> Option<Sign> {
    let Subject { status, object, .. } = subject;
    let is_task = ends_with_any(object.kind(), TASKS);
    let weighed = |holder, field| Some((weigh(field, is_task)?, (holder, field)));
    let is_plain = |field: &Node<'_>| is_in(PHASE_KEYS, field.key()) || field.bool().is_some();
    let is_qualified = |field: &Node<'_>| {
        ends_with_any(field.key(), PHASE_KEYS) && !words(field.key()).next().is_some_and(|it| is_in(NOT_PRESENT, it))
    };
    let plain = status.members().filter(is_plain).filter_map(|field| weighed(status, field));
    let qualified = status.members().filter(is_qualified).flat_map(|field| {
        let inner = field.members().filter(is_plain).filter_map(move |inner| weighed(field, inner));
        weighed(status, field).into_iter().chain(inner)
    });
    // A qualified phase may be about a single aspect, so it yields to a condition that speaks for the whole.
    let is_summed_up = subject.condition("Ready").is_some();
    let (weight, (holder, field)) = heaviest(plain).or_else(|| heaviest(qualified).filter(|_| !is_summed_up))?;
    let (cause, value) = match field.value() {
        Value::Bool(true) => (camel_case(field.key()), "true".to_owned()),
        Value::Bool(false) => (format!("Not{}", camel_case(field.key())), "false".to_owned()),
        _ => (as_cause(field.text()).unwrap_or_else(|| format!("{:?}", weight.health())), shown(field.text())),
    };
    let parent = if holder.id() == status.id() { String::new() } else { format!("{}.", shown(holder.key())) };
    let reason = format!("status.{parent}{} is {value}", shown(field.key()));
    Some((weight, Reading::new(weight.health(), cause, reason).saying(message_in(holder))))
}

fn weigh(field: Node<'_>, is_task: bool) -> Option<Weight> {
    match (field.key(), field.value()) {
        ("ready" | "readyToUse" | "available" | "healthy", Value::Bool(true)) => Some(Weight::Good),
        ("ready" | "readyToUse" | "available", Value::Bool(false)) => Some(Weight::NotYet),
        ("healthy", Value::Bool(false)) => Some(Weight::Unready),
        (_, Value::Str(word)) if !word.is_empty() => Some(match tone(word) {
            Tone::Failed => Weight::Failed,
            Tone::Paused => Weight::Paused,
            Tone::Busy => Weight::Busy,
            Tone::Lacking => Weight::Unready,
            Tone::Good if is_task && ends_with_any(word, "accepted active created running") => Weight::Busy,
            Tone::Good => Weight::Good,
            Tone::Neutral if is_in("unknown", word) => Weight::Unknown,
            Tone::Neutral if is_in("disconnected down unavailable unready", word) => Weight::Unready,
            Tone::Neutral if ends_with_any(word, "warn warning") => Weight::Unready,
            Tone::Neutral => Weight::Inconclusive,
        }),
        _ => None,
    }
}

pub(super) fn error(subject: Subject<'_>) -> Option<Sign> {
    let keys = "error errors errMsg errorMessage failureMessage failureReason validationErrors";
    let has_content = |field: &Node<'_>| !field.text().is_empty() || !field.is_empty();
    let field = subject.status.members().filter(has_content).find(|field| is_in(keys, field.key()))?;
    let first = field.items().next().unwrap_or(field);
    let reading = Reading::new(Health::Degraded, "Error", format!("status.{} is set", field.key()));
    Some((Weight::Failed, reading.saying(first.str().unwrap_or_else(|| message_in(first)))))
}

pub(super) fn counters(subject: Subject<'_>) -> Option<Sign> {
    let wanted =
        [subject.status.get("desiredReplicas"), subject.spec().get("replicas"), subject.status.get("replicas")];
    let wanted = wanted.into_iter().find_map(Node::int)?;
    let reported = REPLICA_COUNTERS.map(|(key, cause, what)| Some((subject.status.get(key).int()?, cause, what)));
    let short =
        reported.iter().flatten().find_map(|&(found, cause, what)| Reading::shortfall(found, wanted, cause, what));
    short.map(|reading| (Weight::NotYet, reading)).or_else(|| {
        // That replicas are updated does not show that they work.
        let [ready, available, _] = reported;
        let (found, _, what) = ready.or(available)?;
        Some((Weight::Hint, Reading::new(Health::Healthy, "Available", format!("{found} of {wanted} {what}"))))
    })
}
