//! Verdicts on Kubernetes objects: is it working across my clusters ([`merge`]), what order is safe
//! ([`plan`], [`next_namespace_pass`]), and will it be accepted and work ([`Checker`]).
//!
//! These are the calls of `wit/`. They are pure: the time and every other object are arguments.
//!
//! ```
//! use kubeverdict::{Checker, Source, Verdict};
//!
//! let results = Checker::default().check(&Source::new("pod.yaml", "apiVersion: v1\nkind: [Pod"));
//! assert_eq!(results[0].verdict, Verdict::Rejected);
//! assert_eq!(results[0].findings[0].line, Some(2));
//! ```
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::unreachable)]
#![deny(clippy::indexing_slicing, clippy::string_slice)]
#![warn(missing_docs)]

mod admission;
mod checker;
mod merge;
mod object;
mod order;
mod status;
mod systems;
mod validate;

pub use admission::{Admission, AdmissionSettings, admit};
pub use checker::{CheckOptions, Checker, CheckerSetup};
pub use merge::{MergeOptions, MergeRequest, Merged, merge};
pub use object::{Finding, InputError, ObjectId, Severity, Source, options_from_json};
pub use order::{Blocker, ExplainOptions, Explanation, Remedy, explain_namespace};
pub use order::{Condition, NamespacePass, NamespacePassOptions, NamespaceRequest, Wait, next_namespace_pass};
pub use order::{Deletion, TeardownOptions, TeardownStep, next_teardown_step};
pub use order::{Direction, Edge, Group, Manifest, Plan, PlanOptions, PlanRequest, PlannedObject, Skipped, Tool, plan};
pub use status::{
    ClusterHealth, Health, HealthGroup, HealthOptions, HealthRequest, Kstatus, LastKnown, Member, ObjectHealth,
    PlacementFailure, judge_health,
};
pub use systems::kubefed::{Placement, PlacementOptions, PlacementRequest, StatusObject, place};
pub use validate::{Judgement, Verdict};
