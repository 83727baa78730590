//! Every binding gives the same answer to the same case, bad ones included.

mod cases;

use std::process::Command;

use kubeverdict::{AdmissionSettings, Checker, InputError, Source, admit, options_from_json};
use kubeverdict_host::CallError;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::support::{MODULE, Policy, root, stdout_of};

#[derive(Serialize)]
struct Case {
    /// The function's name in the npm package.
    call: &'static str,
    request: Json,
    options: Json,
}

impl Case {
    /// The answers of the native library and of wasmtime.
    fn in_rust(&self) -> [Json; 2] {
        match self.call {
            "judgeHealth" => {
                self.ask(kubeverdict::judge_health, |request, options| MODULE.judge_health(request, options))
            }
            "place" => self.ask(kubeverdict::place, |request, options| MODULE.place(request, options)),
            "merge" => self.ask(kubeverdict::merge, |request, options| MODULE.merge(request, options)),
            "plan" => self.ask(kubeverdict::plan, |request, options| MODULE.plan(request, options)),
            "nextNamespacePass" => self
                .ask(kubeverdict::next_namespace_pass, |request, options| MODULE.next_namespace_pass(request, options)),
            "explainNamespace" => {
                self.ask(kubeverdict::explain_namespace, |request, options| MODULE.explain_namespace(request, options))
            }
            "nextTeardownStep" => self
                .ask(kubeverdict::next_teardown_step, |request, options| MODULE.next_teardown_step(request, options)),
            "check" => self.ask(
                |(setup, source), options| Ok(Checker::new(setup, options)?.check(source)),
                |(setup, source): &(kubeverdict::CheckerSetup, Source), options| {
                    MODULE.checker(setup.clone(), options)?.check(source)
                },
            ),
            other => panic!("no call is named {other}"),
        }
    }

    fn ask<Request: DeserializeOwned, Options: DeserializeOwned + Default, Answer: Serialize>(
        &self,
        native: impl Fn(&Request, &Options) -> Result<Answer, InputError>,
        hosted: impl Fn(&Request, &Options) -> Result<Answer, CallError>,
    ) -> [Json; 2] {
        let request = serde_json::from_value(self.request.clone()).unwrap();
        let options = options_from_json(&self.options.to_string()).unwrap();
        let hosted = hosted(&request, &options).map_err(|error| match error {
            CallError::Input(error) => error,
            other => panic!("{}: {other}", self.describe()),
        });
        [native(&request, &options), hosted].map(|answer| match answer {
            Ok(answer) => json!({"answer": answer}),
            Err(error) => json!({"error": [error.to_string(), error.code, error.file, error.line, error.column]}),
        })
    }

    fn describe(&self) -> String {
        format!("{} {:.300}", self.call, self.request.to_string())
    }
}

/// Through text, as Node's answers come. The deepest cases are past what serde reads by default.
fn read_json(text: &str) -> Json {
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.disable_recursion_limit();
    serde::Deserialize::deserialize(&mut reader).unwrap()
}

#[test]
fn the_library_wasmtime_and_node_agree() {
    let cases = cases::all();
    let mut node = Command::new("node");
    let from_node = stdout_of(node.arg(root().join("js/test/parity.js")), &json!(cases).to_string());
    assert_eq!(from_node.lines().count(), cases.len());
    let mut errors = 0;
    for (case, in_node) in cases.iter().zip(from_node.lines()) {
        let [native, hosted] = case.in_rust().map(|answer| read_json(&answer.to_string()));
        assert_eq!(native, hosted, "wasmtime: {}", case.describe());
        assert_eq!(native, read_json(in_node), "Node: {}", case.describe());
        errors += usize::from(native.get("error").is_some());
    }
    assert!(0 < errors && errors < cases.len(), "the cases must hold both answers and errors");
}

#[test]
fn the_policy_agrees_with_the_library() {
    let mut policy = Policy::start();
    for object in cases::submitted_objects() {
        let request = crate::policy::request("CREATE", &object, &Json::Null);
        let response = policy.call("validate", &json!({"request": request, "settings": {}}).to_string()).unwrap();
        let admission = admit(&Source::new("request", request.to_string()), &AdmissionSettings::default()).unwrap();
        assert_eq!(response["message"], json!(admission.refusal), "{object}");
        assert_eq!(response["warnings"].as_array().cloned().unwrap_or_default(), admission.warnings, "{object}");

        let verdict = json!(Checker::default().check(&Source::new("object", object.to_string()))[0].verdict);
        assert_eq!(response["accepted"], verdict != "rejected" && verdict != "broken", "{object}");
    }
}

#[test]
fn a_hostile_rule_gets_a_finding_inside_the_module() {
    let checker = MODULE.checker(Default::default(), &Default::default()).unwrap();
    for source in cases::hostile_rules() {
        let object = checker.check(&source).unwrap().remove(1);
        assert!(object.verdict != kubeverdict::Verdict::Accepted && !object.findings.is_empty(), "{object:?}");
    }
}
