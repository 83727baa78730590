use super::*;

#[test]
fn an_operator_with_its_crd_webhook_and_objects_has_no_cycle() {
    let all = format!("{CRD}{OPERATOR}{WEBHOOK}\nNamespace ops");
    assert_plan(&planned(Apply, &all), "ops crd role < service account < binding < operator < webhook < widget", "");
    assert_plan(&planned(Delete, &all), "widget < webhook crd < operator < binding service < role account < ops", "");
}

#[test]
fn an_operator_is_known_by_its_rights_or_its_webhook() {
    let is_operator = |lines: &str| planned(Delete, lines).edges.iter().any(|edge| edge.cause == "operator");
    let edited = |from, to| is_operator(&OPERATOR.replace(from, to));
    assert!(is_operator(OPERATOR));
    assert!(edited("[example.com]", "['*']") && edited("name: role}", "name: cluster-admin}"));
    assert!(edited("ClusterRoleBinding binding", "RoleBinding shop/binding"));
    assert!(!edited("ClusterRoleBinding binding", "RoleBinding ops/binding"));
    assert!(!edited("[update]", "[get, watch]") && !edited("widgets/", "gadgets/") && !edited("Deployment", "Job"));
    assert!(is_operator(&(OPERATOR.replace("[update]", "[get]") + WEBHOOK)));

    let aggregated = OPERATOR.replace("ClusterRole role | |", "ClusterRole part | ; labels: {to: role} |")
        + "\nClusterRole role | | aggregationRule: {clusterRoleSelectors: [{matchLabels: {to: role}}]}";
    assert!(is_operator(&aggregated));
}

#[test]
fn every_reference_of_a_pod_is_an_edge_with_a_reason() {
    let plan = planned(
        Apply,
        "Pod pod | | spec: {priorityClassName: high, imagePullSecrets: [{name: pull}], \
            initContainers: [{env: [{valueFrom: {secretKeyRef: {name: maybe, optional: true}}}]}], \
            volumes: [{projected: {sources: [{configMap: {name: settings}}]}}]}
        PriorityClass high\nSecret pull\nSecret maybe\nConfigMap settings\nConfigMap other/settings\nServiceAccount default",
    );
    assert_eq!(
        Vec::from_iter(plan.edges.iter().map(|edge| format!("{}: {}", edge.cause, edge.reason))),
        [
            r#"secret: Pod "pod" uses Secret "pull""#,
            r#"class: Pod "pod" uses PriorityClass "high""#,
            r#"config-map: Pod "pod" uses ConfigMap "settings""#,
            r#"reference: Pod "pod" uses Secret "maybe""#,
            r#"service-account: Pod "pod" runs as ServiceAccount "default""#,
        ]
    );
}

#[test]
fn a_volume_and_its_claim_may_name_each_other() {
    let lines = "Pod a/pod | | spec: {volumes: [{persistentVolumeClaim: {claimName: claim}}]}
        PersistentVolumeClaim a/claim | | spec: {volumeName: volume}
        PersistentVolume volume | | spec: {storageClassName: fast, claimRef: {namespace: a, name: claim}}
        StorageClass fast";
    assert_plan(&planned(Apply, lines), "fast < volume < claim < pod", "");
    assert_plan(&planned(Delete, lines), "pod < claim < volume < fast", "");
}

#[test]
fn network_policies_surround_the_workloads_of_their_namespace() {
    let lines = "Deployment a/web\nJob a/job\nDeployment b/far
        NetworkPolicy a/deny\nNetworkPolicy a/allow | | spec: {podSelector: {matchLabels: {app: db}}}";
    assert_plan(&planned(Apply, lines), "allow deny far < web job", "");
    assert_plan(&planned(Delete, lines), "web job far < allow deny", "");
}

#[test]
fn an_aggregated_api_comes_between_its_backend_and_its_objects() {
    let lines = "Gadget gadget
        APIService api | | spec: {group: example.com, service: {namespace: ops, name: service}}
        Service service | | spec: {selector: {app: op}}
        Pod backend | ; labels: {app: op, more: labels}\nPod bystander | ; labels: {app: other}";
    let options = PlanOptions { namespace: Some("ops".to_owned()), ..Default::default() };
    let plan = plan_text(&bundle(lines), Apply, &options);
    assert_plan(&plan, "bystander service < backend < api < gadget", "");
    assert_eq!([0, 2].map(|wave| plan.waves[wave][0].namespace.as_deref()), [Some("ops"), None]);
    assert_eq!(codes(&planned(Apply, lines)), "unchecked");
}

#[test]
fn an_admission_policy_follows_its_parameters() {
    for reference in ["name: limits, namespace: a", "name: limits", "selector: {matchLabels: {role: limits}}"] {
        let lines = format!(
            "ValidatingAdmissionPolicyBinding binding | | spec: {{policyName: policy, paramRef: {{{reference}}}}}
            ValidatingAdmissionPolicy policy | | spec: {{paramKind: {{apiVersion: v1, kind: ConfigMap}}}}
            ConfigMap a/limits | ; labels: {{role: limits}}\nConfigMap a/other"
        );
        assert_plan(&planned(Delete, &lines), "binding other < policy < limits", "");
    }
}

#[test]
fn a_certificate_comes_before_the_workload_that_mounts_its_secret() {
    let lines = "Pod a/pod | | spec: {volumes: [{secret: {secretName: tls}}]}
        Certificate a/certificate | | spec: {secretName: tls, issuerRef: {name: issuer}}\nIssuer a/issuer
        ClusterRoleBinding admin | | roleRef: {kind: ClusterRole, name: cluster-admin}, \
            subjects: [{kind: User, name: 'system:serviceaccount:a:default'}]";
    assert_plan(&planned(Apply, lines), "admin issuer < certificate < pod", "");
}

#[test]
fn owners_go_first_and_an_operators_pod_outlives_its_objects() {
    let owned = |kind, name| format!("; ownerReferences: [{{apiVersion: apps/v1, kind: {kind}, name: {name}}}]");
    let lines = format!(
        "{OPERATOR}\nReplicaSet ops/set | {}\nPod ops/pod | {} | spec: {{serviceAccountName: account}}",
        owned("Deployment", "operator"),
        owned("ReplicaSet", "set")
    );
    assert_plan(&planned(Delete, &lines), "widget < operator < set < pod < binding < role account", "");
}
