//! What a stock installation of Katib has. A cluster's `katib-config` ConfigMap can list others.

use super::Version;

pub(super) const NAMESPACE: &str = "kubeflow";

pub(super) const EARLY_STOPPING: &[&str] = &["medianstop"];

/// The collectors that have an image.
pub(super) const COLLECTORS: &[&str] = &["StdOut", "File", "TensorFlowEvent"];

pub(super) fn algorithms(version: Version) -> &'static [&'static str] {
    match version {
        Version::V1alpha3 => &["random", "grid", "tpe", "bayesianoptimization", "cmaes", "hyperband", "enas", "darts"],
        Version::V1beta1 => &[
            "random",
            "grid",
            "tpe",
            "multivariate-tpe",
            "bayesianoptimization",
            "cmaes",
            "sobol",
            "hyperband",
            "pbt",
            "enas",
            "darts",
        ],
    }
}
