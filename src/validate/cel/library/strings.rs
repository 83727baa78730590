//! Functions of strings. Indices count characters.

use super::super::value::Outcome;
use super::{Answer, Halt, Meter, Pattern, Value, interpolation, no_overload};

pub(super) fn call(name: &str, arguments: &[Value], meter: &mut Meter) -> Answer {
    use Value::{Int, List, Str};
    let [Str(text), rest @ ..] = arguments else { return Ok(None) };
    Ok(Some(match (name, rest) {
        ("contains", [Str(part)]) => text.contains(&**part).into(),
        ("startsWith", [Str(part)]) => text.starts_with(&**part).into(),
        ("endsWith", [Str(part)]) => text.ends_with(&**part).into(),
        ("lowerAscii", []) => text.to_ascii_lowercase().into(),
        ("upperAscii", []) => text.to_ascii_uppercase().into(),
        ("trim", []) => text.trim().into(),
        ("charAt", [Int(at)]) => split_at(text, *at)?.1.chars().take(1).collect::<String>().into(),
        ("substring", [Int(start)]) => split_at(text, *start)?.1.into(),
        ("substring", [Int(start), Int(end)]) => split_at(split_at(text, *end)?.0, *start)?.1.into(),
        ("indexOf", [Str(part)]) => position(text, text.find(&**part)),
        ("lastIndexOf", [Str(part)]) => position(text, text.rfind(&**part)),
        ("indexOf" | "lastIndexOf", [Str(part), Int(from)]) if *from >= text.chars().count() as i64 => {
            position(text, part.is_empty().then_some(text.len()))
        }
        ("indexOf", [Str(part), Int(from)]) => {
            let (before, after) = split_at(text, *from)?;
            position(text, after.find(&**part).map(|at| before.len() + at))
        }
        ("lastIndexOf", [Str(part), Int(from)]) => {
            let end = text.floor_char_boundary(split_at(text, *from)?.0.len() + part.len());
            position(text, text.split_at(end).0.rfind(&**part))
        }
        ("replace", [Str(old), Str(new), limit @ ..]) => {
            meter.bytes(new.len(), text.matches(&**old).take(most(limit)).count())?;
            text.replacen(&**old, new, most(limit)).into()
        }
        ("split", [Str(separator), limit @ ..]) => {
            let parts = split(text, separator, most(limit));
            meter.values(4 * parts.len())?;
            parts.into_iter().map(Value::from).collect()
        }
        ("format", [List(values)]) => interpolation::format(text, &values.items, meter)?.into(),
        ("strings.quote", []) => interpolation::quote(text).into(),
        _ => return Ok(None),
    }))
}

/// `matches`, `find` and `findAll`.
pub(super) fn search(name: &str, text: &str, pattern: &Pattern, limit: &[Value], meter: &mut Meter) -> Outcome {
    match (name, limit) {
        ("matches", []) => pattern.is_match(text, meter).map(Value::Bool),
        ("find", []) => Ok(pattern.find(text, 1, meter)?.pop().unwrap_or_default().into()),
        ("findAll", _) => Ok(pattern.find(text, most(limit), meter)?.into_iter().map(Value::from).collect()),
        _ => Err(no_overload(name, limit)),
    }
}

/// An optional last argument that limits a count. A negative one is no limit.
fn most(limit: &[Value]) -> usize {
    match limit {
        [Value::Int(limit)] => usize::try_from(*limit).unwrap_or(usize::MAX),
        _ => usize::MAX,
    }
}

fn split<'t>(text: &'t str, separator: &str, most: usize) -> Vec<&'t str> {
    if !separator.is_empty() {
        return text.splitn(most, separator).collect();
    }
    // An empty separator also matches before the first character and after the last.
    text.splitn(most.saturating_add(1), "").filter(|part| !part.is_empty() && most > 0).collect()
}

fn split_at(text: &str, index: i64) -> Result<(&str, &str), Halt> {
    let mut boundaries = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    let at = usize::try_from(index).ok().and_then(|index| boundaries.nth(index));
    at.map(|at| text.split_at(at)).ok_or_else(|| Halt::Error(format!("the index {index} is out of range")))
}

fn position(text: &str, offset: Option<usize>) -> Value {
    Value::Int(offset.map_or(-1, |offset| text.split_at(offset).0.chars().count() as i64))
}
