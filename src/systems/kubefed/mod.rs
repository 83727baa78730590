//! KubeFed: where a federated object goes, and which status comes back.

mod collection;
mod hub;
mod placement;
pub(crate) mod status_object;
#[cfg(test)]
mod tests;

pub use placement::{Placement, PlacementOptions, PlacementRequest, place};
pub use status_object::StatusObject;

pub(crate) use collection::Collection;
pub(crate) use hub::Hub;
pub(crate) use placement::Placed;
