//! The ways in which the members' values for a field become one. A value of the wrong type is skipped.

use std::cmp::Reverse;

use serde_json::Value as Json;

use super::field::{Field, Sample};
use super::{Contribution, Fold, MAX_ENTRIES, Map, generation, put, units};
use crate::object::{Node, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reducer {
    Sum,
    SumQuantities,
    Min,
    Max,
    Earliest,
    Latest,
    Longest,
    All,
    Worst,
    First,
    Last,
    LeastHealthy,
    Concat,
    PrefixKeys,
    Generation,
    Stored,
    Default,
}

impl Reducer {
    pub(super) const NAMES: &[(&str, Self)] = &[
        ("sum", Self::Sum),
        ("sumQuantities", Self::SumQuantities),
        ("min", Self::Min),
        ("max", Self::Max),
        ("earliest", Self::Earliest),
        ("latest", Self::Latest),
        ("longest", Self::Longest),
        ("all", Self::All),
        ("worst", Self::Worst),
        ("first", Self::First),
        ("last", Self::Last),
        ("leastHealthy", Self::LeastHealthy),
        ("concat", Self::Concat),
        ("prefixKeys", Self::PrefixKeys),
        ("generation", Self::Generation),
        ("stored", Self::Stored),
        ("default", Self::Default),
    ];

    /// The keys that only this reducer takes.
    pub(super) fn options(self) -> &'static [&'static str] {
        match self {
            Self::Sum => &["int64", "atLeast"],
            Self::Worst => &["order", "with", "ifUnknown", "ifMissing"],
            Self::First | Self::Last | Self::LeastHealthy => &["omitEmpty"],
            _ => &[],
        }
    }

    pub(super) fn omits_zero(self) -> bool {
        matches!(self, Self::Sum | Self::Min | Self::Max | Self::Generation)
    }
}

impl Field {
    /// `siblings` is the folded map that will hold the value.
    pub(super) fn reduce(
        &self,
        fold: Fold<'_>,
        samples: &[Sample<'_>],
        stored: Node<'_>,
        siblings: &mut Map,
    ) -> Option<Json> {
        let nodes = || samples.iter().map(|sample| sample.node);
        let times = || nodes().filter_map(Node::timestamp);
        match self.by {
            Reducer::Sum => {
                let sum = nodes().filter_map(Node::int).filter(|&count| count > 0).fold(0, i64::saturating_add);
                let floors = self.at_least.iter().filter_map(|key| siblings.get(key)?.as_i64());
                Some(floors.fold(sum, i64::max).min(self.limit).into())
            }
            Reducer::SumQuantities => units::sum_quantities(nodes()).map(Json::from),
            Reducer::Min => nodes().filter_map(Node::int).min().map(Json::from),
            Reducer::Max => nodes().filter_map(Node::int).max().map(Json::from),
            Reducer::Earliest => times().min().map(|time| time.to_string().into()),
            Reducer::Latest => times().max().map(|time| time.to_string().into()),
            Reducer::Longest => {
                let durations = nodes().filter_map(|node| Some((units::nanoseconds(node.str()?)?, node.text())));
                durations.max().map(|(_, text)| text.into())
            }
            Reducer::All => nodes().any(|node| node.bool().is_some()).then(|| {
                let is_true = nodes().all(|node| node.bool() == Some(true));
                (is_true && !fold.members.iter().any(Contribution::is_unknown)).into()
            }),
            Reducer::Worst => self.worst(fold, samples, siblings),
            Reducer::First => nodes().find_map(|node| self.copy(node)),
            Reducer::Last => nodes().rev().find_map(|node| self.copy(node)),
            Reducer::LeastHealthy => self.copy(samples.iter().max_by_key(|sample| sample.member.severity())?.node),
            Reducer::Concat => concat(samples),
            Reducer::PrefixKeys => prefix_keys(samples),
            Reducer::Generation => generation::observed(fold).map(Json::from),
            Reducer::Stored => stored.is_set().then(|| stored.to_json()),
            Reducer::Default => None,
        }
    }

    /// The value, unless it is empty or has another type than the default.
    fn copy(&self, node: Node<'_>) -> Option<Json> {
        let fits = match (node.value(), &self.default) {
            (Value::Absent | Value::Null | Value::Str(""), _) => false,
            (Value::List | Value::Map, _) if node.is_empty() => false,
            (value, Some(Json::String(_))) => matches!(value, Value::Str(_)),
            (_, Some(Json::Number(_))) => node.number().is_some(),
            _ => true,
        };
        let mut value = fits.then(|| node.to_json())?;
        if self.omits_empty {
            prune(&mut value);
        }
        Some(value)
    }

    fn worst(&self, fold: Fold<'_>, samples: &[Sample<'_>], siblings: &mut Map) -> Option<Json> {
        // A word that the rule does not know is worse than any that it does.
        let rank = |word: &str| Reverse(self.order.iter().position(|listed| listed == word));
        let ranked = samples.iter().rev().filter_map(|sample| Some((rank(word_of(sample.node)?), sample)));
        let reported = ranked.max_by_key(|&(rank, _)| rank);

        let is_any_unknown = fold.members.iter().any(Contribution::is_unknown);
        let is_any_missing = reported.is_some() && samples.iter().any(|sample| word_of(sample.node).is_none());
        let stand_ins = [(is_any_missing, &self.if_missing), (is_any_unknown, &self.if_unknown)];
        let stand_in = (stand_ins.into_iter().filter_map(|(applies, value)| value.as_ref().filter(|_| applies)))
            .map(|value| {
                let word = value.as_str().or_else(|| Some(value.as_object()?.keys().next()?));
                (rank(word.unwrap_or_default()), value)
            })
            .max_by_key(|&(rank, _)| rank);

        match (reported, stand_in) {
            (Some((rank, sample)), _) if stand_in.is_none_or(|(other, _)| rank >= other) => {
                let companions = self.with.iter().map(|key| sample.holder.get(key)).filter(|node| node.is_set());
                companions.for_each(|node| put(siblings, node.key(), node.to_json()));
                Some(sample.node.to_json())
            }
            _ => stand_in.map(|(_, value)| value.clone()),
        }
    }
}

/// A string, or the key of a map such as a container's state.
fn word_of(node: Node<'_>) -> Option<&str> {
    node.str().or_else(|| node.members().next().map(Node::key)).filter(|word| !word.is_empty())
}

fn concat(samples: &[Sample<'_>]) -> Option<Json> {
    let items = || samples.iter().flat_map(|sample| sample.node.items()).filter(|item| item.is_set());
    let holds_maps = items().any(Node::is_map);
    let items: Vec<_> = items().filter(|it| it.is_map() == holds_maps).take(MAX_ENTRIES).map(Node::to_json).collect();
    (!items.is_empty()).then(|| items.into())
}

fn prefix_keys(samples: &[Sample<'_>]) -> Option<Json> {
    let entries = samples.iter().flat_map(|sample| {
        sample.node.members().map(|entry| (format!("{}/{}", sample.member.cluster, entry.key()), entry.to_json()))
    });
    let entries: Map = entries.take(MAX_ENTRIES).collect();
    (!entries.is_empty()).then(|| entries.into())
}

/// Drops the empty lists and maps that maps hold, at any depth.
fn prune(value: &mut Json) {
    match value {
        Json::Array(items) => items.iter_mut().for_each(prune),
        Json::Object(members) => members.retain(|_, member| {
            prune(member);
            !member.as_array().is_some_and(Vec::is_empty) && !member.as_object().is_some_and(Map::is_empty)
        }),
        _ => {}
    }
}
