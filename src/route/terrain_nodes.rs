//! Steiner nodes, where a cheapest route can bend on uneven ground: along the lines at which the
//! cost changes, on their cheaper side (Aleksandrov, Maheshwari and Sack, 2005).

use super::class::Class;
use crate::level::plane::{Rect, length};
use crate::level::{LocalTerrain, Wall};
use crate::math::{max, min};
use alloc::vec::Vec;
use glam::Vec2;

/// Nodes stand this many grains inside the cheaper ground, so that a body on its route is on it.
const INSET: f32 = 0.5;

/// Nodes along a line are this share of the cell's side apart.
const SPACING: f32 = 1.0 / 8.0;

/// No two nodes are closer than this share of the cell's side, and further still where there would
/// be more than `MOST_NODES`.
const CLOSEST: f32 = 1.0 / 24.0;
const MOST_NODES: usize = 64;

/// Visits the points of `border` at which the cost changes. The cells on both sides get the same.
pub(super) fn on_border(
    terrain: &LocalTerrain,
    border: Rect,
    class: &Class,
    mut visit: impl FnMut(Vec2),
) {
    let line = border.high - border.low;
    let inset = INSET * class.grain / length(line);
    let (mut before, mut last): (Option<(f32, f32)>, f32) = (None, -1.0);
    terrain.stretches(border.low, border.high, |terrain, end| {
        let weight = class.costs.weight(terrain);
        if let Some((other, start)) = before.replace((weight, end))
            && other != weight
        {
            let share = if weight < other { start + inset } else { start - inset };
            if share > 0.0 && share < 1.0 && share - last >= 0.75 * SPACING {
                last = share;
                visit(border.low + line * share);
            }
        }
    });
}

/// Appends to `nodes` those inside `area` that are `free`. `edges` are the lines at which the
/// terrain may change. Returns how many points were sampled.
pub(super) fn inside(
    terrain: &LocalTerrain,
    edges: &[Wall],
    area: Rect,
    class: &Class,
    free: impl Fn(Vec2) -> bool,
    nodes: &mut Vec<Vec2>,
) -> usize {
    let (side, inset) = (area.high.x - area.low.x, INSET * class.grain);
    let (mut found, mut sampled) = (Vec::new(), 0);
    // Of points in opposite pairs round `centre`, takes the cheapest, facing the dearest.
    let mut offer = |centre: Vec2, offsets: &[Vec2]| {
        let weight = |point: Vec2| class.costs.weight(terrain.at(point));
        let (mut best, mut dearest) = ((f32::INFINITY, 0.0, centre), 0.0);
        for &offset in offsets {
            let (a, b) = (weight(centre + offset), weight(centre - offset));
            let (cheap, dear) = (min(a, b), max(a, b));
            if cheap < best.0 || (cheap == best.0 && dear > best.1) {
                best = (cheap, dear, if a < b { centre + offset } else { centre - offset });
            }
            dearest = max(dearest, dear);
        }
        sampled += 2 * offsets.len();
        if best.0 < dearest && area.surrounds(best.2) {
            found.push(best.2);
        }
    };
    // Vertices come first, so that thinning spares them.
    for edge in edges {
        let (along, across) = (edge.along * inset, edge.along.perp() * inset);
        for end in [edge.a, edge.b].into_iter().filter(|&end| area.grown(2.0 * inset).holds(end)) {
            offer(end, &[along + across, along - across]);
        }
    }
    for edge in edges {
        let Some((a, b)) = edge.clipped(area.grown(inset)) else {
            continue;
        };
        let count = min(length(b - a) / (SPACING * side) + 0.5, 2.0 / SPACING) as u32;
        for share in (0..count).map(|i| (i as f32 + 0.5) / count as f32) {
            offer(a + (b - a) * share, &[edge.along.perp() * inset]);
        }
    }
    let (first, mut closest) = (nodes.len(), CLOSEST * side);
    // Past the diagonal, only one node is left.
    for _ in 0..12 {
        nodes.truncate(first);
        for &point in &found {
            let apart = |node: &Vec2| node.distance_squared(point) >= closest * closest;
            if nodes.len() - first <= MOST_NODES && nodes[first..].iter().all(apart) && free(point)
            {
                nodes.push(point);
            }
        }
        if nodes.len() - first <= MOST_NODES {
            break;
        }
        closest *= 1.6;
    }
    sampled
}
