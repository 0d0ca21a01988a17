//! The centroid scan: where an animal's herd is.

use crate::behaviour::Totals;
use crate::goal::{Luck, World};
use crate::index::Tree;
use crate::math::{max, min};
use crate::types::Body;
use glam::Vec3;

/// A group of at most this many animals counts as stragglers, and looks for a larger herd.
const MOST_STRAGGLERS: u32 = 4;
/// Stragglers join a herd if, with them, it has at least this many times their number.
const REJOIN_RATIO: u32 = 3;
/// Each search for that herd has this many times the radius of the last.
const RADIUS_GROWTH: f32 = 3.0;
/// If no more scans than this fall due in a step, all are made. Past that, the more there are the fewer.
const PROMPT_SCANS: f32 = 2048.0;
/// But a step makes up to about this many times its share of the scans.
const RUSH: f32 = 2.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Centroid {
    pub point: Vec3,
    /// Its count, and in the top bit whether it rejoins, which keeps it the size of other scans' results.
    tally: u32,
}

impl Centroid {
    const REJOINS: u32 = 1 << 31;

    /// The animals within the herd's radius, the one that scans included. Zero if the scan was put off.
    pub fn count(&self) -> u32 {
        self.tally & !Self::REJOINS
    }

    /// Whether the animal is a straggler, and `point` is that of a larger herd farther off.
    pub fn rejoins(&self) -> bool {
        self.tally & Self::REJOINS != 0
    }

    /// Whether an animal waits for its next scan, because too many are `due` at once: a large herd
    /// has just appeared. A kind with no avoidance never does, so `classic` stays exact.
    pub fn is_put_off(world: &World<'_>, body: &Body, due: usize) -> bool {
        let params = world.params(body);
        let share = world.dt / params.herd.scan_interval;
        let prompt = PROMPT_SCANS * PROMPT_SCANS / due as f32;
        let most = max(RUSH * share * world.bodies.len() as f32, prompt);
        params.crowd.avoidance
            && params.herd.scan_interval > world.dt
            && world.luck(body.agent, Luck::ScanPhase).share() * due as f32 > most
    }

    /// `herds` holds every herd animal. Those of this one's herd have `tag`, or with `None` all are.
    pub fn scan(
        world: &World<'_>,
        body: &Body,
        herds: &Tree,
        tag: Option<u64>,
        totals: &Totals,
    ) -> Self {
        let params = world.params(body);
        let look = |radius: f32| {
            totals.centroid(herds, body.position, params.reach(radius, body.flies), tag)
        };
        let (offset, near) = look(params.herd.radius);
        let found = |offset: Vec3, rejoins: bool| Self {
            point: body.position + offset,
            tally: near.max(1) | (u32::from(rejoins) * Self::REJOINS),
        };
        let mut radius = params.herd.radius;
        while near <= MOST_STRAGGLERS && radius < params.herd.rejoin_radius {
            radius = min(max(RADIUS_GROWTH * radius, body.radius), params.herd.rejoin_radius);
            let (wide, count) = look(radius);
            if count > near && (near <= 1 || count >= REJOIN_RATIO * near) {
                // The stragglers are taken out of the mean, to leave the herd's own centroid.
                return found(
                    (wide * count as f32 - offset * near as f32) / (count - near) as f32,
                    true,
                );
            }
        }
        found(offset, false)
    }
}
