//! ConfigMaps and Secrets. No message shows a value.

use std::collections::BTreeMap;

use super::{Change, decode};
use crate::object::wording::quoted;
use crate::object::{Cause, Node};
use crate::validate::names;
use crate::validate::rules::{Rules, Seen};

const SIZE_LIMIT: usize = 1 << 20;

pub(super) fn check_config_map(change: Change<'_>, rules: &mut Rules<'_>) {
    let (text, binary) = (change.new.get("data"), change.new.get("binaryData"));
    let binary_keys: Seen<_> = binary.members().map(Node::key).collect();
    for entry in text.members().chain(binary.members()) {
        rules.as_key(entry, |rules| check_key(entry, rules));
    }
    for entry in text.members().filter(|entry| binary_keys.contains(&entry.key())) {
        rules.as_key(entry, |rules| _ = rules.invalid(entry, "is in both data and binaryData"));
    }
    let size = text.members().map(|entry| entry.text().len()).chain(binary.members().map(|entry| value(entry).len()));
    check_size(text, size.sum(), "[]", rules);
    if let Some(old) = sealed(change, rules) {
        rules.immutable_all(change.new, old, "data|binaryData", Cause::Forbidden);
    }
}

pub(super) fn check_secret(change: Change<'_>, rules: &mut Rules<'_>) {
    let secret = change.new;
    let (data, kind, entries) = (secret.get("data"), secret.get("type"), entries(secret));
    for entry in data.members().chain(secret.get("stringData").members()) {
        rules.renamed(entry, || format!("data[{}]", entry.key()), |rules| check_key(entry, rules));
    }
    check_size(data, entries.values().map(Vec::len).sum(), "data", rules);
    let mut need = |key: &str, is_met: bool, what: &str| {
        if !is_met {
            let message = format!("a Secret of type {} needs {what}", kind.text());
            let cause =
                if entries.get(key).is_some_and(|value| !value.is_empty()) { Cause::Invalid } else { Cause::Required };
            rules.reject(kind, cause, "required", message).field(format!("data[{key}]"));
        }
    };
    let has = |key: &str| entries.contains_key(key);
    let is_json = |key: &str| entries.get(key).is_some_and(|value| is_json_object(value));
    match kind.text().strip_prefix("kubernetes.io/").unwrap_or_default() {
        "dockercfg" => need(".dockercfg", is_json(".dockercfg"), "a JSON object under .dockercfg"),
        "dockerconfigjson" => {
            need(".dockerconfigjson", is_json(".dockerconfigjson"), "a JSON object under .dockerconfigjson")
        }
        "basic-auth" => ["username", "password"]
            .into_iter()
            .for_each(|key| need(key, has("username") || has("password"), "a username or a password")),
        "ssh-auth" => {
            need("ssh-privatekey", entries.get("ssh-privatekey").is_some_and(|key| !key.is_empty()), "ssh-privatekey")
        }
        "tls" => ["tls.crt", "tls.key"].into_iter().for_each(|key| need(key, has(key), key)),
        "service-account-token" if !secret.annotation("kubernetes.io/service-account.name").is_given() => {
            rules
                .reject(
                    kind,
                    Cause::Required,
                    "required",
                    "a token needs the annotation kubernetes.io/service-account.name",
                )
                .field("metadata.annotations[kubernetes.io/service-account.name]");
        }
        _ => {}
    }
    change.old.into_iter().for_each(|old| rules.immutable(kind, old.get("type")));
    if sealed(change, rules).is_some_and(|old| self::entries(old) != entries) {
        rules.changed(data, data, Cause::Forbidden);
    }
}

fn is_json_object(bytes: &[u8]) -> bool {
    serde_json::from_slice(bytes).is_ok_and(|value: serde_json::Value| value.is_object() || value.is_null())
}

/// A Secret's data as it is stored: `stringData` wins.
fn entries(secret: Node<'_>) -> BTreeMap<&str, Vec<u8>> {
    let plain = secret.get("stringData").members().map(|entry| (entry.key(), entry.text().as_bytes().to_vec()));
    secret.get("data").members().map(|entry| (entry.key(), value(entry))).chain(plain).collect()
}

fn value(entry: Node<'_>) -> Vec<u8> {
    decode::bytes(entry).unwrap_or_default()
}

fn check_key(entry: Node<'_>, rules: &mut Rules<'_>) {
    if let Err(fault) = names::config_key(entry.key()) {
        let message = format!("the key {} {fault}", quoted(entry.key()));
        rules.reject(entry, Cause::Invalid, "invalid-name", message).place(entry.key_place());
    }
}

fn check_size(data: Node<'_>, bytes: usize, field: &str, rules: &mut Rules<'_>) {
    if bytes > SIZE_LIMIT {
        rules
            .refuse(data, Cause::TooLong, &format!("totals {bytes} bytes, and the limit is {SIZE_LIMIT}"))
            .field(field);
    }
}

/// The stored object, if it is marked immutable; the mark itself must stay.
fn sealed<'a>(change: Change<'a>, rules: &mut Rules<'_>) -> Option<Node<'a>> {
    let old = change.old.filter(|old| old.get("immutable").is_given())?;
    rules.immutable_all(change.new, old, "immutable", Cause::Forbidden);
    Some(old)
}
