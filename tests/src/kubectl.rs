//! The reader, against kubectl itself.

use kubeverdict::{Member, MergeRequest, Source};
use serde_json::Value as Json;

use crate::support::{Kubernetes, NOW, run_with_input};

/// Each is the value of `status.v`.
const VALUES: &[&str] = &[
    "[y, N, yes, On, OFF, yEs, ~, Null, nULL, '', 'true']",
    "[0644, 0o17, 0X1f, -0b11, 089, 1_000, +1, _1, 0x, 1:30, 2025-01-01, =]",
    "[1e3, 1.0, 1., 1.10, .5, 1e400, 9223372036854775807, 9223372036854775808, 1.2345678901234567e18]",
    "{on: a, 010: b, 1.5: c, 1e21: d, 2025-01-01: e}",
    "[!!str 1, !Foo 1, !!int '1', !!binary aGk=]",
    "{a: 1, a: 2}",
    "[&a {k: a, x: 1}, &b {k: b}, {k: own, <<: *a}, {<<: [*b, *a], x: 2}]",
    "|+\n    kept\n\n",
    ">\r\n    folded\r\n    text",
    "|\n    no final newline",
    "[\nunder-indented,\n'a\n  b']",
    "\"it\\'s \\x41 \\U0001F600\"#comment",
    "1\n...\n  lost: 2",
    "a\tb\t# comment",
    ".inf",
    "{null: 1}",
    "{{ template }}",
    "*missing",
    "[a?b]",
    "\"\\/\"",
    "!!int a",
    "1\n\t\n  w: 2",
    "\n  -\ta",
    "1\n--- text",
    "a\u{7f}",
];

#[test]
fn values_are_read_as_kubectl_reads_them() {
    let Some(kubernetes) = Kubernetes::find() else { return };
    for value in VALUES {
        let text = format!("apiVersion: example.com/v1\nkind: Sample\nmetadata: {{name: a}}\nstatus:\n  v: {value}");
        let mut kubectl = kubernetes.command("kubectl");
        let output = run_with_input(kubectl.args("label --local -f - a=b -ojson".split(' ')), text.as_bytes());
        let theirs =
            output.status.success().then(|| serde_json::from_slice::<Json>(&output.stdout).unwrap()["status"].take());
        assert_eq!(ours(text).map(by_value), theirs.map(by_value), "{value:?}");
    }
}

/// A member's status comes back from a merge as it was read.
fn ours(text: String) -> Option<Json> {
    let request = MergeRequest {
        template: Source::new("template", "kind: Sample"),
        members: vec![Member { cluster: "only".to_owned(), object: Source::new("member", text) }],
        now: NOW.to_owned(),
        ..Default::default()
    };
    let merged = kubeverdict::merge(&request, &Default::default()).unwrap();
    serde_json::from_str::<Json>(&merged.federated).unwrap()["clusters"][0].get("remoteStatus").cloned()
}

/// Go writes a float above `i64::MAX` without an exponent, which serde then reads as an unsigned integer.
fn by_value(json: Json) -> Json {
    match json {
        Json::Number(number) if !number.is_i64() => number.as_f64().into(),
        Json::Array(items) => items.into_iter().map(by_value).collect(),
        Json::Object(members) => members.into_iter().map(|(key, value)| (key, by_value(value))).collect(),
        other => other,
    }
}
