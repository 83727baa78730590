//! A fleet's health, with the odd clusters first.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::time::Duration;

use anstyle::Style;
use kubeverdict::{ClusterHealth, Health, Merged};

use super::{BAD, GOOD, Table, UNSURE, findings, paint};

/// More would scroll the clusters that matter off the screen.
const HEALTHY_ROWS: usize = 10;

pub(crate) fn fleet(merged: &Merged, out: &mut dyn Write) -> io::Result<()> {
    let mut clusters: Vec<_> = merged.clusters.iter().collect();
    clusters.sort_by_key(|cluster| Reverse(cluster.health));
    let shown = clusters.partition_point(|cluster| cluster.health != Health::Healthy) + HEALTHY_ROWS;
    let mut table = Table::new(["CLUSTER", "HEALTH", "REASON"]);
    for cluster in clusters.iter().take(shown) {
        table.styled_row(
            health_style(cluster.health),
            [&cluster.cluster, &format!("{:?}", cluster.health), &reason(cluster)],
        );
    }
    table.print(out)?;
    if clusters.len() > shown {
        writeln!(out, "and {} more that are healthy", clusters.len() - shown)?;
    }
    findings(&merged.findings, out)?;
    let verdict = format!("{:?}: {}", merged.health, merged.summary);
    writeln!(out, "\n{}", paint(health_style(merged.health).bold(), &verdict))
}

pub(crate) fn health_style(health: Health) -> Style {
    match health {
        Health::Healthy => GOOD,
        Health::Suspended | Health::Progressing => UNSURE,
        Health::Missing | Health::Degraded | Health::Unknown => BAD,
    }
}

fn reason(cluster: &ClusterHealth) -> String {
    match cluster.last_known.as_ref().map(|known| known.age_seconds) {
        Some(Some(age)) => {
            let exact = humantime::format_duration(Duration::from_secs(age)).to_string();
            let age = Vec::from_iter(exact.split(' ').take(2)).join(" ");
            format!("{}; its last known status is {age} old", cluster.reason)
        }
        Some(None) => format!("{}; its last known status has no date", cluster.reason),
        None => cluster.reason.clone(),
    }
}
