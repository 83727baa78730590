//! KubeFed's words for how propagation went, and what follows from each.

use serde::{Deserialize, Serialize};

use super::Health::{self, Degraded, Healthy, Missing, Unknown};

/// Why propagation could not start, in KubeFed's words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub enum PlacementFailure {
    /// The list of clusters could not be read.
    ClusterRetrievalFailed,
    /// The placement is malformed, or its selector is invalid.
    ComputePlacementFailed,
    /// The object's namespace has no FederatedNamespace.
    NamespaceNotFederated,
}

impl PlacementFailure {
    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::ClusterRetrievalFailed => "ClusterRetrievalFailed",
            Self::ComputePlacementFailed => "ComputePlacementFailed",
            Self::NamespaceNotFederated => "NamespaceNotFederated",
        }
    }

    /// Without a placement there is nothing to say about any cluster.
    pub(crate) fn clears_clusters(self) -> bool {
        self != Self::NamespaceNotFederated
    }
}

/// How propagation to one cluster went.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Outcome {
    /// Empty for success.
    pub(crate) word: &'static str,
    /// The best that the cluster can then be, whatever its status says: it does not run what was asked for.
    pub(crate) at_best: Health,
    /// Whether the member's object was seen, so that a status that comes with this outcome is current.
    pub(crate) sees_object: bool,
    /// Whether trying again, with back-off, may help.
    pub(crate) retries: bool,
    /// Whether the object is on its way out of this cluster, which is then no part of the fleet.
    pub(crate) is_removal: bool,
}

impl Outcome {
    pub(crate) const OK: Self = Self::new("", Healthy);
    pub(crate) const NOT_READY: Self = Self::new("ClusterNotReady", Unknown).blind();
    pub(crate) const UNREADABLE: Self = Self::new("CachedRetrievalFailed", Unknown).blind();
    pub(crate) const WAITING_FOR_REMOVAL: Self = Self::removal("WaitingForRemoval");
    /// Our own word for Karmada's `applied: false`, which does not say what was tried.
    pub(crate) const NOT_APPLIED: Self = Self::new("NotApplied", Degraded);
    /// Our own word, for a caller that only reads.
    pub(crate) const NOT_FOUND: Self = Self::new("NotFound", Missing).blind();

    const ALL: &[Self] = &[
        Self::OK,
        Self::NOT_READY,
        Self::UNREADABLE,
        Self::WAITING_FOR_REMOVAL,
        Self::NOT_APPLIED,
        Self::NOT_FOUND,
        Self::new("AlreadyExists", Degraded),
        Self::new("ManagedLabelFalse", Degraded),
        Self::new("ComputeResourceFailed", Degraded),
        Self::new("ApplyOverridesFailed", Degraded),
        Self::new("FieldRetentionFailed", Degraded),
        Self::new("VersionRetrievalFailed", Degraded),
        Self::new("CreationFailed", Missing).blind().retried(),
        Self::new("RetrievalFailed", Unknown).blind().retried(),
        Self::new("UpdateFailed", Degraded).retried(),
        Self::new("ClientRetrievalFailed", Unknown).retried(),
        Self::new("CreationTimedOut", Unknown).retried(),
        Self::new("UpdateTimedOut", Unknown).retried(),
        Self::removal("DeletionFailed").blind().retried(),
        Self::removal("LabelRemovalFailed").retried(),
        Self::removal("DeletionTimedOut").retried(),
        Self::removal("LabelRemovalTimedOut").retried(),
    ];

    pub(crate) fn parse(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|outcome| outcome.word == word || outcome.is_ok() && word == "OK")
    }

    pub(crate) fn words() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|outcome| outcome.word)
    }

    pub(crate) fn is_ok(self) -> bool {
        self.word.is_empty()
    }

    /// Whether the cluster did not answer, as opposed to answering badly.
    pub(crate) fn is_unreachable(self) -> bool {
        self.at_best == Unknown
    }

    const fn new(word: &'static str, at_best: Health) -> Self {
        Self { word, at_best, sees_object: true, retries: false, is_removal: false }
    }

    const fn removal(word: &'static str) -> Self {
        Self { is_removal: true, ..Self::new(word, Healthy) }
    }

    const fn blind(self) -> Self {
        Self { sees_object: false, ..self }
    }

    const fn retried(self) -> Self {
        Self { retries: true, ..self }
    }
}
