//! `${trialParameters.NAME}` in a v1beta1 template, and `${trialSpec.KEY}` in a reference.

const PARAMETER: &str = "${trialParameters.";
const META: &str = "${trialSpec.";
const META_KEYS: [&str; 6] = ["Name", "Namespace", "Kind", "APIVersion", "Labels", "Annotations"];

pub(super) fn placeholder(name: &str) -> String {
    format!("{PARAMETER}{name}}}")
}

/// Replaces each placeholder for which `value_of` has a value, as plain text.
pub(super) fn substitute<'a, 'v>(text: &'a str, mut value_of: impl FnMut(&'a str) -> Option<&'v str>) -> String {
    let mut pieces = text.split(PARAMETER);
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let replaced = piece.split_once('}').and_then(|(name, rest)| Some([value_of(name)?, rest]));
        result.extend(replaced.unwrap_or([PARAMETER, piece]));
    }
    result
}

/// The name in each placeholder of `text`.
pub(super) fn names(text: &str) -> impl Iterator<Item = &str> {
    enclosed(text, PARAMETER)
}

/// Whether a reference asks for the Trial's own metadata instead of a parameter.
pub(super) fn is_meta_reference(reference: &str) -> bool {
    enclosed(reference, META).next().is_some_and(|inner| {
        let indexed = inner.rsplit_once(']').and_then(|(start, _)| start.rsplit_once('['));
        META_KEYS.contains(&indexed.filter(|(_, index)| !index.is_empty()).map_or(inner, |(key, _)| key))
    })
}

/// What the pattern `OPENER(.+?)\}` captures.
fn enclosed<'a>(text: &'a str, opener: &'static str) -> impl Iterator<Item = &'a str> {
    text.split('\n').flat_map(move |mut rest| {
        std::iter::from_fn(move || {
            let (_, after) = rest.split_once(opener)?;
            let (end, _) = after.match_indices('}').find(|&(end, _)| end > 0)?;
            let inner;
            (inner, rest) = after.split_at_checked(end)?;
            Some(inner)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_names_are_replaced() {
        let text = "${trialParameters.a}+${trialParameters.a} ${trialParameters.b} ${trialParameters.c\n}";
        let result = substitute(text, |name| (name == "a").then_some("1"));
        assert_eq!(result, "1+1 ${trialParameters.b} ${trialParameters.c\n}");
        assert_eq!(names(&result).collect::<Vec<_>>(), ["b"]);
    }

    #[test]
    fn meta_references_have_six_keys() {
        for reference in ["${trialSpec.Name}", "x-${trialSpec.APIVersion}", "${trialSpec.Labels[a/b]}"] {
            assert!(is_meta_reference(reference), "{reference}");
        }
        for reference in ["Name", "${trialSpec.name}", "${trialSpec.Labels[]}", "${trialSpec.Name"] {
            assert!(!is_meta_reference(reference), "{reference}");
        }
    }
}
