//! Who competes with whom for a place by a target, and in what order.
//!
//! Chasers with one target that like the same distance are a *band*, and share rings.

use super::assignment::Assignment;
use super::memory::{Purpose, Stage};
use super::stance::Stance;
use super::target::{Target, Targets};
use crate::goal::{GoalMemory, Memory, World};
use crate::index::Tree;
use crate::math::{is_same_ground, ordered};
use crate::types::Body;
use glam::Vec3;

/// The band of all that fight at close quarters. Those of others are the bits of a distance.
pub(super) const MELEE: u32 = 0;
/// In a band, marks those that wait for an attack token.
pub(super) const WAITS: u32 = 1 << 31;
/// In place of a band, marks those still finding their way round walls. They sort last.
pub(super) const EN_ROUTE: u32 = u32::MAX;

/// Its target above its band, and then its front above its ordinal.
pub(super) type Claim = [u64; 2];

/// What slots are shared out from.
#[derive(Clone, Copy)]
pub(super) struct Crowd<'a> {
    pub world: &'a World<'a>,
    pub tree: &'a Tree,
    pub targets: &'a Targets,
    pub memories: &'a [Memory],
    pub assignments: &'a [Assignment],
}

impl<'a> Crowd<'a> {
    #[inline(always)]
    pub fn body_of(&self, [_, place]: &Claim) -> Body<'a> {
        self.world.body(self.tree.packets.sources[*place as u32 as usize] as usize)
    }

    /// One that is on its way round a wall to a slot counts as there already, and so keeps it.
    #[inline(always)]
    pub fn position_of(&self, body: &Body) -> Vec3 {
        match &self.memories[body.agent].goal {
            GoalMemory::Chase(chase) if !self.world.ground.is_open() => {
                chase.post().map_or(body.position, |post| post.spot.extend(body.position.z))
            }
            _ => body.position,
        }
    }

    #[inline(always)]
    pub fn claim(&self, body: &Body, ordinal: u32) -> Option<Claim> {
        let (world, memory, params) =
            (self.world, &self.memories[body.agent], self.world.params(body));
        let GoalMemory::Chase(chase) = &memory.goal else {
            return None;
        };
        if !params.chase.surround
            || body.max_speed == 0.0
            || chase.post().is_some_and(|post| post.purpose != Purpose::Slot)
        {
            return None;
        }
        let target = &self.targets.of(world, body)?;
        let position = self.position_of(body);
        let offset = position - target.nearest(world, position, 0.0);
        let band = if chase.post().is_some() {
            self.band_of(body, target)
        } else if target.building.is_some() {
            let stance = Stance::new(params, body, target);
            super::approach::is_before_building(
                world,
                body,
                target,
                &stance,
                body.position - offset,
            )
            .then_some(())?;
            self.band_of(body, target)
        } else if chase.passing || memory.progress.is_out_of_sight(world) {
            (!chase.cut_off).then_some(EN_ROUTE)?
        } else {
            self.band_of(body, target)
        };
        let front = body.movable(offset).length() - body.radius;
        let claim = [
            u64::from(target.key) << 32 | u64::from(band),
            u64::from(ordered(front)) << 32 | u64::from(ordinal),
        ];
        is_same_ground(offset, params.storey(body.flies)).then_some(claim)
    }

    /// Whether one that has no ring is still on its way, and has not stopped where it has a shot.
    pub fn has_to_pass(&self, body: &Body) -> bool {
        let memory = &self.memories[body.agent];
        memory.progress.resting_for().is_none()
            || memory.chase().is_some_and(|chase| chase.stage != Stage::HasShot)
    }

    #[inline(always)]
    fn band_of(&self, body: &Body, target: &Target<'_>) -> u32 {
        let params = self.world.params(body);
        let has_token = || self.memories[body.agent].chase().is_some_and(|chase| chase.token.held);
        let distance = if params.chase.keep_distance > 0.0 {
            params.chase.keep_distance
        } else if params.chase.stop_in_range && Stance::new(params, body, target).ranged {
            params.chase.reach.unwrap_or(params.chase.attack_range)
        } else {
            0.0
        };
        distance.to_bits()
            | (u32::from(params.chase.max_attackers.is_some() && !has_token()) * WAITS)
    }
}
