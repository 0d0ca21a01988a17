//! Going to a point, and standing idle.

use super::{Aim, ArrivalMode, Intent, Memory, World};
use crate::crowd::{Sleep, Station, Touch};
use crate::types::{Body, Status, Tag};
use glam::Vec3;

/// An idle agent that made way goes back if it ends this many radii from where it stood.
const OFF_STATION: f32 = 2.5;
/// It gives up once it has been jammed for as long as it takes to cover this many radii.
const GIVE_UP: f32 = 20.0;

#[inline]
pub(super) fn move_to(world: &World<'_>, body: &Body, point: Vec3) -> Intent {
    let point = world.space.image(point, body.position);
    let acceptance = body.acceptance_or(world.params(body).motion.acceptance_radius);
    Intent {
        shared_goal: point,
        arrival: ArrivalMode::Gather,
        ..Intent::towards(point, acceptance)
    }
}

#[inline]
pub(super) fn idle(world: &World<'_>, body: &Body, memory: &mut Memory) -> Intent {
    let (progress, stood) = (&mut memory.progress, body.tag.has(Tag::STOOD));
    let making_way = progress.touch.has(Touch::JOSTLED) || progress.claim.gives_way();
    let off_station = || {
        body.movable(world.space.offset(progress.anchor, body.position)).length()
            > OFF_STATION * body.radius
    };
    let station = match progress.station {
        station if body.pushed || station == Station::AtLink => Station::None,
        Station::None if making_way && progress.heading.is_zero() && !stood => Station::Left,
        Station::Left if !making_way && stood => {
            if off_station() {
                Station::Returning
            } else {
                Station::None
            }
        }
        Station::Returning
            if progress.sleep != Sleep::Awake || progress.jammed > GIVE_UP * body.time_scale =>
        {
            Station::None
        }
        station => station,
    };
    if (progress.station, station) == (Station::None, Station::Left) {
        (progress.anchor, progress.sleep) = (world.pose(body).position, Sleep::Awake);
    }
    progress.station = station;
    if station == Station::Returning {
        let back = move_to(world, body, progress.anchor);
        return Intent { status: Status::Idle, priority_bias: -1, ..back };
    }
    // One whose order was dropped as it arrived stays in its group, so that those still to come
    // rest against it and do not shove it aside.
    let intent = Intent::stand(body, Status::Idle);
    match progress.resting_for() {
        Some(shared_goal) => {
            Intent { aim: Aim::Sleep, arrival: ArrivalMode::Gather, shared_goal, ..intent }
        }
        None => intent,
    }
}
