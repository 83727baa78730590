//! What the webhook looks up in the cluster.

use super::choice::closest_name;
use crate::object::wording::quoted;
use crate::object::{Cause, Node, Report};
use crate::systems::katib::experiment::string;
use crate::systems::katib::{Experiment, Version};
use crate::validate::{Request, Wanted};

const HOW_TO_SUPPLY: &str = "beside the Experiment, or as context: --with FILE in the program";

pub(super) const NAME_A_NAMESPACE: &str = "set metadata.namespace, or give a default: -n NAMESPACE in the program";

pub(super) fn check_namespace(experiment: &Experiment, request: Request<'_>, report: &mut Report) {
    let label = match experiment.version {
        Version::V1beta1 => "katib.kubeflow.org/metrics-collector-injection",
        Version::V1alpha3 => "katib-metricscollector-injection",
    };
    let field = experiment.root().metadata().get("namespace");
    let question = |namespace: &str| format!("whether {namespace} has the label {label}=enabled, which Katib requires");
    let Some(name) = request.namespace else {
        let help = format!("{NAME_A_NAMESPACE}; then supply that Namespace {HOW_TO_SUPPLY}");
        report.unchecked(field, question("the namespace")).help(help);
        return;
    };
    match request.cluster.find(Wanted { group: "", kind: "Namespace", namespace: "", name }) {
        None => {
            let help = format!("supply the Namespace {HOW_TO_SUPPLY}");
            report.unchecked(field, question(&format!("namespace {}", quoted(name)))).help(help);
        }
        Some(namespace) if namespace.label(label).text() != "enabled" => {
            let message = format!("namespace {} lacks the label {label}=enabled, which Katib requires", quoted(name));
            report
                .reject(field, Cause::BadRequest, "katib-namespace-label", message)
                .without_field()
                .help(format!("kubectl label --overwrite namespace {} {label}=enabled", quoted(name)));
        }
        Some(_) => {}
    }
}

/// A new Experiment that resumes from a volume must not find one left by an earlier Experiment of its name.
pub(super) fn check_volume(experiment: &Experiment, request: Request<'_>, report: &mut Report) {
    let policy = experiment.spec().get("resumePolicy");
    let (name, algorithm) = (experiment.root().name(), experiment.spec().at("algorithm.algorithmName").text());
    let is_new = experiment.version == Version::V1beta1 && request.old.is_none();
    if !is_new || policy.text() != "FromVolume" || name.is_empty() || algorithm.is_empty() {
        return;
    }
    let name = &format!("{name}-{algorithm}-{}", request.namespace.unwrap_or("NAMESPACE"));
    if request.cluster.find(Wanted { group: "", kind: "PersistentVolume", namespace: "", name }).is_some() {
        let message = format!("FromVolume needs a new PersistentVolume {}, and one already exists", quoted(name));
        report
            .reject(policy, Cause::BadRequest, "katib-volume-exists", message)
            .without_field()
            .help("rename the Experiment, or delete the volume if its data is no longer needed");
    } else {
        report
            .unchecked(policy, format!("whether a PersistentVolume {} exists, which Katib would refuse", quoted(name)))
            .help(format!("if the cluster has one, supply it {HOW_TO_SUPPLY}"));
    }
}

/// The template that `reference` names in a ConfigMap. If there is none, a finding says why.
pub(super) fn template_text<'a>(reference: Node<'a>, request: Request<'a>, report: &mut Report) -> Option<&'a str> {
    if !reference.is_map() {
        return None;
    }
    let fields = ["configMapName", "configMapNamespace", "templatePath"].map(|key| reference.get(key));
    let missing: Vec<_> = fields.iter().filter(|field| !field.is_set()).map(|field| field.key()).collect();
    if !missing.is_empty() {
        let message = format!("{} lacks {}", reference.key(), missing.join(" and "));
        let help = "give all of configMapName, configMapNamespace and templatePath";
        let draft = report.reject(reference, Cause::Required, "required", message).help(help);
        if reference.key() == "templateSpec" {
            // v1alpha3 has no rule of its own for this: it fails to find the template.
            draft.field(super::job::TEMPLATE);
        }
        return None;
    }
    let [name_field, _, key_field] = fields;
    let [name, namespace, key] = fields.map(string);
    let (name, namespace, key) = (name?, namespace?, key?);
    let shown = quoted(&format!("{namespace}/{name}"));
    let Some(config_map) = request.cluster.find(Wanted { group: "", kind: "ConfigMap", namespace, name }) else {
        report
            .unchecked(name_field, format!("the trial template, which is in ConfigMap {shown}"))
            .help(format!("supply the ConfigMap {HOW_TO_SUPPLY}"));
        return None;
    };
    let data = config_map.get("data");
    let text = data.get(key).str();
    if text.is_none() {
        let help = closest_name(key, data.members().map(Node::key).filter(|&other| other != key))
            .map_or("name a key under the ConfigMap's data".to_owned(), |it| format!("did you mean {}?", quoted(it)));
        let message = format!("ConfigMap {shown} has no template {}", quoted(key));
        report
            .reject(key_field, Cause::Invalid, "katib-template-not-found", message)
            .field(super::job::TEMPLATE)
            .help(help);
    }
    text
}

#[cfg(test)]
mod tests {
    use crate::systems::katib::testing::{ALPHA, BETA, Case};

    #[test]
    fn the_namespace_needs_its_versions_label() {
        let old_label = "{apiVersion: v1, kind: Namespace, \
            metadata: {name: ml, labels: {katib-metricscollector-injection: enabled}}}";
        Case::new(ALPHA).with_context(old_label).gives(&[]);
        Case::new(BETA).with_context(old_label).gives(&["katib-namespace-label BadRequest at ml"]);
    }

    #[test]
    fn a_namespace_that_is_not_supplied_is_unchecked() {
        Case::new(BETA).edit(": ml", ": lab").gives(&["unchecked metadata.namespace at lab"]).helps("--with FILE");
        Case::new(BETA).edit(", namespace: ml", "").gives(&["unchecked metadata.namespace at metadata"]).helps("-n ");
    }

    #[test]
    fn a_volume_must_be_new() {
        let case = Case::new(BETA).with_spec("resumePolicy: FromVolume");
        case.gives(&["unchecked spec.resumePolicy at FromVolume"]);
        let case = case.with_context("{apiVersion: v1, kind: PersistentVolume, metadata: {name: tune-random-ml}}");
        case.gives(&["katib-volume-exists BadRequest at FromVolume"]);
        case.clone().updating(&case.text).gives(&[]);
    }
}
