//! The admit phase: checks this step's agents, and matches each with what is remembered of it.

use super::census::Census;
use super::profiles::Profiles;
use super::recall::Recall;
use super::roster::Roster;
use super::state::State;
use crate::goal::{Memory, Pose, World};
use crate::index::Sorter;
use crate::math::threads::{self, BATCH};
use crate::math::wide::LANES;
use crate::math::{LEAD, fetch_at, is_zero, set_len, unit_or_zero};
use crate::params::SteeringParams;
use crate::types::{Agent, Bodies, Error, Location, MAX_AGENTS, NOBODY};
use alloc::vec::Vec;
use glam::Vec3;

/// This step's agents. Until [`Input::admit`], no lasting state has been touched.
///
/// Most of its lists are by agent. At first it takes each input to be the agent that it was in the last step.
#[derive(Default)]
pub(crate) struct Input {
    count: usize,
    /// Whether any input is not the agent that it was.
    pub(super) has_changed: bool,
    /// It holds the ids, by input, until they are admitted.
    pub(super) sorter: Sorter,
    locations: Vec<Location>,
    /// Empty if the game gave none, and current only for those that it did.
    velocities: Vec<Vec3>,
    /// Empty if no goal has a point.
    points: Vec<Vec3>,
    thinkers: Vec<u8>,
    profiles: Profiles,
    /// Inputs, and the facings that they gave.
    facings: Vec<(u32, Vec3)>,
    /// The agents with a bad value, in order. Until they are admitted, their inputs.
    pub(super) invalid: Vec<u32>,
}

impl Input {
    /// `agents` are the roster's.
    pub fn begin(&mut self, expected: usize, agents: &[u32], dt: f32) -> Result<(), Error> {
        if !(0.0..=f32::MAX).contains(&dt) {
            return Err(Error::InvalidTimeStep { dt });
        }
        if expected > MAX_AGENTS {
            return Err(Error::TooManyAgents { limit: MAX_AGENTS });
        }
        (self.count, self.has_changed) = (0, false);
        self.points.clear();
        self.velocities.clear();
        self.profiles.clear();
        self.facings.clear();
        self.invalid.clear();
        self.set_len(expected.max(agents.len()));
        Ok(())
    }

    fn set_len(&mut self, count: usize) {
        self.sorter.words(count);
        set_len(&mut self.locations, count, Location::default());
        for vectors in [&mut self.velocities, &mut self.points] {
            if !vectors.is_empty() {
                set_len(vectors, count, Vec3::ZERO);
            }
        }
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Error> {
        if self.count == MAX_AGENTS {
            return Err(Error::TooManyAgents { limit: MAX_AGENTS });
        }
        self.set_len(self.locations.capacity().clamp(self.count + 1, MAX_AGENTS));
        Ok(())
    }

    /// `agents` and `ids` are the roster's.
    // Inlined into a game's loop, most of this folds away; but not if that loop is unoptimised.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn add(
        &mut self,
        agent: &Agent<Vec3>,
        (agents, ids): (&[u32], &[u64]),
        kinds: &[SteeringParams],
        is_3d: bool,
    ) -> Result<(), Error> {
        let ((profile, is_valid), input) = (self.profiles.find(agent, kinds, is_3d)?, self.count);
        let (index, later) = (presumed(agents, input), presumed(agents, input + LEAD));
        fetch_at(&self.locations, later);
        fetch_at(ids, later);
        if index >= self.locations.len() {
            self.grow()?;
        }
        self.count += 1;
        self.locations[index] = Location::new(agent.position, profile);
        self.sorter.0.as_flattened_mut()[input] = agent.id;
        self.has_changed |= index >= ids.len() || ids[index] != agent.id;
        if let Some(velocity) = agent.velocity {
            let profile = &self.profiles.list[profile as usize];
            let velocity = if profile.is_scripted() { velocity } else { profile.movable(velocity) };
            put(&mut self.velocities, self.locations.len(), [index, later], velocity);
        }
        if !is_valid {
            self.invalid.push(input as u32);
        } else if let Some(facing) = agent.facing {
            let facing = unit_or_zero(self.profiles.list[profile as usize].movable(facing));
            self.facings.extend((!is_zero(facing)).then_some((input as u32, facing)));
        }
        if let Some(point) = agent.point {
            put(&mut self.points, self.locations.len(), [index, later], point);
        }
        Ok(())
    }

    pub(super) fn census(&self) -> Census {
        self.profiles.census
    }

    pub(super) fn bodies<'a>(&'a self, velocities: &'a [Vec3]) -> Bodies<'a> {
        let Self { locations, points, thinkers, profiles, .. } = self;
        Bodies { locations, velocities, points, thinkers, profiles: &profiles.list }
    }

    /// Matches the agents with their records.
    pub(super) fn admit(&mut self, state: &mut State) -> Result<(), Error> {
        if self.has_changed || self.count != state.roster.ids.len() {
            let roster = Roster::new(self.sorter.words(self.count).to_vec())
                .map_err(|id| Error::DuplicateId { id })?;
            let old = state.enrol(roster);
            self.has_changed = true;
            self.reorder(&old.agents, &state.roster.agents);
        }
        self.set_len(self.count);
        let agents = &state.roster.agents;
        for &(input, facing) in &self.facings {
            let pose = &mut state.poses[agents[input as usize] as usize];
            if core::mem::replace(&mut pose.facing, facing) != facing {
                pose.thought.rouse(0.0);
            }
        }
        self.invalid.iter_mut().for_each(|input| *input = agents[*input as usize]);
        self.invalid.sort_unstable();
        for profile in &mut self.profiles.list {
            let named = profile.goal.target().and_then(|id| state.roster.index_of(id));
            let valid = |index: &u32| self.invalid.binary_search(index).is_err();
            profile.named = named.map(|index| index as u32).filter(valid).unwrap_or(NOBODY);
        }
        Ok(())
    }

    /// Moves each input from the agent that it was presumed to be, by the `old` roster, to its own.
    fn reorder(&mut self, old: &[u32], agents: &[u32]) {
        const NOWHERE: u64 = u64::MAX;
        let Self { sorter, locations, velocities, points, .. } = self;
        let moves_to = sorter.words(locations.len());
        moves_to.fill(NOWHERE);
        for (input, &agent) in agents.iter().enumerate() {
            moves_to[presumed(old, input)] = agent.into();
        }
        for index in 0..moves_to.len() {
            while ![index as u64, NOWHERE].contains(&moves_to[index]) {
                let to = moves_to[index] as usize;
                locations.swap(index, to);
                for vectors in [&mut *velocities, &mut *points] {
                    if !vectors.is_empty() {
                        vectors.swap(index, to);
                    }
                }
                moves_to.swap(index, to);
            }
        }
    }

    /// See [`lag::hold_back`](super::lag::hold_back).
    pub(super) fn hold_back(&mut self, world: &World<'_>, think_budget: u32) -> f32 {
        super::lag::hold_back(world, think_budget, &mut self.profiles.list)
    }

    /// Advances each agent's timers, and fills in what the game left out. `world` has no bodies yet.
    pub(super) fn recall(
        &mut self,
        world: &World<'_>,
        poses: &mut [Pose],
        velocities: &mut [Vec3],
        memories: &mut [Memory],
    ) {
        let Self { locations, velocities: given, points, thinkers, profiles, .. } = self;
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
                let [given, points] =
                    [&*given, &*points].map(|all| all.get(first..).unwrap_or_default());
                Recall {
                    first,
                    locations,
                    velocities,
                    given,
                    points,
                    poses,
                    memories,
                    thinkers,
                    profiles,
                }
                .run(world);
            },
        );
        if self.profiles.list.iter().any(|profile| profile.slowed_by_terrain) {
            super::terrain::slow_down(world, &mut self.locations, &mut self.profiles.list);
        }
    }
}

/// Sets one of the `count` items of a list that is empty until it is needed, and prefetches a later one.
#[inline(always)]
fn put(vectors: &mut Vec<Vec3>, count: usize, [index, later]: [usize; 2], vector: Vec3) {
    #[cold]
    fn fill(vectors: &mut Vec<Vec3>, count: usize) {
        set_len(vectors, count, Vec3::ZERO);
    }
    if index >= vectors.len() {
        fill(vectors, count);
    }
    fetch_at(vectors, later);
    vectors[index] = vector;
}

/// The agent that an `input` is if the roster, which has these `agents`, has not changed.
#[inline(always)]
fn presumed(agents: &[u32], input: usize) -> usize {
    if input < agents.len() { agents[input] as usize } else { input }
}
