//! Quantities, and the comparisons that they share with versions.

use std::sync::Arc;

use super::{Answer, Halt, Meter, Value, parsed};
use crate::object::Quantity;

const ONE: i128 = 1_000_000_000;

pub(super) fn call(name: &str, arguments: &[Value], _: &mut Meter) -> Answer {
    Ok(Some(match (name, arguments) {
        ("quantity", [Value::Str(text)]) => {
            Value::Quantity(Arc::new(parsed(Quantity::parse(text), text, "a quantity")?), is_held_as_integer(text))
        }
        ("isQuantity", [Value::Str(text)]) => Quantity::parse(text).is_some().into(),
        ("sign", [Value::Quantity(amount, _)]) => Value::Int(amount.billionths().signum() as i64),
        ("isInteger", [quantity]) => integer(quantity).is_some().into(),
        ("asInteger", [quantity]) => {
            Value::Int(integer(quantity).ok_or_else(|| Halt::error("the quantity is not written as an integer"))?)
        }
        ("asApproximateFloat", [Value::Quantity(amount, _)]) => Value::Double(amount.billionths() as f64 / ONE as f64),
        ("add" | "sub", [Value::Quantity(amount, is_integer), other]) => {
            let (other, is_other_integer) = match other {
                Value::Quantity(other, is_integer) => (**other, *is_integer),
                Value::Int(units) => (Quantity::whole(*units), true),
                _ => return Ok(None),
            };
            let result = if name == "add" { amount.plus(other) } else { amount.minus(other) };
            Value::Quantity(Arc::new(result), *is_integer && is_other_integer)
        }
        ("isLessThan", [a, b]) => return Ok(a.compare(b).map(|order| order.is_lt().into())),
        ("isGreaterThan", [a, b]) => return Ok(a.compare(b).map(|order| order.is_gt().into())),
        ("compareTo", [a, b]) => return Ok(a.compare(b).map(|order| Value::Int(order as i64))),
        _ => return Ok(None),
    }))
}

fn integer(quantity: &Value) -> Option<i64> {
    let Value::Quantity(amount, true) = quantity else { return None };
    (amount.billionths() / ONE).try_into().ok()
}

/// The last digit must stand for whole units: `1.5k` is an integer, and `1000m`, `1.0` and `1.5Gi` are not.
fn is_held_as_integer(text: &str) -> bool {
    let suffix = text.trim_start_matches(|letter: char| letter.is_ascii_digit() || "+-.".contains(letter));
    let number = text.strip_suffix(suffix).unwrap_or_default();
    let decimals = number.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let last_digit =
        if decimals == 0 { format!("1{suffix}") } else { format!(".{}1{suffix}", "0".repeat(decimals - 1)) };
    Quantity::parse(&last_digit).is_some_and(Quantity::is_whole)
}
