use super::*;

#[track_caller]
fn assert_updates(schema: &str, cases: &[(&str, &str, &str)]) {
    for (old, new, expected) in cases {
        assert_eq!(summary(&judge(Some(&crd(schema)), Some(&pool(old)), &pool(new))), *expected, "{old} to {new}");
    }
}

#[test]
fn a_transition_rule_needs_both_values() {
    let schema = "{type: object, properties: {a: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}, \
        b: {type: integer, default: 1, x-kubernetes-validations: [{rule: self == oldSelf}]}}}";
    assert_updates(schema, &[("{}", "{a: 1, b: 1}", ""), ("{a: 1, b: 2}", "{a: 2}", "spec.a Invalid, spec.b Invalid")]);
    let optional =
        "{type: integer, x-kubernetes-validations: [{rule: self > oldSelf.orValue(5), optionalOldSelf: true}]}";
    assert_creates(optional, &[("2", "spec Invalid")]);
    assert_updates(optional, &[("1", "2", ""), ("2", "2", "spec Invalid")]);
}

#[test]
fn faults_of_unchanged_values_are_forgiven() {
    let schema = "{type: object, required: [c], properties: {a: {type: integer, maximum: 0, \
        x-kubernetes-validations: [{rule: self < 1}]}, b: {type: integer}, c: {type: integer}}}";
    assert_updates(
        schema,
        &[
            ("{a: 1}", "{a: 1}", ""),
            ("{a: 1}", "{a: 1, b: 1}", "spec.c Required"),
            ("{a: 1, c: 1}", "{a: 2, c: 1}", "spec.a Invalid, spec.a Invalid"),
            ("{a: x, d: 1}", "{a: x}", "spec.a Invalid"),
            ("{d: 1}", "{d: 1}", "spec.d UnknownField"),
        ],
    );
}

#[test]
fn a_value_with_undeclared_fields_counts_as_changed() {
    let schema = "{type: object, required: [a], x-kubernetes-preserve-unknown-fields: true}";
    assert_updates(schema, &[("{}", "{}", ""), ("{b: 1}", "{b: 1}", "spec.a Required")]);
    let crd = crd_with("schema: {openAPIV3Schema: {type: object, required: [a], properties: {spec: {type: integer}}}}");
    assert_eq!(summary(&judge(Some(&crd), Some(&pool("1")), &pool("1"))), "a Required");
}

#[test]
fn only_keyed_items_are_matched() {
    let items = "items: {type: object, properties: {k: {type: integer, maximum: 1}}}";
    let keyed = format!("{{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], {items}}}");
    assert_updates(&keyed, &[("[{k: 2}]", "[{k: 1}, {k: 2}]", ""), ("[{k: 1}, {k: 1}]", "[{k: 0}, {k: 0}]", "")]);
    let plain = format!("{{type: array, {items}}}");
    assert_updates(&plain, &[("[{k: 2}]", "[{k: 2}]", ""), ("[{k: 2}]", "[{k: 2}, {k: 1}]", "spec[0].k Invalid")]);
}
