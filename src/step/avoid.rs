//! The avoid phase: steers round the nearest neighbours with ORCA, then applies the limits on motion.

use super::batch::{Batch, LEAD};
use super::census::Census;
use super::index::Index;
use super::movers::{attainable, look_ahead, mover_for, role_of};
use crate::crowd::{self, Cast, Findings, Memories, Mover, OrcaKernel, Outcome, Role};
use crate::goal::{Intent, Memory, World};
use crate::index::{Packet, Scanner};
use crate::math::{fetch_ahead, refill, set_len, threads};
use crate::types::Counters;
use alloc::vec::Vec;
use core::hint::select_unpredictable;
use glam::Vec3;

#[derive(Default)]
pub(super) struct Avoidance {
    /// These two are by ordinal, and empty if nothing can hinder anybody.
    pub movers: Vec<Mover>,
    pub outcomes: Vec<Outcome>,
    /// Every role that any mover has.
    pub roles: Role,
    pub watched: Option<Avoided>,
    /// The movers of the batch that each thread is on.
    batches: Vec<Vec<Mover>>,
    profile_roles: Vec<Role>,
    stirring: Vec<bool>,
    orca: Scanner<Outcome, Findings>,
    found: Findings,
}

/// The watched agent's velocity after ORCA, and then after its limits.
#[derive(Clone, Copy)]
pub(super) struct Avoided {
    pub dodged: Vec3,
    pub limited: Vec3,
}

impl Avoidance {
    pub fn run(
        &mut self,
        world: &World<'_>,
        census: &Census,
        index: Index<'_>,
        memories: &mut [Memory],
        intents: &mut [Intent],
        counters: &mut Counters,
    ) {
        let count = if census.can_hinder(world) { index.agents.len() } else { 0 };
        set_len(&mut self.movers, count, Mover::default());
        set_len(&mut self.outcomes, count, Outcome::default());
        if count == 0 {
            return;
        }
        let (tree, roles) = (index.tree, self.fill_movers(world, index, memories, intents));
        self.roles = roles;
        let Self { movers, outcomes, .. } = self;
        let looks = census.avoiders && roles.has(Role::STIRS);
        if looks {
            let stirs =
                |packet: &Packet| movers[packet.ordinals()].iter().any(|m| m.role.has(Role::STIRS));
            refill(&mut self.stirring, tree.packets.list.iter().map(stirs));
            let (cast, kinds) = (cast(world, census, movers, roles), world.kinds);
            let remembered = Memories {
                progress: &|agent| &memories[agent as usize].progress,
                luck: &|agent| world.dice(agent as usize).share(),
                dt: world.dt,
            };
            let kernel = OrcaKernel { memories: remembered, cast, kinds, stirring: &self.stirring };
            let capped = self.orca.scan(tree, &tree.packets, &kernel, |first, dodged, found| {
                outcomes[first..first + dodged.len()].copy_from_slice(dodged);
                counters.avoiding += core::mem::take(&mut found.looked);
                self.found.claims.append(&mut found.claims);
                self.found.surroundings.append(&mut found.surroundings);
            });
            for (agent, claim) in self.found.claims.drain(..) {
                memories[agent as usize].progress.set_claim(claim);
            }
            for (agent, digest) in self.found.surroundings.drain(..) {
                memories[agent as usize].progress.look_round(digest);
            }
            counters.capped_avoidance += capped;
        }
        if !looks {
            outcomes
                .iter_mut()
                .zip(&*movers)
                .for_each(|(outcome, mover)| *outcome = Outcome::new(mover.wish()));
        }
    }

    /// Cuts each velocity that ORCA chose down to what its body can reach in this step.
    pub fn apply_limits(&mut self, world: &World<'_>, index: Index<'_>, memories: &[Memory]) {
        let Self { movers, outcomes, .. } = self;
        let watched = world.watched.and_then(|agent| index.ordinal_of(agent));
        let dodged = watched.and_then(|at| Some((at, outcomes.get(at)?.velocity)));
        threads::for_each(outcomes, |ordinal, outcome| {
            let mover = &movers[ordinal];
            outcome.velocity = if mover.role.has(Role::PLAIN) {
                within_limits(world, mover, outcome.velocity)
            } else {
                let body = &world.body(mover.agent as usize);
                attainable(world, body, &memories[body.agent], outcome.velocity - body.push)
            };
        });
        self.watched =
            dodged.map(|(at, dodged)| Avoided { dodged, limited: outcomes[at].velocity });
    }

    /// Copies the agents into the index's order, and returns every role that any of them has.
    fn fill_movers(
        &mut self,
        world: &World<'_>,
        index: Index<'_>,
        memories: &mut [Memory],
        intents: &mut [Intent],
    ) -> Role {
        let role = |profile| role_of(world, profile);
        refill(&mut self.profile_roles, world.bodies.profiles.iter().map(role));
        let make = |batch: Batch<'_>, movers: &mut Vec<Mover>| {
            let first = batch.first;
            batch.map_into(
                world,
                movers,
                Mover::default(),
                #[inline(always)]
                |body, memory, intent| {
                    let role = self.profile_roles[body.profile_index as usize];
                    let mut mover = mover_for(world, role, body, intent, memory);
                    if !body.coasts {
                        look_ahead(world, body, intent, memory, &mut mover);
                    }
                    mover
                },
            );
            first
        };
        let (all, mut roles) = (&mut self.movers[..], 0);
        threads::relay(Batch::all(memories, intents), &mut self.batches, make, |first, movers| {
            let ordinals = &index.ordinals[first..];
            for (i, (&ordinal, mover)) in ordinals.iter().zip(movers).enumerate() {
                if let Some(later) = ordinals.get(i + LEAD).and_then(|&at| all.get(at as usize)) {
                    fetch_ahead(later, 0);
                }
                if let Some(place) = all.get_mut(ordinal as usize) {
                    (*place, roles) = (*mover, roles | mover.role.0);
                }
            }
        });
        Role(roles)
    }
}

pub(super) fn cast<'a>(
    world: &World<'a>,
    census: &Census,
    movers: &'a [Mover],
    roles: Role,
) -> Cast<'a> {
    Cast {
        movers,
        profiles: world.bodies.profiles,
        roles,
        blind_spots: census.blind_spots,
        phantoms: census.phantoms,
        chasers: census.chasers.any,
        teams: census.teams,
        squeezers: census.squeezers,
    }
}

/// [`attainable`] for a plain mover, which has no need to look up its agent.
#[inline(always)]
fn within_limits(world: &World<'_>, mover: &Mover, preferred: Vec3) -> Vec3 {
    let acceleration = world.bodies.profiles[mover.profile as usize].acceleration;
    let given = &world.bodies.velocities[mover.agent as usize];
    let current = select_unpredictable(mover.role.has(Role::SETS_OFF), given, &mover.velocity);
    crowd::limit_change(*current, preferred, mover.speed_limit, acceleration, world.dt)
}
