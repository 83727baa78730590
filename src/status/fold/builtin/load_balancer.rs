//! The addresses of Services and Ingresses.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use crate::object::Node;
use crate::status::fold::{Fold, MAX_ENTRIES, Map, put};

const MAX_PORTS: usize = 100;

/// The fields are in the order of sorting: what has no hostname or no mode comes last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Address<'a> {
    lacks_hostname: bool,
    hostname: &'a str,
    ip: &'a str,
    lacks_mode: bool,
    mode: &'a str,
}

/// The number, the protocol and the error.
type Port<'a> = (i64, &'a str, Option<&'a str>);

pub(super) fn finish(fold: Fold<'_>, status: &mut Map) {
    let has_modes = fold.template.kind() == "Service";
    let mut addresses = BTreeMap::<_, BTreeSet<_>>::new();
    for entry in
        fold.members.iter().filter_map(|member| member.status).flat_map(|it| it.at("loadBalancer.ingress").items())
    {
        let [hostname, ip, mode] = ["hostname", "ip", "ipMode"].map(|key| entry.get(key).text());
        let mode = if has_modes && !ip.is_empty() { mode } else { "" };
        let address = Address { lacks_hostname: hostname.is_empty(), hostname, ip, lacks_mode: mode.is_empty(), mode };
        if !hostname.is_empty() || !ip.is_empty() {
            addresses.entry(address).or_default().extend(entry.get("ports").items().filter_map(port));
        }
    }
    let ingress: Vec<_> = addresses.iter().take(MAX_ENTRIES).map(|(address, ports)| entry(address, ports)).collect();
    let mut load_balancer = Map::new();
    if !ingress.is_empty() {
        put(&mut load_balancer, "ingress", ingress);
    }
    put(status, "loadBalancer", load_balancer);
}

fn port(port: Node<'_>) -> Option<Port<'_>> {
    Some((port.get("port").int()?, port.get("protocol").text(), port.get("error").str()))
}

fn entry(address: &Address<'_>, ports: &BTreeSet<Port<'_>>) -> Json {
    let mut entry = texts(&[("hostname", address.hostname), ("ip", address.ip), ("ipMode", address.mode)]);
    let ports = ports.iter().take(MAX_PORTS).map(|&(number, protocol, error)| {
        let mut port = texts(&[("protocol", protocol), ("error", error.unwrap_or_default())]);
        put(&mut port, "port", number);
        port
    });
    if ports.len() > 0 {
        put(&mut entry, "ports", ports.collect::<Json>());
    }
    entry.into()
}

/// A map of the strings that are not empty.
fn texts(members: &[(&str, &str)]) -> Map {
    members.iter().filter(|(_, text)| !text.is_empty()).map(|&(key, text)| (key.to_owned(), text.into())).collect()
}
