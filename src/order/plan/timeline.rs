//! An order of the objects, and how it stands to each edge.

use super::graph::{End, Graph, Link};
use super::inventory::Object;

pub(super) struct Wave<'a> {
    pub(super) objects: Vec<&'a Object<'a>>,
    /// Whether the objects are sent one after another, and not all at once.
    pub(super) is_sequential: bool,
    /// Whether they are ready, or gone, before the next wave starts.
    pub(super) is_awaited: bool,
}

/// When an object is sent.
#[derive(Clone, Copy)]
pub(super) struct Moment<'a> {
    pub(super) object: &'a Object<'a>,
    /// Shared by objects that are sent at once.
    pub(super) step: usize,
    /// How many waits come before it.
    pub(super) waits: usize,
}

pub(super) struct Timeline<'a> {
    pub(super) waves: Vec<Wave<'a>>,
    /// The positions of the links of each cycle.
    pub(super) cycles: Vec<Vec<usize>>,
    /// The first and the last moment of each object, and then of each group.
    extents: Vec<Option<(Moment<'a>, Moment<'a>)>>,
}

impl<'a> Timeline<'a> {
    pub(super) fn new(graph: &Graph<'a>, waves: Vec<Wave<'a>>, cycles: Vec<Vec<usize>>) -> Self {
        let mut extents = vec![None; graph.inventory.objects().len()];
        let (mut step, mut waits) = (0, 0);
        for wave in &waves {
            for &object in &wave.objects {
                if let Some(extent) = extents.get_mut(object.id) {
                    *extent = Some((Moment { object, step, waits }, Moment { object, step, waits }));
                }
                step += usize::from(wave.is_sequential);
            }
            (step, waits) = (step + 1, waits + usize::from(wave.is_awaited));
        }
        for set in &graph.sets {
            let moments = || set.members.iter().filter_map(|&id| Some(extents.get(id).copied()??.0));
            let extent = moments().min_by_key(|moment| moment.step).zip(moments().max_by_key(|moment| moment.step));
            extents.push(extent);
        }
        Self { waves, cycles, extents }
    }

    pub(super) fn first(&self, End(end): End) -> Option<Moment<'a>> {
        Some(self.extents.get(end).copied()??.0)
    }

    /// The last of those that should go first, and the first of those that should wait.
    pub(super) fn tightest(&self, link: &Link<'_>) -> Option<(Moment<'a>, Moment<'a>)> {
        Some((self.extents.get(link.before.0).copied()??.1, self.first(link.after)?))
    }

    pub(super) fn respects(&self, link: &Link<'_>) -> bool {
        self.tightest(link).is_some_and(|(before, after)| before.step < after.step)
    }
}
