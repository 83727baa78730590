//! What comes of breaking an edge. Most breaches heal by themselves, and are not worth a finding.

use crate::object::Severity::{self, Error, Warning};
use crate::order::plan::cause::{Cause, Strength};
use crate::order::plan::graph::{Link, ToEnd};
use crate::order::plan::inventory::Object;
use crate::order::plan::timeline::{Moment, Timeline};
use crate::order::plan::workload::pod_template;
use crate::order::plan::{Direction, Tool};

/// How a tool's order falls short of an edge, from the mildest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Slip {
    /// It does not wait for the first object before it sends the second.
    Unawaited,
    Reversed,
    /// It also waits for the second object before it sends the first.
    ReversedAndAwaited,
}

impl Slip {
    pub(super) fn between(before: Moment<'_>, after: Moment<'_>) -> Option<Self> {
        match before.waits.cmp(&after.waits) {
            std::cmp::Ordering::Less => None,
            std::cmp::Ordering::Greater => Some(Self::ReversedAndAwaited),
            std::cmp::Ordering::Equal if before.step > after.step => Some(Self::Reversed),
            std::cmp::Ordering::Equal => Some(Self::Unawaited),
        }
    }
}

pub(super) struct Harm {
    /// An error follows from the order alone. A warning depends on timing, or on what the manifests do not show.
    pub(super) severity: Severity,
    pub(super) code: &'static str,
    pub(super) outcome: &'static str,
}

const FAIL: &str = "would-fail";
const HANG: &str = "would-hang";
const UNPROTECTED: &str = "unprotected";

pub(super) struct Breach<'b, 'a> {
    pub(super) tool: Tool,
    pub(super) direction: Direction,
    pub(super) timeline: &'b Timeline<'a>,
    pub(super) link: &'b Link<'a>,
    pub(super) before: Moment<'a>,
    pub(super) after: Moment<'a>,
    pub(super) slip: Slip,
}

impl Breach<'_, '_> {
    pub(super) fn harm(&self) -> Option<Harm> {
        let (severity, code, outcome) = match self.direction {
            _ if self.link.cause().strength() == Strength::Declared => {
                (self.slip >= Slip::Reversed).then_some((Warning, "annotation-ignored", "an annotation has no effect"))
            }
            Direction::Apply => self.on_apply(),
            Direction::Delete => self.on_delete(),
        }?;
        Some(Harm { severity, code, outcome })
    }

    fn on_apply(&self) -> Option<(Severity, &'static str, &'static str)> {
        let (is_reversed, is_stalled) = (self.slip >= Slip::Reversed, self.slip == Slip::ReversedAndAwaited);
        let (needed, user) = (self.before.object, self.after.object);
        let must_start = pod_template(user.node).is_some() || user.is("", "PersistentVolumeClaim");
        let pod_is_refused = is_reversed && user.is("", "Pod") && needed.key.kind != "StorageClass";
        Some(match self.link.cause() {
            Cause::Namespace | Cause::Crd | Cause::ApiService if is_reversed => {
                (Error, FAIL, "the API server refuses it")
            }
            Cause::Crd if self.tool == Tool::Helm => (Error, FAIL, "a first install stops at an unknown kind"),
            Cause::ApiService => (Warning, FAIL, "its API may not answer yet"),
            Cause::ServiceAccount | Cause::Class if pod_is_refused => (Error, FAIL, "the API server refuses the Pod"),
            Cause::ServiceAccount | Cause::ConfigMap | Cause::Secret | Cause::Claim | Cause::Volume | Cause::Class
                if is_stalled && must_start =>
            {
                (Error, HANG, "on a first install the wait never ends")
            }
            Cause::RoleBinding | Cause::Operator if is_stalled => (Warning, HANG, "the wait may never end"),
            Cause::Role if is_reversed => (Warning, FAIL, "only a user who may bind any role succeeds"),
            Cause::NetworkPolicy if is_reversed => (Error, UNPROTECTED, "Pods start without their policy"),
            Cause::Backend if is_reversed && fails_closed(user) => (Warning, FAIL, "the requests that it matches fail"),
            Cause::Admission if self.webhook_is_in_force() => (Warning, FAIL, "the webhook may not answer yet"),
            Cause::Webhook if is_reversed => (Warning, UNPROTECTED, "it is neither defaulted nor validated"),
            Cause::Parameters if is_reversed && is_binding(user) => {
                (Warning, FAIL, "the policy may deny all it matches")
            }
            _ => return None,
        })
    }

    fn on_delete(&self) -> Option<(Severity, &'static str, &'static str)> {
        let (is_reversed, is_stalled) = (self.slip >= Slip::Reversed, self.slip == Slip::ReversedAndAwaited);
        let user = self.before.object;
        Some(match self.link.cause() {
            Cause::Operator if is_reversed => (Error, HANG, "nothing is left to remove a finalizer"),
            Cause::Operator => (Warning, HANG, "the operator may stop before it removes a finalizer"),
            Cause::NetworkPolicy if is_reversed => (Error, UNPROTECTED, "Pods run on without their policy"),
            Cause::NetworkPolicy => (Warning, UNPROTECTED, "Pods shut down without their policy"),
            Cause::Claim | Cause::Volume if is_stalled => (Error, HANG, "it is still in use and the wait never ends"),
            Cause::Namespace if is_stalled => (Warning, HANG, "its content goes in Kubernetes' order, operators first"),
            Cause::ApiService if is_reversed => (Error, FAIL, "its API is gone"),
            Cause::Backend if is_reversed && fails_closed(user) => (Warning, FAIL, "the requests that it matches fail"),
            Cause::Parameters if is_reversed && is_binding(user) => {
                (Warning, FAIL, "the policy may deny all it matches")
            }
            _ => return None,
        })
    }

    /// Whether the object that names the webhook is there by the time the custom resource is sent.
    fn webhook_is_in_force(&self) -> bool {
        self.link.relation.evidence.is_some_and(|(holder, _)| {
            let sent = holder.end().and_then(|end| self.timeline.first(end));
            fails_closed(holder) && sent.is_none_or(|sent| sent.step < self.after.step)
        })
    }

    /// What the tool does, after its name.
    pub(super) fn describe(&self) -> String {
        let (before, after) = (self.before.object, self.after.object);
        let (does, done) = if self.direction == Direction::Apply { ("applies", "ready") } else { ("deletes", "gone") };
        match self.slip {
            Slip::Unawaited => format!("{does} {after} without waiting for {before} to be {done}"),
            Slip::Reversed => format!("{does} {after} before {before}"),
            Slip::ReversedAndAwaited => format!("waits for {after} to be {done} before it {does} {before}"),
        }
    }

    pub(super) fn remedy(&self) -> &'static str {
        match (self.tool, self.direction) {
            (Tool::Helm, Direction::Apply) if self.link.cause() == Cause::Crd => {
                "move the CRD to the chart's crds folder"
            }
            (Tool::Helm, Direction::Apply) => {
                "order the two with hooks and their weights, or install them as two releases"
            }
            (Tool::Helm, Direction::Delete) => "delete what must go first in a pre-delete hook, or use two releases",
            (Tool::ArgoCd, _) => "give the one that needs the other a higher argocd.argoproj.io/sync-wave",
            (Tool::Flux, Direction::Apply) => "put the two in separate Kustomizations, joined by spec.dependsOn",
            (Tool::Flux, Direction::Delete) => {
                "remove what must go first in an earlier commit, and wait until it is gone"
            }
            (Tool::CliUtils, _) => "give the one that needs the other a config.kubernetes.io/depends-on annotation",
        }
    }
}

/// An APIService or a conversion webhook always does.
fn fails_closed(caller: &Object<'_>) -> bool {
    let mut webhooks = caller.node.get("webhooks").items();
    webhooks.len() == 0 || webhooks.any(|webhook| webhook.get("failurePolicy").text() != "Ignore")
}

/// A policy does nothing until it is bound.
fn is_binding(object: &Object<'_>) -> bool {
    object.key.kind.ends_with("Binding")
}
