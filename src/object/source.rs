//! Input text, and places in it.

use std::cell::Cell;

use kubeverdict_macros::contract;
use serde::Deserialize;

use super::encoding;

/// Text that holds YAML documents, JSON values one after another, or a `List`.
#[contract]
#[derive(Default, Deserialize)]
pub struct Source {
    /// What answers call this text: usually a file name.
    pub name: String,
    /// The YAML or JSON.
    pub text: String,
}

impl Source {
    /// A source called `name`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Decodes a file as kubectl does: UTF-8, or UTF-16 after a byte-order mark. A stray byte becomes U+FFFD.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self::new(name, encoding::decode(bytes))
    }
}

/// A range of bytes in a text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { start: narrow(start), end: narrow(end) }
    }

    pub(crate) fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    pub(crate) fn of(self, text: &str) -> &str {
        text.get(self.start as usize..self.end as usize).unwrap_or_default()
    }
}

/// A line and a column, both from 1. Columns count Unicode code points.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) line: u32,
    pub(crate) column: u32,
}

/// Turns byte offsets into positions.
///
/// It walks from the last offset that it was asked about, so a run of nearby questions costs one pass over the text,
/// even when the text is a single enormous line.
pub(crate) struct Locator<'a> {
    source: &'a Source,
    last: Cell<(usize, Position)>,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(source: &'a Source) -> Self {
        Self { source, last: Cell::new((0, Position { line: 1, column: 1 })) }
    }

    pub(crate) fn source(&self) -> &'a Source {
        self.source
    }

    pub(crate) fn position(&self, offset: u32) -> Position {
        let text = self.source.text.as_bytes();
        let offset = text.len().min(offset as usize);
        let (from, Position { line, column }) = self.last.get();
        let between = text.get(from.min(offset)..from.max(offset)).unwrap_or_default();
        let lines = memchr::memchr_iter(b'\n', between).count() as u32;
        let line = if offset < from { line - lines } else { line + lines };
        let column = if lines > 0 || line == 1 && from.min(offset) == 0 {
            column_at_end(text.get(..offset).unwrap_or_default())
        } else if offset < from {
            column.saturating_sub(code_points(between))
        } else {
            column + code_points(between)
        };
        let position = Position { line, column };
        self.last.set((offset, position));
        position
    }
}

fn column_at_end(text: &[u8]) -> u32 {
    let line = match memchr::memrchr(b'\n', text) {
        Some(newline) => text.get(newline + 1..).unwrap_or_default(),
        // Editors do not show a byte-order mark.
        None => text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text),
    };
    code_points(line) + 1
}

fn code_points(utf8: &[u8]) -> u32 {
    utf8.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() as u32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn positions_do_not_depend_on_earlier_questions(text in "\u{feff}?[aé😀\n]{1,30}", picks: Vec<prop::sample::Index>) {
            let source = Source::new("", text.as_str());
            let locator = Locator::new(&source);
            let offsets: Vec<_> = text.char_indices().map(|(offset, _)| offset).collect();
            for pick in picks {
                let offset = *pick.get(&offsets);
                let lines: Vec<_> = text.split_at(offset).0.trim_start_matches('\u{feff}').split('\n').collect();
                let column = lines.last().unwrap().chars().count() as u32 + 1;
                prop_assert_eq!(locator.position(offset as u32), Position { line: lines.len() as u32, column });
            }
        }
    }
}
