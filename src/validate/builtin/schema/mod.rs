//! The Go types of built-in kinds, as static tables.

#[rustfmt::skip]
mod generated;

use super::Release;
use crate::object::Value;
use crate::validate::metadata::Scope;

pub(super) static KINDS: &[Kind] = generated::KINDS;
pub(super) static OBJECT_META: &Struct = &generated::META_V1_OBJECTMETA;
pub(super) static JOB: &Struct = &generated::BATCH_V1_JOB;
static NO_FIELDS: Struct = Struct { name: "", fields: &[] };

/// A kind in one API version.
pub(super) struct Kind {
    pub(super) name: &'static str,
    pub(super) api_version: &'static str,
    pub(super) scope: Scope,
    pub(super) root: &'static Struct,
    pub(super) releases: Releases,
}

pub(super) struct Struct {
    /// Go's name, without its package.
    pub(super) name: &'static str,

    pub(super) fields: &'static [Field],
}

pub(super) struct Field {
    pub(super) key: &'static str,
    pub(super) shape: Shape,
    /// What the field holds if it is not written: a default, or the zero value of what is not a pointer.
    pub(super) unwritten: Option<&'static Value<'static>>,
    pub(super) releases: Releases,
}

#[derive(Clone, Copy)]
pub(super) enum Shape {
    Text,
    Flag,
    Int32,
    Int64,
    Number,
    /// Base64.
    Bytes,
    Quantity,
    IntOrString,
    Time,
    MicroTime,
    Any,
    Object(&'static Struct),
    /// A struct, a list of them or something else, where unknown fields pass.
    Lenient(&'static Struct),
    List(&'static Shape),
    Map(&'static Shape),
}

#[derive(Clone, Copy)]
pub(super) struct Releases {
    pub(super) first: Release,
    pub(super) last: Release,
}

impl Releases {
    const fn new(first: u8, last: u8) -> Self {
        Self { first: Release(first), last: Release(last) }
    }

    pub(super) fn contains(self, release: Release) -> bool {
        self.first <= release && release <= self.last
    }
}

impl Struct {
    /// The field that has this key in any release.
    pub(super) fn field(&self, key: &str) -> Option<&'static Field> {
        // Most keys differ in length, so a scan beats a binary search's string comparisons.
        self.fields.iter().find(|field| field.key == key)
    }
}

impl Field {
    const fn or(self, value: &'static Value<'static>) -> Self {
        Self { unwritten: Some(value), ..self }
    }

    const fn only(self, first: u8, last: u8) -> Self {
        Self { releases: Releases::new(first, last), ..self }
    }
}

const fn field(key: &'static str, shape: Shape) -> Field {
    Field { key, shape, unwritten: None, releases: Releases::new(0, u8::MAX) }
}

const fn kind(
    name: &'static str,
    api_version: &'static str,
    scope: Scope,
    root: &'static Struct,
    first: u8,
    last: u8,
) -> Kind {
    Kind { name, api_version, scope, root, releases: Releases::new(first, last) }
}
