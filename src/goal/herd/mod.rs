//! The herd: walk to a random point near the centroid, graze, and go again.

mod mood;
mod stampede;

use super::memory::count_down;
use super::{Briefing, GoalMemory, Intent, Memory, World};
use crate::behaviour::Totals;
use crate::index::Tree;
use crate::math::{max, min};
use crate::types::{Body, Status};
use glam::Vec3;
use mood::Mood;
use stampede::stampede;

/// The largest party that counts as stragglers.
const STRAGGLERS: u32 = 4;
/// Stragglers join a herd that would make their number this many times larger.
const MUCH_LARGER: u32 = 3;
/// Each look for the herd reaches this much farther than the last.
const WIDER: f32 = 3.0;
/// Seconds for which an animal with nowhere to go waits before it looks again.
const RETRY_AFTER: f32 = 1.0;
/// The most seconds between a frightened animal's scans, since its herd is on the move.
const ALARMED_SCAN: f32 = 0.2;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(Rust, packed(4))]
pub(crate) struct HerdMemory {
    pub company: u64,
    pub centroid: Vec3,
    pub point: Vec3,
    /// Seconds left to graze.
    pub pause: f32,
    /// Its herd's number at the last scan.
    pub count: u32,
    pub walking: bool,
    /// Whether it last found no point that it could reach.
    pub stuck: bool,
}

impl HerdMemory {
    pub fn new(company: u64) -> Self {
        Self {
            company,
            centroid: Vec3::ZERO,
            point: Vec3::ZERO,
            pause: 0.0,
            count: 1,
            walking: false,
            stuck: false,
        }
    }

    /// Finds the centroid. `herds` holds every herd animal, tagged by company.
    pub fn scan(&mut self, world: &World<'_>, body: &Body, herds: &Tree, totals: &Totals) {
        let params = world.params(body);
        let look = |radius: f32| {
            totals.centroid(herds, body.position, params.reach(radius, body.flies), self.company)
        };
        let (mut offset, near) = look(params.herd.radius);
        let mut radius = params.herd.radius;
        while near <= STRAGGLERS && radius < params.herd.rejoin_radius {
            radius = min(max(WIDER * radius, body.radius), params.herd.rejoin_radius);
            let (wide, count) = look(radius);
            if count > near && (near <= 1 || count >= MUCH_LARGER * near) {
                // The stragglers are taken out of the mean, to leave the herd's own centroid.
                offset = (wide * count as f32 - offset * near as f32) / (count - near) as f32;
                let astray = world.space.offset(body.position + offset, self.point);
                if body.movable(astray).length() > params.herd.radius + params.herd.patrol_radius {
                    (self.walking, self.pause) = (false, 0.0);
                }
                break;
            }
        }
        (self.centroid, self.count) = (body.position + offset, near.max(1));
    }

    /// Follows the origin to `offset`.
    pub fn shift(&mut self, offset: Vec3) {
        for point in [&mut self.centroid, &mut self.point] {
            *point = crate::math::shifted(*point, offset);
        }
    }
}

pub(super) fn intend(
    world: &World<'_>,
    briefing: &Briefing<'_>,
    body: &Body,
    memory: &mut Memory,
) -> Intent {
    let params = &world.params(body).herd;
    let GoalMemory::Herd(herd) = &mut memory.goal else {
        return Intent::stand(body, Status::Idle);
    };
    let company = briefing.companies.get(herd.company);
    if let Some(velocity) =
        company.and_then(|company| stampede(world, briefing.alarms, body, company.lookout, herd))
    {
        (herd.walking, herd.pause) = (false, 0.0);
        memory.scan_in = min(memory.scan_in, ALARMED_SCAN);
        return Intent::at(body, velocity);
    }

    let leader = company.map(|company| company.leader);
    let leader = leader.filter(|&leader| params.has_leader && leader != body.agent);
    let mood = Mood::of(world, body, herd, leader.map(|leader| world.body(leader)).as_ref());
    let acceptance = body.acceptance_or(params.acceptance_radius);
    count_down(&mut herd.pause, world.dt);
    if herd.walking {
        let left = body.movable(world.space.offset(body.position, herd.point));
        let there = left.length_squared() <= acceptance * acceptance
            && !memory.progress.is_out_of_sight(world);
        if there || memory.progress.resting_for().is_some() {
            herd.walking = false;
            // It may only now have found that no way leads all the way there.
            herd.stuck = memory.progress.is_out_of_sight(world);
            herd.pause = if herd.stuck {
                RETRY_AFTER
            } else {
                params.graze_time * (0.5 + world.dice(body.agent).share())
            };
        }
        herd.walking &= !memory.progress.is_blocked();
    }
    // Each animal falls in with a journey at its own scan, so the herd sets off raggedly.
    let bound_for =
        if herd.walking { world.space.image(herd.point, body.position) } else { body.position };
    let falls_in = body.scan_due && mood.moves_on(body, params, bound_for);
    if !herd.walking || falls_in {
        if herd.pause > 0.0 && !falls_in {
            return Intent::stand(
                body,
                if herd.stuck { Status::Unreachable } else { Status::Waiting },
            );
        }
        let point = mood.pick_point(world, body);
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
    Intent { leisure: 1.0 - mood.pace(body, params, point), ..Intent::towards(point, acceptance) }
}
