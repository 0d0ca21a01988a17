//! Hills are not floors.

use crate::game::*;
use drove::{Agent, SteeringParams};
use glam::Vec3;

/// The blows in ten seconds of a chaser that the game keeps on the `ground`, from 12 m off.
fn blows(params: SteeringParams, ground: impl Fn(f32) -> f32) -> usize {
    let mut game = Game::new(params, [Vec3::ZERO, Vec3::new(12.0, ground(12.0), 0.0)]);
    let order =
        |agent: Agent<Vec3>| if agent.id() == 0 { agent.scripted() } else { agent.chase(0) };
    game.watch(10.0, order, |game| game.positions[1].y = ground(game.positions[1].x));
    game.attacks
}

#[test]
fn every_sort_of_chaser_attacks_up_a_slope_down_one_and_off_a_ledge() {
    let archer = tuned(usual(), |p| (p.chase.attack_range, p.chase.keep_distance) = (10.0, 9.0));
    for params in
        [usual(), archer, SteeringParams::melee(0.4, 4.0), SteeringParams::ranged(0.4, 4.0, 7.0)]
    {
        for grade in [0.27, -0.6, 0.95] {
            assert_in!(blows(params, |x| x * grade), 7..);
        }
        assert_in!(blows(params, |x| if x > 0.9 { 3.0 } else { 0.0 }), 6..);
    }
}

#[test]
fn an_archer_does_not_shoot_through_the_floor_above_it() {
    let mut game = Game::new(SteeringParams::ranged(0.4, 4.0, 9.0), [Vec3::Y * 4.0, Vec3::X]);
    game.run(2.0, |agent| {
        if agent.id() == 0 { agent.scripted() } else { agent.chase(0).with_max_speed(0.0) }
    });
    assert_eq!(game.attacks, 0);
}

#[test]
fn fear_carries_up_a_slope_but_not_through_a_bridge() {
    for (wolf, flees) in
        [([8.0, 5.0, 0.0], true), ([8.0, -5.0, 0.0], true), ([1.0, 4.0, 0.0], false)]
    {
        let mut game =
            Game::new(tuned(usual(), |p| p.fear.layers = PREDATOR), [Vec3::ZERO, wolf.into()]);
        game.run(
            0.5,
            |agent| if agent.id() == 1 { agent.with_layers(PREDATOR).scripted() } else { agent },
        );
        assert_eq!(game.positions[0].x < 0.0, flees, "{wolf:?}");
    }
}
