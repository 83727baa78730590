//! Is it working, here and across all my clusters?

mod health;

pub use health::{Health, HealthRequest, Kstatus, ObjectHealth, health};
