//! The Go types of an Experiment, as a table.

use super::Version::{self, V1alpha3, V1beta1};
use Shape::{Flag, Inline, Int32, Labels, List, Number, Object, Opaque, Port, Struct, Text};

#[derive(Debug, Clone, Copy)]
pub(super) enum Shape {
    Text,
    Flag,
    Int32,
    Number,
    /// A number or a name.
    Port,
    /// A map of strings.
    Labels,
    List(&'static Shape),
    /// A struct behind a pointer, so that `{}` differs from absent.
    Struct(&'static [Field]),
    /// A struct held by value, so that `{}` is the same as absent.
    Inline(&'static [Field]),
    /// Any Kubernetes object.
    Object,
    /// Not looked into.
    Opaque,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Field {
    pub(super) key: &'static str,
    pub(super) shape: Shape,
    /// The version that has the field, unless both do.
    pub(super) only_in: Option<Version>,
}

impl Field {
    pub(super) fn is_in(&self, version: Version) -> bool {
        self.only_in.is_none_or(|only| only == version)
    }
}

const fn field(key: &'static str, shape: Shape) -> Field {
    Field { key, shape, only_in: None }
}

const fn only(version: Version, key: &'static str, shape: Shape) -> Field {
    Field { key, shape, only_in: Some(version) }
}

pub(super) static EXPERIMENT: Shape = Struct(&[
    field("apiVersion", Opaque),
    field("kind", Opaque),
    field("metadata", Opaque),
    field("spec", Inline(SPEC)),
    field("status", Opaque),
]);

const SPEC: &[Field] = &[
    field("parameters", PARAMETERS),
    field("objective", Struct(OBJECTIVE)),
    field("algorithm", Struct(ALGORITHM)),
    only(V1beta1, "earlyStopping", Struct(&[field("algorithmName", Text), field("algorithmSettings", PAIRS)])),
    field("trialTemplate", Struct(TRIAL_TEMPLATE)),
    field("parallelTrialCount", Int32),
    field("maxTrialCount", Int32),
    field("maxFailedTrialCount", Int32),
    field("metricsCollectorSpec", Struct(&[field("collector", Struct(COLLECTOR)), field("source", Struct(SOURCE))])),
    field("nasConfig", Struct(NAS_CONFIG)),
    field("resumePolicy", Text),
];

const TEXTS: Shape = List(&Text);
const PAIRS: Shape = List(&Inline(&[field("name", Text), field("value", Text)]));

const PARAMETERS: Shape =
    List(&Inline(&[field("name", Text), field("parameterType", Text), field("feasibleSpace", Inline(SPACE))]));

const SPACE: &[Field] = &[
    field("min", Text),
    field("max", Text),
    field("step", Text),
    field("list", TEXTS),
    only(V1beta1, "distribution", Text),
];

const OBJECTIVE: &[Field] = &[
    field("type", Text),
    field("goal", Number),
    field("objectiveMetricName", Text),
    field("additionalMetricNames", TEXTS),
    only(V1beta1, "metricStrategies", PAIRS),
];

const ALGORITHM: &[Field] = &[
    field("algorithmName", Text),
    field("algorithmSettings", PAIRS),
    only(
        V1alpha3,
        "earlyStopping",
        Struct(&[field("earlyStoppingAlgorithmName", Text), field("earlyStoppingSettings", PAIRS)]),
    ),
];

const TRIAL_TEMPLATE: &[Field] = &[
    field("retain", Flag),
    only(V1alpha3, "goTemplate", Struct(&[field("rawTemplate", Text), field("templateSpec", CONFIG_MAP_ENTRY)])),
    only(V1beta1, "trialSpec", Object),
    only(V1beta1, "configMap", CONFIG_MAP_ENTRY),
    only(V1beta1, "trialParameters", List(&Inline(TRIAL_PARAMETER))),
    only(V1beta1, "primaryPodLabels", Labels),
    only(V1beta1, "primaryContainerName", Text),
    only(V1beta1, "successCondition", Text),
    only(V1beta1, "failureCondition", Text),
];

const CONFIG_MAP_ENTRY: Shape =
    Struct(&[field("configMapName", Text), field("configMapNamespace", Text), field("templatePath", Text)]);

const TRIAL_PARAMETER: &[Field] = &[field("name", Text), field("description", Text), field("reference", Text)];

const COLLECTOR: &[Field] = &[field("kind", Text), field("customCollector", Struct(CONTAINER))];

const SOURCE: &[Field] = &[
    field("httpGet", Struct(HTTP_GET)),
    field("fileSystemPath", Struct(&[field("path", Text), field("kind", Text), only(V1beta1, "format", Text)])),
    field("filter", Struct(&[field("metricsFormat", TEXTS)])),
];

const HTTP_GET: &[Field] = &[
    field("path", Text),
    field("port", Port),
    field("host", Text),
    field("scheme", Text),
    field("httpHeaders", PAIRS),
];

const NAS_CONFIG: &[Field] = &[
    field("graphConfig", Inline(GRAPH_CONFIG)),
    field("operations", List(&Inline(&[field("operationType", Text), field("parameters", PARAMETERS)]))),
];

const GRAPH_CONFIG: &[Field] =
    &[field("numLayers", Int32), field("inputSizes", List(&Int32)), field("outputSizes", List(&Int32))];

const CONTAINER: &[Field] = &[
    field("name", Text),
    field("image", Text),
    field("imagePullPolicy", Text),
    field("command", TEXTS),
    field("args", TEXTS),
    field("workingDir", Text),
    field("env", List(&Inline(&[field("name", Text), field("value", Text), field("valueFrom", Opaque)]))),
    field("envFrom", List(&Opaque)),
    field("ports", List(&Opaque)),
    field("resources", Inline(&[field("limits", Opaque), field("requests", Opaque), field("claims", List(&Opaque))])),
    field("resizePolicy", List(&Opaque)),
    field("restartPolicy", Text),
    field("restartPolicyRules", List(&Opaque)),
    field("volumeMounts", List(&Opaque)),
    field("volumeDevices", List(&Opaque)),
    field("livenessProbe", Opaque),
    field("readinessProbe", Opaque),
    field("startupProbe", Opaque),
    field("lifecycle", Opaque),
    field("securityContext", Opaque),
    field("terminationMessagePath", Text),
    field("terminationMessagePolicy", Text),
    field("stdin", Flag),
    field("stdinOnce", Flag),
    field("tty", Flag),
];
