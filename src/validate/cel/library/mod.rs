//! The functions of CEL and of the libraries that Kubernetes adds. Each file answers the calls that it knows.

mod conversions;
mod cost;
mod formats;
mod interpolation;
mod lists;
mod network;
mod operators;
mod quantities;
mod semver;
mod strings;
mod time;

pub(super) use conversions::is_conversion;
pub(super) use cost::cost;
pub(super) use semver::Version;

use super::Value;
use super::value::Outcome;
use crate::object::wording::quoted;
use crate::validate::meter::{Halt, Meter};
use crate::validate::pattern::Pattern;

/// A library's result, or none if it has no such function for such arguments.
type Answer = Result<Option<Value>, Halt>;

type Library = fn(&str, &[Value], &mut Meter) -> Answer;

const LIBRARIES: [Library; 9] = [
    operators::call,
    strings::call,
    lists::call,
    conversions::call,
    time::call,
    quantities::call,
    network::call,
    semver::call,
    formats::call,
];

/// `pattern` is the second argument, if that was compiled beforehand.
#[inline(never)] // Its frame would otherwise be part of every level of an evaluation.
pub(super) fn call(name: &str, arguments: &[Value], pattern: Option<&Pattern>, meter: &mut Meter) -> Outcome {
    meter.bytes(arguments.iter().map(Value::text_bytes).sum::<usize>() / 4, 1)?;
    if let ("matches" | "find" | "findAll", [Value::Str(text), Value::Str(source), rest @ ..]) = (name, arguments) {
        return match pattern {
            Some(pattern) => strings::search(name, text, pattern, rest, meter),
            None => {
                let pattern = Pattern::new(source);
                pattern.charge_compilation(meter)?;
                strings::search(name, text, &pattern, rest, meter)
            }
        };
    }
    for library in LIBRARIES {
        if let Some(result) = library(name, arguments, meter)? {
            meter.bytes(result.text_bytes(), 1)?;
            return Ok(result);
        }
    }
    Err(no_overload(name, arguments))
}

fn no_overload(name: &str, arguments: &[Value]) -> Halt {
    let types: Vec<_> = arguments.iter().map(Value::type_name).collect();
    Halt::Error(format!("{} does not take ({})", name.replace(['_', '@'], ""), types.join(", ")))
}

/// `what` completes "is not …".
fn parsed<T>(value: Option<T>, text: &str, what: &str) -> Result<T, Halt> {
    value.ok_or_else(|| Halt::Error(format!("{} is not {what}", quoted(text))))
}

fn in_range<T>(value: Option<T>) -> Result<T, Halt> {
    value.ok_or_else(|| Halt::error("a result is out of range"))
}
