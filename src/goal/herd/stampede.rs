//! How a herd takes fright: all together.

use super::HerdMemory;
use crate::behaviour::wandering::wander_heading;
use crate::goal::escape::Alarm;
use crate::goal::surroundings::{keep_in_bounds, shy_away};
use crate::goal::{Luck, World};
use crate::math::{clamp, direction, max, min, sqrt, unit_and_length, unit_or_zero};
use crate::types::Body;
use glam::Vec3;

/// The share of its alarm that an animal takes from the herd, which so keeps its shape as it runs.
const HEARSAY: f32 = 0.8;
/// The weight of each animal's own whim, which changes every second and keeps the herd churning.
const FIDGET: f32 = 0.2;
/// A frightened herd huddles to this many body radii times the root of its number.
const HUDDLE: f32 = 2.5;
/// Panic sets in as a threat comes from the first share of the way in to the second.
const PANIC: (f32, f32) = (0.55, 0.75);
/// In a panic, each animal bolts up to this many radians to a side of its own.
const BOLT: f32 = 1.0;
/// The weight of keeping clear of walls. The way that it runs weighs 1.
const BERTH: f32 = 0.6;
/// It slows for soft bounds over this many radii.
const LOOK_AHEAD: f32 = 6.0;

/// Away from the threat and in toward the herd, as sheep go before a dog (Strömbom et al., 2014).
/// Close up, fear alone counts and the herd scatters. The alarm spreads from the `most_alarmed`.
pub(super) fn stampede(
    world: &World<'_>,
    alarms: &[Alarm],
    body: &Body,
    most_alarmed: usize,
    herd: &HerdMemory,
) -> Option<Vec3> {
    let params = world.params(body);
    let Alarm { away: own, cornered } = *alarms.get(body.agent)?;
    let panic = clamp((own.length() - PANIC.0) / (PANIC.1 - PANIC.0), 0.0, 1.0);
    let to_centroid = body.movable(world.space.offset(body.position, herd.centroid));
    let news = news(world, body, to_centroid, &world.body(most_alarmed), alarms[most_alarmed].away);
    // It does not run with the herd if that would be toward a threat that it can see.
    let trust = if own == Vec3::ZERO {
        1.0
    } else {
        max(unit_or_zero(own).dot(unit_or_zero(news)), 0.0) * (1.0 - panic)
    };
    let alarm = body.movable(own + (news - own) * (HEARSAY * trust));
    let (away, fright) = unit_and_length(alarm * params.fear.strength);
    if fright == 0.0 {
        return None;
    }
    let (inward, distance) = unit_and_length(to_centroid);
    let huddle = HUDDLE * body.radius * sqrt(herd.count as f32);
    let pull = clamp(distance / huddle - 0.5, 0.0, 1.0) * (1.0 - panic);
    // Bolting scatters a herd. One that is alone, or making for a gap, keeps its line.
    let scatter = if cornered || herd.count == 1 { 0.0 } else { BOLT * panic };
    let bolt = direction(scatter * world.luck(body.agent, Luck::Temperament).signed());
    let away = bolt.rotate(away.truncate()).extend(away.z);
    let whim =
        wander_heading(world.luck(body.agent, Luck::Temperament).bits(), world.clock, body.flies);
    let (way, urgency) = unit_and_length((away + whim * FIDGET) * fright + inward * pull);
    // It gives walls a berth, but never turns back from one: a herd has to be driven through gates.
    let way = unit_or_zero(way + shy_away(world, body, way) * BERTH);
    let ahead = body.position + way * (LOOK_AHEAD * body.radius);
    let held_back = (keep_in_bounds(world, body, ahead) - ahead) / (LOOK_AHEAD * body.radius);
    Some((way + held_back) * (min(urgency, 1.0) * body.max_speed))
}

/// The `alarm` of the `most_alarmed`, turned to point from the threat to the herd's centroid; zero if
/// the lookout is out of earshot.
fn news(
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
