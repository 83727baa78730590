//! Dynamic resource allocation: classes of devices, claims on them, and what drivers publish.

use super::admission::check_expression;
use super::{Change, pod};
use crate::object::{Cause, Node};
use crate::validate::rules::{Rules, Seen};
use crate::validate::{labels, names};

pub(super) fn check_class(change: Change<'_>, rules: &mut Rules<'_>) {
    check_selectors(change.spec().get("selectors"), rules);
    check_config(change.spec().get("config"), rules);
}

pub(super) fn check_claim(change: Change<'_>, rules: &mut Rules<'_>) {
    check_devices(change.spec().get("devices"), rules);
    change.old_spec().into_iter().for_each(|old| rules.immutable(change.spec(), old));
}

pub(super) fn check_claim_template(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    labels::check_labels(spec.metadata().get("labels"), rules);
    labels::check_annotations(spec.metadata().get("annotations"), rules);
    check_devices(spec.at("spec.devices"), rules);
    change.old_spec().into_iter().for_each(|old| rules.immutable(spec, old));
}

fn check_devices(devices: Node<'_>, rules: &mut Rules<'_>) {
    let [requests, constraints, config] = ["requests", "constraints", "config"].map(|key| devices.get(key));
    let mut known = Seen::default();
    check_named(requests, 32, rules);
    for request in requests.items() {
        let (name, alternatives) = (request.get("name").text(), request.get("firstAvailable"));
        known.insert((name, ""));
        rules.union(request, "exactly|firstAvailable", Cause::Required);
        check_named(alternatives, 8, rules);
        for alternative in alternatives.items() {
            known.insert((name, alternative.get("name").text()));
            check_request(alternative, rules);
        }
        if request.get("exactly").is_set() {
            check_request(request.get("exactly"), rules);
        }
    }
    rules.at_most(constraints, 32);
    for constraint in constraints.items() {
        let distinct = Some(constraint.get("distinctAttribute"))
            .filter(|it| it.is_set() && !constraint.get("matchAttribute").is_set());
        rules.required(distinct.unwrap_or(constraint.get("matchAttribute")), |name| {
            names::require(name.contains('/'), "must have a domain, as in example.com/model")?;
            attribute_name(name)
        });
    }
    check_config(config, rules);
    for references in constraints.items().chain(config.items()).map(|entry| entry.get("requests")) {
        rules.unique(references.items());
        for reference in references.items() {
            if !known.contains(&reference.text().split_once('/').unwrap_or((reference.text(), ""))) {
                rules.invalid(reference, "names no request of this claim");
            }
        }
    }
}

/// A list whose items have names of their own.
fn check_named(list: Node<'_>, limit: usize, rules: &mut Rules<'_>) {
    rules.at_most(list, limit);
    rules.unique(list.items().map(|item| item.get("name")));
    list.items().for_each(|item| rules.syntax(item.get("name"), names::dns_label));
}

fn check_request(request: Node<'_>, rules: &mut Rules<'_>) {
    let (mode, count) = (request.get("allocationMode"), request.get("count"));
    rules.required(request.get("deviceClassName"), names::dns_subdomain);
    check_selectors(request.get("selectors"), rules);
    rules.choice(mode, "ExactCount|All");
    for toleration in request.get("tolerations").items() {
        rules.optional(toleration.get("key"), names::qualified_name);
        rules.choice(toleration.get("operator"), "Equal|Exists");
        rules.choice(toleration.get("effect"), "|NoSchedule|NoExecute");
    }
    rules.range(count, 0..=i64::MAX);
    if mode.text() == "All" && count.is_given() {
        rules.invalid(count, "needs allocationMode: ExactCount");
    }
}

fn check_selectors(selectors: Node<'_>, rules: &mut Rules<'_>) {
    rules.at_most(selectors, 32);
    for cel in selectors.items().map(|selector| selector.get("cel")) {
        if rules.require(cel) {
            check_expression(cel.get("expression"), rules);
            rules.at_most(cel.get("expression"), 10 << 10);
        }
    }
}

fn check_config(config: Node<'_>, rules: &mut Rules<'_>) {
    rules.at_most(config, 32);
    for opaque in config.items().map(|entry| entry.get("opaque")) {
        if rules.require(opaque) {
            let parameters = opaque.get("parameters");
            rules.required(opaque.get("driver"), names::driver_name);
            if !parameters.is_map() {
                rules.refuse(
                    parameters,
                    if parameters.is_set() { Cause::Invalid } else { Cause::Required },
                    "must be a map",
                );
            }
        }
    }
}

fn attribute_name(text: &str) -> Result<(), String> {
    let (domain, name) = text.split_once('/').unwrap_or(("a", text));
    // The server has no rule for a name with two slashes.
    if name.contains('/') {
        return Ok(());
    }
    names::driver_name(domain)?;
    names::at_most(name, 32)?;
    names::c_identifier(name)
}

fn semantic_version(text: &str) -> Result<(), String> {
    let (core, labels) = text.split_once(['-', '+']).unwrap_or((text, "a"));
    let is_number = |part: &str| part.parse::<u64>().is_ok() && (part == "0" || !part.starts_with('0'));
    let has_three_numbers = core.split('.').count() == 3 && core.split('.').all(is_number);
    let has_sound_labels = labels.split(['.', '+']).all(|label| names::is_made_of(label, "-"));
    names::require(has_three_numbers && has_sound_labels, "must be a version such as 1.2.3")
}

pub(super) fn check_slice(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    let (pool, devices, selector) = (spec.get("pool"), spec.get("devices"), spec.get("nodeSelector"));
    rules.required(spec.get("driver"), names::driver_name);
    rules.required(pool.get("name"), |name| {
        names::at_most(name, 253).and_then(|()| name.split('/').try_for_each(names::dns_subdomain))
    });
    rules.at_least(pool, "generation", 0);
    rules.at_least(pool, "resourceSliceCount", 1);
    rules.union(spec, "nodeName|nodeSelector|allNodes", Cause::Required);
    rules.if_set(spec.get("nodeName"), names::dns_subdomain);
    pod::check_node_selector(selector, rules);
    if selector.get("nodeSelectorTerms").len() > 1 {
        rules.invalid(selector.get("nodeSelectorTerms"), "must have exactly one term");
    }
    check_named(devices, 128, rules);
    for device in devices.items() {
        let (attributes, capacity) = (device.get("attributes"), device.get("capacity"));
        if attributes.len() + capacity.len() > 32 {
            rules.invalid(device, "can have at most 32 attributes and capacities together");
        }
        for member in attributes.members().chain(capacity.members()) {
            rules.as_key(member, |rules| rules.outcome(member, member.key(), attribute_name(member.key())));
        }
        for attribute in attributes.members() {
            rules.as_key(attribute, |rules| {
                if attribute.len() != 1 {
                    let cause = if attribute.is_empty() { Cause::Required } else { Cause::Invalid };
                    rules.refuse(attribute, cause, "needs exactly one of bool, int, string or version");
                }
                rules.if_set(attribute.get("version"), semantic_version);
                attribute.members().for_each(|value| rules.at_most(value, 64));
            });
        }
    }
    if let Some(old) = change.old_spec() {
        rules.immutable_all(spec, old, "driver|nodeName", Cause::Invalid);
        rules.immutable(pool.get("name"), old.at("pool.name"));
    }
}
