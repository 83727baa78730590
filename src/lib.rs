//! Verdicts on Kubernetes objects.
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::unreachable)]
#![deny(clippy::indexing_slicing, clippy::string_slice)]
#![warn(missing_docs)]

mod checker;
mod merge;
mod object;
mod order;
mod status;
mod systems;
mod validate;

pub use checker::{CheckOptions, Checker, CheckerSetup};
pub use merge::{MergeOptions, MergeRequest, Merged, merge};
pub use object::{Finding, InputError, ObjectId, Severity, Source, options_from_json};
pub use order::{Condition, NamespacePass, NamespacePassOptions, NamespaceRequest, Wait, namespace_pass};
pub use status::{Member, PlacementFailure};
pub use validate::{Judgement, Verdict};
