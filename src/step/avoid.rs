//! The avoid phase: steers round the nearest neighbours with ORCA, then applies the limits on motion.

use super::census::Census;
use super::dormancy::Dormancy;
use super::index::Index;
use super::movers::{attainable, coaster_for, mover_for, role_of};
use super::time_slicing::Sweep;
use crate::crowd::{
    self, Cast, Dodge, Findings, Headway, Memories, Mover, OrcaKernel, Outcome, Role, Touch,
};
use crate::goal::{Intent, Memory, Pose, World};
use crate::index::{PACKET, Scanner};
use crate::math::threads::{self, BATCH};
use crate::math::wide::{LANES, set_bits, with_simd};
use crate::math::{LEAD, fetch_at, fetch_head, refill, set_len};
use crate::route::Ground;
use crate::types::{Counters, NOBODY, Tag};
use alloc::vec::Vec;
use core::mem::offset_of;
use glam::Vec3;

#[derive(Default)]
pub(super) struct Avoidance {
    /// These four are by ordinal, and empty if nothing can hinder anybody. Until the limits are
    /// applied, only those who think have outcomes.
    pub movers: Vec<Mover>,
    pub headways: Vec<Headway>,
    pub outcomes: Vec<Outcome>,
    /// They mean nothing for those who coast.
    pub touches: Vec<Touch>,
    /// Every role that any mover has.
    pub roles: Role,
    pub watched: Option<Avoided>,
    pub dormancy: Dormancy,
    /// By profile: the role of an agent, and that of a newcomer.
    profile_roles: Vec<[Role; 2]>,
    /// By packet: every role that any of its movers has, but [`Role::COASTS`] only if all do.
    packet_roles: Vec<Role>,
    orca: Scanner<Dodge, Findings>,
    found: Findings,
}

/// The watched agent's velocity after ORCA, and then after its limits.
#[derive(Clone, Copy)]
pub(super) struct Avoided {
    pub dodged: Vec3,
    pub limited: Vec3,
}

impl Avoidance {
    /// Where the crowd thinks by turns, newcomers wait for theirs to avoid, so that a wave which
    /// spawns costs no more ORCA than any other step.
    pub fn set_roles(&mut self, world: &World<'_>, sweep: Sweep) {
        let deferred = Role::default().and_if(sweep.is_on(), Role::AVOIDS);
        let roles = world.bodies.profiles.iter().map(|profile| role_of(world, profile));
        refill(&mut self.profile_roles, roles.map(|role| [role, Role(role.0 & !deferred.0)]));
    }

    /// Call [`Self::set_roles`] first.
    pub fn run(
        &mut self,
        world: &World<'_>,
        census: &Census,
        index: Index<'_>,
        memories: &mut [Memory],
        intents: &[Intent],
        counters: &mut Counters,
    ) {
        let count = if census.can_hinder(world) { index.agents.len() } else { 0 };
        set_len(&mut self.movers, count, Mover::default());
        set_len(&mut self.headways, count, Headway::default());
        set_len(&mut self.outcomes, count, Outcome::default());
        self.touches.clear();
        set_len(&mut self.touches, count, Touch::default());
        if count == 0 {
            return;
        }
        self.fill_movers(world, index, memories, intents);
        let Self { movers, headways, outcomes, touches, packet_roles, .. } = self;
        let tree = index.tree;
        let roles = Role::of_all(packet_roles.iter().copied());
        self.roles = roles;
        if census.avoiders && roles.has(Role::STIRS) {
            let (cast, kinds) = (cast(world, census, movers, headways, roles), world.kinds);
            let remembered = Memories {
                progress: &|ordinal| &memories[index.agents[ordinal] as usize].progress,
                luck: &|ordinal| world.dice(index.agents[ordinal] as usize).share(),
                dt: world.dt,
            };
            let kernel = OrcaKernel { memories: remembered, cast, kinds, packet_roles };
            let capped = self.orca.scan(tree, &tree.packets, &kernel, |first, dodged, found| {
                let own = outcomes[first..].iter_mut().zip(&mut touches[first..]);
                for ((outcome, touch), dodge) in own.zip(dodged) {
                    (outcome.velocity, *touch) = (dodge.velocity, dodge.touch);
                }
                counters.avoiding += core::mem::take(&mut found.looked);
                self.found.claims.append(&mut found.claims);
                self.found.surroundings.append(&mut found.surroundings);
            });
            for (ordinal, claim) in self.found.claims.drain(..) {
                memories[index.agents[ordinal] as usize].progress.set_claim(claim);
            }
            for (ordinal, digest) in self.found.surroundings.drain(..) {
                memories[index.agents[ordinal] as usize].progress.look_round(digest);
            }
            counters.capped_avoidance += capped;
        } else {
            outcomes
                .iter_mut()
                .zip(&*movers)
                .for_each(|(outcome, mover)| outcome.velocity = mover.wish());
        }
    }

    /// Wakes the dormant agents that are disturbed. All are if the level `has_changed`.
    pub fn rouse(
        &mut self,
        world: &World<'_>,
        index: Index<'_>,
        sweep: Sweep,
        has_changed: bool,
        poses: &mut [Pose],
    ) {
        // There is no knowing when a lent navigator changes.
        let commotion = has_changed || matches!(world.ground, Ground::Lent(_)) || !sweep.is_on();
        self.dormancy.survey(world, index, (&self.headways, &self.packet_roles), commotion);
        self.dormancy.rouse(index, sweep, poses);
    }

    /// Cuts the velocity that each has chosen down to what its body can reach in this step.
    pub fn apply_limits(&mut self, world: &World<'_>, index: Index<'_>) {
        let Self { movers, headways, outcomes, dormancy, .. } = self;
        let watched = world.watched.and_then(|agent| index.ordinal_of(agent));
        let dodged = watched.and_then(|at| Some((at, movers.get(at)?.choice(&outcomes[at]))));
        let (level, profiles) = (index.tree.simd, world.bodies.profiles);
        let jobs = movers
            .chunks(BATCH)
            .zip(headways.chunks(BATCH))
            .zip(outcomes.chunks_mut(BATCH))
            .zip(index.agents.chunks(BATCH));
        threads::run_all(jobs.enumerate(), |(batch, (((movers, headways), outcomes), agents))| {
            let eights = movers
                .chunks(LANES)
                .zip(headways.chunks(LANES))
                .zip(outcomes.chunks_mut(LANES))
                .zip(agents.chunks(LANES));
            with_simd!(level, simd => for (i, ((movers, outcomes), agents)) in eights.enumerate() {
                if dormancy.are_frozen(batch * BATCH + i * LANES) {
                    continue;
                }
                let others = match index.tree.is_3d {
                    true => crowd::limit_plain::<_, true>(simd, movers, profiles, outcomes, world.dt),
                    false => crowd::limit_plain::<_, false>(simd, movers, profiles, outcomes, world.dt),
                };
                for lane in set_bits(others) {
                    limit_other(world, agents[lane] as usize, &mut outcomes[lane]);
                }
            })
        });
        dormancy.freeze(index.tree, outcomes);
        self.watched =
            dodged.map(|(at, dodged)| Avoided { dodged, limited: outcomes[at].velocity });
    }

    /// Copies the agents into the index's order.
    fn fill_movers(
        &mut self,
        world: &World<'_>,
        index: Index<'_>,
        memories: &[Memory],
        intents: &[Intent],
    ) {
        let Self { movers, headways, packet_roles, profile_roles, .. } = self;
        let (mut movers, mut headways) = (&mut movers[..], &mut headways[..]);
        let packets = &index.tree.packets.list;
        set_len(packet_roles, packets.len(), Role::default());
        let jobs = packets.chunks(BATCH / PACKET).zip(packet_roles.chunks_mut(BATCH / PACKET));
        let jobs = jobs.map(|(packets, roles)| {
            let own = ..packets.iter().map(|packet| packet.len as usize).sum();
            (
                packets,
                roles,
                movers.split_off_mut(own).unwrap_or_default(),
                headways.split_off_mut(own).unwrap_or_default(),
            )
        });
        threads::run_all(jobs, |(packets, roles, movers, headways)| {
            let first = packets[0].start as usize;
            make_movers(world, profile_roles, index, first, (memories, intents), movers, headways);
            for (roles, packet) in roles.iter_mut().zip(packets) {
                let own = &movers[packet.start as usize - first..][..packet.len as usize];
                *roles = Role::of_all(own.iter().map(|mover| mover.role));
            }
        });
    }
}

/// The `movers` start at the ordinal `first`.
#[inline(never)]
fn make_movers(
    world: &World<'_>,
    profile_roles: &[[Role; 2]],
    index: Index<'_>,
    first: usize,
    (memories, intents): (&[Memory], &[Intent]),
    movers: &mut [Mover],
    headways: &mut [Headway],
) {
    // Copies, which the loop's stores cannot alias.
    let (world, agents) = (&{ *world }, &index.agents[first..]);
    let locations = world.bodies.locations;
    let (memories, intents) = (&memories[..locations.len()], &intents[..locations.len()]);
    let target_of = |intent: &Intent| world.chased(intent).map_or(NOBODY, |it| index.ordinals[it]);
    for (i, ((mover, headway), &agent)) in movers.iter_mut().zip(headways).zip(agents).enumerate() {
        let later = *agents.get(i + LEAD).unwrap_or(&0) as usize;
        fetch_at(locations, later);
        fetch_at(world.bodies.velocities, later);
        fetch_head(intents, later, offset_of!(Intent, aim));
        let (body, intent) = (&world.body(agent as usize), &intents[agent as usize]);
        if body.coasts() {
            (*mover, *headway) = coaster_for(world, body, intent, target_of(intent));
        } else {
            // Those who think stand together.
            fetch_at(memories, later);
            fetch_at(intents, later);
            let is_new = body.tag.has(Tag::UNSEEN);
            let role = profile_roles[body.tag.profile() as usize][usize::from(is_new)];
            (*mover, *headway) =
                mover_for(world, role, body, intent, &memories[body.agent], target_of(intent));
        }
    }
}

pub(super) fn cast<'a>(
    world: &World<'a>,
    census: &Census,
    movers: &'a [Mover],
    headways: &'a [Headway],
    roles: Role,
) -> Cast<'a> {
    Cast {
        movers,
        headways,
        profiles: world.bodies.profiles,
        roles,
        blind_spots: census.blind_spots,
        phantoms: census.phantoms,
        chasers: census.chasers.any,
        teams: census.teams,
        squeezers: census.squeezers,
    }
}

/// The limits of an agent that [`crowd::limit_plain`] passed over.
#[inline(never)]
fn limit_other(world: &World<'_>, agent: usize, outcome: &mut Outcome) {
    let body = &world.body(agent);
    outcome.velocity = attainable(world, body, world.pose(body), outcome.velocity - body.push);
}
