//! How well an agent is getting on, judged from the positions observed, and its detour round
//! bodies that will not budge.

use super::claim::{Claim, Packed};
use super::touch::Touch;
use crate::math::{MAX_LENGTH, clamp, direction, is_zero, max, min};
use crate::types::Body;
use glam::Vec3;

// Times are in the body's time scale, in which it covers its own radius, unless they say seconds.
/// Seconds without progress after which an agent reports that it is blocked.
pub(super) const BLOCKED_AFTER: f32 = 1.5;
/// Progress is a gain of one body radius, or of this many seconds at the preferred speed if less.
pub(super) const WORTHWHILE: f32 = 0.1;
/// A destination that drifts by this many radii is another one. Twice that at once is a new order.
pub(super) const NEW_AIM: f32 = 2.0;
/// Frustration follows the shortfall in speed with this lag.
pub(super) const FRUSTRATION_LAG: f32 = 6.0;
/// Above this frustration an agent is held up.
pub(super) const HELD_UP: f32 = 0.5;
/// Below this frustration an agent has been walking freely for a while.
pub(super) const FREE: f32 = 0.2;
/// Above this share of its preferred speed an agent is up to speed.
pub(super) const UP_TO_SPEED: f32 = 0.9;
/// Below this share of its preferred speed an agent is jammed.
pub(super) const CRAWL: f32 = 0.15;
/// The widest detour, in radians: nearly an about-turn, to get out of a pocket.
const WIDEST_DETOUR: f32 = 2.9;
/// Radians in a unit of time by which a detour widens at a standstill.
const DETOUR_RATE: f32 = 0.35;
/// The share of that rate at which it narrows again.
const STRAIGHTENING: f32 = 0.7;
/// Jammed for this long against a wall or on the widest detour, it tries the other side.
const DEAD_END: f32 = 5.0;

/// Why an agent is at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Sleep {
    #[default]
    Awake,
    /// At its destination.
    There,
    /// Short of it, against a sleeper with the same goal that is nearer.
    Behind,
    /// Short of it, among sleepers with the same goal that it could not get past.
    Among,
    /// Against bodies that never budge, having found no way round.
    Stuck,
}

impl Sleep {
    pub fn has_arrived(self) -> bool {
        matches!(self, Self::There | Self::Behind | Self::Among)
    }
}

/// How far an agent has got with joining the others that were sent to its point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Joining {
    #[default]
    Far,
    /// It counts toward the group's disc, and heads for its own part of that.
    Near,
    /// It is in the disc, and heads for the middle.
    Packing,
}

/// How an agent that stands keeps its place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Station {
    #[default]
    None,
    /// It is idle, and has made way from [`Progress::anchor`].
    Left,
    Returning,
    /// It waits at a link for the game, and must not be moved off it.
    AtLink,
}

/// Kernels read it four words at a time, so the order of the fields matters.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub(crate) struct Progress {
    /// The destination by which its progress is judged, or for which it came to rest.
    pub anchor: Vec3,
    /// Ground gained since it last made progress.
    pub(super) gained: f32,
    /// Seconds since then.
    pub(super) stalled: f32,
    /// Seconds for which it has all but stood, against its will.
    pub jammed: f32,
    /// From 0, at the speed it prefers, to 1, at a standstill.
    pub frustration: f32,
    /// Seconds for which it has been trying to settle among others with its goal.
    pub unsettled: f32,
    /// Radians by which it turns aside, anticlockwise.
    pub(super) detour: f32,
    pub claim: Claim,
    /// The way that its goal would have it go; zero if nowhere.
    pub heading: Packed,
    /// For one that is stuck: a digest of where the bodies are that it cannot move; else zero.
    pub surroundings: u8,
    /// In a queue that is stuck, how many stand between it and what bars their way; else zero.
    pub(super) place: u8,
    /// Whether it has turned aside since it last made progress.
    pub(super) went_round: bool,
    /// What its body met in the last step.
    pub touch: Touch,
    pub sleep: Sleep,
    /// Whether it has been at its destination since it was sent there.
    pub(super) has_been_there: bool,
    pub joining: Joining,
    pub station: Station,
    /// Whether it has got up to speed, or been held up, since its last order.
    pub under_way: bool,
    /// Whether a wall stood between it and its goal in the last step.
    pub out_of_sight: bool,
}

impl Progress {
    pub fn is_blocked(&self) -> bool {
        self.stalled >= BLOCKED_AFTER
    }

    /// The destination at which it has arrived.
    pub fn resting_for(&self) -> Option<Vec3> {
        self.sleep.has_arrived().then_some(self.anchor)
    }

    /// Whether others with the same goal are near.
    #[inline(always)]
    pub fn has_company(&self) -> bool {
        // A sleeper in a pile has no contacts to tell it so.
        self.touch.has(Touch::SEES_GROUP)
            || self.sleep == Sleep::Behind && self.joining != Joining::Far
    }

    /// Forgets how it was getting on.
    #[inline(always)]
    pub fn restart(&mut self) {
        let Self { anchor, unsettled, claim, touch, station, out_of_sight, .. } = *self;
        let claim = if claim.is_held() { Claim::default() } else { claim };
        *self = Self { anchor, unsettled, claim, touch, station, out_of_sight, ..Self::default() };
    }

    #[inline(always)]
    pub fn is_held_up(&self) -> bool {
        self.frustration > HELD_UP
    }

    /// Whether it is trying to get somewhere.
    #[inline(always)]
    pub fn is_going(&self) -> bool {
        !self.heading.is_zero() && self.sleep != Sleep::Stuck
    }

    /// Has one that is stuck try again, if the bodies round it have changed.
    pub fn look_round(&mut self, surroundings: u8) {
        if ![0, surroundings].contains(&self.surroundings) {
            self.stalled = BLOCKED_AFTER;
        }
        self.surroundings = surroundings;
    }

    #[inline(always)]
    pub fn set_sleep(&mut self, sleep: Sleep) {
        if sleep != Sleep::Awake {
            (self.jammed, self.detour) = (0.0, 0.0);
        } else if self.sleep.has_arrived() {
            (self.gained, self.stalled, self.frustration) = (0.0, 0.0, 0.0);
        }
        self.has_been_there |= sleep == Sleep::There;
        self.sleep = sleep;
    }

    /// Takes in that its destination is now `moved` from the anchor. A new order is obeyed at once.
    #[inline(always)]
    pub fn aim_at(&mut self, destination: Vec3, moved: Vec3, radius: f32) {
        let (moved, drift) = (moved.length_squared(), NEW_AIM * NEW_AIM * radius * radius);
        if moved > drift {
            if moved > 4.0 * drift {
                self.restart();
            } else if self.sleep.has_arrived() {
                self.set_sleep(Sleep::Awake);
                self.joining = Joining::Far;
            }
            self.has_been_there = false;
            (self.anchor, self.gained) = (destination, max(self.gained, 0.0));
        }
    }

    /// Takes in that the agent `moved` in `dt`, when it wanted to go at `speed` along `heading`.
    #[inline(always)]
    pub fn observe(&mut self, body: &Body, moved: Vec3, heading: Vec3, speed: f32, dt: f32) {
        // Bodies that only seem to have moved, because it has, are no reason to try again.
        self.surroundings *= u8::from(is_zero(moved));
        let advance = moved.dot(heading);
        let pace = advance * (1.0 / (speed * dt));
        let shortfall = clamp(1.0 - pace, 0.0, 1.0);
        self.frustration +=
            (shortfall - self.frustration) * (dt / (dt + FRUSTRATION_LAG * body.time_scale));
        self.under_way |= pace > UP_TO_SPEED || self.is_held_up();
        // One that gives way or goes round is not trying to advance. Fidgeting adds up to nothing.
        let pace = if self.claim.gives_way() {
            let (away, aside) = (self.claim.away.get(), self.claim.aside.get());
            let (out, asked) =
                ((away + aside * 0.5).normalize_or_zero(), away.length() * body.max_speed);
            if asked > CRAWL * body.max_speed {
                moved.truncate().dot(out) / (asked * dt)
            } else {
                1.0
            }
        } else if self.detour != 0.0 {
            moved.length() / (speed * dt)
        } else {
            max(pace, 0.0)
        };
        self.jammed = clamp(self.jammed + dt * (1.0 - pace * (1.0 / CRAWL)), 0.0, MAX_LENGTH);
        // A gain fades unless it is followed up, or creeping would pass for progress.
        let enough = min(body.radius, WORTHWHILE * speed);
        self.gained =
            min(self.gained, max(self.gained - enough * (dt * (1.0 / BLOCKED_AFTER)), 0.0))
                + advance;
        // Ground lost to other traffic, or to a change of route, need not be won back.
        self.went_round |= self.detour != 0.0;
        if self.frustration < FREE && !self.went_round {
            self.gained = max(self.gained, -NEW_AIM * body.radius);
        }
        self.stalled = min(self.stalled + dt, MAX_LENGTH);
        if self.gained >= enough {
            (self.gained, self.stalled, self.went_round) = (0.0, 0.0, false);
        }
    }

    /// `heading`, turned aside for as long as the way is `barred`, so that it follows the outline of
    /// whatever bars it.
    #[inline(always)]
    pub fn go_round(&mut self, body: &Body, heading: Vec3, barred: bool, dt: f32) -> Vec3 {
        if !barred && self.detour == 0.0 {
            return heading;
        }
        if (self.touch.has(Touch::WALL) || self.detour.abs() >= WIDEST_DETOUR)
            && self.jammed > DEAD_END * body.time_scale
        {
            (self.detour, self.jammed) = (-self.detour, 0.0);
        }
        let left =
            if self.detour == 0.0 { self.touch.has(Touch::OPEN_LEFT) } else { self.detour > 0.0 };
        let (aim, eagerness) = match barred {
            true => (if left { WIDEST_DETOUR } else { -WIDEST_DETOUR }, self.frustration),
            false => (0.0, STRAIGHTENING),
        };
        let most = DETOUR_RATE * eagerness * dt / body.time_scale;
        self.detour = clamp(aim, self.detour - most, self.detour + most);
        direction(self.detour).rotate(heading.truncate()).extend(heading.z)
    }
}
