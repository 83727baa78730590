use super::*;

fn widget() -> Json {
    object("example.com/v1", "Widget", "{}")
}

fn widget_rule(body: &str) -> Result<FoldRules, String> {
    rules(&format!("{{group: example.com, kind: Widget, {body}}}"))
}

#[test]
fn each_reducer_folds_its_type_and_skips_others() {
    let cases = [
        ("{by: sum, int64: true}", ["2147483647", "1", "x"], "2147483648"),
        ("sumQuantities", ["1Gi", "512Mi", "x"], "1536Mi"),
        ("min", ["3", "2", "x"], "2"),
        ("max", ["3", "2", "x"], "3"),
        ("earliest", ["'2026-01-01T03:00:00+02:00'", "'2026-01-01T02:00:00Z'", "x"], "'2026-01-01T01:00:00Z'"),
        ("latest", ["'2026-01-01T03:00:00+02:00'", "'2026-01-01T02:00:00Z'", "x"], "'2026-01-01T02:00:00Z'"),
        ("longest", ["2m", "90s", "x"], "2m"),
        ("all", ["true", "true", "true"], "true"),
        ("all", ["true", "false", "true"], "false"),
        ("{by: worst, order: [Down, Up]}", ["Up", "Down", "7"], "Down"),
        ("{by: worst, order: [Down, Up]}", ["Up", "Down", "Odd"], "Odd"),
        ("first", ["''", "a", "b"], "a"),
        ("{by: last, default: ''}", ["a", "b", "7"], "b"),
        ("{by: last, omitEmpty: true}", ["null", "{a: 0, b: {c: []}}", "{}"], "{a: 0}"),
        ("concat", ["[a]", "[b, c]", "x"], "[a, b, c]"),
        ("{by: default, default: 1}", ["2", "3", "4"], "1"),
    ];
    for (reducer, values, expected) in cases {
        let members = values.map(|value| format!("{{it: {value}}}"));
        let rules = widget_rule(&format!("fields: {{it: {reducer}}}")).unwrap();
        let status = fold_by(&rules, &widget(), &members.each_ref().map(String::as_str));
        assert_eq!(status, Some(yaml(&format!("it: {expected}"))), "{reducer}");
    }
}

#[test]
fn a_users_rule_replaces_the_bundled_one() {
    let rules = rules("{group: batch, version: v1, kind: Job, fields: {failed: max}}").unwrap();
    let members = ["{failed: 1}", "{failed: 2, conditions: [{type: Failed, status: 'True'}]}"];
    assert_eq!(fold_by(&rules, &object("batch/v1", "Job", "{}"), &members), Some(yaml("failed: 2")));
    assert_eq!(fold_by(&rules, &object("batch/v1", "Job", "{}"), &[]), Some(Json::Null));
    assert_eq!(fold_by(&rules, &widget(), &members), None);
}

#[test]
fn trouble_that_a_rule_does_not_fold_still_shows() {
    let member = |phase| format!("{{phase: {phase}, conditions: [{{type: Ready, status: 'True'}}]}}");
    let rules = widget_rule("mergeConditions: {}").unwrap();
    let status = fold_by(&rules, &widget(), &[&member("Running"), &member("Failed")]).unwrap();
    assert_eq!(conditions(&status), ["Ready=Unknown"]);
}

#[test]
fn mistakes_are_refused_with_a_way_out() {
    assert_eq!(
        widget_rule("fields: {size: summ}").unwrap_err(),
        r#"test.yaml:3:53: fold[0].fields.size cannot be "summ": did you mean sum?"#
    );
    let mistakes = [
        ("mergeCondition: {}", "did you mean mergeConditions?"),
        ("fields: {}", "this rule folds nothing"),
        ("fields: {size: {by: max, int64: true}}", r#"unknown key "int64""#),
        ("fields: {phase: worst}", "must be a string, but it is missing"),
        ("fields: {status.size: sum}", "leave status. out"),
        ("fields: {'parts[0].size': sum}", "cannot lead into a list"),
        ("fields: {observedGeneration: max}", "is folded by generation"),
        ("fields: {conditions: concat}, mergeConditions: {}", "conditions cannot be a field"),
        ("deriveConditions: [{type: Done, when: all, condition: A, field: b}]", "not both"),
    ];
    for (body, advice) in mistakes {
        let error = widget_rule(body).unwrap_err();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn the_manuals_example_loads() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/folding.md")).unwrap();
    let example = manual.split("```yaml").nth(1).unwrap().split("```").next().unwrap();
    let status = fold_by(&FoldRules::read(&[source(example)]).unwrap(), &widget(), &["{workers: 2}", "{workers: 3}"]);
    assert_eq!(status.unwrap()["workers"], 5);
}
