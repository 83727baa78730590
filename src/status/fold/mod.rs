//! Folds the statuses of member clusters into the object's own `.status`.

mod builtin;
mod conditions;
mod derived;
mod field;
mod generation;
mod guard;
mod message;
mod reduce;
mod rule;
#[cfg(test)]
mod tests;
mod units;

use std::sync::OnceLock;

use serde_json::Value as Json;

use super::health::{Health, HealthRules};
use crate::object::{InputError, Node, RuleFile, Source, Timestamp};
use rule::Rule;

type Map = serde_json::Map<String, Json>;

/// The most entries that a list or a map gathers from the members, so that the result fits in etcd.
const MAX_ENTRIES: usize = 1000;

const BUNDLED: &[(&str, &str)] = &[
    ("batch.yaml", include_str!("rules/batch.yaml")),
    ("delivery.yaml", include_str!("rules/delivery.yaml")),
    ("kruise.yaml", include_str!("rules/kruise.yaml")),
    ("kubernetes.yaml", include_str!("rules/kubernetes.yaml")),
];

/// What one member cluster brings to the fold.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Contribution<'a> {
    pub(crate) cluster: &'a str,
    /// A map; for an unreachable cluster, the last one known.
    pub(crate) status: Option<Node<'a>>,
    /// The member object's own generation.
    pub(crate) generation: Option<i64>,
    /// The generation of the template that the member was given, from Karmada's annotation.
    pub(crate) template_generation: Option<i64>,
    pub(crate) reachable: bool,
    pub(crate) health: Health,
    pub(crate) cause: &'a str,
    pub(crate) reason: &'a str,
}

impl<'a> Contribution<'a> {
    /// Whether nobody can say how this member is doing now.
    fn is_unknown(&self) -> bool {
        !self.reachable || self.status.is_none() || matches!(self.health, Health::Unknown | Health::Missing)
    }

    fn is_failing_or_unknown(&self) -> bool {
        self.is_unknown() || self.health == Health::Degraded
    }

    /// How bad its status is. That a cluster is out of reach says nothing about the status it last had.
    fn severity(&self) -> Health {
        if self.reachable { self.health } else { Health::Healthy }
    }

    fn conditions(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.status.into_iter().flat_map(|status| status.get("conditions").items())
    }

    /// Its condition of this type, if that is True.
    fn holding(&self, name: &str) -> Option<Node<'a>> {
        self.conditions().find(|it| it.get("type").text() == name && it.get("status").text() == "True")
    }
}

/// The inputs of one fold.
#[derive(Debug, Clone, Copy)]
struct Fold<'a> {
    template: Node<'a>,
    members: &'a [Contribution<'a>],
    now: Timestamp,
}

impl<'a> Fold<'a> {
    fn stored(self) -> Node<'a> {
        self.template.get("status")
    }

    /// A time for a condition that the fold makes: it stays as stored for as long as the condition's status does.
    fn time_of(self, name: &str, status: &str, key: &'a str) -> Json {
        let stored = self.template.condition(name).filter(|stored| stored.get("status").text() == status);
        stored.and_then(|stored| stored.get(key).timestamp()).unwrap_or(self.now).to_string().into()
    }
}

/// The user's rules, in front of the bundled ones.
#[derive(Debug)]
pub(crate) struct FoldRules {
    user: Vec<Rule>,
    /// To check how the result reads.
    health: HealthRules,
}

impl FoldRules {
    pub(crate) fn read(sources: &[Source]) -> Result<Self, InputError> {
        Ok(Self { user: read_rules(sources)?, health: HealthRules::read(sources)? })
    }

    /// The whole new status of `template`, which is null if there is none. None if its kind has no rule.
    ///
    /// `members` are sorted by cluster.
    pub(crate) fn fold(&self, template: Node<'_>, members: &[Contribution<'_>], now: Timestamp) -> Option<Json> {
        let fold = Fold { template, members, now };
        let own = self.user.iter().find(|rule| rule.is_for(template));
        let rule = own.or_else(|| bundled().iter().find(|rule| rule.is_for(template)))?;
        if own.is_none() && builtin::is_left_alone(template) {
            return Some(fold.stored().to_json());
        }
        let mut status = rule.apply(fold);
        if own.is_none() {
            builtin::finish(fold, &mut status);
        }
        guard::reveal_trouble(fold, rule, &self.health, &mut status);
        Some(if status.is_empty() { Json::Null } else { status.into() })
    }
}

fn read_rules(sources: &[Source]) -> Result<Vec<Rule>, InputError> {
    let mut rules = Vec::new();
    for source in sources {
        for part in RuleFile::read(source)?.section("fold")? {
            rules.push(Rule::read(part)?);
        }
    }
    Ok(rules)
}

fn bundled() -> &'static [Rule] {
    static RULES: OnceLock<Vec<Rule>> = OnceLock::new();
    // A test proves that every file loads.
    RULES.get_or_init(|| read_rules(&bundled_sources()).unwrap_or_default())
}

fn bundled_sources() -> Vec<Source> {
    BUNDLED.iter().map(|&(name, text)| Source::new(name, text)).collect()
}

/// An owned copy of a map; empty for any other value.
fn to_map(node: Node<'_>) -> Map {
    node.members().map(|member| (member.key().to_owned(), member.to_json())).collect()
}

fn put(map: &mut Map, key: &str, value: impl Into<Json>) {
    map.insert(key.to_owned(), value.into());
}

fn text_in<'a>(value: &'a Json, key: &str) -> &'a str {
    value.get(key).and_then(Json::as_str).unwrap_or_default()
}
