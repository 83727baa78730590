mod builtin;
mod bundled;
mod format;
mod generic;
mod staleness;

use super::*;
use crate::object::testing::{source, tree};

const NOW: &str = "2026-01-01T00:00:00Z";

fn ask(objects: &str, rules: &[&str]) -> Result<Vec<ObjectHealth>, InputError> {
    let rules = rules.iter().map(|&text| source(text)).collect();
    judge_health(&HealthRequest { objects: source(objects), rules, now: NOW.to_owned() }, &Default::default())
}

/// Judges an object of a type such as `apps/v1 Deployment`, whose other members are in `body`.
fn judged_by(rules: &[&str], of_type: &str, body: &str) -> ObjectHealth {
    let (api_version, kind) = of_type.split_once(' ').unwrap();
    let answer = ask(&format!("---\n{{apiVersion: {api_version}, kind: {kind}, {body}}}"), rules).unwrap().remove(0);
    assert_ne!(answer.cause, "Unreadable", "{body}: {}", answer.reason);
    answer
}

fn judged(of_type: &str, body: &str) -> ObjectHealth {
    judged_by(&[], of_type, body)
}

/// Expands `<Ready=False/Reason@2 Synced=True>` to a member `conditions`; `@` gives the observed generation.
fn expand(body: &str) -> String {
    let Some((before, (list, after))) = body.split_once('<').and_then(|(a, b)| Some((a, b.split_once('>')?))) else {
        return body.to_owned();
    };
    let condition = |short: &str| {
        let (short, observed) = short.split_once('@').unwrap_or((short, "null"));
        let (name, rest) = short.split_once('=').unwrap();
        let (status, reason) = rest.split_once('/').unwrap_or((rest, ""));
        format!("{{type: '{name}', status: '{status}', reason: '{reason}', observedGeneration: {observed}}}")
    };
    let conditions: Vec<_> = list.split_whitespace().map(condition).collect();
    format!("{before}conditions: [{}]{}", conditions.join(", "), expand(after))
}

/// Checks a table whose lines are `body => health cause`, with kstatus's word as an optional third.
#[track_caller]
fn check_by(rules: &[&str], of_type: &str, table: &str) {
    for line in table.trim().lines() {
        let (body, expected) = line.rsplit_once("=> ").unwrap();
        let ObjectHealth { health, cause, kstatus, .. } = judged_by(rules, of_type, &expand(body));
        let found = [format!("{health:?}"), cause, format!("{kstatus:?}")];
        assert_eq!(found[..expected.split(' ').count()].join(" "), expected, "{of_type}: {}", body.trim());
    }
}

#[track_caller]
fn check(of_type: &str, table: &str) {
    check_by(&[], of_type, table);
}

#[test]
fn there_is_a_result_for_each_object_or_unreadable_document() {
    let text =
        "apiVersion: v1\nkind: Secret\nmetadata: {name: a, namespace: b}\n---\na: [\n---\nstatus: {phase: Ready}";
    let [secret, unreadable, partial] = ask(text, &[]).unwrap().try_into().unwrap();
    assert_eq!(
        (secret.name.as_deref(), secret.namespace.as_deref(), &*secret.file),
        (Some("a"), Some("b"), "test.yaml")
    );
    assert_eq!((unreadable.health, unreadable.kstatus), (Health::Unknown, Kstatus::Unknown));
    assert!(
        unreadable.reason.starts_with("line ") && unreadable.reason.contains("invalid YAML"),
        "{}",
        unreadable.reason
    );
    assert_eq!((partial.kind, partial.health), (None, Health::Healthy));
}

#[test]
fn nothing_is_an_error_but_an_empty_list_is_not() {
    assert_eq!(ask("# nothing\n---\n", &[]).unwrap_err().code, "empty");
    assert_eq!(ask("apiVersion: v1\nkind: List\nitems: []", &[]), Ok(Vec::new()));
}

#[test]
fn deletion_comes_first_except_for_a_hook() {
    check(
        "v1 Pod",
        "metadata: {deletionTimestamp: t}, status: {phase: Failed} => Progressing Terminating Terminating
        metadata: {deletionTimestamp: t, finalizers: [argocd.argoproj.io/hook-finalizer]}, status: {phase: Failed} \
            => Degraded Failed Terminating",
    );
}

#[test]
fn a_malformed_status_names_its_field() {
    let cases = [
        ("a.io/v1 A", "status: fine", "status must be a map, but it is a string"),
        ("a.io/v1 A", "status: {conditions: {}}", "status.conditions must be a list, but it is a map"),
        ("a.io/v1 A", "status: {conditions: [{}, Ready]}", "status.conditions[1] must be a map, but it is a string"),
        ("apps/v1 Deployment", "status: {replicas: '3'}", "status.replicas must be a whole number, but it is a string"),
        ("batch/v1 Job", "status: {active: 1.5}", "status.active must be a whole number, but it is not one"),
        (
            "v1 Pod",
            "status: {conditions: [{type: 1}]}",
            "status.conditions[0].type must be a string, but it is a number",
        ),
    ];
    for (of_type, body, reason) in cases {
        let answer = judged(of_type, body);
        assert_eq!((answer.health, &*answer.cause, &*answer.reason), (Health::Unknown, "MalformedStatus", reason));
    }
    check("a.io/v1 A", "metadata: {generation: two}, status: {<Ready=True>} => Unknown MalformedMetadata Unknown");
}

#[test]
fn a_separate_status_is_judged_against_the_spec_and_its_own_generation() {
    let rule = "{formatVersion: 1, health: [{group: a.io, otherwise: Healthy, checks: \
        [{when: {field: status.seen, lessThan: metadata.generation}, health: Progressing}]}]}";
    let rules = HealthRules::read(&[source(rule)]).unwrap();
    let status = tree("{observedGeneration: 2, seen: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2}");
    for head in
        ["apiVersion: apps/v1\nkind: Deployment", "apiVersion: a.io/v1\nkind: A", "apiVersion: b.io/v1\nkind: B"]
    {
        let template = tree(&format!("{head}\nmetadata: {{generation: 9}}\nspec: {{replicas: 2}}\nstatus: broken"));
        let health = |generation| {
            let subject = Subject { object: template.root(), status: status.root(), generation };
            rules.assess(subject, Timestamp::parse(NOW).unwrap()).health
        };
        assert_eq!(
            [None, Some(2), Some(3)].map(health),
            [Health::Healthy, Health::Healthy, Health::Progressing],
            "{head}"
        );
    }
}

#[test]
fn a_reason_has_the_numbers_and_a_short_inert_message() {
    let body = "spec: {replicas: 3}, status: {replicas: 3, updatedReplicas: 3, availableReplicas: 1}";
    assert_eq!(judged("apps/v1 Deployment", body).reason, "1 of 3 updated replicas are available");
    let message = "x".repeat(500);
    let body =
        format!(r#"status: {{conditions: [{{type: Ready, status: "False", reason: "db-7\e", message: {message}}}]}}"#);
    let answer = judged("a.io/v1 A", &body);
    assert_eq!(answer.reason, format!(r#"Ready is False ("db-7\u{{1b}}"): "{}"…"#, "x".repeat(240)));
    assert_eq!(answer.cause, "NotReady");
}
