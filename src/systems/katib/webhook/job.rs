//! The job that a trial template makes, in either version.

use crate::object::{Cause, Draft, Node, Report, Source, Span, Tree, documents};

/// Upstream's path for every fault inside a template.
pub(super) const TEMPLATE: &str = "spec.trialTemplate";

/// Parses a filled-in template. The tree's positions are in `text`, so findings must point at `origin` instead.
pub(super) fn parse(text: String, origin: Node<'_>, report: &mut Report) -> Option<Tree> {
    let source = Source::new("", text);
    let fault = match documents(&source.text).next() {
        Some(Ok(document)) if !document.tree.root().kind().is_empty() => return Some(document.tree),
        Some(Err(fault)) => {
            let error = fault.into_error(&source);
            format!("cannot be read at its line {}: {}", error.line.unwrap_or(1), error.message)
        }
        _ => "is not an object with a kind".to_owned(),
    };
    refuse(origin, "katib-template-syntax", format!("once filled in, the template {fault}"), report)
        .help("write the manifest of one job, such as a batch/v1 Job");
    None
}

/// Rejects the template, underlining `culprit`.
pub(super) fn refuse<'r>(culprit: Node<'_>, code: &str, message: String, report: &'r mut Report) -> &'r mut Draft {
    report.reject(culprit, Cause::Invalid, code, message).field(TEMPLATE).place(place(culprit))
}

/// The key of a block of text, which is too long to underline; otherwise the value.
pub(super) fn place(node: Node<'_>) -> Span {
    if node.text().contains('\n') && !node.key().is_empty() { node.key_place() } else { node.place() }
}
