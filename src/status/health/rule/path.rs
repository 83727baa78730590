//! Paths to the fields that a rule reads.

use std::fmt;

use crate::object::{InputError, Node, RulePart, Value};
use crate::status::health::Subject;

#[derive(Debug, Clone, Copy)]
enum Root {
    Metadata,
    Spec,
    Status,
}

/// Keys from the top of an object. `*` is every item or member, and a number is one item: from the end if negative.
#[derive(Debug)]
pub(super) struct Path {
    root: Root,
    keys: Vec<String>,
}

/// A value that a path leads to, which may be absent.
#[derive(Debug, Clone, Copy)]
pub(super) struct Field<'a> {
    pub(super) node: Node<'a>,
    pub(super) holder: Node<'a>,
}

impl Path {
    pub(super) fn status() -> Self {
        Self { root: Root::Status, keys: Vec::new() }
    }

    /// Reads keys joined by dots, or a list of keys for when one of them holds a dot.
    pub(super) fn read(part: RulePart<'_>) -> Result<Self, InputError> {
        let keys = if part.node.is_list() {
            part.one_or_more(RulePart::str)?
        } else {
            let text = part.str()?;
            if text.contains(['[', ']']) {
                return Err(part.error("a path has no brackets: write status.items.*.phase, or a list of keys"));
            }
            text.split('.').collect()
        };
        let root = match keys.first().copied() {
            _ if keys.contains(&"") => return Err(part.error("this path has an empty key")),
            Some("metadata") => Root::Metadata,
            Some("spec") => Root::Spec,
            Some("status") => Root::Status,
            _ => return Err(part.error("a path starts with metadata, spec or status")),
        };
        Ok(Self { root, keys: keys.into_iter().skip(1).map(str::to_owned).collect() })
    }

    pub(super) fn last_key(&self) -> &str {
        self.keys.last().map_or("status", String::as_str)
    }

    pub(super) fn fields<'a>(&'a self, subject: Subject<'a>) -> Vec<Field<'a>> {
        let top = match self.root {
            Root::Metadata => subject.object.metadata(),
            Root::Spec => subject.spec(),
            Root::Status => subject.status,
        };
        let mut fields = vec![Field { node: top, holder: top }];
        for key in &self.keys {
            let mut next = Vec::new();
            for Field { node: holder, .. } in fields {
                if key == "*" {
                    next.extend(holder.children().map(|node| Field { node, holder }));
                } else {
                    next.push(Field { node: item(holder, key).unwrap_or(holder.get(key)), holder });
                }
            }
            fields = next;
        }
        fields
    }

    /// The value of one of this path's fields. The generation is the subject's, which need not be the object's.
    pub(super) fn value<'a>(&self, field: Field<'a>, subject: Subject<'_>) -> Value<'a> {
        match (self.root, self.keys.as_slice()) {
            (Root::Metadata, [key]) if key == "generation" => subject.generation.map_or(Value::Absent, Value::Int),
            _ => field.node.value(),
        }
    }
}

fn item<'a>(list: Node<'a>, index: &str) -> Option<Node<'a>> {
    let index: isize = index.parse().ok()?;
    list.items().nth(if index < 0 { list.len().checked_add_signed(index)? } else { index.unsigned_abs() })
}

impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self.root {
            Root::Metadata => "metadata",
            Root::Spec => "spec",
            Root::Status => "status",
        })?;
        self.keys.iter().try_for_each(|key| write!(formatter, ".{}", key.escape_debug()))
    }
}
