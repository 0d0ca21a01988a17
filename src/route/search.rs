//! A best-first search over the graph, which can stop after any node and go on later. It is A*
//! (Hart, Nilsson and Raphael, 1968), from one source or many.

#[cfg(feature = "serde")]
mod saved;

#[cfg(feature = "serde")]
pub(super) use saved::SavedSearch;

use super::anchor::{ANCHOR_PRICE, anchor};
use super::cell::Cell;
use super::class::Class;
use super::heuristic::{Direction, Heuristic};
use super::nav_tile::{LinkEnd, NODE_BITS, NavTile};
use super::tile_cache::{Pinned, Work};
use crate::level::digest::Map;
use crate::level::plane::length;
use alloc::{collections::BinaryHeap, sync::Arc, vec::Vec};
use core::cmp::Reverse;
use glam::Vec2;

/// A search stops growing at this many nodes, which take 64 MB, or this many tiles.
pub(super) const MOST_NODES: usize = 1 << 22;
const MOST_VISITS: usize = 1 << 18;

/// Operations to settle a node, besides one for every four of its edges.
const SETTLE_PRICE: u32 = 3;

/// A tile's place in the order that the search entered them, above the node's place in the tile.
/// So a tie broken by number falls the same way on every machine, whatever the cache held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Node(u32);

impl Node {
    const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn new(visit: usize, index: usize) -> Self {
        Self((visit << NODE_BITS | index) as u32)
    }

    #[inline]
    pub fn visit(self) -> usize {
        (self.0 >> NODE_BITS) as usize
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.0 % (1 << NODE_BITS)) as usize
    }
}

/// The best route known between a node and a source.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Label {
    pub cost: f32,
    pub length: f32,
    parent: Node,
    /// The number of the source, below two flags.
    tag: u32,
}

impl Label {
    const SETTLED: u32 = 1 << 31;
    const BY_LINK: u32 = 1 << 30;
    const BLANK: Self = Self { cost: f32::INFINITY, length: 0.0, parent: Node::NONE, tag: 0 };

    #[inline]
    pub fn is_settled(&self) -> bool {
        self.tag & Self::SETTLED != 0
    }

    /// Whether a link lies between the node and its parent.
    pub fn is_by_link(&self) -> bool {
        self.tag & Self::BY_LINK != 0
    }

    #[inline]
    pub fn source(&self) -> u32 {
        self.tag & !(Self::SETTLED | Self::BY_LINK)
    }
}

/// A tile that the search has entered.
#[derive(Clone, Debug)]
pub(super) struct Visit {
    pub tile: Arc<NavTile>,
    /// The place of its first node's label.
    first: u32,
}

/// Where a body joins the graph of a class.
#[derive(Clone, Copy, Debug)]
pub(super) struct Terminal {
    pub at: Vec2,
    /// The radius to sweep with from there.
    pub fit: f32,
}

impl Terminal {
    pub fn new(pinned: &Pinned, class: &Class, point: Vec2, work: &mut Work) -> Self {
        let view = class.costs.obstacles(&pinned.level);
        let at = anchor(view, point, class.radius).unwrap_or(point);
        work.spend(if at == point { 4 } else { ANCHOR_PRICE });
        Self { at, fit: view.fit(at, class.radius) }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Search {
    pub pinned: Pinned,
    pub class: Class,
    pub heuristic: Heuristic,
    direction: Direction,
    cells: Map<Cell, u32>,
    /// A bit for each tier of which a cell has been entered.
    tiers: u32,
    pub visits: Vec<Visit>,
    labels: Vec<Label>,
    /// The bits of a priority, which sort as it does, above the number of a node.
    open: BinaryHeap<Reverse<u64>>,
    /// The priority of the node last settled.
    pub front: f32,
    /// The half-widths of the gaps met that are too narrow for the class, in order.
    pub gaps: Vec<f32>,
}

impl Search {
    pub fn new(pinned: Pinned, class: Class, direction: Direction, heuristic: Heuristic) -> Self {
        Self {
            pinned,
            class,
            heuristic,
            direction,
            cells: Map::default(),
            tiers: 0,
            visits: Vec::new(),
            labels: Vec::new(),
            open: BinaryHeap::new(),
            front: 0.0,
            gaps: Vec::new(),
        }
    }

    /// Opens the nodes that `terminal` sees. Returns the place of its tile in `visits`.
    pub fn add_source(&mut self, terminal: Terminal, source: u32, work: &mut Work) -> usize {
        let cell = work.locate(&self.pinned, &self.class, terminal.at);
        let visit = self.enter(cell, work);
        let tile = self.visits[visit].tile.clone();
        for (index, &at) in tile.nodes.iter().enumerate() {
            let (node, length) = (Node::new(visit, index), length(at - terminal.at));
            if length < self.label(node).cost {
                work.spend(tile.join_price());
                let cost =
                    tile.join(&self.pinned.level, &self.class, terminal.at, terminal.fit, at);
                if let Some(cost) = cost {
                    self.seed(node, cost + self.heuristic.penalty(terminal.at, at), length, source);
                }
            }
        }
        visit
    }

    pub fn seed(&mut self, node: Node, cost: f32, length: f32, source: u32) {
        self.offer(node, Label { cost, length, parent: Node::NONE, tag: source });
    }

    fn offer(&mut self, node: Node, label: Label) {
        let (at, place) = (self.position(node), self.place(node));
        let old = &mut self.labels[place];
        if label.cost < old.cost && !old.is_settled() {
            *old = label;
            self.open.push(entry(node, label.cost + self.heuristic.at(at)));
        }
    }

    pub fn nodes(&self) -> usize {
        self.labels.len()
    }

    pub fn is_full(&self) -> bool {
        self.labels.len() >= MOST_NODES || self.visits.len() >= MOST_VISITS
    }

    pub fn is_drained(&self) -> bool {
        self.open.is_empty()
    }

    /// The place in `visits` of the tile that holds `point`, if that has been entered.
    pub fn visit_at(&self, point: Vec2) -> Option<usize> {
        let Cell { x, y, .. } = Cell::at(point, 0, &self.class);
        let tiers = 0..(u32::BITS - self.tiers.leading_zeros()) as u8;
        let mut entered = tiers.filter(|tier| self.tiers >> tier & 1 == 1);
        let visit =
            entered.find_map(|tier| self.cells.get(&Cell { tier, x: x >> tier, y: y >> tier }));
        visit.map(|&visit| visit as usize)
    }

    #[inline]
    fn place(&self, node: Node) -> usize {
        self.visits[node.visit()].first as usize + node.index()
    }

    #[inline]
    pub fn label(&self, node: Node) -> &Label {
        &self.labels[self.place(node)]
    }

    /// The labels of the nodes of one tile.
    pub fn labels(&self, visit: usize) -> &[Label] {
        let Visit { tile, first } = &self.visits[visit];
        &self.labels[*first as usize..][..tile.nodes.len()]
    }

    #[inline]
    pub fn position(&self, node: Node) -> Vec2 {
        self.visits[node.visit()].tile.nodes[node.index()]
    }

    pub fn link_end(&self, node: Node) -> Option<&LinkEnd> {
        self.visits[node.visit()].tile.link_end(node.index())
    }

    /// `node` and those between it and its source. A portal comes once, not once for each side.
    pub fn ancestors(&self, node: Node) -> impl Iterator<Item = Node> {
        let parent = |&node: &Node| Some(self.label(node).parent).filter(|&up| up != Node::NONE);
        core::iter::successors(Some(node), parent).filter(move |&node| {
            let is_twin = |up: Node| match up.visit() == node.visit() {
                true => {
                    self.position(up) == self.position(node)
                        && up.index().max(node.index()) < self.portals(node)
                }
                false => !self.label(node).is_by_link(),
            };
            !parent(&node).is_some_and(is_twin)
        })
    }

    fn portals(&self, node: Node) -> usize {
        self.visits[node.visit()].tile.portals.len()
    }

    /// The place of `cell` in `visits`.
    pub fn enter(&mut self, cell: Cell, work: &mut Work) -> usize {
        *self.cells.entry(cell).or_insert_with(|| {
            self.tiers |= 1 << cell.tier;
            let (tile, first) = (work.tile(&self.pinned, &self.class, cell), self.labels.len());
            if first + tile.nodes.len() > self.labels.capacity() {
                // Doubling would waste a third of the memory of the routes.
                self.labels.reserve_exact(first / 4 + 4 * tile.nodes.len());
            }
            self.labels.resize(first + tile.nodes.len(), Label::BLANK);
            for gap in &tile.gaps {
                if let Err(place) = self.gaps.binary_search_by(|known| known.total_cmp(gap)) {
                    self.gaps.insert(place, *gap);
                }
            }
            self.visits.push(Visit { tile, first: first as u32 });
            self.visits.len() as u32 - 1
        }) as usize
    }

    /// Settles the best open node. Returns it, and its twin in the next tile if it is a portal.
    pub fn settle(&mut self, work: &mut Work) -> Option<(Node, Option<Node>)> {
        let node = loop {
            let Reverse(entry) = self.open.pop()?;
            work.spend(1);
            if !self.label(Node(entry as u32)).is_settled() {
                self.front = f32::from_bits((entry >> 32) as u32);
                break Node(entry as u32);
            }
        };
        self.expand(node, work);
        let (tile, label) = (&self.visits[node.visit()].tile, *self.label(node));
        let Some(&neighbour) = tile.portals.get(node.index()) else {
            if let Some(&end) = tile.link_end(node.index()) {
                self.cross_link(node, end, work);
            }
            return Some((node, None));
        };
        let (at, beyond) = (tile.nodes[node.index()], tile.neighbours[usize::from(neighbour)]);
        let visit = self.enter(beyond, work);
        let twin = self.visits[visit].tile.portal_at(at).map(|index| Node::new(visit, index));
        let twin = twin.filter(|&twin| !self.label(twin).is_settled());
        if let Some(twin) = twin {
            let place = self.place(twin);
            self.labels[place] = Label { parent: node, tag: label.source(), ..label };
            self.expand(twin, work);
        }
        Some((node, twin))
    }

    fn expand(&mut self, node: Node, work: &mut Work) {
        let Visit { tile, first } = &self.visits[node.visit()];
        let labels = &mut self.labels[*first as usize..][..tile.nodes.len()];
        labels[node.index()].tag |= Label::SETTLED;
        let (here, from) = (labels[node.index()], tile.nodes[node.index()]);
        let edges = tile.edges_of(node.index());
        work.spend(SETTLE_PRICE + edges.len() as u32 / 4);
        for edge in edges {
            let index = usize::from(tile.edges[edge]);
            let (label, at) = (&mut labels[index], tile.nodes[index]);
            let span = || length(at - from);
            let step = tile.weight.map_or_else(|| tile.costs[edge], |weight| weight * span());
            let cost = here.cost + step + self.heuristic.penalty(from, at);
            if (cost < label.cost) & !label.is_settled() {
                *label =
                    Label { cost, length: here.length + span(), parent: node, tag: here.source() };
                self.open.push(entry(Node::new(node.visit(), index), cost + self.heuristic.at(at)));
            }
        }
    }

    fn cross_link(&mut self, node: Node, end: LinkEnd, work: &mut Work) -> Option<()> {
        let LinkEnd { link, is_start, .. } = end;
        (is_start == (self.direction == Direction::FromStart)).then_some(())?;
        work.spend(ANCHOR_PRICE);
        let (view, here) = (self.class.costs.obstacles(&self.pinned.level), *self.label(node));
        let there = anchor(view, if is_start { link.to } else { link.from }, self.class.radius)?;
        let cell = work.locate(&self.pinned, &self.class, there);
        let visit = self.enter(cell, work);
        let mut ends = self.visits[visit].tile.link_ends.iter();
        let other = ends.find(|other| other.link == link && other.is_start != is_start)?;
        let label = Label {
            cost: here.cost + self.class.costs.link(&link)?,
            length: here.length + link.length,
            parent: node,
            tag: here.source() | Label::BY_LINK,
        };
        self.offer(Node::new(visit, other.node.into()), label);
        Some(())
    }
}

#[inline]
fn entry(node: Node, priority: f32) -> Reverse<u64> {
    Reverse(u64::from(priority.to_bits()) << 32 | u64::from(node.0))
}
