//! The tuning of routes.

use super::Rule;
use crate::math::MAX_LENGTH;
use crate::types::{Error, TERRAINS};

/// How this kind gets about the [`Level`](crate::Level).
///
/// ```
/// const MUD: usize = 1;
/// const LAVA: usize = 2;
/// let mut soldier = drove::SteeringParams::default();
/// soldier.route.terrain_speed[MUD] = 0.4;
/// soldier.route.terrain_speed[LAVA] = 0.0;
/// assert!(soldier.validate().is_ok());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "QueryFilter", alias = "area cost")]
pub struct RouteParams {
    /// Its share of top speed on each terrain, from 0 to 1. Default 1. At 0 the terrain is a wall to
    /// it, though it can see and attack across. For roads, slow down terrain 0.
    pub terrain_speed: [f32; 16],
    /// How many times longer each terrain seems, from 1 up. Default 1. Routes minimise time
    /// multiplied by this, so it keeps a kind off the lawn without slowing it there. Too high, and
    /// it crosses the map to spare itself a step.
    pub terrain_cost: [f32; 16],
    /// Whether it passes over walls and terrain as if there were none, in 2D too. It sees and
    /// attacks through walls as well, as a tower that stands on one must. Default off.
    #[doc(alias = "ghost", alias = "noclip")]
    pub ignores_walls: bool,
    /// Whether its routes go round bodies that cannot move, and round a jam when another way is
    /// quicker. Default on, and off in [`classic`](super::SteeringParams::classic). Off, it queues
    /// for the shortest way, as the creeps of a tower defence should.
    #[doc(alias = "congestion", alias = "carve")]
    pub minds_crowd: bool,
}

/// The names of a list's settings, for errors.
macro_rules! names {
    ($list:literal) => { names!($list: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15) };
    ($list:literal: $($index:literal)*) => { [$(concat!($list, "[", $index, "]")),*] };
}

impl RouteParams {
    pub(crate) fn new() -> Self {
        Self {
            terrain_speed: [1.0; TERRAINS],
            terrain_cost: [1.0; TERRAINS],
            ignores_walls: false,
            minds_crowd: true,
        }
    }

    pub(super) fn classic(self) -> Self {
        Self { minds_crowd: false, ..self }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        let mut speeds = names!("route.terrain_speed").into_iter().zip(self.terrain_speed);
        speeds.try_for_each(|(name, speed)| Rule::Share.check(name, speed))?;
        let mut costs = names!("route.terrain_cost").into_iter().zip(self.terrain_cost);
        let rule = Rule::Between(1.0, MAX_LENGTH, "from 1 to 1e15");
        costs.try_for_each(|(name, cost)| rule.check(name, cost))
    }

    /// The terrains that it may not enter, one to a bit.
    pub(crate) fn barred(&self) -> u16 {
        self.terrain_speed.iter().rev().fold(0, |set, &speed| set << 1 | u16::from(speed == 0.0))
    }

    /// Whether some terrain that it may enter slows it.
    pub(crate) fn is_ever_slowed(&self) -> bool {
        self.terrain_speed.iter().any(|&speed| speed > 0.0 && speed < 1.0)
    }
}
