//! The chain from root cause to symptom, with each remedy.

use std::io::{self, Write};

use kubeverdict::{Blocker, Explanation};

use super::{BAD, GOOD, HEADING, findings, inert, paint};

/// More would bury the root cause, which comes first.
const BLOCKERS_SHOWN: usize = 20;

pub(crate) fn explanation(explanation: &Explanation, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", paint(if explanation.stuck { BAD } else { GOOD }.bold(), &explanation.summary))?;
    for (index, one) in explanation.blockers.iter().take(BLOCKERS_SHOWN).enumerate() {
        blocker(index, one, out)?;
    }
    if let Some(more @ 1..) = explanation.blockers.len().checked_sub(BLOCKERS_SHOWN) {
        writeln!(out, "\nand {more} more; -o json has them all")?;
    }
    findings(&explanation.findings, out)
}

fn blocker(index: usize, blocker: &Blocker, out: &mut dyn Write) -> io::Result<()> {
    let causes = Vec::from_iter(blocker.caused_by.iter().map(|cause| (cause + 1).to_string()));
    let role = if causes.is_empty() { "a root cause".to_owned() } else { format!("because of {}", causes.join(", ")) };
    let title = format!("{}. {}/{}: {}", index + 1, blocker.kind, blocker.name, blocker.cause);
    writeln!(out, "\n{} ({role})", paint(HEADING, &title))?;
    for sentence in &blocker.evidence {
        writeln!(out, "   {}", inert(sentence))?;
    }
    writeln!(out, "   {} {}", paint(HEADING, "Remedy:"), inert(&blocker.remedy.advice))?;
    if let Some(command) = &blocker.remedy.command {
        writeln!(out, "     {}", inert(command))?;
    }
    writeln!(out, "   {} {}", paint(HEADING, "Risk:"), inert(&blocker.remedy.risk))
}
