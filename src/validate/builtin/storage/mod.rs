//! Volumes, claims and the classes and drivers behind them.

mod claims;
mod classes;
mod pod_volumes;
mod sources;

pub(super) use claims::{check_claim, check_claim_spec, check_volume};
pub(super) use classes::{
    check_attachment, check_attributes_class, check_capacity, check_class, check_driver, check_node,
};
pub(super) use pod_volumes::check_pod_volume;
