//! Messages that name clusters, and stay far below the 32 KiB that a server allows a condition.

use super::Contribution;

const NAMED_CLUSTERS: usize = 10;
const MAX_PART_BYTES: usize = 1024;

/// `a, b, and 3 more`.
pub(super) fn clusters<'a>(members: impl Iterator<Item = &'a Contribution<'a>>, separator: &str) -> String {
    join(members.map(|member| (member.cluster, None)), separator)
}

/// `a=is down, b=is slow, and 3 more`.
pub(super) fn by_cluster<'a>(messages: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    join(messages.map(|(cluster, message)| (cluster, Some(message))), ", ")
}

/// What is wrong with each of these members.
pub(super) fn troubles<'a>(members: impl Iterator<Item = &'a Contribution<'a>>) -> String {
    by_cluster(
        members.map(|member| (member.cluster, if member.reason.is_empty() { member.cause } else { member.reason })),
    )
}

fn join<'a>(mut parts: impl Iterator<Item = (&'a str, Option<&'a str>)>, separator: &str) -> String {
    let mut joined = String::new();
    for (cluster, message) in parts.by_ref().take(NAMED_CLUSTERS) {
        joined.extend([if joined.is_empty() { "" } else { separator }, cut(cluster)]);
        joined.extend(message.into_iter().flat_map(|message| ["=", cut(message)]));
    }
    match parts.count() {
        0 => joined,
        others => format!("{joined}, and {others} more"),
    }
}

pub(super) fn cut(text: &str) -> &str {
    text.get(..text.floor_char_boundary(MAX_PART_BYTES)).unwrap_or_default()
}
