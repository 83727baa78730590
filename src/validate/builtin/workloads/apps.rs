//! Workloads whose Pods run for ever, and their disruption budgets.

use super::super::{Change, pod, storage};
use super::{check_selects_template, refuse_labels, template_labels};
use crate::object::{Cause, Node, Value};
use crate::validate::rules::{Rules, Seen};
use crate::validate::sameness::difference;
use crate::validate::{labels, names};

pub(crate) fn check_deployment(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    check_replica_set(change, rules);
    let strategy = spec.get("strategy");
    let rollout = strategy.get("rollingUpdate");
    match strategy.get("type").text() {
        "Recreate" => rules.exclude(strategy, "rollingUpdate", Cause::Forbidden, "cannot be used with type: Recreate"),
        "RollingUpdate" => {
            let unavailable = rollout.get("maxUnavailable");
            if (check_portion(unavailable, true, rules), check_portion(rollout.get("maxSurge"), false, rules)) == (0, 0)
            {
                rules.invalid(unavailable, "cannot be 0 when maxSurge is 0");
            }
        }
        _ => check_strategy_type(strategy, "Recreate|RollingUpdate", Cause::NotSupported, rules),
    }
    let deadline = spec.get("progressDeadlineSeconds");
    if deadline.int().is_some_and(|deadline| deadline <= spec.get("minReadySeconds").int().unwrap_or(0).max(-1)) {
        rules.invalid(deadline, "must be greater than minReadySeconds");
    }
}

pub(crate) fn check_replica_set(change: Change<'_>, rules: &mut Rules<'_>) {
    check_selector(change.spec(), rules);
    check_pods(change.spec(), rules);
    if let Some(old) = change.old_spec() {
        rules.immutable(change.spec().get("selector"), old.get("selector"));
    }
}

pub(crate) fn check_daemon_set(change: Change<'_>, rules: &mut Rules<'_>) {
    check_replica_set(change, rules);
    let strategy = change.spec().get("updateStrategy");
    check_strategy_type(strategy, "RollingUpdate|OnDelete", Cause::NotSupported, rules);
    if strategy.get("type").text() == "RollingUpdate" {
        let [unavailable, surge] = ["maxUnavailable", "maxSurge"].map(|key| strategy.get("rollingUpdate").get(key));
        match (check_portion(unavailable, true, rules), check_portion(surge, true, rules)) {
            (0, 0) => _ = rules.missing(unavailable, "cannot be 0 when maxSurge is 0"),
            (0, _) | (_, 0) => {}
            _ => _ = rules.invalid(surge, "must be 0 unless maxUnavailable is"),
        }
    }
}

pub(crate) fn check_stateful_set(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    let strategy = spec.get("updateStrategy");
    check_selector(spec, rules);
    check_pods(spec, rules);
    rules.choice_as(spec.get("podManagementPolicy"), "OrderedReady|Parallel", Cause::Invalid);
    check_strategy_type(strategy, "RollingUpdate|OnDelete", Cause::Invalid, rules);
    if strategy.get("type").text() == "OnDelete" {
        rules.exclude(strategy, "rollingUpdate", Cause::Invalid, "cannot be used with type: OnDelete");
    }
    rules.at_least(strategy.get("rollingUpdate"), "partition", 0);
    rules.at_least(spec.get("ordinals"), "start", 0);
    spec.get("persistentVolumeClaimRetentionPolicy").members().for_each(|when| rules.choice(when, "|Retain|Delete"));
    let Some(old) = change.old_spec() else {
        rules.optional(spec.get("serviceName"), names::dns_label);
        return spec
            .get("volumeClaimTemplates")
            .items()
            .for_each(|it| storage::check_claim_spec(it.get("spec"), rules));
    };
    // The server adds a type and a status to the claim templates that it returns.
    let changed = ["selector", "serviceName", "podManagementPolicy", "volumeClaimTemplates"]
        .into_iter()
        .find_map(|key| difference(spec.get(key), old.get(key), "apiVersion|kind|status"));
    if let Some(changed) = changed {
        rules.changed(spec, changed, Cause::Forbidden);
    }
}

pub(crate) fn check_replication_controller(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    let selector = spec.get("selector");
    if selector.is_empty() {
        rules.missing(selector, "is required when the template has no labels");
    }
    if rules.require(spec.get("template")) {
        let labels: Seen<_> = template_labels(spec).members().map(|label| (label.key(), label.text())).collect();
        if !selector.members().all(|label| labels.contains(&(label.key(), label.text()))) {
            refuse_labels(spec, rules);
        }
        check_pods(spec, rules);
    }
}

pub(crate) fn check_revision(change: Change<'_>, rules: &mut Rules<'_>) {
    let data = change.new.get("data");
    rules.at_least(change.new, "revision", 0);
    if !data.is_map() {
        rules.missing(data, "is required, and must be a map");
    }
    change.old.into_iter().for_each(|old| rules.immutable(data, old.get("data")));
}

pub(crate) fn check_disruption_budget(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    let bounds = [spec.get("minAvailable"), spec.get("maxUnavailable")];
    if bounds.iter().all(|bound| bound.is_set()) {
        rules.invalid(spec, "cannot have both minAvailable and maxUnavailable");
    }
    for bound in bounds {
        check_portion(bound, true, rules);
    }
    labels::check_selector(spec.get("selector"), rules);
    rules.choice(spec.get("unhealthyPodEvictionPolicy"), "IfHealthyBudget|AlwaysAllow");
}

fn check_selector(spec: Node<'_>, rules: &mut Rules<'_>) {
    let selector = spec.get("selector");
    if !labels::check_usable_selector(selector, rules) {
        return;
    }
    if rules.require(selector) && selector.members().all(Node::is_empty) {
        rules.invalid(selector, "cannot be empty, which would select every Pod");
    }
    check_selects_template(spec, rules);
}

fn check_pods(spec: Node<'_>, rules: &mut Rules<'_>) {
    let (template, claims) = (spec.get("template"), spec.get("volumeClaimTemplates"));
    rules.at_least(spec, "replicas|minReadySeconds", 0);
    if spec.parent().kind() != "StatefulSet" {
        rules.at_least(spec, "revisionHistoryLimit", 0);
    }
    pod::check_template_with_claims(template, claims, rules);
    rules.choice(template.at("spec.restartPolicy"), "Always");
    rules.exclude(
        template.get("spec"),
        "activeDeadlineSeconds",
        Cause::Forbidden,
        "is for Pods that end, such as a Job's",
    );
}

/// The server blames the strategy for its type.
fn check_strategy_type(strategy: Node<'_>, types: &str, cause: Cause, rules: &mut Rules<'_>) {
    let kind = strategy.get("type");
    rules.as_field(kind, strategy, "", |rules| rules.choice_as(kind, types, cause));
}

/// A count or a percentage of Pods. Returns its number.
fn check_portion(portion: Node<'_>, is_capped: bool, rules: &mut Rules<'_>) -> i64 {
    let Value::Str(text) = portion.value() else {
        rules.range(portion, 0..=i64::MAX);
        return portion.int().unwrap_or(0);
    };
    let digits = text.strip_suffix('%').filter(|it| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_digit()));
    let percent = digits.map(|digits| digits.parse().unwrap_or(i64::MAX));
    match percent {
        None => _ = rules.invalid(portion, "must be a number without quotes, or a percentage such as 25%"),
        Some(101..) if is_capped => _ = rules.invalid(portion, "cannot be above 100%"),
        Some(_) => {}
    }
    percent.unwrap_or(0)
}
