//! The rule for one kind.

use serde_json::Value as Json;

use super::conditions::Merge;
use super::derived::Derived;
use super::field::{Field, Sample};
use super::reduce::Reducer;
use super::{Contribution, Fold, Map, generation, put, text_in, to_map};
use crate::object::{InputError, Node, RulePart};

const KEYS: &[&str] =
    &["group", "version", "kind", "fields", "mergeConditions", "deriveConditions", "keepOtherFields", "copySingle"];

#[derive(Debug)]
pub(super) struct Rule {
    groups: Vec<String>,
    /// Empty for every version.
    versions: Vec<String>,
    kinds: Vec<String>,
    fields: Vec<Field>,
    pub(super) merge: Option<Merge>,
    derived: Vec<Derived>,
    keeps_other_fields: bool,
    copies_single: bool,
}

impl Rule {
    pub(super) fn read(rule: RulePart<'_>) -> Result<Self, InputError> {
        rule.allow_keys(KEYS)?;
        let fields = rule.get("fields").optional(|fields| fields.members()?.map(Field::read).collect())?;
        let read = Self {
            groups: rule.get("group").one_or_more(group)?,
            versions: words(rule.get("version"))?,
            kinds: rule.get("kind").one_or_more(word)?,
            fields: fields.unwrap_or_default(),
            merge: rule.get("mergeConditions").optional(Merge::read)?,
            derived: rule.get("deriveConditions").items()?.map(Derived::read).collect::<Result<_, _>>()?,
            keeps_other_fields: flag(rule.get("keepOtherFields"))?,
            copies_single: flag(rule.get("copySingle"))?,
        };
        if read.fields.is_empty() && !read.writes_conditions() {
            return Err(rule.error("this rule folds nothing: give it fields, mergeConditions or deriveConditions"));
        }
        if read.writes_conditions() && read.fields.iter().any(|field| field.top_key() == "conditions") {
            let message = "conditions cannot be a field of a rule that has mergeConditions or deriveConditions";
            return Err(rule.get("fields").error(message));
        }
        Ok(read)
    }

    pub(super) fn is_for(&self, object: Node<'_>) -> bool {
        let has = |list: &[String], word| list.iter().any(|listed| listed == word);
        has(&self.kinds, object.kind())
            && has(&self.groups, object.group())
            && (self.versions.is_empty() || has(&self.versions, object.version()))
    }

    pub(super) fn generation_field(&self) -> Option<&Field> {
        self.fields.iter().find(|field| field.by == Reducer::Generation)
    }

    pub(super) fn apply(&self, fold: Fold<'_>) -> Map {
        match fold.members {
            [only @ Contribution { status: Some(status), .. }] if self.copies_single && !only.is_unknown() => {
                self.copy(fold, only, *status)
            }
            _ => self.combine(fold),
        }
    }

    fn writes_conditions(&self) -> bool {
        self.merge.is_some() || !self.derived.is_empty()
    }

    fn combine(&self, fold: Fold<'_>) -> Map {
        let mut status = if self.keeps_other_fields { to_map(fold.stored()) } else { Map::new() };
        status.retain(|key, _| {
            !self.fields.iter().any(|field| field.top_key() == key)
                && (key != "conditions" || !self.writes_conditions())
        });

        let mut conditions = self.merge.as_ref().map(|merge| merge.apply(fold)).unwrap_or_default();
        conditions.retain(|merged| !self.derived.iter().any(|derived| derived.name == text_in(merged, "type")));
        conditions.extend(self.derived.iter().filter_map(|derived| derived.apply(fold)));

        // One visit to each status, for all the fields, because a large fleet's statuses do not fit in the cache.
        let due = self.fields.iter().filter(|field| field.is_due(&conditions));
        let mut columns: Vec<_> = due.map(|field| (field, Vec::with_capacity(fold.members.len()))).collect();
        for whole in fold.members.iter().filter_map(Sample::status_of) {
            columns
                .iter_mut()
                .for_each(|(field, samples)| samples.push(whole.descend(whole.node.get(field.top_key()))));
        }
        for (field, samples) in columns {
            field.apply(fold, &samples, &mut status);
        }
        if !conditions.is_empty() {
            put(&mut status, "conditions", conditions);
        }
        status
    }

    /// The one member's status, with its generations turned into the template's.
    fn copy(&self, fold: Fold<'_>, member: &Contribution<'_>, status: Node<'_>) -> Map {
        let mut status = to_map(status);
        status.retain(|key, _| !generation::KARMADA_KEYS.contains(&key.as_str()));
        generation::translate(fold, member, &mut status);
        let conditions = status.get_mut("conditions").and_then(Json::as_array_mut).into_iter().flatten();
        conditions.filter_map(Json::as_object_mut).for_each(|it| generation::translate(fold, member, it));
        if let Some(field) = self.generation_field().filter(|_| fold.template.generation().is_some()) {
            field.write(generation::KEY, generation::observed(fold).map(Json::from), &mut status);
        }
        status
    }
}

fn group(part: RulePart<'_>) -> Result<String, InputError> {
    let group = part.str()?;
    if group.contains(['/', '*']) {
        return Err(part.error(r#"a group has no version or wildcard, and looks like example.com, or "" for the core"#));
    }
    Ok(group.to_owned())
}

pub(super) fn word(part: RulePart<'_>) -> Result<String, InputError> {
    match part.str()? {
        "" => Err(part.error(format!("{} cannot be empty", part.node.path()))),
        word => Ok(word.to_owned()),
    }
}

/// One word or a list of them; none if it is left out.
pub(super) fn words(part: RulePart<'_>) -> Result<Vec<String>, InputError> {
    Ok(part.optional(|part| part.one_or_more(word))?.unwrap_or_default())
}

pub(super) fn flag(part: RulePart<'_>) -> Result<bool, InputError> {
    Ok(part.optional(RulePart::bool)?.unwrap_or(false))
}
