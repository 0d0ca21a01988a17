//! What avoidance and contacts are told about each agent.

use crate::crowd::{self, Headway, Joining, Mover, Role, Sleep};
use crate::goal::{Aim, ArrivalMode, Intent, Memory, Pose, World};
use crate::math::{MAX_LENGTH, clamp, is_zero, max, min};
use crate::types::{Body, Profile, Status};
use core::f32::consts::FRAC_PI_2;
use glam::{Vec2, Vec3};

/// An agent that stands counts as this much of its size when it meets one that is going somewhere.
const STANDING_HEFT: f32 = 0.6;
/// An agent counts in full while it has this many radii to go.
const ERRAND: f32 = 6.0;
/// One that holds a claim counts as this many times its size.
const HOLDER_HEFT: f32 = 2.0;
/// A vehicle counts as this many times its size, since it cannot step aside.
const VEHICLE_HEFT: f32 = 3.0;
/// The share of its horizon that a fully frustrated agent gives up.
const IMPATIENCE: f32 = 0.8;

/// The velocity that a body reaches when it tries for `preferred`, its push included.
#[inline(always)]
pub(super) fn attainable(world: &World<'_>, body: &Body, pose: &Pose, preferred: Vec3) -> Vec3 {
    if body.is_scripted() {
        return body.velocity;
    }
    let own = body.velocity - body.movable(world.carried(body));
    let steered = if body.is_holonomic() {
        crowd::limit_change(own, preferred, body.max_speed, body.acceleration, world.dt)
    } else {
        crowd::manoeuvre(
            body,
            world.params(body),
            [own, pose.facing, preferred],
            body.min_speed,
            world.dt,
        )
    };
    steered + body.push
}

/// The part of a role that a profile settles.
pub(super) fn role_of(world: &World<'_>, profile: &Profile) -> Role {
    let (crowd, scripted) = (&world.params(profile).crowd, profile.is_scripted());
    Role::default()
        .and_if(crowd.contacts || scripted, Role::SOLID)
        .and_if(crowd.avoidance, Role::AVOIDS)
        .and_if(scripted || profile.max_speed == 0.0 && !profile.pushed, Role::FIXED)
        .and_if(profile.pushed, Role::DRIVEN)
        .and_if(profile.flies, Role::FLIES)
        .and_if(!scripted && !profile.pushed && profile.steers_freely, Role::PLAIN)
}

/// The mover of an agent that coasts.
#[inline(always)]
pub(super) fn coaster_for(
    world: &World<'_>,
    body: &Body,
    intent: &Intent,
    target: u32,
) -> (Mover, Headway) {
    let course = &intent.course();
    let mover = Mover {
        radius: body.radius,
        mass: course.mass(),
        role: course.role(),
        profile: body.tag.profile(),
        shared_goal: world.space.fold(intent.shared_goal).truncate(),
        goal_distance: course.goal_distance,
        preferred: course.velocity(body),
        speed_limit: body.max_speed,
        time_horizon: world.dt,
        target,
    };
    (mover, Headway { velocity: body.velocity, frustration: course.frustration() })
}

/// The mover of an agent that thinks. `role` is [its profile's](role_of).
#[inline(always)]
pub(super) fn mover_for(
    world: &World<'_>,
    role: Role,
    body: &Body,
    intent: &Intent,
    memory: &Memory,
    target: u32,
) -> (Mover, Headway) {
    let (progress, gives_way) = (&memory.progress, memory.progress.claim.gives_way());
    let own = if body.is_scripted() { &body.velocity } else { &intent.velocity };
    let driven = !is_zero(*own) | role.has(Role::DRIVEN) | gives_way;
    let stuck = progress.sleep == Sleep::Stuck && !driven;
    // A goal's bias, from -1 to 1, counts for less than a whole priority.
    let rank = 4 * i32::from(body.priority) + i32::from(intent.priority_bias) + 1;
    let mut role = Role(role.0 | Role::ranked(progress.claim.raise(rank)).0)
        .and_if(driven, Role::DRIVEN)
        .and_if(intent.aim == Aim::Sleep && !gives_way, Role::ASLEEP)
        .and_if(stuck, Role::STUCK)
        .and_if(progress.claim.is_live(), Role::IN_CLAIM);

    let (way, purpose) = match intent.aim {
        Aim::Stand => (0.0, f32::from(driven)),
        Aim::Velocity => (if body.goal.flocks() { 0.0 } else { MAX_LENGTH }, f32::from(driven)),
        Aim::Point | Aim::Sleep => {
            // One that is nearly there has little to lose by stepping aside.
            let way = intent.way_from(body);
            let share = min(way / (ERRAND * body.radius), 1.0);
            (way, if stops_there(intent) { share } else { f32::from(driven) })
        }
    };
    let heft = (STANDING_HEFT + (1.0 - STANDING_HEFT) * purpose)
        * body.radius
        * if progress.claim.is_held() { HOLDER_HEFT } else { 1.0 }
        * if world.params(body).motion.max_turn_rate.is_some() { VEHICLE_HEFT } else { 1.0 };
    let (mut shared_goal, mut goal_distance) = (Vec2::ZERO, way);
    if intent.arrival != ArrivalMode::Alone {
        let has_slot = intent.arrival == ArrivalMode::Slot;
        role = role
            .and_if(true, Role::SHARES_GOAL)
            .and_if(has_slot && !progress.is_weary(body), Role::SEEKS_SLOT);
        shared_goal = world.space.fold(intent.shared_goal).truncate();
        if has_slot || intent.beyond == 0.0 && intent.status != Status::Unreachable {
            goal_distance = body.movable(intent.shared_goal - body.position).length();
        }
    }
    let mut mover = Mover {
        radius: body.radius,
        mass: heft * heft,
        role,
        profile: body.tag.profile(),
        shared_goal,
        // One that gives way neither swerves nor defers to those with its goal.
        goal_distance: if gives_way { f32::MIN_POSITIVE } else { goal_distance },
        preferred: if stuck {
            progress.heading.get().extend(0.0) * body.max_speed
        } else if body.is_scripted() {
            body.velocity
        } else {
            intent.velocity + body.push
        },
        speed_limit: body.speed_limit(),
        time_horizon: world.dt,
        target,
    };
    let headway = look_ahead(world, body, intent, memory, way, &mut mover);
    (mover, headway)
}

/// Adds what its own avoidance needs to know. `way` is how far it has to go.
#[inline(always)]
fn look_ahead(
    world: &World<'_>,
    body: &Body,
    intent: &Intent,
    memory: &Memory,
    way: f32,
    mover: &mut Mover,
) -> Headway {
    let (params, progress, stuck) =
        (world.params(body), &memory.progress, mover.role.has(Role::STUCK));
    let frustration = if body.pushed { 0.0 } else { progress.frustration };
    let mut velocity = body.velocity;
    if body.was_pushed() {
        mover.role.0 &= !Role::PLAIN.0;
    }
    mover.role = mover.role.and_if(progress.may_claim(body.time_scale), Role::MAY_CLAIM);
    // Others count on it to obey a new order at once, or a packed group would turn one by one.
    if !progress.under_way && mover.role.has(Role::DRIVEN) && progress.is_going() {
        mover.role = mover.role.and_if(true, Role::SETS_OFF);
        velocity = attainable(world, body, world.pose(body), intent.velocity);
    }

    let stopping = max(
        body.max_speed / body.acceleration,
        params.motion.max_turn_rate.map_or(0.0, |rate| FRAC_PI_2 / rate),
    );
    let patience = 1.0 - IMPATIENCE * frustration * f32::from(!stuck);
    let mut horizon = params.crowd.look_ahead * body.time_scale * patience;
    if stops_there(intent) {
        // What lies beyond its destination is no concern of its.
        horizon = min(horizon, way / body.max_speed + stopping);
    }
    let is_kept_off = progress.joining == Joining::Near && progress.is_impatient(body.time_scale);
    if progress.joining == Joining::Packing || is_kept_off {
        // ORCA would stop it short of a hollow between its fellows, and of any to rest against.
        horizon = 0.0;
    }
    mover.time_horizon = clamp(max(horizon, stopping), world.dt, MAX_LENGTH);
    Headway { velocity, frustration }
}

#[inline(always)]
fn stops_there(intent: &Intent) -> bool {
    intent.aim == Aim::Point && { intent.terms().exit_speed } == 0.0
}
