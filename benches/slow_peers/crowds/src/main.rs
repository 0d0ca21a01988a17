//! A horde in a level beside landmass, and a packed siege beside rapier2d's balls.
//!
//!     cargo run --release --manifest-path benches/slow_peers/crowds/Cargo.toml [-- AGENTS [landmass | rapier2d]]
//!
//! The sides take turns, a few frames at a time, on one thread. Each figure is the mean over three
//! seconds of game at 60 Hz, after a second of lead-in, so work that is put off is counted.

mod by_landmass;
mod by_rapier;
#[path = "../../../maps/mod.rs"]
mod maps;

use drove::{Agent, Level, Steering, SteeringParams};
use fastrand::Rng;
use glam::Vec2;
use maps::Map;
use std::time::Instant;

const DT: f32 = 1.0 / 60.0;
const RADIUS: f32 = 0.4;
const SPEED: f32 = 4.0;
const PLAYER: u64 = u64::MAX;
const PLAYER_SPEED: f32 = 2.0;
/// Between the centres of packed agents, and the radius of the circle that their player runs.
const PACKED: f32 = 0.9;
const CIRCUIT: f32 = 4.0;

const LEAD_IN: usize = 60;
const FRAMES: usize = 240;
const FRAMES_IN_A_TURN: usize = 6;

/// Chasers, and whatever moves them.
trait Horde {
    fn step(&mut self, player: Vec2);
    fn positions(&self) -> Vec<Vec2>;
}

struct ByDrove {
    steering: Steering<Vec2>,
    positions: Vec<Vec2>,
}

impl ByDrove {
    fn new(level: Level, starts: &[Vec2]) -> Self {
        let mut steering = Steering::new(SteeringParams::new(RADIUS, SPEED)).unwrap();
        *steering.level_mut() = level;
        Self { steering, positions: starts.to_vec() }
    }
}

impl Horde for ByDrove {
    fn step(&mut self, player: Vec2) {
        let chasers = (0..).zip(&self.positions).map(|(id, &at)| Agent::new(id, at).chase(PLAYER));
        let agents = chasers.chain([Agent::new(PLAYER, player).scripted()]);
        let moves = self.steering.step(agents, DT).unwrap();
        self.positions.iter_mut().zip(moves).for_each(|(at, step)| *at += step.velocity * DT);
    }

    fn positions(&self) -> Vec<Vec2> {
        self.positions.clone()
    }
}

fn compare(names: [&str; 2], mut sides: [&mut dyn Horde; 2], flight: &[Vec2]) {
    let (starts, mut seconds) = (sides[0].positions(), [0.0; 2]);
    for side in &mut sides {
        flight[..LEAD_IN].iter().for_each(|&player| side.step(player));
    }
    for turn in flight[LEAD_IN..].chunks(FRAMES_IN_A_TURN) {
        for (side, seconds) in sides.iter_mut().zip(&mut seconds) {
            let start = Instant::now();
            turn.iter().for_each(|&player| side.step(player));
            *seconds += start.elapsed().as_secs_f64();
        }
    }
    let [ours, theirs] = seconds.map(|seconds| seconds * 1e3 / (flight.len() - LEAD_IN) as f64);
    let [our_way, their_way] = sides.map(|side| {
        let moved = side.positions().into_iter().zip(&starts).map(|(at, &from)| at.distance(from));
        moved.sum::<f32>() / starts.len() as f32
    });
    let ([workload, peer], count, ratio) = (names, starts.len(), theirs / ours);
    println!(
        "| {workload}, {count} | {ours:.2} ms | {peer} | {theirs:.2} ms | {ratio:.1} | {our_way:.1} m, {their_way:.1} m |"
    );
}

fn main() {
    let count = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(10_000usize);
    println!(
        "| Workload | drove | Beside | Its time | Its time / drove's | Mean way made by each |"
    );
    println!("|---|--:|---|--:|--:|--:|");

    let is_named = |peer: &str| std::env::args().any(|word| word == peer);
    if !is_named("rapier2d") {
        beside_landmass(count);
    }
    if !is_named("landmass") {
        beside_rapier(count);
    }
}

fn beside_landmass(count: usize) {
    let random = &mut Rng::with_seed(4);
    let map = Map::generate(512, random);
    let (level, starts) = (map.level(false), map.open_spots(count, random));
    let [from, to] = [240.0, 340.0].map(Vec2::splat);
    let flight = maps::flight(&level, from, to, PLAYER_SPEED * DT, FRAMES);
    let (ours, theirs) =
        (&mut ByDrove::new(level, &starts), &mut by_landmass::Crowd::new(&map, &starts));
    compare(["A horde in a level", "landmass"], [ours, theirs], &flight);
}

fn beside_rapier(count: usize) {
    let (random, columns) = (&mut Rng::with_seed(4), count.isqrt().max(1));
    let on_lattice = |i: usize| {
        let place = Vec2::new((i % columns) as f32, (i / columns) as f32) - 0.5 * columns as f32;
        (place + 0.1 * Vec2::new(random.f32(), random.f32())) * PACKED
    };
    let mut starts: Vec<Vec2> = (0..count).map(on_lattice).collect();
    random.shuffle(&mut starts);
    let round = |frame| Vec2::from_angle(frame as f32 * DT * PLAYER_SPEED / CIRCUIT) * CIRCUIT;
    let flight: Vec<Vec2> = (0..FRAMES).map(round).collect();
    let (ours, theirs) =
        (&mut ByDrove::new(Level::new(), &starts), &mut by_rapier::Balls::new(&starts, flight[0]));
    compare(["A packed siege", "rapier2d"], [ours, theirs], &flight);
}
