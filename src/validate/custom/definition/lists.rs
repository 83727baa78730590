//! `x-kubernetes-list-type` and `x-kubernetes-map-type`.

use std::collections::BTreeSet;

use super::super::schema::{LIST_KEYS, LIST_TYPE};
use crate::object::wording::quoted;
use crate::object::{Cause, Node};
use crate::validate::rules::Rules;

const MAP_TYPE: &str = "x-kubernetes-map-type";

pub(super) fn is_keyed(node: Node<'_>) -> bool {
    node.get(LIST_TYPE).text() == "map"
}

pub(super) fn check(node: Node<'_>, rules: &mut Rules<'_>) {
    let (list_type, items) = (node.get(LIST_TYPE), node.get("items"));
    for (marker, choices, kind) in
        [(node.get(MAP_TYPE), "atomic|granular", "object"), (list_type, "atomic|set|map", "array")]
    {
        rules.choice(marker, choices);
        if marker.is_set() {
            expect(node.get("type"), kind, marker.key(), rules);
        }
    }
    if node.get(LIST_KEYS).is_given() {
        expect(list_type, "map", LIST_KEYS, rules);
    }
    if list_type.is_one_of("set|map") && items.get("nullable").is_given() {
        rules.forbidden(items.get("nullable"), "cannot be true for the items of a set or map list");
    }
    match (list_type.text(), items.get("type").text()) {
        ("set", "object") if items.get(MAP_TYPE).text() != "atomic" => not_atomic(items.get(MAP_TYPE), rules),
        ("set", "array") if !items.get(LIST_TYPE).is_one_of("|atomic") => not_atomic(items.get(LIST_TYPE), rules),
        ("map", _) => check_keys(node.get(LIST_KEYS), items, rules),
        _ => {}
    }
}

fn expect(keyword: Node<'_>, wanted: &str, because: &str, rules: &mut Rules<'_>) {
    if keyword.text() != wanted {
        let cause = if keyword.is_given() { Cause::Invalid } else { Cause::Required };
        rules.refuse(keyword, cause, &format!("must be {wanted}, because of {because}"));
    }
}

fn not_atomic(marker: Node<'_>, rules: &mut Rules<'_>) {
    rules.invalid(marker, "must be atomic for the items of a set");
}

fn check_keys(keys: Node<'_>, items: Node<'_>, rules: &mut Rules<'_>) {
    rules.require(keys);
    if !rules.require(items) {
        return;
    }
    expect(items.get("type"), "object", "the list's type, map", rules);
    let required: BTreeSet<_> = items.get("required").items().map(Node::text).collect();
    let mut unmatched = BTreeSet::new();
    if !keys.items().all(|key| unmatched.insert(key.text())) {
        rules.invalid(keys, "names a field twice");
    }
    for field in items.get("properties").members().filter(|field| unmatched.remove(field.key())) {
        rules.as_key(field, |rules| {
            if field.get("type").is_one_of("array|object") {
                rules.invalid(field.get("type"), "must be a scalar, because the field is a list's key");
            }
            if !required.contains(field.key()) && !field.get("default").is_set() {
                rules.missing(field.get("default"), "is needed for a list's key that is not required");
            }
            if field.get("nullable").is_given() {
                rules.forbidden(field.get("nullable"), "cannot be true for a list's key");
            }
        });
    }
    for key in unmatched {
        rules.invalid(keys, &format!("names {}, which the items do not have", quoted(key)));
    }
}
