//! What every phase of a step may read.

use super::intent::{Intent, Routing};
use super::plans::Plans;
use super::pose::Pose;
use crate::crowd::Progress;
use crate::level::{Airspace, Level, LevelView};
use crate::math::{Dice, Space};
use crate::params::SteeringParams;
use crate::route::{Exits, Ground};
use crate::types::{Bodies, Body, Goal, PieceId, Profile, Status, Up};
use glam::{Vec2, Vec3};
use nonmax::NonMaxU32;

/// The read-only view of one step. Agents are named by the index of their records.
#[derive(Clone, Copy)]
pub(crate) struct World<'a> {
    pub bodies: Bodies<'a>,
    pub ids: &'a [u64],
    /// Each agent's place in the game's list, and the agent at each place.
    pub inputs: &'a [u32],
    pub agents: &'a [u32],
    /// As the last step left them. Empty in the phases that change them.
    pub poses: &'a [Pose],
    /// By agent, the part of its velocity which came from a push. Empty if nobody was pushed.
    pub carried: &'a [Vec3],
    pub kinds: &'a [SteeringParams],
    /// Turns what is stored on the game's axes into ground coordinates.
    pub up: Up,
    /// Whether the game is in 3D.
    pub is_3d: bool,
    pub space: Space,
    /// The instructions that kernels use.
    pub simd: fearless_simd::Level,
    pub soft_bounds: Option<[Vec3; 2]>,
    pub airspace: &'a Airspace,
    pub plans: &'a Plans,
    /// The level that bodies collide with, unless it is empty.
    pub level: Option<&'a Level>,
    /// The exit point of each body that is inside a wall. Empty until the route phase.
    pub exits: &'a Exits,
    /// What answers walkers' queries about routes and sight: the level, or a navigator that the
    /// game lent.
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
    /// The `dt` of the previous step, which produced this step's positions.
    pub last_dt: f32,
    /// The seconds of that for which solid agents did not move, because it was a lag frame.
    pub lost: f32,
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
}

impl<'a> World<'a> {
    /// The ground for one body: its barred terrain counts as wall, and it is open if the body
    /// ignores walls.
    #[inline(always)]
    pub fn ground_for(&self, body: &Profile) -> Ground<'a> {
        match self.ground {
            _ if body.ignores_walls => Ground::Open,
            Ground::Level(level) => Ground::Level(level.barring(body.barred)),
            ground => ground,
        }
    }

    /// The level that one body collides with, if any.
    #[inline(always)]
    pub fn level_for(&self, body: &Profile) -> Option<LevelView<'a>> {
        Some(self.level.filter(|_| !body.ignores_walls)?.view().barring(body.barred))
    }

    /// The point at which a body that is inside a wall will leave it.
    #[inline]
    pub fn way_out(&self, body: &Body) -> Option<Vec2> {
        let (id, centre) = (self.ids[body.agent], body.position.truncate());
        self.exits.way_out(id, self.level_for(body)?, centre, body.radius)
    }

    #[inline(always)]
    pub fn params(&self, body: &Profile) -> &'a SteeringParams {
        &self.kinds[body.kind.index()]
    }

    #[inline(always)]
    pub fn body(&self, agent: usize) -> Body<'a> {
        self.bodies.at(agent)
    }

    /// The point or velocity in the body's goal, which must have one.
    #[inline(always)]
    pub fn point(&self, body: &Body) -> Vec3 {
        self.bodies.points[body.agent]
    }

    /// The home point of [`Goal::HerdAround`].
    pub fn home(&self, body: &Body) -> Option<Vec3> {
        matches!(body.goal, Goal::HerdAround).then(|| self.point(body))
    }

    #[inline(always)]
    pub fn pose(&self, body: &Body) -> &'a Pose {
        &self.poses[body.agent]
    }

    /// The part of its velocity which came from a push.
    #[inline(always)]
    pub fn carried(&self, body: &Body) -> Vec3 {
        if body.was_pushed() { self.carried[body.agent] } else { Vec3::ZERO }
    }

    /// `dt` and `last_dt` for an agent that has `coasted`: as if the game had stepped only when it
    /// thought. Goals hold at any frame rate, so they need not know.
    #[inline(always)]
    pub fn times_after(&self, coasted: f32) -> (f32, f32) {
        (self.dt + coasted * f32::from(self.dt > 0.0), self.last_dt + coasted)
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

    /// An agent as [`Intent::target`] holds it.
    #[inline(always)]
    pub fn as_target(&self, body: &Body) -> Option<NonMaxU32> {
        NonMaxU32::new(self.inputs[body.agent])
    }

    /// The agent that `intent` goes to attack.
    #[inline(always)]
    pub fn chased(&self, intent: &Intent) -> Option<usize> {
        Some(self.agents[intent.target.filter(|_| intent.chases)?.get() as usize] as usize)
    }

    /// The agent that the route of `intent` leads to.
    #[inline(always)]
    pub fn route_target(&self, intent: &Intent) -> Option<Body<'a>> {
        let target = intent.target.filter(|_| intent.routing == Routing::Usual)?;
        Some(self.body(self.agents[target.get() as usize] as usize))
    }

    /// The id of the agent that `intent` goes to attack.
    #[inline(always)]
    pub fn chased_id(&self, intent: &Intent) -> Option<u64> {
        self.chased(intent).map(|target| self.ids[target])
    }

    #[inline(always)]
    pub fn piece_id(&self, body: &Body, intent: &Intent) -> Option<PieceId> {
        if let (Status::AtLink, Ground::Lent(navigator)) = (intent.status, self.ground) {
            return navigator.link_at(intent.via, intent.destination, body.radius);
        }
        Some(self.level?.piece(intent.terms().piece?)?.0)
    }

    /// The agent that `body`'s goal names, if it is present and valid.
    #[inline(always)]
    pub fn target(&self, body: &Body) -> Option<Body<'a>> {
        let target = body.target() as usize;
        (target < self.bodies.len()).then(|| self.body(target))
    }
}

impl Progress {
    /// Whether a wall stood between the agent and its goal in the last step.
    pub fn is_out_of_sight(&self, world: &World<'_>) -> bool {
        self.out_of_sight && !world.ground.is_open()
    }
}
