//! What avoidance and contacts are told about each agent.

use crate::crowd::{self, Joining, Mover, Role, Sleep};
use crate::goal::{Aim, ArrivalMode, Intent, Memory, World};
use crate::math::{MAX_LENGTH, clamp, is_zero, max, min};
use crate::types::{Body, NOBODY, Status};
use core::f32::consts::FRAC_PI_2;
use glam::Vec3;

/// An agent that stands counts as this much of its size when it meets one that is going somewhere.
const STANDING_HEFT: f32 = 0.6;
/// An agent counts in full while it has this many radii to go.
const ERRAND: f32 = 6.0;
/// One that holds a claim counts as this many times its size.
const HOLDER_HEFT: f32 = 2.0;
/// The share of its horizon that a fully frustrated agent gives up.
const IMPATIENCE: f32 = 0.8;

/// The velocity that a body reaches when it tries for `preferred`, its push included.
#[inline(always)]
pub(super) fn attainable(world: &World<'_>, body: &Body, memory: &Memory, preferred: Vec3) -> Vec3 {
    if body.is_scripted() {
        return body.velocity;
    }
    let own = body.velocity - body.movable(memory.carried);
    let steered = if body.holonomic {
        crowd::limit_change(own, preferred, body.max_speed, body.acceleration, world.dt)
    } else {
        crowd::manoeuvre(
            body,
            world.params(body),
            [own, memory.facing, preferred],
            body.min_speed,
            world.dt,
        )
    };
    steered + body.push
}

#[inline(always)]
pub(super) fn mover_for(world: &World<'_>, body: &Body, intent: &Intent, memory: &Memory) -> Mover {
    let (params, scripted, pushed) = (world.params(body), body.is_scripted(), body.pushed);
    let (progress, time_scale) = (&memory.progress, body.time_scale);
    let (frustration, gives_way) =
        (if pushed { 0.0 } else { progress.frustration }, progress.claim.gives_way());
    let preferred = if scripted { body.velocity } else { intent.velocity + body.push };
    let driven = !is_zero(preferred) || pushed || gives_way;
    let stuck = progress.sleep == Sleep::Stuck && !driven;
    // Others count on it to obey a new order at once, or a packed group would turn one by one.
    let setting_off = !body.coasts && !progress.under_way && driven && progress.is_going();
    let plain = !scripted && !pushed && is_zero(memory.carried) && body.holonomic && !setting_off;

    let way = if intent.aim == Aim::Point || intent.aim == Aim::Sleep {
        intent.way_from(body)
    } else if intent.aim == Aim::Velocity && !body.goal.flocks() {
        MAX_LENGTH
    } else {
        0.0
    };
    let target = intent.chased();
    // A goal's bias, from -1 to 1, counts for less than a whole priority.
    let rank = 4 * i32::from(body.priority) + i32::from(intent.priority_bias) + 1;
    let role = Role::ranked(progress.claim.raise(rank))
        .and_if(params.crowd.contacts || scripted, Role::SOLID)
        .and_if(params.crowd.avoidance, Role::AVOIDS)
        .and_if(scripted || body.max_speed == 0.0 && !pushed, Role::FIXED)
        .and_if(driven, Role::DRIVEN)
        .and_if(intent.aim == Aim::Sleep && !gives_way, Role::ASLEEP)
        .and_if(intent.arrival != ArrivalMode::Alone, Role::SHARES_GOAL)
        .and_if(intent.arrival == ArrivalMode::Slot && !progress.is_weary(body), Role::SEEKS_SLOT)
        .and_if(stuck, Role::STUCK)
        .and_if(progress.claim.is_live(), Role::IN_CLAIM)
        .and_if(progress.may_claim(time_scale), Role::MAY_CLAIM)
        .and_if(body.flies, Role::FLIES)
        .and_if(body.coasts, Role::COASTS)
        .and_if(plain, Role::PLAIN);

    let stopping = max(
        body.max_speed / body.acceleration,
        params.motion.max_turn_rate.map_or(0.0, |rate| FRAC_PI_2 / rate),
    );
    let mut horizon =
        params.crowd.look_ahead * time_scale * (1.0 - IMPATIENCE * frustration * f32::from(!stuck));
    let mut purpose = f32::from(driven);
    if intent.aim == Aim::Point && intent.exit_speed == 0.0 {
        // One that is nearly there has little to lose by stepping aside, and what lies beyond its
        // destination is no concern of its.
        purpose = min(way / (ERRAND * body.radius), 1.0);
        horizon = min(horizon, way / body.max_speed + stopping);
    }
    if progress.joining == Joining::Packing {
        // It slides into a hollow between its fellows, where ORCA would stop it short.
        horizon = 0.0;
    }
    let heft = (STANDING_HEFT + (1.0 - STANDING_HEFT) * purpose)
        * body.radius
        * if progress.claim.is_held() { HOLDER_HEFT } else { 1.0 };
    let in_sight = intent.beyond == 0.0 && intent.status != Status::Unreachable;
    let meets_here =
        intent.arrival == ArrivalMode::Slot || intent.arrival != ArrivalMode::Alone && in_sight;
    Mover {
        velocity: if setting_off {
            attainable(world, body, memory, intent.velocity)
        } else {
            body.velocity
        },
        radius: body.radius,
        mass: heft * heft,
        role,
        profile: body.profile_index,
        shared_goal: world.space.fold(intent.shared_goal).truncate(),
        // One that gives way neither swerves nor defers to those with its goal.
        goal_distance: if gives_way {
            f32::MIN_POSITIVE
        } else if meets_here {
            body.movable(intent.shared_goal - body.position).length()
        } else {
            way
        },
        preferred: if stuck {
            progress.heading.get().extend(0.0) * body.max_speed
        } else {
            core::hint::select_unpredictable(body.coasts, memory.thought.course, preferred)
        },
        speed_limit: body.speed_limit(),
        time_horizon: clamp(max(horizon, stopping), world.dt, MAX_LENGTH),
        frustration,
        agent: body.agent as u32,
        target: target.unwrap_or(NOBODY),
        team: body.team.into(),
        squeeze: params.crowd.squeeze,
    }
}
