//! Whether a document was meant for a cluster at all. A repository holds much YAML that was not.

use super::Judgement;
use crate::object::{Node, Severity};

/// These tools read files that look like objects. No API server serves their groups.
const TOOL_GROUPS: [&str; 6] = ["kind.x-k8s.io", "kpt.dev", "kubeadm.k8s.io", "skaffold", "k3d.io", "eksctl.io"];

const HELM_WORDS: [&str; 8] =
    [".Values", ".Release", ".Chart", ".Capabilities", ".Files", "include ", "template ", "toYaml"];

/// One of the three marks of an object may be missing by mistake. With two missing it is something else, such as a
/// chart's values or its `Chart.yaml`.
pub(crate) fn is_manifest(object: Node<'_>) -> bool {
    let marks = [object.get("apiVersion"), object.get("kind"), object.get("metadata")];
    let is_for_a_tool = TOOL_GROUPS.contains(&object.group())
        || object.group().ends_with(".config.k8s.io")
        || object.is("", "Config")
        || object.annotation("config.kubernetes.io/local-config").text() == "true";
    marks.into_iter().filter(|mark| mark.exists()).count() >= 2 && !is_for_a_tool
}

/// Settles what the documents alone do not show, once all of a source's are judged.
pub(crate) fn review(text: &str, judgements: &mut [Judgement]) {
    if is_helm_template(text, judgements) {
        return judgements.iter_mut().for_each(|judgement| judgement.is_manifest = false);
    }
    let is_unreadable = |judgement: &&mut Judgement| {
        let code = judgement.findings.first().map(|finding| finding.code.as_str());
        judgement.kind.is_none() && matches!(code, Some("syntax" | "not-text" | "limit" | "not-an-object"))
    };
    let mut mentions = None;
    for judgement in judgements.iter_mut().filter(is_unreadable) {
        judgement.is_manifest = *mentions.get_or_insert_with(|| mentions_a_manifest(text));
    }
}

/// For a document that cannot be read, all there is to go by is the text around it.
fn mentions_a_manifest(text: &str) -> bool {
    let has_key = |key: &str| {
        text.match_indices(key)
            .any(|(at, _)| text.get(at + key.len()..).is_some_and(|rest| rest.starts_with([':', '"'])))
    };
    // UTF-16 without a byte-order mark.
    has_key("kind") && (has_key("apiVersion") || has_key("metadata")) || text.contains("k\0i\0n\0d\0:")
}

/// A template is refused at its actions. A real manifest may hold Helm's words inside a string, and be refused for
/// something else; or have an unquoted `{{ $labels.job }}`, which is not Helm's.
fn is_helm_template(text: &str, judgements: &[Judgement]) -> bool {
    let mut errors = judgements
        .iter()
        .flat_map(|judgement| &judgement.findings)
        .filter(|it| it.severity == Severity::Error)
        .peekable();
    let mut actions = text.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0));
    if errors.peek().is_none() || !actions.any(|action| HELM_WORDS.iter().any(|word| action.contains(word))) {
        return false;
    }
    let has_action = Vec::from_iter(text.lines().map(|line| line.contains("{{")));
    errors.any(|error| {
        // The parser may notice only on the line after.
        let lines_back = if error.code == "syntax" { 1..=2 } else { 1..=1 };
        let index = |back| (error.line.unwrap_or(0) as usize).checked_sub(back);
        lines_back.filter_map(index).any(|index| has_action.get(index) == Some(&true))
    })
}

#[cfg(test)]
mod tests {
    use crate::Checker;
    use crate::object::testing::source;

    fn is_manifest(text: &str) -> Vec<bool> {
        Checker::default().check(&source(text)).into_iter().map(|judgement| judgement.is_manifest).collect()
    }

    #[test]
    fn other_tools_files_are_not_manifests() {
        for text in [
            "",
            "replicas: 3\nkind: Deployment",
            "apiVersion: v2\nname: chart",
            "- hosts: all",
            "a: [",
            "{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}",
            "{{- if .Values.on }}\napiVersion: v1\nkind: ConfigMap\n{{- end }}",
            "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: '{{ .Release.Name }}'",
        ] {
            assert_eq!(is_manifest(text), [false], "{text}");
        }
        assert_eq!(is_manifest("kind: Secret\nmetadata: {}\n---\nkind: {{ .Values.kind }}"), [false, false]);
    }

    #[test]
    fn a_manifest_with_a_fault_is_still_one() {
        for text in [
            "kind: ConfigMap\nmetadata: {name: a}",
            "apiVersion: v1\nkind: ConfigMap\nmetadata: [",
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  summary: {{ $labels.job }} is down",
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: A}\ndata:\n  template: '{{ .Values.image }}'",
        ] {
            assert_eq!(is_manifest(text), [true], "{text}");
        }
    }
}
