//! Where rules put what they find about one object.

use std::collections::BTreeSet;

use super::{Finding, Locator, Node, Severity, Span};

/// Why the API server, or a webhook, refuses a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    Required,
    Invalid,
    Forbidden,
    TooLong,
    TooMany,
    NotSupported,
    NotFound,
    Duplicate,
    TypeInvalid,
    /// Strict decoding met a field that the kind does not have, so no validation ran.
    UnknownField,
    /// The body does not fit the Go type, so no validation ran.
    BadRequest,
}

impl Cause {
    fn server_name(self) -> &'static str {
        match self {
            Self::Required => "FieldValueRequired",
            Self::Invalid => "FieldValueInvalid",
            Self::Forbidden => "FieldValueForbidden",
            Self::TooLong => "FieldValueTooLong",
            Self::TooMany => "FieldValueTooMany",
            Self::NotSupported => "FieldValueNotSupported",
            Self::NotFound => "FieldValueNotFound",
            Self::Duplicate => "FieldValueDuplicate",
            Self::TypeInvalid => "FieldValueTypeInvalid",
            Self::UnknownField => "UnknownField",
            Self::BadRequest => "BadRequest",
        }
    }
}

/// What a finding means for the object, from the mildest to the one that wins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    #[default]
    None,
    Unknown,
    Broken,
    Rejected,
}

/// A finding while its rule is still describing it.
#[derive(Debug)]
pub(crate) struct Draft {
    finding: Finding,
    place: Span,
}

impl Draft {
    pub(crate) fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.finding.help = Some(help.into());
        self
    }

    /// Names the field as upstream does, where that is not the path of the value to underline.
    pub(crate) fn field(&mut self, path: impl Into<String>) -> &mut Self {
        self.finding.field = Some(path.into());
        self
    }

    /// Names the field as `suffix`, such as `.name` or `[key]`, added to the path of `anchor`.
    pub(crate) fn under(&mut self, anchor: Node<'_>, suffix: &str) -> &mut Self {
        self.field(format!("{}{suffix}", anchor.path()).trim_start_matches('.'))
    }

    pub(crate) fn cause(&mut self, cause: Cause) -> &mut Self {
        self.finding.cause_type = Some(cause.server_name().to_owned());
        self
    }

    /// For a refusal that upstream gives without a path.
    pub(crate) fn without_field(&mut self) -> &mut Self {
        self.finding.field = None;
        self
    }

    /// Underlines something other than the value, such as its key.
    pub(crate) fn place(&mut self, place: Span) -> &mut Self {
        self.place = place;
        self
    }
}

/// The findings about one object, which must be the root of its tree so that paths start there.
#[derive(Debug, Default)]
pub(crate) struct Report {
    drafts: Vec<Draft>,
    effect: Effect,
}

impl Report {
    /// The cluster refuses the object because of `node`.
    pub(crate) fn reject(
        &mut self,
        node: Node<'_>,
        cause: Cause,
        code: &str,
        message: impl Into<String>,
    ) -> &mut Draft {
        self.add(Effect::Rejected, node, Finding::new(Severity::Error, code, message)).cause(cause)
    }

    /// The cluster takes the object, and because of `node` it provably cannot work.
    pub(crate) fn broken(&mut self, node: Node<'_>, code: &str, message: impl Into<String>) -> &mut Draft {
        self.add(Effect::Broken, node, Finding::new(Severity::Error, code, message))
    }

    /// No verdict is possible. The help must say what to supply.
    pub(crate) fn unknown(&mut self, node: Node<'_>, code: &str, message: impl Into<String>) -> &mut Draft {
        self.add(Effect::Unknown, node, Finding::new(Severity::Warning, code, message))
    }

    pub(crate) fn warn(&mut self, node: Node<'_>, code: &str, message: impl Into<String>) -> &mut Draft {
        self.add(Effect::None, node, Finding::new(Severity::Warning, code, message))
    }

    /// A rule could not run for want of something that was not supplied. `what` completes "unchecked: …".
    pub(crate) fn unchecked(&mut self, node: Node<'_>, what: impl AsRef<str>) -> &mut Draft {
        self.warn(node, "unchecked", format!("unchecked: {}", what.as_ref()))
    }

    pub(crate) fn effect(&self) -> Effect {
        self.effect
    }

    /// How many findings there are so far.
    pub(crate) fn count(&self) -> usize {
        self.drafts.len()
    }

    /// The findings after the first `skipped`, to describe them anew.
    pub(crate) fn since(&mut self, skipped: usize) -> impl Iterator<Item = &mut Draft> {
        self.drafts.iter_mut().skip(skipped)
    }

    /// In the findings after the first `skipped`, replaces the start `from` of a field's path with `to`.
    pub(crate) fn rename(&mut self, skipped: usize, from: &str, to: &str) {
        for field in self.since(skipped).filter_map(|draft| draft.finding.field.as_mut()) {
            if let Some(rest) = field.strip_prefix(from) {
                *field = format!("{to}{rest}").trim_start_matches('.').to_owned();
            }
        }
    }

    /// The findings in the order in which they were made, errors first. What two rules both found is said once.
    pub(crate) fn finish(mut self, locator: &Locator<'_>) -> Vec<Finding> {
        let mut said = BTreeSet::new();
        self.drafts.retain(|it| said.insert((it.place.start, it.finding.field.clone(), it.finding.message.clone())));
        self.drafts.sort_by_key(|draft| draft.finding.severity);
        self.drafts.into_iter().map(|draft| draft.finding.at(locator, draft.place)).collect()
    }

    fn add(&mut self, effect: Effect, node: Node<'_>, finding: Finding) -> &mut Draft {
        self.effect = self.effect.max(effect);
        let field = Some(node.path()).filter(|path| !path.is_empty());
        self.drafts.push_mut(Draft { finding: Finding { field, ..finding }, place: node.place() })
    }
}
