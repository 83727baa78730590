//! URLs, IP addresses and networks.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::Arc;

use super::super::Key;
use super::{Answer, Halt, Meter, Value, parsed};
use crate::validate::request_uri::{Uri, unescape};

pub(super) fn call(name: &str, arguments: &[Value], meter: &mut Meter) -> Answer {
    use Value::{Cidr, Int, Ip, Str, Url};
    Ok(Some(match (name, arguments) {
        ("isURL", [Str(text)]) => Uri::parse(text).is_some().into(),
        ("url", [Str(text)]) => {
            let url = Uri::parse(text).and(text.split('#').next()).and_then(Uri::parse);
            Url(Arc::new(parsed(url, text, "a URL")?))
        }
        ("getScheme", [Url(url)]) => url.scheme.as_str().into(),
        ("getHost", [Url(url)]) => url.host.as_str().into(),
        ("getHostname", [Url(url)]) => url.host_and_port().0.into(),
        ("getPort", [Url(url)]) => url.host_and_port().1.into(),
        ("getEscapedPath", [Url(url)]) => escaped(&url.path).into(),
        ("getQuery", [Url(url)]) => meter.values(url.query.len()).map(|()| query(&url.query))?,
        ("isIP", [Str(text)]) => address(text).is_ok().into(),
        ("ip", [Str(text)]) => Ip(address(text)?),
        ("ip.isCanonical", [Str(text)]) => (address(text)?.to_string() == **text).into(),
        ("family", [Ip(address)]) => Int(if address.is_ipv4() { 4 } else { 6 }),
        ("isUnspecified", [Ip(address)]) => address.is_unspecified().into(),
        ("isLoopback", [Ip(address)]) => address.is_loopback().into(),
        ("isLinkLocalUnicast", [Ip(address)]) => is_link_local(*address).into(),
        ("isLinkLocalMulticast", [Ip(IpAddr::V4(address))]) => matches!(address.octets(), [224, 0, 0, _]).into(),
        ("isLinkLocalMulticast", [Ip(IpAddr::V6(address))]) => (address.segments()[0] & 0xff0f == 0xff02).into(),
        ("isGlobalUnicast", [Ip(address)]) => {
            let is_special = address.is_unspecified() || address.is_loopback() || address.is_multicast();
            (!is_special && !is_link_local(*address) && *address != Ipv4Addr::BROADCAST).into()
        }
        ("isCIDR", [Str(text)]) => network(text).is_some().into(),
        ("cidr", [Str(text)]) => parsed(network(text), text, "a network such as 10.0.0.0/8")?,
        ("ip", &[Cidr(address, _)]) => Ip(address),
        ("prefixLength", &[Cidr(_, bits)]) => Int(bits.into()),
        ("masked", &[Cidr(address, bits)]) => Cidr(masked(address, bits), bits),
        ("containsIP", &[Cidr(ours, bits), Ip(other)]) => (masked(ours, bits) == masked(other, bits)).into(),
        ("containsCIDR", &[Cidr(ours, bits), Cidr(other, other_bits)]) => {
            (bits <= other_bits && masked(ours, bits) == masked(other, bits)).into()
        }
        ("containsIP" | "containsCIDR", [ours @ Cidr(..), text @ Str(_)]) => {
            let other = call(if name == "containsIP" { "ip" } else { "cidr" }, std::slice::from_ref(text), meter)?;
            return call(name, &[ours.clone(), other.unwrap_or(Value::Null)], meter);
        }
        _ => return Ok(None),
    }))
}

/// Without leading zeros or a zone, and not IPv4 written as IPv6.
fn address(text: &str) -> Result<IpAddr, Halt> {
    parsed(text.parse().ok().filter(|address: &IpAddr| address.to_canonical() == *address), text, "an IP address")
}

fn network(text: &str) -> Option<Value> {
    let (start, prefix) = text.split_once('/')?;
    let (start, bits) = (address(start).ok()?, prefix.parse::<u8>().ok()?);
    (bits.to_string() == prefix && bits <= if start.is_ipv4() { 32 } else { 128 }).then_some(Value::Cidr(start, bits))
}

fn masked(address: IpAddr, bits: u8) -> IpAddr {
    let mask = !u128::MAX.checked_shr(bits.into()).unwrap_or_default();
    match address {
        IpAddr::V4(address) => Ipv4Addr::from_bits(address.to_bits() & (mask >> 96) as u32).into(),
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & mask).into(),
    }
}

fn is_link_local(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}

fn escaped(path: &str) -> String {
    let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"-_.~$&+,/:;=@!'()*[]%".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    path.bytes().map(escape).collect()
}

fn query(text: &str) -> Value {
    let mut values = BTreeMap::<_, Vec<Value>>::new();
    for pair in text.replace('+', " ").split('&').filter(|pair| !pair.is_empty() && !pair.contains(';')) {
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        if let Some((key, value)) = unescape(key).zip(unescape(value)) {
            values.entry(Key::Str(key.into())).or_default().push(value.into());
        }
    }
    Value::Map(Arc::new(values.into_iter().map(|(key, values)| (key, values.into_iter().collect())).collect()))
}
