//! What serves custom resources: operators, webhooks and aggregated servers.
//!
//! An operator's account, rights, configuration and Service outlive the operator, and so its custom resources too.

use std::collections::{BTreeMap, BTreeSet};

use super::find_across_namespaces;
use super::pods::BehindServices;
use crate::object::Node;
use crate::object::wording::quoted;
use crate::order::plan::Direction;
use crate::order::plan::cause::Cause;
use crate::order::plan::graph::{End, Graph};
use crate::order::plan::inventory::{Key, Object};
use crate::order::plan::kinds::{self, ADMISSION, EXTENSIONS};
use crate::order::plan::notes::Notes;
use crate::order::plan::rights::{self, Target};
use crate::order::plan::workload::Workload;
use crate::order::resources::Resources;

pub(super) fn add_edges<'a>(
    graph: &mut Graph<'a>,
    workloads: &[Workload<'a>],
    behind_services: &BehindServices,
    notes: &mut Notes<'a>,
) {
    let inventory = graph.inventory;
    let resources = Resources::declared_by(inventory.objects().iter().map(|object| object.node));
    let custom = inventory.planned().filter(|object| kinds::is_custom(object.key.group));
    let custom = Vec::from_iter(custom.map(|object| (object, resources.of(object.node).plural)));
    let mut rules = Rules { custom: CustomResources::new(&custom, graph.direction), graph, behind_services, notes };
    rules.by_rights(workloads);
    for object in inventory.objects() {
        match (object.key.group, object.key.kind) {
            (ADMISSION, "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration") => rules.webhooks(object),
            (EXTENSIONS, "CustomResourceDefinition") => rules.conversion(object),
            ("apiregistration.k8s.io", "APIService") => rules.aggregation(object),
            _ => {}
        }
    }
}

/// The custom resources that a rule covers in a namespace, or with an empty one in the whole cluster.
struct CustomResources<'c> {
    members: BTreeMap<(&'c str, Target<'c>), Vec<&'c Object<'c>>>,
    groups: BTreeMap<(&'c str, Target<'c>), Option<End>>,
}

impl<'c> CustomResources<'c> {
    fn new(objects: &'c [(&'c Object<'c>, String)], direction: Direction) -> Self {
        let mut members = BTreeMap::<_, Vec<_>>::new();
        for (object, plural) in objects {
            // A rule on every group proves little. It is worth a later delete, but the workload may need the object to start.
            let groups = [object.key.group].into_iter().chain((direction == Direction::Delete).then_some("*"));
            for target in groups.flat_map(|group| [(group, plural.as_str()), (group, "*")]) {
                for namespace in BTreeSet::from(["", object.key.namespace]) {
                    members.entry((namespace, target)).or_default().push(*object);
                }
            }
        }
        Self { members, groups: BTreeMap::new() }
    }

    fn covered(&mut self, graph: &mut Graph<'_>, namespace: &'c str, target: Target<'c>) -> Option<End> {
        let members = self.members.get(&(namespace, target))?;
        *self.groups.entry((namespace, target)).or_insert_with(|| {
            graph.group(members, || {
                let which = match target {
                    ("*", "*") => String::new(),
                    (group, resource) => format!(" of {}", quoted(&format!("{resource}.{group}"))),
                };
                let place =
                    if namespace.is_empty() { String::new() } else { format!(" in namespace {}", quoted(namespace)) };
                format!("each custom resource{which}{place}")
            })
        })
    }
}

struct Rules<'c, 'a> {
    graph: &'c mut Graph<'a>,
    custom: CustomResources<'c>,
    behind_services: &'c BehindServices,
    notes: &'c mut Notes<'a>,
}

impl<'a> Rules<'_, 'a> {
    fn by_rights(&mut self, workloads: &[Workload<'a>]) {
        let lasting = (workloads.iter())
            .filter(|workload| !workload.runs_to_completion() && !kinds::is_custom(workload.object.key.group))
            .map(|workload| (workload.account().0, workload.object));
        let operators = self.graph.groups(lasting, |account| format!("each workload that runs as {account}"));
        let is_wanted = |target| self.custom.members.contains_key(&("", target));
        for right in rights::write_rights(self.graph.inventory, is_wanted) {
            let Some(&operator) = operators.get(&right.account) else { continue };
            let covered = self.custom.covered(self.graph, right.namespace, right.target);
            let verb = format!("can be updated, through {}, by", right.binding);
            self.graph.needs(covered, Cause::Operator.says(verb), operator);
        }
    }

    fn webhooks(&mut self, configuration: &'a Object<'a>) {
        for webhook in configuration.node.get("webhooks").items() {
            let service = webhook.at("clientConfig.service");
            let backend = self.calls(configuration, service);
            for target in webhook.get("rules").items().flat_map(rights::targets) {
                let covered = self.custom.covered(self.graph, "", target);
                let relation = Cause::Webhook.says("is admitted by").at(configuration, webhook);
                self.graph.needs(covered, relation, configuration);
                let cause = if target.0 == "*" { Cause::Admission } else { self.webhook_cause() };
                self.graph.needs(covered, cause.says("has its webhook in").at(configuration, service), backend);
            }
        }
    }

    /// The CRD does not wait for its webhook: it is called only for objects, and its operator needs the CRD to start.
    fn conversion(&mut self, crd: &'a Object<'a>) {
        let spec = crd.node.get("spec");
        let service = spec.at("conversion.webhook.clientConfig.service");
        let Some((_, backend)) = self.backend(crd, service) else { return };
        let covered = self.custom.covered(self.graph, "", (spec.get("group").text(), spec.at("names.plural").text()));
        self.graph.needs(covered, self.webhook_cause().says("is converted by").at(crd, service), backend);
    }

    fn aggregation(&mut self, api: &'a Object<'a>) {
        let spec = api.node.get("spec");
        if spec.get("service").is_set() {
            self.calls(api, spec.get("service"));
            let served = self.custom.covered(self.graph, "", (spec.get("group").text(), "*"));
            self.graph.needs(served, Cause::ApiService.says("is served through"), api);
        }
    }

    /// What backs a custom resource's own webhook is taken to be its operator.
    fn webhook_cause(&self) -> Cause {
        if self.graph.direction == Direction::Delete { Cause::Operator } else { Cause::Admission }
    }

    /// Puts `caller` after a Service and the workloads behind it, and returns those.
    fn calls(&mut self, caller: &'a Object<'a>, reference: Node<'a>) -> Option<End> {
        let (service, workloads) = self.backend(caller, reference)?;
        self.graph.needs(caller, Cause::Backend.says("calls").at(caller, reference), service);
        self.graph.needs(caller, Cause::Backend.says("is served by").at(caller, reference), workloads);
        workloads
    }

    fn backend(&mut self, caller: &'a Object<'a>, reference: Node<'a>) -> Option<(&'a Object<'a>, Option<End>)> {
        let (namespace, name) = (reference.get("namespace").text(), reference.get("name").str()?);
        let key = Key { namespace, group: "", kind: "Service", name };
        let service = find_across_namespaces(self.graph.inventory, key, caller.site(reference), self.notes)?;
        Some((service, self.behind_services.get(&service.id).copied()))
    }
}
