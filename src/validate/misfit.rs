//! Findings about a value that does not fit its schema, whatever the schema's source.

use crate::object::wording::{closest, one_of, quoted};
use crate::object::{Cause, Draft, Node, Report, Value};

/// The type that a field takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Text,
    Flag,
    Integer,
    Number,
    IntegerOrText,
    List,
    Map,
}

impl Wanted {
    pub(crate) fn like(example: Value<'_>) -> Self {
        if example == Value::Map { Self::Map } else { Self::Text }
    }

    fn describe(self) -> &'static str {
        match self {
            Self::Text => "a string",
            Self::Flag => "true or false",
            Self::Integer => "a whole number",
            Self::Number => "a number",
            Self::IntegerOrText => "a whole number or a string",
            Self::List => "a list",
            Self::Map => "a map",
        }
    }
}

/// What a message calls a value: its key, or which list it is an item of.
pub(crate) fn subject(node: Node<'_>) -> String {
    match (node.key(), node.parent().key()) {
        ("", "") => "this value".to_owned(),
        ("", list) => format!("an item of {}", list.escape_debug()),
        (key, _) if key.len() <= 80 && key.bytes().all(|byte| byte.is_ascii_graphic()) => key.to_owned(),
        (key, _) => quoted(key),
    }
}

/// Refuses a value of the wrong type, without showing a string, which may be a secret.
pub(crate) fn wrong_type<'r>(node: Node<'_>, wanted: Wanted, cause: Cause, report: &'r mut Report) -> &'r mut Draft {
    let found = match (wanted, node.value()) {
        (Wanted::Integer | Wanted::IntegerOrText, Value::Float(number)) => format!("{number:?}"),
        (_, value) => value.describe().to_owned(),
    };
    let message = format!("{} must be {}, not {found}", subject(node), wanted.describe());
    let draft = report.reject(node, cause, "wrong-type", message);
    match (wanted, node.value()) {
        (Wanted::Text | Wanted::IntegerOrText, Value::Bool(_) | Value::Int(_) | Value::Float(_)) => {
            draft.help("quote it")
        }
        (Wanted::Flag, Value::Str("true" | "false")) => draft.help("remove the quotes"),
        (Wanted::Integer, Value::Str(text)) if text.parse::<i64>().is_ok() => draft.help("remove the quotes"),
        (Wanted::Number, Value::Str(text)) if text.parse().is_ok_and(f64::is_finite) => draft.help("remove the quotes"),
        (Wanted::List, _) => draft.help("start each item with a dash"),
        (Wanted::Map, Value::List) => draft.help("write its fields without dashes"),
        _ => draft,
    }
}

/// Where else a field of some name exists.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Elsewhere<'a> {
    Nowhere,
    /// In the enclosing object.
    OneLevelUp,
    /// In the neighbouring field of this name.
    Under(&'a str),
}

/// Refuses a member that is not among the `known` fields of its map.
pub(crate) fn unknown_field<'r, 'a>(
    member: Node<'_>,
    known: impl IntoIterator<Item = &'a str>,
    elsewhere: Elsewhere<'_>,
    report: &'r mut Report,
) -> &'r mut Draft {
    let help = match (elsewhere, closest(member.key(), known)) {
        (_, Some(meant)) if meant.eq_ignore_ascii_case(member.key()) => did_you_mean(meant),
        (Elsewhere::OneLevelUp, _) => "this belongs one level up".to_owned(),
        (Elsewhere::Under(field), _) => format!("this belongs one level down, under {}", quoted(field)),
        (Elsewhere::Nowhere, Some(meant)) => did_you_mean(meant),
        (Elsewhere::Nowhere, None) => "remove it, or check its indentation".to_owned(),
    };
    let message = format!("there is no field {} here", quoted(member.key()));
    report.reject(member, Cause::UnknownField, "unknown-field", message).place(member.key_place()).help(help)
}

/// Refuses a string that is not one of `allowed`.
pub(crate) fn unsupported<'r>(node: Node<'_>, allowed: &[&str], cause: Cause, report: &'r mut Report) -> &'r mut Draft {
    let named: Vec<_> = allowed.iter().copied().filter(|word| !word.is_empty()).collect();
    let found = if node.text().is_empty() { String::new() } else { format!(", not {}", quoted(node.text())) };
    let choices = if named.is_empty() { "empty".to_owned() } else { one_of(&named) };
    let draft = report.reject(node, cause, "unsupported-value", format!("{} must be {choices}{found}", subject(node)));
    match closest(node.text(), named) {
        Some(meant) => draft.help(did_you_mean(meant)),
        None => draft,
    }
}

pub(crate) fn did_you_mean(meant: &str) -> String {
    format!("did you mean {}?", quoted(meant))
}
