//! Wandering: a heading that drifts smoothly, and turns away from edges.

use super::surroundings::shy_away;
use super::{GoalMemory, Intent, Luck, Memory, World};
use crate::behaviour::wandering::wander_heading;
use crate::math::{direction, min, turn_towards, unit_or_zero};
use crate::types::{Body, Status};
use glam::Vec3;

/// Radians by which a whim can turn the heading in one interval.
const WHIM: f32 = 1.5;
/// Radians a beat by which an edge can.
const SWERVE: f32 = 0.6;
/// However long the step, a whim weighs no more than this, so it cannot cancel the heading.
const WIDEST_WHIM: f32 = 0.5;
/// The same for a swerve, in radians: just short of a half turn, which has no direction.
const WIDEST_SWERVE: f32 = 3.0;

pub(super) fn decide(world: &World<'_>, body: &Body, memory: &mut Memory) -> Intent {
    let going = super::flock::heading(world, body, memory);
    let params = &world.params(body).wander;
    let GoalMemory::Wander(heading) = &mut memory.goal else {
        return Intent::stand(body, Status::Idle);
    };
    if body.movable(*heading) == Vec3::ZERO {
        *heading = going;
    }
    let whim = wander_heading(
        world.luck(body.agent, Luck::Temperament).bits(),
        world.clock / f64::from(params.interval),
        body.flies,
    );
    let drifted = unit_or_zero(
        body.movable(*heading + whim * min(WHIM * world.dt / params.interval, WIDEST_WHIM)),
    );
    *heading = turn_towards(
        drifted,
        shy_away(world, body, drifted),
        direction(min(SWERVE * world.dt / body.time_scale, WIDEST_SWERVE)),
    );
    Intent::at(body, *heading * (params.pace * body.max_speed))
}
