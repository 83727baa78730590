//! The vocabulary in which rules for Go types are written. Nothing here allocates unless it finds a fault.
//!
//! A set of words is one string with `|` between them. A leading `|` admits the empty string.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::misfit::{self, subject};
use super::names::Check;
use crate::object::wording::{one_of, quoted};
use crate::object::{Cause, Draft, Node, NodeId, Report, Value};

impl Node<'_> {
    /// Whether Go sees something other than a zero value. A map counts as a pointer to a struct.
    pub(super) fn is_given(self) -> bool {
        match self.value() {
            Value::Absent | Value::Null | Value::Bool(false) | Value::Int(0) | Value::Str("") => false,
            Value::List => !self.is_empty(),
            _ => true,
        }
    }

    pub(super) fn is_one_of(self, words: &str) -> bool {
        is_among(self.text(), words)
    }

    pub(super) fn has_item(self, text: &str) -> bool {
        self.items().any(|item| item.text() == text)
    }
}

pub(super) fn is_among(text: &str, words: &str) -> bool {
    words.as_bytes().split(|&byte| byte == b'|').any(|word| word == text.as_bytes())
}

/// A set that is on the stack while it is small.
#[derive(Default)]
pub(super) struct Seen<T> {
    few: [Option<T>; 16],
    many: BTreeSet<T>,
}

impl<T: Ord> Seen<T> {
    /// Returns whether `value` is new.
    pub(super) fn insert(&mut self, value: T) -> bool {
        match self.few.iter_mut().find(|slot| slot.as_ref().is_none_or(|known| *known == value)) {
            Some(slot) => slot.replace(value).is_none(),
            None => self.many.insert(value),
        }
    }

    pub(super) fn contains(&self, value: &T) -> bool {
        self.first_few().any(|known| known == value) || self.many.contains(value)
    }

    pub(super) fn first_few(&self) -> impl Iterator<Item = &T> {
        self.few.iter().map_while(Option::as_ref)
    }
}

impl<T: Ord + Default> FromIterator<T> for Seen<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut seen = Self::default();
        for value in values {
            seen.insert(value);
        }
        seen
    }
}

/// A report that ignores what rules say about values of the wrong type, which have their finding already.
pub(crate) struct Rules<'r> {
    pub(super) report: &'r mut Report,
    misfits: Vec<NodeId>,
    ignored: Report,
}

impl<'r> Rules<'r> {
    pub(super) fn new(report: &'r mut Report, mut misfits: Vec<NodeId>) -> Self {
        misfits.sort_unstable();
        Self { report, misfits, ignored: Report::default() }
    }

    pub(super) fn reject(
        &mut self,
        node: Node<'_>,
        cause: Cause,
        code: &str,
        message: impl Into<String>,
    ) -> &mut Draft {
        self.report_on(node).reject(node, cause, code, message)
    }

    /// `predicate` completes a sentence that starts with the field's name.
    pub(super) fn refuse(&mut self, node: Node<'_>, cause: Cause, predicate: &str) -> &mut Draft {
        let code = match cause {
            Cause::Required => "required",
            Cause::Forbidden => "forbidden",
            Cause::Duplicate => "duplicate",
            Cause::NotFound => "not-found",
            Cause::NotSupported => "unsupported-value",
            Cause::TooLong | Cause::TooMany => "too-long",
            _ => "invalid-value",
        };
        self.reject(node, cause, code, format!("{} {predicate}", subject(node)))
    }

    pub(super) fn invalid(&mut self, node: Node<'_>, predicate: &str) -> &mut Draft {
        self.refuse(node, Cause::Invalid, predicate)
    }

    pub(super) fn missing(&mut self, node: Node<'_>, predicate: &str) -> &mut Draft {
        self.refuse(node, Cause::Required, predicate)
    }

    pub(super) fn forbidden(&mut self, node: Node<'_>, predicate: &str) -> &mut Draft {
        self.refuse(node, Cause::Forbidden, predicate)
    }

    /// Returns whether the field is given.
    pub(super) fn require(&mut self, node: Node<'_>) -> bool {
        if !node.is_given() {
            self.missing(node, if node.is_set() { "cannot be empty" } else { "is required" });
        }
        node.is_given()
    }

    /// Requires each of `keys`, if `parent` is there.
    pub(super) fn require_all(&mut self, parent: Node<'_>, keys: &str) {
        for key in keys.split('|').filter(|_| parent.is_set()) {
            self.require(parent.get(key));
        }
    }

    /// Refuses each of `keys` that is set, other than to an empty string or list.
    pub(super) fn exclude(&mut self, parent: Node<'_>, keys: &str, cause: Cause, predicate: &str) {
        for member in parent.members().filter(|member| is_among(member.key(), keys)) {
            if member.is_given() || !member.is_str() && !member.is_list() {
                self.refuse(member, cause, predicate);
            }
        }
    }

    /// The string must pass `check`, even if it is empty or absent.
    pub(super) fn syntax(&mut self, node: Node<'_>, check: Check) {
        self.outcome(node, node.text(), check(node.text()));
    }

    pub(super) fn optional(&mut self, node: Node<'_>, check: Check) {
        if node.is_given() {
            self.syntax(node, check);
        }
    }

    /// For a pointer, whose empty string is checked too.
    pub(super) fn if_set(&mut self, node: Node<'_>, check: Check) {
        if node.is_set() {
            self.syntax(node, check);
        }
    }

    pub(super) fn required(&mut self, node: Node<'_>, check: Check) {
        if self.require(node) {
            self.syntax(node, check);
        }
    }

    pub(super) fn each(&mut self, list: Node<'_>, check: Check) {
        list.items().for_each(|item| self.syntax(item, check));
    }

    /// Reports what a check said of `text`, which is `node` or a part of it.
    pub(super) fn outcome(&mut self, node: Node<'_>, text: &str, outcome: Result<(), String>) {
        if let Err(fault) = outcome {
            let named = if text.is_empty() { format!("{} is empty, and", subject(node)) } else { quoted(text) };
            self.reject(node, Cause::Invalid, "invalid-name", format!("{named} {fault}"));
        }
    }

    /// If the field is set, it must be one of `words`.
    pub(super) fn choice(&mut self, node: Node<'_>, words: &str) {
        if node.is_set() {
            self.choice_as(node, words, Cause::NotSupported);
        }
    }

    pub(super) fn required_choice(&mut self, node: Node<'_>, words: &str) {
        self.choice_as(node, words, if node.is_given() { Cause::NotSupported } else { Cause::Required });
    }

    /// The field must be one of `words`, even if it is absent.
    pub(super) fn choice_as(&mut self, node: Node<'_>, words: &str, cause: Cause) {
        if !node.is_one_of(words) {
            misfit::unsupported(node, &words.split('|').collect::<Vec<_>>(), cause, self.report_on(node));
        }
    }

    pub(super) fn range(&mut self, node: Node<'_>, range: RangeInclusive<i64>) {
        if node.int().is_some_and(|number| !range.contains(&number)) {
            let bounds = match range.into_inner() {
                (0, i64::MAX) => "cannot be negative".to_owned(),
                (least, i64::MAX) => format!("must be at least {least}"),
                (least, most) => format!("must be from {least} to {most}"),
            };
            self.reject(node, Cause::Invalid, "out-of-range", format!("{} {bounds}", subject(node)));
        }
    }

    pub(super) fn at_least(&mut self, parent: Node<'_>, keys: &str, least: i64) {
        for member in parent.members().filter(|it| it.int().is_some_and(|it| it < least) && is_among(it.key(), keys)) {
            self.range(member, least..=i64::MAX);
        }
    }

    /// Limits the items of a list, the members of a map or the bytes of a string.
    pub(super) fn at_most(&mut self, node: Node<'_>, limit: usize) {
        let (size, cause, unit) = match node.str() {
            Some(text) => (text.len(), Cause::TooLong, "bytes"),
            None => (node.len(), Cause::TooMany, "entries"),
        };
        if size > limit {
            self.refuse(node, cause, &format!("has {size} {unit}, and the limit is {limit}"));
        }
    }

    /// Refuses each string that an earlier one repeats.
    pub(super) fn unique<'a>(&mut self, nodes: impl Iterator<Item = Node<'a>>) {
        let mut seen = Seen::default();
        for node in nodes.filter(|node| node.is_given() && node.is_str() && !seen.insert(node.text())) {
            self.duplicate(node, node.text());
        }
    }

    pub(super) fn duplicate(&mut self, node: Node<'_>, text: &str) -> &mut Draft {
        self.reject(node, Cause::Duplicate, "duplicate", format!("{} is used more than once", quoted(text)))
    }

    /// `parent` needs one of `keys`; each after the first, in that order, is refused.
    pub(super) fn exactly_one(&mut self, parent: Node<'_>, keys: &str) {
        if count_given(parent, keys) != 1 {
            let mut given = keys.split('|').map(|key| parent.get(key)).filter(|node| node.is_given());
            match given.next() {
                Some(first) => given.for_each(|extra| {
                    self.forbidden(extra, &format!("cannot be used together with {}", first.key()));
                }),
                None => _ = self.missing(parent, &format!("needs {}", one_of(&Vec::from_iter(keys.split('|'))))),
            }
        }
    }

    /// Like [`exactly_one`](Self::exactly_one), where the server blames the parent.
    pub(super) fn union(&mut self, parent: Node<'_>, keys: &str, if_none: Cause) {
        let count = count_given(parent, keys);
        if count != 1 {
            let predicate = format!("needs exactly one of {}", one_of(&Vec::from_iter(keys.split('|'))));
            self.refuse(parent, if count == 0 { if_none } else { Cause::Invalid }, &predicate);
        }
    }

    /// Runs rules whose findings at and below `node` the server puts at the path of `anchor` plus `suffix`.
    pub(super) fn as_field(&mut self, node: Node<'_>, anchor: Node<'_>, suffix: &str, run: impl FnOnce(&mut Self)) {
        self.renamed(node, || format!("{}{suffix}", anchor.path()), run);
    }

    /// Runs rules about a map's member, which the server writes as `map[key]`.
    pub(super) fn as_key(&mut self, member: Node<'_>, run: impl FnOnce(&mut Self)) {
        self.renamed(member, || format!("{}[{}]", member.parent().path(), member.key()), run);
    }

    pub(super) fn renamed(&mut self, node: Node<'_>, path: impl FnOnce() -> String, run: impl FnOnce(&mut Self)) {
        let before = self.report.count();
        run(self);
        if self.report.count() > before {
            self.report.rename(before, &node.path(), &path());
        }
    }

    fn report_on(&mut self, node: Node<'_>) -> &mut Report {
        let is_misfit = |node: Node<'_>| node.id().is_some_and(|id| self.misfits.binary_search(&id).is_ok());
        let mut lineage = std::iter::successors(Some(node), |node| Some(node.parent()).filter(|it| it.exists()));
        if lineage.any(is_misfit) { &mut self.ignored } else { self.report }
    }
}

pub(super) fn count_given(parent: Node<'_>, keys: &str) -> usize {
    parent.members().filter(|member| member.is_given() && is_among(member.key(), keys)).count()
}
