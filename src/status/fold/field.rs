//! One field of a rule: where it is, and how the members' values become one.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::reduce::Reducer;
use super::rule::{flag, words};
use super::{Contribution, Fold, MAX_ENTRIES, Map, generation, put, text_in};
use crate::object::{InputError, Node, RulePart};

/// Folding recurses once for each key of a path.
const MAX_PATH_KEYS: usize = 16;

#[derive(Debug)]
pub(super) struct Field {
    /// Keys below `status`. `*` is every key that some member has.
    path: Vec<String>,
    pub(super) by: Reducer,
    pub(super) default: Option<Json>,
    only_when: Vec<String>,
    /// Where a sum stops.
    pub(super) limit: i64,
    pub(super) at_least: Vec<String>,
    /// From the worst to the best.
    pub(super) order: Vec<String>,
    pub(super) with: Vec<String>,
    pub(super) if_unknown: Option<Json>,
    pub(super) if_missing: Option<Json>,
    pub(super) omits_empty: bool,
}

/// One member's value for a field, which may be absent.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sample<'a> {
    pub(super) member: &'a Contribution<'a>,
    pub(super) node: Node<'a>,
    /// The map that holds `node`.
    pub(super) holder: Node<'a>,
}

impl<'a> Sample<'a> {
    pub(super) fn status_of(member: &'a Contribution<'a>) -> Option<Self> {
        member.status.map(|status| Self { member, node: status, holder: status })
    }

    pub(super) fn descend(self, node: Node<'a>) -> Self {
        Self { node, holder: self.node, ..self }
    }
}

impl Field {
    /// Reads `path: reducer`, or `path: {by: reducer, ...}`.
    pub(super) fn read(field: RulePart<'_>) -> Result<Self, InputError> {
        let by = if field.node.is_map() { field.get("by") } else { field }.choice(Reducer::NAMES)?;
        if field.node.is_map() {
            field.allow_keys(&[&["by", "default", "onlyWhen"], by.options()].concat())?;
        }
        if (by == Reducer::Generation) != (field.node.key() == generation::KEY) {
            return Err(field.error("observedGeneration, and no other field, is folded by generation"));
        }
        let any_word = |part: RulePart<'_>| part.str().map(str::to_owned);
        let json = |key| Some(field.get(key).node).filter(|node| node.exists()).map(Node::to_json);
        Ok(Self {
            path: path(field, field.node.key())?,
            by,
            default: json("default"),
            only_when: words(field.get("onlyWhen"))?,
            limit: if flag(field.get("int64"))? { i64::MAX } else { i32::MAX.into() },
            at_least: words(field.get("atLeast"))?,
            order: if by == Reducer::Worst { field.get("order").one_or_more(any_word)? } else { Vec::new() },
            with: words(field.get("with"))?,
            if_unknown: json("ifUnknown"),
            if_missing: json("ifMissing").or_else(|| json("ifUnknown")),
            omits_empty: flag(field.get("omitEmpty"))?,
        })
    }

    pub(super) fn top_key(&self) -> &str {
        self.path.first().map_or("", String::as_str)
    }

    /// Whether the folded conditions allow this field to be written.
    pub(super) fn is_due(&self, conditions: &[Json]) -> bool {
        let holds = |name| conditions.iter().any(|it| text_in(it, "type") == name && text_in(it, "status") == "True");
        self.only_when.is_empty() || self.only_when.iter().any(holds)
    }

    /// `samples` are the members' values under [`top_key`](Self::top_key).
    pub(super) fn apply<'a>(&'a self, fold: Fold<'a>, samples: &[Sample<'a>], status: &mut Map) {
        self.walk(fold, self.top_key(), self.path.get(1..).unwrap_or_default(), samples, fold.stored(), status);
    }

    /// Writes `value`, or else the default. A zero is left out as Go leaves it out, or no two folds would look alike.
    pub(super) fn write(&self, key: &str, value: Option<Json>, target: &mut Map) {
        let is_zero = |value: &Json| self.by.omits_zero() && value.as_i64() == Some(0);
        match value.filter(|value| !is_zero(value)).or_else(|| self.default.clone()) {
            Some(value) => put(target, key, value),
            None => drop(target.remove(key)),
        }
    }

    /// Folds `samples`, the members' values under `key`, into `target`. `rest` is the path from there.
    fn walk<'a>(
        &self,
        fold: Fold<'a>,
        key: &'a str,
        rest: &'a [String],
        samples: &[Sample<'a>],
        stored: Node<'a>,
        target: &mut Map,
    ) {
        let Some((next, rest)) = rest.split_first() else {
            let value = self.reduce(fold, samples, stored.get(key), target);
            return self.write(key, value, target);
        };
        let mut inner = if let Some(Json::Object(inner)) = target.remove(key) { inner } else { Map::new() };
        for (next, samples) in step(next, samples) {
            self.walk(fold, next, rest, &samples, stored.get(key), &mut inner);
        }
        if !inner.is_empty() {
            put(target, key, inner);
        }
    }
}

/// The members' values under `key`, or for `*` under each key that they have.
fn step<'a>(key: &'a str, holders: &[Sample<'a>]) -> BTreeMap<&'a str, Vec<Sample<'a>>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    if key != "*" {
        found.insert(key, holders.iter().map(|holder| holder.descend(holder.node.get(key))).collect());
        return found;
    }
    for holder in holders {
        for node in holder.node.members() {
            if found.len() < MAX_ENTRIES || found.contains_key(node.key()) {
                found.entry(node.key()).or_default().push(holder.descend(node));
            }
        }
    }
    found
}

/// Splits the path `text`, which `part` holds or is named by.
pub(super) fn path(part: RulePart<'_>, text: &str) -> Result<Vec<String>, InputError> {
    let keys: Vec<_> = text.split('.').map(str::to_owned).collect();
    let fault = if text.starts_with("status.") {
        "a path starts below status: leave status. out"
    } else if text.starts_with('*') {
        "a path cannot start with *: name each field of the status"
    } else if keys.iter().any(|key| key.is_empty() || key.contains(['[', ']'])) {
        "a path is keys joined by dots, such as tasks.*.active, and cannot lead into a list"
    } else if keys.len() > MAX_PATH_KEYS {
        "this path has too many keys: fold the map that holds the field"
    } else {
        return Ok(keys);
    };
    Err(part.error(fault))
}
