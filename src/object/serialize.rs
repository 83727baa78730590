//! From trees back to JSON.

use serde::ser::Error;
use serde::{Serialize, Serializer};

use super::{Node, Value, read};

/// The largest integer that a JavaScript number holds exactly.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value() {
            Value::Absent | Value::Null => serializer.serialize_none(),
            Value::Bool(value) => serializer.serialize_bool(value),
            // The same digits in JSON, and a BigInt in JavaScript.
            Value::Int(value) if value.unsigned_abs() > MAX_SAFE_INTEGER => serializer.serialize_i128(value.into()),
            Value::Int(value) => serializer.serialize_i64(value),
            Value::Float(value) => serializer.serialize_f64(value),
            Value::Str(value) => serializer.serialize_str(value),
            Value::List => serializer.collect_seq(self.items()),
            Value::Map => serializer.collect_map(self.members().map(|member| (member.key(), member))),
        }
    }
}

impl Node<'_> {
    /// Compact JSON, with keys in the source's order.
    pub(crate) fn to_json_text(self) -> String {
        // Keys are strings and floats are finite, so this cannot fail.
        serde_json::to_string(&self).unwrap_or_default()
    }

    /// An owned value to build on, with sorted keys.
    pub(crate) fn to_json(self) -> serde_json::Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

/// Serializes a `#[json]` field of a `#[contract]` record as the value that its text holds.
pub(crate) fn serialize_embedded<'a, T, S>(field: &'a T, serializer: S) -> Result<S::Ok, S::Error>
where
    &'a T: Into<Option<&'a String>>,
    S: Serializer,
{
    match field.into() {
        Some(text) => read::own_json(text).map_err(S::Error::custom)?.root().serialize(serializer),
        None => serializer.serialize_none(),
    }
}
