//! The search space.

use super::choice;
use crate::object::{Cause, Draft, Node, Report};
use crate::systems::katib::experiment::{is_struct, string};
use crate::systems::katib::{Experiment, Version};

const TYPES: &[&str] = &["int", "double", "categorical", "discrete"];
const DISTRIBUTIONS: &[&str] = &["uniform", "logUniform", "normal", "logNormal"];

/// The webhook lets this through as a type and as a distribution, though nobody should be told to use it.
const UNKNOWN: &str = "unknown";

pub(super) fn check_search_space(spec: Node<'_>, report: &mut Report) {
    let nas = spec.get("nasConfig");
    match (spec.get("parameters").is_set(), nas.is_set()) {
        (false, false) => report
            .reject(spec, Cause::Required, "required", "there is nothing to search")
            .help("list the parameters to tune, or give a nasConfig"),
        (true, true) => report
            .reject(spec, Cause::Invalid, "katib-conflict", "parameters and nasConfig cannot be used together")
            .place(nas.place())
            .help("keep nasConfig for enas and darts, and parameters for any other algorithm"),
        _ => return,
    };
}

pub(super) fn check_each(experiment: &Experiment, report: &mut Report) {
    for parameter in experiment.spec().get("parameters").items().filter(|&parameter| is_struct(parameter)) {
        let (kind, space) = (parameter.get("parameterType"), parameter.get("feasibleSpace"));
        check_type(kind, experiment.version, report);
        let distribution = space.get("distribution");
        if distribution.is_set() && distribution.text() != UNKNOWN {
            choice::require(distribution, DISTRIBUTIONS, report);
        }
        if is_struct(space) {
            check_space(space, kind.text(), experiment.version, report);
        }
    }
}

fn check_type(field: Node<'_>, version: Version, report: &mut Report) {
    let Some(word) = string(field).filter(|word| !TYPES.contains(word)) else { return };
    if version == Version::V1beta1 && word != UNKNOWN {
        choice::require(field, TYPES, report);
    } else {
        let message =
            format!("{}: this Experiment would be admitted and never start a Trial", choice::complaint(field));
        report.broken(field, "katib-parameter-type", message).help(choice::advice(word, TYPES));
    }
}

fn check_space(space: Node<'_>, kind: &str, version: Version, report: &mut Report) {
    let [min, max, step, list] = ["min", "max", "step", "list"].map(|key| space.get(key));
    match kind {
        "int" | "double" => {
            if list.is_set() {
                let message = format!("a parameter of type {kind} takes a range, not a list");
                fault(list, Cause::Invalid, message, version, report)
                    .help("give min and max instead, or use the type discrete to pick from a list of numbers");
            }
            let missing: Vec<_> = [min, max].into_iter().filter(|bound| !bound.is_set()).map(Node::key).collect();
            if !missing.is_empty() {
                let what = if space.is_set() { missing.join(" and ") } else { "a feasibleSpace".to_owned() };
                // Upstream names max even when it is min that is missing.
                fault(space, Cause::Required, format!("a parameter of type {kind} needs {what}"), version, report)
                    .field(format!("{}.max", space.path()))
                    .help("give both bounds as strings, such as min: \"1\" and max: \"10\"");
            }
        }
        "categorical" | "discrete" => {
            if let Some(extra) = [min, max, step].into_iter().find(|field| field.is_set()) {
                let message = format!("a parameter of type {kind} takes a list, and no {}", extra.key());
                fault(space, Cause::Invalid, message, version, report)
                    .place(extra.key_place())
                    .help("remove min, max and step, or use the type int or double for a range");
            }
        }
        _ => {}
    }
}

/// A fault that only the v1beta1 webhook looks for.
fn fault<'r>(node: Node<'_>, cause: Cause, message: String, version: Version, report: &'r mut Report) -> &'r mut Draft {
    const CODE: &str = "katib-feasible-space";
    match version {
        Version::V1beta1 => report.reject(node, cause, CODE, message),
        Version::V1alpha3 => report.broken(node, CODE, format!("{message}; the v1alpha3 webhook does not notice")),
    }
}

#[cfg(test)]
mod tests {
    use crate::Verdict;
    use crate::systems::katib::testing::{ALPHA, BETA, Case};

    #[test]
    fn there_is_exactly_one_search_space() {
        let none = Case::new(BETA).without("parameters").with_spec("parameters: []");
        none.gives(&["required Required spec at spec"]);
        none.with_spec("nasConfig: {}").gives(&[]);
        Case::new(ALPHA).with_spec("nasConfig: {}").gives(&["katib-conflict Invalid spec at nasConfig"]);
    }

    #[test]
    fn v1beta1_refuses_a_type_that_it_does_not_know() {
        Case::new(BETA)
            .edit("double", "integer")
            .gives(&["unsupported-value Invalid spec.parameters[0].parameterType at integer"])
            .helps("did you mean \"int\"?");
    }

    #[test]
    fn a_type_that_gets_past_the_webhook_is_broken() {
        Case::new(BETA)
            .edit("double", "unknown")
            .gives(&["katib-parameter-type spec.parameters[0].parameterType at unknown"]);
        let float = Case::new(ALPHA).edit("double", "float");
        float.gives(&["katib-parameter-type spec.parameters[0].parameterType at float"]).helps("\"double\"");
        let judgement = float.judge();
        assert_eq!(judgement.verdict, Verdict::Broken);
        assert!(judgement.findings[0].message.ends_with("would be admitted and never start a Trial"));
    }

    #[test]
    fn distributions_are_case_sensitive() {
        let with = |name: &str| Case::new(BETA).edit("{min", &format!("{{distribution: {name}, min"));
        with("logUniform").gives(&[]);
        with("unknown").gives(&[]);
        with("loguniform")
            .gives(&["unsupported-value Invalid spec.parameters[0].feasibleSpace.distribution at loguniform"])
            .helps("\"logUniform\"");
    }

    #[test]
    fn a_space_fits_its_type() {
        for (text, invalid, required) in [(BETA, "Invalid ", "Required "), (ALPHA, "", "")] {
            let finding = |cause, rest| format!("katib-feasible-space {cause}spec.parameters[0].feasibleSpace{rest}");
            Case::new(text)
                .edit("min: \"0.1\"", "list: [a]")
                .gives(&[&finding(invalid, ".list at list"), &finding(required, ".max at feasibleSpace")]);
            Case::new(text).edit("double", "discrete").gives(&[&finding(invalid, " at min")]);
        }
    }
}
