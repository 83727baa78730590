use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::select;

use super::*;

/// Objects that refer to each other in most of the ways that there are.
fn pool() -> Vec<String> {
    let more = "Namespace ops\nNamespace shop\nWidget ops/other\nNetworkPolicy ops/deny\nNetworkPolicy ops/allow
        ConfigMap ops/settings\nPod ops/pod | ; labels: {app: op} | spec: {volumes: [{configMap: {name: settings}}]}";
    let all = format!("{CRD}{OPERATOR}{WEBHOOK}\n{more}");
    all.lines().map(|line| if line.contains('|') { line.to_owned() } else { format!("{line} | |") }).collect()
}

/// Some of the pool, with annotations at random, in two orders.
fn bundles() -> impl Strategy<Value = (Vec<String>, Vec<String>)> {
    let annotations = [
        "wave: '-1'",
        "wave: '2'",
        "helm.sh/hook: pre-install",
        "helm.sh/hook: test",
        "helm.sh/resource-policy: keep",
        "after: /namespaces/ops/Pod/pod",
        "after: example.com/namespaces/shop/Widget/widget",
        "after: /namespaces/ops/ConfigMap/settings",
        "kapp.k14s.io/change-group: g",
        "kapp.k14s.io/change-rule: upsert after upserting g",
        "kapp.k14s.io/change-rule: delete before deleting g",
    ];
    let annotated = |line: String| {
        prop::option::weighted(0.3, select(annotations.to_vec()))
            .prop_map(move |annotation| line.replacen('|', &format!("| {}", annotation.unwrap_or_default()), 1))
    };
    (Vec::from_iter(pool().into_iter().map(annotated)))
        .prop_flat_map(|lines| prop::sample::subsequence(lines.clone(), 1..=lines.len()))
        .prop_flat_map(|lines| (Just(lines.clone()), Just(lines).prop_shuffle()))
}

/// Every pair of objects that an edge orders.
fn pairs(plan: &Plan, edge: &Edge) -> Vec<(u32, u32)> {
    let members = |id| plan.groups.iter().find(|group| group.id == id).map_or(vec![id], |group| group.members.clone());
    members(edge.before)
        .into_iter()
        .flat_map(|before| members(edge.after).into_iter().map(move |after| (before, after)))
        .collect()
}

/// The length of the shortest cycle, by brute force.
fn girth(plan: &Plan, counts: impl Fn(&Edge) -> bool) -> Option<usize> {
    let arcs = BTreeSet::from_iter(plan.edges.iter().filter(|edge| counts(edge)).flat_map(|edge| pairs(plan, edge)));
    let longer = |walks: &BTreeSet<(u32, u32)>| {
        Some(
            walks
                .iter()
                .flat_map(|&(from, to)| arcs.range((to, 0)..(to + 1, 0)).map(move |arc| (from, arc.1)))
                .collect(),
        )
    };
    let mut walks = std::iter::successors(Some(arcs.clone()), longer).take(plan.manifests.len());
    walks.position(|walks| walks.iter().any(|(from, to)| from == to)).map(|index| index + 1)
}

proptest! {
    #[test]
    fn every_object_is_there_once_whatever_the_order_of_the_input(
        (lines, shuffled) in bundles(),
        direction in select(vec![Apply, Delete]),
        like in prop::option::of(select(vec![Tool::Helm, Tool::ArgoCd, Tool::Flux, Tool::CliUtils])),
    ) {
        let options = PlanOptions { like, ..Default::default() };
        let [plan, other] = [&lines, &shuffled].map(|lines| {
            let mut plan = plan_text(&bundle(&lines.join("\n")), direction, &options);
            plan.manifests.clear();
            plan.findings.iter_mut().for_each(|finding| (finding.line, finding.end_line) = (None, None));
            // Helm itself keeps the input's order within a kind.
            if like == Some(Tool::Helm) {
                plan.waves.iter_mut().for_each(|wave| wave.sort_by_key(|object| object.id));
            }
            plan
        });
        prop_assert_eq!(&plan, &other);
        let objects = plan.waves.iter().flatten().chain(plan.skipped.iter().map(|skipped| &skipped.object));
        let mut ids = Vec::from_iter(objects.map(|object| object.id as usize));
        ids.sort_unstable();
        prop_assert_eq!(ids, Vec::from_iter(0..lines.len()));
    }

    #[test]
    fn an_edge_is_broken_only_by_a_cycle((lines, _) in bundles(), direction in select(vec![Apply, Delete])) {
        let plan = planned(direction, &lines.join("\n"));
        let waves = plan.waves.iter().enumerate();
        let wave_of = BTreeMap::from_iter(waves.flat_map(|(index, wave)| wave.iter().map(move |object| (object.id, index))));
        let is_firm = |edge: &Edge| edge.strength != "preferred";
        let (any_cycle, true_cycle) = (girth(&plan, |_| true), girth(&plan, is_firm));
        prop_assert_eq!(plan.cycles.iter().map(Vec::len).min(), true_cycle);
        for edge in &plan.edges {
            let holds = pairs(&plan, edge).iter().all(|(before, after)| wave_of[before] < wave_of[after]);
            prop_assert_eq!(edge.respected, holds);
            prop_assert!(holds || if is_firm(edge) { true_cycle } else { any_cycle }.is_some(), "{edge:?}");
            prop_assert!(holds || is_firm(edge) || codes(&plan).contains("overridden"));
        }
    }
}

#[test]
fn every_x_before_every_y_costs_x_plus_y() {
    let many = |index| {
        format!(
            "NetworkPolicy ops/p{index}\nPod ops/w{index} | | spec: {{serviceAccountName: account}}\nWidget shop/c{index}
            Secret s{index} | wave: '1', kapp.k14s.io/change-group: g
            ConfigMap m{index} | kapp.k14s.io/change-rule: delete after deleting g\n"
        )
    };
    let plan = planned(Delete, &((0..500).map(many).collect::<String>() + OPERATOR));
    let size = plan.edges.len() + plan.groups.iter().map(|group| group.members.len()).sum::<usize>();
    assert!(plan.findings.is_empty() && size < 3 * plan.manifests.len(), "{size}");
}

#[test]
fn a_long_chain_is_planned_and_a_short_cycle_in_a_long_one_is_found() {
    const LENGTH: usize = 20_000;
    let chain: String = (1..LENGTH).map(|index| format!("Node n{index} | after: /Node/n{}\n", index - 1)).collect();
    assert_eq!(planned(Apply, &format!("{chain}Node n0")).waves.len(), LENGTH);
    let knotted = format!("{chain}Node n0 | after: '/Node/n{},/Node/z'\n", LENGTH - 1)
        + "Node z | after: '/Node/n9000,/Node/zz'\nNode zz | after: /Node/z";
    assert_eq!(planned(Apply, &knotted).cycles[0].len(), 2);
}
