//! Keeps one long frame from making the next long too.
//!
//! The pairs that could touch within a step grow with the square of its length. So in a sudden long
//! step a large crowd covers only the ground of a short one, as a physics engine drops time. Clocks
//! and scripted agents go on in full.

use super::terrain::at_share_of_speed;
use crate::goal::World;
use crate::math::max;
use crate::types::Profile;

/// A lag frame is longer than this many seconds, and than this many times the step before it.
const LAG: f32 = 0.25;
const SUDDEN: f32 = 4.0;
/// The crowd moves for as long as in the step before, or for this many seconds if that is more.
const LEAST_TIME: f32 = 1.0 / 60.0;

/// Slows the solid agents if this is a lag frame, and returns the seconds of motion that they lose.
pub(super) fn hold_back(world: &World<'_>, think_budget: u32, profiles: &mut [Profile]) -> f32 {
    let is_lag = world.last_dt > 0.0 && world.dt > max(LAG, SUDDEN * world.last_dt);
    if !is_lag || world.ids.len() as u64 <= think_budget.into() {
        return 0.0;
    }
    let time = max(world.last_dt, LEAST_TIME);
    for profile in profiles.iter_mut().filter(|profile| !profile.is_scripted()) {
        if world.params(profile).crowd.contacts {
            *profile = at_share_of_speed(profile, time / world.dt);
        }
    }
    world.dt - time
}
