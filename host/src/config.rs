//! The limits on each call, and where compiled code is kept.

use std::path::PathBuf;
use std::time::Duration;

/// How a [`Module`](crate::Module) runs. The default is 512 MiB and 10 seconds a call, with no cache.
#[derive(Debug, Clone)]
pub struct Config {
    pub(crate) memory_limit: usize,
    pub(crate) deadline: Duration,
    pub(crate) cache: Option<PathBuf>,
}

impl Default for Config {
    fn default() -> Self {
        Self { memory_limit: 512 << 20, deadline: Duration::from_secs(10), cache: None }
    }
}

impl Config {
    /// Caps the memory of each call, in bytes. Calls on several threads each have their own.
    #[must_use]
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    /// Stops a call that runs for longer. It is checked every 10 ms.
    #[must_use]
    pub fn deadline(self, deadline: Duration) -> Self {
        Self { deadline, ..self }
    }

    /// Keeps compiled code in `folder`, so that the next start takes milliseconds instead of seconds.
    ///
    /// That code runs outside the sandbox, so nobody else may be able to write there: on Unix, a folder that group or
    /// others can write to is not used. A cache that cannot be read or written only costs time.
    #[must_use]
    pub fn cache_in(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache: Some(folder.into()), ..self }
    }
}
