//! Probes and lifecycle hooks.

use super::super::network;
use crate::object::{Cause, Node};
use crate::validate::names;
use crate::validate::rules::Rules;

pub(super) fn check(container: Node<'_>, spec: Node<'_>, rules: &mut Rules<'_>) {
    for hook in container.get("lifecycle").members() {
        check_handler(hook, "exec|httpGet|tcpSocket|sleep", rules);
        let (sleep, grace) = (hook.get("sleep"), spec.get("terminationGracePeriodSeconds").int().unwrap_or(0));
        // A negative grace period is read as one second.
        let allowed = 0..=if grace < 0 { 1 } else { grace };
        if sleep.get("seconds").int().is_some_and(|seconds| !allowed.contains(&seconds)) {
            rules.invalid(sleep, &format!("must be from 0 to {} seconds, the Pod's grace period", allowed.end()));
        }
    }
    for probe in container.members().filter(|member| member.key().ends_with("Probe")) {
        check_handler(probe, "exec|httpGet|tcpSocket|grpc", rules);
        rules.at_least(probe, "initialDelaySeconds|timeoutSeconds|periodSeconds|successThreshold|failureThreshold", 0);
        rules.at_least(probe, "terminationGracePeriodSeconds", 1);
        if probe.key() == "readinessProbe" {
            rules.exclude(probe, "terminationGracePeriodSeconds", Cause::Invalid, "is not for a readiness probe");
        } else if probe.get("successThreshold").int() != Some(1) {
            rules.invalid(probe.get("successThreshold"), "must be 1 in a liveness or startup probe");
        }
    }
}

fn check_handler(handler: Node<'_>, actions: &str, rules: &mut Rules<'_>) {
    rules.exactly_one(handler, actions);
    rules.require_all(handler.get("exec"), "command");
    for action in handler.members() {
        network::check_port(action.get("port"), rules);
    }
    let request = handler.get("httpGet");
    rules.choice(request.get("scheme"), "HTTP|HTTPS");
    let headers = request.get("httpHeaders");
    for name in headers.items().map(|header| header.get("name")) {
        rules.as_field(name, headers, "", |rules| rules.syntax(name, names::header_name));
    }
}
