//! CEL's values, and how they compare.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::Arc;

use chrono::{DateTime, FixedOffset};

use super::library::Version;
use super::list::{Identity, List};
use crate::object::Quantity;
use crate::object::wording::quoted;
use crate::validate::meter::{Halt, Meter};
use crate::validate::request_uri::Uri;

pub(super) type Outcome = Result<Value, Halt>;

/// Cheap to clone.
#[derive(Debug, Clone)]
pub(crate) enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    Str(Arc<str>),
    Bytes(Arc<[u8]>),
    List(Arc<List>),
    Map(Arc<BTreeMap<Key, Value>>),
    /// A map with declared fields.
    Object(Arc<BTreeMap<String, Value>>),
    Optional(Option<Arc<Value>>),
    Timestamp(DateTime<FixedOffset>),
    /// In nanoseconds.
    Duration(i64),
    Type(&'static str),
    /// With whether the server holds it as an integer, which depends on how it was written.
    Quantity(Arc<Quantity>, bool),
    Url(Arc<Uri>),
    Ip(IpAddr),
    Cidr(IpAddr, u8),
    Semver(Arc<Version>),
    Format(&'static str),
    /// Data that does not fit its schema. It is an error only for a rule that reads it.
    Misfit,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    Bool(bool),
    Int(i64),
    Uint(u64),
    Str(Arc<str>),
}

impl Key {
    pub(super) fn to_value(&self) -> Value {
        match self {
            Self::Bool(key) => Value::Bool(*key),
            Self::Int(key) => Value::Int(*key),
            Self::Uint(key) => Value::Uint(*key),
            Self::Str(key) => Value::Str(key.clone()),
        }
    }

    pub(super) fn missing(&self) -> Halt {
        let name = match self {
            Self::Bool(key) => key.to_string(),
            Self::Int(key) => key.to_string(),
            Self::Uint(key) => key.to_string(),
            Self::Str(key) => quoted(key),
        };
        Halt::Error(format!("no such key: {name}"))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Str(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Str(text.into())
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::list(items.into_iter().collect(), Identity::Position)
    }
}

impl Value {
    pub(crate) fn list(items: Vec<Self>, identity: Identity) -> Self {
        Self::List(Arc::new(List { items, identity }))
    }

    pub(crate) fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Arc::new))
    }

    /// A copy for a rule to use.
    pub(super) fn read(&self) -> Outcome {
        match self {
            Self::Misfit => Err(Halt::error("a value does not have the type that its schema declares")),
            _ => Ok(self.clone()),
        }
    }

    pub(super) fn to_bool(&self) -> Result<bool, Halt> {
        match self {
            Self::Bool(value) => Ok(*value),
            _ => Err(Halt::Error(format!("expected bool, found {}", self.type_name()))),
        }
    }

    pub(super) fn to_key(&self) -> Option<Key> {
        match self {
            Self::Bool(key) => Some(Key::Bool(*key)),
            Self::Int(key) => Some(Key::Int(*key)),
            Self::Uint(key) => Some(Key::Uint(*key)),
            Self::Str(key) => Some(Key::Str(key.clone())),
            _ => None,
        }
    }

    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::Str(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::List(_) => "list",
            Self::Map(_) | Self::Object(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Timestamp(_) => "google.protobuf.Timestamp",
            Self::Duration(_) => "google.protobuf.Duration",
            Self::Type(_) => "type",
            Self::Quantity(..) => "Quantity",
            Self::Url(_) => "URL",
            Self::Ip(_) => "net.IP",
            Self::Cidr(..) => "net.CIDR",
            Self::Semver(_) => "Semver",
            Self::Format(_) => "Format",
            Self::Misfit => "error",
        }
    }

    /// What `size` gives, and what costs are reckoned from. It is 1 for what has no size.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Str(text) => text.chars().count(),
            Self::Bytes(bytes) => bytes.len(),
            Self::List(list) => list.items.len(),
            Self::Map(map) => map.len(),
            Self::Object(fields) => fields.len(),
            Self::Optional(Some(value)) => value.size(),
            _ => 1,
        }
    }

    /// The bytes of text that this value holds directly.
    pub(super) fn text_bytes(&self) -> usize {
        match self {
            Self::Str(text) => text.len(),
            Self::Bytes(bytes) => bytes.len(),
            Self::Url(url) => url.host.len() + url.path.len() + url.query.len(),
            Self::Semver(version) => version.text_bytes(),
            Self::Optional(Some(value)) => value.text_bytes(),
            _ => 0,
        }
    }

    /// The order of two values of one type, or of two numbers.
    pub(super) fn compare(&self, other: &Self) -> Option<Ordering> {
        let whole = |value: &Self| match *value {
            Self::Int(value) => Some(i128::from(value)),
            Self::Uint(value) => Some(i128::from(value)),
            _ => None,
        };
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => Some(a.cmp(b)),
            (Self::Str(a), Self::Str(b)) => Some(a.cmp(b)),
            (Self::Bytes(a), Self::Bytes(b)) => Some(a.cmp(b)),
            (Self::Timestamp(a), Self::Timestamp(b)) => Some(a.cmp(b)),
            (Self::Duration(a), Self::Duration(b)) => Some(a.cmp(b)),
            (Self::Quantity(a, _), Self::Quantity(b, _)) => Some(a.cmp(b)),
            (Self::Semver(a), Self::Semver(b)) => Some(a.cmp(b)),
            // The sum of an empty list of durations.
            (Self::Int(0), Self::Duration(b)) => Some(0.cmp(b)),
            (Self::Duration(a), Self::Int(0)) => Some(a.cmp(&0)),
            (Self::Double(a), Self::Double(b)) => a.partial_cmp(b),
            (Self::Double(a), b) => a.partial_cmp(&(whole(b)? as f64)),
            (a, Self::Double(b)) => (whole(a)? as f64).partial_cmp(b),
            (a, b) => Some(whole(a)?.cmp(&whole(b)?)),
        }
    }

    pub(super) fn equals(&self, other: &Self, meter: &mut Meter) -> Result<bool, Halt> {
        meter.values(1 + self.text_bytes().min(other.text_bytes()) / 64)?;
        Ok(match (self, other) {
            (Self::Misfit, _) | (_, Self::Misfit) => return Self::Misfit.read().map(|_| false),
            (Self::Null, Self::Null) | (Self::Optional(None), Self::Optional(None)) => true,
            (Self::Optional(Some(a)), Self::Optional(Some(b))) => a.equals(b, meter)?,
            (Self::List(a), Self::List(b)) => a.items.len() == b.items.len() && a.equals(b, meter)?,
            (Self::Map(a), Self::Map(b)) => same_entries(a, b, meter)?,
            (Self::Object(a), Self::Object(b)) => same_entries(a, b, meter)?,
            (Self::Type(a), Self::Type(b)) | (Self::Format(a), Self::Format(b)) => a == b,
            (Self::Url(a), Self::Url(b)) => a == b,
            (Self::Ip(a), Self::Ip(b)) => a == b,
            (Self::Cidr(a, a_bits), Self::Cidr(b, b_bits)) => (a, a_bits) == (b, b_bits),
            _ => self.compare(other) == Some(Ordering::Equal),
        })
    }
}

fn same_entries<K: Ord>(a: &BTreeMap<K, Value>, b: &BTreeMap<K, Value>, meter: &mut Meter) -> Result<bool, Halt> {
    if a.len() != b.len() {
        return Ok(false);
    }
    for ((a_key, a), (b_key, b)) in a.iter().zip(b) {
        if a_key != b_key || !a.equals(b, meter)? {
            return Ok(false);
        }
    }
    Ok(true)
}
