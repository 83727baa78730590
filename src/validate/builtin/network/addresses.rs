//! IP addresses and ranges, and the kinds that are little more.

use std::net::{IpAddr, Ipv4Addr};

use super::super::Change;
use crate::object::Cause;
use crate::validate::names;
use crate::validate::rules::Rules;

/// As old fields are read: leading zeros pass, and an IPv4 address inside an IPv6 one is IPv4.
pub(super) fn parse_ip(text: &str) -> Option<IpAddr> {
    if text.contains(':') {
        return text.parse().ok().map(|address: IpAddr| address.to_canonical());
    }
    let mut parts = text.split('.').map(|part| part.parse::<u8>().ok().filter(|_| !part.starts_with('+')));
    let address = Ipv4Addr::new(parts.next()??, parts.next()??, parts.next()??, parts.next()??);
    parts.next().is_none().then_some(address.into())
}

/// A range of addresses.
#[derive(Clone, Copy)]
pub(super) struct Range {
    address: IpAddr,
    prefix: u32,
}

impl Range {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (address, prefix) = text.split_once('/').filter(|(_, prefix)| !prefix.starts_with('+'))?;
        let width = if address.contains(':') { 128 } else { 32 };
        let address = if width == 128 { address.parse().ok()? } else { parse_ip(address)? };
        Some(Self { address, prefix: prefix.parse().ok().filter(|prefix| *prefix <= width)? })
    }

    pub(super) fn strictly_contains(self, other: Self) -> bool {
        self.address.is_ipv4() == other.address.is_ipv4()
            && self.prefix < other.prefix
            && (self.bits() ^ other.bits()).leading_zeros() >= self.prefix
    }

    /// The address, with its first bit at the top.
    fn bits(self) -> u128 {
        match self.address {
            IpAddr::V4(address) => u128::from(address.to_bits()) << 96,
            IpAddr::V6(address) => address.to_bits(),
        }
    }
}

pub(crate) fn ip(text: &str) -> Result<(), String> {
    names::require(parse_ip(text).is_some(), "must be an IP address, such as 10.9.8.7 or 2001:db8::1")
}

pub(crate) fn cidr(text: &str) -> Result<(), String> {
    names::require(Range::parse(text).is_some(), "must be a range, such as 10.9.8.0/24 or 2001:db8::/64")
}

pub(crate) fn canonical_ip(text: &str) -> Result<(), String> {
    ip(text)?;
    names::require(parse_ip(text).is_some_and(|address| address.to_string() == text), "must be in its shortest form")
}

/// An address that traffic from elsewhere can reach.
pub(super) fn routable_ip(text: &str) -> Result<(), String> {
    ip(text)?;
    let is_special = parse_ip(text).is_some_and(|address| {
        let is_link_local = match address {
            IpAddr::V4(address) => address.is_link_local() || matches!(address.octets(), [224, 0, 0, _]),
            IpAddr::V6(address) => {
                address.is_unicast_link_local() || matches!(address.octets(), [0xff, scope, ..] if scope & 15 == 2)
            }
        };
        address.is_unspecified() || address.is_loopback() || is_link_local
    });
    names::require(!is_special, "cannot be an unspecified, loopback or link-local address")
}

pub(crate) fn check_ip_address(change: Change<'_>, rules: &mut Rules<'_>) {
    let parent = change.spec().get("parentRef");
    if rules.require(parent) {
        rules.optional(parent.get("group"), names::dns_subdomain);
        rules.required(parent.get("resource"), names::path_segment);
        rules.required(parent.get("name"), names::path_segment);
        rules.optional(parent.get("namespace"), names::path_segment);
    }
    change.old_spec().into_iter().for_each(|old| rules.immutable(parent, old.get("parentRef")));
}

pub(crate) fn check_service_cidr(change: Change<'_>, rules: &mut Rules<'_>) {
    let ranges = change.spec().get("cidrs");
    rules.require(ranges);
    if ranges.len() > 2 || ranges.len() == 2 && ranges.items().filter(|range| range.text().contains(':')).count() != 1 {
        rules.invalid(ranges, "can have at most one range of each IP family");
    }
    rules.each(ranges, |text| {
        cidr(text)?;
        let is_canonical = |range: Range| {
            range.bits().checked_shl(range.prefix).unwrap_or(0) == 0
                && format!("{}/{}", range.address, range.prefix) == text
        };
        names::require(
            Range::parse(text).is_some_and(is_canonical),
            "must be in its shortest form, with no bits set after the prefix",
        )
    });
    if let Some(old) = change.old_spec().map(|old| old.get("cidrs")) {
        if ranges.len() < old.len() {
            rules.changed(ranges, ranges, Cause::Invalid);
        }
        ranges.items().zip(old.items()).for_each(|(new, old)| rules.immutable(new, old));
    }
}
