use super::*;

fn like(tool: Tool, direction: Direction, lines: &str) -> Plan {
    plan_text(&bundle(lines), direction, &PlanOptions { like: Some(tool), ..Default::default() })
}

#[test]
fn helm_stops_at_its_own_crd_and_deletes_the_operator_too_soon() {
    let all = format!("{CRD}{OPERATOR}\nService ops/service\nJob ops/job");
    let install = "account < crd < role < binding < service < operator < job < widget";
    assert_plan(&like(Tool::Helm, Apply, &all), install, "would-fail!");
    let uninstall = "service < job < operator < binding < role < crd < account < widget";
    assert_plan(&like(Tool::Helm, Delete, &all), uninstall, "would-hang!");

    let in_folder = "---\n# Source: a/crds/a.yaml\n".to_owned() + &bundle(&format!("{CRD}\nWidget widget"));
    let options = PlanOptions { like: Some(Tool::Helm), ..Default::default() };
    assert_plan(&plan_text(&in_folder, Apply, &options), "crd < widget", "");
    assert_plan(&plan_text(&in_folder, Delete, &options), "widget", "");
}

#[test]
fn helm_runs_hooks_alone_and_never_deletes_them() {
    let lines = "Job b | helm.sh/hook: pre-install | spec: {template: {spec: {serviceAccountName: account}}}
        Secret c | helm.sh/hook: pre-install, helm.sh/hook-weight: '-1'\nJob a | helm.sh/hook: pre-install
        Job upgrade | helm.sh/hook: pre-upgrade\nJob z | helm.sh/hook: post-install\nServiceAccount account";
    assert_plan(&like(Tool::Helm, Apply, lines), "c < a < b < account < z", "would-hang!");
    assert_plan(&like(Tool::Helm, Delete, lines), "account", "");
}

#[test]
fn a_bare_pod_is_refused_where_a_deployment_recovers() {
    let lines = "PriorityClass class\nPod pod | | spec: {priorityClassName: class}
        Deployment web | | spec: {template: {spec: {priorityClassName: class}}}";
    assert_plan(&like(Tool::ArgoCd, Apply, lines), "pod web class", "would-fail!");
}

#[test]
fn argo_cd_moves_definitions_up_and_hangs_on_a_later_wave() {
    let lines = format!(
        "{CRD}\nWidget b | wave: '-1'\nGadget a | wave: '-1'\nSecret late | wave: '1'
        Pod pod | | spec: {{volumes: [{{secret: {{secretName: late}}}}]}}"
    );
    assert_plan(&like(Tool::ArgoCd, Apply, &lines), "a crd b < pod < late", "would-hang!");
    assert_plan(&like(Tool::ArgoCd, Delete, OPERATOR), "role binding account operator widget", "would-hang");
    let later = OPERATOR.replace("shop/widget", "shop/widget | wave: '1'");
    assert_plan(&like(Tool::ArgoCd, Delete, &later), "widget < role binding account operator", "");
}

#[test]
fn flux_starts_a_workload_before_its_policy_and_ignores_depends_on() {
    let lines = "NetworkPolicy a/policy\nDeployment a/web\nNamespace a\nStorageClass class
        Secret a/secret | after: apps/namespaces/a/Deployment/web";
    assert_plan(&like(Tool::Flux, Apply, lines), "a < class < secret web policy", "unprotected! annotation-ignored");
    assert_plan(&like(Tool::Flux, Delete, lines), "policy web secret class a", "unprotected! annotation-ignored");
    let unselected = "Deployment a/web\nNetworkPolicy a/policy | | spec: {podSelector: {matchLabels: {app: db}}}";
    assert_plan(&like(Tool::Flux, Apply, unselected), "web policy", "");
}

#[test]
fn cli_utils_registers_a_mutating_webhook_before_its_backend() {
    let all = format!("{CRD}{OPERATOR}{WEBHOOK}");
    let apply = like(Tool::CliUtils, Apply, &all);
    assert_plan(&apply, "crd webhook account role binding service operator < widget", "would-fail would-fail");
    assert_eq!(
        order(&like(Tool::CliUtils, Delete, &all)),
        "widget < operator service binding role account webhook crd"
    );
    assert_eq!(
        codes(&like(Tool::CliUtils, Apply, &all.replace("{clientConfig", "{failurePolicy: Ignore, clientConfig"))),
        ""
    );
    assert_eq!(codes(&like(Tool::CliUtils, Apply, "Secret a | after: /Node/b")), "external-dependency!");
}
