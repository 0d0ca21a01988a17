//! When an agent next thinks, and what it holds to until then.
//!
//! To *think* is to go through the phases from sense to avoid. In a step in which it does not, an
//! agent *coasts*: it keeps its intent and its course, and only contacts and walls act on it.

use crate::math::max;
use crate::types::Body;
use core::num::NonZeroU16;
use glam::Vec3;

/// A course is kept in whole multiples of this share of top speed.
const GRAIN: f32 = 1.0 / 16_384.0;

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
    /// The velocity that it holds.
    course: [i16; 3],
}

impl Thought {
    /// Returns whether the agent coasts through a step of `dt`.
    #[inline(always)]
    pub fn tick(&mut self, body: &Body, dt: f32, disturbed: bool) -> bool {
        let stir =
            |digest: u32, x: f32| (digest.rotate_left(5) ^ x.to_bits()).wrapping_mul(0x9e37_79b9);
        let point =
            NonZeroU16::new((body.point.to_array().into_iter().fold(0, stir) >> 16) as u16 | 1);
        let same_order =
            (body.digest == self.profile) & (self.point.is_none() | (point == self.point));
        let coasts = (self.next_in > dt) & (dt > 0.0) & same_order & !disturbed;
        self.next_in = (self.next_in - dt) * f32::from(coasts);
        self.coasted += dt * f32::from(coasts);
        (self.profile, self.point) = (body.digest, point);
        coasts
    }

    /// Has an agent that has just thought coast on `course`, for up to `seconds`.
    #[inline(always)]
    pub fn hold(&mut self, body: &Body, course: Vec3, seconds: f32) {
        self.course =
            (course * (1.0 / (GRAIN * body.max_speed))).to_array().map(|part| part as i16);
        self.next_in = seconds;
    }

    #[inline(always)]
    pub fn course(&self, body: &Body) -> Vec3 {
        Vec3::from(self.course.map(f32::from)) * (GRAIN * body.max_speed)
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
