mod builtin;
mod custom;
mod format;
mod properties;

use serde_json::{Value as Json, json};

use super::{Contribution, FoldRules};
use crate::object::testing::{source, tree};
use crate::object::{Node, Timestamp};
use crate::status::health::{Assessment, Health, HealthRules, Subject};

const NOW: &str = "2026-03-01T00:00:00Z";

fn yaml(text: &str) -> Json {
    tree(text).root().to_json()
}

/// An object at generation 5.
fn object(api_version: &str, kind: &str, spec: &str) -> Json {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "it", "generation": 5}, "spec": yaml(spec)})
}

fn with_status(object: &Json, status: &Json) -> Json {
    let mut object = object.clone();
    object["status"] = status.clone();
    object
}

fn assess(subject: Subject<'_>) -> Assessment {
    HealthRules::read(&[]).unwrap().assess(subject, Timestamp::parse(NOW).unwrap())
}

fn reading(object: &Json, status: &Json) -> Assessment {
    assess(Subject::of(tree(&with_status(object, status).to_string()).root()))
}

struct Outcome {
    status: Option<Json>,
    members: Vec<Health>,
}

/// Folds a list of statuses from clusters `c0`, `c1` and so on. In a status, `unreachable: true` marks it as the last
/// one known, and Karmada's two keys give the generations.
fn run(rules: &FoldRules, template: &Json, statuses: &[Json], now: &str) -> Outcome {
    let (template, statuses) = (tree(&template.to_string()), tree(&json!({"items": statuses}).to_string()));
    let statuses = statuses.root().get("items");
    let assess_member = |status: Node<'_>| {
        let mut assessment =
            assess(Subject { object: template.root(), status, generation: status.get("generation").int() });
        if status.get("unreachable").exists() {
            (assessment.health, assessment.reason) = (Health::Unknown, "it is unreachable".to_owned());
        }
        assessment
    };
    let judged: Vec<_> = statuses.items().enumerate().map(|(n, it)| (format!("c{n}"), it, assess_member(it))).collect();
    let members = judged.iter().map(|(cluster, status, assessment)| Contribution {
        cluster,
        status: Some(*status).filter(|status| status.is_map()),
        generation: status.get("generation").int(),
        template_generation: status.get("resourceTemplateGeneration").int(),
        reachable: !status.get("unreachable").exists(),
        health: assessment.health,
        cause: &assessment.cause,
        reason: &assessment.reason,
    });
    let members: Vec<_> = members.collect();
    let status = rules.fold(template.root(), &members, Timestamp::parse(now).unwrap());
    Outcome { status, members: members.iter().map(|member| member.health).collect() }
}

fn fold_by(rules: &FoldRules, template: &Json, statuses: &[&str]) -> Option<Json> {
    let statuses: Vec<_> = statuses.iter().map(|status| yaml(&format!("it: {status}"))["it"].take()).collect();
    run(rules, template, &statuses, NOW).status
}

fn fold(template: &Json, statuses: &[&str]) -> Json {
    fold_by(&FoldRules::read(&[]).unwrap(), template, statuses).unwrap()
}

/// Reads a rule file that holds one rule.
fn rules(rule: &str) -> Result<FoldRules, String> {
    FoldRules::read(&[source(format!("formatVersion: 1\nfold:\n- {rule}"))]).map_err(|error| error.to_string())
}

/// Each condition as `Type=Status`.
fn conditions(status: &Json) -> Vec<String> {
    let conditions = status["conditions"].as_array().into_iter().flatten();
    conditions.map(|it| format!("{}={}", it["type"].as_str().unwrap(), it["status"].as_str().unwrap())).collect()
}
