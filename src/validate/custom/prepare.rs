//! What the server does to a body before it validates: it drops unknown fields and nulls, and fills in defaults.

use super::schema::Schema;
use crate::object::{Node, NodeId, Report, Tree, Value};
use crate::validate::meter::{Halt, Meter};
use crate::validate::misfit::{self, Elsewhere};

/// A copy of `object` as validation sees it. Unknown fields are reported.
pub(super) fn decode(object: Node<'_>, schema: &Schema, meter: &mut Meter, report: &mut Report) -> Result<Tree, Halt> {
    let mut tree = pruned(object, schema, meter, report)?;
    if let Some(root) = tree.root().id() {
        fill(&mut tree, root, schema, meter)?;
    }
    Ok(tree)
}

pub(super) fn pruned(value: Node<'_>, schema: &Schema, meter: &mut Meter, report: &mut Report) -> Result<Tree, Halt> {
    let mut tree = Tree::copy_of(value);
    let mut pruner = Pruner { unknown: Vec::new(), meter, report };
    pruner.visit(tree.root(), Some(schema), None, false)?;
    let mut unknown = pruner.unknown;
    unknown.sort_unstable();
    for siblings in unknown.chunk_by(|a, b| a.0 == b.0) {
        let Some(&(map, _)) = siblings.first() else { continue };
        tree.retain(map, |member| member.id().is_none_or(|id| siblings.binary_search(&(map, id)).is_err()));
    }
    Ok(tree)
}

struct Pruner<'r> {
    /// Each unknown member, after its map.
    unknown: Vec<(NodeId, NodeId)>,
    meter: &'r mut Meter,
    report: &'r mut Report,
}

impl Pruner<'_> {
    /// `outer` is the schema of the enclosing map. A list that preserves unknown fields passes that on to its items.
    fn visit(
        &mut self,
        node: Node<'_>,
        schema: Option<&Schema>,
        outer: Option<&Schema>,
        keeps: bool,
    ) -> Result<(), Halt> {
        let keeps = keeps || schema.is_some_and(|schema| schema.preserves_unknown);
        for item in node.items() {
            self.visit(item, schema.and_then(|schema| schema.items.as_deref()), outer, keeps)?;
        }
        for member in node.members().filter(|member| !schema.is_some_and(|schema| schema.is_envelope(member.key()))) {
            match schema.and_then(|schema| schema.member(member.key())) {
                Some(inner) => self.visit(member, Some(inner), schema, false)?,
                None if keeps => {}
                None => self.refuse(member, schema, outer)?,
            }
        }
        Ok(())
    }

    fn refuse(&mut self, member: Node<'_>, schema: Option<&Schema>, outer: Option<&Schema>) -> Result<(), Halt> {
        let declares =
            |schema: &Schema| schema.properties.contains_key(member.key()) || schema.is_envelope(member.key());
        let known = || schema.into_iter().flat_map(|schema| &schema.properties);
        self.meter.values(known().count())?;
        let elsewhere = match known().find(|(_, neighbour)| declares(neighbour)) {
            _ if outer.is_some_and(declares) => Elsewhere::OneLevelUp,
            Some((name, _)) => Elsewhere::Under(name),
            None => Elsewhere::Nowhere,
        };
        misfit::unknown_field(member, known().map(|(name, _)| name.as_str()), elsewhere, self.report);
        self.unknown.extend(member.parent().id().zip(member.id()));
        Ok(())
    }
}

/// Replaces or drops the nulls that the schema does not allow, and adds the defaults of absent fields.
fn fill(tree: &mut Tree, id: NodeId, schema: &Schema, meter: &mut Meter) -> Result<(), Halt> {
    if let Some(default) = schema.default.as_ref().filter(|_| !tree.node(id).is_set() && !schema.is_nullable) {
        put(tree, id, default.root(), meter)?;
    }
    let is_map = tree.node(id).is_map();
    if is_map {
        let is_dropped = |inner: &Schema| !inner.is_nullable && inner.default.is_none();
        tree.retain(id, |member| member.is_set() || !schema.member(member.key()).is_some_and(is_dropped));
        for name in &schema.defaulted {
            meter.bytes(tree.node(id).len() + name.len(), 4)?;
            if let Some(default) = schema.member(name).and_then(|inner| inner.default.as_ref())
                && !tree.node(id).get(name).exists()
            {
                let member = tree.insert(id, name, Value::Null);
                put(tree, member, default.root(), meter)?;
            }
        }
    }
    let inner =
        |child: Node<'_>| child.id().zip(if is_map { schema.member(child.key()) } else { schema.items.as_deref() });
    let needs_filling = |child: &Node<'_>| !child.is_set() || child.is_map() || child.is_list();
    let children: Vec<_> = tree.node(id).children().filter(needs_filling).filter_map(inner).collect();
    children.into_iter().try_for_each(|(child, inner)| fill(tree, child, inner, meter))
}

fn put(tree: &mut Tree, id: NodeId, default: Node<'_>, meter: &mut Meter) -> Result<(), Halt> {
    meter.bytes(weight(default), 4)?;
    tree.overwrite(id, default);
    Ok(())
}

/// Roughly the bytes that a copy of `node` takes.
pub(super) fn weight(node: Node<'_>) -> usize {
    64 + node.key().len() + node.text().len() + node.children().map(weight).sum::<usize>()
}
