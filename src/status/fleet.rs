//! One verdict for all the clusters, with those that fail alike grouped together.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use kubeverdict_macros::contract;

use super::member::MemberState;
use super::{Health, Policy};
use crate::object::Timestamp;
use crate::object::wording::a_few;

/// The summary names this many groups.
const GROUPS_NAMED: usize = 8;

/// How one cluster is doing.
#[contract]
pub struct ClusterHealth {
    /// The cluster's name.
    pub cluster: String,
    /// Whether the object works there.
    pub health: Health,
    /// Why, as one CamelCase word. More will be added.
    pub cause: String,
    /// Why, as a sentence.
    pub reason: String,
    /// For a cluster that is out of reach, the last that is known of it.
    pub last_known: Option<LastKnown>,
}

/// The last status that an unreachable cluster had.
#[contract]
pub struct LastKnown {
    /// That status.
    #[json]
    pub status: String,
    /// When it is known to have held, in RFC 3339.
    pub time: Option<String>,
    /// How long ago that was.
    pub age_seconds: Option<u64>,
}

/// Clusters that are unwell in the same way.
#[contract]
pub struct HealthGroup {
    /// Their health, which is never `Healthy`.
    pub health: Health,
    /// Their cause.
    pub cause: String,
    /// Their names, sorted.
    pub clusters: Vec<String>,
}

pub(crate) struct Verdict {
    pub(crate) health: Health,
    pub(crate) summary: String,
    pub(crate) groups: Vec<HealthGroup>,
}

impl ClusterHealth {
    pub(crate) fn of(member: MemberState<'_>, now: Timestamp) -> Self {
        let last_known = member.memory.map(|memory| LastKnown {
            status: memory.status.to_json_text(),
            time: memory.time.map(|time| time.to_string()),
            age_seconds: memory.time.map(|time| u64::try_from(now.seconds_since(time)).unwrap_or(0)),
        });
        let MemberState { report, health, cause, reason, .. } = member;
        Self { cluster: report.cluster.to_string(), health, cause, reason, last_known }
    }
}

/// Healthy if the policy is met; otherwise as bad as the worst cluster.
pub(crate) fn verdict(clusters: &[ClusterHealth], policy: Policy) -> Verdict {
    let groups = groups(clusters);
    let healthy = clusters.iter().filter(|cluster| cluster.health == Health::Healthy).count();
    let needed = policy.needed(clusters.len());
    // With no unwell cluster to blame, there are too few clusters.
    let worst = groups.first().map_or(Health::Missing, |group| group.health);
    let health = if healthy as u64 >= needed { Health::Healthy } else { worst };

    let mut parts = vec![match clusters.len() as u64 {
        0 => "no clusters".to_owned(),
        all if all == needed => format!("{healthy} healthy"),
        _ => format!("{healthy} healthy ({needed} needed)"),
    }];
    parts.extend(groups.iter().take(GROUPS_NAMED).map(describe));
    let unnamed: usize = groups.iter().skip(GROUPS_NAMED).map(|group| group.clusters.len()).sum();
    if unnamed > 0 {
        parts.push(format!("{unnamed} unwell in other ways"));
    }
    Verdict { health, summary: parts.join("; "), groups }
}

/// The worst first, and among equals the largest.
fn groups(clusters: &[ClusterHealth]) -> Vec<HealthGroup> {
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for cluster in clusters.iter().filter(|cluster| cluster.health != Health::Healthy) {
        alike.entry((cluster.health, cluster.cause.as_str())).or_default().push(cluster.cluster.clone());
    }
    let group =
        |((health, cause), clusters): ((Health, &str), _)| HealthGroup { health, cause: cause.to_owned(), clusters };
    let mut groups: Vec<_> = alike.into_iter().map(group).collect();
    groups.sort_by_key(|group| Reverse((group.health, group.clusters.len())));
    groups
}

/// `3 degraded: ProgressDeadlineExceeded (eu-1, eu-4, eu-7)`
fn describe(HealthGroup { health, cause, clusters }: &HealthGroup) -> String {
    format!("{} {}: {cause} ({})", clusters.len(), format!("{health:?}").to_lowercase(), a_few(clusters))
}
