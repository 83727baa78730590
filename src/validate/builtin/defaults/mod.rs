//! Makes a tree what the server's rules see: no nulls, unknown fields or disabled features, and every default.

mod by_type;

use super::schema::{Shape, Struct};
use crate::object::Value::{self, Bool, Int, Map, Str};
use crate::object::{Node, NodeId, Tree};
use crate::validate::rules::{Seen, is_among};

pub(super) fn fill(tree: &mut Tree, root: &'static Struct) {
    if let Some(id) = tree.root().id() {
        fill_value(tree, id, Shape::Object(root));
    }
}

fn fill_value(tree: &mut Tree, id: NodeId, shape: Shape) {
    if !tree.node(id).is_set() {
        tree.set(id, zero_of(shape));
    }
    match (shape, tree.node(id).value()) {
        (Shape::Object(fields), Map) => fill_struct(tree, id, fields),
        (Shape::List(&inner), Value::List) | (Shape::Map(&inner), Map) => {
            tree.edit_children(id, |tree, child| fill_value(tree, child, inner));
        }
        _ => {}
    }
}

fn fill_struct(tree: &mut Tree, id: NodeId, fields: &Struct) {
    let disabled = disabled_fields(fields.name);
    let is_kept =
        |member: Node<'_>| member.is_set() && fields.field(member.key()).is_some() && !is_among(member.key(), disabled);
    if !tree.node(id).members().all(is_kept) {
        tree.retain(id, is_kept);
    }
    let mut edit = Edit { tree, id };
    for field in fields.fields {
        match field.unwritten {
            Some(&value @ Str(_)) => edit.if_zero(field.key, value),
            Some(&value) if field.key != "status" => edit.if_absent(field.key, value),
            _ => {}
        }
    }
    by_type::apply(fields.name, &mut edit);
    tree.edit_children(id, |tree, member| {
        if let Some(field) = fields.field(tree.node(member).key()) {
            fill_value(tree, member, field.shape);
        }
    });
}

fn zero_of(shape: Shape) -> Value<'static> {
    match shape {
        Shape::Object(_) | Shape::Map(_) => Map,
        Shape::List(_) => Value::List,
        Shape::Int32 | Shape::Int64 | Shape::Number | Shape::Quantity | Shape::IntOrString => Int(0),
        Shape::Flag => Bool(false),
        _ => Str(""),
    }
}

/// Fields behind a feature gate that is off by default. The server drops them unread.
fn disabled_fields(owner: &str) -> &'static str {
    match owner {
        "PodSpec" => "hostnameOverride",
        "Container" | "EphemeralContainer" => "restartPolicyRules",
        "Lifecycle" => "stopSignal",
        "EnvVarSource" => "fileKeyRef",
        "VolumeProjection" => "clusterTrustBundle|podCertificate",
        "HPAScalingRules" => "tolerance",
        "DeviceClassSpec" => "extendedResourceName",
        "ExactDeviceRequest" | "DeviceSubRequest" => "capacity",

        "ResourceSliceSpec" => "perDeviceNodeSelection|sharedCounters",
        _ => "",
    }
}

/// A struct that is being defaulted.
struct Edit<'t> {
    tree: &'t mut Tree,
    id: NodeId,
}

impl Edit<'_> {
    fn get<'a>(&'a self, keys: &'a str) -> Node<'a> {
        self.tree.node(self.id).at(keys)
    }

    /// For a pointer, whose zero value is a choice.
    fn if_absent(&mut self, key: &str, value: Value<'_>) {
        if self.tree.node(self.id).is_map() && !self.tree.node(self.id).get(key).is_set() {
            self.tree.insert(self.id, key, value);
        }
    }

    fn if_zero(&mut self, key: &str, value: Value<'_>) {
        let node = self.tree.node(self.id).get(key);
        match (node.id(), node.value(), value) {
            (Some(id), Str(""), Str(_)) | (Some(id), Int(0), Int(_)) => self.tree.set(id, value),
            _ => self.if_absent(key, value),
        }
    }

    fn remove(&mut self, key: &str) {
        self.tree.retain(self.id, |member| member.key() != key);
    }

    /// The map at `key`, which is made if it is absent.
    fn child(&mut self, key: &str) -> Edit<'_> {
        self.if_absent(key, Map);
        let id = self.get(key).id().unwrap_or(self.id);
        Edit { tree: self.tree, id }
    }

    fn each(&mut self, keys: &str, mut edit: impl FnMut(&mut Edit<'_>)) {
        if let Some(list) = self.get(keys).id() {
            self.tree.edit_children(list, |tree, id| edit(&mut Edit { tree, id }));
        }
    }

    /// Gives the map at `key` each member of the map `source` that it lacks.
    fn inherit(&mut self, key: &str, source: Option<NodeId>) {
        let Some(source) = source.filter(|&source| !self.tree.node(source).is_empty()) else { return };
        let target = self.child(key).id;
        let present: Seen<_> = self.tree.node(target).members().map(Node::key).collect();
        let lacking = self.tree.node(source).members().filter(|member| !present.contains(&member.key()));
        for member in lacking.filter_map(Node::id).collect::<Vec<_>>() {
            self.tree.copy_member(member, target);
        }
    }
}
