//! The kinds that make Pods, and those that scale or protect them.

mod apps;
mod autoscaling;
mod jobs;
mod schedule;

pub(super) use apps::{
    check_daemon_set, check_deployment, check_disruption_budget, check_replica_set, check_replication_controller,
    check_revision, check_stateful_set,
};
pub(super) use autoscaling::check_autoscaler;
pub(super) use jobs::{check_cron_job, check_job};

use crate::object::{Cause, Node, Selector};
use crate::validate::rules::Rules;

/// A workload must select the Pods that it makes.
fn check_selects_template(spec: Node<'_>, rules: &mut Rules<'_>) {
    let selector = spec.get("selector");
    match Selector::read(selector) {
        Ok(selector) if selector.matches(template_labels(spec)) => {}
        Ok(_) => refuse_labels(spec, rules),
        Err(_) => {}
    }
}

fn template_labels(spec: Node<'_>) -> Node<'_> {
    spec.get("template").metadata().get("labels")
}

fn refuse_labels(spec: Node<'_>, rules: &mut Rules<'_>) {
    rules
        .reject(
            template_labels(spec),
            Cause::Invalid,
            "selector-mismatch",
            "the selector does not match the template's labels",
        )
        .under(spec, ".template.metadata.labels")
        .help("use the same labels in both places");
}
