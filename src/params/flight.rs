//! The tuning of flight and swimming.

use super::{Rule, scaled};
use crate::types::Error;
use core::f32::consts::FRAC_PI_2;

/// Flight and swimming. It has no effect in 2D.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlightParams {
    /// Whether this kind moves along all three axes, with any goal. It then ignores the
    /// [`Level`](crate::Level), and avoids [spheres](crate::Steering::add_sphere) and
    /// [boxes](crate::Steering::add_box) instead. Default off, which keeps each agent at the height
    /// that the game gives it.
    #[doc(alias("use_3d_avoidance", "fly", "swim"))]
    pub enabled: bool,
    /// The fastest that it chooses to climb or dive, in length a second. Default `None`, for top
    /// speed. Too low, and a flock flattens into a sheet.
    pub max_climb_rate: Option<f32>,
    /// The steepest [`Move::bank`](crate::Move::bank), in radians up to π/2. Default 1. At 0 it
    /// stays level, and seems to skid through turns.
    #[doc(alias = "max_roll")]
    pub max_bank: f32,
    /// The sideways acceleration at which it banks by 45 degrees; for a real bird that is gravity.
    /// Default 9.81 m/s². Lower, and gentle turns look dramatic.
    pub bank_acceleration: f32,
}

impl FlightParams {
    pub(super) fn new(radius: f32) -> Self {
        Self {
            enabled: false,
            max_climb_rate: None,
            max_bank: 1.0,
            bank_acceleration: scaled(9.81, radius),
        }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        Rule::Amount.check_if_set("flight.max_climb_rate", self.max_climb_rate)?;
        Rule::Between(0.0, FRAC_PI_2, "from 0 to π/2 radians")
            .check("flight.max_bank", self.max_bank)?;
        Rule::Amount.check("flight.bank_acceleration", self.bank_acceleration)
    }
}
