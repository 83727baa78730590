//! The `validate` interface: sends each object to the rules that know its kind.

use kubeverdict_macros::contract;
use serde::{Deserialize, Serialize};

use crate::object::{Document, Fault, InputError, Locator, Report, Source, manifests};
use crate::systems::katib;
use crate::validate::builtin::{self, Release};
use crate::validate::custom::{self, Catalog, Catalogs};
use crate::validate::{Cluster, Judgement, ObjectIndex, Request, Wanted, metadata};

/// What a [`Checker`] knows about the cluster.
#[contract]
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CheckerSetup {
    /// Objects that rules may look up, such as CustomResourceDefinitions, Namespaces and ConfigMaps. What is not here
    /// is unchecked, not absent.
    pub context: Vec<Source>,
    /// Stored objects. An object is judged as an update when one here has its group, kind, namespace and name.
    pub old: Vec<Source>,
}

/// How a [`Checker`] judges.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct CheckOptions {
    /// Where objects that name no namespace go.
    pub namespace: Option<String>,
    /// The release that decides which built-in kinds and fields exist: `1.31` to `1.34`, which is the default.
    pub kubernetes_version: Option<String>,
}

/// Judges manifests. Build it once, and share it between threads.
#[derive(Debug, Default)]
pub struct Checker {
    context: ObjectIndex,
    catalog: Catalog,
    old: ObjectIndex,
    namespace: Option<String>,
    release: Release,
}

impl Checker {
    /// Reads what is known about the cluster.
    ///
    /// # Errors
    /// If a source of `setup` cannot be read, or the Kubernetes version is not one that we know.
    pub fn new(setup: &CheckerSetup, options: &CheckOptions) -> Result<Self, InputError> {
        let mut context = ObjectIndex::read(&setup.context)?;
        let catalog = context.take(Catalog::takes).collect();
        Ok(Self {
            context,
            catalog,
            old: ObjectIndex::read(&setup.old)?,
            namespace: options.namespace.clone(),
            release: options.kubernetes_version.as_deref().map(Release::parse).transpose()?.unwrap_or_default(),
        })
    }

    /// One judgement for each object or unreadable document of `source`, in order. Each object is its own request.
    /// A source with no object at all is rejected, as kubectl rejects it.
    pub fn check(&self, source: &Source) -> Vec<Judgement> {
        let locator = Locator::new(source);
        let cluster = Cluster::new(&self.context, self.default_namespace(), source);
        let catalogs = Catalogs::new(&self.catalog, source);
        let judge = |manifest| self.judge(&manifest, &cluster, &catalogs, &locator);
        let unreadable = |fault: Fault| Judgement::unreadable(&source.name, fault.into_finding(&locator));
        let mut judgements: Vec<_> =
            manifests(&source.text).map(|manifest| manifest.map_or_else(unreadable, judge)).collect();
        if judgements.is_empty() {
            judgements.push(unreadable(Fault::empty()));
        }
        judgements
    }

    fn judge(
        &self,
        manifest: &Document,
        cluster: &Cluster<'_>,
        catalogs: &Catalogs<'_>,
        locator: &Locator<'_>,
    ) -> Judgement {
        let object = manifest.tree.root();
        let mut report = Report::default();
        if metadata::check_envelope(object, &mut report) {
            let old = self.old.find(Wanted::like(object), self.default_namespace());
            let namespace = Some(object.namespace()).filter(|name| !name.is_empty()).or(self.namespace.as_deref());
            apply_rules(Request { object, old, namespace, cluster }, self.release, catalogs, &mut report);
        }
        let effect = report.effect();
        let mut findings = report.finish(locator);
        findings.extend(manifest.losses.iter().map(|loss| loss.finding(locator)));
        Judgement::of(object, &locator.source().name, effect, findings)
    }

    fn default_namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or("default")
    }
}

fn apply_rules(request: Request<'_>, release: Release, catalogs: &Catalogs<'_>, report: &mut Report) {
    let object = request.object;
    if builtin::is_reserved(object) {
        builtin::check(request, release, report);
    } else if katib::is_experiment(object) {
        katib::check_experiment(request, report);
    } else {
        custom::check(request, catalogs, report);
    }
}
