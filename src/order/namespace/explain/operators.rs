//! Which custom resources have their operator in this very namespace, as far as its rights suggest.

use std::collections::{BTreeMap, BTreeSet};

use super::scene::Scene;
use crate::object::Snapshot;
use crate::order::plan::inventory::{Input, Inventory};
use crate::order::plan::notes::Notes;
use crate::order::plan::rights::{Right, write_rights};
use crate::order::resources::Resource;

pub(super) struct Operator {
    pub(super) evidence: String,
    /// Whether a Pod here runs as the account, its role names the API group, and no account elsewhere has such a role.
    pub(super) is_sole_and_running: bool,
}

pub(super) struct Operators<'a>(BTreeMap<Resource<'a>, Operator>);

impl<'a> Operators<'a> {
    pub(super) fn new(scene: &Scene<'a>, snapshot: &Snapshot<'_>) -> Self {
        // Too many accounts may update a built-in kind for that to mean anything.
        let custom = scene.contents.by_resource.iter().filter(|(resource, objects)| {
            let is_defined =
                objects.values().next().and_then(|one| scene.definition(one.group(), one.kind())).is_some();
            is_defined || resource.group.contains('.') && !resource.group.ends_with(".k8s.io")
        });
        let groups = BTreeSet::from_iter(custom.clone().map(|(resource, _)| resource.group).chain(["*"]));
        let here = scene.namespace.name();
        let access = snapshot.objects().filter(|located| located.object.group() == "rbac.authorization.k8s.io");
        let inputs = Vec::from_iter(access.map(|located| Input { located, written: None, is_context: true, rank: 0 }));
        let inventory = Inventory::new(&inputs, None, &mut Notes::default());
        let running: BTreeSet<_> =
            scene.contents.pods().map(|pod| pod.at("spec.serviceAccountName").str().unwrap_or("default")).collect();
        let is_running = |right: &Right<'_>| running.contains(right.account.name);

        let (mut local, mut elsewhere) = (BTreeMap::new(), BTreeSet::new());
        let rights = write_rights(&inventory, |(group, _)| groups.contains(group));
        for right in rights.iter().filter(|right| right.namespace.is_empty() || right.namespace == here) {
            if right.account.namespace != here {
                elsewhere.insert(right.target);
            } else if is_running(right) || !local.contains_key(&right.target) {
                local.insert(right.target, right);
            }
        }
        let operator = |resource: &Resource<'a>| {
            let named = [(resource.group, resource.plural.as_str()), (resource.group, "*")];
            let specific = named.iter().filter_map(|target| local.get(target)).max_by_key(|right| is_running(right));
            let right = specific.or_else(|| local.get(&("*", "*")))?;
            Some(Operator {
                evidence: format!("{} may update it, through {}.", right.account, right.binding),
                is_sole_and_running: specific.is_some_and(|right| is_running(right))
                    && !named.iter().any(|target| elsewhere.contains(target)),
            })
        };
        Self(custom.filter_map(|(resource, _)| Some((resource.clone(), operator(resource)?))).collect())
    }

    pub(super) fn of(&self, resource: &Resource<'a>) -> Option<&Operator> {
        self.0.get(resource)
    }
}
