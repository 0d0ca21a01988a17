//! The herd: walk to a random point near the centroid, graze, and go again.

mod centroid;
mod memory;
mod patrol;
mod stampede;
mod table;

pub(crate) use centroid::Centroid;
pub(crate) use memory::HerdMemory;
pub(crate) use table::HerdTable;

use super::escape::Alarm;
use super::timer::count_down;
use super::{GoalMemory, Intent, Memory, Terms, TermsOrCourse, World};
use crate::math::{max, min};
use crate::types::{Body, Status, Wait};

use patrol::Patrol;
use stampede::stampede;

/// Seconds for which an animal with nowhere to go waits before it looks again.
const RETRY_AFTER: f32 = 1.0;
/// The most seconds between a frightened animal's scans, since its herd is on the move.
const ALARMED_SCAN_INTERVAL: f32 = 0.2;

pub(super) fn decide(
    world: &World<'_>,
    body: &Body,
    scanned: &Centroid,
    herds: &HerdTable,
    alarms: &[Alarm],
    memory: &mut Memory,
) -> Intent {
    let params = &world.params(body).herd;
    let GoalMemory::Herd(herd) = &mut memory.goal else {
        return Intent::stand(body, Status::Idle);
    };
    let has_scanned = body.scan_due() && scanned.count() > 0;
    if body.scan_due() && !has_scanned {
        (herd.centroid, herd.walking) = (body.position, false);
        herd.pause = max(herd.pause, memory.scan_in + world.dt);
    } else if has_scanned {
        (herd.centroid, herd.count) = (scanned.point, scanned.count());
        let astray = || body.movable(world.space.offset(scanned.point, herd.point)).length();
        if scanned.rejoins() && astray() > params.radius + params.patrol_radius {
            (herd.walking, herd.pause) = (false, 0.0);
        }
    }
    let shared = herds.get(herd.group_key);
    if let Some(velocity) =
        shared.and_then(|shared| stampede(world, alarms, body, shared.most_alarmed, herd))
    {
        (herd.walking, herd.pause) = (false, 0.0);
        memory.scan_in = min(memory.scan_in, ALARMED_SCAN_INTERVAL);
        return Intent::at(body, velocity);
    }

    let leader = shared.map(|shared| shared.leader);
    let leader = leader.filter(|&leader| params.has_leader && leader != body.agent);
    let patrol = Patrol::of(world, body, herd, leader.map(|leader| world.body(leader)).as_ref());
    let acceptance = body.acceptance_or(params.acceptance_radius);
    count_down(&mut herd.pause, world.dt);
    if herd.walking {
        let left = body.movable(world.space.offset(body.position, herd.point));
        let there = left.length_squared() <= acceptance * acceptance
            && !memory.progress.is_out_of_sight(world);
        if there || memory.progress.resting_for().is_some() {
            herd.walking = false;
            // It may have stopped only because no route reaches the point, or that is deep in a wall.
            herd.stuck =
                memory.progress.is_out_of_sight(world) || !there && patrol.has_left(body, params);
            herd.pause = if herd.stuck {
                RETRY_AFTER
            } else {
                params.graze_time * (0.5 + world.dice(body.agent).share())
            };
        }
        herd.walking &= !memory.progress.is_blocked();
    }
    // Each animal notices a journey at its own next scan, so they do not all set off in one frame.
    let bound_for =
        if herd.walking { world.space.image(herd.point, body.position) } else { body.position };
    let joins_journey = has_scanned && patrol.moves_on(body, params, bound_for);
    if !herd.walking || joins_journey {
        if herd.pause > 0.0 && !joins_journey {
            return if herd.stuck {
                Intent::stand(body, Status::Unreachable)
            } else {
                Intent { wait: Some(Wait::Grazing), ..Intent::stand(body, Status::Waiting) }
            };
        }
        let point = patrol.pick_point(world, body);
        herd.stuck = point.is_none();
        let Some(point) = point else {
            (herd.pause, herd.walking) = (RETRY_AFTER, false);
            return Intent::stand(body, Status::Unreachable);
        };
        if !herd.walking {
            memory.progress = Default::default();
        }
        (herd.point, herd.walking, herd.pause) = (point, true, 0.0);
    }
    let point = world.space.image(herd.point, body.position);
    let speed_reserve = 1.0 - patrol.pace(body, params, point);
    Intent {
        terms_or_course: TermsOrCourse::Terms(Terms { speed_reserve, ..Terms::default() }),
        ..Intent::towards(point, acceptance)
    }
}
