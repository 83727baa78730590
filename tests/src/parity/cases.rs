//! The cases that every binding must agree on.

use std::fs;

use kubeverdict::Source;
use serde_json::{Value as Json, json};

use super::Case;
use crate::policy::experiment;
use crate::support::{NOW, example, root, unreadable_inputs};

/// Text that one language or another would mangle.
const AWKWARD_STATUS: &str = r#"{"exact": 9007199254740993, "least": -9223372036854775808, "half": 0.5, "huge": 1e300,
    "__proto__": {"constructor": null}, "10": [], "é😀": "\u0000\u001b\u2028</script>"}"#;

pub(super) fn all() -> Vec<Case> {
    let (template, reports) = (example("federated-deployment.yaml"), example("reports.yaml"));
    let namespace = example("terminating-namespace.yaml");
    let active = Source::new("active", namespace.text.replace("deletionTimestamp", "creationTimestamp"));
    let hub = example("hub.yaml");
    let stored = example("experiment-fixed.yaml");
    let changed = Source::new("changed", stored.text.replace("random", "tpe"));
    let deepest = format!("{}1{}", "{\"a\":".repeat(254), "}".repeat(254));
    let with_status = |status: &str| Source::new("member", format!("{{\"status\": {status}}}"));

    let mut cases = vec![
        merge(&template, "reports", json!(reports), json!({})),
        merge(&template, "reports", json!(reports), json!({"collect": false, "appliedGeneration": 3})),
        merge(&template, "reports", json!(reports), json!({"failure": "ComputePlacementFailed"})),
        merge(&template, "members", member(&with_status(AWKWARD_STATUS)), json!({})),
        merge(&template, "members", member(&with_status(&deepest)), json!({})),
        merge(&template, "now", json!("yesterday"), json!({})),
        merge(
            &template,
            "reports",
            json!(reports),
            json!({"policy": "50%", "fields": ["..replicas"], "maxBytes": 500}),
        ),
        merge(&template, "reports", json!(reports), json!({"fields": ["{.status["]})),
        merge(&template, "context", json!([hub]), json!({})),
        place(&template, &hub),
        health(&Source::new("oven", "{apiVersion: bakery.example.com/v1, kind: Oven}"), &[example("rules.yaml")]),
        pass("shop", &namespace, json!({})),
        pass("shop", &namespace, json!({"deleteErrors": {"pods": "denied"}, "undiscoveredGroups": {"a/v1": ""}})),
        pass("shop", &namespace, json!({"strict": true, "bandTimeoutSeconds": 1})),
        Case { call: "nextTeardownStep", ..pass("shop", &active, json!({})) },
        Case { call: "nextTeardownStep", ..pass("shop", &active, json!({"deleteErrors": {"pods": "denied"}})) },
        pass("absent", &namespace, json!({})),
        check(&changed, json!({"old": [stored]}), json!({"namespace": "lab"})),
    ];
    for fixture in fs::read_dir(root().join("tests/fixtures/fold")).unwrap() {
        let text = fs::read_to_string(fixture.unwrap().path()).unwrap();
        let documents: Vec<_> = text.split("\n---\n").map(|document| Source::new("fixture", document)).collect();
        cases.extend(documents[1..].iter().map(|reports| merge(&documents[0], "reports", json!(reports), json!({}))));
    }
    let bundle = example("bundle.yaml");
    let cyclic = Source::new(
        "cyclic",
        bundle.text.replace("data.example.com/namespaces/shop/Database/orders", "apps/namespaces/shop/Deployment/web"),
    );
    for direction in ["apply", "delete"] {
        let tools = ["helm", "argo-cd", "flux", "cli-utils"];
        cases.extend(tools.map(|tool| plan(direction, &bundle, json!({"like": tool}))));
        cases.push(plan(direction, &cyclic, json!({"namespace": "shop"})));
    }
    for fixture in fs::read_dir(root().join("tests/fixtures/conformance")).unwrap() {
        let valid = Source::new("valid", fs::read_to_string(fixture.unwrap().path()).unwrap());
        let changed =
            Source::new("changed", valid.text.replace("web", "Web").replace(": 1", ": -1").replace("gas", "wood"));
        cases.push(check(&valid, json!({}), json!({"kubernetesVersion": "1.31"})));
        cases.push(check(&changed, json!({"old": [valid]}), json!({})));
    }
    cases.extend(hostile_rules().iter().map(|source| check(source, json!({}), json!({}))));
    // Each call gets every input in every place, whether or not it belongs there.
    for source in inputs() {
        cases.extend([
            merge(&source, "reports", json!(reports), json!({})),
            merge(&template, "reports", json!(source), json!({})),
            merge(&template, "members", member(&source), json!({})),
            health(&source, &[]),
            health(&template, std::slice::from_ref(&source)),
            place(&source, &hub),
            plan("apply", &source, json!({"manifests": true})),
            plan("delete", &source, json!({})),
            pass("shop", &source, json!({})),
            Case { call: "explainNamespace", ..pass("shop", &source, json!({})) },
            Case { call: "nextTeardownStep", ..pass("shop", &source, json!({})) },
            check(&source, json!({}), json!({})),
            check(&changed, json!({"context": [source]}), json!({})),
        ]);
    }
    cases
}

/// A CRD and its object, for each rule that only a limit inside the core can stop.
pub(super) fn hostile_rules() -> Vec<Source> {
    let rules = [
        "self.all(a, self.all(b, self.all(c, a + b + c >= 0)))".to_owned(),
        format!("{}true{}", "(".repeat(5000), ")".repeat(5000)),
        format!("{}1 > 0", "1 + ".repeat(5000)),
        "'a'.matches('(((a{1000}){1000}){1000})')".to_owned(),
    ];
    let with_rule = |rule: String| {
        let list = json!({"type": "array", "items": {"type": "integer"}, "x-kubernetes-validations": [{"rule": rule}]});
        let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": list}}});
        let definition = json!({
            "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "traps.example.com"},
            "spec": {
                "group": "example.com", "scope": "Cluster", "names": {"kind": "Trap", "plural": "traps"},
                "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
            },
        });
        let object = json!({"apiVersion": "example.com/v1", "kind": "Trap", "metadata": {"name": "a"}, "spec": Vec::from_iter(0..2000)});
        Source::new("hostile", format!("{definition}\n{object}"))
    };
    rules.map(with_rule).into()
}

pub(super) fn submitted_objects() -> Vec<Json> {
    let versions = ["v1beta1", "v1alpha3", "v9"];
    let experiments = versions
        .into_iter()
        .flat_map(|version| ["double", "float", "unknown", "😀"].map(|kind| experiment(version, kind)));
    let malformed =
        json!({"apiVersion": "kubeflow.org/v1beta1", "kind": "Experiment", "metadata": {"name": "a"}, "spec": [1]});
    experiments.chain([malformed, json!({"apiVersion": "kubeflow.org/v1beta1", "kind": 1})]).collect()
}

fn inputs() -> Vec<Source> {
    let examples =
        fs::read_dir(root().join("examples")).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file());
    let examples = examples.map(|entry| example(entry.file_name().to_str().unwrap()));
    let unreadable = unreadable_inputs().into_iter().map(|(name, bytes, ..)| Source::from_bytes(name, bytes));
    let submitted = submitted_objects().into_iter().map(|object| Source::new("object", format!("{object:#}")));
    examples.chain(unreadable).chain(submitted).collect()
}

fn health(objects: &Source, rules: &[Source]) -> Case {
    Case { call: "judgeHealth", request: json!({"objects": objects, "rules": rules, "now": NOW}), options: json!({}) }
}

fn place(object: &Source, hub: &Source) -> Case {
    Case { call: "place", request: json!({"object": object, "context": [hub]}), options: json!({}) }
}

fn member(object: &Source) -> Json {
    json!([{"cluster": "east", "object": object}])
}

fn merge(template: &Source, key: &str, value: Json, options: Json) -> Case {
    let mut request = json!({"template": template, "now": NOW});
    request[key] = value;
    Case { call: "merge", request, options }
}

fn plan(direction: &str, source: &Source, options: Json) -> Case {
    Case { call: "plan", request: json!({"sources": [source], "direction": direction}), options }
}

fn pass(namespace: &str, snapshot: &Source, options: Json) -> Case {
    Case {
        call: "nextNamespacePass",
        request: json!({"namespace": namespace, "snapshot": [snapshot], "now": NOW}),
        options,
    }
}

fn check(source: &Source, setup: Json, options: Json) -> Case {
    Case { call: "check", request: json!([setup, source]), options }
}
