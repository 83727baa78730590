//! Collects only chosen fields of a status, named in kubectl's JSONPath. The result keeps the status's shape.

mod parse;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::collections::BTreeSet;

use crate::object::{InputError, Node, NodeId, Tree, Value};

#[derive(Debug, PartialEq)]
enum Step {
    /// `.a`, `['a','b']`
    Keys(Vec<String>),
    /// `[0]`, `[0,-1]`
    Indices(Vec<i64>),
    /// `[1:]`, `[::2]`
    Slice { start: Option<i64>, end: Option<i64>, stride: usize },
    /// `.*`, `[*]`
    Every,
    /// `..`
    Descendants,
    /// `[?(@.a.b == "c")]`, or `[?(@.a.b)]` for existence.
    Filter { keys: Vec<String>, test: Option<(Operator, Literal)> },
}

/// Which orderings of the field against the literal pass.
type Operator = &'static [Option<Ordering>];

#[derive(Debug, PartialEq)]
enum Literal {
    Text(String),
    Number(f64),
    Bool(bool),
}

/// The fields to collect.
#[derive(Debug)]
pub(crate) struct Selection {
    paths: Vec<Vec<Step>>,
}

/// The values that are kept whole, and the containers on the way to them.
#[derive(Default)]
struct Marks {
    whole: BTreeSet<NodeId>,
    on_the_way: BTreeSet<NodeId>,
}

impl Selection {
    /// None for no paths, which means the whole status.
    pub(crate) fn parse(paths: &[String]) -> Result<Option<Self>, InputError> {
        let paths: Vec<_> = paths.iter().map(|path| parse::status_path(path)).collect::<Result<_, _>>()?;
        Ok((!paths.is_empty()).then_some(Self { paths }))
    }

    pub(crate) fn apply(&self, status: Node<'_>) -> Tree {
        let mut tree = Tree::copy_of(status);
        let mut marks = Marks::default();
        marks.on_the_way.extend(tree.root().id());
        for path in &self.paths {
            marks.follow(tree.root(), path);
        }
        let mut partial = Vec::new();
        marks.collect_partial(tree.root(), &mut partial);
        for container in partial {
            tree.retain(container, |child| {
                child.id().is_some_and(|id| marks.whole.contains(&id) || marks.on_the_way.contains(&id))
            });
        }
        tree
    }
}

impl Marks {
    /// Whether anything below `node` matches.
    fn follow(&mut self, node: Node<'_>, path: &[Step]) -> bool {
        let Some((step, rest)) = path.split_first() else {
            self.whole.extend(node.id());
            return true;
        };
        let mut found = *step == Step::Descendants && self.follow(node, rest);
        let rest = if *step == Step::Descendants { path } else { rest };
        for (index, child) in node.children().enumerate() {
            found |= step.takes(node, index, child) && self.follow(child, rest);
        }
        self.on_the_way.extend(node.id().filter(|_| found));
        found
    }

    fn collect_partial(&self, node: Node<'_>, partial: &mut Vec<NodeId>) {
        if let Some(id) = node.id().filter(|id| self.on_the_way.contains(id) && !self.whole.contains(id)) {
            partial.push(id);
            node.children().for_each(|child| self.collect_partial(child, partial));
        }
    }
}

impl Step {
    fn takes(&self, parent: Node<'_>, index: usize, child: Node<'_>) -> bool {
        let (index, len) = (index as i64, parent.len() as i64);
        let from_start = |at: i64| if at < 0 { at + len } else { at };
        match self {
            Self::Keys(keys) => parent.is_map() && keys.iter().any(|key| key == child.key()),
            Self::Indices(indices) => parent.is_list() && indices.iter().any(|&at| from_start(at) == index),
            Self::Slice { start, end, stride } => {
                let (start, end) = (start.map_or(0, from_start).max(0), end.map_or(len, from_start));
                parent.is_list() && (start..end).contains(&index) && ((index - start) as usize).is_multiple_of(*stride)
            }
            Self::Every | Self::Descendants => true,
            Self::Filter { keys, test } => {
                let field = keys.iter().fold(child, |node, key| node.get(key));
                let passes = |(operator, literal): &(Operator, Literal)| operator.contains(&literal.order_of(field));
                parent.is_list() && field.exists() && test.as_ref().is_none_or(passes)
            }
        }
    }
}

impl Literal {
    /// None where the types differ.
    fn order_of(&self, field: Node<'_>) -> Option<Ordering> {
        match (self, field.value()) {
            (Self::Text(text), Value::Str(field)) => Some(field.cmp(text)),
            (Self::Bool(wanted), Value::Bool(field)) => Some(field.cmp(wanted)),
            (Self::Number(number), _) => field.number()?.partial_cmp(number),
            _ => None,
        }
    }
}
