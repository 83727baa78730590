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

/// RFC 1035: a label that starts with a letter.
pub(crate) fn letter_label(name: &str) -> Result<(), String> {
    dns_label(name)?;
    require(name.starts_with(|first: char| first.is_ascii_lowercase()), "must start with a letter")
}

/// A subdomain, or `*.` and one.
pub(crate) fn wildcard_host(host: &str) -> Result<(), String> {
    at_most(host, 253)?;
    dns_subdomain(host.strip_prefix("*.").unwrap_or(host))
}

/// A subdomain of at least three labels.
pub(crate) fn fully_qualified(name: &str) -> Result<(), String> {
    dns_subdomain(name)?;
    require(name.matches('.').count() >= 2, "must have at least three parts, as in check.example.com")
}

/// `example.com/path`.
pub(crate) fn domain_prefixed(text: &str) -> Result<(), String> {
    let (domain, path) = text.split_once('/').unwrap_or_default();
    require(!domain.is_empty() && !path.is_empty(), "must be a domain and a path, as in example.com/name")?;
    dns_subdomain(domain).map_err(|fault| format!("has a domain that {fault}"))?;
    require(is_made_of(path, "/-._~%!$&'()*+,;=:"), "has a character that a URL's path cannot hold")
}

/// What can stand between two slashes of a URL.
pub(crate) fn path_segment(name: &str) -> Result<(), String> {
    require(!matches!(name, "." | "..") && !name.contains(['/', '%']), "cannot be '.' or '..', or hold '/' or '%'")
}

/// An IANA service name.
pub(crate) fn port_name(name: &str) -> Result<(), String> {
    at_most(name, 15)?;
    dns_label(name)?;
    require(
        name.bytes().any(|byte| byte.is_ascii_lowercase()),
        "must have a letter; write a port number without quotes",
    )?;
    require(!name.contains("--"), "cannot have two dashes in a row")
}

/// A key of a ConfigMap or a Secret, which becomes a file's name.
pub(crate) fn config_key(key: &str) -> Result<(), String> {
    at_most(key, 253)?;
    require(is_made_of(key, "-_."), "must be letters, digits, '-', '_' and '.'")?;
    require(key != "." && !key.starts_with(".."), "cannot be '.' or start with '..'")
}

pub(crate) fn variable_name(name: &str) -> Result<(), String> {
    require(name.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'='), "must be printable ASCII without '='")
}

pub(crate) fn c_identifier(name: &str) -> Result<(), String> {
    let starts_well = !name.starts_with(|first: char| first.is_ascii_digit());
    require(starts_well && is_made_of(name, "_"), "must be letters, digits and '_', and not start with a digit")
}

pub(crate) fn header_name(name: &str) -> Result<(), String> {
    require(is_made_of(name, "-"), "must be letters, digits and '-'")
}

/// A CSI or device driver, whose name may have capitals.
pub(crate) fn driver_name(name: &str) -> Result<(), String> {
    at_most(name, 63)?;
    dns_subdomain(&name.to_ascii_lowercase())
}

/// A qualified name whose prefix may have capitals, as in the key of an annotation.
pub(crate) fn caseless_qualified_name(text: &str) -> Result<(), String> {
    qualified_name(text).or_else(|_| qualified_name(&text.to_lowercase()))
}

pub(crate) fn no_backsteps(path: &str) -> Result<(), String> {
    require(path.split('/').all(|step| step != ".."), "cannot contain '..'")
}

/// A path that stays inside the folder that it starts from.
pub(crate) fn relative_path(path: &str) -> Result<(), String> {
    require(!path.starts_with('/'), "must be a relative path")?;
    no_backsteps(path)
}

/// Whether `text` is one or more letters, digits and characters of `others`.
pub(crate) fn is_made_of(text: &str, others: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| letter.is_ascii_alphanumeric() || others.contains(letter))
}

fn is_dns_label(label: &str) -> bool {
    has_alphanumeric_ends(label) && label.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

fn has_alphanumeric_ends(text: &str) -> bool {
    let alphanumeric = |letter: char| letter.is_ascii_alphanumeric();
    text.starts_with(alphanumeric) && text.ends_with(alphanumeric)
}

pub(crate) fn at_most(text: &str, limit: usize) -> Result<(), String> {
    if text.len() <= limit {
        Ok(())
    } else {
        Err(format!("is {} characters long, and the limit is {limit}", text.len()))
    }
}

pub(crate) fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_syntax_has_its_bounds() {
        let long = "a".repeat(64);
        let cases: [(Check, &[&str], &[&str]); 9] = [
            (letter_label, &["a1"], &["1a", "a.b"]),
            (port_name, &["http-2"], &["80", "a--b", "sixteen-letters-x"]),
            (config_key, &["A_b.c", ".a"], &["", ".", "..a", "a/b"]),
            (domain_prefixed, &["example.com/a/b"], &["a", "/a", "A.com/b", "a.com/b c"]),
            (relative_path, &["a/..b"], &["/a", "a/../b"]),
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
