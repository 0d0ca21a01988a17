//! A whole busy game, and how its slowest step compares with its median.
//!
//!     cargo bench --bench busy_game [-- RUNS]
//!
//! Some 10,000 agents play for 20 s at 60 Hz in a 512 by 512 map with terrain. Monsters of two sizes
//! chase four heroes, and die and spawn in waves; squads get orders across the map; workers go to the
//! nearest depot; towers go up and come down, and roads are laid. A run repeats exactly, so each
//! step's best time over the runs is its cost without the machine's noise.

mod maps;

use drove::{Agent, GoalsId, Phase, PieceId, Steering};
use fastrand::Rng;
use glam::Vec2;
use maps::Map;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::process::ExitCode;
use std::time::Instant;

const DT: f32 = 1.0 / 60.0;
const STEPS: usize = 1200;
const LIMIT: f64 = 3.0;

const HEROES: usize = 4;
const MONSTERS: usize = 7000;
const WAVE: usize = 500;
const SQUADS: usize = 10;
const SQUAD: usize = 200;
const WORKERS: usize = 1000;
const DEPOTS: usize = 6;
const TOWERS: usize = 40;

/// Steps from one to the next.
const WAVE_INTERVAL: usize = 120;
const ORDER_INTERVAL: usize = 45;
const TOWER_INTERVAL: usize = 10;
const ROAD_INTERVAL: usize = 25;

thread_local! {
    /// When each phase of the present step ended.
    static ENDS: RefCell<Vec<(Phase, Instant)>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Copy)]
enum Role {
    Hero,
    Monster,
    Soldier { goal: Vec2 },
    Worker,
}

struct Unit {
    id: u64,
    at: Vec2,
    role: Role,
}

struct Game<'a> {
    map: &'a Map,
    flights: &'a [Vec<Vec2>],
    steering: Steering<Vec2>,
    grid: PieceId,
    depots: GoalsId,
    /// Heroes, soldiers and workers, and then monsters from the oldest on.
    units: Vec<Unit>,
    spawned: u64,
    towers: VecDeque<PieceId>,
    random: Rng,
}

impl<'a> Game<'a> {
    fn new(map: &'a Map, flights: &'a [Vec<Vec2>]) -> Self {
        let (mut steering, mut random) =
            (Steering::new(maps::traveller()).unwrap(), Rng::with_seed(7));
        let grid = map.add_to(steering.level_mut(), true);
        let depots = steering.add_goals(map.open_spots(DEPOTS, &mut random)).unwrap();
        steering.set_profiler(Some(|phase| {
            ENDS.with_borrow_mut(|ends| ends.push((phase, Instant::now())))
        }));
        let (units, towers) = Default::default();
        let mut game =
            Self { map, flights, steering, grid, depots, units, spawned: 0, towers, random };
        flights.iter().for_each(|flight| game.spawn(flight[0], Role::Hero));
        for _ in 0..SQUADS {
            game.camp(SQUAD).into_iter().for_each(|at| game.spawn(at, Role::Soldier { goal: at }));
        }
        for (i, at) in map.open_spots(WORKERS + MONSTERS, &mut game.random).into_iter().enumerate()
        {
            game.spawn(at, if i < WORKERS { Role::Worker } else { Role::Monster });
        }
        game
    }

    fn spawn(&mut self, at: Vec2, role: Role) {
        self.units.push(Unit { id: self.spawned, at, role });
        self.spawned += 1;
    }

    fn anywhere(&mut self) -> Vec2 {
        (Vec2::new(self.random.f32(), self.random.f32()) * 0.9 + 0.05) * self.map.side as f32
    }

    /// Open tiles that lie together.
    fn camp(&mut self, count: usize) -> Vec<Vec2> {
        let (corner, width) = (self.anywhere().floor() - 16.0, count.isqrt());
        let tiles = (0..).map(|i| corner + Vec2::new((i % width) as f32, (i / width) as f32));
        let is_open = |at: &Vec2| !self.map.solid[at.y as usize * self.map.side + at.x as usize];
        tiles.filter(is_open).take(count).map(|at| at + 0.5).collect()
    }

    /// Does what the players do before `step`.
    fn play(&mut self, step: usize) {
        for (hero, flight) in self.units.iter_mut().zip(self.flights) {
            hero.at = flight[step];
        }
        if (step + 1).is_multiple_of(WAVE_INTERVAL) {
            let oldest = self.units.len() - MONSTERS;
            self.units.drain(oldest..oldest + WAVE);
            self.camp(WAVE).into_iter().for_each(|at| self.spawn(at, Role::Monster));
        }
        if step.is_multiple_of(ORDER_INTERVAL) {
            let (first, goals) =
                (HEROES + step / ORDER_INTERVAL % SQUADS * SQUAD, self.camp(SQUAD));
            for (soldier, goal) in self.units[first..].iter_mut().zip(goals) {
                soldier.role = Role::Soldier { goal };
            }
        }
        if step.is_multiple_of(TOWER_INTERVAL) {
            let at = self.anywhere();
            self.towers.push_back(self.steering.level_mut().add_circle(at, 1.0).unwrap());
            if self.towers.len() > TOWERS {
                self.steering.level_mut().remove(self.towers.pop_front().unwrap());
            }
        }
        if step.is_multiple_of(ROAD_INTERVAL) {
            let [x, y] = self.anywhere().to_array().map(|x| x as usize);
            for x in x..x + 4 {
                self.steering.level_mut().set_terrain(self.grid, x, y, maps::ROAD).unwrap();
            }
        }
    }

    /// Takes a step, and gives the milliseconds of each of its phases.
    fn step(&mut self) -> Vec<(Phase, f64)> {
        let agents = self.units.iter().map(|&Unit { id, at, role }| {
            let agent = Agent::new(id, at);
            match role {
                Role::Hero => agent.scripted(),
                Role::Monster if id % 16 == 0 => {
                    agent.chase(id / 16 % HEROES as u64).with_radius(0.48)
                }
                Role::Monster => agent.chase(id % HEROES as u64),
                Role::Soldier { goal } => agent.move_to(goal),
                Role::Worker => agent.move_to_any(self.depots),
            }
        });
        let mut last = Instant::now();
        let moves = self.steering.step(agents, DT).unwrap();
        for (unit, step) in self.units.iter_mut().zip(moves) {
            unit.at += step.velocity * DT;
        }
        let lap = |(phase, end): (Phase, Instant)| {
            (phase, (end - std::mem::replace(&mut last, end)).as_secs_f64() * 1e3)
        };
        ENDS.take().into_iter().map(lap).collect()
    }
}

fn total(phases: &[(Phase, f64)]) -> f64 {
    phases.iter().map(|(_, time)| time).sum()
}

fn main() -> ExitCode {
    let runs = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(5).max(1);
    let random = &mut Rng::with_seed(4);
    let map = Map::generate(512, random);
    let (level, ends) = (map.level(false), map.open_spots(2 * HEROES, random));
    let flight = |ends: &[Vec2]| maps::flight(&level, ends[0], ends[1], 3.5 * DT, STEPS);
    let flights: Vec<_> = ends.chunks(2).map(flight).collect();

    let (mut best, mut outcome) = (vec![Vec::new(); STEPS], None);
    for _ in 0..runs {
        let mut game = Game::new(&map, &flights);
        for (step, best) in best.iter_mut().enumerate() {
            game.play(step);
            let phases = game.step();
            if best.is_empty() || total(&phases) < total(best) {
                *best = phases;
            }
        }
        let places: Vec<_> = game.units.iter().map(|unit| unit.at).collect();
        assert!(*outcome.get_or_insert(places.clone()) == places, "a run did not repeat");
    }

    // The first step takes in the whole world and allocates for it, so it is shown apart.
    let mut steps: Vec<usize> = (1..STEPS).collect();
    steps.sort_by(|&a, &b| total(&best[a]).total_cmp(&total(&best[b])));
    let [median, tail, slowest] = [50, 99, 100].map(|rank| steps[(steps.len() - 1) * rank / 100]);
    let names: Vec<_> = best[0].iter().map(|(phase, _)| format!("{phase:?}")).collect();
    println!("| Milliseconds | Step | All | {} |", names.join(" | "));
    println!("|---|{}", "--:|".repeat(names.len() + 2));
    for (name, step) in
        [("Median", median), ("99th percentile", tail), ("Slowest", slowest), ("First", 0)]
    {
        let cells: Vec<_> = best[step].iter().map(|(_, time)| format!("{time:.2}")).collect();
        println!("| {name} | {step} | {:.2} | {} |", total(&best[step]), cells.join(" | "));
    }
    let ratio = total(&best[slowest]) / total(&best[median]);
    println!("\nThe slowest is {ratio:.2} times the median, and the limit is {LIMIT}.");
    ExitCode::from(u8::from(ratio > LIMIT))
}
