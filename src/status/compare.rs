//! Whether two statuses differ by enough to be worth a write.

use crate::object::Node;

/// Keys whose time moves while nothing happens, beside any with "heartbeat" in its name.
const HEARTBEATS: [&str; 3] = ["lastProbeTime", "lastUpdateTime", "renewTime"];

/// Deep equality by value, in which heartbeat times are all alike and `null` is as good as absent, since an API server
/// drops it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Comparison<'a> {
    pub(crate) more_heartbeats: &'a [String],
}

impl Comparison<'_> {
    pub(crate) fn same(self, ours: Node<'_>, theirs: Node<'_>) -> bool {
        if ours.is_map() && theirs.is_map() {
            let [ours, theirs] = [ours, theirs].map(|map| {
                let mut members = map.sorted_members();
                members.retain(|member| member.is_set());
                members
            });
            ours.len() == theirs.len()
                && ours.into_iter().zip(theirs).all(|(a, b)| a.key() == b.key() && self.same(a, b))
        } else if ours.is_list() && theirs.is_list() {
            ours.len() == theirs.len() && ours.items().zip(theirs.items()).all(|(a, b)| self.same(a, b))
        } else {
            ours.value() == theirs.value()
                || !ours.is_set() && !theirs.is_set()
                || self.is_heartbeat(ours.key()) && ours.timestamp().and(theirs.timestamp()).is_some()
        }
    }

    fn is_heartbeat(self, key: &str) -> bool {
        HEARTBEATS.contains(&key)
            || key.to_lowercase().contains("heartbeat")
            || self.more_heartbeats.iter().any(|more| more == key)
    }
}
