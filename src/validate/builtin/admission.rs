//! Admission webhooks and policies. Of their CEL expressions only the syntax is checked.

use super::Change;
use crate::object::{Cause, Node};
use crate::validate::cel;
use crate::validate::rules::{Rules, Seen};
use crate::validate::{labels, names};

pub(super) fn check_webhooks(change: Change<'_>, rules: &mut Rules<'_>) {
    let webhooks = change.new.get("webhooks");
    rules.unique(webhooks.items().map(|webhook| webhook.get("name")));
    for webhook in webhooks.items() {
        let versions = webhook.get("admissionReviewVersions");
        rules.required(webhook.get("name"), names::fully_qualified);
        webhook.get("rules").items().for_each(|rule| check_rule(rule, rules));
        check_matching(webhook, rules);
        check_failure_and_conditions(webhook, rules);
        rules.required_choice(webhook.get("sideEffects"), "None|NoneOnDryRun");
        rules.range(webhook.get("timeoutSeconds"), 1..=30);
        rules.choice(webhook.get("reinvocationPolicy"), "Never|IfNeeded");
        check_client(webhook.get("clientConfig"), rules);
        if rules.require(versions) && !versions.items().any(|version| version.is_one_of("v1|v1beta1")) {
            rules.invalid(versions, "must include v1 or v1beta1");
        }
        rules.each(versions, names::letter_label);
        let mut seen = Seen::default();
        for version in versions.items().filter(|version| !seen.insert(version.text())) {
            rules.invalid(version, "is repeated");
        }
    }
}

fn check_client(client: Node<'_>, rules: &mut Rules<'_>) {
    let (url, service) = (client.get("url"), client.get("service"));
    if url.is_set() == service.is_set() {
        rules.missing(client, "needs exactly one of url or service");
    } else if url.is_set() {
        let rest = url
            .text()
            .split_once("://")
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("https"))
            .unwrap_or_default()
            .1;
        let host = rest.split(['/', '?', '#']).next().unwrap_or_default();
        // The URL is not shown, since it may hold a password.
        if host.is_empty() || host.contains(['@', ' ']) || rest.trim_end_matches(['?', '#']).contains(['?', '#']) {
            rules.invalid(url, "must be https://HOST/PATH, with no user, query or fragment");
        }
    }
    rules.require_all(service, "name|namespace");
    rules.range(service.get("port"), 1..=65535);
    rules.optional(service.get("path"), |path| {
        let steps = path.strip_prefix('/').ok_or("must start with '/'")?;
        let mut steps = steps.strip_suffix('/').unwrap_or(steps).split('/').filter(|_| path != "/");
        steps.try_for_each(names::dns_subdomain).map_err(|fault| format!("has a step that {fault}"))
    });
}

fn check_rule(rule: Node<'_>, rules: &mut Rules<'_>) {
    for list in ["operations", "apiGroups", "apiVersions"].map(|key| rule.get(key)) {
        if rules.require(list) {
            check_lone_wildcard(list, rules);
        }
    }
    rule.get("operations").items().for_each(|it| rules.choice(it, "*|CREATE|UPDATE|DELETE|CONNECT"));
    rules.choice(rule.get("scope"), "*|Cluster|Namespaced");
    let resources = rule.get("resources");
    rules.require(resources);
    for entry in rule.get("apiVersions").items().chain(resources.items()) {
        rules.require(entry);
    }
    let mut earlier = Seen::default();
    for entry in resources.items() {
        if let Some((resource, part)) = entry.text().split_once('/') {
            if earlier.contains(&(resource, "*")) || earlier.contains(&("*", part)) {
                rules.invalid(entry, "is already covered by a wildcard");
            }
            earlier.insert((resource, part));
        }
    }
    // The server looks only at the last resource that has no subresource.
    let last_plain = resources.items().map(Node::text).filter(|it| !it.is_empty() && !it.contains('/')).last();
    if resources.len() > 1 && resources.has_item("*/*") || resources.has_item("*") && last_plain != Some("*") {
        rules.invalid(resources, "cannot list what its wildcard covers");
    }
}

pub(super) fn check_lone_wildcard(list: Node<'_>, rules: &mut Rules<'_>) {
    if list.len() > 1 && list.has_item("*") {
        rules.invalid(list, "cannot have anything beside '*'");
    }
}

fn check_matching(owner: Node<'_>, rules: &mut Rules<'_>) {
    rules.choice(owner.get("matchPolicy"), "Exact|Equivalent");
    labels::check_selector(owner.get("namespaceSelector"), rules);
    labels::check_selector(owner.get("objectSelector"), rules);
    for rule in owner.get("resourceRules").items().chain(owner.get("excludeResourceRules").items()) {
        check_rule(rule, rules);
        rules.each(rule.get("resourceNames"), names::path_segment);
        rules.unique(rule.get("resourceNames").items());
    }
}

fn check_failure_and_conditions(owner: Node<'_>, rules: &mut Rules<'_>) {
    let conditions = owner.get("matchConditions");
    rules.choice(owner.get("failurePolicy"), "Fail|Ignore");
    rules.at_most(conditions, 64);
    rules.unique(conditions.items().map(|condition| condition.get("name")));
    for condition in conditions.items() {
        rules.required(condition.get("name"), names::qualified_name);
        check_expression(condition.get("expression"), rules);
    }
}

pub(super) fn check_expression(expression: Node<'_>, rules: &mut Rules<'_>) {
    if expression.text().trim().is_empty() {
        rules.missing(expression, "is required");
    } else if let Some(fault) = cel::syntax_error(expression.text()) {
        rules.reject(expression, Cause::Invalid, "invalid-rule", format!("the expression does not compile: {fault}"));
    } else {
        rules.report.unchecked(expression, "the names and types in the CEL expression");
    }
}

pub(super) fn check_policy(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    let [parameters, constraints, validations, audits] =
        ["paramKind", "matchConstraints", "validations", "auditAnnotations"].map(|key| spec.get(key));
    check_failure_and_conditions(spec, rules);
    if parameters.is_set() {
        rules.required(parameters.get("kind"), |kind| names::letter_label(&kind.to_lowercase()));
        rules.required(parameters.get("apiVersion"), |text| match text.split_once('/') {
            Some(("", version)) => names::letter_label(version),
            Some((group, version)) => names::dns_subdomain(group).and_then(|()| names::letter_label(version)),
            None => names::letter_label(text),
        });
    }
    rules.require(constraints);
    rules.require_all(constraints, "resourceRules");
    check_matching(constraints, rules);
    for variable in spec.get("variables").items() {
        rules.required(variable.get("name"), names::c_identifier);
        check_expression(variable.get("expression"), rules);
    }
    for list in [validations, audits].into_iter().filter(|_| validations.is_empty() && audits.is_empty()) {
        rules.reject(list, Cause::Required, "required", "a policy needs validations or auditAnnotations");
    }
    for validation in validations.items() {
        let message = validation.get("message");
        check_expression(validation.get("expression"), rules);
        if validation.get("messageExpression").is_given() {
            check_expression(validation.get("messageExpression"), rules);
        }
        if message.is_given() && (message.text().trim().is_empty() || message.text().trim().contains(['\n', '\r'])) {
            rules.invalid(message, "must be one line of text");
        }
        rules.choice(validation.get("reason"), "Unauthorized|Forbidden|Invalid|RequestEntityTooLarge");
    }
    rules.at_most(audits, 20);
    rules.unique(audits.items().map(|audit| audit.get("key")));
    for audit in audits.items() {
        rules.syntax(audit.get("key"), |key| {
            names::require(!key.is_empty(), "needs a name").and_then(|()| names::label_value(key))
        });
        check_expression(audit.get("valueExpression"), rules);
        rules.at_most(audit.get("valueExpression"), 5 << 10);
    }
}

pub(super) fn check_binding(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    let (reference, actions) = (spec.get("paramRef"), spec.get("validationActions"));
    rules.required(spec.get("policyName"), names::dns_subdomain);
    check_matching(spec.get("matchResources"), rules);
    if reference.is_set() {
        rules.exactly_one(reference, "name|selector");
        if reference.get("selector").is_set() {
            rules.exclude(reference, "name", Cause::Forbidden, "cannot be used together with selector");
        }
        rules.optional(reference.get("name"), names::path_segment);
        labels::check_selector(reference.get("selector"), rules);
        rules.required_choice(reference.get("parameterNotFoundAction"), "Allow|Deny");
    }
    rules.require(actions);
    actions.items().for_each(|action| rules.choice(action, "Deny|Warn|Audit"));
    rules.unique(actions.items());
    if actions.has_item("Deny") && actions.has_item("Warn") {
        rules.invalid(actions, "cannot have both Deny and Warn");
    }
}
