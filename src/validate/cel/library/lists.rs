//! Functions of lists, sets and optionals.

use std::cmp::Ordering;

use super::super::list::List;
use super::super::value::Outcome;
use super::{Answer, Halt, Meter, Value, no_overload, operators};

pub(super) fn call(name: &str, arguments: &[Value], meter: &mut Meter) -> Answer {
    use Value::{List, Optional};
    Ok(Some(match (name, arguments) {
        ("isSorted", [List(list)]) => {
            let mut pairs = list.items.iter().zip(list.items.iter().skip(1));
            pairs.try_fold(true, |is_sorted, (a, b)| Ok(is_sorted && order(name, a, b)?.is_le()))?.into()
        }
        ("min", [List(list)]) => extreme(name, list, Ordering::Less)?,
        ("max", [List(list)]) => extreme(name, list, Ordering::Greater)?,
        ("sum", [List(list)]) => {
            let mut items = list.items.iter();
            let first = items.next().map_or(Ok(Value::Int(0)), Value::read)?;
            items.try_fold(first, |sum, item| {
                operators::arithmetic("_+_", &sum, item)?.ok_or_else(|| no_overload(name, arguments))
            })?
        }
        ("indexOf", [List(list), wanted]) => position(list.items.iter().enumerate(), wanted, meter)?,
        ("lastIndexOf", [List(list), wanted]) => position(list.items.iter().enumerate().rev(), wanted, meter)?,
        ("join", [List(list), separator @ ..]) => {
            let parts: Option<Vec<_>> = list.items.iter().map(text).collect();
            return Ok(parts.map(|parts| parts.join(separator.first().and_then(text).unwrap_or_default()).into()));
        }
        ("sets.contains", [List(a), List(b)]) => (!has_any(a, b, false, meter)?).into(),
        ("sets.equivalent", [List(a), List(b)]) => {
            (!has_any(a, b, false, meter)? && !has_any(b, a, false, meter)?).into()
        }
        ("sets.intersects", [List(a), List(b)]) => has_any(a, b, true, meter)?.into(),
        ("first", [List(list)]) => Value::optional(list.items.first().map(Value::read).transpose()?),
        ("last", [List(list)]) => Value::optional(list.items.last().map(Value::read).transpose()?),
        ("optional.unwrap" | "unwrapOpt", [List(list)]) => {
            meter.values(2 * list.items.len())?;
            list.items
                .iter()
                .filter_map(|item| if let Optional(inner) = item { inner.as_deref() } else { None })
                .cloned()
                .collect()
        }
        ("optional.of", [value]) => Value::optional(Some(value.clone())),
        ("optional.ofNonZeroValue", [value]) => Value::optional(Some(value.clone()).filter(|value| !is_zero(value))),
        ("optional.none", []) => Optional(None),
        ("hasValue", [Optional(inner)]) => inner.is_some().into(),
        ("value", [Optional(inner)]) => {
            inner.as_ref().ok_or_else(|| Halt::error("an optional has no value"))?.read()?
        }
        _ => return Ok(None),
    }))
}

fn text(value: &Value) -> Option<&str> {
    if let Value::Str(text) = value { Some(text) } else { None }
}

fn order(name: &str, a: &Value, b: &Value) -> Result<Ordering, Halt> {
    a.compare(b).ok_or_else(|| no_overload(name, &[a.clone(), b.clone()]))
}

fn extreme(name: &str, list: &List, wanted: Ordering) -> Outcome {
    let first = list.items.first().ok_or_else(|| Halt::Error(format!("{name} of an empty list")))?;
    list.items
        .iter()
        .try_fold(first, |best, item| Ok(if order(name, item, best)? == wanted { item } else { best }))?
        .read()
}

fn position<'v>(items: impl Iterator<Item = (usize, &'v Value)>, wanted: &Value, meter: &mut Meter) -> Outcome {
    for (index, item) in items {
        if item.equals(wanted, meter)? {
            return Ok(Value::Int(index as i64));
        }
    }
    Ok(Value::Int(-1))
}

/// Whether any of `items` is in `list`, or with `inside` false, is not.
fn has_any(list: &List, items: &List, inside: bool, meter: &mut Meter) -> Result<bool, Halt> {
    for item in &items.items {
        meter.values(1)?;
        if list.contains(item, meter)? == inside {
            return Ok(true);
        }
    }
    Ok(false)
}

fn is_zero(value: &Value) -> bool {
    use Value::{Bool, Double, Duration, Int, Null, Uint};
    matches!(value, Null | Bool(false) | Int(0) | Uint(0) | Double(0.0) | Duration(0)) || value.size() == 0
}
