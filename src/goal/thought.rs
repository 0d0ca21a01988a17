//! When an agent next thinks, and what it holds to until then.
//!
//! To *think* is to go through the phases from sense to avoid. In a step in which it does not, an
//! agent *coasts*: it keeps its intent and its course, and only contacts and walls act on it.

use crate::types::Body;
use glam::Vec3;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Thought {
    /// Seconds for which it may coast.
    pub next_in: f32,
    /// Seconds for which it has.
    pub coasted: f32,
    /// A digest of all that the game said of it, but for its position and velocity.
    orders: u32,
    /// Where it was when it last thought.
    pub position: Vec3,
    /// The velocity that avoidance chose then.
    pub course: Vec3,
}

impl Thought {
    /// Returns whether the agent coasts through a step of `dt`.
    #[inline(always)]
    pub fn tick(&mut self, body: &Body, dt: f32, disturbed: bool) -> bool {
        let [x, y, z] = body.point.to_array().map(f32::to_bits);
        let orders = body.digest ^ x ^ y.wrapping_mul(0x9e37_79b9) ^ z.wrapping_mul(0x85eb_ca6b);
        let coasts = (self.next_in > dt) & (dt > 0.0) & (orders == self.orders) & !disturbed;
        self.next_in = (self.next_in - dt) * f32::from(coasts);
        self.coasted += dt * f32::from(coasts);
        self.orders = orders;
        coasts
    }

    /// Has an agent that has just thought coast on `course`, for up to `seconds`.
    #[inline(always)]
    pub fn hold(&mut self, course: Vec3, seconds: f32) {
        (self.course, self.next_in) = (course, seconds);
    }

    /// Has its next thought judge the time from now, and the way from `position`.
    #[inline(always)]
    pub fn count_from(&mut self, position: Vec3) {
        (self.position, self.coasted) = (position, 0.0);
    }
}
