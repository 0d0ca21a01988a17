//! The chase: fan out on the way in, take a place by the target, and attack.
//!
//! The [`Director`] settles what chasers compete for: targets (`target`, `nearest`, `breach`), turns to attack
//! (`tokens`) and places to attack from (`slots`, `posts`). Then each chaser [decides](decide).

mod approach;
mod breach;
mod breadth;
mod building;
mod director;
mod ladder;
mod lead;
mod memory;
mod nearest;
mod outline;
mod posts;
mod ring;
mod sight;
mod slots;
mod stance;
mod target;
mod tokens;
mod walls;

pub(crate) use breach::Breaches;
pub(crate) use director::{Chasers, Director};
pub(crate) use memory::{ChaseMemory, Order, Separation};
pub(crate) use nearest::Lookout;

use super::timer::count_down;
use super::{ArrivalMode, GoalMemory, Intent, Memory, Routing, World};
use crate::math::{flat, is_zero, max, unit_or_zero};
use crate::types::{Body, Status, Wait};
use approach::Approach;

use glam::Vec3;
use ladder::{AttackSlot, DRAW_FAR};
use memory::{Post, Purpose};
use stance::{Stance, TOLERANCE};

/// A kind that stops in range strikes only while it is no faster than its target by this share of its
/// top speed. It brakes in time for each blow, and shuffles between them.
const STANDING: f32 = 0.08;

#[inline(always)]
pub(super) fn decide(
    world: &World<'_>,
    body: &Body,
    scanned: &Separation,
    director: &Director,
    memory: &mut Memory,
    intent: &mut Intent,
) {
    let params = world.params(body);
    let GoalMemory::Chase(chase) = &mut memory.goal else {
        return *intent = Intent::stand(body, Status::Idle);
    };
    let assignment = director.slots.assignments.get(body.agent);
    if body.scan_due {
        let push =
            assignment.map_or(scanned.push, |given| scanned.push + given.widening.extend(0.0));
        chase.scanned(world, body, Separation { push, ..*scanned });
    }
    let Some(target) = &director.targets.of(world, body) else {
        chase.release();
        return *intent = Intent::stand(body, Status::NoTarget);
    };
    let stance = Stance::new(params, body, target);
    let nearest = target.nearest(world, body.position, stance.range + DRAW_FAR * body.radius);
    let has_shot = stance.has_shot(world, body, target, body.position, nearest);
    let allowed = params.chase.max_attackers.is_none() || chase.token.may_attack();
    let waits_for_token = !allowed && !chase.token.held;
    let slot = assignment.and_then(|given| given.slot).filter(|_| chase.post.is_none());
    if let Some(slot) = slot.filter(|slot| slot.crosses) {
        let spot = target.centre.truncate() + slot.foot.at(slot.distance);
        chase.post = Some(Post { spot, purpose: Purpose::Slot });
    }
    let slot = slot.filter(|slot| !slot.crosses);
    let distance = body.movable(nearest - body.position).length();
    let approach = &Approach {
        world,
        body,
        target,
        stance,
        nearest,
        distance,
        has_shot,
        waits_for_token,
        passing: chase.passing,
    };

    if params.chase.is_classic() && target.building.is_none() {
        *intent = Intent {
            faces_target: true,
            ..Intent::towards(target.centre + chase.separation, params.chase.acceptance_radius)
        };
        intent.acceptance = body.acceptance_or(intent.acceptance);
    } else {
        let hidden = memory.progress.is_out_of_sight(world);
        if chase.post.is_none() {
            chase.cut_off = hidden && memory.status == Status::Unreachable;
        }
        *intent = pursue(approach, chase, slot, hidden);
    }
    (intent.shared_goal, intent.chases) = (target.centre, true);
    intent.target = target.agent.map(|agent| agent.agent as u32);
    intent.piece = target.building.and_then(|building| building.piece);

    chase.committed &= memory.cooldown > 0.0;
    let armed = has_shot && allowed && !body.stunned;
    let mut ready = armed && memory.cooldown <= 0.0 && world.dt > 0.0;
    if params.chase.stop_in_range && armed {
        let speed = (body.velocity - memory.carried).length();
        ready &= speed <= target.velocity.length() + STANDING * body.max_speed;
        let shuffles = is_zero(intent.velocity)
            && !chase.passing
            && memory.progress.resting_for().is_none()
            && intent.way_from(body) > intent.acceptance;
        if shuffles && memory.cooldown * body.acceleration <= speed {
            (intent.destination, intent.via, intent.beyond) = (body.position, body.position, 0.0);
        }
    }
    intent.attack = ready;
    if intent.attack {
        // The part of this step that was left over counts, or the rate would depend on the frame rate.
        let overdue = if params.chase.is_classic() { 0.0 } else { -memory.cooldown };
        memory.cooldown = max(params.chase.attack_cooldown - overdue, 0.0);
        chase.token.attacked();
        (chase.kept, chase.committed) = (intent.destination, params.chase.commit_to_attack);
    }
    if chase.committed {
        keep_destination(approach, chase, slot, intent);
    }
    intent.waits = params.chase.surround && (!has_shot || waits_for_token);
    intent.wait = if waits_for_token {
        Some(Wait::Turn)
    } else {
        (!has_shot && distance < stance.range).then_some(Wait::Shot)
    };
    // One that holds its ground is gone round, and makes room only as its slot moves.
    intent.priority_bias = (chase.token.held || params.chase.stop_in_range && armed).into();
}

/// Where it goes for any kind but `classic`. It is `hidden` if a wall was in its way in the last step.
#[inline(always)]
fn pursue(
    approach: &Approach<'_>,
    chase: &mut ChaseMemory,
    slot: Option<AttackSlot>,
    hidden: bool,
) -> Intent {
    let &Approach { world, body, target, has_shot, .. } = approach;
    let params = &world.params(body).chase;
    count_down(&mut chase.search_in, world.dt);
    if params.surround && target.agent.is_some_and(|agent| agent.jumped)
        || world.ground.is_open() && (chase.post.is_some() || chase.passing)
    {
        chase.release();
    }
    let mut intent = if let Some(post) = chase.post {
        // A post may only just have its shot, so it goes all the way there until it has one.
        let acceptance = if has_shot || post.purpose != Purpose::Vantage {
            TOLERANCE * body.radius
        } else {
            0.0
        };
        let (arrival, status) = match post.purpose {
            Purpose::MakeWay => (ArrivalMode::Alone, Status::Unreachable),
            _ => (ArrivalMode::Slot, Status::Moving),
        };
        Intent {
            arrival,
            routing: Routing::ToDestination,
            status,
            ..Intent::towards(post.spot.extend(body.position.z), acceptance)
        }
    } else if params.surround || target.building.is_some() {
        approach.close_in(chase.separation, slot)
    } else if params.reach.is_some() || params.stop_in_range {
        Intent { arrival: ArrivalMode::Alone, ..approach.close_in(chase.separation, None) }
    } else {
        Intent::towards(target.centre + chase.separation, params.acceptance_radius)
    };
    intent.acceptance = body.acceptance_or(intent.acceptance);
    if let Some(slot) = slot {
        approach.go_round(&mut intent, slot.distance);
    }
    // Out of sight it follows a route to the target itself.
    let sees = !hidden && chase.post.is_none();
    if sees {
        lead::lead(approach, slot.is_some_and(|slot| slot.gives_way), &mut intent);
    }
    if target.building.is_none() {
        intent.faces_target = sees || has_shot;
    } else {
        intent.facing_at_rest = unit_or_zero(flat(approach.nearest - body.position)).truncate();
    }
    chase.lacks_shot = !has_shot;
    chase.en_route = !has_shot && (slot.is_none() || intent.way_from(body) > body.radius);
    intent
}

/// Holds a chaser to the destination that it had when it attacked.
#[inline(always)]
fn keep_destination(
    approach: &Approach<'_>,
    chase: &mut ChaseMemory,
    slot: Option<AttackSlot>,
    intent: &mut Intent,
) {
    let (world, body, stands) = (approach.world, approach.body, is_zero(approach.target.velocity));
    if approach.target.building.is_some()
        || chase.post.is_some()
        || stands && approach.has_shot && world.params(body).chase.stop_in_range
    {
        // There is nothing to dodge, and a friend may need it to shuffle along.
        chase.kept = intent.destination;
        return;
    }
    intent.destination = world.space.image(chase.kept, body.position);
    (intent.via, intent.beyond, intent.velocity) = (intent.destination, 0.0, Vec3::ZERO);
    if let Some(slot) = slot {
        approach.go_round(intent, slot.distance);
    }
    // One that holds its ground as the target moves on must not be a rock to the rest.
    if !stands {
        intent.arrival = ArrivalMode::Alone;
    }
}
