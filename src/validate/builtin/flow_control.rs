//! API priority and fairness.

use super::Change;
use super::admission::check_lone_wildcard;
use crate::object::{Cause, Node};
use crate::validate::names;
use crate::validate::rules::{Rules, count_given};

pub(super) fn check_schema(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    let (precedence, method) = (spec.get("matchingPrecedence"), spec.get("distinguisherMethod"));
    if precedence.is_given() {
        rules.range(precedence, if change.new.name() == "exempt" { 1 } else { 2 }..=10000);
    }
    if method.is_set() {
        rules.choice_as(method.get("type"), "ByUser|ByNamespace", Cause::NotSupported);
    }
    rules.required(spec.at("priorityLevelConfiguration.name"), names::dns_subdomain);
    for rule in spec.get("rules").items() {
        rules.require(rule.get("subjects"));
        rule.get("subjects").items().for_each(|subject| check_subject(subject, rules));
        if count_given(rule, "resourceRules|nonResourceRules") == 0 {
            rules.missing(rule, "needs resourceRules or nonResourceRules");
        }
        for entry in rule.get("resourceRules").items() {
            check_lists(entry, "verbs|apiGroups|resources", rules);
            let namespaces = entry.get("namespaces");
            if count_given(entry, "namespaces|clusterScope") == 0 {
                rules.missing(namespaces, "is required unless clusterScope is true");
            }
            check_lone_wildcard(namespaces, rules);
            rules.each(namespaces, |name| if name == "*" { Ok(()) } else { names::dns_label(name) });
        }
        for entry in rule.get("nonResourceRules").items() {
            check_lists(entry, "verbs|nonResourceURLs", rules);
            rules.each(entry.get("nonResourceURLs"), |url| {
                let stem = url.strip_suffix('*').filter(|stem| stem.ends_with('/')).unwrap_or(url);
                let is_path = stem.starts_with('/') && !stem.contains([' ', '*']) && !stem.contains("//");
                names::require(url == "*" || is_path, "must be '*', or a path that may end in '/*'")
            });
        }
    }
}

fn check_lists(entry: Node<'_>, keys: &str, rules: &mut Rules<'_>) {
    rules.require_all(entry, keys);
    keys.split('|').for_each(|key| check_lone_wildcard(entry.get(key), rules));
    let verbs = entry.get("verbs");
    for verb in verbs.items() {
        let known = "*|get|list|create|update|delete|deletecollection|patch|watch|proxy";
        rules.as_field(verb, verbs, "", |rules| rules.choice(verb, known));
    }
}

fn check_subject(subject: Node<'_>, rules: &mut Rules<'_>) {
    let key = match subject.kind() {
        "ServiceAccount" => "serviceAccount",
        "User" => "user",
        "Group" => "group",
        _ => return rules.choice_as(subject.get("kind"), "ServiceAccount|User|Group", Cause::NotSupported),
    };
    let own = subject.get(key);
    for other in subject.members().filter(|member| member.is_map() && member.key() != key) {
        rules.forbidden(other, "does not suit the subject's kind");
    }
    rules.require(own);
    rules.require_all(own, "name");
    if own.is_set() && key == "serviceAccount" {
        rules.optional(own.get("name"), |name| if name == "*" { Ok(()) } else { names::dns_subdomain(name) });
        rules.required(own.get("namespace"), names::dns_label);
    }
}

pub(super) fn check_level(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    let (kind, limited) = (spec.get("type"), spec.get("limited"));
    rules.choice_as(kind, "Limited|Exempt", Cause::NotSupported);
    if (kind.text() == "Exempt") != (change.new.name() == "exempt") {
        rules.invalid(kind, "must be Exempt for the level named exempt, and for no other");
    }
    for settings in [limited, spec.get("exempt")] {
        rules.at_least(settings, "nominalConcurrencyShares|borrowingLimitPercent", 0);
        rules.range(settings.get("lendablePercent"), 0..=100);
    }
    match kind.text() {
        "Exempt" => rules.exclude(spec, "limited", Cause::Forbidden, "needs type: Limited"),
        "Limited" => {
            rules.exclude(spec, "exempt", Cause::Forbidden, "needs type: Exempt");
            if rules.require(limited) {
                check_response(limited.get("limitResponse"), rules);
            }
        }
        _ => {}
    }
}

fn check_response(response: Node<'_>, rules: &mut Rules<'_>) {
    let queuing = response.get("queuing");
    match response.get("type").text() {
        "Reject" => rules.exclude(response, "queuing", Cause::Forbidden, "needs type: Queue"),
        "Queue" if rules.require(queuing) => {
            let setting = |key, default| queuing.get(key).int().filter(|number| *number != 0).unwrap_or(default);
            let (queues, hand) = (setting("queues", 64), setting("handSize", 8));
            rules.at_least(queuing, "queueLengthLimit|handSize", 0);
            rules.range(queuing.get("queues"), 0..=10_000_000);
            if hand > queues || ((queues as f64).log2() * hand as f64).ceil() > 60.0 {
                rules.invalid(queuing.get("handSize"), "is too large for this number of queues");
            }
        }
        _ => rules.choice_as(response.get("type"), "Queue|Reject", Cause::NotSupported),
    }
}
