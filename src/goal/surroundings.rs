//! Keeping clear of soft bounds, walls and solids before meeting them.

use super::{Aim, Intent, World};
use crate::level::CollisionPlane;
use crate::math::{ABEAM, MAX_LENGTH, clamp, flat, max, min, turn_towards, unit_and_length};
use crate::types::Body;
use alloc::vec::Vec;
use glam::Vec3;

/// An agent that roams starts to turn away this many radii from an edge, plus its turning circle.
const MARGIN: f32 = 6.0;
/// With a limit on turning it needs this many radii of that circle, to get out of a corner.
const TURNING_RADII: f32 = 3.0;
/// The margin of soft bounds is at most this share of their width.
const WIDEST_MARGIN: f32 = 0.4;
/// The weight of an edge that the agent has reached. Its own heading weighs 1.
const SHYNESS: f32 = 3.0;
/// The share by which an edge matters less to one heading straight away, and more to one heading in.
const HEED: f32 = 0.75;
/// An edge weighs no more once the agent is this many margins past where it began to mind it.
const DEEPEST: f32 = 2.0;
/// A flier plans its way round solids within this many margins.
const FORESIGHT: f32 = 4.0;

/// A flier makes good its height above the ground within this share of its margin ahead. It can then
/// keep clear of a slope of up to the inverse of that.
const CLIMB_WITHIN: f32 = 0.3;
/// It comes down to a goal near the ground by this slope.
const GLIDE_SLOPE: f32 = 1.0;
/// Within this many radii of being over its goal, it comes straight down.
const OVERHEAD: f32 = 0.25;

/// How far ahead it has to mind things: room to react, and the width of its turning circle.
fn margin(world: &World<'_>, body: &Body) -> f32 {
    let (params, speed) = (world.params(body), body.max_speed);
    let lag = if body.goal.flocks() { params.flock.response_time } else { 0.0 };
    let turning = max(
        params.motion.max_turn_rate.map_or(0.0, |rate| TURNING_RADII / rate),
        2.0 * speed / body.acceleration,
    );
    min(MARGIN * body.radius + speed * (turning + 2.0 * lag), MAX_LENGTH)
}

/// `heading`, a unit vector, bent away from whatever edges are near. For goals with no point.
#[inline(always)]
pub(super) fn shy_away(world: &World<'_>, body: &Body, heading: Vec3) -> Vec3 {
    let is_open = world.ground.is_open() && world.airspace.is_empty();
    if world.soft_bounds.is_none() && is_open && body.ground_height.is_none() {
        return heading;
    }
    shun_edges(world, body, heading)
}

fn shun_edges(world: &World<'_>, body: &Body, heading: Vec3) -> Vec3 {
    let (margin, mut push) = (margin(world, body), Vec3::ZERO);
    // One that turns slowly has to keep to the turn that it has begun, whatever it would like now.
    let going = match unit_and_length(body.velocity) {
        (going, speed) if speed > 0.0 && world.params(body).motion.max_turn_rate.is_some() => going,
        _ => heading,
    };
    let mut shun = |normal: Vec3, room: f32, margin: f32| {
        let nearness = clamp(1.0 - room / margin, 0.0, DEEPEST);
        // What it is already leaving matters less, so that it can pass along a corridor.
        push += normal * (SHYNESS * nearness * nearness * (1.0 - HEED * going.dot(normal)));
    };
    if let Some([low, high]) = world.soft_bounds {
        for axis in 0..if body.flies { 3 } else { 2 } {
            let margin = min(margin, WIDEST_MARGIN * (high[axis] - low[axis]));
            shun(Vec3::AXES[axis], body.position[axis] - low[axis], margin);
            shun(-Vec3::AXES[axis], high[axis] - body.position[axis], margin);
        }
    }
    if let Some(height) = body.ground_height {
        shun(Vec3::Z, body.position.z - height - body.radius, margin);
    }
    if body.flies {
        for (normal, distance) in world
            .airspace
            .near(world.up, body.position, margin)
            .map(|solid| solid.away(body.position))
        {
            shun(normal, distance - body.radius, margin);
        }
    } else {
        let mut planes: Vec<CollisionPlane> = world
            .ground_for(body)
            .edge_ahead(body.position, heading * margin, body.radius)
            .into_iter()
            .collect();
        if let Some(level) = world.level_for(body) {
            level.planes(body.position.truncate(), body.radius, margin, &mut planes);
        }
        planes.iter().for_each(|plane| shun(plane.normal.extend(0.0), plane.room, margin));
    }
    bend(heading, going, push)
}

/// Pushed straight back an agent would never turn, so it is also pushed along the edge. All edges
/// count as one for this, since sliding along each in turn leads into a corner.
fn bend(heading: Vec3, going: Vec3, push: Vec3) -> Vec3 {
    let (normal, weight) = unit_and_length(push);
    let closing = -going.dot(normal);
    let along = if closing > 0.0 {
        turn_towards(normal, going, ABEAM) * (weight * closing)
    } else {
        Vec3::ZERO
    };
    let (bent, length) = unit_and_length(heading + push + along);
    if length > 0.0 { bent } else { heading }
}

/// `point`, moved inside the soft bounds.
pub(super) fn keep_in_bounds(world: &World<'_>, body: &Body, point: Vec3) -> Vec3 {
    world
        .soft_bounds
        .map_or(point, |[low, high]| point + body.movable(point.max(low).min(high) - point))
}

/// Keeps a flier's destination out of solids, and bends its way round those that are in it.
pub(crate) fn fly_round(world: &World<'_>, body: &Body, intent: &mut Intent) {
    if !body.flies || intent.aim != Aim::Point {
        return;
    }
    let straight = intent.via == intent.destination;
    for solid in world.airspace.near(world.up, intent.destination, body.radius) {
        let (normal, distance) = solid.away(intent.destination);
        intent.destination += normal * max(body.radius - distance, 0.0);
    }
    if straight {
        intent.via = intent.destination;
    }
    let reach = FORESIGHT * margin(world, body);
    let (from, to) = (body.position, intent.via);
    if let Some(corner) = world.airspace.way_round(world.up, [from, to], body.radius, reach) {
        (intent.via, intent.beyond) = (corner, intent.beyond + corner.distance(intent.via));
    }
}

/// Keeps a flier a margin above the ground on its way, and lands it on a goal that is no higher.
/// Only the ground under it is known, so a goal is lifted out of the ground once it is near.
pub(crate) fn fly_over_ground(world: &World<'_>, body: &Body, intent: &mut Intent) {
    let Some(height) = body.ground_height.filter(|_| intent.aim == Aim::Point) else {
        return;
    };
    let (landed, margin) = (height + body.radius, margin(world, body));
    let to_go = flat(intent.destination - body.position).length();
    if to_go <= margin {
        intent.destination.z = max(intent.destination.z, landed);
    }
    if to_go <= max(0.5 * intent.acceptance, OVERHEAD * body.radius) {
        intent.via.z = max(intent.via.z, landed);
        return;
    }
    let (leg, ahead) = (intent.via - body.position, CLIMB_WITHIN * min(margin, to_go));
    let mut next = body.position + leg * min(ahead / flat(leg).length(), 1.0);
    let least = landed + min(margin, GLIDE_SLOPE * (to_go - ahead));
    if next.z < least {
        next.z = least;
        (intent.via, intent.beyond) =
            (next, intent.beyond + next.distance(intent.via.with_z(max(intent.via.z, landed))));
    }
}
