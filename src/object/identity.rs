//! What every Kubernetes object has: its type and its metadata.

use std::fmt;

use kubeverdict_macros::contract;

use super::Node;

/// Names one object.
#[contract]
#[derive(Eq, PartialOrd, Ord, serde::Deserialize)]
pub struct ObjectId {
    /// The group and version, such as `apps/v1`.
    pub api_version: String,
    /// The kind, such as `Deployment`.
    pub kind: String,
    /// The namespace, if the object names one.
    pub namespace: Option<String>,
    /// The name.
    pub name: String,
}

impl fmt::Display for ObjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.namespace {
            Some(namespace) => write!(formatter, "{} {namespace}/{}", self.kind, self.name),
            None => write!(formatter, "{} {}", self.kind, self.name),
        }
    }
}

/// Accessors for a node that is a whole object. What is missing reads as empty.
impl<'a> Node<'a> {
    pub(crate) fn api_version(self) -> &'a str {
        self.get("apiVersion").text()
    }

    /// The API group; empty for the core group.
    pub(crate) fn group(self) -> &'a str {
        self.api_version().split_once('/').map_or("", |(group, _)| group)
    }

    pub(crate) fn version(self) -> &'a str {
        self.api_version().rsplit('/').next().unwrap_or_default()
    }

    pub(crate) fn kind(self) -> &'a str {
        self.get("kind").text()
    }

    /// Whether the object is of this group and kind, in any version.
    pub(crate) fn is(self, group: &str, kind: &str) -> bool {
        self.kind() == kind && self.group() == group
    }

    pub(crate) fn metadata(self) -> Self {
        self.get("metadata")
    }

    pub(crate) fn name(self) -> &'a str {
        self.metadata().get("name").text()
    }

    pub(crate) fn namespace(self) -> &'a str {
        self.metadata().get("namespace").text()
    }

    pub(crate) fn generation(self) -> Option<i64> {
        self.metadata().get("generation").int()
    }

    pub(crate) fn label(self, key: &'a str) -> Self {
        self.metadata().get("labels").get(key)
    }

    pub(crate) fn annotation(self, key: &'a str) -> Self {
        self.metadata().get("annotations").get(key)
    }

    pub(crate) fn is_being_deleted(self) -> bool {
        !self.metadata().get("deletionTimestamp").text().is_empty()
    }

    /// The first entry of `status.conditions` that has this type.
    pub(crate) fn condition(self, condition_type: &str) -> Option<Self> {
        self.get("status").get("conditions").items().find(|condition| condition.get("type").text() == condition_type)
    }

    pub(crate) fn object_id(self) -> ObjectId {
        ObjectId {
            api_version: self.api_version().to_owned(),
            kind: self.kind().to_owned(),
            namespace: Some(self.namespace()).filter(|namespace| !namespace.is_empty()).map(str::to_owned),
            name: self.name().to_owned(),
        }
    }
}
