//! Commands that are safe to paste into a POSIX shell, whatever the objects are called.

use std::borrow::Cow;

use serde_json::{Value as Json, json};

use super::resources::Resource;
use crate::object::Node;

/// The object that a command is about.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Target<'a> {
    pub(crate) resource: &'a Resource<'a>,
    /// Empty for a cluster-scoped object.
    pub(crate) namespace: &'a str,
    pub(crate) name: &'a str,
}

impl<'a> Target<'a> {
    pub(crate) fn new(resource: &'a Resource<'a>, object: Node<'a>) -> Self {
        Self { resource, namespace: object.namespace(), name: object.name() }
    }

    /// There is no command if kubectl would take the target for a flag, or a terminal would act on a character.
    pub(crate) fn command(self, verb: &str, arguments: &[&str]) -> Option<String> {
        let target = format!("{}/{}", self.resource, self.name);
        let namespace = (!self.namespace.is_empty()).then(|| format!("--namespace={}", self.namespace));
        let words = [verb, &target].into_iter().chain(namespace.as_deref()).chain(arguments.iter().copied());
        let is_safe = !target.starts_with('-') && !words.clone().flat_map(str::chars).any(char::is_control);
        is_safe.then(|| words.fold("kubectl".to_owned(), |command, word| command + " " + &shell_word(word)))
    }

    pub(crate) fn patch(self, operations: Vec<Json>) -> Option<String> {
        self.command("patch", &["--type=json", "--patch", &Json::Array(operations).to_string()])
    }

    /// Fails, and changes nothing, if the object was made anew or its finalizers have moved since it was read.
    pub(crate) fn remove_finalizer(self, object: Node<'_>, finalizer: &str) -> Option<String> {
        let index = object.at("metadata.finalizers").items().position(|entry| entry.text() == finalizer)?;
        let path = format!("/metadata/finalizers/{index}");
        let same_object = object.at("metadata.uid").str().map(|uid| test("/metadata/uid", uid.into()));
        let removal = [test(&path, finalizer.into()), json!({"op": "remove", "path": path})];
        self.patch(same_object.into_iter().chain(removal).collect())
    }
}

/// The operation that makes a JSON patch fail unless `path` still holds `value`.
pub(crate) fn test(path: &str, value: Json) -> Json {
    json!({"op": "test", "path": path, "value": value})
}

fn shell_word(word: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./=:".contains(&byte);
    if !word.is_empty() && word.bytes().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::object::testing::tree;

    fn describe(resource: &str, name: &str) -> Option<String> {
        Target { resource: &Resource::parse(resource), namespace: "shop", name }.command("describe", &[])
    }

    #[test]
    fn a_name_is_only_ever_a_name() {
        assert_eq!(describe("jobs.batch", "-a").unwrap(), "kubectl describe jobs.batch/-a --namespace=shop");
        assert_eq!(describe("roles", "a'; $(b)").unwrap(), r"kubectl describe 'roles/a'\''; $(b)' --namespace=shop");
        assert_eq!([describe("roles", "a\u{1b}[2J"), describe("--server=x", "a")], [None, None]);
    }

    #[test]
    fn a_finalizer_is_removed_only_from_where_it_was_seen() {
        let tree = tree("metadata: {name: web, uid: u1, finalizers: [a/a, b/b]}");
        assert_eq!(
            Target::new(&Resource::parse("pods"), tree.root()).remove_finalizer(tree.root(), "b/b").unwrap(),
            concat!(
                r#"kubectl patch pods/web --type=json --patch '[{"op":"test","path":"/metadata/uid","value":"u1"},"#,
                r#"{"op":"test","path":"/metadata/finalizers/1","value":"b/b"},"#,
                r#"{"op":"remove","path":"/metadata/finalizers/1"}]'"#
            )
        );
    }
}
