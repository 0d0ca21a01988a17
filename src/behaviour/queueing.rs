//! Waiting behind those who are nearer the front.

use super::Pace;
use super::checked::{amount, or_zero, vector};
use crate::math::{max, min, sqrt, unit_and_length};
use crate::types::Vector;
use core::borrow::Borrow;
use glam::Vec3;

/// Straight at `target`, braking to wait `spacing` short of any neighbour who is in the way.
///
/// Only neighbours nearer the target count, so two agents with one target never wait for each
/// other, and `neighbours` may include the agent itself. `spacing` is between centres. With the way
/// clear this is [`arrive`](super::arrive).
///
/// ```
/// use drove::behaviour::{Pace, queue};
///
/// let (till, customers) = ([0.0, 0.0], [[0.0, 0.0], [1.0, 0.0], [10.0, 0.0]]);
/// let pace = Pace::new(2.0, 8.0, 1.0 / 60.0);
/// assert_eq!(queue(customers[1], till, customers, 1.0, pace), [0.0, 0.0]);
/// assert!(queue(customers[2], till, customers, 1.0, pace)[0] < -1.9);
/// ```
#[must_use]
#[doc(alias = "queuing")]
pub fn queue<V: Vector<N>, const N: usize>(
    position: V,
    target: V,
    neighbours: impl IntoIterator<Item = impl Borrow<V>>,
    spacing: f32,
    pace: Pace,
) -> V {
    let mut neighbours = (neighbours.into_iter()).filter_map(|other| vector(*other.borrow()));
    or_zero(|| {
        let (position, target, spacing) = (vector(position)?, vector(target)?, amount(spacing)?);
        Some(queueing(position, target, &mut neighbours, spacing, pace))
    })
}

fn queueing(
    position: Vec3,
    target: Vec3,
    neighbours: &mut dyn Iterator<Item = Vec3>,
    spacing: f32,
    pace: Pace,
) -> Vec3 {
    let (forward, mut clear) = unit_and_length(target - position);
    let own_place = position.distance_squared(target);
    for other in neighbours.filter(|other| other.distance_squared(target) < own_place) {
        let offset = other - position;
        let ahead = offset.dot(forward);
        let half_chord_squared = spacing * spacing - (offset - forward * ahead).length_squared();
        if half_chord_squared > 0.0 {
            clear = min(clear, max(ahead - sqrt(half_chord_squared), 0.0));
        }
    }
    forward * pace.speed_for(clear)
}
