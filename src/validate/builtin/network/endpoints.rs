//! Endpoints and EndpointSlices.

use super::super::Change;
use super::addresses::routable_ip;
use super::{PROTOCOLS, check_port};
use crate::object::{Cause, Node};
use crate::validate::names;
use crate::validate::rules::{Rules, Seen, count_given};

pub(crate) fn check_endpoints(change: Change<'_>, rules: &mut Rules<'_>) {
    for subset in change.new.get("subsets").items() {
        if count_given(subset, "addresses|notReadyAddresses") == 0 {
            rules.missing(subset, "needs addresses or notReadyAddresses");
        }
        for address in subset.get("addresses").items().chain(subset.get("notReadyAddresses").items()) {
            rules.syntax(address.get("ip"), routable_ip);
            rules.optional(address.get("hostname"), names::dns_label);
            rules.if_set(address.get("nodeName"), names::dns_subdomain);
        }
        let ports = subset.get("ports");
        for port in ports.items() {
            if ports.len() > 1 {
                rules.require(port.get("name"));
            }
            check_port(port.get("port"), rules);
            check_port_labels(port, rules);
        }
    }
}

fn check_port_labels(port: Node<'_>, rules: &mut Rules<'_>) {
    rules.optional(port.get("name"), names::dns_label);
    rules.choice(port.get("protocol"), PROTOCOLS);
    rules.if_set(port.get("appProtocol"), names::qualified_name);
}

pub(crate) fn check_endpoint_slice(change: Change<'_>, rules: &mut Rules<'_>) {
    let [kind, endpoints, ports] = ["addressType", "endpoints", "ports"].map(|key| change.new.get(key));
    rules.required_choice(kind, "IPv4|IPv6|FQDN");
    change.old.into_iter().for_each(|old| rules.immutable(kind, old.get("addressType")));
    rules.at_most(endpoints, 1000);
    for endpoint in endpoints.items() {
        let addresses = endpoint.get("addresses");
        rules.require(addresses);
        rules.at_most(addresses, 100);
        rules.each(
            addresses,
            match kind.text() {
                "IPv4" => |text| routable_ip(text).and_then(|()| names::require(!text.contains(':'), "must be IPv4")),
                "IPv6" => |text| routable_ip(text).and_then(|()| names::require(text.contains(':'), "must be IPv6")),
                "FQDN" => domain_name,
                _ => |_| Ok(()),
            },
        );
        rules.if_set(endpoint.get("nodeName"), names::dns_subdomain);
        rules.if_set(endpoint.get("hostname"), names::dns_label);
        for hints in endpoint.get("hints").members() {
            let check: names::Check = if hints.key() == "forZones" { names::label_value } else { names::dns_subdomain };
            rules.at_most(hints, 8);
            rules.unique(hints.items().map(|hint| hint.get("name")));
            hints.items().for_each(|hint| rules.syntax(hint.get("name"), check));
        }
    }
    rules.at_most(ports, 20000);
    let mut seen = Seen::default();
    for port in ports.items() {
        check_port_labels(port, rules);
        if !seen.insert(port.get("name").text()) {
            rules.refuse(port.get("name"), Cause::Duplicate, "must differ from that of every other port");
        }
    }
}

fn domain_name(name: &str) -> Result<(), String> {
    let name = name.strip_suffix('.').unwrap_or(name);
    names::dns_subdomain(name)?;
    name.split('.').try_for_each(names::dns_label)?;
    names::require(name.contains('.'), "must have at least two parts, as in example.com")
}
