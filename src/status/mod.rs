//! Is it working, here and across all my clusters?

pub(crate) mod budget;
pub(crate) mod compare;
pub(crate) mod federated;
pub(crate) mod fleet;
mod fold;
mod health;
pub(crate) mod jsonpath;
pub(crate) mod member;
mod outcome;
mod policy;
pub(crate) mod reports;
pub(crate) mod target;

pub use fleet::{ClusterHealth, HealthGroup, LastKnown};
pub use health::{Health, HealthOptions, HealthRequest, Kstatus, ObjectHealth, judge_health};
pub use outcome::PlacementFailure;
pub use reports::Member;

pub(crate) use fold::{Contribution, FoldRules};
pub(crate) use health::HealthRules;
pub(crate) use outcome::Outcome;
pub(crate) use policy::Policy;
