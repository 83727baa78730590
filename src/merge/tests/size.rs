use super::*;

fn fleet() -> Json {
    (0..50).map(|index| up(&format!("ok-{index:02}"), 3)).chain([stalled("bad"), up("slow", 1)]).collect()
}

/// For each cluster listed, its name and whether it has its status.
fn listed(merged: &Json) -> Vec<(&str, bool)> {
    let entries = merged["federated"]["clusters"].as_array().unwrap().iter();
    entries.map(|entry| (entry["name"].as_str().unwrap(), entry["remoteStatus"].is_object())).collect()
}

#[test]
fn healthy_clusters_lose_detail_first_and_failing_ones_last() {
    let within = |max_bytes: usize| {
        let merged = first(fleet(), json!({"maxBytes": max_bytes}));
        assert!(merged["federated"].to_string().len() <= max_bytes);
        assert_eq!(merged["clusters"].as_array().unwrap().len(), 52);
        merged
    };
    let whole = first(fleet(), json!({}))["federated"].take();
    assert_eq!(within(whole.to_string().len())["federated"], whole);

    let some = within(whole.to_string().len() - 1);
    assert_eq!(listed(&some).into_iter().filter(|(_, has_status)| !has_status).collect::<Vec<_>>(), [("ok-49", false)]);
    assert_eq!(
        some["federated"]["omitted"],
        json!({"healthyStatuses": 1, "unwellStatuses": 0, "healthyClusters": 0, "unwellClusters": 0})
    );
    assert!(some["findings"][0]["message"].as_str().unwrap().ends_with("leaves out the status of 1 healthy cluster"));

    assert_eq!(listed(&within(650)), [("bad", true), ("ok-00", false), ("slow", true)]);
    assert_eq!(listed(&within(600)), [("bad", true), ("slow", false)]);
    let names_only = within(450);
    assert_eq!(
        names_only["federated"]["clusters"][0],
        json!({"name": "bad", "health": "Degraded", "cause": "ProgressDeadlineExceeded"})
    );
    assert_eq!(
        within(370)["federated"]["omitted"],
        json!({"healthyStatuses": 0, "unwellStatuses": 1, "healthyClusters": 50, "unwellClusters": 1})
    );
}

#[test]
fn a_budget_too_small_for_the_conditions_is_refused() {
    let options = serde_json::from_value(json!({"maxBytes": 100})).unwrap();
    assert_eq!(
        merge(&request(&federated_object(1, &Json::Null), &fleet(), NOW), &options).unwrap_err().code,
        "invalid-options"
    );
}

#[test]
fn only_chosen_fields_are_collected_but_health_sees_all() {
    let options = || json!({"fields": ["{.status.replicas}"]});
    let merged = first(json!([stalled("a")]), options());
    assert_eq!(merged["federated"]["clusters"], json!([{"name": "a", "remoteStatus": {"replicas": 3}}]));
    assert_eq!(merged["health"], "Degraded");
    assert_eq!(next(&merged, 1, json!([up("a", 1)]), options())["write"], false);
}

#[test]
fn a_heartbeat_alone_needs_no_write() {
    let write = |key: &str, later: &str, options: Json| {
        let reports = |value| json!([{"clusterName": "a", "status": {"conditions": [{"type": "Ready", key: value}]}}]);
        next(&first(reports(BEFORE), json!({})), 1, reports(later), options)["write"] == true
    };
    assert_eq!(
        ["lastHeartbeatTime", "lastProbeTime", "lastTransitionTime", "seen"].map(|key| write(key, NOW, json!({}))),
        [false, false, true, true]
    );
    assert!(!write("seen", NOW, json!({"heartbeatFields": ["seen"]})));
    assert!(write("lastHeartbeatTime", "never", json!({})));
}
