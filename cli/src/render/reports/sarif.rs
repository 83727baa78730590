//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path};

use kubeverdict::{Finding, Judgement};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{findings, lines};

const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');

pub(crate) fn sarif(results: &[Judgement]) -> Value {
    let codes = BTreeSet::from_iter(findings(results).map(|(_, finding)| &finding.code));
    let rules = Value::from_iter(codes.into_iter().map(|code| json!({"id": code})));
    json!({
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "kubeverdict", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": Value::from_iter(findings(results).map(|(judgement, finding)| result(judgement, finding))),
        }],
    })
}

fn result(judgement: &Judgement, finding: &Finding) -> Value {
    let Finding { line, column, end_line, end_column, .. } = *finding;
    let region = [("startLine", line), ("startColumn", column), ("endLine", end_line), ("endColumn", end_column)];
    let region = Value::from_iter(region.map(|(name, number)| (name, number.unwrap_or(1))));
    // In SARIF, `[text](target)` is a link and `{0}` a placeholder.
    let mut text = lines(judgement, finding).replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    }
    json!({
        "ruleId": finding.code,
        "level": finding.severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri(&judgement.file)}, "region": region}}],
        "properties": {"verdict": judgement.verdict},
    })
}

fn uri(file: &str) -> String {
    let scheme = if Path::new(file).has_root() { "file://" } else { "" };
    let path = file.replace(MAIN_SEPARATOR, "/");
    format!("{scheme}{}", utf8_percent_encode(path.trim_start_matches("./"), NOT_IN_A_PATH))
}
