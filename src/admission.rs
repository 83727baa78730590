//! The decision of an admission webhook or policy.

use serde::{Deserialize, Serialize};

use crate::object::wording::quoted;
use crate::object::{Finding, InputError, Node, Severity, Snapshot, Source};
use crate::validate::builtin;
use crate::validate::{Judgement, names};
use crate::{CheckOptions, Checker, CheckerSetup};

/// How [`admit`] decides.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct AdmissionSettings {
    /// Namespaces in which everything is let through.
    pub exempt_namespaces: Vec<String>,
}

impl AdmissionSettings {
    /// Checks what the types alone cannot.
    ///
    /// # Errors
    /// `invalid-options`, with the reason.
    pub fn validate(&self) -> Result<(), InputError> {
        self.exempt_namespaces.iter().try_for_each(|name| {
            names::dns_label(name).map_err(|fault| {
                InputError::new("invalid-options", format!("exemptNamespaces: {} {fault}", quoted(name)))
            })
        })
    }
}

/// The answer to an admission request.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Admission {
    /// Why the request is refused; none if it is allowed.
    pub refusal: Option<String>,
    /// What kubectl shows either way.
    pub warnings: Vec<String>,
}

/// Refuses an object that is rejected or broken. `request` is the `request` member of an AdmissionReview.
///
/// An update is never refused for a fault that the stored object has too, so such an object can still be labelled,
/// finalized and deleted.
///
/// # Errors
/// If `request` cannot be read.
pub fn admit(request: &Source, settings: &AdmissionSettings) -> Result<Admission, InputError> {
    let snapshot = Snapshot::read(std::slice::from_ref(request))?;
    let request = snapshot.only("the admission request")?.object;
    let (object, old, namespace) = (request.get("object"), request.get("oldObject"), request.get("namespace").text());
    if !matches!(request.get("operation").text(), "CREATE" | "UPDATE")
        || !request.get("subResource").text().is_empty()
        || !object.is_map()
        || object.is_being_deleted()
        // The server has just judged a built-in kind itself, by the rules of its own release.
        || builtin::is_reserved(object)
        || settings.exempt_namespaces.iter().any(|exempt| exempt == namespace)
    {
        return Ok(Admission::default());
    }

    let as_source = |object: Node<'_>| Source::new("object", object.to_json_text());
    let options = CheckOptions {
        namespace: Some(namespace.to_owned()).filter(|name| !name.is_empty()),
        ..CheckOptions::default()
    };
    let setup = CheckerSetup { old: Vec::from_iter(old.is_map().then(|| as_source(old))), ..CheckerSetup::default() };
    let checker = Checker::new(&setup, &options)?;
    let findings =
        |source: &Source| checker.check(source).into_iter().flat_map(|judgement: Judgement| judgement.findings);
    let known: Vec<_> = setup.old.iter().flat_map(findings).map(|finding| sentence(&finding)).collect();

    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    // What is unchecked or unknown here is the API server's to judge, and its author can do nothing about it.
    for finding in
        findings(&as_source(object)).filter(|finding| !matches!(finding.code.as_str(), "unchecked" | "unknown-kind"))
    {
        let sentence = sentence(&finding);
        if !known.contains(&sentence) {
            if finding.severity == Severity::Error { &mut errors } else { &mut warnings }.push(sentence);
        }
    }
    Ok(Admission { refusal: (!errors.is_empty()).then(|| errors.join("; ")), warnings })
}

fn sentence(finding: &Finding) -> String {
    let field = finding.field.as_ref().map(|field| format!("{field}: ")).unwrap_or_default();
    let help = finding.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
    format!("{field}{}{help}", finding.message)
}
