//! Splits a source into documents, and chooses between JSON and YAML.

use super::fault::{Fault, Problem};
use super::{Document, Loss, LossKind, dialect, json, yaml};
use crate::object::{Span, limits};

/// The documents of `text`, without the empty and `null` ones. A broken YAML document does not hide those after it.
pub(crate) fn documents(text: &str) -> impl Iterator<Item = Result<Document, Fault>> {
    let content = text.strip_prefix('\u{feff}').unwrap_or(text);
    let format = if text.len() > limits::SOURCE_BYTES {
        Format::TooLarge
    } else if content.trim_start().starts_with(['{', '[']) {
        Format::Json { values_read: 0 }
    } else {
        Format::Yaml
    };
    let mut stream = Stream { text, offset: text.len() - content.len(), format };
    std::iter::from_fn(move || stream.next())
        .filter(|read| !matches!(read, Ok(document) if !document.tree.root().is_set()))
}

enum Format {
    Json { values_read: usize },
    Yaml,
    TooLarge,
}

struct Stream<'a> {
    text: &'a str,
    offset: usize,
    format: Format,
}

impl<'a> Stream<'a> {
    fn next(&mut self) -> Option<Result<Document, Fault>> {
        if self.rest().trim_ascii_start().is_empty() {
            return None;
        }
        Some(match self.format {
            Format::Json { values_read } => self.json_value(values_read),
            Format::Yaml => self.yaml_document(),
            Format::TooLarge => self.give_up(Problem::TooLarge.at(Span::default())),
        })
    }

    fn rest(&self) -> &'a str {
        self.text.get(self.offset..).unwrap_or_default()
    }

    fn give_up(&mut self, fault: Fault) -> Result<Document, Fault> {
        self.offset = self.text.len();
        Err(fault)
    }

    fn json_value(&mut self, values_read: usize) -> Result<Document, Fault> {
        let start = self.text.len() - self.rest().trim_ascii_start().len();
        match json::read(self.text, start) {
            Ok((document, end)) => {
                (self.offset, self.format) = (end, Format::Json { values_read: values_read + 1 });
                Ok(document)
            }
            // Until two values have been read, the text may yet be YAML in flow style.
            Err(fault) if values_read < 2 => {
                let is_separator = self.rest().trim_ascii_start().starts_with("---");
                self.format = Format::Yaml;
                self.yaml_document().map_err(|as_yaml| match as_yaml.problem {
                    Problem::Yaml(_) if !is_separator && as_yaml.place <= self.json_ambiguity(&fault) => fault,
                    _ => as_yaml,
                })
            }
            Err(fault) => self.give_up(fault),
        }
    }

    /// The end of the line on which JSON failed. YAML that got further than that is what the author meant.
    fn json_ambiguity(&self, fault: &Fault) -> Span {
        let failed_at = fault.place.start as usize;
        Span::at(
            self.text.get(failed_at..).and_then(|rest| rest.find('\n')).map_or(self.text.len(), |end| failed_at + end),
        )
    }

    /// kubectl cuts the text at lines that start with `---` before any parser sees it.
    fn yaml_document(&mut self) -> Result<Document, Fault> {
        let (start, rest) = (self.offset, self.rest());
        let (mut end, mut end_marker, mut bad_separator) = (rest.len(), None, None);
        self.offset = self.text.len();
        for line_start in std::iter::once(0).chain(memchr::memchr_iter(b'\n', rest.as_bytes()).map(|at| at + 1)) {
            match rest.as_bytes().get(line_start..) {
                Some([b'-', b'-', b'-', ..]) => {
                    let line =
                        rest.get(line_start..).and_then(|rest| rest.split_inclusive('\n').next()).unwrap_or_default();
                    if line.get(3..).map(str::trim).is_some_and(|after| after.is_empty() || after.starts_with('#')) {
                        (end, self.offset) = (line_start, start + line_start + line.len());
                        break;
                    }
                    bad_separator.get_or_insert(start + line_start);
                }
                Some([b'.', b'.', b'.'] | [b'.', b'.', b'.', b' ' | b'\t' | b'\r' | b'\n', ..]) => {
                    end_marker.get_or_insert(line_start);
                }
                _ => {}
            }
        }
        let text = rest.get(..end).unwrap_or_default();
        if let Some((offset, letter)) = dialect::control_character(text) {
            return Err(Problem::ControlCharacter(letter).at(Span::at(start + offset)));
        }
        if let Some(offset) = bad_separator {
            return Err(Problem::Separator.at(Span::new(offset, offset + 3)));
        }
        let mut document = yaml::read(text.get(..end_marker.unwrap_or(end)).unwrap_or_default(), start)?;
        document.written = Some(Span::new(start, start + end_marker.unwrap_or(end)));
        if let Some(place) = end_marker.and_then(|marker| dialect::first_content(text, marker + 3, start)) {
            document.losses.push(Loss { kind: LossKind::TextAfterEnd, place });
        }
        Ok(document)
    }
}
