//! Paths as a CRD writes them (`.spec.labels['a.b']`), and as the server reports them.

use super::schema::Schema;
use crate::object::Node;

/// Where a path leads.
pub(super) struct Target<'a> {
    /// As the server writes it: `spec.labels[a.b]`.
    pub(super) path: String,
    /// The last value on the way that exists.
    pub(super) node: Node<'a>,
    pub(super) schema: &'a Schema,
}

impl Target<'_> {
    /// Goes on along `steps`, unless they are malformed or the schema lacks one of them.
    pub(super) fn follow(mut self, mut steps: &str) -> Option<Self> {
        while !steps.is_empty() {
            let name;
            (name, steps) = match steps.strip_prefix('.') {
                Some(rest) => rest.split_at(rest.find(['.', '[', ']']).unwrap_or(rest.len())),
                None => steps.strip_prefix("['")?.split_once("']")?,
            };
            let name = name.replace("\\'", "'").replace("\\\\", "\\");
            self.path = member_path(&self.path, &name, self.schema);
            self.schema = self.schema.member(&name)?;
            self.node = self.node.members().find(|member| member.key() == name).unwrap_or(self.node);
        }
        Some(self)
    }
}

pub(super) fn member_path(map: &str, key: &str, schema: &Schema) -> String {
    if schema.properties.contains_key(key) { joined(map, key) } else { format!("{map}[{key}]") }
}

pub(super) fn joined(start: &str, rest: &str) -> String {
    [start, if start.is_empty() || rest.is_empty() { "" } else { "." }, rest].concat()
}
