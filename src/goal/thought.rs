//! When an agent next thinks.
//!
//! To *think* is to go through the phases from sense to avoid. In a step in which it does not, an
//! agent *coasts*: it keeps its intent and its course, and only contacts and walls act on it.

use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, Wide, by_lane, keep};
use crate::math::{max, min};
use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};

/// Set while the agent is dormant.
const DORMANT: u32 = 1;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub(crate) struct Thought {
    /// Seconds for which it may coast.
    pub next_in: f32,
    /// Seconds for which it has.
    pub coasted: f32,
    /// Digests of its profile and of its goal's point, by which a new order is noticed. The second
    /// is zero if any point will do. The lowest bit of the first is [`DORMANT`].
    profile: u32,
    point: u32,
}

impl Thought {
    #[inline(always)]
    pub fn as_row(&self) -> [f32; 4] {
        [self.next_in, self.coasted, f32::from_bits(self.profile), f32::from_bits(self.point)]
    }

    #[inline(always)]
    pub fn of_row([next_in, coasted, profile, point]: [f32; 4]) -> Self {
        Self { next_in, coasted, profile: profile.to_bits(), point: point.to_bits() }
    }

    /// Has it coast for `seconds`.
    #[inline(always)]
    pub fn rest(&mut self, seconds: f32, is_dormant: bool) {
        self.next_in = seconds;
        self.profile |= DORMANT * u32::from(is_dormant && seconds > 0.0);
    }

    #[inline(always)]
    pub fn is_dormant(&self) -> bool {
        self.profile & DORMANT != 0
    }

    /// The same for eight, given as [rows](Self::as_row).
    #[inline(always)]
    pub fn are_dormant<S: Simd>([.., profile, _]: [f32x8<S>; 4]) -> Mask<S> {
        (profile.bitcast::<i32x8<S>>() & DORMANT as i32).is_gt(0)
    }

    /// If it is dormant, has it think within `seconds`. The time for which it lay does not count.
    #[inline(always)]
    pub fn rouse(&mut self, seconds: f32) {
        if self.is_dormant() {
            (self.next_in, self.coasted) = (min(self.next_in, seconds), 0.0);
            self.profile &= !DORMANT;
        }
    }

    /// Lets `dt` go by for eight agents, whose orders are now a `profile` digest and a `point`.
    /// Returns those that coast, those with a new order, and their rows. One does if it is `calm`, it is
    /// not yet time to think, and its order is the one that it had.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn coast<S: Simd>(
        [next_in, coasted, last_profile, last_point]: [f32x8<S>; 4],
        profile: f32x8<S>,
        point: Wide<S, true>,
        calm: Mask<S>,
        dt: f32,
    ) -> ([Mask<S>; 2], [[f32; 4]; LANES]) {
        let (point, last_point) = (digest(point), last_point.bitcast::<i32x8<S>>());
        let last_profile = last_profile.bitcast::<i32x8<S>>();
        let profile =
            profile.bitcast::<i32x8<S>>() & !DORMANT as i32 | last_profile & DORMANT as i32;
        let is_same = profile.is_eq(last_profile) & (last_point.is_eq(point) | last_point.is_eq(0));
        let coasts = calm & next_in.is_gt(dt) & is_same;
        let (next_in, coasted) = (keep(coasts, next_in - dt), coasts.select(coasted + dt, coasted));
        ([coasts, !is_same], by_lane([next_in, coasted, profile.bitcast(), point.bitcast()]))
    }

    /// How many times as long as the last step is `last_dt`, the time since its last thought.
    #[inline(always)]
    pub fn steps_in(&self, last_dt: f32) -> f32 {
        last_dt / max(last_dt - self.coasted, f32::EPSILON * last_dt)
    }

    /// The game's next point will differ, and yet be no new order.
    pub fn shift(&mut self) {
        self.point = 0;
    }
}

/// It is never zero.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn digest<S: Simd>(point: Wide<S, true>) -> i32x8<S> {
    let mut digest = u32x8::splat(point.x.simd, 0);
    for x in [point.x, point.y, point.z] {
        digest = ((digest << 5 | digest >> 27) ^ x.bitcast::<u32x8<S>>()) * 0x9e37_79b9;
    }
    (digest | 1).bitcast()
}
