//! Keeps a pack that pursues a moving target about as wide as it is long.
//!
//! Separation reaches only near neighbours, so on its own it turns one file into two or three.

use crate::goal::{Luck, World};
use crate::math::{clamp, flat, is_zero, max, min, sqrt, unit_or_zero};
use crate::types::Body;
use glam::Vec2;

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
    fn through(points: impl ExactSizeIterator<Item = Vec2>) -> Option<Self> {
        // In `f32` the squares of a distant pack would swamp its width.
        let (count, mut sums) = (points.len() as f64, [0.0; 5]);
        for [x, y] in points.map(|at| at.to_array().map(f64::from)) {
            sums.iter_mut().zip([x, y, x * x, y * y, x * y]).for_each(|(sum, term)| *sum += term);
        }
        let [x, y, xx, yy, xy] = sums;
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

/// Adds a sideways push to the separation that each of the `pack` has just scanned.
pub(super) fn widen<'a>(
    world: &World<'_>,
    target: &Body,
    pack: impl ExactSizeIterator<Item = Body<'a>> + Clone,
    mut give: impl FnMut(usize, Vec2),
) {
    let onward = unit_or_zero(flat(target.velocity)).truncate();
    if onward == Vec2::ZERO {
        return;
    }
    // How far it trails, and how far to the left it is.
    let slot = |body: &Body| {
        let offset = world.space.offset(target.position, body.position).truncate();
        Vec2::new(-offset.dot(onward), onward.perp_dot(offset))
    };
    let line = Line::through(pack.clone().map(|body| slot(&body)));
    let Some(Line { middle, slope, breadth }) = line.filter(|line| line.breadth < 1.0) else {
        return;
    };
    let stretch = clamp(STRETCH.0 * (1.0 - breadth), 0.0, STRETCH.1);
    for body in pack.filter(|body| body.scan_due) {
        let at = slot(&body);
        let nudge = world.luck(body.agent, Luck::Temperament).within_unit(false).truncate();
        let aside = at.y - middle.y - slope * (at.x - middle.x)
            + onward.perp_dot(nudge) * NUDGE * body.radius;
        let most = WEDGE * max(at.x, 0.0);
        let push = clamp(stretch * aside, -most, most) * pace(&body, target);
        give(body.agent, onward.perp() * push);
    }
}

/// The target's speed as a share of the chaser's, up to 1.
#[inline(always)]
pub(super) fn pace(body: &Body, target: &Body) -> f32 {
    if is_zero(target.velocity) { 0.0 } else { min(target.velocity.length() / body.max_speed, 1.0) }
}
