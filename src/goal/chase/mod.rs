//! The chase: fan out on the way in, take a place by the target, and attack.
//!
//! The [`Director`] settles what chasers compete for: targets (`target`, `nearest`, `breach`), turns to attack
//! (`tokens`) and places to attack from (`slots`, `posts`, `vacancies`). Then each chaser [decides](decide).

mod approach;
mod assignment;
mod attack;
mod breach;
mod breadth;
mod building;
mod claims;
mod classic;
mod director;
mod flood;
mod ladder;
mod lead;
mod memory;
mod nearest;
mod outline;
mod posts;
mod ring;
mod rounds;
mod seating;
mod sight;
mod slots;
mod stance;
mod target;
mod tokens;
mod vacancies;
mod walls;

pub(crate) use assignment::Assignment;
pub(crate) use breach::Breaches;
pub(crate) use director::{Chasers, Director};
pub(crate) use memory::{ChaseMemory, Order, Separation};
pub(crate) use nearest::Lookout;
pub(crate) use slots::Field;

use super::Findings;
use super::timer::count_down;
use super::{ArrivalMode, GoalMemory, Intent, Memory, Routing, World};
use crate::goal::intent::Bearing;
use crate::math::{flat, unit_or_zero};
use crate::types::{Body, Status, Wait};
use approach::Approach;
use assignment::AttackSlot;
use ladder::DRAW_FAR;
use memory::{Hold, Post, Purpose, Stage};
pub(crate) use stance::LastStance;
use stance::TOLERANCE;
use target::Target;

#[inline(always)]
pub(super) fn decide(
    world: &World<'_>,
    body: &Body,
    &Findings { separations, director, assignments, .. }: &Findings<'_>,
    last_stance: &mut LastStance,
    memory: &mut Memory,
    intent: &mut Intent,
) {
    let params = world.params(body);
    let GoalMemory::Chase(chase) = &mut memory.goal else {
        return *intent = Intent::stand(body, Status::Idle);
    };
    let assignment = assignments.get(body.agent).filter(|_| params.chase.surround);
    if body.tag.separates() {
        let scanned = &separations[body.agent];
        let (mut push, widening) =
            (scanned.push, assignment.map_or(0.0, |given| given.widening(body.radius)));
        if widening != 0.0
            && let Some(target) = director.targets.agent_of(world, body)
        {
            push += (breadth::course(target.velocity).perp() * widening).extend(0.0);
        }
        chase.scanned(world, body, Separation { push, ..*scanned });
    }
    if params.chase.is_classic()
        && let Some(target) = &director.targets.agent_of(world, body)
    {
        return classic::decide(world, body, target, chase, &mut memory.cooldown, intent);
    }
    let Some(target) = &director.targets.of(world, body) else {
        chase.release();
        return *intent = Intent::stand(body, Status::NoTarget);
    };
    let stance = last_stance.of(params, body, target);
    let nearest = target.nearest(world, body.position, stance.range + DRAW_FAR * body.radius);
    let has_shot = stance.has_shot(world, body, target, body.position, nearest);
    let allowed = params.chase.max_attackers.is_none() || chase.token.may_attack();
    let waits_for_token = !allowed && !chase.token.held;
    let rams = !stance.ranged && director.slots.is_ramming(target.key);
    // One that holds its ground does not give up a shot for a slot that has none.
    let keeps_shot = has_shot && params.chase.stop_in_range && !waits_for_token;
    let slot = assignment
        .and_then(|given| take_slot(given, target, rams, chase))
        .filter(|slot| !keeps_shot || slot.distance < stance.range || slot.gives_way);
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

    let hidden = memory.progress.is_out_of_sight(world);
    if chase.post().is_none() {
        chase.cut_off = hidden && memory.status == Status::Unreachable;
    }
    *intent = pursue(approach, chase, slot, hidden);
    (intent.shared_goal, intent.chases) = (target.centre, true);
    intent.target = target.agent.and_then(|agent| world.as_target(&agent));

    if memory.cooldown <= 0.0 && matches!(chase.hold, Hold::Committed(_)) {
        chase.hold = Hold::Free;
    }
    let armed = has_shot && allowed && !body.stunned;
    let holds = armed && params.chase.stop_in_range;
    let (speed, asleep) = (
        || (body.velocity - world.carried(body)).length(),
        memory.progress.resting_for().is_some(),
    );
    let ready =
        armed && (!holds || attack::steady(approach, speed(), memory.cooldown, asleep, intent));
    if ready && memory.cooldown <= 0.0 && world.dt > 0.0 {
        attack::strike(approach, chase, &mut memory.cooldown, intent);
    }
    attack::stay_committed(approach, chase, slot, intent);
    intent.amend(|terms| {
        terms.piece = target.building.and_then(|building| building.piece);
        terms.waits = params.chase.surround && (!has_shot || waits_for_token);
    });
    intent.wait = if waits_for_token {
        Some(Wait::Turn)
    } else {
        (!has_shot && distance < stance.range).then_some(Wait::Shot)
    };
    // One that holds its ground is gone round, and makes room only as its slot moves.
    intent.priority_bias = (chase.token.held || holds).into();
}

/// Its slot. One that lies beyond a wall becomes its post instead.
#[inline(always)]
fn take_slot(
    given: &Assignment,
    target: &Target<'_>,
    rams: bool,
    chase: &mut ChaseMemory,
) -> Option<AttackSlot> {
    let outline = target.outline().filter(|_| chase.post().is_none())?;
    let slot = given.slot(outline, rams)?;
    if given.is(Assignment::CROSSES) {
        let spot = target.centre.truncate() + slot.foot.at(slot.distance);
        chase.hold = Hold::Post(Post { spot, purpose: Purpose::Slot });
        return None;
    }
    Some(slot)
}

/// Where it goes. It is `hidden` if a wall was in its way in the last step.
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
    if params.surround && target.agent.is_some_and(|agent| agent.jumped())
        || world.ground.is_open()
            && (chase.post().is_some() && !chase.seeks_vacancy() || chase.passing)
    {
        chase.release();
    }
    let mut intent = if let Some(post) = chase.post() {
        // A post may only just have its shot, so it goes all the way there until it has one.
        let acceptance = if has_shot || matches!(post.purpose, Purpose::Slot | Purpose::MakeWay) {
            TOLERANCE * body.radius
        } else {
            0.0
        };
        let (arrival, status) = match post.purpose {
            Purpose::MakeWay => (ArrivalMode::Alone, Status::Unreachable),
            Purpose::Leg | Purpose::Vacancy if !has_shot => (ArrivalMode::Alone, Status::Moving),
            _ => (ArrivalMode::Slot, Status::Moving),
        };
        Intent {
            arrival,
            routing: Routing::ToDestination,
            status,
            ..Intent::towards(
                world.space.image(post.spot.extend(body.position.z), body.position),
                acceptance,
            )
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
    let sees = !hidden && chase.post().is_none();
    if sees {
        lead::lead(approach, slot.is_some_and(|slot| slot.gives_way), &mut intent);
    }
    if target.building.is_none() {
        intent.faces_target = sees || has_shot;
    } else {
        intent.facing_at_rest =
            Bearing::new(unit_or_zero(flat(approach.nearest - body.position)).truncate());
    }
    chase.stage = if has_shot {
        Stage::HasShot
    } else if slot.is_none() || intent.way_from(body) > body.radius {
        Stage::EnRoute
    } else {
        Stage::InReserve
    };
    intent
}
