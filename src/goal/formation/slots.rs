//! Gives each member of a formation a slot, and turns the formation after its leader.

use super::memory::NO_SLOT;
use crate::goal::{GoalMemory, Memory, World};
use crate::math::{WIDEST_TURN, direction, flat, max, min, turn_towards, unit_or_zero};
use crate::types::FormationShape;
use alloc::vec::Vec;
use glam::{Vec2, Vec3};

/// A formation turns no faster than moves its farthest slot at this share of top speed, so that
/// members can keep up.
const TURN_SPEED_SHARE: f32 = 0.6;
/// If the cosine between the formation's heading and its leader's is below this (135 degrees),
/// slots are assigned afresh. Each member then stays on its own side, and nobody swings round the
/// leader.
const ABOUT_TURN: f32 = -0.7;
/// Repeats of a custom pattern are this many radii apart.
const REPEAT_GAP: f32 = 3.0;
/// A free slot goes to the nearest of at most this many members, so that assignment takes linear
/// time.
const MOST_CANDIDATES: usize = 256;

/// In this order, members sort by formation and then by slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    leader: u32,
    formation: u32,
    slot: u32,
    ordinal: u32,
    agent: u32,
}

#[derive(Default)]
pub(crate) struct FormationSlots {
    members: Vec<Member>,
    taken: Vec<bool>,
}

impl FormationSlots {
    /// Fills each formation's slots from the front. A slot left empty goes to a member from the
    /// back or a newcomer, and nobody else moves. `order` lists the agents by ordinal.
    pub fn assign(&mut self, world: &World<'_>, memories: &mut [Memory], order: &[u32]) {
        self.members.clear();
        for (ordinal, &agent) in (0..).zip(order) {
            if let GoalMemory::Formation(own) = &memories[agent as usize].goal {
                let leader = world.body(agent as usize).target();
                self.members.push(Member {
                    leader,
                    formation: own.formation.0,
                    slot: own.slot,
                    ordinal,
                    agent,
                });
            }
        }
        self.members.sort_unstable();
        for members in
            self.members.chunk_by_mut(|a, b| (a.leader, a.formation) == (b.leader, b.formation))
        {
            let (leader, formation) = (members[0].leader as usize, members[0].formation);
            if let (Some(shape), true) =
                (world.plans.formations.get(&formation), leader < world.bodies.len())
            {
                arrange(world, memories, leader, shape, members, &mut self.taken);
            }
        }
    }
}

/// Turns one formation after its leader, and gives each member its offset.
fn arrange(
    world: &World<'_>,
    memories: &mut [Memory],
    leader: usize,
    shape: &FormationShape,
    members: &mut [Member],
    taken: &mut Vec<bool>,
) {
    let ways = [world.poses[leader].facing, world.body(leader).velocity];
    let ways = ways.map(|way| unit_or_zero(flat(way)).truncate());
    let before = match &memories[members[0].agent as usize].goal {
        GoalMemory::Formation(own) => own.heading,
        _ => Vec2::ZERO,
    };
    // A new leader faces no way until its first step is over.
    let Some(facing) = ways.into_iter().chain([before]).find(|&way| way != Vec2::ZERO) else {
        return;
    };
    let afresh = before == Vec2::ZERO || before.dot(facing) < ABOUT_TURN;
    if afresh {
        members.iter_mut().for_each(|member| member.slot = NO_SLOT);
    }
    let heading = if afresh { facing } else { before };

    let bodies = members.iter().map(|member| world.body(member.agent as usize));
    let (radius, speed) = bodies.fold((0.0, 0.0), |(radius, speed), body| {
        (max(radius, body.radius), max(speed, body.max_speed))
    });
    let (count, centre) = (members.len(), world.body(leader).position);
    let mirror = Vec2::new(1.0, world.up.handedness());
    let local = |slot: usize| shape.offset(slot, count, REPEAT_GAP * radius) * mirror;
    fill(world, members, taken, |slot| centre + heading.rotate(local(slot)).extend(0.0));

    let wheel = |from: Vec2, reach: f32| {
        let most = min(TURN_SPEED_SHARE * speed * world.dt / max(reach, radius), WIDEST_TURN);
        turn_towards(from.extend(0.0), facing.extend(0.0), direction(most)).truncate()
    };
    let rigid = (!shape.bends())
        .then(|| wheel(heading, (0..count).map(|slot| local(slot).length()).fold(0.0, max)));
    for member in members {
        if let GoalMemory::Formation(own) = &mut memories[member.agent as usize].goal {
            let offset = local(member.slot as usize);
            let from = if afresh || own.slot == NO_SLOT { heading } else { own.heading };
            own.heading = rigid.unwrap_or_else(|| wheel(from, offset.length()));
            (own.slot, own.offset) = (member.slot, own.heading.rotate(offset));
        }
    }
}

/// Gives each free slot, from the front, to the nearest member that has none.
fn fill(
    world: &World<'_>,
    members: &mut [Member],
    taken: &mut Vec<bool>,
    slot_position: impl Fn(usize) -> Vec3,
) {
    let count = members.len();
    taken.clear();
    taken.resize(count, false);
    let mut placed = 0;
    for i in 0..count {
        if let Some(taken @ false) = taken.get_mut(members[i].slot as usize) {
            *taken = true;
            members.swap(placed, i);
            placed += 1;
        }
    }
    for slot in (0..count).filter(|&slot| !taken[slot]) {
        let slot_position = slot_position(slot);
        let distance = |&i: &usize| {
            let position = world.body(members[i].agent as usize).position;
            world.space.offset(position, slot_position).length_squared().to_bits()
        };
        let nearest = (placed..count).take(MOST_CANDIDATES).min_by_key(distance);
        members.swap(placed, nearest.unwrap_or(placed));
        members[placed].slot = slot as u32;
        placed += 1;
    }
}
