//! The level changes under a crowd.

use crate::game::*;
use drove::{Agent, PieceId, Status};
use glam::{Vec2, vec2};

const BEYOND: Vec2 = vec2(9.0, 0.0);

/// Two rooms, and a shut door between them from y = `sill` up.
fn two_rooms(count: usize, sill: f32) -> (Game, PieceId) {
    let mut game = Game::walkers(crowd(count, [-8.0, 0.0]));
    game.enclose(16.0);
    game.block([0.0, -16.0], [0.5, sill]);
    game.block([0.0, sill + 3.0], [0.5, 16.0]);
    let door = game.block([0.0, sill], [0.5, sill + 3.0]);
    game.dt = 1.0 / 30.0;
    (game, door)
}

fn rests_and_wakes(
    count: usize,
    sill: f32,
    target: Option<Vec2>,
    order: impl Fn(Agent<Vec2>) -> Agent<Vec2>,
) {
    let (mut game, door) = two_rooms(count, sill);
    game.target = target;
    game.run(20.0, &order);
    game.assert_all(Status::Unreachable);
    let resting = game.moves().iter().filter(|step| step.velocity == Vec2::ZERO);
    assert!(2 * resting.count() > count, "too few are at rest to be woken");
    game.remove(door);
    game.run(30.0, &order);
    assert!(game.farthest_from(BEYOND) < 7.0, "{count} by a door at {sill}: {:?}", game.positions);
    assert!(game.moves().iter().all(|step| step.status != Status::Unreachable));
    game.assert_rests(&order);
}

#[test]
fn a_crowd_that_is_shut_out_comes_to_rest() {
    for (count, target) in [(40, None), (40, Some(BEYOND)), (100, Some(BEYOND))] {
        let (mut game, _) = two_rooms(count, -1.5);
        game.target = target;
        let order = |agent: Agent<Vec2>| match target {
            Some(_) => chasing(agent),
            None => agent.move_to(BEYOND),
        };
        game.run(10.0, order);
        (0..5).for_each(|_| game.assert_rests(order));
    }
}

#[test]
fn a_group_at_rest_wakes_when_a_door_opens() {
    for (count, sill) in [(1, -1.5), (40, -1.5), (40, 11.0)] {
        rests_and_wakes(count, sill, None, going_to(BEYOND));
    }
}

#[test]
fn a_horde_at_rest_wakes_when_a_door_opens() {
    for (count, sill) in [(1, -1.5), (40, -1.5), (40, 11.0)] {
        rests_and_wakes(count, sill, Some(BEYOND), chasing);
    }
}

#[test]
fn a_group_shut_out_from_just_behind_a_door_wakes_too() {
    let (mut game, door) = two_rooms(12, -1.5);
    game.remove(door);
    let door = game.segment([0.25, -1.5], [0.25, 1.5]);
    game.run(10.0, going_to([0.8, 0.0]));
    game.assert_all(Status::Unreachable);
    game.remove(door);
    game.run(10.0, going_to([0.8, 0.0]));
    game.assert_all(Status::Arrived);
    assert!(game.positions.iter().any(|at| at.x > 0.5));
}

#[test]
fn a_door_shut_on_a_passing_crowd_parts_it_and_leaves_nobody_inside() {
    let (mut game, door) = two_rooms(40, -1.5);
    game.remove(door);
    while game.positions.iter().filter(|at| at.x > 0.0).count() < 15 {
        game.step(going_to(BEYOND));
    }
    game.block([-0.5, -1.5], [1.0, 1.5]);
    assert!(game.positions.iter().any(|&at| !game.fits(at)));
    game.run(2.0, going_to(BEYOND));
    assert!(game.positions.iter().all(|&at| game.fits(at)));
    game.run(15.0, going_to(BEYOND));
    for (at, step) in game.positions.iter().zip(game.moves()) {
        assert_eq!(step.status, if at.x < 0.0 { Status::Unreachable } else { Status::Arrived });
    }
    game.assert_rests(going_to(BEYOND));
}

#[test]
fn a_wall_that_falls_on_a_resting_crowd_moves_it_out() {
    let mut game = Game::walkers(crowd(30, [0.0, 0.0]));
    game.run(6.0, going_to([0.0, 0.0]));
    game.assert_rests(going_to([0.0, 0.0]));
    game.block([-1.0, -6.0], [1.2, 6.0]);
    game.run(3.0, going_to([0.0, 0.0]));
    assert!(game.positions.iter().all(|&at| game.fits(at)));
}

#[test]
fn a_walker_takes_a_short_cut_once_its_tiles_are_dug_out() {
    let mut game = Game::walkers([[5.0, 3.0]]);
    let level = game.steering.level_mut();
    let tiles = drove::Tiles::new(20, 60, 1.0);
    let grid = level.add_tiles(tiles, |x, y| x == 10 && y < 57).unwrap();
    game.run(1.0, going_to([15.0, 3.0]));
    for row in 4..6 {
        game.steering.level_mut().set_tile(grid, 10, row, false).unwrap();
    }
    game.run(4.0, going_to([15.0, 3.0]));
    game.assert_all(Status::Arrived);
}

#[test]
fn a_crowd_goes_on_when_the_last_wall_is_taken_away() {
    let mut game = Game::walkers(crowd(9, [0.0, 0.0]));
    let pen = game.steering.level_mut().add_bounds([-4.0; 2], [4.0; 2]).unwrap();
    game.run(6.0, going_to([20.0, 0.0]));
    assert!(game.positions.iter().all(|at| at.x < 4.0));
    game.remove(pen);
    game.run(9.0, going_to([20.0, 0.0]));
    assert!(game.farthest_from([20.0, 0.0]) < 3.5);
}

#[test]
fn a_door_that_never_stops_swinging_elsewhere_starves_no_route() {
    let (mut game, door) = two_rooms(30, 11.0);
    game.remove(door);
    game.target = Some(BEYOND);
    for frame in 0..25 * 30 {
        let leaf =
            game.segment([14.0, -14.0], vec2(14.0, -14.0) + Vec2::from_angle(0.1 * frame as f32));
        game.step(chasing);
        game.remove(leaf);
    }
    assert!(game.farthest_from(BEYOND) < 6.0);
}
