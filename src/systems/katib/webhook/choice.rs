//! Fields that take one of a few words.

use crate::object::wording::{closest, one_of, quoted};
use crate::object::{Cause, Draft, Node, Report};
use crate::systems::katib::experiment::string;

/// Words that other tools, or the other version of Katib, use for the same thing.
const SYNONYMS: &[(&str, &str)] = &[
    ("float", "double"),
    ("real", "double"),
    ("integer", "int"),
    ("string", "categorical"),
    ("choice", "categorical"),
    ("min", "minimize"),
    ("max", "maximize"),
    ("gaussian", "normal"),
    ("bayesian", "bayesianoptimization"),
    ("median", "medianstop"),
    ("None", "Push"),
    ("Push", "None"),
    ("TFEvent", "TensorFlowEvent"),
    ("Prometheus", "PrometheusMetric"),
];

/// Rejects `field` unless it holds one of `allowed`. A value of the wrong type has been reported already.
pub(super) fn require<'r>(field: Node<'_>, allowed: &[&str], report: &'r mut Report) -> Option<&'r mut Draft> {
    let word = string(field).filter(|word| !allowed.contains(word))?;
    let code = if word.is_empty() { "required" } else { "unsupported-value" };
    Some(report.reject(field, Cause::Invalid, code, complaint(field)).help(advice(word, allowed)))
}

pub(super) fn complaint(field: Node<'_>) -> String {
    match field.text() {
        "" => format!("{} is missing", field.key()),
        word => format!("{} cannot be {}", field.key(), quoted(word)),
    }
}

pub(super) fn advice(word: &str, allowed: &[&str]) -> String {
    let synonym = SYNONYMS.iter().find(|(theirs, ours)| theirs.eq_ignore_ascii_case(word) && allowed.contains(ours));
    match synonym.map(|&(_, ours)| ours).or_else(|| closest(word, allowed.iter().copied())) {
        Some(meant) => format!("did you mean {}?", quoted(meant)),
        None => format!("use {}", one_of(allowed)),
    }
}

/// The one of the user's own names that `word` may stand for. Few are tried, since this runs once for each fault.
pub(super) fn closest_name<'a>(word: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    const TRIED: usize = 64;
    const LONGEST: usize = 128;
    closest(word, names.take(TRIED).filter(|name| name.len() <= LONGEST))
}
