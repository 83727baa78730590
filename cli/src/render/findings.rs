//! Findings, in the style of a compiler's diagnostics.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use kubeverdict::{Finding, Judgement, Severity};

use super::excerpts::Excerpt;
use super::{Excerpts, inert};

/// Each finding about one object, followed by a blank line.
pub(crate) fn judgement(judgement: &Judgement, excerpts: &Excerpts<'_>) -> String {
    let render = |finding: &Finding| {
        // These are about what is missing, which no line shows.
        let has_line = !matches!(finding.code.as_str(), "unchecked" | "unknown-kind");
        let excerpt = has_line.then(|| excerpts.of(finding, judgement.kind.as_deref())).flatten();
        diagnostic(finding, subject(judgement, finding), excerpt) + "\n\n"
    };
    judgement.findings.iter().map(render).collect()
}

/// Findings that are about a whole answer, each after a blank line.
pub(crate) fn findings(findings: &[Finding], out: &mut dyn Write) -> io::Result<()> {
    findings.iter().try_for_each(|finding| writeln!(out, "\n{}", diagnostic(finding, None, None)))
}

/// `spec.replicas of Deployment shop/web`
pub(super) fn subject(judgement: &Judgement, finding: &Finding) -> Option<String> {
    let field = finding.field.as_ref().map(|field| format!("{field} of ")).unwrap_or_default();
    Some(format!("{field}{}", object_name(judgement)?))
}

pub(super) fn object_name(judgement: &Judgement) -> Option<String> {
    let namespace = judgement.namespace.as_ref().map(|namespace| format!("{namespace}/")).unwrap_or_default();
    let name = format!("{} {namespace}{}", judgement.kind.as_ref()?, judgement.name.as_deref().unwrap_or_default());
    Some(name.trim_end().to_owned())
}

fn diagnostic(finding: &Finding, subject: Option<String>, excerpt: Option<Excerpt>) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let mut group = Group::with_title(level.primary_title(inert(&finding.message)).id(inert(&finding.code)));
    if let (Some(file), Some(line)) = (finding.file.as_deref().map(inert), finding.line) {
        group = match excerpt {
            Some(Excerpt { line: text, span }) => group.element(
                Snippet::source(text)
                    .path(file)
                    .line_start(line as usize)
                    .annotation(AnnotationKind::Primary.span(span)),
            ),
            None => {
                group.element(Origin::path(file).line(line as usize).char_column(finding.column.unwrap_or(1) as usize))
            }
        };
    }
    let subject = subject.map(|subject| Level::NOTE.with_name("in").message(inert(&subject).into_owned()));
    let help = finding.help.as_deref().map(|help| Level::HELP.message(inert(help)));
    Renderer::styled().render(&[group.elements(subject.into_iter().chain(help))])
}
