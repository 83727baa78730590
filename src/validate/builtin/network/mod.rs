//! Services, their endpoints, Ingresses and network policies.

mod addresses;
mod endpoints;
mod ingress;
mod policy;
mod service;

pub(super) use addresses::{canonical_ip, check_ip_address, check_service_cidr, cidr, ip};
pub(super) use endpoints::{check_endpoint_slice, check_endpoints};
pub(super) use ingress::{check_ingress, check_ingress_class};
pub(super) use policy::check_policy;
pub(super) use service::check_service;

use crate::object::Node;
use crate::validate::names;
use crate::validate::rules::Rules;

const PROTOCOLS: &str = "TCP|UDP|SCTP";

/// A port's number or name, if it is set.
pub(super) fn check_port(port: Node<'_>, rules: &mut Rules<'_>) {
    if port.is_str() {
        rules.syntax(port, names::port_name);
    }
    rules.range(port, 1..=65535);
}
