//! Runs avoidance and contacts, on a copy of the agents in slot order.

use super::census::Census;
use super::explain::Stages;
use super::intend::Order;
use super::movers::attainable;
use crate::avoid::{
    self, AnticipateKernel, Barriers, Contact, ContactKernel, Contacts, Mover, Outcome, Role, Shell,
};
use crate::goal::{Luck, Memory, World};
use crate::index::{Packet, Packets, Scanner, Tree};
use crate::level::Ground;
use crate::math::{MAX_LENGTH, limit, min, refill, set_len, threads};
use crate::types::{Counters, NOBODY};
use alloc::vec::Vec;
use glam::Vec3;

#[derive(Default)]
pub(super) struct Crowd {
    movers: Vec<Mover>,
    /// Every role that any of them has.
    roles: Role,
    outcomes: Vec<Outcome>,
    stirring: Vec<bool>,
    /// Whether each is getting out of a pile or a wall, and so minds no other body.
    loose: Vec<bool>,
    near_wall: Vec<bool>,
    contacts: Contacts,
    barriers: Barriers,
    /// The slot of the agent that is watched, and what has become of its velocity so far.
    watched: Option<(usize, Stages)>,
    anticipation: Scanner<Outcome, usize>,
    nearness: Scanner<bool, Vec<Contact>>,
}

/// What became of each agent's wanted velocity.
#[derive(Clone, Copy)]
pub(super) struct Outcomes<'a> {
    by_slot: &'a [Outcome],
    slots: &'a [u32],
}

impl<'a> Outcomes<'a> {
    /// `None` for an invalid agent.
    #[inline(always)]
    pub fn of(self, agent: usize) -> Option<&'a Outcome> {
        self.by_slot.get(self.slots[agent] as usize)
    }
}

impl Crowd {
    pub fn begin(&mut self, order: Order<'_>, watched: Option<usize>) {
        set_len(&mut self.movers, order.agents.len(), Mover::default());
        set_len(&mut self.outcomes, order.agents.len(), Outcome::default());
        self.roles = Role::default();
        let slot = watched.map(|agent| order.slots[agent]).filter(|&slot| slot != NOBODY);
        self.watched = slot.map(|slot| (slot as usize, Stages::default()));
    }

    pub fn take_in(&mut self, slots: &[u32], movers: &[Mover]) {
        let (all, mut roles) = (&mut self.movers[..], self.roles.0);
        for (&slot, mover) in slots.iter().zip(movers) {
            if let Some(place) = all.get_mut(slot as usize) {
                (*place, roles) = (*mover, roles | mover.role.0);
            }
        }
        self.roles = Role(roles);
    }

    pub fn avoid(
        &mut self,
        world: &World<'_>,
        census: &Census,
        tree: &Tree,
        memories: &[Memory],
        counters: &mut Counters,
    ) {
        let Self { movers, outcomes, .. } = self;
        let looks = census.avoiders && self.roles.has(Role::DRIVEN);
        if looks {
            let stirs =
                |packet: &Packet| movers[packet.slots()].iter().any(|m| m.role.has(Role::DRIVEN));
            refill(&mut self.stirring, tree.packets.list.iter().map(stirs));
            let kernel = AnticipateKernel {
                movers,
                profiles: world.bodies.profiles,
                kinds: world.kinds,
                stirring: &self.stirring,
                meetings: self.roles.has(Role::MEETS),
                blind_spots: census.blind_spots,
            };
            let capped =
                self.anticipation.scan(tree, &tree.packets, &kernel, |first, dodged, looked| {
                    outcomes[first..first + dodged.len()].copy_from_slice(dodged);
                    counters.avoiding += core::mem::take(looked);
                });
            counters.capped += capped;
        }
        if let Some((slot, stages)) = &mut self.watched {
            stages.dodged = if looks { outcomes[*slot].velocity } else { movers[*slot].wanted };
        }
        threads::for_each(outcomes, |slot, outcome| {
            let mover = &movers[slot];
            if !looks {
                *outcome = Outcome::new(mover.wanted);
            }
            outcome.velocity = if mover.role.has(Role::PLAIN) {
                within_limits(world, mover, outcome.velocity)
            } else {
                let body = &world.body(tree.packets.sources[slot] as usize);
                attainable(world, body, &memories[body.agent], outcome.velocity - body.push)
            };
        });
    }

    pub fn settle_contacts(
        &mut self,
        world: &World<'_>,
        census: &Census,
        tree: &Tree,
        counters: &mut Counters,
    ) {
        self.contacts.clear();
        if let Some((slot, stages)) = &mut self.watched {
            stages.limited = self.outcomes[*slot].velocity;
        }
        self.loose.clear();
        set_len(&mut self.loose, self.movers.len(), false);
        if census.solids {
            self.find_contacts(world, tree, counters);
        }
        self.barriers.walls.clear();
        if !world.ground.is_open() {
            self.find_walls(world, &tree.packets);
        }
        self.barriers.shells.clear();
        if !world.airspace.is_empty() {
            self.find_shells(world, &tree.packets.sources);
        }
        self.barriers.confine(&self.movers, &mut self.outcomes, world.dt, 0);
        if let Some((slot, stages)) = &mut self.watched {
            stages.confined = self.outcomes[*slot].velocity;
        }
        let (contacts, loose) = (&mut self.contacts, &self.loose);
        if loose.contains(&true) {
            contacts.retain(|contact| !loose[contact.a.slot()] && !loose[contact.b.slot()]);
        }
        counters.contacts = contacts.len();
        counters.contact_passes =
            avoid::solve(contacts, &self.barriers, &self.movers, &mut self.outcomes, world.dt);
    }

    fn find_contacts(&mut self, world: &World<'_>, tree: &Tree, counters: &mut Counters) {
        let Self { movers, outcomes, loose, contacts, .. } = self;
        let burst = |slot: usize| {
            world
                .luck(tree.packets.sources[slot] as usize, Luck::Burst)
                .within_unit(movers[slot].role.has(Role::FLIES))
        };
        let (profiles, kinds, dt) = (world.bodies.profiles, world.kinds, world.dt);
        let kernel = ContactKernel { movers, outcomes, profiles, kinds, burst, dt };
        counters.capped +=
            self.nearness.scan(tree, &tree.packets, &kernel, |first, crushed, found| {
                loose[first..first + crushed.len()].copy_from_slice(crushed);
                contacts.extend(found);
                found.clear();
            });
        // Each leaves a pile at a steady velocity of its own, so the pile swells evenly.
        for slot in
            (0..movers.len()).filter(|&slot| loose[slot] && !movers[slot].role.has(Role::FIXED))
        {
            outcomes[slot].velocity = burst(slot) * movers[slot].speed_limit;
            counters.capped += 1;
        }
    }

    fn find_walls(&mut self, world: &World<'_>, packets: &Packets) {
        let travel = |mover: &Mover| min(mover.speed_limit * world.dt, MAX_LENGTH);
        // In a loop of their own these tests overlap, with no branch waiting on each.
        let near_wall = |(slot, mover): (usize, &Mover)| {
            let (centre, reach) =
                (packets.positions.at(slot).truncate(), mover.radius + travel(mover));
            world.level.is_some_and(|level| !level.is_open_floor(centre, reach))
        };
        refill(&mut self.near_wall, self.movers.iter().enumerate().map(near_wall));
        let lent = matches!(world.ground, Ground::Lent(_));
        for (slot, (mover, &agent)) in self.movers.iter().zip(&packets.sources).enumerate() {
            let level = world.level.filter(|_| self.near_wall[slot]);
            if level.is_none() && !lent
                || mover.role.has(Role::FIXED)
                || mover.role.has(Role::FLIES)
            {
                continue;
            }
            let (position, velocity) =
                (world.body(agent as usize).position, &mut self.outcomes[slot].velocity);
            let (centre, travel) = (position.truncate(), travel(mover));
            if let Some(exit) = level.and_then(|level| level.way_out(centre, mover.radius)) {
                *velocity = limit((exit - centre).extend(0.0) / world.dt, mover.speed_limit);
                self.loose[slot] = true;
                continue;
            }
            self.barriers.walls.add(slot, |fences| {
                if let Some(level) = level {
                    level.fences(centre, mover.radius, travel, fences);
                }
                fences.extend(world.ground.edge_ahead(
                    position,
                    *velocity * world.dt,
                    mover.radius,
                ));
            });
        }
    }

    fn find_shells(&mut self, world: &World<'_>, agents: &[u32]) {
        for (slot, (mover, &agent)) in (0..).zip(self.movers.iter().zip(agents)) {
            if mover.role.has(Role::FLIES) && !mover.role.has(Role::FIXED) {
                let (position, reach) = (
                    world.body(agent as usize).position,
                    min(mover.radius + mover.speed_limit * world.dt, MAX_LENGTH),
                );
                let near = world
                    .airspace
                    .near(world.up, position, reach)
                    .map(|solid| solid.away(position));
                self.barriers.shells.extend(near.map(|(normal, distance)| Shell {
                    slot,
                    normal,
                    room: distance - mover.radius,
                }));
            }
        }
    }

    pub fn outcomes<'a>(&'a self, order: Order<'a>) -> Outcomes<'a> {
        Outcomes { by_slot: &self.outcomes, slots: order.slots }
    }

    /// What became of the watched agent's velocity, once.
    pub fn take_stages(&mut self) -> Option<Stages> {
        self.watched.take().map(|(_, stages)| stages)
    }
}

/// [`attainable`] for a plain mover, which has no need to look up its agent.
#[inline(always)]
fn within_limits(world: &World<'_>, mover: &Mover, wanted: Vec3) -> Vec3 {
    let profile = &world.bodies.profiles[mover.profile as usize];
    let mut acceleration = profile.acceleration;
    if mover.role.has(Role::CATCHES_UP) {
        acceleration *= world.params(profile).crowd.think_interval / world.dt;
    }
    avoid::limit_change(mover.velocity, wanted, mover.speed_limit, acceleration, world.dt)
}
