//! A CRD's schema must be structural: it gives each value a type, outside `allOf`, `anyOf`, `oneOf` and `not`.

use std::collections::BTreeSet;

use super::super::schema::{EMBEDDED, INT_OR_STRING, PRESERVES, Schema};
use super::{defaults, expressions, keywords, lists};
use crate::object::{Cause, Node};
use crate::validate::meter::Meter;
use crate::validate::rules::{Rules, is_among};

/// What a branch of a combinator may not say.
const STRUCTURE: &str = "type|additionalProperties|default|title|description|nullable|x-kubernetes-map-type|\
    x-kubernetes-preserve-unknown-fields|x-kubernetes-embedded-resource|x-kubernetes-int-or-string|\
    x-kubernetes-list-type|x-kubernetes-list-map-keys|x-kubernetes-validations";

/// What the root may say when `status` is a subresource, whose schema is then used on its own.
const BESIDE_STATUS: &str = "description|type|format|title|maximum|exclusiveMaximum|minimum|exclusiveMinimum|\
    maxLength|minLength|pattern|maxItems|minItems|uniqueItems|multipleOf|required|items|properties|externalDocs|\
    example|x-kubernetes-preserve-unknown-fields|x-kubernetes-validations";

/// A schema that describes a value.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub(super) node: Node<'a>,
    pub(super) schema: &'a Schema,
    /// Whether a value here can be matched with a stored one: it is in no list whose items lack keys.
    pub(super) is_correlatable: bool,
    pub(super) part: Part,
    /// The expressions that the stored CRD has, which an update may keep.
    pub(super) stored_rules: &'a BTreeSet<&'a str>,
}

/// The part of an object that a schema is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Body,
    /// `apiVersion`, `kind` or `metadata`.
    Envelope,
    EmbeddedEnvelope,
}

pub(super) fn check(version: Node<'_>, stored_rules: &BTreeSet<&str>, rules: &mut Rules<'_>) {
    let root = version.at("schema.openAPIV3Schema");
    if !root.is_map() {
        return;
    }
    if root.get("type").is_given() && root.get("type").text() != "object" {
        rules.invalid(root.get("type"), "must be object at the root");
    }
    for keyword in [root.get("nullable"), root.get("additionalProperties")] {
        if keyword.is_given() {
            rules.forbidden(keyword, "cannot be used at the root");
        }
    }
    if version.at("subresources.status").is_set()
        && let Some(keyword) = root.members().find(|it| it.is_given() && !is_among(it.key(), BESIDE_STATUS))
    {
        rules.invalid(keyword, "cannot be used at the root when status is a subresource").under(root, "");
    }
    let metadata = root.at("properties.metadata");
    rules.as_key(metadata, |rules| check_root_metadata(metadata, rules));
    let site =
        Site { node: root, schema: &Schema::of_resource(root), is_correlatable: true, part: Part::Body, stored_rules };
    visit(site, &mut Meter::default(), rules);
}

fn check_root_metadata(metadata: Node<'_>, rules: &mut Rules<'_>) {
    let says_more = |keyword: Node<'_>| match keyword.key() {
        "type" | "default" => false,
        "properties" => keyword.members().any(|field| !is_among(field.key(), "name|generateName")),
        _ => keyword.is_given(),
    };
    if metadata.members().any(says_more) {
        rules.forbidden(metadata, "may only restrict name and generateName");
    }
}

fn visit(site: Site<'_>, meter: &mut Meter, rules: &mut Rules<'_>) {
    let Site { node, schema, .. } = site;
    check_site(site, meter, rules);
    for property in node.get("properties").members() {
        let Some(inner) = schema.properties.get(property.key()) else { continue };
        rules.as_key(property, |rules| {
            let mut part = site.part;
            if schema.is_envelope(property.key()) {
                part = if node.get(EMBEDDED).is_given() { Part::EmbeddedEnvelope } else { Part::Envelope };
                let wanted = if property.key() == "metadata" { "object" } else { "string" };
                rules.choice_as(property.get("type"), wanted, Cause::Invalid);
            }
            visit(Site { node: property, schema: inner, part, ..site }, meter, rules);
        });
    }
    if let Some(inner) = schema.additional.as_ref().filter(|_| node.get("additionalProperties").is_map()) {
        visit(Site { node: node.get("additionalProperties"), schema: inner, ..site }, meter, rules);
    }
    if let Some(inner) = &schema.items {
        let is_correlatable = site.is_correlatable && lists::is_keyed(node);
        visit(Site { node: node.get("items"), schema: inner, is_correlatable, ..site }, meter, rules);
    }
}

#[inline(never)] // Its frame would otherwise be part of every level of a deep schema.
fn check_site(site: Site<'_>, meter: &mut Meter, rules: &mut Rules<'_>) {
    let node = site.node;
    let (kind, is_int_or_string) = (node.get("type"), node.get(INT_OR_STRING).is_given());
    keywords::check(node, rules);
    lists::check(node, rules);
    if node.get(EMBEDDED).is_given() {
        rules.choice_as(kind, "object", if kind.is_given() { Cause::Invalid } else { Cause::Required });
        rules.exclude(node, "additionalProperties", Cause::Forbidden, "cannot be used in an embedded resource");
        if node.get("properties").is_empty() && !node.get(PRESERVES).is_given() {
            rules.missing(node.get("properties"), &format!("is required in an embedded resource without {PRESERVES}"));
        }
    } else if !kind.is_given() && !is_int_or_string && !node.get(PRESERVES).is_given() {
        rules.missing(kind, "is required").help(format!("for any value at all, set {PRESERVES}: true"));
    }
    if kind.text() == "array" && !node.get("items").is_set() {
        rules.missing(node.get("items"), "is required for an array");
    }
    for flag in [node.get(PRESERVES), node.get(EMBEDDED)].into_iter().filter(|it| is_int_or_string && it.is_given()) {
        rules.invalid(flag, &format!("cannot be used together with {INT_OR_STRING}"));
    }
    check_branches(node, rules);
    defaults::check(site, meter, rules);
    expressions::check(site, meter, rules);
}

fn check_branches(node: Node<'_>, rules: &mut Rules<'_>) {
    let combinators = ["allOf", "anyOf", "oneOf"].map(|key| node.get(key));
    let lists = combinators.into_iter().filter(|list| !spells_int_or_string(*list));
    for branch in lists.flat_map(Node::items).chain(Some(node.get("not")).filter(|not| not.is_map())) {
        check_branch(branch, rules);
    }
}

fn check_branch(branch: Node<'_>, rules: &mut Rules<'_>) {
    keywords::check(branch, rules);
    for keyword in branch.members().filter(|it| it.is_given() && is_among(it.key(), STRUCTURE)) {
        rules.forbidden(keyword, "cannot be used inside allOf, anyOf, oneOf or not").help("move it outside");
    }
    for property in branch.get("properties").members() {
        rules.as_key(property, |rules| check_branch(property, rules));
    }
    if branch.get("items").is_map() {
        check_branch(branch.get("items"), rules);
    }
    check_branches(branch, rules);
}

/// `anyOf: [{type: integer}, {type: string}]` is the one place where a branch may have a type.
fn spells_int_or_string(list: Node<'_>) -> bool {
    list.key() == "anyOf" && list.items().map(|branch| branch.get("type").text()).eq(["integer", "string"])
}
