use super::*;

fn counting(item: &str) -> String {
    terminating(&[("NamespaceContentRemaining", &format!("Some resources are remaining: {item} resource instances"))])
}

#[test]
fn what_could_not_be_read_is_unchecked_and_not_empty() {
    let answer =
        explain(&[&quiet(), &note("unread: {secrets: forbidden}, undiscoveredGroups: {example.com/v1: timeout}")]);
    assert_eq!((chain(&answer), answer.stuck), (vec!["shop content-not-seen".into()], true));
    assert!(
        is_unchecked(&answer, r#""secrets" could not be read: "forbidden""#) && is_unchecked(&answer, "example.com/v1")
    );
}

#[test]
fn a_claim_is_not_released_by_hand_while_pods_are_unread() {
    assert_eq!(explain(&[&quiet(), &claim(), &note("unread: {pods: forbidden}")]).blockers[0].remedy.command, None);
}

#[test]
fn only_a_note_shows_that_the_cluster_has_no_webhooks() {
    assert!(is_unchecked(&explain(&[ACTIVE]), "validatingwebhookconfigurations"));
    assert_eq!(explain(&[ACTIVE, &note("")]).findings, []);
}

#[test]
fn objects_that_only_the_conditions_count_are_evidence() {
    let answer = explain(&[&counting("configmaps. has 2")]);
    assert_eq!(chain(&answer), ["shop content-not-seen"]);
    assert!(evidence(&answer, 0).contains(r#"2 of "configmaps", and the snapshot holds 0"#));
    let partial =
        explain(&[&counting("configmaps. has 2"), &config(&format!("name: a, finalizers: [a/a], {DELETED}"))]);
    assert_eq!((chain(&partial), is_unchecked(&partial, "holds 1")), (vec!["a finalizer-not-served".into()], true));
    assert_eq!(chain(&explain(&[&counting("configmaps. has 2"), &note("")])), ["shop awaiting-pass"]);
}

#[test]
fn the_note_gives_true_plurals() {
    let mouse = object("example.com/v1", "Mouse", &format!("name: a, finalizers: [a/a], {DELETED}"), "");
    let listed = note("").replace("listed: [", "listed: [{group: example.com, kind: Mouse, plural: mice}, ");
    assert!(command(&explain(&[&quiet(), &mouse, &listed]), 0).contains(" mice.example.com/a "));
    assert!(is_unchecked(&explain(&[&quiet(), &mouse]), "assumed to be mouses.example.com"));
}

#[test]
fn a_saved_snapshot_is_judged_as_of_its_own_time() {
    let answer = explain(&[&quiet(), &pod_until("10:00:35", ""), &note("takenAt: '2026-01-01T10:00:10Z'")]);
    assert_eq!(chain(&answer), ["web pod-in-grace"]);
}

#[test]
fn a_note_that_cannot_be_understood_is_an_error() {
    let code = |note: &str| try_at(&[ACTIVE, note], "10:00:00").unwrap_err().code;
    assert_eq!(code(&note("").replace("kubeverdict/v1", "kubeverdict/v2")), "unsupported-version");
    for fault in [note("unread: [pods]"), note("takenAt: today"), note("").replace(", plural: pods", "")] {
        assert_eq!(code(&fault), "invalid-snapshot");
    }
    assert!(try_at(&[ACTIVE, &note("later: true")], "10:00:00").is_ok());
}

#[test]
fn the_example_is_a_chain() {
    let answer = explain(&[include_str!("../../../../../examples/stuck-namespace.yaml")]);
    assert_eq!(chain(&answer), ["worker-2 node-not-ready", "orders-0 pod-overdue 0", "orders-data claim-in-use 1"]);
    assert_eq!(answer.summary, r#"The namespace is stuck on Node "worker-2" and 2 more objects."#);
    assert_eq!(remarks(&answer), ["webhook-down"]);
}
