//! `format.dns1123Label().validate(text)` and its like.

use super::super::signatures;
use super::{Answer, Halt, Meter, Value};
use crate::validate::names;
use crate::validate::string_formats::Format;

pub(super) fn call(name: &str, arguments: &[Value], meter: &mut Meter) -> Answer {
    Ok(match (name, arguments) {
        ("format.named", [Value::Str(name)]) => Some(Value::optional(named(&format!("format.{name}")))),
        ("validate", [Value::Format(format), Value::Str(text)]) => {
            Some(Value::optional(fault(format, text, meter)?.map(|fault| [fault.into()].into_iter().collect())))
        }
        (_, []) => named(name),
        _ => None,
    })
}

fn named(function: &str) -> Option<Value> {
    let name = signatures::overloads(function).next()?.name.strip_prefix("format.")?;
    (name != "named").then_some(Value::Format(name))
}

fn fault(format: &str, text: &str, meter: &mut Meter) -> Result<Option<String>, Halt> {
    if let Some(format) = Format::named(format) {
        return Ok((!format.admits(text, meter)?).then(|| format!("must be {}", format.description)));
    }
    // More follows a prefix, so it may end in a dash.
    let stem = text.strip_suffix('-').filter(|stem| format.ends_with("Prefix") && !stem.is_empty());
    let text = stem.map_or(text.to_owned(), |stem| format!("{stem}a"));
    let check: names::Check = match format.trim_end_matches("Prefix") {
        "dns1123Label" => names::dns_label,
        "dns1123Subdomain" => names::dns_subdomain,
        "dns1035Label" => names::letter_label,
        "qualifiedName" => names::qualified_name,
        _ => names::label_value,
    };
    Ok(check(&text).err())
}
