//! When a CronJob runs. Each check says what is wrong, as the rest of a sentence.

use crate::object::wording::quoted;
use crate::validate::names;
use crate::validate::rules::is_among;

/// Each field's name, its bounds, and the words that stand for its numbers.
const FIELDS: [(&str, u64, u64, &str); 5] = [
    ("minute", 0, 59, ""),
    ("hour", 0, 23, ""),
    ("day of the month", 1, 31, ""),
    ("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    ("day of the week", 0, 6, "sun mon tue wed thu fri sat"),
];
const AREAS: &str = "Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Brazil|Canada|Chile|Etc|Europe|Indian|\
                     Mexico|Pacific|US|posix|right";
const LONE_ZONES: &str = "CET|CST6CDT|Cuba|EET|EST|EST5EDT|Egypt|Eire|Factory|GB|GB-Eire|GMT|GMT+0|GMT-0|GMT0|\
                          Greenwich|HST|Hongkong|Iceland|Iran|Israel|Jamaica|Japan|Kwajalein|Libya|MET|MST|MST7MDT|\
                          NZ|NZ-CHAT|Navajo|PRC|PST8PDT|Poland|Portugal|ROC|ROK|Singapore|Turkey|UCT|UTC|\
                          Universal|W-SU|WET|Zulu";

pub(super) fn check(schedule: &str) -> Result<(), String> {
    names::require(!schedule.contains("TZ"), "cannot name a time zone; use timeZone")?;
    if let Some(period) = schedule.strip_prefix("@every ") {
        return names::require(is_duration(period), "must have a duration such as 1h30m after @every");
    }
    if is_among(schedule, "@yearly|@annually|@monthly|@weekly|@daily|@midnight|@hourly") {
        return Ok(());
    }
    names::require(schedule.split_whitespace().count() == 5, "must have five fields, as in \"0 3 * * *\"")?;
    for (text, (name, least, most, words)) in schedule.split_whitespace().zip(FIELDS) {
        if !text.split(',').all(|range| range.is_empty() || is_range(range, least, most, words)) {
            return Err(format!("has {} as its {name}, which runs from {least} to {most}", quoted(text)));
        }
    }
    Ok(())
}

fn is_range(text: &str, least: u64, most: u64, words: &str) -> bool {
    let number = |word: &str| {
        let named = words.split_whitespace().zip(least..).find(|(name, _)| name.eq_ignore_ascii_case(word));
        named.map(|(_, number)| number).or_else(|| word.parse().ok())
    };
    let (span, step) = text.split_once('/').unwrap_or((text, "1"));
    let (first, last) = span.split_once('-').unwrap_or((span, span));
    let is_span = matches!(first, "*" | "?")
        || number(first).zip(number(last)).is_some_and(|(first, last)| least <= first && first <= last && last <= most);
    is_span && step.parse::<u64>().is_ok_and(|step| step > 0)
}

fn is_duration(text: &str) -> bool {
    let is_numeric = |letter: char| letter.is_ascii_digit() || letter == '.';
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    let mut units = text.split(is_numeric).filter(|unit| !unit.is_empty());
    text == "0"
        || text.starts_with(is_numeric)
            && !text.ends_with(is_numeric)
            && units.all(|it| is_among(it, "ns|us|µs|ms|s|m|h"))
}

/// The server's own database decides which cities exist, so only the area is checked.
pub(super) fn time_zone(zone: &str) -> Result<(), String> {
    let is_zone = match zone.split_once('/') {
        Some((area, rest)) => {
            is_among(area, AREAS) && rest.split('/').all(|it| it.len() <= 14 && names::is_made_of(it, "_+-"))
        }
        None => is_among(zone, LONE_ZONES),
    };
    names::require(is_zone, "must be a time zone such as Europe/Paris or Etc/UTC")
}
