//! Talking to live clusters.

mod access;
mod connection;
mod discovery;
mod redact;
mod snapshot;

use std::future::Future;

use anyhow::{Context, Result};

pub(crate) use access::{Access, Contexts, OneCluster};
pub(crate) use connection::{Connection, Failure};
pub(crate) use discovery::{ApiResource, Discovery};
pub(crate) use snapshot::NamespaceReader;

/// Runs `work` to its end.
pub(crate) fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build().context("cannot start threads")?;
    let outcome = runtime.block_on(work);
    // A credential plugin or a name look-up that hangs must not keep the program alive.
    runtime.shutdown_background();
    outcome
}
