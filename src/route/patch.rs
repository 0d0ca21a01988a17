//! The roadmap of one undivided cell: its gates and bends, and which of them see each other.

use super::bend::{self, Bend};
use super::{cell::Cell, gate};
use crate::level::plane::{Rect, heading};
use crate::level::store::Store;
use crate::level::wall::{Sweep, Wall};
use alloc::{boxed::Box, vec::Vec};
use glam::Vec2;

/// Past this many nodes, bends are thinned out. Only walls far finer than the body come near it.
const MOST_NODES: usize = 1 << NODE_BITS;
pub(super) const NODE_BITS: u32 = 10;

/// Added to a bend's lean, so that rounding never drops the link along a wall.
const LEAN_TOLERANCE: f32 = 0.02;

/// Tests of a link against a wall that make one operation of the budget.
const TESTS_AN_OPERATION: usize = 8;

/// It depends on nothing but its cell, the radius, its neighbours and the walls near it.
#[derive(Debug)]
pub(super) struct Patch {
    pub cell: Cell,
    pub walls: Box<[Wall]>,
    /// Gates, then bends.
    pub nodes: Box<[Vec2]>,
    pub neighbours: Box<[Cell]>,
    /// For each gate, the neighbour it leads to.
    pub gates: Box<[u8]>,
    /// Node `i` sees `links[starts[i]..starts[i + 1]]`.
    starts: Box<[u32]>,
    links: Box<[u16]>,
    /// The operations that it takes to build.
    pub price: u32,
}

/// Buffers for building patches.
#[derive(Debug, Default)]
pub(super) struct Workshop {
    pub walls: Vec<Wall>,
    pub neighbours: Vec<Cell>,
    blocked: Vec<(f32, f32)>,
    ends: Vec<(Vec2, Vec2)>,
    bends: Vec<Bend>,
    nodes: Vec<Vec2>,
    gates: Vec<u8>,
    sees: Vec<bool>,
    links: Vec<u16>,
}

impl Workshop {
    /// The patch of `cell`, from the walls and neighbours that have been put in the workshop.
    pub fn build(&mut self, store: &Store, cell: Cell, radius: f32) -> Patch {
        let Self { walls, neighbours, blocked, ends, bends, nodes, gates, sees, links } = self;
        let area = cell.area(radius);
        nodes.clear();
        gates.clear();
        for (index, neighbour) in (0..=u8::MAX).zip(neighbours.iter()) {
            let other = neighbour.area(radius);
            let border = Rect {
                low: Rect::spanning(area.low, other.low).high,
                high: Rect::spanning(area.high, other.high).low,
            };
            gate::find(walls, border, radius, blocked, |at| {
                if nodes.len() < MOST_NODES && !store.covers(at) {
                    nodes.push(at);
                    gates.push(index);
                }
            });
        }
        bend::find(walls, area, radius, ends, bends);
        bends.retain(|bend| !store.covers(bend.at));
        let thinning = bends.len().div_ceil((MOST_NODES - nodes.len()).max(1));
        let mut seen = 0;
        bends.retain(|_| {
            seen += 1;
            nodes.len() < MOST_NODES && (seen - 1) % thinning == 0
        });
        nodes.extend(bends.iter().map(|bend| bend.at));

        let (count, mut tests) = (nodes.len(), 0);
        sees.clear();
        sees.resize(count * count, false);
        for i in 0..count {
            // The wall that blocked the last link is the likeliest to block the next.
            let mut suspect = 0;
            for j in 0..i {
                // Between two bends, only a link that is taut at both ends is on a shortest way.
                if let Some(first) = j.checked_sub(gates.len()) {
                    let along = heading(nodes[j] - nodes[i]).0;
                    let taut =
                        |bend: &Bend| along.dot(bend.outward).abs() <= bend.lean + LEAN_TOLERANCE;
                    if !(taut(&bends[first]) && taut(&bends[i - gates.len()])) {
                        continue;
                    }
                }
                let sweep = Sweep::new(nodes[i], nodes[j], radius);
                let blocks = |wall: &Wall| sweep.run(wall) < sweep.length;
                tests += TESTS_AN_OPERATION;
                if walls.get(suspect).is_some_and(blocks) {
                    continue;
                }
                let blocker = walls.iter().position(blocks);
                tests += blocker.unwrap_or(walls.len());
                match blocker {
                    Some(wall) => suspect = wall,
                    None => (sees[i * count + j], sees[j * count + i]) = (true, true),
                }
            }
        }
        links.clear();
        let starts = core::iter::once(0).chain((0..count).map(|i| {
            links.extend((0..count).filter(|j| sees[i * count + j]).map(|j| j as u16));
            links.len() as u32
        }));
        Patch {
            cell,
            starts: starts.collect(),
            links: links[..].into(),
            walls: walls[..].into(),
            nodes: nodes[..].into(),
            neighbours: neighbours[..].into(),
            gates: gates[..].into(),
            price: ((tests + 2 * (count + 4) * walls.len()) / TESTS_AN_OPERATION + 4 * count)
                as u32,
        }
    }
}

impl Patch {
    #[inline]
    pub fn links(&self, node: usize) -> &[u16] {
        &self.links[self.starts[node] as usize..self.starts[node + 1] as usize]
    }

    /// Whether a disc can go straight between two points of the cell.
    #[inline]
    pub fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        Sweep::new(from, to, radius).clears(&self.walls)
    }

    /// Operations for one call of [`is_clear`](Self::is_clear).
    pub fn sight_price(&self) -> u32 {
        (2 + self.walls.len() / TESTS_AN_OPERATION) as u32
    }

    /// Its own copy of the gate that a neighbour has at `at`.
    #[inline]
    pub fn gate_at(&self, at: Vec2) -> Option<usize> {
        self.nodes[..self.gates.len()].iter().position(|&gate| gate == at)
    }
}
