//! How one cluster is doing, from its report and from what was stored about it.

use super::federated::Stored;
use super::health::{HealthRules, Subject};
use super::reports::ClusterReport;
use super::target::MemberSpecs;
use super::{Health, Outcome};
use crate::object::wording::quoted_up_to;
use crate::object::{Node, Timestamp};

/// Of a reporter's message, as much as a line of a table can use.
const MESSAGE_SHOWN: usize = 240;

pub(crate) struct MemberState<'a> {
    pub(crate) report: &'a ClusterReport<'a>,
    pub(crate) health: Health,
    pub(crate) cause: String,
    pub(crate) reason: String,
    /// Only for a cluster that is out of reach.
    pub(crate) memory: Option<Memory<'a>>,
}

impl MemberState<'_> {
    pub(crate) fn is_malformed(&self) -> bool {
        self.cause == "MalformedStatus"
    }
}

/// The last status that an unreachable cluster had.
#[derive(Clone, Copy)]
pub(crate) struct Memory<'a> {
    pub(crate) status: Node<'a>,
    pub(crate) time: Option<Timestamp>,
}

pub(crate) struct Judge<'a> {
    pub(crate) rules: &'a HealthRules,
    pub(crate) specs: MemberSpecs<'a>,
    pub(crate) stored: &'a Stored<'a>,
    pub(crate) template_generation: Option<i64>,
}

impl<'a> Judge<'a> {
    pub(crate) fn judge(&mut self, report: &'a ClusterReport<'a>) -> MemberState<'a> {
        let state =
            |health, cause: &str, reason| MemberState { report, health, cause: cause.to_owned(), reason, memory: None };
        let outcome = report.outcome;
        if outcome.at_best != Health::Healthy {
            let is_missing = outcome == Outcome::NOT_APPLIED && !report.status.is_set();
            let health = if is_missing { Health::Missing } else { outcome.at_best };
            let memory = outcome.is_unreachable().then(|| self.recall(report)).flatten();
            return MemberState { memory, ..state(health, outcome.word, failure(report, health)) };
        }
        let subject = Subject { object: self.specs.of(report), status: report.status, generation: report.generation };
        let own = self.rules.reading(subject);
        match (own.health, report.template_generation.zip(self.template_generation)) {
            (Health::Healthy, Some((given, latest))) if given < latest => {
                let reason = format!("it has generation {given} of the template, which is now at {latest}");
                state(Health::Progressing, "LatestTemplateNotApplied", reason)
            }
            (Health::Healthy, _) if report.says_unhealthy => {
                state(Health::Degraded, "ReportedUnhealthy", "its report says that it is unhealthy".to_owned())
            }
            _ => MemberState { report, health: own.health, cause: own.cause, reason: own.reason, memory: None },
        }
    }

    fn recall(&self, report: &ClusterReport<'a>) -> Option<Memory<'a>> {
        if report.status.is_map() {
            return Some(Memory { status: report.status, time: report.body.get("observedAt").timestamp() });
        }
        self.stored.last_status(&report.cluster).map(|(status, time)| Memory { status, time })
    }
}

fn failure(report: &ClusterReport<'_>, health: Health) -> String {
    let what = match health {
        Health::Unknown if report.outcome == Outcome::NOT_READY => "the cluster is out of reach",
        Health::Unknown => "its copy cannot be read",
        Health::Missing => "the cluster does not have it",
        _ => "the latest template was not applied",
    };
    if report.message.is_empty() {
        what.to_owned()
    } else {
        format!("{what}: {}", quoted_up_to(MESSAGE_SHOWN, report.message))
    }
}
