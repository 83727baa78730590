//! Other tools' orders, and where they go wrong.

mod argo_cd;
mod cli_utils;
mod flux;
mod harm;
mod helm;

use std::collections::BTreeSet;

use self::harm::{Breach, Slip};
use super::Tool;
use super::graph::Graph;
use super::inventory::Object;
use super::notes::Notes;
use super::timeline::Timeline;

pub(super) fn audit<'a>(tool: Tool, graph: &Graph<'a>, notes: &mut Notes<'a>) -> Timeline<'a> {
    let (name, (waves, cycles)) = match tool {
        Tool::Helm => ("Helm", (helm::waves(graph), Vec::new())),
        Tool::ArgoCd => ("Argo CD", (argo_cd::waves(graph), Vec::new())),
        Tool::Flux => ("Flux", (flux::waves(graph), Vec::new())),
        Tool::CliUtils => ("cli-utils", cli_utils::waves(graph, notes)),
    };
    let timeline = Timeline::new(graph, waves, cycles);
    let mut reported = BTreeSet::new();
    for link in &graph.links {
        let Some((before, after)) = timeline.tightest(link) else { continue };
        let Some(slip) = Slip::between(before, after) else { continue };
        let breach = Breach { tool, direction: graph.direction, timeline: &timeline, link, before, after, slip };
        if let Some(harm) = breach.harm()
            && reported.insert((before.object.id, after.object.id, harm.code))
        {
            let (before, after) = (before.object, after.object);
            let message = format!("{name} {}, so {}: {}", breach.describe(), harm.outcome, link.reason(before, after));
            notes.add(harm.severity, link.site(before, after), harm.code, message, breach.remedy());
        }
    }
    timeline
}

/// Cuts sorted objects wherever the key changes.
fn runs<'a, Key: PartialEq + Copy>(sorted: &[(Key, &'a Object<'a>)]) -> Vec<(Key, Vec<&'a Object<'a>>)> {
    let runs = sorted.chunk_by(|(ours, _), (theirs, _)| ours == theirs);
    runs.filter_map(|run| Some((run.first()?.0, run.iter().map(|&(_, object)| object).collect()))).collect()
}
