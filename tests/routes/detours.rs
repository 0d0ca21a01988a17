//! Agents find their own way round.

use crate::game::*;
use drove::Status;
use glam::{Vec2, vec2};

fn path(game: &mut Game, goal: [f32; 2]) -> Vec<Vec2> {
    let step = |_| {
        game.step(going_to(goal));
        game.positions[0]
    };
    (0..360).map(step).collect()
}

#[test]
fn a_disc_exactly_in_the_way_is_rounded_by_a_short_smooth_way() {
    let mut game = Game::walkers([[-8.0, 0.0]]);
    game.disc([0.0, 0.0], 2.0);
    let path = path(&mut game, [8.0, 0.0]);
    game.assert_all(Status::Arrived);
    // Two tangents and the arc between them come to 16.79.
    assert!(game.walked[0] < 1.03 * 16.79 && game.farthest_from([8.0, 0.0]) <= RADIUS);
    for three in path.windows(3).filter(|three| three[1] != three[2]) {
        let turn = (three[1] - three[0]).angle_to(three[2] - three[1]);
        assert!(turn.abs() < 0.3, "it turned by {turn} at {}", three[1]);
    }
}

#[test]
fn either_winding_of_a_box_gives_the_same_path() {
    let mut corners = rectangle([-2.0, -2.0], [2.0, 2.0]).to_vec();
    let paths = [(); 2].map(|()| {
        corners.reverse();
        let mut game = Game::walkers([[-6.0, 0.0]]);
        game.add_solid(Solid::Polygon(corners.clone()));
        let path = path(&mut game, [6.0, 0.0]);
        game.assert_all(Status::Arrived);
        path
    });
    assert_eq!(paths[0], paths[1]);
}

#[test]
fn an_obstacle_added_and_removed_between_steps_changes_nothing() {
    for other_walls in [false, true] {
        let mut plain = Game::walkers(crowd(12, [-8.0, 0.0]));
        if other_walls {
            plain.block([-1.0, -3.0], [1.0, 3.0]);
        }
        let mut haunted = plain.clone();
        for _ in 0..300 {
            let ghost = haunted.disc([-3.0, 1.0], 3.0);
            haunted.remove(ghost);
            plain.step(going_to([8.0, 0.0]));
            haunted.step(going_to([8.0, 0.0]));
            assert_eq!(plain.moves(), haunted.moves());
        }
    }
}

/// A wall at x = 0, from y = -8 to 8, with a gap in its middle.
fn gapped(width: f32) -> Game {
    let mut game = Game::walkers([[-4.0, 1.0]]);
    game.block([0.0, -8.0], [1.0, -width / 2.0]);
    game.block([0.0, width / 2.0], [1.0, 8.0]);
    game
}

#[test]
fn a_gap_too_narrow_is_gone_round_and_one_just_wide_enough_is_taken() {
    for (width, round) in [(0.8, true), (0.97, true), (1.0, false), (1.1, false)] {
        let mut game = gapped(width);
        game.run(7.0, going_to([5.0, 1.0]));
        game.assert_all(Status::Arrived);
        assert_eq!(game.walked[0] > 15.0, round, "a gap of {width}");
    }
}

#[test]
fn with_only_a_narrow_gap_it_gets_as_near_as_it_can_and_says_so() {
    let mut game = gapped(0.8);
    game.enclose(8.0);
    game.run(4.0, going_to([5.0, 0.0]));
    game.assert_all(Status::Unreachable);
    assert!(game.farthest_from([-0.3, 0.0]) < 0.8);
    game.assert_rests(going_to([5.0, 0.0]));
}

#[test]
fn small_and_large_chasers_of_one_target_each_take_the_way_that_fits() {
    let mut game = gapped(0.8);
    (game.positions, game.walked) = (crowd(24, [-7.0, 0.0]), vec![0.0; 24]);
    (game.target, game.radius) = (Some(vec2(9.0, 0.0)), Some(0.25));
    let mut through = [0; 2];
    for _ in 0..15 * 60 {
        game.step(|agent| chasing(agent.with_radius([0.25, 0.6][agent.id() as usize % 2])));
        for (id, at) in game.positions.iter().enumerate() {
            through[id % 2] += u32::from(at.distance(vec2(0.5, 0.0)) < 0.4);
        }
    }
    assert!(through[0] > 0 && through[1] == 0);
    assert!(game.farthest_from([9.0, 0.0]) < 6.0);
}

#[test]
fn a_goal_in_a_sealed_room_is_approached_from_its_nearest_side() {
    let mut game = Game::walkers([[-12.0, 0.0]]);
    let corners = rectangle([-5.0, -5.0], [5.0, 5.0]);
    for side in 0..4 {
        game.segment(corners[side], corners[(side + 1) % 4]);
    }
    game.run(10.0, going_to([4.0, 0.0]));
    game.assert_all(Status::Unreachable);
    assert!(game.farthest_from([5.5, 0.0]) < 1.0, "{}", game.positions[0]);
}

#[test]
fn a_goal_just_behind_a_thin_wall_is_not_reached_through_it() {
    let mut game = Game::walkers([[-0.6, 0.0]]);
    game.segment([0.0, -4.0], [0.0, 4.0]);
    game.run(5.0, |agent| agent.move_to(vec2(0.6, 0.0)).with_acceptance_radius(2.0));
    game.assert_all(Status::Arrived);
    assert!(game.positions[0].x > 0.0);
}

/// Three walls that leave a gap at alternate ends.
fn switchback(positions: Vec<Vec2>) -> Game {
    let mut game = Game::walkers(positions);
    game.tiles(24, Vec2::ZERO, |x, y| matches!((x, y), (8 | 16, ..21) | (12, 3..)));
    game.dt = 1.0 / 30.0;
    game
}

#[test]
fn any_route_budget_gets_there_in_the_end() {
    for budget in [0, 500, u32::MAX] {
        let mut game = switchback(crowd(10, [4.0, 4.0]));
        game.steering.set_route_budget(budget);
        game.run(60.0, going_to([20.0, 4.0]));
        assert!(game.farthest_from([20.0, 4.0]) < 3.5, "a budget of {budget}");
    }
}

#[test]
fn a_horde_turns_back_when_its_target_is_teleported_behind_it() {
    let mut game = switchback(crowd(20, [4.0, 5.0]));
    game.target = Some(vec2(20.0, 4.0));
    game.run(9.0, chasing);
    assert!(game.positions.iter().any(|at| at.x > 9.0));
    game.target = Some(vec2(4.0, 5.0));
    game.run(18.0, chasing);
    assert!(game.farthest_from([4.0, 5.0]) < 5.0);
}

#[test]
fn a_teleported_walker_finds_a_new_way() {
    let mut game = switchback(vec![vec2(4.0, 4.0)]);
    game.run(2.0, going_to([20.0, 4.0]));
    (game.positions[0], game.walked[0]) = (vec2(14.5, 12.0), 0.0);
    game.run(9.0, going_to([20.0, 4.0]));
    game.assert_all(Status::Arrived);
    assert!(game.walked[0] < 31.0);
}

#[test]
fn a_route_is_found_across_a_map_of_4096_tiles_a_side() {
    let mut game = Game::walkers([[4000.0, 4040.0]]);
    let tiles = drove::Tiles::new(4096, 4096, 1.0);
    let solid = |x: usize, y: usize| x.is_multiple_of(64) && y % 64 > 3;
    game.steering.level_mut().add_tiles(tiles, solid).unwrap();
    game.dt = 0.1;
    game.run(120.0, going_to([3600.0, 4000.0]));
    game.assert_all(Status::Arrived);
}
