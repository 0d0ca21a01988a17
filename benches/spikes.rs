//! Rare events that could cost a game a frame, each beside the ordinary work that it is held to.
//!
//!     cargo bench --features serde --bench spikes [-- WORD]
//!
//! Each time is the best of a few identical runs. A word picks the events whose names contain it.

mod maps;

use drove::{Agent, Level, Snapshot, Steering, SteeringParams, Tiles};
use fastrand::Rng;
use glam::{Vec2, Vec3, vec2};
use maps::Map;
use std::process::ExitCode;
use std::time::Instant;

const DT: f32 = 1.0 / 60.0;
const RUNS: usize = 3;
/// Milliseconds in a frame.
const FRAME: f64 = 1e3 / 60.0;

const LAKE: Vec2 = Vec2::splat(256.0);
const SHORE: Vec2 = Vec2::splat(304.0);

struct Event {
    name: &'static str,
    beside: &'static str,
    /// The most that it may cost, in multiples of what it is held beside.
    limit: f64,
    /// Gives the milliseconds of both.
    run: fn() -> [f64; 2],
}

const EVENTS: [Event; 10] = [
    Event { name: "200 goals in a lake", beside: "on land", limit: 3.0, run: goals_in_a_lake },
    Event { name: "200 spawned in a lake", beside: "on land", limit: 3.0, run: spawned_in_a_lake },
    Event { name: "20,000 herd animals appear", beside: "a later step", limit: 4.0, run: new_herd },
    Event { name: "A lag frame of 1 s", beside: "a step", limit: 5.0, run: lag_frame },
    Event { name: "Watching a far route", beside: "a frame", limit: 0.01, run: watching },
    Event { name: "10,000 spheres added", beside: "1,000", limit: 30.0, run: spheres },
    Event { name: "A locked room in a vast map", beside: "a small map", limit: 3.0, run: locked },
    Event { name: "Walking among 5,000 links", beside: "50 links", limit: 3.0, run: links },
    Event { name: "A shift among 10,000 circles", beside: "a frame", limit: 1.0, run: shift },
    Event { name: "Loading with 64 targets", beside: "a second", limit: 0.25, run: loading },
];

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64() * 1e3)
}

fn slowest(times: Vec<f64>) -> f64 {
    times.into_iter().fold(0.0, f64::max)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

struct Crowd {
    steering: Steering<Vec2>,
    positions: Vec<Vec2>,
}

impl Crowd {
    fn new(level: Level, positions: Vec<Vec2>) -> Self {
        let mut steering = Steering::new(SteeringParams::default()).unwrap();
        *steering.level_mut() = level;
        Self { steering, positions }
    }

    /// Gives the milliseconds of each step.
    fn play(
        &mut self,
        steps: usize,
        dt: f32,
        goal: impl Fn(Agent<Vec2>) -> Agent<Vec2>,
    ) -> Vec<f64> {
        let step = |_| {
            let agents = (0..).zip(&self.positions).map(|(id, &at)| goal(Agent::new(id, at)));
            let (moves, time) = timed(|| self.steering.step(agents, dt).unwrap());
            self.positions.iter_mut().zip(moves).for_each(|(at, step)| *at += step.velocity * dt);
            time
        };
        (0..steps).map(step).collect()
    }
}

/// Places in a square round `centre`.
fn block(centre: Vec2, count: usize, spacing: f32) -> Vec<Vec2> {
    let side = count.isqrt();
    let place = |i: usize| vec2((i % side) as f32, (i / side) as f32) - 0.5 * side as f32;
    (0..count).map(|i| centre + place(i) * spacing).collect()
}

fn map(side: usize) -> Map {
    Map::generate(side, &mut Rng::with_seed(4))
}

fn level_with_a_lake() -> Level {
    let (map, mut level) = (map(512), Level::new());
    let solid = |x, y| map.solid[y * 512 + x] || vec2(x as f32, y as f32).distance(LAKE) < 30.0;
    level.add_tiles(Tiles::new(512, 512, 1.0), solid).unwrap();
    level
}

fn slowest_step_between(from: Vec2, to: Vec2) -> f64 {
    let (mut crowd, goals) =
        (Crowd::new(level_with_a_lake(), block(from, 200, 0.85)), block(to, 200, 0.85));
    slowest(crowd.play(30, DT, |agent| agent.move_to(goals[agent.id() as usize])))
}

fn goals_in_a_lake() -> [f64; 2] {
    [LAKE, SHORE].map(|to| slowest_step_between(Vec2::splat(48.0), to))
}

fn spawned_in_a_lake() -> [f64; 2] {
    [LAKE, SHORE].map(|from| slowest_step_between(from, Vec2::splat(48.0)))
}

fn new_herd() -> [f64; 2] {
    let times = Crowd::new(Level::new(), block(Vec2::ZERO, 20_000, 3.0)).play(15, DT, Agent::herd);
    [times[0], median(times)]
}

fn lag_frame() -> [f64; 2] {
    let mut crowd = Crowd::new(Level::new(), block(Vec2::ZERO, 5000, 1.0));
    let cross =
        |agent: Agent<Vec2>| agent.move_to(vec2(100.0 - 200.0 * (agent.id() % 2) as f32, 0.0));
    let usual = median(crowd.play(90, DT, cross).split_off(60));
    [crowd.play(1, 1.0, cross)[0], usual]
}

fn watching() -> [f64; 2] {
    let mut crowd = Crowd::new(map(512).level(false), vec![Vec2::splat(2.0)]);
    crowd.steering.watch(Some(0));
    let times = crowd.play(140, DT, |agent| agent.move_to(Vec2::splat(510.0)));
    assert!(crowd.steering.explanation().unwrap().route.len() > 10, "the route is not shown");
    [median(times), FRAME]
}

fn spheres() -> [f64; 2] {
    [10_000, 1000].map(|count| {
        let mut steering = Steering::<Vec3>::new(SteeringParams::default()).unwrap();
        let mut random = Rng::with_seed(1);
        let add = |_| {
            let centre = Vec3::new(random.f32(), random.f32(), random.f32()) * 250.0;
            steering.add_sphere(centre, 2.0).unwrap();
        };
        timed(|| (0..count).for_each(add)).1
    })
}

fn locked() -> [f64; 2] {
    [1024, 128].map(|side| {
        let (mut level, room) = (map(side).level(false), Vec2::splat(48.0));
        let corners = [vec2(-3.0, -3.0), vec2(3.0, -3.0), vec2(3.0, 3.0), vec2(-3.0, 3.0)];
        for i in 0..4 {
            level.add_segment(room + corners[i], room + corners[(i + 1) % 4]).unwrap();
        }
        let from = room - vec2(5.0, 0.0);
        let ask = || {
            level.next_waypoint(from, room, 0.4).or(level.random_reachable(from, room, 2.0, 0.4, 1))
        };
        let (answer, time) = timed(ask);
        assert_eq!(answer, None);
        time
    })
}

/// The links lie far from the walkers, who are in plain reach of their goals.
fn links() -> [f64; 2] {
    [5000, 50].map(|count| {
        let mut level = Level::new();
        for from in block(Vec2::splat(2000.0), count, 10.0) {
            level.add_link(from, from + 3.0, 1.0, 0).unwrap();
        }
        let starts = block(Vec2::ZERO, 1000, 3.0);
        let mut crowd = Crowd::new(level, starts.clone());
        crowd.play(200, DT, |agent| agent.move_to(starts[agent.id() as usize] + 30.0)).iter().sum()
    })
}

/// The slowest of the shift and the steps of the next second.
fn shift() -> [f64; 2] {
    let (mut level, mut random) = (Level::new(), Rng::with_seed(1));
    for centre in block(Vec2::ZERO, 10_000, 5.0) {
        level.add_circle(centre + vec2(random.f32(), random.f32()), 1.0).unwrap();
    }
    let (mut crowd, goal) =
        (Crowd::new(level, block(Vec2::splat(3.0), 400, 20.0)), Vec2::splat(203.0));
    crowd.play(300, DT, |agent| agent.move_to(goal));
    let offset = vec2(4096.0, 0.0);
    let (_, time) = timed(|| crowd.steering.shift_origin(offset).unwrap());
    crowd.positions.iter_mut().for_each(|at| *at -= offset);
    [slowest(crowd.play(60, DT, |agent| agent.move_to(goal - offset))).max(time), FRAME]
}

/// From bytes to the end of the first step, with chasers all over a map of 1,024 by 1,024.
fn loading() -> [f64; 2] {
    const TARGETS: u64 = 64;
    let map = map(1024);
    let mut crowd = Crowd::new(map.level(false), map.open_spots(2000, &mut Rng::with_seed(1)));
    let goal = |agent: Agent<Vec2>| match agent.id() {
        ..TARGETS => agent,
        id => agent.chase(id % TARGETS),
    };
    crowd.play(100, 0.1, goal);
    let bytes = postcard::to_allocvec(&crowd.steering.snapshot()).unwrap();
    let load = || {
        crowd.steering.restore(&postcard::from_bytes::<Snapshot>(&bytes).unwrap()).unwrap();
        crowd.play(1, DT, goal);
    };
    [timed(load).1, 1e3]
}

fn main() -> ExitCode {
    let word = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    println!("| Event | Its time | Beside | That time | Ratio | Limit | |");
    println!("|---|--:|---|--:|--:|--:|---|");
    let mut all_hold = true;
    for Event { name, beside, limit, run } in EVENTS.iter().filter(|one| one.name.contains(&word)) {
        let best = |a: [f64; 2], b: [f64; 2]| [a[0].min(b[0]), a[1].min(b[1])];
        let [time, usual] = (0..RUNS).map(|_| run()).fold([f64::INFINITY; 2], best);
        let ratio = time / usual;
        let verdict = if ratio <= *limit { "holds" } else { "FAILS" };
        println!(
            "| {name} | {time:.2} ms | {beside} | {usual:.2} ms | {ratio:.2} | {limit} | {verdict} |"
        );
        all_hold &= ratio <= *limit;
    }
    ExitCode::from(u8::from(!all_hold))
}
