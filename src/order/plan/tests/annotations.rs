use super::*;

#[test]
fn phases_come_before_waves() {
    let lines = "Secret last | helm.sh/hook: ' Post-Install', helm.sh/hook-weight: '-9'
        Secret late | wave: '10'\nSecret plain\nSecret early | wave: '-1'\nSecret second | wave: '2'
        Secret first | argocd.argoproj.io/hook: 'PostSync,PreSync', wave: '5'";
    assert_plan(&planned(Apply, lines), "first < early < plain < second < late < last", "");
    assert_plan(&planned(Delete, lines), "last < late < second < plain < early < first", "");
    let pruned = "Secret a | wave: '1', argocd.argoproj.io/sync-options: PruneLast=true\nSecret b";
    assert_plan(&planned(Delete, pruned), "b < a", "");
}

#[test]
fn an_annotation_outranks_a_preference_and_leaves_the_rest_in_order() {
    let lines = "Deployment a/web | | spec: {template: {spec: {volumes: [{configMap: {name: late}}]}}}
        ConfigMap a/late | wave: '1'\nNetworkPolicy a/policy
        HorizontalPodAutoscaler a/scaler | | spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}";
    let text = bundle(lines).replace("v1, kind: Horizontal", "autoscaling/v2, kind: Horizontal");
    assert_plan(&plan_text(&text, Apply, &PlanOptions::default()), "policy < web < scaler < late", "overridden");

    let lines = "Pod a/x\nPod a/y\nNetworkPolicy a/p\nNetworkPolicy a/q | after: /namespaces/a/Pod/x";
    assert_plan(&planned(Apply, lines), "p < x < q < y", "overridden");
}

#[test]
fn a_namespace_or_crd_moves_up_to_its_first_user() {
    let lines = format!("{CRD}\nNamespace a | wave: '3'\nWidget a/widget | wave: '-1'\nSecret a/secret");
    assert_plan(&planned(Apply, &lines), "a crd < widget < secret", "overridden");
}

#[test]
fn the_shortest_cycle_is_reported_with_each_reason() {
    let lines = "Namespace n | after: /namespaces/n/Secret/z
        Secret n/a | after: /namespaces/n/Secret/b\nSecret n/b\nSecret n/z | after: /namespaces/n/Secret/a\nSecret free";
    let plan = planned(Apply, lines);
    assert_eq!((codes(&plan).as_str(), plan.waves.concat().len(), plan.findings[0].line), ("cycle!", 5, Some(2)));
    assert_eq!(
        plan.findings[0].message,
        r#"no order can satisfy this cycle: Secret "n/z" lives in Namespace "n" (namespace); "#.to_owned()
            + r#"Namespace "n" depends on Secret "n/z" (depends-on)"#
    );
    assert_eq!(
        Vec::from_iter(plan.cycles[0].iter().map(|&edge| &plan.edges[edge as usize].cause)),
        ["namespace", "depends-on"]
    );
    assert_plan(&planned(Apply, "Secret a | after: /Secret/b\nSecret b | wave: '1'"), "a b", "cycle!");
}

#[test]
fn cli_utils_annotations_name_other_objects() {
    let mutation = "config.kubernetes.io/apply-time-mutation: '[{sourceRef: {kind: Secret, name: b}}]'";
    let lines =
        format!("Secret n/a | {mutation}\nSecret n/b | after: ' example.com/Widget/c , /Node/d'\nWidget c\nNode d");
    assert_plan(&planned(Apply, &lines), "d c < b < a", "");
    for (annotation, expected) in [
        ("after: '/Node/d,'", "invalid-annotation!"),
        ("after: /spaces/n/Secret/b", "invalid-annotation!"),
        ("after: '/Node/d,/Node/d'", "duplicate-dependency"),
        ("after: /Node/absent", "external-dependency"),
        ("config.kubernetes.io/apply-time-mutation: '[{}]'", "invalid-annotation!"),
        ("kapp.k14s.io/change-rule: upsert after x", "invalid-annotation!"),
        ("kapp.k14s.io/change-group: '{crd-kind}'", "invalid-annotation!"),
        ("wave: ' 1'", "invalid-annotation"),
        ("argocd.argoproj.io/hook: presync", "invalid-annotation"),
    ] {
        assert_eq!(codes(&planned(Apply, &format!("Node d\nSecret a | {annotation}"))), expected, "{annotation}");
    }
}

#[test]
fn a_kapp_rule_holds_in_its_own_direction() {
    let lines = "Secret a | kapp.k14s.io/change-rule: upsert after upserting db-x, \
            kapp.k14s.io/change-rule.2: delete after deleting change-groups.kapp.k14s.io/rbac
        Secret x/b | kapp.k14s.io/change-group.one: 'db-{namespace}'\nSecret x/c | kapp.k14s.io/change-group: db-x
        Role x/role | kapp.k14s.io/change-rule: upsert before upserting db-x";
    assert_plan(&planned(Apply, lines), "role < b c < a", "");
    assert_plan(&planned(Delete, lines), "b c role < a", "");
}

#[test]
fn what_is_kept_or_never_applied_is_set_aside() {
    let lines = "Namespace n\nSecret n/kept | helm.sh/resource-policy: keep\nPod test | helm.sh/hook: test
        Secret local | config.kubernetes.io/local-config: 'true'";
    let causes = |plan: &Plan| Vec::from_iter(plan.skipped.iter().map(|skipped| skipped.cause.as_str())).join(" ");
    let (apply, delete) = (planned(Apply, lines), planned(Delete, lines));
    assert_plan(&apply, "n < kept", "");
    assert_plan(&delete, "n", "not-kept");
    assert_eq!([causes(&apply), causes(&delete)], ["hook local", "hook local kept"]);
}
