//! Changing velocity and facing at a limited rate.

use super::checked::{amount, ceiling, or_zero, vector};
use crate::math::{direction, limit, turn_towards, unit_or_zero};
use crate::types::Vector;
use core::f32::consts::PI;
use glam::{Vec2, Vec3, Vec3Swizzles};

/// `velocity` brought towards `target_velocity`, by no more than `max_acceleration * dt`.
///
/// Pass another agent's velocity to fall in with it, or any behaviour's result to give it inertia.
/// `max_acceleration` may be infinite. See [`face`] for the same with a facing.
///
/// ```
/// use drove::behaviour::match_velocity;
///
/// assert_eq!(match_velocity([0.0, 0.0], [4.0, 0.0], 8.0, 0.25), [2.0, 0.0]);
/// assert_eq!(match_velocity([3.0, 0.0], [4.0, 0.0], 8.0, 0.25), [4.0, 0.0]);
/// ```
#[must_use]
#[doc(alias = "velocity_matching")]
pub fn match_velocity<V: Vector<N>, const N: usize>(
    velocity: V,
    target_velocity: V,
    max_acceleration: f32,
    dt: f32,
) -> V {
    or_zero(|| {
        let most = ceiling(max_acceleration)? * amount(dt)?;
        Some(eased(vector(velocity)?, vector(target_velocity)?, most))
    })
}

/// The unit `facing` turned towards `target`, by no more than `turn_rate * dt` radians.
///
/// `turn_rate` may be infinite. The facing is kept when the target is at `position` or any other
/// argument is bad, and a zero or bad facing turns at once; only with neither is the result zero.
/// An exact about-turn goes anticlockwise, about the y axis in 3D. See also [`match_velocity`].
///
/// ```
/// use drove::behaviour::face;
/// use glam::Vec2;
///
/// let facing = face(Vec2::ZERO, Vec2::X, Vec2::new(0.0, 9.0), 2.0, 0.25);
/// assert!((facing.to_angle() - 0.5).abs() < 1e-4);
/// ```
#[must_use]
#[doc(alias = "look_at")]
pub fn face<V: Vector<N>, const N: usize>(
    position: V,
    facing: V,
    target: V,
    turn_rate: f32,
    dt: f32,
) -> V {
    let facing = vector(facing).map_or(Vec3::ZERO, unit_or_zero);
    let turn = || {
        let (offset, most) = (vector(target)? - vector(position)?, ceiling(turn_rate)?);
        Some(facing_after(facing, offset, most * amount(dt)?, N == 3))
    };
    or_zero(|| turn().or(Some(facing)))
}

fn eased(from: Vec3, to: Vec3, most: f32) -> Vec3 {
    if from.distance_squared(to) <= most * most { to } else { from + limit(to - from, most) }
}

fn facing_after(facing: Vec3, offset: Vec3, most: f32, is_3d: bool) -> Vec3 {
    let wanted = unit_or_zero(offset);
    if wanted == Vec3::ZERO {
        facing
    } else if facing == Vec3::ZERO || most >= PI {
        wanted
    } else {
        turned(facing, wanted, direction(most), is_3d)
    }
}

/// [`turn_towards`] on the game's own axes. That function takes z for up, so in a y-up game it
/// would make an about-turn a somersault.
pub(super) fn turned(from: Vec3, to: Vec3, most: Vec2, is_3d: bool) -> Vec3 {
    if is_3d {
        turn_towards(from.zxy(), to.zxy(), most).yzx()
    } else {
        turn_towards(from, to, most)
    }
}
