//! What a level costs: 10,000 chasers follow a moving target through a 512 by 512 tile map, with and
//! without terrain, beside the same crowd in the open; and how soon they all have a route, there and
//! in a map of 4,096 by 4,096.
//!
//!     cargo bench --bench level [-- RUNS]
//!
//! The crowds step in turn, so all meet the same machine. A run repeats exactly, so each step's best
//! time over the runs is its cost without the machine's noise.

mod maps;

use drove::{Agent, Level, Steering, SteeringParams, Wait};
use glam::Vec2;
use maps::Map;
use std::alloc::{GlobalAlloc, Layout, System};
use std::process::ExitCode;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::time::Instant;

const CHASERS: usize = 10_000;
const STEPS: usize = 600;
const DT: f32 = 1.0 / 30.0;
const TARGET: u64 = u64::MAX;
const TARGET_SPEED: f32 = 3.5;

static LIVE: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

struct Counting;

// SAFETY: every call is handed on unchanged to the system allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let size = layout.size() as isize;
        PEAK.fetch_max(LIVE.fetch_add(size, Relaxed) + size, Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size() as isize, Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Where the target is on each step, as it runs from the middle toward a far room.
fn flight(level: &Level, side: usize) -> Vec<Vec2> {
    let [from, to] = [-16.0, 84.0].map(|off| Vec2::splat(0.5 * side as f32 + off));
    maps::flight(level, from, to, TARGET_SPEED * DT, STEPS)
}

struct Crowd {
    steering: Steering<Vec2>,
    positions: Vec<Vec2>,
    /// Bytes that its steering holds, and the most that it has held at any moment.
    bytes: isize,
    most_bytes: isize,
    /// Steps taken, and how many had been when somebody last waited for a first route.
    steps: usize,
    routed_after: usize,
    has_route: Vec<bool>,
}

impl Crowd {
    fn new(positions: &[Vec2], map: Option<&Map>, with_terrain: bool) -> Self {
        let (positions, has_route) = (positions.to_vec(), vec![false; positions.len()]);
        let before = LIVE.load(Relaxed);
        let params = if with_terrain { maps::traveller() } else { SteeringParams::default() };
        let mut steering = Steering::new(params).unwrap();
        if let Some(map) = map {
            *steering.level_mut() = map.level(with_terrain);
        }
        let bytes = LIVE.load(Relaxed) - before;
        Self { steering, positions, bytes, most_bytes: bytes, steps: 0, routed_after: 0, has_route }
    }

    /// Takes a step, and gives its milliseconds.
    fn step(&mut self, target: Vec2) -> f64 {
        let chasers = (0..).zip(&self.positions);
        let chasers = chasers.map(|(id, &at)| Agent::new(id, at).chase(TARGET));
        let agents = chasers.chain([Agent::new(TARGET, target).scripted()]);
        let before = LIVE.load(Relaxed);
        PEAK.store(before, Relaxed);
        let start = Instant::now();
        let moves = self.steering.step(agents, DT).unwrap();
        let time = start.elapsed().as_secs_f64() * 1e3;
        self.most_bytes = self.most_bytes.max(self.bytes + PEAK.load(Relaxed) - before);
        self.bytes += LIVE.load(Relaxed) - before;
        for ((at, has_route), step) in self.positions.iter_mut().zip(&mut self.has_route).zip(moves)
        {
            *at += step.velocity * DT;
            *has_route |= step.waiting_for != Some(Wait::Route);
        }
        self.steps += 1;
        if self.has_route.contains(&false) {
            self.routed_after = self.steps + 1;
        }
        time
    }

    fn hash(&self) -> u64 {
        let numbers = self.positions.iter().flat_map(|at| at.to_array());
        numbers.fold(0xcbf2_9ce4_8422_2325, |hash, x| {
            (hash ^ u64::from(x.to_bits())).wrapping_mul(0x100_0000_01b3)
        })
    }

    /// The mean distance from where each began, over the most that it could be.
    fn headway(&self, starts: &[Vec2]) -> f32 {
        let moved = self.positions.iter().zip(starts).map(|(a, b)| a.distance(*b));
        moved.sum::<f32>() / (CHASERS as f32 * STEPS as f32 * DT * 4.0)
    }
}

/// The median and the slowest, leaving out the step that spawns the crowd.
fn summarise(times: &[f64]) -> (f64, f64) {
    let mut times = times[1..].to_vec();
    times.sort_by(f64::total_cmp);
    (times[times.len() / 2], times[times.len() - 1])
}

/// The seconds of game after which every chaser has a route, in a map of 4,096 by 4,096.
fn seconds_to_route_a_vast_map() -> f64 {
    let random = &mut fastrand::Rng::with_seed(4);
    let map = Map::generate(4096, random);
    let flight = flight(&map.level(false), map.side);
    let mut crowd = Crowd::new(&map.open_spots(CHASERS, random), Some(&map), false);
    while crowd.routed_after >= crowd.steps && crowd.steps < 4 * STEPS {
        crowd.step(flight[crowd.steps.min(STEPS - 1)]);
    }
    crowd.routed_after as f64 * f64::from(DT)
}

fn main() -> ExitCode {
    let runs = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(3).max(1);
    let random = &mut fastrand::Rng::with_seed(4);
    let map = Map::generate(512, random);
    let (flight, starts) = (flight(&map.level(false), map.side), map.open_spots(CHASERS, random));

    let mut best = [[f64::INFINITY; STEPS]; 3];
    let mut last: Option<[Crowd; 3]> = None;
    for _ in 0..runs {
        let grounds = [(None, false), (Some(&map), false), (Some(&map), true)];
        let mut crowds = grounds.map(|(map, with_terrain)| Crowd::new(&starts, map, with_terrain));
        for step in 0..STEPS {
            for (crowd, best) in crowds.iter_mut().zip(&mut best) {
                best[step] = best[step].min(crowd.step(flight[step]));
            }
        }
        if let Some(last) = &last {
            assert_eq!(last[2].hash(), crowds[2].hash(), "a run did not repeat");
        }
        last = Some(crowds);
    }

    let (crowds, names) = (last.unwrap(), ["In the open", "In the level", "With terrain"]);
    let (times, megabytes) =
        (best.map(|times| summarise(&times)), |crowd: &Crowd| crowd.most_bytes as f64 / 1e6);
    println!(
        "| {CHASERS} chasers | Median step | Slowest step | Peak memory | Headway | State hash |"
    );
    println!("|---|---|---|---|---|---|");
    for ((name, crowd), (median, slowest)) in names.iter().zip(&crowds).zip(times) {
        let (memory, headway, hash) =
            (megabytes(crowd), 100.0 * crowd.headway(&starts), crowd.hash());
        println!(
            "| {name} | {median:.2} ms | {slowest:.2} ms | {memory:.1} MB | {headway:.0}% | {hash:016x} |"
        );
    }
    let mut checks = Vec::new();
    for ((name, crowd), (median, slowest)) in names.iter().zip(&crowds).zip(times).skip(1) {
        checks.extend([
            (*name, "median over the open", median / times[0].0, 1.5),
            (name, "slowest over median", slowest / median, 3.0),
            (name, "level and routes, MB", megabytes(crowd) - megabytes(&crowds[0]), 64.0),
            (
                name,
                "seconds until all have a route",
                crowd.routed_after as f64 * f64::from(DT),
                2.0,
            ),
        ]);
    }
    checks.push((
        "4,096 a side",
        "seconds until all have a route",
        seconds_to_route_a_vast_map(),
        20.0,
    ));
    println!("\n| Measure | Reached | Limit | |\n|---|---|---|---|");
    for (name, measure, reached, limit) in &checks {
        let verdict = if reached <= limit { "holds" } else { "FAILS" };
        println!("| {name}: {measure} | {reached:.2} | {limit} | {verdict} |");
    }
    ExitCode::from(u8::from(checks.iter().any(|(.., reached, limit)| reached > limit)))
}
