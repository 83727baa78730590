//! Deleting a namespace.

mod conditions;
mod contents;
mod explain;
mod mirror;
mod pass;
mod strict;
mod sweep;
mod teardown;
#[cfg(test)]
mod tests;

pub use conditions::Condition;
pub use contents::NamespaceRequest;
pub use explain::explain_namespace;
pub use pass::{NamespacePass, NamespacePassOptions, next_namespace_pass};
pub use sweep::Wait;
pub use teardown::{Deletion, TeardownOptions, TeardownStep, next_teardown_step};
