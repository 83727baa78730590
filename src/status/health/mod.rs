//! The health of any object: Argo CD's word, kstatus's word, and a sentence that says why.

mod assess;
mod builtin;
mod condition;
mod generic;
mod kstatus;
mod malformed;
mod reading;
mod rule;
mod staleness;
mod subject;
#[cfg(test)]
mod tests;
mod vocabulary;

use kubeverdict_macros::contract;
use serde::Deserialize;

pub(crate) use assess::{Assessment, HealthRules};
pub(crate) use subject::Subject;

use crate::object::{Fault, InputError, Locator, Node, Source, Timestamp, documents, manifests};

/// Whether an object is working, in Argo CD's words, from best to worst.
#[contract]
pub enum Health {
    /// It is working, or has finished well.
    Healthy,
    /// It is paused, or waits for someone to resume it.
    Suspended,
    /// It is not working yet, and may get there unaided.
    Progressing,
    /// What it stands for does not exist.
    Missing,
    /// It has failed.
    Degraded,
    /// Its status cannot be read, or says that its controller does not know.
    Unknown,
}

/// Whether an object's controller has finished, in the words of kstatus.
#[contract]
pub enum Kstatus {
    /// The controller has done what the spec asks, or nothing says otherwise.
    Current,
    /// The controller is still at work.
    InProgress,
    /// The controller cannot go on.
    Failed,
    /// The object is being deleted.
    Terminating,
    /// The object does not exist.
    NotFound,
    /// The status cannot be read.
    Unknown,
}

/// Objects to judge.
#[contract]
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HealthRequest {
    /// The objects, with their status. They may be partial.
    pub objects: Source,
    /// Rule files, which outrank everything built in.
    #[serde(default)]
    pub rules: Vec<Source>,
    /// The time, in RFC 3339.
    pub now: String,
}

/// How to judge health. There are no options yet.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HealthOptions {}

/// The health of one object, or of a document that cannot be read.
#[contract]
pub struct ObjectHealth {
    /// The group and version, if the object gives them.
    pub api_version: Option<String>,
    /// The kind, if the object gives one.
    pub kind: Option<String>,
    /// The namespace, if the object names one.
    pub namespace: Option<String>,
    /// The name, if the object has one.
    pub name: Option<String>,
    /// The name of the source.
    pub file: String,
    /// Whether it is working.
    pub health: Health,
    /// Whether its controller has finished.
    pub kstatus: Kstatus,
    /// Why it has that health, as one CamelCase word to group by. More will be added.
    pub cause: String,
    /// Why it has that health, as a sentence with the numbers and the controller's own message.
    pub reason: String,
}

/// Judges each object or unreadable document, in order.
///
/// # Errors
///
/// If the time or a rule file is invalid, or the source holds no document. An empty `List` gives no results.
pub fn judge_health(request: &HealthRequest, _options: &HealthOptions) -> Result<Vec<ObjectHealth>, InputError> {
    let now = Timestamp::argument("now", &request.now)?;
    let rules = HealthRules::read(&request.rules)?;
    let source = &request.objects;
    let locator = Locator::new(source);
    let results: Vec<_> = manifests(&source.text)
        .map(|manifest| match manifest {
            Ok(document) => judge(document.tree.root(), source, &rules, now),
            Err(fault) => unreadable(fault, &locator),
        })
        .collect();
    if results.is_empty() && documents(&source.text).next().is_none() {
        return Err(Fault::empty().into_error(source));
    }
    Ok(results)
}

fn judge(object: Node<'_>, source: &Source, rules: &HealthRules, now: Timestamp) -> ObjectHealth {
    let generation = object.metadata().get("generation");
    let assessment = if generation.is_set() && generation.int().is_none() {
        Assessment::unknown("MalformedMetadata", "metadata.generation must be a whole number".to_owned())
    } else {
        rules.assess(Subject::of(object), now)
    };
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    ObjectHealth {
        api_version: given(object.api_version()),
        kind: given(object.kind()),
        namespace: given(object.namespace()),
        name: given(object.name()),
        ..ObjectHealth::unnamed(source, assessment)
    }
}

fn unreadable(fault: Fault, locator: &Locator<'_>) -> ObjectHealth {
    let finding = fault.into_finding(locator);
    let line = finding.line.map(|line| format!("line {line}: ")).unwrap_or_default();
    let help = finding.help.map(|help| format!("; {help}")).unwrap_or_default();
    let reason = format!("{line}{}{help}", finding.message);
    ObjectHealth::unnamed(locator.source(), Assessment::unknown("Unreadable", reason))
}

impl ObjectHealth {
    fn unnamed(source: &Source, Assessment { health, kstatus, cause, reason }: Assessment) -> Self {
        let file = source.name.clone();
        Self { api_version: None, kind: None, namespace: None, name: None, file, health, kstatus, cause, reason }
    }
}
