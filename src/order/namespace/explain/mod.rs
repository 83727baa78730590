//! Why a namespace is stuck, or would be.
//!
//! A [`scene`] indexes the snapshot. A [`survey`] asks of each [`leftover`] why it stays, and the [`chain`] puts the
//! answers after their causes: the [`gates`] of admission, and the rest of the [`cluster`].

mod chain;
mod cluster;
mod exemption;
mod finalizers;
mod gates;
mod leftover;
mod matching;
mod operators;
mod own;
mod reported;
mod scene;
mod survey;
mod suspicion;
#[cfg(test)]
mod tests;
mod warnings;

use std::collections::{BTreeMap, BTreeSet};

use self::cluster::Conversions;
use self::gates::{ADMISSION, Gates, Match};
use self::operators::Operators;
use self::scene::{Scene, Stage};
use self::survey::Survey;
use super::NamespaceRequest;
use crate::object::wording::{a_few, counted, quoted};
use crate::object::{InputError, Snapshot, Timestamp};
use crate::order::explanation::{Blocker, ExplainOptions, Explanation};

/// How long a kubelet or a built-in controller may take over what it does at once.
const MOMENT_SECONDS: i64 = 5;
/// How long any controller may take to turn to an object before it is taken to be down.
const PATIENCE_SECONDS: i64 = 60;

/// What keeps a terminating namespace, root cause first; or what would keep one that is not yet being deleted.
///
/// The blockers of a terminating namespace are the cluster-scoped objects that make its deletion fail, each object in it
/// that has a `deletionTimestamp` or cannot be deleted, and the Namespace itself if nothing else is to blame. What merely
/// waits behind Pods is no blocker, and what it will run into is a finding.
///
/// # Errors
/// If the snapshot cannot be read or lacks the Namespace, or `now` is not a time.
pub fn explain_namespace(request: &NamespaceRequest, _options: &ExplainOptions) -> Result<Explanation, InputError> {
    let now = Timestamp::argument("now", &request.now)?;
    let snapshot = Snapshot::read(&request.snapshot)?;
    let diagnosis = Diagnosis::new(Scene::new(&request.namespace, &snapshot, now)?, &snapshot);
    let scene = &diagnosis.scene;

    let survey = Survey::new(&diagnosis);
    let (remarks, unchecked) = (warnings::remarks(scene, &survey), warnings::unchecked(&diagnosis, &survey));
    let stuck = [survey.blockers.is_stuck(), survey.next.is_stuck()];
    let blockers = survey.blockers.into_blockers(&diagnosis);
    let next_problems = warnings::next_problems(&survey.next.into_blockers(&diagnosis));
    Ok(Explanation {
        state: scene.stage.word().to_owned(),
        stuck: stuck.contains(&true),
        summary: summary(scene.stage, &blockers, stuck),
        blockers,
        findings: [next_problems, remarks, unchecked].concat(),
    })
}

/// All that is worked out once, before any object is looked at.
struct Diagnosis<'a> {
    scene: Scene<'a>,
    gates: Gates<'a>,
    conversions: Conversions<'a>,
    operators: Operators<'a>,
    /// The Pods that use each claim.
    mounts: BTreeMap<String, Vec<&'a str>>,
    /// Whether the error in the conditions names only gates that have since been removed or told to pass over it.
    failure_is_mended: bool,
}

impl<'a> Diagnosis<'a> {
    fn new(scene: Scene<'a>, snapshot: &Snapshot<'_>) -> Self {
        let (gates, conversions) = (Gates::new(&scene), Conversions::new(&scene));
        let (operators, mounts) = (Operators::new(&scene, snapshot), finalizers::mounts(&scene.contents));
        let (reported, info) = (&scene.reported, &scene.contents.info);
        let names_webhook = !reported.failed_webhooks.is_empty() || !reported.denying_webhooks.is_empty();
        let mended = names_webhook && info.has_all(ADMISSION, "ValidatingWebhookConfiguration")
            || !reported.denying_bindings.is_empty() && info.has_all(ADMISSION, "ValidatingAdmissionPolicyBinding");
        let failure_is_mended = mended && !gates.all.iter().any(|gate| gate.is_named);
        Self { scene, gates, conversions, operators, mounts, failure_is_mended }
    }

    /// The error of the controller's last pass, unless what it names is known to be out of the way by now.
    fn unexplained_failure(&self) -> Option<&'a str> {
        self.scene.reported.failure.filter(|_| !self.failure_is_mended)
    }

    /// The gates as a message lists them; none if there are none.
    fn titles(&self, gates: &[Match]) -> Option<String> {
        let places = BTreeSet::from_iter(gates.iter().map(|found| found.gate));
        let titles = Vec::from_iter(places.into_iter().filter_map(|place| Some(self.gates.all.get(place)?.title())));
        (!titles.is_empty()).then(|| a_few(&titles))
    }
}

fn summary(stage: Stage, blockers: &[Blocker], [is_stuck, will_be]: [bool; 2]) -> String {
    let Some(first) = blockers.first() else {
        let is_active = stage == Stage::NotTerminating;
        let summary = if is_active { "Nothing is known to hang its deletion." } else { "Nothing holds the namespace." };
        return summary.to_owned();
    };
    let mut subject = format!("{} {}", first.kind.escape_debug(), quoted(&first.name));
    if blockers.len() > 1 {
        subject = format!("{subject} and {}", counted(blockers.len() - 1, "more object"));
    }
    match stage {
        Stage::NotTerminating => format!("Deleting the namespace would hang on {subject}."),
        _ if is_stuck => format!("The namespace is stuck on {subject}."),
        _ if will_be => format!("The namespace waits for {subject}, and will then be stuck: see the findings."),
        _ => format!("The namespace is not stuck: it waits for {subject}."),
    }
}
