//! The flock: head along the sum of the rules, at a speed that keeps it together.

mod memory;

pub(crate) use memory::FlockMemory;

use super::surroundings::shy_away;
use super::{GoalMemory, Intent, Luck, Memory, World};
use crate::behaviour::FlockSteer;
use crate::math::{
    ABEAM, Dice, direction, is_zero, max, min, sqrt, turn_towards, unit_and_length, unit_or_zero,
};
use crate::types::{Body, Goal, Status};
use glam::{Vec2, Vec3};

/// The cosine and sine of the widest angle from the heading at which a goal point pulls. A point
/// directly behind would pull to neither side, and the agent would never turn.
const NEARLY_BEHIND: Vec2 = Vec2::new(-0.96, 0.28);
/// Near a wall or bound, the response time is divided by up to `1 + EDGE_URGENCY`. Otherwise
/// avoidance holds each agent in line with its flockmates, and the whole flock runs into the edge.
const EDGE_URGENCY: f32 = 3.0;

/// The unit direction in which an agent moves. At rest it is the agent's facing, or failing that a
/// random direction.
#[inline(always)]
pub(crate) fn heading(world: &World<'_>, body: &Body, memory: &Memory) -> Vec3 {
    // Leave out the velocity due to a push, or the least wind would turn the agent downwind.
    let own =
        if !body.pushed { body.velocity } else { body.velocity - body.movable(memory.carried) };
    match unit_and_length(own) {
        (_, 0.0) if !is_zero(world.pose(body).facing) => world.pose(body).facing,
        (_, 0.0) => unit_or_zero(world.luck(body.agent, Luck::Temperament).within_unit(body.flies)),
        (heading, _) => heading,
    }
}

/// If the agent's flock scan ran in this step, chooses the heading that it keeps until the next
/// scan.
#[inline(always)]
pub(crate) fn apply_scan(
    world: &World<'_>,
    body: &Body,
    scanned: &[FlockSteer],
    memory: &mut Memory,
) {
    if body.scan_due
        && let GoalMemory::Flock(steer) = &mut memory.goal
    {
        *steer = choose_heading(world, body, &scanned[body.agent]);
    }
}

#[inline(always)]
fn choose_heading(world: &World<'_>, body: &Body, scanned: &FlockSteer) -> FlockMemory {
    let params = &world.params(body).flock;
    let mut wanted = scanned.heading;
    if body.goal == Goal::FlockTo {
        let way = unit_or_zero(body.movable(world.space.offset(body.position, body.point)));
        let pull = turn_towards(wanted, way, NEARLY_BEHIND);
        wanted = unit_or_zero(wanted + pull * params.goal_weight);
    }
    if params.noise > 0.0 {
        wanted = jitter(body, wanted, params.noise, &mut world.dice(body.agent));
    }
    let heading = shy_away(world, body, wanted);
    FlockMemory {
        heading,
        deflection: heading.distance_squared(wanted),
        throttle: scanned.throttle,
    }
}

#[inline(always)]
pub(super) fn decide(world: &World<'_>, body: &Body, memory: &Memory) -> Intent {
    let heading = || heading(world, body, memory);
    let params = &world.params(body).flock;
    let GoalMemory::Flock(steer) = &memory.goal else {
        return Intent::stand(body, Status::Idle);
    };
    let least = body.min_speed;
    let speed = 0.5 * (body.max_speed + least + (body.max_speed - least) * steer.throttle);
    let way = if params.response_time > 0.0 {
        let time = params.response_time / (1.0 + EDGE_URGENCY * min(steer.deflection, 1.0));
        ease(heading(), steer.heading, world.dt / (world.dt + time))
    } else {
        steer.heading
    };
    Intent::along(body, if is_zero(way) { heading() } else { way }, speed)
}

/// Turns the unit vector `from` towards `to` by `share` of the way, counting at most a right angle
/// as the whole way.
#[inline(always)]
fn ease(from: Vec3, to: Vec3, share: f32) -> Vec3 {
    // Written with `min`, because a branch on the sign of this product would often be mispredicted.
    let behind = min(from.dot(to), 0.0);
    let (mut towards, mut length) = (to - from * behind, sqrt(max(1.0 - behind * behind, 0.0)));
    if behind < NEARLY_BEHIND.x {
        (towards, length) = (turn_towards(from, to, ABEAM), 1.0);
    }
    unit_or_zero((from * length).lerp(towards, share))
}

/// The share of the way to a new heading that a flocking agent turns in this step, away from any
/// edge.
#[inline]
pub(super) fn easing(world: &World<'_>, body: &Body) -> f32 {
    match world.params(body).flock.response_time {
        0.0 => 1.0,
        time => world.dt / (world.dt + time),
    }
}

/// Turns `heading` by a uniform angle of up to `most`, about a random axis for a flier.
#[inline(always)]
fn jitter(body: &Body, heading: Vec3, most: f32, dice: &mut Dice) -> Vec3 {
    let turn = direction(most * dice.signed());
    let across = if body.flies {
        let (roll, [first, second]) = (dice.compass_point(), perpendiculars(heading));
        first * roll.x + second * roll.y
    } else {
        Vec3::new(-heading.y, heading.x, 0.0)
    };
    heading * turn.x + across * turn.y
}

/// Where x and y go in the rotation that takes the nearer pole to the unit vector `v`.
#[inline]
fn perpendiculars(v: Vec3) -> [Vec3; 2] {
    let pole = 1f32.copysign(v.z);
    let halfway = Vec3::new(v.x, v.y, v.z + pole) * (1.0 / (1.0 + v.z.abs()));
    [Vec3::X - halfway * v.x, Vec3::Y - halfway * v.y]
}
