//! Environment variables, and the references through which a container reads its own Pod.

use crate::object::{Cause, Node, Quantity};
use crate::validate::names;
use crate::validate::rules::{Rules, count_given, is_among};

const VARIABLE_FIELDS: &str = "metadata.name|metadata.namespace|metadata.uid|spec.nodeName|spec.serviceAccountName|\
                               status.hostIP|status.hostIPs|status.podIP|status.podIPs";
const RESOURCES: &str =
    "limits.cpu|limits.memory|limits.ephemeral-storage|requests.cpu|requests.memory|requests.ephemeral-storage";

pub(super) fn check(container: Node<'_>, rules: &mut Rules<'_>) {
    for variable in container.get("env").items() {
        rules.required(variable.get("name"), names::variable_name);
        let source = variable.get("valueFrom");
        if source.is_set() {
            check_source(source, rules);
            if variable.get("value").is_given() {
                rules.invalid(source, "cannot be used together with value");
            }
        }
    }
    let sources = container.get("envFrom");
    for source in sources.items() {
        rules.optional(source.get("prefix"), names::variable_name);
        for reference in source.members().filter(|member| member.is_map()) {
            // The server checks this name as if it were a prefix.
            rules.required(reference.get("name"), |name| match name.strip_suffix('-') {
                Some(stem) if !stem.is_empty() => names::dns_subdomain(&format!("{stem}a")),
                _ => names::dns_subdomain(name),
            });
        }
        if count_given(source, "configMapRef|secretRef") != 1 {
            rules.invalid(source, "needs exactly one of configMapRef or secretRef").under(sources, "");
        }
    }
}

fn check_source(source: Node<'_>, rules: &mut Rules<'_>) {
    rules.union(source, "fieldRef|resourceFieldRef|configMapKeyRef|secretKeyRef", Cause::Invalid);
    for reference in source.members() {
        match reference.key() {
            // The server still reads an old name of spec.nodeName.
            "fieldRef" if reference.get("fieldPath").text() == "spec.host" => {}
            "fieldRef" => check_field_ref(reference, VARIABLE_FIELDS, rules),
            "resourceFieldRef" => check_resource_ref(reference, rules),
            _ => {
                rules.syntax(reference.get("name"), names::dns_subdomain);
                rules.required(reference.get("key"), names::config_key);
            }
        }
    }
}

/// `allowed` are the whole fields that may be read. One label or annotation always may.
pub(crate) fn check_field_ref(reference: Node<'_>, allowed: &str, rules: &mut Rules<'_>) {
    let path = reference.get("fieldPath");
    if !rules.require(path) {
        return;
    }
    if reference.api_version() != "v1" {
        rules.invalid(path, "can only be read with apiVersion: v1");
    }
    match path.text().strip_suffix("']").and_then(|rest| rest.split_once("['")) {
        Some(("metadata.labels", key)) => rules.outcome(reference, key, names::qualified_name(key)),
        Some(("metadata.annotations", key)) => rules.outcome(reference, key, names::caseless_qualified_name(key)),
        _ => {
            let exists = path.is_one_of(VARIABLE_FIELDS)
                || path.is_one_of(
                    "metadata.labels|metadata.annotations|spec.restartPolicy|spec.schedulerName|status.phase",
                );
            rules.choice_as(path, allowed, if exists { Cause::NotSupported } else { Cause::Invalid });
        }
    }
}

pub(crate) fn check_resource_ref(reference: Node<'_>, rules: &mut Rules<'_>) {
    let (resource, divisor) = (reference.get("resource"), reference.get("divisor"));
    let (side, name) = resource.text().split_once('.').unwrap_or_default();
    if !(is_among(side, "limits|requests") && name.starts_with("hugepages-")) {
        rules.required_choice(resource, RESOURCES);
    }
    let (units, predicate) = match name {
        "cpu" => ("0|1m|1", "must be 1m or 1"),
        _ => ("0|1|1k|1M|1G|1T|1P|1E|1Ki|1Mi|1Gi|1Ti|1Pi|1Ei", "must be 1, or one unit such as 1k or 1Mi"),
    };
    if divisor.is_set() && !units.split('|').any(|unit| Quantity::parse(unit) == divisor.quantity()) {
        rules.invalid(divisor, predicate);
    }
}
