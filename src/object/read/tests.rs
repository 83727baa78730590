//! Expected values are what kubectl 1.34 printed for the same text.

use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::fault::Problem;
use super::*;
use crate::object::testing::source;
use crate::object::{Locator, limits};

fn read(text: &str) -> Vec<Json> {
    documents(text)
        .map(|document| document.unwrap_or_else(|fault| panic!("{text:?}: {fault}")).tree.root().to_json())
        .collect()
}

fn value(yaml: &str) -> Json {
    read(&format!("v: {yaml}\n"))[0]["v"].clone()
}

/// The first fault, with its line and column.
fn fault(text: &str) -> (Problem, u32, u32) {
    let fault = manifests(text).find_map(Result::err).unwrap_or_else(|| panic!("{text:?} was accepted"));
    let position = Locator::new(&source(text)).position(fault.place.start);
    (fault.problem, position.line, position.column)
}

fn losses(text: &str) -> Vec<(LossKind, &str)> {
    manifests(text).flat_map(|document| document.unwrap().losses).map(|loss| (loss.kind, loss.place.of(text))).collect()
}

#[test]
fn booleans_and_nulls_are_yaml_1_1() {
    assert_eq!(
        value("[y, Yes, ON, n, no, Off, yEs, tRue]"),
        json!([true, true, true, false, false, false, "yEs", "tRue"])
    );
    assert_eq!(value("[~, Null, NULL, nULL, 'null']"), json!([null, null, null, "nULL", "null"]));
    assert_eq!(value(""), json!(null));
}

#[test]
fn integers_take_go_prefixes_and_separators() {
    assert_eq!(
        value("[0644, 0o644, 0X1f, -0x1f, 0b11, -0b11, 0b-11, 089, 1_000, 0_8, 1_, +1, -0]"),
        json!([420, 420, 31, -31, 3, -3, -3, 89, 1000, 8, 1, 1, 0])
    );
    assert_eq!(value("[9223372036854775807, -9223372036854775808]"), json!([i64::MAX, i64::MIN]));
    assert_eq!(value("[0xffffffffffffffff, 99999999999999999999]"), json!([1.8446744073709552e19, 1e20]));
}

#[test]
fn whole_floats_become_integers() {
    assert_eq!(
        value("[1e3, 12e03, 1.0, 1., 1.10, .5, -.5, +.5e1, 1__0.5, 08.5, -0.0]"),
        json!([1000, 12000, 1, 1, 1.1, 0.5, -0.5, 5, 10.5, 8.5, 0])
    );
    assert_eq!(read(r#"{"v": [1.0, 1e3, -0, 9007199254740993]}"#), [json!({"v": [1, 1000, 0, 9007199254740993_i64]})]);
}

#[test]
fn what_only_looks_like_a_number_is_a_string() {
    for text in
        ["1:30", "2025-01-01", "2025-01-01T00:00:00Z", "=", "1e400", "_1", "0x", "1e", "0x1p3", "+", ".", "+inf", "<<"]
    {
        assert_eq!(value(text), json!(text));
    }
}

#[test]
fn keys_become_strings() {
    assert_eq!(
        value("{on: a, 010: b, 1.5: c, 1e3: d, 1000000.0: e, 1e-5: f, 0.1234567891: g, -.inf: h, '<<': i}"),
        json!({"true": "a", "8": "b", "1.5": "c", "1000": "d", "1e+06": "e", "1e-05": "f", "0.12345679": "g", "-.inf": "h", "<<": "i"})
    );
}

#[test]
fn tags_are_honoured() {
    assert_eq!(
        value("[!!str 1, !Foo 1, ! 1, !!int '1', !!float 1, !!bool 'yes', !!null '', !!binary aGk=, !Foo {a: 1}]"),
        json!(["1", "1", "1", 1, 1, true, null, "hi", {"a": 1}])
    );
    assert_eq!(value("!!str"), json!(""));
}

#[test]
fn merge_keys_apply_in_place() {
    let anchors = "a: &a {k: a, x: 1}\nb: &b {k: b, z: 2}\n";
    let merged = |map: &str| read(&format!("{anchors}v: {map}"))[0]["v"].clone();
    assert_eq!(merged("{<<: *a, k: own}"), json!({"k": "own", "x": 1}));
    assert_eq!(merged("{k: own, <<: *a}"), json!({"k": "a", "x": 1}));
    assert_eq!(merged("{<<: [*a, *b]}"), json!({"k": "a", "x": 1, "z": 2}));
    assert_eq!(merged("{<<: {inline: 1}, after: 2}"), json!({"inline": 1, "after": 2}));
    assert_eq!(value("[{&k a: 1, b: *k}, &s c, {*s : 1}]"), json!([{"a": 1, "b": "a"}, "c", {"c": 1}]));
}

#[test]
fn the_last_duplicate_wins_with_a_warning() {
    let duplicate = |key: &str| LossKind::DuplicateKey(key.to_owned());
    assert_eq!(read(r#"{"a": 1, "b": 2, "a": 3}"#), [json!({"a": 3, "b": 2})]);
    assert_eq!(losses("a: 1\nb: 2\n'a': 3\n"), [(duplicate("a"), "a")]);
    let many: String = (0..100).map(|index| format!("k{}: {index}\n", index % 99)).collect();
    assert_eq!((losses(&many), &read(&many)[0]["k0"]), (vec![(duplicate("k0"), "k0")], &json!(99)));
    assert_eq!(losses("v: {<<: {k: 1}, k: 2}"), []);
    assert_eq!(losses("v: {k: 2, <<: {k: 1}}"), [(LossKind::OverriddenByMerge("k".to_owned()), "k")]);
}

#[test]
fn documents_are_split_by_lines() {
    assert_eq!(
        read("---\n# only\n--- # note\na: 1\n---\nnull\n---#c\r\nb: 2\r\n...\n---\n"),
        [json!({"a": 1}), json!({"b": 2})]
    );
    assert_eq!(read("\u{feff}a: 1\n---\n\u{feff}b: 2"), [json!({"a": 1}), json!({"b": 2})]);
    assert_eq!(read("a: |\r\n  one\r\n  two"), [json!({"a": "one\ntwo\n"})]);
    for text in ["a: 1\n--- {a: 1}\n", "a: 1\n----\n", "a: |\n-----BEGIN\n"] {
        assert_eq!(fault(text), (Problem::Separator, 2, 1));
    }
}

#[test]
fn text_after_the_end_is_lost_with_a_warning() {
    assert_eq!(losses("a: 1\n...\n# fine\n@ b: [\n"), [(LossKind::TextAfterEnd, "@ b: [")]);
    assert_eq!(losses("# not JSON\n{a: 1}\n{b: 2}\n"), [(LossKind::TextAfterEnd, "{b: 2}")]);
    assert_eq!(losses("a: 1 # note\n\n# note\n...\n# note\n"), []);
}

#[test]
fn a_broken_document_leaves_the_others_readable() {
    let readable: Vec<_> = documents("a: 1\n---\na: [\n---\nb: 2\n").map(|document| document.is_ok()).collect();
    assert_eq!(readable, [true, false, true]);
}

#[test]
fn json_falls_back_to_yaml_until_two_values_are_read() {
    assert_eq!(read("{\"a\": 1}{\"a\": 2} null\n{\"a\": 3}"), [json!({"a": 1}), json!({"a": 2}), json!({"a": 3})]);
    assert_eq!(read("{a: yes, b: [1,]}\n---\nc: 1"), [json!({"a": true, "b": [1]}), json!({"c": 1})]);
    assert_eq!(read("{\"a\": 1}\n---\nc: 1"), [json!({"a": 1}), json!({"c": 1})]);
    assert!(matches!(fault("{}{}\n---\nc: 1"), (Problem::Json(_), 2, 2)));
    assert!(matches!(fault("{\n  \"a\": 1\n  \"b\": 2\n}"), (Problem::Json(_), 3, 3)));
}

#[test]
fn json_strings_are_unescaped() {
    assert_eq!(read(r#"{"v": "é\n\/\ud83d\ude00\ud800x"}"#), [json!({"v": "é\n/😀\u{fffd}x"})]);
}

#[test]
fn accepts_what_only_go_yaml_accepts() {
    assert_eq!(
        value(
            r#"["it\'s \\\'", 'a'#note
        , [b]#note
        ]"#
        ),
        json!(["it's \\'", "a", ["b"]])
    );
    assert_eq!(value("a\n   \t\nw:\t1\t# note"), json!("a"));
    let text = "a: \"\\'\\'\"\nb: 1";
    assert_eq!(documents(text).next().unwrap().unwrap().tree.root().get("b").place().of(text), "1");
}

#[test]
fn refuses_what_kubectl_refuses_at_its_place() {
    let cases = [
        ("v: .inf", 1, 4),
        ("null: 1", 1, 1),
        ("v: {{ name }}", 1, 5),
        ("v:\n\t- a", 2, 2),
        ("v:\n-\ta", 2, 2),
        ("v: 1\n\t\nw: 1", 2, 1),
        ("%YAML 1.1\n---\nv: 1", 1, 1),
        ("v: {<<: 1}", 1, 9),
        ("v: !!int a", 1, 10),
        ("v: !!binary a", 1, 13),
        ("v: &a [*a]", 1, 8),
        ("a: &a 1\n---\nv: *a", 3, 4),
        ("a: &a.b 1\nv: *a.b", 2, 4),
        ("v: \"é\\/\"", 1, 6),
        ("v: \"\\ud83d\\ude00\"", 1, 5),
        ("v: [http://a?b]", 1, 5),
    ];
    for (text, line, column) in cases {
        let (problem, at_line, at_column) = fault(text);
        assert!(matches!(problem, Problem::Yaml(_)), "{text:?}: {problem}");
        assert_eq!((at_line, at_column), (line, column), "{text:?}: {problem}");
    }
    assert_eq!(fault("v: 1\nw: a\0"), (Problem::ControlCharacter('\0'), 2, 5));
}

#[test]
fn a_no_break_space_is_named() {
    let message = |text: &str| manifests(text).find_map(Result::err).unwrap().into_error(&source(text)).message;
    assert!(message("kind:\u{a0}Pod").contains("U+00A0") && !message("kind Pod").contains("U+00A0"));
}

#[test]
fn lists_are_replaced_by_their_items() {
    let objects = |text: &str| manifests(text).map(|item| item.unwrap().tree.root().to_json()).collect::<Vec<_>>();
    assert_eq!(
        objects("{apiVersion: v1, kind: PodList, items: [{a: 1}, {kind: Other}]}\n---\nitems: null\n---\nb: 2"),
        [json!({"apiVersion": "v1", "kind": "Pod", "a": 1}), json!({"kind": "Other"}), json!({"b": 2})]
    );
    assert_eq!(fault("items:\n- items: []"), (Problem::NestedList, 2, 3));
    assert_eq!(fault("items: 1"), (Problem::Items, 1, 8));
    assert_eq!(fault("items: [1]"), (Problem::NotAnObject("a number"), 1, 9));
    assert_eq!(fault("- a: 1").0, Problem::NotAnObject("a list"));
    let per_item: Vec<_> = manifests("items: [{a: 1}, {b: 1, b: 2}]").map(|item| item.unwrap().losses.len()).collect();
    assert_eq!(per_item, [0, 1]);
}

#[test]
fn nesting_is_bounded_however_it_is_written() {
    let nested = |levels: usize| format!("{}{}", "[".repeat(levels), "]".repeat(levels));
    assert_eq!(read(&format!("v: {}", nested(limits::DEPTH - 1))).len(), 1);
    let by_alias = format!("a: &a {}\nv: {}*a{}", nested(200), "[".repeat(200), "]".repeat(200));
    for text in
        [nested(100_000), format!("v: {}", nested(100_000)), "{\"a\":".repeat(100_000), "- ".repeat(100_000), by_alias]
    {
        assert_eq!(fault(&text).0, Problem::TooDeep);
    }
}

#[test]
fn alias_expansion_is_bounded() {
    let levels = (1..30).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9)));
    assert_eq!(fault(&format!("a0: &a0 x\n{}", levels.collect::<String>())).0, Problem::AliasBomb);
    assert_eq!(fault(&format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a,".repeat(40))).0, Problem::AliasBomb);
    let reasonable = format!("a: &a {{x: 1, z: [1, 2, 3]}}\nb: [{}]", "*a,".repeat(5000));
    assert_eq!(read(&reasonable)[0]["b"][4999], json!({"x": 1, "z": [1, 2, 3]}));
}

fn any_json() -> impl Strategy<Value = Json> {
    let scalar = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i64>().prop_map(Json::from),
        "\\PC*".prop_map(Json::from)
    ];
    scalar.prop_recursive(4, 32, 6, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Json::from),
            prop::collection::btree_map("\\PC{0,8}", inner, 0..6).prop_map(Json::from_iter),
        ]
    })
}

proptest! {
    #[test]
    fn both_parsers_read_json_as_serde_does(value in any_json()) {
        let object = json!({"v": value});
        prop_assert_eq!(read(&format!("{object:#}")), std::slice::from_ref(&object));
        prop_assert_eq!(read(&format!("# as YAML\n{object}")), [object]);
    }

    #[test]
    fn every_fault_lies_inside_the_text(text in r#"([-\[\]{}:,"'\\&*!|>#<?. \t\né0a]|---|\.\.\.|<<: ){0,40}"#) {
        for fault in manifests(&text).filter_map(Result::err) {
            prop_assert!(text.is_char_boundary(fault.place.start as usize), "{fault:?}");
        }
    }
}
