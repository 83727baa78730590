use super::*;
use crate::Verdict;

#[test]
fn the_example_breaks_its_rule() {
    let results = Checker::default().check(&source(include_str!("../../../../examples/crd.yaml")));
    assert_eq!(results.iter().map(summary).collect::<Vec<_>>(), ["", "spec.minWorkers Invalid"]);
    assert!(results[1].findings[0].message.contains("which is 10"));
    assert_eq!(results[1].findings[0].line, Some(38));
}

#[test]
fn a_kind_without_a_schema_is_unknown() {
    let crd = crd("{type: object}");
    for (from, to, help) in
        [("Pool", "Pol", "\"Pool\"?"), ("example", "exampel", "\"example.com\"?"), ("v1", "v2", "\"v1\"")]
    {
        let judgement = judge(Some(&crd), None, &pool("{}").replace(from, to));
        assert_eq!(judgement.verdict, Verdict::Unknown);
        assert!(judgement.findings[0].help.as_ref().unwrap().contains(help), "{to}");
    }
    let unserved = crd.replace("served: true", "served: false");
    assert_eq!(summary(&judge(Some(&unserved), None, &pool("{}"))), "apiVersion NotSupported");
}

#[test]
fn the_crd_in_the_same_source_wins() {
    let text = format!("{}---\n{}", crd("{type: integer}"), pool("1"));
    assert_eq!(judge(Some(&crd("{type: string}")), None, &text).verdict, Verdict::Accepted);
}

#[test]
fn unknown_fields_get_a_way_out() {
    let crd = crd(
        "{type: object, properties: {size: {type: string}, disk: {type: object, properties: {class: {type: string}}}}}",
    );
    let judgement = judge(Some(&crd), None, &pool("{sise: a, class: a, disk: {size: a}, size: 1}"));
    let helps: Vec<_> = judgement.findings.iter().filter_map(|finding| finding.help.as_deref()).collect();
    let down = "this belongs one level down, under \"disk\"";
    assert_eq!(helps, ["did you mean \"size\"?", down, "this belongs one level up", "quote it"]);
}

#[test]
fn checking_resumes_inside_declared_properties() {
    let schema = "{type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: object}}}";
    assert_creates(schema, &[("{b: {c: null}}", ""), ("{a: {b: null}}", "spec.a.b UnknownField")]);
}

#[test]
fn nulls_are_dropped_before_defaults_are_filled() {
    let schema = "{type: object, required: [a, b], properties: {a: {type: string, default: x}, b: {type: string}, \
        c: {type: string, nullable: true, enum: [x]}, d: {type: array, items: {type: string}}, \
        e: {type: array, items: {type: string, default: x}}}}";
    assert_creates(
        schema,
        &[
            ("{a: null, b: x, e: [null]}", ""),
            ("{b: null}", "spec.b Required"),
            ("{b: x, c: null, d: [null]}", "spec.c NotSupported, spec.d[0] TypeInvalid"),
        ],
    );
}

#[test]
fn keywords_have_the_servers_causes() {
    let text = "{type: string, minLength: 2, maxLength: 2, pattern: '^é'}";
    assert_creates(text, &[("éé", ""), ("é", "spec Invalid"), ("aaa", "spec Invalid, spec TooLong")]);
    let number = "{type: integer, minimum: 0, exclusiveMinimum: true, maximum: 6, multipleOf: 2}";
    assert_creates(number, &[("6.0", ""), ("0", "spec Invalid"), ("3", "spec Invalid"), ("1.5", "spec TypeInvalid")]);
    assert_creates(
        "{type: array, maxItems: 1, items: {x-kubernetes-int-or-string: true}}",
        &[("[1, a]", "spec TooMany")],
    );
    assert_creates("{type: string, format: date}", &[("2026-01-01", ""), ("today", "spec TypeInvalid")]);
    let either = "{type: object, properties: {a: {type: integer}, b: {type: integer}}, oneOf: [{required: [a]}, {required: [b]}]}";
    assert_creates(
        either,
        &[("{b: 1}", ""), ("{a: 1, b: 1}", "spec Invalid"), ("{}", "spec Invalid, spec.a Required")],
    );
}

#[test]
fn list_items_are_told_apart_by_their_defaulted_keys() {
    let schema = "{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a, b], \
        items: {type: object, properties: {a: {type: integer}, b: {type: integer, default: 0}}}}";
    assert_creates(schema, &[("[{a: 1}, {a: 1, b: 1}]", ""), ("[{a: 1}, {b: 0, a: 1}]", "spec[1] Duplicate")]);
}

#[test]
fn an_embedded_resource_needs_its_type() {
    let schema = "{type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}";
    assert_creates(
        schema,
        &[
            ("{apiVersion: v1, kind: A, metadata: {name: A_b}}", ""),
            ("{kind: A, metadata: {nme: a}}", "spec.apiVersion Required, spec.metadata.nme UnknownField"),
        ],
    );
}

#[test]
fn subresources_drop_the_status_and_bound_the_replicas() {
    let crd = crd_with(
        "subresources: {status: {}, scale: {specReplicasPath: .spec, statusReplicasPath: .status}}, \
         schema: {openAPIV3Schema: {type: object, properties: {spec: {type: integer}, status: {type: integer}}}}",
    );
    assert_eq!(summary(&judge(Some(&crd), None, &pool("-1\nstatus: text"))), ".spec Invalid");
}

#[test]
fn rules_see_values_as_their_schema_types_them() {
    let schema = "{type: object, properties: {a-b: {type: number}, wait: {type: string, format: duration}, \
        none: {type: string, nullable: true}, set: {type: array, x-kubernetes-list-type: set, items: {type: integer}}}, \
        x-kubernetes-validations: [{rule: \"self.a__dash__b / 2.0 == 0.5 && self.wait == duration('24h')\"}, \
        {rule: '!has(self.none) && self.set == [2, 1]', reason: FieldValueForbidden, fieldPath: .set}]}";
    assert_creates(
        schema,
        &[
            ("{a-b: 1, wait: 1d, none: null, set: [1, 2]}", ""),
            ("{wait: 1d, set: [1]}", "spec Invalid, spec.set Forbidden"),
            ("{a-b: x, wait: 1d, set: [1]}", "spec.a-b TypeInvalid, spec.set Forbidden, rule-error"),
        ],
    );
    let map = "{type: object, additionalProperties: {type: integer, maximum: 1, x-kubernetes-validations: [{rule: self < 2}]}}";
    assert_creates(map, &[("{k: 2}", "spec.k Invalid, spec[k] Invalid")]);
}
