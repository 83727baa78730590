//! Grows a tree from a parser's events, without recursion.

use super::fault::{Fault, Problem};
use super::{Document, Loss, LossKind};
use crate::object::tree::Key;
use crate::object::{Node, NodeId, Span, Tree, Value};

/// Up to this many members, comparing every pair of keys is cheaper than sorting them.
const SMALL_MAP: usize = 24;

const RECENT_KEYS: usize = u128::BITS as usize;

pub(super) struct Builder {
    tree: Tree,
    open: Vec<NodeId>,
    key: Key,
    /// Keys repeat, so recent ones are shared: the tree is smaller, and look-ups stay in the cache.
    recent_keys: [Span; RECENT_KEYS],
    max_depth: usize,
    /// Members that `<<` brought in, in rising order.
    merged: Vec<NodeId>,
    losses: Vec<Loss>,
}

impl Builder {
    pub(super) fn new(expected_bytes: usize, max_depth: usize) -> Self {
        Self {
            tree: Tree::with_capacity_for(expected_bytes),
            open: Vec::with_capacity(16),
            key: Key::default(),
            recent_keys: [Span::default(); RECENT_KEYS],
            max_depth,
            merged: Vec::new(),
            losses: Vec::new(),
        }
    }

    pub(super) fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The innermost container that is still open.
    pub(super) fn current(&self) -> Node<'_> {
        self.tree.node(self.parent())
    }

    pub(super) fn is_open(&self, id: NodeId) -> bool {
        self.open.contains(&id)
    }

    /// Names the next value.
    pub(super) fn key(&mut self, text: &str, place: Span) {
        let Some(recent) = self.recent_keys.get_mut(key_slot(text)) else { return };
        if !self.tree.text_is(*recent, text) {
            *recent = self.tree.store(text);
        }
        self.key = Key { text: *recent, place };
    }

    /// Adds a scalar, or opens a container.
    pub(super) fn value(&mut self, value: Value<'_>, place: Span) -> Result<NodeId, Fault> {
        self.value_in(self.parent(), value, place)
    }

    /// As [`value`](Self::value), for one that is no part of the document itself: an anchored key, or what `<<` merges.
    pub(super) fn detached_value(&mut self, value: Value<'_>, place: Span) -> Result<NodeId, Fault> {
        self.value_in(NodeId::NONE, value, place)
    }

    /// Adds a copy of an earlier value that is `height` levels deep.
    pub(super) fn copy(&mut self, original: NodeId, height: usize, place: Span) -> Result<(), Fault> {
        self.make_room(height, place)?;
        self.tree.duplicate(original, self.parent(), std::mem::take(&mut self.key));
        Ok(())
    }

    /// Adds a copy of each member of `map` to the open map.
    pub(super) fn merge(&mut self, map: NodeId, height: usize, place: Span) -> Result<(), Fault> {
        self.make_room(height.saturating_sub(1), place)?;
        let members: Vec<_> =
            self.tree.node(map).members().filter_map(|member| Some((member.id()?, member.entry()?.key))).collect();
        for (member, key) in members {
            let copy = self.tree.duplicate(member, self.parent(), key);
            self.merged.push(copy);
        }
        Ok(())
    }

    /// Closes the innermost container, and returns it.
    pub(super) fn close(&mut self) -> Option<NodeId> {
        let container = self.open.pop()?;
        if may_repeat_a_key(self.tree.node(container)) {
            self.drop_repeated_keys(container);
        }
        Some(container)
    }

    pub(super) fn finish(mut self) -> Document {
        self.losses.sort_by_key(|loss| loss.place);
        Document { tree: self.tree, losses: self.losses, written: None }
    }

    fn parent(&self) -> NodeId {
        self.open.last().copied().unwrap_or(NodeId::NONE)
    }

    fn value_in(&mut self, parent: NodeId, value: Value<'_>, place: Span) -> Result<NodeId, Fault> {
        let id = self.tree.add(parent, std::mem::take(&mut self.key), value, place);
        if matches!(value, Value::List | Value::Map) {
            self.make_room(1, place)?;
            self.open.push(id);
        }
        Ok(id)
    }

    fn make_room(&self, levels: usize, place: Span) -> Result<(), Fault> {
        if self.open.len() + levels > self.max_depth { Err(Problem::TooDeep.at(place)) } else { Ok(()) }
    }

    /// The last of each key wins.
    fn drop_repeated_keys(&mut self, map: NodeId) {
        let is_merged = |node: Node<'_>| node.id().is_some_and(|id| self.merged.binary_search(&id).is_ok());
        let mut losers = Vec::new();
        for &[loser, winner] in self.tree.node(map).sorted_members().array_windows() {
            if loser.key() != winner.key() {
                continue;
            }
            losers.push(loser.id());
            // Overriding what `<<` brought in is the point of it.
            if !is_merged(loser) {
                let kind = if is_merged(winner) { LossKind::OverriddenByMerge } else { LossKind::DuplicateKey };
                self.losses.push(Loss { kind: kind(loser.key().to_owned()), place: loser.key_place() });
            }
        }
        if !losers.is_empty() {
            losers.sort_unstable();
            self.tree.retain(map, |member| losers.binary_search(&member.id()).is_err());
        }
    }
}

fn key_slot(key: &str) -> usize {
    let byte = |byte: Option<&u8>| usize::from(byte.copied().unwrap_or(0));
    (key.len() * 29 + byte(key.as_bytes().first()) * 7 + byte(key.as_bytes().last())) % RECENT_KEYS
}

fn may_repeat_a_key(container: Node<'_>) -> bool {
    let mut slots_seen = 0_u128;
    let repeats = |(earlier, member): (usize, Node<'_>)| {
        let slot = 1 << key_slot(member.key());
        let is_suspect = slots_seen & slot != 0;
        slots_seen |= slot;
        is_suspect && container.members().take(earlier).any(|other| other.key() == member.key())
    };
    container.members().len() > SMALL_MAP || container.members().enumerate().any(repeats)
}
