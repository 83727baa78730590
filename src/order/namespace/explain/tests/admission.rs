use super::*;

const API: &str = "admissionregistration.k8s.io/v1";
const UNREACHABLE: &str = r#"Internal error occurred: failed calling webhook "guard.example.com": no such service"#;
const DENY: &str = "validationActions: [Deny]";
const NO_PARAMETER: &str = "paramRef: {name: limits, parameterNotFoundAction: Deny}";

fn rule(operation: &str, resource: &str) -> String {
    format!("{{apiGroups: [''], apiVersions: [v1], operations: ['{operation}'], resources: ['{resource}']}}")
}

fn webhook(rule: &str, rest: &str) -> String {
    let client = "clientConfig: {service: {namespace: hooks, name: guard}}";
    let webhooks = format!("webhooks: [{{name: guard.example.com, {client}, rules: [{rule}], {rest}}}]");
    global(API, "ValidatingWebhookConfiguration", "guard", &webhooks)
}

fn backend(namespace: &str, ready: bool) -> String {
    format!(
        "{{apiVersion: v1, kind: Service, metadata: {{name: guard, namespace: {namespace}}}}}\n---\n\
         {{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, endpoints: [{{conditions: {{ready: {ready}}}}}], \
         metadata: {{name: guard-1, namespace: {namespace}, labels: {{kubernetes.io/service-name: guard}}}}}}"
    )
}

fn policy(rule: &str, expression: &str, binding: &str) -> String {
    let spec = format!(
        "spec: {{paramKind: {{apiVersion: v1, kind: ConfigMap}}, matchConstraints: {{resourceRules: [{rule}]}}, \
         validations: [{{expression: '{expression}'}}]}}"
    );
    let binding =
        global(API, "ValidatingAdmissionPolicyBinding", "bound", &format!("spec: {{policyName: rules, {binding}}}"));
    format!("{}\n---\n{binding}", global(API, "ValidatingAdmissionPolicy", "rules", &spec))
}

#[test]
fn a_dead_webhook_keeps_what_it_matches_and_all_after_it() {
    let guard = webhook(&rule("DELETE", "configmaps"), "objectSelector: {matchLabels: {keep: 'yes'}}");
    let answer =
        explain(&[&failing(UNREACHABLE), &config("name: c"), &config("name: b, labels: {keep: 'yes'}"), &guard]);
    assert_eq!(chain(&answer), ["guard webhook-down", "b delete-refused 0", "c behind-refused-delete 0"]);
}

#[test]
fn a_webhook_is_blamed_only_for_requests_that_it_matches() {
    let would_hang = |rule: &str, rest| {
        explain(&[ACTIVE, &config("name: a, labels: {x: z}"), &webhook(rule, rest), &note("")]).stuck
    };
    let deletes = rule("DELETE", "configmaps");
    for rule in [&deletes, &rule("*", "*"), &rule("DELETE", "*/*"), &rule("DELETE", "configmaps/*")] {
        assert!(
            would_hang(rule, "namespaceSelector: {matchLabels: {team: a}}, objectSelector: {matchLabels: {x: z}}"),
            "{rule}"
        );
    }
    for rule in [
        rule("CREATE", "configmaps"),
        rule("UPDATE", "configmaps"),
        rule("DELETE", "secrets"),
        rule("DELETE", "*/status"),
        deletes.replace("['']", "[apps]"),
        deletes.replace("v1", "v2"),
        deletes.replace('{', "{scope: Cluster, "),
    ] {
        assert!(!would_hang(&rule, ""), "{rule}");
    }
    for rest in [
        "failurePolicy: Ignore",
        "namespaceSelector: {matchLabels: {team: b}}",
        "objectSelector: {matchExpressions: [{key: x, operator: DoesNotExist}]}",
        "matchConditions: [{expression: 'request.name == \"b\"'}]",
    ] {
        assert!(!would_hang(&deletes, rest), "{rest}");
    }
}

#[test]
fn another_version_matches_unless_the_policy_is_exact() {
    let rule = "{apiGroups: [autoscaling], apiVersions: [v1], operations: [DELETE], resources: ['*']}";
    let scaler = object("autoscaling/v2", "HorizontalPodAutoscaler", "name: a", "");
    let would_hang = |rest| explain(&[ACTIVE, &scaler, &webhook(rule, rest), &note("")]).stuck;
    assert_eq!(["", "matchPolicy: Exact"].map(would_hang), [true, false]);
}

#[test]
fn a_backend_is_down_or_doomed_or_unchecked() {
    let guard = webhook(&rule("DELETE", "configmaps"), "");
    let ask = |guard: &str, context: &[&str]| explain(&[&[ACTIVE, &config("name: a"), guard], context].concat());
    assert_eq!(chain(&ask(&guard, &[&backend("hooks", false)]))[0], "guard webhook-down");
    assert_eq!(chain(&ask(&guard.replace("hooks,", "shop,"), &[&backend("shop", true)]))[0], "guard webhook-runs-here");
    for answer in [
        ask(&guard, &[]),
        ask(&guard, &[&backend("hooks", true)]),
        ask(&guard, &[&note("unread: {services: forbidden}")]),
    ] {
        assert!(!answer.stuck && is_unchecked(&answer, "guard.example.com"));
    }
}

#[test]
fn a_webhook_behind_pods_is_the_next_problem() {
    let guard = webhook(&rule("DELETE", "configmaps"), "");
    let answer = explain(&[&quiet(), &pod_until("10:05:30", ""), &config("name: a"), &guard, &note("")]);
    assert_eq!(
        (chain(&answer), answer.stuck, remarks(&answer)[0]),
        (vec!["web pod-in-grace".into()], true, "webhook-down")
    );
}

#[test]
fn a_refused_pod_opens_the_order() {
    let error =
        r#"pods "Unknown" is forbidden: ValidatingAdmissionPolicy 'rules' with binding 'bound' denied request: no"#;
    let keep = policy(&rule("DELETE", "pods"), "oldObject.spec.priority > 0", DENY);
    let answer = explain(&[&failing(error), &claim(), &pod("name: web", MOUNT), &keep]);
    assert_eq!(chain(&answer), ["bound policy-denies", "web delete-refused 0", "data claim-in-use 1"]);
    assert_eq!((answer.state.as_str(), remarks(&answer)), ("content", vec!["order-fails-open"]));
}

#[test]
fn a_policy_must_be_enforced_and_bound_to_the_object() {
    let would_hang =
        |binding: &str| explain(&[ACTIVE, &config("name: a"), &policy(&rule("DELETE", "*"), "false", binding)]).stuck;
    let within = |key: &str, rule: String| format!("{DENY}, matchResources: {{{key}: [{rule}]}}");
    let named = rule("*", "configmaps").replace('{', "{resourceNames: [a], ");
    assert!(would_hang(DENY) && would_hang(&within("resourceRules", rule("*", "configmaps"))));
    assert!(!would_hang("validationActions: [Warn, Audit]"));
    assert!(!would_hang(&within("resourceRules", rule("*", "secrets"))));
    assert!(!would_hang(&within("excludeResourceRules", rule("*", "configmaps"))));
    // The delete of a collection names no object.
    assert!(!would_hang(&within("resourceRules", named.clone())) && would_hang(&within("excludeResourceRules", named)));
}

#[test]
fn a_missing_parameter_refuses_the_removal_of_a_finalizer() {
    let held = config(&format!("name: a, finalizers: [a/a], {DELETED}"));
    let limits = policy(&rule("UPDATE", "configmaps"), "params.data.on", &format!("{DENY}, {NO_PARAMETER}"));
    let refused = ["bound policy-parameter-gone", "a finalizer-removal-refused 0"];
    assert_eq!(chain(&explain(&[&quiet(), &held, &limits])), refused);
    assert_eq!(chain(&explain(&[&quiet(), &held, &limits.replace("[Deny]", "[Warn]")])), refused);
    assert_eq!(
        chain(&explain(&[&quiet(), &held, &limits.replace("name: limits", "selector: {matchLabels: {a: b}}")])),
        refused
    );
    for harmless in [
        limits.replace("Action: Deny", "Action: Allow"),
        limits.replace("paramKind", "failurePolicy: Ignore, paramKind"),
        limits.replace("name: limits", "name: limits, namespace: elsewhere"),
    ] {
        assert_eq!(chain(&explain(&[&quiet(), &held, &harmless])), ["a finalizer-not-served"]);
    }
    let live = explain(&[ACTIVE, &config("name: a, finalizers: [a/a]"), &config("name: limits"), &limits]);
    assert_eq!(chain(&live), ["bound policy-parameter-here", "a finalizer-removal-refused 0"]);
}

#[test]
fn a_gate_that_may_be_healthy_is_blamed_only_when_nothing_else_explains() {
    let gate = policy(&rule("UPDATE", "*"), "object.spec.ok", DENY);
    assert_eq!(
        chain(&explain(&[&quiet(), &claim(), &gate])),
        ["bound policy-denies", "data finalizer-removal-refused 0"]
    );
    let answer = explain(&[&quiet(), &config(&format!("name: a, finalizers: [a/a], {DELETED}")), &gate]);
    assert_eq!((chain(&answer), is_unchecked(&answer, "bound")), (vec!["a finalizer-not-served".into()], true));
}

#[test]
fn admission_can_refuse_the_last_step() {
    let guard = webhook(&rule("UPDATE", "namespaces/finalize"), "");
    let refused = ["guard webhook-down", "shop finalize-refused 0"];
    assert_eq!(chain(&explain(&[&quiet(), &guard])), refused);
    assert_eq!(chain(&explain(&[ACTIVE, &guard, &note("")])), refused);
    assert_eq!(chain(&explain(&[&quiet(), &guard.replace("/finalize", "")])), ["shop awaiting-pass"]);
}

#[test]
fn an_error_is_out_of_date_once_its_webhook_is_known_to_be_gone() {
    assert_eq!(chain(&explain(&[&failing(UNREACHABLE), &config("name: a")])), ["a delete-failed"]);
    let mended = explain(&[&failing(UNREACHABLE), &config("name: a"), &note("")]);
    assert_eq!((chain(&mended), mended.stuck), (vec!["shop awaiting-pass".into()], false));
}

#[test]
fn an_exemption_adds_only_what_the_selector_lacks() {
    let added = |gate: &str| {
        let answer = explain(&[ACTIVE, &config("name: a"), gate, &note("")]);
        let patch: serde_json::Value = serde_json::from_str(command(&answer, 0).split('\'').nth(1).unwrap()).unwrap();
        assert_eq!(patch[0]["op"], "test");
        let add = patch.as_array().unwrap().last().unwrap();
        let requirement = r#"{"key":"kubernetes.io/metadata.name","operator":"NotIn","values":["shop"]}"#;
        format!("{} {}", add["path"].as_str().unwrap(), add["value"].to_string().replace(requirement, "R"))
    };
    let deletes = rule("DELETE", "configmaps");
    assert_eq!(
        added(&webhook(&deletes, "namespaceSelector: {}")),
        "/webhooks/0/namespaceSelector/matchExpressions [R]"
    );
    assert_eq!(
        added(&webhook(&deletes, "namespaceSelector: {matchExpressions: [{key: team, operator: Exists}]}")),
        "/webhooks/0/namespaceSelector/matchExpressions/- R"
    );
    assert_eq!(
        added(&policy(&deletes, "false", DENY)),
        r#"/spec/matchResources {"namespaceSelector":{"matchExpressions":[R]}}"#
    );
}
