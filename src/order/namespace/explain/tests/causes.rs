use super::*;

const OVEN_CRD: &str = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, \
    metadata: {name: ovens.example.com}, spec: {group: example.com, names: {kind: Oven, plural: ovens}, \
    versions: [{name: v1, storage: true}, {name: v2}], \
    conversion: {strategy: Webhook, webhook: {clientConfig: {service: {namespace: hooks, name: convert}}}}}}";

fn oven(metadata: &str) -> String {
    object("example.com/v1", "Oven", &format!("name: big, finalizers: [example.com/cool], {metadata}"), "")
}

fn operator_in(namespace: &str) -> String {
    let rbac = "rbac.authorization.k8s.io/v1";
    let role =
        global(rbac, "ClusterRole", "baker", "rules: [{apiGroups: [example.com], resources: [ovens], verbs: [patch]}]");
    let subjects = format!("subjects: [{{kind: ServiceAccount, name: baker, namespace: {namespace}}}]");
    let binding = global(
        rbac,
        "ClusterRoleBinding",
        namespace,
        &format!("roleRef: {{kind: ClusterRole, name: baker}}, {subjects}"),
    );
    format!("{role}\n---\n{binding}")
}

fn api_service(namespace: &str, available: &str) -> String {
    let rest = format!(
        "spec: {{service: {{namespace: {namespace}}}}}, status: {{conditions: [{{type: Available, status: '{available}'}}]}}"
    );
    global("apiregistration.k8s.io/v1", "APIService", "v1.metrics.example.com", &rest)
}

#[test]
fn a_controller_that_has_not_started_is_waited_for_and_then_blamed() {
    let namespace = ACTIVE.replace("name: shop", "name: shop, deletionTimestamp: '2026-01-01T10:00:00Z'");
    let [fresh, old] = ["10:00:02", "10:02:00"].map(|time| try_at(&[&namespace, &config("name: a")], time).unwrap());
    assert_eq!(
        (fresh.state.as_str(), fresh.stuck, chain(&fresh)),
        ("not-started", false, vec!["shop not-started".into()])
    );
    assert_eq!((old.stuck, chain(&old)), (true, vec!["shop controller-not-running".into()]));
}

#[test]
fn a_pod_in_grace_and_its_claim_go_unaided() {
    let answer = explain(&[&quiet(), &pod_until("10:05:30", MOUNT), &claim(), &config("name: waiting"), &node("True")]);
    assert_eq!(chain(&answer), ["web pod-in-grace", "data claim-in-use 0"]);
    assert_eq!((answer.state.as_str(), answer.stuck, remarks(&answer)), ("pods", false, vec!["misleading-conditions"]));
}

#[test]
fn a_dead_node_is_a_blocker_only_once_its_pod_is_overdue() {
    let early = explain(&[&quiet(), &pod_until("10:05:30", ""), &node("Unknown")]);
    assert_eq!(
        (chain(&early), early.stuck, remarks(&early)[0]),
        (vec!["web pod-in-grace".into()], true, "node-not-ready")
    );
    let late = explain(&[&quiet(), &claim(), &pod_until("10:00:35", MOUNT), &node("Unknown")]);
    assert_eq!(chain(&late), ["n1 node-not-ready", "web pod-overdue 0", "data claim-in-use 1"]);
    assert_eq!(command(&late, 1), "kubectl delete pods/web --namespace=shop --grace-period=0 --force --wait=false");
}

#[test]
fn an_overdue_pod_says_what_is_known_of_its_node() {
    for (context, known) in
        [(node("True"), "is ready"), (note(""), "no longer exists"), (String::new(), "not in the snapshot")]
    {
        let answer = explain(&[&quiet(), &pod_until("10:00:35", ""), &context]);
        assert_eq!((chain(&answer), answer.stuck), (vec!["web pod-overdue".into()], true));
        assert!(evidence(&answer, 0).contains(known), "{known}");
    }
    assert!(!explain(&[&quiet(), &pod_until("10:05:04", ""), &node("True")]).stuck);
}

#[test]
fn a_pod_finalizer_blocks_and_what_waits_behind_it_does_not() {
    let held = pod(&format!("name: web, finalizers: [example.com/audit], {DELETED}"), "");
    let answer = explain(&[&quiet(), &held, &oven(""), &node("Unknown")]);
    assert_eq!(chain(&answer), ["web pod-finalizer"]);
    assert_eq!(remarks(&answer), ["misleading-conditions", "finalizer-ahead"]);
    let finished = explain(&[&quiet(), &held.replace("Running", "Succeeded")]);
    assert_eq!([&answer, &finished].map(|one| one.blockers[0].remedy.risk.starts_with("Low")), [false, true]);
}

#[test]
fn an_unserved_finalizer_names_who_added_it_and_is_removed_alone() {
    let managed = r#"managedFields: [{manager: other}, {manager: baker, fieldsV1: {'f:metadata': {'f:finalizers': {'v:"example.com/cool"': {}}}}}]"#;
    let oven = oven(&format!("{DELETED}, {managed}")).replace("[example.com/cool]", "[orphan, example.com/cool, b/b]");
    let answer = explain(&[&quiet(), &oven]);
    assert_eq!(chain(&answer), ["big finalizer-not-served"]);
    assert!(evidence(&answer, 0).contains(r#"which "baker" added, holds it. It is also held by "b/b""#));
    assert!(command(&answer, 0).starts_with("kubectl patch ovens.example.com/big --namespace=shop --type=json"));
    assert!(command(&answer, 0).ends_with(r#"cool"},{"op":"remove","path":"/metadata/finalizers/1"}]'"#));
}

#[test]
fn the_garbage_collectors_finalizers_pass() {
    let answer = explain(&[&quiet(), &config(&format!("name: a, finalizers: [foregroundDeletion], {DELETED}"))]);
    assert_eq!((chain(&answer), answer.stuck), (vec!["a being-deleted".into()], false));
}

#[test]
fn an_operator_is_suspected_only_where_its_account_lives() {
    let cause = |namespace| chain(&explain(&[&quiet(), &oven(DELETED), &operator_in(namespace)]));
    assert_eq!([cause("shop"), cause("elsewhere")], [["big operator-ran-here"], ["big finalizer-not-served"]]);
}

#[test]
fn an_operator_that_runs_here_would_hang_the_namespace() {
    let (baker, here) = (pod("name: baker", "serviceAccountName: baker"), operator_in("shop"));
    let answer = explain(&[ACTIVE, &oven(""), &baker, &here]);
    assert_eq!((chain(&answer), answer.stuck), (vec!["big operator-runs-here".into()], true));
    assert_eq!(command(&answer, 0), "kubectl delete ovens.example.com/big --namespace=shop");
    for context in [String::new(), format!("{baker}\n---\n{}", operator_in("elsewhere"))] {
        let answer = explain(&[ACTIVE, &oven(""), &here, &context]);
        assert_eq!((answer.stuck, remarks(&answer)), (false, vec!["finalizer-ahead"]));
    }
}

#[test]
fn only_a_scheduled_pod_holds_a_claim() {
    let held = |spec| pod(&format!("name: web, finalizers: [a/a], {DELETED}"), spec);
    let last = |pod: String, claim: String| chain(&explain(&[&quiet(), &pod, &claim])).pop().unwrap();
    assert_eq!(last(held(MOUNT).replace("Running", "Succeeded"), claim()), "data claim-in-use 0");
    assert_eq!(last(held(MOUNT).replace("nodeName: n1,", ""), claim()), "data claim-not-released");
    assert_eq!(
        last(held("volumes: [{name: v, ephemeral: {}}]"), claim().replace("name: data", "name: web-v")),
        "web-v claim-in-use 0"
    );
}

#[test]
fn a_failed_conversion_blames_the_crd() {
    let error = "conversion webhook for example.com/v1, Kind=Oven failed: no such service";
    let answer = explain(&[&failing(error), &oven(""), OVEN_CRD]);
    assert_eq!(chain(&answer), ["ovens.example.com conversion-down", "big cannot-be-converted 0"]);
    let unread = note(&format!("unread: {{ovens.example.com: '{error}'}}"));
    assert_eq!(chain(&explain(&[ACTIVE, OVEN_CRD, &unread])), ["ovens.example.com conversion-down"]);
}

#[test]
fn a_conversion_webhook_matters_only_for_objects_outside_the_preferred_version() {
    let would_hang = |crd: &str, content: &str| explain(&[ACTIVE, crd, content, &note("")]).stuck;
    assert!(would_hang(OVEN_CRD, &oven("")));
    assert!(!would_hang(OVEN_CRD, ""));
    assert!(!would_hang(&OVEN_CRD.replace("v2", "v2beta1"), &oven("")));
}

#[test]
fn an_unavailable_api_holds_any_namespace_and_comes_first() {
    let down = api_service("metrics", "False");
    assert_eq!(chain(&explain(&[ACTIVE, &down])), ["v1.metrics.example.com api-service-down"]);
    assert_eq!(
        chain(&explain(&[&quiet(), &pod_until("10:00:35", ""), &node("False"), &down])),
        ["v1.metrics.example.com api-service-down", "n1 node-not-ready", "web pod-overdue 1"]
    );
    assert_eq!(
        chain(&explain(&[ACTIVE, &api_service("shop", "True")])),
        ["v1.metrics.example.com api-service-runs-here"]
    );
    assert!(!explain(&[ACTIVE, &api_service("metrics", "True")]).stuck);
}

#[test]
fn the_conditions_name_an_api_unless_the_snapshot_knows_better() {
    let message = "Discovery failed for some groups, 1 failing: unable to retrieve the complete list of server APIs: \
        metrics.example.com/v1: stale GroupVersion discovery: metrics.example.com/v1";
    let namespace = terminating(&[("NamespaceDeletionDiscoveryFailure", message)]);
    assert_eq!(
        command(&explain(&[&namespace]), 0),
        "kubectl delete apiservices.apiregistration.k8s.io/v1.metrics.example.com"
    );
    assert_eq!(chain(&explain(&[&namespace, &note("")])), ["shop awaiting-pass"]);
    assert_eq!(
        chain(&explain(&[&terminating(&[("NamespaceDeletionDiscoveryFailure", "refused")])])),
        ["shop pass-failed"]
    );
}

#[test]
fn the_namespace_is_a_blocker_only_when_its_own_finalizers_alone_remain() {
    let in_spec =
        explain(&[&quiet().replace("[kubernetes]", "[example.com/tenant]"), &api_service("metrics", "False")]);
    assert_eq!(
        (chain(&in_spec), &in_spec.blockers[0].remedy.command),
        (vec!["shop namespace-spec-finalizer".into()], &None)
    );
    let marked = quiet().replace("name: shop", "name: shop, finalizers: [example.com/project]");
    let in_metadata = explain(&[&marked.replace("[kubernetes]", "[]"), &config("name: forgotten")]);
    assert_eq!(
        (chain(&in_metadata), remarks(&in_metadata)),
        (vec!["shop namespace-finalizer".into()], vec!["content-left-behind"])
    );
    assert!(command(&in_metadata, 0).starts_with("kubectl patch namespaces/shop --type=json"));
    let earlier = explain(&[&marked, &oven(DELETED)]);
    assert_eq!(
        (chain(&earlier), remarks(&earlier)),
        (vec!["big finalizer-not-served".into()], vec!["finalizer-ahead"])
    );
}

#[test]
fn an_empty_namespace_awaits_a_pass_until_that_is_overdue() {
    let [soon, late] = ["10:01:00", "10:06:00"].map(|time| try_at(&[&quiet()], time).unwrap());
    assert_eq!((chain(&soon), soon.stuck, late.stuck), (vec!["shop awaiting-pass".into()], false, true));
    assert_eq!(
        command(&soon, 0),
        "kubectl annotate namespaces/shop --overwrite kubeverdict/retry=2026-01-01T10:01:00Z"
    );
}

#[test]
fn a_live_namespace_is_hung_by_what_has_stalled_and_not_by_what_comes_and_goes() {
    assert_eq!(chain(&explain(&[ACTIVE, &oven(DELETED)])), ["big finalizer-not-served"]);
    assert!(!try_at(&[ACTIVE, &oven(DELETED)], "10:00:10").unwrap().stuck);
    assert!(!explain(&[ACTIVE, &claim(), &pod("name: web", MOUNT), &node("True")]).stuck);
    assert_eq!(
        chain(&explain(&[ACTIVE, &pod("name: web", ""), &node("False")])),
        ["n1 node-not-ready", "web pod-stranded 0"]
    );
}
