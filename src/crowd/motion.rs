//! Limits on how one body's velocity changes.

use crate::math::{
    clamp, direction, flat, limit, max, min, sqrt, stopping_speed, turn_towards, unit_and_length,
};
use crate::params::SteeringParams;
use crate::types::Profile;
use core::f32::consts::PI;
use glam::Vec3;

/// Braking plans on this share of the acceleration, and leaves the rest for steering.
const BRAKING: f32 = 0.8;

/// The highest speed from which a body can stop within `distance`, in whole steps of `dt`.
#[inline]
pub(crate) fn braking_speed(distance: f32, acceleration: f32, dt: f32) -> f32 {
    stopping_speed(distance, BRAKING * acceleration, dt)
}

/// The velocity nearest to `preferred` that a body moving at `current` can reach in `dt`.
#[inline]
pub(crate) fn limit_change(
    current: Vec3,
    preferred: Vec3,
    max_speed: f32,
    acceleration: f32,
    dt: f32,
) -> Vec3 {
    if acceleration == f32::INFINITY {
        return limit(preferred, max_speed);
    }
    // Without a branch, which a jostled crowd would mispredict half the time.
    let share = min(acceleration * dt / preferred.distance(current), 1.0);
    limit(current * (1.0 - share) + preferred * share, max_speed)
}

/// [`limit_change`] with all of a kind's other limits: on turning, climbing and the least speed.
/// `facing` is zero for an agent that is new.
#[inline(always)]
pub(crate) fn manoeuvre(
    body: &Profile,
    params: &SteeringParams,
    [current, facing, preferred]: [Vec3; 3],
    min_speed: f32,
    dt: f32,
) -> Vec3 {
    if params.motion.max_turn_rate.is_some() || params.flight.max_climb_rate.is_some() {
        return turn_and_climb(body, params, [current, facing, preferred], min_speed, dt);
    }
    // A flocker's turns are smooth, so here the branches are predicted and spare a root.
    let (change, most) = (preferred - current, body.acceleration * dt);
    let within_reach = change.length_squared() <= most * most;
    let reached = if within_reach { preferred } else { current + limit(change, most) };
    keep_up(limit(reached, body.max_speed), preferred, min_speed)
}

/// `velocity`, lengthened to `min_speed` if it is shorter.
#[inline(always)]
fn keep_up(velocity: Vec3, preferred: Vec3, min_speed: f32) -> Vec3 {
    if velocity.length_squared() >= min_speed * min_speed {
        return velocity;
    }
    match unit_and_length(velocity) {
        (_, 0.0) => unit_and_length(preferred).0 * min_speed,
        (way, _) => way * min_speed,
    }
}

fn turn_and_climb(
    body: &Profile,
    params: &SteeringParams,
    [current, facing, mut preferred]: [Vec3; 3],
    min_speed: f32,
    dt: f32,
) -> Vec3 {
    let climb = params.flight.max_climb_rate.filter(|_| body.flies);
    if let Some(most) = climb {
        preferred = level_off(preferred, facing, most, min_speed > 0.0);
    }
    let turn_rate = params.motion.max_turn_rate.filter(|_| facing != Vec3::ZERO);
    let mut velocity = match turn_rate {
        Some(rate) => drive(body, [current, facing, preferred], rate, min_speed, dt),
        None => limit_change(current, preferred, body.max_speed, body.acceleration, dt),
    };
    velocity = keep_up(velocity, preferred, min_speed);
    let Some(most) = climb.filter(|&most| velocity.z.abs() > most) else {
        return velocity;
    };
    if turn_rate.is_some() {
        // Levelling off is a turn too, so it would rather slow down.
        velocity *= max(most / velocity.z.abs(), min_speed / velocity.length());
    }
    level_off(velocity, facing, most, min_speed > 0.0)
}

/// The next velocity of a body that turns at no more than `rate`, and never slips sideways.
///
/// Turning and changing speed share its acceleration in a fixed way. Heading straight for the
/// preferred velocity would leave a share for turning that shrinks with `dt`.
fn drive(
    body: &Profile,
    [current, facing, preferred]: [Vec3; 3],
    rate: f32,
    min_speed: f32,
    dt: f32,
) -> Vec3 {
    let ((way, pace), speed) = (unit_and_length(preferred), max(current.dot(facing), 0.0));
    // It eases off while it is pointing the wrong way.
    let aligned = 0.5 + 0.5 * facing.dot(way);
    let gain = max(pace * aligned * aligned, min_speed) - speed;
    let most = body.acceleration * dt;
    let spare = |used: f32| sqrt(max(most * most - used * used, 0.0));
    let sideways = spare(min(gain.abs(), BRAKING * most));
    let fastest = speed + clamp(gain, 0.0, most);
    let heading = if pace > 0.0 {
        let angle = min(sideways / fastest, min(rate * dt, PI));
        turn_towards(facing, way, direction(angle))
    } else {
        facing
    };
    let forwards = spare(heading.distance(facing) * fastest);
    heading * min(speed + clamp(gain, -forwards, forwards), body.max_speed)
}

/// Holds the climb to `most`. An agent that must keep its speed puts the rest into level flight.
fn level_off(velocity: Vec3, facing: Vec3, most: f32, keep_speed: bool) -> Vec3 {
    if velocity.z.abs() <= most {
        return velocity;
    }
    let ways = [velocity, facing, Vec3::X].map(|way| unit_and_length(flat(way)).0);
    let way = ways.into_iter().find(|&way| way != Vec3::ZERO).unwrap_or_default();
    let level = if keep_speed {
        way * sqrt(max(velocity.length_squared() - most * most, 0.0))
    } else {
        flat(velocity)
    };
    level + Vec3::Z * most.copysign(velocity.z)
}
