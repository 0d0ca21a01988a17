//! Goals. Each turns what an agent senses and remembers into an [`Intent`].

mod breadth;
pub(crate) mod chase;
pub(crate) mod companies;
pub(crate) mod fear;
pub(crate) mod flock;
pub(crate) mod follow;
pub(crate) mod formation;
pub(crate) mod gathering;
pub(crate) mod herd;
mod horizon;
mod intent;
mod memory;
mod plans;
pub(crate) mod progress;
pub(crate) mod rings;
mod script;
mod slate;
pub(crate) mod surroundings;
pub(crate) mod travel;
pub(crate) mod turns;
mod wander;

pub(crate) use intent::{Aim, Intent, Party};
pub(crate) use memory::{GoalMemory, Memory};
pub(crate) use plans::{Plans, check_path, check_shape};
pub(crate) use slate::{Finding, Gaze, Resolve, Slate};

use crate::level::{Airspace, Ground, Level};
use crate::math::{Dice, Space};
use crate::params::SteeringParams;
use crate::types::{Bodies, Body, Goal, Profile, Status, Up};
use glam::Vec3;

/// What every goal may read in one step. Agents are named by their index in the input.
#[derive(Clone, Copy)]
pub(crate) struct World<'a> {
    pub bodies: Bodies<'a>,
    pub ids: &'a [u64],
    pub kinds: &'a [SteeringParams],
    /// Turns what is stored on the game's axes into ground coordinates.
    pub up: Up,
    /// Whether the game is in 3D.
    pub deep: bool,
    pub space: Space,
    pub soft_bounds: Option<[Vec3; 2]>,
    pub airspace: &'a Airspace,
    pub plans: &'a Plans,
    /// The walls that are hard, if there are any.
    pub level: Option<&'a Level>,
    /// Who answers for walkers: the same level, unless the game lent a navigator.
    pub ground: Ground<'a>,
    pub route_budget: u32,
    pub seed: u64,
    /// Steps taken before this one.
    pub tick: u64,
    /// Seconds gone by before it.
    pub clock: f64,
    pub dt: f32,
    /// The time over which the positions now observed came about.
    pub last_dt: f32,
}

/// What an agent's lasting luck is for. Each use gets numbers of its own.
#[derive(Clone, Copy)]
pub(crate) enum Luck {
    ScanPhase,
    Flank,
    Burst,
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

    /// The agent that `body`'s goal names, if it is present and valid.
    #[inline(always)]
    pub fn target(&self, body: &Body) -> Option<Body<'a>> {
        let target = body.target() as usize;
        (target < self.bodies.len()).then(|| self.body(target))
    }
}

/// What was worked out for all agents together, before each is asked.
pub(crate) struct Briefing<'a> {
    pub companies: &'a companies::Companies,
    pub alarms: &'a [Vec3],
    /// Whether there are any.
    pub flockers: bool,
}

/// Sets `intent` to what the agent's goal asks of it in this step. An invalid agent's goal is idle.
#[inline(always)]
pub(crate) fn intend(
    world: &World<'_>,
    briefing: &Briefing<'_>,
    body: &Body,
    slate: &Slate,
    intent: &mut Intent,
    memory: &mut Memory,
) {
    // Each arm writes for itself; through one shared temporary, the copy would stall.
    match body.goal {
        Goal::Idle => {
            *intent = body.fault.map_or_else(
                || gathering::idle(body, memory),
                |field| Intent::stand(body, Status::Invalid(field)),
            )
        }
        Goal::Scripted => *intent = Intent::stand(body, Status::Scripted),
        Goal::Chase(_) => chase::intend(world, body, slate, memory, intent),
        Goal::Herd | Goal::HerdAround => *intent = herd::intend(world, briefing, body, memory),
        Goal::Flock | Goal::FlockTo => *intent = flock::intend(world, body, memory),
        Goal::Flee(_) => *intent = fear::flee(world, body, memory),
        Goal::Wander => *intent = wander::intend(world, body, memory),
        Goal::Follow(_) => *intent = follow::leader(world, body),
        Goal::FollowPath(..) => *intent = follow::path(world, body, memory),
        Goal::InFormation(..) => *intent = formation::intend(world, body, memory),
        Goal::MoveTo => *intent = gathering::move_to(world, body, body.point),
        Goal::MoveAt => *intent = Intent::at(body, body.point),
    }
}
