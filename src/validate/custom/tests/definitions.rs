use super::*;

#[test]
fn a_schema_must_be_structural() {
    for (schema, expected) in [
        ("{x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}", ""),
        ("{type: object, properties: {a: {}}}", ".properties[a].type Required"),
        (
            "{type: object, x-kubernetes-embedded-resource: true, \
             properties: {metadata: {type: object, properties: {labels: {type: object, default: {a: b}}}}}}",
            "",
        ),
        ("{type: array}", ".items Required"),
        ("{type: string, oneOf: [{type: string}]}", ".oneOf[0].type Forbidden"),
        ("{type: string, pattern: '(?=a)'}", ".pattern Invalid"),
        ("{type: string, $ref: a}", ".$ref Forbidden"),
        ("{type: string, enum: [a], default: b}", ".default NotSupported"),
        ("{type: object, default: {a: 1}}", ".default Invalid"),
        ("{type: integer, default: 1, x-kubernetes-validations: [{rule: self > 1}]}", ".default Invalid"),
        ("{type: array, x-kubernetes-list-type: set, items: {type: object}}", ".items.x-kubernetes-map-type Invalid"),
        (
            "{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], \
             items: {type: object, properties: {a: {type: string}}}}",
            ".items.properties[a].default Required",
        ),
        (
            "{type: object, x-kubernetes-validations: [{rule: has(self.a)}]}",
            ".x-kubernetes-validations[0].rule Invalid",
        ),
        ("{type: string, x-kubernetes-validations: [{rule: self}]}", ".x-kubernetes-validations[0].rule Invalid"),
        (
            "{type: array, items: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}}",
            ".items.x-kubernetes-validations[0].rule Invalid",
        ),
    ] {
        let found = summary(&judge(None, None, &crd(schema)));
        assert_eq!(found.trim_start_matches("spec.validation.openAPIV3Schema.properties[spec]"), expected, "{schema}");
    }
}

#[test]
fn names_and_versions_must_agree() {
    let valid = crd("{type: string}");
    for (from, to, is_update, expected) in [
        ("plural: pools", "plural: ponds", false, "metadata.name Invalid"),
        ("example.com", "example.k8s.io", false, "metadata.annotations[api-approved.kubernetes.io] Required"),
        ("storage: true", "storage: false", false, "spec.versions Invalid, status.storedVersions Invalid"),
        ("scope:", "conversion: {strategy: None}, scope:", true, ""),
        ("Namespaced", "Cluster", true, "spec.scope Invalid"),
        ("name: v1", "name: v2", true, "status.storedVersions[0] Invalid"),
    ] {
        assert_eq!(summary(&judge(None, is_update.then_some(&*valid), &valid.replace(from, to))), expected, "{to}");
    }
}
