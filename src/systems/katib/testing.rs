//! Sound Experiments for tests to spoil.

use crate::object::testing::source;
use crate::{CheckOptions, Checker, CheckerSetup, Finding, Judgement};

pub(super) const BETA: &str = r#"apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata: {name: tune, namespace: ml}
spec:
  maxTrialCount: 9
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: rate, parameterType: double, feasibleSpace: {min: "0.1", max: "0.5"}}
    - {name: solver, parameterType: categorical, feasibleSpace: {list: [sgd, adam]}}
  trialTemplate:
    primaryContainerName: fit
    trialParameters:
      - {name: lr, reference: rate}
      - {name: opt, reference: solver}
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - {name: fit, image: fit, args: ["${trialParameters.lr}", "${trialParameters.opt}"]}
"#;

pub(super) const ALPHA: &str = r#"apiVersion: kubeflow.org/v1alpha3
kind: Experiment
metadata: {name: tune, namespace: ml}
spec:
  maxTrialCount: 9
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: rate, parameterType: double, feasibleSpace: {min: "0.1", max: "0.5"}}
  trialTemplate:
    goTemplate:
      rawTemplate: |
        apiVersion: batch/v1
        kind: Job
        metadata:
          name: {{.Trial}}
          namespace: {{.NameSpace}}
"#;

const NAMESPACE: &str = "apiVersion: v1
kind: Namespace
metadata:
  name: ml
  labels: {katib.kubeflow.org/metrics-collector-injection: enabled, katib-metricscollector-injection: enabled}
";

/// An Experiment in a cluster whose namespace `ml` is ready for it.
#[derive(Clone)]
pub(super) struct Case {
    pub(super) text: String,
    setup: CheckerSetup,
}

impl Case {
    pub(super) fn new(text: &str) -> Self {
        Self { text: text.to_owned(), setup: CheckerSetup { context: vec![source(NAMESPACE)], old: Vec::new() } }
    }

    #[track_caller]
    pub(super) fn edit(self, from: &str, to: &str) -> Self {
        assert!(self.text.contains(from), "no {from}");
        Self { text: self.text.replacen(from, to, 1), ..self }
    }

    /// Adds a member to `spec`.
    pub(super) fn with_spec(self, member: &str) -> Self {
        self.edit("\nspec:\n", &format!("\nspec:\n  {member}\n"))
    }

    /// Removes the first block member called `key`, with all that is under it.
    pub(super) fn without(self, key: &str) -> Self {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let mut lines = self.text.split_inclusive('\n').skip_while(|line| !line.trim().starts_with(&format!("{key}:")));
        let first = lines.next().unwrap();
        let member = first.to_owned() + &lines.take_while(|line| indent(line) > indent(first)).collect::<String>();
        self.edit(&member, "")
    }

    pub(super) fn with_context(mut self, objects: &str) -> Self {
        self.setup.context.push(source(objects));
        self
    }

    /// Supplies the ConfigMap `kubeflow/NAME`.
    pub(super) fn with_config_map(self, name: &str, key: &str, value: &str) -> Self {
        let metadata = serde_json::json!({"name": name, "namespace": "kubeflow"});
        let map =
            serde_json::json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {key: value}});
        self.with_context(&map.to_string())
    }

    pub(super) fn updating(mut self, old: &str) -> Self {
        self.setup.old.push(source(old));
        self
    }

    pub(super) fn judge(&self) -> Judgement {
        Checker::new(&self.setup, &CheckOptions::default()).unwrap().check(&source(&self.text)).remove(0)
    }

    /// Asserts every finding, each as `CODE [CAUSE] [FIELD] at UNDERLINED`.
    #[track_caller]
    pub(super) fn gives(&self, expected: &[&str]) -> &Self {
        let found: Vec<_> = self.judge().findings.iter().map(|finding| self.summary(finding)).collect();
        assert_eq!(found, expected);
        self
    }

    /// Asserts a part of the first finding's help.
    #[track_caller]
    pub(super) fn helps(&self, expected: &str) {
        let help = self.judge().findings.remove(0).help.unwrap();
        assert!(help.contains(expected), "{help}");
    }

    fn summary(&self, finding: &Finding) -> String {
        let line = self.text.lines().nth(finding.line.unwrap() as usize - 1).unwrap();
        let underlined = line.get(finding.column.unwrap() as usize - 1..finding.end_column.unwrap() as usize - 1);
        let cause = finding.cause_type.as_deref().map(|cause| cause.trim_start_matches("FieldValue"));
        let words = [Some(finding.code.as_str()), cause, finding.field.as_deref(), Some("at"), underlined];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}
