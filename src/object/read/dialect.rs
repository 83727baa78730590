//! Where kubectl's YAML syntax (go-yaml v2) differs from our parser's (YAML 1.2).

use granit_parser::{ErrorKind, Event, ScalarStyle, ScanError, StructureStyle};

use crate::object::Span;

/// Rewrites what only go-yaml accepts into text of the same length and meaning, so that positions stay true.
pub(super) fn repair(text: &str, error: &ScanError) -> Option<String> {
    let (before, rest) = text.split_at_checked(error.marker().byte_offset()?)?;
    match error.kind() {
        // A comment straight after a closing quote or bracket: blank it.
        ErrorKind::CommentNotSeparated
        | ErrorKind::InvalidTrailingSingleQuotedScalar
        | ErrorKind::InvalidTrailingDoubleQuotedScalar
            if rest.starts_with('#') =>
        {
            let (comment, after) = rest.split_at_checked(rest.find(['\r', '\n']).unwrap_or(rest.len()))?;
            Some([before, &" ".repeat(comment.len()), after].concat())
        }
        // `\'` in double quotes: drop the backslashes, and make up for them after the closing quote.
        ErrorKind::UnknownQuotedScalarEscape => {
            let mut letters = rest.strip_prefix('"')?.chars();
            let (mut repaired, mut dropped) = (format!("{before}\""), 0);
            loop {
                match letters.next()? {
                    '"' => break,
                    '\\' => match letters.next()? {
                        '\'' => {
                            repaired.push('\'');
                            dropped += 1;
                        }
                        escaped => repaired.extend(['\\', escaped]),
                    },
                    letter => repaired.push(letter),
                }
            }
            (dropped > 0).then(|| [&repaired, "\"", &" ".repeat(dropped), letters.as_str()].concat())
        }
        _ => None,
    }
}

/// An offset, and what go-yaml refuses there.
type Refusal = (usize, &'static str);

/// Refuses what only our parser accepts.
pub(super) struct Strictness<'a> {
    text: &'a str,
    has_tabs: bool,
    flow_depth: usize,
    /// The column of each open block collection. Kept only if the text has tabs.
    indents: Vec<usize>,
    previous_end: usize,
    after_plain_scalar: bool,
}

impl<'a> Strictness<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let has_tabs = memchr::memchr(b'\t', text.as_bytes()).is_some();
        Self { text, has_tabs, flow_depth: 0, indents: Vec::new(), previous_end: 0, after_plain_scalar: false }
    }

    pub(super) fn check(&mut self, event: &Event<'_>, start: usize, end: usize) -> Result<(), Refusal> {
        if self.has_tabs {
            self.check_tabs(event, start, end)?;
        }
        let written = || Span::new(start, end).of(self.text);
        match event {
            Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
                self.flow_depth += usize::from(self.flow_depth > 0 || *style == StructureStyle::Flow);
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.flow_depth = self.flow_depth.saturating_sub(1),
            Event::Scalar { style: ScalarStyle::DoubleQuoted { .. }, .. } => {
                check_escapes(written()).map_err(|(offset, reason)| (start + offset, reason))?;
            }
            Event::Scalar { style: ScalarStyle::Plain { .. }, value, .. }
                if self.flow_depth > 0 && (value.starts_with(':') || value.contains('?')) =>
            {
                return Err((start, "inside [ ] or { }, kubectl needs quotes around text with ? or a leading :"));
            }
            Event::Alias { .. } if !written().bytes().skip(1).all(is_anchor_letter) => {
                return Err((start, "kubectl allows only letters, digits, - and _ in the name of an anchor"));
            }
            _ => {}
        }
        Ok(())
    }

    /// Looks between tokens for a tab where a line's indentation or a list's dash is.
    fn check_tabs(&mut self, event: &Event<'_>, start: usize, end: usize) -> Result<(), Refusal> {
        let line_start = |offset| self.text.get(..offset).and_then(|text| text.rfind('\n')).map_or(0, |at| at + 1);
        if self.flow_depth == 0 {
            let gap = Span::new(self.previous_end, start).of(self.text);
            for (tab, _) in gap.match_indices('\t') {
                let offset = self.previous_end + tab;
                let before = Span::new(line_start(offset), offset).of(self.text);
                // A plain scalar swallows the blanks after it, if they are indented enough to have continued it.
                let swallowed = self.after_plain_scalar
                    && gap.get(..tab).is_some_and(|blanks| blanks.trim().is_empty())
                    && self.indents.last().is_none_or(|&indent| before.len() > indent);
                if !swallowed && before.split(' ').all(|word| matches!(word, "" | "-")) {
                    return Err((offset, "a tab cannot indent a line; use spaces"));
                }
            }
            match event {
                Event::SequenceStart { style: StructureStyle::Block, .. }
                | Event::MappingStart { style: StructureStyle::Block, .. } => {
                    self.indents.push(start - line_start(start))
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => drop(self.indents.pop()),
                _ => {}
            }
        }
        self.previous_end = self.previous_end.max(end);
        self.after_plain_scalar =
            matches!(event, Event::Scalar { style: ScalarStyle::Plain { .. }, .. }) && start < end;
        Ok(())
    }
}

fn is_anchor_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}

fn check_escapes(quoted: &str) -> Result<(), Refusal> {
    let mut escaped = None;
    for backslash in memchr::memchr_iter(b'\\', quoted.as_bytes()).filter(|&at| at > 0) {
        if escaped == Some(backslash) {
            continue;
        }
        escaped = Some(backslash + 1);
        match quoted.as_bytes().get(backslash + 1..) {
            Some([b'/', ..]) => return Err((backslash, "kubectl does not know the escape \\/; write /")),
            Some([b'u', b'd' | b'D', b'8' | b'9' | b'a'..=b'f' | b'A'..=b'F', ..]) => {
                return Err((backslash, "kubectl does not join surrogate pairs; write the character itself"));
            }
            _ => {}
        }
    }
    Ok(())
}

/// The first character that go-yaml refuses anywhere in a document, and its offset.
pub(super) fn control_character(text: &str) -> Option<(usize, char)> {
    let is_plain_ascii = |byte: u8| matches!(byte, b'\t' | b'\n' | b'\r' | b' '..=b'~');
    // No early exit, so that this vectorises.
    if text.bytes().fold(true, |plain, byte| plain & is_plain_ascii(byte)) {
        return None;
    }
    text.char_indices().find(|&(_, letter)| {
        letter.is_control() && !matches!(letter, '\t' | '\n' | '\r' | '\u{85}')
            || matches!(letter, '\u{fffe}' | '\u{ffff}')
    })
}

/// go-yaml's own test: aliases may make up 99% of a small document, falling to 10% of a huge one.
pub(super) fn is_excessive_aliasing(copied: usize, total: usize) -> bool {
    let hugeness = ((total as f64 - 400_000.0) / 3_600_000.0).clamp(0.0, 1.0);
    total > 1000 && copied as f64 / total as f64 > 0.99 - 0.89 * hugeness
}

/// The first line from `offset` on that is neither blank nor a comment, as a place in a source where `text` starts at `base`.
pub(super) fn first_content(text: &str, mut offset: usize, base: usize) -> Option<Span> {
    for line in text.get(offset..)?.split_inclusive('\n') {
        let content = line.trim();
        if !content.is_empty() && !content.starts_with('#') {
            let start = base + offset + line.len() - line.trim_start().len();
            return Some(Span::new(start, start + content.len()));
        }
        offset += line.len();
    }
    None
}
