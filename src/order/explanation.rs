//! The answer to "why is this stuck?", whatever "this" is.

use kubeverdict_macros::contract;
use serde::{Deserialize, Serialize};

use crate::object::{Finding, ObjectId};

/// Options for explaining. There are none yet: what could not be read is noted in the snapshot itself.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ExplainOptions {}

/// What stands in an object's way.
#[contract]
pub struct Explanation {
    /// How far the object has come, in one word that depends on its kind. More may be added.
    pub state: String,
    /// Whether somebody has to act. There may be blockers that pass by themselves.
    pub stuck: bool,
    /// The answer in brief.
    pub summary: String,
    /// Root causes first: each comes after all that cause it.
    pub blockers: Vec<Blocker>,
    /// What will be in the way next, and what could not be checked.
    pub findings: Vec<Finding>,
}

/// An object that is in the way.
#[contract]
pub struct Blocker {
    /// Its group and version, such as `apps/v1`.
    pub api_version: String,
    /// Its kind.
    pub kind: String,
    /// Its namespace, unless it is cluster-scoped.
    pub namespace: Option<String>,
    /// Its name.
    pub name: String,
    /// A stable word for what is wrong, such as `pod-finalizer`. More will be added.
    pub cause: String,
    /// What shows it, as sentences. The first says what is wrong.
    pub evidence: Vec<String>,
    /// What to do about it.
    pub remedy: Remedy,
    /// The places in `blockers` of those that cause this one, all before its own. Empty for a root cause.
    pub caused_by: Vec<u32>,
}

/// The way past a blocker.
#[contract]
pub struct Remedy {
    /// What to do, with the safest way first.
    pub advice: String,
    /// A command for a POSIX shell, if one can do it.
    pub command: Option<String>,
    /// What is given up by following the advice or running the command.
    pub risk: String,
}

impl Blocker {
    pub(crate) fn new(object: ObjectId, cause: &str, evidence: Vec<String>, remedy: Remedy) -> Self {
        let ObjectId { api_version, kind, namespace, name } = object;
        Self { api_version, kind, namespace, name, cause: cause.to_owned(), evidence, remedy, caused_by: Vec::new() }
    }
}

impl Remedy {
    pub(crate) fn new(advice: impl Into<String>, command: Option<String>, risk: impl Into<String>) -> Self {
        Self { advice: advice.into(), command, risk: risk.into() }
    }

    /// Advice that changes nothing, such as to wait or to look elsewhere.
    pub(crate) fn harmless(advice: impl Into<String>) -> Self {
        Self::new(advice, None, "None.")
    }
}
