//! Is it working, here and across all my clusters?

pub(crate) mod federated;
mod outcome;
pub(crate) mod reports;

pub(crate) use outcome::Outcome;
pub use outcome::PlacementFailure;
pub use reports::Member;
mod health;

pub use health::{Health, HealthRequest, Kstatus, ObjectHealth, health};
