//! An Experiment as Katib's own code sees it.

use super::{decode, defaults};
use crate::object::{Node, Report, Tree};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Version {
    V1alpha3,
    V1beta1,
}

impl Version {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::V1alpha3 => "v1alpha3",
            Self::V1beta1 => "v1beta1",
        }
    }
}

/// A decoded and defaulted Experiment. Written values keep their positions, and defaults take their parent's.
///
/// Unknown keys and zero values are gone, so a field is empty exactly when it is not set. A value of the wrong type
/// stays, already reported: rules pass over it with [`string`], [`int32`] and [`is_struct`].
#[derive(Debug)]
pub(super) struct Experiment {
    tree: Tree,
    pub(super) version: Version,
    /// Whether every value has the type that Katib expects.
    pub(super) is_well_typed: bool,
}

impl Experiment {
    /// Reports what does not decode. There is no Experiment if the version is not one that we know.
    pub(super) fn read(object: Node<'_>, report: &mut Report) -> Option<Self> {
        let version = [Version::V1beta1, Version::V1alpha3].into_iter().find(|it| it.name() == object.version())?;
        let mut tree = Tree::copy_of(object);
        let is_well_typed = decode::decode(&mut tree, version, report);
        defaults::apply(&mut tree, version);
        Some(Self { tree, version, is_well_typed })
    }

    pub(super) fn root(&self) -> Node<'_> {
        self.tree.root()
    }

    pub(super) fn spec(&self) -> Node<'_> {
        self.root().get("spec")
    }

    /// The name that the webhook sees. The API server has by then added five characters to a `generateName`.
    pub(super) fn name(&self) -> String {
        match (self.root().name(), self.root().metadata().get("generateName").text()) {
            ("", prefix) if !prefix.is_empty() => format!("{prefix}xxxxx"),
            (name, _) => name.to_owned(),
        }
    }
}

/// A string field, which is empty when unset; none if it has the wrong type.
pub(super) fn string(field: Node<'_>) -> Option<&str> {
    if field.is_set() { field.str() } else { Some("") }
}

/// A count; none if it is unset or has the wrong type.
pub(super) fn int32(field: Node<'_>) -> Option<i32> {
    field.int()?.try_into().ok()
}

/// Whether the fields of a struct can be read: it is a map, or unset.
pub(super) fn is_struct(field: Node<'_>) -> bool {
    field.is_map() || !field.is_set()
}
