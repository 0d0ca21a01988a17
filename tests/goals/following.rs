//! Following a path, and following a leader.

use crate::game::*;
use drove::{Status, Steering, SteeringParams, Up};
use glam::{Vec2, Vec3, vec2, vec3};

const SQUARE: [Vec2; 4] = [vec2(0.0, 0.0), vec2(12.0, 0.0), vec2(12.0, 12.0), vec2(0.0, 12.0)];

/// The waypoints that agent 0 comes within `near` of, in order.
fn visits(game: &mut Game, seconds: f32, order: impl Fn(Unit) -> Unit, near: f32) -> Vec<usize> {
    let mut visits = Vec::new();
    game.watch(seconds, order, |game| {
        visits.extend(SQUARE.iter().position(|point| point.distance(game.positions[0]) < near));
    });
    visits.dedup();
    visits
}

#[test]
fn a_fast_agent_that_skips_a_waypoint_never_turns_back() {
    for dt in [DT, 1.0 / 30.0, 1.0 / 144.0, 0.1, 0.5] {
        let params = tuned(SteeringParams::new(0.5, 300.0), |p| p.follow.waypoint_radius = 1.0);
        let mut game = Game::new(params, [Vec2::ZERO]).with_dt(dt);
        let path = game.steering.add_path((1..=10).map(|i| vec2(100.0 * i as f32, 0.0))).unwrap();
        game.watch(
            8.0,
            |unit| unit.follow_path(path),
            |game| {
                assert_in!(game.of(0).velocity.x, 0.0..);
            },
        );
        assert_near!(game.positions[0], vec2(1000.0, 0.0), 0.2);
        assert_eq!(game.of(0).status, Status::Arrived);
    }
}

#[test]
fn a_path_is_walked_in_order_without_stopping_and_ends_at_rest() {
    for dt in [1.0 / 240.0, DT, 0.1] {
        let mut game = Game::new(usual(), [vec2(-3.0, 0.0)]).with_dt(dt);
        let path = game.steering.add_path(SQUARE).unwrap();
        // 39 m at 4 m/s, and a little for the corners.
        assert_eq!(visits(&mut game, 11.0, |unit| unit.follow_path(path), 1.0), [0, 1, 2, 3]);
        assert_near!(game.positions[0], SQUARE[3], 0.1);
        game.assert_still(1.0, |unit| unit.follow_path(path));
    }
}

#[test]
fn a_loop_is_walked_for_ever_even_with_a_limit_on_turning() {
    for rate in [None, Some(2.0)] {
        let params = tuned(usual(), |p| p.motion.max_turn_rate = rate);
        let mut game = Game::new(params, [vec2(-3.0, 0.0)]);
        let beat = game.steering.add_loop(SQUARE).unwrap();
        let visits = visits(&mut game, 50.0, |unit| unit.follow_path(beat), 1.0);
        assert_in!(visits.len(), 13..);
        assert!(visits.iter().enumerate().all(|(i, &point)| point == i % 4));
    }
}

#[test]
fn a_path_leads_round_walls_and_past_a_waypoint_that_is_buried_or_occupied() {
    let mut game = Game::new(usual(), [vec2(-3.0, 0.0), SQUARE[2]]);
    add_box(&mut game, [5.0, -4.0], [6.0, 4.0]);
    game.steering.level_mut().add_circle(SQUARE[1], 1.0).unwrap();
    let path = game.steering.add_path(SQUARE).unwrap();
    let order = |unit: Unit| match unit.id() {
        0 => unit.follow_path(path),
        _ => unit.with_radius(1.0).scripted(),
    };
    assert_eq!(visits(&mut game, 20.0, order, 2.0), [0, 1, 2, 3]);
    assert_near!(game.positions[0], SQUARE[3], 0.1);
}

#[test]
fn a_waypoint_just_behind_a_fence_is_not_counted_until_it_is_reached() {
    let mut game = Game::new(tuned(usual(), |p| p.follow.waypoint_radius = 2.0), [vec2(-1.0, 0.0)]);
    game.steering.level_mut().add_segment([0.0, -6.0], [0.0, 6.0]).unwrap();
    let path = game.steering.add_path([vec2(0.6, 0.0), vec2(-9.0, 0.0)]).unwrap();
    let mut crossed = false;
    game.watch(
        15.0,
        |unit| unit.follow_path(path),
        |game| {
            crossed |= game.positions[0].x > 0.0 && game.positions[0].y.abs() < 2.5;
        },
    );
    assert!(crossed);
    assert_near!(game.positions[0], vec2(-9.0, 0.0), 0.1);
}

#[test]
fn a_group_shares_one_path_and_packs_round_its_end() {
    for (count, dt) in [(5, DT), (20, 0.1), (60, 1.0 / 30.0)] {
        let mut game = Game::new(usual(), block(count, vec2(-10.0, 0.0), 1.3, 1)).with_dt(dt);
        let path = game.steering.add_path(SQUARE).unwrap();
        let mut nearest = vec![f32::INFINITY; count];
        game.watch(
            35.0,
            |unit| unit.follow_path(path),
            |game| {
                assert_in!(game.closest(), 0.76..);
                for (nearest, at) in nearest.iter_mut().zip(&game.positions) {
                    *nearest = nearest.min(at.distance(SQUARE[2]));
                }
            },
        );
        assert!(nearest.iter().all(|&nearest| nearest < 4.0));
        assert_in!(farthest(&game.positions, SQUARE[3]), ..0.8 * (count as f32).sqrt());
        game.assert_still(1.0, |unit| unit.follow_path(path));
    }
}

#[test]
fn a_flier_follows_a_path_in_height_and_a_walker_only_on_the_ground() {
    for (axis, up) in [(Up::X, Vec3::X), (Up::Y, Vec3::Y), (Up::Z, Vec3::Z)] {
        for flies in [false, true] {
            let params = tuned(usual(), |p| p.flight.enabled = flies);
            let mut steering = Steering::new(params).unwrap().with_up(axis);
            let end = vec3(12.0, 9.0, -7.0);
            let path = steering.add_path([vec3(5.0, 6.0, 4.0), end]).unwrap();
            let mut game = Game::on(steering, vec![Vec3::ZERO]);
            game.run(15.0, |agent| agent.follow_path(path));
            let at = game.positions[0];
            assert_near!(at, if flies { end } else { end.reject_from(up) }, 0.11);
        }
    }
}

fn retinue(to: Vec2) -> impl Fn(Unit) -> Unit {
    move |unit| match unit.id() {
        0 => unit.with_max_speed(2.5).move_to(to),
        _ => unit.follow(0),
    }
}

#[test]
fn a_follower_keeps_its_gap_at_a_steady_pace_and_stops_when_its_leader_does() {
    for dt in [1.0 / 144.0, DT, 0.1] {
        let mut game = Game::with_player(usual(), [vec2(-6.0, 2.0)]).with_dt(dt);
        game.run(6.0, retinue(vec2(40.0, 0.0)));
        game.watch(8.0, retinue(vec2(40.0, 0.0)), |game| {
            assert_in!(game.distance(0, 1), 1.7..2.4);
            assert_near!(game.of(1).velocity, vec2(2.5, 0.0), 0.2);
        });
        game.run(4.0, retinue(vec2(40.0, 0.0)));
        assert_in!(game.distance(0, 1), 1.4..2.01);
        game.assert_still(1.0, retinue(vec2(40.0, 0.0)));
    }
}

#[test]
fn followers_come_round_a_wall_rest_and_let_their_leader_back_through() {
    for (count, dt) in [(4, DT), (12, 0.05), (30, 1.0 / 30.0)] {
        let mut game =
            Game::with_player(usual(), block(count, vec2(-7.0, 0.0), 1.3, 2)).with_dt(dt);
        add_box(&mut game, [8.0, -5.0], [9.0, 5.0]);
        game.run(25.0, retinue(vec2(25.0, 0.0)));
        assert_in!(farthest(&game.positions, game.positions[0]), ..2.5 + (count as f32).sqrt());
        game.assert_still(1.0, retinue(vec2(25.0, 0.0)));
        // 14 m at 2.5 m/s, and two seconds to spare.
        game.run(7.6, retinue(vec2(11.0, 0.0)));
        assert_near!(game.positions[0], vec2(11.0, 0.0), 0.5);
    }
}

#[test]
fn a_chain_of_followers_trails_in_order() {
    let mut game = Game::new(usual(), (0..8).map(|i| vec2(-(i as f32), 0.0)));
    game.run(15.0, |unit| match unit.id() {
        0 => unit.move_at(vec2(0.0, 2.0)),
        id => unit.follow(id - 1),
    });
    for pair in game.positions.windows(2) {
        assert_near!(pair[0] - pair[1], vec2(0.0, 2.0), 0.5);
    }
}

#[test]
fn a_patrol_that_was_broken_off_goes_on_from_the_waypoint_it_was_making_for() {
    let mut game = Game::new(usual(), [SQUARE[0]]);
    let beat = game.steering.add_loop(SQUARE).unwrap();
    game.run(4.5, |unit| unit.follow_path(beat));
    let next = game.steering.waypoint_of(0).unwrap();
    game.run(1.0, |unit| unit.move_to(vec2(6.0, 6.0)));
    assert_eq!((next, game.steering.waypoint_of(0)), (2, None));
    assert_eq!(
        visits(&mut game, 11.0, |unit| unit.follow_path_from(beat, next), 1.5)[..3],
        [2, 3, 0]
    );
}
