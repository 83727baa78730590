//! The shortest cycle of each knot in a graph.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::digraph::{Countdown, Digraph};
use crate::object::Severity;
use crate::order::plan::graph::Graph;
use crate::order::plan::notes::Notes;

/// Being sure of the shortest cycle takes a search from every object. A knot gets the work of this many whole ones.
const SEARCHES: usize = 100;

/// And all knots share this many further steps, so that only a huge one is ever cut short.
const SPARE_STEPS: usize = 2_000_000;

/// A longer cycle is cut short in its message.
const REASONS_SHOWN: usize = 20;

/// An object, and the position of the link that leads from it to the next.
type Hop = (usize, usize);

pub(super) struct Cycle {
    hops: Vec<Hop>,
    is_surely_shortest: bool,
}

pub(super) struct Knots {
    pub(super) cycles: Vec<Cycle>,
    /// The position of every link that lies on any cycle.
    pub(super) links: BTreeSet<usize>,
}

pub(super) fn find(mut digraph: Digraph) -> Knots {
    let components = digraph.components();
    digraph.retain_cycles(&components);
    let mut knots = BTreeMap::<_, Vec<usize>>::new();
    for (vertex, component) in components.iter().enumerate().filter(|&(vertex, _)| !digraph.from(vertex).is_empty()) {
        knots.entry(component).or_default().push(vertex);
    }
    let mut search = Search { digraph: &digraph, ruled_out: Countdown::new(&digraph), steps_left: SPARE_STEPS };
    let cycles = knots.values().filter_map(|vertices| search.shortest(vertices)).collect();
    Knots { cycles, links: digraph.arcs().filter_map(|(_, arc)| arc.link).collect() }
}

struct Search<'a> {
    digraph: &'a Digraph,
    /// Objects that have been searched from, and whatever only they lead to.
    ruled_out: Countdown<'a>,
    steps_left: usize,
}

impl Search<'_> {
    fn shortest(&mut self, knot: &[usize]) -> Option<Cycle> {
        let arcs: usize = knot.iter().map(|&vertex| self.digraph.from(vertex).len()).sum();
        self.steps_left = self.steps_left.min(SPARE_STEPS).saturating_add(arcs.saturating_mul(SEARCHES));
        let mut best: Option<Vec<Hop>> = None;
        for &start in knot.iter().filter(|&&vertex| vertex < self.digraph.objects) {
            if self.ruled_out.is_done(start) {
                continue;
            }
            if self.steps_left == 0 {
                return Some(Cycle { hops: best?, is_surely_shortest: false });
            }
            best = self.through(start, best.as_ref().map_or(usize::MAX, Vec::len)).or(best);
            self.ruled_out.finish(start);
            while let Some(object) = self.ruled_out.next_free() {
                self.ruled_out.finish(object);
            }
        }
        Some(Cycle { hops: best?, is_surely_shortest: true })
    }

    /// Breadth first, where an arc between a group and its member has no length.
    fn through(&mut self, start: usize, shorter_than: usize) -> Option<Vec<Hop>> {
        let mut reached_from = BTreeMap::new();
        let mut queue = VecDeque::from([(0, start, None)]);
        while let Some((length, vertex, previous)) = queue.pop_front() {
            if let Some(previous) = previous {
                let Entry::Vacant(entry) = reached_from.entry(vertex) else { continue };
                entry.insert(previous);
                if vertex == start {
                    return Some(self.retrace(start, &reached_from));
                }
            }
            let arcs = self.digraph.from(vertex);
            self.steps_left = self.steps_left.saturating_sub(arcs.len());
            for arc in arcs.iter().filter(|arc| !self.ruled_out.is_done(arc.to)) {
                let previous = Some((vertex, arc.link));
                if arc.link.is_none() {
                    queue.push_front((length, arc.to, previous));
                } else if length + 1 < shorter_than {
                    queue.push_back((length + 1, arc.to, previous));
                }
            }
        }
        None
    }

    fn retrace(&self, start: usize, reached_from: &BTreeMap<usize, (usize, Option<usize>)>) -> Vec<Hop> {
        let (mut hops, mut vertex, mut last_link) = (Vec::new(), start, None);
        while let Some(&(previous, link)) = reached_from.get(&vertex) {
            (vertex, last_link) = (previous, link.or(last_link));
            hops.extend(last_link.filter(|_| vertex < self.digraph.objects).map(|link| (vertex, link)));
            if vertex == start {
                break;
            }
        }
        hops.reverse();
        hops
    }
}

impl Cycle {
    /// Returns the positions of its links.
    pub(super) fn report<'a>(self, graph: &Graph<'a>, notes: &mut Notes<'a>) -> Vec<usize> {
        let pairs = self.hops.iter().zip(self.hops.iter().cycle().skip(1));
        let steps = Vec::from_iter(pairs.filter_map(|(&(before, link), &(after, _))| {
            Some((graph.links.get(link)?, graph.inventory.get(before)?, graph.inventory.get(after)?))
        }));
        let shown = steps.iter().take(REASONS_SHOWN);
        let mut reasons = Vec::from_iter(
            shown.map(|(link, before, after)| format!("{} ({})", link.reason(before, after), link.cause().word())),
        );
        if steps.len() > REASONS_SHOWN {
            reasons.push(format!("and {} more", steps.len() - REASONS_SHOWN));
        }
        let caveat = if self.is_surely_shortest { "" } else { " (there may be a shorter one)" };
        let message = format!("no order can satisfy this cycle{caveat}: {}", reasons.join("; "));
        // An annotation is what can be changed.
        let annotated = steps.iter().find(|(link, ..)| link.relation.evidence.is_some());
        if let Some((link, before, after)) = annotated.or(steps.first()) {
            notes.add(
                Severity::Error,
                link.site(before, after),
                "cycle",
                message,
                "remove or change one of its annotations",
            );
        }
        self.hops.into_iter().map(|(_, link)| link).collect()
    }
}
