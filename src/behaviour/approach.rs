//! Towards a fixed point, and away from one.

use super::Pace;
use super::checked::{amount, or_zero, vector};
use crate::math::{unit_and_length, unit_or_zero};
use crate::types::Vector;
use glam::Vec3;

/// Straight at `target` at full `speed`.
///
/// Zero exactly on the target, and overshoots near it. See [`arrive`] to stop there, and
/// [`pursue`](super::pursue) for a target that moves.
///
/// ```
/// use drove::behaviour::seek;
///
/// assert_eq!(seek([1.0, 1.0], [1.0, 9.0], 4.0), [0.0, 4.0]);
/// ```
#[must_use]
pub fn seek<V: Vector<N>, const N: usize>(position: V, target: V, speed: f32) -> V {
    or_zero(|| Some(heading(vector(position)?, vector(target)?, amount(speed)?)))
}

/// Straight away from `threat` at full `speed`, however far off it is.
///
/// Zero exactly on the threat. See [`evade`](super::evade) for a threat that moves, and
/// [`hide`](super::hide) to take cover.
///
/// ```
/// use drove::behaviour::flee;
///
/// assert_eq!(flee([1.0, 1.0], [1.0, 9.0], 4.0), [0.0, -4.0]);
/// ```
#[must_use]
pub fn flee<V: Vector<N>, const N: usize>(position: V, threat: V, speed: f32) -> V {
    seek(threat, position, speed)
}

/// Straight at `target`, braking evenly to stop on it.
///
/// It never overshoots if the velocity is applied for the `dt` of `pace`. See [`seek`] to pass
/// through at speed, and [`offset_pursuit`](super::offset_pursuit) for a point that moves.
///
/// ```
/// use drove::behaviour::{Pace, arrive};
/// use glam::Vec2;
///
/// let (mut position, door, dt) = (Vec2::ZERO, Vec2::new(6.0, 8.0), 1.0 / 60.0);
/// for _ in 0..240 {
///     position += arrive(position, door, Pace::new(4.0, 8.0, dt)) * dt;
/// }
/// assert_eq!(position, door);
/// ```
#[must_use]
#[doc(alias = "arrival")]
pub fn arrive<V: Vector<N>, const N: usize>(position: V, target: V, pace: Pace) -> V {
    or_zero(|| Some(arrival(vector(position)?, vector(target)?, pace)))
}

/// The velocity of `speed` that points from one place to another; zero if they coincide.
pub(super) fn heading(from: Vec3, to: Vec3, speed: f32) -> Vec3 {
    unit_or_zero(to - from) * speed
}

/// [`arrive`], for checked input.
pub(super) fn arrival(position: Vec3, target: Vec3, pace: Pace) -> Vec3 {
    let (towards, distance) = unit_and_length(target - position);
    towards * pace.speed_for(distance)
}
