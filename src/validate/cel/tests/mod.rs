use super::*;

fn run(text: &str, this: &Value) -> Result<bool, Halt> {
    Program::compile(text).unwrap().run(this, &Value::Null, &mut Meter::default())?.to_bool()
}

fn ones(count: usize) -> Value {
    std::iter::repeat_n(Value::Int(1), count).collect()
}

fn compile_fault(text: &str) -> String {
    let checked = Program::compile(text).map(|program| program.check_types(Type::simple("int"), Type::Dyn));
    checked.map_or_else(|fault| fault.to_string(), Result::unwrap_err)
}

#[test]
fn every_library_gives_the_servers_results() {
    for text in include_str!("true.txt").lines() {
        assert_eq!(run(text, &Value::Null), Ok(true), "{text}");
        assert_eq!(
            Program::compile(text).unwrap().check_types(Type::Dyn, Type::Dyn),
            Ok(Type::simple("bool")),
            "{text}"
        );
    }
}

#[test]
fn errors_are_not_false() {
    let texts = "1 / 0 == 1 && true; [1][1] == 1; {'a': 1}.b == 1; 9223372036854775807 + 1 > 0; 0u - 1u > 0u; \
        'a'.substring(2) == ''; [].min() == 1; optional.none().value(); ip('a').family() == 4; 'a'.matches('(' + '')";
    for text in texts.split("; ") {
        assert!(matches!(run(text, &Value::Null), Err(Halt::Error(_))), "{text}");
    }
}

/// The longest list of ones that a real server lets each rule see.
#[test]
fn cost_runs_out_where_the_servers_does() {
    for (text, longest) in [
        ("self.all(x, self.all(y, x == y))", 407),
        ("self.all(x, !self.exists(y, x != y))", 377),
        ("self.all(x, self.map(y, y).size() > 0)", 277),
        ("self.all(x, self.filter(y, y == 1).size() > 0)", 257),
        ("self.all(x, !self.exists_one(y, y == x))", 446),
        ("self.all(x, self.all(i, y, y in [1,2] && self[0] == 1))", 377),
        ("self.all(x, self.all(y, (y > 0 ? x : y) == 1))", 407),
    ] {
        assert_eq!(
            [longest, longest + 1].map(|count| run(text, &ones(count))),
            [Ok(true), Err(Halt::RuleCost)],
            "{text}"
        );
    }
}

#[test]
fn what_does_not_compile_says_why() {
    for (text, fault) in [
        ("1 +", "syntax error"),
        ("other == 1", "no variable \"other\""),
        ("[1].sort() == [1]", "no function \"sort\""),
        ("self == 1.0", "== does not take (int, double)"),
        ("[1, 'a'] == []", "must have one type"),
        ("self.a", "has no field"),
        ("self && true", "must be bool"),
        ("'a'.matches('(?=a)')", "look-ahead"),
        ("duration('1d') > duration('1s')", "not a duration"),
    ] {
        assert!(compile_fault(text).contains(fault), "{text}: {}", compile_fault(text));
    }
}

#[test]
fn deep_expressions_are_refused_before_they_are_parsed() {
    for link in ["+1", ".a", "[0]", ".f()", " in[]", "?1:1", "+r'\\'", "+'''a'b'''", "//'\n+1", ".map(x,x)"] {
        assert_eq!(Program::compile(&format!("self{}", link.repeat(9000))).unwrap_err(), Fault::TooDeep, "{link}");
    }
    for opener in ["(", "[", "!-"] {
        assert_eq!(Program::compile(&opener.repeat(9000)).unwrap_err(), Fault::TooDeep, "{opener}");
    }
    assert_eq!(run(&format!("0{} == 190", "+1".repeat(190)), &Value::Null), Ok(true));
    assert_eq!(run(&format!("true{}", " && 1 + 1 == 2".repeat(2000)), &Value::Null), Ok(true));
}

#[test]
fn work_that_costs_the_server_nothing_is_still_bounded() {
    let text = Value::from("a".repeat(100_000));
    assert_eq!(run("self.replace('', self) == ''", &text), Err(Halt::Steps));
    assert_eq!(run(&format!("[self]{}.size() == 1", ".map(x, x + x)".repeat(40)), &ones(1000)), Err(Halt::Steps));
}
