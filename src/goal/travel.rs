//! From a destination to a wanted velocity: braking, arriving, resting and waking.

use super::gathering::Gatherings;
use super::progress::{Progress, Rest};
use super::{Aim, ArrivalMode, Intent, Memory, World};
use crate::crowd::{Touch, braking_speed};
use crate::math::{is_zero, limit, max, min, sqrt, unit_and_length};
use crate::types::{Body, Status};
use core::f32::consts::PI;
use glam::Vec3;

/// An agent brakes for a point this many radii inside its acceptance radius.
const INSIDE: f32 = 0.25;
/// The share of its turn rate that an agent counts on to make a point.
const SURE_TURN: f32 = 0.8;
/// However small the acceptance radius, this many radii away counts as there.
const FINEST: f32 = 0.01;
/// Beats without progress after which an agent rests behind its mates wherever it is.
const QUEUE_PATIENCE: f32 = 12.0;
/// The same for a group, which first tries to go round to the disc that it needs.
const GATHER_PATIENCE: f32 = 40.0;
/// Beats of shuffling, on top of a trip round its mates, after which an agent makes do.
const WEARY_AFTER: f32 = 20.0;

/// Makes `intent.velocity` the wanted velocity, and settles the status.
#[inline(always)]
pub(crate) fn travel(
    world: &World<'_>,
    gatherings: &Gatherings,
    body: &Body,
    memory: &mut Memory,
    intent: &mut Intent,
) {
    let progress = &mut memory.progress;
    let (heading, speed, drift) = match intent.aim {
        Aim::Stand => return *progress = Progress::default(),
        Aim::Sleep => return,
        Aim::Velocity => {
            progress.rest = Rest::Awake;
            let (heading, speed) = unit_and_length(intent.velocity);
            (heading, speed, Vec3::ZERO)
        }
        Aim::Point => match approach(world, gatherings, body, &memory.facing, progress, intent) {
            Some((heading, speed)) => (heading, speed, intent.velocity),
            None => return,
        },
    };
    let time_scale = body.time_scale;
    let (heading, speed) = if is_zero(drift) {
        (heading, speed)
    } else {
        unit_and_length(limit(heading * speed + drift, body.max_speed))
    };
    // An agent that is still swinging round is not held up.
    let swinging =
        world.params(body).motion.max_turn_rate.is_some() && memory.facing.dot(heading) < 0.5;
    if memory.seen && !swinging && speed * world.last_dt > 0.0 {
        let advance = world.space.offset(memory.position, body.position).dot(heading);
        progress.aim_at(world, intent, body.radius);
        progress.observe(advance, speed, body.radius, time_scale, world.last_dt);
    }
    let way = || {
        if intent.aim == Aim::Point { intent.way_from(body) / body.radius } else { f32::INFINITY }
    };
    let heading = if is_weary(body, progress, intent) && intent.arrival == ArrivalMode::Gather {
        heading
    } else {
        progress.steer(heading, way, time_scale, world.dt)
    };
    intent.velocity = heading * speed;
    if intent.status == Status::Moving && (progress.is_blocked() || body.max_speed == 0.0) {
        intent.status = Status::Blocked;
    }
}

/// The way to the point that an agent heads for now.
#[derive(Clone, Copy)]
struct Leg {
    heading: Vec3,
    length: f32,
    /// The length of the whole way.
    left: f32,
}

impl Leg {
    #[inline(always)]
    fn new(body: &Body, via: Vec3, beyond: f32) -> Self {
        let (heading, length) = unit_and_length(body.movable(via - body.position));
        Self { heading, length, left: length + beyond }
    }
}

/// The heading and speed toward the destination, or `None` once the agent stops.
#[inline(always)]
fn approach(
    world: &World<'_>,
    gatherings: &Gatherings,
    body: &Body,
    facing: &Vec3,
    progress: &mut Progress,
    intent: &mut Intent,
) -> Option<(Vec3, f32)> {
    // However near it is, an agent with a corner still to turn has not arrived.
    let cornering = intent.beyond > 0.0 && progress.is_out_of_sight(world);
    let acceptance = max(if cornering { 0.0 } else { intent.acceptance }, FINEST * body.radius);
    let mut leg = Leg::new(body, intent.via, intent.beyond);
    if intent.status == Status::Unreachable {
        intent.exit_speed = 0.0;
    }
    if leg.left > acceptance && progress.is_clear_of_mates() {
        progress.chafed = 0.0;
    } else {
        leg = come_to_rest(world, gatherings, body, progress, intent, (leg, acceptance))?;
    }
    Some((leg.heading, speed_on(world, body, facing, intent, (leg, acceptance))))
}

/// Wakes an agent that has reason to go on, and stops one that is as near as it needs to be or can be.
/// If it goes on, returns its way, which may now lead to a berth in its group.
fn come_to_rest(
    world: &World<'_>,
    gatherings: &Gatherings,
    body: &Body,
    progress: &mut Progress,
    intent: &mut Intent,
    (mut leg, acceptance): (Leg, f32),
) -> Option<Leg> {
    let group = gatherings.group_of(world, intent, progress);
    // Long steps pack less finely.
    let leeway =
        acceptance + max(body.radius, body.max_speed * min(world.dt, 2.0 * body.time_scale));
    let in_disc = group.map(|group| leg.left <= group.radius + leeway);
    let fixed = is_zero(intent.velocity) && intent.exit_speed == 0.0;
    if progress.rest != Rest::Awake
        && !(fixed
            && stays_at_rest(
                world,
                body,
                progress,
                intent,
                leg.left <= acceptance,
                in_disc == Some(true),
            ))
    {
        // A weary agent wakes only for a real change, and then has heart to start again.
        if is_weary(body, progress, intent) && progress.rest == Rest::Behind {
            progress.chafed = 0.0;
        }
        progress.settle(Rest::Awake, intent.destination);
    }
    progress.chafe(fixed, world.dt);
    if progress.rest == Rest::Awake {
        let mut there = Rest::There;
        if let Some(group) =
            group.filter(|_| intent.beyond == 0.0 && intent.status != Status::Unreachable)
        {
            group.lead_to_berth(world, body, intent);
            leg = Leg::new(body, intent.via, 0.0);
            if intent.via != intent.destination {
                there = Rest::Behind;
            }
        }
        let stopping = if body.acceleration.is_finite() {
            body.acceleration * world.dt
        } else {
            f32::INFINITY
        };
        if fixed && leg.left <= acceptance && body.velocity.length_squared() <= stopping * stopping
        {
            progress.settle(there, intent.destination);
        } else if fixed && is_as_near_as_it_can_be(body, progress, intent, in_disc) {
            progress.settle(Rest::Behind, intent.destination);
        }
    }
    if progress.rest == Rest::Awake {
        return Some(leg);
    }
    rest(body, progress.rest, intent);
    None
}

/// The speed at which it can still stop, or make its turn.
#[inline(always)]
fn speed_on(
    world: &World<'_>,
    body: &Body,
    facing: &Vec3,
    intent: &Intent,
    (leg, acceptance): (Leg, f32),
) -> f32 {
    let short = if body.acceleration < f32::INFINITY {
        max(acceptance - INSIDE * body.radius, 0.0)
    } else {
        0.0
    };
    let (cruise, turn_rate) =
        (body.max_speed * (1.0 - intent.speed_reserve), world.params(body).motion.max_turn_rate);
    // Twice the step and twice the stopping distance: clear of every limit below, without a root.
    let room = min(leg.length, leg.left - short) - 2.0 * cruise * world.dt;
    if turn_rate.is_none() && room * body.acceleration > cruise * cruise {
        return cruise;
    }
    let braking = braking_speed(max(leg.left - short, 0.0), body.acceleration, world.dt);
    let speed = if intent.exit_speed > 0.0 && intent.beyond == 0.0 {
        sqrt(braking * braking + intent.exit_speed * intent.exit_speed)
    } else {
        // A long step must not carry it far past a corner.
        min(braking, max(leg.length, body.radius) / world.dt)
    };
    // A point inside its turning circle could only be orbited.
    let turning = turn_rate.map_or(f32::INFINITY, |rate| {
        let (ahead, aside) = (facing.dot(leg.heading), facing.cross(leg.heading).length());
        SURE_TURN * rate * leg.length / (2.0 * if ahead >= 0.0 { aside } else { 1.0 })
    });
    min(turning, min(speed, cruise))
}

fn stays_at_rest(
    world: &World<'_>,
    body: &Body,
    progress: &Progress,
    intent: &Intent,
    there: bool,
    in_disc: bool,
) -> bool {
    let same_goal =
        || world.space.offset(progress.anchor, intent.destination).length() <= 2.0 * body.radius;
    match (progress.rest, intent.arrival) {
        (Rest::There, _) => there,
        (_, ArrivalMode::Alone) => false,
        (_, ArrivalMode::Slot) if is_weary(body, progress, intent) => {
            let depth = |point: Vec3| world.space.offset(intent.shared_goal, point).length();
            progress.touch.has(Touch::BESIDE_MATE)
                && (depth(intent.destination) - depth(progress.anchor)).abs() <= 2.0 * body.radius
        }
        (_, ArrivalMode::Slot) => progress.touch.has(Touch::BESIDE_MATE) && same_goal(),
        _ if is_weary(body, progress, intent) => {
            progress.touch.has(Touch::BESIDE_MATE) && same_goal()
        }
        _ => (in_disc || progress.touch.has(Touch::BEHIND_MATE)) && same_goal(),
    }
}

/// Whether it has shuffled among resting mates for longer than a trip round them would take. It
/// then makes do with where it is, which is what brings every crowd to rest in the end.
#[inline(always)]
fn is_weary(body: &Body, progress: &Progress, intent: &Intent) -> bool {
    progress.chafed > 0.0
        && progress.chafed
            > (WEARY_AFTER
                + PI * body.movable(intent.shared_goal - body.position).length() / body.radius)
                * body.time_scale
}

fn is_as_near_as_it_can_be(
    body: &Body,
    progress: &Progress,
    intent: &Intent,
    in_disc: Option<bool>,
) -> bool {
    let (touch, waited) =
        (progress.touch, |beats: f32| progress.stalled >= beats * body.time_scale);
    match intent.arrival {
        ArrivalMode::Alone => false,
        _ if !touch.has(Touch::BESIDE_MATE) && in_disc != Some(true) => false,
        _ if is_weary(body, progress, intent) => touch.has(Touch::BESIDE_MATE),
        // No place is worth jostling for when none reaches the goal.
        _ if intent.status == Status::Unreachable
            && intent.beyond == 0.0
            && touch.has(Touch::BEHIND_MATE) =>
        {
            progress.is_held_up()
        }
        ArrivalMode::Slot => touch.has(Touch::BESIDE_MATE) && waited(QUEUE_PATIENCE),
        ArrivalMode::Queue => touch.has(Touch::BEHIND_MATE) && waited(QUEUE_PATIENCE),
        // With no mates, what it is behind is a body that stands on its goal.
        ArrivalMode::Gather if in_disc.is_none() => touch.has(Touch::BEHIND_MATE),
        ArrivalMode::Gather if in_disc == Some(true) => {
            progress.is_held_up() && (touch.has(Touch::BESIDE_MATE) || waited(QUEUE_PATIENCE))
        }
        ArrivalMode::Gather => touch.has(Touch::BEHIND_MATE) && waited(GATHER_PATIENCE),
    }
}

fn rest(body: &Body, rest: Rest, intent: &mut Intent) {
    (intent.aim, intent.velocity) = (Aim::Sleep, Vec3::ZERO);
    if rest == Rest::Behind {
        intent.destination = body.position;
    }
    if intent.status == Status::Moving {
        let there = !intent.waits && (rest == Rest::There || intent.arrival != ArrivalMode::Queue);
        intent.status = if there { Status::Arrived } else { Status::Waiting };
    }
}
