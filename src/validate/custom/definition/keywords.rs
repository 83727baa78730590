//! The parts of JSON Schema that a CRD may not use, or only in some ways.

use super::super::schema::PRESERVES;
use crate::object::Node;
use crate::validate::re2;
use crate::validate::rules::Rules;

pub(super) fn check(node: Node<'_>, rules: &mut Rules<'_>) {
    let is_used = |keyword: Node<'_>| if keyword.is_map() { !keyword.is_empty() } else { keyword.is_given() };
    for keyword in node.members() {
        match keyword.key() {
            "id" | "$ref" | "definitions" | "patternProperties" if is_used(keyword) => unsupported(keyword, rules),
            "dependencies" | "additionalItems" if keyword.is_set() => unsupported(keyword, rules),
            "$schema" if keyword.is_given() => {
                let mut lineage = std::iter::successors(Some(node), |it| Some(it.parent()).filter(|it| it.exists()));
                let root = lineage.find(|it| it.key() == "openAPIV3Schema").unwrap_or(node);
                rules.invalid(keyword, "is not supported in a CRD").under(root, "");
            }
            "uniqueItems" if keyword.is_given() => {
                rules.forbidden(keyword, "cannot be true").help("use x-kubernetes-list-type: set");
            }
            "items" if keyword.is_list() && !keyword.is_empty() => {
                rules.forbidden(keyword, "must be one schema, not a list");
            }
            "type" if keyword.is_given() => rules.choice(keyword, "array|boolean|integer|number|object|string"),
            "additionalProperties"
                if keyword.is_set() && keyword.bool() != Some(true) && is_used(node.get("properties")) =>
            {
                rules.forbidden(keyword, "cannot be used together with properties");
            }
            "pattern" => {
                if let Err(fault) = re2::check(keyword.text()) {
                    rules.invalid(keyword, &format!("has {fault}")).help(fault.help());
                }
            }
            PRESERVES if keyword.bool() == Some(false) => drop(rules.invalid(keyword, "must be true or left out")),
            _ => {}
        }
    }
}

fn unsupported(keyword: Node<'_>, rules: &mut Rules<'_>) {
    rules.forbidden(keyword, "is not supported in a CRD");
}
