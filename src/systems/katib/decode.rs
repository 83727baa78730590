//! What a round trip through Katib's Go types does: wrong types are refused, unknown keys and zero values vanish.

use super::Version;
use super::shape::{EXPERIMENT, Field, Shape};
use crate::object::wording::{closest, quoted};
use crate::object::{Cause, Draft, Node, NodeId, Report, Tree, Value};

/// Decodes in place, and returns whether every value has the right type.
pub(super) fn decode(tree: &mut Tree, version: Version, report: &mut Report) -> bool {
    let mut decoder = Decoder { version, report, is_well_typed: true };
    if let Some(root) = tree.root().id() {
        decoder.value(tree, root, EXPERIMENT, "the Experiment");
    }
    decoder.is_well_typed
}

struct Decoder<'a> {
    version: Version,
    report: &'a mut Report,
    is_well_typed: bool,
}

impl Decoder<'_> {
    /// `subject` is what a message calls the value.
    fn value(&mut self, tree: &mut Tree, id: NodeId, shape: Shape, subject: &str) {
        let node = tree.node(id);
        match (shape, node.value()) {
            (Shape::Struct(fields) | Shape::Inline(fields), Value::Map) => self.fields(tree, id, fields),
            (Shape::List(&item), Value::List) => self.children(tree, id, item, &format!("an item of {subject}")),
            (Shape::Labels, Value::Map) => self.children(tree, id, Shape::Text, &format!("a value in {subject}")),
            (Shape::Object, Value::Map) if node.kind().is_empty() => {
                self.refuse(node.get("kind"), "required", format!("{subject} needs a kind"))
                    .help("start it with the job's type, such as apiVersion: batch/v1 and kind: Job");
            }
            (Shape::Int32 | Shape::Port, Value::Int(number)) if i32::try_from(number).is_err() => {
                self.refuse(node, "out-of-range", format!("{subject} does not fit in 32 bits"))
                    .help(format!("use at most {}", i32::MAX));
            }
            (Shape::Opaque, _)
            | (_, Value::Null)
            | (Shape::Object, Value::Map)
            | (Shape::Flag, Value::Bool(_))
            | (Shape::Text | Shape::Port, Value::Str(_))
            | (Shape::Int32 | Shape::Port | Shape::Number, Value::Int(_))
            | (Shape::Number, Value::Float(_)) => {}
            _ => self.wrong_type(node, shape, subject),
        }
    }

    fn children(&mut self, tree: &mut Tree, parent: NodeId, shape: Shape, subject: &str) {
        for child in child_ids(tree, parent) {
            self.value(tree, child, shape, subject);
        }
    }

    fn fields(&mut self, tree: &mut Tree, map: NodeId, fields: &[Field]) {
        let version = self.version;
        let field_of = |member: Node<'_>| fields.iter().find(|field| field.key == member.key() && field.is_in(version));
        for member in child_ids(tree, map) {
            match field_of(tree.node(member)) {
                Some(field) => self.value(tree, member, field.shape, field.key),
                None => self.unknown_key(tree.node(member), fields),
            }
        }
        tree.retain(map, |member| field_of(member).is_some_and(|field| !is_zero(member, field.shape)));
    }

    fn unknown_key(&mut self, member: Node<'_>, fields: &[Field]) {
        let key = member.key();
        let other_version = fields.iter().find(|field| field.key == key).and_then(|field| field.only_in);
        let known = fields.iter().filter(|field| field.is_in(self.version)).map(|field| field.key);
        let help = match (other_version, closest(key, known)) {
            (Some(version), _) => format!("only {} has this field", version.name()),
            (None, Some(meant)) => format!("did you mean {}?", quoted(meant)),
            (None, None) => "remove it, or check its indentation".to_owned(),
        };
        let message = format!("Katib has no field {} here, and silently drops it", quoted(key));
        self.report.warn(member, "unknown-field", message).place(member.key_place()).help(help);
    }

    fn wrong_type(&mut self, node: Node<'_>, shape: Shape, subject: &str) {
        let found = match (shape, node.value()) {
            (Shape::Int32 | Shape::Port, Value::Float(number)) => format!("{number:?}"),
            (_, value) => value.describe().to_owned(),
        };
        let draft = self.refuse(node, "wrong-type", format!("{subject} must be {}, not {found}", describe(shape)));
        match (shape, node.value()) {
            (Shape::Text, Value::Bool(_) | Value::Int(_) | Value::Float(_)) => draft.help("quote it"),
            (Shape::Int32 | Shape::Number | Shape::Flag, Value::Str(text)) if would_fit_unquoted(text, shape) => {
                draft.help("remove the quotes")
            }
            (Shape::List(_), _) => draft.help("start each item with a dash"),
            _ => draft,
        };
    }

    fn refuse(&mut self, node: Node<'_>, code: &str, message: String) -> &mut Draft {
        self.is_well_typed = false;
        self.report.reject(node, Cause::BadRequest, code, message)
    }
}

fn child_ids(tree: &Tree, parent: NodeId) -> Vec<NodeId> {
    tree.node(parent).children().filter_map(Node::id).collect()
}

/// Whether Go cannot tell this value from an absent one.
fn is_zero(node: Node<'_>, shape: Shape) -> bool {
    match (shape, node.value()) {
        (_, Value::Null) | (Shape::Text, Value::Str("")) => true,
        (Shape::Flag, Value::Bool(false)) | (Shape::Port, Value::Int(0)) => true,
        (Shape::List(_), Value::List) | (Shape::Labels | Shape::Inline(_), Value::Map) => node.is_empty(),
        _ => false,
    }
}

fn would_fit_unquoted(text: &str, shape: Shape) -> bool {
    match shape {
        Shape::Flag => text.parse::<bool>().is_ok(),
        Shape::Int32 => text.parse::<i32>().is_ok(),
        _ => text.parse().is_ok_and(f64::is_finite),
    }
}

fn describe(shape: Shape) -> &'static str {
    match shape {
        Shape::Text => "a string",
        Shape::Flag => "true or false",
        Shape::Int32 | Shape::Port => "a whole number",
        Shape::Number => "a number",
        Shape::List(_) => "a list",
        Shape::Labels | Shape::Struct(_) | Shape::Inline(_) | Shape::Object | Shape::Opaque => "a map",
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{ALPHA, BETA, Case};
    use crate::object::testing::tree;

    #[test]
    fn a_wrong_type_says_the_way_out() {
        Case::new(BETA)
            .edit("[sgd, adam]", "[sgd, 2]")
            .gives(&["wrong-type BadRequest spec.parameters[1].feasibleSpace.list[1] at 2"])
            .helps("quote it");
        let count = |value: &str| Case::new(BETA).edit("Count: 9", &format!("Count: {value}"));
        count("'9'").gives(&["wrong-type BadRequest spec.maxTrialCount at '9'"]).helps("remove the quotes");
        count("1.5").gives(&["wrong-type BadRequest spec.maxTrialCount at 1.5"]);
        count("-3000000000").gives(&["out-of-range BadRequest spec.maxTrialCount at -3000000000"]);
        count("9.0").gives(&[]);
    }

    #[test]
    fn a_job_needs_a_kind() {
        Case::new(BETA)
            .edit("kind: Job", "")
            .gives(&["required BadRequest spec.trialTemplate.trialSpec.kind at trialSpec"]);
    }

    #[test]
    fn an_unknown_key_is_a_warning() {
        Case::new(BETA)
            .edit("maxTrialCount", "maxTrialcount")
            .gives(&["unknown-field spec.maxTrialcount at maxTrialcount"])
            .helps("did you mean \"maxTrialCount\"?");
        Case::new(ALPHA)
            .with_spec("earlyStopping: {}")
            .gives(&["unknown-field spec.earlyStopping at earlyStopping"])
            .helps("only v1beta1");
    }

    #[test]
    fn any_one_value_of_the_wrong_type_is_one_error() {
        fn pointers(value: &serde_json::Value, at: String, all: &mut Vec<String>) {
            if !at.ends_with("trialSpec") {
                value.as_object().into_iter().flatten().for_each(|(key, it)| pointers(it, format!("{at}/{key}"), all));
                let items = value.as_array().into_iter().flatten().enumerate();
                items.for_each(|(index, it)| pointers(it, format!("{at}/{index}"), all));
            }
            all.push(at);
        }
        let collector = "metricsCollectorSpec: {collector: {kind: File}, \
            source: {fileSystemPath: {path: /a, kind: File}, filter: {metricsFormat: [(a)(b)]}}}";
        for text in [BETA, ALPHA] {
            let sound = tree(&format!("{text}  {collector}")).root().to_json();
            let mut all = Vec::new();
            pointers(&sound["spec"], "/spec".to_owned(), &mut all);
            for pointer in all {
                let mut faulty = sound.clone();
                *faulty.pointer_mut(&pointer).unwrap() = 0.5.into();
                let findings = Case::new(&faulty.to_string()).judge().findings;
                assert_eq!(findings.iter().map(|it| &it.code).collect::<Vec<_>>(), ["wrong-type"], "{pointer}");
            }
        }
    }
}
