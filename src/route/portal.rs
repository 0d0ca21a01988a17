//! Portals, where a route can pass from one cell to the next: points on the free stretches of their border.

use super::class::Class;
use crate::level::Wall;
use crate::level::plane::{Rect, slack};
use crate::math::{max, min, sqrt};
use alloc::vec::Vec;
use glam::Vec2;

/// Portals on a border that is free from end to end. More would shorten routes by little.
const PER_BORDER: f32 = 4.0;

/// Portals are no closer than about this many radii, however short the border.
const CLOSEST: f32 = 5.0;

/// Where portals are over this many radii apart, a wall at the end of the stretch gets one too, this
/// many radii from touching it. Otherwise a route round that wall would swing wide.
const SPARSE: f32 = 7.0;
const BESIDE: f32 = 0.125;

/// Visits the portals of `border`, a box of no width or no height. Every free stretch gets one.
pub(super) fn find(
    walls: &[Wall],
    border: Rect,
    class: &Class,
    blocked: &mut Vec<(f32, f32)>,
    mut visit: impl FnMut(Vec2),
) {
    let (radius, scale) = (class.radius, class.scale());
    // Turned so that the border runs along x.
    let upright = border.low.x == border.high.x;
    let turn = |p: Vec2| if upright { Vec2::new(p.y, p.x) } else { p };
    let (start, end) = (turn(border.low), turn(border.high).x);
    let near = border.grown(radius);
    // Half a graze, so that a body sees through every gap that has a portal.
    let graze = 0.5 * min(slack(border.low, radius), slack(border.high, radius));
    blocked.clear();
    for wall in walls.iter().filter(|wall| wall.bounds().meets(near)) {
        let reach = max(radius - graze, 0.0) + wall.bulge;
        blocked.extend(shadow(turn(wall.a), turn(wall.b), turn(wall.along), reach, start.y));
    }
    blocked.push((end, end));
    blocked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let spacing = max((end - start.x) / PER_BORDER, CLOSEST * scale);
    let mut free_from = start.x;
    for &(low, high) in blocked.iter() {
        let free = min(low, end) - free_from;
        if free > 0.0 {
            let count = ((free / spacing + 0.5) as i32).max(1);
            if free > SPARSE * scale * count as f32 {
                let beside = [
                    (free_from > start.x, free_from + BESIDE * radius),
                    (low < end, low - BESIDE * radius),
                ];
                for (_, x) in beside.into_iter().filter(|&(walled, _)| walled) {
                    visit(turn(Vec2::new(x, start.y)));
                }
            }
            for i in 0..count {
                visit(turn(Vec2::new(
                    free_from + free * ((i as f32 + 0.5) / count as f32),
                    start.y,
                )));
            }
        }
        free_from = max(free_from, high);
    }
}

/// The stretch of the line at height `y` that is within `reach` of the segment from `a` to `b`.
fn shadow(a: Vec2, b: Vec2, along: Vec2, reach: f32, y: f32) -> Option<(f32, f32)> {
    let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
    let mut include = |x: f32| (low, high) = (min(low, x), max(high, x));
    for end in [a, b] {
        let off = (end.y - y).abs();
        if off < reach {
            let half = sqrt((reach - off) * (reach + off));
            include(end.x - half);
            include(end.x + half);
        }
    }
    for side in [reach, -reach] {
        let (p, q) = (a + along.perp() * side, b + along.perp() * side);
        if (p.y < y) != (q.y < y) {
            include(p.x + (q.x - p.x) * ((y - p.y) / (q.y - p.y)));
        }
    }
    (low <= high).then_some((low, high))
}
