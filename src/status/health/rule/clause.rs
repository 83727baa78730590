//! One thing that a check asks of an object.

use std::borrow::Cow;

use super::path::{Field, Path};
use crate::object::wording::one_of;
use crate::object::{InputError, RulePart, Value};
use crate::status::health::Subject;
use crate::status::health::condition::{Condition, conditions};
use crate::status::health::reading::{message_in, shown};
use crate::status::health::vocabulary::{as_cause, camel_case};

const COMPARISONS: &[&str] = &["is", "isNot", "exists", "lessThan", "differsFrom"];

#[derive(Debug)]
pub(super) enum Clause {
    Condition { under: Path, name: Patterns, status: Option<Patterns>, reason: Option<Patterns> },
    Field(Path, Comparison),
}

#[derive(Debug)]
pub(super) enum Comparison {
    Is(Patterns),
    IsNot(Patterns),
    Exists(bool),
    LessThan(Path),
    DiffersFrom(Path),
}

/// What made a clause hold.
pub(super) struct Evidence<'a> {
    pub(super) fact: String,
    pub(super) cause: String,
    /// The controller's own.
    pub(super) message: &'a str,
    /// The condition, if it describes an older generation.
    pub(super) stale: Option<Condition<'a>>,
}

impl Clause {
    pub(super) fn read(clause: RulePart<'_>) -> Result<Self, InputError> {
        const OF_CONDITION: &[&str] = &["condition", "status", "reason", "under"];
        let of_field = [&["field"], COMPARISONS].concat();
        if clause.get("condition").node.exists() {
            clause.allow_keys(OF_CONDITION)?;
            return Ok(Self::Condition {
                under: clause.get("under").optional(Path::read)?.unwrap_or_else(Path::status),
                name: Patterns::read(clause.get("condition"))?,
                status: clause.get("status").optional(Patterns::read)?,
                reason: clause.get("reason").optional(Patterns::read)?,
            });
        }
        if !clause.get("field").node.exists() {
            clause.allow_keys(&[OF_CONDITION, &of_field].concat())?;
            return Err(clause.error("say what to look at, with condition or field"));
        }
        clause.allow_keys(&of_field)?;
        let mut comparisons = clause.members()?.filter(|member| member.node.key() != "field");
        let (Some(operand), None) = (comparisons.next(), comparisons.next()) else {
            return Err(clause.error(format!("a field takes exactly one of {}", one_of(COMPARISONS))));
        };
        let comparison = match operand.node.key() {
            "is" => Comparison::Is(Patterns::read(operand)?),
            "isNot" => Comparison::IsNot(Patterns::read(operand)?),
            "exists" => Comparison::Exists(operand.bool()?),
            "lessThan" => Comparison::LessThan(Path::read(operand)?),
            _ => Comparison::DiffersFrom(Path::read(operand)?),
        };
        Ok(Self::Field(Path::read(clause.get("field"))?, comparison))
    }

    pub(super) fn find<'a>(&'a self, subject: Subject<'a>) -> Option<Evidence<'a>> {
        match self {
            Self::Field(path, comparison) => comparison.find(path, subject),
            Self::Condition { under, name, status, reason } => {
                let allows =
                    |patterns: &Option<Patterns>, text| patterns.as_ref().is_none_or(|it| it.find(text).is_some());
                let condition = (under.fields(subject).into_iter())
                    .flat_map(|holder| conditions(holder.node, subject.generation))
                    .filter(|it| name.find(it.name).is_some() && allows(status, it.status) && allows(reason, it.reason))
                    .min_by_key(|condition| condition.lag().is_some())?;
                let stale = condition.lag().map(|_| condition);
                Some(Evidence {
                    fact: condition.describe(),
                    cause: condition.cause(),
                    message: condition.message(),
                    stale,
                })
            }
        }
    }
}

impl Comparison {
    fn find<'a>(&'a self, path: &'a Path, subject: Subject<'a>) -> Option<Evidence<'a>> {
        let fields = path.fields(subject);
        let mut texts = fields.iter().map(|&field| (field, text(path.value(field, subject))));
        let key = || camel_case(path.last_key());
        let (field, fact, cause) = match self {
            Self::Is(patterns) => texts.find_map(|(field, text)| {
                let pattern = patterns.find(&text).filter(|_| !text.is_empty())?;
                let cause = match field.node.bool() {
                    Some(flag) => format!("{}{}", if flag { "" } else { "Not" }, key()),
                    None => as_cause(&text).unwrap_or_else(|| camel_case(pattern)),
                };
                Some((Some(field), format!("{path} is {}", stated(&text)), cause))
            })?,
            Self::IsNot(patterns) => {
                let (field, text) = texts.find(|(_, text)| text.is_empty() || patterns.find(text).is_none())?;
                let cause = as_cause(&text).filter(|_| field.node.bool().is_none());
                (
                    Some(field),
                    format!("{path} is {}", stated(&text)),
                    cause.unwrap_or_else(|| format!("Unexpected{}", key())),
                )
            }
            Self::Exists(wanted) => {
                match (texts.find(|(field, text)| !text.is_empty() || !field.node.is_empty()), wanted) {
                    (Some((field, _)), true) => (Some(field), format!("{path} is set"), key()),
                    (None, false) => (None, format!("{path} is not set"), format!("No{}", key())),
                    _ => return None,
                }
            }
            Self::LessThan(other) => {
                let (ours, theirs) = (sum(path, subject).unwrap_or(0), sum(other, subject)?);
                let fact = (ours < theirs).then(|| format!("{path} is {ours}, less than the {theirs} of {other}"))?;
                (None, fact, format!("Less{}", key()))
            }
            Self::DiffersFrom(other) => {
                let others = other.fields(subject).into_iter().cycle().map(|field| text(other.value(field, subject)));
                let ((_, ours), theirs) = texts.zip(others).find(|((_, ours), theirs)| ours != theirs)?;
                (
                    None,
                    format!("{path} is {}, but {other} is {}", stated(&ours), stated(&theirs)),
                    format!("{}Mismatch", key()),
                )
            }
        };
        Some(Evidence { fact, cause, message: field.map_or("", message_near), stale: None })
    }
}

/// The message in or beside a field, unless it is the field itself.
fn message_near(field: Field<'_>) -> &str {
    let message = message_in(if field.node.is_map() { field.node } else { field.holder });
    if message == field.node.text() { "" } else { message }
}

/// A scalar as rules compare it; empty for anything else.
fn text(value: Value<'_>) -> Cow<'_, str> {
    match value {
        Value::Str(text) => text.into(),
        Value::Bool(flag) => flag.to_string().into(),
        Value::Int(number) => number.to_string().into(),
        Value::Float(number) => number.to_string().into(),
        Value::Absent | Value::Null | Value::List | Value::Map => "".into(),
    }
}

fn stated(text: &str) -> String {
    if text.is_empty() { "not set".to_owned() } else { shown(text) }
}

/// The total of the whole numbers at `path`, which may be written as strings; none if there is none.
fn sum(path: &Path, subject: Subject<'_>) -> Option<i64> {
    let numbers = path.fields(subject).into_iter().filter_map(|field| text(path.value(field, subject)).parse().ok());
    numbers.reduce(i64::saturating_add)
}

/// Values to match in any case, each with an optional `*` at its start or end.
#[derive(Debug)]
pub(super) struct Patterns(Vec<String>);

impl Patterns {
    fn read(part: RulePart<'_>) -> Result<Self, InputError> {
        let pattern = |part: RulePart<'_>| match text(part.node.value()) {
            text if part.node.str() == Some(&text) && text.is_empty() => {
                Err(part.error("an empty value matches nothing: use exists: false"))
            }
            text if text.is_empty() => Err(part.expected("a string, a number, true or false")),
            text if split_stars(&text).1.contains('*') => {
                Err(part.error("* can stand only at the start or end of a value"))
            }
            text => Ok(text.into_owned()),
        };
        part.one_or_more(pattern).map(Self)
    }

    /// The first pattern that `text` matches.
    fn find(&self, text: &str) -> Option<&str> {
        self.0.iter().map(String::as_str).find(|pattern| {
            let (open_start, core, open_end) = split_stars(pattern);
            let Some(slack) = text.len().checked_sub(core.len()) else { return false };
            let mut starts = if open_end { 0 } else { slack }..=if open_start { slack } else { 0 };
            starts.any(|start| text.get(start..start + core.len()).is_some_and(|part| part.eq_ignore_ascii_case(core)))
        })
    }
}

fn split_stars(pattern: &str) -> (bool, &str, bool) {
    let rest = pattern.strip_prefix('*').unwrap_or(pattern);
    (pattern.starts_with('*'), rest.strip_suffix('*').unwrap_or(rest), pattern.ends_with('*'))
}
