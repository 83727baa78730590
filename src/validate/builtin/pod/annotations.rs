//! The annotations of a Pod that the server reads.

use std::collections::BTreeMap;

use super::all_containers;
use crate::object::Node;
use crate::validate::names;
use crate::validate::rules::{Rules, Seen};

const POD_SECCOMP: &str = "seccomp.security.alpha.kubernetes.io/pod";
const CONTAINER_SECCOMP: &str = "container.seccomp.security.alpha.kubernetes.io/";
const APP_ARMOR: &str = "container.apparmor.security.beta.kubernetes.io/";

pub(super) fn check(annotations: Node<'_>, spec: Node<'_>, rules: &mut Rules<'_>) {
    let mut containers: Option<Seen<&str>> = None;
    for annotation in annotations.members() {
        let (key, value) = (annotation.key(), annotation.text());
        if let Some(name) = key.strip_prefix(APP_ARMOR) {
            let all = || all_containers(spec).chain(spec.get("ephemeralContainers").items());
            if !containers.get_or_insert_with(|| all().map(|it| it.get("name").text()).collect()).contains(&name) {
                refuse(annotation, "names no container of this Pod", rules);
            }
            if !annotation.is_one_of("|runtime/default|unconfined") && !value.starts_with("localhost/") {
                refuse(annotation, "must be runtime/default, unconfined or localhost/PROFILE", rules);
            }
        } else if key == POD_SECCOMP || key.starts_with(CONTAINER_SECCOMP) {
            let is_local = value.strip_prefix("localhost/").is_some_and(|path| names::relative_path(path).is_ok());
            if !is_local && !annotation.is_one_of("runtime/default|docker/default|unconfined") {
                rules.invalid(annotation, "must be runtime/default, unconfined or localhost/PATH");
            }
        } else if key == "controller.kubernetes.io/pod-deletion-cost" {
            let is_padded = value.starts_with('+') || value.starts_with('0') && value != "0";
            if is_padded || value.parse::<i32>().is_err() {
                refuse(annotation, "must be a 32-bit whole number", rules);
            }
        } else if key == "kubernetes.io/config.mirror" && !spec.get("nodeName").is_given() {
            refuse(annotation, "needs spec.nodeName", rules);
        }
    }
}

/// A new Pod that names a profile both in an old annotation and in a field must name the same type.
pub(super) fn check_profiles_agree(pod: Node<'_>, rules: &mut Rules<'_>) {
    let (annotations, spec) = (pod.metadata().get("annotations"), pod.get("spec"));
    let mut containers = None;
    for annotation in annotations.members() {
        let mut container = |name| {
            let by_name = containers
                .get_or_insert_with(|| BTreeMap::from_iter(all_containers(spec).map(|it| (it.get("name").text(), it))));
            by_name.get(name).copied().unwrap_or(Node::absent())
        };
        let key = annotation.key();
        let kind = match (key.strip_prefix(APP_ARMOR), key.strip_prefix(CONTAINER_SECCOMP)) {
            (Some(name), _) => container(name).at("securityContext.appArmorProfile.type"),
            (_, Some(name)) => container(name).at("securityContext.seccompProfile.type"),
            _ if key == POD_SECCOMP => spec.at("securityContext.seccompProfile.type"),
            _ => continue,
        };
        let agrees = match kind.text() {
            "Unconfined" => annotation.text() == "unconfined",
            "RuntimeDefault" => annotation.is_one_of("runtime/default|docker/default"),
            "Localhost" => annotation.text().starts_with("localhost/"),
            _ => true,
        };
        if !agrees {
            rules.forbidden(kind, "disagrees with an annotation of the Pod").help("remove the annotation");
        }
    }
}

fn refuse(annotation: Node<'_>, predicate: &str, rules: &mut Rules<'_>) {
    rules.invalid(annotation, predicate).under(annotation.parent(), &format!("[{}]", annotation.key()));
}
