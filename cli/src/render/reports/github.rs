//! Workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use kubeverdict::{Judgement, Severity};

use super::{findings, inert, lines};

pub(crate) fn github(results: &[Judgement], out: &mut dyn Write) -> io::Result<()> {
    for (judgement, finding) in findings(results) {
        let command = if finding.severity == Severity::Error { "error" } else { "warning" };
        // GitHub takes columns only for an annotation on one line.
        let columns = [("col", finding.column), ("endColumn", finding.end_column)];
        let columns = columns.into_iter().filter(|_| finding.line == finding.end_line);
        let place = [("line", finding.line), ("endLine", finding.end_line)].into_iter().chain(columns);
        let place = String::from_iter(place.filter_map(|(name, number)| Some(format!(",{name}={}", number?))));
        let (file, title) = (property(&judgement.file), property(&finding.code));
        writeln!(out, "::{command} file={file}{place},title={title}::{}", data(&lines(judgement, finding)))?;
    }
    Ok(())
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&inert(text)).replace(':', "%3A").replace(',', "%2C")
}
