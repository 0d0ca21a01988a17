//! A flow field: the routes from everywhere to the nearest of some goals. It is a search outward
//! from them, drawn towards those who read it, and grown as far as they need.
//!
//! When the region round a lone goal is full and somebody is still outside it, the unsettled node
//! nearest to the goal starts another flood, and so on. Each region thus leads to its own nearest
//! point, and a crowd that is shut out shares one search too.

#[cfg(feature = "serde")]
mod saved;

#[cfg(feature = "serde")]
pub(super) use saved::SavedFlowField;

use super::cell::Cell;
use super::class::Class;
use super::heuristic::{Direction, Heuristic};
use super::search::{Node, Search, Terminal};
use super::string_pull::{APPROACH_PRICE, Waypoint};
use super::tile_cache::{Pinned, Work};
use crate::level::digest::Map;
use crate::level::plane::{Rect, length};
use alloc::{collections::BinaryHeap, sync::Arc, vec::Vec};
use core::cmp::Reverse;
use glam::Vec2;
use smallvec::SmallVec;

/// No field takes more steps than this, even over empty cells that add no node.
pub(super) const MOST_STEPS: u32 = 1 << 22;

/// Operations to decide whether a cell splits.
const SPLIT_PRICE: u32 = 40;

/// On uneven ground a reader first tries the nodes within this share of its cell's side.
const NEARBY: f32 = 0.25;

/// One of the places that a field leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Candidate {
    pub at: Vec2,
    /// The id of the agent there, or the point's place in its set.
    pub name: u64,
}

/// Where the next flood might start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Prospect {
    Node(Node),
    Cell(Cell),
}

#[derive(Clone, Debug)]
pub(super) struct FlowField {
    pub search: Search,
    /// At least one.
    pub goals: Arc<[Candidate]>,
    /// The box round those whom it was started for.
    #[cfg(feature = "serde")]
    readers: Rect,
    /// Steps taken.
    pub done: u32,
    /// Where each source lies: one for each goal, then one for each region that is cut off.
    ends: Vec<Vec2>,
    /// The goals in each tile, by its place in the search's visits.
    goals_in: Map<usize, SmallVec<[u32; 2]>>,
    /// By the bits of their distance from the goal.
    prospects: BinaryHeap<Reverse<(u32, Prospect)>>,
}

/// Where a reader joins a field.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    /// `None` if it goes straight to the source.
    node: Option<Node>,
    source: u32,
    pub cost: f32,
    /// Whether no more growth can offer better.
    pub is_final: bool,
}

/// What a field has to say about a place.
#[derive(Clone, Copy)]
pub(super) enum Reading {
    Joins(Joint),
    /// It has not got there.
    Beyond,
    /// It has, but none of its nodes can be reached from there.
    Shut,
}

impl FlowField {
    pub fn new(pinned: Pinned, class: Class, goals: Arc<[Candidate]>, readers: Rect) -> Self {
        let way = Direction::FromGoal;
        let heuristic = Heuristic::towards(&pinned.level, &class.costs, readers, way, 1.0);
        let mut field = Self {
            search: Search::new(pinned, class, way, heuristic),
            goals,
            #[cfg(feature = "serde")]
            readers,
            done: 0,
            ends: Vec::new(),
            goals_in: Map::default(),
            prospects: BinaryHeap::new(),
        };
        if field.goals.len() == 1 {
            Cell::ROOTS.into_iter().for_each(|root| field.consider(root));
        }
        field
    }

    pub fn goal(&self) -> Vec2 {
        self.goals[0].at
    }

    fn is_seeded(&self) -> bool {
        self.ends.len() >= self.goals.len()
    }

    pub fn can_grow(&self) -> bool {
        let exhausted = self.is_seeded() && self.search.is_drained() && self.prospects.is_empty();
        !(exhausted || self.search.is_full() || self.done >= MOST_STEPS)
    }

    fn consider(&mut self, cell: Cell) {
        let distance = cell.area(&self.search.class).distance(self.goal());
        self.prospects.push(Reverse((distance.to_bits(), Prospect::Cell(cell))));
    }

    pub fn advance(&mut self, work: &mut Work) {
        self.done += 1;
        if !self.is_seeded() {
            self.seed_goal(work);
        } else if self.search.settle(work).is_none() {
            self.prospect(work);
        }
    }

    fn seed_goal(&mut self, work: &mut Work) {
        let (Search { pinned, class, .. }, source) = (&self.search, self.ends.len() as u32);
        let (view, mut goal) = (class.costs.solids(&pinned.level), self.goals[self.ends.len()].at);
        if view.covers(goal) {
            work.spend(4 * APPROACH_PRICE);
            goal = view.nearest_free(goal, class.radius).unwrap_or(goal);
        }
        let terminal = Terminal::new(pinned, class, goal, work);
        let visit = self.search.add_source(terminal, source, work);
        self.goals_in.entry(visit).or_default().push(source);
        self.ends.push(terminal.at);
    }

    fn prospect(&mut self, work: &mut Work) {
        work.spend(3);
        let (goal, class) = (self.goal(), self.search.class);
        match self.prospects.pop() {
            Some(Reverse((_, Prospect::Cell(cell)))) => {
                work.spend(SPLIT_PRICE);
                if work.splits(&self.search.pinned, &class, cell) {
                    return cell.children().into_iter().for_each(|child| self.consider(child));
                }
                let visit = self.search.enter(cell, work);
                for (index, label) in self.search.labels(visit).iter().enumerate() {
                    let node = Node::new(visit, index);
                    let distance = length(self.search.position(node) - goal);
                    if !label.is_settled() {
                        self.prospects.push(Reverse((distance.to_bits(), Prospect::Node(node))));
                    }
                }
            }
            Some(Reverse((_, Prospect::Node(node)))) if !self.search.label(node).is_settled() => {
                work.spend(APPROACH_PRICE);
                let (at, level) = (self.search.position(node), &self.search.pinned.level);
                let end = class.costs.obstacles(level).approach(at, goal, class.radius);
                let span = length(end - at);
                let cost = span * class.costs.least_weight(level);
                self.search.seed(node, cost, span, self.ends.len() as u32);
                self.ends.push(end);
            }
            _ => {}
        }
    }

    /// 0 for a goal. The floods of regions that are cut off count on from there.
    fn flood_of(&self, source: u32) -> u32 {
        (source + 1).saturating_sub(self.goals.len() as u32)
    }

    /// The goal that `joint` leads to, unless it is cut off from all.
    pub fn goal_of(&self, joint: &Joint) -> Option<&Candidate> {
        self.goals.get(joint.source as usize)
    }

    pub fn read(&self, from: Terminal, work: &mut Work) -> Reading {
        work.spend(4);
        let Search { class, heuristic, front, .. } = &self.search;
        let Some(visit) = self.search.visit_at(from.at).filter(|_| self.is_seeded()) else {
            return if self.can_grow() { Reading::Beyond } else { self.shut() };
        };
        let (tile, labels) = (&self.search.visits[visit].tile, self.search.labels(visit));
        work.spend(labels.len() as u32 / 4);
        let all_settled = labels.iter().all(|label| label.is_settled());
        let nearby = tile.weight.is_none().then(|| NEARBY * tile.cell.side(class));
        let nearby = nearby.and_then(|reach| self.best_joint(visit, from, reach, work));
        let Some(joint) = nearby.or_else(|| self.best_joint(visit, from, f32::INFINITY, work))
        else {
            return if all_settled || !self.can_grow() { self.shut() } else { Reading::Beyond };
        };
        // Until the front has passed the reader, a node not yet settled may offer a cheaper route.
        let latest = self.flood_of(self.ends.len() as u32 - 1);
        let is_flowing = self.flood_of(joint.source) == latest && !self.search.is_drained();
        let is_ahead = joint.cost + heuristic.at(from.at) > *front;
        Reading::Joins(Joint { is_final: all_settled || !(is_flowing && is_ahead), ..joint })
    }

    /// The cheapest way in from `from`: by a settled node of its tile within `reach`, or straight to a
    /// goal there.
    fn best_joint(
        &self,
        visit: usize,
        from: Terminal,
        reach: f32,
        work: &mut Work,
    ) -> Option<Joint> {
        let Search { pinned, class, visits, .. } = &self.search;
        let (tile, labels) = (&visits[visit].tile, self.search.labels(visit));
        let weight = tile.weight.unwrap_or_else(|| class.costs.least_weight(&pinned.level));
        // Earlier floods come first, as they end nearer to the goal; then the least possible cost.
        let rank = |source: u32, cost: f32| {
            u64::from(self.flood_of(source)) << 32 | u64::from(cost.to_bits())
        };
        // Nodes by their place in the tile, and goals after them.
        let mut options = SmallVec::<[(u64, usize); 48]>::new();
        for (index, (label, &at)) in labels.iter().zip(&tile.nodes).enumerate() {
            let distance = length(at - from.at);
            if label.is_settled() & (distance <= reach) {
                options.push((rank(label.source(), label.cost + weight * distance), index));
            }
        }
        for &source in self.goals_in.get(&visit).into_iter().flatten() {
            let least = weight * length(self.ends[source as usize] - from.at);
            options.push((rank(source, least), labels.len() + source as usize));
        }
        let mut best: Option<(u64, Joint)> = None;
        while let Some(next) = (0..options.len()).min_by_key(|&i| options[i].0) {
            let (least, index) = options.swap_remove(next);
            if best.is_some_and(|(rank, _)| rank <= least) {
                break;
            }
            let label = labels.get(index);
            let source =
                label.map_or_else(|| (index - labels.len()) as u32, |label| label.source());
            let at = *tile.nodes.get(index).unwrap_or(&self.ends[source as usize]);
            work.spend(tile.join_price());
            let leg = tile.join(&pinned.level, class, from.at, from.fit, at);
            if let Some(cost) = leg.map(|leg| leg + label.map_or(0.0, |label| label.cost))
                && best.is_none_or(|(other, _)| rank(source, cost) < other)
            {
                let node = label.map(|_| Node::new(visit, index));
                best = Some((rank(source, cost), Joint { node, source, cost, is_final: true }));
                if tile.weight.is_some() {
                    break;
                }
            }
        }
        best.map(|(_, joint)| joint)
    }

    /// What it says of a place from which no settled node can be reached, if it is not growing there.
    fn shut(&self) -> Reading {
        let is_too_large = self.search.is_full() || self.done >= MOST_STEPS;
        if is_too_large { Reading::Beyond } else { Reading::Shut }
    }

    /// Where the route from `joint` ends.
    pub fn end_of(&self, joint: &Joint) -> Vec2 {
        self.goal_of(joint).map_or(self.ends[joint.source as usize], |goal| goal.at)
    }

    /// The route from `joint` on.
    pub fn waypoints(&self, joint: &Joint) -> impl Iterator<Item = Waypoint> {
        let nodes = joint.node.into_iter().flat_map(|node| self.search.ancestors(node));
        let waypoints = nodes.map(|node| {
            let label = self.search.label(node);
            let link = label.is_by_link().then(|| self.search.link_end(node)).flatten();
            let link = link.map(|end| end.link.tag());
            Waypoint {
                at: self.search.position(node),
                cost: label.cost,
                length: label.length,
                link,
            }
        });
        let goal = self.goal_of(joint).map(|goal| goal.at);
        let end = self.ends[joint.source as usize];
        waypoints
            .chain([end].into_iter().chain(goal.filter(|&goal| goal != end)).map(Waypoint::end))
    }
}
