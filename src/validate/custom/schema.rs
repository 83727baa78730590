//! A CRD's schema, read once. Patterns and rules are compiled when a value first needs them.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::object::{Cause, Node, Tree};
use crate::validate::cel::{Fault, Identity, Program};
use crate::validate::misfit::Wanted;
use crate::validate::pattern::Pattern;
use crate::validate::string_formats::Format;

pub(super) const RULES: &str = "x-kubernetes-validations";
pub(super) const PRESERVES: &str = "x-kubernetes-preserve-unknown-fields";
pub(super) const EMBEDDED: &str = "x-kubernetes-embedded-resource";
pub(super) const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
pub(super) const LIST_TYPE: &str = "x-kubernetes-list-type";
pub(super) const LIST_KEYS: &str = "x-kubernetes-list-map-keys";

#[derive(Debug, Default)]
pub(super) struct Schema {
    pub(super) wanted: Option<Wanted>,
    pub(super) is_nullable: bool,
    pub(super) default: Option<Tree>,
    pub(super) properties: BTreeMap<String, Box<Schema>>,
    /// The properties that have a default.
    pub(super) defaulted: Vec<String>,
    pub(super) additional: Option<Box<Schema>>,
    pub(super) items: Option<Box<Schema>>,
    pub(super) identity: Identity,
    pub(super) preserves_unknown: bool,
    /// Whether the value is a whole object, with `apiVersion`, `kind` and `metadata`.
    pub(super) is_resource: bool,
    pub(super) required: Vec<String>,
    pub(super) choices: Option<Tree>,
    pub(super) format: Option<&'static Format>,
    /// As written: `datetime` is checked like `date-time`, but to a rule it is a string.
    pub(super) format_name: String,
    pub(super) pattern: Option<Box<Pattern>>,
    pub(super) bounds: Vec<(Bound, f64)>,
    pub(super) combinators: Vec<(Combinator, Vec<Schema>)>,
    pub(super) rules: Vec<Rule>,
    /// Each of these covers this schema and those below it, so that a walk can stop early.
    pub(super) has_rules: bool,
    pub(super) has_resources: bool,
    pub(super) has_unique_lists: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Minimum {
        is_exclusive: bool,
    },
    Maximum {
        is_exclusive: bool,
    },
    MultipleOf,
    /// Of the size of a value of this type.
    AtLeast(Wanted),
    AtMost(Wanted),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Combinator {
    AllOf,
    AnyOf,
    OneOf,
    Not,
}

/// An entry of `x-kubernetes-validations`.
#[derive(Debug)]
pub(super) struct Rule {
    pub(super) test: Expression,
    pub(super) message: String,
    pub(super) message_expression: Expression,
    pub(super) cause: Cause,
    pub(super) field_path: String,
    pub(super) has_optional_old_self: bool,
}

#[derive(Debug)]
pub(super) struct Expression {
    pub(super) text: String,
    program: OnceLock<Result<Program, Fault>>,
}

impl Expression {
    fn read(text: Node<'_>) -> Self {
        Self { text: text.text().trim().to_owned(), program: OnceLock::new() }
    }

    pub(super) fn program(&self) -> Result<&Program, &Fault> {
        self.program.get_or_init(|| Program::compile(&self.text)).as_ref()
    }
}

impl Rule {
    fn read(rule: Node<'_>) -> Self {
        Self {
            test: Expression::read(rule.get("rule")),
            message: rule.get("message").text().trim().to_owned(),
            message_expression: Expression::read(rule.get("messageExpression")),
            cause: match rule.get("reason").text() {
                "FieldValueForbidden" => Cause::Forbidden,
                "FieldValueRequired" => Cause::Required,
                "FieldValueDuplicate" => Cause::Duplicate,
                _ => Cause::Invalid,
            },
            field_path: rule.get("fieldPath").text().to_owned(),
            has_optional_old_self: rule.get("optionalOldSelf").is_given(),
        }
    }
}

impl Schema {
    pub(super) fn of_resource(root: Node<'_>) -> Box<Self> {
        let mut schema = Self::read(root);
        schema.is_resource = true;
        schema
    }

    /// The schema of a map's member.
    pub(super) fn member(&self, key: &str) -> Option<&Self> {
        self.properties.get(key).or(self.additional.as_ref()).map(Box::as_ref)
    }

    /// The schema of every value, if this is a map rather than an object with fields. `true` is not a schema.
    pub(super) fn map_values(&self) -> Option<&Self> {
        self.additional.as_deref().filter(|values| values.wanted.is_some() || values.preserves_unknown)
    }

    /// Whether the member is one that every object has, which the schema need not declare.
    pub(super) fn is_envelope(&self, key: &str) -> bool {
        self.is_resource && matches!(key, "apiVersion" | "kind" | "metadata")
    }

    /// What does not make sense is left out: judging the CRD itself reports it.
    fn read(node: Node<'_>) -> Box<Self> {
        let mut schema = Self::read_keywords(node);
        for keyword in node.members().filter(|keyword| keyword.is_set()) {
            let combinator = match keyword.key() {
                "allOf" => Combinator::AllOf,
                "anyOf" => Combinator::AnyOf,
                "oneOf" => Combinator::OneOf,
                "not" => Combinator::Not,
                _ => continue,
            };
            let branches = keyword.items().chain(Some(keyword).filter(|only| only.is_map()));
            schema.combinators.push((combinator, branches.map(|branch| *Self::read(branch)).collect()));
        }
        for property in node.get("properties").members() {
            schema.properties.insert(property.key().to_owned(), Self::read(property));
            schema.defaulted.extend(property.get("default").is_set().then(|| property.key().to_owned()));
        }
        let (additional, items) = (node.get("additionalProperties"), node.get("items"));
        schema.additional = additional.is_given().then(|| Self::read(additional));
        schema.items = items.is_map().then(|| Self::read(items));
        for child in schema.properties.values().chain(&schema.additional).chain(&schema.items) {
            schema.has_rules |= child.has_rules;
            schema.has_resources |= child.has_resources;
            schema.has_unique_lists |= child.has_unique_lists;
        }
        schema
    }

    #[inline(never)] // Its frame would otherwise be part of every level of a deep schema.
    fn read_keywords(node: Node<'_>) -> Box<Self> {
        let copy = |key| Some(node.get(key)).filter(|value| value.is_set()).map(Tree::copy_of);
        let texts = |key| node.get(key).items().map(|item| item.text().to_owned());
        let identity = match node.get(LIST_TYPE).text() {
            "set" => Identity::Value,
            "map" => Identity::Keys(texts(LIST_KEYS).collect()),
            _ => Identity::Position,
        };
        Box::new(Self {
            wanted: wanted(node),
            is_nullable: node.get("nullable").is_given() || node.bool() == Some(true),
            default: copy("default"),
            preserves_unknown: node.get(PRESERVES).is_given(),
            is_resource: node.get(EMBEDDED).is_given(),
            required: texts("required").collect(),
            choices: copy("enum").filter(|choices| !choices.root().is_empty()),
            format: node.get("format").str().and_then(Format::named),
            format_name: node.get("format").text().to_owned(),
            pattern: node.get("pattern").str().map(|source| Box::new(Pattern::new(source))),
            bounds: node.members().filter_map(|it| it.number().and_then(|limit| Some((bound(it)?, limit)))).collect(),
            rules: node.get(RULES).items().map(Rule::read).collect(),
            has_rules: node.get(RULES).is_given(),
            has_resources: node.get(EMBEDDED).is_given(),
            has_unique_lists: identity != Identity::Position,
            identity,
            ..Self::default()
        })
    }
}

fn wanted(node: Node<'_>) -> Option<Wanted> {
    Some(match node.get("type").text() {
        _ if node.get(INT_OR_STRING).is_given() => Wanted::IntegerOrText,
        "string" => Wanted::Text,
        "boolean" => Wanted::Flag,
        "integer" => Wanted::Integer,
        "number" => Wanted::Number,
        "array" => Wanted::List,
        "object" => Wanted::Map,
        _ => return None,
    })
}

fn bound(keyword: Node<'_>) -> Option<Bound> {
    Some(match keyword.key() {
        "minimum" => Bound::Minimum { is_exclusive: keyword.parent().get("exclusiveMinimum").is_given() },
        "maximum" => Bound::Maximum { is_exclusive: keyword.parent().get("exclusiveMaximum").is_given() },
        "multipleOf" => Bound::MultipleOf,
        "minLength" => Bound::AtLeast(Wanted::Text),
        "maxLength" => Bound::AtMost(Wanted::Text),
        "minItems" => Bound::AtLeast(Wanted::List),
        "maxItems" => Bound::AtMost(Wanted::List),
        "minProperties" => Bound::AtLeast(Wanted::Map),
        "maxProperties" => Bound::AtMost(Wanted::Map),
        _ => return None,
    })
}
