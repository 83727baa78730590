//! The little of a Pod that may change.

use crate::object::{Cause, Node};
use crate::validate::rules::{Rules, Seen};
use crate::validate::sameness::{difference, same};

const MUTABLE: &str = "image|activeDeadlineSeconds|tolerations|schedulingGates";
/// Admission gives these to every Pod, on an update too.
const RESTORED_TOLERATIONS: &str = "node.kubernetes.io/not-ready|node.kubernetes.io/unreachable";

pub(super) fn check(spec: Node<'_>, old: Node<'_>, rules: &mut Rules<'_>) {
    for key in ["containers", "initContainers"] {
        if spec.get(key).len() != old.get(key).len() {
            return rules.changed(spec.get(key), spec.get(key), Cause::Forbidden);
        }
    }
    let deadline = spec.get("activeDeadlineSeconds");
    if old.get("activeDeadlineSeconds").int().is_some_and(|was| deadline.int().is_none_or(|now| now > was)) {
        rules.invalid(deadline, "can only be lowered");
    }
    let tolerations: Seen<_> = spec.get("tolerations").items().map(toleration_identity).collect();
    let is_kept = |toleration: Node<'_>| {
        tolerations.contains(&toleration_identity(toleration)) || toleration.get("key").is_one_of(RESTORED_TOLERATIONS)
    };
    if !old.get("tolerations").items().all(is_kept) {
        rules.forbidden(spec.get("tolerations"), "can only be added to");
    }
    let gates: Seen<_> = old.get("schedulingGates").items().map(|gate| gate.get("name").text()).collect();
    for name in spec.get("schedulingGates").items().map(|gate| gate.get("name")) {
        if !gates.contains(&name.text()) {
            rules.forbidden(name, "is a new scheduling gate, and gates can only be removed");
        }
    }
    let mut ignored = MUTABLE.to_owned();
    if old.get("schedulingGates").is_given() {
        ignored.push_str("|nodeSelector|nodeAffinity");
        let selector = spec.get("nodeSelector");
        let kept: Seen<_> = selector.members().map(|label| (label.key(), label.text())).collect();
        if !old.get("nodeSelector").members().all(|label| kept.contains(&(label.key(), label.text()))) {
            rules.invalid(selector, "can only be added to");
        }
    }
    // Admission keeps the stored priority, and the server completes a Pod's own resources from its containers'.
    for key in ["priority", "preemptionPolicy"].into_iter().filter(|key| !spec.get(key).is_set()) {
        ignored.extend(["|", key]);
    }
    if !spec.get("resources").is_empty() {
        ignored.push_str("|resources");
    }
    let grace = "terminationGracePeriodSeconds";
    if old.get(grace).int().is_some_and(|was| was < 0) && !same(spec.get(grace), old.get(grace)) {
        ignored.extend(["|", grace]);
    }
    if let Some(changed) = difference(spec, old, &ignored) {
        rules.changed(spec, changed, Cause::Forbidden);
    }
}

pub(crate) fn toleration_identity(toleration: Node<'_>) -> [&str; 4] {
    ["key", "operator", "value", "effect"].map(|key| toleration.get(key).text())
}
