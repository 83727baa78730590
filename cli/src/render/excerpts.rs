//! The source line that a finding points at, where it is fit to show.

use std::cell::OnceCell;
use std::ops::Range;

use kubeverdict::{Finding, Source};

use super::is_active;

/// A longer line is minified JSON, of which an excerpt would not help.
const LONGEST_LINE: usize = 1000;

pub(crate) struct Excerpts<'a> {
    text: &'a str,
    /// Built only for a file that has findings.
    lines: OnceCell<Vec<Line<'a>>>,
}

struct Line<'a> {
    text: &'a str,
    /// Whether the line's document holds a Secret.
    near_secret: bool,
}

pub(super) struct Excerpt {
    pub(super) line: String,
    /// The bytes of `line` to underline.
    pub(super) span: Range<usize>,
}

impl<'a> Excerpts<'a> {
    pub(crate) fn new(source: &'a Source) -> Self {
        Self { text: &source.text, lines: OnceCell::new() }
    }

    /// None if the line could hold a Secret's data. `kind` is that of the finding's object, if it could be read.
    pub(super) fn of(&self, finding: &Finding, kind: Option<&str>) -> Option<Excerpt> {
        let line = self.lines.get_or_init(|| lines(self.text)).get((finding.line? as usize).checked_sub(1)?)?;
        let is_secret = kind.map_or(line.near_secret, |kind| kind == "Secret" || declares_secret(line.text));
        if is_secret || line.text.len() > LONGEST_LINE || line.text.is_empty() || finding.code == "not-text" {
            return None;
        }
        // One character for another, so that the columns still hold.
        let shown = |letter| if letter != '\t' && is_active(letter) { char::REPLACEMENT_CHARACTER } else { letter };
        let line: String = line.text.chars().map(shown).collect();
        let offset =
            |column: u32| line.char_indices().nth(column.saturating_sub(1) as usize).map_or(line.len(), |(at, _)| at);
        let start = offset(finding.column?);
        let end = if finding.end_line == finding.line { offset(finding.end_column?) } else { line.len() };
        Some(Excerpt { span: start..end.max(start), line })
    }
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let mut lines: Vec<_> = text.lines().map(|text| Line { text, near_secret: false }).collect();
    for document in lines.split_inclusive_mut(|line| line.text.split('#').next().map(str::trim_end) == Some("---")) {
        let near_secret = document.iter().any(|line| declares_secret(line.text));
        document.iter_mut().for_each(|line| line.near_secret = near_secret);
    }
    lines
}

fn declares_secret(line: &str) -> bool {
    line.split("kind").skip(1).any(|rest| rest.trim_start_matches(['"', '\'', ':', ' ', '\t']).starts_with("Secret"))
}
