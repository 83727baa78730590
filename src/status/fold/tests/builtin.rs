use super::*;
use crate::status::health::Kstatus;

const THREE_READY: &str =
    "observedGeneration: 2, replicas: 3, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3";

fn ready(more: &str) -> String {
    format!("{{{THREE_READY}, {more}}}")
}

fn deployment(stored: &str) -> Json {
    with_status(&object("apps/v1", "Deployment", "replicas: 3"), &yaml(stored))
}

#[test]
fn the_generation_advances_once_every_member_is_current() {
    let template = deployment("{observedGeneration: 3, collisionCount: 1, unavailableReplicas: 9}");
    let with_second =
        |second| fold(&template, &[&ready("generation: 2, resourceTemplateGeneration: 5"), &ready(second)]);
    assert_eq!(
        with_second("generation: 2"),
        yaml(
            "{observedGeneration: 5, collisionCount: 1,
            replicas: 6, updatedReplicas: 6, readyReplicas: 6, availableReplicas: 6}"
        )
    );
    for behind in ["generation: 3", "generation: 2, resourceTemplateGeneration: 4", "unreachable: true"] {
        assert_eq!(with_second(behind)["observedGeneration"], 3, "{behind}");
    }
    assert_eq!(fold(&template, &[]), yaml("{observedGeneration: 5, collisionCount: 1}"));
}

#[test]
fn sums_do_not_hide_a_member_without_ready_replicas() {
    let template = with_status(&object("apps/v1", "StatefulSet", "replicas: 3"), &yaml("observedGeneration: 5"));
    let status = fold(&template, &[&ready(""), &ready(""), "{observedGeneration: 2, replicas: 3}"]);
    assert_eq!([&status["readyReplicas"], &status["observedGeneration"]], [6, 4]);
    assert_eq!(reading(&template, &status).health, Health::Progressing);
}

#[test]
fn an_unreachable_member_counts_as_last_known_and_never_as_healthy() {
    let available = "conditions: [{type: Available, status: 'True'}]";
    let template = deployment("observedGeneration: 5");
    let status = fold(&template, &[&ready(available), &ready(&format!("{available}, unreachable: true"))]);
    assert_eq!([&status["readyReplicas"], &status["observedGeneration"]], [6, 4]);
    let unknown = json!({
        "type": "Available", "status": "Unknown", "reason": "MemberNotHealthy",
        "message": "c1=it is unreachable", "lastTransitionTime": NOW,
    });
    assert_eq!(status["conditions"], json!([unknown]));
}

#[test]
fn kstatus_is_told_when_there_is_no_earlier_generation() {
    let mut template = object("apps/v1", "DaemonSet", "{}");
    template["metadata"]["generation"] = 1.into();
    assert_eq!(reading(&template, &fold(&template, &["{observedGeneration: 1}", "null"])).kstatus, Kstatus::InProgress);

    template["kind"] = "StatefulSet".into();
    template["spec"] = yaml("{replicas: 3, updateStrategy: {type: OnDelete}}");
    let status = fold(&template, &[&ready(""), "null"]);
    assert_eq!(conditions(&status), ["Reconciling=True"]);
    assert_eq!(reading(&template, &status).kstatus, Kstatus::InProgress);
}

#[test]
fn of_two_conditions_of_one_type_the_worse_wins() {
    let well = ready(
        "conditions: [{type: Progressing, status: 'True', message: done}, {type: ReplicaFailure, status: 'False'}]",
    );
    let stuck = "{observedGeneration: 2, conditions: [{type: ReplicaFailure, status: 'True'},
        {type: Progressing, status: 'False', reason: ProgressDeadlineExceeded, message: late}]}";
    let template = deployment("{}");
    let status = fold(&template, &[&well, stuck, stuck, &well]);
    assert_eq!(conditions(&status), ["Progressing=False", "ReplicaFailure=True"]);
    assert_eq!(status["conditions"][0]["message"], "c1=late, c2=late");
    assert_eq!(reading(&template, &status).health, Health::Degraded);
}

#[test]
fn odd_counts_leave_a_status_that_a_server_takes() {
    let members = ["{replicas: '3', readyReplicas: 3}", "{replicas: -1, unavailableReplicas: 9223372036854775807}"];
    let status = fold(&deployment("{}"), &[members[0], members[1], "{unavailableReplicas: 1, conditions: 7}"]);
    assert_eq!(status, yaml("{replicas: 3, readyReplicas: 3, unavailableReplicas: 2147483647}"));
}

#[test]
fn the_size_is_bounded() {
    let member = format!("{{conditions: [{{type: Available, status: 'False', message: {}}}]}}", "é".repeat(3000));
    let status = fold(&deployment("{}"), &[member.as_str(); 50]);
    let message = status["conditions"][0]["message"].as_str().unwrap();
    assert!(message.len() < 11_000 && message.ends_with("é, and 40 more"));

    let status = fold(&object("batch/v1", "CronJob", "{}"), &["{active: [{name: a}, {name: b}]}"; 600]);
    assert_eq!(status["active"].as_array().unwrap().len(), 1000);
}

const RUNNING: &str = "{active: 1, startTime: '2026-01-01T10:00:00Z'}";
const COMPLETE: &str = "{succeeded: 1, startTime: '2026-01-01T09:00:00Z', completionTime: '2026-01-01T11:00:00Z',
    conditions: [{type: Complete, status: 'True'}]}";

#[test]
fn a_job_fails_with_its_first_member_and_then_stays() {
    let job = object("batch/v1", "Job", "{}");
    let failed = "{failed: 2, conditions: [{type: Failed, status: 'True'}]}";
    let mut status = fold(&job, &[failed, RUNNING, failed]);
    assert_eq!(fold(&with_status(&job, &status), &[COMPLETE]), status);
    assert_eq!(conditions(&status), ["Failed=True", "FailureTarget=True"]);
    assert_eq!(status["conditions"].take()[0]["message"], "Job executed failed in member clusters c0,c2");
    assert_eq!(status, yaml("{failed: 4, startTime: '2026-01-01T10:00:00Z', conditions: null}"));
}

#[test]
fn a_job_completes_with_its_last_member() {
    let job = with_status(&object("batch/v1", "Job", "{}"), &yaml("failed: 1"));
    assert_eq!(fold(&job, &[COMPLETE, "null"]), yaml("{succeeded: 1, failed: 1}"));
    assert_eq!(
        fold(&job, &[COMPLETE, RUNNING]),
        yaml("{active: 1, succeeded: 1, failed: 1, startTime: '2026-01-01T09:00:00Z'}")
    );
    let status = fold(&job, &[COMPLETE, &COMPLETE.replace("T11", "T12")]);
    assert_eq!(conditions(&status), ["Complete=True", "SuccessCriteriaMet=True"]);
    assert_eq!(status["completionTime"], "2026-01-01T12:00:00Z");
}

#[test]
fn addresses_are_united_and_sorted() {
    let members = [
        "{loadBalancer: {ingress: [{ip: 192.0.2.9}, {ip: 192.0.2.9, ipMode: VIP,
            ports: [{port: 443, protocol: TCP}]}]}}",
        "{loadBalancer: {ingress: [{ip: 192.0.2.9, ipMode: VIP, ports: [{port: 80, protocol: TCP}]},
            {hostname: a.example}, 7]}}",
    ];
    let united = "[{hostname: a.example},
        {ip: 192.0.2.9, ipMode: VIP, ports: [{port: 80, protocol: TCP}, {port: 443, protocol: TCP}]}, {ip: 192.0.2.9}]";
    let ingress = |template: &Json| fold(template, &members)["loadBalancer"]["ingress"].take();
    assert_eq!(ingress(&object("v1", "Service", "type: LoadBalancer")), yaml(united));
    assert_eq!(ingress(&object("networking.k8s.io/v1", "Ingress", "{}")).as_array().unwrap().len(), 2);
    assert_eq!(fold(&object("v1", "Service", "type: ClusterIP"), &members), Json::Null);
}

#[test]
fn containers_keep_their_cluster_and_never_come_back_to_life() {
    let member = |state| format!("{{phase: Running, containerStatuses: [{{name: main, state: {{{state}: {{}}}}}}]}}");
    let states = |policy| {
        let pod = object("v1", "Pod", policy);
        let first = fold(&pod, &[&member("running"), &member("terminated")]);
        fold(&with_status(&pod, &first), &[&member("running"), &member("running")])["containerStatuses"][1].take()
    };
    assert_eq!(states("restartPolicy: Never")["name"], "c1/main");
    assert_eq!(states("restartPolicy: Never")["state"], yaml("terminated: {}"));
    assert_eq!(states("restartPolicy: Always")["state"], yaml("running: {}"));
}

#[test]
fn a_claim_is_bound_only_if_it_is_bound_everywhere() {
    let phase = |members| fold(&object("v1", "PersistentVolumeClaim", "{}"), members)["phase"].take();
    assert_eq!(phase(&["{phase: Bound}", "{phase: Bound}"]), "Bound");
    assert_eq!(phase(&["{phase: Lost}", "{phase: Pending}", "null"]), "Lost");
    for members in [&[][..], &["null"], &["{phase: Bound}", "{}"], &["{phase: Bound, unreachable: true}"]] {
        assert_eq!(phase(members), "Pending", "{members:?}");
    }
}

#[test]
fn disrupted_pods_keep_their_cluster() {
    let member = "{expectedPods: 2, disruptedPods: {web: '2026-01-01T10:00:00Z'}}";
    let expected = "{currentHealthy: 0, desiredHealthy: 0, disruptionsAllowed: 0, expectedPods: 4,
        disruptedPods: {c0/web: '2026-01-01T10:00:00Z', c1/web: '2026-01-01T10:00:00Z'}}";
    assert_eq!(fold(&object("policy/v1", "PodDisruptionBudget", "{}"), &[member; 2]), yaml(expected));
}
