//! Status across real clusters.

use std::fs;
use std::net::TcpListener;
use std::path::PathBuf;

use kubeverdict::{MergeRequest, Source};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::support::{ControlPlane, Kubernetes, NOW, Program, root};

fn run_web(plane: &ControlPlane, available: u32, conditions: Json) {
    let _already_there = plane.try_kubectl("create deployment web --image=web --replicas=3", "");
    let status = json!({
        "observedGeneration": 1, "replicas": 3, "updatedReplicas": 3, "readyReplicas": available, "availableReplicas": available,
        "conditions": conditions,
    });
    plane.kubectl(
        "patch deployment web --subresource=status --type=merge --patch-file=/dev/stdin",
        &json!({"status": status}).to_string(),
    );
}

fn save(folder: &TempDir, kubeconfig: &Json) -> PathBuf {
    let path = folder.path().join("kubeconfig");
    fs::write(&path, kubeconfig.to_string()).unwrap();
    path
}

/// The first two columns of each row, and the last line.
fn table(text: &str) -> (Vec<String>, &str) {
    let rows = text.lines().skip(1).take_while(|line| !line.is_empty());
    (
        rows.map(|row| row.split_whitespace().take(2).collect::<Vec<_>>().join(" ")).collect(),
        text.lines().last().unwrap(),
    )
}

#[test]
fn three_clusters_give_one_truthful_answer() {
    let Some(kubernetes) = Kubernetes::find() else { return };
    let [a, b, mut c] = [(); 3].map(|()| kubernetes.start(""));
    let folder = tempfile::tempdir().unwrap();
    let kubeconfig = save(&folder, &ControlPlane::kubeconfig(&[("a", &a), ("b", &b), ("c", &c)]));
    let status = |words: &str| Program::new(&format!("status {words} --kubeconfig")).arg(&kubeconfig);

    run_web(&a, 3, json!([]));
    run_web(&b, 0, json!([{"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}]));
    let missing = status("deploy/web --all-contexts").run();
    assert_eq!(table(&missing.stdout).0, ["b Degraded", "c Missing", "a Healthy"], "{missing:?}");

    run_web(&c, 3, json!([]));
    assert_eq!(status("deployments.v1.apps/web --context a --context c").through_module().run().code, 0);
    assert_eq!(status("Deployment/web --all-contexts").json()["status"]["readyReplicas"], 6);
    assert!(status("oven/web").run().stdout.contains("it serves no kind called oven"));

    c.stop();
    let outcome = status("deployment/web --all-contexts").run();
    assert_eq!(
        (outcome.code, table(&outcome.stdout)),
        (
            1,
            (
                ["c Unknown", "b Degraded", "a Healthy"].map(str::to_owned).to_vec(),
                "Unknown: 1 healthy; 1 unknown: ClusterNotReady (c); 1 degraded: ProgressDeadlineExceeded (b)"
            )
        )
    );
    assert_eq!(status("deployment/web --all-contexts --policy 1").run().code, 0);
    assert_eq!(status("deployment/web --all-contexts --policy 2 --wait --wait-timeout 1s").run().code, 1);

    let mut waiting = status("deployment/web --all-contexts --policy 2 --wait --wait-timeout 3m").spawn();
    assert!(waiting.next_progress().starts_with("1 healthy (2 needed)"));
    run_web(&b, 3, json!([]));
    assert_eq!(waiting.finish().code, 0);
}

#[test]
fn a_server_that_never_answers_is_unknown_after_the_timeout() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let folder = tempfile::tempdir().unwrap();
    let plugin = json!({"apiVersion": "client.authentication.k8s.io/v1", "command": "/bin/sh", "args": ["-c", "echo hunter2; exit 1"]});
    let kubeconfig = json!({
        "clusters": [{"name": "silent", "cluster": {"server": format!("http://{}", silent.local_addr().unwrap())}}],
        "users": [{"name": "plugin", "user": {"exec": plugin}}],
        "contexts": [
            {"name": "silent", "context": {"cluster": "silent"}},
            {"name": "locked-out", "context": {"cluster": "silent", "user": "plugin"}},
        ],
    });
    let program = |words| Program::new(words).arg("--kubeconfig").arg(save(&folder, &kubeconfig));
    let merged = program("status pod/a --all-contexts --timeout 2s").json();
    let reasons: Vec<_> =
        merged["clusters"].as_array().unwrap().iter().map(|cluster| cluster["reason"].as_str().unwrap()).collect();
    assert!(reasons[0].contains("cannot get credentials") && reasons[1].contains("no answer in 2s"), "{reasons:?}");
    assert!(merged["health"] == "Unknown" && !merged.to_string().contains("hunter2"));
    assert!(program("status pod/a --context absent").run().stderr.contains("has no context \"absent\""));
}

#[test]
fn a_broken_kubeconfig_is_not_quoted() {
    let outcome = Program::new("status pod/a --kubeconfig /dev/stdin")
        .input("users:\n- {name: a, user: {token: hunter2}\n")
        .run();
    assert!(
        outcome.code == 2 && outcome.stderr.starts_with("error: the kubeconfig is not valid at line"),
        "{outcome:?}"
    );
    assert!(!outcome.stderr.contains("hunter2"));
}

/// Each fixture is an object, and then one list of reports for each pass.
#[test]
fn a_real_server_accepts_every_folded_status() {
    let Some(kubernetes) = Kubernetes::find() else { return };
    let plane = kubernetes.start("");
    let fixtures: Vec<_> =
        fs::read_dir(root().join("tests/fixtures/fold")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(fixtures.len() >= 13, "each built-in kind needs a fixture");
    for fixture in fixtures {
        let text = fs::read_to_string(&fixture).unwrap();
        let mut documents = text.split("\n---\n");
        let mut stored = plane.kubectl("create -ojson -f -", documents.next().unwrap());
        for reports in documents {
            let merge = |template: &str| {
                let (template, reports) = (Source::new("stored", template), Some(Source::new("reports", reports)));
                let request = MergeRequest { template, reports, now: NOW.to_owned(), ..Default::default() };
                kubeverdict::merge(&request, &Default::default()).unwrap()
            };
            let mut object: Json = serde_json::from_str(&stored).unwrap();
            object["status"] =
                merge(&stored).status.map_or(Json::Null, |status| serde_json::from_str(&status).unwrap());
            let written =
                plane.try_kubectl("replace --subresource=status --validate=strict -ojson -f -", &object.to_string());
            stored = written.unwrap_or_else(|refusal| panic!("{}: {refusal}", fixture.display()));
            assert!(!merge(&stored).write, "{}: the stored status does not settle: {stored}", fixture.display());
        }
    }
}
