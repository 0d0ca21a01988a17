//! A best-first search over the roadmap, which can stop after any node and go on later.

use super::{atlas::Work, cell::Cell, patch::Patch};
use crate::level::Level;
use crate::level::digest::Map;
use crate::level::plane::length;
use alloc::{collections::BinaryHeap, sync::Arc, vec::Vec};
use core::cmp::Reverse;
use glam::Vec2;

/// A search stops growing at this many nodes, which take 16 MB.
pub(super) const MOST_NODES: usize = 1 << 20;

/// Operations to settle a node, besides one for every two of its links.
const SETTLE_PRICE: u32 = 5;

/// The parent of a node that the search began at.
pub(super) const NO_NODE: u32 = u32::MAX;

/// What is known of one node. Nodes are numbered in the order the search met them, so a tie
/// broken by number falls the same way on every machine, whatever the atlas held.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub cost: f32,
    pub parent: u32,
    visit: u32,
    /// The flood that settled it, counting from 1; 0 until one has.
    pub flood: u32,
}

/// A patch that the search has entered.
#[derive(Clone, Debug)]
pub(super) struct Visit {
    pub patch: Arc<Patch>,
    /// The number of its first node.
    pub first: u32,
}

/// What draws a search toward a point: A* (Hart, Nilsson and Raphael, 1968). None is Dijkstra's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pull {
    pub toward: Vec2,
    pub weight: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    /// The level as it was at the start. An edit cannot spoil the search or keep it from ending.
    pub level: Level,
    pub radius: f32,
    pull: Option<Pull>,
    cells: Map<Cell, u32>,
    /// A bit for each tier of which a cell has been entered.
    pub tiers: u32,
    visits: Vec<Visit>,
    pub marks: Vec<Mark>,
    /// The bits of a priority, which sort as it does, above the number of a node.
    open: BinaryHeap<Reverse<u64>>,
    /// The flood under way. Each covers one region that a body cannot leave.
    pub flood: u32,
    /// The cost of the node last settled.
    pub front: f32,
}

impl Search {
    /// Starts afresh from `source`, keeping the memory.
    pub fn begin(
        &mut self,
        level: &Level,
        source: Vec2,
        radius: f32,
        pull: Option<Pull>,
        work: &mut Work,
    ) {
        self.clear();
        (self.level, self.radius, self.pull) = (level.clone(), radius, pull);
        (self.flood, self.front) = (1, 0.0);
        let cell = work.atlas.locate(level, source, radius);
        let visit = self.enter(cell, work);
        let Visit { patch, first } = self.visits[visit].clone();
        let fit = level.fit(source, radius);
        for (node, &at) in (first..).zip(&patch.nodes) {
            if patch.is_clear(source, at, fit) {
                self.seed(node, length(at - source));
            }
        }
        work.spend(patch.sight_price() * patch.nodes.len() as u32);
    }

    pub fn clear(&mut self) {
        self.cells.clear();
        self.tiers = 0;
        self.visits.clear();
        self.marks.clear();
        self.open.clear();
    }

    pub fn is_full(&self) -> bool {
        self.marks.len() >= MOST_NODES
    }

    pub fn is_drained(&self) -> bool {
        self.open.is_empty()
    }

    pub fn visited(&self, cell: Cell) -> Option<&Visit> {
        self.cells.get(&cell).map(|&visit| &self.visits[visit as usize])
    }

    #[inline]
    pub fn visit_of(&self, node: u32) -> &Visit {
        &self.visits[self.marks[node as usize].visit as usize]
    }

    #[inline]
    pub fn position(&self, node: u32) -> Vec2 {
        let visit = self.visit_of(node);
        visit.patch.nodes[(node - visit.first) as usize]
    }

    /// The positions and costs of `node` and its forebears. A gate comes once, not once a side.
    pub fn lineage(&self, node: u32) -> impl Iterator<Item = (Vec2, f32)> {
        let parent =
            |&node: &u32| Some(self.marks[node as usize].parent).filter(|&up| up != NO_NODE);
        let mut last = None;
        core::iter::successors(Some(node), parent)
            .map(|node| (self.position(node), self.marks[node as usize].cost))
            .filter(move |&(at, _)| last.replace(at) != Some(at))
    }

    pub fn enter(&mut self, cell: Cell, work: &mut Work) -> usize {
        *self.cells.entry(cell).or_insert_with(|| {
            self.tiers |= 1 << cell.tier;
            let patch = work.patch(&self.level, cell, self.radius);
            let (visit, first) = (self.visits.len() as u32, self.marks.len() as u32);
            let blank = Mark { cost: f32::INFINITY, parent: NO_NODE, visit, flood: 0 };
            self.marks.resize(self.marks.len() + patch.nodes.len(), blank);
            self.visits.push(Visit { patch, first });
            visit
        }) as usize
    }

    pub fn seed(&mut self, node: u32, cost: f32) {
        self.marks[node as usize].cost = cost;
        self.open.push(entry(self.pull, node, self.position(node), cost));
    }

    /// Settles the best open node, and returns it with its twin if it is a gate.
    pub fn settle(&mut self, work: &mut Work) -> Option<(u32, Option<u32>)> {
        let node = loop {
            let node = self.open.pop()?.0 as u32;
            work.spend(2);
            if self.marks[node as usize].flood == 0 {
                break node;
            }
        };
        self.front = self.marks[node as usize].cost;
        self.spread(node, work);
        let Visit { patch, first } = self.visit_of(node);
        let index = (node - first) as usize;
        let Some(&neighbour) = patch.gates.get(index) else {
            return Some((node, None));
        };
        let (at, beyond) = (patch.nodes[index], patch.neighbours[usize::from(neighbour)]);
        let visit = self.enter(beyond, work);
        let Visit { patch, first } = &self.visits[visit];
        let twin = patch.gate_at(at).map(|index| first + index as u32);
        let twin = twin.filter(|&twin| self.marks[twin as usize].flood == 0);
        if let Some(twin) = twin {
            let mark = &mut self.marks[twin as usize];
            (mark.cost, mark.parent) = (self.front, node);
            self.spread(twin, work);
        }
        Some((node, twin))
    }

    fn spread(&mut self, node: u32, work: &mut Work) {
        let here = &mut self.marks[node as usize];
        here.flood = self.flood;
        let (so_far, Visit { patch, first }) = (here.cost, &self.visits[here.visit as usize]);
        let index = (node - first) as usize;
        let (from, links) = (patch.nodes[index], patch.links(index));
        let marks = &mut self.marks[*first as usize..];
        for &link in links {
            let (mark, at) = (&mut marks[usize::from(link)], patch.nodes[usize::from(link)]);
            let cost = so_far + length(at - from);
            if (cost < mark.cost) & (mark.flood == 0) {
                (mark.cost, mark.parent) = (cost, node);
                self.open.push(entry(self.pull, first + u32::from(link), at, cost));
            }
        }
        work.spend(SETTLE_PRICE + links.len() as u32 / 2);
    }
}

#[inline]
fn entry(pull: Option<Pull>, node: u32, at: Vec2, cost: f32) -> Reverse<u64> {
    let priority = pull.map_or(cost, |pull| cost + pull.weight * length(pull.toward - at));
    Reverse(u64::from(priority.to_bits()) << 32 | u64::from(node))
}
