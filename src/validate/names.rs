//! The syntax of names. Each check says what is wrong, as the rest of a sentence that starts with the name.

pub(crate) type Check = fn(&str) -> Result<(), String>;

/// RFC 1123: at most 63 lower-case letters, digits and dashes.
pub(crate) fn dns_label(name: &str) -> Result<(), String> {
    at_most(name, 63)?;
    require(is_dns_label(name), "must be lower-case letters, digits and '-', and start and end with a letter or digit")
}

/// RFC 1123: labels joined by dots, at most 253 characters in all.
pub(crate) fn dns_subdomain(name: &str) -> Result<(), String> {
    at_most(name, 253)?;
    require(
        name.split('.').all(is_dns_label),
        "must be lower-case letters, digits, '-' and '.', with a letter or digit at each end and around each '.'",
    )
}

/// `[prefix/]name`, as in the key of a label.
pub(crate) fn qualified_name(text: &str) -> Result<(), String> {
    let name = match text.split_once('/') {
        Some((prefix, name)) => {
            dns_subdomain(prefix).map_err(|fault| format!("has a prefix that {fault}"))?;
            name
        }
        None => text,
    };
    require(!name.is_empty(), "needs a name")?;
    label_value(name)
}

pub(crate) fn label_value(value: &str) -> Result<(), String> {
    at_most(value, 63)?;
    let inner = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.');
    require(
        value.is_empty() || has_alphanumeric_ends(value) && value.bytes().all(inner),
        "must be letters, digits, '-', '_' and '.', and start and end with a letter or digit",
    )
}

fn is_dns_label(label: &str) -> bool {
    has_alphanumeric_ends(label) && label.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

fn has_alphanumeric_ends(text: &str) -> bool {
    let alphanumeric = |letter: char| letter.is_ascii_alphanumeric();
    text.starts_with(alphanumeric) && text.ends_with(alphanumeric)
}

fn at_most(text: &str, limit: usize) -> Result<(), String> {
    if text.len() <= limit {
        Ok(())
    } else {
        Err(format!("is {} characters long, and the limit is {limit}", text.len()))
    }
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_syntax_has_its_bounds() {
        let long = "a".repeat(64);
        let cases: [(Check, &[&str], &[&str]); 4] = [
            (dns_label, &["a", "1-a"], &["", "a.b", "A", "-a", &long]),
            (dns_subdomain, &["a.b-c", &long], &["", "a..b", "a-.b", "a_b", &"a".repeat(254)]),
            (qualified_name, &["A_b", "example.com/A.b"], &["", "/a", "a/", "a/b/c", "Example.com/a", &long]),
            (label_value, &["", "A_b.c"], &["a b", "_a", &long]),
        ];
        for (check, good, bad) in cases {
            good.iter().for_each(|name| assert_eq!(check(name), Ok(()), "{name}"));
            bad.iter().for_each(|name| assert!(check(name).is_err(), "{name}"));
        }
    }
}
