//! When Helm and Argo CD apply an object.

use super::items;
use crate::object::wording::{closest, quoted};
use crate::object::{Node, Value};
use crate::order::plan::inventory::Object;
use crate::order::plan::kinds::position;
use crate::order::plan::notes::Notes;

pub(super) const ARGO_HOOK: &str = "argocd.argoproj.io/hook";
pub(super) const HELM_HOOK: &str = "helm.sh/hook";
pub(super) const SYNC_WAVE: &str = "argocd.argoproj.io/sync-wave";
pub(super) const HOOK_WEIGHT: &str = "helm.sh/hook-weight";

const ARGO_HOOKS: &str = "PreSync Sync PostSync SyncFail Skip PreDelete PostDelete";
const HELM_HOOKS: &str = "pre-install post-install pre-upgrade post-upgrade pre-rollback post-rollback pre-delete \
    post-delete test test-success";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Before,
    Main,
    After,
}

/// The first phase of a sync that applies the object, as Argo CD reads both tools' annotations; none if no phase does.
pub(crate) fn sync_phase(object: Node<'_>) -> Option<Phase> {
    let (argo, helm) = (object.annotation(ARGO_HOOK), object.annotation(HELM_HOOK));
    if !argo.is_set() && items(helm).all(|hook| hook == "crd-install") {
        return Some(Phase::Main);
    }
    let phase = |hook: &str| match hook {
        "PreSync" | "pre-install" | "pre-upgrade" => Some(Phase::Before),
        "Sync" => Some(Phase::Main),
        "PostSync" | "post-install" | "post-upgrade" => Some(Phase::After),
        _ => None,
    };
    let mut own = items(argo).filter(|hook| position(ARGO_HOOKS, hook).is_some()).peekable();
    match own.peek() {
        Some(_) => own.filter_map(phase).min(),
        None => items(helm).filter_map(|hook| phase(&hook.to_lowercase())).min(),
    }
}

pub(crate) fn sync_wave(object: Node<'_>) -> i64 {
    integer(object.annotation(SYNC_WAVE)).unwrap_or_else(|| hook_weight(object))
}

/// The first phase of `helm install` that creates the object; none if no phase does.
pub(crate) fn install_phase(object: Node<'_>) -> Option<Phase> {
    let hooks = Vec::from_iter(items(object.annotation(HELM_HOOK)).map(str::to_lowercase));
    let has = |wanted: &str| hooks.iter().any(|hook| hook == wanted);
    match hooks.as_slice() {
        [] => Some(Phase::Main),
        _ if hooks.iter().any(|hook| position(HELM_HOOKS, hook).is_none()) => None,
        _ if has("pre-install") => Some(Phase::Before),
        _ => has("post-install").then_some(Phase::After),
    }
}

pub(crate) fn hook_weight(object: Node<'_>) -> i64 {
    integer(object.annotation(HOOK_WEIGHT)).unwrap_or(0)
}

fn integer(annotation: Node<'_>) -> Option<i64> {
    if let Value::Int(number) = annotation.value() { Some(number) } else { annotation.text().parse().ok() }
}

/// Both tools pass over these mistakes without a word.
pub(super) fn check<'a>(object: &Object<'a>, notes: &mut Notes<'a>) {
    for key in [SYNC_WAVE, HOOK_WEIGHT] {
        let annotation = object.node.annotation(key);
        if annotation.is_set() && integer(annotation).is_none() {
            let message = format!("the {key} of {object} is not a whole number, so it has no effect");
            notes.warn(object.site(annotation), "invalid-annotation", message, "write it like \"-1\", with no spaces");
        }
    }
    for (key, known) in [(ARGO_HOOK, ARGO_HOOKS), (HELM_HOOK, HELM_HOOKS)] {
        let annotation = object.node.annotation(key);
        let is_known = |hook: &str| {
            known.split(' ').any(|word| word == hook || key == HELM_HOOK && word.eq_ignore_ascii_case(hook))
        };
        if let Some(hook) = items(annotation).find(|hook| !is_known(hook)) {
            let message = format!("{} is not a value of {key}, so {object} may never be applied", quoted(hook));
            let help = match closest(hook, known.split(' ')) {
                Some(near) => format!("did you mean {near}?"),
                None => format!("use {}", known.replace(' ', ", ")),
            };
            notes.warn(object.site(annotation), "invalid-annotation", message, &help);
        }
    }
}
