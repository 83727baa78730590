//! Services. Which addresses, families and node ports are free depends on the cluster, and is not checked.

use super::super::Change;
use super::addresses::{cidr, ip, routable_ip};
use super::{PROTOCOLS, check_port};
use crate::object::{Cause, Node};
use crate::validate::rules::{Rules, Seen};
use crate::validate::sameness::same;
use crate::validate::{labels, names};

const SOURCE_RANGES: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";

struct Service<'a> {
    spec: Node<'a>,
    kind: &'a str,
    /// The stored spec, or an absent node.
    old: Node<'a>,
}

impl Service<'_> {
    /// Whether a field is set, and is not a leftover that the server clears when the type changes.
    fn has(&self, key: &str) -> bool {
        let (new, old) = (self.spec.get(key), self.old.get(key));
        let is_leftover = old.is_set() && self.old.get("type").text() != self.kind && same(new, old);
        (new.is_given() || new.bool().is_some()) && !is_leftover
    }

    fn is_headless(&self) -> bool {
        cluster_ip(self.spec).text() == "None"
            || !cluster_ip(self.spec).is_given() && cluster_ip(self.old).text() == "None"
    }
}

fn cluster_ip(spec: Node<'_>) -> Node<'_> {
    spec.get("clusterIP")
}

pub(crate) fn check_service(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    let service = Service { spec, kind: spec.get("type").text(), old: change.old_spec().unwrap_or(Node::absent()) };
    rules.choice(spec.get("type"), "ClusterIP|NodePort|LoadBalancer|ExternalName");
    labels::check_labels(spec.get("selector"), rules);
    check_ports(&service, rules);
    if service.kind == "ExternalName" {
        rules.required(spec.get("externalName"), |name| names::dns_subdomain(name.strip_suffix('.').unwrap_or(name)));
        for key in
            ["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"].into_iter().filter(|key| service.has(key))
        {
            let suffix = format!(".{}", if key == "clusterIP" { "clusterIPs" } else { key });
            rules.forbidden(spec.get(key), "cannot be used with type: ExternalName").under(spec, &suffix);
        }
    } else {
        check_addresses(&service, rules);
    }
    rules.each(spec.get("externalIPs"), routable_ip);
    check_traffic(&service, rules);
    let [mode, hints] = ["service.kubernetes.io/topology-mode", "service.kubernetes.io/topology-aware-hints"]
        .map(|key| change.new.annotation(key));
    if mode.exists() && hints.exists() && mode.text() != hints.text() {
        rules.as_key(mode, |rules| _ = rules.invalid(mode, "must match the older topology-aware-hints annotation"));
    }
    check_load_balancer(&service, change.new.annotation(SOURCE_RANGES), rules);
}

fn check_ports(service: &Service<'_>, rules: &mut Rules<'_>) {
    let ports = service.spec.get("ports");
    if !service.is_headless() && service.kind != "ExternalName" {
        rules.require(ports);
    }
    rules.unique(ports.items().map(|port| port.get("name")));
    let (mut numbers, mut node_ports) = (Seen::default(), Seen::default());
    let old_node_ports: Seen<_> = service.old.get("ports").items().map(|port| port.get("nodePort").int()).collect();
    for port in ports.items() {
        let (name, protocol, node_port) = (port.get("name"), port.get("protocol"), port.get("nodePort"));
        if ports.len() > 1 && !name.is_given() {
            rules.missing(name, "is required when there is more than one port");
        }
        rules.optional(name, names::dns_label);
        check_port(port.get("port"), rules);
        check_port(port.get("targetPort"), rules);
        rules.choice(protocol, PROTOCOLS);
        rules.if_set(port.get("appProtocol"), names::qualified_name);
        if !numbers.insert((port.get("port").int(), protocol.text())) {
            rules.refuse(port, Cause::Duplicate, "has the port and protocol of another");
        }
        if node_port.is_given() && !node_ports.insert((node_port.int(), protocol.text())) {
            rules.refuse(node_port, Cause::Duplicate, "is already used by another port");
        }
        if node_port.is_given() && service.kind == "ClusterIP" && !old_node_ports.contains(&node_port.int()) {
            rules.forbidden(node_port, "needs type: NodePort or LoadBalancer");
        }
    }
}

fn check_addresses(service: &Service<'_>, rules: &mut Rules<'_>) {
    let spec = service.spec;
    let (first, all, families) = (cluster_ip(spec), spec.get("clusterIPs"), spec.get("ipFamilies"));
    rules.as_field(first, spec, ".clusterIPs[0]", |rules| {
        if first.text() != "None" {
            rules.optional(first, ip);
        } else if matches!(service.kind, "NodePort" | "LoadBalancer") {
            rules.invalid(first, &format!("cannot be None with type: {}", service.kind));
        }
        // A stored Service has an address even if its manifest asked for none.
        let was = cluster_ip(service.old);
        let had_address = service.old.exists() && service.old.get("type").text() != "ExternalName";
        if first.is_given() && had_address && (was.is_given() || first.text() == "None") {
            rules.immutable(first, was);
        } else if first.is_given() && had_address {
            rules.report.unchecked(first, "whether this is the address that the stored Service was given");
        }
    });
    if all.is_given() && all.item(0).text() != first.text() && !same(all, service.old.get("clusterIPs")) {
        rules.invalid(all, "must start with the value of clusterIP");
    }
    all.items().skip(1).for_each(|address| rules.syntax(address, ip));
    let is_v6 = |address: Node<'_>| address.text().contains(':');
    if all.len() > 2 || all.len() == 2 && (first.text() == "None" || is_v6(all.item(0)) == is_v6(all.item(1))) {
        rules.invalid(all, "can have None alone, or one address of each IP family");
    }
    families.items().for_each(|family| rules.choice(family, "IPv4|IPv6"));
    rules.unique(families.items());
    for (address, family) in all.items().zip(families.items()).filter(|(address, _)| address.text() != "None") {
        if family.text() == if is_v6(address) { "IPv4" } else { "IPv6" } {
            rules.invalid(address, "is not of the family that ipFamilies gives it");
        }
    }
    let policy = spec.get("ipFamilyPolicy");
    rules.choice(policy, "SingleStack|PreferDualStack|RequireDualStack");
    if policy.text() == "SingleStack" && all.len().max(families.len()) == 2 && service.old.get("ipFamilies").len() < 2 {
        rules.invalid(policy, "must be PreferDualStack or RequireDualStack with two IP families");
    }
}

fn check_traffic(service: &Service<'_>, rules: &mut Rules<'_>) {
    let spec = service.spec;
    let (affinity, external, health) =
        (spec.get("sessionAffinity"), spec.get("externalTrafficPolicy"), spec.get("healthCheckNodePort"));
    rules.choice(affinity, "|ClientIP|None");
    if affinity.text() == "ClientIP" {
        rules.range(spec.at("sessionAffinityConfig.clientIP.timeoutSeconds"), 1..=86400);
    }
    let is_external = |spec: Node<'_>| match spec.get("type").text() {
        "ClusterIP" => spec.get("externalIPs").is_given(),
        kind => matches!(kind, "NodePort" | "LoadBalancer"),
    };
    if is_external(spec) {
        rules.choice(external, "|Cluster|Local");
    } else if external.is_given() && !(is_external(service.old) && is_same_policy(external, service.old)) {
        rules.invalid(external, "is only for a Service that can be reached from outside the cluster");
    }
    if service.kind == "LoadBalancer" && external.text() == "Local" {
        rules.range(health, 0..=65535);
        if health.is_given() && service.old.get("healthCheckNodePort").is_given() {
            rules.frozen(health, service.old.get("healthCheckNodePort"), "", Cause::Forbidden);
        }
    } else if health.is_given() && !same(health, service.old.get("healthCheckNodePort")) {
        rules.invalid(health, "needs type: LoadBalancer and externalTrafficPolicy: Local");
    }
    rules.choice(spec.get("internalTrafficPolicy"), "Cluster|Local");
    rules.choice(spec.get("trafficDistribution"), "PreferClose|PreferSameZone|PreferSameNode");
}

fn is_same_policy(policy: Node<'_>, old: Node<'_>) -> bool {
    policy.text() == old.get("externalTrafficPolicy").str().unwrap_or("Cluster")
}

fn check_load_balancer(service: &Service<'_>, annotation: Node<'_>, rules: &mut Rules<'_>) {
    let spec = service.spec;
    let (ranges, class) = (spec.get("loadBalancerSourceRanges"), spec.get("loadBalancerClass"));
    let is_balancer = service.kind == "LoadBalancer";
    let only = "needs type: LoadBalancer";
    rules.as_field(ranges, spec, ".LoadBalancerSourceRanges", |rules| {
        if ranges.is_given() && !is_balancer {
            rules.forbidden(ranges, only);
        }
        rules.each(ranges, |range| cidr(range.trim()));
    });
    if annotation.exists() && !ranges.is_given() {
        rules.as_key(annotation, |rules| {
            if !is_balancer {
                rules.forbidden(annotation, only);
            }
            for range in annotation.text().split(',').filter(|_| !annotation.text().trim().is_empty()) {
                rules.outcome(annotation, range, cidr(range.trim()));
            }
        });
    }
    if is_balancer {
        rules.if_set(class, names::qualified_name);
        if service.old.get("type").text() == "LoadBalancer" {
            rules.immutable(class, service.old.get("loadBalancerClass"));
        }
    } else {
        for key in ["allocateLoadBalancerNodePorts", "loadBalancerClass"].into_iter().filter(|key| service.has(key)) {
            rules.forbidden(spec.get(key), only);
        }
    }
}
