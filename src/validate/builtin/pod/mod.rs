//! Pods, and the templates from which workloads make them.

mod annotations;
mod containers;
mod environment;
mod mounts;
mod probes;
mod scheduling;
mod security;
mod update;

pub(super) use environment::{check_field_ref, check_resource_ref};
pub(super) use scheduling::{check_node_selector, check_tolerations};
pub(super) use update::toleration_identity;

use super::{Change, network, resources};
use crate::object::{Cause, Node};
use crate::validate::rules::Rules;
use crate::validate::{labels, names};

const INT32: i64 = i32::MAX as i64;

pub(super) fn check_pod(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    annotations::check(change.new.metadata().get("annotations"), spec, rules);
    check_spec(spec, Node::absent(), rules);
    for image in all_containers(spec).map(|container| container.get("image")) {
        if image.text().trim() != image.text() {
            rules.invalid(image, "cannot start or end with a space");
        }
    }
    if let Some(old) = change.old_spec() {
        return update::check(spec, old, rules);
    }
    annotations::check_profiles_agree(change.new, rules);
    scheduling::check_merged_keys(change.new, rules);
    rules.exclude(spec, "ephemeralContainers", Cause::Forbidden, "can only be added to a running Pod");
    if spec.get("schedulingGates").is_given() {
        rules.exclude(spec, "nodeName", Cause::Forbidden, "cannot be set while there are schedulingGates");
    }
}

pub(super) fn check_template(template: Node<'_>, rules: &mut Rules<'_>) {
    check_template_with_claims(template, Node::absent(), rules);
}

/// `claims` are a StatefulSet's claim templates, each of which becomes a volume. Upstream: `ValidatePodTemplateSpec`.
pub(super) fn check_template_with_claims(template: Node<'_>, claims: Node<'_>, rules: &mut Rules<'_>) {
    let (metadata, spec) = (template.metadata(), template.get("spec"));
    rules.as_field(metadata, template, "", |rules| {
        labels::check_labels(metadata.get("labels"), rules);
        labels::check_annotations(metadata.get("annotations"), rules);
        annotations::check(metadata.get("annotations"), spec, rules);
    });
    check_spec(spec, claims, rules);
    rules.exclude(spec, "ephemeralContainers", Cause::Forbidden, "cannot be in a template");
}

fn all_containers(spec: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    spec.get("containers").items().chain(spec.get("initContainers").items())
}

/// Upstream: `ValidatePodSpec`.
fn check_spec(spec: Node<'_>, claims: Node<'_>, rules: &mut Rules<'_>) {
    let volumes = mounts::check_volumes(spec, claims, rules);
    containers::check(spec, &volumes, rules);
    check_resource_claims(spec.get("resourceClaims"), rules);
    resources::check_pod_resources(spec, rules);
    security::check_pod(spec, rules);
    scheduling::check(spec, rules);
    check_dns(spec, rules);
    for member in spec.members() {
        match member.key() {
            "restartPolicy" => rules.choice(member, "Always|OnFailure|Never"),
            "preemptionPolicy" => rules.required_choice(member, "PreemptLowerPriority|Never"),
            "serviceAccountName" | "nodeName" | "priorityClassName" => rules.optional(member, names::dns_subdomain),
            "runtimeClassName" => rules.syntax(member, names::dns_subdomain),
            "hostname" | "subdomain" => rules.optional(member, names::dns_label),
            "activeDeadlineSeconds" => rules.range(member, 1..=INT32),
            "readinessGates" => {
                member.items().for_each(|gate| rules.syntax(gate.get("conditionType"), names::qualified_name));
            }
            "hostAliases" => member.items().for_each(|alias| {
                rules.syntax(alias.get("ip"), network::ip);
                rules.each(alias.get("hostnames"), names::dns_subdomain);
            }),
            _ => {}
        }
    }
}

fn check_resource_claims(claims: Node<'_>, rules: &mut Rules<'_>) {
    rules.unique(claims.items().map(|claim| claim.get("name")));
    for claim in claims.items() {
        rules.required(claim.get("name"), names::dns_label);
        rules.union(claim, "resourceClaimName|resourceClaimTemplateName", Cause::Invalid);
        rules.if_set(claim.get("resourceClaimName"), names::dns_subdomain);
        rules.if_set(claim.get("resourceClaimTemplateName"), names::dns_subdomain);
    }
}

fn check_dns(spec: Node<'_>, rules: &mut Rules<'_>) {
    let (policy, config) = (spec.get("dnsPolicy"), spec.get("dnsConfig"));
    let (servers, searches) = (config.get("nameservers"), config.get("searches"));
    rules.choice(policy, "ClusterFirstWithHostNet|ClusterFirst|Default|None");
    if policy.text() == "None" && servers.is_empty() {
        rules.missing(servers, "is required when dnsPolicy is None");
    }
    if servers.len() > 3 {
        rules.invalid(servers, "can have at most 3 entries");
    }
    rules.each(servers, network::ip);
    if searches.len() > 32 || searches.items().map(|search| search.text().len() + 1).sum::<usize>() > 2049 {
        rules.invalid(searches, "can have at most 32 entries, and 2048 characters in all");
    }
    rules.each(searches, search_domain);
    for option in config.get("options").items().filter(|option| !option.get("name").is_given()) {
        rules.missing(option, "needs a name");
    }
}

/// A subdomain that may end in a dot, and whose labels may have underscores.
fn search_domain(domain: &str) -> Result<(), String> {
    if domain == "." {
        return Ok(());
    }
    let labels = domain.strip_suffix('.').unwrap_or(domain).split('.');
    let plain: Vec<_> = labels.map(|label| label.strip_prefix('_').unwrap_or(label).replace('_', "-")).collect();
    names::dns_subdomain(&plain.join("."))
}
