//! In what order is it safe to apply or delete, and why is this stuck?

mod bands;
mod namespace;
mod resources;

pub use namespace::{Condition, NamespacePass, NamespacePassOptions, NamespaceRequest, Wait, next_namespace_pass};
