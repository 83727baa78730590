//! Comparison, arithmetic and indexing.

use chrono::TimeDelta;

use super::{Answer, Halt, Meter, Value, in_range, time};

pub(super) fn call(name: &str, arguments: &[Value], meter: &mut Meter) -> Answer {
    use Value::{Bool, Bytes, Double, Int, List, Map, Object, Optional, Str};
    Ok(Some(match (name, arguments) {
        ("_==_", [a, b]) => a.equals(b, meter)?.into(),
        ("_!=_", [a, b]) => (!a.equals(b, meter)?).into(),
        ("!_", [Bool(value)]) => Bool(!value),
        ("size", [value @ (Str(_) | Bytes(_) | List(_) | Map(_) | Object(_))]) => Int(value.size() as i64),
        ("_<_", [a, b]) => return Ok(a.compare(b).map(|order| order.is_lt().into())),
        ("_<=_", [a, b]) => return Ok(a.compare(b).map(|order| order.is_le().into())),
        ("_>_", [a, b]) => return Ok(a.compare(b).map(|order| order.is_gt().into())),
        ("_>=_", [a, b]) => return Ok(a.compare(b).map(|order| order.is_ge().into())),
        ("@in", [item, List(list)]) => list.contains(item, meter)?.into(),
        ("@in", [key, map @ (Map(_) | Object(_))]) => look_up(map, key).is_some().into(),
        ("_[_]" | "_[?_]", [Optional(inner), key]) => {
            Value::optional(inner.as_ref().and_then(|inner| look_up(inner, key)).map(Value::read).transpose()?)
        }
        ("_[?_]", [container, key]) => Value::optional(look_up(container, key).map(Value::read).transpose()?),
        ("_[_]", [container @ (List(_) | Map(_) | Object(_)), key]) => match (look_up(container, key), key.to_key()) {
            (Some(found), _) => found.read()?,
            (None, Some(key)) if !matches!(container, List(_)) => return Err(key.missing()),
            (None, _) => return Err(Halt::error("an index is out of range")),
        },
        ("-_", [Int(value)]) => Int(in_range(value.checked_neg())?),
        ("-_", [Double(value)]) => Double(-value),
        ("_+_", [Str(a), Str(b)]) => [&**a, b].concat().into(),
        ("_+_", [Bytes(a), Bytes(b)]) => Bytes([&**a, b].concat().into()),
        ("_+_", [List(a), List(b)]) => a.plus(b, meter)?,
        ("_+_" | "_-_" | "_*_" | "_/_" | "_%_", [a, b]) => return arithmetic(name, a, b),
        _ => return Ok(None),
    }))
}

fn look_up<'v>(container: &'v Value, key: &Value) -> Option<&'v Value> {
    match (container, key) {
        (Value::List(list), Value::Int(index)) => list.items.get(usize::try_from(*index).ok()?),
        (Value::List(list), Value::Uint(index)) => list.items.get(usize::try_from(*index).ok()?),
        (Value::Map(map), key) => map.get(&key.to_key()?),
        (Value::Object(fields), Value::Str(name)) => fields.get(&**name),
        _ => None,
    }
}

pub(super) fn arithmetic(name: &str, a: &Value, b: &Value) -> Answer {
    use Value::{Double, Duration, Int, Timestamp, Uint};
    Ok(Some(match (name, a, b) {
        (_, &Int(a), &Int(b)) => Int(whole(name, a.into(), b.into())?),
        (_, &Uint(a), &Uint(b)) => Uint(whole(name, a.into(), b.into())?),
        ("_+_", Double(a), Double(b)) => Double(a + b),
        ("_-_", Double(a), Double(b)) => Double(a - b),
        ("_*_", Double(a), Double(b)) => Double(a * b),
        ("_/_", Double(a), Double(b)) => Double(a / b),
        ("_+_" | "_-_", &Duration(a), &Duration(b)) => Duration(whole(name, a.into(), b.into())?),
        ("_+_", Timestamp(time), &Duration(length)) | ("_+_", &Duration(length), Timestamp(time)) => {
            time::timestamp(time.checked_add_signed(TimeDelta::nanoseconds(length)))?
        }
        ("_-_", Timestamp(time), &Duration(length)) => {
            time::timestamp(time.checked_sub_signed(TimeDelta::nanoseconds(length)))?
        }
        ("_-_", Timestamp(a), Timestamp(b)) => Duration(in_range(a.signed_duration_since(b).num_nanoseconds())?),
        // Types are not known here, so the sum of any empty list is the int 0.
        (_, Int(0), other) if let Some(zero) = zero_like(other) => return arithmetic(name, &zero, other),
        (_, other, Int(0)) if let Some(zero) = zero_like(other) => return arithmetic(name, other, &zero),
        _ => return Ok(None),
    }))
}

fn zero_like(other: &Value) -> Option<Value> {
    match other {
        Value::Uint(_) => Some(Value::Uint(0)),
        Value::Double(_) => Some(Value::Double(0.0)),
        Value::Duration(_) | Value::Timestamp(_) => Some(Value::Duration(0)),
        _ => None,
    }
}

fn whole<T: TryFrom<i128>>(name: &str, a: i128, b: i128) -> Result<T, Halt> {
    let result = match name {
        "_+_" => a.checked_add(b),
        "_-_" => a.checked_sub(b),
        "_*_" => a.checked_mul(b),
        _ if b == 0 => return Err(Halt::error("division by zero")),
        "_/_" => a.checked_div(b),
        _ => a.checked_rem(b),
    };
    in_range(result.and_then(|result| result.try_into().ok()))
}
