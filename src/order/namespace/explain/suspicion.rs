//! How sure the snapshot makes us that something outside the namespace is at fault.

use super::scene::{Scene, Stage};
use crate::object::Node;
use crate::object::wording::quoted;

/// Which question is being asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Horizon {
    /// What explains a symptom that is there?
    Now,
    /// What will fail once the deletion gets that far?
    Ahead,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Certainty {
    /// Nothing speaks against it, and nothing clears it.
    Possible,
    /// It would explain a symptom, but is no ground for predicting one.
    Likely,
    /// It works, but depends on something in this namespace.
    Doomed,
    Certain,
}

impl Certainty {
    pub(super) fn convicts(self, horizon: Horizon) -> bool {
        matches!((self, horizon), (Self::Certain, _) | (Self::Likely, Horizon::Now) | (Self::Doomed, Horizon::Ahead))
    }
}

#[derive(Debug)]
pub(super) struct Suspicion {
    pub(super) certainty: Certainty,
    pub(super) evidence: String,
}

impl Suspicion {
    pub(super) fn new(certainty: Certainty, evidence: impl Into<String>) -> Self {
        Self { certainty, evidence: evidence.into() }
    }

    /// Whether calls fail to the server that a webhook's `clientConfig` names.
    pub(super) fn of_backend<'a>(scene: &Scene<'a>, client: Node<'a>) -> Self {
        use Certainty::{Certain, Doomed, Likely, Possible};
        // Whoever puts a snapshot together by hand includes what they suspect, and a live one includes everything.
        let unverified = if scene.contents.info.is_present { Possible } else { Likely };
        let place @ (namespace, name) = (client.at("service.namespace").text(), client.at("service.name").text());
        if name.is_empty() {
            return Self::new(unverified, "It calls a URL, and no snapshot shows whether that answers.");
        }
        let is_here = namespace == scene.namespace.name();
        let ready = scene.has_ready_endpoint(place);
        let (certainty, state) = match scene.find("", "Service", place) {
            None if scene.would_show("", "Service", namespace) => (Certain, "does not exist"),
            None => (unverified, "is not in the snapshot, and may not exist"),
            Some(service) if service.at("spec.type").text() == "ExternalName" && !is_here => {
                (unverified, "is an external name, which no snapshot shows to answer")
            }
            _ if !ready.unwrap_or(!scene.contents.info.has_all("discovery.k8s.io", "EndpointSlice")) => {
                (Certain, "has no ready endpoint")
            }
            _ if is_here && scene.stage == Stage::Content && scene.contents.pods().next().is_none() => {
                (Certain, "is in this namespace, whose Pods are gone")
            }
            _ if is_here => (Doomed, "is in this namespace, whose Pods are deleted first"),
            _ if ready.is_some() => (Possible, "has a ready endpoint, but no snapshot shows what it answers"),
            _ => (Possible, "exists, but its EndpointSlices are not in the snapshot"),
        };
        Self::new(certainty, format!("Its Service {} {state}.", quoted(&format!("{namespace}/{name}"))))
    }
}
