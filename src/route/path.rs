//! The route of one agent to a goal of its own.

use super::lead::{AHEAD, APPROACH_PRICE, Chain, Lead, Walker};
use super::search::{Pull, Search};
use super::{atlas::Work, cell::Cell};
use crate::level::Level;
use crate::level::plane::length;
use alloc::{sync::Arc, vec::Vec};
use glam::Vec2;

/// The pull of a near goal. It may lengthen a route by 2%, and it breaks ties on open ground.
const NEAR_WEIGHT: f32 = 1.02;

/// A goal over this many radii away pulls harder: an exact search would cover much of the level.
const FAR: f32 = 1500.0;
const FAR_WEIGHT: f32 = 1.3;

/// What a search for a path is asked.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Errand {
    pub id: u64,
    pub from: Vec2,
    pub goal: Vec2,
    /// A radius class.
    pub radius: f32,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Path {
    /// Each with the length left from it. There is at least one.
    pub points: Arc<[(Vec2, f32)]>,
    /// The point last headed for.
    pub cursor: u32,
    pub goal: Vec2,
    pub radius: f32,
    pub cut_off: bool,
    /// The digest of the level that it was found in.
    pub level: u64,
    pub born: u32,
    pub used: u32,
}

/// A search for a path, from the agent toward the goal.
#[derive(Clone, Debug, Default)]
pub(super) struct Scout {
    pub errand: Errand,
    pub search: Search,
    /// Nodes settled. With the errand and the level, it is all that is needed to rebuild the rest.
    pub done: u32,
    goal_cell: Option<Cell>,
    goal_fit: f32,
    /// The settled node nearest the goal, and the square of its distance.
    nearest: (Option<u32>, f32),
    points: Vec<(Vec2, f32)>,
}

impl Scout {
    pub fn begin(&mut self, level: &Level, errand: Errand, work: &mut Work) {
        let Errand { from, goal, radius, .. } = errand;
        let weight = if length(goal - from) > FAR * radius { FAR_WEIGHT } else { NEAR_WEIGHT };
        self.search.begin(level, from, radius, Some(Pull { toward: goal, weight }), work);
        self.goal_cell = Some(work.atlas.locate(level, goal, radius));
        self.goal_fit = level.fit(goal, radius);
        (self.errand, self.done, self.nearest) = (errand, 0, (None, from.distance_squared(goal)));
    }

    /// Settles one node. Gives the path once it is found, or once it is plain that there is none.
    pub fn advance(&mut self, work: &mut Work) -> Option<Path> {
        let settled = if self.search.is_full() { None } else { self.search.settle(work) };
        let Some((node, twin)) = settled else {
            return Some(self.finish(self.nearest.0, true, work));
        };
        self.done += 1;
        let (at, goal) = (self.search.position(node), self.errand.goal);
        if at.distance_squared(goal) < self.nearest.1 {
            self.nearest = (Some(node), at.distance_squared(goal));
        }
        let arrives = [Some(node), twin].into_iter().flatten().any(|node| {
            let patch = &self.search.visit_of(node).patch;
            Some(patch.cell) == self.goal_cell && {
                work.spend(patch.sight_price());
                patch.is_clear(goal, at, self.goal_fit)
            }
        });
        arrives.then(|| self.finish(Some(node), false, work))
    }

    fn finish(&mut self, last: Option<u32>, cut_off: bool, work: &mut Work) -> Path {
        let (Errand { from, goal, radius, .. }, level) = (self.errand, &self.search.level);
        let mut end = goal;
        if cut_off {
            work.spend(APPROACH_PRICE);
            let near = last.map_or(from, |node| self.search.position(node));
            end = level.approach(near, goal, level.fit(near, radius));
        }
        self.points.clear();
        self.points.push((end, 0.0));
        let nodes = last.into_iter().flat_map(|node| self.search.lineage(node));
        let mut after = (end, 0.0);
        for at in nodes.map(|(at, _)| at).chain([from]) {
            after = (at, after.1 + length(after.0 - at));
            self.points.push(after);
        }
        self.points.reverse();
        work.spend(self.points.len() as u32);
        let points = self.points[..].into();
        Path {
            points,
            cursor: 1,
            goal,
            radius,
            cut_off,
            level: level.digest(),
            born: work.now,
            used: work.now,
        }
    }
}

impl Path {
    /// The lead along it, unless the walker has been pushed out of sight of it.
    pub fn lead(&mut self, walker: &Walker, work: &mut Work) -> Option<Lead> {
        self.used = work.now;
        let first = [0, 1, -1, -2, 2].into_iter().find_map(|offset| {
            let index = self.cursor.checked_add_signed(offset)? as usize;
            walker.sees(self.points.get(index)?.0, work).then_some(index)
        })?;
        let chain: Chain = self.points[first..].iter().copied().take(AHEAD).collect();
        let (lead, seen) = walker.follow(&chain, self.points.last()?.0, self.cut_off, work);
        self.cursor = (first + seen) as u32;
        Some(lead)
    }
}
