//! APIServices, conversion webhooks and Nodes as blockers.

use std::collections::{BTreeMap, BTreeSet};

use super::matching::served_versions;
use super::reported::{controller_says, unconverted};
use super::scene::Scene;
use super::suspicion::{Certainty, Horizon, Suspicion};
use crate::object::wording::{quoted, quoted_up_to};
use crate::object::{Node, ObjectId};
use crate::order::explanation::{Blocker, Remedy};
use crate::order::kubectl::Target;

const REGISTRATION: &str = "apiregistration.k8s.io";

/// The APIServices that fail discovery now, or that will once the namespace's Pods are gone.
pub(super) fn api_services(scene: &Scene<'_>, horizon: Horizon) -> Vec<Blocker> {
    let info = &scene.contents.info;
    // The conditions may be older than the snapshot, whose own discovery then knows better.
    let named =
        scene.reported.undiscovered.iter().filter(|&api| !info.is_present || info.undiscovered.contains_key(api));
    let named: BTreeSet<_> =
        named.filter_map(|api| api.split_once('/')).map(|(group, version)| format!("{version}.{group}")).collect();
    let mut services = BTreeMap::from_iter(named.iter().map(|name| (name.as_str(), Node::absent())));
    services.extend(scene.all(REGISTRATION, "APIService", "").into_iter().map(|service| (service.name(), service)));
    let resource = scene.resource(REGISTRATION, "APIService");
    let blocker = |(name, service): (&str, Node<'_>)| {
        let unavailable = service.condition("Available").filter(|available| available.get("status").text() == "False");
        let is_down = unavailable.is_some() || named.contains(name);
        let (cause, fault, advice) = match horizon {
            Horizon::Now if is_down => (
                "api-service-down",
                "Its API cannot be discovered, which holds every namespace that is being deleted, even an empty one.",
                "Restore its server. Delete the APIService only if that server is gone for good.",
            ),
            Horizon::Ahead if !is_down && service.at("spec.service.namespace").text() == scene.namespace.name() => (
                "api-service-runs-here",
                "Its server runs in this namespace. Once that stops, discovery fails and no namespace can be deleted.",
                "Delete the APIService along with its server, or move the server to another namespace.",
            ),
            _ => return None,
        };
        let mut evidence = vec![fault.to_owned()];
        evidence.extend(unavailable.map(|condition| condition_says("Available", condition)));
        evidence.extend(scene.reported.discovery.filter(|_| named.contains(name)).map(controller_says));
        let command = Target { resource: &resource, namespace: "", name }.command("delete", &[]);
        let risk = "The API goes for the whole cluster, and the objects that its server holds are never cleaned up.";
        let (api_version, kind) = (format!("{REGISTRATION}/v1"), "APIService".to_owned());
        let id = ObjectId { api_version, kind, namespace: None, name: name.to_owned() };
        Some(Blocker::new(id, cause, evidence, Remedy::new(advice, command, risk)))
    };
    services.into_iter().filter_map(blocker).collect()
}

/// The kinds whose objects cannot be listed, and so cannot be deleted, without a webhook that may be down.
pub(super) struct Conversions<'a>(BTreeMap<(&'a str, &'a str), Conversion<'a>>);

struct Conversion<'a> {
    certainty: Certainty,
    /// Whether the controller has run into it.
    is_named: bool,
    definition: Option<Node<'a>>,
    evidence: Vec<String>,
}

impl<'a> Conversions<'a> {
    pub(super) fn new(scene: &Scene<'a>) -> Self {
        let mut kinds = BTreeMap::new();
        let examples = scene.contents.by_resource.values().filter_map(|objects| objects.values().next());
        for kind in examples.map(|example| (example.group(), example.kind())) {
            if scene.definition(kind.0, kind.1).is_some_and(needs_webhook) {
                kinds.insert(kind, Conversion::new(scene, kind));
            }
        }
        let mut add = |error: &'a str, is_named: bool, evidence: String| {
            for kind in BTreeSet::from_iter(unconverted(error)) {
                let conversion = kinds.entry(kind).or_insert_with(|| Conversion::new(scene, kind));
                conversion.certainty = Certainty::Certain;
                conversion.is_named |= is_named;
                conversion.evidence.push(evidence.clone());
            }
        };
        for error in scene.contents.info.unread.values() {
            add(error, false, format!("Listing its objects gave {}.", quoted_up_to(600, error)));
        }
        if let Some(failure) = scene.reported.failure {
            add(failure, true, controller_says(failure));
        }
        // One whose CRD no longer has a webhook was mended after the controller's last pass.
        kinds.retain(|_, conversion| conversion.definition.is_none_or(has_webhook));
        Self(kinds)
    }

    pub(super) fn failing(&self, horizon: Horizon) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0.keys().copied().filter(move |&kind| self.fails(kind, horizon))
    }

    pub(super) fn fails(&self, kind: (&'a str, &'a str), horizon: Horizon) -> bool {
        self.0.get(&kind).is_some_and(|conversion| match horizon {
            Horizon::Now => conversion.is_named,
            Horizon::Ahead => conversion.certainty.convicts(horizon),
        })
    }

    /// Each kind whose webhook the snapshot can neither blame nor clear, with the reason.
    pub(super) fn unverified(&self) -> impl Iterator<Item = (&'a str, &str)> {
        let unverified = self.0.iter().filter(|(_, conversion)| !conversion.certainty.convicts(Horizon::Ahead));
        unverified.filter_map(|(&(_, kind), conversion)| Some((kind, conversion.evidence.first()?.as_str())))
    }

    pub(super) fn blocker(&self, scene: &Scene<'a>, (group, kind): (&'a str, &'a str)) -> Option<Blocker> {
        let conversion = self.0.get(&(group, kind))?;
        let name = scene.resource(group, kind).to_string();
        let fault = format!("No {} can be listed or deleted without its conversion webhook.", quoted(kind));
        let evidence = [fault].into_iter().chain(conversion.evidence.iter().cloned()).collect();
        let (cause, advice) = match conversion.certainty {
            Certainty::Doomed => {
                ("conversion-runs-here", "Delete the objects of this kind while the webhook still runs.")
            }
            _ => ("conversion-down", "Restore the webhook's server. The command shows where it is expected."),
        };
        let resource = scene.resource("apiextensions.k8s.io", "CustomResourceDefinition");
        let target = Target { resource: &resource, namespace: "", name: &name };
        let command = target.command("get", &["--output=jsonpath={.spec.conversion.webhook.clientConfig}"]);
        let risk = "None. Do not turn conversion off instead: every namespace's objects of this kind would be misread.";
        let remedy = Remedy::new(advice, command, risk);
        let (api_version, kind) = ("apiextensions.k8s.io/v1".to_owned(), "CustomResourceDefinition".to_owned());
        Some(Blocker::new(ObjectId { api_version, kind, namespace: None, name }, cause, evidence, remedy))
    }
}

impl<'a> Conversion<'a> {
    fn new(scene: &Scene<'a>, (group, kind): (&'a str, &'a str)) -> Self {
        let definition = scene.definition(group, kind);
        let backend =
            definition.map(|crd| Suspicion::of_backend(scene, crd.at("spec.conversion.webhook.clientConfig")));
        let certainty = backend.as_ref().map_or(Certainty::Possible, |backend| backend.certainty);
        Self { certainty, is_named: false, definition, evidence: Vec::from_iter(backend.map(|found| found.evidence)) }
    }
}

fn has_webhook(crd: Node<'_>) -> bool {
    crd.at("spec.conversion.strategy").text() == "Webhook"
}

/// The controller asks for the preferred version, which needs no webhook if every object is stored in it.
fn needs_webhook(crd: Node<'_>) -> bool {
    let preferred = served_versions(crd).max_by_key(|version| precedence(version));
    let storage = crd.at("spec.versions").items().filter(|version| version.get("storage").bool() == Some(true));
    let mut stored = storage.map(|version| version.get("name")).chain(crd.at("status.storedVersions").items());
    has_webhook(crd) && stored.any(|version| version.str() != preferred)
}

/// Stable before beta before alpha, and then by number. Any other name comes last.
fn precedence(version: &str) -> Option<(u8, u32, u32)> {
    let number = version.strip_prefix('v')?;
    let (stability, (major, minor)) = match (number.split_once("alpha"), number.split_once("beta")) {
        (Some(parts), _) => (0, parts),
        (_, Some(parts)) => (1, parts),
        _ => (2, (number, "0")),
    };
    Some((stability, major.parse().ok()?, minor.parse().ok()?))
}

/// A Node that has never reported is not ready either.
pub(super) fn is_ready(node: Node<'_>) -> bool {
    node.condition("Ready").is_some_and(|ready| ready.get("status").text() == "True")
}

pub(super) fn node_blocker<'a>(scene: &Scene<'a>, name: &'a str) -> Option<Blocker> {
    let node = scene.find("", "Node", ("", name))?;
    let mut evidence = vec!["It is not ready, so no kubelet confirms that its Pods have stopped.".to_owned()];
    evidence.extend(node.condition("Ready").map(|ready| condition_says("Ready", ready)));
    let advice = "Bring the machine or its kubelet back, and it finishes its Pods. The command shows its state.";
    let command = Target::new(&scene.resource("", "Node"), node).command("describe", &[]);
    Some(Blocker::new(node.object_id(), "node-not-ready", evidence, Remedy::new(advice, command, "None.")))
}

fn condition_says(condition_type: &str, condition: Node<'_>) -> String {
    let [status, message] = ["status", "message"].map(|key| quoted_up_to(300, condition.get(key).text()));
    format!("Its {condition_type} condition is {status}: {message}.")
}
