//! Lists, whose equality and concatenation depend on what tells their items apart.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::value::Outcome;
use super::{Key, Value};
use crate::validate::meter::{Halt, Meter};

#[derive(Debug)]
pub(crate) struct List {
    pub(super) items: Vec<Value>,
    pub(super) identity: Identity,
}

/// What tells a list's items apart: `x-kubernetes-list-type`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum Identity {
    #[default]
    Position,
    Value,
    Keys(Arc<[String]>),
}

impl List {
    /// For lists of one length. The left one decides whether order matters.
    pub(super) fn equals(&self, other: &Self, meter: &mut Meter) -> Result<bool, Halt> {
        let index = self.index(meter)?;
        for (position, item) in other.items.iter().enumerate() {
            let position =
                if self.identity == Identity::Position { Some(position) } else { self.find(&index, item, meter)? };
            match position.and_then(|position| self.items.get(position)) {
                Some(ours) if ours.equals(item, meter)? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// `+`: a union for a set, and for a keyed list a merge in which the right side wins.
    pub(super) fn plus(&self, other: &Self, meter: &mut Meter) -> Outcome {
        meter.values(2 * (self.items.len() + other.items.len()))?;
        let (index, mut items) = (self.index(meter)?, self.items.clone());
        for item in &other.items {
            match self.find(&index, item, meter)?.and_then(|position| items.get_mut(position)) {
                Some(ours) => *ours = item.clone(),
                None => items.push(item.clone()),
            }
        }
        Ok(Value::list(items, self.identity.clone()))
    }

    pub(super) fn contains(&self, wanted: &Value, meter: &mut Meter) -> Result<bool, Halt> {
        for item in &self.items {
            if wanted.equals(item, meter)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The positions of the items by their keys; empty if only position tells them apart.
    fn index(&self, meter: &mut Meter) -> Result<Index, Halt> {
        let mut index = Index::new();
        for (position, item) in self.items.iter().enumerate().take_while(|_| self.identity != Identity::Position) {
            meter.values(8)?;
            index.entry(self.keys_of(item)).or_default().push(position);
        }
        Ok(index)
    }

    fn find(&self, index: &Index, item: &Value, meter: &mut Meter) -> Result<Option<usize>, Halt> {
        for &position in index.get(&self.keys_of(item)).into_iter().flatten() {
            let Some(ours) = self.items.get(position) else { continue };
            if self.identity != Identity::Value || ours.equals(item, meter)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    fn keys_of(&self, item: &Value) -> Vec<Option<Key>> {
        match (&self.identity, item) {
            (Identity::Keys(keys), Value::Object(fields)) => keys.iter().map(|key| fields.get(key)?.to_key()).collect(),
            (Identity::Position, _) => Vec::new(),
            _ => vec![item.to_key()],
        }
    }
}

type Index = BTreeMap<Vec<Option<Key>>, Vec<usize>>;
