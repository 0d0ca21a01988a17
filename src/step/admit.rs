//! Checks this step's agents, and matches each with what is remembered of it.

use super::batch::RUN;
use super::census::Census;
use super::profiles::Profiles;
use super::route::Guide;
use super::state::State;
use crate::avoid::extent;
use crate::goal::{Memory, World};
use crate::index::Sorter;
use crate::math::threads::{self, BATCH};
use crate::math::{fetch_ahead, is_zero, make_room, refill, set_len, unit_or_zero};
use crate::neighbours::Points;
use crate::params::SteeringParams;
use crate::types::{Agent, BadField, Bodies, Body, Course, Error, MAX_AGENTS, NOBODY, Site};
use alloc::vec::Vec;
use glam::Vec3;

/// This step's agents. Until [`Arrivals::admit`], no lasting state has been touched.
#[derive(Default)]
pub(crate) struct Arrivals {
    /// It holds their ids until they have been admitted.
    sorter: Sorter,
    sites: Vec<Site>,
    courses: Vec<Course>,
    profiles: Profiles,
    facings: Vec<(u32, Vec3)>,
    /// The agents with a bad value, in order.
    invalid: Vec<u32>,
}

impl Arrivals {
    pub fn begin(&mut self, expected: usize, dt: f32) -> Result<(), Error> {
        if !(0.0..=f32::MAX).contains(&dt) {
            return Err(Error::InvalidTimeStep { dt });
        }
        if expected > MAX_AGENTS {
            return Err(Error::TooManyAgents { limit: MAX_AGENTS });
        }
        self.sorter.words().clear();
        self.sites.clear();
        self.courses.clear();
        self.profiles.clear();
        self.facings.clear();
        self.invalid.clear();
        self.make_room(expected);
        Ok(())
    }

    fn make_room(&mut self, count: usize) {
        make_room(self.sorter.words(), 2 * count);
        make_room(&mut self.sites, count);
        make_room(&mut self.courses, count);
    }

    // Inlined into a game's loop, most of this folds away; but not if that loop is unoptimised.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn add(
        &mut self,
        agent: &Agent<Vec3>,
        kinds: &[SteeringParams],
        deep: bool,
    ) -> Result<(), Error> {
        let (sort, index) = (self.profiles.find(agent, kinds, deep)?, self.sites.len());
        if index == MAX_AGENTS {
            return Err(Error::TooManyAgents { limit: MAX_AGENTS });
        }
        if index == self.sites.capacity() {
            self.make_room(index + 1);
        }
        let (profile, mut velocity) =
            (&self.profiles.list[sort as usize], agent.velocity.unwrap_or_default());
        if profile.fault.is_some() {
            velocity = Vec3::ZERO;
            self.invalid.push(index as u32);
        } else if let Some(facing) = agent.facing {
            let facing = unit_or_zero(profile.movable(facing));
            self.facings.extend((!is_zero(facing)).then_some((index as u32, facing)));
        }
        if !profile.is_scripted() {
            velocity = profile.movable(velocity);
        }
        self.sorter.words().push(agent.id);
        self.sites.push(Site::new(agent.position, sort));
        self.courses.push(Course { velocity, point: agent.point.unwrap_or_default() });
        Ok(())
    }

    pub(super) fn census(&self) -> Census {
        self.profiles.census
    }

    pub(super) fn bodies_and_sorter(&mut self) -> (Bodies<'_>, &mut Sorter) {
        let Self { sites, courses, profiles, sorter, .. } = self;
        (Bodies { sites, courses, profiles: &profiles.list }, sorter)
    }

    /// Puts the memories in this step's order. `spare` is working memory.
    pub(super) fn admit(&mut self, state: &mut State, spare: &mut Vec<u32>) -> Result<(), Error> {
        let ids = self.sorter.words();
        if *ids != state.roster.ids {
            make_room(ids, ids.len() + state.roster.ids.len());
            ids.extend(&state.roster.ids);
            let (new, old) = ids.split_at(self.sites.len());
            if let Err(id) = state.roster.replace(new) {
                return state
                    .roster
                    .replace(old)
                    .and(Err(id))
                    .map_err(|id| Error::DuplicateId { id });
            }
            reorder(state, old, spare);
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

    /// Advances each agent's timers, and fills in what the game left out. `world` has no bodies yet.
    pub(super) fn recall(&mut self, world: &World<'_>, memories: &mut [Memory]) {
        let batches = self.sites.chunks_mut(BATCH).zip(self.courses.chunks_mut(BATCH));
        // The passes before and after this one go forward, so both ends are still in the cache.
        let jobs = batches.zip(memories.chunks_mut(BATCH)).enumerate().rev();
        threads::run_all(jobs, |(batch, ((sites, courses), memories))| {
            for (i, ((site, course), memory)) in
                sites.iter_mut().zip(courses).zip(memories).enumerate()
            {
                fetch_ahead(memory, RUN);
                let mut body = Body::new(batch * BATCH + i, site, course, &self.profiles.list);
                if body.fault.is_none() {
                    memory.recall(world, &mut body);
                    site.flag(&body);
                    course.velocity = body.velocity;
                } else {
                    // It waits here until the index has been built without it.
                    let lost = body.fault == Some(BadField::Position);
                    course.point = if lost { memory.position } else { site.position };
                    site.position = Vec3::NAN;
                }
            }
        });
    }

    /// Indexes the valid agents.
    pub(super) fn index(&mut self, world: &World<'_>, points: &mut Points) {
        let (census, (bodies, sorter)) = (self.census(), self.bodies_and_sorter());
        let extent = |agent: usize| {
            if census.minds_others() { extent(&bodies.at(agent), world.dt) } else { 0.0 }
        };
        refill(&mut points.ids, world.ids.iter().copied());
        points.tree.space = world.space;
        points.rebuild(bodies.sites, extent, !census.fliers, sorter);
        points.tree.deep |= census.fliers;
        for &agent in &self.invalid {
            self.sites[agent as usize].position = self.courses[agent as usize].point;
        }
    }
}

/// Moves what is remembered from the order of `old_ids` to that of the roster. It works in place:
/// a second array of memories would be a third of an agent's cost.
fn reorder(state: &mut State, old_ids: &[u64], moves_to: &mut Vec<u32>) {
    let State { roster, memories, guides, .. } = state;
    let new_index = |&id: &u64| roster.index_of(id).map_or(NOBODY, |index| index as u32);
    refill(moves_to, old_ids.iter().map(new_index));
    let (count, guided) = (roster.ids.len(), !guides.is_empty());
    let room = count.max(memories.len());
    set_len(moves_to, room, NOBODY);
    set_len(memories, room, Memory::default());
    set_len(guides, if guided { room } else { 0 }, Guide::None);
    for index in 0..room {
        while ![index as u32, NOBODY].contains(&moves_to[index]) {
            let to = moves_to[index] as usize;
            memories.swap(index, to);
            if guided {
                guides.swap(index, to);
            }
            moves_to.swap(index, to);
        }
    }
    memories.truncate(count);
    guides.truncate(count);
    for agent in (0..count).filter(|&agent| moves_to[agent] == NOBODY) {
        state.forget(agent);
    }
}
