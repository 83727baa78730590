//! The OpenAPI keywords of a schema.

use super::correlation::{Place, is_same};
use super::field_path::joined;
use super::prepare::weight;
use super::schema::{Bound, Combinator, Schema};
use crate::object::wording::{a_few, closest, counted, quoted, quoted_up_to};
use crate::object::{Cause, Draft, Node, Report, Value};
use crate::validate::meter::{Halt, Meter};
use crate::validate::misfit::{self, Wanted, subject};
use crate::validate::pattern::Pattern;
use crate::validate::string_formats::Format;

/// Reports each fault that is not forgiven. Paths start with `prefix`. Returns whether every value is there and has
/// its type and size, without which the server runs no rules.
pub(super) fn check(place: Place<'_>, prefix: &str, meter: &mut Meter, report: &mut Report) -> Result<bool, Halt> {
    let mut walk = Walk { faults: Vec::new(), visits: 0, meter };
    let outcome = walk.visit(place);
    let is_sound = !walk.faults.iter().any(|(_, fault)| fault.stops_rules());
    for (node, fault) in walk.faults {
        fault.report(node, report).field(joined(prefix, &node.path()));
    }
    outcome.map(|()| is_sound)
}

/// Kept unworded until it is known to count: the faults of one branch of `anyOf` may not.
enum Fault<'a> {
    Type(Wanted),
    Missing,
    Choice(Node<'a>),
    Format(&'a Format),
    Pattern(&'a Pattern),
    Bound(Bound, f64),
    /// With how many branches fit.
    Combination(Combinator, &'a [Schema], usize),
}

struct Walk<'a, 'm> {
    faults: Vec<(Node<'a>, Fault<'a>)>,
    /// Of two branches that fail, the one that says more about the value is the one that was meant.
    visits: usize,
    meter: &'m mut Meter,
}

impl<'a> Walk<'a, '_> {
    fn visit(&mut self, place: Place<'a>) -> Result<(), Halt> {
        self.visits += 1;
        self.meter.values(1 + place.new.len())?;
        if place.is_unchanged {
            return Ok(());
        }
        let before = self.faults.len();
        let has_type = self.check_keywords(place.new, place.schema)?;
        self.meter.values(16 * (self.faults.len() - before))?;
        if has_type && place.new.is_set() {
            for (combinator, branches) in place.schema.combinators.iter().filter(|(_, all)| !all.is_empty()) {
                self.combine(place, *combinator, branches)?;
            }
            place.children(|_| true).try_for_each(|child| self.visit(child))?;
        }
        Ok(())
    }

    /// Returns whether the value has the right type.
    fn check_keywords(&mut self, node: Node<'a>, schema: &'a Schema) -> Result<bool, Halt> {
        if let Some(wanted) = schema.wanted.filter(|&wanted| !fits(node, wanted, schema)) {
            self.faults.push((node, Fault::Type(wanted)));
            return Ok(false);
        }
        if let Some(choices) = schema.choices.as_ref().map(|choices| choices.root()) {
            self.meter.bytes(weight(node) / 16, choices.len())?;
            if !choices.items().any(|choice| node.is_set() && is_same(choice, node, None)) {
                self.faults.push((node, Fault::Choice(choices)));
            }
        }
        if let Some(text) = node.str() {
            self.meter.bytes(text.len(), 1)?;
            if let Some(pattern) = &schema.pattern
                && !pattern.is_match(text, self.meter)?
            {
                self.faults.push((node, Fault::Pattern(pattern)));
            }
            if let Some(format) = schema.format
                && !format.admits(text, self.meter)?
            {
                self.faults.push((node, Fault::Format(format)));
            }
        }
        let broken = schema.bounds.iter().filter(|&&(bound, limit)| breaks(node, bound, limit));
        self.faults.extend(broken.map(|&(bound, limit)| (node, Fault::Bound(bound, limit))));
        self.meter.bytes(schema.required.len(), 1 + node.len())?;
        let missing = schema.required.iter().map(|name| node.get(name)).filter(|it| node.is_map() && !it.exists());
        self.faults.extend(missing.map(|member| (member, Fault::Missing)));
        Ok(true)
    }

    fn combine(&mut self, place: Place<'a>, combinator: Combinator, branches: &'a [Schema]) -> Result<(), Halt> {
        if combinator == Combinator::AllOf {
            return branches.iter().try_for_each(|schema| self.visit(Place { schema, old: Node::absent(), ..place }));
        }
        let (mut fitting, mut nearest) = (0, (0, Vec::new()));
        for schema in branches {
            let mut trial = Walk { faults: Vec::new(), visits: 0, meter: self.meter };
            trial.visit(Place { schema, old: Node::absent(), ..place })?;
            fitting += usize::from(trial.faults.is_empty());
            if !trial.faults.is_empty() && trial.visits > nearest.0 {
                nearest = (trial.visits, trial.faults);
            }
        }
        let holds = match combinator {
            Combinator::Not => fitting == 0,
            Combinator::OneOf => fitting == 1,
            _ => fitting > 0,
        };
        if !holds {
            self.faults.push((place.new, Fault::Combination(combinator, branches, fitting)));
        }
        if !holds && fitting == 0 {
            self.visits += nearest.0;
            self.faults.extend(nearest.1);
        }
        Ok(())
    }
}

fn fits(node: Node<'_>, wanted: Wanted, schema: &Schema) -> bool {
    let has_format = schema.format.is_some() || schema.format_name == "password";
    match node.value() {
        // Where there is a format, the server takes any string or list for the right type.
        Value::Str(_) | Value::List
            if has_format && !matches!(wanted, Wanted::Integer | Wanted::Number | Wanted::IntegerOrText) =>
        {
            true
        }
        Value::Absent | Value::Null => schema.is_nullable,
        Value::Bool(_) => wanted == Wanted::Flag,
        Value::Int(_) => matches!(wanted, Wanted::Integer | Wanted::Number | Wanted::IntegerOrText),
        Value::Float(_) => wanted == Wanted::Number,
        Value::Str(_) => matches!(wanted, Wanted::Text | Wanted::IntegerOrText),
        Value::List => wanted == Wanted::List,
        Value::Map => wanted == Wanted::Map,
    }
}

fn size(node: Node<'_>, of: Wanted) -> Option<usize> {
    match (of, node.value()) {
        (Wanted::Text, Value::Str(text)) => Some(text.chars().count()),
        (Wanted::List, Value::List) | (Wanted::Map, Value::Map) => Some(node.len()),
        _ => None,
    }
}

fn breaks(node: Node<'_>, bound: Bound, limit: f64) -> bool {
    // For a whole number, the server cuts the limit to one as well.
    let order = node.int().map(|it| it.cmp(&(limit as i64))).or_else(|| node.number()?.partial_cmp(&limit));
    match bound {
        Bound::Minimum { is_exclusive } => order.is_some_and(|order| order.is_lt() || is_exclusive && order.is_eq()),
        Bound::Maximum { is_exclusive } => order.is_some_and(|order| order.is_gt() || is_exclusive && order.is_eq()),
        Bound::MultipleOf => match node.value() {
            Value::Int(number) => number.checked_rem(limit as i64) != Some(0),
            Value::Float(number) => (number / limit - (number / limit).round()).abs() > 1e-9 * (number / limit).abs(),
            _ => false,
        },
        Bound::AtLeast(of) => size(node, of).is_some_and(|size| (size as f64) < limit),
        Bound::AtMost(of) => size(node, of).is_some_and(|size| size as f64 > limit),
    }
}

impl Fault<'_> {
    fn stops_rules(&self) -> bool {
        match self {
            Self::Type(_) | Self::Missing | Self::Choice(_) | Self::Format(_) | Self::Bound(Bound::AtMost(_), _) => {
                true
            }
            Self::Pattern(_) | Self::Bound(..) | Self::Combination(..) => false,
        }
    }

    fn report<'r>(&self, node: Node<'_>, report: &'r mut Report) -> &'r mut Draft {
        let (cause, code, predicate) = match *self {
            Self::Type(wanted) => return misfit::wrong_type(node, wanted, Cause::TypeInvalid, report),
            Self::Choice(choices) if node.is_str() && choices.len() <= 20 && choices.items().all(Node::is_str) => {
                let words: Vec<_> = choices.items().map(Node::text).collect();
                return misfit::unsupported(node, &words, Cause::NotSupported, report);
            }
            Self::Choice(choices) => return refuse_choice(node, choices, report),
            Self::Missing => (Cause::Required, "required", "is required".to_owned()),
            Self::Format(format) => (Cause::TypeInvalid, "invalid-format", format!("must be {}", format.description)),
            Self::Pattern(pattern) => {
                (Cause::Invalid, "invalid-format", format!("must match {}", quoted_up_to(200, pattern.source())))
            }
            Self::Bound(bound, limit) => describe_bound(node, bound, limit),
            Self::Combination(combinator, branches, fitting) => {
                (Cause::Invalid, "alternatives", describe_combination(combinator, branches, fitting))
            }
        };
        report.reject(node, cause, code, format!("{} {predicate}", subject(node)))
    }
}

/// For choices that are many, or are not all strings.
fn refuse_choice<'r>(node: Node<'_>, choices: Node<'_>, report: &'r mut Report) -> &'r mut Draft {
    let shown: Vec<_> = choices.items().map(|it| it.str().map_or_else(|| it.to_json_text(), quoted)).collect();
    let message = format!("{} must be one of {}", subject(node), a_few(&shown));
    let draft = report.reject(node, Cause::NotSupported, "unsupported-value", message);
    match closest(node.text(), choices.items().filter_map(Node::str)) {
        Some(meant) => draft.help(misfit::did_you_mean(meant)),
        None => draft,
    }
}

fn describe_bound(node: Node<'_>, bound: Bound, limit: f64) -> (Cause, &'static str, String) {
    let has = |of| {
        let unit = match of {
            Wanted::Text => "character",
            Wanted::List => "item",
            _ => "field",
        };
        counted(size(node, of).unwrap_or_default(), unit)
    };
    let relation = match bound {
        Bound::AtLeast(of) => return (Cause::Invalid, "too-short", format!("has {}, and needs {limit}", has(of))),
        Bound::AtMost(of) => {
            let cause = if of == Wanted::Text { Cause::TooLong } else { Cause::TooMany };
            return (cause, "too-long", format!("has {}, and the limit is {limit}", has(of)));
        }
        Bound::Minimum { is_exclusive: true } => "more than",
        Bound::Minimum { is_exclusive: false } => "at least",
        Bound::Maximum { is_exclusive: true } => "less than",
        Bound::Maximum { is_exclusive: false } => "at most",
        Bound::MultipleOf => "a multiple of",
    };
    (Cause::Invalid, "out-of-range", format!("must be {relation} {limit}"))
}

fn describe_combination(combinator: Combinator, branches: &[Schema], fitting: usize) -> String {
    let fields: Vec<_> = branches.iter().flat_map(|branch| &branch.required).map(|name| quoted(name)).collect();
    let hint = if fields.is_empty() { String::new() } else { format!(" (see {})", a_few(&fields)) };
    match combinator {
        Combinator::Not => format!("has a form that its schema rules out{hint}"),
        Combinator::OneOf => format!("must have exactly one of {} forms, and has {fitting}{hint}", branches.len()),
        _ => format!("has none of the forms that its schema allows{hint}"),
    }
}
