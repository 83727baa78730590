//! Networking, storage, nodes and the API's own extensions.

use super::{awaiting, by_phase, inert};
use crate::status::health::Health::{Degraded, Healthy, Progressing, Suspended, Unknown};
use crate::status::health::Subject;
use crate::status::health::reading::{Reading, shown};

pub(super) fn service(subject: Subject<'_>) -> Reading {
    if subject.spec().get("type").text() == "LoadBalancer" { load_balancer(subject) } else { inert(subject) }
}

pub(super) fn load_balancer(subject: Subject<'_>) -> Reading {
    let Some(ingress) = subject.status.at("loadBalancer.ingress").items().next() else {
        return Reading::new(Progressing, "NoAddress", "the load balancer has no address yet");
    };
    let address = ingress.get("hostname").str().or(ingress.get("ip").str());
    let place = address.map(|address| format!(" at {}", shown(address))).unwrap_or_default();
    Reading::new(Healthy, "AddressAssigned", format!("the load balancer is up{place}"))
}

pub(super) fn claim(subject: Subject<'_>) -> Reading {
    by_phase(subject, &[("Bound", Healthy), ("Pending", Progressing), ("Lost", Degraded)])
}

pub(super) fn volume(subject: Subject<'_>) -> Reading {
    let phases = [
        ("Available", Healthy),
        ("Bound", Healthy),
        ("Pending", Progressing),
        ("Released", Suspended),
        ("Failed", Degraded),
    ];
    if subject.status.is_empty() { Reading::no_status() } else { by_phase(subject, &phases) }
}

pub(super) fn attachment(subject: Subject<'_>) -> Reading {
    match ["attachError", "detachError"].map(|key| subject.status.get(key)).into_iter().find(|error| error.is_set()) {
        Some(error) => Reading::new(Degraded, "AttachmentFailed", format!("the status has {}", error.key()))
            .saying(error.get("message").text()),
        None if subject.status.get("attached").bool() == Some(true) => {
            Reading::new(Healthy, "Attached", "it is attached")
        }
        None => Reading::new(Progressing, "NotAttached", "it is not attached yet"),
    }
}

pub(super) fn namespace(subject: Subject<'_>) -> Reading {
    if subject.phase().is_empty() {
        return inert(subject);
    }
    by_phase(subject, &[("Active", Healthy), ("Terminating", Progressing)])
}

pub(super) fn node(subject: Subject<'_>) -> Reading {
    let Some(ready) = subject.condition("Ready") else { return awaiting("Ready") };
    if !ready.is_true() {
        return ready.means(if ready.is_false() { Degraded } else { Unknown });
    }
    let troubles = ["MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable"];
    match troubles.into_iter().find_map(|name| subject.holding(name)) {
        Some(trouble) => trouble.means(Degraded),
        None if subject.spec().get("unschedulable").bool() == Some(true) => {
            Reading::new(Suspended, "Cordoned", "it is ready, and takes no new Pods: spec.unschedulable is true")
        }
        None => ready.means(Healthy),
    }
}

pub(super) fn api_service(subject: Subject<'_>) -> Reading {
    match subject.condition("Available") {
        Some(available) => available.means(if available.is_true() { Healthy } else { Progressing }),
        None => awaiting("Available"),
    }
}

pub(super) fn definition(subject: Subject<'_>) -> Reading {
    let trouble = subject.conditions().find_map(|condition| match condition.name {
        "Terminating" if condition.is_true() => Some(condition.means(Progressing)),
        "NamesAccepted" if condition.is_false() => Some(condition.means(Degraded)),
        "NonStructuralSchema" if condition.is_true() => Some(condition.means(Degraded)),
        "Established" if !condition.is_true() && condition.reason == "Installing" => Some(condition.means(Progressing)),
        _ => None,
    });
    trouble.unwrap_or_else(|| match subject.condition("Established") {
        Some(established) => established.means(if established.is_true() { Healthy } else { Degraded }),
        None if subject.conditions().next().is_none() => awaiting("Established"),
        None => Reading { health: Degraded, ..awaiting("Established") },
    })
}

pub(super) fn signing_request(subject: Subject<'_>) -> Reading {
    match subject.holding("Denied").or(subject.holding("Failed")) {
        Some(refusal) => refusal.means(Degraded),
        None if subject.status.get("certificate").is_set() => {
            Reading::new(Healthy, "Issued", "the certificate is issued")
        }
        None if subject.holding("Approved").is_none() => awaiting("Approved"),
        None => Reading::new(Progressing, "NotIssued", "it is approved, and waits for its signer"),
    }
}
