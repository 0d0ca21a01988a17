//! What an agent holds to while it coasts.

use super::mover::{Headway, Mover, Role};
use crate::types::Profile;
use glam::Vec3;

/// A velocity is kept in whole multiples of this share of top speed.
const GRAIN: f32 = 1.0 / 16_384.0;

/// The velocity that avoidance chose, and the parts of the agent's [`Mover`] that took thought.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C, packed)]
pub(crate) struct Course {
    role: i32,
    pub goal_distance: f32,
    velocity: [i16; 3],
    /// The high half of its bits.
    mass: u16,
    /// In 255ths.
    frustration: u8,
}

impl Course {
    #[inline(always)]
    pub fn new(mover: &Mover, headway: &Headway, profile: &Profile, chosen: Vec3) -> Self {
        let velocity = if mover.role.has(Role::STUCK) { mover.preferred } else { chosen };
        Self {
            velocity: (velocity * (1.0 / (GRAIN * profile.max_speed))).to_array().map(|x| x as i16),
            frustration: (headway.frustration * 255.0) as u8,
            role: mover.role.0 & !(Role::SETS_OFF | Role::CLAIMS).0 | Role::COASTS.0,
            mass: (mover.mass.to_bits() >> 16) as u16,
            goal_distance: mover.goal_distance,
        }
    }

    #[inline(always)]
    pub fn velocity(&self, profile: &Profile) -> Vec3 {
        Vec3::from({ self.velocity }.map(f32::from)) * (GRAIN * profile.max_speed)
    }

    #[inline(always)]
    pub fn frustration(&self) -> f32 {
        f32::from(self.frustration) * (1.0 / 255.0)
    }

    #[inline(always)]
    pub fn mass(&self) -> f32 {
        f32::from_bits(u32::from(self.mass) << 16)
    }

    #[inline(always)]
    pub fn role(&self) -> Role {
        Role(self.role)
    }
}
