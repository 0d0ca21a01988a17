//! `NeighbourIndex` against brute force and the pure functions.

use crate::game::*;
use drove::{Agent, NeighbourIndex, Steering, behaviour};
use fastrand::Rng;
use glam::{Vec2, Vec3};

type Points = Vec<(u64, Vec3)>;
type Shape<'a> = &'a dyn Fn(usize, &mut Rng) -> Vec3;

fn in_cube(random: &mut Rng, half: f32) -> Vec3 {
    (Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0) * half
}

/// Layouts that are hard on a spatial index, with ids in no order.
pub fn layouts(count: usize, seed: u64) -> Vec<Points> {
    let random = &mut Rng::with_seed(seed);
    let hubs: Vec<Vec3> = (0..7).map(|_| in_cube(random, 300.0)).collect();
    let shapes: [Shape; 8] = [
        &|_, random| in_cube(random, 12.0),
        &|i, random| hubs[i % 7] + in_cube(random, 3.0),
        &|i, random| in_cube(random, if i % 97 == 3 { 1e12 } else { 9.0 }),
        &|i, _| Vec3::new(2.0, 0.25 * i as f32, 0.0),
        &|i, _| Vec3::splat(0.125 * i as f32),
        &|i, _| Vec3::new((i % 3) as f32, 0.0, 0.0),
        &|i, random| in_cube(random, if i % 2 == 0 { 1e-3 } else { 20.0 }),
        &|i, _| Vec3::new((i % 9) as f32, (i / 9 % 9) as f32, (i / 81) as f32),
    ];
    let lay_out =
        |shape: &Shape| (0..count).map(|i| (random.u64(..u64::MAX), shape(i, random))).collect();
    shapes.iter().map(lay_out).collect()
}

fn flattened(points: &Points) -> Points {
    points.iter().map(|&(id, at)| (id, at.with_z(0.0))).collect()
}

fn in_2d(points: &Points) -> impl Iterator<Item = (u64, Vec2)> {
    points.iter().map(|&(id, at)| (id, at.truncate()))
}

/// Holds a query's results to every point sorted by distance and then id. Distances that differ
/// only in rounding may fall either way.
#[track_caller]
fn assert_starts(found: &[(u64, f32)], points: &Points, from: Vec3) {
    let mut all: Vec<f32> = points.iter().map(|(_, at)| at.distance(from)).collect();
    all.sort_by(f32::total_cmp);
    let close = |a: f32, b: f32| (a - b).abs() <= 1e-6 * a;
    for (&(id, distance), &wanted) in found.iter().zip(&all) {
        let (_, at) = points.iter().find(|point| point.0 == id).unwrap();
        assert!(
            close(distance, wanted) && close(distance, at.distance(from)),
            "{id} at {distance}, not {wanted}"
        );
    }
    let mut ids: Vec<u64> = found.iter().map(|hit| hit.0).collect();
    ids.sort_unstable();
    ids.dedup();
    assert_eq!(ids.len(), found.len(), "a point was found twice");
}

/// Checks both queries in 3D, and in 2D on the same points flattened.
fn check_queries(points: &Points, random: &mut Rng, queries: usize) {
    let flat = flattened(points);
    let (mut deep, mut plane) = (NeighbourIndex::new(), NeighbourIndex::new());
    deep.rebuild(points).unwrap();
    plane.rebuild(in_2d(points)).unwrap();
    assert_eq!((deep.len(), plane.len()), (points.len(), points.len()));
    for _ in 0..queries {
        let near = random.choice(points).map_or(Vec3::ZERO, |point| point.1);
        let half = random.choice([0.0, 2.0, 500.0]).unwrap();
        let from = near + in_cube(random, half);
        let radius = random.choice([0.0, 0.7, 3.1, 60.3, 1e14]).unwrap();
        let k = random.choice([0, 1, 6, 17, 40, 1000]).unwrap();
        let xy = from.truncate();
        for (points, from, within, nearest) in [
            (points, from, deep.within(from, radius), deep.nearest(from, k)),
            (&flat, xy.extend(0.0), plane.within(xy, radius), plane.nearest(xy, k)),
        ] {
            let inside = points.iter().filter(|(_, at)| at.distance(from) <= radius);
            assert_eq!(within.len(), inside.count(), "within {radius} of {from}");
            assert_eq!(nearest.len(), k.min(points.len()));
            assert_starts(&within, points, from);
            assert_starts(&nearest, points, from);
        }
    }
}

#[test]
fn queries_equal_brute_force_on_awkward_layouts() {
    let random = &mut Rng::with_seed(1);
    for count in [15, 64, 500] {
        for points in layouts(count, count as u64) {
            check_queries(&points, random, 40);
        }
    }
}

#[test]
fn every_count_up_to_300_can_be_queried_and_stepped() {
    let random = &mut Rng::with_seed(2);
    let mut steering = Steering::new(usual()).unwrap();
    let grid =
        |count| (0..count).map(|i| (i, Vec3::new((i % 17) as f32, (i / 17) as f32, 0.0))).collect();
    let line = (0..64).map(|i| (i, Vec3::Y * i as f32)).collect();
    let pile = (0..64).map(|i| (i, Vec3::ONE)).collect();
    for points in (0..=300).map(grid).chain([line, pile]) {
        check_queries(&points, random, 3);
        let agents = in_2d(&points).map(|(id, at)| Agent::new(id, at).chase(0));
        let moves = steering.step(agents, 0.02).unwrap();
        assert_eq!(moves.len(), points.len());
        assert!(moves.iter().all(|step| step.velocity.is_finite()));
        let found = steering.neighbours().nearest(Vec2::ZERO, 400);
        assert_eq!(found.len(), points.len());
        assert_starts(&found, &flattened(&points), Vec3::ZERO);
    }
}

#[test]
fn ties_are_broken_by_id_in_any_order_of_input() {
    let corners = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
    let mut points: Vec<_> = (0..100).map(|id| (id, corners[id as usize % 4])).collect();
    let wanted: Vec<_> = (0..100).map(|id| (id, 1.0)).collect();
    let mut index = NeighbourIndex::new();
    for seed in 0..5 {
        Rng::with_seed(seed).shuffle(&mut points);
        index.rebuild(&points).unwrap();
        assert_eq!(index.within(Vec2::ZERO, 1.0)[..], wanted);
        assert_eq!(index.nearest(Vec2::ZERO, 7)[..], wanted[..7]);
    }
}

/// Count, separation, mean offset and mean velocity.
type Sums = (u32, [Vec3; 3]);

fn scan(points: &Points, velocities: &[Vec3], radius: f32, deep: bool) -> Vec<Sums> {
    let mut sums = vec![None; points.len()];
    let mut keep = |i: usize, found: Sums| assert!(sums[i].replace(found).is_none());
    if deep {
        let mut index = NeighbourIndex::<Vec3>::new();
        index.rebuild(points).unwrap();
        index.scan(radius, velocities, |i, n| {
            keep(i, (n.count, [n.separation, n.mean_offset, n.mean_velocity]))
        });
    } else {
        let mut index = NeighbourIndex::new();
        index.rebuild(in_2d(points)).unwrap();
        index.scan(radius, velocities.iter().map(|v| v.truncate()), |i, n| {
            keep(
                i,
                (n.count, [n.separation, n.mean_offset, n.mean_velocity].map(|v| v.extend(0.0))),
            );
        });
    }
    sums.into_iter().map(Option::unwrap).collect()
}

#[test]
fn scans_equal_the_pure_functions_on_awkward_layouts() {
    let random = &mut Rng::with_seed(3);
    for (count, radius, deep) in
        [(1, 3.0, true), (17, 3.0, false), (400, 3.0, false), (400, 4.0, true), (90, 700.0, true)]
    {
        for points in layouts(count, 4) {
            let points = if deep { points } else { flattened(&points) };
            let keep = Vec3::new(1.0, 1.0, f32::from(deep));
            let velocities: Vec<Vec3> = (0..count).map(|_| in_cube(random, 4.0) * keep).collect();
            for (i, (found, [separation, offset, velocity])) in
                scan(&points, &velocities, radius, deep).into_iter().enumerate()
            {
                let at = points[i].1;
                let near: Vec<usize> = (0..count)
                    .filter(|&j| j != i && points[j].1.distance_squared(at) < radius * radius)
                    .collect();
                assert_eq!(found as usize, near.len());
                let n = near.len().max(1) as f32;
                let others = near.iter().map(|&j| points[j].1);
                assert_near!(
                    separation,
                    behaviour::separation(at, others.clone(), radius, 1.0),
                    2e-5 * radius * n
                );
                assert_near!(
                    offset,
                    others.map(|other| other - at).sum::<Vec3>() / n,
                    1e-4 * radius
                );
                assert_near!(velocity, near.iter().map(|&j| velocities[j]).sum::<Vec3>() / n, 1e-4);
            }
        }
    }
}

#[test]
fn the_order_of_the_points_changes_no_bit_of_a_scan() {
    let random = &mut Rng::with_seed(5);
    for points in layouts(300, 6) {
        let mut velocities: Vec<Vec3> = (0..300).map(|_| in_cube(random, 4.0)).collect();
        for deep in [false, true] {
            let forwards = scan(&points, &velocities, 3.0, deep);
            velocities.reverse();
            let mut backwards =
                scan(&points.iter().rev().copied().collect(), &velocities, 3.0, deep);
            backwards.reverse();
            assert!(forwards == backwards);
        }
    }
}

#[test]
fn bad_points_are_skipped_and_bad_queries_find_nothing() {
    let mut index = NeighbourIndex::new();
    index.rebuild([(1, Vec2::ZERO), (2, Vec2::NAN), (3, Vec2::INFINITY), (4, Vec2::X)]).unwrap();
    assert_eq!(index.skipped(), [2, 3]);
    assert_eq!(index.within(Vec2::ZERO, f32::INFINITY)[..], [(1, 0.0), (4, 1.0)]);
    assert_eq!(index.nearest(Vec2::X, usize::MAX)[..], [(4, 0.0), (1, 1.0)]);
    assert!(index.within(Vec2::NAN, 5.0).is_empty() && index.nearest(Vec2::NAN, 5).is_empty());
    assert!(
        index.within(Vec2::ZERO, -2.0).is_empty() && index.within(Vec2::ZERO, f32::NAN).is_empty()
    );
}
