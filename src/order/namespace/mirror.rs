//! The order of Kubernetes' own pass, faults included: Pods, and then everything else.

use super::contents::Contents;
use super::pass::{NamespacePassOptions, Progress, resources_in_order};
use super::sweep::{Clock, Sweep};
use crate::object::wording::counted;
use crate::object::{Finding, Severity};
use crate::order::bands::Band;

pub(super) fn sweep<'a>(contents: &Contents<'a>, options: &'a NamespacePassOptions, clock: Clock) -> Progress<'a> {
    let failures = options.failures();
    let mut progress = Progress::default();
    for resource in resources_in_order(contents, &failures) {
        let failure = failures.get(&resource).copied();
        let sweep = progress.sweeps.push_mut(Sweep::run(&contents.objects_of(&resource), resource, failure, clock));
        if !sweep.resource.is_pods() || sweep.waits.is_empty() {
            continue;
        }
        if sweep.counted().is_empty() {
            progress.findings.push(order_fails_open(sweep.waits.len()));
        } else {
            progress.findings.push(misleading_conditions(sweep.waits.len()));
            progress.held_by = Some(Band::Workloads);
            break;
        }
    }
    progress
}

pub(super) fn misleading_conditions(pods: usize) -> Finding {
    let message = format!("the conditions say that all content is removed, with {} still there", counted(pods, "Pod"));
    Finding::new(Severity::Warning, "misleading-conditions", message)
        .with_help("Kubernetes leaves Pods out of its totals: read the Pods themselves")
}

pub(super) fn order_fails_open(pods: usize) -> Finding {
    let message = format!("deleting Pods fails, so Kubernetes deletes everything else around {}", counted(pods, "Pod"));
    Finding::new(Severity::Warning, "order-fails-open", message)
        .with_help("NetworkPolicies go too: lift what refuses the delete, or stop the Pods")
}
