//! The parts of timestamps and durations.

use chrono::{DateTime, Datelike, FixedOffset, Timelike};

use super::super::value::Outcome;
use super::{Answer, Halt, Meter, Value, in_range, parsed};
use crate::object::wording::quoted;
use crate::validate::durations::SECOND;

pub(super) fn call(name: &str, arguments: &[Value], _: &mut Meter) -> Answer {
    let part = match (name, arguments) {
        ("getHours", [Value::Duration(length)]) => Some(length / (3600 * SECOND)),
        ("getMinutes", [Value::Duration(length)]) => Some(length / (60 * SECOND)),
        ("getSeconds", [Value::Duration(length)]) => Some(length / SECOND),
        ("getMilliseconds", [Value::Duration(length)]) => Some(length / 1_000_000),
        (_, [Value::Timestamp(time)]) => part(name, time.to_utc().into()),
        (_, [Value::Timestamp(time), Value::Str(zone)]) if name.starts_with("get") => {
            part(name, time.with_timezone(&offset(zone)?))
        }
        _ => None,
    };
    Ok(part.map(Value::Int))
}

pub(super) fn timestamp(time: Option<DateTime<FixedOffset>>) -> Outcome {
    in_range(time.filter(|time| (1..=9999).contains(&time.to_utc().year()))).map(Value::Timestamp)
}

fn part(name: &str, time: DateTime<FixedOffset>) -> Option<i64> {
    let part = match name {
        "getFullYear" => time.year().unsigned_abs(),
        "getMonth" => time.month0(),
        "getDayOfYear" => time.ordinal0(),
        "getDayOfMonth" => time.day0(),
        "getDate" => time.day(),
        "getDayOfWeek" => time.weekday().num_days_from_sunday(),
        "getHours" => time.hour(),
        "getMinutes" => time.minute(),
        "getSeconds" => time.second(),
        "getMilliseconds" => time.timestamp_subsec_millis(),
        _ => return None,
    };
    Some(part.into())
}

fn offset(zone: &str) -> Result<FixedOffset, Halt> {
    let (hours, minutes) = match zone.split_once(':') {
        Some(parts) => parts,
        None if matches!(zone, "" | "UTC") => ("0", "0"),
        None => return Err(Halt::Unsupported(format!("it needs the rules of the time zone {}", quoted(zone)))),
    };
    let sign = if zone.starts_with('-') { -1 } else { 1 };
    let seconds = |(hours, minutes): (i8, i8)| i32::from(hours) * 3600 + sign * i32::from(minutes) * 60;
    let offset = hours.parse().ok().zip(minutes.parse().ok()).map(seconds).and_then(FixedOffset::east_opt);
    parsed(offset, zone, "a time zone")
}
