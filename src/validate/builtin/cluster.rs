//! The small kinds that describe a cluster and its nodes.

use super::{Change, network, pod, resources};
use crate::object::{Cause, Node};
use crate::validate::rules::{Rules, Seen};
use crate::validate::{labels, metadata, names};

pub(super) fn check_namespace(change: Change<'_>, rules: &mut Rules<'_>) {
    let finalizers = change.spec().get("finalizers");
    // An update keeps the stored finalizers.
    for finalizer in finalizers.items().filter(|_| change.old.is_none()) {
        rules.as_field(finalizer, finalizers, "", |rules| {
            rules.syntax(finalizer, names::qualified_name);
            metadata::check_standard_finalizer(finalizer, rules);
        });
    }
}

pub(super) fn check_node(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    let mut seen = Seen::default();
    rules.as_field(spec, change.new, ".metadata", |rules| {
        for taint in spec.get("taints").items() {
            let (key, effect) = (taint.get("key"), taint.get("effect"));
            rules.syntax(key, names::qualified_name);
            rules.optional(taint.get("value"), names::label_value);
            rules.required_choice(effect, "NoSchedule|PreferNoSchedule|NoExecute");
            if !seen.insert((key.text(), effect.text())) {
                rules.refuse(taint, Cause::Duplicate, "has the key and effect of another");
            }
        }
    });
    let (first, ranges) = (spec.get("podCIDR"), spec.get("podCIDRs"));
    rules.as_field(first, spec, ".podCIDRs[0]", |rules| rules.optional(first, network::cidr));
    // The server reads podCIDR alone when the two disagree.
    if !first.is_given() || first.text() == ranges.item(0).text() {
        rules.each(ranges, network::cidr);
    }
    for key in ["podCIDR", "providerID"] {
        if let Some(old) = change.old_spec().filter(|old| old.get(key).is_given()) {
            let new = if key == "podCIDR" && !first.is_given() { ranges.item(0) } else { spec.get(key) };
            let path = || format!("spec.{}", key.replace("CIDR", "CIDRs"));
            rules.renamed(new, path, |rules| rules.frozen(new, old.get(key), "", Cause::Forbidden));
        }
    }
}

pub(super) fn check_binding(change: Change<'_>, rules: &mut Rules<'_>) {
    let target = change.new.get("target");
    rules.choice(target.get("kind"), "|Node");
    rules.require(target.get("name"));
}

pub(super) fn check_event(change: Change<'_>, rules: &mut Rules<'_>) {
    let event = change.new;
    let is_core = event.group().is_empty();
    if !is_core && change.old.is_none() {
        rules.optional(event.metadata().get("name"), names::dns_subdomain);
        rules.require(event.get("eventTime"));
        rules.choice_as(event.get("type"), "Normal|Warning", Cause::Invalid);
        let legacy =
            ["deprecatedFirstTimestamp", "deprecatedLastTimestamp", "deprecatedCount"].map(|key| event.get(key));
        for field in legacy.into_iter().chain(event.get("deprecatedSource").members()).filter(|it| it.is_given()) {
            rules.invalid(field, "cannot be set in a new Event");
        }
        rules.at_least(event.get("series"), "count", 2);
        rules.require_all(event.get("series"), "lastObservedTime");
    }
    if let Some(old) = change.old.filter(|old| !is_core && old.group() == event.group()) {
        for (key, server_key) in [("regarding", ".involvedObject"), ("note", ".message")] {
            rules.as_field(event.get(key), event, server_key, |rules| rules.immutable(event.get(key), old.get(key)));
        }
        let keys = "reason|type|eventTime|action|related|reportingController|reportingInstance|deprecatedCount|\
                    deprecatedSource|deprecatedFirstTimestamp|deprecatedLastTimestamp";
        rules.immutable_all(event, old, keys, Cause::Invalid);
    }
    if event.get("eventTime").is_given() {
        let controller = event.get(if is_core { "reportingComponent" } else { "reportingController" });
        rules.required(controller, names::qualified_name);
        for field in ["reportingInstance", "action", "reason"].map(|key| event.get(key)) {
            rules.required(field, |text| names::at_most(text, 128));
        }
        rules.at_most(event.get(if is_core { "message" } else { "note" }), 1024);
    } else if is_core && !event.namespace().is_empty() {
        let about = event.at("involvedObject.namespace");
        if Some(about.text()).filter(|name| !name.is_empty()).unwrap_or("default") != event.namespace() {
            rules.invalid(about, "must be the Event's own namespace");
        }
    }
}

pub(super) fn check_lease(change: Change<'_>, rules: &mut Rules<'_>) {
    rules.at_least(change.spec(), "leaseDurationSeconds", 1);
    rules.at_least(change.spec(), "leaseTransitions", 0);
}

pub(super) fn check_priority_class(change: Change<'_>, rules: &mut Rules<'_>) {
    let class = change.new;
    let value = class.get("value");
    let is_system = matches!(
        (class.name(), value.int()),
        ("system-node-critical", Some(2_000_001_000)) | ("system-cluster-critical", Some(2_000_000_000))
    );
    if class.name().starts_with("system-") {
        if !is_system || class.get("globalDefault").is_given() {
            rules.forbidden(class.metadata().get("name"), "cannot start with system-, which Kubernetes reserves");
        }
    } else if value.int().is_some_and(|value| value > 1_000_000_000) {
        rules.forbidden(value, "can be at most 1000000000");
    }
    rules.required_choice(class.get("preemptionPolicy"), "PreemptLowerPriority|Never");
    if let Some(old) = change.old {
        rules.immutable_all(class, old, "value", Cause::Forbidden);
        rules.immutable_all(class, old, "preemptionPolicy", Cause::Invalid);
    }
}

pub(super) fn check_runtime_class(change: Change<'_>, rules: &mut Rules<'_>) {
    let class = change.new;
    let tolerations = class.at("scheduling.tolerations");
    rules.syntax(class.get("handler"), names::dns_label);
    resources::check_overhead(class.at("overhead.podFixed"), class.get("overhead"), rules);
    labels::check_labels(class.at("scheduling.nodeSelector"), rules);
    rules.as_field(tolerations, tolerations, ".tolerations", |rules| pod::check_tolerations(tolerations, rules));
    let mut seen = Seen::default();
    for toleration in tolerations.items().filter(|it| !seen.insert(pod::toleration_identity(*it))) {
        rules.refuse(toleration, Cause::Duplicate, "repeats an earlier one");
    }
    change.old.into_iter().for_each(|old| rules.immutable(class.get("handler"), old.get("handler")));
}

pub(super) fn check_api_service(change: Change<'_>, rules: &mut Rules<'_>) {
    let (spec, name) = (change.spec(), change.new.metadata().get("name"));
    let [group, version, service] = ["group", "version", "service"].map(|key| spec.get(key));
    if name.is_given() && name.text().split_once('.') != Some((version.text(), group.text())) {
        rules.invalid(name, "must be spec.version, a dot and spec.group");
    }
    if version.text() != "v1" {
        rules.require(group);
    }
    rules.optional(group, names::dns_subdomain);
    rules.syntax(version, names::letter_label);
    rules.range(spec.get("groupPriorityMinimum"), 1..=20000);
    rules.range(spec.get("versionPriority"), 1..=1000);
    rules.require_all(service, "namespace|name");
    rules.range(service.get("port"), 1..=65535);
    let trust = [spec.get("caBundle"), spec.get("insecureSkipTLSVerify")];
    if !service.is_set() {
        trust.into_iter().filter(|it| it.is_given()).for_each(|field| _ = rules.invalid(field, "needs a service"));
    } else if trust.into_iter().all(Node::is_given) {
        rules.invalid(spec.get("insecureSkipTLSVerify"), "cannot be used together with caBundle");
    }
}
