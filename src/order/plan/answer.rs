//! Writes a plan out in the types of the contract.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Display, Write};

use super::graph::{End, Graph, Link};
use super::inventory::Object;
use super::notes::Locators;
use super::timeline::Timeline;
use super::{Edge, Group, Manifest, Plan, PlannedObject, Skipped};
use crate::object::Finding;

pub(super) fn write(graph: &Graph<'_>, timeline: Timeline<'_>, findings: Vec<Finding>, with_text: bool) -> Plan {
    let objects = Vec::from_iter(graph.inventory.objects().iter().filter(|object| !object.input.is_context));
    // Rules make groups that no edge comes to use.
    let used = graph.links.iter().flat_map(|link| [link.before, link.after]).filter(|&end| graph.set(end).is_some());
    let group_ids: BTreeMap<End, usize> = BTreeSet::from_iter(used).into_iter().zip(objects.len()..).collect();
    let id = |end: End| *group_ids.get(&end).unwrap_or(&end.0) as u32;

    let group = |&end: &End| {
        let set = graph.set(end)?;
        Some(Group { id: id(end), label: set.label.clone(), members: narrow(&set.members) })
    };
    let names = Vec::from_iter(objects.iter().map(ToString::to_string));
    let name = |end: End| -> &dyn Display {
        graph.set(end).map(|set| &set.label).or(names.get(end.0)).map_or(&"", |name| name)
    };
    let edge = |link: &Link<'_>| Edge {
        before: id(link.before),
        after: id(link.after),
        cause: link.cause().word().to_owned(),
        reason: link.reason(name(link.before), name(link.after)),
        strength: link.cause().strength().word().to_owned(),
        respected: timeline.respects(link),
    };
    let skipped = |object: &&Object<'_>| {
        let skip = object.skip.as_ref()?;
        Some(Skipped { object: planned(object), cause: skip.cause.to_owned(), reason: skip.reason.clone() })
    };
    Plan {
        waves: timeline.waves.iter().map(|wave| wave.objects.iter().copied().map(planned).collect()).collect(),
        skipped: objects.iter().filter_map(skipped).collect(),
        groups: group_ids.keys().filter_map(group).collect(),
        edges: graph.links.iter().map(edge).collect(),
        cycles: timeline.cycles.iter().map(|links| narrow(links)).collect(),
        manifests: manifests(objects, with_text),
        findings,
    }
}

fn narrow(ids: &[usize]) -> Vec<u32> {
    ids.iter().map(|&id| id as u32).collect()
}

fn planned(object: &Object<'_>) -> PlannedObject {
    let has_namespace = !object.namespace_is_assumed && !object.key.namespace.is_empty();
    PlannedObject {
        id: object.id as u32,
        api_version: object.node.api_version().to_owned(),
        kind: object.key.kind.to_owned(),
        namespace: has_namespace.then(|| object.key.namespace.to_owned()),
        name: object.key.name.to_owned(),
    }
}

fn manifests(mut objects: Vec<&Object<'_>>, with_text: bool) -> Vec<Manifest> {
    let mut manifests = vec![Manifest { file: String::new(), line: 0, text: None }; objects.len()];
    let mut locators = Locators::default();
    objects.sort_by_key(|object| object.position);
    for object in objects {
        let source = object.input.located.source;
        if let Some(manifest) = manifests.get_mut(object.id) {
            let line = locators.of(source).position(object.node.place().start).line;
            *manifest = Manifest { file: source.name.clone(), line, text: with_text.then(|| text(object)) };
        }
    }
    manifests
}

/// Ends with a newline.
fn text(object: &Object<'_>) -> String {
    let mut text = object.input.written.map_or_else(|| json_for_yaml(&object.node.to_json_text()), str::to_owned);
    text.extend((!text.ends_with('\n')).then_some('\n'));
    text
}

/// Escapes the characters that JSON may hold raw, and that YAML refuses or takes for line breaks.
fn json_for_yaml(json: &str) -> String {
    let mut safe = String::with_capacity(json.len() + 1);
    for letter in json.chars() {
        if letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') {
            let _ = write!(safe, "\\u{:04x}", u32::from(letter));
        } else {
            safe.push(letter);
        }
    }
    safe
}
