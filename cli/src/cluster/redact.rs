//! Takes out of an object what may be secret or is only bulk, before it goes into a snapshot.

use serde_json::{Value, json};

use super::ApiResource;

/// Tools keep a whole copy of the object in these.
const COPIES: [&str; 2] = ["kubectl.kubernetes.io/last-applied-configuration", "kapp.k14s.io/original"];

/// Also gives it its type, which the items of a list lack.
pub(super) fn for_snapshot(resource: &ApiResource, mut object: Value) -> Value {
    if resource.group.is_empty() && resource.kind() == "Secret" {
        // In case a server sent more than the metadata. Any annotation may repeat the data.
        object = json!({"metadata": object["metadata"].take()});
        remove(&mut object, "/metadata", "annotations");
    }
    object["apiVersion"] = json!(resource.api_version());
    object["kind"] = json!(resource.kind());
    COPIES.iter().for_each(|copy| remove(&mut object, "/metadata/annotations", copy));
    remove(&mut object, "/status", "images");
    if resource.kind() == "CustomResourceDefinition" {
        let versions = object.pointer_mut("/spec/versions").and_then(Value::as_array_mut);
        versions.into_iter().flatten().for_each(|version| remove(version, "", "schema"));
    }
    remove_literal_variables(&mut object);
    object
}

/// A container's environment often holds a password. Where a variable comes from stays, since plans follow it.
fn remove_literal_variables(value: &mut Value) {
    match value {
        Value::Object(members) => {
            let variables = members.get_mut("env").and_then(Value::as_array_mut);
            variables.into_iter().flatten().for_each(|variable| remove(variable, "", "value"));
            members.values_mut().for_each(remove_literal_variables);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_literal_variables),
        _ => {}
    }
}

fn remove(object: &mut Value, pointer: &str, key: &str) {
    if let Some(map) = object.pointer_mut(pointer).and_then(Value::as_object_mut) {
        map.remove(key);
    }
}
