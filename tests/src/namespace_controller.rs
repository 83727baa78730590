//! The namespace pass, against the real controller.

use serde_json::{Value as Json, json};

use crate::support::{ControlPlane, Kubernetes, Program, eventually};

const POLICY: &str =
    "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: deny}, spec: {podSelector: {}}}";

fn pod(finalizers: &str, grace: u32) -> String {
    format!(
        "{{apiVersion: v1, kind: Pod, metadata: {{name: web, finalizers: [{finalizers}]}}, \
         spec: {{nodeName: a, terminationGracePeriodSeconds: {grace}, containers: [{{name: a, image: a}}]}}}}"
    )
}

fn held(kind: &str) -> String {
    format!("{{apiVersion: v1, kind: {kind}, metadata: {{name: held, finalizers: [example.com/b, example.com/a]}}}}")
}

#[test]
fn the_pass_foretells_what_the_controller_does() {
    let Some(kubernetes) = Kubernetes::find() else { return };
    let plane = kubernetes.start("namespace");
    let scenarios = [
        ("in-grace", vec![pod("", 3600), held("ConfigMap")]),
        ("overdue", vec![pod("", 1)]),
        ("pod-finalizer", vec![pod("example.com/audit", 0)]),
        ("finalizers", vec![pod("", 0), held("ConfigMap"), held("Secret")]),
    ];
    let mut snapshots = Vec::new();
    for (name, objects) in scenarios {
        plane.kubectl(&format!("create namespace {name}"), "");
        plane.kubectl(&format!("create -n {name} -f -"), &format!("---\n{POLICY}\n---\n{}", objects.join("\n---\n")));
        let content = content(&plane, name);
        let namespace = plane.kubectl(&format!("delete --raw /api/v1/namespaces/{name}"), "");
        snapshots.push((name, format!("{namespace}{content}")));
    }
    for (name, before) in snapshots {
        let conditions = eventually("the controller's pass", || {
            plane.get(&format!("namespace {name}"))["status"].get("conditions").map(without_times)
        });
        let foretold = Program::new(&format!("order namespace {name} -f -")).input(before.as_str()).json();
        assert_eq!(without_times(&foretold["conditions"]), conditions, "{name}");

        let had: Json = serde_json::Deserializer::from_str(&before).into_iter().last().unwrap().unwrap();
        let in_list = |list: &str, id: &Json| {
            let is_it = |entry: &Json| identity(entry.get("object").unwrap_or(entry)) == *id;
            foretold[list].as_array().unwrap().iter().any(is_it)
        };
        let mut survivors = identities(&had);
        survivors.retain(|id| !in_list("delete", id) || in_list("waitFor", id));
        assert_eq!(identities(&content(&plane, name)), survivors, "{name}");
    }
}

fn content(plane: &ControlPlane, namespace: &str) -> Json {
    plane.get(&format!("pods,configmaps,secrets,networkpolicies -n {namespace}"))
}

fn identities(list: &Json) -> Vec<Json> {
    list["items"].as_array().unwrap().iter().map(identity).collect()
}

fn identity(object: &Json) -> Json {
    json!([object["kind"], object.get("name").unwrap_or(&object["metadata"]["name"])])
}

fn without_times(conditions: &Json) -> Vec<Json> {
    let fields = |condition: &Json| json!(["type", "status", "reason", "message"].map(|key| &condition[key]));
    conditions.as_array().unwrap().iter().map(fields).collect()
}
