//! Kinds that a CustomResourceDefinition defines. As the server does, we prune, default, and only then validate.

mod catalog;
mod correlation;
mod definition;
mod exposure;
mod field_path;
mod prepare;
mod schema;
mod structure;
#[cfg(test)]
mod tests;
mod validations;
mod values;

pub(crate) use catalog::{Catalog, Catalogs};
pub(super) use definition::check as check_definition;

use super::meter::{Halt, Meter};
use super::{Request, metadata};
use crate::object::wording::quoted;
use crate::object::{Node, Report, Tree, Value};
use catalog::Version;
use correlation::Place;

/// What the server keeps of `generateName`, ahead of five random characters.
const GENERATED_PREFIX: usize = 58;

/// Judges an object by the CRD of its kind, if there is one.
pub(crate) fn check(request: Request<'_>, catalogs: &Catalogs<'_>, report: &mut Report) {
    let Some(version) = catalogs.find(request.object, report) else { return };
    let old = request.old.filter(|old| {
        let is_comparable = old.version() == request.object.version() || !version.has_conversion_webhook;
        if !is_comparable {
            let what = format!("this update, because only a webhook can convert from {}", quoted(old.version()));
            report.unchecked(request.object.get("apiVersion"), what).help("supply the old object in this version");
        }
        is_comparable
    });
    metadata::check_custom(request.object, old, version.scope, report);
    if let Err(halt) = check_content(request.object, old, version, report) {
        give_up(request.object.get("kind"), &halt, report);
    }
}

fn check_content(
    object: Node<'_>,
    old: Option<Node<'_>>,
    version: Version<'_>,
    report: &mut Report,
) -> Result<(), Halt> {
    let (schema, meter) = (version.schema, &mut Meter::default());
    let before = report.count();
    let mut new = prepare::decode(object, schema, meter, report)?;
    let has_unknown_fields = report.count() > before;
    let mut old = old.map(|old| prepare::decode(old, schema, meter, &mut Report::default())).transpose()?;
    structure::check_embedded(new.root(), schema, report);
    for tree in old.iter_mut().chain([&mut new]) {
        settle_envelope(tree, object.api_version());
    }
    let old = old.as_ref().map_or(Node::absent(), Tree::root);
    if version.subresources.get("status").is_set() {
        keep_status(&mut new, old.get("status"));
    }
    let place = Place::root(new.root(), old, schema);
    let is_sound = values::check(place, "", meter, report)?;
    structure::check_scale(place.new, version.subresources.get("scale"), report);
    if structure::has_unique_items(old, schema, &mut Report::default()) {
        structure::has_unique_items(place.new, schema, report);
    }
    validations::check(place, String::new(), has_unknown_fields || !is_sound, meter, report)
}

/// Makes the name that the server would, and drops the metadata that it fills in, which an update need not repeat.
fn settle_envelope(tree: &mut Tree, api_version: &str) {
    let object = tree.root();
    let prefix: String = object.at("metadata.generateName").text().chars().take(GENERATED_PREFIX).collect();
    let needs_name = object.name().is_empty() && !prefix.is_empty();
    let (version, metadata) = (object.get("apiVersion").id(), object.metadata().id());
    if let Some((version, metadata)) = version.zip(metadata) {
        tree.set(version, Value::Str(api_version));
        let kept = "name|generateName|labels|annotations|finalizers|ownerReferences";
        tree.retain(metadata, |member| super::rules::is_among(member.key(), kept) && member.is_set());
        if needs_name {
            tree.insert(metadata, "name", Value::Str(&format!("{prefix}xxxxx")));
        }
    }
}

/// Where `status` is a subresource, a request for the object cannot change it.
fn keep_status(tree: &mut Tree, stored: Node<'_>) {
    let Some(root) = tree.root().id() else { return };
    tree.retain(root, |member| member.key() != "status");
    if stored.exists() {
        let status = tree.insert(root, "status", Value::Null);
        tree.overwrite(status, stored);
    }
}

/// One of our own limits was met, so the server's verdict is not known.
fn give_up(node: Node<'_>, why: &dyn std::fmt::Display, report: &mut Report) {
    report
        .unknown(node, "cannot-check", format!("this cannot be checked: {why}"))
        .help("ask a cluster: kubectl create --dry-run=server -f FILE");
}
