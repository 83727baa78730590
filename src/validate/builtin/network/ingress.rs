//! Ingresses and their classes.

use super::super::Change;
use super::addresses::parse_ip;
use super::check_port;
use crate::object::{Cause, Node};
use crate::validate::names;
use crate::validate::rules::{Rules, count_given};

pub(crate) fn check_ingress(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    let (class, annotation) = (spec.get("ingressClassName"), change.new.annotation("kubernetes.io/ingress.class"));
    if count_given(spec, "defaultBackend|rules") == 0 {
        rules.invalid(spec, "needs rules or a defaultBackend");
    }
    if spec.get("defaultBackend").is_set() {
        check_backend(spec.get("defaultBackend"), rules);
    }
    rules.if_set(class, names::dns_subdomain);
    if change.old.is_none() && class.is_set() && annotation.exists() && annotation.text() != class.text() {
        rules.invalid(annotation, "must match ingressClassName").field("annotations.kubernetes.io/ingress.class");
    }
    for rule in spec.get("rules").items() {
        rules.optional(rule.get("host"), |host| {
            names::require(parse_ip(host).is_none(), "must be a name, not an IP address")?;
            names::wildcard_host(host)
        });
        rules.require_all(rule.get("http"), "paths");
        rule.at("http.paths").items().for_each(|path| check_path(path, rules));
    }
    // An update may keep or add a malformed Secret's name if the stored object has one.
    let is_malformed =
        |tls: Node<'_>| tls.get("secretName").is_given() && names::dns_subdomain(tls.get("secretName").text()).is_err();
    let is_lenient = change.old_spec().is_some_and(|old| old.get("tls").items().any(is_malformed));
    for tls in spec.get("tls").items() {
        rules.each(tls.get("hosts"), names::wildcard_host);
        if !is_lenient {
            rules.optional(tls.get("secretName"), names::dns_subdomain);
        }
    }
}

fn check_path(entry: Node<'_>, rules: &mut Rules<'_>) {
    let (kind, path) = (entry.get("pathType"), entry.get("path"));
    rules.required_choice(kind, "Exact|Prefix|ImplementationSpecific");
    let (text, is_matched) = (path.text(), kind.is_one_of("Exact|Prefix"));
    if !text.starts_with('/') && (is_matched || kind.text() == "ImplementationSpecific" && path.is_given()) {
        rules.invalid(path, "must start with '/'");
    }
    let is_odd = ["//", "%2f", "%2F"].iter().any(|part| text.contains(part));
    if is_matched && (is_odd || text.split('/').skip(1).any(|step| matches!(step, "." | ".."))) {
        rules.invalid(path, "cannot have '//', an escaped slash, or a step of '.' or '..'");
    }
    check_backend(entry.get("backend"), rules);
}

fn check_backend(backend: Node<'_>, rules: &mut Rules<'_>) {
    let (service, resource) = (backend.get("service"), backend.get("resource"));
    rules.union(backend, "service|resource", Cause::Invalid);
    if resource.is_set() {
        check_reference(resource, rules);
    } else if service.is_set() {
        let port = service.get("port");
        rules.required(service.get("name"), names::letter_label);
        rules.as_field(port, backend, "", |rules| rules.union(port, "name|number", Cause::Required));
        port.members().filter(|member| member.is_given()).for_each(|member| check_port(member, rules));
    }
}

fn check_reference(reference: Node<'_>, rules: &mut Rules<'_>) {
    rules.if_set(reference.get("apiGroup"), names::dns_subdomain);
    for key in ["kind", "name"] {
        rules.required(reference.get(key), names::path_segment);
    }
}

pub(crate) fn check_ingress_class(change: Change<'_>, rules: &mut Rules<'_>) {
    let (controller, parameters) = (change.spec().get("controller"), change.spec().get("parameters"));
    rules.required(controller, names::domain_prefixed);
    rules.at_most(controller, 250);
    change.old_spec().into_iter().for_each(|old| rules.immutable(controller, old.get("controller")));
    if parameters.is_set() {
        check_reference(parameters, rules);
        rules.choice(parameters.get("scope"), "Cluster|Namespace");
        if parameters.get("scope").text() == "Namespace" {
            rules.required(parameters.get("namespace"), names::dns_label);
        } else if parameters.get("namespace").is_set() {
            rules.forbidden(parameters.get("namespace"), "needs scope: Namespace");
        }
    }
}
