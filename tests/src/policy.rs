//! The Kubewarden policy, through a waPC host.

use std::fs;

use serde_json::{Value as Json, json};

use crate::support::{Policy, artefact, root};

pub(crate) fn experiment(version: &str, parameter_type: &str) -> Json {
    let container = json!({"name": "train", "image": "train:1", "args": ["${trialParameters.rate}"]});
    let pod = json!({"spec": {"restartPolicy": "Never", "containers": [container]}});
    let job = json!({"apiVersion": "batch/v1", "kind": "Job", "spec": {"template": pod}});
    let template = match version {
        "v1beta1" => json!({
            "primaryContainerName": "train",
            "trialParameters": [{"name": "rate", "reference": "rate"}],
            "trialSpec": job,
        }),
        _ => json!({}),
    };
    json!({
        "apiVersion": format!("kubeflow.org/{version}"),
        "kind": "Experiment",
        "metadata": {"name": "search", "namespace": "lab"},
        "spec": {
            "objective": {"type": "minimize", "objectiveMetricName": "loss"},
            "algorithm": {"algorithmName": "random"},
            "parameters": [{"name": "rate", "parameterType": parameter_type, "feasibleSpace": {"min": "0.1", "max": "1"}}],
            "trialTemplate": template,
        },
    })
}

pub(crate) fn request(operation: &str, object: &Json, old: &Json) -> Json {
    json!({"uid": "1", "operation": operation, "namespace": "lab", "object": object, "oldObject": old})
}

fn review(request: Json, settings: Json) -> Json {
    Policy::start().call("validate", &json!({"request": request, "settings": settings}).to_string()).unwrap()
}

fn create(object: &Json) -> Json {
    review(request("CREATE", object, &Json::Null), json!({}))
}

#[test]
fn a_good_experiment_passes_without_a_word() {
    let response = create(&experiment("v1beta1", "double"));
    assert_eq!((&response["accepted"], &response["warnings"]), (&json!(true), &Json::Null));
}

#[test]
fn a_rejected_or_broken_experiment_is_refused_with_the_way_out() {
    for version in ["v1beta1", "v1alpha3"] {
        let response = create(&experiment(version, "float"));
        let message = response["message"].as_str().unwrap();
        assert_eq!(response["accepted"], false);
        assert!(message.starts_with("spec.parameters[0].parameterType: ") && message.contains("double"), "{message}");
    }
}

#[test]
fn a_warning_is_passed_on() {
    let mut object = experiment("v1beta1", "double");
    object["spec"]["maxTrailCount"] = json!(5);
    let response = create(&object);
    assert_eq!(response["accepted"], true);
    assert!(response["warnings"][0].as_str().unwrap().contains("maxTrialCount"), "{response}");
}

#[test]
fn a_stored_fault_does_not_block_updates_or_deletion() {
    let old = experiment("v1alpha3", "float");
    let mut labelled = old.clone();
    labelled["metadata"]["labels"] = json!({"team": "a"});
    assert_eq!(review(request("UPDATE", &labelled, &old), json!({}))["accepted"], true);
    assert_eq!(review(request("DELETE", &Json::Null, &old), json!({}))["accepted"], true);
    labelled["spec"]["maxTrialCount"] = json!(-1);
    assert_eq!(review(request("UPDATE", &labelled, &old), json!({}))["accepted"], false);
}

#[test]
fn other_kinds_and_exempt_namespaces_pass() {
    assert_eq!(create(&json!({"apiVersion": "example.com/v1", "kind": "Other"}))["accepted"], true);
    let broken = request("CREATE", &experiment("v1alpha3", "float"), &Json::Null);
    assert_eq!(review(broken, json!({"exemptNamespaces": ["lab"]}))["accepted"], true);
}

#[test]
fn bad_settings_are_refused_with_the_reason() {
    let mut policy = Policy::start();
    for good in ["{}", "null", r#"{"exemptNamespaces": ["lab"]}"#] {
        assert_eq!(policy.call("validate_settings", good).unwrap()["valid"], true, "{good}");
    }
    for (bad, reason) in
        [(r#"{"exempt": []}"#, "unknown field `exempt`"), (r#"{"exemptNamespaces": ["Lab"]}"#, "lower-case")]
    {
        let response = policy.call("validate_settings", bad).unwrap();
        assert!(response["valid"] == false && response["message"].as_str().unwrap().contains(reason), "{response}");
    }
}

#[test]
fn a_bad_payload_is_an_error_and_the_next_call_works() {
    let mut policy = Policy::start();
    let deep = format!("{{\"request\": {}1{}}}", "{\"a\":".repeat(100_000), "}".repeat(100_000));
    assert!(policy.call("validate", &deep).unwrap_err().contains("nested more than"));
    assert!(policy.call("validate", "{").unwrap_err().contains("EOF"));
    assert_eq!(policy.call("protocol_version", ""), Ok(json!("v1")));
}

#[test]
fn the_metadata_is_embedded() {
    let wasm = fs::read(artefact("kubeverdict-policy.wasm")).unwrap();
    let sections = wasmparser::Parser::new(0).parse_all(&wasm).filter_map(|payload| match payload.unwrap() {
        wasmparser::Payload::CustomSection(section) if section.name() == "io.kubewarden.metadata" => {
            Some(section.data())
        }
        _ => None,
    });
    assert_eq!(sections.collect::<Vec<_>>(), [fs::read(root().join("policy/metadata.json")).unwrap()]);
}
