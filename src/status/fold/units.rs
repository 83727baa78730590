//! Numbers with units: Kubernetes quantities and Go durations.

use crate::object::Node;

const NANOSECONDS: &[(&str, i128)] = &[
    ("ns", 1),
    ("us", 1000),
    ("µs", 1000),
    ("ms", 1_000_000),
    ("s", 1_000_000_000),
    ("m", 60_000_000_000),
    ("h", 3_600_000_000_000),
];

/// The sum in the largest unit that holds it exactly: a binary one if some member used one.
pub(super) fn sum_quantities<'a>(nodes: impl Iterator<Item = Node<'a>>) -> Option<String> {
    let quantities = nodes.filter_map(|node| Some((node.quantity()?, node.text().ends_with('i'))));
    let (sum, is_binary) = quantities.reduce(|ours, theirs| (ours.0.plus(theirs.0), ours.1 || theirs.1))?;
    Some(sum.to_text(is_binary))
}

/// The length of a duration such as `2m30.5s`.
pub(super) fn nanoseconds(duration: &str) -> Option<i128> {
    let (mut total, mut rest) = (None, duration);
    while !rest.is_empty() {
        let (number, after) = split_number(rest)?;
        let (unit, after) = after.split_at_checked(after.find(is_numeric).unwrap_or(after.len()))?;
        total = Some(scale(number, size_of_unit(NANOSECONDS, unit)?)?.checked_add(total.unwrap_or(0))?);
        rest = after;
    }
    total
}

fn is_numeric(letter: char) -> bool {
    letter.is_ascii_digit() || letter == '.'
}

fn split_number(text: &str) -> Option<(&str, &str)> {
    let end = text.find(|letter| !is_numeric(letter)).unwrap_or(text.len());
    text.split_at_checked(end).filter(|_| end > 0)
}

fn size_of_unit(units: &[(&str, i128)], unit: &str) -> Option<i128> {
    units.iter().find(|&&(name, _)| name == unit).map(|&(_, size)| size)
}

/// A decimal number times `size`, rounded down.
fn scale(number: &str, size: i128) -> Option<i128> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let append = |value: i128, digit: char| value.checked_mul(10)?.checked_add(digit.to_digit(10)?.into());
    let digits = whole.chars().chain(fraction.chars()).try_fold(0, append)?;
    Some(digits.checked_mul(size)? / 10_i128.checked_pow(fraction.len().try_into().ok()?)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::object::testing::tree;

    #[test]
    fn quantities_add_up_across_units() {
        let sums = ["[500m, '1.5', 2]", "[1Gi, 512Mi]", "[1G, 1Ki]", "['0', lots, true]", "['1e3', 1k]", "[250m]"];
        let sums = sums.map(|list| sum_quantities(tree(list).root().items()).unwrap());
        assert_eq!(sums, ["4", "1536Mi", "1000001024", "0", "2k", "250m"]);
    }

    #[test]
    fn durations_are_gos() {
        assert_eq!(["1m0.5s", "20ms"].map(nanoseconds), [Some(60_500_000_000), Some(20_000_000)]);
        assert_eq!(["", "5", "s", "1d", "1.2.3s"].map(nanoseconds), [None; 5]);
    }
}
