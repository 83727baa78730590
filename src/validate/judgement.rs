//! The answer about one object.

use kubeverdict_macros::contract;

use crate::object::{Effect, Finding, Node};

/// What the cluster will make of an object. The first that applies of rejected, broken, unknown and accepted wins.
#[contract]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The cluster takes it. There may be warnings.
    Accepted,
    /// kubectl, the API server or the system's own webhook refuses it.
    Rejected,
    /// The cluster takes it, and it provably cannot work.
    Broken,
    /// No verdict is possible. A finding says what to supply.
    Unknown,
}

/// The verdict on one object, or on one document that cannot be read.
#[contract]
pub struct Judgement {
    /// The object's `apiVersion`, if it has one.
    pub api_version: Option<String>,
    /// The object's kind, if it has one.
    pub kind: Option<String>,
    /// The object's namespace, if it names one.
    pub namespace: Option<String>,
    /// The object's name, if it has one.
    pub name: Option<String>,
    /// The name of the source that holds it.
    pub file: String,
    /// What the cluster will make of it.
    pub verdict: Verdict,
    /// False for what was never meant for a cluster: a chart's values, a Kustomization, an unrendered Helm template.
    pub is_manifest: bool,
    /// Why: errors first, then warnings.
    pub findings: Vec<Finding>,
}

impl Judgement {
    pub(crate) fn of(object: Node<'_>, file: &str, effect: Effect, findings: Vec<Finding>) -> Self {
        let present = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        Self {
            api_version: present(object.api_version()),
            kind: present(object.kind()),
            namespace: present(object.namespace()),
            name: present(object.name()),
            file: file.to_owned(),
            verdict: match effect {
                Effect::None => Verdict::Accepted,
                Effect::Unknown => Verdict::Unknown,
                Effect::Broken => Verdict::Broken,
                Effect::Rejected => Verdict::Rejected,
            },
            is_manifest: super::intent::is_manifest(object),
            findings,
        }
    }

    pub(crate) fn unreadable(file: &str, finding: Finding) -> Self {
        Self::of(Node::absent(), file, Effect::Rejected, vec![finding])
    }
}
