//! NetworkPolicies.

use super::super::Change;
use super::addresses::{Range, cidr};
use super::{PROTOCOLS, check_port};
use crate::object::Node;
use crate::validate::labels;
use crate::validate::rules::Rules;

pub(crate) fn check_policy(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    labels::check_selector(spec.get("podSelector"), rules);
    for (direction, peers) in [("ingress", "from"), ("egress", "to")] {
        for rule in spec.get(direction).items() {
            rule.get("ports").items().for_each(|port| check_port_range(port, rules));
            rule.get(peers).items().for_each(|peer| check_peer(peer, rules));
        }
    }
    let types = spec.get("policyTypes");
    if types.len() > 2 {
        rules.invalid(types, "can have at most two entries");
    }
    types.items().for_each(|kind| rules.choice(kind, "Ingress|Egress"));
}

fn check_port_range(entry: Node<'_>, rules: &mut Rules<'_>) {
    let (port, end) = (entry.get("port"), entry.get("endPort"));
    rules.choice(entry.get("protocol"), PROTOCOLS);
    check_port(port, rules);
    match port.int() {
        Some(start) => rules.range(end, start.max(1)..=65535),
        None if end.is_set() => _ = rules.invalid(end, "needs a port that is a number"),
        None => {}
    }
}

fn check_peer(peer: Node<'_>, rules: &mut Rules<'_>) {
    let block = peer.get("ipBlock");
    labels::check_selector(peer.get("podSelector"), rules);
    labels::check_selector(peer.get("namespaceSelector"), rules);
    if peer.is_empty() {
        rules.missing(peer, "needs a podSelector, a namespaceSelector or an ipBlock");
    }
    if !block.is_set() {
        return;
    }
    if peer.len() > 1 {
        rules.forbidden(peer, "cannot have a selector beside an ipBlock");
    }
    rules.required(block.get("cidr"), cidr);
    rules.each(block.get("except"), cidr);
    for except in block.get("except").items() {
        let ranges = Range::parse(block.get("cidr").text()).zip(Range::parse(except.text()));
        if ranges.is_some_and(|(whole, part)| !whole.strictly_contains(part)) {
            rules.invalid(except, "must be a smaller range inside cidr");
        }
    }
}
