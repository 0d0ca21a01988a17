//! How well an agent is getting on, judged from the positions observed, and what it does when it
//! is not: it presses harder, then turns aside, and at last stands a while.

use crate::crowd::Touch;
use crate::math::{clamp, direction, max, min};
use glam::Vec3;

/// Seconds without progress after which an agent reports that it is blocked.
const BLOCKED_AFTER: f32 = 1.5;
/// Progress is a gain of one body radius, or of this many seconds at the wanted speed if less.
const WORTHWHILE: f32 = 0.1;
/// Lost ground is forgiven when the destination moves by this many body radii.
const NEW_AIM: f32 = 2.0;
/// Times below are in *beats*: the time in which the agent covers its own radius at top speed.
/// Frustration follows the shortfall in speed with this lag.
const FRUSTRATION_LAG: f32 = 6.0;
/// Above this frustration an agent is held up.
const HELD_UP: f32 = 0.6;
/// Radians by which a fully frustrated agent bears right among strangers.
const VEER: f32 = 0.8;
/// It bears right less with fewer than this many radii to go, or it would circle its own place.
const FAR_TO_GO: f32 = 12.0;
/// Beats without progress after which any stranger in the way is one to go round.
const PRESS_ON: f32 = 20.0;
/// Beats without progress after which it has the right of way over its equals.
/// The first is for one that is nearly there. In a thoroughfare, two that insist lock the rest in.
const INSIST: (f32, f32) = (8.0, 30.0);
/// The widest detour, in radians: a little past sideways, to get out of the hollow between bodies.
const WIDEST_DETOUR: f32 = 2.0;
/// Radians a beat by which a detour widens, and narrows again.
const DETOUR_RATE: (f32, f32) = (0.4, 0.25);
/// With no progress for the first number of beats, a barred agent stands until the second.
const GIVE_UP: (f32, f32) = (100.0, 130.0);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Rest {
    #[default]
    Awake,
    /// At its destination.
    There,
    /// Short of it, among its mates.
    Behind,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Progress {
    /// The destination for which it came to rest, or by which its progress is judged.
    pub(super) anchor: Vec3,
    /// Ground gained since it last made progress.
    gained: f32,
    /// Seconds since then.
    pub(super) stalled: f32,
    /// Seconds spent awake against resting mates, since it was last clear of its party.
    pub(super) chafed: f32,
    /// From 0, at the speed it wants, to 1, at a standstill.
    pub frustration: f32,
    /// Radians by which it turns aside, anticlockwise.
    detour: f32,
    /// What its body met in the last step.
    pub touch: Touch,
    pub(super) rest: Rest,
    /// Whether a wall stood between it and its goal in the last step.
    pub out_of_sight: bool,
}

impl Progress {
    pub fn is_blocked(&self) -> bool {
        self.stalled >= BLOCKED_AFTER
    }

    pub(super) fn is_out_of_sight(&self, world: &super::World<'_>) -> bool {
        self.out_of_sight && !world.ground.is_open()
    }

    /// Whether it is going round something that bars its way.
    fn is_turning_aside(&self) -> bool {
        self.detour != 0.0 && !self.touch.has(Touch::JOSTLED)
    }

    pub(super) fn is_held_up(&self) -> bool {
        self.frustration > HELD_UP
    }

    pub(super) fn resting_for(&self) -> Option<Vec3> {
        (self.rest != Rest::Awake).then_some(self.anchor)
    }

    pub fn has_company(&self) -> bool {
        self.rest == Rest::Behind || self.touch.has(Touch::SEES_MATE)
    }

    /// Whether it is on its way, with no mate near.
    #[inline(always)]
    pub(super) fn is_clear_of_mates(&self) -> bool {
        self.rest == Rest::Awake
            && !self.touch.has(Touch::SEES_MATE)
            && !self.touch.has(Touch::BESIDE_MATE)
    }

    /// Counts the time spent shuffling among mates, on the way to a destination that is `fixed`.
    pub(super) fn chafe(&mut self, fixed: bool, dt: f32) {
        let beside = self.touch.has(Touch::BESIDE_MATE);
        if !fixed || !self.touch.has(Touch::SEES_MATE) && !beside {
            self.chafed = 0.0;
        } else if self.rest == Rest::Awake && (beside || self.is_turning_aside()) {
            self.chafed = min(self.chafed + dt, crate::math::MAX_LENGTH);
        }
    }

    pub(super) fn settle(&mut self, rest: Rest, anchor: Vec3) {
        *self = Self {
            anchor,
            rest,
            chafed: self.chafed,
            touch: self.touch,
            out_of_sight: self.out_of_sight,
            ..Self::default()
        };
    }

    /// Toward a fixed point, only beating its best counts as progress.
    #[inline(always)]
    pub(super) fn aim_at(&mut self, world: &super::World<'_>, intent: &super::Intent, radius: f32) {
        if intent.beyond > 0.0 {
            // On a route the waypoint moves, so ground lost to it need not be won back.
            self.gained = max(self.gained, -NEW_AIM * radius);
        }
        let moved = world.space.offset(self.anchor, intent.destination).length_squared();
        if moved > NEW_AIM * NEW_AIM * radius * radius {
            (self.anchor, self.gained) = (intent.destination, max(self.gained, 0.0));
        }
    }

    /// Whether it has been kept back by strangers for so long that they should make way.
    #[inline(always)]
    pub fn insists(&self, time_scale: f32, nearly_there: bool) -> bool {
        self.touch.has(Touch::HINDERED)
            && self.stalled > time_scale * if nearly_there { INSIST.0 } else { INSIST.1 }
    }

    /// Takes in that the agent gained `advance` in `dt` when it wanted `speed`.
    #[inline(always)]
    pub(super) fn observe(
        &mut self,
        advance: f32,
        speed: f32,
        radius: f32,
        time_scale: f32,
        dt: f32,
    ) {
        let shortfall = clamp(1.0 - advance * (1.0 / (speed * dt)), 0.0, 1.0);
        self.frustration +=
            (shortfall - self.frustration) * (dt / (dt + FRUSTRATION_LAG * time_scale));
        // A gain fades unless it is followed up, or creeping would pass for progress.
        let enough = min(radius, WORTHWHILE * speed);
        self.gained =
            min(self.gained, max(self.gained - enough * (dt * (1.0 / BLOCKED_AFTER)), 0.0))
                + advance;
        self.stalled = min(self.stalled + dt, crate::math::MAX_LENGTH);
        if self.gained >= enough {
            (self.gained, self.stalled) = (0.0, 0.0);
        }
    }

    /// `heading`, turned aside by as much as the way has been barred; zero while it stands.
    /// Agents that jostle all bear right, which turns a jam into a roundabout. `way` is how many
    /// radii it has to go.
    #[inline(always)]
    pub(super) fn steer(
        &mut self,
        heading: Vec3,
        way: impl Fn() -> f32,
        time_scale: f32,
        dt: f32,
    ) -> Vec3 {
        let barred = self.touch.has(Touch::BARRED)
            || self.touch.has(Touch::HINDERED) && self.stalled > PRESS_ON * time_scale;
        let veer = if self.touch.has(Touch::JOSTLED) {
            -VEER * self.frustration * min(way() / FAR_TO_GO, 1.0)
        } else {
            0.0
        };
        if !barred && self.detour == 0.0 && veer == 0.0 {
            return heading;
        }
        if self.stalled > max(GIVE_UP.1 * time_scale, 2.0 * BLOCKED_AFTER) {
            (self.stalled, self.gained, self.detour) = (BLOCKED_AFTER, 0.0, -self.detour);
        } else if self.stalled > max(GIVE_UP.0 * time_scale, BLOCKED_AFTER)
            && self.touch.has(Touch::ANYTHING)
        {
            return Vec3::ZERO;
        }
        let (aim, rate) = if barred {
            let left = if self.detour == 0.0 {
                self.touch.has(Touch::OPEN_LEFT)
            } else {
                self.detour > 0.0
            };
            (if left { WIDEST_DETOUR } else { -WIDEST_DETOUR }, DETOUR_RATE.0 * self.frustration)
        } else {
            (veer, DETOUR_RATE.1)
        };
        self.detour =
            clamp(aim, self.detour - rate * dt / time_scale, self.detour + rate * dt / time_scale);
        direction(self.detour).rotate(heading.truncate()).extend(heading.z)
    }
}
