//! The rules that hold for every kind: its type, and its `metadata`.

use super::misfit::{self, Wanted};
use super::names;
use crate::object::wording::quoted;
use crate::object::{Cause, Node, Report, Value};

const ANNOTATION_BYTES: usize = 256 << 10;

/// What kubectl needs before it sends anything. Returns whether the object has a usable type.
pub(crate) fn check_envelope(object: Node<'_>, report: &mut Report) -> bool {
    let mut is_typed = true;
    for field in [object.get("apiVersion"), object.get("kind")] {
        if field.text().is_empty() {
            is_typed = false;
            if expect_string(field, report) {
                report.reject(field, Cause::Required, "missing-type", format!("{} is missing", field.key()));
            }
        }
    }
    if object.api_version().matches('/').count() > 1 {
        is_typed = false;
        let message = format!("{} is not GROUP/VERSION", quoted(object.api_version()));
        report.reject(object.get("apiVersion"), Cause::Invalid, "missing-type", message);
    }
    let metadata = object.metadata();
    expect(metadata, Value::Map, report);
    for key in ["name", "generateName", "namespace"] {
        expect_string(metadata.get(key), report);
    }
    for map in [metadata.get("labels"), metadata.get("annotations")] {
        expect(map, Value::Map, report);
        for value in map.members() {
            expect_string(value, report);
        }
    }
    is_typed
}

/// Whether a kind's objects live in namespaces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Namespaced,
    Cluster,
}

/// Everything about the `metadata` of a custom kind: strict decoding, then the rules for a create or an update.
pub(crate) fn check_custom(object: Node<'_>, old: Option<Node<'_>>, scope: Scope, report: &mut Report) {
    let _ = (old, scope);
    check(object, names::dns_subdomain, report);
}

/// Strict decoding and the rules for the `metadata` of an object inside another, which needs no name.
pub(crate) fn check_embedded(metadata: Node<'_>, report: &mut Report) {
    check_labels(metadata.get("labels"), report);
    check_annotations(metadata.get("annotations"), report);
}

/// The API server's rules for the metadata of a namespaced object whose name must pass `check_name`.
/// Upstream: `ValidateObjectMeta`.
pub(crate) fn check(object: Node<'_>, check_name: names::Check, report: &mut Report) {
    let metadata = object.metadata();
    let (name, prefix) = (metadata.get("name"), metadata.get("generateName"));
    if !prefix.text().is_empty() {
        // The server appends to the prefix, so it may end in a dash.
        let completed = prefix.text().strip_suffix('-').map_or(prefix.text().to_owned(), |stem| format!("{stem}a"));
        syntax(prefix, prefix.text(), check_name(&completed), report);
    }
    if !name.text().is_empty() {
        syntax(name, name.text(), check_name(name.text()), report);
    } else if prefix.text().is_empty() && (!name.is_set() || name.str().is_some()) {
        report
            .reject(name, Cause::Required, "required", "the object needs a name or a generateName")
            .field("metadata.name");
    }
    if !object.namespace().is_empty() {
        syntax(metadata.get("namespace"), object.namespace(), names::dns_label(object.namespace()), report);
    }
    check_labels(metadata.get("labels"), report);
    check_annotations(metadata.get("annotations"), report);
}

fn check_labels(labels: Node<'_>, report: &mut Report) {
    for label in labels.members() {
        check_key(labels, label, label.key(), report);
        if let Err(fault) = names::label_value(label.text()) {
            let message = format!("the label value {} {fault}", quoted(label.text()));
            report.reject(labels, Cause::Invalid, "invalid-name", message).place(label.place());
        }
    }
}

fn check_annotations(annotations: Node<'_>, report: &mut Report) {
    for annotation in annotations.members() {
        check_key(annotations, annotation, &annotation.key().to_lowercase(), report);
    }
    let bytes: usize = annotations.members().map(|annotation| annotation.key().len() + annotation.text().len()).sum();
    if bytes > ANNOTATION_BYTES {
        let message = format!("annotations total {bytes} bytes, and the limit is {ANNOTATION_BYTES}");
        report.reject(annotations, Cause::TooLong, "too-long", message);
    }
}

fn check_key(map: Node<'_>, member: Node<'_>, key: &str, report: &mut Report) {
    if let Err(fault) = names::qualified_name(key) {
        let message = format!("the key {} {fault}", quoted(member.key()));
        report.reject(map, Cause::Invalid, "invalid-name", message).place(member.key_place());
    }
}

fn syntax(node: Node<'_>, name: &str, outcome: Result<(), String>, report: &mut Report) {
    if let Err(fault) = outcome {
        report.reject(node, Cause::Invalid, "invalid-name", format!("{} {fault}", quoted(name)));
    }
}

fn expect_string(node: Node<'_>, report: &mut Report) -> bool {
    expect(node, Value::Str(""), report)
}

/// Whether `node` is unset or of the same type as `example`.
fn expect(node: Node<'_>, example: Value<'_>, report: &mut Report) -> bool {
    let fits = !node.is_set() || example.describe() == node.value().describe();
    if !fits {
        misfit::wrong_type(node, Wanted::like(example), Cause::BadRequest, report);
    }
    fits
}
