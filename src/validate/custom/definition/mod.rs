//! The rules for a CustomResourceDefinition itself. Upstream: `ValidateCustomResourceDefinition`.

mod defaults;
mod expressions;
mod keywords;
mod lists;
mod structural;
mod versions;

use std::collections::BTreeSet;

use crate::object::wording::quoted;
use crate::object::{Cause, Node};
use crate::validate::names;
use crate::validate::request_uri::Uri;
use crate::validate::rules::Rules;

const APPROVAL: &str = "api-approved.kubernetes.io";

pub(in crate::validate) fn check(crd: Node<'_>, old: Option<Node<'_>>, rules: &mut Rules<'_>) {
    let spec = crd.get("spec");
    let (group, plural) = (spec.get("group"), spec.at("names.plural"));
    let name = format!("{}.{}", plural.text(), group.text());
    if crd.name() != name {
        rules.invalid(crd.at("metadata.name"), &format!("must be the plural and the group: {}", quoted(&name)));
    }
    rules.required(group, |group| {
        names::dns_subdomain(group).and(names::require(group.contains('.'), "must have at least one dot"))
    });
    rules.required_choice(spec.get("scope"), "Cluster|Namespaced");
    check_names(spec.get("names"), rules);
    check_conversion(spec.get("conversion"), rules);
    let keeps_unknown = |crd: Node<'_>| crd.at("spec.preserveUnknownFields").is_given();
    if keeps_unknown(crd) && !old.is_some_and(keeps_unknown) {
        rules
            .invalid(spec.get("preserveUnknownFields"), "cannot be true")
            .help("set x-kubernetes-preserve-unknown-fields in the schema instead");
    }
    if old.is_none_or(|old| old.annotation(APPROVAL).text() != crd.annotation(APPROVAL).text()) {
        check_approval(crd, rules);
    }
    versions::check(spec, old.map(|old| old.get("spec")), rules);
    if let Some(old) = old {
        check_update(spec, old, rules);
    }
}

fn check_names(all: Node<'_>, rules: &mut Rules<'_>) {
    let any_case: names::Check = |kind| names::letter_label(&kind.to_lowercase());
    let (kind, list_kind) = (all.get("kind"), all.get("listKind"));
    rules.required(all.get("plural"), names::letter_label);
    rules.required(kind, any_case);
    rules.optional(all.get("singular"), names::letter_label);
    rules.optional(list_kind, any_case);
    rules.each(all.get("shortNames"), names::letter_label);
    rules.each(all.get("categories"), names::letter_label);
    if !kind.is_given() {
        // Both default to a form of the kind.
        rules.require_all(all, "singular|listKind");
    } else if kind.text() == list_kind.text() {
        rules.invalid(list_kind, "must differ from kind");
    }
}

fn check_conversion(conversion: Node<'_>, rules: &mut Rules<'_>) {
    if !conversion.is_set() {
        return;
    }
    rules.required_choice(conversion.get("strategy"), "None|Webhook");
    let is_webhook = conversion.get("strategy").text() == "Webhook";
    let (client, versions) = (conversion.at("webhook.clientConfig"), conversion.at("webhook.conversionReviewVersions"));
    for (field, suffix) in [(client, ".webhookClientConfig"), (versions, ".conversionReviewVersions")] {
        rules.as_field(field, conversion, suffix, |rules| match (is_webhook, field.is_given()) {
            (false, true) => drop(rules.forbidden(field, "needs the strategy Webhook")),
            (true, false) => drop(rules.missing(field, "is required by the strategy Webhook")),
            (true, true) if field.is_map() => check_client(field, rules),
            (true, true) => check_review_versions(field, rules),
            (false, false) => {}
        });
    }
}

fn check_client(client: Node<'_>, rules: &mut Rules<'_>) {
    let (url, service) = (client.get("url"), client.get("service"));
    if url.is_set() == service.is_set() {
        rules.missing(client, "needs exactly one of url or service");
    }
    let is_plain = |uri: Uri| uri.scheme == "https" && !uri.host.is_empty() && uri.query.is_empty();
    if url.is_set() && !Uri::parse(url.text()).is_some_and(is_plain) {
        rules.invalid(url, "must be an https URL with a host and no query");
    }
    rules.require_all(service, "name|namespace");
    rules.range(service.get("port"), 1..=65535);
    rules.optional(service.get("path"), |path| {
        let segments = path.strip_prefix('/').ok_or("must start with /")?;
        segments.split_terminator('/').try_for_each(names::dns_subdomain)
    });
}

fn check_review_versions(versions: Node<'_>, rules: &mut Rules<'_>) {
    rules.each(versions, names::letter_label);
    rules.unique(versions.items());
    if !versions.has_item("v1") && !versions.has_item("v1beta1") {
        rules.invalid(versions, "must include v1 or v1beta1");
    }
}

/// The groups of the Kubernetes project need a link to their review.
fn check_approval(crd: Node<'_>, rules: &mut Rules<'_>) {
    let (group, approval) = (crd.at("spec.group").text(), crd.annotation(APPROVAL));
    let is_protected = [".k8s.io", ".kubernetes.io"].iter().any(|domain| format!(".{group}").ends_with(domain));
    let is_link = Uri::parse(approval.text()).is_some_and(|uri| !uri.host.is_empty());
    if is_protected && !is_link && !approval.text().starts_with("unapproved") {
        let cause = if approval.is_given() { Cause::Invalid } else { Cause::Required };
        let message = format!("the group {} needs the annotation {APPROVAL}", quoted(group));
        rules
            .reject(approval, cause, "unapproved-group", message)
            .field(format!("metadata.annotations[{APPROVAL}]"))
            .help("use a group of your own, or set it to the URL of the API review or to \"unapproved\"");
    }
}

/// The stored CRD is taken to be established. Without its status, it has stored objects in its storage version.
fn check_update(spec: Node<'_>, old: Node<'_>, rules: &mut Rules<'_>) {
    for field in ["group", "scope", "names.plural", "names.kind"] {
        rules.immutable(spec.at(field), old.get("spec").at(field));
    }
    let mut stored: Vec<_> = old.at("status.storedVersions").items().map(Node::text).collect();
    if stored.is_empty() {
        let storage = old.at("spec.versions").items().filter(|version| version.get("storage").is_given());
        stored.extend(storage.map(|version| version.get("name").text()));
    }
    let kept: BTreeSet<_> = spec.get("versions").items().map(|it| it.get("name").text()).collect();
    for (index, name) in stored.into_iter().enumerate().filter(|(_, name)| !kept.contains(name)) {
        rules
            .invalid(spec.get("versions"), &format!("must keep {}, in which objects are stored", quoted(name)))
            .field(format!("status.storedVersions[{index}]"))
            .help("migrate the objects, then remove the version from status.storedVersions");
    }
}
