//! Aimless movement as a function of time, so that it needs no state and no fixed frame rate.

use super::checked::{amount, or_zero};
use crate::math::{Dice, MAX_LENGTH, bearing, direction, turn_towards, unit_and_length};
use crate::types::Vector;
use glam::{Vec2, Vec3};

/// Seeds that keep these random numbers independent of any others drawn for the same id.
const PHASE_DRAW: u64 = u64::from_le_bytes(*b"wander-p");
const HEADING_DRAW: u64 = u64::from_le_bytes(*b"wander-h");

/// At `speed` on a heading that swings smoothly to a new random one every `interval` seconds.
///
/// The result depends only on the arguments, so frame rate has no effect. Give each agent its own
/// `seed`, such as its id, and the game's clock as `time`. `interval` must be above zero; turns are
/// no faster than `1.5 * PI / interval`. See [`contain`](super::contain) to keep it in bounds.
///
/// ```
/// use drove::behaviour::wander;
/// use glam::Vec2;
///
/// let (id, time) = (7, 12.5);
/// let now: Vec2 = wander(id, time, 2.0, 1.5);
/// let next_frame: Vec2 = wander(id, time + 1.0 / 60.0, 2.0, 1.5);
/// assert!((now.length() - 1.5).abs() < 1e-5);
/// assert!(now.distance(next_frame) < 0.06);
/// ```
#[must_use]
pub fn wander<V: Vector<N>, const N: usize>(seed: u64, time: f64, interval: f32, speed: f32) -> V {
    or_zero(|| {
        let intervals = time / f64::from(amount(interval)?);
        let speed = amount(speed)?;
        (intervals.abs() <= f64::from(MAX_LENGTH))
            .then(|| wander_heading(seed, intervals, N == 3) * speed)
    })
}

/// The unit heading at a time given in `intervals`: on the sphere if `is_3d`, else at height zero.
pub(crate) fn wander_heading(seed: u64, intervals: f64, is_3d: bool) -> Vec3 {
    // A phase for each seed, so that a crowd does not straighten up all at once.
    let intervals = intervals + f64::from(Dice::new(PHASE_DRAW, seed, 0).share());
    let whole = libm::floor(intervals);
    let [from, to] = [0, 1].map(|ahead| {
        let count = (whole as i64 as u64).wrapping_add(ahead);
        let mut dice = Dice::new(HEADING_DRAW, seed, count);
        if is_3d { dice.on_sphere() } else { dice.on_circle().extend(0.0) }
    });
    let share = (intervals - whole) as f32;
    let eased = share * share * (3.0 - 2.0 * share);
    let angle = bearing(Vec2::new(from.dot(to), unit_and_length(from.cross(to)).1));
    turn_towards(from, to, direction(angle * eased))
}
