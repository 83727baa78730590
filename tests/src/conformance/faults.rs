//! Small changes to a manifest, of the sort that people make. Many are harmless, which tests for false refusals.

use fastrand::Rng;
use serde_json::{Value as Json, json};

const TEXTS: [&str; 22] = [
    "",
    " ",
    "Upper",
    "a_b",
    "a.b",
    "a/b",
    "-a",
    "a b",
    "../a",
    "/a",
    "*",
    "0",
    "-1",
    "1.5",
    "150%",
    "10Mi",
    "1h",
    "10.0.0.1",
    "10.0.0.0/8",
    "::1",
    "true",
    "é",
];
const NUMBERS: [i64; 9] = [-1, 0, 1, 2, 100, 101, 65_535, 65_536, 1 << 31];

/// What the server sets, or what would make the request another one.
const FIXED: [&str; 7] = ["apiVersion", "kind", "status", "namespace", "uid", "resourceVersion", "managedFields"];

pub(super) struct Variations(Rng);

impl Variations {
    pub(super) fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    /// What was changed, and the result.
    pub(super) fn of(&mut self, original: &Json, is_update: bool) -> (String, Json) {
        let mut object = original.clone();
        let mut pointers = Vec::new();
        collect_pointers(original, "", &mut pointers);
        pointers.retain(|pointer| {
            let key = pointer.strip_prefix("/metadata").unwrap_or(pointer).split('/').nth(1).unwrap_or_default();
            !(FIXED.contains(&key) || is_update && matches!(pointer.as_str(), "/metadata" | "/metadata/name"))
        });
        let pointer = self.0.choice(&pointers).unwrap();
        let other = original.pointer(self.0.choice(&pointers).unwrap()).unwrap();
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        let key = key.replace("~1", "/").replace("~0", "~");
        let change = match (self.0.u8(..10), object.pointer_mut(parent).unwrap()) {
            (0 | 1, Json::Object(members)) => members.remove(&key).map(|_| "removed".to_owned()),
            (2, Json::Object(members)) => members.remove(&key).map(|value| {
                members.insert(format!("{key}x"), value);
                "misspelt".to_owned()
            }),
            (0..=2, Json::Array(items)) => {
                items.push(items[key.parse::<usize>().unwrap()].clone());
                Some("repeated".to_owned())
            }
            _ => None,
        };
        let change = change.unwrap_or_else(|| {
            let value = object.pointer_mut(pointer).unwrap();
            *value = self.replacement(value, other);
            format!("set to {:.80}", value.to_string())
        });
        (format!("{pointer} {change}"), object)
    }

    fn replacement(&mut self, value: &Json, other: &Json) -> Json {
        match (self.0.u8(..10), value) {
            (0, _) => Json::Null,
            (1, _) => other.clone(),
            (2, Json::String(text)) => json!(format!("{text}{}", "a".repeat(self.0.choice([1, 60, 260]).unwrap()))),
            (3, Json::String(text)) => json!(if self.0.bool() { text.to_lowercase() } else { text.to_uppercase() }),
            (_, Json::String(_)) => json!(self.0.choice(TEXTS)),
            (2, Json::Number(_) | Json::Bool(_)) => json!(value.to_string()),
            (_, Json::Number(_) | Json::Null) => json!(self.0.choice(NUMBERS)),
            (_, Json::Bool(flag)) => json!(!flag),
            (_, Json::Array(_)) => json!([]),
            (_, Json::Object(_)) => json!({}),
        }
    }
}

fn collect_pointers(value: &Json, at: &str, pointers: &mut Vec<String>) {
    let members = value
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, member)| (key.replace('~', "~0").replace('/', "~1"), member));
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    for (key, child) in members.chain(items) {
        let pointer = format!("{at}/{key}");
        collect_pointers(child, &pointer, pointers);
        pointers.push(pointer);
    }
}
