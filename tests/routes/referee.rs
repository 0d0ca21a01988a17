//! Route costs on random levels, against Dijkstra's search on a fine grid that owes the library nothing.

use crate::game::*;
use drove::{Level, Status, SteeringParams, Tiles};
use fastrand::Rng;
use glam::{Vec2, vec2};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const SIDE: f32 = 40.0;
/// Grid points a side. A step may go up to `STRIDE` points each way, which is within 0.5% of any angle.
const POINTS: i32 = 160;
const STRIDE: i32 = 4;
const PITCH: f32 = SIDE / POINTS as f32;
const RADIUS: f32 = 0.4;
const SPEED: f32 = 4.0;

fn spot(index: i32) -> Vec2 {
    (vec2((index % POINTS) as f32, (index / POINTS) as f32) + 0.5) * PITCH
}

fn contains(corners: &[Vec2], point: Vec2) -> bool {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let crosses = |(a, b): &(&Vec2, &Vec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.lerp(**b, (point.y - a.y) / (b.y - a.y)).x
    };
    sides.filter(crosses).count() % 2 == 1
}

fn blob(random: &mut Rng, size: f32) -> Vec<Vec2> {
    let (centre, turn) = (vec2(random.f32(), random.f32()) * SIDE, 6.3 * random.f32());
    let corner = |i: u8| Vec2::from_angle(turn + 1.25 * f32::from(i)) * size * (0.4 + random.f32());
    (0..5).map(corner).map(|arm| centre + arm).collect()
}

/// A level, and the same level as the referee sees it.
struct Course {
    game: Game,
    kind: SteeringParams,
    /// The cost of a unit of length at each grid point; infinite where a body cannot stand.
    weights: Vec<f32>,
    links: Vec<(i32, i32, f32)>,
}

impl Course {
    fn new(random: &mut Rng, uneven: bool) -> Self {
        let mut kind = SteeringParams::new(RADIUS, SPEED);
        if uneven {
            kind.route.terrain_speed[..4].copy_from_slice(&[
                0.5 + 0.5 * random.f32(),
                1.0,
                0.3,
                0.0,
            ]);
            kind.route.terrain_cost[4] = 1.0 + 2.0 * random.f32();
        }
        let mut game = Game::new(kind, []).with_dt(0.05);
        game.add_solid(Solid::Outside(Vec2::ZERO, Vec2::splat(SIDE)));
        for _ in 0..random.u8(6..30) {
            let corners = blob(random, 2.5);
            match random.u8(..3) {
                0 => game.disc(corners[0], 0.2 + 1.5 * random.f32()),
                1 => game.segment(corners[0], corners[0] + (corners[2] - corners[0]) * 3.0),
                _ => game.add_solid(Solid::Polygon(corners)),
            };
        }
        let terrains = if uneven {
            paint(game.steering.level_mut(), random)
        } else {
            vec![0; (POINTS * POINTS) as usize]
        };
        let reach = (RADIUS / PITCH).ceil() as i32;
        let weight = |index: i32| {
            let around = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y)));
            let mut under = around
                .filter(|&(x, y)| vec2(x as f32, y as f32).length() * PITCH <= RADIUS + PITCH);
            let terrain = |index: i32| terrains.get(index as usize).map_or(0, |&t| usize::from(t));
            let speed = |index: i32| kind.route.terrain_speed[terrain(index)];
            let fits = game.clearance(spot(index)) >= RADIUS
                && under.all(|(x, y)| speed(index + x + y * POINTS) > 0.0);
            if fits {
                kind.route.terrain_cost[terrain(index)] / speed(index)
            } else {
                f32::INFINITY
            }
        };
        let weights = (0..POINTS * POINTS).map(weight).collect();
        let mut course = Self { game, kind, weights, links: Vec::new() };
        for _ in 0..if uneven { random.u8(..3) } else { 0 } {
            let (from, to, length) =
                (course.free_point(random), course.free_point(random), 8.0 * random.f32());
            course.game.steering.level_mut().add_link(spot(from), spot(to), length, 1).unwrap();
            course.links.push((from, to, length));
        }
        course
    }

    fn free_point(&self, random: &mut Rng) -> i32 {
        let mut points = std::iter::repeat_with(|| random.i32(0..POINTS * POINTS));
        points.find(|&index| self.weights[index as usize].is_finite()).unwrap()
    }

    /// The least cost from every grid point to `goal`.
    fn costs_to(&self, goal: i32) -> Vec<f32> {
        let offsets = (-STRIDE..=STRIDE).flat_map(|y| (-STRIDE..=STRIDE).map(move |x| (x, y)));
        let is_new_angle = |&(x, y): &(i32, i32)| (2..=STRIDE).all(|n| x % n != 0 || y % n != 0);
        // Each step, with the grid points that it passes over.
        let steps: Vec<(i32, f32, Vec<i32>)> = offsets
            .filter(is_new_angle)
            .map(|(x, y)| {
                let (line, count) = (vec2(x as f32, y as f32), 2 * x.abs().max(y.abs()));
                let under = (0..count).map(|i| (line * ((i as f32 + 0.5) / count as f32)).round());
                let under = under.map(|at| at.x as i32 + at.y as i32 * POINTS).collect();
                (x + y * POINTS, line.length() * PITCH / count as f32, under)
            })
            .collect();
        let weight =
            |index: i32| self.weights.get(index as usize).copied().unwrap_or(f32::INFINITY);
        let mut costs = vec![f32::INFINITY; self.weights.len()];
        let mut open = BinaryHeap::from([Reverse((0, goal))]);
        costs[goal as usize] = 0.0;
        while let Some(Reverse((bits, at))) = open.pop() {
            let cost = f32::from_bits(bits);
            if cost > costs[at as usize] {
                continue;
            }
            let useful = steps.iter().filter(|step| {
                costs.get((at + step.0) as usize).is_some_and(|&known| known > cost)
            });
            let walks = useful.map(|(step, each, under)| {
                (at + step, each * under.iter().map(|&i| weight(at + i)).sum::<f32>())
            });
            let links = self.links.iter().filter(|link| link.1 == at).map(|link| (link.0, link.2));
            for (next, more) in walks.chain(links).collect::<Vec<_>>() {
                if cost + more < costs[next as usize] {
                    costs[next as usize] = cost + more;
                    open.push(Reverse(((cost + more).to_bits(), next)));
                }
            }
        }
        costs
    }

    /// What it costs each agent to walk from `starts` to `goal`, with links taken at once.
    fn walk(&mut self, starts: &[Vec2], goal: Vec2, seconds: f32) -> Vec<f32> {
        let (game, mut costs) = (&mut self.game, vec![0.0; starts.len()]);
        let route = self.kind.route;
        (game.positions, game.walked) = (starts.to_vec(), vec![0.0; starts.len()]);
        game.velocities = vec![Vec2::ZERO; starts.len()];
        for _ in 0..game.frames(seconds) {
            let before = game.positions.clone();
            game.step(|agent| agent.move_to(goal).with_mask(0).with_acceptance_radius(0.05));
            for (id, (cost, from)) in costs.iter_mut().zip(before).enumerate() {
                let terrain = usize::from(
                    game.steering.level().terrain_at(from.midpoint(game.positions[id])),
                );
                *cost += from.distance(game.positions[id]) * route.terrain_cost[terrain]
                    / route.terrain_speed[terrain];
                if game.of(id).status == Status::AtLink {
                    let link = self
                        .links
                        .iter()
                        .min_by_key(|link| spot(link.0).distance(from).to_bits())
                        .unwrap();
                    *cost += link.2 + spot(link.0).distance(game.positions[id]);
                    game.positions[id] = spot(link.1);
                }
            }
            if game.moves().iter().all(|step| step.status == Status::Arrived) {
                break;
            }
        }
        let ends = costs.iter().zip(&game.positions);
        ends.map(
            |(&cost, end)| {
                if end.distance(goal) < 1.0 { cost + end.distance(goal) } else { f32::INFINITY }
            },
        )
        .collect()
    }
}

/// Paints tiles, areas or both, and gives the terrain at each grid point.
fn paint(level: &mut Level, random: &mut Rng) -> Vec<u8> {
    let mut tiles = [0; 40 * 40];
    let style = random.u8(..3);
    let grid = level.add_tiles(Tiles::new(40, 40, 1.0), |_, _| false).unwrap();
    for _ in 0..if style == 0 { 0 } else { 14 } {
        let (terrain, [x, y]) = (random.u8(1..5), [(); 2].map(|()| random.u32(..38) as usize));
        let (long, short) =
            (random.u32(3..if terrain == 1 { 30 } else { 10 }) as usize, random.u32(1..5) as usize);
        let (width, height) = if random.bool() { (long, short) } else { (short, long) };
        for (column, row) in
            (x..40.min(x + width)).flat_map(|x| (y..40.min(y + height)).map(move |y| (x, y)))
        {
            tiles[row * 40 + column] = terrain;
            level.set_terrain(grid, column, row, terrain).unwrap();
        }
    }
    let areas: Vec<_> =
        (0..if style == 1 { 0 } else { 9 }).map(|_| (blob(random, 5.0), random.u8(..5))).collect();
    areas.iter().for_each(|(corners, terrain)| _ = level.add_area(corners, *terrain).unwrap());
    let terrain = |at: Vec2| {
        let area = areas.iter().rev().find(|(corners, _)| contains(corners, at));
        area.map_or(tiles[at.y as usize * 40 + at.x as usize], |area| area.1)
    };
    let terrains: Vec<u8> = (0..POINTS * POINTS).map(|index| terrain(spot(index))).collect();
    let wrong =
        (0..).zip(&terrains).filter(|&(index, &terrain)| level.terrain_at(spot(index)) != terrain);
    assert!(wrong.count() <= 2, "only rounding at an edge can excuse the wrong terrain");
    terrains
}

/// The mean costs over the referee's: of the routes asked for, of agents alone, and of agents that
/// share a field.
fn mean_ratios(seeds: std::ops::Range<u64>, uneven: bool) -> [f32; 3] {
    let (mut sums, mut counts) = ([0.0; 3], [0.0; 3]);
    for seed in seeds {
        let random = &mut Rng::with_seed(seed);
        let mut course = Course::new(random, uneven);
        let goal = course.free_point(random);
        let (best, goal) = (course.costs_to(goal), spot(goal));
        let starts = (0..24)
            .map(|_| course.free_point(random))
            .map(|index| (spot(index), best[index as usize]));
        let (starts, best): (Vec<_>, Vec<_>) =
            starts.filter(|(_, best)| (8.0..f32::INFINITY).contains(best)).unzip();
        let level = course.game.steering.level().clone();
        let asked = starts.iter().map(|&from| level.route_for(from, goal, &course.kind));
        let asked: Vec<f32> =
            asked.map(|route| route.map_or(f32::INFINITY, |route| route.cost)).collect();
        let (seconds, fresh) =
            (5.0 + best.iter().fold(0.0, |a, &b| f32::max(a, b)) / 2.0, course.game.clone());
        let alone = course.walk(&starts[..starts.len().min(3)], goal, seconds);
        course.game = fresh;
        for (how, costs) in [asked, alone, course.walk(&starts, goal, seconds)].iter().enumerate() {
            for ((cost, best), from) in costs.iter().zip(&best).zip(&starts) {
                assert!(
                    *cost < 1.2 * best + 2.0,
                    "seed {seed}, way {how}: {cost} for {best}, from {from} to {goal}"
                );
                (sums[how], counts[how]) = (sums[how] + cost / best, counts[how] + 1.0);
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 20.0), "too few cases: {counts:?}");
    [0, 1, 2].map(|how| sums[how] / counts[how])
}

#[test]
fn on_even_ground_routes_are_within_one_per_cent_of_the_referees() {
    let ratios = mean_ratios(0..16, false);
    println!("{ratios:?}");
    assert!(ratios.iter().all(|ratio| (0.98..1.01).contains(ratio)), "{ratios:?}");
}

#[test]
fn with_terrain_and_links_routes_are_within_three_per_cent_of_the_referees() {
    let ratios = mean_ratios(100..130, true);
    println!("{ratios:?}");
    assert!(ratios.iter().all(|ratio| (0.97..1.03).contains(ratio)), "{ratios:?}");
}
