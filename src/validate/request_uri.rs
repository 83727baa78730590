//! What Go's `url.ParseRequestURI` takes: an absolute URI or an absolute path.

/// The parts of a URI, still escaped.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Uri {
    pub(crate) scheme: String,
    /// With its port, if it has one.
    pub(crate) host: String,
    pub(crate) path: String,
    pub(crate) query: String,
}

impl Uri {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        if text.bytes().any(|byte| byte.is_ascii_control()) {
            return None;
        }
        let is_scheme =
            |scheme: &str| scheme.starts_with(|first: char| first.is_ascii_alphabetic()) && is_made_of(scheme, "+-.");
        let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (authority, path) = match rest.strip_prefix("//").filter(|_| !scheme.is_empty()) {
            Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
            None if rest.starts_with('/') || text == "*" => ("", rest),
            None if scheme.is_empty() => return None,
            None => ("", ""),
        };
        let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let is_valid = is_made_of(user, "-._:~!$&'()*+,;=%@") && is_host(host);
        unescape(user).and(unescape(path)).filter(|_| is_valid)?;
        let scheme = scheme.to_ascii_lowercase();
        Some(Self { scheme, host: host.to_owned(), path: path.to_owned(), query: query.to_owned() })
    }

    /// The host without brackets, and the port.
    pub(crate) fn host_and_port(&self) -> (&str, &str) {
        let (host, port) = split_port(&self.host);
        (host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host), port)
    }
}

/// Decodes `%41`.
pub(crate) fn unescape(text: &str) -> Option<String> {
    let (mut bytes, mut decoded) = (text.bytes(), Vec::new());
    while let Some(byte) = bytes.next() {
        let mut digit = || char::from(bytes.next()?).to_digit(16);
        decoded.push(if byte == b'%' { (digit()? * 16 + digit()?) as u8 } else { byte });
    }
    Some(String::from_utf8_lossy(&decoded).into_owned())
}

fn split_port(host: &str) -> (&str, &str) {
    host.rsplit_once(':').filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or((host, ""))
}

fn is_host(host: &str) -> bool {
    let (name, _) = split_port(host);
    let has_valid_port = if name.starts_with('[') { name.ends_with(']') } else { name != host || !host.contains(':') };
    let is_allowed = |it: char| !it.is_ascii() || it.is_ascii_alphanumeric() || "-._~!$&'()*+,;=:[]<>\"%".contains(it);
    // Only a percent sign and what is not ASCII may be escaped.
    let may_be_escaped = |code: &str| code.starts_with("25") || code.starts_with(|digit| digit >= '8');
    has_valid_port
        && host.chars().all(is_allowed)
        && unescape(host).is_some()
        && host.split('%').skip(1).all(may_be_escaped)
}

fn is_made_of(text: &str, punctuation: &str) -> bool {
    text.chars().all(|letter| letter.is_ascii_alphanumeric() || punctuation.contains(letter))
}
