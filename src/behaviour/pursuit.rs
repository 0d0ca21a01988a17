//! Catching, escaping and escorting something that moves.

use super::Pace;
use super::checked::{amount, or_zero, vector};
use crate::math::{limit, min, sqrt, unit_and_length, unit_or_zero};
use crate::types::Vector;
use glam::Vec3;

/// At full `speed` on the course that meets `target` soonest, if it holds its velocity.
///
/// If the target is too fast to catch, the agent aims at where it will be after `distance / speed`
/// seconds. Zero exactly on the target. See [`offset_pursuit`] to keep pace on arrival.
///
/// ```
/// use drove::behaviour::pursue;
///
/// // The ball rolls north at 3, so match that and spend the rest on closing.
/// let [east, north] = pursue([0.0, 0.0], [8.0, 0.0], [0.0, 3.0], 5.0);
/// assert!((east - 4.0).abs() < 1e-5 && (north - 3.0).abs() < 1e-5);
/// ```
#[must_use]
#[doc(alias("pursuit", "intercept"))]
pub fn pursue<V: Vector<N>, const N: usize>(
    position: V,
    target: V,
    target_velocity: V,
    speed: f32,
) -> V {
    or_zero(|| {
        let offset = vector(target)? - vector(position)?;
        Some(pursuit(offset, vector(target_velocity)?, amount(speed)?))
    })
}

/// At full `speed` away from where `threat` is about to be, and so out of its way.
///
/// It looks ahead by the least time in which the two could meet, so a fast threat is never taken
/// to have passed already. Zero exactly on the threat. See also [`flee`](super::flee).
///
/// ```
/// use drove::behaviour::evade;
///
/// // A cart will pass just to the south: veer north, more sharply than fleeing would.
/// let [east, north] = evade([0.0, 1.0], [-10.0, 0.0], [12.0, 0.0], 4.0);
/// assert!(north / east > 0.3);
/// ```
#[must_use]
#[doc(alias = "evasion")]
pub fn evade<V: Vector<N>, const N: usize>(
    position: V,
    threat: V,
    threat_velocity: V,
    speed: f32,
) -> V {
    or_zero(|| {
        let offset = vector(threat)? - vector(position)?;
        Some(evasion(offset, vector(threat_velocity)?, amount(speed)?))
    })
}

/// To the place at `offset` from `leader`, braking into it and then keeping pace with no lag.
///
/// `offset` is in world axes: rotate it by the leader's rotation for a place that turns with the
/// leader. Pass both positions as they are before this frame's move. See also [`pursue`].
///
/// ```
/// use drove::behaviour::{Pace, offset_pursuit};
/// use glam::Vec2;
///
/// let (leader, facing) = (Vec2::new(10.0, 10.0), Vec2::Y);
/// let behind_left = facing.rotate(Vec2::new(-2.0, 1.0));
/// let pace = Pace::new(4.0, 8.0, 1.0 / 60.0);
///
/// let in_place = Vec2::new(9.0, 8.0);
/// let wanted = offset_pursuit(in_place, leader, facing * 3.0, behind_left, pace);
/// assert_eq!(wanted, facing * 3.0);
/// ```
#[must_use]
#[doc(alias("leader_following", "escort"))]
pub fn offset_pursuit<V: Vector<N>, const N: usize>(
    position: V,
    leader: V,
    leader_velocity: V,
    offset: V,
    pace: Pace,
) -> V {
    or_zero(|| {
        let to_place = vector(leader)? - vector(position)? + vector(offset)?;
        Some(escort(to_place, vector(leader_velocity)?, pace))
    })
}

/// The fastest that a chaser of `speed` can close on a target that lies along the unit vector
/// `towards`; `None` if it cannot. The distance over this is the time to intercept.
fn closing_speed(towards: Vec3, target_velocity: Vec3, speed: f32) -> Option<f32> {
    // On a collision course the bearing holds, so the chaser must match all the sideways motion.
    let receding = target_velocity.dot(towards);
    let spare = speed * speed - (target_velocity - towards * receding).length_squared();
    if spare < 0.0 {
        return None;
    }
    Some(sqrt(spare) - receding).filter(|&closing| closing > 0.0)
}

/// [`pursue`], for a target at `offset` from the chaser.
fn pursuit(offset: Vec3, target_velocity: Vec3, speed: f32) -> Vec3 {
    let towards = unit_or_zero(offset);
    if towards == Vec3::ZERO {
        return Vec3::ZERO;
    }
    let closing = closing_speed(towards, target_velocity, speed).unwrap_or(speed);
    unit_or_zero(towards * closing + target_velocity) * speed
}

/// [`evade`], for a threat at `offset` from the agent.
pub(crate) fn evasion(offset: Vec3, threat_velocity: Vec3, speed: f32) -> Vec3 {
    let away = unit_or_zero(-offset);
    if away == Vec3::ZERO {
        return Vec3::ZERO;
    }
    let fastest_closing = speed + unit_and_length(threat_velocity).1;
    unit_or_zero(away * fastest_closing - threat_velocity) * speed
}

/// [`offset_pursuit`], for a place at `offset` from the agent.
fn escort(offset: Vec3, place_velocity: Vec3, pace: Pace) -> Vec3 {
    let (towards, distance) = unit_and_length(offset);
    let fastest = closing_speed(towards, place_velocity, pace.max_speed).unwrap_or(pace.max_speed);
    let closing = min(pace.stopping_speed(distance), fastest);
    limit(place_velocity + towards * closing, pace.max_speed)
}
