//! Routes on random levels of even ground, against polyanya's shortest paths.
//!
//!     cargo test --release --manifest-path benches/slow_peers/Cargo.toml

use drove::{Agent, Level, Status, Steering, SteeringParams};
use fastrand::Rng;
use glam::{Vec2, vec2};
use polyanya::{Mesh, Triangulation};

const DT: f32 = 0.05;

/// The same random polygons as a level, and as a mesh for a body of `radius`.
fn course(random: &mut Rng, side: f32, radius: f32) -> (Level, Mesh) {
    let (mut level, mut polygons) = (Level::new(), Vec::new());
    for _ in 0..(side * side * (0.005 + 0.02 * random.f32())) as usize {
        let (centre, turn) = (vec2(random.f32(), random.f32()) * side, 6.3 * random.f32());
        let (long, wide) = (0.5 + 5.0 * random.f32(), 0.2 + 1.5 * random.f32());
        let corners = [(1.0, 1.0), (-1.0, 0.6), (-1.0, -1.0), (0.7, -1.0)];
        polygons.push(
            corners.map(|(x, y)| centre + Vec2::from_angle(turn).rotate(vec2(x * long, y * wide))),
        );
        level.add_polygon(polygons[polygons.len() - 1]).unwrap();
    }
    // The rim is far enough out to shape no route.
    let rim = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]
        .map(|(x, y)| vec2(x, y) * (side + 40.0) - 20.0);
    let mut plan = Triangulation::from_outer_edges(&rim);
    // Only a gap 1% wider than the body is promised.
    plan.add_obstacles(polygons.iter().map(|corners| inflated(corners, 1.01 * radius)));
    (level, plan.as_navmesh())
}

/// A convex polygon, anticlockwise, grown by `radius` with finely rounded corners. polyanya's own
/// growth is looser, which would flatter the routes on trial.
fn inflated(corners: &[Vec2; 4], radius: f32) -> Vec<Vec2> {
    const FACETS: u8 = 8;
    let outward = |side: usize| -(corners[(side + 1) % 4] - corners[side % 4]).normalize().perp();
    let arc = |corner: usize| {
        let (before, turn) = (outward(corner + 3), outward(corner + 3).angle_to(outward(corner)));
        let spoke =
            move |i| Vec2::from_angle(turn * f32::from(i) / f32::from(FACETS)).rotate(before);
        (0..=FACETS).map(move |i| corners[corner] + spoke(i) * radius)
    };
    (0..4).flat_map(arc).collect()
}

/// How far each of `starts` walks to `goal`; infinite if it does not arrive.
fn walk(level: &Level, radius: f32, starts: &[Vec2], goal: Vec2) -> Vec<f32> {
    let mut steering = Steering::new(SteeringParams::new(radius, 10.0 * radius)).unwrap();
    *steering.level_mut() = level.clone();
    let (mut positions, mut walked) = (starts.to_vec(), vec![0.0; starts.len()]);
    for _ in 0..4000 {
        let agents =
            (0..).zip(&positions).map(|(id, &at)| Agent::new(id, at).move_to(goal).with_mask(0));
        let moves =
            steering.step(agents.map(|agent| agent.with_acceptance_radius(0.05)), DT).unwrap();
        for ((at, way), step) in positions.iter_mut().zip(&mut walked).zip(moves) {
            (*at, *way) = (*at + step.velocity * DT, *way + step.velocity.length() * DT);
        }
        if moves.iter().all(|step| step.status == Status::Arrived) {
            break;
        }
    }
    let short = positions.iter().map(|at| at.distance(goal));
    walked
        .iter()
        .zip(short)
        .map(|(way, short)| if short < 1.0 { way + short } else { f32::INFINITY })
        .collect()
}

#[test]
fn routes_are_within_one_per_cent_of_the_shortest_and_none_is_missed() {
    let (mut sums, mut counts) = ([0.0; 3], [0.0; 3]);
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let (side, radius) = ([30.0, 60.0, 120.0][seed as usize % 3], 0.2 + 0.5 * random.f32());
        let (level, mesh) = course(random, side, radius);
        let spots = std::iter::repeat_with(|| vec2(random.f32(), random.f32()) * side);
        let mut free = spots.filter(|&at| level.nearest_walkable(at, 1.1 * radius) == Some(at));
        let goal = free.next().unwrap();
        let trips = free.take(20).filter_map(|from| Some((from, mesh.path(from, goal)?.length)));
        let (starts, shortest): (Vec<_>, Vec<_>) = trips.filter(|trip| trip.1 > 8.0).unzip();
        let asked = starts
            .iter()
            .map(|&from| level.route_length(from, goal, radius).unwrap_or(f32::INFINITY));
        let alone = walk(&level, radius, &starts[..starts.len().min(3)], goal);
        for (how, lengths) in
            [asked.collect(), alone, walk(&level, radius, &starts, goal)].iter().enumerate()
        {
            for ((length, best), from) in lengths.iter().zip(&shortest).zip(&starts) {
                assert!(
                    *length < 1.15 * best + 1.0,
                    "seed {seed}, way {how}: {length} for {best}, {from} to {goal}"
                );
                (sums[how], counts[how]) = (sums[how] + length / best, counts[how] + 1.0);
            }
        }
    }
    let means = [0, 1, 2].map(|how| sums[how] / counts[how]);
    println!(
        "over the shortest, asked for, walked alone and walked in company: {means:?}, of {counts:?}"
    );
    assert!(means.iter().all(|mean| (0.995..1.01).contains(mean)) && counts[1] > 100.0);
}
