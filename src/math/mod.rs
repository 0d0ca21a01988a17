//! Arithmetic that gives the same bits on every machine.

mod angle;
mod buffer;
mod cache;
pub(crate) mod mask;
mod random;
mod space;
pub(crate) mod threads;
pub(crate) mod wide;

pub(crate) use angle::{ABEAM, WIDEST_TURN, bearing, direction, turn_towards};
pub(crate) use buffer::{clear_and_trim, clone_by_field, hand_on, make_room, refill, set_len};
pub(crate) use cache::{LEAD, fetch_at, fetch_head};
pub(crate) use random::Dice;
pub(crate) use space::Space;

use glam::Vec3;

/// The largest coordinate, length or speed accepted. Sums of a few squares of it stay finite.
pub(crate) const MAX_LENGTH: f32 = 1e15;
/// The most by which rounding multiplies a squared length.
const ROUNDING: f32 = 1.0 + 8.0 * f32::EPSILON;

/// The square root, with or without `std`. Both are correctly rounded.
#[inline(always)]
pub(crate) fn sqrt(x: f32) -> f32 {
    #[cfg(feature = "std")]
    return x.sqrt();
    #[cfg(not(feature = "std"))]
    return libm::sqrtf(x);
}

/// The lesser value, or `b` when they tie or either is NaN. `f32::min` may return either of two
/// signed zeros, so its bits can differ between machines.
#[inline(always)]
pub(crate) fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The greater value, or `b` when they tie or either is NaN.
#[inline(always)]
pub(crate) fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// `x` held to `low..=high`; NaN gives `low`. Unlike `f32::clamp` it never panics.
#[inline(always)]
pub(crate) fn clamp(x: f32, low: f32, high: f32) -> f32 {
    min(max(x, low), high)
}

/// Whether `x` is a number no larger than [`MAX_LENGTH`] either way.
#[inline(always)]
pub(crate) fn in_range(x: f32) -> bool {
    x.abs() <= MAX_LENGTH
}

/// Whether every coordinate is [`in_range`].
#[inline(always)]
pub(crate) fn all_in_range(v: Vec3) -> bool {
    in_range(v.x) & in_range(v.y) & in_range(v.z)
}

/// `point - offset`, clamped to [`MAX_LENGTH`]: the point after the origin moves to `offset`.
pub(crate) fn shifted(point: Vec3, offset: Vec3) -> Vec3 {
    (point - offset).map(|x| clamp(x, -MAX_LENGTH, MAX_LENGTH))
}

/// As [`shifted`], on the ground plan.
pub(crate) fn shifted_on_plan(point: glam::Vec2, offset: glam::Vec2) -> glam::Vec2 {
    shifted(point.extend(0.0), offset.extend(0.0)).truncate()
}

/// `v`, shortened to `most` if it is longer by more than rounding. Many vectors are made exactly as
/// long as their limit, and shortening half of those again would cost a mispredicted branch each.
#[inline(always)]
pub(crate) fn limit(v: Vec3, most: f32) -> Vec3 {
    let squared = v.length_squared();
    if squared > most * most * ROUNDING { v * (most / sqrt(squared)) } else { v }
}

/// The direction and length of `v`; both zero when it is too short to have a direction.
#[inline(always)]
pub(crate) fn unit_and_length(v: Vec3) -> (Vec3, f32) {
    let squared = v.length_squared();
    if squared >= f32::MIN_POSITIVE {
        let length = sqrt(squared);
        // Written so that the division and the square root can run at the same time.
        (v * (length * (1.0 / squared)), length)
    } else {
        (Vec3::ZERO, 0.0)
    }
}

/// The direction of `v`, or zero when it is too short to have one.
#[inline(always)]
pub(crate) fn unit_or_zero(v: Vec3) -> Vec3 {
    unit_and_length(v).0
}

/// A copy of `v`, made number by number. A plain copy moves two at once, and a load that overlaps only
/// part of such a store waits a dozen cycles for it.
#[inline(always)]
pub(crate) fn by_parts(v: &Vec3) -> Vec3 {
    *v * 1.0
}

/// `v` without its height.
#[inline(always)]
pub(crate) fn flat(v: Vec3) -> Vec3 {
    Vec3::new(v.x, v.y, 0.0)
}

/// The highest speed from which a body can stop within `distance`, in whole steps of `dt`.
#[inline]
pub(crate) fn stopping_speed(distance: f32, deceleration: f32, dt: f32) -> f32 {
    let at_once = if distance > 0.0 { distance / dt } else { 0.0 };
    if deceleration == f32::INFINITY {
        return at_once;
    }
    // Speed is held for a whole step, so a stop from v takes v² / 2a + v dt / 2. This is the root
    // of that quadratic, in the form that does not cancel.
    let (squared, lag) = (2.0 * deceleration * distance, 0.5 * deceleration * dt);
    if squared <= 0.0 {
        return 0.0;
    }
    min(squared / (sqrt(squared + lag * lag) + lag), at_once)
}

/// `v == Vec3::ZERO`, with one branch in place of three.
#[inline(always)]
pub(crate) fn is_zero(v: Vec3) -> bool {
    (v.x.to_bits() | v.y.to_bits() | v.z.to_bits()) << 1 == 0
}

/// An integer that sorts as the number does.
#[inline(always)]
pub(crate) fn ordered(x: f32) -> u32 {
    let bits = (x + 0.0).to_bits();
    bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
}

/// Whether something at `offset` may be on the same floor: its height differs by at most `height`
/// plus its horizontal distance, which allows for slopes of up to 45 degrees.
#[inline(always)]
pub(crate) fn is_same_ground(offset: Vec3, height: f32) -> bool {
    offset.z.abs() <= height || offset.z.abs() - height <= flat(offset).length()
}
