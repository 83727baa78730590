//! Reads a kind that has no rule, by the conventions that most controllers follow.
//!
//! Each convention offers the strongest sign that it finds, and the strongest of those decides.

mod conditions;
mod fields;

use super::reading::Reading;
use super::{Health, Subject};

/// The cause when no convention applies.
pub(super) const NO_SIGN: &str = "NoSignOfReadiness";

/// What a sign amounts to, from the weakest to the one that wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    /// One aspect is fine.
    Hint,
    /// An unfamiliar phase or an undecided aspect: enough to doubt a hint, but not a plain statement.
    Inconclusive,
    Good,
    /// The controller says that it does not know.
    Unknown,
    /// Something has not happened yet.
    NotYet,
    /// Something is wrong, and nothing says that it is being worked on.
    Unready,
    Busy,
    Failed,
    Paused,
}

impl Weight {
    fn health(self) -> Health {
        match self {
            Self::Hint | Self::Good => Health::Healthy,
            Self::Inconclusive | Self::NotYet | Self::Busy => Health::Progressing,
            Self::Unknown => Health::Unknown,
            Self::Unready | Self::Failed => Health::Degraded,
            Self::Paused => Health::Suspended,
        }
    }
}

type Sign = (Weight, Reading);

/// The first of the heaviest.
fn heaviest<T>(signs: impl IntoIterator<Item = (Weight, T)>) -> Option<(Weight, T)> {
    signs.into_iter().reduce(|best, next| if next.0 > best.0 { next } else { best })
}

pub(super) fn judge(subject: Subject<'_>) -> Reading {
    let signs = [
        fields::pause(subject),
        conditions::own(subject),
        fields::phase(subject),
        fields::error(subject),
        fields::counters(subject),
        conditions::nested(subject),
    ];
    match heaviest(signs.into_iter().flatten()) {
        Some((_, reading)) => reading,
        None if subject.status.is_empty() => Reading::no_status(),
        None => {
            let reason = "nothing in the status says that it is ready; if this kind never says so, add a health rule";
            Reading::new(Health::Progressing, NO_SIGN, reason)
        }
    }
}
