//! Formations: a slot for each member, which it keeps while it can.

mod memory;
mod slots;

pub(crate) use memory::FormationMemory;
pub(crate) use slots::FormationSlots;

use super::{ArrivalMode, GoalMemory, Intent, Memory, World};
use crate::goal::intent::Bearing;
use crate::types::{Body, Status};
use memory::NO_SLOT;

pub(super) fn decide(world: &World<'_>, body: &Body, memory: &Memory) -> Intent {
    let GoalMemory::Formation(own) = &memory.goal else {
        return Intent::stand(body, Status::NoTarget);
    };
    Intent { facing_at_rest: Bearing::new(own.heading), ..hold_slot(world, body, own) }
}

fn hold_slot(world: &World<'_>, body: &Body, own: &FormationMemory) -> Intent {
    let exists = world.plans.formations.contains_key(&own.formation.0);
    let Some(leader) = world.target(body).filter(|_| exists) else {
        return Intent::stand(body, Status::NoTarget);
    };
    if own.slot == NO_SLOT {
        return Intent::stand(body, Status::Waiting);
    }
    let centre = world.space.image(leader.position, body.position);
    let acceptance = body.acceptance_or(world.params(body).motion.acceptance_radius);
    Intent {
        velocity: body.movable(leader.velocity),
        target: world.as_target(&leader),
        shared_goal: centre,
        arrival: ArrivalMode::Slot,
        priority_bias: -1,
        ..Intent::towards(centre + own.offset.extend(0.0), acceptance)
    }
}
