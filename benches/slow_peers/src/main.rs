//! One long `route_length` beside polyanya's `path`, on the same 512 by 512 map for the same body.
//!
//!     cargo run --release --manifest-path benches/slow_peers/Cargo.toml

#[path = "../../maps/mod.rs"]
pub mod maps;

use glam::{Vec2, vec2};
use maps::Map;
use polyanya::{Mesh, Triangulation};
use std::process::ExitCode;
use std::time::Instant;

const RADIUS: f32 = 0.4;
const ROUTES: usize = 12;
const REPEATS: usize = 5;

fn rectangle(low: Vec2, high: Vec2) -> [Vec2; 4] {
    [low, vec2(high.x, low.y), high, vec2(low.x, high.y)]
}

fn bake(map: &Map) -> Mesh {
    let mut plan =
        Triangulation::from_outer_edges(&rectangle(Vec2::ZERO, Vec2::splat(map.side as f32)));
    plan.set_agent_radius(RADIUS);
    let corner = |[x, y]: [usize; 2]| vec2(x as f32, y as f32);
    let solids = map.rectangles(true).into_iter();
    plan.add_obstacles(solids.map(|[low, high]| rectangle(corner(low), corner(high))));
    let mut mesh = plan.as_navmesh();
    // Fewer, larger polygons make its search quicker.
    while mesh.merge_polygons() {}
    mesh.bake();
    mesh
}

/// The answer, and the milliseconds that it took.
fn timed<T>(question: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (question(), start.elapsed().as_secs_f64() * 1e3)
}

fn main() -> ExitCode {
    let random = &mut fastrand::Rng::with_seed(4);
    let map = Map::generate(512, random);
    let ((mesh, baking), (level, building)) = (timed(|| bake(&map)), timed(|| map.level(false)));
    let spots = map.open_spots(2000, random);
    let trips = spots.chunks_exact(2).filter(|ends| ends[0].distance(ends[1]) > 450.0).take(ROUTES);

    let (mut first, mut sums, mut lengths) = (None, [0.0; 2], [0.0; 2]);
    for ends in trips {
        let mut best = [f64::INFINITY; 2];
        for _ in 0..REPEATS {
            let answers = [
                timed(|| level.route_length(ends[0], ends[1], RADIUS).unwrap()),
                timed(|| mesh.path(ends[0], ends[1]).unwrap().length),
            ];
            first.get_or_insert(answers.map(|(_, time)| time));
            for (side, (length, time)) in answers.into_iter().enumerate() {
                (best[side], lengths[side]) = (best[side].min(time), lengths[side] + length);
            }
        }
        (0..2).for_each(|side| sums[side] += best[side] / ROUTES as f64);
    }
    println!("| | Set-up | First route | A route | Mean length |\n|---|--:|--:|--:|--:|");
    for (side, (name, set_up)) in
        [("drove", building), ("polyanya", baking)].into_iter().enumerate()
    {
        let (first, length) = (first.unwrap()[side], lengths[side] / (ROUTES * REPEATS) as f32);
        println!(
            "| {name} | {set_up:.1} ms | {first:.2} ms | {:.2} ms | {length:.1} |",
            sums[side]
        );
    }
    ExitCode::from(u8::from(sums[0] > sums[1]))
}
