//! The graph as plain vertices and arcs. Nothing here recurses: a chain may be as long as the input.

use crate::order::plan::graph::{End, Graph};

#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub(super) to: usize,
    /// The position of its link; none between a group and its member.
    pub(super) link: Option<usize>,
}

/// Objects come first. Each group is two vertices: one that waits for its members, and one that they wait for.
pub(super) struct Digraph {
    pub(super) objects: usize,
    arcs: Vec<Vec<Arc>>,
}

/// A set of vertices that can all reach each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Component {
    /// Greater than that of any component that leads here.
    pub(super) depth: usize,
    root: usize,
}

impl Digraph {
    /// `links` are positions in the graph's list.
    pub(super) fn new(graph: &Graph<'_>, links: &[usize], is_reversed: bool) -> Self {
        let objects = graph.inventory.objects().len();
        let mut digraph = Self { objects, arcs: vec![Vec::new(); objects + 2 * graph.sets.len()] };
        let exit = |End(end)| if end < objects { end } else { 2 * end - objects };
        let entry = |End(end)| if end < objects { end } else { 2 * end - objects + 1 };
        for (end, set) in (objects..).map(End).zip(&graph.sets) {
            for &member in &set.members {
                digraph.add(member, Arc { to: exit(end), link: None });
                digraph.add(entry(end), Arc { to: member, link: None });
            }
        }
        for (position, link) in links.iter().filter_map(|&position| Some((position, graph.links.get(position)?))) {
            let (from, to) = if is_reversed { (link.after, link.before) } else { (link.before, link.after) };
            digraph.add(exit(from), Arc { to: entry(to), link: Some(position) });
        }
        digraph
    }

    pub(super) fn len(&self) -> usize {
        self.arcs.len()
    }

    pub(super) fn from(&self, vertex: usize) -> &[Arc] {
        self.arcs.get(vertex).map_or(&[], Vec::as_slice)
    }

    pub(super) fn arcs(&self) -> impl Iterator<Item = (usize, Arc)> {
        self.arcs.iter().enumerate().flat_map(|(from, arcs)| arcs.iter().map(move |&arc| (from, arc)))
    }

    /// Keeps only the arcs that lie on a cycle.
    pub(super) fn retain_cycles(&mut self, components: &[Option<Component>]) {
        for (arcs, own) in self.arcs.iter_mut().zip(components) {
            arcs.retain(|arc| components.get(arc.to) == Some(own));
        }
    }

    /// Each vertex's component, by Kosaraju's method, which meets them in topological order.
    pub(super) fn components(&self) -> Vec<Option<Component>> {
        let mut reverse = Self { objects: self.objects, arcs: vec![Vec::new(); self.len()] };
        self.arcs().for_each(|(from, arc)| reverse.add(arc.to, Arc { to: from, ..arc }));
        let mut components: Vec<Option<Component>> = vec![None; self.len()];
        for root in self.finishing_order().into_iter().rev() {
            let (mut members, mut depth, mut stack) = (Vec::new(), 0, vec![root]);
            while let Some(vertex) = stack.pop() {
                match components.get_mut(vertex) {
                    Some(slot @ None) => {
                        *slot = Some(Component { depth: 0, root });
                        members.push(vertex);
                        stack.extend(reverse.from(vertex).iter().map(|arc| arc.to));
                    }
                    Some(Some(earlier)) if earlier.root != root => depth = depth.max(earlier.depth + 1),
                    _ => {}
                }
            }
            for member in members {
                if let Some(Some(component)) = components.get_mut(member) {
                    component.depth = depth;
                }
            }
        }
        components
    }

    fn finishing_order(&self) -> Vec<usize> {
        let (mut order, mut seen, mut stack) = (Vec::new(), vec![false; self.len()], Vec::new());
        for root in 0..self.len() {
            stack.extend(mark(&mut seen, root).then(|| (root, self.from(root).iter())));
            while let Some((vertex, arcs)) = stack.last_mut() {
                if let Some(arc) = arcs.find(|arc| mark(&mut seen, arc.to)) {
                    stack.push((arc.to, self.from(arc.to).iter()));
                } else {
                    order.push(*vertex);
                    stack.pop();
                }
            }
        }
        order
    }

    fn add(&mut self, from: usize, arc: Arc) {
        if let Some(arcs) = self.arcs.get_mut(from) {
            arcs.push(arc);
        }
    }
}

/// Says whether the flag was clear.
fn mark(flags: &mut [bool], vertex: usize) -> bool {
    flags.get_mut(vertex).is_some_and(|flag| !std::mem::replace(flag, true))
}

/// Counts what each vertex still waits for, as objects are done.
pub(super) struct Countdown<'a> {
    digraph: &'a Digraph,
    waiting: Vec<usize>,
    done: Vec<bool>,
    free: Vec<usize>,
}

impl<'a> Countdown<'a> {
    pub(super) fn new(digraph: &'a Digraph) -> Self {
        let mut waiting = vec![0; digraph.len()];
        for (_, arc) in digraph.arcs() {
            if let Some(count) = waiting.get_mut(arc.to) {
                *count += 1;
            }
        }
        let free = (0..digraph.len()).filter(|&vertex| waiting.get(vertex) == Some(&0)).collect();
        Self { digraph, waiting, done: vec![false; digraph.len()], free }
    }

    /// An object that has come to wait for nothing, and is not done.
    pub(super) fn next_free(&mut self) -> Option<usize> {
        loop {
            match self.free.pop()? {
                group if group >= self.digraph.objects => self.finish(group),
                object if !self.is_done(object) => return Some(object),
                _ => {}
            }
        }
    }

    /// The vertex need not be free.
    pub(super) fn finish(&mut self, vertex: usize) {
        if mark(&mut self.done, vertex) {
            for arc in self.digraph.from(vertex) {
                if let Some(count) = self.waiting.get_mut(arc.to) {
                    *count -= 1;
                    self.free.extend((*count == 0).then_some(arc.to));
                }
            }
        }
    }

    pub(super) fn is_done(&self, vertex: usize) -> bool {
        self.done.get(vertex) == Some(&true)
    }
}
