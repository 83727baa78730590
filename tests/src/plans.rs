//! Apply and delete plans: as the program prints them, against a real API server, and against Helm.

use std::fs;
use std::process::Command;

use serde_json::{Value as Json, json};

use crate::support::{Kubernetes, Program, example, installed, stdout_of};

fn objects(plan: &Json) -> Vec<String> {
    let all = plan["waves"].as_array().unwrap().iter().flat_map(|wave| wave.as_array().unwrap());
    all.map(|object| format!("{} {}", object["kind"].as_str().unwrap(), object["name"].as_str().unwrap())).collect()
}

#[test]
fn the_example_reads_well_and_the_same_through_the_module() {
    for (name, words, code) in [
        ("apply", "order apply examples/bundle.yaml", 0),
        ("delete_like_helm", "order delete examples/bundle.yaml --like helm", 1),
        ("mermaid", "order delete examples/bundle.yaml -o mermaid", 0),
    ] {
        let native = Program::new(words).run();
        assert_eq!((native.code, native.stderr.as_str()), (code, ""));
        insta::assert_snapshot!(name, native.stdout);
        assert_eq!(Program::new(words).through_module().run(), native);
    }
}

#[test]
fn only_plans_are_printed_as_mermaid_or_yaml() {
    for words in ["check examples/bundle.yaml -o yaml", "order namespace shop -f examples/bundle.yaml -o mermaid"] {
        let outcome = Program::new(words).run();
        assert!(outcome.code == 2 && outcome.stderr.contains("only order apply and order delete"), "{outcome:?}");
    }
}

#[test]
fn a_name_stays_text() {
    let object = json!({"apiVersion": "a.b/v1", "kind": "\u{1b}[2J", "metadata": {"name": "\"]\nclick n0 <b>`#;"}});
    let print = |format| Program::new("order apply - -o").arg(format).input(object.to_string()).run().stdout;
    assert!(print("text").contains(r#"\u{1b}[2J "]\nclick n0"#));
    let node = r##"    n0["#92;u#123;1b#125;#91;2J #34;#93;#92;nclick n0 #60;b#62;#96;#35;#59;"]"##;
    assert_eq!(print("mermaid").lines().nth(2), Some(node));
}

#[test]
fn a_long_chain_fits_the_modules_stack() {
    let link = |index: usize| {
        let annotations = json!({"config.kubernetes.io/depends-on": format!("/Namespace/n{}", (index + 1) % 30_000)});
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": format!("n{index}"), "annotations": annotations}})
    };
    let ring: String = (0..30_000).map(|index| link(index).to_string()).collect();
    let plan = Program::new("order apply -").through_module().input(ring).json();
    assert_eq!((plan["cycles"][0].as_array().unwrap().len(), objects(&plan).len()), (30_000, 30_000));
}

#[test]
fn a_shuffled_bundle_applies_and_deletes_without_a_retry() {
    let Some(kubernetes) = Kubernetes::find() else { return };
    let plane = kubernetes.start("namespace");
    let awkward = "\u{7f}\u{85}\u{2028}😀";
    let listed = json!({"apiVersion": "v1", "kind": "List", "items": [
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "listed", "namespace": "shop"}, "data": {"a": awkward}},
    ]});
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.json"), listed.to_string()).unwrap();
    let bundle = example("bundle.yaml").text;
    fs::write(folder.path().join("b.yaml"), &bundle).unwrap();
    let waves = |direction| {
        let yaml = Program::new("order -o yaml").arg(direction).arg(folder.path()).run().stdout;
        Vec::from_iter(yaml.split("--- # wave ").skip(1).map(|wave| format!("--- # wave {wave}")))
    };

    // A dry run shows that the bundle's own order is refused, and leaves nothing behind.
    let refusal = plane.try_kubectl("apply --dry-run=server -f -", &bundle).unwrap_err();
    assert!(
        refusal.contains("no matches for kind \"Database\"") && refusal.contains("\"shop\" not found"),
        "{refusal}"
    );

    let mut created = 0;
    for wave in waves("apply") {
        created += plane.kubectl("apply -f -", &wave).matches(" created\n").count();
        plane.kubectl("wait --for=condition=Established --timeout=120s crd --all", "");
    }
    assert_eq!(created, 11);
    assert_eq!(plane.get("configmap listed -n shop")["data"]["a"], awkward);

    let deleted = waves("delete").into_iter().map(|wave| plane.kubectl("delete --timeout=120s -f -", &wave));
    assert_eq!(deleted.collect::<String>().lines().count(), created);
}

/// Every kind that Helm lists, in alphabetical order, and some that it does not.
const KINDS: &str = "APIService Aardvark ClusterRole ClusterRoleBinding ClusterRoleBindingList ClusterRoleList ConfigMap \
    CronJob CustomResourceDefinition DaemonSet Deployment HorizontalPodAutoscaler Ingress IngressClass Job LimitRange \
    MutatingWebhookConfiguration Namespace NetworkPolicy PersistentVolume PersistentVolumeClaim Pod PodDisruptionBudget \
    PodSecurityPolicy PriorityClass ReplicaSet ReplicationController ResourceQuota Role RoleBinding RoleBindingList \
    RoleList RuntimeClass Secret SecretList Service ServiceAccount StatefulSet StorageClass \
    ValidatingAdmissionPolicy ValidatingWebhookConfiguration Zebra";

#[test]
fn like_helm_agrees_with_helm_template() {
    let Some(programs) = installed("HELM_ASSETS") else { return };
    let (home, chart) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let [crds, templates] = ["crds", "templates"].map(|folder| chart.path().join(folder));
    let manifest = |kind: &str, name: &str| format!("---\napiVersion: v1\nkind: {kind}\nmetadata:\n  name: {name}\n");
    fs::create_dir_all(templates.join("a")).and_then(|()| fs::create_dir(&crds)).unwrap();
    fs::write(chart.path().join("Chart.yaml"), "{apiVersion: v2, name: all, version: 1.0.0}").unwrap();
    let crd = manifest("CustomResourceDefinition", "early").replace("v1", "apiextensions.k8s.io/v1");
    fs::write(crds.join("early.yaml"), crd).unwrap();
    // Neither the names nor the files' order in a walk of the folder is Helm's order.
    for (file, names) in [("b.yaml", ["c", "a"]), ("a/a.yaml", ["d", "e"]), ("a.yaml", ["f", "b"])] {
        let text: String = KINDS.rsplit(' ').flat_map(|kind| names.map(|name| manifest(kind, name))).collect();
        fs::write(templates.join(file), text).unwrap();
    }

    let mut helm = Command::new(programs.join("helm"));
    helm.env_clear().env("HOME", home.path()).args(["template", "--include-crds"]).arg(chart.path());
    let rendered = stdout_of(&mut helm, "");
    let values = |key| rendered.lines().filter_map(move |line| line.strip_prefix(key));
    let theirs = Vec::from_iter(values("kind: ").zip(values("  name: ")).map(|(kind, name)| format!("{kind} {name}")));
    assert_eq!(theirs.len(), 1 + 6 * KINDS.split(' ').count());

    assert_eq!(objects(&Program::new("order apply --like helm").arg(templates).arg(crds).json()), theirs);
    assert_eq!(objects(&Program::new("order apply --like helm -").input(rendered.as_str()).json()), theirs);
}
