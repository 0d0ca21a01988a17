//! Wandering: a heading that drifts smoothly, and turns away from edges.

use super::surroundings::shy_away;
use super::{GoalMemory, Intent, Luck, Memory, World};
use crate::behaviour::wandering::wander_heading;
use crate::math::{WIDEST_TURN, direction, min, turn_towards, unit_or_zero};
use crate::types::{Body, Status};
use glam::Vec3;

/// The most radians by which the random drift turns the heading in one `wander.interval`.
const DRIFT_RATE: f32 = 1.5;
/// The most radians by which a wall or bound turns it in one `time_scale` (radius / top speed).
const EDGE_TURN_RATE: f32 = 0.6;
/// The most weight that the drift has in one step, against the heading's 1, so that it cannot
/// cancel the heading.
const MOST_DRIFT: f32 = 0.5;

pub(super) fn decide(world: &World<'_>, body: &Body, memory: &mut Memory) -> Intent {
    let going = super::flock::heading(world, body);
    let params = &world.params(body).wander;
    let GoalMemory::Wander(heading) = &mut memory.goal else {
        return Intent::stand(body, Status::Idle);
    };
    if body.movable(*heading) == Vec3::ZERO {
        *heading = going;
    }
    let drift = wander_heading(
        world.luck(body.agent, Luck::Temperament).bits(),
        world.clock / f64::from(params.interval),
        body.flies,
    );
    let drifted = unit_or_zero(
        body.movable(*heading + drift * min(DRIFT_RATE * world.dt / params.interval, MOST_DRIFT)),
    );
    *heading = turn_towards(
        drifted,
        shy_away(world, body, drifted),
        direction(min(EDGE_TURN_RATE * world.dt / body.time_scale, WIDEST_TURN)),
    );
    Intent::at(body, *heading * (params.pace * body.max_speed))
}
