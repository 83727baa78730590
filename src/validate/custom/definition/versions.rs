//! A CRD's versions, and what each has besides its schema.

use super::super::correlation::is_same;
use super::super::field_path::Target;
use super::super::schema::Schema;
use super::structural;
use crate::object::{Cause, Node};
use crate::validate::misfit::Wanted;
use crate::validate::names;
use crate::validate::rules::{Rules, Seen};

const SELECTABLE_FIELDS: usize = 8;

pub(super) fn check(spec: Node<'_>, old: Option<Node<'_>>, rules: &mut Rules<'_>) {
    let versions = spec.get("versions");
    let first = versions.item(0);
    let mut seen = Seen::default();
    if !versions.items().all(|version| seen.insert(version.get("name").text())) {
        rules.invalid(versions, "must have different names");
    }
    if versions.items().filter(|version| version.get("storage").is_given()).count() != 1 {
        rules.invalid(versions, "must have exactly one with storage: true");
        if old.is_none() {
            rules.invalid(versions, "must say in which version to store objects").field("status.storedVersions");
        }
    }
    rules.as_field(first.get("name"), spec, ".version", |rules| rules.optional(first.get("name"), names::letter_label));
    for version in versions.items() {
        rules.syntax(version.get("name"), names::letter_label);
        check_deprecation(version, rules);
        if !version.at("schema.openAPIV3Schema").is_set() {
            rules
                .missing(version.at("schema.openAPIV3Schema"), "is required")
                .under(version, ".schema.openAPIV3Schema");
        }
    }
    // The server moves a part that every version shares to the top, and reports its faults there.
    let mut each = |key, shared: &str, check: &dyn Fn(Node<'_>, &mut Rules<'_>)| {
        if versions.items().all(|version| is_same(version.get(key), first.get(key), None)) {
            rules.as_field(first.get(key), spec, shared, |rules| check(first, rules));
        } else {
            versions.items().for_each(|version| check(version, rules));
        }
    };
    let stored_rules = old.map(super::expressions::texts).unwrap_or_default();
    each("schema", ".validation", &|version, rules| structural::check(version, &stored_rules, rules));
    each("subresources", ".subresources", &|version, rules| check_scale(version.at("subresources.scale"), rules));
    each("additionalPrinterColumns", ".additionalPrinterColumns", &check_columns);
    each("selectableFields", ".selectableFields", &check_selectable_fields);
}

fn check_deprecation(version: Node<'_>, rules: &mut Rules<'_>) {
    let warning = version.get("deprecationWarning");
    if warning.is_set() && !version.get("deprecated").is_given() {
        rules.invalid(warning, "needs deprecated: true");
    } else if warning.text().len() > 256 || warning.text().contains(char::is_control) {
        rules.invalid(warning, "must be one line of at most 256 bytes");
    }
}

fn check_scale(scale: Node<'_>, rules: &mut Rules<'_>) {
    rules.require_all(scale, "specReplicasPath|statusReplicasPath");
    for (key, starts) in [
        ("specReplicasPath", &[".spec."][..]),
        ("statusReplicasPath", &[".status."]),
        ("labelSelectorPath", &[".spec.", ".status."]),
    ] {
        let path = scale.get(key);
        if path.is_given() && !starts.iter().any(|start| path.text().starts_with(start)) {
            rules.invalid(path, &format!("must start with {}", starts.join(" or ")));
        }
    }
}

fn check_columns(version: Node<'_>, rules: &mut Rules<'_>) {
    for column in version.get("additionalPrinterColumns").items() {
        let (kind, format, path) = (column.get("type"), column.get("format"), column.get("jsonPath"));
        rules.require(column.get("name"));
        let cause = if kind.is_given() { Cause::Invalid } else { Cause::Required };
        rules.choice_as(kind, "boolean|date|integer|number|string", cause);
        rules.choice_as(format, "|byte|date|date-time|double|float|int32|int64|password", Cause::Invalid);
        rules.as_field(path, column, ".JSONPath", |rules| {
            rules.required(path, |path| names::require(path.starts_with('.'), "must start with a dot"));
        });
    }
}

fn check_selectable_fields(version: Node<'_>, rules: &mut Rules<'_>) {
    let fields = version.get("selectableFields");
    if fields.is_empty() {
        return;
    }
    let schema = Schema::of_resource(version.at("schema.openAPIV3Schema"));
    rules.at_most(fields, SELECTABLE_FIELDS);
    rules.unique(fields.items().map(|field| field.get("jsonPath")));
    for path in fields.items().map(|field| field.get("jsonPath")) {
        let target = Target { path: String::new(), node: Node::absent(), schema: &schema }.follow(path.text());
        let wanted = target.filter(|_| !path.text().contains('[')).and_then(|target| target.schema.wanted);
        let is_scalar = matches!(wanted, Some(Wanted::Text | Wanted::Flag | Wanted::Integer));
        if rules.require(path) && (!is_scalar || path.text().starts_with(".metadata.")) {
            rules.invalid(path, "must lead to a string, boolean or integer of the schema, outside metadata");
        }
    }
}
