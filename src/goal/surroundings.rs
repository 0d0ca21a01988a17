//! Keeping clear of soft bounds, walls and solids before meeting them.

use super::World;
use crate::level::CollisionPlane;
use crate::math::{ABEAM, MAX_LENGTH, by_parts, clamp, max, min, turn_towards, unit_and_length};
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

/// How far ahead a body has to mind an edge: room to react, and the width of its turning circle.
pub(super) fn margin(world: &World<'_>, body: &Body) -> f32 {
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
    by_parts(&shun_edges(world, body, by_parts(&heading)))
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
