//! Tests that cross a boundary. They use what `cargo xtask test` builds.
#![cfg(test)]

mod check;
mod conformance;
mod fleet;
mod host;
mod kubectl;
mod namespace_controller;
mod package;
mod parity;
mod plans;
mod policy;
mod program;
mod stuck_namespaces;
mod support;
