//! Steering by the surroundings: flow fields, walls and bounds.

use super::checked::{amount, or_zero, vector};
use super::easing::turned;
use crate::math::{MAX_LENGTH, clamp, limit, max, min, unit_and_length, unit_or_zero};
use crate::types::{Vector, narrow, widen};
use core::borrow::Borrow;
use glam::{Vec2, Vec3};

/// Below this sine between the facing and a wall's normal, rounding would choose which way to
/// follow the wall.
const HEAD_ON: f32 = 1e-4;

/// At `speed` the way that `field` points where the agent will be in `lead_time` seconds.
///
/// `field` gives a direction of any length for a point, or zero for none. Where it has none at
/// `position`, the agent stops; where it has none ahead, as inside a wall, the flow at `position`
/// serves. Looking ahead starts turns early, for a body with inertia. See also
/// [`follow_path`](super::follow_path).
///
/// ```
/// use drove::behaviour::follow_flow_field;
/// use glam::Vec2;
///
/// let whirlpool = |point: Vec2| point.perp();
/// let wanted = follow_flow_field(Vec2::new(8.0, 0.0), Vec2::ZERO, whirlpool, 0.25, 4.0);
/// assert_eq!(wanted, Vec2::new(0.0, 4.0));
/// ```
#[must_use]
#[doc(alias = "flow_field_following")]
pub fn follow_flow_field<V: Vector<N>, const N: usize>(
    position: V,
    velocity: V,
    mut field: impl FnMut(V) -> V,
    lead_time: f32,
    speed: f32,
) -> V {
    let mut flow = |at| Some(unit_or_zero(vector(field(at))?)).filter(|&flow| flow != Vec3::ZERO);
    or_zero(|| {
        let ahead = vector(position)? + vector(velocity)? * amount(lead_time)?;
        let here = flow(position)?;
        Some(flow(narrow(ahead)).unwrap_or(here) * amount(speed)?)
    })
}

/// At `speed` along the walls, `distance` from them, whichever way is closer to `facing`.
///
/// `wall_points` holds the nearest point of each wall nearby, or the hits of a few rays. Give all
/// the walls of an inside corner, not just the nearest, and it is rounded smoothly. `facing` may
/// have any length, so last frame's result serves. With no walls the agent goes straight on;
/// exactly head-on, it turns as [`face`](super::face) does. `distance` must be above zero, and
/// should be several frames' travel.
///
/// ```
/// use drove::behaviour::follow_wall;
///
/// // The wall is the x axis, and the agent is already at its distance.
/// let wanted = follow_wall([3.0, 2.0], [-1.0, 0.0], [[3.0, 0.0]], 2.0, 4.0);
/// assert_eq!(wanted, [-4.0, 0.0]);
/// ```
#[must_use]
#[doc(alias = "wall_following")]
pub fn follow_wall<V: Vector<N>, const N: usize>(
    position: V,
    facing: V,
    wall_points: impl IntoIterator<Item = impl Borrow<V>>,
    distance: f32,
    speed: f32,
) -> V {
    or_zero(|| {
        let (position, facing) = (vector(position)?, unit_or_zero(vector(facing)?));
        let distance = amount(distance).filter(|&distance| distance > 0.0)?;
        let from_wall = |point: V| Some(position - vector(point)?);
        let mut offsets = (wall_points.into_iter()).filter_map(|point| from_wall(*point.borrow()));
        Some(along_walls(facing, &mut offsets, distance, N == 3) * amount(speed)?)
    })
}

/// Back into the box from `low` to `high`: zero `margin` inside it, rising to `speed` at its faces.
///
/// Put it first in [`blend_by_priority`](super::blend_by_priority), and nothing after it can take
/// the agent out, provided that `margin` is at least a frame's travel. `low` must not exceed `high`
/// on any axis; either may be infinite, to leave a side open. A margin stops at the box's middle.
///
/// ```
/// use drove::behaviour::contain;
///
/// let (low, high) = ([0.0, 0.0], [20.0, 20.0]);
/// assert_eq!(contain([10.0, 10.0], low, high, 2.0, 4.0), [0.0, 0.0]);
/// assert_eq!(contain([19.0, 10.0], low, high, 2.0, 4.0), [-2.0, 0.0]);
/// ```
#[must_use]
#[doc(alias = "containment")]
pub fn contain<V: Vector<N>, const N: usize>(
    position: V,
    low: V,
    high: V,
    margin: f32,
    speed: f32,
) -> V {
    or_zero(|| {
        let push = inwards(vector(position)?, widen(low), widen(high), amount(margin)?)?;
        Some(push * amount(speed)?)
    })
}

/// The unit heading, given the agent's offset from each wall.
fn along_walls(
    facing: Vec3,
    offsets: &mut dyn Iterator<Item = Vec3>,
    distance: f32,
    is_3d: bool,
) -> Vec3 {
    // Normals are weighted by nearness to the fourth power: the nearest wall rules, yet the blend
    // swings gradually through a corner. Weights are relative to the nearest, so none overflows.
    let weight = |ratio: f32| (ratio * ratio) * (ratio * ratio);
    let (mut normals, mut nearest) = (Vec3::ZERO, f32::INFINITY);
    for (away, apart) in offsets.map(unit_and_length).filter(|wall| wall.1 > 0.0) {
        let nearer = min(apart, nearest);
        normals = normals * weight(nearer / nearest) + away * weight(nearer / apart);
        nearest = nearer;
    }
    let normal = unit_or_zero(normals);
    if normal == Vec3::ZERO {
        return facing;
    }
    let (mut along, sine) = unit_and_length(facing - normal * facing.dot(normal));
    if sine < HEAD_ON {
        along = turned(-normal, normal, Vec2::Y, is_3d);
    }
    unit_or_zero(along + normal * max(1.0 - nearest / distance, -1.0))
}

/// The push into a box, of length 1 at most; `None` if it is not a box.
fn inwards(position: Vec3, low: Vec3, high: Vec3, margin: f32) -> Option<Vec3> {
    if !low.cmple(high).all() {
        return None;
    }
    let push = |axis: usize| {
        let [low, high] = [low, high].map(|side| clamp(side[axis], -MAX_LENGTH, MAX_LENGTH));
        let margin = min(margin, 0.5 * (high - low));
        let depth = clamp(position[axis], low + margin, high - margin) - position[axis];
        clamp(depth / max(margin, f32::MIN_POSITIVE), -1.0, 1.0)
    };
    Some(limit(Vec3::new(push(0), push(1), push(2)), 1.0))
}
