//! The promise about overlap, on random crowds and all along each step.

use crate::game::*;
use glam::Vec2;

const DEEPEST: f32 = 0.04;
const ROUNDING: f32 = 1e-3;

/// The least length of `offset` as it changes by `travel`.
fn nearest_pass(offset: Vec2, travel: Vec2) -> f32 {
    let share = -offset.dot(travel) / travel.length_squared().max(f32::MIN_POSITIVE);
    (offset + travel * share.clamp(0.0, 1.0)).length()
}

#[test]
fn no_step_takes_two_bodies_too_deep_at_any_point_along_it() {
    let mut deepest = 0.0;
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let params = tuned(usual(), |p| p.crowd.avoidance = seed % 2 == 0);
        let at = block(random.usize(2..50), Vec2::ZERO, 2.2, seed);
        let bodies: Vec<_> =
            at.iter().map(|_| (0.15 + 0.7 * random.f32(), 12.0 * random.f32())).collect();
        let mut game = Game::new(params, at.clone()).with_dt([DT, 0.05, 0.2][seed as usize % 3]);
        for frame in 0..100 {
            let before = game.positions.clone();
            game.step(|unit| {
                let i = unit.id() as usize;
                let unit = unit.with_radius(bodies[i].0).with_max_speed(bodies[i].1);
                match i % 4 {
                    0 => unit.move_to(-at[i]),
                    1 => unit.move_at(-before[i] * 9.0),
                    2 if frame % 30 < 5 => unit.with_push(-before[i].normalize_or_zero() * 10.0),
                    _ => unit.chase(0),
                }
            });
            assert_eq!(game.steering.counters().capped, 0);
            for (a, b) in (0..at.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let offset = before[a] - before[b];
                let nearest = nearest_pass(offset, game.positions[a] - game.positions[b] - offset);
                let depth = 1.0 - nearest / (bodies[a].0 + bodies[b].0);
                assert!(depth < DEEPEST + ROUNDING, "seed {seed}, frame {frame}: {depth}");
                deepest = depth.max(deepest);
            }
        }
    }
    assert!(deepest > 0.5 * DEEPEST, "the crowds never pressed: {deepest}");
}

#[test]
fn nor_does_one_in_which_a_hundred_press_on_a_giant() {
    let (giant, own) = (16.0, usual().radius);
    let runts = [17.0, 18.0, 19.0].map(|radius| ring(120, radius)).concat();
    let game = Game::with_player(tuned(usual(), |p| p.crowd.avoidance = false), runts);
    let order = |u: Unit| if u.id() == 0 { u.with_radius(giant) } else { u.move_to(Vec2::ZERO) };
    let mut most_touching = 0;
    game.with_dt(0.1).watch(3.0, order, |game| {
        let gaps = (1..game.positions.len()).map(|i| game.distance(0, i) / (giant + own));
        assert!(gaps.clone().all(|gap| gap > 1.0 - DEEPEST - ROUNDING));
        most_touching = most_touching.max(gaps.filter(|&gap| gap < 1.001).count());
    });
    assert_in!(most_touching, 100..);
}

/// Enough agents that their contacts are swept in several districts, packed and pressing inward.
fn throng() -> Game {
    Game::new(usual(), block(13_000, Vec2::ZERO, 1.0, 1)).with_dt(0.1)
}

fn inward(unit: Unit) -> Unit {
    unit.move_at(-unit.position())
}

#[test]
fn nor_does_one_among_thousands() {
    let (mut game, mut deepest) = (throng(), 0.0);
    let width = 2.0 * usual().radius;
    game.watch(2.0, inward, |game| deepest = f32::max(deepest, 1.0 - game.closest() / width));
    assert_in!(deepest, 0.5 * DEEPEST..DEEPEST + ROUNDING);
}

#[cfg(feature = "parallel")]
#[test]
fn thousands_that_press_move_alike_on_any_number_of_threads() {
    let [one, two, three] = [1, 2, 3].map(|threads| {
        let (pool, mut game) = (rayon::ThreadPoolBuilder::new().num_threads(threads), throng());
        pool.build().unwrap().install(|| game.run(2.0, inward));
        game.positions
    });
    assert!(two == one && three == one);
}

#[test]
fn nor_does_a_step_of_several_seconds() {
    let seeds = std::env::var("SEEDS").map_or(60, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let (mut random, dt) =
            (fastrand::Rng::with_seed(seed), [1.0, 5.0, 40.0][seed as usize % 3]);
        let mut game = Game::new(usual(), block(30, Vec2::ZERO, 1.6, seed)).with_dt(dt);
        let radii: Vec<f32> = (0..30).map(|_| 0.15 + 0.45 * random.f32()).collect();
        for frame in 0..40 {
            game.step(|u| inward(u).with_radius(radii[index(&u)]).with_max_speed(10.0));
            assert_eq!(game.steering.counters().capped, 0);
            for (a, b) in (0..30).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let depth = 1.0 - game.distance(a, b) / (radii[a] + radii[b]);
                assert!(depth < DEEPEST + ROUNDING, "seed {seed}, frame {frame}: {depth}");
            }
        }
    }
}
