//! What the server charges for a call.

use super::{Halt, Meter, Value};

/// Text costs one for every ten characters.
fn tenth(size: usize) -> usize {
    size.div_ceil(10)
}

#[inline(never)] // Its frame would otherwise be part of every level of an evaluation.
pub(in super::super) fn cost(name: &str, arguments: &[Value], meter: &mut Meter) -> Result<usize, Halt> {
    use Value::{Bytes, List, Str};
    Ok(match (name, arguments) {
        ("_==_" | "_!=_", [a, b]) | ("_<_" | "_<=_" | "_>_" | "_>=_", [a @ (Str(_) | Bytes(_)), b]) => {
            tenth(a.size().min(b.size()))
        }
        ("_+_", [a @ (Str(_) | Bytes(_)), b]) => tenth(a.size() + b.size()),
        ("@in", [_, List(list)]) => list.items.len(),
        ("contains", [text, part]) => tenth(text.size()).saturating_mul(tenth(part.size())),
        ("matches" | "find" | "findAll", [text, pattern, ..]) => {
            tenth(text.size() + 1).saturating_mul(pattern.size().div_ceil(4))
        }
        ("string", [text @ Bytes(_)])
        | ("containsIP" | "containsCIDR" | "validate", [_, text])
        | (
            "startsWith" | "endsWith" | "bytes" | "format" | "strings.quote" | "lowerAscii" | "upperAscii"
            | "substring" | "trim" | "url" | "ip" | "isIP" | "cidr" | "isCIDR" | "quantity" | "isQuantity" | "semver"
            | "isSemver",
            [text @ Str(_), ..],
        ) => tenth(text.size()),
        ("replace" | "split" | "ip.isCanonical", [text, ..]) => tenth(2 * text.size()),
        ("join", [List(list), separator @ ..]) => {
            meter.values(list.items.len())?;
            let separators =
                separator.first().map_or(0, Value::size).saturating_mul(list.items.len().saturating_sub(1));
            list.items.iter().map(Value::text_bytes).fold(separators, usize::saturating_add).div_ceil(5)
        }
        ("isSorted" | "sum" | "min" | "max" | "indexOf" | "lastIndexOf", [first, ..]) => traversal(first, meter)?,
        ("sets.contains" | "sets.intersects", [a, b]) => a.size().saturating_mul(b.size()).saturating_add(1),
        ("sets.equivalent", [a, b]) => a.size().saturating_mul(2 * b.size()).saturating_add(1),
        _ => 1,
    })
}

fn traversal(value: &Value, meter: &mut Meter) -> Result<usize, Halt> {
    meter.values(1)?;
    let add = |sum: usize, part| Ok(sum.saturating_add(traversal(part, meter)?));
    match value {
        Value::Str(_) | Value::Bytes(_) => Ok(value.text_bytes() / 10),
        Value::List(list) => list.items.iter().try_fold(0, add),
        Value::Map(map) => map.values().try_fold(0, add),
        Value::Object(fields) => fields.values().try_fold(0, add),
        _ => Ok(1),
    }
}
