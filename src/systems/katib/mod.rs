//! Katib, Kubeflow's hyperparameter tuner.

use crate::object::{Node, Report};
use crate::validate::{Request, metadata, names};

pub(crate) fn is_experiment(object: Node<'_>) -> bool {
    object.is("kubeflow.org", "Experiment")
}

pub(crate) fn check_experiment(request: Request<'_>, report: &mut Report) {
    metadata::check(request.object, names::dns_subdomain, report);
    report.unknown(request.object.get("spec"), "unknown-kind", "there are no rules for an Experiment's spec");
}
