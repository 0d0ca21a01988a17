//! The game's own world: two storeys of blocks, joined by a ladder. Y is up.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

/// A box on the ground plan, as its least and greatest corners.
pub type Block = [Vec2; 2];

pub const FLOOR: Block = [Vec2::splat(-20.0), Vec2::splat(20.0)];
/// By storey. Those downstairs make a cup that opens towards the horde.
pub const BLOCKS: [&[Block]; 2] = [
    &[
        [vec2(0.0, -6.0), vec2(1.0, 6.0)],
        [vec2(-5.0, 5.0), vec2(0.5, 6.0)],
        [vec2(-5.0, -6.0), vec2(0.5, -5.0)],
    ],
    &[[vec2(-2.0, -4.0), vec2(-1.0, 4.0)], [vec2(-12.0, -3.0), vec2(-10.0, 3.0)]],
];
const STOREY_HEIGHT: f32 = 4.0;
/// The ladder's end on each storey.
pub const LADDER: [Vec3; 2] = [vec3(8.0, 0.0, 0.0), vec3(7.0, STOREY_HEIGHT, 0.0)];

pub fn storey_of(point: Vec3) -> usize {
    usize::from(point.y > 0.5 * STOREY_HEIGHT)
}

pub fn on_storey(point: Vec2, storey: usize) -> Vec3 {
    vec3(point.x, storey as f32 * STOREY_HEIGHT, point.y)
}

/// Whether a ray gets from one point to the other. A real game asks its physics engine.
pub fn is_visible(from: Vec3, to: Vec3) -> bool {
    let (start, ray) = (from.xz(), (to - from).xz());
    let hits = |&[low, high]: &Block| {
        let (a, b) = ((low - start) / ray, (high - start) / ray);
        a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
    };
    storey_of(from) == storey_of(to) && !BLOCKS[storey_of(from)].iter().any(hits)
}

/// The distance from `point` to the nearest block on its storey.
pub fn clearance(point: Vec3) -> f32 {
    let distance = |&[low, high]: &Block| point.xz().distance(point.xz().clamp(low, high));
    BLOCKS[storey_of(point)].iter().map(distance).fold(f32::INFINITY, f32::min)
}
