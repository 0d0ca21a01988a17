//! The admit phase: checks this step's agents, and matches each with what is remembered of it.

use super::batch::LEAD;
use super::census::Census;
use super::profiles::Profiles;
use super::state::State;
use crate::route::Corridor;

use crate::goal::{Intent, Memory, World};

use crate::math::threads::{self, BATCH};
use crate::math::{fetch_ahead, is_zero, make_room, refill, set_len, unit_or_zero};

use crate::params::SteeringParams;
use crate::types::{Agent, BadField, Bodies, Body, Error, Location, MAX_AGENTS, NOBODY};
use alloc::vec::Vec;
use glam::Vec3;
use nonmax::NonMaxU32;

/// This step's agents. Until [`Input::admit`], no lasting state has been touched.
#[derive(Default)]
pub(crate) struct Input {
    /// Once they are admitted, the sorter has the use of this memory.
    pub(super) ids: Vec<u64>,
    locations: Vec<Location>,
    velocities: Vec<Vec3>,
    points: Vec<Vec3>,
    profiles: Profiles,
    facings: Vec<(u32, Vec3)>,
    /// The agents with a bad value, in order.
    pub(super) invalid: Vec<u32>,
}

impl Input {
    pub fn begin(&mut self, expected: usize, dt: f32) -> Result<(), Error> {
        if !(0.0..=f32::MAX).contains(&dt) {
            return Err(Error::InvalidTimeStep { dt });
        }
        if expected > MAX_AGENTS {
            return Err(Error::TooManyAgents { limit: MAX_AGENTS });
        }
        self.ids.clear();
        self.locations.clear();
        self.velocities.clear();
        self.points.clear();
        self.profiles.clear();
        self.facings.clear();
        self.invalid.clear();
        self.make_room(expected);
        Ok(())
    }

    fn make_room(&mut self, count: usize) {
        make_room(&mut self.ids, count);
        make_room(&mut self.locations, count);
        make_room(&mut self.velocities, count);
    }

    // Inlined into a game's loop, most of this folds away; but not if that loop is unoptimised.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn add(
        &mut self,
        agent: &Agent<Vec3>,
        kinds: &[SteeringParams],
        is_3d: bool,
    ) -> Result<(), Error> {
        let (profile_index, index) =
            (self.profiles.find(agent, kinds, is_3d)?, self.locations.len());
        if index == MAX_AGENTS {
            return Err(Error::TooManyAgents { limit: MAX_AGENTS });
        }
        if index == self.locations.capacity() {
            self.make_room(index + 1);
        }
        let (profile, mut velocity) = (&self.profiles.list[profile_index as usize], Vec3::ZERO);
        if profile.fault.is_some() {
            self.invalid.push(index as u32);
        } else {
            if let Some(given) = agent.velocity {
                velocity = if profile.is_scripted() { given } else { profile.movable(given) };
            }
            if let Some(facing) = agent.facing {
                let facing = unit_or_zero(profile.movable(facing));
                self.facings.extend((!is_zero(facing)).then_some((index as u32, facing)));
            }
        }
        self.ids.push(agent.id);
        self.locations.push(Location::new(agent.position, profile_index));
        self.velocities.push(velocity);
        if let Some(point) = agent.point {
            if self.points.len() != index || index == self.points.capacity() {
                make_room(&mut self.points, self.locations.capacity());
                self.points.resize(index, Vec3::ZERO);
            }
            self.points.push(point);
        }
        Ok(())
    }

    pub(super) fn census(&self) -> Census {
        self.profiles.census
    }

    pub(super) fn bodies(&self) -> Bodies<'_> {
        let Self { locations, velocities, points, profiles, .. } = self;
        Bodies { locations, velocities, points, profiles: &profiles.list }
    }

    /// Puts the memories in this step's order.
    pub(super) fn admit(&mut self, state: &mut State) -> Result<(), Error> {
        if self.ids != *state.roster.ids {
            let old_ids =
                state.roster.replace(&self.ids).map_err(|id| Error::DuplicateId { id })?;
            reorder(state, &old_ids, &mut self.ids);
        }
        for &(agent, facing) in &self.facings {
            state.memories[agent as usize].facing = facing;
        }
        for profile in &mut self.profiles.list {
            let named = profile.goal.target().and_then(|id| state.roster.index_of(id));
            let valid = |index: &u32| self.invalid.binary_search(index).is_err();
            profile.named = named.map(|index| index as u32).filter(valid).unwrap_or(NOBODY);
        }
        Ok(())
    }

    /// See [`lag::hold_back`](super::lag::hold_back).
    pub(super) fn hold_back(&mut self, world: &World<'_>, think_budget: u32) -> f32 {
        super::lag::hold_back(world, think_budget, &mut self.profiles.list)
    }

    /// Advances each agent's timers, and fills in what the game left out. `world` has no bodies yet.
    pub(super) fn recall(&mut self, world: &World<'_>, memories: &mut [Memory]) {
        let batches = self.locations.chunks_mut(BATCH).zip(self.velocities.chunks_mut(BATCH));
        // Go backwards: the passes before and after this one go forwards, so each starts on what
        // the last left in the cache.
        let jobs = batches.zip(memories.chunks_mut(BATCH)).enumerate().rev();
        threads::run_all(jobs, |(batch, ((locations, velocities), memories))| {
            // The braces give each batch a copy of its own, which the loop's stores cannot alias.
            let (world, profiles, points) =
                (&{ *world }, &self.profiles.list[..], &self.points[..]);
            for (agent, ((location, velocity), memory)) in
                (batch * BATCH..).zip(locations.iter_mut().zip(velocities).zip(memories))
            {
                fetch_ahead(memory, LEAD);
                let vectors = [*velocity, points.get(agent).copied().unwrap_or_default()];
                let mut body = Body::new(agent, location, vectors, profiles);
                if let Some(fault) = body.fault {
                    memory.thought.next_in = 0.0;
                    if fault == BadField::Position {
                        location.position = memory.position;
                    }
                } else if memory.coast(world, &body) {
                    location.coast();
                    if !body.velocity_given {
                        *velocity = body.movable(memory.velocity);
                    }
                } else {
                    memory.recall(world, &mut body);
                    location.flag(&body, memory.seen);
                    *velocity = body.velocity;
                }
            }
        });
        if self.profiles.list.iter().any(|profile| profile.slowed_by_terrain) {
            super::terrain::slow_down(world, &mut self.locations, &mut self.profiles.list);
        }
    }
}

/// Reorders memories, intents, corridors and assignments from the order of `old_ids` to that of the
/// roster. It works in place, because a second array would add a third to the memory that an
/// agent takes.
fn reorder(state: &mut State, old_ids: &[u64], moves_to: &mut Vec<u64>) {
    const GONE: u64 = u64::MAX;
    let State { roster, memories, intents, corridors, assignments, .. } = state;
    let new_index = |&id: &u64| roster.index_of(id).map_or(GONE, |index| index as u64);
    refill(moves_to, old_ids.iter().map(new_index));
    for (intent, memory) in intents.iter_mut().zip(&mut *memories) {
        if let Some(target) = intent.target {
            intent.target = NonMaxU32::new(moves_to[target.get() as usize] as u32);
            if intent.target.is_none() {
                memory.thought.next_in = 0.0;
            }
        }
    }
    let (count, routed) = (roster.ids.len(), !corridors.is_empty());
    let room = count.max(memories.len());
    set_len(moves_to, room, GONE);
    set_len(memories, room, Memory::default());
    set_len(intents, room, Intent::default());
    let seated = !assignments.is_empty();
    set_len(assignments, if seated { room } else { 0 }, Default::default());
    set_len(corridors, if routed { room } else { 0 }, Corridor::default());
    for index in 0..room {
        while ![index as u64, GONE].contains(&moves_to[index]) {
            let to = moves_to[index] as usize;
            memories.swap(index, to);
            intents.swap(index, to);
            if seated {
                assignments.swap(index, to);
            }
            if routed {
                corridors.swap(index, to);
            }
            moves_to.swap(index, to);
        }
    }
    memories.truncate(count);
    intents.truncate(count);
    corridors.truncate(count);
    assignments.truncate(count);
    for agent in (0..count).filter(|&agent| moves_to[agent] == GONE) {
        state.forget(agent);
    }
}
