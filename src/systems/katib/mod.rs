//! Katib, Kubeflow's hyperparameter tuner.
//!
//! The Experiment's CRD has no schema. As upstream does, we decode it, default it, and only then apply rules.

mod decode;
mod defaults;
mod experiment;
mod go_template;
mod placeholders;
mod shape;
mod stock;
#[cfg(test)]
mod testing;
mod webhook;

use experiment::{Experiment, Version};

use crate::object::wording::quoted;
use crate::object::{Node, Report};
use crate::validate::{Request, metadata, names};

pub(crate) fn is_experiment(object: Node<'_>) -> bool {
    object.is("kubeflow.org", "Experiment")
}

pub(crate) fn check_experiment(request: Request<'_>, report: &mut Report) {
    let object = request.object;
    metadata::check(object, names::dns_subdomain, report);
    match Experiment::read(object, report) {
        Some(experiment) => webhook::check(&experiment, request, report),
        None => {
            let message = format!("there are no rules for version {} of an Experiment", quoted(object.version()));
            report
                .unknown(object.get("apiVersion"), "unknown-kind", message)
                .help("use kubeflow.org/v1beta1, or ask a cluster: kubectl create --dry-run=server -f FILE");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::testing::{ALPHA, BETA, Case};
    use crate::Verdict;

    #[test]
    fn a_sound_experiment_has_no_finding() {
        Case::new(BETA).gives(&[]);
        Case::new(ALPHA).gives(&[]);
    }

    #[test]
    fn another_version_is_unknown() {
        let case = Case::new(BETA).edit("v1beta1", "v1alpha2");
        case.gives(&["unknown-kind apiVersion at kubeflow.org/v1alpha2"]);
        assert_eq!(case.judge().verdict, Verdict::Unknown);
    }

    #[test]
    fn independent_faults_come_in_one_run() {
        Case::new(BETA).edit("minimize", "least").edit("double", "float").edit("\"0.1\"", "0.1").gives(&[
            "wrong-type BadRequest spec.parameters[0].feasibleSpace.min at 0.1",
            "unsupported-value Invalid spec.objective.type at least",
            "unsupported-value Invalid spec.parameters[0].parameterType at float",
        ]);
    }
}
