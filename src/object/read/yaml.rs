//! One YAML document: anchors, merge keys and tags on top of the parser's events.

use std::collections::BTreeMap;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, Tag};

use super::builder::Builder;
use super::dialect::{self, Strictness};
use super::fault::{Fault, Problem};
use super::{Document, Loss, LossKind, scalar};
use crate::object::{Node, NodeId, Span, Value, limits};

/// Each repair parses the document again, so their number is bounded.
const MAX_REPAIRS: usize = 100;

/// Reads the document in `text`, which starts `base` bytes into its source.
pub(super) fn read(text: &str, base: usize) -> Result<Document, Fault> {
    let mut repaired = None;
    let mut repairs = 0..MAX_REPAIRS;
    loop {
        let text = repaired.as_deref().unwrap_or(text);
        match Reader::new(text, base).read() {
            Ok(document) => return Ok(document),
            Err(Stop::Fault(fault)) => return Err(fault),
            Err(Stop::Parser(error)) => match dialect::repair(text, &error) {
                Some(text) if repairs.next().is_some() => repaired = Some(text),
                _ => return Err(parser_fault(&error, base)),
            },
        }
    }
}

fn parser_fault(error: &ScanError, base: usize) -> Fault {
    let problem = match error.kind() {
        ErrorKind::RecursionLimitExceeded => Problem::TooDeep,
        _ => Problem::Yaml(error.info()),
    };
    problem.at(Span::at(base + error.marker().byte_offset().unwrap_or_default()))
}

enum Stop {
    Parser(ScanError),
    Fault(Fault),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// What the next event is to the container around it.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Item,
    Key,
    Value,
    /// The value of `<<`.
    Merge,
}

/// How much a copy of a value adds to the document.
#[derive(Clone, Copy, Default)]
struct Extent {
    values: usize,
    bytes: usize,
    height: usize,
}

struct Reader<'a> {
    text: &'a str,
    base: usize,
    builder: Builder,
    /// The next slot of each open container.
    slots: Vec<Slot>,
    anchors: BTreeMap<usize, NodeId>,
    copies: usize,
    copied: Extent,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, base: usize) -> Self {
        let builder = Builder::new(text.len(), limits::DEPTH);
        Self { text, base, builder, slots: Vec::new(), anchors: BTreeMap::new(), copies: 0, copied: Extent::default() }
    }

    fn read(mut self) -> Result<Document, Stop> {
        let options = granit_parser::options! {
            flow_nesting_limit: limits::DEPTH + 1,
            block_nesting_limit: limits::DEPTH + 1,
            bom_inside_document_as_content: true,
            disallow_directives: true,
        };
        let mut parser = Parser::new_from_str_with_options(self.text, options);
        let mut strictness = Strictness::new(self.text);
        let mut end = 0;
        while let Some(next) = parser.next_event() {
            let (event, span) = next.map_err(Stop::Parser)?;
            let start = span.start.byte_offset().unwrap_or_default();
            end = span.end.byte_offset().unwrap_or_default();
            strictness.check(&event, start, end).map_err(|(offset, reason)| self.fault(offset, reason))?;
            self.event(event, Span::new(self.base + start, self.base + end))?;
            if self.slots.is_empty() && self.builder.tree().root().exists() {
                break;
            }
        }
        let mut document = self.builder.finish();
        // go-yaml stops after the first value, whatever follows.
        if let Some(place) = dialect::first_content(self.text, end, self.base) {
            document.losses.push(Loss { kind: LossKind::TextAfterEnd, place });
        }
        Ok(document)
    }

    fn event(&mut self, event: Event<'_>, place: Span) -> Result<(), Fault> {
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                self.scalar(&value, style, tag.as_deref(), anchor_id, self.trimmed(place, style))
            }
            Event::SequenceStart { anchor_id, .. } => self.open(Value::List, anchor_id, place),
            Event::MappingStart { anchor_id, .. } => self.open(Value::Map, anchor_id, place),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.close(),
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, place),
            _ => Ok(()),
        }
    }

    /// A block scalar's span runs on to the next token.
    fn trimmed(&self, place: Span, style: ScalarStyle) -> Span {
        if !matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. }) {
            return place;
        }
        let start = place.start as usize;
        let written = Span::new(start - self.base, place.end as usize - self.base).of(self.text);
        Span::new(start, start + written.trim_end().len())
    }

    fn scalar(
        &mut self,
        text: &str,
        style: ScalarStyle,
        tag: Option<&Tag>,
        anchor: usize,
        place: Span,
    ) -> Result<(), Fault> {
        let is_plain = tag.is_none() && matches!(style, ScalarStyle::Plain { .. });
        let yaml_tag = tag.and_then(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:"));
        let decoded;
        let value = match yaml_tag.as_deref() {
            Some("binary") => {
                decoded = scalar::binary(text).map_err(|problem| problem.at(place))?;
                Value::Str(&decoded)
            }
            Some(tag) => scalar::tagged(tag, text).map_err(|problem| problem.at(place))?,
            None if is_plain => scalar::plain(text),
            None => Value::Str(text),
        };
        match self.slot() {
            Slot::Key if text == "<<" && (is_plain || yaml_tag.as_deref() == Some("merge")) => {
                self.set_slot(Slot::Merge)
            }
            Slot::Key => {
                if anchor != 0 {
                    let id = self.builder.detached_value(value, place)?;
                    self.anchors.insert(anchor, id);
                }
                self.builder.key(&scalar::key(value, text).map_err(|problem| problem.at(place))?, place);
                self.set_slot(Slot::Value);
            }
            Slot::Merge => return Err(unmergeable(place)),
            Slot::Item | Slot::Value => {
                if matches!(value, Value::Float(number) if !number.is_finite()) {
                    return Err(Problem::yaml("JSON has no .inf or .nan; quote it if it is text").at(place));
                }
                let id = self.builder.value(value, place)?;
                self.anchor(anchor, id);
                self.filled();
            }
        }
        Ok(())
    }

    fn open(&mut self, container: Value<'_>, anchor: usize, place: Span) -> Result<(), Fault> {
        let id = match self.slot() {
            Slot::Key => return scalar::key(container, "").map(drop).map_err(|problem| problem.at(place)),
            Slot::Merge => self.builder.detached_value(container, place)?,
            Slot::Item | Slot::Value => self.builder.value(container, place)?,
        };
        self.anchor(anchor, id);
        self.slots.push(if container == Value::Map { Slot::Key } else { Slot::Item });
        Ok(())
    }

    fn close(&mut self) -> Result<(), Fault> {
        self.slots.pop();
        if let Some(container) = self.builder.close()
            && self.slot() == Slot::Merge
        {
            let container = self.builder.tree().node(container);
            let place = container.place();
            // In a list of maps the first wins, so it is applied last.
            let maps: Vec<_> = if container.is_list() { container.items().collect() } else { vec![container] };
            let maps: Vec<_> = maps.into_iter().rev().filter_map(Node::id).collect();
            maps.into_iter().try_for_each(|map| self.merge(map, place))?;
        }
        self.filled();
        Ok(())
    }

    fn alias(&mut self, anchor: usize, place: Span) -> Result<(), Fault> {
        let Some(&original) = self.anchors.get(&anchor).filter(|&&id| !self.builder.is_open(id)) else {
            return Err(Problem::yaml("this alias is inside the value that it refers to").at(place));
        };
        match self.slot() {
            Slot::Key => {
                let value = self.builder.tree().node(original).value();
                let key = scalar::key(value, "").map_err(|problem| problem.at(place))?.into_owned();
                self.charge(original, place)?;
                self.builder.key(&key, place);
                self.set_slot(Slot::Value);
                return Ok(());
            }
            Slot::Merge => self.merge(original, place)?,
            Slot::Item | Slot::Value => {
                let height = self.charge(original, place)?;
                self.builder.copy(original, height, place)?;
            }
        }
        self.filled();
        Ok(())
    }

    fn merge(&mut self, map: NodeId, place: Span) -> Result<(), Fault> {
        if !self.builder.tree().node(map).is_map() {
            return Err(unmergeable(place));
        }
        let height = self.charge(map, place)?;
        self.builder.merge(map, height, place)
    }

    /// Counts a copy of `original` against the document's allowance before it is made, and returns its height.
    fn charge(&mut self, original: NodeId, place: Span) -> Result<usize, Fault> {
        let extent = extent(self.builder.tree().node(original));
        self.copied.values += extent.values;
        self.copied.bytes += extent.bytes;
        self.copies += 1;
        let total = self.builder.tree().len() + self.copies + extent.values;
        if self.copied.bytes > limits::ALIAS_BYTES || dialect::is_excessive_aliasing(self.copied.values, total) {
            return Err(Problem::AliasBomb.at(place));
        }
        Ok(extent.height)
    }

    fn anchor(&mut self, anchor: usize, id: NodeId) {
        if anchor != 0 {
            self.anchors.insert(anchor, id);
        }
    }

    fn slot(&self) -> Slot {
        self.slots.last().copied().unwrap_or(Slot::Item)
    }

    fn set_slot(&mut self, next: Slot) {
        if let Some(slot) = self.slots.last_mut() {
            *slot = next;
        }
    }

    /// A whole value has been read, so a map wants a key again.
    fn filled(&mut self) {
        if self.slot() != Slot::Item {
            self.set_slot(Slot::Key);
        }
    }

    fn fault(&self, offset: usize, reason: &str) -> Fault {
        Problem::yaml(reason).at(Span::at(self.base + offset))
    }
}

fn unmergeable(place: Span) -> Fault {
    Problem::yaml("<< takes a map or a list of maps").at(place)
}

fn extent(node: Node<'_>) -> Extent {
    let height = usize::from(node.is_map() || node.is_list());
    let own = Extent { values: 1, bytes: node.key().len() + node.text().len(), height };
    node.children().map(extent).fold(own, |sum, child| Extent {
        values: sum.values + child.values,
        bytes: sum.bytes.saturating_add(child.bytes),
        height: sum.height.max(child.height + 1),
    })
}
