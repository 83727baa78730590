//! `'%s'.format([…])` and `strings.quote`.

use super::conversions::{to_text, with_signed_exponent};
use super::{Halt, Meter, Value};

pub(super) fn format(template: &str, values: &[Value], meter: &mut Meter) -> Result<String, Halt> {
    let (mut result, mut rest, mut values) = (String::new(), template, values.iter());
    while let Some((before, clause)) = rest.split_once('%') {
        result.push_str(before);
        let (precision, clause) = match clause.strip_prefix('.') {
            Some(clause) => clause.split_at(clause.bytes().take_while(u8::is_ascii_digit).count()),
            None => ("6", clause),
        };
        let verb;
        (verb, rest) =
            clause.split_at_checked(1).ok_or_else(|| Halt::error("a format ends in the middle of a clause"))?;
        if verb == "%" {
            result.push('%');
            continue;
        }
        let value = values.next().ok_or_else(|| Halt::error("a format has more clauses than values"))?;
        let precision: u8 = precision.parse().map_err(|_| Halt::error("a format has an invalid precision"))?;
        meter.bytes(value.text_bytes() + usize::from(precision), 2)?;
        result += &apply(verb, precision.into(), value, meter)?;
    }
    Ok(result + rest)
}

fn apply(verb: &str, precision: usize, value: &Value, meter: &mut Meter) -> Result<String, Halt> {
    let whole = match *value {
        Value::Int(number) => Some(i128::from(number)),
        Value::Uint(number) => Some(i128::from(number)),
        _ => None,
    };
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    Ok(match (verb, value, whole.map(|number| (if number < 0 { "-" } else { "" }, number.unsigned_abs()))) {
        ("s", ..) => show(value, meter)?,
        ("d", _, Some((sign, size))) => format!("{sign}{size}"),
        ("b", _, Some((sign, size))) => format!("{sign}{size:b}"),
        ("o", _, Some((sign, size))) => format!("{sign}{size:o}"),
        ("x", _, Some((sign, size))) => format!("{sign}{size:x}"),
        ("b", Value::Bool(value), _) => u8::from(*value).to_string(),
        ("x", Value::Str(text), _) => hex(text.as_bytes()),
        ("x", Value::Bytes(bytes), _) => hex(bytes),
        ("X", ..) => apply("x", precision, value, meter)?.to_ascii_uppercase(),
        ("f", Value::Double(number), _) => format!("{number:.precision$}"),
        ("e", Value::Double(number), _) => with_signed_exponent(&format!("{number:.precision$e}")),
        _ => return Err(Halt::Error(format!("%{} cannot format a {}", verb.escape_debug(), value.type_name()))),
    })
}

fn show(value: &Value, meter: &mut Meter) -> Result<String, Halt> {
    meter.values(4 + value.text_bytes() / 4)?;
    let mut nested = |value: &Value| match value {
        Value::Str(text) => meter.bytes(text.len(), 4).map(|()| quote(text)),
        Value::Double(number) => Ok(format!("{number:.6}")),
        _ => show(value, meter),
    };
    Ok(match value {
        Value::Null => "null".to_owned(),
        Value::Type(name) => (*name).to_owned(),
        Value::List(list) => format!("[{}]", list.items.iter().map(nested).collect::<Result<Vec<_>, _>>()?.join(", ")),
        Value::Map(map) => {
            let entries = map.iter().map(|(key, value)| Ok(format!("{}:{}", nested(&key.to_value())?, nested(value)?)));
            format!("{{{}}}", entries.collect::<Result<Vec<_>, Halt>>()?.join(", "))
        }
        _ => to_text(value)?.ok_or_else(|| Halt::Error(format!("%s cannot format a {}", value.type_name())))?,
    })
}

pub(super) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match "\x07\x08\x0c\n\r\t\x0b\\\"".chars().zip("abfnrtv\\\"".chars()).find(|(plain, _)| *plain == letter) {
            Some((_, escape)) => quoted.extend(['\\', escape]),
            None => quoted.push(letter),
        }
    }
    quoted + "\""
}
