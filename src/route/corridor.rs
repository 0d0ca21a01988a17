//! The route follower: what an agent remembers of its route, and when it needs to replan.

use super::edit_log::Change;
use super::goal_cache::GoalCache;
use super::request::Request;
use crate::level::Level;
use crate::level::plane::{Rect, length};
use crate::math::{MAX_LENGTH, clamp, max, min, shifted_on_plan};
use core::num::NonZeroU32;
use glam::{Vec2, Vec3};

/// Seconds after which an agent replans while its route is pending, or may have been outdated.
pub(super) const SOON: f32 = 0.08;

/// It replans once it has covered this share of the way to its waypoint.
const STRIDE: f32 = 0.75;

/// It replans once it is pushed this many radii off its line.
const SHOVE: f32 = 2.0;

/// It replans once its goal has moved by this share of the way left, or by half a radius.
const GOAL_DRIFT: f32 = 0.125;

/// This many radii off its line, it has been teleported, and its waypoint means nothing.
const LOST: f32 = 16.0;

/// It is at a link within this many radii of the start, and then until it is pushed out to `LINK_HOLD`.
const LINK_REACH: f32 = 1.5;
const LINK_HOLD: f32 = 3.0;

/// What the waypoint is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Way {
    /// The agent has yet to plan.
    #[default]
    Unplanned,
    /// A guess, since the search has not finished.
    Pending,
    /// The end itself, in plain reach.
    Direct,
    /// A point on the route to the end.
    Via,
    /// A point behind a breakable piece.
    Breach,
    /// The start of a link.
    ToLink,
    /// The same, and the agent is there.
    AtLink,
}

/// An agent that needs no route, or has only just come to need one, has the default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Corridor {
    /// Where it stood and where its goal was, when it last planned.
    from: Vec2,
    pub(super) goal: Vec2,
    waypoint: Vec2,
    /// The goal; or the place to stand for it; or, when cut off, the nearest that can be reached.
    pub end: Vec2,
    /// The height of the end, if a navigator gave it.
    pub height: f32,
    /// The length of the route after the waypoint.
    pub beyond: f32,
    /// Seconds until it replans; negative while it waits its turn to.
    pub(super) wait: f32,
    /// The tag of the level's link that starts at the waypoint.
    pub link: Option<NonZeroU32>,
    pub way: Way,
    /// Whether there is no route to the goal.
    pub cut_off: bool,
    /// Whether `end` has been worked out for `goal`.
    pub(super) has_end: bool,
    /// Whether its own side of a goal inside a wall has proved out of reach.
    pub(super) any_side: bool,
}

const _: () = assert!(size_of::<Corridor>() <= 52);

/// What a planner says.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub way: Way,
    pub waypoint: Vec2,
    pub beyond: f32,
    pub link: Option<NonZeroU32>,
    pub end: Vec2,
    pub cut_off: bool,
}

impl Plan {
    pub fn straight(end: Vec2, cut_off: bool) -> Self {
        Self { way: Way::Direct, waypoint: end, beyond: 0.0, link: None, end, cut_off }
    }
}

impl Corridor {
    /// The point to head for. A step should not carry the agent past it.
    #[inline]
    pub fn waypoint(&self) -> Vec2 {
        if matches!(self.way, Way::Direct | Way::Unplanned) { self.end } else { self.waypoint }
    }

    #[inline]
    pub fn is_pending(&self) -> bool {
        matches!(self.way, Way::Unplanned | Way::Pending)
    }

    #[inline]
    pub fn leads_to_link(&self) -> bool {
        matches!(self.way, Way::ToLink | Way::AtLink)
    }

    /// Counts off `dt`, and returns whether it is time to replan.
    #[inline]
    pub(super) fn tick(&mut self, request: &Request, dt: f32) -> bool {
        let (line, moved) = (self.waypoint - self.from, request.position - self.from);
        let span = length(line);
        // Distances along and off the line, each times its span, to save a division.
        let (along, off) = (moved.dot(line), moved.perp_dot(line).abs());
        let stray = max(off, max(-along, along - span * span));
        let shove = SHOVE * request.radius;
        let near_waypoint = (self.way == Way::Via) & (along >= STRIDE * span * span);
        let shoved =
            (stray > shove * span) | ((span == 0.0) & (moved.length_squared() > shove * shove));
        self.wait -= dt;
        if self.leads_to_link() {
            self.near_link(request);
        }
        if !((self.wait <= 0.0) | near_waypoint | shoved | self.has_drifted(request, span)) {
            return false;
        }
        let lost = LOST * request.radius + request.travel;
        if stray > lost * span || length(request.goal - self.goal) > span + self.beyond + lost {
            self.way = if self.way == Way::Unplanned { self.way } else { self.lose() };
        }
        self.wait = clamp(self.wait, -MAX_LENGTH, 0.0);
        true
    }

    fn lose(&mut self) -> Way {
        (self.cut_off, self.has_end, self.any_side, self.beyond) = (false, false, false, 0.0);
        Way::Unplanned
    }

    #[inline]
    fn has_drifted(&self, request: &Request, span: f32) -> bool {
        let leeway = max(GOAL_DRIFT * (span + self.beyond), 0.5 * request.radius);
        request.goal.distance_squared(self.goal) > leeway * leeway
    }

    fn near_link(&mut self, request: &Request) {
        let was_there = self.way == Way::AtLink;
        let reach = if was_there { LINK_HOLD } else { LINK_REACH };
        let is_there = length(self.waypoint - request.position) <= reach * request.radius;
        self.way = if is_there { Way::AtLink } else { Way::ToLink };
        // The game may have taken it across, however short the link.
        if was_there && length(request.position - self.from) > 0.5 * request.radius {
            self.wait = 0.0;
        }
    }

    /// Keeps the end with a goal that moves between replans, and out of walls whatever the budget.
    #[inline]
    pub(super) fn track_goal(&mut self, request: &Request, goals: &mut GoalCache) {
        if request.away.is_some() {
            return;
        }
        if self.way == Way::Unplanned {
            if !self.has_end || self.goal != request.goal {
                (self.goal, self.end) = (request.goal, goals.stand(request, self.any_side));
                self.has_end = true;
            }
        } else if !self.cut_off && self.end != request.goal && goals.is_free(request) {
            self.end = request.goal;
        }
    }

    /// Replans soon if this step's `changes` may matter to a route of up to `stretch` times the
    /// length of its own, and at once if they lie on its present leg.
    pub(super) fn take_in(
        &mut self,
        request: &Request,
        changes: &[Change],
        stretch: f32,
        goals: &mut GoalCache,
    ) {
        let (at, reach) = (request.position, 4.0 * request.radius);
        let left = length(self.waypoint() - at) + self.beyond;
        let is_open_ended = self.cut_off || request.away.is_some() || stretch == f32::INFINITY;
        let longest = if is_open_ended { f32::INFINITY } else { stretch * left };
        let end = self.end;
        for change in changes.iter().filter(|change| change.is_within(at, end, longest, reach)) {
            let area = change.area.grown(reach);
            let is_ahead = area.meets(Rect::spanning(at, self.waypoint()));
            self.wait = min(self.wait, if is_ahead { 0.0 } else { SOON });
            if area.holds(self.end) && self.has_end && request.away.is_none() {
                self.end = match self.cut_off {
                    true => goals.nearest(request, self.end),
                    false => goals.stand(request, self.any_side),
                };
            }
        }
    }

    /// Whether its waypoint is still worth heading for while a new route is sought.
    pub(super) fn still_leads(&self, request: &Request) -> bool {
        let span = length(self.waypoint - self.from);
        !(self.is_pending() || self.has_drifted(request, span))
            && (self.way != Way::Via || length(self.waypoint - request.position) > request.radius)
    }

    /// Takes on a new plan, which holds for up to `wait` seconds.
    pub(super) fn record(&mut self, request: &Request, plan: Plan, wait: f32) {
        // A route round a wall at the very edge of the range can stray outside it.
        let held = |p: Vec2| p.map(|x| clamp(x, -MAX_LENGTH, MAX_LENGTH));
        let stays = self.way == Way::AtLink && plan.way == Way::ToLink && plan.link == self.link;
        *self = Self {
            from: request.position,
            goal: request.goal,
            waypoint: held(plan.waypoint),
            end: held(plan.end),
            beyond: clamp(plan.beyond, 0.0, MAX_LENGTH),
            wait,
            link: plan.link,
            way: if stays { Way::AtLink } else { plan.way },
            cut_off: plan.cut_off,
            has_end: true,
            ..*self
        };
        if self.leads_to_link() {
            self.near_link(request);
        }
    }

    /// Whether it holds only numbers that a plan could have put there. Check a loaded one.
    #[cfg(feature = "serde")]
    pub fn is_sound(&self) -> bool {
        use crate::level::plane::{usable, usable_length};
        [self.from, self.goal, self.waypoint, self.end].into_iter().all(usable)
            && usable_length(self.beyond)
            && [self.height, self.wait].into_iter().all(crate::math::in_range)
    }

    /// Follows the origin to `offset`, as the level `old` did to become `new`.
    pub fn shift(&mut self, offset: Vec3, [old, new]: [&Level; 2]) {
        self.link = self.link.map(|tag| old.shifted_link(tag, new));
        for point in [&mut self.from, &mut self.goal, &mut self.waypoint, &mut self.end] {
            *point = shifted_on_plan(*point, offset.truncate());
        }
        self.height = clamp(self.height - offset.z, -MAX_LENGTH, MAX_LENGTH);
    }
}
