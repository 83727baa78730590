//! Is it working, here and across all my clusters?

pub(crate) mod federated;
pub(crate) mod fold;
mod outcome;
pub(crate) mod reports;

pub(crate) use outcome::Outcome;
pub use outcome::PlacementFailure;
pub use reports::Member;
mod health;

pub use health::{Health, HealthRequest, Kstatus, ObjectHealth, health};
