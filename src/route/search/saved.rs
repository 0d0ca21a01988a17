//! A search as saved: its cells, and for each node which other it was reached from. Costs are added
//! up again on loading, which takes a small part of the time of the search, and gives the same bits.

use super::{Label, MOST_VISITS, Node, Search};
use crate::level::plane::length;
use crate::route::cell::Cell;
use crate::route::tile_cache::Work;
use alloc::vec::Vec;
use core::cmp::Reverse;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(in crate::route) struct SavedSearch {
    /// In the order of the visits.
    cells: Vec<Cell>,
    /// For each node, the [code](Origin::code) of its origin.
    codes: Vec<u16>,
    listed: Vec<Label>,
    /// In order.
    open: Vec<u64>,
    front: f32,
}

/// Where a label came from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Blank,
    /// A source or a link. The label is saved whole.
    Listed,
    /// The node with this place in the same tile.
    Edge(u16),
    /// The portal with this place in the next tile.
    Twin(u16),
}

impl Origin {
    /// Most are under 128, and so take one byte.
    fn code(self, is_settled: bool) -> u16 {
        let number = match self {
            Self::Blank => 0,
            Self::Listed => 1,
            Self::Edge(index) => 2 + 2 * index,
            Self::Twin(index) => 3 + 2 * index,
        };
        number << 1 | u16::from(is_settled)
    }

    fn of(code: u16) -> Self {
        match code >> 1 {
            0 => Self::Blank,
            1 => Self::Listed,
            number if number & 1 == 0 => Self::Edge(number / 2 - 1),
            number => Self::Twin(number / 2 - 1),
        }
    }
}

impl Search {
    /// Its heuristic must have no [penalty](crate::route::heuristic::Heuristic::penalty).
    pub fn save(&self) -> SavedSearch {
        let (mut codes, mut listed) = (Vec::with_capacity(self.labels.len()), Vec::new());
        for visit in 0..self.visits.len() {
            for (index, label) in self.labels(visit).iter().enumerate() {
                let origin = self.origin(Node::new(visit, index), label);
                listed.extend((origin == Origin::Listed).then_some(*label));
                codes.push(origin.code(label.is_settled()));
            }
        }
        let mut open: Vec<u64> = self.open.iter().map(|&Reverse(entry)| entry).collect();
        open.sort_unstable();
        let cells = self.visits.iter().map(|visit| visit.tile.cell).collect();
        SavedSearch { cells, codes, listed, open, front: self.front }
    }

    fn origin(&self, node: Node, label: &Label) -> Origin {
        let parent = label.parent;
        if label.cost == Label::BLANK.cost {
            Origin::Blank
        } else if parent == Node::NONE || label.is_by_link() {
            Origin::Listed
        } else if parent.visit() == node.visit() {
            Origin::Edge(parent.index() as u16)
        } else if self.beyond(node) == Some(self.visits[parent.visit()].tile.cell) {
            Origin::Twin(parent.index() as u16)
        } else {
            Origin::Listed
        }
    }

    /// The cell that `node` leads to, if it is a portal.
    fn beyond(&self, node: Node) -> Option<Cell> {
        let tile = &self.visits[node.visit()].tile;
        Some(tile.neighbours[usize::from(*tile.portals.get(node.index())?)])
    }

    pub fn has(&self, node: Node) -> bool {
        self.visits.get(node.visit()).is_some_and(|visit| node.index() < visit.tile.nodes.len())
    }

    /// Fills a new search, which has so many `sources`. `None` if no search could have been `saved` so.
    pub fn load(&mut self, saved: SavedSearch, sources: usize, work: &mut Work) -> Option<()> {
        let SavedSearch { cells, codes, listed, open, front } = saved;
        (cells.len() < 2 * MOST_VISITS).then_some(())?;
        self.labels.reserve_exact(codes.len());
        for (visit, cell) in cells.into_iter().enumerate() {
            let is_whole = cell.is_sound() && !work.splits(&self.pinned, &self.class, cell);
            (is_whole && self.enter(cell, work) == visit && self.nodes() <= codes.len())
                .then_some(())?;
        }
        let is_sound = |label: &Label| {
            (label.source() as usize) < sources
                && [label.cost, label.length].iter().all(|x| (0.0..f32::INFINITY).contains(x))
        };
        (self.nodes() == codes.len() && listed.iter().all(is_sound)).then_some(())?;
        self.link_up(&codes, listed)?;
        self.add_up(&codes)?;
        let is_offered = |node| self.has(node) && self.label(node).cost < Label::BLANK.cost;
        open.iter().all(|&entry| is_offered(Node(entry as u32))).then_some(())?;
        (self.open, self.front) = (open.into_iter().map(Reverse).collect(), front);
        Some(())
    }

    /// Gives each label its parent, and settles those that were.
    fn link_up(&mut self, codes: &[u16], listed: Vec<Label>) -> Option<()> {
        let mut listed = listed.into_iter();
        for visit in 0..self.visits.len() {
            for node in (0..self.labels(visit).len()).map(|index| Node::new(visit, index)) {
                let (place, mut label) = (self.place(node), Label::BLANK);
                let mut child_of = |visit: usize, index: u16| {
                    (usize::from(index) < self.labels(visit).len())
                        .then(|| label.parent = Node::new(visit, index.into()))
                };
                match Origin::of(codes[place]) {
                    Origin::Blank => continue,
                    Origin::Listed => label = listed.next()?,
                    Origin::Edge(index) => child_of(visit, index)?,
                    Origin::Twin(index) => {
                        child_of(*self.cells.get(&self.beyond(node)?)? as usize, index)?
                    }
                }
                label.tag |= Label::SETTLED * u32::from(codes[place] & 1);
                (label.parent == Node::NONE || self.has(label.parent)).then_some(())?;
                self.labels[place] = label;
            }
        }
        Some(())
    }

    /// Works out each label from its parent's. `None` if a parent is unsettled, or they form a loop.
    fn add_up(&mut self, codes: &[u16]) -> Option<()> {
        let mut is_done: Vec<_> = self.labels.iter().map(|one| one.parent == Node::NONE).collect();
        let mut waiting = Vec::new();
        for visit in 0..self.visits.len() {
            for mut node in (0..self.labels(visit).len()).map(|index| Node::new(visit, index)) {
                while !is_done[self.place(node)] {
                    waiting.push(node);
                    node = self.label(node).parent;
                    (self.label(node).is_settled() && waiting.len() <= codes.len()).then_some(())?;
                }
                while let Some(node) = waiting.pop() {
                    let place = self.place(node);
                    self.labels[place] = self.derive(node, Origin::of(codes[place]))?;
                    is_done[place] = true;
                }
            }
        }
        Some(())
    }

    /// The label of `node`, once its parent's is complete.
    fn derive(&self, node: Node, origin: Origin) -> Option<Label> {
        let (own, tile) = (*self.label(node), &self.visits[node.visit()].tile);
        let parent = self.label(own.parent);
        let (step, span) = match origin {
            Origin::Blank | Origin::Listed => return Some(own),
            Origin::Twin(_) => (0.0, 0.0),
            Origin::Edge(from) => {
                let span = length(tile.nodes[node.index()] - tile.nodes[usize::from(from)]);
                let leads_here = |&edge: &usize| usize::from(tile.edges[edge]) == node.index();
                match tile.weight {
                    Some(weight) => (weight * span, span),
                    None => (tile.costs[tile.edges_of(from.into()).find(leads_here)?], span),
                }
            }
        };
        let tag = own.tag | parent.source();
        Some(Label { cost: parent.cost + step, length: parent.length + span, tag, ..own })
    }
}
