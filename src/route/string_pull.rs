//! String pulling: from the next few points of a route to the farthest that a body can head
//! straight for at no extra cost.

use super::class::Class;
use super::costs::{Costs, Leg};
use super::tile_cache::Work;
use crate::level::plane::{Rect, heading, length};
use crate::level::{Level, LevelView, Sweep};
use crate::math::{max, min};
use core::num::NonZeroU32;
use glam::Vec2;

/// The most points of a route that are looked at.
const LOOK_AHEAD: usize = 8;

/// Times that the leg between a point in reach and one out of reach is halved.
const HALVINGS: usize = 2;

/// A point in reach this many radii away will do: a farther one would change the heading little.
const FAR_ENOUGH: f32 = 40.0;

/// A leg of more radii than this crosses a cell too large to hold a corner. The portals of such
/// cells lie far off the straight line, so none of them will do merely for being distant.
const OPEN_LEG: f32 = 96.0;

/// A corner further than this many radii is aimed at, not past. There will be another replan.
const NEAR_CORNER: f32 = 16.0;

/// A route that has a point within this many radii of the last waypoint goes the same way.
const SAME_DOOR: f32 = 8.0;

/// A shortcut may be dearer by this share of its own cost, which rounding can account for.
pub(super) const TOLERANCE: f32 = 0.002;

/// Operations for each wall or stretch of tiles that a sweep looks at.
const SWEEP_PRICE: u32 = 5;

/// Operations to add up the cost of a leg, and for [`LevelView::approach`].
const COST_PRICE: u32 = 10;
pub(super) const APPROACH_PRICE: u32 = 60;

/// A point of a route.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Waypoint {
    pub at: Vec2,
    /// The cost and the length of the rest of the route.
    pub cost: f32,
    pub length: f32,
    /// The tag of the link that leads on from here, if one does.
    pub link: Option<NonZeroU32>,
}

impl Waypoint {
    pub fn end(at: Vec2) -> Self {
        Self { at, cost: 0.0, length: 0.0, link: None }
    }

    /// The point at `share` of the leg from here to `next`.
    pub fn towards(self, next: Self, share: f32) -> Self {
        let mix = |a: f32, b: f32| max(a + (b - a) * share, 0.0);
        Self {
            at: self.at + (next.at - self.at) * share,
            cost: mix(self.cost, next.cost),
            length: mix(self.length, next.length),
            link: None,
        }
    }
}

/// Where a body should head.
#[derive(Clone, Copy, Debug)]
pub(super) struct SteerTarget {
    pub waypoint: Waypoint,
    /// The cost of the whole route, from the body on.
    pub cost: f32,
    pub end: Vec2,
    /// Whether the route ends short of the goal, because none leads there.
    pub cut_off: bool,
}

impl SteerTarget {
    /// The length of the route for a body at `from`.
    pub fn length_from(&self, from: Vec2) -> f32 {
        length(self.waypoint.at - from) + self.waypoint.length
    }
}

/// A body that is about to choose where to head.
#[derive(Clone, Copy)]
pub(super) struct Walker<'a> {
    pub level: &'a Level,
    pub costs: &'a Costs,
    /// What stops its route.
    pub view: LevelView<'a>,
    pub at: Vec2,
    /// The radius that it sweeps with.
    pub fit: f32,
    /// The least radius that its routes can be planned for, which is never zero.
    pub radius: f32,
    /// The cost of a unit of length, if that is the same all over the level.
    weight: Option<f32>,
    /// Its last waypoint, if there is a jam by it or on the way there.
    queueing_for: Option<Vec2>,
}

impl<'a> Walker<'a> {
    pub fn new(level: &'a Level, costs: &'a Costs, at: Vec2, body: f32, radius: f32) -> Self {
        let (view, fit) = (costs.obstacles(level), costs.solids(level).fit(at, body));
        let weight = costs.is_even_in(level).then(|| costs.least_weight(level));
        Self { level, costs, view, at, fit, radius, weight, queueing_for: None }
    }

    pub fn sees(&self, point: Vec2, work: &mut Work) -> bool {
        let sweep = Sweep::new(self.at, point, self.fit);
        let (run, effort) = self.view.run(&sweep);
        work.spend(effort.saturating_mul(SWEEP_PRICE));
        run >= sweep.length
    }

    /// The cost of going straight to `point`, whatever walls are in the way. `contact` is as in [`Leg`].
    pub fn cost_to(&self, point: Vec2, contact: f32, work: &mut Work) -> f32 {
        let Some(weight) = self.even_weight() else {
            work.spend(
                COST_PRICE + (length(point - self.at) / (32.0 * self.radius)).min(1e4) as u32,
            );
            let leg = Leg {
                from: self.at,
                to: point,
                radius: self.fit,
                contact: [0.0, contact],
                pays_for_jams: contact > 0.0 && self.queueing_for.is_some(),
            };
            return self.costs.leg_in(self.level, leg);
        };
        weight * length(point - self.at)
    }

    /// The longest that a route of no more than `cost` can be. Links leave no such limit.
    pub fn longest_for(&self, cost: f32) -> f32 {
        let has_links = !self.view.store.links.is_empty();
        if has_links { f32::INFINITY } else { cost / self.costs.least_weight(self.level) }
    }

    /// The same body, which was heading for `waypoint`. If a jam is near, it minds that from now on.
    pub fn heading_for(self, waypoint: Vec2) -> Self {
        let nearby = Rect::around(self.at, NEAR_CORNER * self.radius).including(waypoint);
        let tolls = self.costs.tolls(self.level);
        let is_by_a_jam =
            tolls.is_some_and(|tolls| tolls.meeting(nearby).any(|toll| !toll.is_body));
        Self { queueing_for: is_by_a_jam.then_some(waypoint), ..self }
    }

    /// Its weight, if it need not add up the cost of a leg.
    fn even_weight(&self) -> Option<f32> {
        self.weight.filter(|_| self.queueing_for.is_none())
    }

    /// The share of the leg from `start` to `end` that lies behind it, if that is over a radius.
    fn share_passed(&self, start: Vec2, end: Vec2) -> Option<f32> {
        let (along, span) = heading(end - start);
        let behind = min(along.dot(self.at - start), span);
        (behind > self.radius).then(|| behind / span)
    }

    /// The point to head for, the cost of the whole route by it, and the index of the point that it
    /// is at or just after. The first of `points` must be in plain reach.
    ///
    /// The point mostly lies past the next corner, on a line that grazes it. So each of a crowd has
    /// a line of its own, and nobody has to touch the corner to go on.
    pub fn string_pull(
        &self,
        points: impl Iterator<Item = Waypoint>,
        class: &Class,
        work: &mut Work,
    ) -> (Waypoint, f32, usize) {
        let mut chain = smallvec::SmallVec::<[Waypoint; LOOK_AHEAD]>::new();
        for point in points.take(LOOK_AHEAD) {
            chain.push(point);
            if point.link.is_some() {
                break;
            }
        }
        work.spend(chain.len() as u32);
        // A route that goes round a jam only to enter the same door from the side would be jumping
        // the queue. The body keeps its place, and pulls the string as if there were no jam.
        let Some(door) = self.queueing_for else {
            return self.pull(&chain, class, work);
        };
        let by_door = |&index: &usize| length(chain[index].at - door) <= SAME_DOOR * class.scale();
        let Some(first) =
            (0..chain.len()).filter(by_door).find(|&index| self.sees(chain[index].at, work))
        else {
            return self.pull(&chain, class, work);
        };
        let (point, cost, index) =
            Self { queueing_for: None, ..*self }.pull(&chain[first..], class, work);
        (point, cost, first + index)
    }

    fn pull(&self, chain: &[Waypoint], class: &Class, work: &mut Work) -> (Waypoint, f32, usize) {
        let mut best = self.cost_to(chain[0].at, class.radius, work) + chain[0].cost;
        let mut accepts = |point: Waypoint| {
            let cost = self.cost_to(point.at, class.radius, work);
            let no_dearer =
                self.even_weight().is_some() || (1.0 - TOLERANCE) * cost + point.cost <= best;
            let accepted = no_dearer && self.sees(point.at, work);
            if accepted {
                best = min(best, cost + point.cost);
            }
            accepted
        };

        let (scale, last) = (class.scale(), chain.len() - 1);
        let (mut seen, mut hidden) = (0, last + 1);
        let is_long = |leg: Vec2| length(leg) > OPEN_LEG * scale;
        let open = is_long(chain[0].at - self.at)
            || chain.windows(2).any(|leg| is_long(leg[1].at - leg[0].at));
        let within =
            |index: usize, radii: f32| open || length(chain[index].at - self.at) < radii * scale;
        let passed = |index: usize| self.share_passed(chain[index].at, chain[index + 1].at);
        while seen + 1 < hidden && (within(seen, FAR_ENOUGH) || passed(seen).is_some()) {
            // Doubling, then halving.
            let next = if hidden > last { (2 * seen + 1).min(last) } else { (seen + hidden) / 2 };
            if accepts(chain[next]) { seen = next } else { hidden = next }
        }
        let corner = chain[seen];
        let Some(&next) = chain.get(hidden).filter(|_| hidden == seen + 1) else {
            return (corner, best, seen);
        };
        // One who is already alongside the next leg must join it there, not go back to its start.
        let abreast = passed(seen).filter(|&share| accepts(corner.towards(next, share)));
        if abreast.is_none() && !within(seen, NEAR_CORNER) {
            return (corner, best, seen);
        }
        let (mut low, mut high) = (abreast.unwrap_or(0.0), 1.0);
        for _ in 0..HALVINGS {
            let middle = 0.5 * (low + high);
            if accepts(corner.towards(next, middle)) { low = middle } else { high = middle }
        }
        // So near the corner, the wall itself will turn a body that aims just round it.
        if length(corner.towards(next, low).at - self.at) < self.radius {
            low = min(low + self.radius / length(next.at - corner.at), 1.0);
        }
        (corner.towards(next, low), best, seen)
    }

    /// The target that is `end` itself.
    pub fn straight_to(&self, end: Vec2, cut_off: bool, work: &mut Work) -> SteerTarget {
        SteerTarget {
            waypoint: Waypoint::end(end),
            cost: self.cost_to(end, 0.0, work),
            end,
            cut_off,
        }
    }

    /// The target for a body with no route to `goal`: as near as it can slide.
    pub fn press_on(&self, goal: Vec2, work: &mut Work) -> SteerTarget {
        work.spend(APPROACH_PRICE);
        self.straight_to(
            self.costs.solids(self.level).approach(self.at, goal, self.fit),
            true,
            work,
        )
    }
}
