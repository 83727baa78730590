//! The CRDs that are known, by the kind that each defines.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::schema::Schema;
use crate::object::wording::{a_few, closest, quoted, quoted_up_to};
use crate::object::{Cause, Node, Report, Source, Tree, manifests};
use crate::validate::metadata::Scope;
use crate::validate::misfit::did_you_mean;

const KIND: &str = "CustomResourceDefinition";

/// Of two CRDs for one kind, the later wins.
#[derive(Debug, Default)]
pub(crate) struct Catalog {
    by_group: BTreeMap<String, BTreeMap<String, Definition>>,
}

#[derive(Debug)]
struct Definition {
    crd: Tree,
    /// One for each version, compiled when first needed.
    schemas: Vec<OnceLock<Box<Schema>>>,
}

/// One version of a kind.
#[derive(Clone, Copy)]
pub(super) struct Version<'a> {
    pub(super) schema: &'a Schema,
    pub(super) scope: Scope,
    pub(super) subresources: Node<'a>,
    pub(super) has_conversion_webhook: bool,
}

impl Catalog {
    pub(crate) fn takes(object: Node<'_>) -> bool {
        object.is("apiextensions.k8s.io", KIND)
    }
}

impl FromIterator<Tree> for Catalog {
    fn from_iter<I: IntoIterator<Item = Tree>>(crds: I) -> Self {
        let mut catalog = Self::default();
        for crd in crds {
            let spec = crd.root().get("spec");
            let schemas = spec.get("versions").items().map(|_| OnceLock::new()).collect();
            let kinds = catalog.by_group.entry(spec.get("group").text().to_owned()).or_default();
            kinds.insert(spec.at("names.kind").text().to_owned(), Definition { crd, schemas });
        }
        catalog
    }
}

/// The CRDs in the source being checked, then the caller's.
pub(crate) struct Catalogs<'a> {
    context: &'a Catalog,
    source: &'a Source,
    /// Read only when a custom kind is met.
    siblings: OnceCell<Catalog>,
}

impl<'a> Catalogs<'a> {
    pub(crate) fn new(context: &'a Catalog, source: &'a Source) -> Self {
        Self { context, source, siblings: OnceCell::new() }
    }

    /// Says why, if there is no schema for `object`.
    pub(super) fn find(&self, object: Node<'_>, report: &mut Report) -> Option<Version<'_>> {
        let in_group = || self.both().into_iter().filter_map(|catalog| catalog.by_group.get(object.group()));
        if let Some(definition) = in_group().find_map(|kinds| kinds.get(object.kind())) {
            return definition.version(object, report);
        }
        let groups = self.both().into_iter().flat_map(|catalog| &catalog.by_group);
        let groups = groups.filter(|(_, kinds)| kinds.contains_key(object.kind())).map(|(group, _)| group.as_str());
        let meant = closest(object.kind(), in_group().flat_map(|kinds| kinds.keys()).map(String::as_str));
        let hint = meant.or(closest(object.group(), groups)).map(|meant| did_you_mean(meant) + " If not, ");
        let message = format!("there is no schema for {} in {}", quoted(object.kind()), quoted(object.api_version()));
        let help = hint.unwrap_or_default() + "supply its CustomResourceDefinition, with --crd or in the same file";
        report.unknown(object.get("kind"), "unknown-kind", message).help(help);
        None
    }

    fn both(&self) -> [&Catalog; 2] {
        let siblings = self.siblings.get_or_init(|| {
            if !self.source.text.contains(KIND) {
                return Catalog::default();
            }
            let trees = manifests(&self.source.text).flatten().map(|manifest| manifest.tree);
            trees.filter(|tree| Catalog::takes(tree.root())).collect()
        });
        [siblings, self.context]
    }
}

impl Definition {
    fn version(&self, object: Node<'_>, report: &mut Report) -> Option<Version<'_>> {
        let (spec, field) = (self.crd.root().get("spec"), object.get("apiVersion"));
        let mut versions = spec.get("versions").items().zip(&self.schemas);
        let found = versions.find(|(version, _)| version.get("name").text() == object.version());
        let named = || format!("version {} of {}", quoted(object.version()), quoted(object.kind()));
        let served = || {
            let served = spec.get("versions").items().filter(|version| version.get("served").is_given());
            a_few(&served.map(|version| quoted(version.get("name").text())).collect::<Vec<_>>())
        };
        let Some((version, compiled)) = found.filter(|(version, _)| version.at("schema.openAPIV3Schema").is_map())
        else {
            let help = format!("supply an apiextensions.k8s.io/v1 CRD that has one; this one serves {}", served());
            report.unknown(field, "unknown-kind", format!("the CRD has no schema for {}", named())).help(help);
            return None;
        };
        if !version.get("served").is_given() {
            let message = format!("{} is not served", named());
            report.reject(field, Cause::NotSupported, "unserved-version", message).help(format!("use {}", served()));
            return None;
        }
        if version.get("deprecated").is_given() {
            let advice = version.get("deprecationWarning").str().map(|text| quoted_up_to(256, text));
            let help = advice.unwrap_or_else(|| format!("the CRD serves {}", served()));
            report.warn(field, "deprecated", format!("{} is deprecated", named())).help(help);
        }
        Some(Version {
            schema: compiled.get_or_init(|| Schema::of_resource(version.at("schema.openAPIV3Schema"))),
            scope: if spec.get("scope").text() == "Cluster" { Scope::Cluster } else { Scope::Namespaced },
            subresources: version.get("subresources"),
            has_conversion_webhook: spec.at("conversion.strategy").text() == "Webhook",
        })
    }
}
