//! Keeps the federated status within a size that an API server will store.

use std::cmp::Reverse;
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

#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Nothing,
    Brief,
    Whole,
}

struct Slot<'a> {
    entry: Entry<'a>,
    shown: Shown,
    /// The bytes that it takes as shown.
    size: usize,
    /// Measured only when needed: in a large fleet most statuses never come near to fitting.
    whole_size: Option<usize>,
}

/// The entries that fit in `max_bytes` beside a frame of `frame_bytes`.
///
/// Room goes to the unwell clusters' names, the worst first; then to their statuses; then to the healthy clusters'
/// names, and last to their statuses. Among equals the first name goes first, so that the choice is stable.
pub(super) fn fit(
    entries: Vec<Entry<'_>>,
    frame_bytes: usize,
    max_bytes: usize,
) -> Result<(Vec<Entry<'_>>, Option<Omitted>), InputError> {
    let all = entries.len();
    let mut slots: Vec<_> =
        entries.into_iter().map(|entry| Slot { entry, shown: Shown::Nothing, size: 0, whole_size: None }).collect();
    // Each entry pays for a comma, and the first one's pays for the closing bracket.
    let frame_bytes = frame_bytes + if all == 0 { 0 } else { r#","clusters":["#.len() };
    let fits = |room: usize| slots.iter_mut().try_fold(room, |room, slot| room.checked_sub(slot.whole_size()));
    if max_bytes.checked_sub(frame_bytes).and_then(fits).is_some() {
        return Ok((slots.into_iter().map(|slot| slot.entry).collect(), None));
    }

    let largest_note =
        Omitted { healthy_statuses: all, unwell_statuses: all, healthy_clusters: all, unwell_clusters: all };
    let least = frame_bytes + r#","omitted":"#.len() + json_len(&largest_note);
    let room = max_bytes.checked_sub(least).ok_or_else(|| {
        let message = format!("maxBytes is {max_bytes}, and the status needs {least} even without any cluster");
        InputError::new("invalid-options", message)
    })?;
    let (mut unwell, mut healthy): (Vec<_>, Vec<_>) = slots.iter_mut().partition(|slot| !slot.is_well());
    // A failing cluster's status is the evidence, and an unknown one's is only old news.
    unwell.sort_by_key(|slot| Reverse((slot.entry.diagnosis.health == Health::Degraded, slot.entry.diagnosis.health)));
    if let Some(room) = fill(&mut unwell, room) {
        fill(&mut healthy, room);
    }

    let mut omitted = Omitted::default();
    let mut kept = Vec::new();
    for slot in slots {
        match (slot.shown, slot.is_well()) {
            (Shown::Nothing, true) => omitted.healthy_clusters += 1,
            (Shown::Nothing, false) => omitted.unwell_clusters += 1,
            (Shown::Brief, true) => omitted.healthy_statuses += 1,
            (Shown::Brief, false) => omitted.unwell_statuses += 1,
            (Shown::Whole, _) => {}
        }
        kept.extend(
            (slot.shown != Shown::Nothing).then(|| if slot.shown == Shown::Brief { slot.brief() } else { slot.entry }),
        );
    }
    Ok((kept, Some(omitted)))
}

/// Lists each cluster, and then gives each its status. Returns the room that is left, unless it ran out.
fn fill(slots: &mut [&mut Slot<'_>], mut room: usize) -> Option<usize> {
    for slot in slots.iter_mut() {
        let has_detail = slot.entry.remote_status.or(slot.entry.last_known_status).is_some();
        let (shown, size) =
            if has_detail { (Shown::Brief, json_len(&slot.brief()) + 1) } else { (Shown::Whole, slot.whole_size()) };
        room = room.checked_sub(size)?;
        (slot.shown, slot.size) = (shown, size);
    }
    for slot in slots {
        room = (room + slot.size).checked_sub(slot.whole_size())?;
        slot.shown = Shown::Whole;
    }
    Some(room)
}

impl<'a> Slot<'a> {
    fn is_well(&self) -> bool {
        self.entry.diagnosis.health == Health::Healthy && self.entry.status.is_empty()
    }

    fn whole_size(&mut self) -> usize {
        *self.whole_size.get_or_insert_with(|| json_len(&self.entry) + 1)
    }

    fn brief(&self) -> Entry<'a> {
        let shown_diagnosis = (!self.is_well()).then_some(self.entry.diagnosis);
        Entry { remote_status: None, last_known_status: None, last_known_time: None, shown_diagnosis, ..self.entry }
    }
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
