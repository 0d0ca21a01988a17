//! When an agent next thinks.
//!
//! To *think* is to go through the phases from sense to avoid. In a step in which it does not, an
//! agent *coasts*: it keeps its intent and its course, and only contacts and walls act on it.

use crate::math::max;
use crate::types::Body;
use core::num::NonZeroU16;
use glam::Vec3;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Thought {
    /// Seconds for which it may coast.
    pub next_in: f32,
    /// Seconds for which it has.
    pub coasted: f32,
    /// Digests of its profile and of its goal's point, by which a new order is noticed.
    profile: u32,
    point: Option<NonZeroU16>,
}

impl Thought {
    /// Whether it is not yet time to think, and the agent has the order that it had.
    #[inline(always)]
    pub fn lasts(&self, body: &Body, dt: f32) -> bool {
        self.next_in > dt
            && dt > 0.0
            && body.digest == self.profile
            && self.point.is_none_or(|point| point == digest(body.point))
    }

    #[inline(always)]
    pub fn coast(&mut self, body: &Body, dt: f32) {
        (self.next_in, self.coasted) = (self.next_in - dt, self.coasted + dt);
        self.point = self.point.or_else(|| Some(digest(body.point)));
    }

    /// Notes the order that the agent is about to think on.
    #[inline(always)]
    pub fn begin(&mut self, body: &Body) {
        (self.next_in, self.profile, self.point) = (0.0, body.digest, Some(digest(body.point)));
    }

    /// How many times as long as the last step is `last_dt`, the time since its last thought.
    #[inline(always)]
    pub fn steps_in(&self, last_dt: f32) -> f32 {
        last_dt / max(last_dt - self.coasted, f32::EPSILON * last_dt)
    }

    /// The game's next point will differ, and yet be no new order.
    pub fn shift(&mut self) {
        self.point = None;
    }
}

#[inline(always)]
fn digest(point: Vec3) -> NonZeroU16 {
    let stir =
        |digest: u32, x: f32| (digest.rotate_left(5) ^ x.to_bits()).wrapping_mul(0x9e37_79b9);
    NonZeroU16::MIN | (point.to_array().into_iter().fold(0, stir) >> 16) as u16
}
