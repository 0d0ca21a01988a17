//! One preferred velocity from several.

use super::checked::{amount, ceiling, or_zero, vector};
use crate::math::{limit, unit_and_length};
use crate::types::Vector;
use glam::Vec3;

/// The sum of each velocity times its weight, shortened to `max_speed` if it is faster.
///
/// Weights must not be negative, and need not add up to 1, so a behaviour that returns zero does
/// not slow the others. `max_speed` may be infinite. Opposite velocities cancel; see
/// [`blend_by_priority`] for when one must win.
///
/// ```
/// use drove::behaviour::{blend_weighted, flee, seek};
///
/// let (mouse, cheese, cat) = ([0.0, 0.0], [8.0, 0.0], [0.0, -2.0]);
/// let wishes = [(seek(mouse, cheese, 4.0), 0.25), (flee(mouse, cat, 4.0), 0.75)];
/// assert_eq!(blend_weighted(wishes, 4.0), [1.0, 3.0]);
/// ```
#[must_use]
#[doc(alias = "weighted_sum")]
pub fn blend_weighted<V: Vector<N>, const N: usize>(
    velocities: impl IntoIterator<Item = (V, f32)>,
    max_speed: f32,
) -> V {
    let term = |(velocity, weight)| Some(vector(velocity)? * amount(weight)?);
    let terms = velocities.into_iter().filter_map(term);
    or_zero(|| Some(limit(terms.sum(), ceiling(max_speed)?)))
}

/// The sum of `velocities`, most urgent first, each using only the speed that those before it left.
///
/// This is the prioritised allocation of Reynolds (1987). A zero passes on all of `max_speed`, and
/// once that is spent the iterator is read no further. See also [`blend_weighted`].
///
/// ```
/// use drove::behaviour::blend_by_priority;
///
/// let (no_danger, dodge, travel) = ([0.0, 0.0], [0.0, 1.0], [4.0, 0.0]);
/// assert_eq!(blend_by_priority([no_danger, dodge, travel], 4.0), [3.0, 1.0]);
/// ```
#[must_use]
#[doc(alias = "prioritized_acceleration_allocation")]
pub fn blend_by_priority<V: Vector<N>, const N: usize>(
    velocities: impl IntoIterator<Item = V>,
    max_speed: f32,
) -> V {
    let mut velocities = velocities.into_iter().filter_map(vector);
    or_zero(|| Some(allocate(&mut velocities, ceiling(max_speed)?)))
}

fn allocate(velocities: &mut dyn Iterator<Item = Vec3>, mut spare: f32) -> Vec3 {
    let mut sum = Vec3::ZERO;
    for velocity in velocities {
        let (towards, speed) = unit_and_length(velocity);
        if speed >= spare {
            return sum + towards * spare;
        }
        sum += velocity;
        spare -= speed;
    }
    sum
}
