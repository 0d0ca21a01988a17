//! A destination is never inside a wall, and nobody attacks through one.

use crate::game::*;
use drove::{Agent, Status};
use glam::{Vec2, vec2};

#[track_caller]
fn run_checking(game: &mut Game, frames: usize, order: impl Fn(Agent<Vec2>) -> Agent<Vec2>) {
    for frame in 0..frames {
        game.step(&order);
        for step in game.moves() {
            let room = game.clearance(step.destination);
            assert!(room > 0.5 * game.radius(), "frame {frame}: {room} from a wall: {step:?}");
        }
    }
}

/// Yards with a rock at the origin: in both tunings, with and without time to find routes.
fn rocky(count: usize) -> impl Iterator<Item = Game> {
    both_tunings().into_iter().flat_map(move |params| {
        [0, 100_000].map(|budget| {
            let mut game = Game::walkers_with(crowd(count, [-11.0, 1.0]), params);
            game.steering.set_route_budget(budget);
            game.block([-3.0, -3.0], [3.0, 3.0]);
            game.disc([6.5, 5.0], 2.0);
            game.dt = 1.0 / 30.0;
            game
        })
    })
}

#[test]
fn a_point_in_a_rock_becomes_the_nearest_place_to_stand_from_the_first_step() {
    for mut game in rocky(30) {
        run_checking(&mut game, 1, going_to([2.0, 0.5]));
        assert!(game.moves().iter().all(|step| step.destination.distance(vec2(3.5, 0.5)) < 0.05));
        run_checking(&mut game, 300, going_to([2.0, 0.5]));
    }
}

#[test]
fn a_new_order_into_a_rock_is_mended_at_once() {
    for mut game in rocky(30) {
        for goal in [[3.6, 0.0], [2.9, 0.0], [-3.6, 2.0], [-2.5, 2.0], [6.5, 5.5], [3.1, 0.0]] {
            run_checking(&mut game, 20, going_to(goal));
        }
    }
}

#[test]
fn a_rock_dropped_on_the_goal_moves_the_destination_at_once() {
    for mut game in rocky(30) {
        run_checking(&mut game, 60, going_to([12.0, 0.0]));
        game.disc([12.0, 0.5], 2.0);
        run_checking(&mut game, 20, going_to([12.0, 0.0]));
    }
}

#[test]
fn chasers_are_never_sent_into_a_wall_that_their_target_hugs_or_enters() {
    for mut game in rocky(30) {
        for frame in 0..600 {
            game.target = Some(
                vec2(3.5, -2.0).move_towards(vec2(0.0, 7.0), 0.04 * (frame - 300).max(0) as f32),
            );
            run_checking(&mut game, 1, chasing);
        }
    }
}

#[test]
fn herd_animals_and_steered_agents_are_never_sent_into_a_wall() {
    for game in rocky(20) {
        run_checking(&mut game.clone(), 900, Agent::herd);
        run_checking(&mut game.clone(), 200, |agent| agent.move_at(vec2(4.0, 0.5)));
    }
}

#[test]
fn an_agent_inside_a_wall_is_sent_to_a_place_outside() {
    let orders: [fn(Agent<Vec2>) -> Agent<Vec2>; 5] = [
        |agent| agent,
        Agent::herd,
        chasing,
        |agent| agent.move_at(Vec2::X),
        |agent| agent.move_to(Vec2::ONE),
    ];
    for order in orders {
        for mut game in rocky(1) {
            (game.positions[0], game.target) = (vec2(0.0, 1.0), Some(vec2(9.0, 0.0)));
            game.step(order);
            assert!(game.fits(game.moves()[0].destination), "{:?}", game.moves());
        }
    }
}

#[test]
fn nobody_attacks_through_a_wall() {
    for params in both_tunings() {
        let mut game = Game::walkers_with(crowd(9, [-2.5, 0.0]), params);
        game.enclose(10.0);
        let wall = game.segment([0.0, -10.0], [0.0, 10.0]);
        game.target = Some(vec2(0.6, 0.0));
        game.run(5.0, chasing);
        assert!(game.positions.iter().any(|at| at.distance(vec2(0.6, 0.0)) < 2.0));
        game.assert_all(Status::Unreachable);
        assert_eq!(game.attacks, 0);
        game.remove(wall);
        game.run(1.0, chasing);
        assert!(game.attacks > 0);
    }
}

#[test]
fn a_chaser_in_range_behind_a_wall_goes_round_to_attack() {
    for params in both_tunings() {
        let mut game = Game::walkers_with([[-0.6, 0.0]], params);
        game.segment([0.0, -5.0], [0.0, 5.0]);
        game.target = Some(vec2(0.6, 0.0));
        game.run(1.0, chasing);
        assert_eq!(game.attacks, 0);
        game.run(4.0, chasing);
        assert!(game.attacks > 0 && game.positions[0].x > 0.0);
    }
}

#[test]
fn the_destination_is_the_end_of_the_route_and_is_flagged_once() {
    for mut game in rocky(1) {
        for frame in 0..100 {
            game.step(going_to([12.0, 0.0]));
            let step = game.moves()[0];
            assert_eq!((step.destination, step.destination_changed), (vec2(12.0, 0.0), frame == 0));
        }
    }
}
