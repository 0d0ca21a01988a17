//! The tuning of fear.

use super::{Rule, scaled};
use crate::types::Error;

/// What this kind runs from, on top of any goal.
///
/// ```
/// # use drove::{Agent, SteeringParams};
/// const PREDATOR: u32 = 1 << 1;
/// let mut deer = SteeringParams::new(0.4, 4.0);
/// deer.fear.layers = PREDATOR;
/// let wolf = Agent::new(1, [0.0, 0.0]).with_layers(1 | PREDATOR);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FearParams {
    /// A bit mask of the [layers](crate::Agent::with_layers) whose agents are threats. An agent
    /// does not fear a layer that it is on itself. Default 0, for none. Include the default layer
    /// 1, and it runs from every agent that has no layers set.
    pub layers: u32,
    /// It notices a threat nearer than this. Default 10 m. Too small, and prey are caught before
    /// they start; too large, and they never settle.
    #[doc(alias = "panic_distance")]
    pub radius: f32,
    /// How soon fear overrides its goal: wholly, once a threat has come `1 / strength` of the way
    /// in from [`radius`](Self::radius). No unit. Default 2. Below 1, it never gives its goal up;
    /// too high, and it jerks from grazing to a sprint.
    pub strength: f32,
    /// With the goal [`flee`](crate::Agent::flee), it stops this far from the threat. Default 30 m.
    /// Too small, and it stops and starts just ahead of its pursuer.
    pub safe_distance: f32,
}

impl FearParams {
    pub(super) fn new(radius: f32) -> Self {
        Self {
            layers: 0,
            radius: scaled(10.0, radius),
            strength: 2.0,
            safe_distance: scaled(30.0, radius),
        }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        Rule::Amount.check("fear.radius", self.radius)?;
        Rule::Amount.check("fear.strength", self.strength)?;
        Rule::Amount.check("fear.safe_distance", self.safe_distance)
    }
}
