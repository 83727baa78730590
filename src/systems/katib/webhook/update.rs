//! What an update may change.

use std::collections::BTreeMap;

use crate::object::wording::{counted, quoted};
use crate::object::{Cause, Node, Report};
use crate::systems::katib::experiment::int32;
use crate::systems::katib::{Experiment, Version};

/// The only fields of the spec that can change.
pub(super) const COUNTS: [&str; 3] = ["maxFailedTrialCount", "maxTrialCount", "parallelTrialCount"];

pub(super) fn check(new: &Experiment, old: Node<'_>, report: &mut Report) {
    if !new.is_well_typed {
        return;
    }
    // Faults of the stored object are not this request's, and their positions are in another source.
    let old = Experiment::read(old, &mut Report::default());
    let Some(old) = old.filter(|old| old.version == new.version && old.is_well_typed) else {
        let version = new.version.name();
        report
            .unchecked(
                new.spec(),
                format!("what this update changes, as the stored object is not readable as {version}"),
            )
            .help("supply the stored Experiment as the cluster serves it in this version");
        return;
    };
    let mut changes = Changes::default();
    changes.compare(new.spec(), old.spec(), Part::Spec);
    if (changes.has_count || changes.forbidden.is_some()) && new.version == Version::V1beta1 {
        check_restart(new, &old, report);
    }
    if let Some(change) = changes.forbidden {
        let message = format!("{} differs from the stored Experiment, and cannot change", quoted(&change.path()));
        report
            .reject(change, Cause::Forbidden, "immutable", message)
            .field("spec")
            .help("change only maxTrialCount, parallelTrialCount and maxFailedTrialCount, or create a new Experiment");
    } else if let Some(change) = changes.doubtful {
        report
            .unchecked(change, "whether this is a change, which Katib refuses, or the stored value spelled another way")
            .help("write it as the stored Experiment does");
    }
}

fn check_restart(new: &Experiment, old: &Experiment, report: &mut Report) {
    let holding = |name| old.root().condition(name).filter(|condition| condition.get("status").text() == "True");
    let ran_out = holding("Succeeded").is_some_and(|it| it.get("reason").text() == "ExperimentMaxTrialsReached");
    let is_resumable = matches!(old.spec().get("resumePolicy").text(), "LongRunning" | "FromVolume");
    if holding("Succeeded").or(holding("Failed")).is_some() && !(ran_out && is_resumable) {
        let message = if ran_out {
            "the Experiment has ended, and its resumePolicy does not let it restart"
        } else {
            "the Experiment has ended, and only one that succeeded by reaching maxTrialCount can restart"
        };
        report
            .reject(new.spec().get("resumePolicy"), Cause::Invalid, "katib-not-restartable", message)
            .help("create a new Experiment; with resumePolicy LongRunning or FromVolume it can be extended later");
    }
    let max = new.spec().get("maxTrialCount");
    let trials = old.root().at("status.trials").int().and_then(|it| usize::try_from(it).ok()).unwrap_or_default();
    // A count below 1 is another rule's finding.
    if int32(max).and_then(|max| usize::try_from(max).ok()).is_some_and(|max| (1..=trials).contains(&max)) {
        let message =
            format!("the Experiment already has {}, and a changed spec must allow more", counted(trials, "Trial"));
        report.reject(max, Cause::Invalid, "out-of-range", message).help(format!("raise maxTrialCount above {trials}"));
    }
}

/// Where in the spec a value is, which decides what a difference means.
#[derive(Clone, Copy)]
enum Part {
    Spec,
    Count,
    Fixed,
    Metrics,
    Container,
    /// Stored as Go writes it, which we do not imitate: `0.5` CPUs become `500m`, and `readOnly: false` vanishes.
    ContainerDetail,
}

impl Part {
    fn member(self, key: &str) -> Self {
        match (self, key) {
            (Self::Spec, _) if COUNTS.contains(&key) => Self::Count,
            (Self::Spec, "metricsCollectorSpec") => Self::Metrics,
            (Self::Metrics, "customCollector") => Self::Container,
            (Self::Spec, _) | (Self::Container, "name" | "image" | "command" | "args") => Self::Fixed,
            (Self::Container, _) => Self::ContainerDetail,
            _ => self,
        }
    }
}

/// The first difference of each sort, as a node of the new spec. What was removed is an absent node.
#[derive(Default)]
struct Changes<'a> {
    has_count: bool,
    forbidden: Option<Node<'a>>,
    doubtful: Option<Node<'a>>,
}

impl<'a> Changes<'a> {
    fn compare(&mut self, new: Node<'a>, old: Node<'a>, part: Part) {
        if new.is_map() && old.is_map() {
            let mut stored: BTreeMap<_, _> = old.members().map(|member| (member.key(), member)).collect();
            for member in new.members() {
                match stored.remove(member.key()) {
                    Some(before) => self.compare(member, before, part.member(member.key())),
                    None => self.note(part.member(member.key()), || member),
                }
            }
            stored.into_keys().for_each(|key| self.note(part.member(key), || new.get(key)));
        } else if new.value() != old.value() || new.len() != old.len() {
            self.note(part, || new);
        } else {
            new.items().zip(old.items()).for_each(|(item, before)| self.compare(item, before, part));
        }
    }

    fn note(&mut self, part: Part, node: impl FnOnce() -> Node<'a>) {
        match part {
            Part::Count => self.has_count = true,
            Part::ContainerDetail => self.doubtful = self.doubtful.or_else(|| Some(node())),
            _ => self.forbidden = self.forbidden.or_else(|| Some(node())),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::systems::katib::testing::{ALPHA, BETA, Case};

    fn ended(text: &str, condition: &str, reason: &str) -> String {
        format!("{text}status: {{trials: 9, conditions: [{{type: {condition}, status: 'True', reason: {reason}}}]}}")
    }

    #[test]
    fn only_the_counts_can_change() {
        for text in [BETA, ALPHA] {
            let update = Case::new(text).updating(text);
            update.clone().without("maxTrialCount").with_spec("parallelTrialCount: 5").gives(&[]);
            update.clone().edit("\"0.5\"", "\"0.6\"").gives(&["immutable Forbidden spec at \"0.6\""]);
            update.edit("minimize", "maximize").gives(&["immutable Forbidden spec at maximize"]);
        }
        Case::new(BETA)
            .updating(&BETA.replace("loss", "loss, goal: 0"))
            .gives(&["immutable Forbidden spec at objective"]);
    }

    #[test]
    fn defaults_and_zero_values_are_no_change() {
        let stored = Case::new(BETA)
            .with_spec("resumePolicy: Never")
            .edit("loss", "loss, metricStrategies: [{name: loss, value: min}]")
            .edit("\"0.5\"", "\"0.5\", distribution: uniform");
        Case::new(BETA)
            .edit("random", "random, algorithmSettings: []")
            .edit("  trialTemplate:", "  trialTemplate:\n    retain: false")
            .updating(&ended(&stored.text, "Failed", "ExperimentFailed"))
            .gives(&[]);
    }

    #[test]
    fn only_an_experiment_that_ran_out_of_trials_restarts() {
        let refused = ["katib-not-restartable Invalid spec.resumePolicy at LongRunning"];
        let resumable = Case::new(BETA).with_spec("resumePolicy: LongRunning");
        let extend = |case: &Case, condition, reason| {
            case.clone().edit("Count: 9", "Count: 10").updating(&ended(&case.text, condition, reason))
        };
        extend(&resumable, "Succeeded", "ExperimentMaxTrialsReached").gives(&[]);
        extend(&resumable, "Succeeded", "ExperimentGoalReached").gives(&refused);
        extend(&resumable, "Failed", "ExperimentFailed").gives(&refused);
        extend(&Case::new(BETA), "Succeeded", "ExperimentMaxTrialsReached")
            .gives(&["katib-not-restartable Invalid spec.resumePolicy at spec"]);
        extend(&Case::new(ALPHA), "Failed", "ExperimentFailed").gives(&[]);
    }

    #[test]
    fn a_changed_spec_must_allow_more_trials() {
        Case::new(BETA)
            .with_spec("parallelTrialCount: 4")
            .updating(&ended(BETA, "Running", "ExperimentRunning"))
            .gives(&["out-of-range Invalid spec.maxTrialCount at 9"]);
    }

    #[test]
    fn v1alpha3_checks_nothing_else_on_update() {
        let case = Case::new(ALPHA).edit("random", "homemade");
        case.clone().updating(&case.text).gives(&[]);
    }

    #[test]
    fn what_cannot_be_compared_is_unchecked() {
        Case::new(BETA).updating(ALPHA).gives(&["unchecked spec at spec"]);
        let custom = |container: &str| {
            Case::new(BETA).with_spec(&format!(
                "metricsCollectorSpec: {{collector: {{kind: Custom, customCollector: {container}}}}}"
            ))
        };
        let stored = custom("{image: a, resources: {limits: {cpu: 500m}}}").text;
        custom("{image: a, resources: {limits: {cpu: 0.5}}}")
            .updating(&stored)
            .gives(&["unchecked spec.metricsCollectorSpec.collector.customCollector.resources.limits.cpu at 0.5"]);
        custom("{image: b, resources: {limits: {cpu: 500m}}}")
            .updating(&stored)
            .gives(&["immutable Forbidden spec at b"]);
    }
}
