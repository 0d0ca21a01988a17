//! How a body speeds up, turns and stops.

use super::{Rule, scaled};
use crate::math::{MAX_LENGTH, clamp};
use crate::types::Error;
use core::f32::consts::TAU;

/// How a body speeds up, turns and stops. `None` means no limit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MotionParams {
    /// The most that velocity changes in a second, unless bodies would otherwise overlap. Default
    /// 20 m/s², which is top speed in a fifth of a second. A body that is faster than its kind
    /// gets more in proportion. Too low, and agents skate as on ice.
    #[doc(alias("maxAcceleration", "max_force"))]
    pub max_acceleration: Option<f32>,
    /// How fast it can change direction, in radians a second, for birds and vehicles. It then faces
    /// the way that it goes, and slows down or pivots for a turn that it could not otherwise make.
    /// Default `None`. Too low, and it crawls round every corner.
    #[doc(alias = "angularSpeed")]
    pub max_turn_rate: Option<f32>,
    /// How fast [`Move::facing`](crate::Move::facing) turns, in radians a second. Default two turns
    /// a second. Too low, and agents seem to walk sideways; too high, and they twitch.
    pub facing_rate: Option<f32>,
    /// How near to the point of a [`move_to`](crate::Agent::move_to) counts as there. Default
    /// 0.1 m. Too small for the engine's own move-to, and agents never report that they arrived.
    pub acceptance_radius: f32,
}

impl MotionParams {
    pub(super) fn new(radius: f32, max_speed: f32) -> Self {
        // A kind that stands still may yet have members with a top speed of their own.
        let speed = if max_speed > 0.0 { max_speed } else { scaled(4.0, radius) };
        Self {
            max_acceleration: Some(clamp(5.0 * speed, 1.0 / MAX_LENGTH, MAX_LENGTH)),
            max_turn_rate: None,
            facing_rate: Some(2.0 * TAU),
            acceptance_radius: scaled(0.1, radius),
        }
    }

    pub(super) fn classic(self) -> Self {
        Self { max_acceleration: None, facing_rate: None, ..self }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        Rule::Size.check_if_set("motion.max_acceleration", self.max_acceleration)?;
        Rule::Size.check_if_set("motion.max_turn_rate", self.max_turn_rate)?;
        Rule::Size.check_if_set("motion.facing_rate", self.facing_rate)?;
        Rule::Amount.check("motion.acceptance_radius", self.acceptance_radius)
    }
}
