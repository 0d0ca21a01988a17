//! Formations: a place for each member, which it keeps while it can.

use super::{GoalMemory, Intent, Memory, Party, World};
use crate::math::{direction, flat, max, min, turn_towards, unit_or_zero};
use crate::types::{Body, FormationId, FormationShape, Status};
use alloc::vec::Vec;
use glam::{Vec2, Vec3};

const UNPLACED: u32 = u32::MAX;
/// A formation wheels so that its farthest place moves at this share of top speed.
const WHEELING: f32 = 0.6;
/// The most radians that it wheels in a step: just short of a half turn, which has no direction.
const WIDEST_TURN: f32 = 3.0;
/// With its leader facing back past the angle of this cosine, a formation does not wheel: it forms
/// up afresh, each member taking a place on the side where it already is.
const ABOUT_TURN: f32 = -0.7;
/// Repeats of a custom pattern are this many radii apart.
const REPEAT_GAP: f32 = 3.0;
/// A free place goes to the nearest of at most this many members, so that forming up stays linear.
const CHOICE: usize = 256;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(Rust, packed(4))]
pub(crate) struct FormationMemory {
    pub leader: u64,
    pub formation: FormationId,
    pub place: u32,
    /// From the leader to its place.
    pub offset: Vec2,
    /// The way that the formation faces, at its place.
    pub heading: Vec2,
}

impl FormationMemory {
    pub fn new(leader: u64, formation: FormationId) -> Self {
        Self { leader, formation, place: UNPLACED, offset: Vec2::ZERO, heading: Vec2::ZERO }
    }
}

/// In this order, members sort by formation and then by place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    leader: u32,
    formation: u32,
    place: u32,
    slot: u32,
    agent: u32,
}

#[derive(Default)]
pub(crate) struct Muster {
    members: Vec<Member>,
    taken: Vec<bool>,
}

impl Muster {
    /// Fills each formation's places from the front. A place left empty goes to a member from the
    /// back or a newcomer, and nobody else moves. `order` lists the agents by slot.
    pub fn call(&mut self, world: &World<'_>, memories: &mut [Memory], order: &[u32]) {
        self.members.clear();
        for (slot, &agent) in (0..).zip(order) {
            if let GoalMemory::Formation(own) = &memories[agent as usize].goal {
                let leader = world.body(agent as usize).target();
                self.members.push(Member {
                    leader,
                    formation: own.formation.0,
                    place: own.place,
                    slot,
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
    let ways = [memories[leader].facing, world.body(leader).velocity];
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
        members.iter_mut().for_each(|member| member.place = UNPLACED);
    }
    let heading = if afresh { facing } else { before };

    let bodies = members.iter().map(|member| world.body(member.agent as usize));
    let (radius, speed) = bodies.fold((0.0, 0.0), |(radius, speed), body| {
        (max(radius, body.radius), max(speed, body.max_speed))
    });
    let (count, centre) = (members.len(), world.body(leader).position);
    let mirror = Vec2::new(1.0, world.up.handedness());
    let local = |place: usize| shape.offset(place, count, REPEAT_GAP * radius) * mirror;
    fill(world, members, taken, |place| centre + heading.rotate(local(place)).extend(0.0));

    let wheel = |from: Vec2, reach: f32| {
        let most = min(WHEELING * speed * world.dt / max(reach, radius), WIDEST_TURN);
        turn_towards(from.extend(0.0), facing.extend(0.0), direction(most)).truncate()
    };
    let rigid = (!shape.bends())
        .then(|| wheel(heading, (0..count).map(|place| local(place).length()).fold(0.0, max)));
    for member in members {
        if let GoalMemory::Formation(own) = &mut memories[member.agent as usize].goal {
            let offset = local(member.place as usize);
            let from = if afresh || own.place == UNPLACED { heading } else { own.heading };
            own.heading = rigid.unwrap_or_else(|| wheel(from, offset.length()));
            (own.place, own.offset) = (member.place, own.heading.rotate(offset));
        }
    }
}

/// Gives each free place, from the front, to the nearest member that has none. `spot` says where a
/// place is.
fn fill(
    world: &World<'_>,
    members: &mut [Member],
    taken: &mut Vec<bool>,
    spot: impl Fn(usize) -> Vec3,
) {
    let count = members.len();
    taken.clear();
    taken.resize(count, false);
    let mut placed = 0;
    for i in 0..count {
        if let Some(taken @ false) = taken.get_mut(members[i].place as usize) {
            *taken = true;
            members.swap(placed, i);
            placed += 1;
        }
    }
    for place in (0..count).filter(|&place| !taken[place]) {
        let spot = spot(place);
        let distance = |&i: &usize| {
            let position = world.body(members[i].agent as usize).position;
            world.space.offset(position, spot).length_squared().to_bits()
        };
        let nearest = (placed..count).take(CHOICE).min_by_key(distance);
        members.swap(placed, nearest.unwrap_or(placed));
        members[placed].place = place as u32;
        placed += 1;
    }
}

pub(super) fn intend(world: &World<'_>, body: &Body, memory: &Memory) -> Intent {
    let (GoalMemory::Formation(own), Some(leader)) = (&memory.goal, world.target(body)) else {
        return Intent::stand(body, Status::NoTarget);
    };
    if !world.plans.formations.contains_key(&own.formation.0) {
        return Intent::stand(body, Status::NoTarget);
    }
    if own.place == UNPLACED {
        return Intent::stand(body, Status::Waiting);
    }
    let centre = world.space.image(leader.position, body.position);
    let acceptance = body.acceptance_or(world.params(body).motion.acceptance_radius);
    Intent {
        velocity: body.movable(leader.velocity),
        meeting: centre,
        party: Party::Placed,
        favour: -1,
        ..Intent::towards(centre + own.offset.extend(0.0), acceptance)
    }
}
