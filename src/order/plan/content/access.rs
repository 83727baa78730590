//! A workload needs its ServiceAccount and that account's bindings, and a binding needs its role.

use super::find_across_namespaces;
use crate::order::plan::cause::Cause;
use crate::order::plan::graph::Graph;
use crate::order::plan::notes::Notes;
use crate::order::plan::rights;
use crate::order::plan::workload::Workload;

pub(super) fn add_edges<'a>(graph: &mut Graph<'a>, workloads: &[Workload<'a>], notes: &mut Notes<'a>) {
    let inventory = graph.inventory;
    let mut granted = Vec::new();
    for binding in rights::bindings(inventory) {
        let role = inventory.find(rights::role_of(binding));
        graph.needs(binding, Cause::Role.says("grants").at(binding, binding.node.at("roleRef.name")), role);
        for (key, field) in rights::accounts(binding) {
            let account = find_across_namespaces(inventory, key, binding.site(field), notes);
            graph.needs(binding, Cause::Reference.says("gives rights to").at(binding, field), account);
            granted.push((key, binding));
        }
    }
    let bindings = graph.groups(granted, |account| format!("each binding of {account}"));
    for workload in workloads {
        let (object, (account, field)) = (workload.object, workload.account());
        graph.needs(object, Cause::ServiceAccount.says("runs as").at(object, field), inventory.find(account));
        let relation = Cause::RoleBinding.says("gets its rights from").at(object, field);
        graph.needs(object, relation, bindings.get(&account).copied());
    }
}
