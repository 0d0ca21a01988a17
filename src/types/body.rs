//! An agent once admitted: checked, in ground coordinates, and with its kind's defaults filled in.
//!
//! Most agents of a crowd differ only in their vectors. The rest is kept once, as a [`Profile`].

use super::{BadField, Goal, Kind, Location, Tag};
use crate::math::by_parts;
use crate::math::wide::{LANES, members};
use core::ops::{Deref, Range};
use glam::Vec3;

/// Everything about an agent except its id, position, velocity and goal point.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Profile {
    pub goal: Goal,
    pub push: Vec3,
    pub radius: f32,
    pub max_speed: f32,
    /// The speed below which it never chooses to go.
    pub min_speed: f32,
    /// Its top speed plus the speed of its push.
    pub pushed_speed: f32,
    /// Infinite if there is no limit.
    pub acceleration: f32,
    /// The time in which it covers its own radius at top speed. Reactions are timed by it, so a
    /// mouse and a barge behave alike, each at its own pace.
    pub time_scale: f32,
    /// Its own acceptance radius; negative if the game gave none.
    pub acceptance: f32,
    /// Its kind's `crowd.squeeze`.
    pub squeeze: f32,
    /// The index of the agent that its goal names, or [`NOBODY`]. That may be the agent itself.
    pub named: u32,
    pub group: u32,
    pub layers: u32,
    pub mask: u32,
    pub priority: i16,
    pub kind: Kind,
    pub team: u8,
    /// It does not move, turn or attack. Its `max_speed` is then zero.
    pub stunned: bool,
    pub fault: Option<BadField>,
    pub flies: bool,
    /// Whether it passes through the level's walls, as every flier does.
    pub ignores_walls: bool,
    /// A bit mask of the terrains that it may not enter.
    pub barred: u16,
    pub slowed_by_terrain: bool,
    /// The height of the ground under a flier, if the game gave it.
    pub ground_height: Option<f32>,
    pub pushed: bool,
    /// Whether it has no limit on turning or climbing.
    pub steers_freely: bool,
    /// Whether it is valid, steers, has no push, and may face any way as it moves.
    pub moves_plainly: bool,
    /// Whether it moves plainly, has some speed and is no flocker, and so may travel in lanes.
    pub cruises: bool,
    /// Whether, once it is at rest, only its neighbours and the level can give it cause to move.
    pub may_lie_dormant: bool,
    pub velocity_given: bool,
    /// What settles whether its agents coast, as kernels read it: the bits of a hash of its settings,
    /// the square of the longest move that needs no thought, and whether the velocity is given.
    pub coasting: [f32; 4],
}

/// The index of no agent.
pub(crate) const NOBODY: u32 = u32::MAX;

impl Profile {
    #[inline(always)]
    pub fn is_scripted(&self) -> bool {
        matches!(self.goal, Goal::Scripted)
    }

    /// Whether acceleration and top speed are its only limits.
    #[inline(always)]
    pub fn is_holonomic(&self) -> bool {
        self.steers_freely && self.min_speed == 0.0
    }

    /// The part of `v` along which this body can move.
    #[inline(always)]
    pub fn movable(&self, v: Vec3) -> Vec3 {
        if self.flies { v } else { crate::math::flat(v) }
    }

    #[inline(always)]
    pub fn acceptance_or(&self, usual: f32) -> f32 {
        if self.acceptance < 0.0 { usual } else { self.acceptance }
    }

    /// See [`Kind::group_key`].
    #[inline(always)]
    pub fn group_key(&self) -> u64 {
        self.kind.group_key(self.group)
    }
}

/// The whole of one agent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body<'a> {
    /// The index of its records.
    pub agent: usize,
    pub position: Vec3,
    pub tag: Tag,
    pub velocity: Vec3,
    profile: &'a Profile,
}

impl Deref for Body<'_> {
    type Target = Profile;

    #[inline(always)]
    fn deref(&self) -> &Profile {
        self.profile
    }
}

impl<'a> Body<'a> {
    #[inline(always)]
    pub fn new(
        agent: usize,
        location: &Location,
        velocity: &Vec3,
        profiles: &'a [Profile],
    ) -> Self {
        let (position, velocity, tag) =
            (by_parts(&location.position), by_parts(velocity), location.tag);
        Self { agent, position, tag, velocity, profile: &profiles[tag.profile() as usize] }
    }

    pub fn moving_at(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    #[inline(always)]
    pub fn jumped(&self) -> bool {
        self.tag.has(Tag::JUMPED)
    }

    #[inline(always)]
    pub fn scan_due(&self) -> bool {
        self.tag.has(Tag::SCAN_DUE)
    }

    #[inline(always)]
    pub fn was_pushed(&self) -> bool {
        self.tag.has(Tag::WAS_PUSHED)
    }

    #[inline(always)]
    pub fn coasts(&self) -> bool {
        self.tag.has(Tag::COASTS)
    }

    /// The index of the other agent that its goal names, or [`NOBODY`].
    #[inline(always)]
    pub fn target(&self) -> u32 {
        if self.named as usize == self.agent { NOBODY } else { self.named }
    }

    /// The fastest that it can go in this step.
    #[inline(always)]
    pub fn speed_limit(&self) -> f32 {
        if self.is_scripted() { self.velocity.length() } else { self.pushed_speed }
    }
}

/// The agents of a step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bodies<'a> {
    pub locations: &'a [Location],
    /// Empty in the report, which changes them.
    pub velocities: &'a [Vec3],
    /// Empty if no goal has a point.
    pub points: &'a [Vec3],
    /// A bit for each agent that thinks in this step.
    pub thinkers: &'a [u8],
    pub profiles: &'a [Profile],
}

impl<'a> Bodies<'a> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.locations.len()
    }

    #[inline(always)]
    pub fn at(&self, agent: usize) -> Body<'a> {
        // With no check that could fail, a velocity that goes unused costs nothing.
        let velocity = self.velocities.get(agent).unwrap_or(&Vec3::ZERO);
        Body::new(agent, &self.locations[agent], velocity, self.profiles)
    }

    /// Those who think in this step, in order.
    #[inline(always)]
    pub fn thinkers(self) -> impl Iterator<Item = Body<'a>> {
        self.thinkers_among(0..self.len())
    }

    /// The same for some `agents`, which start at a multiple of eight.
    #[inline(always)]
    pub fn thinkers_among(
        self,
        Range { start, end }: Range<usize>,
    ) -> impl Iterator<Item = Body<'a>> {
        let set = &self.thinkers[start / LANES..end.min(self.len()).div_ceil(LANES)];
        members(set).map(move |i| self.at(start + i))
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Body<'a>> + use<'a> {
        let Self { locations, velocities, profiles, .. } = *self;
        let agents = locations.iter().zip(velocities).enumerate();
        agents.map(move |(i, (location, velocity))| Body::new(i, location, velocity, profiles))
    }
}
