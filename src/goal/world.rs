//! What every phase of a step may read.

use super::intent::Intent;
use super::plans::Plans;
use crate::level::{Airspace, Ground, Level};
use crate::math::{Dice, Space};
use crate::params::SteeringParams;
use crate::types::{Bodies, Body, PieceId, Profile, Up};
use glam::Vec3;

/// The read-only view of one step. Agents are named by their index in the input.
#[derive(Clone, Copy)]
pub(crate) struct World<'a> {
    pub bodies: Bodies<'a>,
    pub ids: &'a [u64],
    pub kinds: &'a [SteeringParams],
    /// Turns what is stored on the game's axes into ground coordinates.
    pub up: Up,
    /// Whether the game is in 3D.
    pub is_3d: bool,
    pub space: Space,
    pub soft_bounds: Option<[Vec3; 2]>,
    pub airspace: &'a Airspace,
    pub plans: &'a Plans,
    /// The walls that are hard, if there are any.
    pub level: Option<&'a Level>,
    /// Who answers for walkers: the same level, unless the game lent a navigator.
    pub ground: Ground<'a>,
    pub route_budget: u32,
    /// The agent whose move is to be explained.
    pub watched: Option<usize>,
    pub seed: u64,
    /// Steps taken before this one.
    pub tick: u64,
    /// Seconds gone by before it.
    pub clock: f64,
    pub dt: f32,
    /// The time over which the positions now observed came about.
    pub last_dt: f32,
}

/// Streams of random numbers that are fixed for each agent.
#[derive(Clone, Copy)]
pub(crate) enum Luck {
    /// When in each interval it scans its neighbours.
    ScanPhase,
    /// The side and the heading that it favours, in any goal.
    Temperament,
    /// The way that it leaves a pile.
    Burst,
    /// How hard it presses when it is held up.
    Assertiveness,
}

impl<'a> World<'a> {
    /// Walls are nothing to a flier.
    #[inline(always)]
    pub fn ground_for(&self, body: &Body) -> Ground<'a> {
        if body.flies { Ground::Open } else { self.ground }
    }

    #[inline(always)]
    pub fn params(&self, body: &Profile) -> &'a SteeringParams {
        &self.kinds[body.kind.index()]
    }

    #[inline(always)]
    pub fn body(&self, agent: usize) -> Body<'a> {
        self.bodies.at(agent)
    }

    /// Random numbers that are new in every step.
    #[inline]
    pub fn dice(&self, agent: usize) -> Dice {
        Dice::new(self.seed, self.ids[agent], self.tick)
    }

    /// Random numbers that are the same in every step.
    #[inline]
    pub fn luck(&self, agent: usize, purpose: Luck) -> Dice {
        Dice::new(self.seed, self.ids[agent], u64::MAX - purpose as u64)
    }

    /// The id of the agent that `intent` goes to attack.
    #[inline(always)]
    pub fn chased_id(&self, intent: &Intent) -> Option<u64> {
        intent.target.filter(|_| intent.chases).map(|target| self.ids[target as usize])
    }

    #[inline(always)]
    pub fn piece_id(&self, intent: &Intent) -> Option<PieceId> {
        Some(self.level?.piece(intent.piece?)?.0)
    }

    /// The agent that `intent` goes after.
    #[inline(always)]
    pub fn target_of(&self, intent: &Intent) -> Option<Body<'a>> {
        intent.target.map(|target| self.body(target as usize))
    }

    /// The agent that `body`'s goal names, if it is present and valid.
    #[inline(always)]
    pub fn target(&self, body: &Body) -> Option<Body<'a>> {
        let target = body.target() as usize;
        (target < self.bodies.len()).then(|| self.body(target))
    }
}
