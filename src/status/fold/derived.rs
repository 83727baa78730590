//! Conditions that state something about the members as a whole, such as that all have finished.

use serde_json::Value as Json;

use super::conditions::TRANSITION_TIME;
use super::field::path;
use super::rule::word;
use super::{Contribution, Fold, Map, message, put};
use crate::object::{InputError, Node, RulePart};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Quantifier {
    Any,
    All,
    NotAll,
}

/// What is looked for in each member.
#[derive(Debug)]
enum Sign {
    /// A condition of this type that is True.
    Condition(String),
    /// A value at this path.
    Field(Vec<String>),
}

#[derive(Debug)]
pub(super) struct Derived {
    pub(super) name: String,
    when: Quantifier,
    sign: Sign,
    reason: Option<String>,
    message: Option<String>,
    times: Vec<String>,
}

impl Derived {
    pub(super) fn read(part: RulePart<'_>) -> Result<Self, InputError> {
        part.allow_keys(&["type", "when", "condition", "field", "reason", "message", "times"])?;
        let name = word(part.get("type"))?;
        let field = part.get("field").optional(|field| path(field, field.str()?))?;
        let sign = match (part.get("condition").optional(word)?, field) {
            (Some(_), Some(_)) => return Err(part.error("give condition or field, not both")),
            (_, Some(keys)) if keys.iter().any(|key| key == "*") => {
                return Err(part.get("field").error("this path cannot hold *: name one field"));
            }
            (_, Some(keys)) => Sign::Field(keys),
            (condition, None) => Sign::Condition(condition.unwrap_or_else(|| name.clone())),
        };
        let quantifiers = [("any", Quantifier::Any), ("all", Quantifier::All), ("notAll", Quantifier::NotAll)];
        let times = part.get("times").optional(|times| times.items()?.map(word).collect())?;
        Ok(Self {
            name,
            when: part.get("when").choice(&quantifiers)?,
            sign,
            reason: part.get("reason").optional(word)?,
            message: part.get("message").optional(word)?,
            times: times.unwrap_or_else(|| vec![TRANSITION_TIME.to_owned()]),
        })
    }

    /// The condition, which is True; none if it does not hold.
    pub(super) fn apply(&self, fold: Fold<'_>) -> Option<Json> {
        let counts = |member: &&Contribution<'_>| match self.when {
            Quantifier::Any => self.find(member).is_some(),
            Quantifier::All => self.find(member).is_some() && !member.is_failing_or_unknown(),
            Quantifier::NotAll => self.find(member).is_none() && !member.is_unknown(),
        };
        let members: Vec<_> = fold.members.iter().filter(counts).collect();
        if members.is_empty() || self.when == Quantifier::All && members.len() < fold.members.len() {
            return None;
        }
        let signs = members.iter().filter_map(|member| self.find(member));
        let newest = signs.max_by_key(|sign| sign.get(TRANSITION_TIME).timestamp());
        let said = |key| newest.and_then(|sign| sign.get(key).str()).map(|text| message::cut(text).to_owned());
        let clusters = message::clusters(members.iter().copied(), ", ");
        let message = self.message.as_ref().map(|message| message.replace("{clusters}", &clusters));

        let mut condition = Map::new();
        put(&mut condition, "type", self.name.as_str());
        put(&mut condition, "status", "True");
        put(&mut condition, "reason", self.reason.clone().or_else(|| said("reason")).unwrap_or(self.name.clone()));
        put(&mut condition, "message", message.or_else(|| said("message")).unwrap_or_default());
        for key in &self.times {
            let time = newest.and_then(|sign| sign.get(key).timestamp()).map(|time| time.to_string().into());
            put(&mut condition, key, time.unwrap_or_else(|| fold.time_of(&self.name, "True", key)));
        }
        Some(condition.into())
    }

    fn find<'a>(&'a self, member: &Contribution<'a>) -> Option<Node<'a>> {
        match &self.sign {
            Sign::Condition(name) => member.holding(name),
            Sign::Field(keys) => {
                Some(keys.iter().fold(member.status?, |node, key| node.get(key))).filter(|it| it.is_set())
            }
        }
    }
}
