//! Random levels, for the tests of levels and of routes.

mod edits;
mod walls;

use super::*;
use crate::Stroke;
use fastrand::Rng;

pub fn v(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

pub fn spot(rng: &mut Rng, side: f32) -> Vec2 {
    v(rng.f32(), rng.f32()) * side
}

pub fn block(low: Vec2, high: Vec2) -> [Vec2; 4] {
    plane::Rect { low, high }.corners()
}

/// The side of a random level.
pub const SIDE: f32 = 30.0;

/// Polygons, circles and segments; or tiles; or both.
pub fn random_level(seed: u64, scale: f32) -> Level {
    let (rng, mut level) = (&mut Rng::with_seed(seed), Level::new());
    if seed.is_multiple_of(3) {
        level.add_bounds(Vec2::ZERO, Vec2::splat(SIDE * scale)).unwrap();
    } else {
        let (count, solid) = [(30, 0.25), (20, 0.35), (43, 0.08)][rng.usize(..3)];
        let tiles = Tiles::new(count, count, SIDE / count as f32 * scale);
        level.add_tiles(tiles, |_, _| rng.f32() < solid).unwrap();
    }
    for _ in 0..[45, 0, 10][(seed % 3) as usize] {
        let centre = spot(rng, SIDE);
        match rng.u8(..3) {
            0 => level.add_circle(centre * scale, 2.5 * rng.f32() * scale),
            1 => level.add_segment(centre * scale, (centre + spot(rng, 12.0) - 6.0) * scale),
            _ => {
                let count = rng.u8(3..8);
                level.add_polygon((0..count).map(|i| {
                    let angle =
                        (f32::from(i) + rng.f32()) / f32::from(count) * core::f32::consts::TAU;
                    (centre + Vec2::from_angle(angle) * (0.3 + 3.0 * rng.f32())) * scale
                }))
            }
        }
        .unwrap();
    }
    level
}

/// The distance to the nearest of `outlines`, worked out apart from the level's own geometry.
pub fn brute_clearance(outlines: &[(PieceId, Stroke<Vec2>)], p: Vec2) -> f32 {
    let distance = |(_, outline): &(PieceId, Stroke<Vec2>)| match *outline {
        Stroke::Line(a, b) => {
            let t = ((p - a).dot(b - a) / (b - a).length_squared().max(1e-20)).clamp(0.0, 1.0);
            p.distance_squared(a + (b - a) * t)
        }
        Stroke::Circle(centre, radius) => (p.distance(centre) - radius).max(0.0).powi(2),
    };
    outlines.iter().map(distance).fold(f32::INFINITY, f32::min).sqrt()
}

/// The move nearest to `wanted` that keeps within `planes`.
pub fn slide(wanted: Vec2, planes: &[CollisionPlane]) -> Vec2 {
    let limit = |plane: &CollisionPlane| -plane.room.max(0.0);
    let excess = |d: Vec2, plane: &CollisionPlane| limit(plane) - d.dot(plane.normal);
    let allowed = |d: &Vec2| planes.iter().all(|plane| excess(*d, plane) <= 1e-6 * wanted.length());
    let slid = planes.iter().map(|f| wanted + f.normal * excess(wanted, f).max(0.0));
    let wedged = planes.iter().flat_map(|f| {
        let meet =
            move |g: &CollisionPlane| f.normal.perp() * limit(g) - g.normal.perp() * limit(f);
        planes.iter().map(move |g| meet(g) / f.normal.perp_dot(g.normal))
    });
    let moves =
        [wanted].into_iter().chain(slid).chain(wedged).filter(|d| d.is_finite()).filter(allowed);
    moves.fold(
        Vec2::ZERO,
        |best, d| {
            if d.distance(wanted) < best.distance(wanted) { d } else { best }
        },
    )
}
