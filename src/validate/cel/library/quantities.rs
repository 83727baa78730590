//! Quantities, and the comparisons that they share with versions.

use std::sync::Arc;

use super::{Answer, Halt, Meter, Value, parsed};
use crate::object::Quantity;

const ONE: i128 = 1_000_000_000;

pub(super) fn call(name: &str, arguments: &[Value], _: &mut Meter) -> Answer {
    Ok(Some(match (name, arguments) {
        ("quantity", [Value::Str(text)]) => Value::Quantity(Arc::new(parsed(Quantity::parse(text), text, "a quantity")?)),
        ("isQuantity", [Value::Str(text)]) => Quantity::parse(text).is_some().into(),
        ("sign", [Value::Quantity(amount)]) => Value::Int(amount.billionths().signum() as i64),
        ("isInteger", [Value::Quantity(amount)]) => integer(**amount).is_some().into(),
        ("asInteger", [Value::Quantity(amount)]) => {
            Value::Int(integer(**amount).ok_or_else(|| Halt::error("the quantity is not an integer"))?)
        }
        ("asApproximateFloat", [Value::Quantity(amount)]) => Value::Double(amount.billionths() as f64 / ONE as f64),
        ("add" | "sub", [Value::Quantity(amount), other]) => {
            let other = match other {
                Value::Quantity(other) => **other,
                Value::Int(units) => Quantity::whole(*units),
                _ => return Ok(None),
            };
            Value::Quantity(Arc::new(if name == "add" { amount.plus(other) } else { amount.minus(other) }))
        }
        ("isLessThan", [a, b]) => return Ok(a.compare(b).map(|order| order.is_lt().into())),
        ("isGreaterThan", [a, b]) => return Ok(a.compare(b).map(|order| order.is_gt().into())),
        ("compareTo", [a, b]) => return Ok(a.compare(b).map(|order| Value::Int(order as i64))),
        _ => return Ok(None),
    }))
}

fn integer(amount: Quantity) -> Option<i64> {
    i64::try_from(amount.billionths() / ONE).ok().filter(|_| amount.is_whole())
}
