//! Deleting a namespace.

mod conditions;
mod contents;
mod pass;
mod sweep;
#[cfg(test)]
mod tests;

pub use conditions::Condition;
pub use contents::NamespaceRequest;
pub use pass::{NamespacePass, NamespacePassOptions, next_namespace_pass};
pub use sweep::Wait;
