//! The name, the counts, the objective and the algorithms.

use super::choice;
use crate::object::wording::quoted;
use crate::object::{Cause, Node, Report};
use crate::systems::katib::experiment::{int32, string};
use crate::systems::katib::{Experiment, Version, stock};
use crate::validate::names;

const NAME_BYTES: usize = 40;

pub(super) fn check_name(experiment: &Experiment, report: &mut Report) {
    let (name, is_generated) = (experiment.name(), experiment.root().name().is_empty());
    if names::dns_subdomain(&name).is_err() {
        // The API server refuses it before the webhook is asked.
        return;
    }
    let field = experiment.root().metadata().get(if is_generated { "generateName" } else { "name" });
    let mut refuse = |message: String, help: String| {
        report.reject(field, Cause::Invalid, "invalid-name", message).field("metadata.name").help(help);
    };
    if !name.starts_with(|first: char| first.is_ascii_lowercase()) {
        let message = format!("{} must start with a letter, because a Service is named after it", quoted(field.text()));
        refuse(message, "put a lower-case letter first".to_owned());
    }
    if name.len() > NAME_BYTES {
        let suffix = if is_generated { " with its random suffix" } else { "" };
        let message = format!("the name is {} characters long{suffix}, and Katib's limit is {NAME_BYTES}", name.len());
        refuse(message, format!("shorten it by {}", name.len() - NAME_BYTES));
    }
}

/// `written` is the spec before defaulting.
pub(super) fn check_counts(experiment: &Experiment, written: Node<'_>, report: &mut Report) {
    let [failed, max, parallel] = super::update::COUNTS.map(|key| experiment.spec().get(key));
    for (count, least) in [(failed, 0), (max, 1), (parallel, 1)] {
        if int32(count).is_some_and(|count| count < least) {
            report
                .reject(count, Cause::Invalid, "out-of-range", format!("{} must be at least {least}", count.key()))
                .help("raise it, or leave it out");
        }
    }
    let limit = int32(max).filter(|_| experiment.version == Version::V1beta1);
    for count in [failed, parallel] {
        let Some((value, limit)) = int32(count).zip(limit).filter(|(value, limit)| value > limit) else { continue };
        let (key, is_default) = (count.key(), !written.get(count.key()).is_set());
        let verb = if is_default { "defaults to" } else { "is" };
        let message = format!("{key} {verb} {value}, which is more than the maxTrialCount of {limit}");
        report
            .reject(count, Cause::Invalid, "out-of-range", message)
            .place(if is_default { max } else { count }.place())
            .help(format!("set {key} to no more than maxTrialCount, or raise maxTrialCount"));
    }
}

pub(super) fn check_objective(experiment: &Experiment, report: &mut Report) {
    let objective = experiment.spec().get("objective");
    if !objective.is_set() {
        report
            .reject(objective, Cause::Required, "required", "objective is missing")
            .help("say what to optimize, such as objective: {type: minimize, objectiveMetricName: loss}");
    }
    if !objective.is_map() {
        return;
    }
    choice::require(objective.get("type"), &["minimize", "maximize"], report);
    let (metric, others) = (objective.get("objectiveMetricName"), objective.get("additionalMetricNames"));
    if !metric.is_set() {
        report
            .reject(metric, Cause::Required, "required", choice::complaint(metric))
            .help("name the metric as the training code reports it");
    }
    let repeat = others.items().find(|&other| string(other).is_some_and(|name| Some(name) == string(metric)));
    if let Some(repeat) = repeat.filter(|_| experiment.version == Version::V1beta1) {
        let message = format!("{} is the objective metric, so it cannot be an additional one", quoted(repeat.text()));
        report
            .reject(others, Cause::Invalid, "duplicate", message)
            .place(repeat.place())
            .help("remove it from the list");
    }
}

pub(super) fn check_algorithms(experiment: &Experiment, report: &mut Report) {
    let (algorithm, early_stopping) = (experiment.spec().get("algorithm"), experiment.spec().get("earlyStopping"));
    if !algorithm.is_set() {
        report
            .reject(algorithm, Cause::Required, "required", "algorithm is missing")
            .help("say how to search, such as algorithm: {algorithmName: random}");
    }
    for (section, installed) in
        [(algorithm, stock::algorithms(experiment.version)), (early_stopping, stock::EARLY_STOPPING)]
    {
        let field = section.get("algorithmName");
        let Some(name) = string(field).filter(|name| section.is_map() && !installed.contains(name)) else { continue };
        let draft = if name.is_empty() {
            report.reject(field, Cause::Required, "required", choice::complaint(field))
        } else {
            let message = format!("a stock Katib {} has no algorithm {}", experiment.version.name(), quoted(name));
            report.reject(field, Cause::Invalid, "unsupported-value", message)
        };
        draft.help(choice::advice(name, installed));
    }
}

pub(super) fn check_resume_policy(experiment: &Experiment, report: &mut Report) {
    let policies: &[_] = match experiment.version {
        Version::V1beta1 => &["Never", "LongRunning", "FromVolume"],
        Version::V1alpha3 => &["Never", "LongRunning"],
    };
    choice::require(experiment.spec().get("resumePolicy"), policies, report);
}

#[cfg(test)]
mod tests {
    use crate::systems::katib::testing::{ALPHA, BETA, Case};

    #[test]
    fn a_name_starts_with_a_letter_and_is_short() {
        let named = |key: &str, name: &str| Case::new(BETA).edit("name: tune", &format!("{key}: {name}"));
        named("name", "1a").gives(&["invalid-name Invalid metadata.name at 1a"]);
        named("name", "Tune").gives(&["invalid-name Invalid metadata.name at Tune"]);
        for (key, longest) in [("name", "a".repeat(40)), ("generateName", "a".repeat(35))] {
            named(key, &longest).gives(&[]);
            named(key, &format!("{longest}a")).gives(&[&format!("invalid-name Invalid metadata.name at {longest}a")]);
        }
        Case::new(ALPHA).edit("tune", &"a".repeat(41)).gives(&[]);
    }

    #[test]
    fn counts_have_floors() {
        for text in [BETA, ALPHA] {
            Case::new(text).with_spec("maxFailedTrialCount: 0").gives(&[]);
            Case::new(text).with_spec("maxFailedTrialCount: -1").with_spec("parallelTrialCount: 0").gives(&[
                "out-of-range Invalid spec.maxFailedTrialCount at -1",
                "out-of-range Invalid spec.parallelTrialCount at 0",
            ]);
        }
        Case::new(ALPHA).edit("Count: 9", "Count: 0").gives(&["out-of-range Invalid spec.maxTrialCount at 0"]);
    }

    #[test]
    fn counts_stay_within_the_total() {
        Case::new(BETA).edit("Count: 9", "Count: 2").gives(&["out-of-range Invalid spec.parallelTrialCount at 2"]);
        let failures = Case::new(BETA).with_spec("maxFailedTrialCount: 10").with_spec("parallelTrialCount: 9");
        failures.gives(&["out-of-range Invalid spec.maxFailedTrialCount at 10"]);
        failures.without("maxTrialCount").gives(&[]);
        Case::new(ALPHA).edit("Count: 9", "Count: 2").gives(&[]);
    }

    #[test]
    fn an_objective_has_a_direction_and_a_metric() {
        Case::new(BETA).without("spec").gives(&["required Required spec.objective at apiVersion"]);
        Case::new(BETA).without("objective").gives(&["required Required spec.objective at spec"]);
        Case::new(BETA).edit("type: minimize, objectiveMetricName: loss", "").gives(&[
            "required Invalid spec.objective.type at objective",
            "required Required spec.objective.objectiveMetricName at objective",
        ]);
        let repeated = |text| Case::new(text).edit("loss", "loss, additionalMetricNames: [a, 'loss']");
        repeated(BETA).gives(&["duplicate Invalid spec.objective.additionalMetricNames at 'loss'"]);
        repeated(ALPHA).gives(&[]);
    }

    #[test]
    fn algorithms_are_the_stock_ones() {
        Case::new(BETA).without("algorithm").gives(&["required Required spec.algorithm at spec"]);
        Case::new(BETA).edit("random", "sobol").with_spec("earlyStopping: {algorithmName: medianstop}").gives(&[]);
        Case::new(ALPHA)
            .edit("random", "sobol")
            .gives(&["unsupported-value Invalid spec.algorithm.algorithmName at sobol"]);
        Case::new(BETA)
            .with_spec("earlyStopping: {}")
            .gives(&["required Required spec.earlyStopping.algorithmName at earlyStopping"])
            .helps("use medianstop");
    }

    #[test]
    fn resume_policies_differ_by_version() {
        Case::new(BETA)
            .with_spec("resumePolicy: never")
            .gives(&["unsupported-value Invalid spec.resumePolicy at never"])
            .helps("did you mean \"Never\"?");
        Case::new(ALPHA)
            .with_spec("resumePolicy: FromVolume")
            .gives(&["unsupported-value Invalid spec.resumePolicy at FromVolume"]);
    }
}
