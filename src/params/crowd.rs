//! How a body keeps clear of others.

use super::Rule;
use crate::index::MOST_NEAREST;
use crate::types::Error;

/// How a body keeps clear of others. Ranges follow from each body's size and speed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CrowdParams {
    /// Whether it steers round others before it meets them. Default on. Without it, agents walk
    /// straight until they bump.
    #[doc(alias("ORCA", "RVO", "avoidance_enabled"))]
    pub avoidance: bool,
    /// Whether it is solid. Default on. Without it, bodies overlap in a crush; switch it off if a
    /// physics engine already keeps them apart.
    pub contacts: bool,
    /// How far ahead it heeds a collision, in its own radii at top speed. Default 10. Too low, and
    /// it swerves at the last moment; too high, and it is timid in a crowd.
    #[doc(alias("timeHorizon", "time_horizon_agents"))]
    pub look_ahead: f32,
    /// How many of its nearest neighbours it avoids, from 1 to 32. Default 10. Too few, and it
    /// walks into those it overlooked; more cost time. Contacts take no notice of this.
    #[doc(alias("maxNeighbors", "max_neighbors"))]
    pub max_neighbours: u32,
    /// Seconds between its thoughts, for distant crowds that should cost less. In between it holds
    /// its course, and stays as solid as ever. Default 0: in every step, or as often as the
    /// [budget](crate::Steering::set_think_budget) allows. Above a quarter of a second, agents
    /// visibly zigzag. It does nothing without avoidance.
    pub think_interval: f32,
    /// The share of their summed radii, from 0 to 0.5, by which friends may overlap to get past
    /// each other. They part again afterwards. Of two kinds, the lesser counts. Default 0, at which
    /// they take turns in a narrow way instead. Too high, and bodies visibly merge.
    ///
    /// ```
    /// let mut colonist = drove::SteeringParams::new(0.3, 2.5);
    /// colonist.crowd.squeeze = 0.5; // two can now pass in a corridor 1 wide
    /// ```
    #[doc(alias("soft_collision", "overlap"))]
    pub squeeze: f32,
}

impl CrowdParams {
    pub(super) fn new() -> Self {
        Self {
            avoidance: true,
            contacts: true,
            look_ahead: 10.0,
            max_neighbours: 10,
            think_interval: 0.0,
            squeeze: 0.0,
        }
    }

    pub(super) fn classic(self) -> Self {
        Self { avoidance: false, contacts: false, ..self }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        Rule::Amount.check("crowd.think_interval", self.think_interval)?;
        Rule::Between(0.0, 0.5, "from 0 to 0.5").check("crowd.squeeze", self.squeeze)?;
        Rule::Between(0.0, 1000.0, "from 0 to 1000").check("crowd.look_ahead", self.look_ahead)?;
        Rule::Between(1.0, MOST_NEAREST as f32, "from 1 to 32")
            .check("crowd.max_neighbours", self.max_neighbours as f32)
    }
}
