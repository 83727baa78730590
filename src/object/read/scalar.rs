//! Gives YAML scalars the types that kubectl's parser (go-yaml v2, YAML 1.1) gives them.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose};

use super::fault::Problem;
use crate::object::Value;

/// The type of a scalar written without quotes or a tag. `.inf` and `.nan` come out as floats that JSON cannot hold.
pub(super) fn plain(text: &str) -> Value<'_> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Value::Bool(true),
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => Value::Bool(false),
        _ if !text.starts_with(|first| matches!(first, '0'..='9' | '+' | '-' | '.')) => Value::Str(text),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Value::Float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Value::Float(f64::NEG_INFINITY),
        ".nan" | ".NaN" | ".NAN" => Value::Float(f64::NAN),
        _ => {
            let digits = without_separators(text);
            integer(&digits).or_else(|| float(&digits)).unwrap_or(Value::Str(text))
        }
    }
}

/// The type of a scalar with one of YAML's own tags, such as `!!int`. Any other tag leaves a string.
pub(super) fn tagged<'a>(tag: &str, text: &'a str) -> Result<Value<'a>, Problem> {
    let value = plain(text);
    let fits = match tag {
        "null" => value == Value::Null,
        "bool" => matches!(value, Value::Bool(_)),
        "int" => integer(&without_separators(text)).is_some(),
        "float" => matches!(value, Value::Int(_) | Value::Float(_)),
        "timestamp" if looks_like_a_date(text) => return Ok(Value::Str(text)),
        "timestamp" => false,
        _ => return Ok(Value::Str(text)),
    };
    if fits { Ok(value) } else { Err(Problem::Yaml(format!("this value does not fit its tag, !!{tag}"))) }
}

/// The text of a `!!binary` scalar.
pub(super) fn binary(text: &str) -> Result<String, Problem> {
    const LENIENT: GeneralPurpose =
        GeneralPurpose::new(&base64::alphabet::STANDARD, general_purpose::PAD.with_decode_allow_trailing_bits(true));
    let bytes = LENIENT.decode(text.replace(['\r', '\n'], "")).map_err(|_| Problem::yaml("!!binary needs base64"))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// JSON keys are strings, so `on` becomes `"true"` and `010` becomes `"8"`.
pub(super) fn key<'a>(value: Value<'a>, written: &str) -> Result<Cow<'a, str>, Problem> {
    let is_float = || integer(&without_separators(written)).is_none();
    Ok(match value {
        Value::Str(text) => Cow::Borrowed(text),
        Value::Bool(value) => Cow::Owned(value.to_string()),
        Value::Int(value) if is_float() && !written.is_empty() => Cow::Owned(float_key(value as f32)),
        Value::Int(value) => Cow::Owned(value.to_string()),
        Value::Float(value) if is_float() => Cow::Owned(float_key(value as f32)),
        Value::Float(_) => return Err(Problem::yaml("this key is too large a number; quote it")),
        Value::Absent | Value::Null => return Err(Problem::yaml("a key cannot be null; quote it")),
        Value::List | Value::Map => {
            return Err(Problem::yaml("a key cannot be a map or a list; if this is a {{ template }}, render it first"));
        }
    })
}

/// A decimal number as it reaches the server: kubectl writes a whole float without a point, in its shortest digits.
pub(super) fn float(digits: &str) -> Option<Value<'static>> {
    // Rust also reads "inf" and "nan".
    if !digits.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E')) {
        return None;
    }
    let value = digits.parse::<f64>().ok().filter(|value| value.is_finite())?;
    let whole = (value.fract() == 0.0).then(|| value.to_string().parse().ok()).flatten();
    Some(whole.map_or(Value::Float(value), Value::Int))
}

/// Go's `ParseInt` with base 0, then `ParseUint`.
fn integer(text: &str) -> Option<Value<'static>> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    // go-yaml's second try at binary lets a sign follow the prefix.
    if digits.starts_with(['+', '-']) && !text.starts_with("0b") {
        return None;
    }
    let magnitude = i128::from_str_radix(digits, radix).ok()?;
    let value = if text.starts_with('-') { -magnitude } else { magnitude };
    let too_large_for_json = || u64::try_from(value).ok().filter(|_| text == unsigned).map(|value| value as f64);
    i64::try_from(value).ok().map(Value::Int).or_else(|| too_large_for_json().map(Value::Float))
}

fn without_separators(text: &str) -> Cow<'_, str> {
    if text.contains('_') { Cow::Owned(text.replace('_', "")) } else { Cow::Borrowed(text) }
}

fn looks_like_a_date(text: &str) -> bool {
    let date = text.split(['T', 't', ' ']).next().unwrap_or_default();
    matches!(date.split('-').map(str::parse::<u16>).collect::<Vec<_>>().as_slice(), [Ok(_), Ok(1..=12), Ok(1..=31)])
}

/// Go's `%g` for a 32-bit float.
fn float_key(value: f32) -> String {
    let scientific = format!("{value:e}");
    match scientific.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>().unwrap_or(0))) {
        Some((_, -4..6)) => value.to_string(),
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None => scientific.to_lowercase().replace("inf", ".inf").replace("nan", ".nan"),
    }
}
