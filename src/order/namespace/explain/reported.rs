//! What the controller last wrote in the Namespace's conditions, taken apart.

use std::collections::{BTreeMap, BTreeSet};

use crate::object::Node;
use crate::object::wording::quoted_up_to;
use crate::order::namespace::conditions::{CONTENT_FAILURE, CONTENT_REMAINING, DISCOVERY_FAILURE};
use crate::order::resources::Resource;

/// The conditions may be a minute old after an error, and five minutes otherwise.
#[derive(Debug)]
pub(super) struct Reported<'a> {
    /// Why discovery failed, if it did.
    pub(super) discovery: Option<&'a str>,
    /// Each `GROUP/VERSION` that discovery names.
    pub(super) undiscovered: BTreeSet<&'a str>,
    /// Why deleting failed, unless all that it says is that Pods are overdue.
    pub(super) failure: Option<&'a str>,
    /// The webhooks that could not be called.
    pub(super) failed_webhooks: BTreeSet<&'a str>,
    /// The webhooks that answered, and said no.
    pub(super) denying_webhooks: BTreeSet<&'a str>,
    pub(super) denying_bindings: BTreeSet<&'a str>,
    /// How many objects of each resource remain, as the message writes the number.
    pub(super) remaining: BTreeMap<Resource<'a>, &'a str>,
}

impl<'a> Reported<'a> {
    pub(super) fn read(namespace: Node<'a>) -> Self {
        let fault = |condition_type| {
            let condition = namespace.condition(condition_type).filter(|found| found.get("status").text() == "True");
            condition.map(|condition| condition.get("message").text())
        };
        let (discovery, failure) = (fault(DISCOVERY_FAILURE), fault(CONTENT_FAILURE));
        let undiscovered = items(discovery, "server APIs: ").filter_map(|item| Some(item.split_once(": ")?.0));
        let mut remaining: BTreeMap<_, _> = items(fault(CONTENT_REMAINING), "remaining: ")
            .filter_map(|item| item.strip_suffix(" resource instances")?.split_once(" has "))
            .map(|(resource, count)| (Resource::parse(resource), count))
            .collect();
        let only_overdue_pods = failure.is_some_and(|message| {
            message.contains(" 1 remaining: unexpected items") && message.ends_with(" /v1, Resource=pods")
        });
        if only_overdue_pods {
            remaining.entry(Resource::parse("pods")).or_insert("some");
        }
        let named = |before, after| between(failure.unwrap_or_default(), before, after).collect();
        Self {
            discovery,
            undiscovered: undiscovered.filter(|api| api.contains('/') && !api.contains(' ')).collect(),
            failure: failure.filter(|_| !only_overdue_pods),
            failed_webhooks: named("failed calling webhook \"", "\""),
            denying_webhooks: named("admission webhook \"", "\""),
            denying_bindings: named("with binding '", "'"),
            remaining,
        }
    }

    /// Whether the last pass went on to the other resources, which Pods normally prevent.
    pub(super) fn went_past_pods(&self) -> bool {
        self.failure.is_some() || self.remaining.keys().any(|resource| !resource.is_pods())
    }
}

/// The group and kind of each failed conversion that an error of the API server mentions.
pub(super) fn unconverted(error: &str) -> impl Iterator<Item = (&str, &str)> {
    between(error, "conversion webhook for ", " failed")
        .filter_map(|subject| Some((subject.split_once('/')?.0, subject.split_once("Kind=")?.1)))
}

/// A condition's message as evidence.
pub(super) fn controller_says(message: &str) -> String {
    format!("The namespace controller reports {}.", quoted_up_to(600, message))
}

fn items<'a>(message: Option<&'a str>, heading: &str) -> impl Iterator<Item = &'a str> {
    message.and_then(|message| message.split_once(heading)).into_iter().flat_map(|(_, list)| list.split(", "))
}

fn between<'a>(text: &'a str, before: &'a str, after: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(before).skip(1).filter_map(move |rest| Some(rest.split_once(after)?.0))
}
