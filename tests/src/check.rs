//! `kubeverdict check` on a repository, and its reports for CI.

use std::fs;

use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::support::{Kubernetes, Program, example};

const MARKED_UP: &str =
    r#"{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "<a>&\"[b](c){0}%0A\n::error::\u0000"}}"#;

fn repository(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// The CRD, and an object that breaks its rule.
fn custom_kind() -> (String, String) {
    let text = example("crd.yaml").text;
    let (definition, object) = text.split_once("\n---\n").unwrap();
    (definition.to_owned(), object.to_owned())
}

fn verdicts(output: &Json) -> Json {
    output["results"].as_array().unwrap().iter().map(|result| result["verdict"].clone()).collect()
}

#[test]
fn a_crd_serves_from_a_flag_the_same_file_another_file_or_a_pipe() {
    let (definition, object) = custom_kind();
    let folder = repository(&[("a-object.yaml", &object), ("z-definition.yaml", &definition)]);
    let check = |name| Program::new("check").arg(folder.path().join(name));
    assert_eq!(verdicts(&check("a-object.yaml").json()), json!(["unknown"]));
    assert_eq!(verdicts(&check("a-object.yaml").arg("--crd=-").input(definition.as_str()).json()), json!(["rejected"]));
    assert_eq!(verdicts(&Program::new("check examples/crd.yaml").json()), json!(["accepted", "rejected"]));
    assert_eq!(verdicts(&check("").through_module().json()), json!(["rejected", "accepted"]));
    assert_eq!(verdicts(&check("a-object.yaml").arg("-").input(definition).json()), json!(["rejected", "accepted"]));
    assert_eq!(verdicts(&check("z-definition.yaml").arg("-").input(object).json()), json!(["accepted", "rejected"]));
}

#[test]
fn a_crd_serves_from_a_cluster() {
    let Some(kubernetes) = Kubernetes::find() else { return };
    let ((definition, object), plane) = (custom_kind(), kubernetes.start(""));
    plane.kubectl("create -f -", &definition);
    assert_eq!(verdicts(&plane.program("check -").input(object).json()), json!(["rejected"]));
}

#[test]
fn what_is_not_a_manifest_is_skipped_in_a_folder_and_rejected_by_name() {
    let folder = repository(&[
        ("Chart.yaml", "apiVersion: v2\nname: shop"),
        ("kustomization.yaml", "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization"),
        ("settings.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}"),
        ("template.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}"),
        ("values.yaml", "replicas: 3"),
    ]);
    let outcome = Program::new("check").arg(folder.path()).run();
    assert_eq!((outcome.code, outcome.stdout.as_str()), (0, "1 accepted, 4 files skipped (not Kubernetes objects)\n"));
    let values = |words| Program::new(words).arg(folder.path().join("values.yaml")).run().code;
    assert_eq!([values("check"), values("check --skip-non-manifests")], [1, 0]);
}

#[test]
fn a_version_decides_what_exists() {
    let class = "{apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, metadata: {name: a}, driverName: a, parameters: {a: b}}";
    let code = |version| Program::new("check - --kubernetes-version").arg(version).input(class).run().code;
    assert_eq!([code("1.34"), code("1.31"), code("1.20")], [0, 1, 2]);
}

#[test]
fn users_text_stays_text_in_every_report() {
    let report = |format: &str| Program::new("check - -o").arg(format).input(MARKED_UP).run();

    let github = report("github");
    let commands = Vec::from_iter(github.stdout.lines().filter(|line| line.starts_with("::")));
    assert!(github.code == 1 && commands.len() == 1 && commands[0].contains("%250A"), "{github:?}");
    assert!(commands[0].starts_with("::error file=<stdin>,line=1,endLine=1,col=64,"), "{github:?}");

    let junit = report("junit").stdout;
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let case = junit.descendants().find(|node| node.has_tag_name("testcase")).unwrap();
    assert_eq!(case.attribute("name"), Some(r#"ConfigMap <a>&"[b](c){0}%0A\n::error::\u{0}"#));
    assert_eq!(case.first_element_child().unwrap().attribute("type"), Some("rejected"));

    let sarif: Json = serde_json::from_str(&report("sarif").stdout).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(
        json!([result["level"], place["artifactLocation"]["uri"], place["region"]["startColumn"]]),
        json!(["error", "%3Cstdin%3E", 64])
    );
    assert!(result["message"]["text"].as_str().unwrap().contains(r"\[b\](c){{0}}"), "{result}");
}
