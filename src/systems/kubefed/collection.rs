//! Which status KubeFed collects for a type.

use super::Hub;
use crate::object::{Finding, Node, Severity};

const GATE: &str = "RawResourceStatusCollection";

#[derive(Debug, Clone, Copy)]
pub(crate) enum Collection<'a> {
    /// Only how propagation went.
    Outcomes,
    /// Each cluster's status, as `remoteStatus`.
    Inline,
    /// The older way: each cluster's status in a separate object of this `statusType`.
    Separate(Node<'a>),
}

impl<'a> Collection<'a> {
    /// Without the object's FederatedTypeConfig nothing says not to collect.
    pub(crate) fn of(federated: Node<'_>, hub: &Hub<'a>, findings: &mut Vec<Finding>) -> Self {
        let Some(type_config) = hub.type_config(federated) else { return Self::Inline };
        if type_config.at("spec.statusCollection").text() != "Enabled" {
            return Self::Outcomes;
        }
        let Some(config) = hub.config else {
            let message = format!("unchecked: whether the feature gate {GATE} is on; it is taken to be");
            findings.push(Finding::new(Severity::Warning, "unchecked", message).with_help("supply the KubeFedConfig"));
            return Self::Inline;
        };
        let is_on = |gate: Node<'_>| gate.get("name").text() == GATE && gate.get("configuration").text() == "Enabled";
        let status_type = type_config.at("spec.statusType");
        if config.at("spec.featureGates").items().any(is_on) {
            Self::Inline
        } else if type_config.name() == "services" && status_type.is_map() {
            Self::Separate(status_type)
        } else {
            let message =
                format!("statusCollection is Enabled, but without the feature gate {GATE} nothing is collected");
            let help = format!("set {GATE} to Enabled in the KubeFedConfig's spec.featureGates");
            findings.push(Finding::new(Severity::Warning, "kubefed-collects-nothing", message).with_help(help));
            Self::Outcomes
        }
    }
}
