//! One flood of a shared field: how far it is to grow, and what it says in the present frame.

use super::flow_field::{FlowField, Joint, Reading};
use super::frame::Frame;
use super::priority::Priority;
use super::search::Terminal;
use super::string_pull::{SteerTarget, Walker, Waypoint};
use super::tile_cache::{TileCache, Work};
use crate::level::plane::length;
use alloc::sync::Arc;
use glam::Vec2;
use smallvec::SmallVec;

/// A generation remembers this many readers that it has yet to reach. The rest ask again.
pub(super) const MOST_AWAITED: usize = 8;

/// Steps of a field between two checks of whether it has reached a reader.
const CHECK_INTERVAL: u32 = 32;

/// Having reached its readers, a field grows by this fraction more, for those just behind them.
const OVERSHOOT: u32 = 8;

#[derive(Clone, Debug)]
pub(super) struct Generation {
    pub field: Arc<FlowField>,
    /// If the origin has moved since it was born.
    pub frame: Option<Frame>,
    pub growth: Growth,
    /// In seconds.
    pub born: f64,
}

/// How far a generation has been asked to grow.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Growth {
    /// It grows until it has reached these places of its own frame, and taken this many steps.
    pub awaited: SmallVec<[(Vec2, f32); MOST_AWAITED]>,
    quota: u32,
    priority: Priority,
}

impl Generation {
    /// One that grows until it reaches `reader`.
    pub fn new(field: FlowField, reader: Terminal, priority: Priority, now: f64) -> Self {
        let growth = Growth { awaited: [(reader.at, reader.fit)][..].into(), quota: 0, priority };
        Self { field: Arc::new(field), frame: None, growth, born: now }
    }

    pub fn goal(&self) -> Vec2 {
        self.frame.as_ref().map_or_else(|| self.field.goal(), |frame| frame.goal)
    }

    /// A point of the present frame, in the field's.
    fn inward(&self, point: Vec2) -> Vec2 {
        self.frame.as_ref().map_or(point, |frame| point + frame.offset)
    }

    fn outward(&self, point: Waypoint) -> Waypoint {
        self.frame.as_ref().map_or(point, |frame| frame.present(point))
    }

    pub fn read(&self, reader: Terminal, work: &mut Work) -> Reading {
        self.field.read(Terminal { at: self.inward(reader.at), ..reader }, work)
    }

    /// The route from `joint` on.
    pub fn waypoints(&self, joint: &Joint) -> impl Iterator<Item = Waypoint> {
        self.field.waypoints(joint).map(|point| self.outward(point))
    }

    /// The length of the route from `from` by `joint`.
    pub fn length_by(&self, joint: &Joint, from: Vec2) -> f32 {
        self.waypoints(joint).next().map_or(0.0, |first| length(first.at - from) + first.length)
    }

    /// Where `walker` should head, having joined the field from `from`.
    pub fn steer(
        &self,
        walker: &Walker,
        from: Terminal,
        joint: &Joint,
        work: &mut Work,
    ) -> SteerTarget {
        let cut_off = self.field.goal_of(joint).is_none();
        let end = self.outward(Waypoint::end(self.field.end_of(joint))).at;
        if cut_off && walker.sees(end, work) {
            return walker.straight_to(end, true, work);
        }
        let next = (from.at != walker.at).then(|| self.waypoints(joint).next()).flatten();
        let anchor = next.map(|next| {
            let length = next.length + length(next.at - from.at);
            Waypoint { at: from.at, cost: joint.cost, length, link: None }
        });
        let points = anchor.into_iter().chain(self.waypoints(joint));
        let (waypoint, cost, _) = walker.string_pull(points, &self.field.search.class, work);
        SteerTarget { waypoint, cost, end, cut_off }
    }

    /// How pressing its growth is, if it is to grow at all.
    pub fn priority(&self) -> Option<Priority> {
        let is_wanted = !self.growth.awaited.is_empty() || self.field.done < self.growth.quota;
        (is_wanted && self.field.can_grow()).then_some(self.growth.priority)
    }

    /// Takes at least one step, and goes on until only `floor` is left of the budget.
    pub fn grow(&mut self, floor: i64, work: &mut Work) {
        if self.frame.is_none() {
            return self.flood(floor, work);
        }
        // The cache has the tiles of another frame.
        let mut cache = TileCache::default();
        let own = &mut Work::new(&mut cache, work.left, work.now);
        self.flood(floor, own);
        work.left = own.left;
    }

    fn flood(&mut self, floor: i64, work: &mut Work) {
        let (field, Growth { awaited, quota, .. }) =
            (Arc::make_mut(&mut self.field), &mut self.growth);
        loop {
            field.advance(work);
            while field.done.is_multiple_of(CHECK_INTERVAL)
                && let Some(&(at, fit)) = awaited.last()
                && has_reached(field.read(Terminal { at, fit }, work))
            {
                awaited.pop();
                *quota = field.done + field.done / OVERSHOOT;
            }
            let is_wanted = !awaited.is_empty() || field.done < *quota;
            if work.left <= floor || !is_wanted || !field.can_grow() {
                return;
            }
        }
    }

    pub fn await_reader(&mut self, reader: Terminal, priority: Priority) {
        let reader = Terminal { at: self.inward(reader.at), ..reader };
        let (was, goal) = (self.priority(), self.field.goal());
        self.growth.priority = was.map_or(priority, |was| was.max(priority));
        let awaited = &mut self.growth.awaited;
        // The farthest are kept, since reaching those will reach most of the others.
        let distance = |at: Vec2| at.distance_squared(goal);
        let place = awaited.partition_point(|&(at, _)| distance(at) > distance(reader.at));
        if place < MOST_AWAITED {
            awaited.truncate(MOST_AWAITED - 1);
            awaited.insert(place, (reader.at, reader.fit));
        }
    }
}

pub(super) fn has_reached(reading: Reading) -> bool {
    match reading {
        Reading::Joins(joint) => joint.is_final,
        Reading::Shut => true,
        Reading::Beyond => false,
    }
}
