//! Sums can hide a member in trouble. So the result is read as its readers will read it, and corrected if it lies.

use serde_json::{Value as Json, json};

use super::conditions::{MEMBER_NOT_HEALTHY, TRANSITION_TIME};
use super::rule::Rule;
use super::{Contribution, Fold, Map, generation, message, text_in};
use crate::object::documents;
use crate::status::health::{Health, HealthRules, Kstatus, Subject};

/// The condition that kstatus reads as unfinished on any kind.
const RECONCILING: &str = "Reconciling";

pub(super) fn reveal_trouble(fold: Fold<'_>, rule: &Rule, health: &HealthRules, status: &mut Map) {
    let troubled: Vec<_> = fold.members.iter().filter(|member| member.is_failing_or_unknown()).collect();
    let field = rule.generation_field();
    // kstatus calls a running Job Current, so its word counts only for kinds that track generations.
    let heeds_kstatus = field.is_some() && !troubled.is_empty();
    let reads_well = |status: &Map| match read(fold, health, status) {
        Some((Health::Healthy, _)) => true,
        Some((health, Kstatus::Current)) => heeds_kstatus && health != Health::Degraded,
        _ => false,
    };

    if let Some((field, generation)) = field.zip(fold.template.generation()) {
        let is_fine = |it: &Contribution<'_>| it.health == Health::Healthy && generation::is_current(it, generation);
        let is_claimed = status.get(generation::KEY).and_then(Json::as_i64) == Some(generation);
        if is_claimed && !fold.members.iter().all(is_fine) && reads_well(status) {
            field.write(generation::KEY, Some(generation::before(generation).into()), status);
        }
    }

    let Some(merge) = rule.merge.as_ref().filter(|_| !troubled.is_empty() && reads_well(status)) else { return };
    if field.is_none() {
        if let Some(Json::Array(conditions)) = status.get_mut("conditions") {
            merge.retract(fold, conditions, &troubled);
        }
    } else if let Json::Array(conditions) = status.entry("conditions").or_insert(json!([])) {
        // There was no earlier generation to fall back on.
        conditions.retain(|condition| text_in(condition, "type") != RECONCILING);
        conditions.push(json!({
            "type": RECONCILING,
            "status": "True",
            "reason": MEMBER_NOT_HEALTHY,
            "message": message::troubles(troubled.into_iter()),
            TRANSITION_TIME: fold.time_of(RECONCILING, "True", TRANSITION_TIME),
        }));
    }
}

fn read(fold: Fold<'_>, health: &HealthRules, status: &Map) -> Option<(Health, Kstatus)> {
    let text = serde_json::to_string(status).ok()?;
    let tree = documents(&text).next()?.ok()?.tree;
    let assessment = health.assess(Subject { status: tree.root(), ..Subject::of(fold.template) }, fold.now);
    Some((assessment.health, assessment.kstatus))
}
