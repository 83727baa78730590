//! Objects that a tool never applies, or keeps when the rest are deleted.

use super::hooks::{self, ARGO_HOOK, HELM_HOOK, Phase};
use super::items;
use crate::object::wording::quoted;
use crate::order::plan::inventory::{Object, Skip};
use crate::order::plan::{Direction, Tool};

const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";

/// An annotation, its value, and which of the audited tools obey it. Our own plan obeys them all.
const KEEPERS: &[(&str, &str, &[Tool])] = &[
    ("helm.sh/resource-policy", "keep", &[Tool::Helm, Tool::ArgoCd]),
    (SYNC_OPTIONS, "Delete=false", &[Tool::ArgoCd]),
    (SYNC_OPTIONS, "Delete=confirm", &[Tool::ArgoCd]),
    (SYNC_OPTIONS, "Prune=false", &[]),
    (SYNC_OPTIONS, "Prune=confirm", &[]),
    ("cli-utils.sigs.k8s.io/on-remove", "keep", &[Tool::CliUtils]),
    ("client.lifecycle.config.k8s.io/deletion", "detach", &[Tool::CliUtils]),
    ("kustomize.toolkit.fluxcd.io/prune", "disabled", &[Tool::Flux]),
    ("kapp.k14s.io/delete-strategy", "orphan", &[]),
];

pub(crate) fn skip(object: &Object<'_>, direction: Direction, like: Option<Tool>) -> Option<Skip> {
    let is_local = object.node.annotation("config.kubernetes.io/local-config").text() == "true";
    if is_local && matches!(like, None | Some(Tool::CliUtils | Tool::Flux)) {
        return Some(Skip {
            cause: "local",
            reason: "config.kubernetes.io/local-config keeps it off the cluster".into(),
        });
    }
    hook(object, direction, like).or_else(|| kept(object, like).filter(|_| direction == Direction::Delete))
}

fn hook(object: &Object<'_>, direction: Direction, like: Option<Tool>) -> Option<Skip> {
    let node = object.node;
    let (takes_part, key) = match (like, direction) {
        (Some(Tool::Helm), Direction::Apply) => (hooks::install_phase(node).is_some(), HELM_HOOK),
        (Some(Tool::Helm), Direction::Delete) => (hooks::install_phase(node) == Some(Phase::Main), HELM_HOOK),
        (None | Some(Tool::ArgoCd), _) => {
            (hooks::sync_phase(node).is_some(), if node.annotation(ARGO_HOOK).is_set() { ARGO_HOOK } else { HELM_HOOK })
        }
        (Some(Tool::Flux | Tool::CliUtils), _) => return None,
    };
    let action = if direction == Direction::Apply { "an install does not apply it" } else { "it is not deleted" };
    (!takes_part).then(|| Skip {
        cause: "hook",
        reason: format!("{key} is {}, so {action}", quoted(node.annotation(key).text())),
    })
}

fn kept(object: &Object<'_>, like: Option<Tool>) -> Option<Skip> {
    if like == Some(Tool::Helm) && object.is_in_crds_folder {
        return Some(Skip { cause: "kept", reason: "Helm never deletes what is in a chart's crds folder".into() });
    }
    let (key, value, _) = KEEPERS.iter().find(|(key, value, tools)| {
        like.is_none_or(|tool| tools.contains(&tool))
            && items(object.node.annotation(key)).any(|item| item.eq_ignore_ascii_case(value))
    })?;
    Some(Skip { cause: "kept", reason: format!("{key} says {value}") })
}
