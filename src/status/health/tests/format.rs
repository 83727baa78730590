use super::{ask, check_by, judged_by};

const EXAMPLE: &str = include_str!("../../../../examples/rules.yaml");

fn file(rules: &str) -> String {
    format!("formatVersion: 1\nhealth: [{rules}]")
}

/// A rule for `a.io` that says Degraded when `clause` holds.
fn degraded_when(clause: &str) -> String {
    file(&format!("{{group: a.io, checks: [{{when: {clause}, health: Degraded}}], otherwise: Healthy}}"))
}

#[test]
fn the_example_works() {
    check_by(
        &[EXAMPLE],
        "bakery.example.com/v1 Oven",
        "spec: {doorOpen: true} => Suspended DoorOpen
        status: {<Lit=False/IgniterFault>} => Degraded IgniterFault
        spec: {degrees: 200}, status: {degrees: 90, mode: Baking} => Progressing Preheating
        spec: {degrees: 200}, status: {degrees: 200, mode: Baking} => Healthy Baking
        status: {mode: Cleaning} => Progressing NotReady",
    );
    let body = "spec: {degrees: 200}, status: {degrees: 90}";
    let reason = judged_by(&[EXAMPLE], "bakery.example.com/v1 Oven", body).reason;
    assert_eq!(reason, "status.degrees is 90, less than the 200 of spec.degrees");
}

#[test]
fn each_clause_holds_only_when_it_should() {
    let cases = [
        ("{field: status.a, is: [up, 2]}", "a: UP", "a: upper"),
        ("{field: status.a, is: 2}", "a: '2'", "a: 20"),
        ("{field: status.a, is: 'err*'}", "a: Error", "a: NoErr"),
        ("{field: status.a, is: '*err'}", "a: NoErr", "a: Error"),
        ("{field: status.a, is: '*err*'}", "a: éErré", "a: ér"),
        ("{field: status.a, is: '*'}", "a: b", "b: a"),
        ("{field: status.a, isNot: up}", "b: up", "a: up"),
        ("{field: status.a, exists: true}", "a: false", "a: []"),
        ("{field: status.a, exists: false}", "a: ''", "a: 0"),
        ("{field: status.a.*.b, is: x}", "a: {p: {b: w}, q: {b: x}}", "a: []"),
        ("{field: status.a.-1, is: x}", "a: [w, x]", "a: [x, w]"),
        ("{field: [status, a.b], is: x}", "a.b: x", "a: {b: x}"),
        ("{field: status.a, lessThan: status.b.*}", "a: 2, b: [1, 2]", "a: 3, b: [1, 2]"),
        ("{field: status.a, lessThan: status.b}", "b: 1", "a: -1"),
        ("{field: status.l.*.a, differsFrom: status.l.*.b}", "l: [{a: 1}, {a: 2, b: 2}]", "l: [{}, {a: 2, b: 2}]"),
        ("{field: status.l.*, differsFrom: status.b}", "l: [1, 2], b: 1", "l: [1, 1], b: 1"),
        ("{condition: Lit}", "<Lit=Unknown>", "<Hot=True>"),
        ("{condition: Lit, status: 'False', reason: Wet}", "<Lit=False/Wet>", "<Lit=False Hot=False/Wet>"),
        ("{condition: Lit, under: status.a.*}", "a: [{<Lit=True>}]", "<Lit=True>"),
        ("[{condition: Lit}, {condition: Hot}]", "<Lit=True Hot=True>", "<Lit=True>"),
    ];
    for (clause, holds, fails) in cases {
        let table = format!("status: {{{holds}}} => Degraded\nstatus: {{{fails}}} => Healthy");
        check_by(&[&degraded_when(clause)], "a.io/v1 A", &table);
    }
}

#[test]
fn the_most_specific_rule_is_asked_first() {
    let rules = file(
        "{group: '*.io', otherwise: Unknown}, {group: '*.a.io', otherwise: Missing},
        {group: b.a.io, otherwise: Degraded}, {group: b.a.io, kind: [K], otherwise: Suspended}",
    );
    let expected = [
        ("b.a.io/v1 K", "Suspended"),
        ("b.a.io/v1 L", "Degraded"),
        ("c.b.a.io/v1 K", "Missing"),
        ("a.io/v1 K", "Unknown"),
    ];
    for (of_type, health) in expected {
        check_by(&[&rules], of_type, &format!("spec: {{}} => {health}"));
    }
}

#[test]
fn a_users_rule_outranks_the_rest_and_passes_on_what_it_does_not_decide() {
    let rules = file("{group: ['', '*.io'], checks: [{when: {field: spec.skip, is: true}, health: Healthy}]}");
    for of_type in ["v1 Pod", "argoproj.io/v1alpha1 Workflow"] {
        let table = "spec: {skip: true}, status: {phase: Failed} => Healthy Skip Current
            status: {phase: Failed} => Degraded Failed Current";
        check_by(&[&rules], of_type, table);
    }
}

#[test]
fn a_faulty_rule_is_refused_with_its_place() {
    let refusal = |rules: String| ask("{}", &[&rules]).unwrap_err();
    let misspelt = refusal(file("{group: a.io, otherwize: Healthy}")).to_string();
    assert_eq!(misspelt, r#"test.yaml:2:24: unknown key "otherwize": did you mean otherwise?"#);
    let cases = [
        (file("{otherwise: Healthy}"), "health[0].group must be a string, but it is missing"),
        (file("{group: a.io/v1, otherwise: Healthy}"), "a group has no version"),
        (file("{group: '*', otherwise: Healthy}"), "a group has no version"),
        (file("{group: a.io, kind: '*', otherwise: Healthy}"), "leave kind out"),
        (file("{group: a.io}"), "decides nothing"),
        (file("{group: a.io, otherwise: Helthy}"), "did you mean Healthy?"),
        (file("{group: a.io, checks: [{health: Healthy}]}"), "when must be a map, but it is missing"),
        (file("{group: a.io, checks: [{when: {condition: A}, health: Healthy, cause: a b}]}"), "one CamelCase word"),
        (degraded_when("{feild: status.a, is: b}"), "did you mean field?"),
        (degraded_when("{is: b}"), "with condition or field"),
        (degraded_when("{condition: A, is: b}"), "use condition, status, reason or under"),
        (degraded_when("{field: status.a}"), "exactly one of"),
        (degraded_when("{field: status.a, is: b, isNot: c}"), "exactly one of"),
        (degraded_when("{field: phase, is: b}"), "starts with metadata, spec or status"),
        (degraded_when("{field: status..a, is: b}"), "empty key"),
        (degraded_when("{field: 'status.a[0]', is: b}"), "no brackets"),
        (degraded_when("{field: status.a, is: a*b}"), "only at the start or end"),
        (degraded_when("{field: status.a, is: ''}"), "use exists: false"),
        (degraded_when("{field: status.a, is: {}}"), "but it is a map"),
    ];
    for (rules, expected) in cases {
        let error = refusal(rules);
        assert!(error.message.contains(expected) && error.line == Some(2), "{error}");
    }
}
