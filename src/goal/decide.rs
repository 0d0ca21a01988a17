//! Asks one agent's goal what it wants.

use super::chase::{self, Assignment, Director, Separation};
use super::escape::Alarm;
use super::herd::{self, Centroid, HerdTable};
use super::{
    Intent, Memory, World, any_goal, flee, flock, follow, formation, gathering, path, wander,
};
use crate::types::{Body, Goal, Status};

/// What was worked out for all agents together. Each list is by agent, and is empty unless some
/// agent needs it. The results of a scan are current only for agents whose scan was due.
pub(crate) struct Findings<'a> {
    pub separations: &'a [Separation],
    pub centroids: &'a [Centroid],
    pub alarms: &'a [Alarm],
    pub director: &'a Director,
    pub assignments: &'a [Assignment],
    pub herds: &'a HerdTable,
}

/// Sets `intent` to what the agent's goal asks of it in this step. An invalid agent's goal is idle.
#[inline(always)]
pub(crate) fn decide(
    world: &World<'_>,
    found: &Findings<'_>,
    turns: &mut flock::Turns,
    last_stance: &mut chase::LastStance,
    body: &Body,
    memory: &mut Memory,
    intent: &mut Intent,
) {
    // Each arm writes for itself; through one shared temporary, the copy would stall.
    match body.goal {
        Goal::Idle => {
            *intent = body.fault.map_or_else(
                || gathering::idle(world, body, memory),
                |field| Intent::stand(body, Status::Invalid(field)),
            )
        }
        Goal::Scripted => *intent = Intent::stand(body, Status::Scripted),
        Goal::Chase(_) | Goal::ChaseNearest(_) | Goal::ChasePiece(..) => {
            chase::decide(world, body, found, last_stance, memory, intent)
        }
        Goal::Herd | Goal::HerdAround => {
            *intent = herd::decide(
                world,
                body,
                &found.centroids[body.agent],
                found.herds,
                found.alarms,
                memory,
            )
        }
        Goal::Flock | Goal::FlockTo => *intent = flock::decide(body, memory, turns),
        Goal::Flee(_) => *intent = flee::decide(world, body),
        Goal::Wander => *intent = wander::decide(world, body, memory),
        Goal::Follow(_) => *intent = follow::decide(world, body),
        Goal::FollowPath(..) => *intent = path::decide(world, body, memory),
        Goal::InFormation(..) => *intent = formation::decide(world, body, memory),
        Goal::MoveTo => *intent = gathering::move_to(world, body, world.point(body)),
        Goal::MoveToAny(_) => *intent = any_goal::decide(world, body, memory),
        Goal::MoveAt => *intent = Intent::at(body, world.point(body)),
    }
}
