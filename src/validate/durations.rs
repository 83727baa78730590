//! Lengths of time in text, as nanoseconds.

pub(crate) const SECOND: i64 = 1_000_000_000;
const HOUR: i64 = 3600 * SECOND;

/// Go's `time.ParseDuration`: `1h30m`, `-1.5s`.
pub(crate) fn parse_go(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let is_numeric = |letter: char| letter.is_ascii_digit() || letter == '.';
    let mut total = 0_i128;
    loop {
        let (number, unit);
        (number, rest) = split_while(rest, is_numeric);
        (unit, rest) = split_while(rest, |letter| !is_numeric(letter));
        let unit = match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1000,
            "ms" => 1_000_000,
            "s" => SECOND,
            "m" => 60 * SECOND,
            "h" => HOUR,
            _ => return None,
        };
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let whole: i64 = if whole.is_empty() && !fraction.is_empty() { 0 } else { whole.parse().ok()? };
        let fraction: f64 = format!("0.{fraction}").parse().ok()?;
        total = total.checked_add(i128::from(whole) * i128::from(unit) + (fraction * unit as f64).round() as i128)?;
        if rest.is_empty() {
            return i64::try_from(if text.starts_with('-') { -total } else { total }).ok();
        }
    }
}

/// A schema's `format: duration`: Go's, or any text with a number and a unit somewhere in it, such as `3 days`.
pub(crate) fn parse_loose(text: &str) -> Option<i64> {
    /// The abbreviations of a unit, the start of its name, and its length.
    const UNITS: [(&[&str], &str, i64); 8] = [
        (&["ns"], "nano", 1),
        (&["us", "µs"], "micro", 1000),
        (&["ms"], "milli", 1_000_000),
        (&["s"], "sec", SECOND),
        (&["m"], "min", 60 * SECOND),
        (&["h", "hr"], "hour", HOUR),
        (&["d"], "day", 24 * HOUR),
        (&["w", "wk"], "week", 7 * 24 * HOUR),
    ];
    if let Some(exact) = parse_go(text) {
        return Some(exact);
    }
    let (mut rest, mut total) = (text, None::<i64>);
    while !rest.is_empty() {
        let (number, word);
        (number, rest) =
            split_while(rest.trim_start_matches(|it: char| !it.is_ascii_digit()), |it| it.is_ascii_digit());
        (word, rest) = split_while(rest.trim_ascii_start(), |it| it.is_ascii_alphabetic() || it == 'µ');
        let word = word.to_ascii_lowercase();
        if let Some((.., unit)) =
            UNITS.iter().find(|(short, name, _)| short.contains(&&*word) || word.starts_with(name))
        {
            total = Some(total.unwrap_or_default().wrapping_add(number.parse::<i64>().ok()?.wrapping_mul(*unit)));
        }
    }
    total
}

fn split_while(text: &str, wanted: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|letter| !wanted(letter)).unwrap_or(text.len()))
}
