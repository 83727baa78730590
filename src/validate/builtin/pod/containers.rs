//! Containers, their names and their ports.

use super::super::resources;
use super::mounts::{self, Volumes};
use super::{all_containers, environment, probes, security};
use crate::object::{Cause, Node};
use crate::validate::names;
use crate::validate::rules::{Rules, Seen};

pub(super) fn check(spec: Node<'_>, volumes: &Volumes<'_>, rules: &mut Rules<'_>) {
    let containers = spec.get("containers");
    rules.require(containers);
    rules.unique(all_containers(spec).map(|container| container.get("name")));
    let claims = spec.get("resourceClaims").items().map(|claim| claim.get("name").text()).collect();
    for container in all_containers(spec) {
        rules.required(container.get("name"), names::dns_label);
        rules.require(container.get("image"));
        rules.choice(container.get("imagePullPolicy"), "Always|IfNotPresent|Never");
        rules.choice(container.get("terminationMessagePolicy"), "File|FallbackToLogsOnError");
        check_ports(container.get("ports"), rules);
        check_resize_policy(container.get("resizePolicy"), spec, rules);
        environment::check(container, rules);
        mounts::check(container, volumes, rules);
        resources::check_container_resources(container.get("resources"), &claims, rules);
        security::check_container(container.get("securityContext"), spec, rules);
    }
    for container in containers.items() {
        probes::check(container, spec, rules);
    }
    check_host_ports(containers.items(), rules);
    for container in spec.get("initContainers").items() {
        check_init(container, spec, rules);
    }
    if spec.get("hostNetwork").is_given() {
        for port in containers.items().flat_map(|container| container.get("ports").items()) {
            let host = port.get("hostPort");
            if host.is_given() && host.int() != port.get("containerPort").int() {
                rules.invalid(host, "must equal containerPort when hostNetwork is true");
            }
        }
    }
}

fn check_init(container: Node<'_>, spec: Node<'_>, rules: &mut Rules<'_>) {
    // Init containers run one at a time, so they do not compete for ports.
    check_host_ports(std::iter::once(container), rules);
    if container.get("restartPolicy").is_set() {
        probes::check(container, spec, rules);
    } else {
        let keys = "lifecycle|livenessProbe|readinessProbe|startupProbe";
        rules.exclude(container, keys, Cause::Forbidden, "needs restartPolicy: Always in an init container");
    }
}

fn check_ports(ports: Node<'_>, rules: &mut Rules<'_>) {
    rules.unique(ports.items().map(|port| port.get("name")));
    for port in ports.items() {
        rules.optional(port.get("name"), names::port_name);
        if !port.get("containerPort").is_given() {
            rules.missing(port.get("containerPort"), "is required, from 1 to 65535");
        }
        for number in [port.get("containerPort"), port.get("hostPort")].into_iter().filter(|it| it.is_given()) {
            rules.range(number, 1..=65535);
        }
        rules.choice(port.get("protocol"), "TCP|UDP|SCTP");
    }
}

fn check_host_ports<'a>(containers: impl Iterator<Item = Node<'a>>, rules: &mut Rules<'_>) {
    let mut seen = Seen::default();
    for port in containers.flat_map(|container| container.get("ports").items()) {
        let host = port.get("hostPort");
        if host.is_given() && !seen.insert((host.int(), port.get("protocol").text(), port.get("hostIP").text())) {
            rules.refuse(host, Cause::Duplicate, "is already taken by another port of this Pod");
        }
    }
}

fn check_resize_policy(policies: Node<'_>, spec: Node<'_>, rules: &mut Rules<'_>) {
    let mut seen = Seen::default();
    for policy in policies.items() {
        let (resource, restart) = (policy.get("resourceName"), policy.get("restartPolicy"));
        if !seen.insert(resource.text()) {
            rules.duplicate(policy, resource.text());
        }
        rules.as_field(resource, policies, "", |rules| rules.required_choice(resource, "cpu|memory"));
        rules.as_field(restart, policies, "", |rules| {
            rules.required_choice(restart, "NotRequired|RestartContainer");
            if spec.get("restartPolicy").text() == "Never" && restart.text() != "NotRequired" {
                rules.invalid(restart, "must be NotRequired when the Pod's restartPolicy is Never");
            }
        });
    }
}
