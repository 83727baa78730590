//! Runs the kubeverdict component in wasmtime, for controllers whose decisions should change without a new binary.
//!
//! The calls and their types are those of the [`kubeverdict`] crate. Each runs under a cap on memory and a deadline;
//! a trap or an overrun fails that call alone.
//!
//! ```no_run
//! use kubeverdict_host::kubeverdict::Source;
//! use kubeverdict_host::{Config, Module};
//!
//! let module = Module::from_file("kubeverdict.wasm", &Config::default().cache_in("/var/cache/my-controller"))?;
//! let checker = module.checker(Default::default(), &Default::default())?;
//! for judgement in checker.check(&Source::new("experiment.yaml", std::fs::read_to_string("experiment.yaml")?))? {
//!     println!("{:?}", judgement.verdict);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs)]

mod cache;
mod calls;
mod config;
mod error;
mod exports;
mod instance;
mod module;

pub use calls::Checker;
pub use config::Config;
pub use error::{CallError, LoadError};
pub use kubeverdict;
pub use module::Module;
