//! From a graph to waves.

mod cycles;
mod digraph;

use std::collections::BTreeMap;

use self::digraph::{Countdown, Digraph};
use super::cause::{Cause, Strength};
use super::graph::Graph;
use super::inventory::Object;
use super::notes::Notes;
use super::timeline::{Timeline, Wave};
use super::{Direction, kinds};

/// Our own order: every object as early as all the edges allow.
pub(super) fn safest<'a>(graph: &Graph<'a>, notes: &mut Notes<'a>) -> Timeline<'a> {
    let Layers { layers, cycles } = layers(graph, graph.direction, |_| true, notes);
    let waves = layers.into_iter().map(|objects| Wave { objects, is_sequential: false, is_awaited: true });
    let timeline = Timeline::new(graph, waves.collect(), cycles);
    for link in graph.links.iter().filter(|link| link.cause().strength() == Strength::Preferred) {
        if let Some((before, after)) = timeline.tightest(link).filter(|_| !timeline.respects(link)) {
            let (before, after) = (before.object, after.object);
            let message = format!("{}, but the plan cannot put {before} first", link.reason(before, after));
            let help = "an annotation or another dependency asks for the opposite order: check that it is meant";
            notes.warn(link.site(before, after), "overridden", message, help);
        }
    }
    timeline
}

pub(super) struct Layers<'a> {
    pub(super) layers: Vec<Vec<&'a Object<'a>>>,
    /// The positions of the links of each cycle that was reported.
    pub(super) cycles: Vec<Vec<usize>>,
}

/// Layers by the edges whose cause `counts`. For the other direction than the graph's, they are turned round.
pub(super) fn layers<'a>(
    graph: &Graph<'a>,
    direction: Direction,
    counts: impl Fn(Cause) -> bool,
    notes: &mut Notes<'a>,
) -> Layers<'a> {
    let positions = |wanted: &dyn Fn(Cause) -> bool| {
        Vec::from_iter((0..).zip(&graph.links).filter(|(_, link)| wanted(link.cause())).map(|(position, _)| position))
    };
    let all = positions(&counts);
    let mut firm = positions(&|cause| counts(cause) && cause.strength() != Strength::Preferred);

    // The edges of a true cycle become as soft as preferences, so that every object still gets a place.
    let knots = cycles::find(Digraph::new(graph, &firm, false));
    firm.retain(|link| !knots.links.contains(link));
    let cycles = knots.cycles.into_iter().map(|cycle| cycle.report(graph, notes)).collect();

    let [all, firm] = [all, firm].map(|links| Digraph::new(graph, &links, direction != graph.direction));
    Layers { layers: peel(graph, direction, &all, &firm), cycles }
}

/// Takes the objects that wait for nothing, again and again. When there are none, soft edges have closed a loop, and
/// some objects that wait for nothing firm go anyway: those in the earliest loop, of the kind that builds on least.
/// They give up only the edges that are still open, so one exception leaves the rest of a group in order.
fn peel<'a>(graph: &Graph<'a>, direction: Direction, all: &Digraph, firm: &Digraph) -> Vec<Vec<&'a Object<'a>>> {
    let components = all.components();
    let readiness_to_yield = |object: &Object<'_>| {
        let height = kinds::height(object.key.group, object.key.kind);
        let depth = components.get(object.id).copied().flatten().map(|component| component.depth);
        (depth, if direction == Direction::Apply { height } else { -height })
    };
    let planned = |id| graph.inventory.get(id).filter(|object| object.is_planned());
    let (mut all, mut firm) = (Countdown::new(all), Countdown::new(firm));
    let (mut free, mut allowed) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    let mut layers = Vec::new();
    loop {
        for object in std::iter::from_fn(|| all.next_free()).filter_map(planned) {
            free.entry(object.input.rank).or_default().push(object);
        }
        for object in std::iter::from_fn(|| firm.next_free()).filter_map(planned) {
            allowed.entry(readiness_to_yield(object)).or_default().push(object);
        }
        let next = free.pop_first().map(|(_, layer)| layer).or_else(|| allowed.pop_first().map(|(_, layer)| layer));
        let Some(mut layer) = next else { return layers };
        layer.retain(|object| !all.is_done(object.id));
        layer.sort_by_key(|object| object.id);
        for object in &layer {
            all.finish(object.id);
            firm.finish(object.id);
        }
        layers.extend((!layer.is_empty()).then_some(layer));
    }
}
