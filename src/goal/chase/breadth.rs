//! Keeps a pack that pursues a moving target about as wide as it is long.
//!
//! Separation reaches only near neighbours, so on its own it turns one file into two or three.

use crate::goal::{Luck, World};
use crate::math::{clamp, flat, is_zero, max, min, sqrt, unit_or_zero};
use crate::types::Body;
use glam::{Vec2, Vec3};

/// A chaser aims wide by its distance from the pack's middle line, times this for all of the
/// length that the width falls short by, but at most times the second.
const STRETCH: (f32, f32) = (8.0, 6.0);
/// Nor by more than this share of how far it trails, so that the pack is a wedge that closes in.
const WEDGE: f32 = 0.8;
/// Each counts as up to this many radii off the line, or an exact file would stay one.
const NUDGE: f32 = 0.25;

/// The line that best fits some points, and how closely they keep to it.
struct Line {
    middle: Vec2,
    slope: f32,
    /// Their spread across it, as a share of that along it.
    breadth: f32,
}

impl Line {
    fn through(points: impl Iterator<Item = Vec2>) -> Option<Self> {
        // In `f32` the squares of a distant pack would swamp its width.
        let mut sums = [0.0; 6];
        for [x, y] in points.map(|at| at.to_array().map(f64::from)) {
            sums.iter_mut()
                .zip([1.0, x, y, x * x, y * y, x * y])
                .for_each(|(sum, term)| *sum += term);
        }
        let [count, x, y, xx, yy, xy] = sums;
        let (mean_x, mean_y) = (x / count, y / count);
        let (long, wide, lean) = (xx - x * mean_x, yy - y * mean_y, xy - x * mean_y);
        let slope = lean / long;
        let (along, across) = (long + slope * lean, (wide - slope * lean) / (1.0 + slope * slope));
        (long > 0.0).then(|| Self {
            middle: Vec2::new(mean_x as f32, mean_y as f32),
            slope: slope as f32,
            breadth: sqrt(max((across / along) as f32, 0.0)),
        })
    }
}

/// A pack that is longer than it is wide.
pub(super) struct Pack {
    /// The target's course.
    onward: Vec2,
    line: Line,
}

impl Pack {
    pub fn behind<'a>(
        world: &World<'_>,
        target: &Body,
        members: impl Iterator<Item = Body<'a>>,
    ) -> Option<Self> {
        let onward = Some(course(target.velocity)).filter(|&onward| onward != Vec2::ZERO)?;
        let line = Line::through(members.map(|body| trail(world, target, onward, &body)))?;
        (line.breadth < 1.0).then_some(Self { onward, line })
    }

    /// How far to the left of the target's course a member aims.
    pub fn widening(&self, world: &World<'_>, target: &Body, body: &Body) -> f32 {
        let Self { onward, line: Line { middle, slope, breadth } } = *self;
        let stretch = clamp(STRETCH.0 * (1.0 - breadth), 0.0, STRETCH.1);
        let at = trail(world, target, onward, body);
        let nudge = world.luck(body.agent, Luck::Temperament).compass_point();
        let aside = at.y - middle.y - slope * (at.x - middle.x)
            + onward.perp_dot(nudge) * NUDGE * body.radius;
        let most = WEDGE * max(at.x, 0.0);
        clamp(stretch * aside, -most, most) * pace(body, target)
    }
}

/// The unit vector of a velocity on the ground plan, or zero.
#[inline(always)]
pub(super) fn course(velocity: Vec3) -> Vec2 {
    unit_or_zero(flat(velocity)).truncate()
}

/// How far `body` trails its target, and how far to the left it is.
#[inline(always)]
fn trail(world: &World<'_>, target: &Body, onward: Vec2, body: &Body) -> Vec2 {
    let offset = world.space.offset(target.position, body.position).truncate();
    Vec2::new(-offset.dot(onward), onward.perp_dot(offset))
}

/// The target's speed as a share of the chaser's, up to 1.
#[inline(always)]
pub(super) fn pace(body: &Body, target: &Body) -> f32 {
    if is_zero(target.velocity) { 0.0 } else { min(target.velocity.length() / body.max_speed, 1.0) }
}
