//! A bare walker and some random levels, for the tests in this folder.

mod edits;
mod routes;
#[cfg(feature = "serde")]
mod saving;
mod walls;

use super::*;
use crate::Stroke;
use crate::route::{Guidance, Request, Routes, Trail, Way};
use fastrand::Rng;

fn v(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

fn spot(rng: &mut Rng, side: f32) -> Vec2 {
    v(rng.f32(), rng.f32()) * side
}

fn block(low: Vec2, high: Vec2) -> [Vec2; 4] {
    plane::Rect { low, high }.corners()
}

/// The side of a random level.
const SIDE: f32 = 30.0;

/// Polygons, circles and segments; or tiles; or both.
fn random_level(seed: u64, scale: f32) -> Level {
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
fn brute_clearance(outlines: &[(PieceId, Stroke<Vec2>)], p: Vec2) -> f32 {
    let distance = |(_, outline): &(PieceId, Stroke<Vec2>)| match *outline {
        Stroke::Line(a, b) => {
            let t = ((p - a).dot(b - a) / (b - a).length_squared().max(1e-20)).clamp(0.0, 1.0);
            p.distance_squared(a + (b - a) * t)
        }
        Stroke::Circle(centre, radius) => (p.distance(centre) - radius).max(0.0).powi(2),
    };
    outlines.iter().map(distance).fold(f32::INFINITY, f32::min).sqrt()
}

/// The move nearest to `wanted` that keeps within `fences`.
fn slide(wanted: Vec2, fences: &[Fence]) -> Vec2 {
    let limit = |fence: &Fence| -fence.room.max(0.0);
    let excess = |d: Vec2, fence: &Fence| limit(fence) - d.dot(fence.normal);
    let allowed = |d: &Vec2| fences.iter().all(|fence| excess(*d, fence) <= 1e-6 * wanted.length());
    let slid = fences.iter().map(|f| wanted + f.normal * excess(wanted, f).max(0.0));
    let wedged = fences.iter().flat_map(|f| {
        let meet = move |g: &Fence| f.normal.perp() * limit(g) - g.normal.perp() * limit(f);
        fences.iter().map(move |g| meet(g) / f.normal.perp_dot(g.normal))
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

/// Bodies that follow their guidance and ignore each other.
#[derive(Clone, Default)]
struct Crowd {
    routes: Routes,
    requests: Vec<Request>,
    trails: Vec<Trail>,
    walked: Vec<f32>,
    budget: Option<u32>,
}

impl Crowd {
    fn add(&mut self, position: Vec2, goal: Vec2, radius: f32, travel: f32) {
        let (id, key) = (self.requests.len() as u64, Request::point_key(goal));
        self.requests.push(Request { id, position, goal, radius, travel, key });
        self.trails.push(Trail::default());
        self.walked.push(0.0);
    }

    fn guidance(&self, index: usize) -> Guidance {
        self.trails[index].guidance(&self.requests[index])
    }

    fn step(&mut self, level: &Level) {
        let budget = self.budget.unwrap_or(Routes::DEFAULT_BUDGET);
        self.routes.plan(level, budget, &self.requests, &mut self.trails);
        let mut fences = Vec::new();
        for i in 0..self.requests.len() {
            let Request { position, radius, travel, .. } = self.requests[i];
            let toward = |point: Vec2| (point - position).clamp_length_max(travel);
            fences.clear();
            level.fences(position, radius, travel, &mut fences);
            let step = match level.way_out(position, radius) {
                Some(place) => toward(place),
                None => slide(toward(self.guidance(i).waypoint), &fences),
            };
            self.requests[i].position += step;
            self.walked[i] += step.length();
        }
    }

    fn run(&mut self, level: &Level, steps: usize) -> Vec<Vec2> {
        (0..steps).for_each(|_| self.step(level));
        self.requests.iter().map(|request| request.position).collect()
    }

    fn all_arrived(&self) -> bool {
        self.requests.iter().all(|r| r.position.distance(r.goal) < r.radius)
    }
}

/// Twelve bodies with one goal and twelve with their own, all in free places.
fn random_crowd(level: &Level, seed: u64, radius: f32, travel: f32, scale: f32) -> Crowd {
    let rng = &mut Rng::with_seed(!seed);
    let mut place = || loop {
        let point = spot(rng, SIDE) * scale;
        if level.is_free(point, 1.2 * radius * scale) {
            break point;
        }
    };
    let (mut crowd, shared) = (Crowd::default(), place());
    for i in 0..24 {
        let goal = if i < 12 { shared } else { place() };
        crowd.add(place(), goal, radius * scale, travel * scale);
    }
    crowd
}
