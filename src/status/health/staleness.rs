//! Whether a status describes the spec that the object has now.

use super::reading::Reading;
use super::{Health, Subject};
use crate::object::Node;

/// How far a report is behind the object.
#[derive(Debug, Clone, Copy)]
pub(super) struct Lag {
    observed: i64,
    generation: i64,
}

impl Lag {
    pub(super) fn between(observed: i64, generation: Option<i64>) -> Option<Self> {
        generation.filter(|&generation| observed < generation).map(|generation| Self { observed, generation })
    }

    /// The lag of a status or a condition; none if it does not say what it observed.
    pub(super) fn of(report: Node<'_>, generation: Option<i64>) -> Option<Self> {
        Self::between(observed_generation(report)?, generation)
    }

    pub(super) fn reading(self, what: &str) -> Reading {
        let Self { observed, generation } = self;
        let reason = format!("{what} describes generation {observed}, and the object is at generation {generation}");
        Reading::new(Health::Progressing, "LatestGenerationNotObserved", reason)
    }
}

/// Some controllers write the number as a string. A string that is no number is a hash, which says nothing here.
fn observed_generation(report: Node<'_>) -> Option<i64> {
    let observed = report.get("observedGeneration");
    observed.int().or_else(|| observed.str()?.parse().ok())
}

/// The parts of a status that have conditions of their own, such as the listeners of a Gateway, each with the key of
/// the status that it is under.
pub(super) fn parts(status: Node<'_>) -> impl Iterator<Item = (&str, Node<'_>)> {
    let is_past = |key: &str| key.starts_with("last") || key.starts_with("previous") || key.ends_with("istory");
    status
        .members()
        .filter(move |member| member.key() != "conditions" && !is_past(member.key()))
        .flat_map(|member| std::iter::once(member).chain(member.children()).map(move |part| (member.key(), part)))
        .filter(|(_, part)| part.get("conditions").is_list())
}

/// The newest generation that any condition says it observed.
fn newest_condition(subject: Subject<'_>) -> Option<i64> {
    let holders = std::iter::once(subject.status).chain(parts(subject.status).map(|(_, part)| part));
    holders.flat_map(|holder| holder.get("conditions").items()).filter_map(observed_generation).max()
}

/// Why the status cannot be believed when it says that all is well.
pub(super) fn any_lag(subject: Subject<'_>) -> Option<Reading> {
    let of_conditions = || Lag::between(newest_condition(subject)?, subject.generation);
    let lag = Lag::of(subject.status, subject.generation).or_else(|| subject.condition("Ready")?.lag());
    // A status that is itself current may keep conditions from earlier generations.
    let lag = lag.or_else(|| observed_generation(subject.status).is_none().then(of_conditions)?);
    lag.map(|lag| lag.reading("the status"))
}

/// Why the status cannot be believed at all. Some controllers advance `status.observedGeneration` only on success, so
/// a failure still counts if a condition shows that they have seen this generation.
pub(super) fn total_lag(subject: Subject<'_>) -> Option<Reading> {
    let newest = observed_generation(subject.status).max(newest_condition(subject))?;
    Lag::between(newest, subject.generation).map(|lag| lag.reading("the status"))
}
