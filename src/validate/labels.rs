//! Labels, annotations, and the selectors that match labels.

use super::names;
use super::rules::Rules;
use crate::object::wording::quoted;
use crate::object::{Cause, Node};

const ANNOTATION_BYTES: usize = 256 << 10;

pub(super) fn check_labels(labels: Node<'_>, rules: &mut Rules<'_>) {
    for label in labels.members() {
        check_key(label, names::qualified_name, rules);
        if let Err(fault) = names::label_value(label.text()) {
            let message = format!("the label value {} {fault}", quoted(label.text()));
            rules.reject(labels, Cause::Invalid, "invalid-name", message).place(label.place());
        }
    }
}

pub(super) fn check_annotations(annotations: Node<'_>, rules: &mut Rules<'_>) {
    annotations.members().for_each(|annotation| check_key(annotation, names::caseless_qualified_name, rules));
    check_size(annotations, ANNOTATION_BYTES, rules);
}

/// Limits the bytes of a map's keys and values together.
pub(super) fn check_size(map: Node<'_>, limit: usize, rules: &mut Rules<'_>) {
    let bytes: usize = map.members().map(|member| member.key().len() + member.text().len()).sum();
    if bytes > limit {
        rules.refuse(map, Cause::TooLong, &format!("total {bytes} bytes, and the limit is {limit}"));
    }
}

/// The server blames the map for a malformed key.
pub(super) fn check_key(member: Node<'_>, check: names::Check, rules: &mut Rules<'_>) {
    if let Err(fault) = check(member.key()) {
        let message = format!("the key {} {fault}", quoted(member.key()));
        rules.reject(member.parent(), Cause::Invalid, "invalid-name", message).place(member.key_place());
    }
}

/// Upstream: `ValidateLabelSelector`.
pub(super) fn check_selector(selector: Node<'_>, rules: &mut Rules<'_>) {
    check_labels(selector.get("matchLabels"), rules);
    for expression in selector.get("matchExpressions").items() {
        rules.choice_as(expression.get("operator"), "In|NotIn|Exists|DoesNotExist", Cause::Invalid);
        check_operands(expression, rules);
        rules.syntax(expression.get("key"), names::qualified_name);
        rules.each(expression.get("values"), names::label_value);
    }
}

/// For a selector that the server goes on to use, and so blames as a whole too. Returns whether it is sound.
pub(super) fn check_usable_selector(selector: Node<'_>, rules: &mut Rules<'_>) -> bool {
    let before = rules.report.count();
    check_selector(selector, rules);
    let is_sound = rules.report.count() == before;
    if !is_sound {
        rules.invalid(selector, "cannot be used while a part of it is invalid");
    }
    is_sound
}

/// A requirement has as many values as its operator takes.
pub(super) fn check_operands(requirement: Node<'_>, rules: &mut Rules<'_>) {
    let values = requirement.get("values");
    match (requirement.get("operator").text(), values.len()) {
        ("In" | "NotIn", 0) => rules.missing(values, "is required with In and NotIn"),
        ("Exists" | "DoesNotExist", 1..) => rules.forbidden(values, "must be empty with Exists and DoesNotExist"),
        ("Gt" | "Lt", 0 | 2..) => rules.missing(values, "must be a single value with Gt and Lt"),
        _ => return,
    };
}
