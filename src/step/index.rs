//! The index phase: sorts the valid agents along a Hilbert curve, and builds the R*-tree over them.

use super::census::Census;
use crate::crowd::extent;
use crate::goal::World;
use crate::index::{Sorter, Tree};
use crate::math::{refill, set_len};
use crate::neighbours::Points;
use crate::types::{Location, NOBODY, Profile};
use alloc::vec::Vec;
use glam::Vec3;

#[derive(Default)]
pub(super) struct Indexing {
    /// A copy of the locations in which invalid agents are at NaN, so that the tree leaves them
    /// out. Filled only if there are any.
    valid: Vec<Location>,
    pub ordinals: Vec<u32>,
    /// By profile; NaN if it goes by the velocity.
    extents: Vec<f32>,
}

/// The agents in Hilbert order. Sums over agents run in this order, so the order of the input
/// cannot change their rounding.
#[derive(Clone, Copy)]
pub(super) struct Index<'a> {
    pub tree: &'a Tree,
    /// The agent at each ordinal.
    pub agents: &'a [u32],
    /// The ordinal of each agent, or [`NOBODY`]. Empty if no phase needs them.
    pub ordinals: &'a [u32],
}

impl Index<'_> {
    #[inline(always)]
    pub fn ordinal_of(&self, agent: usize) -> Option<usize> {
        self.ordinals
            .get(agent)
            .filter(|&&ordinal| ordinal != NOBODY)
            .map(|&ordinal| ordinal as usize)
    }
}

impl Indexing {
    pub fn run<'a>(
        &'a mut self,
        world: &World<'_>,
        census: &Census,
        invalid: &[u32],
        sorter: &mut Sorter,
        points: &'a mut Points,
    ) -> Index<'a> {
        let bodies = world.bodies;
        let mut locations = bodies.locations;
        if !invalid.is_empty() {
            refill(&mut self.valid, locations.iter().copied());
            invalid.iter().for_each(|&agent| self.valid[agent as usize].position = Vec3::NAN);
            locations = &self.valid;
        }
        let has_bodies = census.minds_others() || !world.ground.is_open();
        let (dt, velocities) = (world.dt, bodies.velocities);
        let of_profile = |profile: &Profile| match has_bodies {
            true if profile.is_scripted() => f32::NAN,
            true => extent(profile.radius, profile.pushed_speed, dt),
            false => 0.0,
        };
        refill(&mut self.extents, bodies.profiles.iter().map(of_profile));
        let (extents, profiles) = (&self.extents[..], bodies.profiles);
        let extent = move |agent: usize, location: &Location| {
            let profile = location.profile() as usize;
            match extents[profile] {
                usual if !usual.is_nan() => usual,
                _ => extent(profiles[profile].radius, velocities[agent].length(), dt),
            }
        };

        points.tree.space = world.space;
        points.rebuild(locations, extent, !census.fliers, sorter);
        points.tree.is_3d |= census.fliers;

        let (tree, ordinals) = (&points.tree, &mut self.ordinals);
        let agents = &tree.packets.sources;
        ordinals.clear();
        if census.can_hinder(world) || census.chasers.surround {
            set_len(ordinals, bodies.len(), NOBODY);
            let ordinals = &mut ordinals[..];
            (0..).zip(agents).for_each(|(ordinal, &agent)| ordinals[agent as usize] = ordinal);
        }
        Index { tree, agents, ordinals }
    }
}
