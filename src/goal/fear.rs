//! Running from threats: as a goal, and on top of any goal.

use super::surroundings::shy_away;
use super::{Intent, Memory, World};
use crate::behaviour::pursuit::evasion;
use crate::math::{clamp, min, unit_and_length, unit_or_zero};
use crate::types::{Body, Status};
use glam::Vec3;

/// A fleeing agent slows down over this share of its safe distance.
const RELIEF: f32 = 0.1;
/// The share of top speed that it still has there, so that it gets there in a finite time.
const LAST_PACE: f32 = 0.1;

pub(super) fn flee(world: &World<'_>, body: &Body, memory: &Memory) -> Intent {
    let Some(threat) = &world.target(body) else {
        return Intent::stand(body, Status::NoTarget);
    };
    let offset = body.movable(world.space.offset(body.position, threat.position));
    let (distance, safe) = (offset.length(), world.params(body).fear.safe_distance);
    if distance >= safe {
        return Intent::stand(body, Status::Arrived);
    }
    let away = match evasion(offset, body.movable(threat.velocity), body.max_speed) {
        Vec3::ZERO => super::flock::heading(world, body, memory),
        away => unit_or_zero(away),
    };
    let pace = min(LAST_PACE + (1.0 - distance / safe) / RELIEF, 1.0);
    Intent::at(body, shy_away(world, body, away) * (pace * body.max_speed))
}

/// Blends flight into a wanted velocity. `alarm` points away from the threats, and is 1 long when
/// one is upon the agent.
#[inline]
pub(crate) fn take_fright(world: &World<'_>, body: &Body, alarm: Vec3, intent: &mut Intent) {
    let (away, nearness) = unit_and_length(body.movable(alarm));
    let fright = clamp(nearness * world.params(body).fear.strength, 0.0, 1.0);
    if fright == 0.0 || body.is_scripted() || body.max_speed == 0.0 {
        return;
    }
    let away = shy_away(world, body, away);
    let velocity = if body.goal.flocks() && fright < 1.0 {
        // A flocker steers from its last heading, so a turn made in every step adds up. Easing it
        // as the flock's own rules are eased keeps the balance the same at any frame rate.
        let (way, speed) = unit_and_length(intent.velocity);
        let turn = fright * super::flock::easing(world, body);
        unit_or_zero(way * (1.0 - fright) + away * turn)
            * (speed + (body.max_speed - speed) * fright)
    } else {
        intent.velocity * (1.0 - fright) + away * (fright * body.max_speed)
    };
    let fleeing = Intent::at(body, velocity);
    // The destination gives way too, for games that apply nothing else.
    *intent = Intent {
        destination: world.ground_for(body).clip(body.position, fleeing.destination, body.radius),
        attack: intent.attack,
        ..fleeing
    };
}
