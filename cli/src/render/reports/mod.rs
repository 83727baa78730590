//! `check`'s results for CI systems. Each format escapes users' text in its own way.

mod github;
mod junit;
mod sarif;

use kubeverdict::{Finding, Judgement};

pub(crate) use github::github;
pub(crate) use junit::junit;
pub(crate) use sarif::sarif;

use super::findings::subject;
use super::inert;

/// The message, what it is about, and the help: one line for each.
fn lines(judgement: &Judgement, finding: &Finding) -> String {
    let subject = subject(judgement, finding).map(|subject| format!("in: {subject}"));
    let help = finding.help.as_ref().map(|help| format!("help: {help}"));
    let lines = [finding.message.clone()].into_iter().chain(subject).chain(help);
    lines.map(|line| inert(&line).into_owned()).collect::<Vec<_>>().join("\n")
}

fn findings(results: &[Judgement]) -> impl Iterator<Item = (&Judgement, &Finding)> {
    results.iter().flat_map(|judgement| judgement.findings.iter().map(move |finding| (judgement, finding)))
}
