//! A patrol point can be reached from where the animal stands.

use crate::game::*;
use drove::{Agent, Status};
use glam::Vec2;

/// Herds for a minute. `reachable` judges the way from a position to a destination.
#[track_caller]
fn patrol(game: &mut Game, reachable: impl Fn(Vec2, Vec2) -> bool) {
    game.dt = 0.05;
    for frame in 0..1200 {
        game.step(Agent::herd);
        for (&at, step) in game.positions.iter().zip(game.moves()) {
            assert!(
                game.fits(step.destination) && reachable(at, step.destination),
                "frame {frame}, at {at}: {step:?}"
            );
        }
    }
}

#[test]
fn a_herd_whose_centroid_is_in_a_rock_keeps_roaming() {
    for params in both_tunings() {
        let mut game = Game::walkers_with(ring(12, 16.0), params);
        game.disc([0.0, 0.0], 14.0);
        patrol(&mut game, |_, _| true);
        assert!(game.walked.iter().all(|&way| way > 30.0), "{:?}", game.walked);
    }
}

#[test]
fn a_herd_split_by_a_river_patrols_on_its_own_banks() {
    for params in both_tunings() {
        let banks = [crowd(3, [-8.0, 0.0]), crowd(12, [8.0, 0.0])].concat();
        let mut game = Game::walkers_with(banks, params);
        game.enclose(60.0);
        game.block([-2.0, -60.0], [2.0, 60.0]);
        patrol(&mut game, |at, point| at.x * point.x > 0.0);
        assert!(game.walked.iter().all(|&way| way > 30.0), "{:?}", game.walked);
    }
}

#[test]
fn an_animal_with_no_patrol_point_on_its_bank_says_so_and_rejoins_when_it_can() {
    for params in both_tunings() {
        let banks = [crowd(1, [-18.0, 0.0]), crowd(12, [18.0, 0.0])].concat();
        let mut game = Game::walkers_with(banks, params);
        game.enclose(24.0);
        let river = game.block([-14.0, -24.0], [14.0, 24.0]);
        patrol(&mut game, |at, point| at.x * point.x > 0.0);
        assert_eq!(game.moves()[0].status, Status::Unreachable);
        game.remove(river);
        game.walked.fill(0.0);
        game.run(10.0, Agent::herd);
        assert!(game.walked[0] > 5.0 && game.moves()[0].status != Status::Unreachable);
    }
}

#[test]
fn a_herd_in_a_pen_far_smaller_than_its_patrol_still_moves_about() {
    let mut game = Game::walkers(crowd(4, [0.0, 0.0]));
    game.enclose(3.0);
    patrol(&mut game, |_, point| point.abs().max_element() < 3.0);
    assert!(game.walked.iter().all(|&way| way > 8.0), "{:?}", game.walked);
}

#[test]
fn a_stray_finds_the_long_way_round_to_its_herd() {
    let animals = [crowd(1, [-20.0, 0.0]), crowd(12, [18.0, 0.0])].concat();
    let mut game = Game::walkers(animals);
    game.enclose(40.0);
    game.block([-14.0, -40.0], [-13.0, 37.0]);
    game.block([-10.0, -37.0], [-9.0, 40.0]);
    patrol(&mut game, |_, _| true);
    assert!(game.positions[0].x > -9.0, "{}", game.positions[0]);
}
