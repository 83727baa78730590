//! HorizontalPodAutoscalers, in either version.

use super::super::Change;
use crate::object::{Cause, Node, Quantity};
use crate::validate::names;
use crate::validate::rules::Rules;

/// Each type of metric, and the field that describes it.
const SOURCES: [(&str, &str); 5] = [
    ("Object", "object"),
    ("External", "external"),
    ("Pods", "pods"),
    ("Resource", "resource"),
    ("ContainerResource", "containerResource"),
];

pub(crate) fn check_autoscaler(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    let (target, most) = (spec.get("scaleTargetRef"), spec.get("maxReplicas"));
    rules.at_least(spec, "minReplicas", 1);
    rules.range(most, spec.get("minReplicas").int().unwrap_or(1).max(1)..=i64::MAX);
    check_reference(target, rules);
    let is_kept = change.old_spec().is_some_and(|old| old.get("scaleTargetRef").group().is_empty());
    if target.group().is_empty() && target.kind() != "ReplicationController" && !is_kept {
        rules.invalid(target.get("apiVersion"), "must have a group, as in apps/v1");
    }
    let percentage = spec.get("targetCPUUtilizationPercentage");
    rules.as_field(percentage, spec, ".metrics[0].resource.target.averageUtilization", |rules| {
        rules.range(percentage, 1..=i64::MAX);
    });
    spec.get("metrics").items().for_each(|metric| check_metric(metric, rules));
    spec.get("behavior").members().for_each(|direction| check_scaling(direction, rules));
}

fn check_reference(reference: Node<'_>, rules: &mut Rules<'_>) {
    rules.required(reference.get("kind"), names::path_segment);
    rules.required(reference.get("name"), names::path_segment);
    if reference.api_version().matches('/').count() > 1 {
        rules.invalid(reference.get("apiVersion"), "must be GROUP/VERSION");
    }
}

fn check_metric(metric: Node<'_>, rules: &mut Rules<'_>) {
    let kind = metric.get("type");
    rules.required_choice(kind, "Object|Pods|Resource|ContainerResource|External");
    let is_ambiguous = metric.members().filter(|member| member.is_map()).count() > 1;
    for (name, key) in SOURCES {
        let source = metric.get(key);
        if name == kind.text() && !source.is_set() {
            rules.missing(source, &format!("is required with type: {name}"));
        } else if source.is_set() && name != kind.text() && is_ambiguous {
            rules.forbidden(source, &format!("needs type: {name}"));
        }
        if source.is_set() {
            check_source(source, rules);
        }
    }
}

fn check_source(source: Node<'_>, rules: &mut Rules<'_>) {
    let target = source.get("target");
    let [value, average, utilization] = ["value", "averageValue", "averageUtilization"].map(|key| target.get(key));
    let kind = target.get("type");
    rules.choice_as(
        kind,
        "Utilization|Value|AverageValue",
        if kind.is_given() { Cause::Invalid } else { Cause::Required },
    );
    for amount in [value, average, utilization] {
        if amount.quantity().is_some_and(|amount| amount <= Quantity::ZERO) {
            rules.invalid(amount, "must be above zero");
        }
    }
    if source.get("metric").is_set() {
        rules.required(source.at("metric.name"), names::path_segment);
    } else {
        rules.require(source.get("name"));
    }
    // The two ways to give a target, of which the server blames the first or the second.
    let (blamed, other) = match source.key() {
        "pods" => (average, average),
        "object" | "external" => (average, value),
        _ => (utilization, average),
    };
    if !blamed.is_set() && !other.is_set() {
        rules.missing(blamed, "is required when the target has no other amount that suits its metric");
    } else if blamed.is_set() && other.is_set() && !matches!(source.key(), "pods" | "object") {
        rules.forbidden(other, &format!("cannot be used together with {}", blamed.key()));
    }
    if source.key() == "object" {
        check_reference(source.get("describedObject"), rules);
    } else if source.key() == "containerResource" {
        rules.required(source.get("container"), names::dns_label);
        rules.optional(source.get("name"), super::super::resources::container_resource);
    }
}

fn check_scaling(direction: Node<'_>, rules: &mut Rules<'_>) {
    let policies = direction.get("policies");
    rules.range(direction.get("stabilizationWindowSeconds"), 0..=3600);
    rules.choice(direction.get("selectPolicy"), "Max|Min|Disabled");
    if policies.is_set() {
        rules.require(policies);
    }
    for policy in policies.items() {
        rules.choice_as(policy.get("type"), "Pods|Percent", Cause::NotSupported);
        rules.at_least(policy, "value", 1);
        rules.range(policy.get("periodSeconds"), 1..=1800);
    }
}
