//! Stampedes: a herd runs from a threat together.

use super::HerdMemory;
use crate::behaviour::wandering::wander_heading;
use crate::goal::escape::Alarm;
use crate::goal::surroundings::{keep_in_bounds, shy_away};
use crate::goal::{Luck, World};
use crate::math::{clamp, direction, max, min, sqrt, unit_and_length, unit_or_zero};
use crate::types::Body;
use glam::Vec3;

/// The weight of the herd's shared alarm against an animal's own. A high weight keeps the herd's
/// shape as it runs.
const SHARED_ALARM_WEIGHT: f32 = 0.8;
/// The weight of a random heading, new every second, which keeps animals from running in rigid
/// ranks.
const NOISE_WEIGHT: f32 = 0.2;
/// A frightened herd packs into a radius of `HUDDLE_RADIUS * body radius * sqrt(count)`.
const HUDDLE_RADIUS: f32 = 2.5;
/// Panic begins when a threat has come this share of the way in from `fear.radius`. Until then the
/// herd can be driven as one.
const PANIC_START: f32 = 0.55;
/// At this share panic is complete: each animal ignores the herd and runs for itself.
const PANIC_FULL: f32 = 0.75;
/// In a panic, each animal veers by its own fixed angle of up to this many radians.
const SCATTER_ANGLE: f32 = 1.0;
/// The weight of steering away from walls. The direction of flight has weight 1.
const WALL_WEIGHT: f32 = 0.6;
/// An animal slows over this many body radii before the soft bounds.
const BOUNDS_MARGIN: f32 = 6.0;

/// The velocity of a frightened animal, or `None` if it is calm.
///
/// It runs away from the threat and in towards the herd, as sheep do before a dog (Strömbom et al.,
/// 2014). Close to the threat it ignores the herd, which then scatters. Animals that cannot see the
/// threat take their alarm from the agent `most_alarmed`.
pub(super) fn stampede(
    world: &World<'_>,
    alarms: &[Alarm],
    body: &Body,
    most_alarmed: usize,
    herd: &HerdMemory,
) -> Option<Vec3> {
    let params = world.params(body);
    let Alarm { away: own, cornered } = *alarms.get(body.agent)?;
    let panic = clamp((own.length() - PANIC_START) / (PANIC_FULL - PANIC_START), 0.0, 1.0);
    let to_centroid = body.movable(world.space.offset(body.position, herd.centroid));
    let shared = shared_alarm(
        world,
        body,
        to_centroid,
        &world.body(most_alarmed),
        alarms[most_alarmed].away,
    );
    // An animal does not run with the herd if that leads towards a threat that it can see.
    let agreement = if own == Vec3::ZERO {
        1.0
    } else {
        max(unit_or_zero(own).dot(unit_or_zero(shared)), 0.0) * (1.0 - panic)
    };
    let alarm = body.movable(own + (shared - own) * (SHARED_ALARM_WEIGHT * agreement));
    let (away, fright) = unit_and_length(alarm * params.fear.strength);
    if fright == 0.0 {
        return None;
    }
    let (inward, distance) = unit_and_length(to_centroid);
    let huddle = HUDDLE_RADIUS * body.radius * sqrt(herd.count as f32);
    let pull = clamp(distance / huddle - 0.5, 0.0, 1.0) * (1.0 - panic);
    // Veering is there to scatter a herd, so a lone animal, or one making for a gap, runs straight.
    let scatter = if cornered || herd.count == 1 { 0.0 } else { SCATTER_ANGLE * panic };
    let veer = direction(scatter * world.luck(body.agent, Luck::Temperament).signed());
    let away = veer.rotate(away.truncate()).extend(away.z);
    let noise =
        wander_heading(world.luck(body.agent, Luck::Temperament).bits(), world.clock, body.flies);
    let (way, urgency) = unit_and_length((away + noise * NOISE_WEIGHT) * fright + inward * pull);
    // Walls deflect an animal but never turn it back, so that a herd can be driven through a gate.
    let way = unit_or_zero(way + shy_away(world, body, way) * WALL_WEIGHT);
    let ahead = body.position + way * (BOUNDS_MARGIN * body.radius);
    let held_back = (keep_in_bounds(world, body, ahead) - ahead) / (BOUNDS_MARGIN * body.radius);
    Some((way + held_back) * (min(urgency, 1.0) * body.max_speed))
}

/// The `alarm` of the most alarmed animal, turned to point from the threat to the herd's centroid.
/// Zero if that animal is farther from `body` than `herd.radius`.
fn shared_alarm(
    world: &World<'_>,
    body: &Body,
    to_centroid: Vec3,
    most_alarmed: &Body,
    alarm: Vec3,
) -> Vec3 {
    let params = world.params(body);
    let to_most_alarmed = world.space.offset(body.position, most_alarmed.position);
    if to_most_alarmed.length() >= params.herd.radius {
        return Vec3::ZERO;
    }
    let (away, nearness) = unit_and_length(alarm);
    let to_threat = to_most_alarmed - away * ((1.0 - nearness) * params.fear.radius);
    unit_or_zero(body.movable(to_centroid - to_threat)) * nearness
}
