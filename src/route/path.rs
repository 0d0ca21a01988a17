//! The route of one agent to a goal of its own.

use super::class::Class;
use super::edit_log::Change;
use super::priority::Priority;
use super::string_pull::{SteerTarget, Walker, Waypoint};
use super::tile_cache::Work;
use crate::level::plane::length;
use crate::level::{Effect, Wall};
use alloc::sync::Arc;
use glam::Vec2;

/// A body within this many radii of the far end of a link, and in sight of it, has crossed.
const LANDING: f32 = 8.0;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Path {
    /// From the start to the end, so there are at least two.
    pub points: Arc<[Waypoint]>,
    /// The point last headed for.
    pub cursor: u32,
    /// The point to go to, or to get away from.
    pub goal: Vec2,
    pub flees: bool,
    /// The key of its class.
    pub class: u64,
    pub cut_off: bool,
    /// The half-width of the narrowest gap that its search found shut and its body could pass.
    pub gap: Option<f32>,
    /// The version of the level that it has been checked against, and what that found.
    pub version: u64,
    pub outdated: Option<Priority>,
    /// In seconds.
    pub born: f64,
    pub used: f64,
}

impl Path {
    /// Where to head, unless the walker has been pushed out of sight of the path.
    pub fn steer(
        &mut self,
        walker: &Walker,
        class: &Class,
        work: &mut Work,
    ) -> Option<SteerTarget> {
        self.used = work.now;
        if let Some([entrance, exit, ..]) = self.points.get(self.cursor as usize..) {
            let [to_entrance, to_exit] = [entrance, exit].map(|end| length(end.at - walker.at));
            let has_crossed = entrance.link.is_some()
                && to_exit < to_entrance.min(LANDING * class.radius)
                && walker.sees(exit.at, work);
            self.cursor += u32::from(has_crossed);
        }
        let first = [0, 1, -1, -2, 2].into_iter().find_map(|offset| {
            let index = self.cursor.checked_add_signed(offset)? as usize;
            let (low, high) = (index.min(self.cursor as usize), index.max(self.cursor as usize));
            let on_foot = self.points.get(low..high)?.iter().all(|point| point.link.is_none());
            (on_foot && walker.sees(self.points.get(index)?.at, work)).then_some(index)
        })?;
        let (waypoint, cost, seen) =
            walker.string_pull(self.points[first..].iter().copied(), class, work);
        self.cursor = (first + seen) as u32;
        Some(SteerTarget { waypoint, cost, end: self.points.last()?.at, cut_off: self.cut_off })
    }

    /// Notes the edits that have come since it was last checked. `cost` is what is left of it.
    pub fn check(&mut self, walker: &Walker, cost: f32, work: &mut Work) {
        let longest = if self.cut_off { f32::INFINITY } else { walker.longest_for(cost) };
        let (end, reach) = (self.points[self.points.len() - 1].at, 2.0 * walker.radius);
        let mut tests = 0;
        for change in work.cache.log.since(self.version) {
            // One that flees can make use of an opening on any side.
            let to = if self.flees { walker.at } else { end };
            let longest = if self.flees { 2.0 * longest } else { longest };
            if change.is_within(walker.at, to, longest, reach) {
                tests += self.points.len() as u32;
                let found = match change.effect {
                    Effect::Blocks if self.passes(change, walker) => Some(Priority::Urgent),
                    Effect::Blocks => None,
                    Effect::Congests | Effect::Reprices | Effect::Relinks => {
                        Some(change.priority())
                    }
                };
                self.outdated = self.outdated.max(found);
            }
        }
        work.spend(tests / 4);
        self.version = work.cache.log.version;
    }

    /// Whether what is left of it comes within a radius of `change`.
    fn passes(&self, change: &Change, walker: &Walker) -> bool {
        let area = change.area.grown(walker.radius);
        let ahead = self.points.iter().skip(self.cursor as usize).map(|point| point.at);
        let mut legs = core::iter::once(walker.at).chain(ahead.clone()).zip(ahead);
        legs.any(|(a, b)| {
            let leg = Wall::segment(a, b);
            leg.bounds().meets(area) && leg.crosses(area)
        })
    }
}
