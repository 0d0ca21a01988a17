//! Following a path of waypoints.

mod memory;

pub(crate) use memory::PathMemory;

use super::{GoalMemory, Intent, Memory, Terms, TermsOrCourse, Waypoints, World};
use crate::crowd::braking_speed;
use crate::math::{max, min, unit_and_length, unit_or_zero};
use crate::types::{Body, Status};
use glam::Vec3;

/// The share of top speed at which the sharpest corner is taken.
const HAIRPIN_SPEED: f32 = 0.25;

pub(super) fn decide(world: &World<'_>, body: &Body, memory: &mut Memory) -> Intent {
    let GoalMemory::Path(along) = &mut memory.goal else {
        return Intent::stand(body, Status::Idle);
    };
    let Some(Waypoints { points, looped }) =
        world.plans.paths.get(&along.path.0).map(|path| &**path)
    else {
        return Intent::stand(body, Status::NoTarget);
    };
    let params = world.params(body);
    let at = |index: usize, near: Vec3| {
        world.space.image(world.up.inward(points[index % points.len()]), near)
    };
    let is_last = |index: usize| points.len() == 1 || !looped && index + 1 >= points.len();
    let turn_at = body.acceptance_or(params.follow.waypoint_radius);
    let mut next = (along.next as usize).min(points.len() - 1);
    // An agent that has come to rest short of its waypoint can get no nearer, so it takes the next.
    let mut done = memory.progress.resting_for().is_some();
    for _ in 0..points.len() {
        let point = at(next, body.position);
        let (left, leg) =
            (body.movable(point - body.position), world.space.offset(along.from, point));
        // A waypoint is passed once the agent is beyond it along the leg, unless it missed by over
        // half the leg's length.
        let near = max(turn_at, body.max_speed * world.last_dt);
        let passed = left.dot(leg) <= 0.0 && left.length() <= max(near, 0.5 * leg.length());
        let reached = (passed || left.length() <= turn_at)
            && world.ground_for(body).is_clear(body.position, point, 0.0);
        if is_last(next) || !(done || reached) {
            break;
        }
        (along.from, next, done) = (point, (next + 1) % points.len(), false);
        memory.progress = Default::default();
    }
    along.next = next as u32;
    let point = at(next, body.position);
    if is_last(next) {
        return super::gathering::move_to(world, body, point);
    }
    let (onward, length) = unit_and_length(body.movable(at(next + 1, point) - point));
    let straightness = max(onward.dot(unit_or_zero(body.movable(point - body.position))), 0.0);
    let corner =
        body.max_speed * (HAIRPIN_SPEED + (1.0 - HAIRPIN_SPEED) * straightness * straightness);
    let exit_speed = if is_last(next + 1) {
        min(corner, braking_speed(length, body.acceleration, world.dt))
    } else {
        corner
    };
    let terms_or_course = TermsOrCourse::Terms(Terms { exit_speed, ..Terms::default() });
    Intent { terms_or_course, ..Intent::towards(point, turn_at) }
}
