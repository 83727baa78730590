//! Who may do what: roles, their bindings, access reviews and requests for certificates.

use super::{Change, decode};
use crate::object::{Cause, Node};
use crate::validate::rules::{Rules, count_given};
use crate::validate::{labels, names};

const GROUP: &str = "|rbac.authorization.k8s.io";
const USAGES: &str = "signing|digital signature|content commitment|key encipherment|key agreement|data encipherment|\
                      cert sign|crl sign|encipher only|decipher only|any|server auth|client auth|code signing|\
                      email protection|s/mime|ipsec end system|ipsec tunnel|ipsec user|timestamping|ocsp signing|\
                      microsoft sgc|netscape sgc";

pub(super) fn check_role(change: Change<'_>, rules: &mut Rules<'_>) {
    for rule in change.new.get("rules").items() {
        let urls = rule.get("nonResourceURLs");
        rules.require(rule.get("verbs"));
        if !urls.is_given() {
            if !rule.get("apiGroups").is_given() {
                rules.missing(rule.get("apiGroups"), "is required").help("the core group is written \"\"");
            }
            rules.require(rule.get("resources"));
        } else if change.new.kind() == "Role" {
            rules.invalid(urls, "can only be in a ClusterRole");
        } else if count_given(rule, "apiGroups|resources|resourceNames") > 0 {
            rules.invalid(urls, "need a rule of their own, without resources");
        }
    }
    let aggregation = change.new.get("aggregationRule");
    rules.require_all(aggregation, "clusterRoleSelectors");
    for selector in aggregation.get("clusterRoleSelectors").items() {
        labels::check_usable_selector(selector, rules);
    }
}

pub(super) fn check_binding(change: Change<'_>, rules: &mut Rules<'_>) {
    let (role, is_namespaced) = (change.new.get("roleRef"), change.new.kind() == "RoleBinding");
    rules.choice(role.get("apiGroup"), GROUP);
    rules.choice_as(
        role.get("kind"),
        if is_namespaced { "Role|ClusterRole" } else { "ClusterRole" },
        Cause::NotSupported,
    );
    rules.required(role.get("name"), names::path_segment);
    for subject in change.new.get("subjects").items() {
        let (name, group) = (subject.get("name"), subject.get("apiGroup"));
        rules.require(name);
        match subject.kind() {
            "ServiceAccount" => {
                rules.optional(name, names::dns_subdomain);
                rules.choice(group, "");
                if !is_namespaced {
                    rules.require(subject.get("namespace"));
                }
            }
            "User" | "Group" => rules.choice(group, GROUP),
            _ => rules.choice_as(subject.get("kind"), "ServiceAccount|User|Group", Cause::NotSupported),
        }
    }
    change.old.into_iter().for_each(|old| rules.immutable(role, old.get("roleRef")));
}

pub(super) fn check_review(change: Change<'_>, rules: &mut Rules<'_>) {
    let (review, spec) = (change.new, change.spec());
    let blamed = if spec.get("resourceAttributes").is_set() { ".nonResourceAttributes" } else { ".resourceAttributes" };
    rules.as_field(spec, spec, blamed, |rules| {
        rules.union(spec, "resourceAttributes|nonResourceAttributes", Cause::Invalid)
    });
    if review.kind() != "SelfSubjectAccessReview" && count_given(spec, "user|groups") == 0 {
        rules.invalid(spec.get("user"), "is required when there are no groups");
    }
    let is_local = review.kind() == "LocalSubjectAccessReview";
    if is_local {
        rules.exclude(spec, "nonResourceAttributes", Cause::Invalid, "cannot be asked about in a namespace");
    }
    let is_extra =
        |member: Node<'_>| member.key() != "namespace" && (!member.is_empty() || !member.is_map() && member.is_given());
    if review.metadata().members().any(is_extra) {
        rules.invalid(review.metadata(), "must be empty in a review");
    }
}

pub(super) fn check_signing_request(change: Change<'_>, rules: &mut Rules<'_>) {
    // The server keeps the stored spec, whatever an update says.
    if change.old.is_some() {
        return;
    }
    let spec = change.spec();
    let (request, usages) = (spec.get("request"), spec.get("usages"));
    let pem = decode::bytes(request).unwrap_or_default();
    if memchr::memmem::find(&pem, b"-----BEGIN CERTIFICATE REQUEST-----").is_none() {
        rules.invalid(request, "must be a PEM block of type CERTIFICATE REQUEST, in base64");
    } else {
        rules.report.unchecked(request, "the contents and signature of the certificate request");
    }
    rules.require(usages);
    usages.items().for_each(|usage| rules.choice(usage, USAGES));
    rules.unique(usages.items());
    rules.at_least(spec, "expirationSeconds", 600);
    rules.required(spec.get("signerName"), |signer| {
        let (domain, path) = signer.split_once('/').unwrap_or_default();
        names::require(domain.contains('.'), "must be a domain and a path, as in example.com/signer")?;
        domain.split('.').try_for_each(names::dns_label)?;
        names::dns_subdomain(path)?;
        names::require(signer != "kubernetes.io/legacy-unknown", "is no longer accepted")
    });
}
