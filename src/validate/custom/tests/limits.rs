use super::*;
use crate::Verdict;

fn with_rule(rule: &str) -> String {
    format!("{{type: array, items: {{type: integer}}, x-kubernetes-validations: [{{rule: \"{rule}\"}}]}}")
}

fn repeated(item: &str, count: usize) -> String {
    format!("[{}]", vec![item; count].join(","))
}

#[track_caller]
fn assert_stopped(schema: &str, spec: &str, verdict: Verdict, message: &str) {
    let judgement = judge(Some(&crd(schema)), None, &pool(spec));
    assert_eq!((judgement.verdict, judgement.findings.len()), (verdict, 1));
    assert!(judgement.findings[0].message.contains(message), "{}", judgement.findings[0].message);
}

#[test]
fn the_servers_cost_limits_reject() {
    let rule = with_rule("self.all(x, self.all(y, x == y))");
    assert_stopped(&rule, &repeated("1", 20_000), Verdict::Rejected, "for one rule");
    let lists = format!("{{type: array, items: {rule}}}");
    assert_creates(&lists, &[(&repeated(&repeated("1", 300), 18), "")]);
    assert_stopped(&lists, &repeated(&repeated("1", 300), 19), Verdict::Rejected, "rules together");
}

#[test]
fn our_own_limits_leave_the_verdict_open() {
    assert_stopped(&with_rule(&"1+".repeat(5000)), "[]", Verdict::Unknown, "nested more deeply");
    assert_stopped(&with_rule("self.sort() == self"), "[]", Verdict::Unknown, "no function \"sort\"");
    assert_stopped("{type: string, pattern: '\\pL{1000}'}", "a", Verdict::Unknown, "limit on size");
    assert_stopped("{type: string, pattern: '(a?b?c?){1000}d'}", &"a".repeat(400_000), Verdict::Unknown, "steps");
    let default = format!("{{type: array, items: {{type: string, default: {}}}}}", "a".repeat(1 << 20));
    assert_stopped(&default, &repeated("null", 1000), Verdict::Unknown, "steps");
}

#[test]
fn the_deepest_schema_fits_the_stack() {
    let schema = format!("{}{}{}", "{type: array, items: ".repeat(240), with_rule("self == []"), "}".repeat(240));
    assert_eq!(judge(None, None, &crd(&schema)).verdict, Verdict::Accepted);
    assert_stopped(&schema, &format!("{}1{}", "[".repeat(241), "]".repeat(241)), Verdict::Rejected, "does not hold");
}
