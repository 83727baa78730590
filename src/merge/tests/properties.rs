use proptest::prelude::*;

use super::*;

fn any_reports() -> impl Strategy<Value = Vec<Json>> {
    let outcome = prop::sample::select(crate::status::Outcome::words().chain([""; 20]).collect::<Vec<_>>());
    let status = (0..4, 0..4, any::<i64>())
        .prop_map(|(all, ready, other)| json!({"replicas": all, "readyReplicas": ready, "other": [other]}));
    let reports = prop::collection::btree_map("[a-e]{1,2}", (outcome, prop::option::of(status)), 0..8);
    let report = |(cluster, (outcome, status))| json!({"clusterName": cluster, "outcome": outcome, "status": status});
    reports.prop_map(move |clusters| clusters.into_iter().map(report).collect())
}

proptest! {
    #[test]
    fn the_order_of_reports_does_not_matter(
        (reports, shuffled) in any_reports().prop_flat_map(|reports| (Just(reports.clone()), Just(reports).prop_shuffle())),
        collect: bool,
    ) {
        prop_assert_eq!(first(json!(reports), json!({"collect": collect})), first(json!(shuffled), json!({"collect": collect})));
    }

    #[test]
    fn merging_its_own_result_needs_no_write(before in any_reports(), reports in any_reports(), collect: bool) {
        let options = json!({"collect": collect});
        let once = next(&first(json!(before), options.clone()), 2, json!(reports), options.clone());
        let twice = run(&request(&federated_object(2, &once["federated"]), &json!(reports), "2026-01-02T00:00:00Z"), &options);
        prop_assert_eq!((&twice["write"], &twice["federated"]), (&json!(false), &once["federated"]));
    }

    #[test]
    fn folding_its_own_result_needs_no_write(reports in any_reports()) {
        let once = run(&request(&deployment(3, &Json::Null), &json!(reports), BEFORE), &json!({}));
        let twice = run(&request(&deployment(3, &once["status"]), &json!(reports), NOW), &json!({}));
        prop_assert_eq!((&twice["write"], &twice["status"]), (&json!(false), &once["status"]));
    }

    #[test]
    fn the_folded_object_is_never_healthy_while_a_member_is_degraded_or_unknown(
        healthy in 0..4,
        bad in prop::sample::select(vec![
            stalled("z"),
            outcome("z", "ClusterNotReady"),
            outcome("z", "UpdateFailed"),
            json!({"clusterName": "z", "status": "text"}),
            json!({"clusterName": "z", "outcome": "ClusterNotReady", "status": up("z", 3)["status"]}),
        ]),
    ) {
        let mut reports: Vec<_> = (0..healthy).map(|index| up(&format!("c{index}"), 3)).collect();
        let before = run(&request(&deployment(3, &Json::Null), &json!(reports), BEFORE), &json!({}));
        reports.push(bad);
        let merged = run(&request(&deployment(3, &before["status"]), &json!(reports), NOW), &json!({}));
        let objects = source(deployment(3, &merged["status"]).to_string());
        let folded = crate::judge_health(&crate::HealthRequest { objects, rules: Vec::new(), now: NOW.to_owned() }, &Default::default()).unwrap();
        prop_assert_ne!(folded[0].health, Health::Healthy);
    }

    #[test]
    fn any_budget_is_kept_and_settles(reports in any_reports(), max_bytes in 320..1200_usize) {
        let options = json!({"maxBytes": max_bytes});
        let once = first(json!(reports), options.clone());
        prop_assert!(once["federated"].to_string().len() <= max_bytes);
        prop_assert_eq!(effects(&next(&once, 1, json!(reports), options)), (false, false, false));
    }
}
