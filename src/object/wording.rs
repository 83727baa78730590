//! Small helpers for messages.

/// Users' text as a message shows it: in quotes, with control characters escaped, and cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    quoted_up_to(80, text)
}

/// Like [`quoted`], for text of which more characters are worth showing.
pub(crate) fn quoted_up_to(shown: usize, text: &str) -> String {
    match text.char_indices().nth(shown).and_then(|(end, _)| text.get(..end)) {
        Some(start) => format!("{start:?}…"),
        None => format!("{text:?}"),
    }
}

/// `a`, `a or b`, `a, b or c`.
pub(crate) fn one_of(words: &[&str]) -> String {
    match words {
        [] => String::new(),
        [only] => (*only).to_owned(),
        [first @ .., last] => format!("{} or {last}", first.join(", ")),
    }
}

/// `a, b, c`, or `a, b, c, d, e and 7 more`.
pub(crate) fn a_few<T: std::borrow::Borrow<str>>(names: &[T]) -> String {
    const NAMED: usize = 5;
    match names.split_at_checked(NAMED) {
        Some((named, rest @ [_, ..])) => format!("{} and {} more", named.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

/// `1 Pod`, `2 Pods`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The candidate that `word` is probably a misspelling of.
pub(crate) fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let allowed = (word.len() / 3).clamp(1, 4);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_what_is_near() {
        assert_eq!(closest("Maximise", ["minimize", "maximize"]), Some("maximize"));
        assert_eq!(closest("biggest", ["minimize", "maximize"]), None);
    }

    #[test]
    fn quoted_text_is_short_and_inert() {
        assert_eq!(quoted("a\u{1b}[2J"), r#""a\u{1b}[2J""#);
        assert_eq!(quoted(&"é".repeat(81)), format!("\"{}\"…", "é".repeat(80)));
    }
}
