//! What a teardown's step is asked with, and what it answers.

use std::collections::BTreeMap;

use kubeverdict_macros::contract;
use serde::{Deserialize, Serialize};

use crate::object::{Finding, ObjectId};
use crate::order::Wait;

/// What has happened in a teardown so far.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(hashmap_as_object))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct TeardownOptions {
    /// Every deletion that has been made, by which an object that keeps coming back is recognised.
    pub deleted: Vec<Deletion>,
    /// The server's message for each resource (`pods`, `jobs.batch`) of which a delete failed.
    pub delete_errors: BTreeMap<String, String>,
    /// Whether the caller has waited long enough for something to go.
    pub stalled: bool,
}

/// One delete request. Make it with `Background` propagation, and with the UID as a precondition.
#[contract]
#[derive(Deserialize)]
pub struct Deletion {
    /// What to delete.
    pub object: ObjectId,
    /// Its resource, as kubectl takes it: `pods`, `deployments.apps`.
    pub resource: String,
    /// Its UID in the snapshot.
    pub uid: String,
}

/// The next thing to do in a teardown.
#[contract]
pub struct TeardownStep {
    /// `delete` or `wait`, then ask again; `namespace` for the last delete; `stopped` or `refused` to give up.
    pub stage: String,
    /// The same, as a sentence.
    pub summary: String,
    /// What to delete now, in any order.
    pub delete: Vec<Deletion>,
    /// What is being deleted, and must go before the next wave.
    pub wait_for: Vec<Wait>,
    /// All that is still to go, ending with the Namespace.
    pub waves: Vec<Vec<ObjectId>>,
    /// Why it has stopped, and what is worth knowing before it starts.
    pub findings: Vec<Finding>,
}

impl TeardownStep {
    pub(super) fn new(stage: &str, summary: String) -> Self {
        Self {
            stage: stage.to_owned(),
            summary,
            delete: Vec::new(),
            wait_for: Vec::new(),
            waves: Vec::new(),
            findings: Vec::new(),
        }
    }
}
