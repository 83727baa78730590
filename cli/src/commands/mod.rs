//! One module for each command.

pub(crate) mod check;
pub(crate) mod explain;
pub(crate) mod health;
pub(crate) mod merge;
pub(crate) mod order;
mod plan;
pub(crate) mod status;
pub(crate) mod teardown;

use chrono::{DateTime, SecondsFormat, Utc};

use crate::engine::Engine;
use crate::output::Format;

/// What every command is given.
pub(crate) struct Context {
    pub(crate) engine: Box<dyn Engine>,
    pub(crate) format: Format,
    pub(crate) now: Option<DateTime<Utc>>,
}

impl Context {
    fn now(&self) -> String {
        self.now.unwrap_or_else(Utc::now).to_rfc3339_opts(SecondsFormat::Secs, true)
    }
}

/// What the exit status says.
pub(crate) enum Answer {
    Good,
    Bad,
}

impl Answer {
    fn good_if(is_good: bool) -> Self {
        if is_good { Self::Good } else { Self::Bad }
    }
}
