//! The envelope of a rule file, and strict reading of what it holds.
//!
//! One file can teach several questions: each has a section, which its own module reads. A rule that is misread gives
//! wrong answers without showing it, so whatever is not understood is an error.

use super::wording::{closest, one_of, quoted};
use super::{InputError, Locator, Node, Source, Tree, Value, documents};

const FORMAT_VERSION: i64 = 1;
const TOP_LEVEL_KEYS: &[&str] = &["formatVersion", "health", "fold", "bands"];

/// A YAML or JSON document in a version of the format that this build knows.
#[derive(Debug)]
pub(crate) struct RuleFile<'a> {
    source: &'a Source,
    tree: Tree,
}

impl<'a> RuleFile<'a> {
    pub(crate) fn read(source: &'a Source) -> Result<Self, InputError> {
        let mut documents = documents(&source.text).map(|document| document.map_err(|fault| fault.into_error(source)));
        let (tree, losses) = documents.next().transpose()?.map(|first| (first.tree, first.losses)).unwrap_or_default();
        let file = Self { source, tree };
        file.check_envelope()?;
        if let Some(loss) = losses.first() {
            let message = loss.finding(&Locator::new(source)).message;
            return Err(InputError::new("invalid-rule", message).at(source, loss.place));
        }
        if let Some(second) = documents.next().transpose()? {
            let second = RulePart { source, node: second.tree.root() };
            return Err(
                second.error("a rule file holds one document: move these rules into the first, or to a new file")
            );
        }
        Ok(file)
    }

    /// The rules of one question; none if the file has no such section.
    pub(crate) fn section(&self, name: &'static str) -> Result<impl Iterator<Item = RulePart<'_>>, InputError> {
        self.root().get(name).items()
    }

    fn root(&self) -> RulePart<'_> {
        RulePart { source: self.source, node: self.tree.root() }
    }

    /// The version comes first: a newer file may well have keys that this build does not know.
    fn check_envelope(&self) -> Result<(), InputError> {
        let version = self.root().get("formatVersion");
        match version.node.value() {
            Value::Int(FORMAT_VERSION) => {}
            Value::Int(newer) if newer > FORMAT_VERSION => {
                let message = format!(
                    "this file has formatVersion {newer}, and this kubeverdict reads only {FORMAT_VERSION}: upgrade it"
                );
                return Err(InputError::new("unsupported-version", message).at(self.source, version.node.place()));
            }
            _ => return Err(version.error(format!("a rule file must start with formatVersion: {FORMAT_VERSION}"))),
        }
        self.root().allow_keys(TOP_LEVEL_KEYS)?;
        self.root()
            .members()?
            .filter(|member| member.node.key() != "formatVersion")
            .try_for_each(|section| section.items().map(drop))
    }
}

/// A value in a rule file, or the place where one is missing.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RulePart<'a> {
    source: &'a Source,
    pub(crate) node: Node<'a>,
}

impl<'a> RulePart<'a> {
    pub(crate) fn get(self, key: &'a str) -> Self {
        Self { node: self.node.get(key), ..self }
    }

    /// Reads this value with `read`, unless it is left out.
    pub(crate) fn optional<T>(self, read: impl FnOnce(Self) -> Result<T, InputError>) -> Result<Option<T>, InputError> {
        self.node.exists().then(|| read(self)).transpose()
    }

    /// Requires a map that has no keys but these.
    pub(crate) fn allow_keys(self, keys: &[&str]) -> Result<(), InputError> {
        match self.members()?.find(|member| !keys.contains(&member.node.key())) {
            Some(unknown) => {
                let key = unknown.node.key();
                let message = format!("unknown key {}: {}", quoted(key), suggest(key, keys));
                Err(InputError::new("invalid-rule", message).at(self.source, unknown.node.key_place()))
            }
            None => Ok(()),
        }
    }

    /// The members of a map, in the file's order.
    pub(crate) fn members(self) -> Result<impl Iterator<Item = Self>, InputError> {
        if self.node.is_map() { Ok(self.children()) } else { Err(self.expected("a map")) }
    }

    /// The items of a list; none if it is left out.
    pub(crate) fn items(self) -> Result<impl Iterator<Item = Self>, InputError> {
        if self.node.is_list() || !self.node.is_set() { Ok(self.children()) } else { Err(self.expected("a list")) }
    }

    /// Reads each item of a list that is not empty, or else the one value that stands for such a list.
    pub(crate) fn one_or_more<T>(self, read: impl Fn(Self) -> Result<T, InputError>) -> Result<Vec<T>, InputError> {
        match self.node.value() {
            Value::List if self.node.is_empty() => Err(self.error(format!("{} cannot be empty", self.node.path()))),
            Value::List => self.children().map(read).collect(),
            _ => Ok(vec![read(self)?]),
        }
    }

    pub(crate) fn str(self) -> Result<&'a str, InputError> {
        self.node.str().ok_or_else(|| self.expected("a string"))
    }

    pub(crate) fn bool(self) -> Result<bool, InputError> {
        self.node.bool().ok_or_else(|| self.expected("true or false"))
    }

    /// An API group, or `*.example.com` for every group under one.
    pub(crate) fn group_pattern(self) -> Result<String, InputError> {
        let group = self.str()?;
        let name = group.strip_prefix("*.").filter(|name| !name.is_empty()).unwrap_or(group);
        if !name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-')) {
            return Err(self
                .error(r#"a group has no version, and looks like example.com, "*.example.com", or "" for the core"#));
        }
        Ok(group.to_owned())
    }

    /// One kind, in a rule that may leave its kinds out.
    pub(crate) fn kind(self) -> Result<String, InputError> {
        let kind = self.str()?;
        if kind.is_empty() || !kind.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
            return Err(self.error("a kind looks like Widget; for every kind of the group, leave kind out"));
        }
        Ok(kind.to_owned())
    }

    /// The meaning of a word from a closed set.
    pub(crate) fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T, InputError> {
        let word = self.str()?;
        choices.iter().find(|(name, _)| *name == word).map(|&(_, meaning)| meaning).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            self.error(format!("{} cannot be {}: {}", self.node.path(), quoted(word), suggest(word, &names)))
        })
    }

    /// The error for a value that is missing or of the wrong type.
    pub(crate) fn expected(self, wanted: &str) -> InputError {
        self.error(format!("{} must be {wanted}, but it is {}", self.node.path(), self.node.value().describe()))
    }

    pub(crate) fn error(self, message: impl Into<String>) -> InputError {
        InputError::new("invalid-rule", message).at(self.source, self.node.place())
    }

    fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().map(move |node| Self { node, ..self })
    }
}

fn suggest(word: &str, known: &[&str]) -> String {
    match closest(word, known.iter().copied()) {
        Some(near) => format!("did you mean {near}?"),
        None => format!("use {}", one_of(known)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::object::testing::source;

    fn refusal(text: &str) -> String {
        RuleFile::read(&source(text)).unwrap_err().to_string()
    }

    #[test]
    fn sections_are_optional_lists() {
        let source = source(r#"{"formatVersion": 1, "health": [{}, {}]}"#);
        let file = RuleFile::read(&source).unwrap();
        assert_eq!(["health", "fold"].map(|name| file.section(name).unwrap().count()), [2, 0]);
        assert_eq!(refusal("formatVersion: 1\nfold: {}"), "test.yaml:2:1: fold must be a list, but it is a map");
    }

    #[test]
    fn the_version_is_required_and_is_checked_first() {
        for text in ["", "health: []", "[]", "formatVersion: '1'", "formatVersion: 0"] {
            assert!(refusal(text).ends_with("a rule file must start with formatVersion: 1"), "{text}");
        }
        assert_eq!(RuleFile::read(&source("later: []\nformatVersion: 2")).unwrap_err().code, "unsupported-version");
    }

    #[test]
    fn nothing_is_silently_ignored() {
        assert_eq!(
            refusal("formatVersion: 1\nhelth: []"),
            r#"test.yaml:2:1: unknown key "helth": did you mean health?"#
        );
        assert!(refusal("formatVersion: 1\nfold: []\nfold: []").contains(r#""fold" appears again"#));
        assert!(
            refusal("formatVersion: 1\n---\nfold: []").starts_with("test.yaml:3:1: a rule file holds one document")
        );
    }

    #[test]
    fn parts_say_what_they_expected() {
        let source = source("formatVersion: 1\nfold:\n- {by: summ, kinds: [], one: a}");
        let file = RuleFile::read(&source).unwrap();
        let rule = file.section("fold").unwrap().next().unwrap();
        let by = rule.get("by").choice(&[("sum", 0), ("max", 1)]).unwrap_err();
        assert_eq!(by.to_string(), r#"test.yaml:3:8: fold[0].by cannot be "summ": did you mean sum?"#);
        assert_eq!(rule.get("path").str().unwrap_err().message, "fold[0].path must be a string, but it is missing");
        assert_eq!(rule.get("path").optional(RulePart::str), Ok(None));
        assert_eq!(rule.get("one").one_or_more(RulePart::str), Ok(vec!["a"]));
        assert_eq!(rule.get("kinds").one_or_more(RulePart::str).unwrap_err().message, "fold[0].kinds cannot be empty");
    }
}
