//! The program, as people and scripts use it.

use std::fs;

use serde_json::json;

use crate::support::{Outcome, Program, example, unreadable_inputs};

const MERGE: &str = "merge examples/federated-deployment.yaml --reports examples/reports.yaml";
const HEALTH: &str = "health examples/terminating-namespace.yaml --rules examples/rules.yaml";
const EXPLAIN: &str = "explain namespace shop -f examples/stuck-namespace.yaml";
const ORDER: &str = "order namespace shop -f examples/terminating-namespace.yaml";
const CHECK: &str = "check examples/experiment.yaml";

#[test]
fn the_examples_read_well_and_the_same_through_the_module() {
    for (name, words) in
        [("explain", EXPLAIN), ("health", HEALTH), ("merge", MERGE), ("order", ORDER), ("check", CHECK)]
    {
        let native = Program::new(words).at_fixed_time().run();
        assert_eq!((native.code, native.stderr.as_str()), (1, ""));
        insta::assert_snapshot!(name, native.stdout);
        assert_eq!(Program::new(words).at_fixed_time().through_module().run(), native);
    }
}

#[test]
fn a_good_answer_exits_with_0() {
    let check = Program::new("check examples/experiment-fixed.yaml");
    assert_eq!(check.run(), Outcome { code: 0, stdout: "2 accepted\n".to_owned(), stderr: String::new() });
    let ready =
        "status: {observedGeneration: 1, replicas: 3, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}";
    assert_eq!(Program::new("merge examples/federated-deployment.yaml --member east=-").input(ready).run().code, 0);
    let empty = example("terminating-namespace.yaml").text.split("\n---\n").next().unwrap().to_owned();
    assert_eq!(Program::new("order namespace shop -f -").input(empty).run().code, 0);
}

#[test]
fn json_output_has_the_documented_members() {
    let result = Program::new(CHECK).json()["results"][0].take();
    assert_eq!(
        json!([result["apiVersion"], result["kind"], result["file"], result["verdict"]]),
        json!(["kubeflow.org/v1alpha3", "Experiment", "examples/experiment.yaml", "broken"])
    );
    let members: Vec<_> = result["findings"][0].as_object().unwrap().keys().collect();
    assert_eq!(
        members,
        ["code", "column", "endColumn", "endLine", "field", "file", "help", "line", "message", "severity", "type"]
    );
    assert_eq!(Program::new(MERGE).json()["federated"]["clusters"][0]["status"], "ClusterNotReady");
}

#[test]
fn errors_from_the_server_are_inputs_to_the_pass() {
    let pass = Program::new(ORDER).arg("--delete-error=pods=a=b").arg("--undiscovered=example.com/v1").json();
    assert_eq!(pass["conditions"][0]["reason"], "DiscoveryFailed");
    assert_eq!(pass["conditions"][2]["message"], "Failed to delete all resource types, 1 remaining: a=b");
}

#[test]
fn bad_input_is_named_with_its_position_by_every_command() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes, _, line) in unreadable_inputs() {
        let file = folder.path().join(name);
        fs::write(&file, bytes).unwrap();
        let uses = [
            ("check", 1),
            ("order apply", 2),
            ("order namespace shop -f", 2),
            ("merge --reports examples/reports.yaml", 2),
            ("merge examples/federated-deployment.yaml --reports", 2),
        ];
        for (words, code) in uses {
            let outcome = Program::new(words).arg(&file).run();
            let said = if code == 1 { &outcome.stdout } else { &outcome.stderr };
            assert!(
                outcome.code == code && said.contains(&format!("{}:{line}:", file.display())),
                "{words} {name}: {outcome:?}"
            );
        }
    }
    for (name, bytes, code, _) in unreadable_inputs() {
        let result = Program::new("check -").through_module().input(bytes).json()["results"][0].take();
        assert_eq!(json!([result["verdict"], result["findings"][0]["code"]]), json!(["rejected", code]), "{name}");
    }
}

#[test]
fn what_cannot_be_opened_stops_the_command() {
    for (words, said) in [
        ("check examples/experiment.yaml absent.yaml", "error: cannot read absent.yaml: "),
        ("check wit", "error: wit holds no .yaml, .yml or .json file"),
        ("check - --old -", "error: standard input (-) can be given only once"),
        ("check - --module LICENSE", "error: --module LICENSE: not a WebAssembly component"),
    ] {
        let outcome = Program::new(words).input("a: 1").run();
        assert!(outcome.code == 2 && outcome.stdout.is_empty() && outcome.stderr.starts_with(said), "{outcome:?}");
    }
}

#[test]
fn a_folder_is_read_in_order_however_its_files_were_saved() {
    let (folder, text) = (tempfile::tempdir().unwrap(), example("experiment.yaml").text);
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::create_dir_all(folder.path().join("b/.git")).unwrap();
    for (name, bytes) in [
        ("a.yaml", text.clone().into_bytes()),
        ("b/utf16.YML", utf16),
        ("b/.git/hidden.yaml", Vec::new()),
        ("c.yaml", format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes()),
        ("notes.txt", Vec::new()),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let output = Program::new("check").arg(folder.path()).json().to_string();
    let clean = Program::new("check").arg(folder.path().join("a.yaml")).json()["results"][0].to_string();
    let results = ["a.yaml", "b/utf16.YML", "c.yaml"].map(|name| clean.replace("a.yaml", name));
    assert_eq!(output, format!("{{\"results\":[{}],\"skipped\":[]}}", results.join(",")));
}

#[test]
fn a_secrets_lines_are_never_shown() {
    for body in ["stringData: {key: hunter2, key: hunter2}", "stringData: {key: \"hunter2}"] {
        let outcome = Program::new("check -").input(format!("apiVersion: v1\n{body}\nkind: Secret\n")).run();
        assert!(outcome.stdout.contains("<stdin>:2:") && !outcome.stdout.contains("hunter2"), "{outcome:?}");
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let object =
        r#"{"apiVersion": "a/v1", "kind": "\u001b]0;x\u0007", "metadata": {"name": "\r\u009b2J\u202e", "labels": 1}}"#;
    let outcome = Program::new("check -").input(object).run();
    assert!(outcome.stdout.contains(r"\u{1b}]0;x\u{7} \r\u{9b}2J\u{202e}"), "{outcome:?}");
    assert!(!outcome.stdout.contains(|letter: char| letter.is_control() && letter != '\n'), "{outcome:?}");
}
