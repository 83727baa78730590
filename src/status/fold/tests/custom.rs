use super::*;
use crate::status::fold::{BUNDLED, bundled_sources, read_rules};

#[test]
fn every_bundled_file_loads() {
    for source in bundled_sources() {
        assert!(!read_rules(&[source]).unwrap().is_empty());
    }
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/status/fold/rules");
    assert_eq!(std::fs::read_dir(folder).unwrap().count(), BUNDLED.len());
}

#[test]
fn a_conditions_generation_is_the_templates() {
    let template = object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "{}");
    let observed = |generation| {
        let member = format!(
            "{{generation: {generation}, conditions: [{{type: Ready, status: 'False', observedGeneration: 8}}]}}"
        );
        fold(&template, &[&member])["conditions"][0]["observedGeneration"].take()
    };
    assert_eq!([observed(8), observed(9)], [5, 4]);
}

#[test]
fn a_member_that_is_not_ready_yet_holds_ready_back() {
    let ready = "{ready: true, conditions: [{type: Ready, status: 'True'}]}";
    let status = fold(&object("kyverno.io/v1", "Policy", "{}"), &[ready, "{}"]);
    assert_eq!((conditions(&status), &status["ready"]), (vec!["Ready=Unknown".to_owned()], &json!(false)));
}

#[test]
fn training_succeeds_only_everywhere_and_fails_anywhere() {
    let member = |name| {
        format!(
            "{{completionTime: '{NOW}', replicaStatuses: {{Worker: {{active: 2}}}},
            conditions: [{{type: {name}, status: 'True'}}]}}"
        )
    };
    let job = object("kubeflow.org/v1", "PyTorchJob", "{}");
    let with_second = |name| fold(&job, &[&member("Succeeded"), &member(name)]);
    assert_eq!(conditions(&with_second("Running")), ["Running=True"]);
    assert_eq!(with_second("Running")["replicaStatuses"], yaml("Worker: {active: 4}"));
    assert_eq!(with_second("Failed")["conditions"][0]["message"], "PyTorchJob executed failed in member clusters: c1");
    assert_eq!(["Failed", "Succeeded"].map(|name| with_second(name)["completionTime"].is_string()), [false, true]);
}

#[test]
fn a_single_status_is_copied_in_the_templates_terms() {
    let member =
        "{generation: 9, resourceTemplateGeneration: 5, observedGeneration: 9, jobId: a, jobStatus: SUCCEEDED}";
    let job = object("ray.io/v1", "RayJob", "{}");
    assert_eq!(fold(&job, &[member]), yaml("{observedGeneration: 5, jobId: a, jobStatus: SUCCEEDED}"));
    assert_eq!(fold(&job, &["{jobStatus: SUCCEEDED, unreachable: true}"])["jobStatus"], "PENDING");
}

#[test]
fn the_worst_phase_brings_its_message() {
    let members = ["{state: {phase: Completed, message: done}}", "{state: {phase: Failed, message: broke}}", "null"];
    assert_eq!(
        fold(&object("batch.volcano.sh/v1alpha1", "Job", "{}"), &members),
        yaml("state: {phase: Failed, message: broke}")
    );
}
