//! The flock: head along the sum of the rules, at a speed that keeps it together.

mod easing;
mod memory;

pub(crate) use easing::Turns;
pub(crate) use memory::FlockMemory;

use super::surroundings::shy_away;
use super::{GoalMemory, Intent, Luck, Memory, World};
use crate::behaviour::FlockSteer;
use crate::math::{
    Dice, by_parts, direction, is_zero, turn_towards, unit_and_length, unit_or_zero,
};
use crate::types::{Body, Goal, Status};
use glam::{Vec2, Vec3};

/// The cosine and sine of the widest angle from the heading at which a goal point pulls. A point
/// directly behind would pull to neither side, and the agent would never turn.
const NEARLY_BEHIND: Vec2 = Vec2::new(-0.96, 0.28);

/// It leaves out the velocity due to a push, or the least wind would turn the agent downwind.
#[inline(always)]
fn own_velocity(world: &World<'_>, body: &Body) -> Vec3 {
    if body.pushed { body.velocity - body.movable(world.carried(body)) } else { body.velocity }
}

/// The unit direction in which an agent moves. At rest it is the agent's facing, or failing that a
/// random direction.
#[inline(always)]
pub(crate) fn heading(world: &World<'_>, body: &Body) -> Vec3 {
    match unit_and_length(own_velocity(world, body)) {
        (_, 0.0) if !is_zero(world.pose(body).facing) => world.pose(body).facing,
        (_, 0.0) => unit_or_zero(world.luck(body.agent, Luck::Temperament).within_unit(body.flies)),
        (heading, _) => heading,
    }
}

/// If the agent's flock scan ran in this step, chooses the heading that it keeps until the next
/// scan. Then adds its turn toward that to `turns`.
#[inline(always)]
pub(crate) fn plan(
    world: &World<'_>,
    body: &Body,
    scanned: &[FlockSteer],
    memory: &mut Memory,
    turns: &mut Turns,
) {
    let (own, time) = (own_velocity(world, body), world.params(body).flock.response_time);
    let is_moving = own.length_squared() >= f32::MIN_POSITIVE;
    let from = if is_moving { own } else { by_parts(&heading(world, body)) };
    if let GoalMemory::Flock(steer) = &mut memory.goal {
        let FlockMemory { heading, deflection, .. } = *steer;
        let (heading, deflection) = if body.scan_due() {
            let chosen = choose_heading(world, body, &scanned[body.agent]);
            *steer = chosen;
            (by_parts(&chosen.heading), chosen.deflection)
        } else {
            (by_parts(&heading), deflection)
        };
        turns.push([from.extend(is_moving.into()), heading.extend(deflection)], time, world.dt);
    }
}

#[inline(always)]
fn choose_heading(world: &World<'_>, body: &Body, scanned: &FlockSteer) -> FlockMemory {
    let params = &world.params(body).flock;
    let mut wanted = scanned.heading;
    if body.goal == Goal::FlockTo {
        let way = unit_or_zero(body.movable(world.space.offset(body.position, world.point(body))));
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

/// `turns` gives the way of each agent that has [planned](plan), in the same order.
#[inline(always)]
pub(super) fn decide(body: &Body, memory: &Memory, turns: &mut Turns) -> Intent {
    let GoalMemory::Flock(steer) = &memory.goal else {
        return Intent::stand(body, Status::Idle);
    };
    let least = body.min_speed;
    let speed = 0.5 * (body.max_speed + least + (body.max_speed - least) * steer.throttle);
    Intent::along(body, turns.take(), speed)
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
