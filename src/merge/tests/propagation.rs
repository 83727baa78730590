use super::*;

#[test]
fn the_status_has_kubefeds_shape_sorted_by_name() {
    let merged = first(json!([outcome("west", "ClusterNotReady"), ready("east", 3)]), json!({}));
    assert_eq!(
        merged["federated"],
        json!({
            "observedGeneration": 1,
            "conditions": [{
                "type": "Propagation", "status": "False", "reason": "CheckClusters",
                "lastUpdateTime": BEFORE, "lastTransitionTime": BEFORE,
            }],
            "clusters": [
                {"name": "east", "remoteStatus": {"readyReplicas": 3}},
                {"name": "west", "status": "ClusterNotReady"},
            ],
        })
    );
    assert_eq!((&merged["write"], &merged["propagated"]), (&json!(true), &json!(false)));
}

#[test]
fn no_clusters_is_propagated_and_empty_members_are_left_out() {
    let merged = run(&request(&federated_object(0, &Json::Null), &Json::Null, NOW), &json!({}));
    let condition = json!({"type": "Propagation", "status": "True", "lastUpdateTime": NOW, "lastTransitionTime": NOW});
    assert_eq!(merged["federated"], json!({"conditions": [condition]}));
}

#[test]
fn each_change_moves_only_its_own_time() {
    let earlier = first(json!([ready("a", 2)]), json!({}));
    assert_eq!(effects(&next(&earlier, 1, json!([ready("a", 2)]), json!({}))), (false, false, false));
    assert_eq!(effects(&next(&earlier, 2, json!([ready("a", 2)]), json!({}))), (true, false, false));
    assert_eq!(effects(&next(&earlier, 1, json!([ready("a", 3)]), json!({}))), (true, true, false));
    assert_eq!(effects(&next(&earlier, 1, json!([outcome("a", "UpdateFailed")]), json!({}))), (true, true, true));
}

#[test]
fn a_placement_failure_is_a_new_reason_and_is_not_retried() {
    let reports = json!([outcome("a", "UpdateFailed")]);
    let earlier = first(reports.clone(), json!({}));
    assert_eq!(earlier["retry"], true);
    for (failure, clusters) in
        [("ClusterRetrievalFailed", false), ("ComputePlacementFailed", false), ("NamespaceNotFederated", true)]
    {
        let merged = next(&earlier, 1, reports.clone(), json!({"failure": failure}));
        assert_eq!((effects(&merged), &merged["retry"]), ((true, true, true), &json!(false)));
        assert_eq!(merged["federated"]["conditions"][0]["reason"], failure);
        assert_eq!(merged["federated"]["clusters"].is_array(), clusters);
    }
}

#[test]
fn a_cluster_without_a_status_neither_fails_nor_writes_for_ever() {
    let reports = json!([ready("a", 1), {"clusterName": "b"}]);
    let earlier = first(reports.clone(), json!({}));
    assert_eq!(earlier["federated"]["conditions"][0]["status"], "True");
    assert_eq!(effects(&next(&earlier, 1, reports, json!({}))), (false, false, false));
}

#[test]
fn numbers_compare_by_value_and_stay_exact() {
    let earlier = first(json!([ready("a", 3), ready("b", 9_007_199_254_740_993_i64)]), json!({}));
    assert_eq!(earlier["federated"]["clusters"][1]["remoteStatus"]["readyReplicas"], 9_007_199_254_740_993_i64);
    let write = |large: i64| next(&earlier, 1, json!([ready("a", 3.0), ready("b", large)]), json!({}))["write"].clone();
    assert_eq!([9_007_199_254_740_993, 9_007_199_254_740_992].map(write), [false, true]);
}

#[test]
fn without_collection_names_and_updates_still_count() {
    let off = || json!({"collect": false});
    let earlier = first(json!([ready("a", 1)]), off());
    assert_eq!(earlier["federated"]["clusters"], json!([{"name": "a"}]));
    assert_eq!(effects(&next(&earlier, 1, json!([ready("a", 2)]), off())), (false, false, false));
    assert_eq!(effects(&next(&earlier, 1, json!([ready("b", 1)]), off())), (true, true, false));
    assert_eq!(effects(&next(&earlier, 1, json!([{"clusterName": "a", "updated": true}]), off())), (true, true, false));
}

#[test]
fn a_timeout_blames_only_its_own_cluster() {
    let merged = first(json!([{"clusterName": "a"}, outcome("b", "UpdateTimedOut")]), json!({}));
    assert_eq!(merged["federated"]["clusters"], json!([{"name": "a"}, {"name": "b", "status": "UpdateTimedOut"}]));
    assert_eq!(merged["retry"], true);
}

#[test]
fn the_generation_stamped_is_the_one_applied() {
    let merged = run(&request(&federated_object(5, &Json::Null), &json!([]), NOW), &json!({"appliedGeneration": 4}));
    assert_eq!(merged["federated"]["observedGeneration"], 4);
}

#[test]
fn a_status_is_collected_only_where_the_object_was_seen() {
    let collected = |word: &str| {
        let merged = first(json!([{"clusterName": "a", "outcome": word, "status": {}}]), json!({}));
        merged["federated"]["clusters"][0]["remoteStatus"].is_object()
    };
    assert_eq!(["OK", "AlreadyExists", "UpdateFailed", "WaitingForRemoval"].map(collected), [true; 4]);
    assert_eq!(
        ["ClusterNotReady", "CreationFailed", "DeletionFailed", "CachedRetrievalFailed"].map(collected),
        [false; 4]
    );
}

#[test]
fn karmadas_unapplied_items_are_not_propagated() {
    let reports = json!([{"clusterName": "a", "applied": false}, {"clusterName": "b", "appliedMessage": "denied"}]);
    let merged = first(json!({"kind": "ResourceBinding", "status": {"aggregatedStatus": reports}}), json!({}));
    let expected = json!([{"name": "a", "status": "NotApplied"}, {"name": "b", "status": "NotApplied"}]);
    assert_eq!(merged["federated"]["clusters"], expected);
}

#[test]
fn a_write_keeps_other_conditions_and_drops_other_fields() {
    let other = json!({"type": "Audited", "status": "True", "message": "kept"});
    let stored = json!({"conditions": [other], "extra": 1});
    let merged = run(&request(&federated_object(1, &stored), &json!([]), NOW), &json!({}));
    assert_eq!((&merged["federated"]["conditions"][0], &merged["federated"]["extra"]), (&other, &Json::Null));
    assert_eq!(merged["federated"]["conditions"][1]["type"], "Propagation");
}

#[test]
fn an_object_being_deleted_gets_no_write() {
    let mut template = federated_object(1, &Json::Null);
    template["metadata"]["deletionTimestamp"] = json!(BEFORE);
    assert_eq!(run(&request(&template, &json!([ready("a", 1)]), NOW), &json!({}))["write"], false);
}

#[test]
fn an_unreadable_member_spoils_only_its_own_entry() {
    let member = |cluster: &str, text: &str| Member { cluster: cluster.to_owned(), object: source(text) };
    let members = vec![
        member("broken", "status: ["),
        member("bundle", "kind: Service\n---\nkind: Deployment\nmetadata: {name: web}\nstatus: {replicas: 1}"),
        member("wrong", "kind: Service"),
    ];
    let merged = run(
        &MergeRequest { members, reports: None, ..request(&federated_object(1, &Json::Null), &Json::Null, NOW) },
        &json!({}),
    );
    assert_eq!(
        merged["federated"]["clusters"],
        json!([
            {"name": "broken", "status": "CachedRetrievalFailed"},
            {"name": "bundle", "remoteStatus": {"replicas": 1}},
            {"name": "wrong", "status": "CachedRetrievalFailed"},
        ])
    );
    assert!(merged.to_string().contains("test.yaml:1:9: invalid YAML"), "{merged}");
}

#[test]
fn unusable_reports_are_errors_with_their_place() {
    let error = |reports: &str| {
        let request = MergeRequest { reports: Some(source(reports)), ..request(&json!({}), &Json::Null, NOW) };
        merge(&request, &MergeOptions::default()).unwrap_err().to_string()
    };
    assert_eq!(
        error("- outcome: UpdateFaild"),
        r#"test.yaml:1:12: "UpdateFaild" is not an outcome; did you mean UpdateFailed?"#
    );
    assert_eq!(error("- clusterName: no"), "test.yaml:1:16: clusterName must be a string, not a boolean; quote it");
    assert_eq!(error("- 1"), "test.yaml:1:3: a report must be a map, not a number");
    assert!(error("- clusterName: a\n- clusterName: a").starts_with(r#"test.yaml:1:16: cluster "a" reports twice"#));
    assert!(error("").starts_with("test.yaml:1:1: there is no object"));
}
