//! What an agent asks of the routes, what it remembers, and what it is told.

use super::footing::Footing;
use super::lead::Lead;
use crate::level::digest::Digest;
use crate::level::plane::{length, usable, usable_length};
use crate::math::{MAX_LENGTH, clamp, max};
use glam::Vec2;

/// An agent looks again at least this often, in steps, plus up to half as much by its id.
const LOOK_INTERVAL: u8 = 48;

/// Steps between the looks of an agent that waits for a search.
const PENDING_INTERVAL: u8 = 3;

/// It waits a step more for every so many radii to its goal, as the search has further to come.
const PATIENCE: f32 = 16.0;

/// It looks again once it has covered this share of the way to its waypoint.
const STRIDE: f32 = 0.75;

/// It looks again once it is pushed this many radii off its line.
const SHOVE: f32 = 2.0;

/// It looks again once its goal has moved by this share of the way left, or by half a radius.
const GOAL_DRIFT: f32 = 0.125;

/// This many radii off its line, it has been teleported, and its waypoint means nothing.
const LOST: f32 = 16.0;

/// One agent's need of a route, in one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    /// No two requests of a step have the same.
    pub id: u64,
    pub position: Vec2,
    pub goal: Vec2,
    pub radius: f32,
    /// The farthest it can move in this step.
    pub travel: f32,
    /// Requests with one key have one goal: see [`Self::target_key`] and [`Self::point_key`].
    pub key: u64,
}

impl Request {
    /// The key of all who chase the agent `id`.
    #[inline]
    pub fn target_key(id: u64) -> u64 {
        id
    }

    /// The key of all who are sent to `point`.
    #[inline]
    pub fn point_key(point: Vec2) -> u64 {
        Digest(0).point(point).0
    }

    pub(super) fn is_usable(&self) -> bool {
        usable(self.position) && usable(self.goal) && usable_length(self.radius)
    }
}

/// How an agent stands to the end of its route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Way {
    /// The end is in plain reach, and is the waypoint.
    Direct,
    /// The waypoint is on the way to it.
    Via,
    /// The search has not finished, and the waypoint is a guess.
    #[default]
    Pending,
}

/// Where an agent should head in this step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Guidance {
    pub way: Way,
    /// The point to head for. A step should not carry the agent past it.
    pub waypoint: Vec2,
    /// An estimate of the length of the route, from the agent to its end.
    pub remaining: f32,
    /// The goal; or the nearest walkable point to it; or, when cut off, the nearest reachable one.
    pub end: Vec2,
    /// Whether there is no route to the goal.
    pub cut_off: bool,
}

/// What an agent remembers of its last look at its route. A new agent has the default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Trail {
    /// Where it stood, and where its goal was.
    from: Vec2,
    goal: Vec2,
    waypoint: Vec2,
    end: Vec2,
    beyond: f32,
    /// `None` until its first look.
    way: Option<Way>,
    cut_off: bool,
    /// Steps until it next looks, and steps for which it has been waiting its turn to.
    wait: u8,
    overdue: u8,
}

const _: () = assert!(size_of::<Trail>() <= 40);

impl Trail {
    /// What to do in this step, after [`Routes::plan`](super::Routes::plan) has seen the request.
    #[inline]
    pub fn guidance(&self, request: &Request) -> Guidance {
        let end = self.end;
        let Some(way) = self.way else {
            return Guidance {
                way: Way::Pending,
                waypoint: end,
                remaining: length(end - request.position),
                end,
                cut_off: false,
            };
        };
        let waypoint = if way == Way::Direct { end } else { self.waypoint };
        let remaining = length(waypoint - request.position) + self.beyond;
        Guidance { way, waypoint, remaining, end, cut_off: self.cut_off }
    }

    /// Keeps the end with a goal that moves between looks, and out of walls whatever the budget.
    #[inline]
    pub(super) fn mend_end(
        &mut self,
        request: &Request,
        level_changed: bool,
        footing: &mut Footing,
    ) {
        if self.way.is_none() {
            if level_changed || self.overdue <= 1 || self.goal != request.goal {
                (self.goal, self.end) =
                    (request.goal, footing.nearest(request.goal, request.radius));
            }
        } else if !self.cut_off
            && self.end != request.goal
            && footing.is_free(request.goal, request.radius)
        {
            self.end = request.goal;
        } else if level_changed {
            self.end = footing.nearest(self.end, request.radius);
        }
    }

    pub(super) fn is_new(&self) -> bool {
        self.way.is_none()
    }

    pub(super) fn is_pending(&self) -> bool {
        self.way == Some(Way::Pending)
    }

    /// Counts a step. If it is time to look again, gives the steps for which it has been.
    #[inline]
    pub(super) fn tick(&mut self, request: &Request, level_changed: bool) -> Option<u8> {
        let (line, moved) = (self.waypoint - self.from, request.position - self.from);
        let span = length(line);
        // Distances along and off the line, each times its span, to save a division.
        let (along, off) = (moved.dot(line), moved.perp_dot(line).abs());
        let stray = max(off, max(-along, along - span * span));
        let drift = request.goal.distance_squared(self.goal);
        let (left, shove) = (span + self.beyond, SHOVE * request.radius);
        let leeway = max(GOAL_DRIFT * left, 0.5 * request.radius);
        let near_waypoint = (self.way == Some(Way::Via)) & (along > STRIDE * span * span);
        let shoved =
            (stray > shove * span) | ((span == 0.0) & (moved.length_squared() > shove * shove));
        if !((self.wait == 0) | level_changed | near_waypoint | shoved | (drift > leeway * leeway))
        {
            self.wait -= 1;
            return None;
        }
        let lost = LOST * request.radius + request.travel;
        if stray > lost * span || drift > (left + lost) * (left + lost) {
            self.way = None;
        }
        (self.wait, self.overdue) = (0, self.overdue.saturating_add(1));
        Some(self.overdue)
    }

    pub(super) fn record(&mut self, request: &Request, way: Way, lead: Lead) {
        // Spread by id, so that a crowd spawned together does not look together.
        let spread = (Digest(0).word(request.id).0 % u64::from(LOOK_INTERVAL / 2)) as u8;
        let wait = if way == Way::Pending {
            let patience = (lead.beyond / (PATIENCE * request.radius)) as u8;
            PENDING_INTERVAL + patience.min(LOOK_INTERVAL / 2)
        } else {
            LOOK_INTERVAL + spread
        };
        // A way round a wall at the very edge of the range can stray outside it.
        let held = |p: Vec2| p.map(|x| clamp(x, -MAX_LENGTH, MAX_LENGTH));
        let (waypoint, end) = (held(lead.waypoint), held(lead.end));
        let (beyond, cut_off) = (clamp(lead.beyond, 0.0, MAX_LENGTH), lead.cut_off);
        let (from, goal) = (request.position, request.goal);
        *self =
            Self { from, goal, waypoint, end, beyond, way: Some(way), cut_off, wait, overdue: 0 };
    }

    /// Whether it holds only numbers that a look could have put there. Check a loaded one.
    #[cfg(feature = "serde")]
    pub fn is_sound(&self) -> bool {
        [self.from, self.goal, self.waypoint, self.end].into_iter().all(usable)
            && usable_length(self.beyond)
    }

    /// Follows the origin to `offset`.
    pub fn shift(&mut self, offset: Vec2) {
        for point in [&mut self.from, &mut self.goal, &mut self.waypoint, &mut self.end] {
            *point = crate::math::shifted_on_plan(*point, offset);
        }
    }
}
