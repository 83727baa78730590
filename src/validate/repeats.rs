//! The same object twice in one source. Each is its own request, so this is only a warning.

use std::collections::BTreeMap;

use crate::object::{Finding, Locator, Node, Severity};

/// The line on which each object was first named.
#[derive(Default)]
pub(crate) struct Repeats(BTreeMap<String, u32>);

impl Repeats {
    pub(crate) fn note(&mut self, object: Node<'_>, locator: &Locator<'_>) -> Option<Finding> {
        let name = Some(object.at("metadata.name")).filter(|name| !name.text().is_empty())?;
        let identity = [object.group(), object.kind(), object.namespace(), name.text()].join("/");
        let Some(first) = self.0.get(&identity) else {
            self.0.insert(identity, locator.position(name.place().start).line);
            return None;
        };
        let message =
            format!("line {first} has this object too: create refuses the second, and apply keeps only the last");
        let finding =
            Finding::new(Severity::Warning, "duplicate-object", message).with_help("remove or rename one of them");
        Some(Finding { field: Some(name.path()), ..finding }.at(locator, name.place()))
    }
}

#[cfg(test)]
mod tests {
    use crate::object::testing::source;
    use crate::{Checker, Verdict};

    #[test]
    fn only_the_same_kind_namespace_and_name_is_a_repeat() {
        let object = |kind, namespace| {
            format!("---\n{{apiVersion: v1, kind: {kind}, metadata: {{name: a, namespace: {namespace}}}}}\n")
        };
        let text = [("ConfigMap", "x"), ("Secret", "x"), ("ConfigMap", "z"), ("ConfigMap", "x")]
            .map(|(kind, namespace)| object(kind, namespace));
        let judgements = Checker::default().check(&source(text.concat()));
        assert_eq!(Vec::from_iter(judgements.iter().map(|judgement| judgement.findings.len())), [0, 0, 0, 1]);
        assert!(judgements[3].verdict == Verdict::Accepted && judgements[3].findings[0].message.starts_with("line 2 "));
    }
}
