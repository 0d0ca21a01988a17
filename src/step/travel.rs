//! From an intent to a preferred velocity: braking, arriving, going round and giving way.

use super::arrival::arrive;
use crate::crowd::{
    Discs, Joining, PROBE, Packed, Progress, Sleep, Station, Touch, braking_speed, nearest_within,
};
use crate::goal::{Aim, Intent, Memory, Terms, World};
use crate::level::CollisionPlane;
use crate::math::mask::Compare;
use crate::math::wide::{LANES, Wide, each_word, eight};
use crate::math::{is_zero, limit, max, min, sqrt, unit_and_length};
use crate::types::{Body, Location, Profile, Status};
use alloc::vec::Vec;
use fearless_simd::Simd;
use glam::{Vec2, Vec3};

/// An agent brakes for a point this many radii inside its acceptance radius.
pub(super) const INSIDE: f32 = 0.25;
/// The share of its turn rate that an agent counts on to make a point.
const SURE_TURN: f32 = 0.8;
/// However small the acceptance radius, this many radii away counts as there.
pub(super) const FINEST: f32 = 0.01;
/// A destination that moves at less than this share of top speed stands still.
const STILL: f32 = 0.01;

/// The direction and the length of an intent's velocity, or of the way to the point that it heads for.
#[inline(always)]
pub(super) fn bearing(body: &Body, intent: &Intent) -> (Vec3, f32) {
    let is_point = intent.aim == Aim::Point;
    unit_and_length(if is_point {
        body.movable(intent.via - body.position)
    } else {
        intent.velocity
    })
}

/// The same for up to eight agents.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub(super) fn bearings_of<S: Simd>(
    simd: S,
    profiles: &[Profile],
    locations: &[Location],
    intents: &[Intent],
) -> [[f32; 4]; LANES] {
    let spare = &mut (None, None);
    let (places, asked) = (eight(locations, &mut spare.0), eight(intents, &mut spare.1));
    let (position, _) = Wide::<S, true>::with_fourth(simd, places, Location::as_row);
    let (via, _) = Wide::with_fourth(simd, asked, |it| it.via.extend(it.beyond).into());
    let (velocity, _) = Wide::with_fourth(simd, asked, |it| it.velocity.extend(it.via.x).into());
    let flies = each_word(simd, places, |it| profiles[it.profile() as usize].flies.into());
    let is_point = each_word(simd, asked, |it| it.aim as u32).is_eq(Aim::Point as i32);
    let way = (via - position).keep_height(flies.is_gt(0)).select(is_point, velocity);
    let (heading, length) = way.unit_and_length();
    heading.by_lane(length)
}

/// Makes `intent.velocity` the preferred velocity, and settles the status. `planes` is scratch.
#[inline(always)]
pub(super) fn travel(
    world: &World<'_>,
    discs: &Discs,
    body: &Body,
    bearing: (Vec3, f32),
    memory: &mut Memory,
    intent: &mut Intent,
    planes: &mut Vec<CollisionPlane>,
) {
    memory.progress.claim.tick(world.dt);
    let course = match intent.aim {
        Aim::Stand => {
            memory.progress.restart();
            if intent.status == Status::AtLink {
                memory.progress.station = Station::AtLink;
            }
            None
        }
        Aim::Sleep => None,
        Aim::Velocity => {
            aim(world, body, &mut memory.progress, intent);
            memory.progress.sleep = Sleep::Awake;
            Some(bearing)
        }
        Aim::Point => approach(world, discs, body, bearing, memory, intent),
    };
    match course {
        Some((heading, speed)) => press_on(world, body, memory, intent, heading, speed),
        None => memory.progress.heading = Packed::default(),
    }
    let progress = &mut memory.progress;
    if (progress.claim.is_live() | progress.is_impatient(body.time_scale)) && body.max_speed > 0.0 {
        take_turns(world, body, progress, intent, planes);
    }
}

#[inline(always)]
fn aim(world: &World<'_>, body: &Body, progress: &mut Progress, intent: &Intent) {
    if intent.status != Status::Idle {
        progress.station = Station::None;
    }
    let moved = world.space.offset(progress.anchor, intent.destination);
    progress.aim_at(intent.destination, moved, body.radius);
}

/// Judges the last step, and goes round whatever bars the way.
#[inline(always)]
fn press_on(
    world: &World<'_>,
    body: &Body,
    memory: &mut Memory,
    intent: &mut Intent,
    heading: Vec3,
    speed: f32,
) {
    let (progress, params) = (&mut memory.progress, world.params(body));
    let last = world.pose(body);
    // An agent that is still swinging round is not held up.
    let swinging = params.motion.max_turn_rate.is_some()
        && last.facing.dot(heading) < 0.5
        && !progress.claim.gives_way();
    let elapsed = world.last_dt - world.lost * f32::from(params.crowd.contacts);
    if memory.seen && !swinging && speed * elapsed > 0.0 {
        // The last step stands for all since it last thought.
        let moved =
            world.space.offset(last.position, body.position) * last.thought.steps_in(world.last_dt);
        progress.observe(body, moved, heading, speed, elapsed);
    }
    progress.heading = Packed::of_short(heading.truncate());
    if progress.is_stuck(body) {
        progress.set_sleep(Sleep::Stuck);
        intent.velocity = Vec3::ZERO;
    } else {
        progress.surroundings = 0;
        // Sleepers are gone round only by one that has somewhere better to be.
        let packs = progress.joining == Joining::Packing || intent.status == Status::Unreachable;
        let packs = packs
            && !progress.touch.has(Touch::WALLED_IN)
            && progress.touch.has(Touch::AMONG_SLEEPERS);
        let steers = params.crowd.avoidance || intent.aim == Aim::Point;
        let barred = progress.touch.has(Touch::BARRED) && steers && !packs;
        intent.velocity = progress.go_round(body, heading, barred, world.dt) * speed;
    }
    if intent.status == Status::Moving && (progress.is_blocked() || body.max_speed == 0.0) {
        intent.status = Status::Blocked;
    }
}

/// Feels for the walls round an agent that is jammed, and has one that gives way do so.
#[inline(never)]
fn take_turns(
    world: &World<'_>,
    body: &Body,
    progress: &mut Progress,
    intent: &mut Intent,
    planes: &mut Vec<CollisionPlane>,
) {
    let (ground, reach) = (world.ground_for(body), PROBE * body.radius);
    planes.clear();
    if let Some(level) = world.level_for(body) {
        level.planes(body.position.truncate(), body.radius, reach, planes);
    }
    // A lent navigator shows its edges only to a move that crosses them.
    let edge = |way: Vec2| ground.edge_ahead(body.position, (way * reach).extend(0.0), body.radius);
    let (claim, side) = (&mut progress.claim, progress.heading.get().perp());
    planes.extend([side, -side].into_iter().filter_map(edge));
    claim.feel_walls(planes, body.radius);
    if claim.gives_way() {
        let within =
            |way: Vec2, planes: &[CollisionPlane]| nearest_within(way, planes, 1.0 / reach);
        let slide = |way: Vec2| within(within(way, edge(way).as_slice()), planes);
        let jammed = progress.jammed / body.time_scale;
        let pace = claim.give_way(body.velocity / body.max_speed, jammed, slide);
        intent.velocity = pace.extend(0.0) * body.max_speed;
    } else if claim.is_held() {
        let run = if intent.aim == Aim::Point {
            intent.via.distance(body.position) / body.radius
        } else {
            f32::INFINITY
        };
        let turn = claim.keep_right(planes, progress.heading.get(), run, progress.frustration);
        intent.velocity = turn.rotate(intent.velocity.truncate()).extend(intent.velocity.z);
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
    fn new((heading, length): (Vec3, f32), beyond: f32) -> Self {
        Self { heading, length, left: length + beyond }
    }
}

/// The heading and speed toward the destination, or `None` once the agent has arrived.
#[inline(always)]
fn approach(
    world: &World<'_>,
    discs: &Discs,
    body: &Body,
    way: (Vec3, f32),
    memory: &mut Memory,
    intent: &mut Intent,
) -> Option<(Vec3, f32)> {
    let progress = &mut memory.progress;
    aim(world, body, progress, intent);
    // However near it is, an agent with a corner still to turn has not arrived.
    let cornering = intent.beyond > 0.0 && progress.is_out_of_sight(world);
    let acceptance = max(if cornering { 0.0 } else { intent.acceptance }, FINEST * body.radius);
    let mut leg = Leg::new(way, intent.beyond);
    if intent.status == Status::Unreachable {
        intent.amend(|terms| terms.exit_speed = 0.0);
    }
    let Terms { exit_speed, .. } = intent.terms();
    let may_sleep = leg.left <= acceptance
        || progress.has_company()
        || progress.touch.has(Touch::AMONG_SLEEPERS);
    let drift = STILL * body.max_speed;
    if may_sleep && intent.velocity.length_squared() <= drift * drift && exit_speed == 0.0 {
        arrive(world, discs, body, progress, intent, acceptance);
        if intent.aim == Aim::Sleep {
            return None;
        }
        leg = Leg::new(bearing(body, intent), intent.beyond);
    } else {
        progress.set_sleep(Sleep::Awake);
        progress.unsettled = max(progress.unsettled - world.dt, 0.0);
        progress.joining = Joining::Far;
    }
    let speed = speed_on(world, body, &world.pose(body).facing, intent, leg, acceptance);
    Some(if is_zero(intent.velocity) {
        (leg.heading, speed)
    } else {
        unit_and_length(limit(leg.heading * speed + intent.velocity, body.max_speed))
    })
}

/// The speed at which it can still stop, or make its turn.
#[inline(always)]
fn speed_on(
    world: &World<'_>,
    body: &Body,
    facing: &Vec3,
    intent: &Intent,
    leg: Leg,
    acceptance: f32,
) -> f32 {
    let Terms { speed_reserve, exit_speed, .. } = intent.terms();
    let short = if body.acceleration < f32::INFINITY {
        max(acceptance - INSIDE * body.radius, 0.0)
    } else {
        0.0
    };
    let (cruise, turn_rate) =
        (body.max_speed * (1.0 - speed_reserve), world.params(body).motion.max_turn_rate);
    // Twice the step and twice the stopping distance: clear of every limit below, without a root.
    let room = min(leg.length, leg.left - short) - 2.0 * cruise * world.dt;
    if turn_rate.is_none() && room * body.acceleration > cruise * cruise {
        return cruise;
    }
    let braking = braking_speed(max(leg.left - short, 0.0), body.acceleration, world.dt);
    let speed = if exit_speed > 0.0 && intent.beyond == 0.0 {
        sqrt(braking * braking + exit_speed * exit_speed)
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
