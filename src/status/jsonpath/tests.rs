use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::Selection;
use crate::object::testing::tree;

const STATUS: &str = "
replicas: 3
ports: [80, 81, 82, 83]
usage: {example.com/gpu: 1, cpu: 2}
conditions:
- {type: Ready, status: 'True', age: 5}
- {type: Synced, status: 'False', age: 50, details: {reason: Slow}}
";

fn collect(paths: &[&str]) -> Json {
    let paths: Vec<_> = paths.iter().map(|&path| path.to_owned()).collect();
    Selection::parse(&paths).unwrap().unwrap().apply(tree(STATUS).root()).root().to_json()
}

#[test]
fn every_spelling_of_a_field_means_the_same() {
    for path in [
        "{.status.replicas}",
        ".status.replicas",
        "$.status['replicas']",
        "status.replicas",
        "replicas",
        "{ .replicas }",
    ] {
        assert_eq!(collect(&[path]), json!({"replicas": 3}), "{path}");
    }
    assert_eq!(collect(&[r".usage.example\.com/gpu"]), json!({"usage": {"example.com/gpu": 1}}));
    assert_eq!(collect(&[".status"]), tree(STATUS).root().to_json());
}

#[test]
fn items_are_picked_by_index_and_slice() {
    for (picker, ports) in [
        ("0", json!([80])),
        ("-1,1", json!([81, 83])),
        ("1:3", json!([81, 82])),
        ("-2:", json!([82, 83])),
        ("::2", json!([80, 82])),
    ] {
        assert_eq!(collect(&[&format!(".ports[{picker}]")]), json!({"ports": ports}), "{picker}");
    }
}

#[test]
fn filters_compare_by_type() {
    let types = |filter: &str| collect(&[&format!(".conditions[?({filter})].type")]);
    let only = |name: &str| json!({"conditions": [{"type": name}]});
    assert_eq!(
        ["@.type==\"Ready\"", "@.status != 'False'", "@.age <= 5"].map(types),
        [only("Ready"), only("Ready"), only("Ready")]
    );
    assert_eq!(["@.details.reason", "@.age > 5.5"].map(types), [only("Synced"), only("Synced")]);
    assert_eq!(types("@.status == true"), json!({}));
}

#[test]
fn paths_add_up_and_keep_the_shape() {
    assert_eq!(
        collect(&[".conditions[*]['type','age']", "..reason", ".absent.deep", ".usage", ".usage.cpu"]),
        json!({
            "usage": {"example.com/gpu": 1, "cpu": 2},
            "conditions": [{"type": "Ready", "age": 5}, {"type": "Synced", "age": 50, "details": {"reason": "Slow"}}],
        })
    );
}

#[test]
fn a_bad_path_says_where() {
    let error = |path: &str| Selection::parse(&[path.to_owned()]).unwrap_err().message;
    assert_eq!(error("{.a[1}"), r#"the field "{.a[1}" is not a JSONPath: expected ] at character 6"#);
    assert!(error(".a[?(@.b == c)]").contains("expected a quoted string"));
    assert!(error(".spec.replicas").contains("outside .status"));
    assert!(error("..a..b").contains("only once"));
    assert!(error("").contains("expected a key"));
}

proptest! {
    #[test]
    fn a_path_is_refused_or_takes_part_of_the_status(path in r#"([.\[\]{}*?@():,'"\\=<é-]|ports|usage|[0-9]{1,20}){0,10}"#) {
        if let Ok(Some(selection)) = Selection::parse(&[path]) {
            let whole = tree(STATUS);
            prop_assert!(selection.apply(whole.root()).root().members().all(|member| whole.root().get(member.key()).exists()));
        }
    }
}
