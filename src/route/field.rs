//! The ways from everywhere to one goal: a flood outward from it, grown as far as it is needed.
//!
//! When the goal's own region is full and somebody is still outside it, the node nearest the goal
//! that is not yet settled starts another flood, and so on. Each region thus leads to its own
//! nearest point, and a horde that is shut out shares one search too.

use super::atlas::Work;
use super::cell::Cell;
use super::lead::{AHEAD, APPROACH_PRICE, Chain, Lead, Walker};
use super::patch::NODE_BITS;
use super::search::{Search, Visit};
use crate::level::Level;
use crate::level::plane::length;
use alloc::{collections::BinaryHeap, vec::Vec};
use core::cmp::Reverse;
use glam::Vec2;
use smallvec::SmallVec;

/// No field takes more steps than this, even over empty cells that add no node.
pub(super) const MOST_STEPS: u32 = 1 << 21;

/// Operations to decide whether a cell splits.
const SPLIT_PRICE: u32 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    Node(u32),
    Cell(Cell),
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub search: Search,
    pub goal: Vec2,
    /// Steps taken. With the goal, radius and level, it is all that is needed to rebuild the rest.
    pub done: u32,
    /// Where each flood leads.
    ends: Vec<Vec2>,
    /// Where the next flood might start, by the bits of its distance from the goal.
    prospects: BinaryHeap<Reverse<(u32, Prospect)>>,
}

/// What a field has to say to a walker.
pub(super) enum Reading {
    Lead(Lead),
    /// It has not got there.
    Beyond,
    /// It has, but the walker can reach none of its nodes.
    Shut,
}

impl Field {
    pub fn new(level: &Level, goal: Vec2, radius: f32, work: &mut Work) -> Self {
        let mut search = Search::default();
        search.begin(level, goal, radius, None, work);
        let mut field =
            Self { search, goal, done: 0, ends: alloc::vec![goal], prospects: BinaryHeap::new() };
        Cell::ROOTS.into_iter().for_each(|root| field.consider(root));
        field
    }

    pub fn can_grow(&self) -> bool {
        let exhausted = self.search.is_drained() && self.prospects.is_empty();
        !(exhausted || self.search.is_full() || self.done >= MOST_STEPS)
    }

    fn consider(&mut self, cell: Cell) {
        let distance = cell.area(self.search.radius).distance(self.goal);
        self.prospects.push(Reverse((distance.to_bits(), Prospect::Cell(cell))));
    }

    pub fn advance(&mut self, work: &mut Work) {
        self.done += 1;
        if self.search.settle(work).is_some() {
            return;
        }
        work.spend(3);
        let radius = self.search.radius;
        match self.prospects.pop() {
            Some(Reverse((_, Prospect::Cell(cell)))) => {
                work.spend(SPLIT_PRICE);
                if work.atlas.splits(&self.search.level, cell, radius) {
                    return cell.children().into_iter().for_each(|child| self.consider(child));
                }
                self.search.enter(cell, work);
                let Some(Visit { patch, first }) = self.search.visited(cell) else {
                    return;
                };
                for (node, &at) in (*first..).zip(&patch.nodes) {
                    if self.search.marks[node as usize].flood == 0 {
                        self.prospects.push(Reverse((
                            length(at - self.goal).to_bits(),
                            Prospect::Node(node),
                        )));
                    }
                }
            }
            Some(Reverse((_, Prospect::Node(node))))
                if self.search.marks[node as usize].flood == 0 =>
            {
                work.spend(APPROACH_PRICE);
                let at = self.search.position(node);
                let end = self.search.level.approach(at, self.goal, radius);
                self.ends.push(end);
                self.search.flood += 1;
                self.search.seed(node, length(end - at));
            }
            _ => {}
        }
    }

    fn visit_at(&self, point: Vec2) -> Option<&Visit> {
        let Cell { x, y, .. } = Cell::at(point, 0, self.search.radius);
        let tiers = self.search.tiers;
        let entered =
            (0..(u32::BITS - tiers.leading_zeros()) as u8).filter(|tier| tiers >> tier & 1 == 1);
        entered
            .map(|tier| Cell { tier, x: x >> tier, y: y >> tier })
            .find_map(|cell| self.search.visited(cell))
    }

    /// The way on from where the walker stands.
    pub fn read(&self, walker: &Walker, work: &mut Work) -> Reading {
        work.spend(6);
        let Some(Visit { patch, first }) = self.visit_at(walker.at) else {
            return Reading::Beyond;
        };
        let marks = &self.search.marks[*first as usize..][..patch.nodes.len()];
        work.spend(marks.len() as u32 / 4);
        // Earlier floods first, as they end nearer the goal; then by the length of the whole way.
        let mut options = SmallVec::<[u64; 96]>::new();
        for (index, (mark, &at)) in marks.iter().zip(&patch.nodes).enumerate() {
            if mark.flood != 0 {
                let total = mark.cost + length(at - walker.at);
                options.push(
                    (u64::from(mark.flood) << 32 | u64::from(total.to_bits())) << NODE_BITS
                        | index as u64,
                );
            }
        }
        let all_settled = options.len() == marks.len();
        let index = loop {
            let Some(best) = (0..options.len()).min_by_key(|&i| options[i]) else {
                return if all_settled { Reading::Shut } else { Reading::Beyond };
            };
            let index = (options.swap_remove(best) % (1 << NODE_BITS)) as usize;
            work.spend(patch.sight_price());
            if patch.is_clear(walker.at, patch.nodes[index], walker.fit) {
                break index;
            }
        };
        let mark = marks[index];
        // Until the front has passed the walker, a node not yet settled may offer a shorter way.
        let flowing = mark.flood == self.search.flood && !self.search.is_drained();
        if flowing
            && !all_settled
            && mark.cost + length(patch.nodes[index] - walker.at) > self.search.front
        {
            return Reading::Beyond;
        }
        let end = self.ends[mark.flood as usize - 1];
        let cut_off = mark.flood > 1;
        if cut_off && walker.sees(end, work) {
            return Reading::Lead(Lead { waypoint: end, beyond: 0.0, end, cut_off });
        }
        let points = self.search.lineage(first + index as u32).chain([(end, 0.0)]);
        let chain: Chain = points.take(AHEAD).collect();
        work.spend(AHEAD as u32);
        Reading::Lead(walker.follow(&chain, end, cut_off, work).0)
    }
}
