//! Running from one agent until at a safe distance.

use super::surroundings::shy_away;
use super::{Intent, World};
use crate::behaviour::pursuit::evasion;
use crate::math::{min, unit_or_zero};
use crate::types::{Body, Status};
use glam::Vec3;

/// A fleeing agent slows down over this share of its safe distance.
const RELIEF: f32 = 0.1;
/// The share of top speed that it still has there, so that it gets there in a finite time.
const LAST_PACE: f32 = 0.1;

pub(super) fn decide(world: &World<'_>, body: &Body) -> Intent {
    let Some(threat) = &world.target(body) else {
        return Intent::stand(body, Status::NoTarget);
    };
    let offset = body.movable(world.space.offset(body.position, threat.position));
    let (distance, safe) = (offset.length(), world.params(body).fear.safe_distance);
    if distance >= safe {
        return Intent::stand(body, Status::Arrived);
    }
    let away = match evasion(offset, body.movable(threat.velocity), body.max_speed) {
        Vec3::ZERO => super::flock::heading(world, body),
        away => unit_or_zero(away),
    };
    let pace = min(LAST_PACE + (1.0 - distance / safe) / RELIEF, 1.0);
    let intent = Intent::at(body, shy_away(world, body, away) * (pace * body.max_speed));
    // Where a wall is in the way, the route phase turns it towards a way out.
    Intent { target: world.as_target(threat), flees: true, ..intent }
}
