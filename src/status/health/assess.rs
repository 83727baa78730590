//! The order of decisions.

use super::reading::Reading;
use super::rule::RuleTable;
use super::{Health, Kstatus, Subject, builtin, generic, kstatus, malformed, staleness};
use crate::object::{InputError, Node, Source, Timestamp};

/// Argo CD keeps a finished hook with this finalizer until it has read the outcome.
const HOOK_FINALIZER: &str = "argocd.argoproj.io/hook-finalizer";

/// Both words for one status, and the evidence for `health`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Assessment {
    pub(crate) health: Health,
    pub(crate) kstatus: Kstatus,
    /// One CamelCase word with no names or numbers in it, so that many objects can be grouped by it.
    pub(crate) cause: String,
    pub(crate) reason: String,
}

impl Assessment {
    pub(super) fn unknown(cause: &str, reason: String) -> Self {
        Self { health: Health::Unknown, kstatus: Kstatus::Unknown, cause: cause.to_owned(), reason }
    }
}

/// The user's rules, in front of all that is built in.
#[derive(Debug)]
pub(crate) struct HealthRules {
    user: RuleTable,
}

impl HealthRules {
    pub(crate) fn read(sources: &[Source]) -> Result<Self, InputError> {
        RuleTable::read(sources).map(|user| Self { user })
    }

    pub(crate) fn assess(&self, subject: Subject<'_>, now: Timestamp) -> Assessment {
        let Reading { health, cause, reason } = self.reading(subject);
        Assessment { health, kstatus: kstatus::judge(subject, now), cause, reason }
    }

    /// Argo CD's word alone.
    pub(crate) fn reading(&self, subject: Subject<'_>) -> Reading {
        let reading = deletion(subject.object)
            .or_else(|| malformed::outline(subject.status))
            .or_else(|| self.user.judge(subject).map(|reading| unless_outdated(reading, subject)))
            .or_else(|| builtin::judge(subject))
            .unwrap_or_else(|| {
                let reading = RuleTable::bundled().judge(subject).unwrap_or_else(|| generic::judge(subject));
                unless_outdated(reading, subject)
            });
        if reading.health == Health::Healthy { staleness::any_lag(subject).unwrap_or(reading) } else { reading }
    }
}

fn deletion(object: Node<'_>) -> Option<Reading> {
    let mut finalizers = object.metadata().get("finalizers").items();
    (object.is_being_deleted() && !finalizers.any(|finalizer| finalizer.text() == HOOK_FINALIZER))
        .then(|| Reading::new(Health::Progressing, "Terminating", "it is being deleted"))
}

/// A failure of an older spec says nothing about this one. A pause stands: a paused controller may observe nothing.
fn unless_outdated(reading: Reading, subject: Subject<'_>) -> Reading {
    if reading.health == Health::Suspended { reading } else { staleness::total_lag(subject).unwrap_or(reading) }
}
