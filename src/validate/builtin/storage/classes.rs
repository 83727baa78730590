//! The kinds of `storage.k8s.io`.

use std::collections::{BTreeMap, BTreeSet};

use super::super::{Change, resources};
use crate::object::{Cause, Node};
use crate::validate::rules::{Rules, Seen};
use crate::validate::{labels, names};

pub(crate) fn check_class(change: Change<'_>, rules: &mut Rules<'_>) {
    let class = change.new;
    rules.required(class.get("provisioner"), names::caseless_qualified_name);
    check_parameters(class.get("parameters"), rules);
    rules.choice(class.get("reclaimPolicy"), "|Delete|Retain");
    rules.choice(class.get("volumeBindingMode"), "Immediate|WaitForFirstConsumer");
    let mut terms = BTreeSet::new();
    for term in class.get("allowedTopologies").items() {
        let expressions = term.get("matchLabelExpressions");
        if expressions.is_empty() {
            rules.refuse(expressions, Cause::Duplicate, "cannot be empty");
        }
        rules.unique(expressions.items().map(|expression| expression.get("key")));
        for expression in expressions.items() {
            rules.require(expression.get("values"));
            rules.unique(expression.get("values").items());
            rules.syntax(expression.get("key"), names::qualified_name);
        }
        let meaning = expressions
            .items()
            .map(|it| (it.get("key").text(), BTreeSet::from_iter(it.get("values").items().map(Node::text))));
        if !terms.insert(BTreeSet::from_iter(meaning)) {
            rules.refuse(expressions, Cause::Duplicate, "repeats an earlier term");
        }
    }
    if let Some(old) = change.old {
        rules.immutable_all(class, old, "parameters|provisioner|reclaimPolicy", Cause::Forbidden);
        rules.immutable_all(class, old, "volumeBindingMode", Cause::Invalid);
    }
}

pub(crate) fn check_attributes_class(change: Change<'_>, rules: &mut Rules<'_>) {
    let parameters = change.new.get("parameters");
    rules.required(change.new.get("driverName"), names::caseless_qualified_name);
    if parameters.is_empty() {
        rules.missing(parameters, "needs at least one entry");
    }
    check_parameters(parameters, rules);
    if let Some(old) = change.old {
        rules.immutable_all(change.new, old, "driverName|parameters", Cause::Forbidden);
    }
}

fn check_parameters(parameters: Node<'_>, rules: &mut Rules<'_>) {
    if parameters.len() > 512 {
        rules.refuse(parameters, Cause::TooLong, "can have at most 512 entries");
    }
    if parameters.get("").exists() {
        rules.invalid(parameters, "cannot have an empty key");
    }
    labels::check_size(parameters, 256 << 10, rules);
}

pub(crate) fn check_driver(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    let modes = spec.get("volumeLifecycleModes");
    rules.choice(spec.get("fsGroupPolicy"), "ReadWriteOnceWithFSType|File|None");

    for mode in modes.items() {
        rules.as_field(mode, modes, "", |rules| rules.choice(mode, "Persistent|Ephemeral"));
    }
    let mut audiences = Seen::default();
    for request in spec.get("tokenRequests").items() {
        let audience = request.get("audience");
        if !audiences.insert(audience.text()) {
            rules.duplicate(audience, audience.text());
        }
        rules.range(request.get("expirationSeconds"), 600..=1 << 32);
    }
    if let Some(old) = change.old_spec() {
        let attach = spec.get("attachRequired");
        rules.as_field(attach, spec, ".attachedRequired", |rules| rules.immutable(attach, old.get("attachRequired")));
        rules.immutable(modes, old.get("volumeLifecycleModes"));
    }
}

pub(crate) fn check_node(change: Change<'_>, rules: &mut Rules<'_>) {
    let drivers = change.spec().get("drivers");
    rules.unique(drivers.items().map(|driver| driver.get("name")));
    let stored = change.old_spec().into_iter().flat_map(|old| old.get("drivers").items());
    let stored: BTreeMap<_, _> = stored.map(|driver| (driver.get("name").text(), driver)).collect();
    for driver in drivers.items() {
        let (keys, mut seen) = (driver.get("topologyKeys"), Seen::default());
        rules.required(driver.get("name"), names::driver_name);
        rules.require(driver.get("nodeID"));
        rules.at_most(driver.get("nodeID"), 256);
        rules.at_least(driver.get("allocatable"), "count", 0);
        for key in keys.items() {
            rules.as_field(key, driver, "", |rules| {
                rules.syntax(key, names::qualified_name);
                if !seen.insert(key.text()) {
                    rules.duplicate(key, key.text());
                }
            });
        }
        if let Some(old) = stored.get(driver.get("name").text()) {
            rules.as_field(driver, drivers, "", |rules| rules.immutable(driver, *old));
        }
    }
}

pub(crate) fn check_capacity(change: Change<'_>, rules: &mut Rules<'_>) {
    let capacity = change.new;
    labels::check_selector(capacity.get("nodeTopology"), rules);
    rules.syntax(capacity.get("storageClassName"), names::dns_subdomain);
    resources::check_not_negative(capacity.get("capacity"), rules);
    if let Some(old) = change.old {
        rules.immutable_all(capacity, old, "nodeTopology|storageClassName", Cause::Invalid);
    }
}

pub(crate) fn check_attachment(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    let source = spec.get("source");
    rules.required(spec.get("attacher"), names::driver_name);
    rules.syntax(spec.get("nodeName"), names::dns_subdomain);
    rules.union(source, "persistentVolumeName|inlineVolumeSpec", Cause::Required);
    rules.if_set(source.get("persistentVolumeName"), names::dns_subdomain);
    rules.require_all(source.get("inlineVolumeSpec"), "accessModes|csi");
    change.old_spec().into_iter().for_each(|old| rules.immutable(spec, old));
}
