//! Verdicts on Kubernetes objects.
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::unreachable)]
#![deny(clippy::indexing_slicing, clippy::string_slice)]
#![warn(missing_docs)]

mod checker;
mod object;
mod status;
mod systems;
mod validate;

pub use checker::{CheckOptions, Checker, CheckerSetup};
pub use object::{Finding, InputError, ObjectId, Severity, Source, options_from_json};
pub use status::{Health, HealthRequest, Kstatus, ObjectHealth, health};
pub use validate::{Judgement, Verdict};
