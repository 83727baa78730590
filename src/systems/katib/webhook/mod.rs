//! The rules of Katib's validating webhook. Upstream: `ValidateExperiment`.
//!
//! Every error that upstream gives is given here, at its path. Where upstream stops early we go on, to the faults that
//! do not follow from one already reported.

mod choice;
mod cluster;
mod collector;
mod job;
mod parameters;
mod spec;
mod template;
mod template_v1alpha3;
mod trial_parameters;
mod update;

use super::{Experiment, Version};
use crate::object::{Cause, Report};
use crate::validate::Request;

pub(super) fn check(experiment: &Experiment, request: Request<'_>, report: &mut Report) {
    cluster::check_namespace(experiment, request, report);
    if experiment.version == Version::V1beta1 {
        spec::check_name(experiment, report);
    }
    let written = request.object.get("spec");
    if !written.is_set() {
        report
            .reject(written, Cause::Required, "required", "the Experiment has no spec")
            .field("spec.objective")
            .help("add a spec with an objective, an algorithm, parameters and a trialTemplate");
    }
    if !written.is_map() {
        return;
    }
    spec::check_counts(experiment, written, report);
    if let Some(old) = request.old {
        update::check(experiment, old, report);
        if experiment.version == Version::V1alpha3 {
            // This version's webhook asks no more of an update. What cannot work still cannot.
            return parameters::check_each(experiment, report);
        }
    }
    spec::check_objective(experiment, report);
    spec::check_algorithms(experiment, report);
    spec::check_resume_policy(experiment, report);
    match experiment.version {
        Version::V1beta1 => template::check(experiment, request, report),
        Version::V1alpha3 => template_v1alpha3::check(experiment, request, report),
    }
    parameters::check_search_space(experiment.spec(), report);
    parameters::check_each(experiment, report);
    collector::check(experiment, report);
    cluster::check_volume(experiment, request, report);
}
