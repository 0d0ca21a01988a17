//! The contacts phase: changes velocities as little as keeps bodies apart and out of walls.

use super::avoid::{Avoidance, cast};
use super::census::Census;
use super::dormancy::Dormancy;
use super::index::Index;
use super::walls::WallFinder;
use crate::crowd::{
    self, Barriers, Cast, ContactKernel, Contacts, Felt, Found, Mover, NarrowPhase, Role,
    SolidPlane,
};
use crate::goal::{Luck, World};
use crate::index::{Scanner, Tree};
use crate::math::{MAX_LENGTH, min, set_len};
use crate::types::Counters;
use alloc::vec::Vec;
use glam::Vec3;

/// Its lists are by ordinal.
#[derive(Default)]
pub(super) struct Collisions {
    /// Whether each is getting out of a pile or a wall, and so minds no other body.
    loose: Vec<bool>,
    wall_finder: WallFinder,
    contacts: Contacts,
    felt: Vec<Felt>,
    barriers: Barriers,
    nearness: Scanner<(), Found>,
    /// The watched agent's velocity after walls, and before any contact.
    pub confined: Option<Vec3>,
}

impl Collisions {
    pub fn run(
        &mut self,
        world: &World<'_>,
        census: &Census,
        index: Index<'_>,
        avoidance: &mut Avoidance,
        counters: &mut Counters,
    ) {
        if !census.can_hinder(world) {
            return;
        }
        let (
            tree,
            &mut Avoidance {
                ref movers,
                ref headways,
                ref dormancy,
                ref mut outcomes,
                ref mut touches,
                roles,
                ..
            },
        ) = (index.tree, avoidance);
        self.contacts.reset(movers.len());
        self.loose.clear();
        set_len(&mut self.loose, movers.len(), false);
        let cast = cast(world, census, movers, headways, roles);
        let burst = &|ordinal: usize| {
            let mut luck = world.luck(index.agents[ordinal] as usize, Luck::Burst);
            luck.within_unit(movers[ordinal].role.has(Role::FLIES))
        };
        if census.solids {
            counters.capped_contacts += self.find_pairs(world, tree, cast, dormancy);
        }
        if self.loose.contains(&true) {
            // Each leaves a pile at a steady velocity of its own, so the pile swells evenly.
            let is_piled = |&at: &usize| self.loose[at] && !movers[at].role.has(Role::FIXED);
            for ordinal in (0..movers.len()).filter(is_piled) {
                outcomes[ordinal].velocity = burst(ordinal) * movers[ordinal].speed_limit;
                counters.piled += 1;
            }
        }
        self.barriers.walls.clear();
        if !world.ground.is_open() {
            let (loose, walls) = (&mut self.loose, &mut self.barriers.walls);
            self.wall_finder.run(world, &tree.packets, movers, outcomes, loose, walls);
        }
        self.barriers.solids.clear();
        if census.hinders_fliers(world) {
            self.find_solids(world, index.agents, movers);
        }
        let Self { loose, contacts, felt, barriers, confined, .. } = self;
        let loose = if loose.contains(&true) { &loose[..] } else { &[] };
        counters.contacts = NarrowPhase { tree, cast, outcomes, loose, burst, dt: world.dt }
            .run(contacts, touches, felt);
        barriers.confine(contacts, outcomes, world.dt);
        *confined =
            world.watched.and_then(|agent| Some(outcomes[index.ordinal_of(agent)?].velocity));
        counters.contact_passes = crowd::solve(tree, contacts, barriers, outcomes, world.dt);
        barriers.walls.note_touches(touches);
    }

    /// Returns how many agents met a cap.
    fn find_pairs(
        &mut self,
        world: &World<'_>,
        tree: &Tree,
        cast: Cast<'_>,
        dormancy: &Dormancy,
    ) -> usize {
        let Self { loose, contacts, nearness, .. } = self;
        let kernel = ContactKernel {
            cast,
            kinds: world.kinds,
            is_inert: &|packet| dormancy.is_inert(packet),
        };
        let capped = nearness.scan(tree, &tree.packets, &kernel, |_, _, found| {
            found.crushed.drain(..).for_each(|ordinal| loose[ordinal as usize] = true);
            contacts.extend(found.pairs.drain(..));
        });
        contacts.close();
        capped
    }

    fn find_solids(&mut self, world: &World<'_>, agents: &[u32], movers: &[Mover]) {
        for (ordinal, (mover, &agent)) in movers.iter().zip(agents).enumerate() {
            if mover.role.has(Role::FLIES) && !mover.role.has(Role::FIXED) {
                let (position, reach) = (
                    world.body(agent as usize).position,
                    min(mover.radius + mover.speed_limit * world.dt, MAX_LENGTH),
                );
                let near = world
                    .airspace
                    .near(world.up, position, reach)
                    .map(|solid| solid.away(position));
                let height = world.bodies.profiles[mover.profile as usize].ground_height;
                let near = near.chain(height.map(|height| (Vec3::Z, position.z - height)));
                let plane =
                    |(normal, distance)| SolidPlane { normal, room: distance - mover.radius };
                self.barriers.solids.add(ordinal, mover, near.map(plane));
            }
        }
    }
}
