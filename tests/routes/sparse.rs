//! On open ground with a few pieces, at any place and scale, walkers arrive by near-shortest ways.

use crate::game::*;
use drove::{Level, Status, SteeringParams};
use fastrand::Rng;
use glam::{Vec2, vec2};
use std::f32::consts::{PI, TAU};

/// Radii a second.
const PACE: f32 = 8.0;
/// A way may be this many times the shortest, and this many radii more for starting and turning.
const DETOUR: f32 = 1.15;
const LEEWAY: f32 = 6.0;
/// A walker that has arrived is within this many radii of its goal.
const NEAR: f32 = 6.0;
/// The shortest way is found for a body this much wider, so that it owes nothing to a tight gap.
const WIDER: f32 = 1.1;
/// The sides of the polygon that stands for the way round a corner or a circle.
const FACETS: u8 = 16;
/// Enough to share a search, if they share a goal.
const WALKERS: usize = 10;

/// Whole numbers put pieces on the borders of cells, and walkers exactly in line with them.
struct Draw {
    random: Rng,
    whole: bool,
}

impl Draw {
    fn pick<T: Copy, const N: usize>(&mut self, options: [T; N]) -> T {
        options[self.random.u32(..N as u32) as usize]
    }

    fn number(&mut self, most: f32) -> f32 {
        let number = most * (2.0 * self.random.f32() - 1.0);
        if self.whole { number.round() } else { number }
    }

    fn offset(&mut self, most: f32) -> Vec2 {
        let (x, y) = (self.number(most), self.number(most));
        match self.whole {
            true => self.pick([vec2(x, 0.0), vec2(0.0, y), vec2(x, x), vec2(x, y)]),
            false => vec2(x, y),
        }
    }

    fn solid(&mut self, centre: Vec2, size: f32) -> Solid {
        let arm = std::iter::repeat_with(|| self.offset(size)).find(|arm| *arm != Vec2::ZERO);
        let arm = arm.unwrap();
        let (ahead, behind, side) = (centre + arm, centre - arm, arm.perp());
        Solid::Polygon(match self.random.u8(..6) {
            0 | 1 => return Solid::Disc(centre, arm.abs().max_element()),
            2 => vec![behind, ahead],
            3 => vec![behind, ahead, centre + side],
            4 => vec![behind, centre - side, ahead, centre + side],
            _ => vec![behind - side, centre, ahead - side, centre + side],
        })
    }
}

/// The corners of polygons drawn round all that juts out of `solid`.
fn turning_points(solid: &Solid, radius: f32) -> Vec<Vec2> {
    let (corners, bulge) = match solid {
        Solid::Disc(centre, bulge) => (vec![*centre], *bulge),
        Solid::Polygon(corners) => (corners.clone(), 0.0),
        Solid::Outside(..) => return Vec::new(),
    };
    let facets = f32::from(FACETS);
    let reach = (bulge + WIDER * WIDER * radius) / (PI / facets).cos();
    let spoke = move |i| Vec2::from_angle(TAU * f32::from(i) / facets) * reach;
    let ring = |corner: Vec2| (0..FACETS).map(move |i| corner + spoke(i));
    corners.into_iter().flat_map(ring).collect()
}

/// The length of the shortest way from each of `points` to the first, by Dijkstra's search.
fn shortest(game: &Game, points: &[Vec2]) -> Vec<f32> {
    let mut lengths = vec![f32::INFINITY; points.len()];
    let mut open: Vec<usize> = (0..points.len()).collect();
    lengths[0] = 0.0;
    while let Some(best) = (0..open.len()).min_by_key(|&i| lengths[open[i]].to_bits()) {
        let here = open.swap_remove(best);
        for &next in &open {
            let length = lengths[here] + points[here].distance(points[next]);
            if length < lengths[next]
                && game.gap(points[here], points[next]) > WIDER * game.radius()
            {
                lengths[next] = length;
            }
        }
    }
    lengths
}

/// Tells of each walker that fails to arrive, or goes far out of its way.
fn faults(seed: u64, walkers: usize) -> Vec<String> {
    let mut draw = Draw { random: Rng::with_seed(seed), whole: seed.is_multiple_of(2) };
    let radius = draw.pick([0.06, 0.25, 0.4, 0.5, 0.8]);
    let mut game = Game::walkers_with([Vec2::ZERO; 0], SteeringParams::new(radius, PACE * radius));
    (game.radius, game.dt) = (Some(radius), 0.1);
    let far = draw.pick([0.0, 40.0, 4000.0]) * radius;
    let middle = draw.offset(far) + draw.pick([0.0, 0.0, 64.0, -256.0]);
    let size = f32::max(draw.pick([3.0, 12.0, 60.0, 300.0]) * radius, 1.0);
    let mut turns = Vec::new();
    for piece in 0..draw.pick([1, 1, 2, 4]) {
        let centre = middle + draw.offset(if piece == 0 { 0.0 } else { 2.0 * size });
        let solid = draw.solid(centre, size);
        turns.extend(turning_points(&solid, radius));
        game.add_solid(solid);
    }
    // Most trips pass through the middle, where the first piece is in the way.
    let mut spot = |line: Option<Vec2>| loop {
        let reach = draw.pick([size, 2.0 * size, 4.0 * size, 400.0 * radius]);
        let spot = match line.filter(|_| draw.random.bool()) {
            Some(line) => middle + line * draw.number(reach).abs(),
            None => middle + draw.offset(reach),
        };
        if game.clearance(spot) > WIDER * radius {
            break spot;
        }
    };
    let goal = spot(None);
    let behind = (middle - goal).normalize_or_zero();
    let starts: Vec<Vec2> = (0..walkers).map(|_| spot(Some(behind))).collect();
    let lengths = shortest(&game, &[&[goal], &starts[..], &turns[..]].concat());
    let allowed = |walker: usize| DETOUR * lengths[1 + walker] + LEEWAY * radius;
    let able = || (0..walkers).filter(|&walker| allowed(walker).is_finite());

    (game.positions, game.walked) = (starts.clone(), vec![0.0; walkers]);
    let longest = able().map(allowed).fold(0.0, f32::max);
    game.run(5.0 + longest / (PACE * radius), |agent| agent.move_to(goal).with_mask(0));
    let fault = |walker: usize| {
        let (at, walked) = (game.positions[walker], game.walked[walker]);
        let status = game.moves()[walker].status;
        let arrived = status == Status::Arrived && at.distance(goal) < NEAR * radius;
        (!arrived || walked > allowed(walker)).then(|| {
            format!(
                "seed {seed}, radius {radius}: from {} to {goal}, {status:?} at {at} after {walked} of {}",
                starts[walker],
                lengths[1 + walker]
            )
        })
    };
    able().filter_map(fault).collect()
}

fn try_levels(seeds: std::ops::Range<u64>, walkers: usize) {
    let faults: Vec<_> = seeds.flat_map(|seed| faults(seed, walkers)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_lone_walker_goes_round_sparse_pieces_by_a_near_shortest_way() {
    try_levels(0..1000, 1);
}

#[test]
fn walkers_that_share_a_goal_go_round_sparse_pieces_by_near_shortest_ways() {
    try_levels(1000..1200, WALKERS);
}

#[test]
fn the_way_behind_a_lone_circle_passes_close_by_it() {
    let mut level = Level::new();
    level.add_circle([12.0, 0.0], 1.0).unwrap();
    for x in [12.0, 13.6, 16.0] {
        let waypoint = level.next_waypoint(vec2(-3.0, 0.0), vec2(x, 0.0), 0.4);
        let waypoint = waypoint.unwrap();
        assert!(waypoint.x > 0.0 && waypoint.y.abs() < 3.0, "{waypoint}");
    }
}
