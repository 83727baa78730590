//! JUnit XML: a suite for each file, and a case for each object.

use std::io::{self, Write};

use kubeverdict::{Judgement, Verdict};

use super::{inert, lines};
use crate::render::findings::object_name;

pub(crate) fn junit(results: &[Judgement], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<testsuites name="kubeverdict" {}>"#, counts(results))?;
    for suite in results.chunk_by(|a, b| a.file == b.file) {
        writeln!(out, r#"  <testsuite name="{}" {}>"#, escape(&inert(&suite[0].file)), counts(suite))?;
        suite.iter().try_for_each(|judgement| case(judgement, out))?;
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}

fn counts(results: &[Judgement]) -> String {
    let count = |element| results.iter().filter(|judgement| outcome(judgement.verdict) == element).count();
    format!(r#"tests="{}" failures="{}" errors="{}""#, results.len(), count("failure"), count("error"))
}

/// The element that holds the findings.
fn outcome(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "system-out",
        Verdict::Rejected | Verdict::Broken => "failure",
        Verdict::Unknown => "error",
    }
}

fn case(judgement: &Judgement, out: &mut dyn Write) -> io::Result<()> {
    let name = object_name(judgement).unwrap_or_else(|| "a document that is not an object".to_owned());
    let (name, file) = (escape(&inert(&name)), escape(&inert(&judgement.file)));
    write!(out, r#"    <testcase name="{name}" classname="{file}""#)?;
    let Some(first) = judgement.findings.first() else { return writeln!(out, "/>") };
    let attributes = match judgement.verdict {
        Verdict::Accepted => String::new(),
        verdict => {
            format!(r#" type="{}" message="{}""#, format!("{verdict:?}").to_lowercase(), escape(&inert(&first.message)))
        }
    };
    let findings = judgement.findings.iter().map(|finding| {
        let (line, column) = (finding.line.unwrap_or(1), finding.column.unwrap_or(1));
        format!("{file}:{line}:{column}: {}", escape(&lines(judgement, finding)))
    });
    let (element, findings) = (outcome(judgement.verdict), Vec::from_iter(findings).join("\n\n"));
    writeln!(out, ">\n      <{element}{attributes}>{findings}</{element}>\n    </testcase>")
}

/// For text without control characters. XML cannot hold U+FFFE or U+FFFF in any spelling.
fn escape(text: &str) -> String {
    let marked_up = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    marked_up.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
