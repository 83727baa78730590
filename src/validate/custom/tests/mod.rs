mod definitions;
mod limits;
mod objects;
mod updates;

use crate::object::testing::source;
use crate::{CheckOptions, Checker, CheckerSetup, Judgement, Severity};

/// A CRD whose one version has this schema for `spec`.
fn crd(spec: &str) -> String {
    crd_with(&format!("schema: {{openAPIV3Schema: {{type: object, properties: {{spec: {spec}}}}}}}"))
}

fn crd_with(version: &str) -> String {
    format!(
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {{name: pools.example.com}}\n\
         spec: {{group: example.com, scope: Namespaced, names: {{kind: Pool, plural: pools}}, \
         versions: [{{name: v1, served: true, storage: true, {version}}}]}}\n"
    )
}

fn pool(spec: &str) -> String {
    format!("apiVersion: example.com/v1\nkind: Pool\nmetadata: {{name: a}}\nspec: {spec}\n")
}

fn judge(crd: Option<&str>, old: Option<&str>, object: &str) -> Judgement {
    let setup =
        CheckerSetup { context: crd.map(source).into_iter().collect(), old: old.map(source).into_iter().collect() };
    Checker::new(&setup, &CheckOptions::default()).unwrap().check(&source(object)).pop().unwrap()
}

/// Each error's field and cause, and the code of each other finding.
fn summary(judgement: &Judgement) -> String {
    let parts = judgement.findings.iter().map(|finding| match (finding.severity, &finding.cause_type) {
        (Severity::Error, Some(cause)) => {
            format!("{} {}", finding.field.as_deref().unwrap_or("-"), cause.trim_start_matches("FieldValue"))
        }
        _ => finding.code.clone(),
    });
    parts.collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn assert_creates(schema: &str, cases: &[(&str, &str)]) {
    for (spec, expected) in cases {
        assert_eq!(summary(&judge(Some(&crd(schema)), None, &pool(spec))), *expected, "{spec}");
    }
}
