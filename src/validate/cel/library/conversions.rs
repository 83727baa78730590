//! From one type to another.

use chrono::{DateTime, SecondsFormat};

use super::{Answer, Halt, Meter, Value, in_range, parsed, time};
use crate::validate::durations::{self, SECOND};

pub(in super::super) fn is_conversion(name: &str) -> bool {
    matches!(name, "bool" | "bytes" | "double" | "duration" | "dyn" | "int" | "string" | "timestamp" | "type" | "uint")
}

pub(super) fn call(name: &str, arguments: &[Value], _: &mut Meter) -> Answer {
    use Value::{Bool, Bytes, Double, Duration, Int, Str, Timestamp, Uint};
    let [value] = arguments else { return Ok(None) };
    Ok(Some(match (name, value) {
        ("type", _) => Value::Type(value.type_name()),
        ("dyn", _) | ("duration", Duration(_)) | ("timestamp", Timestamp(_)) => value.clone(),
        _ if name == value.type_name() => value.clone(),
        ("bool", Str(text)) => {
            let is_true = ["1", "t", "T", "true", "True", "TRUE"].contains(&&**text);
            let is_false = ["0", "f", "F", "false", "False", "FALSE"].contains(&&**text);
            Bool(parsed((is_true || is_false).then_some(is_true), text, "a bool")?)
        }
        ("bytes", Str(text)) => Bytes(text.as_bytes().into()),
        ("double", &Int(number)) => Double(number as f64),
        ("double", &Uint(number)) => Double(number as f64),
        ("double", Str(text)) => Double(parsed(text.parse().ok(), text, "a number")?),
        ("int", &Uint(number)) => Int(in_range(number.try_into().ok())?),
        ("int", &Double(number)) => Int(in_range((number.abs() < i64::MAX as f64).then_some(number as i64))?),
        ("int", Str(text)) => Int(parsed(text.parse().ok(), text, "a whole number")?),
        ("int", Timestamp(time)) => Int(time.timestamp()),
        ("int", &Duration(length)) => Int(length),
        ("uint", &Int(number)) => Uint(in_range(number.try_into().ok())?),
        ("uint", &Double(number)) => Uint(in_range((0.0..u64::MAX as f64).contains(&number).then_some(number as u64))?),
        ("uint", Str(text)) => Uint(parsed(text.parse().ok().filter(|_| !text.starts_with('+')), text, "a uint")?),
        ("duration", Str(text)) => Duration(parsed(durations::parse_go(text), text, "a duration such as 1h30m")?),
        ("duration", &Int(length)) => Duration(length),
        ("timestamp", Str(text)) => {
            let is_strict = text.contains('T') && !text.ends_with('z') && text.get(17..19) != Some("60");
            let time = DateTime::parse_from_rfc3339(text).ok().filter(|_| is_strict);
            time::timestamp(Some(parsed(time, text, "an RFC 3339 time")?))?
        }
        ("timestamp", &Int(seconds)) => time::timestamp(DateTime::from_timestamp(seconds, 0).map(Into::into))?,
        ("string", _) => return Ok(to_text(value)?.map(Value::from)),
        _ => return Ok(None),
    }))
}

pub(super) fn to_text(value: &Value) -> Result<Option<String>, Halt> {
    Ok(Some(match value {
        Value::Str(text) => (**text).to_owned(),
        Value::Bool(value) => value.to_string(),
        Value::Int(number) => number.to_string(),
        Value::Uint(number) => number.to_string(),
        Value::Double(number) => shortest(*number),
        Value::Bytes(bytes) => str::from_utf8(bytes).map_err(|_| Halt::error("the bytes are not UTF-8"))?.to_owned(),
        Value::Duration(length) => format!("{}s", *length as f64 / SECOND as f64),
        Value::Timestamp(time) => {
            let text = time.to_rfc3339_opts(SecondsFormat::Nanos, true);
            let (clock, zone) = text.split_at(text.rfind(['Z', '+', '-']).unwrap_or_default());
            [clock.trim_end_matches('0').trim_end_matches('.'), zone].concat()
        }
        Value::Ip(address) => address.to_string(),
        Value::Cidr(address, bits) => format!("{address}/{bits}"),
        _ => return Ok(None),
    }))
}

/// Go's `%g`.
fn shortest(number: f64) -> String {
    match number {
        f64::INFINITY => "+Inf".to_owned(),
        f64::NEG_INFINITY => "-Inf".to_owned(),
        _ if number == 0.0 || (1e-4..1e6).contains(&number.abs()) => number.to_string(),
        _ => with_signed_exponent(&format!("{number:e}")),
    }
}

/// Rust's `1e6` is Go's `1e+06`.
pub(super) fn with_signed_exponent(number: &str) -> String {
    match number.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None => number.to_owned(),
    }
}
