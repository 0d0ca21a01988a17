//! Lets those who rest far from any stir cost next to nothing, as a physics engine's sleeping bodies do.
//!
//! In a crowd that thinks by turns, such an agent is *dormant*. It thinks seldom, and its move stands
//! from step to step. Where a whole packet is dormant, contacts are not looked for either.

use super::index::Index;
use super::state::State;
use super::time_slicing::{LONGEST_SWEEP, Sweep};
use crate::crowd::{Headway, Outcome, Role, Station};
use crate::goal::{Aim, Intent, Memory, Pose, World};
use crate::index::Tree;
use crate::math::wide::{LANES, with_simd};
use crate::math::{MAX_LENGTH, is_zero, max, min, set_len, threads};
use crate::types::{Body, Profile, Status, Tag};
use alloc::vec::Vec;
use glam::Vec3;

/// Seconds between the thoughts of a dormant agent. They catch what makes no stir, such as the death
/// of a neighbour that it rests against.
pub(super) const DORMANT_INTERVAL: f32 = 0.5;

/// How quiet a packet is, from least to most.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Quiet {
    /// One of its agents moves, or wants to.
    #[default]
    Stirring,
    /// It is near enough to such a packet to have to make way.
    Disturbed,
    /// It is neither, but not all of its agents are dormant.
    Calm,
    /// All are, and it touches a less quiet packet. Its bodies stop others, and do not move.
    Fringe,
    Dormant,
}

#[derive(Default)]
pub(super) struct Dormancy {
    /// By packet: how quiet it is, and whether any of its agents is dormant. Empty if none can be.
    packets: Vec<(Quiet, bool)>,
    /// By ordinal, how quiet its packet is. Empty if none is calm.
    agents: Vec<Quiet>,
}

impl Dormancy {
    /// Finds how quiet each packet is. With a `commotion`, none is.
    pub fn survey(
        &mut self,
        world: &World<'_>,
        index: Index<'_>,
        (headways, packet_roles): (&[Headway], &[Role]),
        commotion: bool,
    ) {
        self.packets.clear();
        self.agents.clear();
        let resters = world.bodies.profiles.iter().filter(|profile| profile.may_lie_dormant);
        let range = resters.map(|profile| range_of(world, profile)).reduce(max);
        let Some(range) = range.filter(|_| !headways.is_empty()) else { return };

        let has_dormant = world.bodies.locations.iter().any(|it| it.tag.has(Tag::DORMANT));
        let list = &index.tree.packets.list;
        set_len(&mut self.packets, list.len(), Default::default());
        threads::for_each(&mut self.packets, |packet, found| {
            let (mut stirs, mut any, mut all) =
                (commotion || packet_roles[packet].has(Role::STIRS), false, true);
            if stirs && !has_dormant {
                return *found = (Quiet::Stirring, false);
            }
            for at in list[packet].ordinals() {
                let tag = world.bodies.locations[index.agents[at] as usize].tag;
                let is_dormant = tag.has(Tag::DORMANT);
                (any, all) = (any | is_dormant, all & is_dormant);
                stirs |= !is_dormant && (tag.has(Tag::RESTLESS) || !is_zero(headways[at].velocity));
            }
            let quiet = if all { Quiet::Dormant } else { Quiet::Calm };
            *found = (if stirs { Quiet::Stirring } else { quiet }, any);
        });
        self.spread(index.tree, Quiet::Stirring, range, Quiet::Disturbed);
        self.spread(index.tree, Quiet::Calm, 0.0, Quiet::Fringe);
        if self.packets.iter().any(|it| it.0 >= Quiet::Calm) {
            set_len(&mut self.agents, headways.len(), Quiet::Stirring);
            for (packet, &(quiet, _)) in list.iter().zip(&self.packets) {
                self.agents[packet.ordinals()].fill(quiet);
            }
        }
    }

    /// Leaves no packet quieter than `most` within `range` of one that is no quieter than `source`.
    fn spread(&mut self, tree: &Tree, source: Quiet, range: f32, most: Quiet) {
        let packets = &mut self.packets[..];
        let count = |test: &dyn Fn(Quiet) -> bool| packets.iter().filter(|it| test(it.0)).count();
        let (sources, reached) = (count(&|it| it <= source), count(&|it| it > most));
        // Nearness is mutual, so whichever are the fewer look for the others.
        let looks = |it: Quiet| if sources < reached { it <= source } else { it > most };
        let reach = Vec3::new(range, range, MAX_LENGTH);
        with_simd!(tree.simd, simd => for own in 0..packets.len() {
            if !looks(packets[own].0) {
                continue;
            }
            let bounds = tree.bounds_of(own);
            for shift in tree.images(&bounds, reach) {
                tree.search(simd, &bounds.shifted(shift), reach, |near| {
                    for &other in near {
                        for [from, to] in [[own, other as usize], [other as usize, own]] {
                            if packets[from].0 <= source && packets[to].0 > most {
                                packets[to].0 = most;
                            }
                        }
                    }
                    looks(packets[own].0)
                });
            }
        })
    }

    /// Has the dormant agents that are disturbed think at their next turn.
    pub fn rouse(&self, index: Index<'_>, sweep: Sweep, poses: &mut [Pose]) {
        for (packet, &(quiet, any)) in index.tree.packets.list.iter().zip(&self.packets) {
            if any && quiet <= Quiet::Disturbed {
                for at in packet.ordinals() {
                    poses[index.agents[at] as usize].thought.rouse(sweep.turn_of(at));
                }
            }
        }
    }

    /// Whether the agent at `ordinal`, which has just thought and chosen to stand, becomes dormant.
    #[inline(always)]
    pub fn admits(&self, ordinal: usize, body: &Body, intent: &Intent, memory: &Memory) -> bool {
        self.agents.get(ordinal).is_some_and(|&quiet| quiet >= Quiet::Calm)
            && body.may_lie_dormant
            && matches!(intent.aim, Aim::Stand | Aim::Sleep)
            && matches!(intent.status, Status::Idle | Status::Arrived)
            && !(intent.faces_target || intent.facing_at_rest.is_set())
            && memory.progress.station == Station::None
            && memory.cooldown <= 0.0
    }

    /// Whether [`Self::freeze`] takes all of the eight from the ordinal `first` on.
    #[inline(always)]
    pub fn are_frozen(&self, first: usize) -> bool {
        let own = self.agents.get(first..first + LANES);
        own.is_some_and(|own| own.iter().fold(true, |all, &quiet| all & (quiet >= Quiet::Fringe)))
    }

    /// Keeps still all whose contacts are not fully known, by a speed limit of zero.
    pub fn freeze(&self, tree: &Tree, outcomes: &mut [Outcome]) {
        for (packet, &(quiet, _)) in tree.packets.list.iter().zip(&self.packets) {
            if quiet >= Quiet::Fringe {
                outcomes[packet.ordinals()].fill(Outcome::default());
            }
        }
    }

    /// Whether neither the bodies of this packet nor any that they touch can move.
    #[inline(always)]
    pub fn is_inert(&self, packet: usize) -> bool {
        self.packets.get(packet).is_some_and(|it| it.0 == Quiet::Dormant)
    }
}

impl State {
    /// Has all who are dormant think within a sweep, in the order in which they were to.
    pub fn rouse_all(&mut self) {
        for Pose { thought, .. } in &mut self.poses {
            thought.rouse(min(thought.next_in / DORMANT_INTERVAL, 1.0) * LONGEST_SWEEP);
        }
    }
}

/// How far beyond its body an agent at rest looks for others, as in [`OrcaKernel`](crate::crowd::OrcaKernel).
fn range_of(world: &World<'_>, profile: &Profile) -> f32 {
    let stopping = profile.max_speed * profile.max_speed / profile.acceleration;
    min(2.0 * max(stopping, world.params(profile).crowd.look_ahead * profile.radius), MAX_LENGTH)
}
