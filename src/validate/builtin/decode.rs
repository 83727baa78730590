//! Strict decoding: which values do not fit their Go type, and which fields it does not have.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use super::Release;
use super::schema::{Shape, Struct};
use crate::object::{Cause, Node, NodeId, Report, Value};
use crate::validate::misfit::{self, Elsewhere, Wanted, subject};

/// Reports every misfit and unknown field, and returns the misfits.
pub(super) fn fit(node: Node<'_>, root: &'static Struct, release: Release, report: &mut Report) -> Vec<NodeId> {
    let mut decoder = Decoder { release, report, misfits: Vec::new(), is_strict: true };
    decoder.value(node, Shape::Object(root), None);
    decoder.misfits
}

/// The bytes that a field holds. Go skips line breaks, and does not mind stray bits at the end.
pub(super) fn bytes(node: Node<'_>) -> Option<Vec<u8>> {
    const GO: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
    );
    if node.is_list() {
        return node.items().map(|item| if item.is_set() { item.int()?.try_into().ok() } else { Some(0) }).collect();
    }
    GO.decode(node.text().replace(['\r', '\n'], "")).ok()
}

struct Decoder<'r> {
    release: Release,
    report: &'r mut Report,
    misfits: Vec<NodeId>,
    is_strict: bool,
}

impl Decoder<'_> {
    fn value(&mut self, node: Node<'_>, shape: Shape, enclosing: Option<&Struct>) {
        let fault = match (shape, node.value()) {
            (Shape::Object(fields), Value::Map) => return self.members(node, fields, enclosing),
            (Shape::List(&inner), Value::List) | (Shape::Map(&inner), Value::Map) => {
                return node.children().for_each(|child| self.value(child, inner, enclosing));
            }
            (Shape::Lenient(_), Value::List) => return node.items().for_each(|item| self.value(item, shape, None)),
            (Shape::Lenient(fields), Value::Map) => {
                let was_strict = std::mem::replace(&mut self.is_strict, false);
                self.members(node, fields, None);
                self.is_strict = was_strict;
                return;
            }
            (Shape::Int32 | Shape::IntOrString, Value::Int(number)) if i32::try_from(number).is_err() => {
                ("out-of-range", "does not fit in 32 bits")
            }
            (Shape::Quantity, Value::Str(_)) if node.quantity().is_none() => {
                ("invalid-value", "must be a quantity, such as 500m, 2 or 1.5Gi")
            }
            (Shape::Bytes, Value::Str(_) | Value::List) if bytes(node).is_none() => ("invalid-value", "must be base64"),
            (Shape::Time, Value::Str(text)) if !is_time(node, text) => {
                ("invalid-value", "must be a time, such as 2026-01-01T00:00:00Z")
            }
            (Shape::MicroTime, Value::Str(text)) if !is_time(node, text) || fraction_digits(text) != 6 => {
                ("invalid-value", "must be a time with microseconds, such as 2026-01-01T00:00:00.000000Z")
            }
            (Shape::Any | Shape::Lenient(_), _)
            | (_, Value::Null | Value::Absent)
            | (Shape::Flag, Value::Bool(_))
            | (Shape::Bytes, Value::Str(_) | Value::List)
            | (Shape::Text | Shape::Time | Shape::MicroTime | Shape::IntOrString | Shape::Quantity, Value::Str(_))
            | (Shape::Int32 | Shape::Int64 | Shape::IntOrString, Value::Int(_))
            | (Shape::Number | Shape::Quantity, Value::Int(_) | Value::Float(_)) => return,
            _ => {
                misfit::wrong_type(node, wanted(shape), Cause::BadRequest, self.report);
                return self.misfits.extend(node.id());
            }
        };
        self.report.reject(node, Cause::BadRequest, fault.0, format!("{} {}", subject(node), fault.1));
        self.misfits.extend(node.id());
    }

    fn members(&mut self, map: Node<'_>, fields: &Struct, enclosing: Option<&Struct>) {
        for member in map.members() {
            match fields.field(member.key()) {
                Some(field) if field.releases.contains(self.release) => self.value(member, field.shape, Some(fields)),
                _ if !self.is_strict => {}
                Some(field) => {
                    let help = if self.release < field.releases.first {
                        format!("this field is new in Kubernetes {}", field.releases.first)
                    } else {
                        format!("Kubernetes {} was the last to have this field", field.releases.last)
                    };
                    misfit::unknown_field(member, [], Elsewhere::Nowhere, self.report).help(help);
                }
                None => {
                    let known = fields.fields.iter().filter(|it| it.releases.contains(self.release)).map(|it| it.key);
                    misfit::unknown_field(member, known, elsewhere(member.key(), fields, enclosing), self.report);
                }
            }
        }
    }
}

fn elsewhere(key: &str, fields: &Struct, enclosing: Option<&Struct>) -> Elsewhere<'static> {
    if enclosing.is_some_and(|enclosing| enclosing.field(key).is_some()) {
        return Elsewhere::OneLevelUp;
    }
    let mut homes = fields.fields.iter().filter(|field| {
        field.key != "status" && matches!(field.shape, Shape::Object(inner) if inner.field(key).is_some())
    });
    match (homes.next(), homes.next()) {
        (Some(only), None) => Elsewhere::Under(only.key),
        _ => Elsewhere::Nowhere,
    }
}

/// Go wants the capital `T` and `Z` that RFC 3339 only recommends.
fn is_time(node: Node<'_>, text: &str) -> bool {
    node.timestamp().is_some() && !text.contains(['t', 'z', ' '])
}

fn fraction_digits(time: &str) -> usize {
    time.split_once('.').map_or(0, |(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count())
}

fn wanted(shape: Shape) -> Wanted {
    match shape {
        Shape::Text | Shape::Bytes | Shape::Quantity | Shape::Time | Shape::MicroTime => Wanted::Text,
        Shape::Flag => Wanted::Flag,
        Shape::Int32 | Shape::Int64 => Wanted::Integer,
        Shape::Number => Wanted::Number,
        Shape::IntOrString => Wanted::IntegerOrText,
        Shape::List(_) => Wanted::List,
        Shape::Object(_) | Shape::Map(_) | Shape::Lenient(_) | Shape::Any => Wanted::Map,
    }
}
