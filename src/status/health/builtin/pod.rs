//! Pods.

use super::by_phase;
use crate::object::Node;
use crate::object::wording::quoted;
use crate::status::health::Health::{self, Degraded, Healthy, Progressing, Unknown};
use crate::status::health::Subject;
use crate::status::health::reading::{Reading, message_in, shown};
use crate::status::health::vocabulary::as_cause;

pub(super) fn judge(subject: Subject<'_>) -> Reading {
    let policy = subject.spec().get("restartPolicy").text();
    let ignores_policy = subject.object.annotation("argocd.argoproj.io/ignore-restart-policy").text() == "true";
    let is_service = policy == "Always" || ignores_policy && !is_hook(subject.object);
    let containers = || subject.status.get("containerStatuses").items();
    if is_service && let Some(stuck) = containers().find(|&container| is_stuck(container)) {
        return waiting(stuck, Degraded);
    }
    match subject.phase() {
        "Pending" => pending(subject),
        "Failed" => failed(subject),
        "Running" if is_service => match subject.holding("Ready") {
            Some(_) => Reading::new(Healthy, "Ready", "it is running and ready"),
            None => containers()
                .find_map(|container| terminated(container, "lastState.terminated", "is not ready after it"))
                .or_else(|| subject.condition("Ready").map(|condition| condition.means(Progressing)))
                .unwrap_or_else(|| Reading::new(Progressing, "NotReady", "it is running and not yet ready")),
        },
        "Running" if matches!(policy, "OnFailure" | "Never") => match containers().find(|&it| is_stuck(it)) {
            Some(stuck) => waiting(stuck, Progressing),
            None => {
                Reading::new(Progressing, "Running", format!("it has not finished, and its restartPolicy is {policy}"))
            }
        },
        "Running" => {
            let reason = "it is running, and without spec.restartPolicy there is no telling whether it should finish";
            Reading::new(Unknown, "NoRestartPolicy", reason)
        }
        _ => by_phase(subject, &[("Succeeded", Healthy)]),
    }
}

fn is_hook(pod: Node<'_>) -> bool {
    match pod.annotation("argocd.argoproj.io/hook").str() {
        Some(types) => types.split(',').any(|hook| hook.trim() != "Skip"),
        None => pod.annotation("helm.sh/hook").str().is_some_and(|hook| hook != "crd-install"),
    }
}

fn is_stuck(container: Node<'_>) -> bool {
    let reason = container.at("state.waiting.reason").text();
    reason.starts_with("Err") || reason.ends_with("Error") || reason.ends_with("BackOff")
}

fn every_container(subject: Subject<'_>) -> impl Iterator<Item = Node<'_>> {
    ["initContainerStatuses", "containerStatuses"].into_iter().flat_map(move |key| subject.status.get(key).items())
}

fn pending(subject: Subject<'_>) -> Reading {
    let unscheduled = subject.condition("PodScheduled").filter(|condition| condition.is_false());
    let waiter = every_container(subject)
        .find(|&container| is_stuck(container))
        .or_else(|| every_container(subject).find(|container| container.at("state.waiting.reason").is_set()));
    (unscheduled.map(|condition| condition.means(Progressing)))
        .or_else(|| waiter.map(|container| waiting(container, Progressing)))
        .unwrap_or_else(|| by_phase(subject, &[("Pending", Progressing)]))
}

fn failed(subject: Subject<'_>) -> Reading {
    // A reason of the Pod's own, such as Evicted, explains why its containers stopped.
    let own = as_cause(subject.status.get("reason").text());
    let mut crashed = every_container(subject).filter(|it| it.at("state.terminated.exitCode").int() != Some(0));
    own.map(|cause| Reading::new(Degraded, cause, "it has failed").saying(message_in(subject.status)))
        .or_else(|| crashed.find_map(|container| terminated(container, "state.terminated", "has failed: it")))
        .unwrap_or_else(|| by_phase(subject, &[("Failed", Degraded)]))
}

fn waiting(container: Node<'_>, health: Health) -> Reading {
    let (name, state) = (quoted(container.get("name").text()), container.at("state.waiting"));
    let why = state.get("reason").text();
    let cause = as_cause(why).unwrap_or_else(|| "ContainerWaiting".to_owned());
    Reading::new(health, cause, format!("container {name} is waiting ({})", shown(why)))
        .saying(state.get("message").text())
}

fn terminated(container: Node<'_>, path: &str, predicate: &str) -> Option<Reading> {
    let (name, state) = (container.get("name").text(), Some(container.at(path)).filter(|state| state.is_set())?);
    let cause = as_cause(state.get("reason").text()).unwrap_or_else(|| "ContainerTerminated".to_owned());
    let code = state.get("exitCode").int().map(|code| format!(" with code {code}")).unwrap_or_default();
    let reason = format!("container {} {predicate} exited{code} ({cause})", quoted(name));
    Some(Reading::new(Degraded, cause, reason).saying(state.get("message").text()))
}
