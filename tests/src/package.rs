//! The npm tarball, installed in an empty folder.

use std::fs;
use std::process::Command;

use crate::support::{artefact, root, stdout_of};

const CONSUMER: &str = r#"
import { check, merge, nextNamespacePass, type Verdict } from "kubeverdict";

const verdict: Verdict | undefined = check("kind: [")[0]?.verdict;
const write: boolean = merge({ template: { kind: "Sample" }, reports: [{ clusterName: "a" }], collect: false }).write;
const snapshot = [{ apiVersion: "v1", kind: "Namespace", metadata: { name: "a" } }];
const { stage } = nextNamespacePass({ namespace: "a", snapshot, deleteErrors: { pods: "denied" } });
// @ts-expect-error: the types are real, not `any`.
export const wrong: "fine" | undefined = check("kind: [")[0]?.verdict;
console.log(verdict, write, stage);
"#;

#[test]
fn the_tarball_works_from_strict_typescript_in_node() {
    let folder = tempfile::tempdir().unwrap();
    let in_folder = |program: &str| {
        let mut command = Command::new(program);
        command.current_dir(&folder);
        command
    };
    fs::write(folder.path().join("package.json"), r#"{"type": "module"}"#).unwrap();
    fs::write(folder.path().join("main.ts"), CONSUMER).unwrap();
    let tarball = artefact(concat!("kubeverdict-", env!("CARGO_PKG_VERSION"), ".tgz"));
    stdout_of(in_folder("npm").args(["install", "--offline", "--no-audit"]).arg(tarball), "");
    let tsc = root().join("js/node_modules/typescript/bin/tsc");
    stdout_of(
        in_folder("node").arg(tsc).args("--strict --module nodenext --target es2022 --lib es2022 main.ts".split(' ')),
        "",
    );
    assert_eq!(stdout_of(in_folder("node").arg("main.js"), ""), "rejected true not-terminating\n");
}
