//! The admit phase: checks this step's agents, and matches each with what is remembered of it.

use super::census::Census;
use super::profiles::Profiles;
use super::recall::Recall;
use super::state::State;
use crate::goal::{Intent, Memory, Pose, World};
use crate::math::threads::{self, BATCH};
use crate::math::wide::LANES;
use crate::math::{is_zero, make_room, refill, set_len, unit_or_zero};
use crate::params::SteeringParams;
use crate::route::Corridor;
use crate::types::NOBODY;
use crate::types::{Agent, Bodies, Error, Location, MAX_AGENTS};
use alloc::vec::Vec;
use fearless_simd::Level;
use glam::Vec3;
use nonmax::NonMaxU32;

/// This step's agents. Until [`Input::admit`], no lasting state has been touched.
#[derive(Default)]
pub(crate) struct Input {
    /// Once they are admitted, the sorter has the use of this memory.
    pub(super) ids: Vec<u64>,
    locations: Vec<Location>,
    /// Until [`Input::recall`], only those that the game gave are current.
    velocities: Vec<Vec3>,
    points: Vec<Vec3>,
    thinkers: Vec<u8>,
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
        set_len(&mut self.velocities, count, Vec3::ZERO);
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Error> {
        let count = self.locations.len();
        if count == MAX_AGENTS {
            return Err(Error::TooManyAgents { limit: MAX_AGENTS });
        }
        self.make_room(self.locations.capacity().clamp(count + 1, MAX_AGENTS));
        Ok(())
    }

    // Inlined into a game's loop, most of this folds away; but not if that loop is unoptimised.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn add(
        &mut self,
        agent: &Agent<Vec3>,
        kinds: &[SteeringParams],
        is_3d: bool,
    ) -> Result<(), Error> {
        let ((profile, is_valid), index) =
            (self.profiles.find(agent, kinds, is_3d)?, self.locations.len());
        if index == self.velocities.len() {
            self.grow()?;
        }
        self.locations.push(Location::new(agent.position, profile));
        self.ids.push(agent.id);
        if let Some(velocity) = agent.velocity {
            let profile = &self.profiles.list[profile as usize];
            self.velocities[index] =
                if profile.is_scripted() { velocity } else { profile.movable(velocity) };
        }
        if !is_valid {
            self.invalid.push(index as u32);
        } else if let Some(facing) = agent.facing {
            let facing = unit_or_zero(self.profiles.list[profile as usize].movable(facing));
            self.facings.extend((!is_zero(facing)).then_some((index as u32, facing)));
        }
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
        let Self { locations, velocities, points, thinkers, profiles, .. } = self;
        Bodies { locations, velocities, points, thinkers, profiles: &profiles.list }
    }

    /// Puts the memories in this step's order.
    pub(super) fn admit(&mut self, state: &mut State) -> Result<(), Error> {
        if self.ids != *state.roster.ids {
            let old_ids =
                state.roster.replace(&self.ids).map_err(|id| Error::DuplicateId { id })?;
            reorder(state, &old_ids, &mut self.ids);
        }
        for &(agent, facing) in &self.facings {
            state.poses[agent as usize].facing = facing;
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
    pub(super) fn recall(
        &mut self,
        world: &World<'_>,
        level: Level,
        poses: &mut [Pose],
        memories: &mut [Memory],
    ) {
        let Self { locations, velocities, points, thinkers, profiles, .. } = self;
        velocities.truncate(locations.len());
        set_len(points, if points.is_empty() { 0 } else { locations.len() }, Vec3::ZERO);
        set_len(thinkers, locations.len().div_ceil(LANES), 0);
        let inputs = locations.chunks_mut(BATCH).zip(velocities.chunks_mut(BATCH));
        let records = poses.chunks_mut(BATCH).zip(memories.chunks_mut(BATCH));
        let jobs = inputs.zip(records).zip(thinkers.chunks_mut(BATCH / LANES));
        // Go backwards: the passes before and after this one go forwards, so each starts on what
        // the last left in the cache.
        threads::run_all(
            jobs.enumerate().rev(),
            |(batch, (((locations, velocities), (poses, memories)), thinkers))| {
                let (first, profiles) = (batch * BATCH, &profiles.list);
                let points = points.get(first..).unwrap_or_default();
                Recall {
                    first,
                    locations,
                    velocities,
                    points,
                    poses,
                    memories,
                    thinkers,
                    profiles,
                }
                .run(world, level);
            },
        );
        if self.profiles.list.iter().any(|profile| profile.slowed_by_terrain) {
            super::terrain::slow_down(world, &mut self.locations, &mut self.profiles.list);
        }
    }
}

/// Reorders all that is kept for each agent, from the order of `old_ids` to that of the
/// roster. It works in place, because a second array would add a third to the memory that an
/// agent takes.
fn reorder(state: &mut State, old_ids: &[u64], moves_to: &mut Vec<u64>) {
    const GONE: u64 = u64::MAX;
    let State { roster, poses, memories, intents, corridors, assignments, .. } = state;
    let new_index = |&id: &u64| roster.index_of(id).map_or(GONE, |index| index as u64);
    refill(moves_to, old_ids.iter().map(new_index));
    for (intent, pose) in intents.iter_mut().zip(&mut *poses) {
        if let Some(target) = intent.target {
            intent.target = NonMaxU32::new(moves_to[target.get() as usize] as u32);
            if intent.target.is_none() {
                pose.thought.next_in = 0.0;
            }
        }
    }
    let (count, routed) = (roster.ids.len(), !corridors.is_empty());
    let room = count.max(memories.len());
    set_len(moves_to, room, GONE);
    set_len(poses, room, Pose::default());
    set_len(memories, room, Memory::default());
    set_len(intents, room, Intent::default());
    let seated = !assignments.is_empty();
    set_len(assignments, if seated { room } else { 0 }, Default::default());
    set_len(corridors, if routed { room } else { 0 }, Corridor::default());
    for index in 0..room {
        while ![index as u64, GONE].contains(&moves_to[index]) {
            let to = moves_to[index] as usize;
            poses.swap(index, to);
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
    poses.truncate(count);
    memories.truncate(count);
    intents.truncate(count);
    corridors.truncate(count);
    assignments.truncate(count);
    for agent in (0..count).filter(|&agent| moves_to[agent] == GONE) {
        state.forget(agent);
    }
}
