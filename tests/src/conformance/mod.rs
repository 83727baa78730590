//! `cargo xtask conformance`: varies manifests, asks a real API server and the module, and prints each disagreement.

mod faults;
mod server;

use std::env;
use std::path::PathBuf;

use kubeverdict::{CheckerSetup, Judgement, Severity, Source, Verdict};
use serde_json::Value as Json;

use self::faults::Variations;
use self::server::Server;
use crate::support::{Kubernetes, MODULE, root};

/// Their verdicts depend on what else is in a cluster.
const STATEFUL_ADMISSION: &str = "ServiceAccount,Priority,RuntimeClass,LimitRanger,ResourceQuota,PodSecurity,\
    DefaultStorageClass,DefaultIngressClass,PersistentVolumeClaimResize,StorageObjectInUseProtection,\
    MutatingAdmissionWebhook,ValidatingAdmissionWebhook,ValidatingAdmissionPolicy";

/// One round through the manifests in this many is sent as updates.
const UPDATE_EVERY: usize = 4;

#[test]
#[ignore = "open-ended: run it with `cargo xtask conformance`"]
fn the_module_agrees_with_a_real_server() {
    let setting = |name: &str, default: u64| env::var(name).map_or(default, |value| value.parse().expect(name));
    let paths = env::var_os("CONFORMANCE_PATHS").map_or_else(Vec::new, |paths| env::split_paths(&paths).collect());
    assert_eq!(disagreements(&paths, setting("CONFORMANCE_SEED", 1), setting("CONFORMANCE_COUNT", 2000) as usize), 0);
}

#[test]
fn a_fixed_sample_agrees_with_a_real_server() {
    assert_eq!(disagreements(&[], 0, 400), 0);
}

fn disagreements(paths: &[PathBuf], seed: u64, count: usize) -> usize {
    let Some(kubernetes) = Kubernetes::find() else { return 0 };
    let own = [root().join("tests/fixtures/conformance")];
    let originals = read(&kubernetes, if paths.is_empty() { &own } else { paths });
    let plane = kubernetes.start_without(STATEFUL_ADMISSION, "");
    let mut server = Server::new(&plane);
    let (definitions, others): (Vec<_>, Vec<_>) =
        originals.iter().partition(|object| object["kind"] == "CustomResourceDefinition");
    let context = Vec::from_iter(definitions.iter().map(|crd| Source::new("crd", crd.to_string())));
    let stored = Vec::from_iter(
        definitions.into_iter().chain(others).filter_map(|object| Some((object, server.store(object)?))),
    );
    assert!(!stored.is_empty(), "the server takes none of the manifests");

    let old = Vec::from_iter(stored.iter().map(|(_, stored)| Source::new("old", stored.to_string())));
    let checker = |old| MODULE.checker(CheckerSetup { context: context.clone(), old }, &Default::default()).unwrap();
    let (on_create, on_update) = (checker(Vec::new()), checker(old));
    let mut variations = Variations::new(seed);
    let (mut refused, mut valid_refused, mut missed) = (0, 0, 0);
    for (case, (original, stored)) in stored.iter().cycle().take(count).enumerate() {
        let is_update = (case / originals.len()).is_multiple_of(UPDATE_EVERY);
        let (change, object) = variations.of(if is_update { stored } else { original }, is_update);
        let Some(refusal) = server.ask(&object, is_update) else { continue };
        let checker = if is_update { &on_update } else { &on_create };
        let judgement = checker.check(&Source::new("case", object.to_string())).unwrap().remove(0);
        refused += usize::from(refusal.is_some());
        if refusal.is_some() != (judgement.verdict == Verdict::Rejected) {
            *if refusal.is_some() { &mut missed } else { &mut valid_refused } += 1;
            let verb = if is_update { "update" } else { "create" };
            println!("{verb} {} {}: {change}", object["kind"], object["metadata"]["name"]);
            println!(
                "  the server: {:.300}\n  the module: {}",
                refusal.as_deref().unwrap_or("accepted"),
                describe(&judgement)
            );
        }
    }
    println!("seed {seed}, {count} cases: {valid_refused} valid refused; {missed} of the {refused} invalid missed");
    valid_refused + missed
}

/// kubectl reads the files, so that the reader under test is not also the reference.
fn read(kubernetes: &Kubernetes, paths: &[PathBuf]) -> Vec<Json> {
    let mut kubectl = kubernetes.command("kubectl");
    kubectl.args("label --local --recursive -ojson kubeverdict-".split(' '));
    kubectl.args(paths.iter().flat_map(|path| ["-f".as_ref(), path.as_os_str()]));
    serde_json::Deserializer::from_str(&crate::support::stdout_of(&mut kubectl, ""))
        .into_iter()
        .map(Result::unwrap)
        .collect()
}

fn describe(judgement: &Judgement) -> String {
    let error = judgement.findings.iter().find(|finding| finding.severity == Severity::Error);
    let error = error.map(|error| format!(": {}: {}", error.field.as_deref().unwrap_or_default(), error.message));
    format!("{:?}{}", judgement.verdict, error.unwrap_or_default())
}
