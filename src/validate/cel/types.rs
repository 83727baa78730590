//! CEL's static types.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Type {
    /// Known only when the rule runs.
    Dyn,
    /// Such as `int`, or `list` with the type of its items.
    Named(&'static str, Arc<[Type]>),
    Object(Arc<BTreeMap<String, Type>>),
}

impl Type {
    pub(crate) fn simple(name: &'static str) -> Self {
        Self::of(name, [])
    }

    pub(crate) fn of<const N: usize>(name: &'static str, parameters: [Self; N]) -> Self {
        Self::Named(name, parameters.into())
    }

    /// Whether a value of this type can be of the simple type `name`.
    pub(crate) fn may_be(&self, name: &str) -> bool {
        self.parts().0 == name || *self == Self::Dyn
    }

    pub(super) fn parts(&self) -> (&'static str, &[Self]) {
        match self {
            Self::Dyn => ("dyn", &[]),
            Self::Named(name, parameters) => (name, parameters),
            Self::Object(_) => ("object", &[]),
        }
    }

    /// The type that holds the values of both, unless they certainly differ.
    pub(super) fn join(&self, other: &Self) -> Option<Self> {
        let is_nullable = |name| !["bool", "bytes", "double", "int", "list", "map", "string", "uint"].contains(&name);
        match (self.parts(), other.parts()) {
            (("dyn", _), _) | (_, ("dyn", _)) => Some(Self::Dyn),
            (("object", _), ("object", _)) => Some(if self == other { self.clone() } else { Self::Dyn }),
            (("null_type", _), (name, _)) | ((name, _), ("null_type", _)) => is_nullable(name).then_some(Self::Dyn),
            ((name, ours), (other_name, theirs)) if name == other_name => {
                Some(Self::Named(name, ours.iter().zip(theirs).map(|(a, b)| a.join(b)).collect::<Option<_>>()?))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parts() {
            (name, []) => formatter.write_str(name),
            (name, parameters) => {
                let names: Vec<_> = parameters.iter().map(|parameter| parameter.parts().0).collect();
                write!(formatter, "{name}({})", names.join(", "))
            }
        }
    }
}
