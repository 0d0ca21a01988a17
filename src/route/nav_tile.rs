//! The visibility graph of one undivided cell.

use super::cell::Cell;
use super::class::Class;
use super::costs::Leg;
use crate::level::{Level, Link, Sweep, Wall};
use alloc::boxed::Box;
use core::ops::Range;
use glam::Vec2;

/// A tile has fewer nodes than 2 to this power.
pub(super) const NODE_BITS: u32 = 10;

/// Tests of an edge against a wall that make one operation of the budget.
pub(super) const TESTS_AN_OPERATION: usize = 8;

/// The node at one end of a link.
#[derive(Clone, Copy, Debug)]
pub(super) struct LinkEnd {
    pub node: u16,
    pub link: Link,
    pub is_start: bool,
}

/// It depends on nothing but its cell, its class, its neighbours and the pieces near it.
#[derive(Debug)]
pub(super) struct NavTile {
    pub cell: Cell,
    pub walls: Box<[Wall]>,
    /// Portals come first.
    pub nodes: Box<[Vec2]>,
    pub neighbours: Box<[Cell]>,
    /// For each portal, the neighbour that it leads to.
    pub portals: Box<[u8]>,
    /// The edges of node `i` are those from `starts[i]` to `starts[i + 1]`.
    pub starts: Box<[u32]>,
    /// The node that each edge leads to.
    pub edges: Box<[u16]>,
    /// The cost of each edge. Empty if that is its length times `weight`.
    pub costs: Box<[f32]>,
    /// The cost of a unit of length, if that is the same all over the tile.
    pub weight: Option<f32>,
    pub link_ends: Box<[LinkEnd]>,
    /// The half-widths of the gaps that its class cannot pass and a smaller body could.
    pub gaps: Box<[f32]>,
    /// The operations that it takes to build.
    pub price: u32,
}

impl NavTile {
    #[inline]
    pub fn edges_of(&self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    /// Whether a disc can go straight between two points of the cell.
    #[inline]
    pub fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        Sweep::new(from, to, radius).clears(&self.walls)
    }

    /// The cost of the leg between a body at `from` and the node at `to`, if that leg is clear.
    #[inline]
    pub fn join(
        &self,
        level: &Level,
        class: &Class,
        from: Vec2,
        fit: f32,
        to: Vec2,
    ) -> Option<f32> {
        let sweep = Sweep::new(from, to, fit);
        sweep.clears(&self.walls).then(|| match self.weight {
            Some(weight) => weight * sweep.length,
            None => class.costs.leg_in(
                level,
                Leg { from, to, radius: fit, contact: [0.0, class.radius], pays_for_jams: true },
            ),
        })
    }

    /// Operations for one call of [`join`](Self::join).
    pub fn join_price(&self) -> u32 {
        (if self.weight.is_some() { 1 } else { 5 } + self.walls.len() / TESTS_AN_OPERATION) as u32
    }

    /// Its own copy of the portal that a neighbour has at `at`.
    #[inline]
    pub fn portal_at(&self, at: Vec2) -> Option<usize> {
        self.nodes[..self.portals.len()].iter().position(|&portal| portal == at)
    }

    pub fn link_end(&self, node: usize) -> Option<&LinkEnd> {
        self.link_ends.iter().find(|end| usize::from(end.node) == node)
    }
}
