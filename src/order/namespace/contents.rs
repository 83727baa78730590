//! A namespace and what is in it, picked out of a snapshot.

use std::collections::BTreeMap;

use kubeverdict_macros::contract;
use serde::Deserialize;

use crate::object::wording::{closest, quoted};
use crate::object::{InputError, Located, Node, Snapshot, Source};
use crate::order::resources::{Resource, Resources};

/// A question about one namespace.
#[contract]
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NamespaceRequest {
    /// The namespace's name.
    pub namespace: String,
    /// The Namespace, everything in it, and any cluster-scoped objects that bear on it, such as CRDs and APIServices.
    pub snapshot: Vec<Source>,
    /// The time, in RFC 3339.
    pub now: String,
}

pub(super) struct Contents<'a> {
    pub(super) namespace: Located<'a>,
    pub(super) resources: Resources<'a>,
    /// Each resource's objects by name. Of two copies of one object, the later wins.
    pub(super) by_resource: BTreeMap<Resource<'a>, BTreeMap<&'a str, Node<'a>>>,
}

impl<'a> Contents<'a> {
    pub(super) fn of(name: &str, snapshot: &'a Snapshot<'_>) -> Result<Self, InputError> {
        let namespaces = || snapshot.objects().filter(|located| located.object.is("", "Namespace"));
        let Some(namespace) = namespaces().filter(|located| located.object.name() == name).last() else {
            let hint = match closest(name, namespaces().map(|located| located.object.name())) {
                Some(near) => format!("did you mean {}?", quoted(near)),
                None => "include the output of kubectl get namespace NAME -o yaml".to_owned(),
            };
            return Err(InputError::new("not-found", format!("the input has no Namespace {}; {hint}", quoted(name))));
        };
        let resources = Resources::new(snapshot);
        let mut by_resource = BTreeMap::<_, BTreeMap<_, _>>::new();
        for located @ Located { object, .. } in snapshot.objects() {
            if object.namespace() != name || object.is("", "Namespace") {
                continue;
            }
            if object.kind().is_empty() || object.name().is_empty() {
                return Err(located.error(
                    object,
                    "not-an-object",
                    "an object in the namespace lacks a kind or a name",
                ));
            }
            by_resource.entry(resources.of(object)).or_default().insert(object.name(), object);
        }
        Ok(Self { namespace, resources, by_resource })
    }
}
