//! How a rule sees an object: the CEL type of a schema, and the CEL value of what fits it.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use chrono::{DateTime, NaiveTime};

use super::correlation::inner;
use super::schema::Schema;
use crate::object::{self, Node};
use crate::validate::cel::{Key, Type, Value};
use crate::validate::meter::{Halt, Meter};
use crate::validate::misfit::Wanted;
use crate::validate::{durations, string_formats};

/// None for a value without a type, which is hidden from rules.
pub(super) fn type_of(schema: &Schema) -> Option<Type> {
    Some(Type::simple(match schema.wanted {
        None => return None,
        Some(Wanted::IntegerOrText) => return Some(Type::Dyn),
        Some(Wanted::List) => return Some(Type::of("list", [type_of(schema.items.as_ref()?)?])),
        Some(Wanted::Map) => return map_type(schema),
        Some(Wanted::Flag) => "bool",
        Some(Wanted::Integer) => "int",
        Some(Wanted::Number) => "double",
        Some(Wanted::Text) => match schema.format_name.as_str() {
            "byte" => "bytes",
            "date" | "date-time" => "timestamp",
            "duration" => "duration",
            _ => "string",
        },
    }))
}

fn map_type(schema: &Schema) -> Option<Type> {
    if let Some(values) = schema.map_values() {
        return type_of(values).map(|values| Type::of("map", [Type::simple("string"), values]));
    }
    let mut fields: BTreeMap<_, _> =
        schema.properties.iter().filter_map(|(name, it)| Some((name.clone(), type_of(it)?))).collect();
    if schema.is_resource {
        let strings = |names: [&str; 2]| names.map(|name| (name.to_owned(), Type::simple("string")));
        let mut metadata = match fields.remove("metadata") {
            Some(Type::Object(declared)) => Arc::unwrap_or_clone(declared),
            _ => BTreeMap::new(),
        };
        metadata.extend(strings(["name", "generateName"]));
        fields.extend(strings(["apiVersion", "kind"]));
        fields.insert("metadata".to_owned(), Type::Object(Arc::new(metadata)));
    }
    Some(Type::Object(Arc::new(fields)))
}

pub(super) fn value_of(node: Node<'_>, schema: Option<&Schema>, meter: &mut Meter) -> Result<Value, Halt> {
    meter.bytes(64 + node.key().len() + node.text().len(), 1)?;
    let wanted = schema.and_then(|schema| schema.wanted);
    let mut child = |child| value_of(child, inner(node, child, schema), meter);
    Ok(match (node.value(), wanted) {
        (object::Value::List, None | Some(Wanted::List)) => {
            let identity = schema.map(|schema| schema.identity.clone()).unwrap_or_default();
            Value::list(node.items().map(child).collect::<Result<_, _>>()?, identity)
        }
        (object::Value::Map, Some(Wanted::Map)) if schema.and_then(Schema::map_values).is_none() => {
            let mut fields = BTreeMap::new();
            for field in node.members().filter(|field| field.is_set()) {
                fields.insert(field.key().to_owned(), child(field)?);
            }
            Value::Object(Arc::new(fields))
        }
        (object::Value::Map, None | Some(Wanted::Map)) => {
            let mut entries = BTreeMap::new();
            for entry in node.members() {
                entries.insert(Key::Str(entry.key().into()), child(entry)?);
            }
            Value::Map(Arc::new(entries))
        }
        _ => scalar(node, schema).unwrap_or(Value::Misfit),
    })
}

fn scalar(node: Node<'_>, schema: Option<&Schema>) -> Option<Value> {
    use object::Value::{Absent, Bool, Float, Int, Null, Str};
    Some(match (node.value(), schema.and_then(|schema| schema.wanted)) {
        (Absent | Null, _) if schema.is_none_or(|it| it.is_nullable || it.wanted.is_none()) => Value::Null,
        (Bool(value), None | Some(Wanted::Flag)) => value.into(),
        (Int(number), None | Some(Wanted::Integer | Wanted::IntegerOrText)) => Value::Int(number),
        (Int(number), Some(Wanted::Number)) => Value::Double(number as f64),
        (Float(number), None | Some(Wanted::Number)) => Value::Double(number),
        (Str(text), None | Some(Wanted::IntegerOrText)) => text.into(),
        (Str(text), Some(Wanted::Text)) => match schema?.format_name.as_str() {
            "byte" => Value::Bytes(BASE64_STANDARD.decode(text).ok()?.into()),
            "date" => Value::Timestamp(string_formats::parse_date(text)?.and_time(NaiveTime::MIN).and_utc().into()),
            "date-time" => Value::Timestamp(DateTime::parse_from_rfc3339(text).ok()?),
            "duration" => Value::Duration(durations::parse_loose(text)?),
            _ => text.into(),
        },
        _ => return None,
    })
}
