//! The chase: fan out on the way in, take a place by the target, and attack.

mod breadth;
mod memory;
mod occlusion;
mod slots;
mod tokens;

pub(crate) use memory::{ChaseMemory, Separation};
pub(crate) use slots::{Assignment, AttackSlots};
pub(crate) use tokens::AttackTokens;

use super::{ArrivalMode, GoalMemory, Intent, Memory, World};
use crate::math::{bearing, direction, is_zero, limit, max, min, sqrt};
use crate::types::{Body, Status, Wait};
use glam::{Vec2, Vec3};
use slots::{AttackSlot, Stance};

/// The push from other chasers is held to this share of the distance left, so that every chaser
/// keeps closing in.
const WIDEST_FAN: f32 = 0.75;
/// Going round a ring, a chaser heads for a point this many radii on, but at most this angle.
const LOOK_ROUND: (f32, f32) = (3.0, 0.6);

#[inline(always)]
pub(super) fn decide(
    world: &World<'_>,
    body: &Body,
    scanned: &Separation,
    assignment: Option<&Assignment>,
    memory: &mut Memory,
    intent: &mut Intent,
) {
    let params = world.params(body);
    let GoalMemory::Chase(chase) = &mut memory.goal else {
        return *intent = Intent::stand(body, Status::Idle);
    };
    if body.scan_due {
        let push = assignment
            .map_or(scanned.push, |assignment| scanned.push + assignment.widening.extend(0.0));
        chase.scanned(world, body, Separation { push, ..*scanned });
    }
    let slot = assignment.and_then(|assignment| assignment.slot);
    let Some(target) = &world.target(body) else {
        chase.release();
        return *intent = Intent::stand(body, Status::NoTarget);
    };
    let centre = world.space.image(target.position, body.position);
    let squared = body.movable(centre - body.position).length_squared();
    let stance = Stance::new(params, body, target);
    let (destination, acceptance, party) = if params.chase.surround {
        close_in(centre, sqrt(squared), chase.separation, &stance, slot)
    } else {
        (centre + chase.separation, params.chase.acceptance_radius, ArrivalMode::Alone)
    };
    *intent = Intent {
        arrival: party,
        shared_goal: centre,
        target: Some(target.agent as u32),
        chases: true,
        faces_target: true,
        ..Intent::towards(destination, body.acceptance_or(acceptance))
    };
    if let Some(slot) = slot {
        go_round(intent, body, centre, slot.radius);
    }
    // Out of sight it follows a route to the target itself.
    if params.chase.lead_time > 0.0 && !memory.progress.is_out_of_sight(world) {
        lead(intent, body, target, params.chase.lead_time);
    }

    chase.committed &= memory.cooldown > 0.0 && !(target.jumped && params.chase.surround);
    let in_range = squared < stance.range * stance.range
        && (centre.z - body.position.z).abs() <= params.storey(body.flies);
    let allowed = params.chase.max_attackers.is_none() || chase.token.may_attack();
    intent.attack = in_range && allowed && memory.cooldown == 0.0 && world.dt > 0.0;
    let ground = world.ground_for(body);
    intent.attack = intent.attack
        && (target.flies
            || ground.is_clear(body.position, centre, 0.0)
            || ground.shows_building(body.position, centre, target.radius));
    if intent.attack {
        memory.cooldown = params.chase.attack_cooldown;
        chase.token.attacked();
        (chase.kept, chase.committed) = (intent.destination, params.chase.commit_to_attack);
    }
    if chase.committed {
        intent.destination = world.space.image(chase.kept, body.position);
        (intent.via, intent.beyond, intent.velocity) = (intent.destination, 0.0, Vec3::ZERO);
        if let Some(slot) = slot {
            go_round(intent, body, centre, slot.radius);
        }
    }
    // One that holds its ground as the target moves on must not be a rock to the rest.
    if chase.committed && !is_zero(target.velocity) {
        intent.arrival = ArrivalMode::Alone;
    }
    intent.waits = params.chase.surround && !(in_range && (allowed || chase.token.is_held()));
    intent.wait = (!allowed && !chase.token.is_held()).then_some(Wait::Turn);
    intent.priority_bias = chase.token.is_held().into();
}

/// A destination, its acceptance radius and a party. Far off, the destination is the target plus
/// the separation. Nearer, it slides to the place.
#[inline(always)]
fn close_in(
    centre: Vec3,
    distance: f32,
    separation: Vec3,
    stance: &Stance,
    slot: Option<AttackSlot>,
) -> (Vec3, f32, ArrivalMode) {
    let fan = limit(separation, WIDEST_FAN * max(distance - 0.5 * stance.nearest, 0.0));
    let Some(slot) = slot else {
        return (centre + fan, stance.nearest, ArrivalMode::Queue);
    };
    let spot = (direction(slot.bearing) * slot.radius).extend(0.0);
    let (near, far) = (slot.nearness, 1.0 - slot.nearness);
    let acceptance = stance.tolerance * near + min(stance.nearest, slot.radius) * far;
    (centre + spot * near + fan * far, acceptance, ArrivalMode::Slot)
}

/// Aims at where the destination will be, and near it matches the target's velocity.
#[inline(always)]
fn lead(intent: &mut Intent, body: &Body, target: &Body, most: f32) {
    let velocity = body.movable(target.velocity);
    if is_zero(velocity) || body.max_speed == 0.0 {
        return;
    }
    let way =
        max(body.movable(intent.destination - body.position).length() - intent.acceptance, 0.0);
    // Against an oncoming target the way is soon covered; a longer lead would point behind the chaser.
    let oncoming =
        max(-velocity.dot(crate::math::unit_or_zero(intent.destination - body.position)), 0.0);
    let time = min(way / (body.max_speed + oncoming), most);
    intent.destination += velocity * time;
    intent.via += velocity * time;
    intent.velocity = velocity * (1.0 - time / most);
}

/// Bends the way so that it keeps outside the circle of the agent's own ring.
fn go_round(intent: &mut Intent, body: &Body, centre: Vec3, ring: f32) {
    let (from, to) =
        ((body.position - centre).truncate(), (intent.destination - centre).truncate());
    if from.dot(to) > 0.0 && from.perp_dot(to).abs() < body.radius * from.length() {
        return;
    }
    let ring = min(ring, to.length());
    // The angle at the centre between a point and the end of its tangent to the ring.
    let horizon = |point: Vec2| {
        bearing(Vec2::new(ring, sqrt(max(point.length_squared() - ring * ring, 0.0))))
    };
    let (start, turn) = (bearing(from), bearing(Vec2::new(from.dot(to), from.perp_dot(to))));
    let seen =
        horizon(from) + min(LOOK_ROUND.0 * body.radius / max(ring, body.radius), LOOK_ROUND.1);
    let hidden = turn.abs() - seen - horizon(to);
    if hidden > 0.0 {
        intent.via = centre + (direction(start + seen.copysign(turn)) * ring).extend(0.0);
        intent.beyond = hidden * ring + to.length() - ring;
    }
}
