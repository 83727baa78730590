//! What the mutating webhook fills in. Upstream: `Experiment.SetDefault`.

use std::collections::BTreeSet;

use super::{Version, stock};
use crate::object::{Node, NodeId, Tree, Value};

pub(super) fn apply(tree: &mut Tree, version: Version) {
    let id = tree.root().id();
    let mut root = Filler { tree, id };
    let mut spec = root.child("spec", Value::Map);
    spec.child("parallelTrialCount", Value::Int(3));
    match version {
        Version::V1beta1 => {
            spec.text("resumePolicy", "Never");
            metric_strategies(spec.existing("objective"));
            distributions(spec.existing("parameters"));
            job_conventions(spec.existing("trialTemplate"));
        }
        Version::V1alpha3 => {
            spec.text("resumePolicy", "LongRunning");
            stock_template(&mut spec);
        }
    }
    collector(spec.child("metricsCollectorSpec", Value::Map), version);
}

fn metric_strategies(mut objective: Filler<'_>) {
    let strategy = match objective.get("type").text() {
        "minimize" => "min",
        "maximize" => "max",
        _ => "latest",
    };
    let covered: BTreeSet<_> = objective.get("metricStrategies").items().map(|it| it.get("name").text()).collect();
    let uncovered: Vec<_> = std::iter::once(objective.get("objectiveMetricName"))
        .chain(objective.get("additionalMetricNames").items())
        .map(Node::text)
        .filter(|metric| !covered.contains(metric))
        .map(str::to_owned)
        .collect();
    let mut strategies = objective.child("metricStrategies", Value::List);
    for metric in uncovered {
        strategies.push_map().text("name", &metric).text("value", strategy);
    }
}

fn distributions(Filler { tree, id }: Filler<'_>) {
    let parameters: Vec<_> = id.into_iter().flat_map(|list| tree.node(list).items()).map(Node::id).collect();
    for id in parameters {
        Filler { tree, id }.child("feasibleSpace", Value::Map).text("distribution", "uniform");
    }
}

/// How to tell that a job has ended, and which of its Pods reports, for the kinds that Katib knows.
fn job_conventions(mut template: Filler<'_>) {
    let (success, labels): (_, &[_]) = match template.get("trialSpec").kind() {
        "Job" => ("Complete", &[]),
        "TrainJob" => (
            "Complete",
            &[("jobset.sigs.k8s.io/replicatedjob-name", "node"), ("batch.kubernetes.io/job-completion-index", "0")],
        ),
        "TFJob" | "PyTorchJob" | "XGBoostJob" | "MPIJob" => {
            ("Succeeded", &[("training.kubeflow.org/job-role", "master")])
        }
        _ => return,
    };
    template.text("successCondition", &condition(success)).text("failureCondition", &condition("Failed"));
    if !labels.is_empty() && !template.get("primaryPodLabels").exists() {
        let mut map = template.child("primaryPodLabels", Value::Map);
        for (key, value) in labels {
            map.text(key, value);
        }
    }
}

/// The GJSON path that matches when a job's condition of this type is true.
pub(super) fn condition(condition_type: &str) -> String {
    format!(r#"status.conditions.#(type=="{condition_type}")#|#(status=="True")#"#)
}

fn stock_template(spec: &mut Filler<'_>) {
    if !spec.get("trialTemplate").exists() {
        spec.child("trialTemplate", Value::Map).child("retain", Value::Bool(true));
    }
    let mut template = spec.existing("trialTemplate");
    let mut source = template.child("goTemplate", Value::Map);
    if !source.get("rawTemplate").exists() && !source.get("templateSpec").exists() {
        source
            .child("templateSpec", Value::Map)
            .text("configMapName", "trial-template")
            .text("configMapNamespace", stock::NAMESPACE)
            .text("templatePath", "defaultTrialTemplate.yaml");
    }
}

fn collector(mut metrics: Filler<'_>, version: Version) {
    if !metrics.get("collector").exists() {
        metrics.child("collector", Value::Map).text("kind", "StdOut");
    }
    match metrics.get("collector").kind() {
        "File" => {
            let mut source = metrics.child("source", Value::Map);
            let mut file = source.child("fileSystemPath", Value::Map);
            file.text("kind", "File").text("path", "/var/log/katib/metrics.log");
            if version == Version::V1beta1 {
                file.text("format", "TEXT");
            }
        }
        "TensorFlowEvent" => {
            let mut source = metrics.child("source", Value::Map);
            source
                .child("fileSystemPath", Value::Map)
                .text("kind", "Directory")
                .text("path", "/var/log/katib/tfevent/");
        }
        "PrometheusMetric" => {
            let mut source = metrics.child("source", Value::Map);
            let mut endpoint = source.child("httpGet", Value::Map);
            if let Some(id) = endpoint.id {
                endpoint.tree.retain(id, |member| (member.key(), member.text()) != ("port", "0"));
            }
            endpoint.text("path", "/metrics").child("port", Value::Int(8080));
        }
        _ => {}
    }
}

/// Adds what is missing under one value. Under a value that is absent, or of the wrong type, it does nothing.
struct Filler<'a> {
    tree: &'a mut Tree,
    id: Option<NodeId>,
}

impl Filler<'_> {
    fn get(&self, key: &'static str) -> Node<'_> {
        // No field has an empty key, which makes it the way to an absent node.
        self.id.map_or_else(|| self.tree.root().get(""), |id| self.tree.node(id).get(key))
    }

    fn existing(&mut self, key: &'static str) -> Filler<'_> {
        Filler { id: self.get(key).id(), tree: self.tree }
    }

    /// The member `key`, which is first set to `default` if it is absent.
    fn child(&mut self, key: &'static str, default: Value<'_>) -> Filler<'_> {
        let map = self.id.filter(|&id| self.tree.node(id).is_map());
        let id = self.get(key).id().or_else(|| Some(self.tree.insert(map?, key, default)));
        Filler { tree: self.tree, id }
    }

    fn text(&mut self, key: &'static str, default: &str) -> &mut Self {
        self.child(key, Value::Str(default));
        self
    }

    fn push_map(&mut self) -> Filler<'_> {
        let list = self.id.filter(|&id| self.tree.node(id).is_list());
        Filler { id: list.map(|list| self.tree.push(list, Value::Map)), tree: self.tree }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Experiment;
    use crate::object::Report;
    use crate::object::testing::tree;

    #[track_caller]
    fn assert_default(version: &str, spec: &str, path: &str, expected: &str) {
        let written = tree(&format!("apiVersion: kubeflow.org/{version}\nspec: {{{spec}}}"));
        let experiment = Experiment::read(written.root(), &mut Report::default()).unwrap();
        assert_eq!(experiment.root().at(path).to_json(), tree(&format!("it: {expected}")).root().get("it").to_json());
    }

    #[test]
    fn an_empty_spec_differs_by_version() {
        let both = "parallelTrialCount: 3, metricsCollectorSpec: {collector: {kind: StdOut}}";
        assert_default("v1beta1", "resumePolicy: ''", "spec", &format!("{{{both}, resumePolicy: Never}}"));
        let template = "{retain: true, goTemplate: {templateSpec: \
            {configMapName: trial-template, configMapNamespace: kubeflow, templatePath: defaultTrialTemplate.yaml}}}";
        let expected = format!("{{{both}, resumePolicy: LongRunning, trialTemplate: {template}}}");
        assert_default("v1alpha3", "", "spec", &expected);
        assert_default("v1alpha3", "trialTemplate: {}", "spec.trialTemplate.retain", "null");
    }

    #[test]
    fn every_metric_gets_a_strategy() {
        assert_default(
            "v1beta1",
            "objective: {type: maximize, objectiveMetricName: a, additionalMetricNames: [b, c], \
                metricStrategies: [{name: b, value: latest}]}",
            "spec.objective.metricStrategies",
            "[{name: b, value: latest}, {name: a, value: max}, {name: c, value: max}]",
        );
    }

    #[test]
    fn only_top_level_parameters_get_a_distribution() {
        let spec = "parameters: [{}], nasConfig: {operations: [{parameters: [{}]}]}";
        assert_default("v1beta1", spec, "spec.parameters", "[{feasibleSpace: {distribution: uniform}}]");
        assert_default("v1beta1", spec, "spec.nasConfig.operations", "[{parameters: [{}]}]");
    }

    #[test]
    fn a_known_job_gets_its_conventions() {
        let job = "trialTemplate: {trialSpec: {kind: MPIJob}, primaryPodLabels: {}}";
        let succeeded = r#"'status.conditions.#(type=="Succeeded")#|#(status=="True")#'"#;
        assert_default("v1beta1", job, "spec.trialTemplate.successCondition", succeeded);
        let labels = "spec.trialTemplate.primaryPodLabels";
        assert_default("v1beta1", job, labels, "{training.kubeflow.org/job-role: master}");
        let labelled = "trialTemplate: {trialSpec: {kind: TrainJob}, primaryPodLabels: {a: b}}";
        assert_default("v1beta1", labelled, labels, "{a: b}");
    }

    #[test]
    fn a_collector_gets_its_source() {
        for (version, kind, written, expected) in [
            ("v1beta1", "File", "fileSystemPath: {path: /a}", "fileSystemPath: {path: /a, kind: File, format: TEXT}"),
            ("v1alpha3", "File", "", "fileSystemPath: {path: /var/log/katib/metrics.log, kind: File}"),
            ("v1beta1", "TensorFlowEvent", "", "fileSystemPath: {path: /var/log/katib/tfevent/, kind: Directory}"),
            ("v1beta1", "PrometheusMetric", "httpGet: {port: 0}", "httpGet: {path: /metrics, port: 8080}"),
            ("v1beta1", "PrometheusMetric", "httpGet: {port: '0'}", "httpGet: {path: /metrics, port: 8080}"),
        ] {
            let spec = format!("metricsCollectorSpec: {{collector: {{kind: {kind}}}, source: {{{written}}}}}");
            assert_default(version, &spec, "spec.metricsCollectorSpec.source", &format!("{{{expected}}}"));
        }
    }
}
