//! The tuning of wandering and following.

use super::{Rule, scaled};
use crate::types::Error;

/// The tuning of [`Agent::wander`](crate::Agent::wander).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WanderParams {
    /// The share of top speed at which it wanders, from 0 to 1. Default 0.5. Too high, and it seems
    /// to be running somewhere.
    pub pace: f32,
    /// Seconds between changes in the random direction that its heading drifts towards. Default 2.
    /// Too short, and it dithers; too long, and it walks in straight lines.
    pub interval: f32,
}

impl WanderParams {
    pub(super) fn new() -> Self {
        Self { pace: 0.5, interval: 2.0 }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        Rule::Share.check("wander.pace", self.pace)?;
        Rule::Size.check("wander.interval", self.interval)
    }
}

/// The tuning of [`Agent::follow`](crate::Agent::follow) and
/// [`Agent::follow_path`](crate::Agent::follow_path).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FollowParams {
    /// The gap that it leaves between its body and its leader's. Default 1.2 m. Too small, and it
    /// treads on the leader's heels.
    pub gap: f32,
    /// It turns for the next waypoint once it is this near to the current one, or past it. Default
    /// 0.8 m. Too large, and it cuts corners; too small, and agents crowd at each waypoint.
    #[doc(alias = "path_desired_distance")]
    pub waypoint_radius: f32,
}

impl FollowParams {
    pub(super) fn new(radius: f32) -> Self {
        Self { gap: scaled(1.2, radius), waypoint_radius: scaled(0.8, radius) }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        Rule::Amount.check("follow.gap", self.gap)?;
        Rule::Amount.check("follow.waypoint_radius", self.waypoint_radius)
    }
}
