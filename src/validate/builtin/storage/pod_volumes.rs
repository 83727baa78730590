//! The sources that only a Pod's volume can have.

use super::super::{pod, resources};
use super::{check_claim_spec, sources};
use crate::object::wording::quoted;
use crate::object::{Cause, Node};
use crate::validate::rules::{Rules, Seen};
use crate::validate::{labels, names};

const FILE_FIELDS: &str = "metadata.name|metadata.namespace|metadata.labels|metadata.annotations|metadata.uid";

pub(crate) fn check_pod_volume(volume: Node<'_>, rules: &mut Rules<'_>) {
    // A server without the ImageVolume gate drops the whole volume unread.
    if !volume.get("image").is_set() {
        sources::check(volume, sources::OF_PODS, check_source, rules);
    }
}

fn check_source(source: Node<'_>, rules: &mut Rules<'_>) {
    check_mode(source.get("defaultMode"), rules);
    match source.key() {
        "emptyDir" => resources::check_not_negative(source.get("sizeLimit"), rules),
        "gitRepo" => rules.optional(source.get("directory"), names::relative_path),
        "secret" | "configMap" | "downwardAPI" => check_files(source, rules),
        "projected" => check_projections(source, rules),
        "csi" => rules.require_all(source.get("nodePublishSecretRef"), "name"),
        "ephemeral" if source.get("volumeClaimTemplate").is_set() => {
            let template = source.get("volumeClaimTemplate");
            for member in template.metadata().members() {
                match member.key() {
                    "labels" => labels::check_labels(member, rules),
                    "annotations" => labels::check_annotations(member, rules),
                    _ if member.is_given() => _ = rules.forbidden(member, "cannot be set in a claim's template"),
                    _ => {}
                }
            }
            check_claim_spec(template.get("spec"), rules);
        }
        _ => {}
    }
}

fn check_mode(mode: Node<'_>, rules: &mut Rules<'_>) {
    if mode.int().is_some_and(|mode| !(0..=0o777).contains(&mode)) {
        rules.invalid(mode, "must be from 0 to 0777").help("write an octal mode with a leading zero, as in 0644");
    }
}

fn file_path(path: &str) -> Result<(), String> {
    names::relative_path(path)?;
    names::require(!path.starts_with(".."), "cannot start with '..'")
}

fn check_files(source: Node<'_>, rules: &mut Rules<'_>) {
    for file in source.get("items").items() {
        let is_downward = source.key() == "downwardAPI";
        rules.as_field(file, if is_downward { source } else { file }, "", |rules| {
            rules.required(file.get("path"), file_path);
            check_mode(file.get("mode"), rules);
            if !is_downward {
                rules.require(file.get("key"));
                return;
            }
            let (field, resource) = (file.get("fieldRef"), file.get("resourceFieldRef"));
            rules.union(file, "fieldRef|resourceFieldRef", Cause::Required);
            if field.is_set() {
                pod::check_field_ref(field, FILE_FIELDS, rules);
            } else if resource.is_set() {
                rules.require(resource.get("containerName"));
                pod::check_resource_ref(resource, rules);
            }
        });
    }
}

fn check_projections(projected: Node<'_>, rules: &mut Rules<'_>) {
    let mut paths = Seen::default();
    for entry in projected.get("sources").items() {
        if entry.len() > 1 {
            rules.forbidden(entry, "can have only one source; start each with its own dash");
        }
        for source in entry.members() {
            check_files(source, rules);
            match source.key() {
                "secret" | "configMap" => rules.require_all(source, "name"),
                "serviceAccountToken" => {
                    let path = source.get("path");
                    rules.range(source.get("expirationSeconds"), 600..=1 << 32);
                    rules.as_field(path, projected, ".path", |rules| rules.required(path, file_path));
                }
                _ => {}
            }
            for path in source.get("items").items().map(|file| file.get("path")) {
                if path.is_given() && !paths.insert(path.text()) {
                    rules
                        .invalid(path, &format!("{} is used by another file", quoted(path.text())))
                        .under(projected, "");
                }
            }
        }
    }
}
