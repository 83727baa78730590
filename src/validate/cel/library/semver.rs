//! Semantic versions.

use std::sync::Arc;

use super::{Answer, Meter, Value, parsed};

/// Ordered by precedence. Build metadata does not count, and is dropped.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Version {
    numbers: [u64; 3],
    is_release: bool,
    prerelease: Vec<Identifier>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Identifier {
    Number(u64),
    Word(String),
}

pub(super) fn call(name: &str, arguments: &[Value], _: &mut Meter) -> Answer {
    Ok(Some(match (name, arguments) {
        ("semver" | "isSemver", [Value::Str(text), normalize @ ..]) => {
            let version = match normalize {
                [Value::Bool(true)] => Version::parse(&normalized(text)),
                _ => Version::parse(text),
            };
            match name {
                "semver" => Value::Semver(Arc::new(parsed(version, text, "a semantic version")?)),
                _ => version.is_some().into(),
            }
        }
        ("major", [Value::Semver(version)]) => Value::Int(version.numbers[0] as i64),
        ("minor", [Value::Semver(version)]) => Value::Int(version.numbers[1] as i64),
        ("patch", [Value::Semver(version)]) => Value::Int(version.numbers[2] as i64),
        _ => return Ok(None),
    }))
}

impl Version {
    pub(in super::super) fn text_bytes(&self) -> usize {
        self.prerelease.iter().map(|part| if let Identifier::Word(word) = part { word.len() } else { 8 }).sum()
    }

    fn parse(text: &str) -> Option<Self> {
        let (text, build) = text.split_once('+').unwrap_or((text, "0"));
        let (numbers, prerelease) = text.split_once('-').map_or((text, None), |(numbers, rest)| (numbers, Some(rest)));
        let identifier = |part: &str| match part.bytes().all(|byte| byte.is_ascii_digit()) {
            true => number(part).map(Identifier::Number),
            false => is_word(part).then(|| Identifier::Word(part.to_owned())),
        };
        let version = Self {
            numbers: numbers.split('.').map(number).collect::<Option<Vec<_>>>()?.try_into().ok()?,
            is_release: prerelease.is_none(),
            prerelease: prerelease.iter().flat_map(|it| it.split('.')).map(identifier).collect::<Option<_>>()?,
        };
        build.split('.').all(is_word).then_some(version)
    }
}

fn number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| text == "0" || !text.starts_with(['0', '+']))
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

/// Without a leading `v` or leading zeros, and with a minor and a patch number.
fn normalized(text: &str) -> String {
    let without_zeros = |part: &str| match part.trim_start_matches('0') {
        rest if part.len() > 1 && !rest.starts_with(|first: char| first.is_ascii_digit()) => format!("0{rest}"),
        _ if part == "0" => part.to_owned(),
        rest => rest.to_owned(),
    };
    let mut parts: Vec<_> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(without_zeros).collect();
    if !text.contains(['+', '-']) {
        parts.resize(3, "0".to_owned());
    }
    parts.join(".")
}
