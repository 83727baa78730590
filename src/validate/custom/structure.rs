//! What Kubernetes adds to a schema besides rules: list types, embedded objects and the scale subresource.

use std::collections::BTreeSet;

use super::correlation::{fingerprint, inner};
use super::schema::Schema;
use crate::object::wording::{a_few, quoted};
use crate::object::{Cause, Node, Report};
use crate::validate::cel::Identity;
use crate::validate::misfit::{self, Wanted, subject};
use crate::validate::{metadata, names};

/// Reports the items of `set` and `map` lists that repeat an earlier one.
pub(super) fn has_unique_items(node: Node<'_>, schema: &Schema, report: &mut Report) -> bool {
    let (mut seen, mut is_unique) = (BTreeSet::new(), true);
    for item in node.items() {
        let identity: Vec<_> = match &schema.identity {
            Identity::Position => break,
            Identity::Value => vec![fingerprint(item)],
            Identity::Keys(keys) if item.is_map() => keys.iter().map(|key| fingerprint(item.get(key))).collect(),
            Identity::Keys(_) => continue,
        };
        if !seen.insert(identity) {
            is_unique = false;
            let repeated = match &schema.identity {
                Identity::Keys(keys) => a_few(&keys.iter().map(|key| quoted(key)).collect::<Vec<_>>()),
                _ => "value".to_owned(),
            };
            let message = format!("{} has the same {repeated} as an earlier one", subject(item));
            report.reject(item, Cause::Duplicate, "duplicate", message);
        }
    }
    for child in node.children() {
        if let Some(schema) = inner(node, child, Some(schema)).filter(|schema| schema.has_unique_lists) {
            is_unique &= has_unique_items(child, schema, report);
        }
    }
    is_unique
}

/// Checks the type and metadata of each `x-kubernetes-embedded-resource` below `node`.
pub(super) fn check_embedded(node: Node<'_>, schema: &Schema, report: &mut Report) {
    for child in node.children() {
        let Some(schema) = inner(node, child, Some(schema)).filter(|schema| schema.has_resources) else { continue };
        if schema.is_resource && child.is_map() {
            let is_version = |text: &str| names::require(text.matches('/').count() < 2, "is not GROUP/VERSION");
            check_type_field(child.get("apiVersion"), is_version, report);
            check_type_field(child.get("kind"), |kind| names::letter_label(&kind.to_lowercase()), report);
            metadata::check_embedded(child.metadata(), report);
        }
        check_embedded(child, schema, report);
    }
}

fn check_type_field(field: Node<'_>, check: names::Check, report: &mut Report) {
    if field.exists() && !field.is_str() {
        misfit::wrong_type(field, Wanted::Text, Cause::Invalid, report);
    } else if field.text().is_empty() {
        let cause = if field.exists() { Cause::Invalid } else { Cause::Required };
        report.reject(field, cause, "missing-type", format!("an embedded object needs its {}", field.key()));
    } else if let Err(fault) = check(field.text()) {
        report.reject(field, Cause::Invalid, "invalid-name", format!("{} {fault}", quoted(field.text())));
    }
}

/// The fields that `kubectl scale` reads must suit it, whatever the schema allows.
pub(super) fn check_scale(object: Node<'_>, scale: Node<'_>, report: &mut Report) {
    for path in scale.members() {
        let field = object.at(path.text().trim_start_matches('.'));
        let (fits, wanted) = match path.key() {
            "labelSelectorPath" => (field.is_str(), "a string"),
            _ => (field.int().is_some_and(|it| (0..=i32::MAX.into()).contains(&it)), "from 0 to 2147483647"),
        };
        if field.exists() && !fits {
            let message = format!("{} is used for scaling, so it must be {wanted}", subject(field));
            report.reject(field, Cause::Invalid, "out-of-range", message).field(path.text());
        }
    }
}
