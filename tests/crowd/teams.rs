//! Opponents, who neither make way nor shove, and agents that are stunned.

use crate::game::*;
use drove::Status;
use glam::{Vec2, vec2};

/// A lane for one along the x axis, between two yards.
fn lane(positions: impl IntoIterator<Item = Vec2>, dt: f32) -> Game {
    let mut game = Game::new(usual(), positions).with_dt(dt);
    game.block([-3.0, 0.55], [3.0, 20.0]);
    game.block([-3.0, -20.0], [3.0, -0.55]);
    game.enclose(19.0);
    game
}

#[test]
fn a_guard_holds_a_lane_against_any_number_of_enemies() {
    for (count, dt) in [(1, DT), (12, 0.05), (30, 0.2)] {
        let post = vec2(-1.0, 0.0);
        let mut game = lane([post].into_iter().chain(crowd(count, [-11.0, 0.0])), dt);
        game.run(15.0, |u| match u.id() {
            0 => u.with_team(3),
            _ => u.with_team(200).with_priority(9).move_to(Vec2::X * 12.0),
        });
        assert_near!(game.positions[0], post, 0.02);
        assert!(game.positions[1..].iter().all(|at| at.x < post.x));
    }
}

#[test]
fn a_walker_steers_round_an_enemy_that_stays_put() {
    let mut game = Game::new(unit_wide(), [Vec2::X * -8.0, Vec2::ZERO]);
    let order = |u: Unit| if u.id() == 0 { u.move_to(Vec2::X * 8.0) } else { u.with_team(1) };
    game.watch(4.8, order, |game| assert_in!(game.closest(), 0.99..));
    assert_eq!(game.of(0).status, Status::Arrived);
    assert_eq!(game.positions[1], Vec2::ZERO);
}

#[test]
fn two_teams_that_march_at_each_other_get_past() {
    let start = [block(12, Vec2::X * -8.0, 1.6, 1), block(12, Vec2::X * 8.0, 1.6, 2)].concat();
    let mut game = Game::new(usual(), start.clone());
    game.run(14.0, |u| {
        let (at, team) = (start[index(&u)], u.id() as u8 / 12);
        u.with_team(team).move_to(at + Vec2::X * if team == 0 { 24.0 } else { -24.0 })
    });
    game.assert_all(Status::Arrived);
}

#[test]
fn a_ring_of_enemies_holds_a_solid_player_whom_a_push_still_moves() {
    let mut game = Game::with_player(usual(), ring(12, 1.6));
    let posts = game.positions.clone();
    let order = |u: Unit| if u.id() == 0 { u.move_at(Vec2::X * 4.0) } else { u.with_team(1) };
    game.run(3.0, order);
    assert_in!(game.positions[0].length(), ..1.0);
    for (&at, &post) in game.positions.iter().zip(&posts).skip(1) {
        assert_near!(at, post, 0.02);
    }
    game.run(0.5, |u| order(u).with_push(Vec2::Y * 6.0));
    assert_in!(centre(&game.positions).y, 2.5..);
}

#[test]
fn a_target_does_not_back_away_from_its_chaser() {
    let params = tuned(usual(), |p| (p.chase.surround, p.chase.acceptance_radius) = (false, 0.1));
    let mut game = Game::with_player(params, [vec2(6.0, 0.3)]);
    game.run(4.0, |u| if u.id() == 0 { u } else { u.chase(0) });
    assert_near!(game.positions[0], Vec2::ZERO, 0.02);
    assert_in!(game.closest(), 0.76..0.9);
}

#[test]
fn a_higher_priority_shoulders_through_friends_at_rest_on_its_goal() {
    let mut game = Game::new(usual(), block(40, Vec2::ZERO, 1.0, 1));
    game.run(5.0, going_to(Vec2::ZERO));
    game.positions.push(Vec2::X * 12.0);
    game.run(8.0, |u| u.with_priority((u.id() == 40).into()).move_to(Vec2::ZERO));
    assert_in!(game.positions[40].length(), ..2.4);
    game.assert_all(Status::Arrived);
}

#[test]
fn a_stunned_agent_stays_solid_and_still_and_then_goes_on() {
    let goal = vec2(9.0, 0.0);
    let mut game = Game::new(usual(), [Vec2::ZERO, Vec2::Y * 5.0]);
    let order = |u: Unit| u.move_to(if u.id() == 0 { goal } else { Vec2::Y * 5.0 });
    game.run(0.5, order);
    let (at, facing) = (game.positions[0], game.of(0).facing);
    let barge = |u: Unit| match u.id() {
        0 => u.move_to(-goal).stunned(),
        _ => u.with_priority(5).move_to(2.0 * at - Vec2::Y * 5.0),
    };
    game.watch(3.0, barge, |game| {
        assert_eq!((game.positions[0], game.of(0).facing), (at, facing));
        assert_in!(game.closest(), 0.76..);
    });
    game.run(0.25, |u| order(u).stunned().with_push(Vec2::Y * 4.0));
    assert_near!(game.positions[0], at + Vec2::Y, 0.01);
    assert_eq!(game.of(0).facing, facing);
    game.run(4.0, order);
    game.assert_all(Status::Arrived);
}
