//! What is remembered about one agent from one thought to the next.

use super::any_goal::memory::AnyGoalMemory;
use super::chase::{ChaseMemory, Order};
use super::escape::Escape;
use super::flock::FlockMemory;
use super::formation::FormationMemory;
use super::herd::HerdMemory;
use super::path::PathMemory;
use super::script::Script;
use super::timer::{TIMER_SLACK, with_remainder};
use super::{Luck, Pose, World};
use crate::crowd::Progress;
use crate::math::{is_zero, max, min, unit_or_zero};
use crate::params::SteeringParams;
use crate::types::{Body, Goal, Status, Tag};
use glam::Vec3;

/// A move longer than this many radii, and this many times what its speed explains, is a teleport.
pub(crate) const TELEPORT: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Memory {
    /// Seconds from its last thought until it may attack. In the step in which that runs out, it is
    /// the negative remainder.
    pub cooldown: f32,
    /// Its radius and layers when it was seen last, for casts against it.
    pub radius: f32,
    pub layers: u32,
    /// The destination last flagged as changed, and its acceptance radius.
    pub flagged: Vec3,
    pub flagged_acceptance: f32,
    /// Seconds until its next scan of its neighbours.
    pub scan_in: f32,
    pub progress: Progress,
    pub goal: GoalMemory,
    /// False until its first step is over.
    pub seen: bool,
    /// As last reported.
    pub status: Status,
    pub escape: Escape,
}

/// What is forgotten when the goal changes. The records that hold an id are packed, which keeps
/// eight bytes of padding out of every agent.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum GoalMemory {
    #[default]
    None,
    Chase(ChaseMemory),
    Herd(HerdMemory),
    Flock(FlockMemory),
    /// Its heading.
    Wander(Vec3),
    Path(PathMemory),
    Formation(FormationMemory),
    Scripted(Script),
    AnyGoal(AnyGoalMemory),
}

impl Memory {
    /// A `scan_in` that makes the agent scan at once, and from then on at a phase of its own.
    #[cfg(feature = "serde")]
    pub const SCAN_OVERDUE: f32 = f32::MIN;

    /// Seconds for which it can coast before its cooldown runs out.
    #[inline(always)]
    pub fn cools_for(&self, dt: f32) -> f32 {
        if self.cooldown > 0.0 { self.cooldown - TIMER_SLACK * dt } else { f32::INFINITY }
    }

    /// Brings the memory of an agent that thinks up to this step, and fills in the rest of `body`.
    /// `returned` is the velocity of its last move. `world` has no bodies yet.
    #[inline(always)]
    pub fn recall(&mut self, world: &World<'_>, pose: &mut Pose, returned: Vec3, body: &mut Body) {
        if !self.seen {
            pose.position = body.position;
        }
        let moved = world.space.offset(pose.position, body.position);
        let mut jumped = is_teleport(world, body, returned, moved);
        let same_goal = self.keep_goal(body);
        if let GoalMemory::Scripted(script) = &mut self.goal {
            let observed = script.observe(moved, world.dt, &mut jumped);
            if !body.velocity_given {
                body.velocity = observed;
            }
        } else if !body.velocity_given {
            body.velocity = body.movable(body.velocity);
        } else if pose.facing == Vec3::ZERO && world.params(body).motion.max_turn_rate.is_some() {
            pose.facing = unit_or_zero(body.velocity);
        }
        self.cooldown = with_remainder(self.cooldown, world.dt + pose.thought.coasted);
        if jumped {
            (pose.position, pose.thought.coasted) = (body.position, 0.0);
            self.progress = Progress::default();
            match &mut self.goal {
                GoalMemory::Chase(chase) => chase.release(),
                GoalMemory::Herd(herd) => *herd = HerdMemory::new(herd.group_key),
                _ => {}
            }
        }
        let coasted = pose.thought.coasted;
        let is_hidden = coasted > 0.0 && self.progress.is_out_of_sight(world);
        let scans = scan_interval(body, world.params(body)).is_some_and(|interval| {
            self.tick_scan(world, body.agent, interval, world.dt + coasted, jumped | !same_goal)
        });
        body.tag.add_if(jumped, Tag::JUMPED);
        body.tag.add_if(is_hidden, Tag::FOLLOWS_ROUTE);
        body.tag.add_if(scans, Tag::SCAN_DUE);
        body.tag.add_if(!self.seen, Tag::UNSEEN);
        body.tag
            .add_if(world.carried.get(body.agent).is_some_and(|&it| !is_zero(it)), Tag::WAS_PUSHED);
        body.tag.add_if(is_zero(returned), Tag::STOOD);
    }

    /// Returns whether the goal is the one remembered. If it is not, resets the goal's memory.
    #[inline(always)]
    fn keep_goal(&mut self, body: &Body) -> bool {
        use GoalMemory as Kept;
        self.goal = match (body.goal, &self.goal) {
            (Goal::Chase(id), _) => return self.keep_chase(Order::Agent, id),
            (Goal::ChaseNearest(_), _) => return self.keep_chase(Order::Anyone, 0),
            (Goal::ChasePiece(serial, _), _) => return self.keep_chase(Order::Piece, serial),
            (Goal::Herd | Goal::HerdAround, Kept::Herd(herd))
                if herd.group_key == body.group_key() =>
            {
                return true;
            }
            (Goal::Herd | Goal::HerdAround, _) => Kept::Herd(HerdMemory::new(body.group_key())),
            (Goal::Flock | Goal::FlockTo, Kept::Flock(_)) => return true,
            (Goal::Flock | Goal::FlockTo, _) => Kept::Flock(FlockMemory::default()),
            (Goal::Wander, Kept::Wander(_)) => return true,
            (Goal::Wander, _) => Kept::Wander(Vec3::ZERO),
            (Goal::FollowPath(path, _), Kept::Path(along)) if along.path == path => return true,
            (Goal::FollowPath(path, first), _) => {
                Kept::Path(PathMemory::new(path, first, body.position))
            }
            (Goal::InFormation(id, shape), Kept::Formation(own))
                if (own.leader, own.formation) == (id, shape) =>
            {
                return true;
            }
            (Goal::InFormation(id, shape), _) => Kept::Formation(FormationMemory::new(id, shape)),
            (Goal::MoveToAny(set), Kept::AnyGoal(own)) if own.set == set => return true,
            (Goal::MoveToAny(set), _) => Kept::AnyGoal(AnyGoalMemory::new(set)),
            (Goal::Scripted, Kept::Scripted(_)) => return true,
            (Goal::Scripted, _) => Kept::Scripted(Script::default()),
            // An order that is dropped on arrival leaves the agent at rest in its party.
            (Goal::Idle, Kept::Path(_) | Kept::AnyGoal(_)) => {
                self.goal = Kept::None;
                return true;
            }
            (Goal::Idle | Goal::Flee(_) | Goal::Follow(_) | Goal::MoveTo | Goal::MoveAt, kept) => {
                if matches!(kept, Kept::None) {
                    return true;
                }
                Kept::None
            }
        };
        self.progress = Progress::default();
        false
    }

    #[inline(always)]
    fn keep_chase(&mut self, order: Order, target: u64) -> bool {
        let is_same = matches!(&self.goal, GoalMemory::Chase(chase) if chase.is_for(order, target));
        if !is_same {
            (self.goal, self.progress) =
                (GoalMemory::Chase(ChaseMemory::new(order, target)), Progress::default());
        }
        is_same
    }

    /// Advances the scan timer, and returns whether the agent scans now. A `fresh` agent scans at
    /// once and then takes a random phase, which spreads a crowd's scans over the interval.
    #[inline(always)]
    fn tick_scan(
        &mut self,
        world: &World<'_>,
        agent: usize,
        interval: f32,
        dt: f32,
        fresh: bool,
    ) -> bool {
        let left = min(self.scan_in, interval) - dt;
        let due = fresh || interval <= dt || left <= TIMER_SLACK * dt;
        self.scan_in = if !due {
            left
        } else if !fresh && left + interval > 0.0 || interval <= dt {
            max(left + interval, 0.0)
        } else {
            interval * (1.0 - world.luck(agent, Luck::ScanPhase).share())
        };
        due
    }

    #[inline(always)]
    pub fn chase(&self) -> Option<&ChaseMemory> {
        if let GoalMemory::Chase(chase) = &self.goal { Some(chase) } else { None }
    }

    /// Moves the origin to `offset`.
    pub fn shift(&mut self, offset: Vec3) {
        for point in [&mut self.flagged, &mut self.progress.anchor] {
            *point = crate::math::shifted(*point, offset);
        }
        match &mut self.goal {
            GoalMemory::Chase(chase) => chase.shift(offset),
            GoalMemory::Herd(herd) => herd.shift(offset),
            GoalMemory::Path(along) => along.from = crate::math::shifted(along.from, offset),
            GoalMemory::None
            | GoalMemory::Flock(_)
            | GoalMemory::Wander(_)
            | GoalMemory::Formation(_)
            | GoalMemory::AnyGoal(_)
            | GoalMemory::Scripted(_) => {}
        }
    }
}

#[inline(always)]
fn is_teleport(world: &World<'_>, body: &Body, returned: Vec3, moved: Vec3) -> bool {
    let (squared, size) = (moved.length_squared(), body.radius * body.radius);
    let speed = || max(body.max_speed * body.max_speed, returned.length_squared());
    let time = max(world.dt, world.last_dt);
    squared > TELEPORT * TELEPORT * size
        && squared > TELEPORT * TELEPORT * (size + speed() * time * time)
}

#[inline(always)]
fn scan_interval(body: &Body, params: &SteeringParams) -> Option<f32> {
    match body.goal {
        Goal::Chase(_) | Goal::ChaseNearest(_) | Goal::ChasePiece(..) => {
            Some(params.chase.scan_interval)
        }
        Goal::Herd | Goal::HerdAround => Some(params.herd.scan_interval),
        Goal::Flock | Goal::FlockTo => Some(params.flock.scan_interval),
        Goal::Idle
        | Goal::Scripted
        | Goal::Flee(_)
        | Goal::Wander
        | Goal::Follow(_)
        | Goal::FollowPath(..)
        | Goal::InFormation(..)
        | Goal::MoveTo
        | Goal::MoveToAny(_)
        | Goal::MoveAt => None,
    }
}
