//! Why a module does not load, or a call gives no answer.

use std::path::PathBuf;
use std::time::Duration;

use kubeverdict::InputError;

/// A module that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file cannot be read.
    #[error("cannot read {}", path.display())]
    Read {
        /// Which file.
        path: PathBuf,
        /// Why.
        source: std::io::Error,
    },
    /// The bytes are not a valid WebAssembly component.
    #[error("not a WebAssembly component: {0}")]
    NotAComponent(String),
    /// The component does not have kubeverdict's interface. Each entry is one thing that is missing or different.
    #[error("not a kubeverdict component: {}", .0.join("; "))]
    WrongInterface(Vec<String>),
    /// The component cannot start, as when the cap on memory is below what it needs.
    #[error("the component cannot start")]
    Start(#[source] CallError),
    /// wasmtime cannot run on this machine.
    #[error("cannot set up wasmtime: {0}")]
    Runtime(String),
}

/// A call that gave no answer. The module stays usable after any of these.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CallError {
    /// The module could not make sense of the arguments.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The call ran past its deadline.
    #[error("the call was stopped after its deadline of {0:?}")]
    Deadline(Duration),
    /// The call needed more memory than its cap, in bytes.
    #[error("the call was stopped at its memory cap of {0} bytes")]
    Memory(usize),
    /// The module trapped, which is a defect in the module.
    #[error("the module trapped: {0}")]
    Trap(String),
}
