//! An agent once admitted: checked, in ground coordinates, and with its kind's defaults filled in.
//!
//! Most agents of a crowd differ only in their vectors. The rest is kept once, as a [`Profile`].

use super::{BadField, Goal, Kind};
use crate::math::wide::members;
use core::ops::Deref;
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

/// Where an agent is. Phases that go through agents out of order read only this, so it is small.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Location {
    pub position: Vec3,
    /// The index of its profile in the low 26 bits, and six flags above.
    tag: u32,
}

impl Location {
    const JUMPED: u32 = 1 << 31;
    const SCAN_DUE: u32 = 1 << 30;
    const COASTS: u32 = 1 << 29;
    const UNSEEN: u32 = 1 << 28;
    const FOLLOWS_ROUTE: u32 = 1 << 27;
    const WAS_PUSHED: u32 = 1 << 26;

    #[inline(always)]
    pub const fn new(position: Vec3, profile: u32) -> Self {
        Self { position, tag: profile }
    }

    /// Its position, and a fourth number that is quick to load with that.
    #[inline(always)]
    pub fn as_row(&self) -> [f32; 4] {
        self.position.extend(f32::from_bits(self.tag)).into()
    }

    #[inline(always)]
    pub fn at(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    #[inline(always)]
    pub fn is_due_to_scan(&self) -> bool {
        self.tag & Self::SCAN_DUE != 0
    }

    /// See [`Body::separates`].
    #[inline(always)]
    pub fn separates(&self) -> bool {
        self.tag & (Self::SCAN_DUE | Self::FOLLOWS_ROUTE) == Self::SCAN_DUE
    }

    #[inline(always)]
    pub fn profile(&self) -> u32 {
        self.tag & (Self::WAS_PUSHED - 1)
    }

    #[inline(always)]
    pub fn coasts(&self) -> bool {
        self.tag & Self::COASTS != 0
    }

    /// Whether part of its velocity came from a push.
    #[inline(always)]
    pub fn was_pushed(&self) -> bool {
        self.tag & Self::WAS_PUSHED != 0
    }

    /// Whether it has just been spawned or teleported.
    #[inline(always)]
    pub fn is_new(&self) -> bool {
        self.tag & (Self::UNSEEN | Self::JUMPED) != 0
    }

    #[inline(always)]
    pub fn set_profile(&mut self, profile: u32) {
        self.tag = self.tag - self.profile() + profile;
    }

    #[inline(always)]
    pub fn flag(&mut self, body: &Body<'_>, seen: bool, was_pushed: bool) {
        self.tag |= (u32::from(!seen) * Self::UNSEEN)
            | (u32::from(was_pushed) * Self::WAS_PUSHED)
            | (u32::from(body.jumped) * Self::JUMPED)
            | (u32::from(body.follows_route) * Self::FOLLOWS_ROUTE)
            | (u32::from(body.scan_due) * Self::SCAN_DUE);
    }

    #[inline(always)]
    pub fn coast_if(&mut self, coasts: bool) {
        self.tag |= u32::from(coasts) * Self::COASTS;
    }
}

/// The whole of one agent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body<'a> {
    /// The index of its records.
    pub agent: usize,
    pub position: Vec3,
    pub velocity: Vec3,
    /// The point or velocity in its goal, if that has one.
    pub point: Vec3,
    /// Whether it was teleported since the last step.
    pub jumped: bool,
    /// Whether it scans its neighbours in this step.
    pub scan_due: bool,
    /// Whether it thinks by turns, and a wall stood between it and its goal when it last did.
    pub follows_route: bool,
    /// Whether it keeps its last intent and course in this step, and does not think.
    pub coasts: bool,
    /// The index of its profile.
    pub profile_index: u32,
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
        [velocity, point]: [Vec3; 2],
        profiles: &'a [Profile],
    ) -> Self {
        Self {
            agent,
            position: location.position,
            velocity,
            point,
            jumped: location.tag & Location::JUMPED != 0,
            scan_due: location.tag & Location::SCAN_DUE != 0,
            follows_route: location.tag & Location::FOLLOWS_ROUTE != 0,
            coasts: location.coasts(),
            profile_index: location.profile(),
            profile: &profiles[location.profile() as usize],
        }
    }

    /// The index of the other agent that its goal names, or [`NOBODY`].
    #[inline(always)]
    pub fn target(&self) -> u32 {
        if self.named as usize == self.agent { NOBODY } else { self.named }
    }

    /// Whether a chaser sums its separation in this step. A route has no use for that.
    #[inline(always)]
    pub fn separates(&self) -> bool {
        self.scan_due & !self.follows_route
    }

    /// The home point of [`Goal::HerdAround`].
    #[inline(always)]
    pub fn home(&self) -> Option<Vec3> {
        matches!(self.goal, Goal::HerdAround).then_some(self.point)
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
        // With no check that could fail, a vector that goes unused costs nothing.
        let of = |vectors: &[Vec3]| *vectors.get(agent).unwrap_or(&Vec3::ZERO);
        Body::new(
            agent,
            &self.locations[agent],
            [of(self.velocities), of(self.points)],
            self.profiles,
        )
    }

    /// Those who think in this step, in order.
    #[inline(always)]
    pub fn thinkers(self) -> impl Iterator<Item = Body<'a>> {
        members(self.thinkers).map(move |agent| self.at(agent))
    }

    /// From agent `first` on.
    #[inline(always)]
    pub fn iter_from(&self, first: usize) -> impl Iterator<Item = Body<'a>> + use<'a> {
        let Self { locations, velocities, points, profiles, .. } = *self;
        let agents = locations[first..].iter().zip(&velocities[first..]).enumerate();
        agents.map(move |(i, (location, &velocity))| {
            let point = points.get(first + i).copied().unwrap_or_default();
            Body::new(first + i, location, [velocity, point], profiles)
        })
    }
}
