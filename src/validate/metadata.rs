//! The rules that hold for every kind: its type, and its `metadata`.

use super::misfit::{self, Wanted};
use super::rules::Rules;
use super::{builtin, labels, names};
use crate::object::wording::quoted;
use crate::object::{Cause, Node, Report, Value};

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
    let misfits = builtin::fit_metadata(object.metadata(), report);
    check_object(object, old, scope, names::dns_subdomain, &mut Rules::new(report, misfits));
}

/// Strict decoding and the rules for the `metadata` of an object inside another, which needs no name.
pub(crate) fn check_embedded(metadata: Node<'_>, report: &mut Report) {
    let misfits = builtin::fit_metadata(metadata, report);
    let rules = &mut Rules::new(report, misfits);
    rules.optional(metadata.get("name"), names::path_segment);
    rules.optional(metadata.get("namespace"), names::dns_label);
    check_attachments(metadata, rules);
}

/// Upstream: `ValidateObjectMeta` and `ValidateObjectMetaUpdate`.
pub(super) fn check_object(
    object: Node<'_>,
    old: Option<Node<'_>>,
    scope: Scope,
    check_name: names::Check,
    rules: &mut Rules<'_>,
) {
    let metadata = object.metadata();
    check_names(metadata, check_name, rules);
    if scope == Scope::Namespaced {
        rules.optional(metadata.get("namespace"), names::dns_label);
    }
    check_attachments(metadata, rules);
    if let Some(old) = old {
        check_update(metadata, old.metadata(), rules);
    }
}

fn check_names(metadata: Node<'_>, check_name: names::Check, rules: &mut Rules<'_>) {
    let (name, prefix) = (metadata.get("name"), metadata.get("generateName"));
    rules.optional(name, check_name);
    if prefix.is_given() {
        // The server appends to the prefix, so it may end in a dash.
        let stem = prefix.text().strip_suffix('-').filter(|stem| !stem.is_empty());
        let outcome = check_name(&stem.map_or(prefix.text().to_owned(), |stem| format!("{stem}a")));
        rules.outcome(prefix, prefix.text(), outcome);
        let kept: String = prefix.text().chars().take(58).collect();
        if !name.is_given()
            && let Err(fault) = check_name(&format!("{kept}xxxxx"))
        {
            rules
                .reject(prefix, Cause::Invalid, "invalid-name", format!("the generated name {fault}"))
                .field("metadata.name");
        }
    } else if !name.is_set() || name.str() == Some("") {
        rules
            .reject(name, Cause::Required, "required", "the object needs a name or a generateName")
            .field("metadata.name");
    }
}

/// Labels, annotations, owners and finalizers.
fn check_attachments(metadata: Node<'_>, rules: &mut Rules<'_>) {
    labels::check_labels(metadata.get("labels"), rules);
    labels::check_annotations(metadata.get("annotations"), rules);
    check_owners(metadata.get("ownerReferences"), rules);
    let finalizers = metadata.get("finalizers");
    for finalizer in finalizers.items() {
        rules.as_field(finalizer, finalizers, "", |rules| rules.syntax(finalizer, names::qualified_name));
    }
    if finalizers.has_item("orphan") && finalizers.has_item("foregroundDeletion") {
        rules.invalid(finalizers, "cannot have both orphan and foregroundDeletion");
    }
}

fn check_owners(owners: Node<'_>, rules: &mut Rules<'_>) {
    for owner in owners.items() {
        rules.as_field(owner, owners, "", |rules| {
            if owner.version().is_empty() || owner.api_version().matches('/').count() > 1 {
                rules.invalid(owner.get("apiVersion"), "must be VERSION or GROUP/VERSION");
            }
            for field in ["kind", "name", "uid"].map(|key| owner.get(key)).into_iter().filter(|it| !it.is_given()) {
                rules.invalid(field, "is required in an owner reference");
            }
            if owner.api_version() == "v1" && owner.kind() == "Event" {
                rules.invalid(owner, "is an Event, which cannot own anything");
            }
        });
    }
    let mut controllers = owners.items().filter(|owner| owner.get("controller").is_given());
    let first = controllers.next().map(|owner| owner.get("uid").text());
    // The server drops a repeated reference before it counts.
    if controllers.any(|owner| Some(owner.get("uid").text()) != first) {
        rules.invalid(owners, "can have only one controller");
    }
}

fn check_update(metadata: Node<'_>, old: Node<'_>, rules: &mut Rules<'_>) {
    // What a manifest leaves out, the server fills in from the stored object.
    if metadata.get("uid").is_given() && old.get("uid").is_given() {
        rules.immutable(metadata.get("uid"), old.get("uid"));
    }
    let deleted = metadata.get("deletionTimestamp");
    if old.get("deletionTimestamp").is_given() {
        let known: std::collections::BTreeSet<_> = old.get("finalizers").items().map(Node::text).collect();
        if metadata.get("finalizers").items().any(|finalizer| !known.contains(finalizer.text())) {
            rules.forbidden(metadata.get("finalizers"), "cannot gain an entry while the object is being deleted");
        }
    } else if deleted.is_given() {
        rules.invalid(deleted, "is set only by deleting the object");
    }
}

/// Most built-in kinds take a finalizer without a prefix only if Kubernetes defines it.
pub(super) fn check_standard_finalizer(finalizer: Node<'_>, rules: &mut Rules<'_>) {
    if !finalizer.text().contains('/') && !finalizer.is_one_of("kubernetes|orphan|foregroundDeletion") {
        rules.invalid(finalizer, "needs a prefix, as in example.com/cleanup");
    }
}

/// The rules for the metadata of a namespaced object that is decoded elsewhere.
pub(crate) fn check(object: Node<'_>, check_name: names::Check, report: &mut Report) {
    check_object(object, None, Scope::Namespaced, check_name, &mut Rules::new(report, Vec::new()));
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
