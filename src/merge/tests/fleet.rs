use super::*;

fn plain(replicas: i64, reports: Json, options: Json) -> Json {
    run(&request(&deployment(replicas, &Json::Null), &reports, NOW), &options)
}

fn healths(merged: &Json) -> Vec<&str> {
    merged["clusters"].as_array().unwrap().iter().map(|cluster| cluster["health"].as_str().unwrap()).collect()
}

#[test]
fn clusters_that_fail_alike_are_grouped() {
    let fleet = (0..997).map(|index| up(&format!("us-{index}"), 3)).chain(["eu-7", "eu-1", "eu-4"].map(stalled));
    let merged = plain(3, fleet.collect(), json!({}));
    assert_eq!(merged["summary"], "997 healthy; 3 degraded: ProgressDeadlineExceeded (eu-1, eu-4, eu-7)");
    assert_eq!(merged["health"], "Degraded");
    assert_eq!(
        merged["groups"],
        json!([{"health": "Degraded", "cause": "ProgressDeadlineExceeded", "clusters": ["eu-1", "eu-4", "eu-7"]}])
    );
}

#[test]
fn the_policy_decides_and_an_unreachable_cluster_never_counts() {
    let mut unreachable = up("d", 3);
    unreachable["outcome"] = json!("ClusterNotReady");
    let reports = json!([up("a", 3), up("b", 3), up("c", 1), unreachable]);
    let health = |policy: &str| plain(3, reports.clone(), json!({"policy": policy}))["health"].take();
    assert_eq!(["all", "3", "51%", "2", "50%"].map(health), ["Unknown", "Unknown", "Unknown", "Healthy", "Healthy"]);
    let too_few = plain(3, json!([up("a", 3)]), json!({"policy": "2"}));
    assert_eq!((&too_few["health"], &too_few["summary"]), (&json!("Missing"), &json!("1 healthy (2 needed)")));
    assert_eq!(plain(3, json!([]), json!({}))["health"], "Missing");
}

#[test]
fn an_unreachable_cluster_keeps_its_last_status_which_ages() {
    let down = || json!([up("a", 3), outcome("b", "ClusterNotReady")]);
    let lost = next(&first(json!([up("a", 3), up("b", 3)]), json!({})), 1, down(), json!({}));
    let last_known = |age| json!({"status": up("b", 3)["status"], "time": BEFORE, "ageSeconds": age});
    assert_eq!((healths(&lost), &lost["clusters"][1]["lastKnown"]), (vec!["Healthy", "Unknown"], &last_known(300)));
    assert_eq!(
        (&lost["status"]["replicas"], &lost["federated"]["clusters"][1]["remoteStatus"]),
        (&json!(6), &Json::Null)
    );

    let later = run(&request(&federated_object(1, &lost["federated"]), &down(), "2026-01-01T11:00:00Z"), &json!({}));
    assert_eq!((&later["write"], &later["clusters"][1]["lastKnown"]), (&json!(false), &last_known(3600)));
}

#[test]
fn what_kubefeds_own_crds_drop_is_not_written_for_ever() {
    let down =
        || json!([{"clusterName": "a", "outcome": "ClusterNotReady", "status": {"replicas": 1}, "observedAt": BEFORE}]);
    let mut stored = first(down(), json!({}));
    assert_eq!(stored["federated"]["clusters"][0]["lastKnownTime"], BEFORE);
    stored["federated"]["clusters"][0] = json!({"name": "a", "status": "ClusterNotReady"});
    assert_eq!(next(&stored, 1, down(), json!({}))["write"], false);
}

#[test]
fn a_malformed_status_spoils_only_its_own_cluster() {
    let with = |cluster, status| json!({"clusterName": cluster, "status": status});
    let merged = plain(
        3,
        json!([up("a", 3), with("b", json!("text")), with("c", json!({"replicas": "three", "readyReplicas": 9}))]),
        json!({}),
    );
    assert_eq!(healths(&merged), ["Healthy", "Unknown", "Unknown"]);
    assert!(merged["clusters"][2]["reason"].as_str().unwrap().contains("replicas"), "{merged}");
    assert_eq!(merged["status"]["readyReplicas"], 3);
}

#[test]
fn a_healthy_status_of_the_wrong_template_is_not_healthy() {
    let edited = |cluster, key: &str, value: Json| {
        let mut report = up(cluster, 3);
        report[key] = value;
        report
    };
    let reports = json!([
        edited("a", "outcome", json!("UpdateFailed")),
        edited("b", "metadata", json!({"generation": 2})),
        edited("c", "metadata", json!({"annotations": {"resourcetemplate.karmada.io/generation": "0"}})),
        edited("d", "health", json!("Unhealthy")),
        {"clusterName": "e", "applied": false},
        edited("leaving", "outcome", json!("WaitingForRemoval")),
    ]);
    assert_eq!(
        healths(&plain(3, reports, json!({}))),
        ["Degraded", "Progressing", "Progressing", "Degraded", "Missing"]
    );
}

#[test]
fn each_cluster_is_judged_against_its_own_replica_count() {
    let two = || json!([up("a", 3), up("b", 3)]);
    assert_eq!(healths(&plain(6, two(), json!({}))), ["Healthy", "Healthy"]);
    assert_eq!(healths(&plain(5, two(), json!({}))), ["Progressing", "Progressing"]);

    let mut template = federated_object(1, &Json::Null);
    template["spec"] = json!({
        "template": {"spec": {"replicas": 5}},
        "overrides": [{"clusterName": "a", "clusterOverrides": [{"path": "/spec/replicas", "value": 3}]}],
    });
    assert_eq!(healths(&run(&request(&template, &two(), NOW), &json!({}))), ["Healthy", "Progressing"]);
}

#[test]
fn users_rules_judge_the_members() {
    let rules = "{formatVersion: 1, health: [{group: example.com, checks: [{when: {field: status.lit, is: true}, health: Healthy}]}]}";
    let template = json!({"apiVersion": "example.com/v1", "kind": "Oven"});
    let request = request(&template, &json!([{"clusterName": "a", "status": {"lit": true}}]), NOW);
    assert_eq!(run(&request, &json!({}))["health"], "Progressing");
    assert_eq!(run(&MergeRequest { rules: vec![source(rules)], ..request }, &json!({}))["health"], "Healthy");
}
