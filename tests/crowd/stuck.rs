//! Agents that cannot get on, new orders, and vehicles.

use crate::errands::*;
use crate::game::*;
use drove::{Status, SteeringParams};
use glam::{Vec2, vec2};

fn to_the_east(unit: Unit) -> Unit {
    if unit.id() == 0 { unit.move_to(Vec2::X * 9.0) } else { unit.scripted() }
}

#[test]
fn a_penned_walker_comes_to_rest_and_leaves_by_a_gap_behind_it() {
    for dt in [DT, 0.1] {
        let mut game = Game::with_player(unit_wide(), ring(12, 2.0)).with_dt(dt);
        game.run(3.0, to_the_east);
        game.watch(12.0, to_the_east, |game| assert_eq!(game.of(0).status, Status::Blocked));
        game.assert_still(20.0, to_the_east);
        assert_eq!(game.of(0).status, Status::Blocked);
        game.positions.retain(|at| at.x > -1.5);
        game.run(10.0, to_the_east);
        assert_eq!(game.of(0).status, Status::Arrived);
    }
}

/// Agent 0 stands in a lane for one, which is the only way east.
fn held_lane(others: Vec<Vec2>, half: f32, dt: f32) -> Game {
    let mut game = Game::with_player(usual(), others).with_dt(dt);
    game.block([-3.0, 0.55], [3.0, half + 1.0]);
    game.block([-3.0, -half - 1.0], [3.0, -0.55]);
    game.enclose(half);
    game
}

#[test]
fn a_crowd_that_an_enemy_keeps_out_rests_and_gets_in_later() {
    for (count, dt) in [(1, DT), (6, 0.05), (20, DT), (20, 0.1), (40, 0.05)] {
        let mut game = held_lane(crowd(count, [-9.0, 0.0]), 19.0, dt);
        let order = |u: Unit| if u.id() == 0 { u.with_team(1) } else { u.move_to(Vec2::X * 9.0) };
        game.run(20.0, order);
        game.assert_still(5.0, order);
        assert!(game.moves()[1..].iter().all(|step| step.status == Status::Blocked));
        game.positions[0] = vec2(15.0, 15.0);
        game.run(20.0, order);
        assert!(game.moves()[1..].iter().all(|step| step.status == Status::Arrived));
    }
}

#[test]
fn so_does_a_great_one_of_any_priorities_with_one_goal_or_many() {
    for (seed, spread, dt) in [(1, 0.0, 0.05), (2, 0.0, 0.1), (3, 1.0, 0.05), (4, 1.0, 0.1)] {
        let starts = block(150, vec2(-15.0, seed as f32), 1.4, seed);
        let mut game = held_lane(starts.clone(), 39.0, dt);
        let order = |u: Unit| match index(&u).checked_sub(1) {
            None => u.with_team(1),
            Some(i) => u
                .with_priority(i as i16 % 3)
                .move_to(vec2(25.0, 0.0) + (starts[i] + 15.0 * Vec2::X) * spread),
        };
        game.run(90.0, order);
        game.assert_still(5.0, order);
        assert!(game.moves()[1..].iter().all(|step| step.status == Status::Blocked));
    }
}

#[test]
fn a_queue_that_was_stuck_never_holds_itself_up_once_the_way_is_open() {
    for seed in 0..30 {
        let mut game = held_lane(block(40, Vec2::X * -9.0, 1.4, seed), 19.0, 0.1);
        let order = |u: Unit| if u.id() == 0 { u.with_team(1) } else { u.move_to(Vec2::X * 15.0) };
        game.run(25.0, order);
        game.positions[0] = vec2(15.0, 15.0);
        game.run(60.0, order);
        assert!(game.positions.iter().all(|at| at.x > 3.0), "seed {seed}");
    }
}

#[test]
fn a_rooted_body_by_a_wall_is_passed_on_its_open_side() {
    for (setting, side) in SETTINGS.into_iter().zip([1.0, -1.0, 1.0]) {
        let walker = Errand::new(vec2(-6.0, 0.55 * side), vec2(6.0, 0.55 * side));
        let mut crowd =
            Errands::new(setting, [walker, Errand::idle(Vec2::Y * 1.3 * side).sized(0.6, 0.0)]);
        crowd.block([-30.0, (-side).min(0.0)], [30.0, (-side).max(0.0)]);
        assert_in!(crowd.time_to_arrive(6.0), ..6.0);
    }
}

#[test]
fn a_stuck_agent_obeys_a_new_order_at_once() {
    let mut game = Game::with_player(unit_wide(), (-2..=2).map(|i| vec2(2.0, i as f32)));
    game.block([-20.0, 2.5], [20.0, 3.0]);
    game.block([-20.0, -3.0], [20.0, -2.5]);
    game.enclose(19.0);
    for _ in 0..20 {
        game.run(0.7, to_the_east);
        let (mut game, from) = (game.clone(), game.positions[0]);
        game.run(0.8, |u| if u.id() == 0 { u.move_to(from.with_x(-15.0)) } else { u.scripted() });
        assert_in!(from.x - game.positions[0].x, 2.0..);
    }
}

#[test]
fn a_packed_group_turns_as_quickly_as_one_agent() {
    for acceleration in [None, Some(20.0)] {
        let [one, group] = [1, 80].map(|count| {
            let params = tuned(usual(), |p| p.motion.max_acceleration = acceleration);
            let mut game = Game::new(params, block(count, Vec2::ZERO, 1.0, 1));
            game.run(4.0, going_to(Vec2::ZERO));
            game.run(2.0, going_to(Vec2::Y * 60.0));
            game.run(0.45, going_to(Vec2::Y * -60.0));
            -centre(&game.velocities).y
        });
        assert_in!(group / one, 0.9..);
    }
}

fn tanks(setting: (f32, f32), all: impl IntoIterator<Item = Errand>) -> Errands {
    let all = all.into_iter().map(|errand| errand.sized(0.8, 3.0));
    Errands::tuned(setting, all, |p| p.motion.max_turn_rate = Some(1.2))
}

#[test]
fn a_vehicle_pivots_out_of_a_dead_end() {
    for setting in SETTINGS {
        let mut crowd =
            tanks(setting, [Errand::new(vec2(-14.0, 3.0), vec2(6.0, 0.0))]).passage(16.0, 1.8);
        crowd.block([7.0, -2.0], [8.0, 2.0]);
        assert_in!(crowd.time_to_arrive(12.0), ..12.0);
        crowd.all[0].goal = Some(vec2(-14.0, -4.0));
        assert_in!(crowd.time_to_arrive(14.0), ..26.0);
    }
}

#[test]
fn vehicles_avoid_each_other_within_their_turn_limit() {
    for (setting, count) in SETTINGS.into_iter().zip([2, 4, 7]) {
        let mut crowd =
            tanks(setting, ring(count, 14.0).into_iter().map(|at| Errand::new(at, -at)));
        crowd.step();
        for _ in 0..crowd.game.frames(20.0) {
            let before = crowd.game.moves().to_vec();
            crowd.step();
            for (now, before) in crowd.game.moves().iter().zip(before) {
                assert_in!(now.facing.angle_to(before.facing).abs(), ..1.21 * setting.1);
                let slip = now.facing.perp_dot(now.velocity).abs() / (3.0 * setting.0);
                assert_in!(slip, ..0.15);
            }
        }
        assert!((0..count).all(|agent| crowd.has_arrived(agent)));
    }
}

#[test]
fn columns_of_vehicles_cross_and_park() {
    for (setting, seed) in SETTINGS.into_iter().zip(1..) {
        let column = |way: Vec2| {
            block(6, way * 13.0, 2.6, seed)
                .into_iter()
                .map(move |at| Errand::new(at, at - way * 26.0))
        };
        let mut crowd = tanks(setting, ring(4, 1.0).into_iter().flat_map(column));
        assert_in!(crowd.time_to_arrive(25.0), ..25.0);
    }
}

/// The first `count` agents are vehicles, and the rest are on foot.
fn motorised(count: usize, at: Vec<Vec2>, dt: f32) -> (Game, impl Fn(Unit) -> Unit + Copy) {
    let mut game = Game::new(usual(), at).with_dt(dt);
    let tank = tuned(SteeringParams::new(0.8, 3.0), |p| p.motion.max_turn_rate = Some(1.2));
    let kind = game.steering.add_kind(tank).unwrap();
    (game, move |u: Unit| if index(&u) < count { u.with_kind(kind) } else { u })
}

#[test]
fn infantry_that_cross_a_column_of_vehicles_do_not_shove_it_sideways() {
    let mut slip = 0.0;
    for (seed, dt) in (1..).zip([DT, 0.05, 0.1, 0.04]) {
        let blocks =
            [(6, vec2(13.0, 0.0), 2.6), (50, vec2(-14.0, 0.0), 1.3), (50, vec2(0.0, 14.0), 1.3)];
        let (starts, goals): (Vec<_>, Vec<_>) = (blocks.into_iter())
            .flat_map(|(count, from, gap)| {
                block(count, from, gap, seed).into_iter().map(move |at| (at, at - 2.0 * from))
            })
            .unzip();
        let (mut game, dress) = motorised(6, starts, dt);
        game.watch(
            25.0,
            |u| dress(u).move_to(goals[index(&u)]),
            |game| {
                let sideways =
                    game.moves()[..6].iter().map(|step| step.facing.perp_dot(step.velocity));
                slip += sideways.map(f32::abs).sum::<f32>() * dt;
            },
        );
        assert!(game.moves().iter().all(|step| step.status == Status::Arrived));
    }
    assert_in!(slip / 24.0, ..0.04);
}

#[test]
fn vehicles_and_infantry_that_are_sent_to_one_point_all_arrive() {
    for (seed, dt) in (0..9).zip([DT, 0.05, 0.1].into_iter().cycle()) {
        let mut starts = block(30, Vec2::X * -18.0, 2.2, seed);
        fastrand::Rng::with_seed(seed).shuffle(&mut starts);
        let (mut game, dress) = motorised(12, starts, dt);
        let order = |u: Unit| dress(u).move_to(Vec2::ZERO);
        game.run(30.0, order);
        assert!(game.moves().iter().all(|step| step.status == Status::Arrived), "seed {seed}");
        game.assert_still(2.0, order);
    }
}

#[test]
fn vehicles_take_turns_in_a_lane() {
    for setting in SETTINGS {
        let all = [-9.0, 10.0].map(|x| Errand::new(vec2(x, 0.0), vec2(-1.5 * x, 2.0)));
        assert_in!(tanks(setting, all).passage(10.0, 2.0).time_to_arrive(40.0), ..40.0);
    }
}
