//! The values of a schema's `format` that the API server checks.

use std::net::{Ipv4Addr, Ipv6Addr};

use chrono::NaiveDate;

use super::durations;
use super::meter::{Halt, Meter};
use super::pattern::Pattern;
use super::request_uri::Uri;

#[derive(Debug)]
pub(crate) struct Format {
    pub(crate) name: &'static str,
    /// Completes "must be …".
    pub(crate) description: &'static str,
    shape: Pattern,
    test: fn(&str) -> bool,
}

impl Format {
    /// Dashes in the name do not count.
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        FORMATS.iter().find(|format| name.chars().filter(|&letter| letter != '-').eq(format.name.chars()))
    }

    pub(crate) fn admits(&self, text: &str, meter: &mut Meter) -> Result<bool, Halt> {
        Ok((self.shape.source().is_empty() || self.shape.is_match(text, meter)?) && (self.test)(text))
    }

    const fn tested(name: &'static str, description: &'static str, test: fn(&str) -> bool) -> Self {
        Self { name, description, shape: Pattern::fixed(""), test }
    }

    const fn shaped(name: &'static str, description: &'static str, shape: &'static str) -> Self {
        Self { name, description, shape: Pattern::fixed(shape), test: |_| true }
    }
}

static FORMATS: [Format; 23] = [
    Format::shaped("bsonobjectid", "24 hexadecimal digits", "^[[:xdigit:]]{24}$"),
    Format::tested("uri", "an absolute URI or path", |text| Uri::parse(text).is_some()),
    Format::shaped("email", "an email address", EMAIL),
    Format::tested("hostname", "a host name", is_hostname),
    Format::tested("ipv4", "an IPv4 address", |text| text.contains('.') && address_bits(text).is_some()),
    Format::tested("ipv6", "an IPv6 address", |text| text.parse::<Ipv6Addr>().is_ok()),
    Format::tested("cidr", "a network such as 10.0.0.0/8", is_cidr),
    Format::tested("mac", "a MAC address", is_mac),
    Format::shaped("uuid", "a UUID", r"(?i)^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$"),
    Format::shaped("uuid3", "a version 3 UUID", r"(?i)^[\da-f]{8}-?[\da-f]{4}-?3[\da-f]{3}-?[\da-f]{4}-?[\da-f]{12}$"),
    Format::shaped(
        "uuid4",
        "a version 4 UUID",
        r"(?i)^[\da-f]{8}-?[\da-f]{4}-?4[\da-f]{3}-?[89ab][\da-f]{3}-?[\da-f]{12}$",
    ),
    Format::shaped(
        "uuid5",
        "a version 5 UUID",
        r"(?i)^[\da-f]{8}-?[\da-f]{4}-?5[\da-f]{3}-?[89ab][\da-f]{3}-?[\da-f]{12}$",
    ),
    Format::tested("isbn", "an ISBN", |text| is_isbn10(text) || is_isbn13(text)),
    Format::tested("isbn10", "an ISBN of 10 digits", is_isbn10),
    Format::tested("isbn13", "an ISBN of 13 digits", is_isbn13),
    Format::tested("creditcard", "a card number", is_card_number),
    Format::shaped("ssn", "a social security number such as 123-45-6789", r"^\d{3}[- ]\d\d[- ]\d{4}$"),
    Format::shaped("hexcolor", "a colour such as #00ff00", "^#?([[:xdigit:]]{3}){1,2}$"),
    Format::shaped(
        "rgbcolor",
        "a colour such as rgb(0, 255, 0)",
        r"^rgb\((\s*([1-9]?\d|1\d\d|2[0-4]\d|25[0-5])\s*,){2}\s*([1-9]?\d|1\d\d|2[0-4]\d|25[0-5])\s*\)$",
    ),
    Format::tested("byte", "base64", is_base64),
    Format::tested("date", "a date such as 2026-01-31", |text| parse_date(text).is_some()),
    Format::tested("duration", "a duration such as 1h30m", |text| durations::parse_loose(text).is_some()),
    Format {
        name: "datetime",
        description: "a time such as 2026-01-31T12:00:00Z",
        shape: Pattern::fixed(r"(?i)^[\d-]{10}t([01]\d|2[0-3])(:[0-5]\d){2}([^t\n]\d+)?(z|[+-]\d\d:\d\d)(t|$)"),
        test: |text| text.get(..10).and_then(parse_date).is_some(),
    },
];

/// `local@domain`, alone or in angle brackets after a name, and then any comments.
const EMAIL: &str = concat!(
    r#"^[ \t]*(([^<>@,;"]|"([^"\\]|\\.)*")*<[ \t]*"#,
    r#"([^\x00- \x7f()<>\[\]:;@\\,".]+(\.[^\x00- \x7f()<>\[\]:;@\\,".]+)*|"([^"\\]|\\.)+")@[ \t]*"#,
    r#"([^\x00- \x7f()<>\[\]:;@\\,".]+(\.[^\x00- \x7f()<>\[\]:;@\\,".]+)*|\[[[:xdigit:].:]+\])>|"#,
    r#"([^\x00- \x7f()<>\[\]:;@\\,".]+(\.[^\x00- \x7f()<>\[\]:;@\\,".]+)*|"([^"\\]|\\.)+")@[ \t]*"#,
    r#"([^\x00- \x7f()<>\[\]:;@\\,".]+(\.[^\x00- \x7f()<>\[\]:;@\\,".]+)*|\[[[:xdigit:].:]+\]))"#,
    r"[ \t]*(\(.*\)[ \t]*)?$"
);

pub(crate) fn parse_date(text: &str) -> Option<NaiveDate> {
    let mut parts = text.split('-');
    let mut number = |length| parts.next().filter(|it| it.len() == length && is_digits(it))?.parse::<u16>().ok();
    let date = NaiveDate::from_ymd_opt(number(4)?.into(), number(2)?.into(), number(2)?.into());
    date.filter(|_| parts.next().is_none())
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_base64(text: &str) -> bool {
    let data = text.strip_suffix("==").or(text.strip_suffix('=')).unwrap_or(text);
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/';
    !text.is_empty() && text.len().is_multiple_of(4) && data.bytes().all(is_digit)
}

/// Symbols count as letters. A name without dots may have a dash only in second place.
fn is_hostname(text: &str) -> bool {
    let is_letter =
        |it: char| it.is_ascii_alphanumeric() || "$+<=>^`|~".contains(it) || !it.is_ascii() && !it.is_whitespace();
    let is_label = |label: &str| {
        label.starts_with(is_letter) && label.ends_with(is_letter) && label.chars().all(|it| is_letter(it) || it == '-')
    };
    let has_shape = match text.rsplit_once('.') {
        Some((labels, top)) => {
            labels.split('.').all(is_label) && top.chars().count() > 1 && top.chars().all(char::is_alphabetic)
        }
        None => !text.is_empty() && text.chars().enumerate().all(|(at, it)| is_letter(it) || at == 1 && it == '-'),
    };
    has_shape && text.len() <= 255 && text.split('.').all(|label| label.len() <= 63)
}

/// 32 or 128, for an address whose numbers may have leading zeros.
fn address_bits(text: &str) -> Option<u32> {
    let mut plain = String::new();
    for part in text.split_inclusive(['.', ':']) {
        let zeros =
            part.bytes().zip(part.bytes().skip(1)).take_while(|&(it, next)| it == b'0' && next.is_ascii_hexdigit());
        plain.push_str(part.get(zeros.count()..)?);
    }
    plain.parse::<Ipv4Addr>().map(|_| 32).or_else(|_| plain.parse::<Ipv6Addr>().map(|_| 128)).ok()
}

fn is_cidr(text: &str) -> bool {
    text.split_once('/').is_some_and(|(address, prefix)| {
        is_digits(prefix) && address_bits(address).zip(prefix.parse().ok()).is_some_and(|(bits, prefix)| bits >= prefix)
    })
}

fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        text.split(separator).all(|group| group.len() == width && group.bytes().all(|byte| byte.is_ascii_hexdigit()))
            && [12, 16, 40].contains(&(text.split(separator).count() * width))
    })
}

/// The sum of an ISBN's digits, each times the weight of its place.
fn isbn_sum(text: &str, length: u32, weight: fn(u32) -> u32) -> Option<u32> {
    let digits = || text.chars().filter(|&letter| letter != '-' && !letter.is_ascii_whitespace());
    let value =
        |letter: char, place| if letter == 'X' && (place, length) == (10, 10) { Some(10) } else { letter.to_digit(10) };
    let weighted = digits().zip(1..).map(|(letter, place)| Some(value(letter, place)? * weight(place)));
    (digits().count() == length as usize).then(|| weighted.sum())?
}

fn is_isbn10(text: &str) -> bool {
    isbn_sum(text, 10, |place| place).is_some_and(|sum| sum % 11 == 0)
}

fn is_isbn13(text: &str) -> bool {
    isbn_sum(text, 13, |place| if place % 2 == 0 { 3 } else { 1 }).is_some_and(|sum| sum % 10 == 0)
}

/// A known issuer's prefix and length, and Luhn's check digit.
fn is_card_number(text: &str) -> bool {
    let digits: Vec<_> = text.chars().filter_map(|letter| letter.to_digit(10)).collect();
    let is_issued = matches!(
        (digits.as_slice(), digits.len()),
        ([4, ..], 13 | 16)
            | ([5, 1..=5, ..] | [6, 0, 1, 1, ..] | [6, 5, ..] | [3, 5, ..], 16)
            | ([3, 4 | 7, ..] | [2, 1, 3, 1, ..] | [1, 8, 0, 0, ..], 15)
            | ([3, 0, 0..=5, ..] | [3, 6 | 8, ..], 14)
    );
    let weighted = digits.iter().rev().zip([1, 2].into_iter().cycle()).map(|(digit, weight)| digit * weight);
    is_issued && weighted.map(|product| product / 10 + product % 10).sum::<u32>() % 10 == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_has_the_servers_bounds() {
        for (name, good, bad) in [
            ("duration", "0|1d|1.5h|-5s|5 min|P1D|x 3 days y", "5||1 year"),
            ("date-time", "2026-01-31t12:00:00.5z", "2026-01-31T12:00:00|2026-02-30T12:00:00Z|2026-01-31T12:00:60Z"),
            ("date", "2024-02-29", "2026-02-29|2026-1-1"),
            ("ipv4", "010.0.0.1|::ffff:1.2.3.4", "1.2.3|256.0.0.1|::1"),
            ("ipv6", "::1", "1.2.3.4|:::"),
            ("cidr", "10.0.0.1/8|010.0.0.0/8|::/0", "10.0.0.0|10.0.0.0/33"),
            ("uri", "/a|a:b|https://u@[::1]:80/a?b", "a/b|example.com||http://a b|http://a:b|/%zz"),
            ("hostname", "a|A.com|a-b", "a.b|a.com.|a_b.com|ab-c"),
            ("byte", "YQ==|YWJj", "YQ||Y==="),
            ("email", "a@b|A <a@b.c>", "a|a@|a b@c|a..b@c"),
            ("mac", "00:11:22:33:44:55|0011.2233.4455", "00:11:22:33:44|00:11-22:33:44:55"),
            ("uuid4", "0123456789ab4def8123456789abcdef", "0123456789ab3def8123456789abcdef"),
            ("isbn", "0-8044-2957-X|978-0-306-40615-7", "0-8044-2957-1"),
            ("creditcard", "4111 1111 1111 1111", "4111 1111 1111 1112"),
            ("rgbcolor", "rgb(0, 255,9)", "rgb(0,256,0)"),
        ] {
            let admits = |text| Format::named(name).unwrap().admits(text, &mut Meter::default()).unwrap();
            good.split('|').for_each(|text| assert!(admits(text), "{name} {text}"));
            bad.split('|').for_each(|text| assert!(!admits(text), "{name} {text}"));
        }
    }
}
