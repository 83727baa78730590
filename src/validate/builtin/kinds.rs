//! Which kinds a release serves, and what to say about one that it does not.

use std::fmt;

use super::schema::{KINDS, Kind};
use crate::object::wording::{closest, quoted};
use crate::object::{Cause, InputError, Node, Report};
use crate::validate::misfit::did_you_mean;
use crate::validate::rules::is_among;

/// API versions that were once served by default: the release that removed them, and their kinds (all, if empty).
const REMOVED: [(&str, u8, &str); 25] = [
    ("extensions/v1beta1", 22, "Ingress"),
    ("extensions/v1beta1", 16, ""),
    ("apps/v1beta1", 16, ""),
    ("apps/v1beta2", 16, ""),
    ("admissionregistration.k8s.io/v1beta1", 22, "MutatingWebhookConfiguration|ValidatingWebhookConfiguration"),
    ("apiextensions.k8s.io/v1beta1", 22, ""),
    ("apiregistration.k8s.io/v1beta1", 22, ""),
    ("authentication.k8s.io/v1beta1", 22, "TokenReview"),
    ("authorization.k8s.io/v1beta1", 22, ""),
    ("certificates.k8s.io/v1beta1", 22, "CertificateSigningRequest"),
    ("coordination.k8s.io/v1beta1", 22, "Lease"),
    ("networking.k8s.io/v1beta1", 22, "Ingress|IngressClass"),
    ("rbac.authorization.k8s.io/v1beta1", 22, ""),
    ("scheduling.k8s.io/v1beta1", 22, ""),
    ("storage.k8s.io/v1beta1", 22, "CSIDriver|CSINode|StorageClass|VolumeAttachment"),
    ("batch/v1beta1", 25, ""),
    ("discovery.k8s.io/v1beta1", 25, ""),
    ("events.k8s.io/v1beta1", 25, ""),
    ("autoscaling/v2beta1", 25, ""),
    ("policy/v1beta1", 25, ""),
    ("node.k8s.io/v1beta1", 25, ""),
    ("autoscaling/v2beta2", 26, ""),
    ("flowcontrol.apiserver.k8s.io/v1beta1", 26, ""),
    ("storage.k8s.io/v1beta1", 27, "CSIStorageCapacity"),
    ("flowcontrol.apiserver.k8s.io/v1beta2", 29, ""),
];

/// A minor release of Kubernetes 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Release(pub(super) u8);

impl Release {
    const OLDEST: Self = Self(31);
    const NEWEST: Self = Self(34);

    /// Reads `1.33`, `v1.33` or `1.33.2`.
    pub(crate) fn parse(version: &str) -> Result<Self, InputError> {
        let minor = version.trim_start_matches('v').strip_prefix("1.").and_then(|rest| rest.split('.').next());
        let release = minor.and_then(|minor| minor.parse().ok()).map(Self);
        release.filter(|release| (Self::OLDEST..=Self::NEWEST).contains(release)).ok_or_else(|| {
            let range = format!("from {} to {}", Self::OLDEST, Self::NEWEST);
            InputError::new(
                "invalid-options",
                format!("the Kubernetes version must be {range}, not {}", quoted(version)),
            )
        })
    }
}

impl Default for Release {
    fn default() -> Self {
        Self::NEWEST
    }
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "1.{}", self.0)
    }
}

/// Whether only Kubernetes itself could serve this type. A custom kind's group has a dot, and may be a built-in one.
pub(crate) fn is_reserved(object: Node<'_>) -> bool {
    let (group, api_version) = (object.group(), object.api_version());
    let is_near = |kind: &Kind| kind.api_version.split('/').next() == Some(group);
    !group.contains('.')
        || group.ends_with(".k8s.io")
            && (named(object.kind()).any(is_near) || KINDS.iter().any(|kind| kind.api_version == api_version))
}

fn named(name: &str) -> impl Iterator<Item = &'static Kind> {
    KINDS.iter().filter(move |kind| kind.name == name)
}

/// The object's kind, or a finding about why `release` does not serve it.
pub(super) fn find(object: Node<'_>, release: Release, report: &mut Report) -> Option<&'static Kind> {
    let exact = named(object.kind()).find(|kind| kind.api_version == object.api_version());
    let served = exact.filter(|kind| kind.releases.contains(release));
    if served.is_none() {
        explain(object, exact, release, report);
    }
    served
}

fn explain(object: Node<'_>, exact: Option<&Kind>, release: Release, report: &mut Report) {
    let (name, api_version, field) = (object.kind(), object.api_version(), object.get("apiVersion"));
    let what = format!("{} in {}", quoted(name), quoted(api_version));
    let served = || KINDS.iter().filter(|kind| kind.releases.contains(release));
    let rank = |kind: &&Kind| (kind.api_version.starts_with(object.group()), !kind.api_version.contains("beta"));
    let successor = served().filter(|kind| kind.name == name).max_by_key(rank);
    let advice = successor.map(|kind| format!("use apiVersion: {}", kind.api_version));
    let listed = REMOVED.iter().find(|it| it.0 == api_version && (it.2.is_empty() || is_among(name, it.2)));
    let removed = match exact {
        Some(kind) => Some(Release(kind.releases.last.0 + 1)).filter(|&removed| removed <= release),
        None => listed.map(|it| Release(it.1)).filter(|_| successor.is_some() || name == "PodSecurityPolicy"),
    };
    if let Some(removed) = removed {
        report
            .reject(field, Cause::NotSupported, "removed-api", format!("{what} was removed in Kubernetes {removed}"))
            .help(advice.unwrap_or_else(|| "use Pod Security admission, which labels on a Namespace set".to_owned()));
    } else if let Some(kind) = exact {
        let message = format!("{what} is new in Kubernetes {}", kind.releases.first);
        report.reject(field, Cause::NotSupported, "no-such-kind", message).help(format!("{release} does not serve it"));
    } else if object.group().contains('.') && (api_version.contains("alpha") || api_version.contains("beta")) {
        report
            .unknown(field, "unknown-kind", format!("{what} is served only where it has been switched on"))
            .help(advice.unwrap_or_else(|| "ask a cluster: kubectl create --dry-run=server -f FILE".to_owned()));
    } else {
        let meant = || closest(name, served().map(|kind| kind.name)).map(did_you_mean);
        let culprit = if advice.is_some() { field } else { object.get("kind") };
        report
            .reject(culprit, Cause::NotSupported, "no-such-kind", format!("Kubernetes {release} has no kind {what}"))
            .help(
                advice.or_else(meant).unwrap_or_else(|| "a custom kind's apiVersion is like example.com/v1".to_owned()),
            );
    }
}
