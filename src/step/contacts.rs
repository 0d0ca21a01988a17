//! The contacts phase: changes velocities as little as keeps bodies apart and out of walls.

use super::avoid::{Avoidance, cast};
use super::census::Census;
use super::index::Index;
use super::walls::WallFinder;
use crate::crowd::{
    self, Barriers, Cast, ContactKernel, Contacts, Found, Mover, NarrowPhase, Outcome, Role,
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
    barriers: Barriers,
    nearness: Scanner<bool, Found>,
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
        let (tree, &mut Avoidance { ref movers, ref mut outcomes, roles, .. }) =
            (index.tree, avoidance);
        self.contacts.clear();
        self.loose.clear();
        set_len(&mut self.loose, movers.len(), false);
        if census.solids {
            let cast = cast(world, census, movers, roles);
            self.find_contacts(world, tree, cast, outcomes, counters);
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
        self.barriers.confine(movers, outcomes, world.dt, 0);
        self.confined =
            world.watched.and_then(|agent| Some(outcomes[index.ordinal_of(agent)?].velocity));
        let (contacts, loose) = (&mut self.contacts, &self.loose);
        if loose.contains(&true) {
            contacts.retain(|contact| !loose[contact.a.ordinal()] && !loose[contact.b.ordinal()]);
        }
        counters.contacts = contacts.len();
        counters.contact_passes =
            crowd::solve(contacts, &self.barriers, movers, outcomes, world.dt);
    }

    fn find_contacts(
        &mut self,
        world: &World<'_>,
        tree: &Tree,
        cast: Cast<'_>,
        outcomes: &mut [Outcome],
        counters: &mut Counters,
    ) {
        let Self { loose, contacts, .. } = self;
        let movers = cast.movers;
        let burst = |ordinal: usize| {
            world
                .luck(tree.packets.sources[ordinal] as usize, Luck::Burst)
                .within_unit(movers[ordinal].role.has(Role::FLIES))
        };
        let narrow_phase = NarrowPhase { cast, outcomes, burst: &burst, dt: world.dt };
        let kernel = ContactKernel { narrow_phase, kinds: world.kinds };
        counters.capped_contacts +=
            self.nearness.scan(tree, &tree.packets, &kernel, |first, crushed, found| {
                loose[first..first + crushed.len()].copy_from_slice(crushed);
                contacts.extend(&found.contacts);
                found.contacts.clear();
            });
        // Each leaves a pile at a steady velocity of its own, so the pile swells evenly.
        for ordinal in (0..movers.len())
            .filter(|&ordinal| loose[ordinal] && !movers[ordinal].role.has(Role::FIXED))
        {
            outcomes[ordinal].velocity = burst(ordinal) * movers[ordinal].speed_limit;
            counters.piled += 1;
        }
    }

    fn find_solids(&mut self, world: &World<'_>, agents: &[u32], movers: &[Mover]) {
        for (ordinal, (mover, &agent)) in (0..).zip(movers.iter().zip(agents)) {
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
                self.barriers.solids.extend(near.map(|(normal, distance)| SolidPlane {
                    ordinal,
                    normal,
                    room: distance - mover.radius,
                }));
            }
        }
    }
}
