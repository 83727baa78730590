//! Keeps the federated status within a size that an API server will store.

use std::io;

use serde::Serialize;

use super::Health;
use super::federated::Entry;
use crate::object::InputError;

/// What the status says about what it leaves out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Omitted {
    /// Clusters that are listed without their status.
    pub(crate) healthy_statuses: usize,
    pub(crate) unwell_statuses: usize,
    /// Clusters that are not listed at all.
    pub(crate) healthy_clusters: usize,
    pub(crate) unwell_clusters: usize,
}

/// Takes detail out of `entries` until they fit in `max_bytes` beside a frame of `frame_bytes`.
///
/// Healthy clusters lose their status and then their entry, before any other cluster loses anything. The others then
/// go the same way, the mildest first. Among equals the last name goes first, so that the choice is stable.
pub(super) fn fit(
    entries: &mut Vec<Entry<'_>>,
    frame_bytes: usize,
    max_bytes: usize,
) -> Result<Option<Omitted>, InputError> {
    // The first entry has no comma before it, and pays for the closing bracket instead.
    let mut sizes: Vec<_> = entries.iter().map(|entry| json_len(entry) + 1).collect();
    let mut total = frame_bytes + r#","clusters":["#.len() + sizes.iter().sum::<usize>();
    if total <= max_bytes || entries.is_empty() && frame_bytes <= max_bytes {
        return Ok(None);
    }
    let all = entries.len();
    let largest_note =
        Omitted { healthy_statuses: all, unwell_statuses: all, healthy_clusters: all, unwell_clusters: all };
    total += r#","omitted":"#.len() + json_len(&largest_note);

    let mut by_need: Vec<_> =
        entries.iter_mut().zip(&mut sizes).rev().map(|(entry, size)| Slot { entry, size, was_cut: false }).collect();
    by_need.sort_by_key(|slot| need(slot.entry));
    let mut omitted = Omitted::default();
    for class in by_need.chunk_by_mut(|a, b| is_well(a.entry) == is_well(b.entry)) {
        for step in [Slot::cut_status, Slot::cut_entry] {
            for slot in class.iter_mut() {
                if total > max_bytes {
                    total -= step(slot);
                }
            }
        }
    }
    if total > max_bytes {
        let message = format!("maxBytes is {max_bytes}, and the status needs {total} even without any cluster");
        return Err(InputError::new("invalid-options", message));
    }
    for slot in by_need {
        match (is_well(slot.entry), *slot.size, slot.was_cut) {
            (true, 0, _) => omitted.healthy_clusters += 1,
            (false, 0, _) => omitted.unwell_clusters += 1,
            (true, _, true) => omitted.healthy_statuses += 1,
            (false, _, true) => omitted.unwell_statuses += 1,
            (_, _, false) => {}
        }
    }
    let mut sizes = sizes.into_iter();
    entries.retain(|_| sizes.next() != Some(0));
    Ok(Some(omitted))
}

struct Slot<'s, 'a> {
    entry: &'s mut Entry<'a>,
    /// Zero once the entry is gone.
    size: &'s mut usize,
    was_cut: bool,
}

/// Each step returns the bytes that it saves.
impl Slot<'_, '_> {
    fn cut_status(&mut self) -> usize {
        let shown_diagnosis = (!is_well(self.entry)).then_some(self.entry.diagnosis);
        let cut = Entry {
            remote_status: None,
            last_known_status: None,
            last_known_time: None,
            shown_diagnosis,
            ..*self.entry
        };
        let saved = self.size.saturating_sub(json_len(&cut) + 1);
        if saved > 0 {
            (*self.entry, *self.size, self.was_cut) = (cut, *self.size - saved, true);
        }
        saved
    }

    fn cut_entry(&mut self) -> usize {
        std::mem::take(self.size)
    }
}

fn is_well(entry: &Entry<'_>) -> bool {
    entry.diagnosis.health == Health::Healthy && entry.status.is_empty()
}

/// A failing cluster's status is the evidence, and an unknown one's is only old news.
fn need(entry: &Entry<'_>) -> (bool, bool, Health) {
    (!is_well(entry), entry.diagnosis.health == Health::Degraded, entry.diagnosis.health)
}

fn json_len(value: &impl Serialize) -> usize {
    struct Counter(usize);
    impl io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut counter = Counter(0);
    serde_json::to_writer(&mut counter, value).map_or(0, |()| counter.0)
}
