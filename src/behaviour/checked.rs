//! Checks on the arguments of the public functions, so that their arithmetic can trust its input.

use crate::math::{MAX_LENGTH, all_in_range, min};
use crate::types::{Vector, narrow, widen};
use glam::Vec3;

/// A position or a velocity, if it is in range.
#[inline]
pub(super) fn vector<V: Vector<N>, const N: usize>(given: V) -> Option<Vec3> {
    let wide = widen(given);
    all_in_range(wide).then_some(wide)
}

/// A length, speed or time, if it is in range and not negative.
#[inline]
pub(super) fn amount(given: f32) -> Option<f32> {
    (0.0..=MAX_LENGTH).contains(&given).then_some(given)
}

/// A limit that is not negative. Infinity is the natural way to ask for none, so it is accepted.
#[inline]
pub(super) fn ceiling(given: f32) -> Option<f32> {
    (given >= 0.0).then(|| min(given, MAX_LENGTH))
}

/// The result of `work` in the game's type, or zero if a check failed or the result overflowed.
#[inline]
pub(super) fn or_zero<V: Vector<N>, const N: usize>(work: impl FnOnce() -> Option<Vec3>) -> V {
    narrow(work().filter(|v| v.is_finite()).unwrap_or(Vec3::ZERO))
}
