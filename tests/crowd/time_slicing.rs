//! Crowds that think by turns.

use crate::game::*;
use drove::{Status, SteeringParams};
use glam::Vec2;

const RATES: [f32; 3] = [30.0, 60.0, 144.0];

fn by_turns(mut game: Game) -> Game {
    game.steering.set_think_budget(0);
    game
}

/// Walkers 1.5 apart, each on a heading of its own.
fn milling(count: usize) -> (Game, impl Fn(Unit) -> Unit + Copy) {
    let order = |unit: Unit| unit.move_at(Vec2::from_angle(2.4 * unit.id() as f32) * 4.0);
    (Game::new(usual(), block(count, Vec2::ZERO, 1.5, 1)), order)
}

#[test]
fn every_step_has_about_its_budget_of_thinkers() {
    let (mut game, order) = milling(900);
    game.steering.set_think_budget(300);
    game.run(0.2, order);
    game.watch(1.0, order, |game| assert_in!(game.steering.counters().avoiding, 200..400));
}

#[test]
fn however_small_the_budget_an_agent_thinks_fifteen_times_a_second() {
    for rate in RATES {
        let (game, order) = milling(100);
        let (mut game, mut longest) = (by_turns(game).with_dt(1.0 / rate), 0.0);
        game.steering.watch(Some(7));
        game.watch(1.0, order, |game| {
            longest = game.steering.explanation().unwrap().since_thought.max(longest);
        });
        assert_in!(longest, 0.03..=1.0 / 15.0);
    }
}

#[test]
fn they_stay_as_solid_and_get_nearly_as_far() {
    for rate in RATES {
        let (game, order) = milling(300);
        let [every_step, by_turns] = [game.clone(), by_turns(game)].map(|game| {
            let (mut game, starts) = (game.with_dt(1.0 / rate), block(300, Vec2::ZERO, 1.5, 1));
            game.watch(3.0, order, |game| assert_in!(game.closest(), 0.8 * 0.959..));
            game.positions.iter().zip(starts).map(|(at, start)| at.distance(start)).sum::<f32>()
        });
        assert_in!(by_turns / every_step, 0.95..);
    }
}

#[test]
fn a_new_order_is_obeyed_in_the_step_that_gives_it() {
    let mut game = by_turns(Game::new(usual(), crowd(60, [0.0, 0.0])));
    for frames in 1..8 {
        let point = Vec2::new(50.0, 100.0 * frames as f32);
        assert!(game.step(going_to(point)).iter().all(|step| step.destination == point));
        (0..frames).for_each(|_| _ = game.step(going_to(point)));
    }
}

#[test]
fn a_group_arrives_and_rests() {
    for rate in RATES {
        let mut game = by_turns(Game::new(usual(), crowd(80, [-20.0, 0.0]))).with_dt(1.0 / rate);
        game.run(16.0, going_to([0.0, 0.0]));
        game.assert_all(Status::Arrived);
        game.assert_rests(going_to([0.0, 0.0]));
    }
}

#[test]
fn a_flock_lines_up() {
    for rate in RATES {
        let polarisation = |seed| {
            let mut game = by_turns(seeded(usual(), crowd(12, [0.0, 0.0]), seed, 1.0 / rate));
            game.run(12.0, |unit| unit.flock());
            game.velocities.iter().map(|velocity| velocity.normalize()).sum::<Vec2>().length()
                / 12.0
        };
        // Twelve random headings give about 0.25, and now and then a flock splits.
        assert_in!((0..10).map(polarisation).sum::<f32>() / 10.0, 0.6..);
    }
}

#[test]
fn a_chaser_strikes_once_for_each_cooldown() {
    for rate in RATES {
        let params = tuned(SteeringParams::melee(0.4, 4.0), |p| p.chase.attack_cooldown = 0.25);
        let game = Game::with_player(params, ring(4, 0.9));
        let mut game = by_turns(game).with_dt(1.0 / rate);
        game.run(1.0, horde);
        game.attacks = 0;
        game.run(5.0, horde);
        assert_in!(game.attacks, 4 * 19..=4 * 21);
    }
}

#[test]
fn a_target_that_leaves_or_a_value_that_is_mended_is_noticed_at_once() {
    for frames in 10..14 {
        let mut game = by_turns(siege(usual(), 20));
        (0..frames).for_each(|_| _ = game.step(horde));
        game.step(|unit| horde(unit).with_velocity(Vec2::NAN));
        assert!(game.step(horde)[1..].iter().all(|step| step.status == Status::Moving));
        (0..frames).for_each(|_| _ = game.step(horde));
        game.step_some(|unit| (unit.id() != 0).then(|| horde(unit)));
        game.assert_all(Status::NoTarget);
    }
}

#[test]
fn a_wave_that_spawns_waits_its_turn_to_avoid_and_is_solid_meanwhile() {
    let (mut game, order) = milling(900);
    game.steering.set_think_budget(300);
    assert!(game.step(order).iter().all(|step| step.velocity != Vec2::ZERO));
    assert_eq!(game.steering.counters().avoiding, 0);
    game.watch(0.2, order, |game| {
        assert_in!(game.steering.counters().avoiding, 200..400);
        assert_in!(game.closest(), 0.8 * 0.959..);
    });
}
