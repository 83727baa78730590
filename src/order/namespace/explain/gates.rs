//! The webhooks and policy bindings that can refuse a request in the namespace.

use std::collections::{BTreeMap, BTreeSet};

use super::matching::{Criteria, Filter, Operation, Request};
use super::scene::Scene;
use super::suspicion::Certainty::{self, Certain, Doomed, Likely, Possible};
use super::suspicion::Suspicion;
use crate::object::wording::quoted;
use crate::object::{Node, Selector};
use crate::order::resources::Resource;

pub(super) const ADMISSION: &str = "admissionregistration.k8s.io";

/// One webhook of a configuration, or one binding of a policy.
#[derive(Debug)]
pub(super) struct Gate<'a> {
    /// The configuration or the binding.
    pub(super) owner: Node<'a>,
    /// A webhook, with its place in the configuration.
    pub(super) webhook: Option<(usize, Node<'a>)>,
    pub(super) cause: &'static str,
    pub(super) suspicion: Suspicion,
    /// Whether the Namespace's conditions name it.
    pub(super) is_named: bool,
    /// All must match.
    criteria: Vec<Criteria<'a>>,
}

impl Gate<'_> {
    /// As a message names it.
    pub(super) fn title(&self) -> String {
        match self.webhook {
            Some((_, webhook)) => format!("webhook {}", quoted(webhook.get("name").text())),
            None => format!("policy binding {}", quoted(self.owner.name())),
        }
    }

    fn certainty(&self, request: Request<'_>) -> Certainty {
        match (self.suspicion.certainty, request.operation) {
            (_, Operation::Delete) if self.is_named => Certain,
            // Pods are gone before anything deletes a parameter.
            (Doomed, _) if self.webhook.is_none() && request.resource.is_pods() => Possible,
            (Likely, Operation::Delete) if self.webhook.is_none() => Possible,
            (certainty, _) => certainty,
        }
    }
}

pub(super) struct Gates<'a> {
    /// Those of one owner are next to each other.
    pub(super) all: Vec<Gate<'a>>,
    /// Places in `all`, by each plural that their rules name, or `*`.
    by_plural: BTreeMap<&'a str, BTreeSet<usize>>,
}

impl<'a> Gates<'a> {
    pub(super) fn new(scene: &Scene<'a>) -> Self {
        let mut all = Vec::new();
        for kind in ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"] {
            for owner in scene.all(ADMISSION, kind, "") {
                all.extend(owner.get("webhooks").items().enumerate().filter_map(|entry| webhook(scene, owner, entry)));
            }
        }
        for kind in ["MutatingAdmissionPolicyBinding", "ValidatingAdmissionPolicyBinding"] {
            all.extend(scene.all(ADMISSION, kind, "").into_iter().filter_map(|owner| binding(scene, owner)));
        }
        let mut by_plural = BTreeMap::<_, BTreeSet<_>>::new();
        for (place, gate) in all.iter().enumerate() {
            for plural in gate.criteria.first().into_iter().flat_map(|criteria| criteria.plurals()) {
                by_plural.entry(plural).or_default().insert(place);
            }
        }
        Self { all, by_plural }
    }

    /// The gates before one operation on a resource, of which `example` is an object.
    pub(super) fn before(
        &self,
        operation: Operation,
        resource: &Resource<'a>,
        example: Node<'a>,
        scene: &Scene<'a>,
    ) -> Checkpoint<'a> {
        let definition = scene.definition(example.group(), example.kind());
        let request = Request { operation, resource, version: example.version(), definition };
        let places = [resource.plural.as_str(), "*"].into_iter().filter_map(|plural| self.by_plural.get(plural));
        let narrow = |&place: &usize| {
            let gate = self.all.get(place)?;
            let filters = gate.criteria.iter().map(|criteria| criteria.narrow(request)).collect::<Option<_>>()?;
            Some((Match { gate: place, operation }, gate.certainty(request), filters))
        };
        Checkpoint(BTreeSet::from_iter(places.flatten()).into_iter().filter_map(narrow).collect())
    }
}

/// A gate, by its place, that is asked about an operation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Match {
    pub(super) gate: usize,
    pub(super) operation: Operation,
}

/// The gates whose rules cover one operation on one resource.
pub(super) struct Checkpoint<'a>(Vec<(Match, Certainty, Vec<Filter<'a>>)>);

impl Checkpoint<'_> {
    /// Those that are asked about `object`, and whose certainty of refusing it `counts`.
    pub(super) fn matches(&self, object: Node<'_>, counts: impl Fn(Certainty) -> bool) -> Vec<Match> {
        let candidates = self.0.iter().filter(|&&(_, certainty, _)| counts(certainty));
        let asked = candidates.filter(|(_, _, filters)| filters.iter().all(|filter| filter.matches(object)));
        asked.map(|&(found, ..)| found).collect()
    }
}

fn webhook<'a>(scene: &Scene<'a>, owner: Node<'a>, entry @ (_, webhook): (usize, Node<'a>)) -> Option<Gate<'a>> {
    let criteria = vec![Criteria::read(webhook, Some(webhook.get("rules")), scene.namespace)?];
    let name = webhook.get("name").text();
    let (has_denied, has_failed) =
        (scene.reported.denying_webhooks.contains(name), scene.reported.failed_webhooks.contains(name));
    if !has_denied && !fails_closed(webhook) {
        return None;
    }
    let mut suspicion = Suspicion::of_backend(scene, webhook.get("clientConfig"));
    let cause = match suspicion.certainty {
        _ if has_denied && !has_failed => {
            suspicion = Suspicion::new(Possible, "It answers, and denies the request.");
            "webhook-denies"
        }
        Doomed if !has_failed => "webhook-runs-here",
        Possible if !has_failed => "webhook-denies",
        _ => "webhook-down",
    };
    if has_failed {
        suspicion.certainty = Certain;
    }
    let suspicion = under_conditions(suspicion, webhook)?;
    Some(Gate { owner, webhook: Some(entry), cause, suspicion, is_named: has_denied || has_failed, criteria })
}

fn binding<'a>(scene: &Scene<'a>, owner: Node<'a>) -> Option<Gate<'a>> {
    let is_named = scene.reported.denying_bindings.contains(owner.name());
    let own = owner.at("spec.matchResources");
    let own = Criteria::read(own, Some(own.get("resourceRules")).filter(|rules| !rules.is_empty()), scene.namespace)?;
    let gate = |cause, suspicion, criteria| Gate { owner, webhook: None, cause, suspicion, is_named, criteria };
    let name = owner.at("spec.policyName").text();
    let Some(policy) = scene.find(ADMISSION, owner.kind().strip_suffix("Binding")?, ("", name)) else {
        let suspicion = Suspicion::new(Possible, format!("Its policy {} is not in the snapshot.", quoted(name)));
        return is_named.then(|| gate("policy-denies", suspicion, vec![own]));
    };
    let spec = policy.get("spec");
    let constraints = spec.get("matchConstraints");
    let criteria = vec![Criteria::read(constraints, Some(constraints.get("resourceRules")), scene.namespace)?, own];
    let parameter = parameter(scene, spec, owner.at("spec.paramRef"));
    let is_skipped = parameter.is_some() && owner.at("spec.paramRef.parameterNotFoundAction").text() == "Allow";
    // A missing parameter is a fault of configuration, which is met before any expression or action.
    let denies_without = fails_closed(spec) && !is_skipped;
    let enforced = owner.at("spec.validationActions").items().any(|action| action.text() == "Deny");
    let expressions = under_conditions(expressions(policy), spec).filter(|_| enforced);
    match (parameter, expressions) {
        (Some(gone), _) if gone.certainty == Certain => {
            denies_without.then(|| gate("policy-parameter-gone", gone, criteria))
        }
        (Some(here), expressions)
            if denies_without && !is_named && expressions.as_ref().is_none_or(|one| one.certainty != Certain) =>
        {
            Some(gate("policy-parameter-here", here, criteria))
        }
        (_, Some(suspicion)) => Some(gate("policy-denies", suspicion, criteria)),
        (_, None) => is_named.then(|| gate("policy-denies", self::expressions(policy), criteria)),
    }
}

fn fails_closed(spec: Node<'_>) -> bool {
    spec.get("failurePolicy").text() != "Ignore"
}

/// What the policy's CEL shows without being evaluated.
fn expressions(policy: Node<'_>) -> Suspicion {
    let texts = |key| policy.get("spec").get(key).items().map(|item| item.get("expression").text().trim());
    let (certainty, says) = if texts("validations").any(|text| text == "false") {
        (Certain, "denies every request that it matches")
    } else if texts("validations").chain(texts("variables")).any(|text| text.contains("finalizers")) {
        (Likely, "has expressions about finalizers, which were not evaluated")
    } else {
        (Possible, "has expressions that were not evaluated")
    };
    Suspicion::new(certainty, format!("Its policy {} {says}.", quoted(policy.name())))
}

/// `matchConditions` are CEL too, so a request may be let through unseen. None if every request is.
fn under_conditions(suspicion: Suspicion, spec: Node<'_>) -> Option<Suspicion> {
    let mut conditions = spec.get("matchConditions").items().map(|condition| condition.get("expression").text().trim());
    if conditions.clone().any(|text| text == "false") {
        return None;
    }
    if conditions.all(|text| text == "true") {
        return Some(suspicion);
    }
    let certainty = if matches!(suspicion.certainty, Certain | Likely) { Likely } else { Possible };
    Some(Suspicion::new(certainty, suspicion.evidence + " Its matchConditions were not evaluated."))
}

/// Whether a binding's parameter is, or was, in this namespace.
fn parameter<'a>(scene: &Scene<'a>, policy: Node<'a>, reference: Node<'a>) -> Option<Suspicion> {
    let (group, kind) = (policy.get("paramKind").group(), policy.get("paramKind").kind());
    let here = scene.namespace.name();
    let is_namespaced = || match scene.definition(group, kind) {
        Some(crd) => crd.at("spec.scope").text() != "Cluster",
        None => {
            matches!((group, kind), ("", "ConfigMap" | "Secret"))
                || scene.contents.by_resource.contains_key(&scene.resource(group, kind))
        }
    };
    // Without a namespace of its own, the reference follows the request's.
    let is_here = match reference.get("namespace").text() {
        "" => is_namespaced(),
        namespace => namespace == here,
    };
    if kind.is_empty() || !reference.is_set() || !is_here {
        return None;
    }
    let (exists, which) = match reference.get("name").str() {
        Some(name) => {
            (scene.find(group, kind, (here, name)).is_some(), format!("{} {}", kind.escape_debug(), quoted(name)))
        }
        None => {
            let selector = Selector::read(reference.get("selector")).ok()?;
            let selected = |object: Node<'_>| selector.matches(object.at("metadata.labels"));
            (
                scene.all(group, kind, here).into_iter().any(selected),
                format!("any {} that it selects", kind.escape_debug()),
            )
        }
    };
    Some(if !exists && scene.would_show(group, kind, here) {
        Suspicion::new(Certain, format!("Its parameter, {which}, is missing, so it denies every request."))
    } else {
        let fate = "is deleted with this namespace, and from then on it denies every request";
        Suspicion::new(Doomed, format!("Its parameter, {which}, {fate}."))
    })
}
