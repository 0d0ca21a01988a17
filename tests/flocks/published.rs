//! Published results, from `step`. With `--nocapture` the tests print the figures in
//! `docs/flocks.md`.

use crate::game::*;
use drove::{Kind, SteeringParams};
use fastrand::Rng;
use glam::{Vec2, Vec3, vec3};
use std::f32::consts::TAU;

/// The thresholds of Tunstrøm et al. (2013), for polarisation and rotation alike.
const LOW: f32 = 0.35;
const HIGH: f32 = 0.65;

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Swarm,
    Mill,
    School,
    Between,
}

type Preset = fn(f32, f32) -> SteeringParams;

const PRESETS: [(State, Preset); 3] = [
    (State::Swarm, SteeringParams::flock_swarm),
    (State::Mill, SteeringParams::flock_mill),
    (State::School, SteeringParams::flock_school),
];

fn state((p, m): (f32, f32)) -> State {
    match (p, m) {
        (..LOW, ..LOW) => State::Swarm,
        (..LOW, HIGH..) => State::Mill,
        (HIGH.., ..LOW) => State::School,
        _ => State::Between,
    }
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len() as f32;
    values.sum::<f32>() / count
}

#[derive(Clone, Copy, Debug)]
struct Trial {
    count: usize,
    radius: f32,
    speed: f32,
    dt: f32,
    seeds: u64,
}

const COUZIN: Trial = Trial { count: 100, radius: 0.5, speed: 3.0, dt: 0.1, seeds: 10 };
const BRIEF: Trial = Trial { seeds: 4, ..COUZIN };

/// Each preset must give its state, in one piece, for at least three seeds in four.
fn assert_presets_hold<const N: usize>(trial: Trial)
where
    [f32; N]: drove::Vector<N>,
{
    let body = 2.0 * trial.radius;
    let second = COUZIN.speed * body / trial.speed;
    for (wanted, preset) in PRESETS {
        let play = |seed: u64| {
            let params = preset(trial.radius, trial.speed);
            let mut game = Flock::<N>::scattered(params, trial.count, 7.0 * body, seed);
            game.dt = trial.dt;
            game.flock(60.0 * second);
            (game.mean_order(15.0 * second), game.largest_cluster(14.0 * body) > 0.9)
        };
        let runs: Vec<_> = (0..trial.seeds).map(play).collect();
        let held = runs.iter().filter(|&&(order, whole)| whole && state(order) == wanted).count();
        let p = mean(runs.iter().map(|((p, _), _)| *p));
        let m = mean(runs.iter().map(|((_, m), _)| *m));
        println!("{wanted:?}, {N}D, {trial:?}: {held} held, p {p:.2}, m {m:.2}");
        assert!(4 * held >= 3 * runs.len(), "{wanted:?}: {runs:?}");
    }
}

#[test]
fn the_presets_swarm_mill_and_school() {
    assert_presets_hold::<3>(COUZIN);
}

#[test]
fn the_presets_hold_in_2d() {
    assert_presets_hold::<2>(COUZIN);
}

#[test]
fn the_presets_hold_at_sixty_steps_a_second() {
    assert_presets_hold::<3>(Trial { dt: 1.0 / 60.0, ..BRIEF });
}

#[test]
fn the_presets_hold_for_other_counts_units_and_speeds() {
    assert_presets_hold::<3>(Trial { count: 60, ..BRIEF });
    assert_presets_hold::<3>(Trial { count: 160, ..BRIEF });
    assert_presets_hold::<3>(Trial { radius: 40.0, speed: 400.0, ..BRIEF });
    assert_presets_hold::<3>(Trial { radius: 0.05, speed: 0.2, ..BRIEF });
}

/// Couzin et al. (2002): one alignment radius gives different states, by where it was before.
#[test]
fn a_group_remembers_whether_it_milled_or_schooled() {
    const RADII: [f32; 7] = [1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 6.0];
    const SEEDS: u64 = 4;
    let mut params = SteeringParams::flock_mill(COUZIN.radius, COUZIN.speed);
    (params.flock.cohesion_radius, params.flock.view_angle) = (14.0, 0.75 * TAU);
    let mut orders = [[Vec2::ZERO; RADII.len()]; 2];
    for seed in 0..SEEDS {
        let mut game = Flock::<3>::scattered(params, COUZIN.count, 7.0, seed);
        game.dt = COUZIN.dt;
        let rising = (0..RADII.len()).map(|i| (0, i));
        for (leg, i) in rising.chain((0..RADII.len()).rev().map(|i| (1, i))) {
            params.flock.alignment_radius = RADII[i];
            game.steering.set_params(Kind::DEFAULT, params).unwrap();
            game.flock(30.0);
            orders[leg][i] += Vec2::from(game.mean_order(10.0)) / SEEDS as f32;
        }
    }
    let [rising, falling] = orders;
    for (i, radius) in RADII.iter().enumerate() {
        println!("radius {radius}: (p, m) rising {:.2}, falling {:.2}", rising[i], falling[i]);
    }
    let remembers = |(up, down): (&Vec2, Vec2)| {
        [*up, down].map(|order| state(order.into())) == [State::Mill, State::School]
    };
    assert!(rising.iter().zip(falling).any(remembers));
}

/// The order in the model of Vicsek et al. (1995), whose noise is uniform over a width `eta`.
fn vicsek(count: usize, eta: f32) -> f32 {
    const SIDE: f32 = 10.0;
    const SPEED: f32 = 0.03;
    let mut params = SteeringParams::classic(0.1, SPEED);
    let flock = &mut params.flock;
    (flock.separation_weight, flock.cohesion_weight) = (0.0, 0.0);
    (flock.alignment_radius, flock.view_angle) = (1.0, TAU);
    (flock.min_speed, flock.noise) = (SPEED, 0.5 * eta);
    (flock.response_time, flock.scan_interval) = (0.0, 0.0);
    let mut game = Flock::<2>::scattered(params, count, 1.0, 1).wrapping(SIDE);
    let mut random = Rng::with_seed(2);
    game.positions.fill_with(|| SIDE * vec3(random.f32(), random.f32(), 0.0));
    game.dt = 1.0;
    game.flock(1000.0);
    let (order, _) = game.mean_order(1000.0);
    println!("Vicsek, {count} agents, eta {eta}: order {order:.2}");
    order
}

#[test]
fn order_falls_as_noise_rises() {
    let orders = [0.5, 2.0, 3.0, 5.0].map(|eta| vicsek(400, eta));
    assert!(orders[0] > 0.9 && orders[3] < 0.2);
    assert!(orders.is_sorted_by(|a, b| a > b));
}

#[test]
fn order_rises_with_density() {
    let orders = [25, 100, 400].map(|count| vicsek(count, 2.0));
    assert!(orders.is_sorted_by(|a, b| a + 0.05 < *b));
}

/// Couzin et al. (2005). None can tell which of the others know the way.
#[test]
fn a_few_that_know_the_way_lead_the_rest() {
    let mut params = ghost();
    params.motion.max_turn_rate = Some(2.0);
    let flock = &mut params.flock;
    (flock.alignment_radius, flock.view_angle) = (flock.cohesion_radius, TAU);
    let accuracy = |informed: usize| {
        let play = |seed: u32| {
            let mut game = Flock::<2>::scattered(params, 60, 6.0, seed.into());
            game.dt = 0.05;
            let way = Vec2::from_angle(seed as f32);
            let goal = |agent: drove::Agent<_>| match index(&agent) < informed {
                true => agent.flock_to((1e5 * way).into()),
                false => agent.flock(),
            };
            game.run(30.0, goal);
            let uninformed = |game: &Flock<2>| game.positions[informed..].iter().sum::<Vec3>();
            let before = uninformed(&game);
            game.run(20.0, goal);
            (uninformed(&game) - before).truncate().normalize().dot(way)
        };
        let accuracy = mean((0..12).map(play));
        println!("{informed} of 60 informed: mean cosine {accuracy:.2}");
        accuracy
    };
    let [none, _, few, many] = [0, 3, 6, 15].map(accuracy);
    assert!(none < 0.5 && few > 0.7 && many > 0.9);
}

/// Ballerini et al. (2008), whose agents only align.
#[test]
fn an_attack_breaks_a_flock_into_fewer_pieces_by_the_nearest_seven_than_by_a_radius() {
    const COUNT: usize = 200;
    const BALL: f32 = 10.0;
    const SPEED: f32 = 3.0;
    let holds_seven = BALL * (7.0 / COUNT as f32).cbrt();
    let pieces = |nearest: Option<u32>, fear: (f32, f32)| {
        let mut params = SteeringParams::classic(0.1, SPEED);
        let flock = &mut params.flock;
        (flock.separation_weight, flock.cohesion_weight, flock.noise) = (0.0, 0.0, 0.0);
        (flock.response_time, flock.scan_interval) = (0.0, 0.0);
        (flock.view_angle, flock.min_speed, flock.nearest) = (TAU, SPEED, nearest);
        flock.alignment_radius = if nearest.is_some() { 1000.0 } else { holds_seven };
        (params.flight.enabled, params.fear.layers) = (true, 2);
        (params.fear.radius, params.fear.strength) = fear;
        mean((0..8).map(|seed: u32| {
            let mut game = Flock::<3>::scattered(params, COUNT, BALL, seed.into());
            game.dt = 0.25;
            game.velocities.fill(SPEED * Vec3::X);
            let hawk = game.add(vec3(3.0 * BALL, 0.0, 0.5 * BALL), -SPEED * Vec3::X);
            game.run(150.0, |agent| match index(&agent) == hawk {
                true => agent.with_layers(2).scripted(),
                false => agent.flock(),
            });
            game.positions.pop();
            game.clusters(3.0 * holds_seven).len() as f32
        }))
    };
    for fear in [(6.0, 0.1), (6.0, 0.3), (12.0, 0.1), (12.0, 0.3)] {
        let [topological, metric] = [Some(7), None].map(|nearest| pieces(nearest, fear));
        println!("fear {fear:?}: {topological:.1} pieces by seven, {metric:.1} by a radius");
        assert!(topological < 0.75 * metric);
    }
}
