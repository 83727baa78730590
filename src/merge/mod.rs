//! The `merge` call: from the reports of member clusters to one status.

mod contract;
#[cfg(test)]
mod tests;

pub use contract::{MergeOptions, MergeRequest, Merged};

use crate::object::wording::counted;
use crate::object::{Finding, InputError, Node, Severity, Snapshot, Timestamp, Tree, own_json};
use crate::status::budget::Omitted;
use crate::status::compare::Comparison;
use crate::status::federated::{self, Diagnosis, Entry, Pass, Stored};
use crate::status::jsonpath::Selection;
use crate::status::member::{Judge, MemberState};
use crate::status::reports::{ClusterReport, Reports};
use crate::status::target::{self, MemberSpecs};
use crate::status::{ClusterHealth, Contribution, FoldRules, Health, HealthRules, PlacementFailure, Policy, fleet};
use crate::systems::kubefed::{Collection, Hub, Placed, status_object};

/// Leaves room for the rest of the object in etcd's default request of 1.5 MiB.
const DEFAULT_MAX_BYTES: u32 = 1 << 20;

/// Merges the reports of member clusters. The order of the reports does not matter.
///
/// # Errors
/// If an option is invalid, a cluster reports twice, or any source but a member's own cannot be read.
pub fn merge(request: &MergeRequest, options: &MergeOptions) -> Result<Merged, InputError> {
    let now = Timestamp::argument("now", &request.now)?;
    let policy = Policy::parse(options.policy.as_deref().unwrap_or("all"))?;
    let selection = Selection::parse(&options.fields)?;
    let max_bytes = options.max_bytes.unwrap_or(DEFAULT_MAX_BYTES) as usize;
    let comparison = Comparison { more_heartbeats: &options.heartbeat_fields };
    let (health_rules, fold_rules) = (HealthRules::read(&request.rules)?, FoldRules::read(&request.rules)?);
    let (templates, context) =
        (Snapshot::read(std::slice::from_ref(&request.template))?, Snapshot::read(&request.context)?);
    let (template, hub) = (templates.only("the template")?.object, Hub::new(&context));
    let inputs = Reports::read(request.reports.as_ref(), &request.members, template)?;
    let all_reports = inputs.sorted()?;
    let mut findings = Vec::new();

    let (reports, failure) = place(template, &all_reports, &hub, options.failure, &mut findings);
    let target = target::object(template, hub.target_api_version(template).as_deref(), &reports);
    let stored = Stored::of(template);
    let specs = MemberSpecs::new(template, target.root(), &reports);
    let mut judge = Judge { rules: &health_rules, specs, stored: &stored, template_generation: template.generation() };
    let mut members: Vec<_> = reports.iter().map(|report| judge.judge(report)).collect();

    let collection = match options.collect {
        Some(true) => Collection::Inline,
        Some(false) => Collection::Outcomes,
        None => Collection::of(template, &hub, &mut findings),
    };
    let selected: Vec<_> =
        reports.iter().map(|report| Some(selection.as_ref()?.apply(report.usable_status?))).collect();
    let is_inline = matches!(collection, Collection::Inline);
    let pass = Pass {
        clusters: members
            .iter()
            .zip(&selected)
            .map(|(member, selected)| entry(member, selected.as_ref(), is_inline))
            .collect(),
        failure,
        generation: options.applied_generation.or(template.generation()).unwrap_or(0),
        updated: reports.iter().any(|report| report.updated),
        now,
    };
    let federated = stored.merge(pass, max_bytes, comparison)?;
    findings.extend(federated.omitted.map(|omitted| over_budget(omitted, max_bytes)));

    members.retain(|member| !member.report.outcome.is_removal);
    let folded = fold_rules.fold(target.root(), &members.iter().map(contribution).collect::<Vec<_>>(), now);
    let is_folded_into_template = folded.is_some() && !federated::is_stored_in(template);
    let status = folded.filter(|status| !status.is_null()).map(|status| status.to_string());
    findings
        .extend(status.as_ref().filter(|status| status.len() > max_bytes).map(|status| too_large(status, max_bytes)));
    let changed =
        if is_folded_into_template { differs(status.as_deref(), template, comparison) } else { federated.changed };

    let clusters: Vec<_> = members.into_iter().map(|member| ClusterHealth::of(member, now)).collect();
    let verdict = fleet::verdict(&clusters, policy);
    Ok(Merged {
        health: if failure.is_some_and(PlacementFailure::clears_clusters) { Health::Unknown } else { verdict.health },
        summary: failure.map_or(verdict.summary, |failure| format!("not placed: {}", failure.reason())),
        groups: verdict.groups,
        clusters,
        status,
        federated: federated.json,
        status_object: match collection {
            Collection::Separate(kind) => Some(status_object::build(template, kind, &all_reports, &hub, comparison)),
            Collection::Outcomes | Collection::Inline => None,
        },
        propagated: federated.propagated,
        write: changed && !template.is_being_deleted(),
        retry: failure.is_none() && reports.iter().any(|report| report.outcome.retries),
        findings,
    })
}

/// The reports that count, and why there may be none.
fn place<'a>(
    template: Node<'_>,
    reports: &[ClusterReport<'a>],
    hub: &Hub<'a>,
    known_failure: Option<PlacementFailure>,
    findings: &mut Vec<Finding>,
) -> (Vec<ClusterReport<'a>>, Option<PlacementFailure>) {
    let has_placement = target::is_wrapper(template) || template.at("spec.placement").exists();
    let placed = (hub.lists_clusters() && has_placement).then(|| Placed::of(template, hub, findings));
    let failure = known_failure.or(placed.as_ref().and_then(|placed| placed.failure));
    let reports = match placed {
        _ if failure.is_some_and(PlacementFailure::clears_clusters) => Vec::new(),
        Some(placed) => placed.select(reports, hub, findings),
        None => reports.to_vec(),
    };
    (reports, failure)
}

fn entry<'a>(member: &'a MemberState<'_>, selected: Option<&'a Tree>, is_inline: bool) -> Entry<'a> {
    let collected = |status: Node<'a>| selected.map_or(status, Tree::root);
    let remote_status = member.report.remote_status().filter(|_| is_inline).map(collected);
    let memory = member.memory.filter(|_| is_inline && remote_status.is_none());
    Entry {
        name: &member.report.cluster,
        status: member.report.outcome.word,
        remote_status,
        last_known_status: memory.map(|memory| collected(memory.status)),
        last_known_time: memory.and_then(|memory| memory.time).map(|time| time.to_string()),
        shown_diagnosis: None,
        diagnosis: Diagnosis { health: member.health, cause: &member.cause },
    }
}

fn contribution<'a>(member: &'a MemberState<'_>) -> Contribution<'a> {
    let report = member.report;
    Contribution {
        cluster: &report.cluster,
        status: member.memory.map(|memory| memory.status).or(report.remote_status().filter(|_| !member.is_malformed())),
        generation: report.generation,
        template_generation: report.template_generation,
        reachable: !report.outcome.is_unreachable(),
        health: member.health,
        cause: &member.cause,
        reason: &member.reason,
    }
}

fn differs(folded: Option<&str>, template: Node<'_>, comparison: Comparison<'_>) -> bool {
    match folded.map(own_json) {
        Some(Ok(folded)) => !comparison.same(folded.root(), template.get("status")),
        Some(Err(_)) => true,
        None => !template.get("status").is_empty(),
    }
}

fn over_budget(omitted: Omitted, max_bytes: usize) -> Finding {
    let losses = [
        (omitted.healthy_statuses, "the status of ", "healthy cluster"),
        (omitted.healthy_clusters, "", "healthy cluster"),
        (omitted.unwell_statuses, "the status of ", "unwell cluster"),
        (omitted.unwell_clusters, "", "unwell cluster"),
    ];
    let losses = losses
        .into_iter()
        .filter(|&(count, ..)| count > 0)
        .map(|(count, what, noun)| format!("{what}{}", counted(count, noun)));
    let message = format!(
        "to fit in {max_bytes} bytes, the federated status leaves out {}",
        Vec::from_iter(losses).join(", and ")
    );
    Finding::new(Severity::Warning, "over-budget", message).with_help("collect only the fields that you need")
}

fn too_large(status: &str, max_bytes: usize) -> Finding {
    let message = format!("the folded status takes {} bytes, which is over the budget of {max_bytes}", status.len());
    Finding::new(Severity::Warning, "over-budget", message).with_help("give this kind a fold rule that gathers less")
}
