//! Which generation of the template the members' statuses describe. Each member counts generations on its own.

use serde_json::Value as Json;

use super::{Contribution, Fold, Map, put};

pub(super) const KEY: &str = "observedGeneration";

/// What Karmada adds to a member's status, and no schema has.
pub(super) const KARMADA_KEYS: [&str; 2] = ["generation", "resourceTemplateGeneration"];

/// The template's generation once every member is current, and until then the stored one.
pub(super) fn observed(fold: Fold<'_>) -> Option<i64> {
    match fold.template.generation() {
        Some(generation) if fold.members.iter().all(|member| is_current(member, generation)) => Some(generation),
        Some(generation) => fold.stored().get(KEY).int().map(|stored| stored.min(generation)),
        // A template that no server has stored has no count to translate into.
        None => fold.members.iter().filter_map(observed_by).max().filter(|&observed| observed > 0),
    }
}

pub(super) fn is_current(member: &Contribution<'_>, generation: i64) -> bool {
    let observed = observed_by(member).or(member.template_generation.map(|_| 0));
    !member.is_unknown() && observed.is_some_and(|observed| describes(member, observed, generation))
}

/// Rewrites the `observedGeneration` of a member's status or condition in the template's count.
pub(super) fn translate(fold: Fold<'_>, member: &Contribution<'_>, report: &mut Map) {
    if let Some((observed, generation)) = report.get(KEY).and_then(Json::as_i64).zip(fold.template.generation()) {
        put(report, KEY, if describes(member, observed, generation) { generation } else { before(generation) });
    }
}

pub(super) fn before(generation: i64) -> i64 {
    generation.max(1) - 1
}

fn observed_by(member: &Contribution<'_>) -> Option<i64> {
    member.status?.get(KEY).int()
}

/// Whether a report that observed the member's generation `observed` is about the template's `generation`.
fn describes(member: &Contribution<'_>, observed: i64, generation: i64) -> bool {
    observed >= member.generation.unwrap_or(0) && member.template_generation.is_none_or(|given| given >= generation)
}
