//! KubeFed's words for how propagation went, and what follows from each.

use serde::{Deserialize, Serialize};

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
    /// Whether the member's object was seen, so that a status that comes with this outcome is current.
    pub(crate) sees_object: bool,
    /// Whether trying again, with back-off, may help.
    pub(crate) retries: bool,
}

impl Outcome {
    pub(crate) const OK: Self = Self::seeing("");
    pub(crate) const NOT_READY: Self = Self::blind("ClusterNotReady");
    pub(crate) const UNREADABLE: Self = Self::blind("CachedRetrievalFailed");
    pub(crate) const WAITING_FOR_REMOVAL: Self = Self::seeing("WaitingForRemoval");
    /// Our own word for Karmada's `applied: false`, which does not say what was tried.
    pub(crate) const NOT_APPLIED: Self = Self::seeing("NotApplied");

    const ALL: [Self; 21] = [
        Self::OK,
        Self::NOT_READY,
        Self::UNREADABLE,
        Self::WAITING_FOR_REMOVAL,
        Self::NOT_APPLIED,
        Self::seeing("AlreadyExists"),
        Self::seeing("ManagedLabelFalse"),
        Self::seeing("ComputeResourceFailed"),
        Self::seeing("ApplyOverridesFailed"),
        Self::seeing("FieldRetentionFailed"),
        Self::seeing("VersionRetrievalFailed"),
        Self::blind("CreationFailed").retried(),
        Self::blind("RetrievalFailed").retried(),
        Self::blind("DeletionFailed").retried(),
        Self::seeing("UpdateFailed").retried(),
        Self::seeing("LabelRemovalFailed").retried(),
        Self::seeing("ClientRetrievalFailed").retried(),
        Self::seeing("CreationTimedOut").retried(),
        Self::seeing("UpdateTimedOut").retried(),
        Self::seeing("DeletionTimedOut").retried(),
        Self::seeing("LabelRemovalTimedOut").retried(),
    ];

    pub(crate) fn parse(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|outcome| outcome.word == word || outcome.is_ok() && word == "OK")
    }

    pub(crate) fn words() -> impl Iterator<Item = &'static str> {
        Self::ALL.into_iter().map(|outcome| outcome.word)
    }

    pub(crate) fn is_ok(self) -> bool {
        self.word.is_empty()
    }

    const fn seeing(word: &'static str) -> Self {
        Self { word, sees_object: true, retries: false }
    }

    const fn blind(word: &'static str) -> Self {
        Self { sees_object: false, ..Self::seeing(word) }
    }

    const fn retried(self) -> Self {
        Self { retries: true, ..self }
    }
}
